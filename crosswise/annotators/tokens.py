"""A token with more than its place."""

from typing import NamedTuple

from crosswise.pipeline.analysis import Token


class AnnotatedToken(NamedTuple):
    """What was not asked for is None."""

    word: str
    start: int
    end: int
    tag: str | None = None
    confidence: float | None = None

    __getitem__ = Token.__getitem__  # type: ignore[misc]
