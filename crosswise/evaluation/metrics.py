"""Word precision, recall and F1, as the SIGHAN bakeoffs define them."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from crosswise.corpus.sentence import Sentence


def word_spans(words: Sequence[str]) -> list[tuple[int, int]]:
    return list(pairwise(accumulate(map(len, words), initial=0)))


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


@dataclass
class Score:
    gold: int = 0
    predicted: int = 0
    correct: int = 0
    oov: int = 0
    oov_correct: int = 0

    @property
    def f1(self) -> float:
        return _share(2 * self.correct, self.gold + self.predicted)

    def fractions(self) -> dict[str, float]:
        return {
            "precision": _share(self.correct, self.predicted),
            "recall": _share(self.correct, self.gold),
            "f1": self.f1,
            "oov_rate": _share(self.oov, self.gold),
            "oov_recall": _share(self.oov_correct, self.oov),
            "iv_recall": _share(self.correct - self.oov_correct, self.gold - self.oov),
        }


def score(gold: Iterable[Sentence], predicted: Iterable[Sequence[str]], oov: Container[str] = ()) -> Score:
    """A word is right when both its ends are. Each prediction must join back into its sentence's text.

    Where a sentence is partly known, only the predicted words that touch its known words count.
    """
    total = Score()
    for sentence, guessed in zip(gold, predicted, strict=True):
        found, spans = set(word_spans(guessed)), sentence.spans
        known = {at for start, end in spans for at in range(start, end)}
        total.gold += len(spans)
        total.predicted += sum(not known.isdisjoint(range(*span)) for span in found)
        for start, end in spans:
            total.correct += (start, end) in found
            if sentence.text[start:end] in oov:
                total.oov += 1
                total.oov_correct += (start, end) in found
    return total
