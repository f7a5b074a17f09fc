"""Words as Python strings, made through CPython's own functions.

Slicing in Python would cost more than all the stages before it.
"""

import ctypes
import threading

import numpy as np
from numba import types

from crosswise.base.arrays import Array, Codes, Offsets
from crosswise.kernel.jit import compiled_with_gil, helper

_object = types.intp  # objects travel as their addresses, which is what `id` gives
_substring = types.ExternalFunction("PyUnicode_Substring", _object(_object, types.intp, types.intp))
_new_list = types.ExternalFunction("PyList_New", _object(types.intp))
_set_item = types.ExternalFunction("PyList_SetItem", types.intc(_object, types.intp, _object))
_copy_codes = types.ExternalFunction(
    "PyUnicode_AsUCS4", types.intp(_object, types.uintp, types.intp, types.intc)
)
_incref = types.ExternalFunction("Py_IncRef", types.void(_object))
_decref = types.ExternalFunction("Py_DecRef", types.void(_object))

_ONE_LINE = np.array([np.iinfo(np.int32).max], np.int32)
_SLOT_BITS = 12


class _Kept(threading.local):
    """Nearly all words have one or two characters. The latest string for each slot is kept and shared.

    Each thread has its own, since Python may have no global lock.
    """

    def __init__(self) -> None:
        # NumPy owns the strings, and so frees them with the thread. The kernel sees their addresses.
        self._owner = np.zeros(1 << _SLOT_BITS, [("characters", np.intp), ("string", object)])
        memory = (ctypes.c_char * self._owner.nbytes).from_address(self._owner.ctypes.data)
        self.slots = np.frombuffer(memoryview(memory), np.intp).reshape(-1, 2)


KEPT = _Kept()


@helper
def _word(text: int, codes: Codes, start: int, end: int, kept: Array) -> int:
    """A new reference to a word's string, or 0 if memory has run out."""
    if end - start > 2:
        return _substring(text, start, end)
    key = (codes[np.uint64(start)] << 21 | codes[np.uint64(end - 1)]) << 2 | (end - start)
    slot = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _SLOT_BITS)
    if kept[slot, 0] != key or not kept[slot, 1]:
        _decref(kept[slot, 1])
        kept[slot, 0], kept[slot, 1] = key, _substring(text, start, end)
    _incref(kept[slot, 1])
    return kept[slot, 1]


@helper
def put_words(
    lines: int, line: int, text: int, codes: Codes, starts: Offsets, ends: Offsets, kept: Array
) -> None:
    """Make a list of words the item `line` of the list `lines`."""
    words = _new_list(len(starts))
    if not words:
        raise MemoryError
    for at in range(len(starts)):
        word = _word(text, codes, starts[at], ends[at], kept)
        if not word:
            _decref(words)
            raise MemoryError
        _set_item(words, at, word)
    _set_item(lines, line, words)


@compiled_with_gil
def _fill(
    lines: int, text: int, codes: Codes, starts: Offsets, ends: Offsets, line_ends: Offsets, kept: Array
) -> None:
    token = 0
    for line in range(len(line_ends)):
        first = token
        while token < len(starts) and starts[token] < line_ends[line]:
            token += 1
        put_words(lines, line, text, codes, starts[first:token], ends[first:token], kept)
        token += 1  # the separator


@helper
def code_points(text: int, size: int) -> Codes:
    codes = np.empty(size, np.uint32)
    _copy_codes(text, codes.ctypes.data, size, 0)
    return codes


def word_lists(
    text: str, codes: Codes, starts: Offsets, ends: Offsets, line_ends: Offsets = _ONE_LINE
) -> list[list[str]]:
    """The words of each line. One character, which is no word, stands between two lines."""
    lines: list[list[str]] = [[]] * len(line_ends)
    _fill(id(lines), id(text), codes, starts, ends, line_ends, KEPT.slots)
    return lines
