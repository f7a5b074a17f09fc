"""Running a job: into one output, or into a folder that mirrors the inputs."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from crosswise.base.errors import CrosswiseError, FailedInputs, UsageError, describe, require_extra
from crosswise.base.streams import descriptor_named
from crosswise.files.inputs import STANDARD_STREAM, Document, list_documents
from crosswise.files.job import Job
from crosswise.files.outputs import open_output, refuse_overwriting
from crosswise.files.stream import write_stream
from crosswise.formats.pieces import Piece


class Destination(NamedTuple):
    """Where the output goes, and who does the work."""

    output: str | None = None
    overwrite: bool = False
    workers: int | None = None
    cluster: str | None = None
    wait: float = 30
    quiet: bool = False


def _pieces(job: Job, documents: Sequence[Document], failures: list[str] | None) -> Iterator[Piece]:
    """With `failures`, a bad input is noted there and the rest are read."""
    for document in documents:
        try:
            yield from document.pieces(job.added)
        except (CrosswiseError, OSError) as error:
            if failures is None:
                raise
            failures.append(describe(error))


def _to_one_output(
    job: Job, inputs: Sequence[str], output: Path | None, protected: list[Path], workers: int
) -> list[str]:
    documents = list_documents(inputs, job.input)
    refuse_overwriting([*(document.file for document in documents), *protected], [output or 1])
    for document in documents if len(documents) > 1 else ():
        if job.single or (job.input.field is not None and document.form in ("json", "csv", "tsv")):
            name = document.source.name
            raise UsageError(f"{name}: its output cannot share a file; give a folder as -o, ending in /")
    failures: list[str] = []
    # A stream can go on past a bad file. A named output is whole or absent.
    pieces = _pieces(job, documents, failures if output is None and len(documents) > 1 else None)
    with open_output(output) as file:
        write_stream(job, pieces, lambda data: (file.write(data), file.flush()), workers)
    return failures


def names_folder(output: str | None, inputs: Sequence[str]) -> bool:
    if output is None or output == STANDARD_STREAM:
        return False
    if output.endswith(("/", os.sep)) or os.path.isdir(output):
        return True
    return any(map(os.path.isdir, inputs)) and descriptor_named(Path(output)) is None


def run_job(job: Job, inputs: Sequence[str], to: Destination) -> None:
    """Write the output of every input. Bad inputs are reported once the rest are done."""
    if failures := _run(job, inputs or [STANDARD_STREAM], to):
        raise FailedInputs(*failures)


def _run(job: Job, inputs: Sequence[str], to: Destination) -> list[str]:
    output, cluster, protected = to.output, to.cluster, list(job.protected)
    # Past eight threads, the reading of files is the limit.
    workers = (to.workers or min(os.process_cpu_count() or 1, 8)) if job.threaded else 1
    target = None if output in (None, STANDARD_STREAM) else Path(str(output))
    if target is None or not names_folder(output, inputs):
        if cluster:
            raise UsageError("--cluster works file by file; give a folder as -o, ending in /")
        return _to_one_output(job, inputs, target, protected, workers)

    from crosswise.files.batch import Runner, run_batch, run_here
    from crosswise.files.tasks import plan

    if STANDARD_STREAM in inputs:
        raise UsageError("standard input has no name to keep in a folder; give a file as -o")
    if target.exists() and not target.is_dir():
        raise CrosswiseError(f"{target}: is a file, but a folder's output is a folder; choose another -o")
    tasks = plan([Path(name) for name in inputs], target, job, overwrite=to.overwrite)
    for name in inputs:
        if Path(name).resolve() == target.resolve():
            raise CrosswiseError(f"{target}: the output is also an input; choose another -o")
    refuse_overwriting([*protected, *(task.source for task in tasks)], (task.target for task in tasks))
    runner: Runner = partial(run_here, workers=workers)
    if cluster:
        require_extra("cluster", "--cluster")
        from crosswise.files.cluster import run_on_cluster

        runner = partial(run_on_cluster, address=cluster, wait=to.wait)
    return run_batch(job, tasks, runner, quiet=to.quiet)
