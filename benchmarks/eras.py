"""How well eras are detected, and what detecting them costs: `make scores DATA=...`."""

import argparse
import random
import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import fmean

from benchmarks.tables import table
from crosswise import Segmenter
from crosswise.base.eras import ERAS
from crosswise.corpus.corpus import Corpus, Work
from crosswise.corpus.sources import load_corpora, load_works
from crosswise.evaluation.metrics import score
from crosswise.text.reading import read_lines

BANDS = (0, 0.6, 0.8, 0.95, 1)
FRAMES = {"in quotation marks": ("：“", "”"), "after a colon": ("：", ""), "after a comma": ("，", "")}


def eras_of(segmenter: Segmenter, lines: Sequence[str]) -> list[Counter[str]]:
    """How many characters of each line are in each era, when the lines are one document."""
    found, ends = [Counter[str]() for _ in lines], list(accumulate(len(line) + 1 for line in lines))
    for span in segmenter.analyze("\n".join(lines)).eras:
        for at in range(bisect(ends, span.start), bisect(ends, span.end - 1) + 1):
            own = min(span.end, ends[at] - 1) - max(span.start, ends[at] - 1 - len(lines[at]))
            found[at] += Counter({span.era: own})
    return found


def eras_alone(segmenter: Segmenter, lines: Sequence[str]) -> list[Counter[str]]:
    return [eras_of(segmenter, [line])[0] for line in lines]


def main_eras(lines: Iterable[Counter[str]]) -> list[str]:
    return [line.most_common(1)[0][0] for line in lines]


def sentences(lines: Iterable[str]) -> list[str]:
    return [sentence for line in lines for sentence in re.findall("[^。！？]{5,}[。！？][”」』]?", line)]


def recalls(segmenter: Segmenter, works: Sequence[Work]) -> dict[str, list[float]]:
    """For each way to read the works, the share of each era's texts that are mostly read as that era."""

    def by_work(read: Callable[[list[str]], list[Counter[str]]]) -> list[tuple[str, str]]:
        return [(work.era, found) for work in works for found in main_eras(read(work.lines))]

    mixed = [(work.era, line) for work in works for line in work.lines]
    random.Random(0).shuffle(mixed)
    eras, lines = zip(*mixed, strict=True)
    verdicts = {
        "paragraphs, a file for each work": by_work(partial(eras_of, segmenter)),
        "paragraphs, all shuffled in one file": list(
            zip(eras, main_eras(eras_of(segmenter, lines)), strict=True)
        ),
        "unpunctuated paragraphs, each alone": by_work(
            lambda lines: eras_alone(segmenter, [bare for line in lines if (bare := re.sub(r"\W", "", line))])
        ),
        "sentences, each alone": by_work(lambda lines: eras_alone(segmenter, sentences(lines))),
    }
    return {
        name: [100 * fmean(found == era for own, found in pairs if own == era) for era in ERAS]
        for name, pairs in verdicts.items()
    }


def wrong_spans(segmenter: Segmenter, data: Path) -> dict[str, list[float]]:
    everyday = [line for work in read_works(data / "everyday-test", "modern") for line in work.lines]
    books = read_works(data / "books-test/literary", "middle")
    return {
        "everyday lines, each alone, with a historical span": [
            100 * fmean(line.keys() != {"modern"} for line in eras_alone(segmenter, everyday))
        ],
        "paragraphs of later literary books with a modern span": [
            100 * fmean("modern" in line for work in books for line in eras_of(segmenter, work.lines))
        ],
    }


def read_works(folder: Path, era: str) -> list[Work]:
    return [
        Work(path.stem, era, list(filter(str.strip, read_lines(path)))) for path in sorted(folder.iterdir())
    ]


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
    return 100 * score(quotations.sentences, predicted).f1


def modern_hosts(dev: Sequence[Corpus]) -> list[str]:
    texts = [text for corpus in dev if corpus.era == "modern" for text in corpus.texts]
    return [text for text in sentences(texts) if 10 <= len(text) <= 50 and not re.search("[“”]", text)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("-m", "--model")
    arguments = parser.parse_args()
    data, segmenter = arguments.data, Segmenter(arguments.model)

    table(["%"], wrong_spans(segmenter, data))
    held = [work for era in ERAS for work in read_works(data / "era-test" / era, era)]
    table([*ERAS, "mean"], {name: [*row, fmean(row)] for name, row in recalls(segmenter, held).items()})
    table([f"up to {high}" for high in BANDS[1:]], reliability(segmenter, held))
    (lu_xun,) = load_works([f"modern={data / 'out-of-domain/lu-xun.unsegmented.txt'}"])
    found = main_eras(eras_of(segmenter, lu_xun.lines))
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
