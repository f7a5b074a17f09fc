"""Counting a corpus's strings in bounded memory."""

from collections import Counter
from collections.abc import Callable, Iterable

from crosswise.pipeline.decoding import Reading

# Each call reads the whole corpus again, with the same result.
Readings = Callable[[], Iterable[Reading]]
MOST_STRINGS = 400_000


def keep_bounded(counts: Counter[str]) -> None:
    """Once there are too many, forget the rarer half. A string that matters comes back."""
    if len(counts) > MOST_STRINGS:
        kept = dict(counts.most_common(MOST_STRINGS // 2))
        counts.clear()
        counts.update(kept)
