"""Runs PDF layout jobs in worker processes."""

from __future__ import annotations

import multiprocessing
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING

from handcalc.render.pdf import weasyprint_backend

if TYPE_CHECKING:
    from handcalc.process_pool import ProcessPool

_SHEETS_PER_WORKER = 4  # starting a worker takes as long as a few sheets
_MAX_WORKERS = 16
_CURRENT_POOL: ContextVar[PdfWorkerPool | None] = ContextVar("layout_pool", default=None)


class PdfWorkerPool:
    """Jobs run in this process wherever there is no worker for them."""

    def __init__(self, exit_stack: ExitStack) -> None:
        self._exit_stack = exit_stack
        self._pool_by_worker: list[ProcessPool] = []

    def start_workers(self, worker_count: int, allow_fork: bool = False) -> None:
        """Grow to `worker_count` workers, at most one for each core. Each imports WeasyPrint at once."""
        core_count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        added_count = min(worker_count, core_count, _MAX_WORKERS) - len(self._pool_by_worker)
        if core_count == 1 or added_count <= 0 or multiprocessing.current_process().daemon:
            return
        from handcalc.process_pool import ProcessPool

        with suppress(OSError, NotImplementedError):  # the system allows no semaphores or no more processes
            pool = ProcessPool(added_count, weasyprint_backend.initialize_worker, allow_fork)
            self._exit_stack.enter_context(closing(pool))
            pool.submit(int)
            self._pool_by_worker += [pool] * added_count

    def run_jobs(
        self, jobs: Iterable[weasyprint_backend.LayoutJob], job_count: int
    ) -> Iterator[weasyprint_backend.LayoutResult]:
        """Yield the result of each job, in order."""
        if job_count >= 2 * _SHEETS_PER_WORKER:
            self.start_workers(job_count // _SHEETS_PER_WORKER)
        if not self._pool_by_worker:
            yield from map(weasyprint_backend.run_job, jobs)
            return
        pending = deque((job, _submit_job(pool, job)) for job, pool in zip(jobs, cycle(self._pool_by_worker)))
        while pending:
            job, future = pending.popleft()
            if future is None or isinstance(future.exception(), BrokenExecutor):
                yield weasyprint_backend.run_job(job)
            else:
                yield future.result()


def _submit_job(
    pool: ProcessPool, job: weasyprint_backend.LayoutJob
) -> Future[weasyprint_backend.LayoutResult] | None:
    """Return None if a worker of `pool` has died."""
    try:
        return pool.submit(partial(weasyprint_backend.run_job_in_worker, job))
    except BrokenExecutor:
        return None


@contextmanager
def open_worker_pool() -> Iterator[PdfWorkerPool]:
    """Yield the pool that is already open, or one whose workers last for this block.

    The command opens one before it imports the topic, so that WeasyPrint is imported at the same time.
    """
    if current_pool := _CURRENT_POOL.get():
        yield current_pool
        return
    with ExitStack() as exit_stack:
        pool = PdfWorkerPool(exit_stack)
        exit_stack.callback(_CURRENT_POOL.reset, _CURRENT_POOL.set(pool))
        yield pool
