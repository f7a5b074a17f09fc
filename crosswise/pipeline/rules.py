"""Rules for what is not Han: numbers, addresses, identifiers, notations and grapheme clusters."""

from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from crosswise.base.arrays import Codes, Gaps, Kinds
from crosswise.base.forking import STARTING
from crosswise.kernel.notations import join_notations
from crosswise.kernel.stretches import cluster_stretches, join_matches, token_stretches
from crosswise.text.codes import from_codes
from crosswise.text.kinds import CONNECTOR, EXTENDER, NOTATION

# The patterns see no Han and no whitespace. Repeats are bounded or possessive, to stay linear.
_INSIDE = r"[\w/\#=&%+~@$*.,;:!?'|-]"
_PLAIN_GROUP = rf"\({_INSIDE}*+\)|\[{_INSIDE}*+\]|\{{{_INSIDE}*+\}}"
_NESTED = rf"(?:{_INSIDE}++|{_PLAIN_GROUP})*+"
_GROUP = rf"\({_NESTED}\)|\[{_NESTED}\]|\{{{_NESTED}\}}"  # brackets belong to a URL only in pairs
_TAIL = rf"(?:[\w/\#=&%+~@$*-]++|[.,;:!?'|]++(?=[\w/\#=&%+~@$*(-])|{_GROUP})*+"
_HOST = r"\w[\w-]{0,62}+(?:\.(?=[\w-]++\.\w)[\w-]{1,63}+){0,12}\.(?:[a-z]{2,24}|[A-Z]{2,24})(?!\w)"
_TOKEN = rf"""(?x)
    [a-zA-Z][a-zA-Z0-9+-]{{0,15}}+://{_TAIL}                          # URL
  | (?<!\w)(?:
        (?:mailto:)?\w[\w.+%'-]{{0,63}}+@\w[\w-]*+(?:\.\w[\w-]*+)*+     # e-mail address
      | (?:{_HOST}|\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?=[:/]))
        (?:\.\w++)*+(?::\d++)?(?:(?=/|\#[\w/!]|\?[\w%\[\].-]++=){_TAIL})?  # host, port and path
      | (?=\d*+[^\W\d])\w++
        (?:(?:['’&-](?=[^\W\d])|(?<=[^\W\d])[.-](?=\w)|[.-](?=\d))\w++)++ # don't, os.path, v1.2
      | [a-zA-Z]++(?:\+\+|\#)(?![a-zA-Z])\d*+                          # C++
    )
  | (?<!\d)(?:\d{{1,3}}+(?:,\d{{3}}(?!\d))++|\d++(?=[.%]|:\d\d|[eE][+-]\d))
    (?:\.\d++|:\d\d(?!\d))*+(?:[eE][+-]?\d++)?%?                        # number
"""


@cache
def _patterns() -> tuple[Any, Any]:
    with STARTING:
        import regex

        return regex.compile(_TOKEN), regex.compile(r"\X")


def apply_rules(codes: Codes, kinds: Kinds, gaps: Gaps, needed: int) -> None:
    """Join the gaps inside each notation, token and grapheme cluster, if its kind is `needed`."""
    if needed & NOTATION:
        join_notations(codes, kinds, gaps)
    if not needed & (CONNECTOR | EXTENDER):
        return
    for clusters in (False, True) if needed & EXTENDER else (False,):
        text, origin = (cluster_stretches if clusters else token_stretches)(codes, kinds)
        if len(text):
            matches = _patterns()[clusters].finditer(from_codes(text))
            spans = np.fromiter(chain.from_iterable([match.span() for match in matches]), np.int32)
            join_matches(gaps, kinds, origin, spans, clusters)
