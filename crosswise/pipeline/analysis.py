"""What `analyze` returns: tokens and era spans, with offsets in code points."""

from itertools import pairwise
from typing import Any, NamedTuple

from crosswise.base.arrays import Offsets
from crosswise.base.eras import ERAS
from crosswise.kernel.spans import list_spans
from crosswise.model.config import ModelConfig
from crosswise.pipeline.decoding import Reading


def _field(record: tuple[Any, ...], key: Any) -> Any:
    """Lets a record be read as its JSON is, `token["word"]`, as well as by name and position."""
    return getattr(record, key) if isinstance(key, str) else tuple.__getitem__(record, key)


class Token(NamedTuple):
    word: str
    start: int
    end: int

    __getitem__ = _field  # type: ignore[misc]


class EraSpan(NamedTuple):
    era: str
    start: int
    end: int
    confidence: float

    __getitem__ = _field  # type: ignore[misc]


class Analysis(NamedTuple):
    text: str
    tokens: list[Token]
    eras: list[EraSpan]


def era_spans(reading: Reading, config: ModelConfig, line_ends: Offsets) -> list[list[EraSpan]]:
    """Each line's spans, with offsets from the line's start. A given era has confidence 1."""
    if reading.evidence is None:
        lengths = [end - before - 1 for before, end in pairwise([-1, *line_ends.tolist()])]
        era = ERAS[reading.eras[0]] if len(reading.eras) else ""
        return [[tuple.__new__(EraSpan, (era, 0, length, 1.0))] if length else [] for length in lengths]
    known, fit = config.era_bits, config.calibration
    spans = list_spans(
        reading.eras, reading.kinds, reading.gaps, reading.evidence, line_ends, known, fit.scale, fit.power
    )
    lines: list[list[EraSpan]] = [[] for _ in range(len(line_ends))]
    for line, era, start, end, thousandths in spans.tolist():
        lines[line].append(tuple.__new__(EraSpan, (ERAS[era], start, end, thousandths / 1000)))
    return lines
