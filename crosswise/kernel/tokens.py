"""Where an address, an identifier or a number ends. `kernel/rules.py` spells the text for these rules.

Each `_end` function gives where the token that begins at `start` ends, or 0 if none does. Every look ahead
is bounded or is made once for a word, so the time is linear.
"""

from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

import numpy as np

from crosswise.base.arrays import Array
from crosswise.kernel.jit import helper, routine
from crosswise.kernel.memory import borrowed

FOREIGN_LETTER, APOSTROPHE, OTHER = 0x80, 0x81, 0x82  # the spellings of what is not ASCII; the second is ’
MARGIN = 4  # zeros on each side of a spelt text, so that a look around stays inside it
_ALPHABETIC = f"{ascii_letters}_{FOREIGN_LETTER:c}"
_ALPHANUMERIC = _ALPHABETIC + digits
_sets = np.zeros(256, np.uint16)


def _set_of(characters: str) -> int:
    bit = 1 << int(_sets.max()).bit_length()
    _sets[list(map(ord, characters))] |= bit
    return bit


_LOWER, _UPPER, _DIGIT = _set_of(ascii_lowercase), _set_of(ascii_uppercase), _set_of(digits)
_LETTER, _HYPHEN, _JOINER = _set_of(_ALPHABETIC), _set_of("-"), _set_of(f"'{APOSTROPHE:c}&-")
_IN_SCHEME, _IN_MAILBOX = _set_of(ascii_letters + digits + "+-"), _set_of(_ALPHANUMERIC + ".+%'-")
_IN_PATH, _IN_KEY = _set_of(_ALPHANUMERIC + "/#=&%+~@$*-"), _set_of(_ALPHANUMERIC + "%[].-")
_PUNCTUATION, _OPENER, _EXPONENT, _SIGN = _set_of(".,;:!?'|"), _set_of("([{"), _set_of("eE"), _set_of("+-")
_LATIN, _WORD = _LOWER | _UPPER, _LETTER | _DIGIT
_DOT, _COMMA, _COLON, _SLASH, _AT, _HASH, _PLUS, _PERCENT, _QUERY, _EQUALS, _BANG, _PAREN = b".,:/@#+%?=!("
_MAILTO = tuple(b"mailto:")
_LONGEST_SCHEME, _LONGEST_LABEL, _LONGEST_DOMAIN, _MOST_LABELS = 16, 64, 24, 13
_ANY_LENGTH = 1 << 40


@helper
def _is(text: Array, at: int, wanted: int) -> bool:
    return _sets[text[np.uint64(at)]] & wanted != 0


@helper
def _skip(text: Array, at: int, wanted: int, most: int) -> int:
    end = at + most
    while at < end and _is(text, at, wanted):
        at += 1
    return at


@helper
def _skip_parts(text: Array, at: int, wanted: int) -> int:
    """Past each further part that a dot and a letter or digit begin."""
    while text[at] == _DOT and _is(text, at + 1, _WORD):
        at = _skip(text, at + 1, wanted, _ANY_LENGTH)
    return at


@helper
def _group_end(text: Array, start: int) -> int:
    """Brackets belong to a URL only in pairs, and two deep."""
    closers, at = 0, start
    while True:
        if _is(text, at, _OPENER) and closers < 256:
            closers = closers << 8 | text[at] + (1 if text[at] == _PAREN else 2)
        elif text[at] == closers & 255:
            closers >>= 8
        elif not _is(text, at, _IN_PATH | _PUNCTUATION):
            return 0
        at += 1
        if not closers:
            return at


@routine
def _skip_path(text: Array, at: int) -> int:
    """Punctuation belongs to it only if more follows."""
    text = borrowed(text)
    while True:
        at = _skip(text, at, _IN_PATH, _ANY_LENGTH)
        end = _skip(text, at, _PUNCTUATION, _ANY_LENGTH)
        if end == at:
            end = _group_end(text, at) if _is(text, at, _OPENER) else 0
        elif not (_is(text, end, _IN_PATH) or text[end] == _PAREN):
            end = 0
        if not end:
            return at
        at = end


@helper
def _url_end(text: Array, start: int) -> int:
    at = _skip(text, start, _IN_SCHEME, _LONGEST_SCHEME)
    marked = text[at] == _COLON and text[at + 1] == _SLASH and text[at + 2] == _SLASH
    return _skip_path(text, at + 3) if marked else 0


@helper
def _email_end(text: Array, start: int) -> int:
    at = start
    while at - start < len(_MAILTO) and text[at] == _MAILTO[at - start]:
        at += 1
    at = at if at - start == len(_MAILTO) and _is(text, at, _WORD) else start
    at = _skip(text, at, _IN_MAILBOX, _LONGEST_LABEL)
    if text[at] != _AT or not _is(text, at + 1, _WORD):
        return 0
    return _skip_parts(text, _skip(text, at + 1, _WORD | _HYPHEN, _ANY_LENGTH), _WORD | _HYPHEN)


