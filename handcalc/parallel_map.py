"""`map` on several cores, for a function whose arguments would cost more to pickle than to inherit."""

from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import pairwise
from typing import Any, TypeVar

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")
MIN_ITEMS_PER_PROCESS = 8  # of about 10 ms each, which repay the start of a worker
MAX_PROCESSES = 8
_worker_jobs: list[Callable[[], Any]] = []


def map_in_parallel(function: Callable[[ItemT], ResultT], items: Sequence[ItemT]) -> list[ResultT]:
    """Return the result for each of `items`, in order. `function` must have no side effect that matters.

    This process takes a share, or all where forking is unsafe: a new interpreter starts too slowly.
    """
    if len(items) < 2 * MIN_ITEMS_PER_PROCESS:
        return list(map(function, items))
    from handcalc import process_pool

    process_count = min(len(items) // MIN_ITEMS_PER_PROCESS, process_pool.count_cores(), MAX_PROCESSES)
    if process_count == 1 or not process_pool.can_fork():
        return list(map(function, items))
    bounds = [len(items) * index // process_count for index in range(process_count + 1)]
    jobs: list[Callable[[], list[ResultT]]] = [
        partial(list, map(function, items[start:end])) for start, end in pairwise(bounds)
    ]
    futures: dict[int, Future[list[ResultT]]] = {}
    results: list[ResultT] = []
    with ExitStack() as exit_stack:
        # The system may allow no semaphores or no more processes.
        with suppress(OSError, NotImplementedError, BrokenExecutor):
            pool = process_pool.ProcessPool(
                process_count - 1, partial(_worker_jobs.extend, jobs), allow_fork=True
            )
            exit_stack.enter_context(closing(pool))
            for index in range(1, process_count):
                futures[index] = pool.submit(partial(_run_job, index))
        for index, job in enumerate(jobs):
            future = futures.get(index)
            # A worker's error is raised again here.
            results += job() if future is None or future.exception() else future.result()
    return results


def _run_job(index: int) -> Any:
    return _worker_jobs[index]()
