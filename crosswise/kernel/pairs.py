"""Words with their tags as Python objects, made without running Python."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from crosswise.base.arrays import Offsets
from crosswise.kernel.jit import compiled_with_gil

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
def _pair_up(kind: int, words: int, names: int, numbers: Offsets) -> bool:
    for at in range(len(numbers)):
        pair = _allocate(kind, 0)
        if not pair:
            return False
        _untrack(pair)  # two strings make no cycle, so the collector need not visit them
        slots = _pointer(pair + _HEADER)
        slots[0], slots[1] = _get_item(names, numbers[np.uint64(at)]), _get_item(words, at)
        _incref(slots[0])
        _incref(slots[1])
        _set_item(words, at, pair)
    return True


def pair_up(kind: type, words: list[Any], names: list[str], numbers: Offsets) -> list[Any]:
    """Turn each word into a `kind`, whose two slots, sorted by name, must be the tag's and the word's."""
    if not _pair_up(id(kind), id(words), id(names), numbers):
        raise MemoryError
    return words
