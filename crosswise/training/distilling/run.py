"""From teachers and raw text to taught corpora."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from crosswise.base.arrays import Scores
from crosswise.base.errors import CrosswiseError
from crosswise.corpus.corpus import Corpus
from crosswise.training.distilling.labels import as_sentences, read_labels, write_labels
from crosswise.training.distilling.letters import LetterWords
from crosswise.training.distilling.referee import correct
from crosswise.training.distilling.teacher import Teacher
from crosswise.training.distilling.text import in_parts, pieces_of, text_to_label
from crosswise.training.material import Material, as_works
from crosswise.training.settings import Settings


def pool(opinions: Sequence[tuple[Scores, float]]) -> Scores:
    """The mean of the teachers' odds. Each has a weight of 1 where it cuts, and its own where it joins."""
    weights = [np.where(odds < 0, np.float32(weight), np.float32(1)) for odds, weight in opinions]
    return np.average([odds for odds, _ in opinions], axis=0, weights=weights)


def _label_era(
    era: str, teachers: Sequence[Teacher], referee: Teacher | None, material: Material, settings: Settings
) -> Iterator[Corpus]:
    """Text in each standard that the corpora and some teacher share."""
    gold = [corpus for corpus in material.gold if corpus.era == era]
    has_gold: dict[str, set[str]] = {}  # text that needs no labels, since the corpora hold it
    for corpus in gold:
        if any(corpus.cell in teacher.cells for teacher in teachers):
            has_gold.setdefault(str(corpus.standard), set()).update(pieces_of(corpus.texts))
    if not has_gold:
        return
    works = as_works(gold) + [work for work in material.works if work.era == era]
    lines = text_to_label(works, teachers[0].folder.vocabulary.folding, settings)
    lines = [line for line in lines if any(line not in own for own in has_gold.values())]
    if not lines:
        return
    lines = in_parts(lines, settings.label_characters)[0]
    opinions = [teacher.odds(lines, era, list(has_gold)) for teacher in teachers]
    weighed = list(zip(opinions, settings.join_weights.get(era, [1.0] * len(teachers)), strict=True))
    odds = {name: pool([(own[name], weight) for own, weight in weighed if name in own]) for name in has_gold}
    if referee:
        correct(odds, referee, "\n".join(lines), era, [text for own in gold for text in own.texts], settings)
    lexicon = settings.letter_words.get(era)
    letters = LetterWords(Path(str(settings.dicts)), era, lexicon) if lexicon else None
    for name, own in has_gold.items():
        share = in_parts(lines, int(settings.standard_shares.get(name, 1) * settings.label_characters))[0]
        if letters:
            letters.join(odds[name], "\n".join(share))
        if taught := [sentence for sentence in as_sentences(share, odds[name]) if sentence.text not in own]:
            yield Corpus("labels", era, name, taught + (letters.examples(taught) if letters else []))


def taught_corpora(settings: Settings, material: Material, work: Path, *, quiet: bool) -> list[Corpus]:
    folder = Path(settings.labels) if settings.labels else None
    if not settings.teacher:
        return read_labels(folder, material.gold) if folder else []
    kept = (folder or work) / ".odds"
    teachers = [Teacher(path, kept, settings, quiet=quiet) for path in settings.teacher]
    referee = Teacher(settings.referee, kept, settings, quiet=quiet) if settings.referee else None
    cells = {corpus.cell for corpus in material.gold}
    for teacher in filter(None, [*teachers, referee]):
        if not any(era == raw.era for era, _ in teacher.cells & cells for raw in material.works):
            has = ", ".join(sorted(map(":".join, teacher.cells)))
            raise CrosswiseError(
                f"{teacher.folder.path}: the teacher knows {has}, but none of these is both a standard of "
                "the corpora and an era of the raw text; label the corpus as ERA:STANDARD=FILE"
            )
    eras = dict.fromkeys(str(corpus.era) for corpus in material.gold)
    taught = [corpus for era in eras for corpus in _label_era(era, teachers, referee, material, settings)]
    if folder:
        for corpus in taught:
            write_labels(corpus, folder)
    return taught
