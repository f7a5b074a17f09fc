"""`crosswise count`: the words of documents, tallied as they are read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from crosswise.annotators.counts import Spellings
from crosswise.annotators.spelling import plain_spelling
from crosswise.base.eras import ERAS
from crosswise.base.errors import CrosswiseError, check_choice, describe
from crosswise.files.inputs import Document
from crosswise.formats.cutting import Cutter
from crosswise.kernel.strings import word_lists
from crosswise.segmenter import Segmenter

GROUPINGS = ("file", "era")
_WORD = regex.compile(r"[\p{L}\p{N}\p{Co}]")  # and not only marks
Row = tuple[str, ...]
Tally = defaultdict[int, Counter[str]]  # by era, or all under 0


@dataclass(frozen=True)
class Counting:
    segmenter: Segmenter
    by: Sequence[str]
    tags: frozenset[str]
    top: int | None

    def __post_init__(self) -> None:
        for tag in sorted(self.tags):
            check_choice("--tag", tag, self.segmenter.tag_names)

    def _tally(self, document: Document) -> Tally:
        tally = Tally(Counter)
        for words in Cutter(self.segmenter).cut_all(document.pieces()):
            reading, starts, ends, kept = words.reading, words.starts, words.ends, words.is_word
            if self.tags:
                kept = kept & self.segmenter.tags(reading, starts, ends).among(self.tags)
            eras = reading.eras[starts] * ("era" in self.by)
            for era in np.flatnonzero(np.bincount(eras[kept])).tolist():
                own = kept & (eras == era)
                tally[era].update(word_lists(reading.text, reading.codes, starts[own], ends[own])[0])
        return tally

    def _rows(self, tally: Tally, file: str, spellings: Spellings) -> Iterator[Row]:
        spellings.learn(sum(tally.values(), Counter()))
        for era in sorted(tally):
            group = [file if name == "file" else ERAS[era] for name in self.by]
            counts = [
                own for own in spellings.merged(tally[era]).most_common() if self.tags or _WORD.search(own[0])
            ]
            yield from ((*group, word, str(count)) for word, count in counts[: self.top])

    def rows(self, documents: Sequence[Document], failures: list[str]) -> Iterator[Row]:
        """Each group's words, commonest first. A bad file is noted in `failures`, and counts for nothing."""
        spellings, total = Spellings(plain_spelling(self.segmenter.model)), Tally(Counter)
        for document in documents:
            try:
                tally = self._tally(document)
            except (CrosswiseError, OSError) as error:
                failures.append(describe(error))
                continue
            if "file" in self.by:
                yield from self._rows(tally, document.source.name, spellings)
            else:
                for era, counts in tally.items():
                    total[era].update(counts)
        yield from self._rows(total, "", spellings)
