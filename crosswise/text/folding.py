"""Folding: one character to one, so that offsets hold and both scripts cut alike."""

import unicodedata
from functools import cache, cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray

from crosswise.text.codes import CODE_POINTS, every_character, from_codes, to_codes

# OpenCC converts these only inside certain phrases, so its character tables keep them apart.
_PHRASE_VARIANTS = "著着 藉借 瞭了 乾干 徵征 夥伙 祇只 昇升 甦苏 釐厘 麽么 幺么 拚拼 妳你 牠它 祂他"
_PUNCTUATION_VARIANTS = "「“ 『“ ‘“ 」” 』” ’” ﹁“ ﹂” ○〇 ─— ―— ‧· •· ・· ⋯…"


class Folding(msgspec.Struct, frozen=True, dict=True):
    """Three maps, each a pair of equally long strings.

    `script` joins the scripts of one character, and `variants` its old glyph forms. `shape` then joins
    all digits and all letters, which suits the model but not the matching of a user's words.
    """

    script: tuple[str, str]
    shape: tuple[str, str]
    variants: tuple[str, str] = ("", "")

    @cached_property
    def script_table(self) -> NDArray[np.uint32]:
        return _table(self.variants)[_table(self.script)]

    @cached_property
    def table(self) -> NDArray[np.uint32]:
        return _table(self.shape)[self.script_table]

    def fold(self, text: str) -> str:
        return from_codes(self.table[to_codes(text)])

    def fold_words(self, words: list[str]) -> list[str]:
        return self.fold("\n".join(words)).split("\n") if words else []


def _table(mapping: tuple[str, str]) -> NDArray[np.uint32]:
    table = np.arange(CODE_POINTS, dtype=np.uint32)
    table[to_codes(mapping[0])] = to_codes(mapping[1])
    return table


def _script_pairs(han: list[str]) -> list[tuple[str, str]]:
    import opencc

    pairs = [(pair[0], pair[1]) for pair in f"{_PHRASE_VARIANTS} {_PUNCTUATION_VARIANTS}".split()]
    for conversion in ("t2s", "tw2s", "hk2s"):
        converted = opencc.OpenCC(conversion).convert("\n".join(han)).split("\n")
        pairs += zip(han, converted, strict=True)
    for conversion in ("s2t", "s2tw"):
        converted = opencc.OpenCC(conversion).convert("\n".join(han)).split("\n")
        pairs += zip(converted, han, strict=True)
    pairs += [(c, unicodedata.normalize("NFKC", c)) for c in every_character() if not c.isspace()]
    return [(a, b) for a, b in pairs if a != b and len(a) == len(b) == 1]


@cache
def standard_folding() -> Folding:
    """The folding that NFKC and OpenCC give, without variants."""
    import regex

    parent: dict[str, str] = {}

    def root(character: str) -> str:
        while character in parent:
            character = parent[character]
        return character

    everything = every_character()
    for variant, usual in _script_pairs(regex.findall(r"\p{Han}", everything)):
        if root(variant) != root(usual):
            parent[root(variant)] = root(usual)
    digits = "".join(regex.findall(r"\p{Nd}", everything))
    letters = "".join(regex.findall(r"(?V1)[\p{L}--\p{Han}]", everything))
    return Folding(
        script=("".join(parent), "".join(map(root, parent))),
        shape=(digits + letters, "0" * len(digits) + "a" * len(letters)),
    )
