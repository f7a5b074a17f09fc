"""Words with their tags as Python objects, made without running Python."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from crosswise.base.arrays import Array, Offsets
from crosswise.kernel.jit import compiled_with_gil
from crosswise.kernel.short import Setup, read_short
from crosswise.kernel.strings import KEPT, put_words
from crosswise.kernel.tagger import RoutedTagger, tag_words

_object = types.intp
_allocate = types.ExternalFunction("PyType_GenericAlloc", _object(_object, types.intp))
_untrack = types.ExternalFunction("PyObject_GC_UnTrack", types.void(_object))
_get_item = types.ExternalFunction("PyList_GetItem", _object(_object, types.intp))
_set_item = types.ExternalFunction("PyList_SetItem", types.intc(_object, types.intp, _object))
_incref = types.ExternalFunction("Py_IncRef", types.void(_object))
_HEADER = object.__basicsize__


@intrinsic
def _pointer(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(signature.return_type))

    return types.CPointer(_object)(address), generate


@compiled_with_gil
def _pair_up(kind: int, words: int, names: int, numbers: Offsets) -> None:
    for at in range(len(numbers)):
        pair = _allocate(kind, 0)
        if not pair:
            raise MemoryError
        _untrack(pair)  # two strings make no cycle, so the collector need not visit them
        slots = _pointer(pair + _HEADER)
        slots[0], slots[1] = _get_item(names, numbers[np.uint64(at)]), _get_item(words, at)
        _incref(slots[0])
        _incref(slots[1])
        _set_item(words, at, pair)


def pair_up(kind: type, words: list[Any], names: list[str], numbers: Offsets) -> list[Any]:
    """Turn each word into a `kind`, whose two slots, sorted by name, must be the tag's and the word's."""
    _pair_up(id(kind), id(words), id(names), numbers)
    return words


@compiled_with_gil
def _pair_short(
    setup: Setup, tagger: RoutedTagger, text: int, size: int, kind: int, names: int, result: int, kept: Array
) -> None:
    arrays = read_short(setup, text, size)
    if arrays is not None:
        codes, _, _, _, _, eras, _, bounds = arrays
        put_words(result, 0, text, codes, bounds[:-1], bounds[1:], kept)
        _pair_up(kind, _get_item(result, 0), names, tag_words(tagger, codes, bounds, eras))


def short_pairs(
    setup: Setup, tagger: RoutedTagger, text: str, kind: type, names: list[str]
) -> list[Any] | None:
    """The same from a short text, in one call; None if it needs the rules."""
    result: list[list[Any] | None] = [None]
    _pair_short(setup, tagger, id(text), len(text), id(kind), id(names), id(result), KEPT.slots)
    return result[0]
