"""What a batch has finished, kept in a hidden file of its output folder."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from crosswise.base.atomic import whole_file

JOURNAL = ".crosswise-journal"


class Done(NamedTuple):
    """Digests of what made an output, and of the output."""

    name: str  # a digest of its path below the folder, which need not be valid Unicode
    job: str
    source: str
    output: str

    def line(self) -> bytes:
        return b"\n" + msgspec.json.encode(self)  # the line feed fences off a torn earlier line


def name_digest(relative: Path) -> str:
    return hashlib.sha256(bytes(relative)).hexdigest()[:32]


def read_journal(folder: Path) -> dict[str, Done]:
    entries = {}
    with suppress(FileNotFoundError, NotADirectoryError):
        for line in (folder / JOURNAL).read_bytes().splitlines():
            with suppress(msgspec.DecodeError):
                done = msgspec.json.decode(line, type=Done)
                entries[done.name] = done
    return entries


def append(folder: Path, done: Done) -> None:
    with (folder / JOURNAL).open("ab") as file:
        file.write(done.line())


def rewrite(folder: Path, entries: Iterable[Done]) -> None:
    """Keep only each output's latest entry, in a fixed order."""
    with whole_file(folder / JOURNAL) as partial:
        partial.write_bytes(b"".join(done.line() for done in sorted(entries)))
