"""A punctuator in memory, and as a model's part."""

import io
import zlib
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from numpy.typing import DTypeLike

from crosswise.base.arrays import Array
from crosswise.model.config import Positive
from crosswise.model.model import Part, Weights

_STEPS = {"characters.weight": 31}  # each side of zero, in a row; other matrices have 127


class PunctuatorConfig(msgspec.Struct, kw_only=True):
    blocks: Positive
    longest_clause: Positive
    break_chance: Annotated[float, msgspec.Meta(gt=0, lt=1)] = 0.45  # a likelier break gets a mark
    # Nearer to 0, the log odds that a paragraph is modern decide nothing. None if it saw no modern text.
    modern_doubt: float | None = None


def _packed(array: Array) -> Array:
    """Compressed with like bytes together, and with no search for repeats, which weights do not have."""
    planes, packer = io.BytesIO(), zlib.compressobj(strategy=zlib.Z_RLE)
    np.save(planes, np.moveaxis(array[..., None].view(np.uint8), -1, 0).copy())
    return np.frombuffer(packer.compress(planes.getvalue()) + packer.flush(), np.uint8)


def _unpacked(packed: Array, dtype: DTypeLike) -> Array:
    return np.stack(np.load(io.BytesIO(zlib.decompress(packed.data))), -1).view(dtype)[..., 0]


class PunctuatorModel(NamedTuple):
    config: PunctuatorConfig
    ids: Array  # of every code point, with its scripts and old forms folded
    ngrams: Array  # the keys, in order, of the n-grams that have the last rows of `features.weight`
    weights: Weights

    def to_part(self, ngram_step: float) -> Part:
        """The n-grams' weights, which are most of the size, are rounded to multiples of `ngram_step`."""
        saved = {"ids": _packed(self.ids), "ngrams": _packed(np.diff(self.ngrams, prepend=0))}
        for name, weight in self.weights.items():
            if weight.ndim == 1:
                saved[name] = weight
                continue
            scale = (np.abs(weight).max(1, keepdims=True) / _STEPS.get(name, 127)).clip(min=1e-8)
            if name == "features.weight":
                scale[-len(self.ngrams) :] = scale[-len(self.ngrams) :].clip(min=ngram_step)
            saved[name] = _packed((weight / scale).round().astype(np.int8))
            saved[f"{name}.scale"] = _packed(scale)
        return Part(msgspec.to_builtins(self.config), saved)

    @classmethod
    def from_part(cls, part: Part) -> PunctuatorModel:
        weights = dict(part.weights)
        ids, ngrams = _unpacked(weights.pop("ids"), np.uint16), _unpacked(weights.pop("ngrams"), np.int64)
        for name in [name for name in weights if f"{name}.scale" in weights]:
            scale = _unpacked(weights.pop(f"{name}.scale"), np.float32)
            weights[name] = _unpacked(weights[name], np.int8) * scale
        return cls(msgspec.convert(part.settings, PunctuatorConfig), ids, ngrams.cumsum(), weights)
