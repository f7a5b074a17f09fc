"""Rules for what is not Han: numbers, addresses, identifiers and grapheme clusters."""

from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from crosswise.base.arrays import CUT, JOIN, Codes, Gaps, Kinds, Offsets
from crosswise.kernel.characters import BREAK, CONNECTOR, DIGIT, EXTENDER, LETTER
from crosswise.kernel.jit import compiled
from crosswise.text.codes import from_codes

# The patterns see no Han and no whitespace. Repeats are bounded or possessive, to stay linear.
_TAIL = r"(?:[\w/\#=&%+~@$*-]++|[.,;:!?'|]++(?=[\w/\#=&%+~@$*(-])|\([\w.,%'-]*+\)|\[[\w.:]*+\])*+"
_HOST = r"\w[\w-]{0,62}+(?:\.(?=[\w-]++\.\w)[\w-]{1,63}+){0,12}\.(?:[a-z]{2,24}|[A-Z]{2,24})(?!\w)"
_TOKEN = rf"""(?x)
    [a-zA-Z][a-zA-Z0-9+-]{{0,15}}+://{_TAIL}                          # URL
  | (?<!\w)(?:
        (?:mailto:)?\w[\w.+%'-]{{0,63}}+@\w[\w-]*+(?:\.\w[\w-]*+)*+     # e-mail address
      | (?:{_HOST}|\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?=[:/]))
        (?:\.\w++)*+(?::\d++)?(?:(?=/|\?\w++=){_TAIL})?                # host, port and path
      | (?=\d*+[^\W\d])\w++
        (?:(?:['’&-](?=[^\W\d])|(?<=[^\W\d])[.-](?=\w)|[.-](?=\d))\w++)++ # don't, os.path, v1.2
      | [a-zA-Z]++(?:\+\+|\#)(?![a-zA-Z])\d*+                          # C++
    )
  | (?<!\d)(?:\d{{1,3}}+(?:,\d{{3}}(?!\d))++|\d++(?=[.%]|:\d\d|[eE][+-]\d))
    (?:\.\d++|:\d\d(?!\d))*+(?:[eE][+-]?\d++)?%?                        # number
"""


@cache
def _patterns() -> tuple[Any, Any]:
    import regex

    return regex.compile(_TOKEN), regex.compile(r"\X")


@compiled
def _token_stretches(codes: Codes, kinds: Kinds) -> tuple[Codes, Offsets]:
    """The stretches where punctuation follows a letter or digit, and each character's origin.

    Full-width forms are narrowed. Chinese punctuation is not, unless it follows such a form.
    """
    size = len(codes)
    text, origin = np.empty(2 * size, np.uint32), np.empty(2 * size, np.int32)
    kept = used = 0
    wanted = False
    for i in range(size + 1):
        if used == kept and i < size and not kinds[i] & (LETTER | DIGIT):
            continue  # a token starts with a letter or a digit
        inside = i < size and kinds[i] & (LETTER | DIGIT | CONNECTOR | EXTENDER) != 0
        code = codes[i] if inside else 10
        if 0xFF00 < code < 0xFF5F:
            chinese = code in (0xFF01, 0xFF08, 0xFF09, 0xFF0C, 0xFF1A, 0xFF1B, 0xFF1F)
            inside = not chinese or (used > kept and 0xFF00 < codes[i - 1] < 0xFF5F)
            code -= 0xFEE0
        if inside:
            # A last comma or full stop joins nothing, and English has one in every clause.
            trailing = code in (44, 46) and (i + 1 == size or not kinds[i + 1] & (LETTER | DIGIT | CONNECTOR))
            wanted |= used > kept and kinds[i] & CONNECTOR != 0 and not trailing
            text[used], origin[used] = code, i
            used += 1
        elif wanted:
            text[used], origin[used] = 10, i
            kept = used = used + 1
            wanted = False
        else:
            used = kept
    return text[:kept], origin[:kept]


@compiled
def _cluster_stretches(codes: Codes, kinds: Kinds) -> tuple[Codes, Offsets]:
    """Marks and joiners with their neighbours, and each character's origin."""
    size = len(codes)
    text, origin = np.empty(2 * size, np.uint32), np.empty(2 * size, np.int32)
    used = 0
    for i in range(size):
        if (kinds[max(i - 1, 0)] | kinds[i] | kinds[min(i + 1, size - 1)]) & EXTENDER:
            if used and origin[used - 1] != i - 1:
                text[used], origin[used] = 0, i  # a control character ends any cluster
                used += 1
            text[used], origin[used] = 0 if kinds[i] & BREAK else codes[i], i
            used += 1
    return text[:used], origin[:used]


@compiled
def _join(gaps: Gaps, kinds: Kinds, origin: Offsets, spans: Offsets, clusters: bool) -> None:
    for at in range(0, len(spans), 2):
        start, end = origin[spans[at]], origin[spans[at + 1] - 1] + 1
        if clusters:
            if end - start > 1 and gaps[start + 1] == CUT and gaps[end] != JOIN:
                gaps[end] = CUT  # an emoji's modifiers stand apart with it
        else:
            letters = 0
            for i in range(start, end):
                letters += kinds[i] & LETTER != 0
            if letters:  # what follows a number is left to the model
                gaps[start] = JOIN if gaps[start] == JOIN else CUT
                gaps[end] = JOIN if gaps[end] == JOIN else CUT
        for i in range(start + 1, end):
            gaps[i] = JOIN


def apply_rules(codes: Codes, kinds: Kinds, gaps: Gaps, needed: int) -> None:
    """Join the gaps inside each token and, if a mark was `needed`, each grapheme cluster."""
    for clusters in (False, True) if needed & EXTENDER else (False,):
        text, origin = (_cluster_stretches if clusters else _token_stretches)(codes, kinds)
        if len(text):
            matches = _patterns()[clusters].finditer(from_codes(text))
            spans = np.fromiter(chain.from_iterable([match.span() for match in matches]), np.int32)
            _join(gaps, kinds, origin, spans, clusters)
