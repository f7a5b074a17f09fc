"""Words of a letter and Han, such as T恤. Corpora have too few for any teacher to learn the kind."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

from crosswise.base.arrays import Scores
from crosswise.base.errors import CrosswiseError
from crosswise.corpus.lines import HAN
from crosswise.corpus.sentence import Sentence
from crosswise.dictionary.table import Dictionary, dictionary_file
from crosswise.dictionary.variants import read_folding
from crosswise.training.distilling.teacher import SURE

_MIXED = re.compile(f"a{{1,2}}[{HAN}]+|[{HAN}]+a{{1,2}}")  # every letter folds to a
_EXAMPLES = 30


class LetterWords:
    """Those that a lexicon in some dictionaries lists."""

    def __init__(self, dicts: Path, era: str, lexicon: str) -> None:
        dictionary = Dictionary.from_bytes(dictionary_file(dicts, era).read_bytes())
        listed = dictionary.column(f"list:{lexicon}").nonzero()[0]
        self._words = [word for at in listed if _MIXED.fullmatch(word := dictionary.words[at])]
        if not self._words:
            raise CrosswiseError(f"letter_words: --dicts has none in a {era} lexicon named {lexicon}")
        longest_first = "|".join(sorted(self._words, key=len, reverse=True))
        self._pattern = re.compile(f"(?<![a0])(?:{longest_first})(?![a0])")
        self._folding = read_folding(dicts)

    def join(self, odds: Scores, text: str) -> None:
        """Join each, wherever the teachers cut on both sides of it."""
        for match in self._pattern.finditer(self._folding.fold(text)):
            if min(odds[match.start()], odds[match.end()]) > 0:
                odds[match.start() + 1 : match.end()] = -SURE

    def examples(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Each word that starts with its letter, put in the places where others stand."""
        texts = self._folding.fold_words([sentence.text for sentence in sentences])
        places = [
            (sentence.between(0, match.start()).pieces, sentence.between(match.end(), len(text)).pieces)
            for sentence, text in zip(sentences, texts, strict=True)
            if (match := self._pattern.search(text)) and match[0][0] == "a" and match.span() in sentence.spans
        ]
        rng = random.Random(0)
        made = [
            Sentence.of_words([*before, word, *after])
            for word in self._words
            if word[0] == "a"
            for before, after in rng.sample(places, min(_EXAMPLES, len(places)))
        ]
        rng.shuffle(made)  # so that each word is counted in many folds
        return [sentence._replace(doubts=bytes(len(sentence.gaps))) for sentence in made]
