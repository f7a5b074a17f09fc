"""A user's words, indexed for matching, and what they do to a reading."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import Codes, Offsets
from crosswise.kernel.binding import bind
from crosswise.kernel.user_index import add_entries, empty_index, find_entries
from crosswise.kernel.weighing import Judge
from crosswise.kernel.wishes import FORBIDDEN, grant
from crosswise.pipeline.decoding import Reading
from crosswise.pipeline.pipeline import Pipeline
from crosswise.tables.layout import TextTables
from crosswise.text.codes import from_codes, to_codes

_SPARE_CHARACTERS, _SPARE_LENGTH = 2000, 32


class Wish(NamedTuple):
    kind: int
    cuts: int = 0  # for a forbidden word: bit i asks for a cut before its character i
    tag: str | None = None
    frequency: int | None = None  # only kept, for jieba's `get_FREQ`


class Preferences:
    """A user's words, ready to match, with room for a quarter more. Threads can share it."""

    def __init__(self, wishes: Mapping[str, Wish], tables: TextTables, pipeline: Pipeline) -> None:
        prices, self._script_of = pipeline.config.word_prices, tables.script_of
        rows = [
            [prices.new_over_string, prices.new_over_word],
            [prices.known_over_string, prices.known_over_word],
        ]
        judge = bind(Judge(tables, pipeline.route, pipeline.transitions, np.array(rows, np.float32)))
        self._room = 5 * sum(map(len, wishes)) // 4 + _SPARE_CHARACTERS
        self._longest = max(map(len, wishes)) + _SPARE_LENGTH
        self.index = bind(empty_index(judge, self._room, self._longest))
        self._tags: dict[str, str] = {}
        self.add(wishes)

    def add(self, wishes: Mapping[str, Wish]) -> bool:
        """Whether there was room for them. Of two words that differ only in script, the later decides."""
        codes = to_codes("".join(wishes))
        if len(codes) > self._room or max(map(len, wishes)) > self._longest:
            return False
        self._room -= len(codes)
        ends = np.fromiter(map(len, wishes), np.int64).cumsum()
        values = np.array([wish.kind | wish.cuts << 2 for wish in wishes.values()], np.uint32)
        add_entries(self.index, codes, ends, values)
        folded = from_codes(self._script_of.take(codes))
        for (word, wish), end in zip(wishes.items(), ends.tolist(), strict=True):
            if wish.kind == FORBIDDEN:
                self._tags.pop(folded[end - len(word) : end], None)
            elif wish.tag:
                self._tags[folded[end - len(word) : end]] = wish.tag
        return True

    def tags(self, reading: Reading, starts: Offsets, ends: Offsets) -> dict[int, str]:
        if not self._tags:
            return {}
        folded = from_codes(self._script_of.take(reading.codes))
        words = (folded[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True))
        return {token: tag for token, tag in enumerate(map(self._tags.get, words)) if tag}

    def find(self, reading: Reading) -> Codes:
        return find_entries(self.index, reading.codes)

    def apply(self, reading: Reading) -> Reading:
        found = self.find(reading)
        if not len(found):
            return reading
        text = reading.ids, reading.kinds, reading.eras
        bounds, gaps = grant(self.index.judge, found, *text, reading.scores, reading.gaps, reading.bounds)
        return reading._replace(bounds=bounds, constraints=gaps)
