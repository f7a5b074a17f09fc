"""Running the per-file job on a Dask cluster whose machines share the folders."""

from collections.abc import Iterator, Sequence
from copy import copy

from distributed import Client, as_completed

from crosswise.base.errors import CrosswiseError, describe
from crosswise.files.batch import Outcome, Task, run_task
from crosswise.files.job import Job


def run_on_cluster(job: Job, tasks: Sequence[Task], *, address: str) -> Iterator[Outcome]:
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError):
        raise CrosswiseError(
            f"no Dask scheduler answers at {address}; start one with: dask scheduler"
        ) from None
    with client:
        # A task rather than scattered data, so that it survives the loss of any worker.
        shared, fingerprint = client.submit(copy, job, pure=False), job.fingerprint()
        futures = {client.submit(run_task, shared, fingerprint, task, pure=False): task for task in tasks}
        for future in as_completed(futures):
            try:
                yield future.result()
            except Exception as error:
                yield f"{futures[future].source}: failed on the cluster: {describe(error)}"
