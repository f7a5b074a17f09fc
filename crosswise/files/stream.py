"""One output from a stream of lines, in order, on one core or several."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from crosswise.files.job import Job
from crosswise.formats.render import Piece, frame, render

_PIECE = 30_000  # characters


def pieces(name: str, blocks: Iterable[str]) -> Iterator[Piece]:
    line = 1
    for block in blocks:
        start = 0
        while start < len(block):
            end = block.find("\n", start + _PIECE) + 1 or len(block)
            yield Piece(name, line, text := block[start:end])
            line, start = line + text.count("\n"), end


def write_stream(
    job: Job, source: Iterable[Piece], write: Callable[[bytes], object], workers: int = 1
) -> None:
    """Each piece is written as soon as it is done, even while the next is still being waited for."""
    head, foot = frame(job)
    pending: deque[Future[None]] = deque()

    def in_turn(piece: Piece, previous: Future[None] | None) -> None:
        rendered = render(job, piece)
        if previous:
            previous.result()
        write(rendered)

    write(head)
    with ThreadPoolExecutor(workers) as pool:
        for piece in source:
            while pending and (pending[0].done() or len(pending) >= 4 * workers):
                pending.popleft().result()
            # Small pieces are not worth a thread, and huge lines would add up in memory.
            if workers > 1 and (pending or len(piece.text) > _PIECE // 4) and len(piece.text) < 20 * _PIECE:
                pending.append(pool.submit(in_turn, piece, pending[-1] if pending else None))
            else:
                in_turn(piece, pending[-1] if pending else None)
        for future in pending:
            future.result()
    write(foot)
