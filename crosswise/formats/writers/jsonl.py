"""An object for each line, with its tokens and era spans."""

from itertools import pairwise, starmap

import msgspec

from crosswise.formats.words import Words
from crosswise.kernel.writing import write_tokens
from crosswise.pipeline.analysis import era_spans


class _Span(msgspec.Struct, gc=False):
    era: str
    start: int
    end: int
    confidence: float


class _Line(msgspec.Struct, gc=False):
    text: str
    tokens: msgspec.Raw
    eras: list[_Span]


def write(words: Words) -> bytes:
    reading, line_ends = words.reading, words.line_ends
    tokens, stops = write_tokens(reading.codes, reading.kinds, words.starts, words.ends, line_ends)
    spans, view = era_spans(reading, words.config, line_ends), tokens.data
    lines = zip(words.passage.text.split("\n"), pairwise([0, *stops.tolist()]), spans, strict=False)
    objects = [
        _Line(line, msgspec.Raw(view[start:stop]), list(starmap(_Span, eras)))
        for line, (start, stop), eras in lines
    ]
    return msgspec.json.Encoder().encode_lines(objects)
