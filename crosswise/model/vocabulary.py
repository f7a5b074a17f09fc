"""The characters and words that have embeddings."""

from collections.abc import Sequence
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray

from crosswise.text.codes import CODE_POINTS, to_codes
from crosswise.text.folding import Folding

GAP, UNKNOWN, FIRST_CHARACTER = 0, 1, 2  # whitespace and padding are both the gap
PAIR_SHIFT = 21  # a pair's key is its first id, shifted by this, and its second id
_WHITESPACE = [code for code in range(0x3001) if chr(code).isspace()]


class Vocabulary(msgspec.Struct, dict=True):
    folding: Folding
    characters: str  # folded, commonest first; holds every character of the dictionaries
    words: list[str]  # folded, commonest first; row 0 of their embeddings is for all others

    @property
    def size(self) -> int:
        return FIRST_CHARACTER + len(self.characters)

    @cached_property
    def character_ids(self) -> NDArray[np.uint32]:
        """By code point, before folding."""
        ids = np.full(CODE_POINTS, UNKNOWN, np.uint32)
        ids[to_codes(self.characters)] = np.arange(FIRST_CHARACTER, self.size)
        ids[_WHITESPACE] = GAP
        return ids[self.folding.table]

    @cached_property
    def _word_rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words, 1)}

    def word_rows(self, words: Sequence[str]) -> NDArray[np.int64]:
        rows = self._word_rows
        return np.array([rows.get(word, 0) for word in words], np.int64)
