"""Old glyph forms: choosing which to fold, and the file that keeps the choice beside the dictionaries."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations
from pathlib import Path

import msgspec
import numpy as np

from crosswise.base.arrays import Array
from crosswise.base.errors import CrosswiseError
from crosswise.corpus.lines import HAN
from crosswise.text.codes import CODE_POINTS, to_codes
from crosswise.text.folding import Folding, standard_folding
from crosswise.text.reading import read_lines

FILE, HEADER = "variants.txt", "variant\tusual"
_COMMONER = 3  # how many times commoner the usual form must be
_LEAST = 20  # sightings that make a form usual


def _with_variants(usual_of: dict[str, str]) -> Folding:
    return msgspec.structs.replace(
        standard_folding(), variants=("".join(usual_of), "".join(usual_of.values()))
    )


def _is_basic(character: str) -> bool:
    return bool(character.encode("gb2312", "ignore"))


def _basic_forms(counts: Array) -> dict[str, str]:
    """The scripts' folding may end in an obscure form of a common character, which BERT has never seen."""
    script = standard_folding().script
    pairs = sorted(zip(*script, strict=True), key=lambda pair: (counts[ord(pair[0])], pair))
    return {
        end: form for form, end in pairs if re.match(f"[{HAN}]", end) and _is_basic(form) > _is_basic(end)
    }


def choose_variants(lists: Sequence[Path], texts: Iterable[str]) -> Folding:
    """Fold each rare form into a common one. A line of a list holds forms of one character.

    The lists are undirected and hold mistakes, so a character of today's basic set is never folded,
    and a rare one follows the most lists.
    """
    written = sum(
        (np.bincount(to_codes(text), minlength=CODE_POINTS) for text in texts), np.zeros(CODE_POINTS)
    )
    usual_of = _basic_forms(written)
    folding = _with_variants(usual_of)
    counts = np.bincount(folding.table, written, CODE_POINTS)
    votes = defaultdict[str, Counter[str]](Counter)
    for path in lists:
        groups = [set(re.findall(f"[{HAN}]", line)) for line in folding.fold_words(read_lines(path))]
        if not (pairs := {pair for group in groups for pair in permutations(group, 2)}):
            raise CrosswiseError(f"{path}: lists no variants; put the forms of a character on one line")
        for rare, usual in pairs:
            if counts[ord(usual)] >= max(_LEAST, _COMMONER * counts[ord(rare)]):
                votes[rare][usual] += 1
    for rare in sorted(votes, key=lambda form: (-counts[ord(form)], form)):
        if not _is_basic(rare):
            usual = max(votes[rare], key=lambda form: (votes[rare][form], counts[ord(form)], form))
            usual_of[rare] = usual_of.get(usual, usual)
    return _with_variants(dict(sorted(usual_of.items())))


def variants_bytes(folding: Folding) -> bytes:
    return "\n".join([HEADER, *map("\t".join, zip(*folding.variants, strict=True)), ""]).encode()


def read_folding(folder: Path) -> Folding:
    """The folding of the dictionaries in a folder. Those of format 1 fold no variants."""
    if not (path := folder / FILE).exists():
        return standard_folding()
    lines = read_lines(path)
    if lines[:1] != [HEADER] or not all(re.fullmatch(r"\S\t\S", line) for line in lines[1:]):
        raise CrosswiseError(f"{path}: not a table of variants; make one with build-dict")
    return _with_variants({line[0]: line[2] for line in lines[1:]})
