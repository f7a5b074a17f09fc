"""Word lists as jieba and pkuseg users keep them: `word [frequency] [tag]`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from crosswise.base.errors import CrosswiseError
from crosswise.text.reading import read_lines

_TAG = re.compile("[a-z]+")
_ANY_TAG = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")  # only after a frequency, or "Blue Harbor" would have one
_ENDS_IN_FREQUENCY = re.compile(r"\s\d+$")
_MISTYPED_FREQUENCY = re.compile(r"-\d+|\d+[.,][\d.,]+")
_CSV_ROW = re.compile(r"[^,;\s]*[\u3400-\u9fff][^,;\s]*[,;，]\d+(?:[,;，][a-z]*)?")


class Entry(NamedTuple):
    word: str
    frequency: int | None = None
    tag: str | None = None


def _parse_entry(line: str) -> Entry:
    if "\t" in line:
        word, *rest = (cell.strip() for cell in line.split("\t"))
        numbers = [cell for cell in rest if cell and not cell[0].isalpha()]
        if not all(map(str.isdecimal, numbers)):
            raise ValueError("a frequency must be plain digits")
        tags = [cell for cell in rest if _ANY_TAG.fullmatch(cell)]
        return Entry(word, int(numbers[0]) if numbers else None, tags[0] if tags else None)
    frequency, tag = None, None
    while len(parts := line.rsplit(None, 1)) == 2:
        if frequency is None and parts[1].isdecimal():
            frequency = int(parts[1])
        elif tag is None and (_ANY_TAG if _ENDS_IN_FREQUENCY.search(parts[0]) else _TAG).fullmatch(parts[1]):
            tag = parts[1]
        elif _MISTYPED_FREQUENCY.fullmatch(parts[1]) and not parts[0].isascii():
            raise ValueError(
                f"{parts[1]} is no frequency; use plain digits, or put a tab after a word "
                "that ends in a number"
            )
        else:
            break
        line = parts[0]
    if frequency is None and _CSV_ROW.fullmatch(line):
        raise ValueError("this looks like CSV; separate the fields with spaces or tabs")
    return Entry(line, frequency, tag)


def parse_entries(lines: Iterable[str], name: str) -> list[Entry]:
    entries = []
    for number, raw in enumerate(lines, 1):
        line = raw.lstrip("\ufeff").lstrip().rstrip("\r\n \u3000\xa0")
        if line.isalpha():
            entries.append(Entry(line))
        elif line:
            try:
                entries.append(_parse_entry(line))
            except ValueError as error:
                raise CrosswiseError(f"{name}: line {number}: {error}") from None
    return entries


def read_entries(path: Path) -> list[Entry]:
    return parse_entries(read_lines(path), str(path))
