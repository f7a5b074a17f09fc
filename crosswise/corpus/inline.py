"""Corpora with a sentence on each line: plain words, or each word with its tag."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from crosswise.corpus.lines import BadLine, Line, Parsed, mostly
from crosswise.corpus.sentence import Sentence


class Notation(NamedTuple):
    """One way to attach a tag to a word."""

    example: str
    separator: str
    pattern: re.Pattern[str]

    def fits(self, sample: Sequence[str]) -> bool:
        return mostly(self.pattern.fullmatch(token) for line in sample for token in line.split())

    def _split(self, token: str, number: int) -> tuple[str, str | None]:
        if match := self.pattern.fullmatch(token):
            return match[1], match[2]
        if re.search(r"[^\W_]", token):
            raise BadLine(number, f"{token!r} has no tag, unlike the rest; write {self.example}")
        return token.partition(self.separator)[0] or token, None  # a mark is often its own tag, or has none

    def parse(self, lines: list[Line]) -> Parsed:
        parsed = []
        for number, line in lines:
            if pairs := [self._split(token, number) for token in _NO_TEXT.sub("", line).split()]:
                parsed.append((number, Sentence.of_words(*zip(*pairs, strict=True))))
        return parsed


# Sinica numbers its sentences and rules them off; People's Daily starts each with its date and place.
_NO_TEXT = re.compile(r"^\s*(?:\d+\.\s|[*-]{10,}\s*$|\d{8}(?:-\d+){3}/m\s)")
_TAG = r"[A-Za-z][A-Za-z0-9_-]*"
NOTATIONS = (
    Notation("word/TAG", "/", re.compile(rf"(?:\[(?=[^/]))?(.+)/({_TAG})(?:\][A-Za-z]+)?")),
    Notation("word(Tag)", "(", re.compile(rf"(.+)[(（]({_TAG})(?:\[[^]]*\])*[)）](?:\[[^]]*\])*")),
    Notation("word_TAG", "_", re.compile(r"(.+?)_([A-Za-z][A-Za-z0-9-]*(?:_\d)?)")),
)


def parse_words(lines: list[Line]) -> Parsed:
    return [(number, Sentence.of_words(line.split())) for number, line in lines]
