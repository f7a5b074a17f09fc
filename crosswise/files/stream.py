"""One output from a stream of pieces, in order, on one core or several."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor

from crosswise.files.job import Job
from crosswise.formats.pieces import PIECE_SIZE, Piece


def write_stream(
    job: Job, pieces: Iterable[Piece], write: Callable[[bytes], object], workers: int = 1
) -> None:
    """Each piece is written as soon as it is done, even while the next is still being waited for."""
    pending: deque[Future[None]] = deque()

    def in_turn(piece: Piece, previous: Future[None] | None) -> None:
        rendered = job.render(piece)
        if previous:
            previous.result()
        write(rendered)

    write(job.head)
    with ThreadPoolExecutor(workers) as pool:
        for piece in job.link(pieces):
            while pending and (pending[0].done() or len(pending) >= 4 * workers):
                pending.popleft().result()
            # Small pieces are not worth a thread, and huge lines would add up in memory.
            if workers > 1 and (pending or piece.size > PIECE_SIZE // 4) and piece.size < 20 * PIECE_SIZE:
                pending.append(pool.submit(in_turn, piece, pending[-1] if pending else None))
            else:
                in_turn(piece, pending[-1] if pending else None)
        for future in pending:
            future.result()
    write(job.foot)
