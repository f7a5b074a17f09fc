"""JSON Lines and JSON arrays, with the text in one field of each object."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from crosswise.formats.pieces import Records
from crosswise.formats.readers.records import BadRecord, Collector

_SPACE = re.compile(r"[ \t\n]*")
# NaN is how Python and pandas write a null. Numbers are never used, so they stay unparsed.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, parse_int=len)


class _Objects:
    """Takes the field from each object, and notices if none has it."""

    def __init__(self, collector: Collector) -> None:
        self.collector, self.found, self.others = collector, False, dict[str, Any]()

    def add(self, record: Any, written: str, after: str) -> None:
        collector = self.collector
        if record is None:
            return collector.keep(written + after)
        if not isinstance(record, dict):
            raise BadRecord("not a JSON object; each record must be one, and an array needs --input json")
        if collector.field is None and record:
            raise collector.refusal(record)
        collector.check_free(record)
        if not self.found:
            self.found = collector.field in record
            self.others |= dict.fromkeys(record)
        if (value := record.get(collector.field)) is None:
            value = ""
        elif isinstance(value, list) and all(isinstance(item, str | None) for item in value):
            value = [item or "" for item in value]
        elif not isinstance(value, str):
            raise BadRecord(f"the field {collector.field!r} is not a string or a list of strings")
        before = written[:-1].rstrip()
        collector.add(before + ", " if record else before, value, written[len(before) :] + after)

    def check_found(self) -> None:
        if self.others and not self.found:
            raise self.collector.refusal(self.others)


def _not_json(error: Exception) -> str:
    return f"not JSON ({getattr(error, 'msg', 'it is nested too deeply')})"


def read_lines(blocks: Iterable[str], collector: Collector) -> Iterator[Records]:
    objects, number = _Objects(collector), 0
    for block in blocks:
        for line in map(str.strip, block.split("\n")[:-1]):
            number += 1
            try:
                objects.add(_DECODER.decode(line) if line else None, line, "\n")
            except (json.JSONDecodeError, RecursionError) as error:
                cause = f"{_not_json(error)}; JSON Lines has one object a line, and --input names other forms"
                raise BadRecord(cause).at(collector.source, number) from None
            except BadRecord as bad:
                raise bad.at(collector.source, number) from None
            if collector.full:
                yield collector.take()
        yield collector.take()  # a pipe is answered at once
    objects.check_found()


def _values(text: str) -> Iterator[tuple[Any, int, int]]:
    """Each value at the top, or in an array at the top, with its start and end."""

    def after_space(at: int) -> int:
        return _SPACE.match(text, at).end()  # type: ignore[union-attr]

    at = after_space(0)
    while at < len(text):
        if array := text.startswith("[", at):
            at = after_space(at + 1)
        more = not (array and text.startswith("]", at))
        while more:
            value, end = _DECODER.raw_decode(text, at)
            yield value, at, end
            at = after_space(end)
            if more := array and text.startswith(",", at):
                at = after_space(at + 1)
        if array:
            if not text.startswith("]", at):
                raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
            at = after_space(at + 1)


def read_whole(text: str, collector: Collector) -> Iterator[Records]:
    objects, start, done = _Objects(collector), 0, 0
    try:
        for value, start, end in _values(text):
            collector.keep(text[done:start])
            objects.add(value, text[start:end], "")
            done = end
            if collector.full:
                yield collector.take()
    except (json.JSONDecodeError, RecursionError) as error:
        line = text.count("\n", 0, getattr(error, "pos", done)) + 1
        raise BadRecord(f"{_not_json(error)}; repair the file").at(collector.source, line) from None
    except BadRecord as bad:
        raise bad.at(collector.source, text.count("\n", 0, start) + 1) from None
    objects.check_found()
    collector.keep(text[done:].rstrip() + "\n" * bool(text))
    yield collector.take()
