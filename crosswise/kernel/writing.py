"""Words as UTF-8, for the output formats that must keep up with the kernel."""

import numpy as np

from crosswise.base.arrays import Array, Codes, Kinds, Offsets
from crosswise.kernel.jit import compiled, helper
from crosswise.text.kinds import SPACE


def _bytes(text: str) -> Array:
    return np.frombuffer(text.encode(), np.uint8)


_WORD, _START, _END, _ESCAPE = map(_bytes, ('{"word":"', '","start":', ',"end":', "\\u00"))
_HEX = _bytes("0123456789abcdef")


@helper
def _put_character(out: Array, at: int, code: int) -> int:
    if 0x800 <= code < 0x10000:
        i = np.uint64(at)
        out[i], out[i + np.uint64(1)] = 0xE0 | code >> 12, 0x80 | code >> 6 & 63
        out[i + np.uint64(2)] = 0x80 | code & 63
        return at + 3
    more = 0 if code < 0x80 else 1 if code < 0x800 else 3
    out[at] = code >> 6 * more | (0xF0C000 >> 8 * min(more, 2))
    for byte in range(more):
        out[at + more - byte] = 0x80 | code >> 6 * byte & 63
    return at + more + 1


@helper
def _put(out: Array, at: int, piece: Array) -> int:
    for i in range(len(piece)):
        out[np.uint64(at + i)] = piece[i]
    return at + len(piece)


@helper
def _put_number(out: Array, at: int, number: int) -> int:
    end, rest = at + 1, np.uint32(number)
    while rest >= 10:
        end, rest = end + 1, np.uint32(rest // np.uint32(10))
    rest = np.uint32(number)
    for i in range(end - 1, at - 1, -1):
        out[np.uint64(i)], rest = 48 + rest % np.uint32(10), np.uint32(rest // np.uint32(10))
    return end


@helper
def _room(starts: Offsets, ends: Offsets, each_character: int, each_word: int) -> Array:
    characters = 0
    for token in range(len(starts)):
        characters += ends[token] - starts[token]
    return np.empty(characters * each_character + len(starts) * each_word, np.uint8)


@compiled
def write_text(codes: Codes, kinds: Kinds, starts: Offsets, ends: Offsets, delimiter: Array) -> Array:
    """Words with the delimiter between them, and line feeds. Other whitespace is dropped."""
    out, at, line_start = _room(starts, ends, 4, len(delimiter)), 0, 0
    for token in range(len(starts)):
        start, end = np.uint64(starts[token]), np.uint64(ends[token])
        if kinds[start] & kinds[end - np.uint64(1)] & SPACE:
            if codes[end - np.uint64(1)] == 10:
                out[at] = 10
                line_start = at = at + 1
            continue
        if at > line_start:
            at = _put(out, at, delimiter)
        for i in range(start, end):
            at = _put_character(out, at, codes[i])
    return out[:at]


@compiled
def write_tokens(
    codes: Codes, kinds: Kinds, starts: Offsets, ends: Offsets, line_ends: Offsets
) -> tuple[Array, Array]:
    """A JSON array of tokens for each line, end to end, and where each array ends."""
    out, stops = _room(starts, ends, 6, 48), np.empty(len(line_ends), np.int64)
    at = token = line_start = 0
    for line in range(len(line_ends)):
        opening = at
        while token < len(starts) and starts[token] <= line_ends[line]:
            start, end = starts[token], ends[token]
            token += 1
            if kinds[start] & kinds[end - 1] & SPACE:
                continue
            out[at] = 44  # a comma, or the bracket that replaces the first
            at = _put(out, at + 1, _WORD)
            for i in range(start, end):
                code = codes[np.uint64(i)]
                if code < 32 or code == 34 or code == 92:
                    at = _put(out, at, _ESCAPE) + 2
                    out[at - 2], out[at - 1] = _HEX[code >> 4], _HEX[code & 15]
                else:
                    at = _put_character(out, at, code)
            at = _put_number(out, _put(out, at, _START), start - line_start)
            at = _put_number(out, _put(out, at, _END), end - line_start) + 1
            out[at - 1] = 125
        at = max(at, opening + 1) + 1
        out[opening], out[at - 1] = 91, 93
        stops[line], line_start = at, line_ends[line] + 1
    return out[:at], stops
