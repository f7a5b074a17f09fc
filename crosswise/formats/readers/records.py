"""What the readers of JSON and of tables share."""

from collections.abc import Iterable, Sequence
from itertools import islice

from crosswise.base.errors import CrosswiseError
from crosswise.formats.pieces import PIECE_SIZE, Records, Source
from crosswise.formats.readers.options import InputOptions
from crosswise.formats.readers.wrapping import unwrap_text

_MOST_NAMED = 40


class Collector:
    """Gathers records into pieces, with all the input's text around the places for new fields."""

    def __init__(self, source: Source, options: InputOptions, added: Sequence[str]) -> None:
        self.source, self.field, self.added, self._unwrap = source, options.field, added, options.unwrap
        self._values: list[str | list[str]] = []
        self._around = [""]
        self._taken = self._size = 0

    def keep(self, text: str) -> None:
        self._around[-1] += text
        self._size += len(text)

    def add(self, before: str, value: str | list[str], after: str) -> None:
        if self._unwrap:
            value = unwrap_text(value) if isinstance(value, str) else list(map(unwrap_text, value))
        self._around[-1] += before
        self._around.append(after)
        self._values.append(value)
        self._size += len(before)

    @property
    def full(self) -> bool:
        return self._size >= PIECE_SIZE

    def take(self, delimiter: str | None = None) -> Records:
        records = Records(self.source, self._taken + 1, self._values, self._around, delimiter)
        self._taken += len(self._values)
        self._values, self._around, self._size = [], [""], 0
        return records

    def refusal(self, fields: Iterable[str]) -> CrosswiseError:
        """For an input whose field is not named, or not there."""
        problem = f"there is no field {self.field!r} for --field"
        if self.field is None:
            problem = "--field is needed to say where the text is (or --input text, if it all is text)"
        listed = ", ".join(f"{name!r:.40}" for name in islice(fields, _MOST_NAMED))
        return CrosswiseError(f"{self.source.name}: {problem}; the fields are {listed}")

    def check_free(self, fields: Iterable[str]) -> None:
        for name in self.added:
            if name in fields:
                raise BadRecord(f"the field {name!r} exists, and would be lost; rename it")


class BadRecord(Exception):
    """A cause, to which the reader adds the file and the line."""

    def at(self, source: Source, line: int) -> CrosswiseError:
        return CrosswiseError(f"{source.name}: line {line}: {self}")
