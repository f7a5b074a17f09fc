"""The correction loop, with gold answers in place of a person: `python -m benchmarks.corrections DATA`."""

import argparse
import json
import tempfile
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.accuracy import f1
from benchmarks.tables import table
from crosswise import Segmenter
from crosswise.annotators.confidence import confidences
from crosswise.annotators.new_words import find_new_words
from crosswise.annotators.spots import Spot, choose_spots, gap_doubts, spot_at
from crosswise.base.arrays import FREE
from crosswise.corpus.corpus import Corpus
from crosswise.corpus.reading import read_corpus
from crosswise.corpus.sentence import Run, Sentence
from crosswise.evaluation.calibration import calibration_error, errors_in_least_sure_tenth, judged_words
from crosswise.pipeline.decoding import Reading
from crosswise.training.run import train
from crosswise.training.settings import load_settings

SPOTS = 200
HISTORICAL = ("ancient", "middle", "near-ancient")
OTHER_STANDARDS = (("ancient", "evahan"), ("modern", "msr"), ("modern", "pku"))


def _read(segmenter: Segmenter, corpus: Corpus) -> Reading:
    return segmenter.read("\n".join([*corpus.texts, ""]))[0]


def _f1(segmenter: Segmenter, corpus: Corpus) -> float:
    return f1(corpus, segmenter.cut_batch(corpus.texts, context=True))


def random_spots(reading: Reading, temperature: float, count: int, seed: int) -> list[Spot]:
    gaps = np.random.default_rng(seed).choice(np.flatnonzero(reading.gaps == FREE), count, replace=False)
    _, doubts = gap_doubts(reading, temperature)
    return [spot_at(reading, doubts, gap, 0) for gap in gaps.tolist()]


def gold_answers(corpus: Corpus, spots: Sequence[Spot], segmenter: Segmenter) -> tuple[str, Corpus]:
    """What the page would save if the person knew the gold words, and the corpus with those words unknown."""
    firsts = list(accumulate((len(text) + 1 for text in corpus.texts), initial=0))
    starts, ends = (np.concatenate([s.spans for s in corpus.sentences]).T) + np.repeat(
        firsts[:-1], [len(s.spans) for s in corpus.sentences]
    )
    gaps, lines = Run.of(corpus.sentences).gaps.copy(), []
    for spot in spots:
        own = (ends > spot.offset + spot.start) & (starts < spot.offset + spot.end)
        spans = (np.stack([starts[own], ends[own]], axis=1) - spot.offset).tolist()
        tokens = [
            {"start": start, "end": end} for start, end in spans if start >= 0 and end <= len(spot.text)
        ]
        standard = segmenter.model.config.defaults[spot.era]
        lines.append(json.dumps({"text": spot.text, "tokens": tokens, "era": spot.era, "standard": standard}))
        gaps[starts[own][0] + 1 : ends[own][-1]] = FREE
    rest = [
        Sentence(text, gaps[at:][: len(text) + 1].tobytes())
        for text, at in zip(corpus.texts, firsts, strict=False)
    ]
    return "\n".join(lines), Corpus(corpus.name, None, None, rest)


