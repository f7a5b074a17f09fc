"""Mirroring files into a folder: resumable, and one bad file never stops the rest."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from crosswise.base.atomic import PARTIAL_SUFFIX, file_digest, whole_file
from crosswise.base.errors import CrosswiseError, describe
from crosswise.files import journal
from crosswise.files.job import Job
from crosswise.files.stream import pieces, write_stream
from crosswise.text.reading import DECOMPRESSORS, file_blocks, text_files

_LARGE, _SMALL = 1 << 20, 1 << 15  # bytes


class Task(NamedTuple):
    source: Path
    folder: Path
    relative: Path  # the output's path below the folder
    earlier: journal.Done | None

    @property
    def target(self) -> Path:
        return self.folder / self.relative


Outcome = journal.Done | str  # a message if the file failed
Runner = Callable[[Job, Sequence[Task]], Iterator[Outcome]]


def plan(inputs: Sequence[Path], folder: Path, job: Job) -> list[Task]:
    """A task for each file. With several inputs, each folder keeps its own name."""
    folder, tasks = folder.resolve(), dict[Path, Task]()
    finished = journal.read_journal(folder)
    for given in inputs:
        given.stat()
        root = Path(os.path.abspath(given) if given.name in ("", "..") else given).absolute()
        inside = None
        if root.is_dir() and folder.is_relative_to(root.resolve()):
            inside = root / folder.relative_to(root.resolve())
        for source in text_files(root):
            if (
                inside
                and source.is_relative_to(inside)
                and journal.name_digest(source.relative_to(inside)) in finished
            ):
                continue  # an earlier run's output, in a folder inside the input
            relative = source.relative_to(root if source != root and len(inputs) == 1 else root.parent)
            if relative.suffix.lower() in DECOMPRESSORS:
                relative = relative.with_suffix("")
            if job.format == "html":
                relative = relative.with_suffix(".html")
            task = Task(source, folder, relative, finished.get(journal.name_digest(relative)))
            if (other := tasks.setdefault(relative, task)).source != source:
                raise CrosswiseError(
                    f"{other.source} and {source} would both be written to {task.target}; rename one"
                )
    if not tasks:
        raise CrosswiseError(f"{inputs[0]}: there are no files to segment here; check the path")
    return list(tasks.values())


def run_task(job: Job, fingerprint: str, task: Task, workers: int = 1) -> Outcome:
    """The per-file job, on this machine or a cluster's."""
    target, earlier = task.target, None
    try:
        if task.earlier and target.is_file() and file_digest(target) == task.earlier.output:
            earlier = task.earlier
        if task.source.exists() and not task.source.is_file():
            raise CrosswiseError(f"{task.source}: not a regular file; pipe it in instead")
        source = file_digest(task.source)
        if earlier and (earlier.job, earlier.source) == (fingerprint, source):
            return earlier
        target.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(target) as unfinished:
            with unfinished.open("wb") as file:
                blocks = file_blocks(task.source, job.encoding, job.errors)
                write_stream(job, pieces(str(task.source), blocks), file.write, workers)
            done = journal.Done(
                journal.name_digest(task.relative), fingerprint, source, file_digest(unfinished)
            )
            journal.append(task.folder, done)  # first, so that no finished output goes unrecorded
        return done
    except (CrosswiseError, OSError) as error:
        if earlier:  # it was made from another input or with other options
            with suppress(OSError):
                target.unlink()
        return describe(error)


def run_here(job: Job, tasks: Sequence[Task], *, workers: int) -> Iterator[Outcome]:
    """Large files use every core in turn. Tiny ones are mostly Python's work, which threads slow."""
    run, middling = partial(run_task, job, job.fingerprint()), []
    job.segmenter.initialize()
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
    outcomes = list(tqdm(runner(job, tasks), total=len(tasks), unit="file", disable=quiet or None))
    failures = sorted(outcome for outcome in outcomes if isinstance(outcome, str))
    with suppress(OSError):
        for parent in {task.relative.parent for task in tasks}:
            for abandoned in (folder / parent).glob(f".*{PARTIAL_SUFFIX}"):
                abandoned.unlink()
        latest = {outcome.name: outcome for outcome in outcomes if not isinstance(outcome, str)}
        journal.rewrite(folder, (journal.read_journal(folder) | latest).values())
    return failures
