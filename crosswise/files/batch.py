"""Mirroring files into a folder: resumable, and one bad file never stops the rest."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from crosswise.base.atomic import file_digest, remove_abandoned, whole_file
from crosswise.base.errors import CrosswiseError, describe
from crosswise.base.locks import writing_in
from crosswise.files import journal
from crosswise.files.inputs import Document
from crosswise.files.job import Job
from crosswise.files.stream import write_stream
from crosswise.files.tasks import Task
from crosswise.formats.pieces import Source

_LARGE, _SMALL = 1 << 20, 1 << 15  # bytes
_COMPACTING = 5  # seconds that another run may take over the journal


Outcome = journal.Done | str  # a message if the file failed
Runner = Callable[[Job, Sequence[Task]], Iterator[Outcome]]


def _vouching(task: Task) -> list[journal.Done]:
    """The entries that the target matches. One that matches none is the user's, and is not replaced."""
    target, name = task.target, journal.name_digest(task.relative)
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


def run_task(job: Job, task: Task, workers: int = 1) -> Outcome:
    """The per-file job, on this machine or a cluster's. If it fails, the target stays as it was."""
    try:
        if task.source.exists() and not task.source.is_file():
            raise CrosswiseError(f"{task.source}: not a regular file; pipe it in instead")
        source = file_digest(task.source)
        for earlier in _vouching(task):
            if (earlier.job, earlier.source) == (task.fingerprint, source):
                return earlier
        task.target.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(task.target) as unfinished:
            with unfinished.open("wb") as file:
                pieces = Document(task.source, Source(str(task.source)), task.options).pieces(job.added)
                write_stream(job, pieces, file.write, workers)
            done = journal.Done(
                journal.name_digest(task.relative), task.fingerprint, source, file_digest(unfinished)
            )
            _vouching(task)  # again, since a large file takes long enough for someone to save an edit
            journal.append(task.folder, [done])  # first, so that no finished output goes unrecorded
        return done
    except (CrosswiseError, OSError) as error:
        return describe(error)


def run_here(job: Job, tasks: Sequence[Task], *, workers: int) -> Iterator[Outcome]:
    """Large files use every core in turn. Tiny ones are mostly Python's work, which threads slow."""
    run, middling = partial(run_task, job), []
    job.prepare()
    for task in tasks:
        size = task.source.stat().st_size if task.source.exists() else 0
        if _SMALL < size < _LARGE:
            middling.append(task)
        else:
            yield run(task, workers)
    pool = ThreadPoolExecutor(workers)
    try:
        yield from pool.map(run, middling)
    finally:
        pool.shutdown(cancel_futures=True)


def run_batch(job: Job, tasks: Sequence[Task], runner: Runner, *, quiet: bool) -> list[str]:
    """Do the tasks, and return a message for each that failed."""
    from tqdm import tqdm

    folder = tasks[0].folder
    folder.mkdir(parents=True, exist_ok=True)
    with writing_in(folder, _COMPACTING):
        outcomes = list(tqdm(runner(job, tasks), total=len(tasks), unit="file", disable=quiet or None))
        # On a network folder, machines that append at once can overwrite each other's entries.
        recorded = journal.read_journal(folder)
        finished = (done for done in outcomes if not isinstance(done, str))
        if lost := [done for done in finished if done not in recorded.get(done.name, [])]:
            journal.append(folder, lost)
    with suppress(OSError):
        for parent in {folder, *(task.target.parent for task in tasks)}:
            remove_abandoned(parent)
        journal.compact(folder, [task.relative for task in tasks])
    return sorted(outcome for outcome in outcomes if isinstance(outcome, str))
