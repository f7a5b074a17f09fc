"""Words as Python strings, made through CPython's own functions.

Slicing in Python would cost more than all the stages before it.
"""

import numpy as np
from numba import types

from crosswise.kernel.jit import compiled_with_gil
from crosswise.pipeline.characters import Array, Codes, Offsets

_object = types.intp  # objects travel as their addresses, which is what `id` gives
_substring = types.ExternalFunction("PyUnicode_Substring", _object(_object, types.intp, types.intp))
_new_list = types.ExternalFunction("PyList_New", _object(types.intp))
_set_item = types.ExternalFunction("PyList_SetItem", types.intc(_object, types.intp, _object))
_incref = types.ExternalFunction("Py_IncRef", types.void(_object))

# Most words are one character, and those strings are made once and kept.
_SINGLES = np.zeros(0x10000, np.intp)


@compiled_with_gil
def _fill(
    lines: int, text: int, codes: Codes, starts: Offsets, ends: Offsets, line_ends: Offsets, singles: Array
) -> bool:
    token = 0
    for line in range(len(line_ends)):
        first = token
        while token < len(starts) and starts[token] < line_ends[line]:
            token += 1
        words = _new_list(token - first)
        if not words:
            return False
        _set_item(lines, line, words)
        for at in range(first, token):
            start, end = starts[np.uint64(at)], ends[np.uint64(at)]
            code = codes[np.uint64(start)]
            single = end - start == 1 and code < len(singles)
            word = singles[code] if single else 0
            if not word:
                word = _substring(text, start, end)
                if not word:
                    return False
                if single:
                    singles[code] = word
            if single:
                _incref(word)
            _set_item(words, at - first, word)
        token += 1  # the separator
    return True


def word_lists(
    text: str, codes: Codes, starts: Offsets, ends: Offsets, line_ends: Offsets
) -> list[list[str]]:
    """The words of each line. One character, which is no word, stands between two lines."""
    lines: list[list[str]] = [[]] * len(line_ends)
    if not _fill(id(lines), id(text), codes, starts, ends, line_ends, _SINGLES):
        raise MemoryError
    return lines
