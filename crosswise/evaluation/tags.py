"""Scoring tags. A word is right when both its ends are, and its tag."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import batched
from pathlib import Path

from crosswise.corpus.reading import read_sentences
from crosswise.corpus.sentence import Sentence, Span
from crosswise.evaluation.metrics import Score
from crosswise.model.tagger import NAME_TAGS, NAME_TYPES, matching_tags
from crosswise.pipeline.batches import join_lines
from crosswise.segmenter import Segmenter

Guess = dict[Span, str]


def tag_sentences(segmenter: Segmenter, sentences: Sequence[Sentence]) -> Iterator[Guess]:
    """The sentences are one document."""
    texts, history = (sentence.text for sentence in sentences), ""
    for lines in batched(texts, 1000, strict=False):
        text, line_ends = join_lines(lines)
        reading, starts, ends = segmenter.read(text, history=history)
        tokens = zip(
            starts.tolist(), ends.tolist(), segmenter.tags(reading, starts, ends).tolist(), strict=True
        )
        first, history = 0, segmenter.recent(history + "\n".join([*lines, ""]))
        for last in line_ends.tolist():
            guess = {}
            for start, end, tag in tokens:
                if start == last:
                    break
                if not text[start].isspace():
                    guess[start - first, end - first] = tag
            yield guess
            first = last + 1


def score_tags(
    gold: Sequence[Sentence], guesses: Sequence[Guess], allowed: Callable[[str], Collection[str]]
) -> dict[str, float]:
    """`tag_f1` over the tagged words, and an F1 for each kind of name that the corpus has.

    `allowed` gives the tags that are right for one of the corpus's, or none if it should not be scored.
    A corpus of names is taken to mark every name.
    """
    joint, names = Score(), {tag: Score() for tag in NAME_TAGS.values()}
    only_names = all(tag in NAME_TYPES for sentence in gold for _, _, tag in sentence.tags)
    for sentence, guess in zip(gold, guesses, strict=True):
        right = {(start, end): own for start, end, tag in sentence.tags if (own := allowed(tag))}
        known = {at for span in right for at in range(*span)}
        joint.gold += len(right)
        for own in right.values():
            if len(own) == 1 and (name := names.get(min(own))):
                name.gold += 1
        for span, tag in guess.items():
            is_right, counts = tag in right.get(span, ()), not known.isdisjoint(range(*span))
            joint.predicted += counts
            joint.correct += is_right
            if tag in names and (counts or only_names) and not (is_right and len(right[span]) > 1):
                names[tag].predicted += 1
                names[tag].correct += is_right
    found = {f"{tag}_f1": own.f1 for tag, own in names.items() if own.gold}
    return found if only_names else {"tag_f1": joint.f1} | found


def predicted_tag_scores(gold: Sequence[Sentence], predicted: Path) -> dict[str, float]:
    """Of another tool's output, if it has tags."""
    guesses = [{(a, b): tag for a, b, tag in sentence.tags} for _, sentence in read_sentences(predicted)]
    return score_tags(gold, guesses, lambda tag: [NAME_TAGS.get(tag, tag)]) if any(guesses) else {}


def tag_scores(gold: Sequence[Sentence], segmenter: Segmenter) -> dict[str, float]:
    """Nothing if the corpus has another tag set than the model's."""
    counts = Counter(tag for sentence in gold for _, _, tag in sentence.tags)
    if not (ours := matching_tags(counts, segmenter.tag_names)):
        return {}
    return score_tags(gold, list(tag_sentences(segmenter, gold)), lambda tag: ours[tag].split())
