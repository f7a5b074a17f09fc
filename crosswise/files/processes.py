"""Sharing work that is mostly Python's among processes, none of which outlives the run."""

import multiprocessing
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, cast

from crosswise.base.errors import CrosswiseError

# A fork shares the loaded model, but only on Linux is it safe.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_GATHERING = 0.05  # seconds for which results are held, since each message wakes the parent


def _work(
    function: Callable[[Any], Any], items: Sequence[Any], receiver: Connection, sender: Connection
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that unfinished files are removed
    receiver.close()  # so that sending fails once the parent has gone
    results, sent = [], time.monotonic()
    with suppress(BrokenPipeError):
        for item in items:
            results.append(function(item))
            if time.monotonic() > sent + _GATHERING:
                sender.send(results)
                results, sent = [], time.monotonic()
        sender.send(results)


def in_processes[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], workers: int
) -> Iterator[Result]:
    """Each item's result, in any order. The items are dealt in turn, so sort them by size."""
    context: Any = multiprocessing.get_context(START_METHOD)
    receivers: list[Any] = []
    missing = len(items)

    def end(worker: BaseProcess) -> None:
        if missing:
            worker.terminate()
        worker.join()

    with ExitStack() as stack:
        for number in range(min(workers, len(items))):
            receiver, sender = context.Pipe(duplex=False)
            receivers.append(stack.enter_context(receiver))
            worker = context.Process(target=_work, args=(function, items[number::workers], receiver, sender))
            with sender:
                worker.start()
            stack.callback(end, worker)
        while receivers:
            for receiver in cast(list[Connection], wait(receivers)):
                try:
                    results = receiver.recv()
                except EOFError, OSError:
                    receivers.remove(receiver)
                else:
                    missing -= len(results)
                    yield from results
    if missing:
        raise CrosswiseError(
            "a worker was stopped, perhaps for lack of memory; run again to resume, with -j 1"
        )
