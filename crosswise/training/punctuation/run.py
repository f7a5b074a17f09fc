"""`crosswise train-punctuator`, from editions to a saved model."""

import hashlib
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec
import numpy as np
import torch

from crosswise.annotators.punctuation.guesses import guess
from crosswise.annotators.punctuation.punctuator import open_punctuator
from crosswise.evaluation.punctuation import MarkScores, score_marks
from crosswise.model.folder import ModelFolder, save_with_parts
from crosswise.model.model import Part
from crosswise.model.punctuator import PunctuatorConfig, PunctuatorModel
from crosswise.network.network import pick_device
from crosswise.text.folding import Folding
from crosswise.training.checkpoint import Checkpoint
from crosswise.training.output import is_finished, work_folder
from crosswise.training.punctuation.loop import Trainer
from crosswise.training.punctuation.module import PunctuatorModule, with_shape_of
from crosswise.training.punctuation.settings import PunctuatorSettings
from crosswise.training.punctuation.text import Book, Lessons, choose_characters, choose_ngrams, read_books

_BREAK_CHANCES = [round(0.3 + 0.025 * step, 3) for step in range(13)]
_ENOUGH_BREAKS = 200  # in a book's dev text, to tune on it


class Sources(NamedTuple):
    editions: Sequence[Path]
    modern: Sequence[Path]
    init: str | None  # the model whose punctuator is adapted
    model: str | None  # the model that is copied around the punctuator, and lends a new one its folding


def _untrained(books: Sequence[Book], folding: Folding, settings: PunctuatorSettings) -> PunctuatorModel:
    ids = choose_characters(books, folding, settings.characters)
    config = PunctuatorConfig(blocks=settings.blocks, longest_clause=settings.longest_clause)
    return PunctuatorModel(config, ids, choose_ngrams(books, ids, settings), {})


def tuned(part: Part, dev: Sequence[Book], say: Callable[[str], None]) -> Part:
    """The part with the chance that a break needs for the best mean F1 on the dev text."""
    model = PunctuatorModel.from_part(part)
    guessed = [(book, guess(model, book.edition.codes)) for book in dev]

    def scores(chance: float) -> list[MarkScores]:
        return [score_marks(book.edition, own.marks * (own.chances > chance)) for book, own in guessed]

    def mean_f1(chance: float) -> float:
        return fmean(kind.f1 for own in scores(chance) if own.breaks.gold >= _ENOUGH_BREAKS for kind in own)

    chance = model.config.break_chance
    if any(own.breaks.gold >= _ENOUGH_BREAKS for own in scores(chance)):
        chance = max(_BREAK_CHANCES, key=mean_f1)
    for book, own in zip(dev, scores(chance), strict=True):
        say(f"{book.path}: dev F1 {100 * own.breaks.f1:.1f} for breaks, {100 * own.marks.f1:.1f} for marks")
    return part._replace(settings=part.settings | {"break_chance": chance})


def train_punctuator(
    sources: Sources,
    settings: PunctuatorSettings,
    output: Path,
    *,
    device: str = "cpu",
    resume: bool = False,
    overwrite: bool = False,
    quiet: bool = False,
) -> None:
    def say(message: str) -> None:
        if not quiet:
            print(message, file=sys.stderr, flush=True)

    target = pick_device(device)
    folder, start = ModelFolder(sources.model), ModelFolder(sources.init) if sources.init else None
    settings = with_shape_of(open_punctuator(start), settings) if start else settings
    books, dev = read_books(sources.editions, sources.modern, settings, say)
    model = open_punctuator(start) if start else _untrained(books, folder.vocabulary.folding, settings)
    lessons = Lessons(books, model.ids, settings)
    if is_finished(output, resume=resume, overwrite=overwrite):
        say(f"{output} is already finished")
        return

    say(f"learning from {lessons.characters:,} characters")
    torch.manual_seed(settings.seed)
    module = PunctuatorModule(model, settings).to(target)
    trainer = Trainer(module, model.ngrams, settings)
    texts = [
        hashlib.sha256(np.stack([model.ids[codes], marks]).data).hexdigest()
        for _, (codes, marks), *_ in books
    ]
    inputs = settings, texts, start and start.fingerprint
    checkpoint = Checkpoint(work_folder(output), inputs, [module, *trainer.optimizers])
    trainer.fit(lessons, checkpoint, quiet=quiet)

    model = model._replace(weights={name: own.cpu().numpy() for name, own in module.state_dict().items()})
    if lessons.has_modern:
        model = model._replace(
            config=msgspec.structs.replace(model.config, modern_doubt=settings.modern_doubt)
        )
    save_with_parts(folder, {"punctuator": tuned(model.to_part(settings.ngram_step), dev, say)}, output)
    checkpoint.discard()
    say(f"wrote {output}")
