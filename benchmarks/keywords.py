"""Keywords against those that authors chose. Run alone, it fits the weights of `annotators/keywords.py`."""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import jieba.analyse
import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.tables import head, row
from crosswise import Segmenter, analyse
from crosswise.annotators.keywords import candidates, key_phrases
from crosswise.annotators.terms import rarity
from crosswise.model.folder import ModelFolder
from crosswise.posseg import POSTokenizer
from crosswise.text.reading import read_lines

TOP = 5


class Abstract(NamedTuple):
    text: str
    keywords: list[str]


def read_abstracts(data: Path) -> list[Abstract]:
    return [Abstract(**json.loads(line)) for line in read_lines(data / "keywords/csl.dev.jsonl")]


def f1(abstracts: Sequence[Abstract], found: Sequence[list[str]]) -> float:
    right = sum(len({*own.keywords} & {*guess}) for own, guess in zip(abstracts, found, strict=True))
    return 200 * right / (sum(len(own.keywords) for own in abstracts) + sum(map(len, found)))


def fit_weights(abstracts: Sequence[Abstract], segmenter: Segmenter) -> dict[str, float]:
    rows, chosen = [], []
    for text, keywords in abstracts:
        for starts, sizes, features in candidates(terms := segmenter.terms(text), rarity(segmenter.model)):
            rows.append(np.array(list(features.values()), float).T)
            spans = zip(starts, starts + sizes, strict=True)
            chosen += ["".join(terms.words[a:b]) in keywords for a, b in spans]
    fitted = LogisticRegression(solver="newton-cholesky").fit(np.vstack(rows), chosen)
    return dict(zip(features, fitted.coef_[0].round(2).tolist(), strict=True))


def report_keywords(data: Path, model: ModelFolder) -> None:
    abstracts, segmenter = read_abstracts(data), Segmenter(model)
    tfidf, textrank = analyse.TFIDF(), analyse.TextRank()
    tfidf.tokenizer, textrank.tokenizer = segmenter, POSTokenizer(segmenter)
    methods: dict[str, Callable[[str, int], list[str]]] = {
        "`keywords`": lambda text, top: [phrase for phrase, _ in segmenter.keywords(text, top)],
        "`extract_tags`": tfidf.extract_tags,
        "jieba's `extract_tags`": jieba.analyse.extract_tags,
        "`textrank`": textrank.textrank,
        "jieba's `textrank`": jieba.analyse.textrank,
    }
    head("keywords", f"F1 of the top {TOP}", "µs an abstract")
    for name, method in methods.items():
        method(abstracts[0].text, TOP)
        began = time.process_time()
        found = [method(own.text, TOP) for own in abstracts]
        seconds = time.process_time() - began
        row(name, f1(abstracts, found), f"{1e6 * seconds / len(found):,.0f}")
    # The bundled weights were fitted to these abstracts, so this is the fair figure.
    halves, found = [abstracts[::2], abstracts[1::2]], []
    for own, other in (halves, halves[::-1]):
        weights = fit_weights(other, segmenter)
        found += [list(dict(key_phrases(segmenter.terms(text), model, TOP, weights))) for text, _ in own]
    row("`keywords`, each half with weights from the other", f1(halves[0] + halves[1], found), "")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    options = parser.parse_args()
    print(json.dumps(fit_weights(read_abstracts(options.data), Segmenter(options.model)), indent=4))
