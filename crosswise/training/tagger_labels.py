"""Corpora as the tagger learns from them: words, each with the set of tags that it may have."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from crosswise.base.arrays import CUT, FREE
from crosswise.corpus.corpus import Corpus
from crosswise.corpus.sentence import Sentence, Span
from crosswise.model.folder import ModelFolder
from crosswise.segmenter import Segmenter
from crosswise.training.tagger_settings import TagSource

LINE_END = "\n"


class Label(NamedTuple):
    """A word has one of `tags`. If there are none, it has any but the `excluded`."""

    tags: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()


UNLABELLED = Label()


class Labelled(NamedTuple):
    """A corpus's words, with `LINE_END` after each sentence, and a label for each."""

    name: str
    era: str
    standard: str
    weight: float
    words: list[str]
    labels: list[Label]


def segmenter_for(model: ModelFolder, era: str, standard: str | None) -> Segmenter:
    """In the era's default standard, if the model lacks this one."""
    is_known = any(own.name == standard for own in model.config.standards)
    return Segmenter(model, era, standard if is_known else None)


def _word_spans(corpus: Corpus, model: ModelFolder) -> Iterator[list[Span]]:
    """The segmenter decides the gaps that a sentence leaves unknown."""
    segmenter = segmenter_for(model, str(corpus.era), corpus.standard)
    guesses = segmenter.cut_batch(sentence.text for sentence in corpus.sentences if not sentence.is_complete)
    for sentence in corpus.sentences:
        cuts = set() if sentence.is_complete else set(accumulate(map(len, next(guesses))))
        gaps = enumerate(sentence.gaps)
        spans = pairwise([at for at, gap in gaps if gap == CUT or (gap == FREE and at in cuts)])
        yield [span for span in spans if not sentence.text[span[0]].isspace()]


def label_corpus(corpus: Corpus, source: TagSource, model: ModelFolder) -> Labelled:
    given = {tag for sentence in corpus.sentences for _, _, tag in sentence.tags}
    meanings = {tag: Label(tuple(source.allowed(tag))) for tag in given}
    outside, ignored = Label((), tuple(source.complete)), set(source.ignored.split())

    def label(sentence: Sentence, tags: dict[Span, str], start: int, end: int) -> Label:
        if ignored and sentence.text[start:end] in ignored:
            return UNLABELLED
        if tag := tags.get((start, end)):
            return meanings[tag]
        # One of several words in a long name may be anything.
        return UNLABELLED if any(a <= start < b for a, b in tags) else outside

    words, labels = list[str](), list[Label]()
    for sentence, spans in zip(corpus.sentences, _word_spans(corpus, model), strict=True):
        if spans:
            tags = {(start, end): tag for start, end, tag in sentence.tags}
            words += [*(sentence.text[start:end] for start, end in spans), LINE_END]
            labels += [*(label(sentence, tags, *span) for span in spans), UNLABELLED]
    standard = source.standard or str(corpus.standard)
    return Labelled(corpus.name, str(corpus.era), standard, source.weight, words, labels)
