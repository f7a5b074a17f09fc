"""Accuracy with default settings, beside jieba, with each set read as one file: `make scores DATA=...`."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean

import jieba

from benchmarks.tables import table
from crosswise import Segmenter
from crosswise.corpus.corpus import Corpus
from crosswise.corpus.reading import read_corpus
from crosswise.evaluation.metrics import score, word_spans

Cut = Callable[[list[str]], Iterable[list[str]]]
Measure = Callable[[Corpus, Iterable[list[str]]], float]


def f1(corpus: Corpus, predicted: Iterable[list[str]]) -> float:
    return 100 * score(corpus.sentences, predicted).f1


def whole(kind: str, corpus: Corpus, predicted: Iterable[list[str]]) -> float:
    """The share of this kind's names of two or three characters that come out as one word."""
    return 100 * fmean(
        (start, end) in spans
        for sentence, spans in zip(corpus.sentences, map(set, map(word_spans, predicted)), strict=True)
        for start, end, own in sentence.tags
        if own == kind and 2 <= end - start <= 3
    )


def sets(split: str) -> Iterator[tuple[str, str, Measure, str | None]]:
    """Each row's name, file, measure, and the standard that is asked for."""
    for file, kind in [
        ("historical/chisiec", "person"),
        ("historical/monks", "person"),
        ("modern/cluener", "person"),
        ("historical/chisiec", "place"),
        ("modern/shop", "goods"),
    ]:
        yield f"{kind} whole: {Path(file).name}.dev", f"names/{file}.dev.jsonl", partial(whole, kind), None
    for name in ("lcmc-fiction", "lcmc"):
        yield f"F1: {name}.dev", f"tagged/modern/{name}.dev.txt", f1, None
    if split == "test":
        for name in ("web-novel", "dermatology", "ud-pud", "ud-hk", "ud-gsd"):
            yield f"F1: {name}", f"out-of-domain/{name}.txt", f1, None
    else:
        yield "F1: general.dev", "corpora/modern/general.dev.txt", f1, None
    for era in ("ancient", "middle", "near-ancient"):
        yield f"F1: Sinica {split}, {era}", f"corpora/{era}/sinica.{split}.txt", f1, None
    for era, standard in (("ancient", "evahan"), ("modern", "msr"), ("modern", "pku")):
        yield (
            f"F1: {standard}.{split}, its standard given",
            f"corpora/{era}/{standard}.{split}.txt",
            f1,
            standard,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("-m", "--model")
    parser.add_argument("--split", choices=["dev", "test"], default="test", help="tune on dev")
    arguments = parser.parse_args()
    jieba.setLogLevel(60)
    rows = {}
    for name, file, measure, standard in sets(arguments.split):
        corpus, segmenter = read_corpus(arguments.data / file), Segmenter(arguments.model, standard=standard)
        cuts: list[Cut] = [partial(segmenter.cut_batch, context=True), partial(map, jieba.lcut)]
        rows[name] = [measure(corpus, cut(corpus.texts)) for cut in cuts]
    table(["crosswise", "jieba"], rows)


if __name__ == "__main__":
    main()
