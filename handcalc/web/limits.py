"""The limits on one request. docs/web.md states each of these."""

import os
from dataclasses import dataclass

MAX_REQUEST_BYTES = 5 * 2**20
MAX_FIELDS = 5_000
MAX_SHEET_QUERY_LENGTH = 8_000  # of a link between views that carries an uploaded formula sheet
MAX_QUERY_LENGTH = 2_000
MAX_PRINTED_ROWS = 1_000  # with "every row"
MAX_BOXES = 2_000
MAX_SHEETS = 100


@dataclass(frozen=True)
class WorkerPoolConfig:
    """Each class of job has its own processes, so that a short job never queues behind a long one."""

    process_count: int
    timeout_seconds: float
    max_requests: int  # for requests that are running or waiting
    niceness: int = 0


WORKER_POOLS = {
    "page": WorkerPoolConfig(
        process_count=max(2, min(4, os.cpu_count() or 1)), timeout_seconds=10, max_requests=100
    ),
    "file": WorkerPoolConfig(process_count=2, timeout_seconds=60, max_requests=50, niceness=5),
    "pack": WorkerPoolConfig(process_count=1, timeout_seconds=300, max_requests=10, niceness=10),
}
