"""Key phrases: runs of up to four words, ranked by a linear model of how they are used."""

import math
from collections.abc import Iterator, Mapping
from heapq import heappop, heappush
from itertools import combinations, islice, pairwise
from typing import NamedTuple

import numpy as np

from crosswise.annotators import terms as roles
from crosswise.annotators.terms import ENGLISH_STOP_WORDS, LONGEST, ROLES, Rarity, Terms, rarity
from crosswise.base.arrays import Array
from crosswise.base.errors import UsageError
from crosswise.model.folder import ModelFolder

_STOPS, _BREAKS = frozenset("。.！!？?"), frozenset(["\n", "\r\n", "\x1e"])
_HEADING_WORDS = 30
# They say what kind of writing it is, or hold a sentence together, rather than what it is about.
_EMPTY = """
    是 有 为 无 使 曰 云 谓 者 本文 文章 笔者 研究 分析 探讨 探究 讨论 介绍 提出 表明 显示
    说明 发现 认为 表示 进行 采用 利用 使用 运用 应用 实现 具有 存在 得到 获得 建立 提供 提高
    包括 成为 结合 可以 能够 需要 可 能 要 方法 结果 结论 目的 问题 方面 情况 过程 作用 影响
    意义 基础 特点 效果 条件 因素 关系 现状 主要 重要 不同 相关 有效 一定 明显 显著
"""
_EMPTY_WORDS = frozenset(_EMPTY.split())
_IS_NOUN = np.isin(np.arange(ROLES), [roles.NOUN, roles.NAME, roles.LATIN, roles.SUFFIX])

# How well a word of each role opens and closes a key phrase, against a noun.
_AS_FIRST = np.array([0, 0, 0.35, 0, 0, -0.45, 0.1, 0.1, -1.5, -0.4])
_AS_LAST = np.array([0, 0, 0.35, -0.8, 0.1, -0.5, -1.2, -1.2, -0.6, -1.9])

# A logistic regression on authors' keywords, which `python -m benchmarks.keywords DATA` prints.
WEIGHTS: dict[str, float] = {
    "uses": 0.75,
    "once": -0.7,
    "free uses": 0.06,
    "noun before": -0.13,
    "noun after": -0.39,
    "starts a run": 0.44,
    "ends a run": 0.28,
    "tied to the left": -1.88,
    "tied to the right": -1.72,
    "in heading": 1.32,
    "position": -0.23,
    "mean idf": 0.89,
    "first idf": -0.21,
    "last idf": -0.14,
    "words' uses": -0.43,
    "listed": 0.94,
    "empty first": -0.3,
    "empty words": -1.79,
    "short first": -0.21,
    "short last": -0.16,
    "words": -0.12,
    "one word": -0.3,
    "one character": -3.12,
    "two characters": -0.82,
    "length past four": -0.38,
    "verbs": -0.03,
    "circumstances": -0.22,
    "first role": 0.77,
    "last role": 0.9,
}
_SHORTLIST = 5  # times the phrases that are asked for
_OVERLAP = 0.6
_BATCH = 20_000  # words

Phrase = tuple[str, ...]


class Candidates(NamedTuple):
    """The arrays have an item for each distinct phrase."""

    starts: Array  # its first word, where it first occurs
    sizes: Array
    features: dict[str, Array]


def _heading(words: list[str]) -> Array:
    """A short first line with no full stop, or as few words after the last one."""
    inside, size = np.zeros(len(words), bool), len(words)
    first = next((at for at, word in enumerate(words[:_HEADING_WORDS]) if word in _STOPS | _BREAKS), 0)
    inside[:first] = words[first] in _BREAKS
    last = next(
        (at for at in range(size - 1, max(0, size - _HEADING_WORDS), -1) if words[at] in _STOPS), size
    )
    inside[last:] = True
    return inside


def _is_content(plain: str) -> bool:
    return any(map(str.isalpha, plain)) and plain not in ENGLISH_STOP_WORDS


class _Words(NamedTuple):
    """The arrays have an item for each word. The last three have one more, for the document's edges."""

    lengths: Array
    is_empty: Array
    idf: Array
    uses: Array
    in_heading: Array
    ids: Array  # shared by a word's spellings
    is_noun: Array
    is_loose: Array  # it can be in no phrase


def _describe(terms: Terms, rarities: Rarity) -> _Words:
    words, role = terms.words, terms.roles
    numbers: dict[str, int] = {}
    number_of = {
        word: numbers.setdefault(rarities.plain(word), len(numbers)) for word in dict.fromkeys(words)
    }
    ids, plain = np.fromiter(map(number_of.__getitem__, words), np.int64, len(words)), list(numbers)
    lengths = np.fromiter(map(len, plain), np.int32, len(plain))[ids]
    is_empty, is_content = np.array([(word in _EMPTY_WORDS, _is_content(word)) for word in plain])[ids].T
    idf, uses = np.log(rarities.of(plain, terms.age) + 0.1)[ids], np.log(np.bincount(ids))[ids]
    is_noun, is_loose = _IS_NOUN[role] & ~is_empty, (role == roles.OTHER) | ~is_content
    edged = np.append(ids, 0), np.append(is_noun, False), np.append(is_loose, True)
    return _Words(lengths, is_empty, idf, uses, _heading(words), *edged)


