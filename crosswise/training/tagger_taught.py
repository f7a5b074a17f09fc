"""The raw text of a tagger's second round, and that round's settings."""

import random
from collections.abc import Sequence
from itertools import accumulate, takewhile

import msgspec

from crosswise.base.errors import CrosswiseError, UsageError
from crosswise.corpus.corpus import Work
from crosswise.model.folder import ModelFolder
from crosswise.training.tagger_labels import LINE_END, UNLABELLED, Labelled, segmenter_for
from crosswise.training.tagger_settings import TaggerSettings, TaughtText


def choose_lines(works: Sequence[Work], characters: int) -> list[str]:
    """About so many characters, in their order. The works give equal shares, as far as they can."""
    rng, ranked = random.Random(0), list[tuple[int, int, int]]()
    for number, work in enumerate(works):
        order = rng.sample(range(len(work.lines)), len(work.lines))
        before = accumulate((len(work.lines[at]) for at in order), initial=0)
        ranked += ((size, number, at) for at, size in zip(order, before, strict=False))
    ranked.sort()
    totals = accumulate((len(works[number].lines[at]) for _, number, at in ranked), initial=0)
    count = len(list(takewhile(lambda total: total < characters, totals)))
    return [works[number].lines[at] for number, at in sorted(own[1:] for own in ranked[:count])]


def _cut(text: TaughtText, works: Sequence[Work], folder: ModelFolder) -> Labelled:
    lines = choose_lines([work for work in works if work.era == text.era], text.characters)
    cuts = segmenter_for(folder, text.era, text.standard).cut_batch(lines)
    words = [word for own in cuts for word in (*own, LINE_END)]
    return Labelled("raw", text.era, text.standard, text.weight, words, [UNLABELLED] * len(words))


def cut_raw_text(
    works: Sequence[Work], gold: Sequence[Labelled], settings: TaggerSettings, folder: ModelFolder
) -> list[Labelled]:
    """Words without labels, for each of `settings.taught`."""
    if works and not settings.taught:
        raise UsageError("--raw needs a [[taught]] table in --config, to say which era and standard to tag")
    for text in settings.taught:
        if not any((own.era, own.standard) == (text.era, text.standard) for own in gold):
            raise CrosswiseError(f"taught: no corpus is {text.era}:{text.standard}; check the settings")
        if not any(work.era == text.era for work in works):
            raise CrosswiseError(f"taught: there is no {text.era} text to tag; give it with --raw")
    return [_cut(text, works, folder) for text in settings.taught]


def reweighted(corpora: Sequence[Labelled], settings: TaggerSettings) -> list[Labelled]:
    return [own._replace(weight=settings.source_of(own.name).second_weight or own.weight) for own in corpora]


def second_round(settings: TaggerSettings) -> TaggerSettings:
    """Calmer steps, and less dropout for so much text."""
    return msgspec.structs.replace(
        settings,
        epochs=settings.taught_epochs,
        batch_words=2 * settings.batch_words,
        learning_rate=settings.learning_rate * 2 / 3,
        dropout=settings.dropout / 2,
    )
