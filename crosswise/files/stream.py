"""One output from a stream of pieces, in order, on one core or several."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from crosswise.files.job import Job
from crosswise.formats.pieces import PIECE_SIZE, Piece

Write = Callable[[bytes], object]


def _write_in_threads(job: Job, pieces: Iterable[Piece], write: Write, workers: int) -> None:
    pending: deque[Future[None]] = deque()

    def in_turn(rendering: Callable[[], bytes], previous: Future[None] | None) -> None:
        if previous:
            previous.result()  # nothing is written after a failure
        write(rendering())

    # The writer has a thread of its own, so that no worker waits for an earlier piece.
    with ThreadPoolExecutor(1) as writer, ThreadPoolExecutor(workers) as pool:
        for piece in pieces:
            while pending and (pending[0].done() or len(pending) >= 4 * workers):
                pending.popleft().result()
            previous = pending[-1] if pending else None
            # Small pieces are not worth a thread, and huge lines would add up in memory.
            if (pending or piece.size > PIECE_SIZE // 4) and piece.size < 20 * PIECE_SIZE:
                pending.append(writer.submit(in_turn, pool.submit(job.render, piece).result, previous))
            else:
                in_turn(partial(job.render, piece), previous)
        for future in pending:
            future.result()


def write_stream(job: Job, pieces: Iterable[Piece], write: Write, workers: int = 1) -> None:
    """Each piece is written as soon as it is done, even while the next is still being waited for."""
    write(job.head)
    if workers > 1:
        _write_in_threads(job, job.link(pieces), write, workers)
    else:
        for piece in job.link(pieces):
            write(job.render(piece))
    write(job.foot)
