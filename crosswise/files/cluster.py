"""Running the per-file job on a Dask cluster whose machines share the folders."""

import time
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from queue import Empty, SimpleQueue

from distributed import Client, Future

from crosswise.base.errors import CrosswiseError, describe
from crosswise.base.streams import report
from crosswise.files.batch import Outcomes, run_task
from crosswise.files.job import Job
from crosswise.files.tasks import Task

_POLL = 2  # seconds


def _next_finished(finished: SimpleQueue[Future], client: Client, address: str, wait: float) -> Future:
    """Wait for as long as the cluster has workers, and for `wait` seconds if it has none."""
    deadline = None
    while True:
        with suppress(Empty):
            return finished.get(timeout=_POLL)
        if _has_workers(client, address):
            deadline = None
            continue
        if deadline is None:
            deadline = time.monotonic() + wait
            if wait:
                report(f"the cluster at {address} has no workers; waiting {wait:g} seconds for one")
        if time.monotonic() >= deadline:
            raise CrosswiseError(
                f"the cluster at {address} has no workers; start one with: dask worker {address}, "
                "or allow longer with --wait"
            )


def _has_workers(client: Client, address: str) -> bool:
    try:
        return bool(client.nthreads())
    except OSError, AttributeError:  # a client that has lost its scheduler sets it to None
        raise CrosswiseError(f"the Dask scheduler at {address} has gone; restart it and run again") from None


def run_on_cluster(job: Job, tasks: Sequence[Task], *, address: str, wait: float) -> Outcomes:
    try:
        client = Client(address, timeout=10)
    except OSError, ValueError:
        raise CrosswiseError(
            f"no Dask scheduler answers at {address}; start one with: dask scheduler"
        ) from None
    with client:
        # A task rather than scattered data, so that it survives the loss of any worker.
        shared = client.submit(copy, job, pure=False)
        futures = {client.submit(run_task, shared, task, pure=False): task for task in tasks}
        finished: SimpleQueue[Future] = SimpleQueue()
        for future in futures:
            future.add_done_callback(finished.put)
        for _ in futures:
            future = _next_finished(finished, client, address, wait)
            try:
                yield future.result()
            except Exception as error:
                yield f"{futures[future].source}: failed on the cluster: {describe(error)}"
