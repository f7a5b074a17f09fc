"""How well eras are detected, and what detecting them costs: `make scores DATA=...`."""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from crosswise import Segmenter
from crosswise.base.eras import ERAS
from crosswise.corpus.corpus import Corpus, Work
from crosswise.corpus.reading import read_corpus
from crosswise.corpus.sources import load_corpora, load_works
from crosswise.evaluation.metrics import score
from crosswise.evaluation.runs import evaluate
from crosswise.text.reading import read_lines

BANDS = (0, 0.6, 0.8, 0.95, 1)
FRAMES = {"in quotation marks": ("：“", "”"), "after a colon": ("：", ""), "after a comma": ("，", "")}


def main_era(segmenter: Segmenter, text: str) -> str:
    characters: Counter[str] = Counter()
    for span in segmenter.analyze(text).eras:
        characters[span.era] += span.end - span.start
    return characters.most_common(1)[0][0]


def sentences(lines: Iterable[str]) -> list[str]:
    return [sentence for line in lines for sentence in re.findall("[^。！？]{5,}[。！？][”」』]?", line)]


def recalls(segmenter: Segmenter, works: Sequence[Work]) -> dict[str, list[float]]:
    found: dict[str, list[float]] = {"paragraphs": [], "single sentences": [], "unpunctuated paragraphs": []}
    for era in ERAS:
        lines = [line for work in works if work.era == era for line in work.lines]
        bare = [text for line in lines if (text := re.sub(r"\W", "", line))]
        for row, texts in zip(found.values(), (lines, sentences(lines), bare), strict=True):
            row.append(100 * fmean(main_era(segmenter, text) == era for text in texts))
    return found


def reliability(segmenter: Segmenter, works: Sequence[Work]) -> dict[str, list[float]]:
    """For spans of single sentences, by band of confidence: the mean confidence, and how many are right."""
    spans = [
        (span.confidence, span.era == work.era)
        for work in works
        for text in sentences(work.lines)
        for span in segmenter.analyze(text).eras
    ]
    bands = [[span for span in spans if low < span[0] <= high] for low, high in pairwise(BANDS)]
    return {
        name: [100 * fmean(span[at] for span in band) for band in bands]
        for at, name in enumerate(["mean confidence", "right"])
    }


def quoted_f1(
    segmenter: Segmenter, quotations: Corpus, hosts: list[str], frame: tuple[str, str] | None
) -> float:
    """F1 on each quotation's own characters, between two random modern sentences, or alone."""
    rng, predicted = random.Random(0), []
    for text in quotations.texts:
        before = after = ""
        if frame:
            before = rng.choice(hosts)[:-1] + frame[0]
            after = ("。" if text[-1].isalpha() else "") + frame[1] + rng.choice(hosts)
        ends = {end - len(before) for _, _, end in segmenter.tokenize(before + text + after)}
        cuts = [0, *sorted(end for end in ends if 0 < end < len(text)), len(text)]
        predicted.append([text[start:end] for start, end in pairwise(cuts)])
    return 100 * score(map(str.split, quotations.sentences), predicted).f1


def modern_hosts(dev: Sequence[Corpus]) -> list[str]:
    texts = [text for corpus in dev if corpus.era == "modern" for text in corpus.texts]
    return [text for text in sentences(texts) if 10 <= len(text) <= 50 and not re.search("[“”]", text)]


def table(headings: Sequence[str], rows: dict[str, list[float]]) -> None:
    print(f"\n| | {' | '.join(headings)} |\n" + "|---" * (len(headings) + 1) + "|")
    for name, values in rows.items():
        print(f"| {name} | {' | '.join(f'{value:.1f}' for value in values)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("-m", "--model")
    arguments = parser.parse_args()
    data, segmenter = arguments.data, Segmenter(arguments.model)

    tests = load_corpora([str(data / "corpora")], "test")
    tests.append(read_corpus(data / "out-of-domain/ud-gsd.txt", "modern"))
    given, detected = (evaluate(tests, model=arguments.model, era=era) for era in ("gold", "auto"))
    measures = {
        "F1, era given": (given, "f1"),
        "F1, era `auto`": (detected, "f1"),
        "OOV rate": (given, "oov_rate"),
        "OOV recall": (given, "oov_recall"),
    }
    names = [f"{corpus.era} {corpus.standard}" if corpus.standard else "ud-gsd" for corpus in tests]
    table(
        names, {name: [100 * result[key] for result in results] for name, (results, key) in measures.items()}
    )

    held = [
        Work(path.stem, era, read_lines(path)) for era in ERAS for path in (data / "era-test" / era).iterdir()
    ]
    table([*ERAS, "mean"], {name: [*row, fmean(row)] for name, row in recalls(segmenter, held).items()})
    table([f"up to {high}" for high in BANDS[1:]], reliability(segmenter, held))
    (lu_xun,) = load_works([f"modern={data / 'out-of-domain/lu-xun.unsegmented.txt'}"])
    found = [main_era(segmenter, line) for line in lu_xun.lines]
    table(ERAS, {"Lu Xun's paragraphs, % in each era": [100 * found.count(era) / len(found) for era in ERAS]})

    dev = load_corpora([str(data / "corpora")], "dev")
    quotations, hosts = [corpus for corpus in dev if corpus.standard == "sinica"], modern_hosts(dev)
    rows = {
        name: [quoted_f1(segmenter, corpus, hosts, frame) for corpus in quotations]
        for name, frame in {"alone": None, **FRAMES}.items()
    }
    table([str(corpus.era) for corpus in quotations], rows)


if __name__ == "__main__":
    main()
