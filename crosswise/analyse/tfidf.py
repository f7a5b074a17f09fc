"""Keywords by their frequency in a text, and their rarity elsewhere."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from statistics import median_high
from typing import Any

from crosswise import api, posseg
from crosswise.analyse.extractor import KeywordExtractor, allowed_tags, best
from crosswise.annotators.terms import OTHER, Terms, rarity
from crosswise.base.errors import CrosswiseError
from crosswise.pipeline.batches import Text, as_text
from crosswise.pipeline.user_words import FileName
from crosswise.text.reading import read_lines


def _read_idf(path: Path) -> dict[str, float]:
    table = {}
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            try:
                word, value = line.rsplit(None, 1)
                if not math.isfinite(idf := float(value)):
                    raise ValueError
            except ValueError:
                raise CrosswiseError(f"{path}: line {number}: expected a word, a space and its IDF") from None
            table[word.strip()] = idf
    if not table:
        raise CrosswiseError(f"{path}: is empty; give a word and its IDF on each line")
    return table


class TFIDF(KeywordExtractor):
    def __init__(self, idf_path: FileName | None = None) -> None:
        super().__init__()
        self.tokenizer, self.postokenizer, self._has_own_table = api.dt, posseg.dt, False
        if idf_path:
            self.set_idf_path(idf_path)

    @cached_property
    def idf_freq(self) -> dict[str, float]:
        """The user's table, or else the model's for modern text."""
        tables = rarity(self._segmenter.model)
        return dict(zip(tables.places, tables.of(list(tables.places), 1).tolist(), strict=True))

    @cached_property
    def median_idf(self) -> float:
        """That of a word that the table lacks."""
        return float(rarity(self._segmenter.model).values[1, -1])

    def set_idf_path(self, idf_path: FileName) -> None:
        table, plain = _read_idf(Path(idf_path)), self._plain
        self.idf_freq = {plain(word): idf for word, idf in table.items()} | table
        self.median_idf, self._has_own_table = median_high(table.values()), True

    def _count(self, terms: Terms, allowed: frozenset[str]) -> Counter[tuple[str, str]]:
        """Words with their tags. Neighbours count as one if together they are a dictionary's word."""
        words, flags, joinable = list(terms.words), terms.tags.tolist(), terms.roles != OTHER
        is_joinable, free = (terms.tags.among(allowed) if allowed else joinable).tolist(), 0
        for at in terms.compounds.nonzero()[0].tolist():
            end = at + int(terms.compounds[at]).bit_length()
            if at >= free and all(is_joinable[at:end]):
                compound = "".join(words[at:end])
                if not self._has_own_table or self._plain(compound) in self.idf_freq:
                    words[at:end], free = [""] * (end - at - 1) + [compound], end
        return Counter(zip(words, flags, strict=True))

    def _idfs(self, spellings: dict[str, str], age: int) -> list[float]:
        if self._has_own_table or (
            age and "idf_freq" in vars(self)
        ):  # whoever has read it may have changed it
            idf = self.idf_freq.get
            return [idf(word, idf(plain, self.median_idf)) for plain, word in spellings.items()]
        return rarity(self._segmenter.model).of(list(spellings), age).tolist()

    def extract_tags(
        self,
        sentence: Text,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] | None = (),
        withFlag: bool = False,
    ) -> list[Any]:
        """The words of the highest TF-IDF. `allowPOS` keeps only some tags; `withFlag` then gives pairs."""
        terms, allowed, plain_of = (
            self._segmenter.terms(as_text(sentence)),
            allowed_tags(allowPOS),
            self._plain,
        )
        counts, spellings = Counter[tuple[str, str]](), dict[str, str]()
        for (word, flag), count in self._count(terms, allowed).items():
            if (
                len(word) > 1
                and (flag in allowed or not allowed)
                and self._may_be_keyword(word, plain := plain_of(word))
            ):
                spellings.setdefault(plain, word)
                counts[plain, flag if allowed and withFlag else ""] += count
        idf, total = dict(zip(spellings, self._idfs(spellings, terms.age), strict=True)), counts.total()
        weights = {
            posseg.pair(spellings[plain], flag) if flag else spellings[plain]: count * idf[plain] / total
            for (plain, flag), count in counts.items()
        }
        return best(weights, topK, withWeight)
