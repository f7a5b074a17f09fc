"""The tokens of each mode: the best cut, and in two modes the dictionary words that it leaves out."""

import numpy as np

from crosswise.base.arrays import Offsets, Route
from crosswise.base.errors import UsageError
from crosswise.kernel.modes import overlapping_words
from crosswise.kernel.objects import Address, Shortcut, shortcut
from crosswise.kernel.short import cut_short
from crosswise.pipeline.decoding import Reading
from crosswise.pipeline.engine import Engine
from crosswise.pipeline.pipeline import Pipeline
from crosswise.pipeline.preferences import Preferences

MODES = ("default", "search", "all")
_NO_MATCHES = np.zeros((0, 4), np.uint32)


def _searches(mode: str) -> bool | None:
    """None for the default mode."""
    if mode not in MODES:
        raise UsageError(f"unknown mode {mode!r}; choose one of {', '.join(MODES)}")
    return None if mode == "default" else mode == "search"


def overlapping_tokens(
    reading: Reading, mode: str, engine: Engine, route: Route, preferences: Preferences | None
) -> tuple[Offsets, Offsets]:
    """Starts and ends in the `search` or `all` mode."""
    text = reading.ids, reading.kinds, reading.gaps, reading.eras
    own = preferences.find(reading) if preferences else _NO_MATCHES
    return overlapping_words(engine.tables, route, *text, reading.bounds, own, bool(_searches(mode)))


def no_shortcut(text: object, kept: Address) -> None:
    """For an engine that needs the separate stages."""


def cutting_shortcut(mode: str, pipeline: Pipeline, preferences: Preferences | None) -> Shortcut:
    """One call from a short text to its words, which gives None for anything else."""
    search = _searches(mode)
    if pipeline.setup is None:
        return no_shortcut
    return shortcut(cut_short, pipeline.setup, preferences and preferences.index, search)
