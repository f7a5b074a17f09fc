"""Rules for what is not Han: notations, numbers, addresses, identifiers and grapheme clusters."""

import numpy as np

from crosswise.base.arrays import CUT, JOIN, Array, Codes, Gaps, Kinds
from crosswise.kernel.jit import compiled, helper
from crosswise.kernel.memory import borrowed, scratch
from crosswise.kernel.notations import join_notations
from crosswise.kernel.tokens import APOSTROPHE, FOREIGN_LETTER, MARGIN, OTHER, token_end
from crosswise.text.kinds import ALONE, CONNECTOR, CONTROL, DIGIT, EXTENDER, LETTER, NOTATION, PICTURE, PREFIX

_IN_WORD = LETTER | DIGIT | EXTENDER
_WIDENING = ord("Ａ") - ord("A")
_CHINESE_MARKS = tuple(map(ord, "，：；！？（）"))
_FIRST_FLAG_LETTER, _LAST_FLAG_LETTER, _JOINER = 0x1F1E6, 0x1F1FF, 0x200D


@helper
def _is_wide(code: int) -> bool:
    return 0xFF00 < code < 0xFF5F


@helper
def _spell(codes: Codes, kinds: Kinds, start: int, text: Array) -> int:
    """Write the stretch from `start` as the rules for tokens read it, and return its end.

    Full-width forms are narrowed. Chinese punctuation ends the stretch, unless it follows such a form.
    """
    end = start
    while end < len(codes) and kinds[end] & (_IN_WORD | CONNECTOR):
        code, kind = codes[end], kinds[end]
        if _is_wide(code):
            if code in _CHINESE_MARKS and not _is_wide(codes[end - 1]):
                break
            code -= _WIDENING
        elif code >= 0x80:
            code = ord("0") if kind & DIGIT else APOSTROPHE if kind & CONNECTOR else FOREIGN_LETTER
            code = OTHER if kind & ALONE else code
        text[MARGIN + end - start] = code
        end += 1
    for at in range(MARGIN):
        text[at] = text[MARGIN + end - start + at] = 0
    return end


@helper
def _join_token(kinds: Kinds, gaps: Gaps, start: int, end: int) -> None:
    seen = kinds[start]
    for i in range(start + 1, end):
        gaps[i], seen = JOIN, seen | kinds[i]
    if seen & LETTER:  # what follows a number is left to the model
        gaps[start] = JOIN if gaps[start] == JOIN else CUT
        gaps[end] = JOIN if gaps[end] == JOIN else CUT


@helper
def _join_tokens(codes: Codes, kinds: Kinds, gaps: Gaps) -> None:
    """Only a stretch in which punctuation follows a letter or digit can hold one."""
    size, done = len(codes), 0
    text = scratch(size + 2 * MARGIN, np.uint8)
    for i in range(1, size):
        if not (kinds[np.uint64(i)] & CONNECTOR) * (kinds[np.uint64(i - 1)] & _IN_WORD) or i <= done:
            continue
        start = i
        while start > done and kinds[start - 1] & _IN_WORD:
            start -= 1
        while start < i and not kinds[start] & (LETTER | DIGIT):
            start += 1
        if start < i:
            done, at = _spell(codes, kinds, start, text), start
            while at < done and done > i:
                end = token_end(text, MARGIN + at - start)
                if end:
                    _join_token(kinds, gaps, at, end - MARGIN + start)
                at = max(at + 1, end - MARGIN + start)


@helper
def _is_flag_letter(code: int) -> bool:
    return _FIRST_FLAG_LETTER <= code <= _LAST_FLAG_LETTER


@helper
def _cluster_goes_on(codes: Codes, kinds: Kinds, start: int, at: int) -> bool:
    """By Unicode's rules for grapheme clusters, less those for letters, which are joined anyway."""
    if (kinds[at - 1] | kinds[at]) & CONTROL:
        return False
    if kinds[at - 1] & PREFIX:
        return True
    if _is_flag_letter(codes[at]):
        return _is_flag_letter(codes[at - 1]) and (at - 1 == start or not _is_flag_letter(codes[at - 2]))
    if kinds[at] & PICTURE:
        return codes[at - 1] == _JOINER and kinds[start] & PICTURE != 0
    return kinds[at] & (EXTENDER | PREFIX) == EXTENDER


@helper
def _join_clusters(codes: Codes, kinds: Kinds, gaps: Gaps) -> None:
    end = 0
    for i in range(len(codes)):
        if kinds[np.uint64(i)] & EXTENDER and i >= end:
            start = i - 1 if i > end and _cluster_goes_on(codes, kinds, i - 1, i) else i
            apart, end = gaps[start + 1] == CUT, start + 1
            while end < len(codes) and _cluster_goes_on(codes, kinds, start, end):
                gaps[end] = JOIN
                end += 1
            if apart and gaps[end] != JOIN:
                gaps[end] = CUT  # an emoji's modifiers stand apart with it


@compiled
def apply_rules(codes: Codes, kinds: Kinds, gaps: Gaps, needed: int) -> None:
    """Join the gaps inside each notation, token and grapheme cluster, if its kind is `needed`."""
    codes, kinds, gaps = borrowed(codes), borrowed(kinds), borrowed(gaps)
    if needed & NOTATION:
        join_notations(codes, kinds, gaps)
    if needed & (CONNECTOR | EXTENDER):
        _join_tokens(codes, kinds, gaps)
    if needed & EXTENDER:
        _join_clusters(codes, kinds, gaps)
