"""Strings as arrays of code points."""

import codecs

import numpy as np
from numpy.typing import NDArray

CODE_POINTS = 0x110000


def to_codes(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(codecs.utf_32_le_encode(text, "surrogatepass")[0], np.uint32)


def from_codes(codes: NDArray[np.integer]) -> str:
    return codecs.utf_32_le_decode(codes.astype(np.uint32, copy=False).tobytes(), "surrogatepass", True)[0]


def every_character() -> str:
    return from_codes(np.arange(CODE_POINTS))
