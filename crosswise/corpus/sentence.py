"""The one sentence type, for corpora, a teacher's labels and training."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import CUT, FREE, JOIN, Array, Codes, Gaps
from crosswise.text.codes import to_codes

FULL_DOUBT = 255
Span = tuple[int, int]


class Tagged(NamedTuple):
    """A word with its part of speech, or a name with its type."""

    start: int
    end: int
    tag: str


@cache
def word_gaps(length: int) -> bytes:
    """The gap before each character of a word."""
    return bytes([CUT, *[JOIN] * (length - 1)])


class Sentence(NamedTuple):
    """Text, and what is known of it. Gap i lies before character i, and one more follows the last."""

    text: str
    gaps: bytes  # CUT, JOIN, or FREE where it is unknown
    doubts: bytes | None = None  # a teacher's, for each gap: its chance of being wrong, out of FULL_DOUBT
    tags: tuple[Tagged, ...] = ()

    @classmethod
    def of_words(cls, words: Sequence[str], tags: Iterable[str | None] = ()) -> Sentence:
        spans = pairwise(accumulate(map(len, words), initial=0))
        tagged = tuple(Tagged(*span, tag) for tag, span in zip(tags, spans, strict=False) if tag)
        return cls("".join(words), b"".join(map(word_gaps, map(len, words))) + word_gaps(1), None, tagged)

    @property
    def is_complete(self) -> bool:
        return FREE not in self.gaps

    @property
    def spans(self) -> list[Span]:
        """Where the known words are. Whitespace is no word."""
        text, gaps = self.text, self.gaps
        cuts = pairwise([at for at, gap in enumerate(gaps) if gap == CUT])
        return [(a, b) for a, b in cuts if FREE not in gaps[a:b] and not text[a].isspace()]

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @property
    def pieces(self) -> list[str]:
        """The text, split at every known cut."""
        return [self.text[a:b] for a, b in pairwise(at for at, gap in enumerate(self.gaps) if gap == CUT)]

    def between(self, start: int, end: int) -> Sentence:
        """A part of the sentence, which must start and end at cuts."""
        tags = (Tagged(a - start, b - start, tag) for a, b, tag in self.tags if start <= a and b <= end)
        doubts = self.doubts and self.doubts[start : end + 1]
        return Sentence(self.text[start:end], self.gaps[start : end + 1], doubts, tuple(tags))


class Run(NamedTuple):
    """Sentences end to end, each followed by a line feed. The arrays have an item for each character."""

    codes: Codes
    gaps: Gaps  # the gap before it
    doubts: Array
    complete: Array  # whether every gap of its sentence is known

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Run:
        return cls(
            to_codes("".join(s.text + "\n" for s in sentences)),
            np.frombuffer(b"".join(s.gaps for s in sentences), np.uint8),
            np.frombuffer(b"".join(s.doubts or bytes(len(s.gaps)) for s in sentences), np.uint8),
            np.repeat(np.array([s.is_complete for s in sentences], bool), [len(s.gaps) for s in sentences]),
        )

    def sightings(self, start: Array, length: Array) -> tuple[Array, Array]:
        """Which of these stretches are words, and which count as seen, a word or not.

        A partly known sentence shows only its longer words: it says too little of the rest.
        """
        joins = np.cumsum(self.gaps == JOIN, dtype=np.int32)
        is_word = (self.gaps[start] == CUT) & (self.gaps[start + length] == CUT)
        is_word &= (joins[start + length] - joins[start] == length - 1) & (
            self.complete[start] | (length > 1)
        )
        return is_word, is_word | self.complete[start]
