"""Where a user's corpora belong in a saved model: their eras, and the standards that they add."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, count
from pathlib import Path

import msgspec

from crosswise.base.eras import AUTO, ERAS
from crosswise.corpus.corpus import CUSTOM, Corpus
from crosswise.corpus.sentence import Sentence
from crosswise.evaluation.metrics import score
from crosswise.evaluation.runs import segment_corpus
from crosswise.model.config import ModelConfig
from crosswise.model.folder import ModelFolder
from crosswise.segmenter import Segmenter
from crosswise.text.reading import read_lines
from crosswise.training.adapting.corrections import are_corrections

_LEAST_SHARE = 0.2  # of a file's text; an era with less is taken for the detector's mistakes
_SAMPLE = 300  # sentences


class _Reviewed(msgspec.Struct):
    """What the page of `review` adds to a sentence: how the model had read it."""

    era: str
    standard: str


def _as_reviewed(corpus: Corpus) -> list[_Reviewed]:
    """One for each sentence, or none at all."""
    if not (path := Path(corpus.name)).is_file() or all(own.is_complete for own in corpus.sentences):
        return []
    lines = list(read_lines(path))
    try:
        found = [msgspec.json.decode(lines[number - 1], type=_Reviewed) for number in corpus.line_numbers]
    except msgspec.DecodeError:
        return []
    return found if all(own.era in ERAS for own in found) else []


def _detected_eras(corpus: Corpus, folder: ModelFolder) -> list[str]:
    eras, sizes = segment_corpus(folder, corpus, AUTO)[1], Counter[str]()
    for era, text in zip(eras, corpus.texts, strict=True):
        sizes[era] += len(text)
    main = [era for era, size in sizes.most_common() if size >= _LEAST_SHARE * sizes.total()]
    nearest = {era: min(main, key=lambda own: abs(ERAS.index(own) - ERAS.index(era))) for era in sizes}
    return [nearest[era] for era in eras]


def _by_era(corpus: Corpus, eras: Sequence[str]) -> Iterator[Corpus]:
    for era, _ in Counter(eras).most_common():
        own = [era == other for other in eras]
        sentences, numbers = list(compress(corpus.sentences, own)), list(compress(corpus.line_numbers, own))
        yield replace(corpus, era=era, sentences=sentences, line_numbers=numbers)


def _nearest_standard(folder: ModelFolder, era: str, sentences: Sequence[Sentence], device: str) -> str:
    """The saved standard that agrees best. Corrections are the default's worst cases, so they cannot tell."""
    config, sample = folder.config, sentences[:_SAMPLE]
    choices = [standard.name for standard in config.standards if era in standard.eras]
    choices.sort(key=lambda name: name != config.defaults[era])
    if len(choices) < 2 or are_corrections(sentences):
        return choices[0] if choices else config.defaults[era]

    def agreement(name: str) -> float:
        cut = Segmenter(folder, era, name, device=device).cut_batch(own.text for own in sample)
        return score(sample, cut).f1

    return max(choices, key=agreement)


def _name(config: ModelConfig, asked: str, start: str, eras: set[str], taken: set[str]) -> str:
    """An earlier adaptation goes on under its name, unless that would change eras that these corpora lack."""
    serves = {era for era in config.eras if start in config.standards_of(era)}
    if asked == start.partition("-")[0] == CUSTOM and serves <= eras:
        return start
    names = (asked if number == 1 else f"{asked}-{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def place_corpora(
    given: Sequence[Corpus], folder: ModelFolder, device: str
) -> tuple[list[Corpus], dict[str, str]]:
    """The corpora, each of one era and standard; and for each standard, the saved one that it starts from.

    A standard has one start, so eras that need different ones get a standard each.
    """
    config, parts, reviewed_in = folder.config, list[Corpus](), dict[str, str]()
    for corpus in given:
        reviewed = _as_reviewed(corpus)
        reviewed_in |= {r.era: r.standard for r in reviewed if r.standard in config.standards_of(r.era)}
        corpus = replace(corpus, standard=corpus.standard or CUSTOM)
        if corpus.era:
            parts.append(corpus)
        else:
            parts += _by_era(corpus, [own.era for own in reviewed] or _detected_eras(corpus, folder))

    saved = {standard.name for standard in config.standards}
    starts = {str(part.standard): str(part.standard) for part in parts if part.standard in saved - {CUSTOM}}
    groups = defaultdict[tuple[str, str], set[str]](set)
    for era, asked in dict.fromkeys((str(part.era), str(part.standard)) for part in parts):
        if asked not in starts:
            own = [sentence for part in parts if part.cell == (era, asked) for sentence in part.sentences]
            start = reviewed_in.get(era) if are_corrections(own) else None
            groups[asked, start or _nearest_standard(folder, era, own, device)].add(era)
    names = dict[tuple[str | None, str | None], str]()
    for (asked, start), eras in groups.items():
        starts[name := _name(config, asked, start, eras, saved | starts.keys())] = start
        names |= {(era, asked): name for era in eras}
    return [replace(part, standard=names.get(part.cell, part.standard)) for part in parts], starts
