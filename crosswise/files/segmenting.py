"""The job of `crosswise segment`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from crosswise.base.errors import UsageError, check_choice
from crosswise.files.job import Job
from crosswise.formats.cutting import Cutter
from crosswise.formats.pieces import Passage, Piece, Records, Source
from crosswise.formats.readers import InputOptions
from crosswise.formats.writers import choose_writer, records
from crosswise.pipeline.modes import MODES
from crosswise.segmenter import Segmenter


class Segmenting(Job):
    def __init__(
        self,
        segmenter: Segmenter,
        input: InputOptions,
        *,
        format: str = "text",
        mode: str = "default",
        delimiter: str = " ",
        colour: bool = False,
        tags: bool = False,
        confidence: bool = False,
        dictionaries: Sequence[Path] = (),
    ) -> None:
        check_choice("--mode", mode, MODES)
        self.segmenter, self.input, self.cutter = (
            segmenter,
            input,
            Cutter(segmenter, mode, tags, confidence),
        )
        tagger = segmenter.model.with_part("tagger").fingerprint if tags else None
        self.options = format, mode, delimiter, colour, tagger, confidence
        self.writer = writer = choose_writer(format, delimiter=delimiter, colour=colour)
        if not writer.overlaps and (mode != "default" or input.field is not None):
            option = "--field" if mode == "default" else f"--mode {mode}"
            raise UsageError(f"{format} cannot hold the output of {option}; use --format jsonl")
        self.head, self.foot, self.suffix, self.single = (
            writer.head,
            writer.foot,
            writer.suffix,
            writer.single,
        )
        self.added = ["words", *["tags"] * tags, *["confidence"] * confidence]
        self.protected = [*dictionaries, *segmenter.model.files.values()]
        self.threaded = segmenter.engine != "torch"

    def prepare(self) -> None:
        self.cutter.cut(Passage(Source(""), 1, "\n"))

    def link(self, pieces: Iterable[Piece]) -> Iterable[Piece]:
        return self.cutter.link(pieces)

    def render(self, piece: Piece) -> bytes:
        words = self.cutter.cut(piece)
        if isinstance(piece, Records):
            notes: list[Sequence[Any] | None] = [words.tags, words.confidences]
            results: list[Any] = [words.lists()]
            results += (words.by_line(values) for values in notes if values is not None)
            return records.write(piece, dict(zip(self.added, results, strict=True)))
        return self.writer.write(words)

    def settings(self) -> object:
        own = self.segmenter
        model = own.model.fingerprint, own.engine, own.device, own.era, own.standard, own.context
        return self.options, model, msgspec.json.encode(own.wishes)
