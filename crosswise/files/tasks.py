"""The files of a batch, and the name of each one's output."""

import os
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from crosswise.base.errors import CrosswiseError
from crosswise.files import journal
from crosswise.files.job import Job
from crosswise.formats.readers.options import RECORD_FORMS, InputOptions, uncompressed
from crosswise.text.reading import text_files


class Task(NamedTuple):
    source: Path
    options: InputOptions
    fingerprint: str  # of the job
    folder: Path
    target: Path
    name: str  # the target's, in the journal
    earlier: list[journal.Done]
    overwrite: bool


def _sources(inputs: Sequence[Path], folder: Path, finished: Container[str]) -> dict[Path, str]:
    """Each file, with its path below the input. With several inputs, each folder keeps its own name."""
    sources = {}
    for given in inputs:
        given.stat()
        root = Path(os.path.abspath(given) if given.name in ("", "..") else given).absolute()
        inside = None
        if root.is_dir() and folder.is_relative_to(root.resolve()):
            inside = root / folder.relative_to(root.resolve())
        base = os.path.join(root if root.is_dir() and len(inputs) == 1 else root.parent, "")
        for source in text_files(root):
            if (
                inside
                and source.is_relative_to(inside)
                and journal.name_digest(source.relative_to(inside)) in finished
            ):
                continue  # an earlier run's output, in a folder inside the input
            sources[source] = str(source).removeprefix(base)
    return sources


def _output_names(names: Iterable[str], suffix: str, options: InputOptions) -> list[str]:
    """The suffix replaces the input's. It is added to it where two would clash, as vol.1 and vol.2 do."""
    choices = []
    for name in map(uncompressed, names):
        form = options.form_of(name)
        new = f".{form}" if form in RECORD_FORMS else suffix
        stem, old = os.path.splitext(name)
        choices.append((stem + new, name if old.lower() == new else name + new))
    wanted = Counter(replaced for replaced, _ in choices)
    return [replaced if wanted[replaced] == 1 else kept for replaced, kept in choices]


def plan(inputs: Sequence[Path], folder: Path, job: Job, *, overwrite: bool = False) -> list[Task]:
    """A task for each file."""
    folder, tasks = folder.resolve(), dict[str, Task]()
    finished = journal.read_journal(folder)
    if not (sources := _sources(inputs, folder, finished)):
        raise CrosswiseError(f"{inputs[0]}: there are no files here; check the path")
    options = job.input.for_inputs(sources)
    fingerprint = job.fingerprint(options)
    for source, relative in zip(sources, _output_names(sources.values(), job.suffix, options), strict=True):
        name = journal.name_digest(relative)
        task = Task(
            source, options, fingerprint, folder, folder / relative, name, finished.get(name, []), overwrite
        )
        if (other := tasks.setdefault(os.path.normcase(relative), task)) is not task:
            raise CrosswiseError(
                f"{other.source} and {source} would both be written to {task.target}; rename one"
            )
    return list(tasks.values())
