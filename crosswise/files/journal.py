"""What a batch has finished, kept in a hidden file of its output folder.

An output may have several entries: a run can be killed between its entry and its file, and runs can
share a folder. A file that matches any of its entries is as crosswise wrote it.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from crosswise.base.atomic import file_digest, whole_file
from crosswise.base.locks import alone_in

JOURNAL = ".crosswise-journal"


class Done(NamedTuple):
    """Digests of what made an output, and of the output."""

    name: str  # a digest of its path below the folder, which need not be valid Unicode
    job: str
    source: str
    output: str

    def line(self) -> bytes:
        return b"\n" + msgspec.json.encode(self)  # the line feed fences off a torn earlier line


_decode = msgspec.json.Decoder(Done).decode


def name_digest(relative: Path | str) -> str:
    return hashlib.sha256(os.fsencode(relative)).hexdigest()[:32]


def read_journal(folder: Path, only: str = "") -> dict[str, list[Done]]:
    """The entries for each name, or for `only` one, oldest first."""
    entries: dict[str, list[Done]] = {}
    with suppress(FileNotFoundError, NotADirectoryError):
        content = (folder / JOURNAL).read_bytes()
        for line in re.findall(rb'\["%s.*' % only.encode(), content):
            with suppress(msgspec.DecodeError):
                done = _decode(line)
                entries.setdefault(done.name, []).append(done)
    return entries


def append(folder: Path, entries: Iterable[Done]) -> None:
    with open(os.path.join(folder, JOURNAL), "ab") as file:
        file.write(b"".join(done.line() for done in entries))


def _current(entries: list[Done], output: Path) -> list[Done]:
    """The entry that the file matches. An edited file keeps them all, since edits can be undone."""
    if len(entries) > 1 and output.is_file():
        digest = file_digest(output)
        return [done for done in entries if done.output == digest][-1:] or entries
    return entries


def compact(folder: Path, outputs: Mapping[str, Path]) -> None:
    """Drop these outputs' outdated entries and fix the order, unless another run may be adding some."""
    with alone_in(folder) as alone:
        if alone and (entries := read_journal(folder)):
            for name, output in outputs.items():
                entries[name] = _current(entries.get(name, []), output)
            with whole_file(folder / JOURNAL, locked=True) as partial:
                partial.write_bytes(
                    b"".join(done.line() for name in sorted(entries) for done in entries[name])
                )