@helper
def _domain_end(text: Array, start: int) -> int:
    """Its last label is all in one case, which tells it from the end of one sentence and another's start."""
    at, end = start, 0
    for label in range(_MOST_LABELS):
        dot = _skip(text, at, _WORD | _HYPHEN, _LONGEST_LABEL - 1)
        if dot == at or text[dot] != _DOT or (label and not _is(text, dot + 1, _WORD)):
            break
        at = dot + 1
        last = _skip(text, at, _LOWER if _is(text, at, _LOWER) else _UPPER, _LONGEST_DOMAIN)
        if last - at > 1 and not _is(text, last, _WORD):
            end = last
    return end


@helper
def _ip_end(text: Array, start: int) -> int:
    """Only before a port or a path; otherwise it is a number."""
    at = start
    for part in range(4):
        end = _skip(text, at, _DIGIT, 3)
        if end == at or not (text[end] == _DOT if part < 3 else text[end] == _COLON or text[end] == _SLASH):
            return 0
        at = end + 1
    return at - 1


@helper
def _site_end(text: Array, start: int) -> int:
    """A host, with its port and path."""
    at = _domain_end(text, start) or _ip_end(text, start)
    if not at:
        return 0
    at = _skip_parts(text, at, _WORD)
    if text[at] == _COLON and _is(text, at + 1, _DIGIT):
        at = _skip(text, at + 1, _DIGIT, _ANY_LENGTH)
    goes_on = text[at] == _SLASH
    if text[at] == _HASH:
        goes_on = _is(text, at + 1, _WORD) or text[at + 1] == _SLASH or text[at + 1] == _BANG
    elif text[at] == _QUERY:
        key_end = _skip(text, at + 1, _IN_KEY, _ANY_LENGTH)
        goes_on = key_end > at + 1 and text[key_end] == _EQUALS
    return _skip_path(text, at) if goes_on else at


@helper
def _name_end(text: Array, start: int) -> int:
    """Such as don't, os.path and v1.2."""
    if not _is(text, _skip(text, start, _DIGIT, _ANY_LENGTH), _LETTER):
        return 0
    at, end = _skip(text, start, _WORD, _ANY_LENGTH), 0
    while (_is(text, at, _JOINER) and _is(text, at + 1, _LETTER)) or (
        (text[at] == _DOT or _is(text, at, _HYPHEN))
        and _is(text, at + 1, _WORD if _is(text, at - 1, _LETTER) else _DIGIT)
    ):
        at = end = _skip(text, at + 1, _WORD, _ANY_LENGTH)
    return end


@helper
def _language_end(text: Array, start: int) -> int:
    """Such as C# and C++11."""
    at = _skip(text, start, _LATIN, _ANY_LENGTH)
    signs = 1 if text[at] == _HASH else 2 if text[at] == _PLUS and text[at + 1] == _PLUS else 0
    named = at > start and signs > 0 and not _is(text, at + signs, _LATIN)
    return _skip(text, at + signs, _DIGIT, _ANY_LENGTH) if named else 0


@helper
def _number_end(text: Array, start: int) -> int:
    """Such as 1,000.5, 12:30, 1e-3 and 50%."""
    at = plain = _skip(text, start, _DIGIT, _ANY_LENGTH)
    while plain - start <= 3 and text[at] == _COMMA and _skip(text, at + 1, _DIGIT, 4) == at + 4:
        at += 4
    if not (
        at > plain
        or text[at] == _DOT
        or text[at] == _PERCENT
        or (text[at] == _COLON and _skip(text, at + 1, _DIGIT, 2) == at + 3)
        or (_is(text, at, _EXPONENT) and _is(text, at + 1, _SIGN) and _is(text, at + 2, _DIGIT))
    ):
        return 0
    while text[at] == _DOT or text[at] == _COLON:
        end = _skip(text, at + 1, _DIGIT, _ANY_LENGTH)
        if end == at + 1 or (text[at] == _COLON and end != at + 3):
            break
        at = end
    power = at + 1 + _is(text, at + 1, _SIGN)
    if _is(text, at, _EXPONENT) and _is(text, power, _DIGIT):
        at = _skip(text, power, _DIGIT, _ANY_LENGTH)
    return at + (text[at] == _PERCENT)


@routine
def token_end(text: Array, start: int) -> int:
    """By the first rule that fits."""
    text = borrowed(text)
    end = _url_end(text, start) if _is(text, start, _LATIN) else 0
    if not end and _is(text, start, _WORD) and not _is(text, start - 1, _WORD):
        end = (
            _email_end(text, start)
            or _site_end(text, start)
            or _name_end(text, start)
            or _language_end(text, start)
        )
    if not end and _is(text, start, _DIGIT) and not _is(text, start - 1, _DIGIT):
        end = _number_end(text, start)
    return end
