"""Adding marks to text."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from crosswise.annotators.punctuation.gaps import find_gaps, paragraph_means
from crosswise.annotators.punctuation.guesses import guess
from crosswise.base.arrays import Offsets
from crosswise.base.errors import check_choice
from crosswise.base.forking import STARTING
from crosswise.corpus.editions import MARKS, NEWLINE
from crosswise.model.folder import ModelFolder
from crosswise.model.punctuator import PunctuatorModel
from crosswise.pipeline.analysis import Analysis
from crosswise.text.codes import from_codes, to_codes

# For each choice of marks, what is written for each of the network's. The first stands for none.
STYLES = {"full": to_codes(f" {MARKS}"), "breaks": to_codes(" " + "。" * len(MARKS))}


@lru_cache(2)
def _load(folder: ModelFolder) -> PunctuatorModel:
    return PunctuatorModel.from_part(folder.with_part("punctuator").part("punctuator"))


def open_punctuator(folder: ModelFolder) -> PunctuatorModel:
    """The model's own, or else the bundled one."""
    with STARTING:
        return _load(folder)


class Punctuator:
    def __init__(self, folder: ModelFolder, analyze: Callable[[str], Analysis]) -> None:
        """`analyze` is a segmenter's, whose eras settle whether a doubtful paragraph is modern."""
        self._model, self._analyze = open_punctuator(folder), analyze

    def _is_modern(self, paragraph: str, score: float) -> bool:
        if (doubt := self._model.config.modern_doubt) is None:
            return False
        if abs(score) >= doubt:
            return score > 0
        spans = self._analyze(paragraph).eras
        return 2 * sum(span.end - span.start for span in spans if span.era == "modern") > len(paragraph)

    def punctuate(self, text: str, marks: str = "full", joins: Offsets | None = None) -> str:
        """Each line is a paragraph, and stands alone. `joins` are offsets inside one character's notation."""
        check_choice("marks", marks, STYLES)
        whole, marked, open, offsets = find_gaps(text + "\n", joins)
        lengths = whole.lengths
        unfinished = np.logical_or.reduceat(open, lengths.cumsum() - lengths)
        if not unfinished.any():
            return text
        edition, kept = whole.only(unfinished), np.repeat(unfinished, lengths)
        guesses = guess(self._model, edition.codes, marked[kept])
        scores = paragraph_means(guesses.modern, edition)[edition.codes == NEWLINE].tolist()
        modern = list(map(self._is_modern, compress(text.split("\n"), unfinished), scores, strict=True))
        chosen = open[kept] & ~np.repeat(modern, lengths[unfinished])
        chosen &= (guesses.chances > self._model.config.break_chance) & (guesses.marks > 0)
        return from_codes(
            np.insert(to_codes(text), offsets[kept][chosen], STYLES[marks][guesses.marks[chosen]])
        )

    def punctuate_each(self, texts: Sequence[str], marks: str = "full") -> list[str]:
        """What `punctuate` gives for each text, in one pass."""
        lines = iter(self.punctuate("\n".join(texts), marks).split("\n"))
        return ["\n".join([next(lines) for _ in range(text.count("\n") + 1)]) for text in texts]
