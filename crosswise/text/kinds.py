"""Kinds of character: what the rules, and the search for clauses, need to know of each."""

from functools import cache

import numpy as np

from crosswise.base.arrays import Kinds
from crosswise.text.codes import CODE_POINTS, every_character, to_codes

# Separates the texts of a batch. Unlike a line feed, it never joins a carriage return before it.
SEPARATOR = "\x1e"

# A kind is a set of these flags, over a pause in the three lowest bits. Han has none.
PAUSE = 7
NO_PAUSE, COMMA, STOP, COLON, CLOSE, OPEN, STRAIGHT_QUOTE = range(7)
LETTER = 1 << 3
DIGIT = 1 << 4
CONNECTOR = 1 << 5  # may stand inside a number, an address or an identifier
EXTENDER = 1 << 6  # shares a grapheme cluster with a neighbour
ALONE = 1 << 7  # emoji and control characters
SPACE = 1 << 8
BREAK = 1 << 9  # ends a line
SYMBOL = 1 << 10  # brackets, quotation marks and such as ¶, which join only each other
SIGN = 1 << 11  # may belong to a number or a Latin word, but not to the Han beside it
NOTATION = 1 << 12  # may start the description of a character that Unicode lacks
PICTURE = 1 << 13  # emoji, which a joiner may bind into one
CONTROL = 1 << 14  # shares no grapheme cluster
PREFIX = 1 << 15  # an EXTENDER that belongs to what follows it

_PAUSES = {
    COMMA: "，,、—…",
    STOP: "。！？；!?;｡",
    COLON: "：:",
    CLOSE: "”’」』﹂﹄",
    OPEN: "“‘「『﹁﹃",
    STRAIGHT_QUOTE: '"＂',
}
_AS_HAN = r"[\p{Han}○◯□■〓×─\ufffd]"  # these stand for a numeral, a dash or a lost character
_SIGNS = r"[\p{Sm}\p{Sc}\p{Pc}\u2100-\u214f\u3380-\u33df°%％‰‱′″/／\\＼#＃*＊@＠\&＆'＇\^]"
_FLAGS = {
    LETTER: r"[[\p{L}\p{Pc}]--\p{Han}--\p{Extended_Pictographic}--[〆︳︴﹍﹎﹏]]",
    DIGIT: r"\p{Nd}",
    CONNECTOR: r"[[!-~！-～’]--[\p{L}\p{Nd}\p{Pc}]]",
    EXTENDER: r"[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}\p{GCB=Prepend}\p{GCB=RI}]",
    ALONE: r"[[\p{Extended_Pictographic}\p{GCB=RI}\p{GCB=Control}\u20e3]--\xad]",
    SPACE: r"[\s\x1c-\x1f]",
    BREAK: r"[\n\x1e]",
    SYMBOL: rf"[[\p{{Ps}}\p{{Pe}}\p{{Pi}}\p{{Pf}}\p{{S}}\x22＂¶§†‡※‖⁂⁎⁑⁕〽]--{_SIGNS}--{_AS_HAN}]",
    SIGN: rf"[{_SIGNS}--\p{{L}}--{_AS_HAN}]",
    NOTATION: r"[\u2ff0-\u2fff\u31ef\[\&]",
    PICTURE: r"\p{Extended_Pictographic}",
    CONTROL: r"[\p{GCB=Control}\r\n]",
    PREFIX: r"\p{GCB=Prepend}",
}


@cache
def kind_table(pauses_apart: bool = False) -> Kinds:
    """Every code point's kind. With `pauses_apart`, each pause is a SIGN too."""
    import regex

    kinds, everything = np.zeros(CODE_POINTS, np.uint16), every_character()
    for pause, characters in _PAUSES.items():
        kinds[to_codes(characters)] = pause | SIGN * pauses_apart
    for flag, pattern in _FLAGS.items():
        for match in regex.finditer(f"(?V1){pattern}+", everything):
            kinds[match.start() : match.end()] |= flag
    kinds[0xAD] = LETTER  # a soft hyphen stands inside a word
    return kinds