class Benchmark:
    def __init__(self, data: Path, model: str, split: str, era: str, scratch: Path) -> None:
        self.data, self.model, self.split, self.era, self.scratch = data, model, split, era, scratch

    def _adapted(self, text: str) -> str:
        (path := self.scratch / "corpus.txt").write_text(text, "utf-8")
        settings = load_settings(corpus=[str(path)], init=self.model, output=str(self.scratch / "model"))
        train(settings, overwrite=True, quiet=True)
        return settings.output

    def _own_texts(self) -> dict[str, str]:
        if self.split == "dev":
            return {"lcmc-fiction.dev": "tagged/modern/lcmc-fiction.dev.txt"}
        return {name: f"out-of-domain/{name}.txt" for name in ("web-novel", "dermatology")}

    def confidence(self) -> None:
        sets = [(era, "sinica", f"corpora/{era}/sinica.dev.txt") for era in HISTORICAL]
        sets += [(e, s, f"corpora/{e}/{s}.dev.txt") for e, s in (*OTHER_STANDARDS, ("modern", "general"))]
        sets += [("modern", "general", f"tagged/modern/{name}.dev.txt") for name in ("lcmc", "lcmc-fiction")]
        sets += [(e, "sinica", f"corpora/{e}/sinica.test.txt") for e in HISTORICAL if self.split == "test"]
        rows = {}
        for era, standard, file in sets:
            segmenter, corpus = Segmenter(self.model, era, standard), read_corpus(self.data / file)
            starts, ends, right = judged_words(corpus.sentences, reading := _read(segmenter, corpus))
            chances = confidences(reading, starts, ends, segmenter.model.config.temperature)
            measures = calibration_error, errors_in_least_sure_tenth
            rows[f"{era}/{Path(file).stem}"] = [100 * measure(chances, right) for measure in measures]
        dev = [row for name, row in rows.items() if name.endswith(".dev")]
        rows["mean of the dev sets"] = [fmean(column) for column in zip(*dev, strict=True)]
        table(["calibration error", "% of errors in the least sure tenth"], rows)

    def discover(self) -> None:
        sets: dict[str, tuple[str, str | None]] = {
            name: (file, None) for name, file in self._own_texts().items()
        }
        others = ("ud-gsd", "ud-pud", "ud-hk") if self.split == "test" else ()
        sets |= {name: (f"out-of-domain/{name}.txt", None) for name in others}
        sets |= {f"{name}.dev": (f"tagged/modern/{name}.dev.txt", None) for name in ("lcmc", "lcmc-fiction")}
        sets |= {
            f"{e}/sinica.{self.split}": (f"corpora/{e}/sinica.{self.split}.txt", None) for e in HISTORICAL
        }
        sets |= {f"{s}.{self.split}": (f"corpora/{e}/{s}.{self.split}.txt", s) for e, s in OTHER_STANDARDS}
        rows = {}
        for name, (file, standard) in sets.items():
            era = self.era if "corpora" not in file else "auto"
            segmenter, corpus = Segmenter(self.model, era, standard), read_corpus(self.data / file)
            before = _f1(segmenter, corpus)
            found = find_new_words([_read(segmenter, corpus)].copy, segmenter.model, standard)
            segmenter.load_userdict([own.word for own in found])
            rows[name] = [before, after := _f1(segmenter, corpus), after - before]
        table(["F1", "with the discovered words", "gain"], rows)

    def review(self) -> None:
        rows = {}
        for name, file in self._own_texts().items():
            segmenter, corpus = Segmenter(self.model, self.era), read_corpus(self.data / file)
            reading, model = _read(segmenter, corpus), segmenter.model
            for kind, spots in (
                ("chosen", choose_spots([reading].copy, model, SPOTS)),
                ("random", random_spots(reading, model.config.temperature, SPOTS, seed=0)),
            ):
                answers, rest = gold_answers(corpus, spots, segmenter)
                adapted = Segmenter(self._adapted(answers), self.era)
                gains = [_f1(adapted, own) - _f1(segmenter, own) for own in (corpus, rest)]
                size = fmean(spot.end - spot.start for spot in spots)
                rows[f"{name}, {len(spots)} {kind} spots"] = [size, _f1(segmenter, corpus), *gains]
        table(["characters a spot", "F1 before", "gain", "gain outside the spots"], rows)

    def harm(self) -> None:
        """Adapt to 200 sentences of one era, and score every era."""
        sentences = read_corpus(self.data / "corpora/ancient/evahan.train.txt").sentences[:200]
        adapted = self._adapted("\n".join(" ".join(own.words) for own in sentences))
        files = [f"ancient/evahan.{self.split}", *(f"{era}/sinica.{self.split}" for era in HISTORICAL[1:])]
        rows = {}
        for file in [*files, "modern/general.dev"]:
            corpus = read_corpus(self.data / f"corpora/{file}.txt")
            rows[file] = [_f1(Segmenter(model), corpus) for model in (self.model, adapted)]
        table(["F1", "adapted to 200 sentences of EvaHan"], rows)


def main() -> None:
    parts: dict[str, Callable[[Benchmark], None]] = {
        part.__name__: part
        for part in (Benchmark.confidence, Benchmark.discover, Benchmark.review, Benchmark.harm)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("-m", "--model", default="default")
    parser.add_argument("--split", choices=["dev", "test"], default="test", help="tune on dev")
    parser.add_argument("--era", default="auto", help="of the modern texts")
    parser.add_argument("--only", choices=parts, action="append")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.only or parts:
            parts[name](Benchmark(given.data, given.model, given.split, given.era, Path(scratch)))


if __name__ == "__main__":
    main()
