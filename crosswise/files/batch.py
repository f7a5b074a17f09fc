"""Mirroring files into a folder: resumable, and one bad file never stops the rest."""

import hashlib
import os
import sys
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from crosswise.base.atomic import file_digest, remove_abandoned, whole_file
from crosswise.base.errors import CrosswiseError, describe
from crosswise.base.locks import writing_in
from crosswise.files import journal
from crosswise.files.inputs import Document
from crosswise.files.job import Job
from crosswise.files.processes import in_processes
from crosswise.files.stream import write_stream
from crosswise.files.tasks import Task
from crosswise.formats.pieces import Source

_SMALL, _LARGE = 1 << 18, 1 << 24  # bytes
_COMPACTING = 5  # seconds that another run may take over the journal


Outcome = journal.Done | str  # a message if the file failed
Outcomes = Generator[Outcome]
Runner = Callable[[Job, Sequence[Task]], Outcomes]


def _vouching(task: Task) -> list[journal.Done]:
    """The entries that the target matches. One that matches none is the user's, and is not replaced."""
    target, name = task.target, task.name
    if not os.path.lexists(target):
        return []
    digest = file_digest(target) if target.is_file() else None
    entries = task.earlier
    if all(done.output != digest for done in entries):  # another run may have written it meanwhile
        entries = journal.read_journal(task.folder, name).get(name, [])
    matching = [done for done in entries if done.output == digest]
    if not matching and not task.overwrite:
        cause = "was edited since crosswise wrote it" if entries else "was not written by crosswise"
        raise CrosswiseError(f"{target}: {cause}, so it is left alone; --overwrite replaces it")
    return matching


def _write(job: Job, task: Task, path: Path, workers: int) -> str:
    """Returns the digest of what it wrote."""
    digest = hashlib.sha256()
    pieces = Document(task.source, Source(str(task.source)), task.options).pieces(job.added)

    def write(data: bytes) -> None:
        file.write(data)
        digest.update(data)

    with open(path, "wb") as file:
        write_stream(job, pieces, write, workers)
    return digest.hexdigest()


def run_task(job: Job, task: Task, workers: int = 1) -> Outcome:
    """The per-file job, on this machine or a cluster's. If it fails, the target stays as it was."""
    try:
        if not task.source.is_file() and task.source.exists():
            raise CrosswiseError(f"{task.source}: not a regular file; pipe it in instead")
        source = file_digest(task.source)
        for earlier in _vouching(task):
            if (earlier.job, earlier.source) == (task.fingerprint, source):
                return earlier
        task.target.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(task.target) as unfinished:
            done = journal.Done(task.name, task.fingerprint, source, _write(job, task, unfinished, workers))
            _vouching(task)  # again, since a large file takes long enough for someone to save an edit
            journal.append(task.folder, [done])  # first, so that no finished output goes unrecorded
        return done
    except (CrosswiseError, OSError) as error:
        return describe(error)


def _size(path: Path) -> int:
    try:
        return os.path.getsize(path)
    except OSError:  # its task will report that
        return 0


def run_here(job: Job, tasks: Sequence[Task], *, workers: int) -> Outcomes:
    """A file that is much of the work uses every core in its turn. The others get a core each."""
    job.prepare()
    sizes = [_size(task.source) for task in tasks]
    large, shared = min(max(_SMALL, sum(sizes) // (4 * workers)), _LARGE), []
    for size, task in sorted(zip(sizes, tasks, strict=True), key=lambda sized: -sized[0]):
        if size > large or workers == 1 or len(tasks) == 1:
            yield run_task(job, task, workers)
        else:
            shared.append(task)
    yield from in_processes(partial(run_task, job), shared, workers)


def _with_progress(outcomes: Outcomes, total: int, quiet: bool) -> Iterable[Outcome]:
    if quiet or not sys.stderr.isatty():
        return outcomes
    from tqdm import tqdm

    return tqdm(outcomes, total=total, unit="file")


def run_batch(job: Job, tasks: Sequence[Task], runner: Runner, *, quiet: bool) -> list[str]:
    """Do the tasks, and return a message for each that failed."""
    folder = tasks[0].folder
    folder.mkdir(parents=True, exist_ok=True)
    with writing_in(folder, _COMPACTING), closing(runner(job, tasks)) as running:
        outcomes = list(_with_progress(running, len(tasks), quiet))
        # On a network folder, machines that append at once can overwrite each other's entries.
        recorded = journal.read_journal(folder)
        finished = (done for done in outcomes if not isinstance(done, str))
        if lost := [done for done in finished if done not in recorded.get(done.name, [])]:
            journal.append(folder, lost)
    with suppress(OSError):
        for parent in {str(folder), *(os.path.dirname(task.target) for task in tasks)}:
            remove_abandoned(Path(parent))
        journal.compact(folder, {task.name: task.target for task in tasks})
    return sorted(outcome for outcome in outcomes if isinstance(outcome, str))
