"""A worker pool recovers from the death of a process."""

import os
from concurrent.futures import BrokenExecutor
from contextlib import closing
from functools import partial

import pytest

from handcalc.web.limits import WorkerPoolConfig
from handcalc.web.workers import WorkerManager


def test_a_worker_that_dies_is_replaced():
    with closing(
        WorkerManager({"page": WorkerPoolConfig(process_count=1, timeout_seconds=60, max_requests=1)})
    ) as workers:
        with pytest.raises(BrokenExecutor):
            workers.run_job("page", partial(os._exit, 1))
        assert workers.run_job("page", partial(pow, 2, 5)) == 32
