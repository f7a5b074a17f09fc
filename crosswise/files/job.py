"""What to do with each input: the segmenter and the options that shape the output."""

import hashlib
from dataclasses import dataclass, fields

import msgspec

from crosswise import __version__
from crosswise.base.cache import SOURCE_DIGEST
from crosswise.base.errors import UsageError
from crosswise.kernel.modes import MODES
from crosswise.segmenter import Segmenter
from crosswise.text.reading import check_encoding

FORMATS = ("text", "jsonl", "conllu", "html")


@dataclass(frozen=True)
class Job:
    segmenter: Segmenter
    format: str = "text"
    mode: str = "default"
    delimiter: str = " "
    field: str | None = None
    encoding: str | None = None
    errors: str = "strict"
    colour: bool = False

    def __post_init__(self) -> None:
        for name, choices in (("format", FORMATS), ("mode", MODES), ("errors", ("strict", "replace"))):
            if (value := getattr(self, name)) not in choices:
                raise UsageError(f"unknown --{name} {value!r}; choose one of {', '.join(choices)}")
        if self.encoding is not None:
            check_encoding(self.encoding)
        if self.format in ("conllu", "html") and (self.mode != "default" or self.field is not None):
            option = "--field" if self.mode == "default" else f"--mode {self.mode}"
            raise UsageError(f"{self.format} cannot hold the output of {option}; use --format jsonl")

    def fingerprint(self) -> str:
        """Changes with anything but the input that could change the output."""
        own = self.segmenter
        options = [getattr(self, field.name) for field in fields(self)[1:]]
        program = __version__, SOURCE_DIGEST, own.model.fingerprint, own.engine, own.device
        described = repr((options, program, own.era, own.standard)).encode()
        return hashlib.sha256(described + msgspec.json.encode(own.wishes)).hexdigest()[:16]
