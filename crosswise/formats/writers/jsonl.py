"""An object for each line, with its tokens and era spans."""

from collections.abc import Sequence
from itertools import chain, pairwise, repeat, starmap
from typing import Any

import msgspec
import numpy as np

from crosswise.formats.words import Words
from crosswise.kernel.writing import write_tokens
from crosswise.pipeline.analysis import era_spans


class _Token(msgspec.Struct, gc=False):
    word: str
    start: int
    end: int
    tag: str | msgspec.UnsetType
    confidence: float | msgspec.UnsetType
    place: str | msgspec.UnsetType | None


class _Span(msgspec.Struct, gc=False):
    era: str
    start: int
    end: int
    confidence: float


class _Line(msgspec.Struct, gc=False):
    text: str
    tokens: msgspec.Raw | Sequence[_Token]
    eras: list[_Span]


def _plain_tokens(words: Words) -> list[msgspec.Raw]:
    reading = words.reading
    tokens, stops = write_tokens(reading.codes, reading.kinds, words.starts, words.ends, words.line_ends)
    return [msgspec.Raw(tokens.data[start:stop]) for start, stop in pairwise([0, *stops.tolist()])]


def _annotated_tokens(words: Words, annotations: Sequence[list[Any] | None]) -> list[Sequence[_Token]]:
    starts, ends = words.starts[words.is_word], words.ends[words.is_word]
    origins = np.append(0, words.line_ends + 1)[np.searchsorted(words.line_ends, starts)]
    columns = [repeat(msgspec.UNSET) if column is None else column for column in annotations]
    offsets = (starts - origins).tolist(), (ends - origins).tolist()
    return words.by_line(
        list(map(_Token, chain.from_iterable(words.lists()), *offsets, *columns, strict=False))
    )


def write(words: Words) -> bytes:
    annotations: list[list[Any] | None] = [words.tags, words.confidences, words.places()]
    tokens = _annotated_tokens(words, annotations) if any(annotations) else _plain_tokens(words)
    spans = era_spans(words.reading, words.config, words.line_ends)
    objects = map(
        _Line, words.piece.texts, tokens, (list(starmap(_Span, eras)) for eras in spans), strict=True
    )
    return msgspec.json.Encoder().encode_lines(objects)
