"""The process pool of PDFs, marking and the server: loky's, which does not run the caller's script again."""

import multiprocessing
import os
import signal
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import Future
from multiprocessing.connection import Connection
from threading import Thread
from typing import TypeVar

import loky
import psutil

ResultT = TypeVar("ResultT")


class ProcessPool:
    """Workers start with the first job. They end with `close`, or with this process if it is killed."""

    def __init__(self, worker_count: int, initializer: Callable[[], None], allow_fork: bool = False) -> None:
        """`allow_fork` saves starting an interpreter, where forking is safe."""
        is_forked = allow_fork and can_fork()
        context = multiprocessing.get_context("fork") if is_forked else loky.backend.get_context("loky")
        # A killed worker cannot delete its own temporary files, such as the fonts of its PDFs.
        self._directory = tempfile.TemporaryDirectory(prefix="handcalc-", ignore_cleanup_errors=True)
        self._pipe = context.Pipe(duplex=False)
        self._executor = loky.ProcessPoolExecutor(
            worker_count,
            context=context,
            initializer=_initialize_worker,
            initargs=(initializer, self._directory.name, *self._pipe),
        )

    def submit(self, job: Callable[[], ResultT]) -> Future[ResultT]:
        future: Future[ResultT] = self._executor.submit(job)
        return future

    def close(self) -> None:
        """Kill the workers and their child processes. Unfinished jobs fail."""
        self._executor.shutdown(kill_workers=True)
        for connection in self._pipe:
            connection.close()
        self._directory.cleanup()


def can_fork() -> bool:
    """Return whether forking is safe: on Linux, with one thread. A daemon process may have no children."""
    is_daemon = multiprocessing.current_process().daemon
    return sys.platform == "linux" and not is_daemon and psutil.Process().num_threads() == 1


def count_cores() -> int:
    """Return the number of cores that this process may use."""
    return int(loky.cpu_count())


def _initialize_worker(
    initializer: Callable[[], None], temporary_directory: str, reader: Connection, writer: Connection
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the workers too, and the parent handles it
    tempfile.tempdir = temporary_directory
    writer.close()
    Thread(target=_exit_with_parent, args=[reader], daemon=True).start()
    initializer()


def _exit_with_parent(reader: Connection) -> None:
    """Exit at the end of file on `reader`, whose only writer is in the parent process."""
    try:
        reader.recv_bytes()
    finally:
        os._exit(1)
