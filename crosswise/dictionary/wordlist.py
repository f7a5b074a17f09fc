"""Word lists as jieba and pkuseg users keep them: `word [frequency] [tag]`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from crosswise.base.errors import CrosswiseError
from crosswise.text.reading import read_lines

_TAG = re.compile("[a-z]+")
_MISTYPED_FREQUENCY = re.compile(r"-\d+|\d+[.,][\d.,]+")
_CSV_ROW = re.compile(r"[^,;\s]*[\u3400-\u9fff][^,;\s]*[,;，]\d+(?:[,;，][a-z]*)?")


class Entry(NamedTuple):
    word: str
    frequency: int | None = None


def _parse_entry(line: str) -> Entry:
    if "\t" in line:
        word, *rest = (cell.strip() for cell in line.split("\t"))
        numbers = [cell for cell in rest if cell and not cell[0].isalpha()]
        if not all(map(str.isdecimal, numbers)):
            raise ValueError("a frequency must be plain digits")
        return Entry(word, int(numbers[0]) if numbers else None)
    frequency, tagged = None, False
    while len(parts := line.rsplit(None, 1)) == 2:
        if frequency is None and parts[1].isdecimal():
            frequency = int(parts[1])
        elif not tagged and _TAG.fullmatch(parts[1]):
            tagged = True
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
    return Entry(line, frequency)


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
