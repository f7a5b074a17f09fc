"""One Aho-Corasick automaton over a list of words."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import ahocorasick
import numpy as np
from numpy.typing import NDArray

from crosswise.text.codes import CODE_POINTS, from_codes, to_codes


class Matches(NamedTuple):
    """Occurrences of words in a text, ordered by where they end."""

    start: NDArray[np.int64]
    length: NDArray[np.int64]
    entry: NDArray[np.int64]  # the word's place in the list


class Automaton:
    def __init__(self, words: Sequence[str]) -> None:
        self._lengths = np.fromiter(map(len, words), np.int64, len(words))
        codes = to_codes("".join(words))
        self._alphabet = np.cumsum(used := np.bincount(codes, minlength=CODE_POINTS) > 0) * used
        self._automaton = ahocorasick.Automaton(ahocorasick.STORE_INTS)
        recoded, start = self._recode(codes), 0
        for entry, end in enumerate((2 * np.cumsum(self._lengths)).tolist()):
            self._automaton.add_word(recoded[start:end], entry)
            start = end
        self._automaton.make_automaton()

    def _recode(self, codes: NDArray[np.uint32]) -> str:
        """Two small symbols a character, because pyahocorasick scans a node's children in turn."""
        high, low = np.divmod(self._alphabet[codes], 96)
        return from_codes(np.stack([high + 97, low + 1], axis=1))

    def find(self, codes: NDArray[np.uint32]) -> Matches:
        found = self._automaton.iter(self._recode(codes)) if len(self._lengths) else ()
        last_symbol, entry = np.fromiter(chain.from_iterable(found), np.int64).reshape(-1, 2).T
        length = self._lengths[entry]
        return Matches(last_symbol // 2 + 1 - length, length, entry)
