"""`crosswise segment`: where the output goes, and that it never lands on an input."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO, cast

from crosswise.base.atomic import whole_file
from crosswise.base.errors import CrosswiseError, UsageError, describe, require_extra
from crosswise.files.job import Job
from crosswise.files.stream import pieces, write_stream
from crosswise.formats.render import Piece
from crosswise.text.reading import DECOMPRESSORS, file_blocks, stream_blocks, text_files

STANDARD_STREAM = "-"


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _identity(file: Path | int) -> tuple[int, int] | None:
    """What all names and links of one regular file share."""
    with suppress(OSError):
        if stat.S_ISREG((status := os.stat(file)).st_mode):
            return status.st_dev, status.st_ino
    return None


def _refuse_overwriting(inputs: Iterable[Path | int], outputs: Iterable[Path | int]) -> None:
    read = set(map(_identity, inputs)) - {None}
    for output in outputs:
        if _identity(output) in read:
            name = output if isinstance(output, Path) else "standard output"
            raise CrosswiseError(f"{name}: the output is also an input; choose another -o")


def _read_all(job: Job, sources: Sequence[Path | int], failures: list[str] | None) -> Iterator[Piece]:
    for source in sources:
        try:
            if isinstance(source, Path):
                yield from pieces(str(source), file_blocks(source, job.encoding, job.errors))
            else:
                name, stream = "standard input", cast(BufferedIOBase, sys.stdin.buffer)
                yield from pieces(name, stream_blocks(stream, name, job.encoding, job.errors))
        except (CrosswiseError, OSError) as error:
            if failures is None:
                raise
            failures.append(describe(error))


def _open_output(output: Path | None, stack: ExitStack) -> BinaryIO:
    if output is None:
        return sys.stdout.buffer
    if output.suffix.lower() in DECOMPRESSORS:
        raise UsageError(f"{output}: output is plain UTF-8; pipe it into a compressor instead")
    if output.exists() and not output.is_file():  # a device or a pipe, which must not be replaced
        return stack.enter_context(output.open("wb"))
    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    unfinished = stack.enter_context(whole_file(output))
    file = stack.enter_context(unfinished.open("wb"))
    if output.exists():
        shutil.copymode(output, unfinished)
    return file


def _to_one_output(
    job: Job, inputs: Sequence[str], output: Path | None, protected: list[Path], workers: int
) -> list[str]:
    sources: list[Path | int] = []
    for name in inputs:
        sources += [0] if name == STANDARD_STREAM else text_files(Path(name))
    _refuse_overwriting([*sources, *protected], [output or 1])
    failures: list[str] = []
    with ExitStack() as stack:
        file = _open_output(output, stack)
        # A stream can go on past a bad file. A named output is whole or absent.
        source = _read_all(job, sources, failures if output is None and len(sources) > 1 else None)
        write_stream(job, source, lambda data: (file.write(data), file.flush()), workers)
    return failures


def segment(
    job: Job,
    inputs: Sequence[str],
    output: str | None,
    *,
    dictionaries: Sequence[Path] = (),
    workers: int | None = None,
    cluster: str | None = None,
    quiet: bool = False,
) -> list[str]:
    """Segment the inputs, and return a message for each file that failed."""
    inputs = inputs or [STANDARD_STREAM]
    # torch has threads of its own, and past eight the reading of files is the limit.
    workers = 1 if job.segmenter.engine == "torch" else workers or min(usable_cores(), 8)
    protected = [*dictionaries, *job.segmenter.model.files.values()]
    target = None if output in (None, STANDARD_STREAM) else Path(str(output))
    if target is None or not (
        str(output).endswith(("/", os.sep)) or any(map(os.path.isdir, [str(target), *inputs]))
    ):
        if cluster:
            raise UsageError("--cluster works file by file; give a folder as -o, ending in /")
        return _to_one_output(job, inputs, target, protected, workers)

    from crosswise.files.batch import Runner, plan, run_batch, run_here

    if STANDARD_STREAM in inputs:
        raise UsageError("standard input has no name to keep in a folder; give a file as -o")
    if target.exists() and not target.is_dir():
        raise CrosswiseError(f"{target}: is a file, but a folder's output is a folder; choose another -o")
    tasks = plan([Path(name) for name in inputs], target, job)
    for name in inputs:
        if Path(name).resolve() == target.resolve():
            raise CrosswiseError(f"{target}: the output is also an input; choose another -o")
    _refuse_overwriting([*protected, *(task.source for task in tasks)], (task.target for task in tasks))
    runner: Runner = partial(run_here, workers=workers)
    if cluster:
        require_extra("cluster", "--cluster")
        from crosswise.files.cluster import run_on_cluster

        runner = partial(run_on_cluster, address=cluster)
    return run_batch(job, tasks, runner, quiet=quiet)
