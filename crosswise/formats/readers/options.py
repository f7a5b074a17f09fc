"""How to read inputs, and which form each is in."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import PurePath

from crosswise.base.errors import UsageError, check_choice
from crosswise.text.encodings import check_encoding
from crosswise.text.reading import DECOMPRESSORS

RECORD_FORMS = ("jsonl", "json", "csv", "tsv")
FORMS = ("text", *RECORD_FORMS, "xml", "kanripo")
_SUFFIXES = {f".{form}": form for form in (*RECORD_FORMS, "xml")} | {".ndjson": "jsonl", ".tei": "xml"}


def uncompressed(name: str) -> str:
    stem, suffix = os.path.splitext(name)
    return stem if suffix.lower() in DECOMPRESSORS else name


@dataclass(frozen=True)
class InputOptions:
    form: str | None = None
    field: str | None = None
    unwrap: bool = False
    encoding: str | None = None
    errors: str = "strict"

    def __post_init__(self) -> None:
        check_choice("--errors", self.errors, ("strict", "replace"))
        if self.encoding is not None:
            check_encoding(self.encoding)
        if self.form is not None:
            check_choice("--input", self.form, FORMS)
            if self.field is not None and self.form not in RECORD_FORMS:
                raise UsageError(f"{self.form} has no fields; leave out --field or --input")

    def form_of(self, name: str | PurePath) -> str | None:
        """None if only the first line can tell."""
        return self.form or _SUFFIXES.get(os.path.splitext(uncompressed(str(name)))[1].lower())

    def for_inputs(self, names: Iterable[str | PurePath]) -> InputOptions:
        """A field is never ignored: if no input is named as holding records, all are JSON Lines."""
        if self.field is None or any(self.form_of(name) in RECORD_FORMS for name in names):
            return self
        return replace(self, form="jsonl")
