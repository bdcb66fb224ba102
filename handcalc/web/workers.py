"""All calculation runs in other processes: a thread would hold the GIL, and cannot be stopped."""

import gc
import os
import time
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import RLock
from typing import Any, TypeVar

from werkzeug.exceptions import ClientDisconnected, ServiceUnavailable

from handcalc.errors import InputError
from handcalc.process_pool import ProcessPool
from handcalc.web.limits import WORKER_POOLS, WorkerPoolConfig
from handcalc.web.page import PAGE_LEVEL_OPTION

ResultT = TypeVar("ResultT")
POLL_SECONDS = 0.2
# An abandoned job may run for this long, since restarting its process costs more.
RESTART_SECONDS = 1.5
QUEUE_TIMEOUT_FACTOR = 4  # times the pool's timeout_seconds
BUSY_MESSAGE = "handcalc is busy with other visitors: try again in a moment."


class WorkerManager:
    """Starts workers on demand. Each worker is a ProcessPool of one, so it can be killed alone."""

    def __init__(self, configs: Mapping[str, WorkerPoolConfig] = WORKER_POOLS) -> None:
        # loky frees the semaphores of a killed worker, and would warn about them when the server stops.
        os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
        self._configs = configs
        self._request_counts = Counter[str]()  # running or waiting
        self._worker_counts = Counter[str]()
        self._idle_pools = {name: SimpleQueue[ProcessPool]() for name in configs}
        self._first_jobs: dict[str, Callable[[], object]] = {}
        self._pools: set[ProcessPool] = set()
        self._lock = RLock()
        self._is_stopped = False

    def start_pool(self, pool_name: str, first_job: Callable[[], object] = int) -> None:
        """Start one worker for each current request: at least 1, and at most `process_count`."""
        with self._lock:
            self._first_jobs.setdefault(pool_name, first_job)
            worker_count = min(
                max(1, self._request_counts[pool_name]), self._configs[pool_name].process_count
            )
            while self._worker_counts[pool_name] < worker_count:
                self._worker_counts[pool_name] += 1
                self._add_pool(pool_name)

    def _add_pool(self, pool_name: str) -> None:
        if not self._is_stopped:
            pool = ProcessPool(1, partial(_initialize_worker, self._configs[pool_name]))
            self._pools.add(pool)
            pool.submit(self._first_jobs[pool_name]).add_done_callback(
                lambda _: self._idle_pools[pool_name].put(pool)
            )

    def _replace_pool(self, pool_name: str, pool: ProcessPool) -> None:
        with self._lock:
            pool.close()
            self._pools.discard(pool)
            self._add_pool(pool_name)

    def run_job(
        self, pool_name: str, job: Callable[[], ResultT], is_abandoned: Callable[[], bool] = bool
    ) -> ResultT:
        with self._lock:
            if self._is_stopped or self._request_counts[pool_name] >= self._configs[pool_name].max_requests:
                raise ServiceUnavailable(BUSY_MESSAGE)
            self._request_counts[pool_name] += 1
        try:
            self.start_pool(pool_name)
            pool, future = self._submit_job(pool_name, job, is_abandoned)
            try:
                self._wait_for_job(future, self._configs[pool_name].timeout_seconds, is_abandoned)
            except BaseException:
                self._replace_pool(pool_name, pool)
                raise
            self._idle_pools[pool_name].put(pool)
            return future.result()
        finally:
            with self._lock:
                self._request_counts[pool_name] -= 1

    def _submit_job(
        self, pool_name: str, job: Callable[[], ResultT], is_abandoned: Callable[[], bool]
    ) -> tuple[ProcessPool, Future[ResultT]]:
        """Wait for an idle worker of `pool_name`, and start `job` on it."""
        deadline = time.monotonic() + QUEUE_TIMEOUT_FACTOR * self._configs[pool_name].timeout_seconds
        while time.monotonic() < deadline and not self._is_stopped:
            if is_abandoned():
                raise ClientDisconnected
            with suppress(Empty):
                pool = self._idle_pools[pool_name].get(timeout=POLL_SECONDS)
                try:
                    return pool, pool.submit(job)
                except RuntimeError:  # the worker has died, or the pool is closed
                    self._replace_pool(pool_name, pool)
        raise ServiceUnavailable(BUSY_MESSAGE)

    def _wait_for_job(self, future: Future[Any], timeout: float, is_abandoned: Callable[[], bool]) -> None:
        start_time = time.monotonic()
        while not wait([future], POLL_SECONDS).done:
            elapsed_seconds = time.monotonic() - start_time
            if elapsed_seconds > RESTART_SECONDS and is_abandoned():
                raise ClientDisconnected
            if elapsed_seconds > timeout:
                raise InputError(
                    f"This takes more than {timeout:g} seconds, which is the limit of the page: use fewer "
                    "rows, sheets or options, or run the handcalc command, which has no time limit.",
                    PAGE_LEVEL_OPTION,
                )
        if self._is_stopped:
            raise ServiceUnavailable(BUSY_MESSAGE)

    def close(self) -> None:
        self._is_stopped = True
        with self._lock:
            for pool in self._pools:
                pool.close()


def _initialize_worker(config: WorkerPoolConfig) -> None:
    gc.set_threshold(200_000, 50, 100)  # the libraries make many objects and little garbage
    if hasattr(os, "nice"):
        os.nice(config.niceness)
