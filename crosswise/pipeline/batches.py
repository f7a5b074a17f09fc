"""What callers hand over, as the texts that the pipeline takes."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from crosswise.base.arrays import Offsets
from crosswise.base.forking import STARTING
from crosswise.text.kinds import SEPARATOR
from crosswise.text.reading import MAX_LINE, decode_bytes, line_too_long

Text = str | bytes
_BATCH = 12_000  # characters: enough to hide the calls, few enough to stay in the cache


def as_text(value: object) -> str:
    if type(value) is str and len(value) <= MAX_LINE:
        return value
    if isinstance(value, bytes):
        with STARTING:  # the first call imports the decoders
            value = decode_bytes(value, "the text")
    if not isinstance(value, str):
        raise TypeError(f"expected text (str), but got {type(value).__name__}: {value!r:.40}")
    if len(value) > MAX_LINE and max(map(len, value.split("\n"))) > MAX_LINE:
        raise line_too_long("a line")
    return value


def join_lines(lines: Sequence[str]) -> tuple[str, Offsets]:
    """One text for many lines, and where each ends in it."""
    lengths = np.fromiter(map(len, lines), np.int32, len(lines))
    return SEPARATOR.join(lines) + SEPARATOR, np.cumsum(lengths + 1, dtype=np.int32) - 1


def batches(lines: Iterable[Text]) -> Iterator[list[str]]:
    """Batches that grow from one line, so that the first result comes at once."""
    batch, size, limit = list[str](), 0, 1
    try:
        for line in lines:
            text = line if type(line) is str and len(line) <= MAX_LINE else as_text(line)
            batch.append(text)
            size += len(text) + 1
            if size >= limit:
                full, batch, size, limit = batch, [], 0, min(_BATCH, 4 * size)
                yield full
    except Exception:
        yield batch  # the lines before a bad one still get their words
        raise
    yield batch
