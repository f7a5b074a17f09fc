"""Words as Python strings. Slicing in Python would cost more than all the stages before it."""

import threading

import numpy as np

from crosswise.base.arrays import Codes, Index, Offsets
from crosswise.kernel.jit import compiled_with_gil, helper, routine
from crosswise.kernel.memory import empty
from crosswise.kernel.objects import Address, decref, incref, new_list, set_item, substring, words_at
from crosswise.kernel.vectors import prefetch_address

_ONE_LINE = np.array([np.iinfo(np.int32).max], np.int32)
_SLOT_BITS, _CODE_BITS, _LONGEST_KEPT = 14, 21, 3
_AHEAD = 32  # words


class _Kept(threading.local):
    """Nearly all words are short and common. The latest string for each slot is kept and shared.

    Each thread has its own, since Python may have no global lock.
    """

    def __init__(self) -> None:
        # NumPy owns the strings, and so frees them with the thread. The kernel sees their addresses.
        self._slots = np.zeros(1 << _SLOT_BITS, [("key", np.intp), ("string", object)])
        self.address: Address = self._slots.ctypes.data


KEPT = _Kept()


@helper
def _slot(kept: Address, key: Index) -> Index:
    return kept + 16 * np.int64(np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _SLOT_BITS))


@helper
def _fetch_string(kept: Address, key: Index) -> None:
    prefetch_address(words_at(_slot(kept, key))[1])


@helper
def word_keys(codes: Codes, starts: Offsets, ends: Offsets, kept: Address) -> Offsets:
    """A short word's characters as one number, and -1 for a longer word. The strings are fetched early."""
    keys = empty(len(starts), np.int64)
    for at in range(len(starts)):
        start, last, key = np.int64(starts[at]), np.int64(ends[at]) - 1, np.int64(0)
        for place in range(_LONGEST_KEPT):
            code = np.int64(codes[np.uint64(min(start + place, last))]) + 1
            key = key << _CODE_BITS | code * (start + place <= last)
        keys[at] = key | -np.int64(last - start >= _LONGEST_KEPT)
        prefetch_address(_slot(kept, key))
    for at in range(min(_AHEAD, len(keys))):
        _fetch_string(kept, keys[at])
    return keys


@routine
def word_list(
    text: Address, keys: Offsets, starts: Offsets, ends: Offsets, first: int, end: int, kept: Address
) -> Address:
    """A new list of the words from `first` to `end`."""
    words = new_list(end - first)
    if not words:
        raise MemoryError
    for at in range(np.uint64(first), np.uint64(end)):
        ahead: Index = min(np.int64(at) + _AHEAD, len(keys) - 1)
        _fetch_string(kept, keys[np.uint64(ahead)])
        slot = words_at(_slot(kept, keys[at]))
        if slot[0] == keys[at]:
            word = slot[1]
            incref(word)
        else:
            word = substring(text, starts[at], ends[at])
            if not word:
                decref(words)
                raise MemoryError
            if keys[at] > 0:
                incref(word)
                decref(slot[1])
                slot[0], slot[1] = keys[at], word
        set_item(words, np.int64(at) - first, word)
    return words


@compiled_with_gil
def _fill(
    lines: Address,
    text: Address,
    codes: Codes,
    starts: Offsets,
    ends: Offsets,
    line_ends: Offsets,
    kept: Address,
) -> None:
    keys, token = word_keys(codes, starts, ends, kept), 0
    for line in range(len(line_ends)):
        first = token
        while token < len(starts) and starts[np.uint64(token)] < line_ends[line]:
            token += 1
        set_item(lines, line, word_list(text, keys, starts, ends, first, token, kept))
        token += 1  # the separator


def word_lists(
    text: str, codes: Codes, starts: Offsets, ends: Offsets, line_ends: Offsets = _ONE_LINE
) -> list[list[str]]:
    """The words of each line. One character, which is no word, stands between two lines."""
    lines: list[list[str]] = [[]] * len(line_ends)
    _fill(id(lines), id(text), codes, starts, ends, line_ends, KEPT.address)
    return lines
