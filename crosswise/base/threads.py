"""Sharing long NumPy work with a second core. More would hold more arrays at once, and wait on memory."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future


def in_threads[Item, Result](work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Unlike an executor, this still works once the program's main thread has ended."""
    results = [Future[Result]() for _ in items]
    waiting = iter(list(zip(items, results, strict=True)))

    def drain() -> None:
        for item, result in waiting:
            try:
                result.set_result(work(item))
            except Exception as error:
                result.set_exception(error)

    (other := threading.Thread(target=drain, daemon=True)).start()
    drain()
    other.join()
    return [result.result() for result in results]
