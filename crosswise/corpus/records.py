"""Corpora in JSON Lines, whose words and names may cover only part of the text."""

import re
from collections.abc import Sequence

import msgspec

from crosswise.base.arrays import CUT, FREE, JOIN
from crosswise.corpus.lines import BadLine, Line, Parsed, mostly
from crosswise.corpus.sentence import Sentence, Tagged

# A name of these types is one word if it is short. Offices and titles may be several.
_ONE_WORD_TYPES, _SHORT = {"person", "place", "goods", "brand"}, 3


class _Token(msgspec.Struct):
    start: int
    end: int
    word: str | None = None
    tag: str | None = None


class _Record(msgspec.Struct):
    text: str
    tokens: list[_Token] | None = None
    names: list[tuple[int, int, str]] | None = None


def is_json(sample: Sequence[str]) -> bool:
    return mostly(re.match(r'\s*\{\s*"\w+"\s*:', line) for line in sample)


def _sentence(record: _Record) -> Sentence:
    if record.tokens is None and record.names is None:
        raise ValueError("it has neither `tokens` nor `names`; give its words as one of them")
    text, tokens, names = record.text, record.tokens or [], record.names or []
    gaps = bytearray([FREE] * (len(text) + 1))
    gaps[0] = gaps[-1] = CUT
    marks = [(token.start, token.end, True) for token in tokens]
    marks += [(start, end, kind in _ONE_WORD_TYPES and end - start <= _SHORT) for start, end, kind in names]
    for start, end, whole in marks:
        if not 0 <= start < end <= len(text):
            raise ValueError(f"{start} to {end} is no stretch of its text; count in characters, from 0")
        if JOIN in (gaps[start], gaps[end]) or (whole and CUT in gaps[start + 1 : end]):
            raise ValueError(f"{text[start:end]!r} overlaps another word; each character has only one")
        gaps[start] = gaps[end] = CUT
        if whole:
            gaps[start + 1 : end] = [JOIN] * (end - start - 1)
    for token in tokens:
        if token.word not in (None, text[token.start : token.end]):
            raise ValueError(f"{token.word!r} is not at {token.start}; count in characters, from 0")
    for space in re.finditer(r"\s", text):
        gaps[space.start()] = gaps[space.end()] = CUT
    tags = [Tagged(t.start, t.end, t.tag) for t in tokens if t.tag] + [Tagged(*name) for name in names]
    return Sentence(re.sub(r"\s", " ", text), bytes(gaps), None, tuple(sorted(tags)))


def parse_records(lines: list[Line]) -> Parsed:
    decode, parsed = msgspec.json.Decoder(_Record, strict=False).decode, []
    for number, line in lines:
        try:
            sentence = _sentence(decode(line))
        except (msgspec.DecodeError, ValueError) as error:
            raise BadLine(number, f"not a sentence in JSON Lines: {error}") from None
        if sentence.text.strip():
            parsed.append((number, sentence))
    return parsed