def candidates(terms: Terms, rarities: Rarity) -> Iterator[Candidates]:
    """In batches, since a book has millions. A batch has every phrase that starts with certain words."""
    words = _describe(terms, rarities)
    starts = np.flatnonzero(~words.is_loose)
    starts = starts[np.argsort(words.ids[starts], kind="stable")]
    ids = words.ids[starts]
    for a, b in pairwise([0, *np.searchsorted(ids, ids[_BATCH::_BATCH]).tolist(), len(starts)]):
        if a < b:
            yield _starting_at(starts[a:b], terms, words)


def _starting_at(starts: Array, terms: Terms, words: _Words) -> Candidates:
    lengths, is_empty, idf, uses, heading, ids, is_noun, is_loose = words
    role = terms.roles

    # Every occurrence of every phrase, with a number that its other occurrences share.
    found, phrases, count = [], [], 0
    same = ids[starts]
    for extra in range(LONGEST):
        if extra:
            goes_on = ~is_loose[starts + extra]
            starts = starts[goes_on]
            same = np.unique(same[goes_on] * len(ids) + ids[starts + extra], return_inverse=True)[1]
        found.append((starts, starts + extra))
        phrases.append(same + count)
        count += int(same.max(initial=0)) + 1
    first, last = (np.concatenate(side) for side in zip(*found, strict=True))
    _, earliest, phrase, counts = np.unique(np.concatenate(phrases), True, True, True)
    start, end = first[earliest], last[earliest]
    sizes = end - start + 1
    members = start + np.arange(LONGEST)[:, None]
    members, is_member = np.minimum(members, end), members <= end

    def share(values: Array) -> Array:
        return np.bincount(phrase, values, len(counts)) / counts

    def total(values: Array) -> Array:
        return np.asarray((values * is_member).sum(axis=0))

    def tied(neighbours: Array) -> Array:
        """How much of the time it is part of the same longer phrase."""
        pair, repeats = np.unique(phrase * len(ids) + ids[neighbours], True, True, True)[2:]
        return share((repeats[pair] - 1) * ~is_loose[neighbours]) / counts

    characters, in_heading = total(lengths[members]), share(heading[first]) > 0
    features = {
        "uses": np.log(counts),
        "once": counts == 1,
        "free uses": np.log1p(counts * share(~is_noun[first - 1] & ~is_noun[last + 1])),
        "noun before": share(is_noun[first - 1]),
        "noun after": share(is_noun[last + 1]),
        "starts a run": share(is_loose[first - 1]),
        "ends a run": share(is_loose[last + 1]),
        "tied to the left": tied(first - 1),
        "tied to the right": tied(last + 1),
        "in heading": in_heading,
        "position": np.log1p(start),
        "mean idf": total(idf[members]) / sizes,
        "first idf": idf[start],
        "last idf": idf[end],
        "words' uses": total(uses[members]) / sizes,
        "listed": terms.compounds[start] >> sizes - 1 & 1,
        "empty first": is_empty[start],
        "empty words": total(is_empty[members]) / sizes,
        "short first": (lengths[start] == 1) & (sizes > 1),
        "short last": (lengths[end] == 1) & (sizes > 1),
        "words": sizes,
        "one word": sizes == 1,
        "one character": (characters == 1) * (1 if terms.age else 0.5),  # most classical words have no more
        "two characters": characters == 2,
        "length past four": np.maximum(characters - 4, 0),
        "verbs": total(role[members] == roles.VERB),
        "circumstances": total(role[members] == roles.CIRCUMSTANCE),
        "first role": share(_AS_FIRST[role[first]]),
        "last role": share(_AS_LAST[role[last]]),
    }
    return Candidates(start, sizes, features)


def key_phrases(
    terms: Terms, folder: ModelFolder, top: int | None, weights: Mapping[str, float] = WEIGHTS
) -> list[tuple[str, float]]:
    """The best first, with the weight 1."""
    if top is not None and top < 0:
        raise UsageError(f"top must be 0 or more, not {top}")
    if not terms.words:
        return []
    most, leading = None if top is None else _SHORTLIST * top, list[tuple[float, int, int, float]]()
    for starts, sizes, features in candidates(terms, rarity(folder)):
        scores = np.array([weights[name] for name in features]) @ np.array(list(features.values()), float)
        best = np.argsort(-scores, kind="stable")[:most]
        columns = -scores, starts, starts + sizes, features["uses"]
        leading += zip(*(column[best].tolist() for column in columns), strict=True)
    shortlist = sorted(leading)[:most]
    phrases = [tuple(terms.words[start:end]) for _, start, end, _ in shortlist]
    odds = [math.exp(shortlist[0][0] - cost) for cost, *_ in shortlist]
    return list(islice(_varied(phrases, odds, [uses for *_, uses in shortlist]), top))


def _varied(phrases: list[Phrase], odds: list[float], uses: list[float]) -> Iterator[tuple[str, float]]:
    """Best first, but a phrase loses weight if a better one lies in it, or holds it wherever it is used."""
    queue = [(-own, at) for at, own in enumerate(odds)]
    taken, held, spelt = set[Phrase](), set[tuple[Phrase, float]](), set[str]()
    while queue:
        listed, at = heappop(queue)
        phrase = phrases[at]
        parts = [phrase[a:b] for a, b in combinations(range(len(phrase) + 1), 2)]
        weight = odds[at] * (_OVERLAP if (phrase, uses[at]) in held or taken.intersection(parts) else 1)
        if weight < -listed:
            heappush(queue, (-weight, at))
        elif (text := "".join(phrase)) not in spelt:  # one string may be cut in two ways
            taken.add(phrase)
            held.update((part, uses[at]) for part in parts)
            spelt.add(text)
            yield text, weight
