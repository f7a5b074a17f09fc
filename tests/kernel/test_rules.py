"""The compiled rules against the same rules as patterns."""

import numpy as np
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from crosswise.base.arrays import JOIN
from crosswise.kernel.rules import apply_rules
from crosswise.text.codes import to_codes
from crosswise.text.kinds import CONNECTOR, EXTENDER, kind_table

INSIDE = r"[\w/\#=&%+~@$*.,;:!?'|-]"
PLAIN_GROUP = rf"\({INSIDE}*+\)|\[{INSIDE}*+\]|\{{{INSIDE}*+\}}"
NESTED = rf"(?:{INSIDE}++|{PLAIN_GROUP})*+"
GROUP = rf"\({NESTED}\)|\[{NESTED}\]|\{{{NESTED}\}}"  # brackets belong to a URL only in pairs
TAIL = rf"(?:[\w/\#=&%+~@$*-]++|[.,;:!?'|]++(?=[\w/\#=&%+~@$*(-])|{GROUP})*+"
HOST = r"\w[\w-]{0,62}+(?:\.(?=[\w-]++\.\w)[\w-]{1,63}+){0,12}\.(?:[a-z]{2,24}|[A-Z]{2,24})(?!\w)"
TOKEN = rf"""(?x)
    [a-zA-Z][a-zA-Z0-9+-]{{0,15}}+://{TAIL}                          # URL
  | (?<!\w)(?:
        (?:mailto:)?\w[\w.+%'-]{{0,63}}+@\w[\w-]*+(?:\.\w[\w-]*+)*+     # e-mail address
      | (?:{HOST}|\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?=[:/]))
        (?:\.\w++)*+(?::\d++)?(?:(?=/|\#[\w/!]|\?[\w%\[\].-]++=){TAIL})?  # host, port and path
      | (?=\d*+[^\W\d])\w++
        (?:(?:['’&-](?=[^\W\d])|(?<=[^\W\d])[.-](?=\w)|[.-](?=\d))\w++)++ # don't, os.path, v1.2
      | [a-zA-Z]++(?:\+\+|\#)(?![a-zA-Z])\d*+                          # C++
    )
  | (?<!\d)(?:\d{{1,3}}+(?:,\d{{3}}(?!\d))++|\d++(?=[.%]|:\d\d|[eE][+-]\d))
    (?:\.\d++|:\d\d(?!\d))*+(?:[eE][+-]?\d++)?%?                        # number
"""
PIECES = [
    *[
        "http://",
        "mailto:",
        "www.",
        ".com",
        ".ORG",
        ".Net",
        "a@b",
        "?q=",
        "10.0.0.1",
        ",000",
        ":30",
        "e-3",
        "C++",
    ],
    *["ab", "x" * 31, "é", "12", "7", "_", " ", "’", *".,:;!?'|/#=&%+~@$*-()[]{}<^"],
]


def joined(text, needed):
    codes, gaps = to_codes(text), np.zeros(len(text) + 1, np.uint8)
    apply_rules(codes, kind_table()[codes], gaps, needed)
    return np.flatnonzero(gaps == JOIN).tolist()


def inside_matches(pattern, text):
    return [gap for match in regex.finditer(pattern, text) for gap in range(match.start() + 1, match.end())]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_tokens_are_those_of_the_pattern(text):
    assert joined(text, CONNECTOR) == inside_matches(TOKEN, text)


@settings(max_examples=500)
@given(st.text("好👍❤🇸🇬\U0001f3fd\u200d\ufe0f\u0301\u20e3\n\x01", max_size=10))
def test_clusters_are_unicodes(text):
    assert joined(text, EXTENDER) == inside_matches(r"\X", text)


def test_a_sign_that_comes_first_joins_what_follows():
    assert joined("好\u0600好\u0600\n", EXTENDER) == [2]
