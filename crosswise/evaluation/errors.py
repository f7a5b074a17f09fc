"""A model's errors, grouped by string."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from crosswise.corpus.sentence import Sentence, Span
from crosswise.evaluation.metrics import word_spans


def _wrong_stretches(sentence: Sentence, predicted: Sequence[Span]) -> Iterator[list[Span]]:
    """The known words that were missed. Those that a predicted word ties together are one error."""
    found, cuts, stretch = set(predicted), {end for _, end in predicted}, list[Span]()
    for start, end in sentence.spans:
        if stretch and (start in cuts or start != stretch[-1][1]):
            yield stretch
            stretch = []
        if (start, end) not in found:
            stretch.append((start, end))
    if stretch:
        yield stretch


def group_errors(
    gold: Sequence[Sentence], predicted: Sequence[Sequence[str]], top: int
) -> list[dict[str, Any]]:
    """The commonest strings that were cut wrongly, each with its commonest pair of cuts."""
    groups = defaultdict[str, Counter[tuple[str, str]]](Counter)
    for sentence, words in zip(gold, predicted, strict=True):
        text, spans = sentence.text, word_spans(words)
        for stretch in _wrong_stretches(sentence, spans):
            start, end = stretch[0][0], stretch[-1][1]
            made = (text[a:b] for a, b in spans if a < end and b > start)
            groups[text[start:end]][" ".join(text[a:b] for a, b in stretch), " ".join(made)] += 1
    return [
        {"string": string, "count": cuts.total()}
        | dict(zip(("gold", "predicted"), cuts.most_common(1)[0][0], strict=True))
        for string, cuts in sorted(groups.items(), key=lambda group: -group[1].total())[:top]
    ]
