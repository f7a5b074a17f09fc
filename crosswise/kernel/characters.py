"""The first stage: each character's id and kind, and the gaps that kinds alone decide."""

import numpy as np

from crosswise.base.arrays import CUT, FREE, JOIN, Codes, Gaps, Kinds
from crosswise.kernel.jit import compiled, pinned
from crosswise.text.codes import CODE_POINTS, every_character, to_codes

# Separates the lines of a batch. Unlike a line feed, it never joins a carriage return before it.
SEPARATOR = "\x1e"

UNSEEN_CUT = CUT | 4  # decoded as a cut but not made, so that CR LF acts as any other whitespace

# A kind is a set of these flags, over a pause in the three lowest bits. Han has none.
PAUSE = 7
NO_PAUSE, COMMA, STOP, COLON, CLOSE, OPEN, STRAIGHT_QUOTE = range(7)
LETTER, DIGIT, CONNECTOR, EXTENDER, ALONE, SPACE, BREAK = (8 << bit for bit in range(7))
_RULED = LETTER | DIGIT | CONNECTOR | EXTENDER | ALONE | SPACE

_PAUSES = {
    COMMA: "，,、—…",
    STOP: "。！？；!?;｡",
    COLON: "：:",
    CLOSE: "”’」』﹂﹄",
    OPEN: "“‘「『﹁﹃",
    STRAIGHT_QUOTE: '"＂',
}
_FLAGS = {
    LETTER: r"[[\p{L}\p{Pc}]--\p{Han}--\p{Extended_Pictographic}--[〆︳︴﹍﹎﹏]]",
    DIGIT: r"\p{Nd}",
    CONNECTOR: r"[[!-~！-～’]--[\p{L}\p{Nd}\p{Pc}]]",
    EXTENDER: r"[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}\p{GCB=Prepend}\p{GCB=RI}]",
    ALONE: r"[[\p{Extended_Pictographic}\p{GCB=RI}\p{GCB=Control}\u20e3]--\xad]",
    SPACE: r"[\s\x1c-\x1f]",
    BREAK: r"[\n\x1e]",
}


def kind_table() -> Kinds:
    """Every code point's kind."""
    import regex

    kinds, everything = np.zeros(CODE_POINTS, np.uint16), every_character()
    for pause, characters in _PAUSES.items():
        kinds[to_codes(characters)] = pause
    for flag, pattern in _FLAGS.items():
        for match in regex.finditer(f"(?V1){pattern}+", everything):
            kinds[match.start() : match.end()] |= flag
    kinds[0xAD] = LETTER  # a soft hyphen stands inside a word
    return kinds


@pinned
@compiled
def read_characters(codes: Codes, id_of: Codes, kind_of: Kinds) -> tuple[Codes, Kinds, Gaps, int]:
    """Ids, kinds and gaps, and the kinds that need `rules.py` here: CONNECTOR, EXTENDER or none."""
    size = len(codes)
    ids, kinds = np.empty(size, np.uint32), np.empty(size, np.uint16)
    gaps = np.empty(size + 1, np.uint8)
    for i in range(size):
        ids[i], kinds[i], gaps[i] = id_of[codes[i]], kind_of[codes[i]], FREE
    needs_rules, i = 0, 0
    while i < size:
        kind, end = kinds[i], i + 1
        if kind & _RULED and not kind & PAUSE:
            apart = kind & (SPACE | ALONE) != 0
            if kind & (LETTER | DIGIT):
                letters, end = 0, i
                while (
                    end < size
                    and kinds[end] & (LETTER | DIGIT | EXTENDER)
                    and (end == i or not kinds[end] & ALONE)
                ):
                    # One or two plain letters may belong to a Chinese word, as in T恤 and 卡拉OK.
                    plain = codes[end] < 0x80 or 0xFF00 < codes[end] < 0xFF5F
                    letters += (kinds[end] & LETTER != 0) * (1 if plain else 3)
                    needs_rules |= kinds[end] & EXTENDER
                    if end > i:
                        gaps[end] = JOIN
                    end += 1
                apart = letters > 2 or (letters > 0 and end - i > 2)
                needs_rules |= kinds[end] & CONNECTOR if end < size else 0
            needs_rules |= kind & EXTENDER
            if apart:
                gaps[i] = gaps[end] = CUT
            if codes[i] == 10 and i > 0 and codes[i - 1] == 13:
                gaps[i] = UNSEEN_CUT
        i = end
    gaps[0] = gaps[size] = CUT
    return ids, kinds, gaps, needs_rules
