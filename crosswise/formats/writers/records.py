"""The input's own records, with new fields."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from crosswise.formats.pieces import Records

_FORMULA = tuple("=+-@\t\r＝＋－＠")  # how a cell starts that a spreadsheet would run
_QUOTED = re.compile('[",;\t\r\n]')
_encode = json.JSONEncoder(ensure_ascii=False).encode

Result = str | Sequence[str] | Sequence[float]


def table_cell(result: Result) -> str:
    text = result if isinstance(result, str) else " ".join(map(str, result))
    if text.startswith(_FORMULA):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _QUOTED.search(text) else text


def _written(records: Records, name: str, results: Iterable[Result]) -> list[str]:
    if records.delimiter:
        return list(map(table_cell, results))
    each, label = iter(results), f"{_encode(name)}: "
    return [
        label + _encode(next(each) if isinstance(value, str) else list(islice(each, len(value))))
        for value in records.values
    ]


def write(records: Records, fields: Mapping[str, Iterable[Result]]) -> bytes:
    """`fields` gives each new field's result for each of `records.texts`. All else stays as it was."""
    columns = [_written(records, name, results) for name, results in fields.items()]
    added = map((records.delimiter or ", ").join, zip(*columns, strict=True))
    text = "".join(map(str.__add__, records.around, [*added, ""], strict=True))
    return text.encode("utf-8", "backslashreplace")  # JSON's escape for a surrogate
