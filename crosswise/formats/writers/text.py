"""A line of words for each line, plain or in the colours of their eras."""

from collections.abc import Iterator
from operator import add

import numpy as np

from crosswise.base.eras import ERAS
from crosswise.formats.words import Words
from crosswise.kernel.writing import write_text

_TERMINAL_COLOURS = dict(zip(ERAS, (31, 33, 32, 34), strict=True))


def _labels(words: Words) -> Iterator[str]:
    return words.labels("/{}".format, "/{}".format)


def _encoded(lines: list[str]) -> bytes:
    return "\n".join([*lines, ""]).encode("utf-8", "surrogateescape")


def write(words: Words, delimiter: str) -> bytes:
    if words.tags or words.confidences:
        labels = _labels(words)
        return _encoded([delimiter.join(map(add, line, labels, strict=False)) for line in words.lists()])
    between = np.frombuffer(delimiter.encode("utf-8", "surrogateescape"), np.uint8)
    return write_text(words.reading.codes, words.reading.kinds, words.starts, words.ends, between).tobytes()


def write_coloured(words: Words, delimiter: str) -> bytes:
    labels = _labels(words)
    lines = [
        delimiter.join(
            f"\x1b[{_TERMINAL_COLOURS[span.era]}m{shown}\x1b[0m"
            for span, tokens in runs
            if (shown := delimiter.join(token + next(labels) for token in tokens if not token.isspace()))
        )
        for runs in words.runs()
    ]
    return _encoded(lines)
