"""JSON Lines, with the text in one field of each object."""

import json
from collections.abc import Iterable, Iterator

from crosswise.base.errors import CrosswiseError
from crosswise.formats.pieces import Records, Source
from crosswise.formats.readers import lines


def _field_of(line: str, field: str, added: str | None, place: str) -> str:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        raise CrosswiseError(f"{place}: not JSON ({cause}); --field needs one object a line") from None
    if not isinstance(record, dict):
        raise CrosswiseError(f"{place}: not a JSON object; --field needs one object a line")
    if not isinstance(value := record.get(field), str):
        problem = "is not a string" if field in record else "is missing"
        raise CrosswiseError(f"{place}: the field {field!r} {problem}; check --field and the line")
    if added in record:
        raise CrosswiseError(f"{place}: the field {added!r} exists, and would be lost; rename it")
    return value


def read(source: Source, blocks: Iterable[str], field: str, added: str | None) -> Iterator[Records]:
    for _, first_line, text in lines.read(source, blocks):
        written = [line.strip() for line in text.split("\n")[:-1]]
        texts = [
            line and _field_of(line, field, added, f"{source.name}: line {number}")
            for number, line in enumerate(written, first_line)
        ]
        yield Records(source, first_line, written, texts)
