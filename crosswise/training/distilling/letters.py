"""Words of a letter and Han, such as T恤. Corpora have too few for any teacher to learn the kind."""

import re
from pathlib import Path

from crosswise.base.arrays import Scores
from crosswise.base.errors import CrosswiseError
from crosswise.corpus.lines import HAN
from crosswise.dictionary.table import Dictionary, dictionary_file
from crosswise.dictionary.variants import read_folding
from crosswise.training.distilling.teacher import SURE

_MIXED = re.compile(f"a{{1,2}}[{HAN}]+|[{HAN}]+a{{1,2}}")  # every letter folds to a


def join_letter_words(odds: dict[str, Scores], text: str, era: str, dicts: Path, lexicon: str) -> None:
    """Join those that the lexicon lists, wherever the teachers cut on both sides of one."""
    dictionary = Dictionary.from_bytes(dictionary_file(dicts, era).read_bytes())
    listed = dictionary.column(f"list:{lexicon}").nonzero()[0]
    if not (words := [word for at in listed if _MIXED.fullmatch(word := dictionary.words[at])]):
        raise CrosswiseError(f"letter_words: --dicts has no such words in a {era} lexicon named {lexicon}")
    pattern = "|".join(sorted(words, key=len, reverse=True))
    for match in re.finditer(f"(?<![a0])(?:{pattern})(?![a0])", read_folding(dicts).fold(text)):
        for own in odds.values():
            if min(own[match.start()], own[match.end()]) > 0:
                own[match.start() + 1 : match.end()] = -SURE
