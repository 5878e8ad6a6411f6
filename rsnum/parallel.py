"""Independent tasks on the cores of this machine, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial
from threading import RLock
from typing import Any, TypeVar
from uuid import uuid4

Task = TypeVar("Task")
Answer = TypeVar("Answer")

_PATIENCE = 10  # seconds to wait for a scheduler
# A Dask worker may have several threads, but mpmath's precision and BLAS's threads are global.
_ONE_AT_A_TIME = RLock()


class Died:
    """In place of the answer to a task that kills every process that runs it."""


def completed(
    work: Callable[[Task], Answer], tasks: Sequence[Task], jobs: int, scheduler: str | None
) -> Iterator[tuple[int, Answer | Died]]:
    """Each task's position and answer, as it ends. The task of a lost worker is run again."""
    return _on_cluster(work, tasks, scheduler) if scheduler else _here(work, tasks, jobs)


@cache
def _libraries() -> Any:
    import scipy.linalg  # noqa: F401 (its BLAS must be loaded before it can be limited)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _numbered(work: Callable[[Task], Answer], number: int, task: Task) -> tuple[int, Answer]:
    # The order of a sum, and so its last digits, would depend on the number of threads.
    with _ONE_AT_A_TIME, _libraries().limit(limits=1):
        return number, work(task)


def _here(work: Any, tasks: Sequence[Any], jobs: int) -> Iterator[tuple[int, Any]]:
    from joblib import Parallel, delayed

    pending, deaths = dict(enumerate(tasks)), 0
    while pending:
        # After two deaths in a row, going on with one task shows whether that is the cause.
        batch = list(pending)[: 1 if deaths >= 2 else None]
        try:
            parallel = Parallel(
                min(jobs, len(tasks)), return_as="generator_unordered", batch_size=1
            )
            for number, answer in parallel(delayed(_numbered)(work, k, pending[k]) for k in batch):
                del pending[number]
                deaths = 0
                yield number, answer
        except BrokenProcessPool:
            if (deaths := deaths + 1) > 2:
                del pending[batch[0]]
                deaths = 0
                yield batch[0], Died()


def _on_cluster(work: Any, tasks: Sequence[Any], address: str) -> Iterator[tuple[int, Any]]:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise ValueError("a scheduler needs Dask: pip install 'rsnum[cluster]'") from None
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError):
        raise ValueError(f"no Dask scheduler answers at {address}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=6 * _PATIENCE)
        except TimeoutError:
            raise ValueError(f"the Dask scheduler at {address} has no workers") from None
        futures = {
            client.submit(partial(_numbered, work, number, task), key=f"rsnum-{uuid4()}"): number
            for number, task in enumerate(tasks)
        }
        for future in as_completed(futures, loop=client.loop):
            try:
                yield future.result()
            except KilledWorker:
                yield futures[future], Died()
