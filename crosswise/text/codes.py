"""Strings as arrays of code points."""

import codecs

import numpy as np
from numpy.typing import NDArray

CODE_POINTS = 0x110000


def to_codes(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(codecs.utf_32_le_encode(text, "surrogatepass")[0], np.uint32)


def from_codes(codes: NDArray[np.integer]) -> str:
    return codes.astype(np.uint32, copy=False).tobytes().decode("utf-32-le", "surrogatepass")


def every_character() -> str:
    return from_codes(np.arange(CODE_POINTS))
