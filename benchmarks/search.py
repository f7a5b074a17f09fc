"""Whether a query finds what search mode indexed, and how well BM25 ranks, beside jieba."""

import json
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path

import jieba
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.tables import head, row
from crosswise import Segmenter
from crosswise.model.folder import ModelFolder
from crosswise.text.reading import read_lines

Cut = Callable[[str], list[str]]
K1, B = 1.5, 0.75


def _words(tokens: list[str]) -> list[str]:
    return [token for token in tokens if any(map(str.isalnum, token))]


def found_alone(headlines: list[str], cut: Cut, index: Cut, query: Cut) -> float:
    """The share of the longer words whose tokens, as a query, were all indexed for their headline."""
    asked, verdicts = cache(lambda word: {*_words(query(word))}), Counter[bool]()
    for headline in headlines:
        indexed = set(index(headline))
        verdicts.update(asked(word) <= indexed for word in _words(cut(headline)) if len(word) > 1)
    return 100 * verdicts[True] / verdicts.total()


def reciprocal_rank(data: Path, cut: Cut) -> float:
    """BM25's MRR@10."""
    questions = [json.loads(line) for line in read_lines(data / "retrieval/law.dev.jsonl")]
    vectorizer = CountVectorizer(analyzer=lambda text: _words(cut(text)))
    counts = vectorizer.fit_transform(read_lines(data / "retrieval/law.passages.txt")).toarray()
    lengths, holders = counts.sum(1, keepdims=True), (counts > 0).sum(0)
    idf = np.log(1 + (len(counts) - holders + 0.5) / (holders + 0.5))
    weights = idf * counts * (K1 + 1) / (counts + K1 * (1 - B + B * lengths / lengths.mean()))
    scores = vectorizer.transform([own["query"] for own in questions]) @ weights.T
    best = np.argsort(-scores, axis=1, kind="stable")[:, :10].tolist()
    ranks = (
        next((1 / rank for rank, at in enumerate(found, 1) if at in own["passages"]), 0)
        for own, found in zip(questions, best, strict=True)
    )
    return 100 * sum(ranks) / len(questions)


def report_search(data: Path, model: ModelFolder) -> None:
    headlines = read_lines(data / "raw/modern/tnews-headlines.txt")[:5000]
    head("search", "a word alone is found: `lcut`, `lcut_for_search`", "MRR@10: the same")
    for name, tool in (("crosswise", Segmenter(model)), ("jieba", jieba)):
        modes = tool.lcut, tool.lcut_for_search
        found = ", ".join(f"{found_alone(headlines, *modes, query):.1f}" for query in modes)
        row(name, found, ", ".join(f"{reciprocal_rank(data, cut):.1f}" for cut in modes))
