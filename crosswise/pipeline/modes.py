"""The tokens of each mode: the best cut, and in two modes the dictionary words that it leaves out."""

import numpy as np

from crosswise.base.arrays import Offsets, Route
from crosswise.base.errors import UsageError
from crosswise.kernel.modes import dictionary_words, merge_words
from crosswise.pipeline.decoding import Reading
from crosswise.pipeline.engine import Engine
from crosswise.pipeline.preferences import Preferences

MODES = ("default", "search", "all")
_NO_MATCHES = np.zeros((0, 4), np.uint32)


def overlapping_tokens(
    reading: Reading, mode: str, engine: Engine, route: Route, preferences: Preferences | None
) -> tuple[Offsets, Offsets]:
    """Starts and ends in the `search` or `all` mode."""
    if mode not in MODES:
        raise UsageError(f"unknown mode {mode!r}; choose one of {', '.join(MODES)}")
    tables, search = engine.tables, mode == "search"
    known = dictionary_words(tables, reading.ids, reading.eras, route, reading.bounds, search)
    own = preferences.find(reading) if preferences else _NO_MATCHES
    return merge_words(tables, reading.bounds, reading.kinds, reading.gaps, known, own, search)
