"""CSV and TSV as spreadsheets save them. Each row is kept as it was written."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from crosswise.formats.pieces import Records, Source
from crosswise.formats.readers.records import BadRecord, Collector
from crosswise.text.decoding import MAX_LINE, line_too_long

_DELIMITERS = ",;\t"
_HEAD = 50  # lines that may come before the first row of data
_MARK = "\ufeff"  # without it, Excel takes UTF-8 for the system's encoding


class _Row(NamedTuple):
    line: int
    cells: list[str]
    written: str

    @property
    def names(self) -> list[str]:
        return [cell.strip() for cell in self.cells]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.names))


def _lines(texts: Iterable[str], name: str) -> Iterator[str]:
    """With their own ends, since those inside a cell are part of it."""
    last = ""
    for text in texts:
        *whole, last = io.StringIO(last + text, newline="").readlines() or [""]
        yield from whole
        if len(last) > MAX_LINE:
            raise line_too_long(f"{name}: a line")
    if last:
        yield last


def _rows(lines: Iterable[str], delimiter: str, source: Source) -> Iterator[_Row]:
    taken: list[str] = []

    def noting() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader, line = csv.reader(noting(), delimiter=delimiter, skipinitialspace=True, strict=True), 1
    while True:
        try:
            cells = next(reader, None)
        except csv.Error as error:
            if delimiter != "\t" or len(taken) > 1:
                cause = f'bad quoting ({error}); put the cell in quotes, and write each " in it as ""'
                raise BadRecord(cause).at(source, line) from None
            cells = taken[0].rstrip("\r\n").split("\t")  # most programs but Excel quote nothing in TSV
        if cells is None:
            return
        yield _Row(line, cells, "".join(taken))
        line += len(taken)
        taken.clear()


def _find_header(head: list[str], usual: str, collector: Collector) -> tuple[str, _Row | None]:
    """The delimiter, and the first row that names the field. A title has only one cell."""
    rows: list[tuple[str, _Row]] = []
    for delimiter in dict.fromkeys(usual + _DELIMITERS):
        with suppress(ValueError):  # another delimiter's quotes, or a cell that runs past the head
            rows += ((delimiter, row) for row in _rows(head, delimiter, collector.source) if row.filled)
    field = collector.field and collector.field.strip()
    if naming := [(delimiter, row) for delimiter, row in rows if field in row.names]:
        return min(naming, key=lambda found: (found[1].filled < 2, found[1].line))
    if rows:
        _, likeliest = min(rows, key=lambda found: (-min(found[1].filled, 3), found[1].line))
        raise collector.refusal(filter(None, likeliest.names))
    return usual, None


def _fitted(row: _Row, width: int, delimiter: str) -> tuple[str, str]:
    """The row with `width` cells and a delimiter, so that a new cell lands under its name; and its end."""
    body = row.written.rstrip("\r\n")
    end, spare = row.written[len(body) :] or "\n", len(row.cells) - width
    if spare > 0 and not body.endswith(delimiter * spare):
        raise BadRecord(f"more cells than the header has; put a cell that holds {delimiter!r} in quotes")
    return (body[:-spare] if spare > 0 else body + delimiter * -spare) + delimiter, end


def read(texts: Iterable[str], usual_delimiter: str, collector: Collector) -> Iterator[Records]:
    csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))
    lines = _lines(texts, collector.source.name)
    head = list(islice(lines, _HEAD))
    delimiter, header = _find_header(head, usual_delimiter, collector)
    collector.keep(_MARK * bool(head))
    column = header.names.index(field := str(collector.field).strip()) if header else 0
    for row in _rows(chain(head, lines), delimiter, collector.source):
        try:
            if header is None and row.filled:
                raise BadRecord(f"the header must be in the first {_HEAD} lines; remove what is above it")
            if header is None or row.line < header.line or not row.cells:
                collector.keep(row.written)
                continue
            before, end = _fitted(row, len(header.cells), delimiter)
            if row.line > header.line:
                collector.add(before, row.cells[column] if column < len(row.cells) else "", end)
            elif header.names.count(field) > 1:
                raise BadRecord(f"two columns are named {field!r}; rename one")
            else:
                collector.check_free(header.names)
                collector.keep(before + delimiter.join(collector.added) + end)
        except BadRecord as bad:
            raise bad.at(collector.source, row.line) from None
        if collector.full:
            yield collector.take(delimiter)
    yield collector.take(delimiter)
