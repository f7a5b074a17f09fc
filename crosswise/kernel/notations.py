"""Notations for a character that Unicode lacks: ⿰口爾, CBETA's [口*爾], and entities such as &KR0001;."""

from crosswise.base.arrays import CUT, JOIN, Codes, Gaps, Kinds
from crosswise.kernel.jit import compiled, helper
from crosswise.text.kinds import DIGIT, EXTENDER, LETTER, NOTATION, PAUSE, SPACE

_LONGEST = 64
_AMPERSAND, _SEMICOLON, _HASH, _HYPHEN, _UNKNOWN, _FULL_WIDTH_UNKNOWN = map(ord, "&;#-?？")
_OPEN_FORMULA, _CLOSE_FORMULA, _OPEN_GROUP, _CLOSE_GROUP = map(ord, "[]()")
_OPERATORS = tuple(map(ord, "*/@+-"))
_THREE_PARTS, _ONE_PART = (0x2FF2, 0x2FF3), (0x2FFE, 0x2FFF)

# Each `_end` function gives where the notation that begins at `start` ends, or 0 if none does.


@helper
def _entity_end(codes: Codes, kinds: Kinds, start: int) -> int:
    """It must hold a digit, which tells it from the middle of "R&D;"."""
    numbered = False
    for i in range(start + 1, min(start + _LONGEST, len(codes))):
        if codes[i] == _SEMICOLON:
            return i + 1 if numbered else 0
        if not (kinds[i] & (LETTER | DIGIT) or codes[i] in (_HASH, _HYPHEN)):
            break
        numbered |= kinds[i] & DIGIT != 0 or codes[i] == _HASH
    return 0


@helper
def _formula_end(codes: Codes, kinds: Kinds, start: int) -> int:
    """Single characters alternate with operators, which tells it from "[北京-上海]"."""
    parts = operators = 0
    for i in range(start + 1, min(start + _LONGEST, len(codes))):
        if codes[i] == _CLOSE_FORMULA:
            return i + 1 if parts > operators > 0 else 0
        if parts > operators and codes[i] in _OPERATORS:
            operators += 1
        elif parts == operators and (not kinds[i] or codes[i] == _UNKNOWN):
            parts += 1
        elif codes[i] not in (_OPEN_GROUP, _CLOSE_GROUP):
            break
    return 0


@helper
def _description_end(codes: Codes, kinds: Kinds, start: int) -> int:
    """An ideographic description sequence: each sign such as ⿰ is followed by its parts."""
    wanted, i = 1, start
    while wanted and i < min(start + _LONGEST, len(codes)):
        if codes[i] == _AMPERSAND:
            i, wanted = _entity_end(codes, kinds, i), wanted - 1
            if not i:
                break
        elif kinds[i] & NOTATION and codes[i] != _OPEN_FORMULA:
            i, wanted = i + 1, wanted + (2 if codes[i] in _THREE_PARTS else 0 if codes[i] in _ONE_PART else 1)
        elif codes[i] == _FULL_WIDTH_UNKNOWN or not kinds[i] & (PAUSE | SPACE | NOTATION):
            i, wanted = i + 1, wanted - (kinds[i] & EXTENDER == 0)
        else:
            break
    return 0 if wanted else i


@compiled
def join_notations(codes: Codes, kinds: Kinds, gaps: Gaps) -> None:
    """Make each notation one token."""
    end = 0
    for start in range(len(codes)):
        if kinds[start] & NOTATION and start >= end:
            if codes[start] == _OPEN_FORMULA:
                end = _formula_end(codes, kinds, start)
            else:
                end = _description_end(codes, kinds, start)  # a lone entity is one too
            if end:
                for i in range(start + 1, end):
                    gaps[i] = JOIN
                gaps[start] = CUT
                gaps[end] = JOIN if gaps[end] == JOIN else CUT
