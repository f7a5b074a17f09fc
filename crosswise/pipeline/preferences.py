"""A user's words, indexed for matching, and what they do to a reading."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import Codes, Offsets
from crosswise.kernel.binding import bind
from crosswise.kernel.trie import walk
from crosswise.kernel.viterbi import viterbi
from crosswise.kernel.weighing import Judge
from crosswise.kernel.wishes import FORBIDDEN, claim, forbid
from crosswise.pipeline.decoding import Reading
from crosswise.pipeline.pipeline import Pipeline
from crosswise.tables.layout import TextTables
from crosswise.tables.trie import VALUE, build_trie
from crosswise.text.codes import CODE_POINTS, from_codes, to_codes


class Wish(NamedTuple):
    kind: int
    cuts: int = 0  # for a forbidden word: bit i asks for a cut before its character i
    tag: str | None = None
    frequency: int | None = None  # only kept, for jieba's `get_FREQ`


class Preferences:
    """A user's words, ready to match. It never changes, so threads can share it."""

    def __init__(self, wishes: Mapping[str, Wish], tables: TextTables, pipeline: Pipeline) -> None:
        """Of two words that differ only in script, the later decides."""
        prices, script_of = pipeline.config.word_prices, tables.script_of
        rows = [
            [prices.new_over_string, prices.new_over_word],
            [prices.known_over_string, prices.known_over_word],
        ]
        self._judge = bind(Judge(tables, pipeline.route, pipeline.transitions, np.array(rows, np.float32)))
        codes = script_of[to_codes("".join(wishes))]
        symbol_of = np.cumsum(used := np.bincount(codes, minlength=CODE_POINTS) > 0) * used
        self._symbol_of = symbol_of.astype(np.uint32)[script_of]
        lengths = np.fromiter(map(len, wishes), np.int64)
        kinds, cuts = np.array([wish[:2] for wish in wishes.values()], np.uint32).T
        self._nodes, self._levels, last = build_trie(symbol_of[codes], lengths, int(used.sum()) + 1)
        self._nodes[last, VALUE] = kinds | cuts << 2
        self._forbids = bool((kinds == FORBIDDEN).any())
        self._script_of, folded, ends = script_of, from_codes(codes), np.cumsum(lengths).tolist()
        self._tags = {
            folded[end - len(word) : end]: wish.tag
            for (word, wish), end in zip(wishes.items(), ends, strict=True)
            if wish.tag and wish.kind != FORBIDDEN
        }

    def tags(self, reading: Reading, starts: Offsets, ends: Offsets) -> dict[int, str]:
        if not self._tags:
            return {}
        folded = from_codes(self._script_of.take(reading.codes))
        words = (folded[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True))
        return {token: tag for token, tag in enumerate(map(self._tags.get, words)) if tag}

    def find(self, reading: Reading) -> Codes:
        return walk(self._nodes, self._levels, self._symbol_of.take(reading.codes))

    def apply(self, reading: Reading) -> Reading:
        found = self.find(reading)
        if not len(found):
            return reading
        bounds, scores, gaps = reading.bounds, reading.scores, reading.gaps.copy()
        if claim(self._judge, found, reading.ids, reading.kinds, reading.eras, scores, bounds, gaps):
            bounds = viterbi(scores, reading.transitions, gaps)
        if self._forbids:
            forbidden = found[found[:, VALUE] >= FORBIDDEN]
            while forbid(forbidden, bounds, scores, reading.transitions, gaps):
                bounds = viterbi(scores, reading.transitions, gaps)
        return reading._replace(bounds=bounds, constraints=gaps)
