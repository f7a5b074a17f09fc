"""Inverse document frequencies as they are saved: one table for historical text, and one for modern."""

from typing import NamedTuple

import numpy as np

from crosswise.base.arrays import Array
from crosswise.model.model import Part

_STEP = 0.1


class IdfTables(NamedTuple):
    words: list[str]
    values: Array  # [2, words + 1]; the last is that of any other word

    @classmethod
    def from_part(cls, part: Part) -> IdfTables:
        words = part.weights["words"].tobytes().decode("utf-8", "surrogatepass").split("\n")
        return cls(words, part.weights["steps"] * part.settings["step"])

    def to_part(self) -> Part:
        words = np.frombuffer("\n".join(self.words).encode("utf-8", "surrogatepass"), np.uint8)
        return Part(
            {"step": _STEP}, {"words": words, "steps": (self.values / _STEP).round().astype(np.uint8)}
        )
