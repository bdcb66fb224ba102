import os
import random
import select
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from threading import Barrier, Event

import pytest
from support import compute_textbook_line
from web.helpers import (
    SERVE_COMMAND,
    TIMEOUT_SECONDS,
    build_table_fields,
    format_rounded,
    matches_fitted_line,
    read_response,
    send_request,
    start_server,
)
from werkzeug.exceptions import ClientDisconnected, ServiceUnavailable

from handcalc.errors import InputError
from handcalc.web.limits import WorkerPoolConfig
from handcalc.web.server import format_url
from handcalc.web.workers import WorkerManager

BLOCKING_JOB = partial(time.sleep, 3600)
SMALL_PROBLEM = [1, 2, 3], [2, 4, 7]


def test_concurrent_clients_get_their_own_results(port):
    barrier = Barrier(30, timeout=TIMEOUT_SECONDS)

    def simulate_client(number):
        rng = random.Random(number)
        xs = rng.sample(range(1, 20), 8)
        ys = [100 + (number + 2) * x + rng.randint(-9, 9) for x in xs]
        fields = build_table_fields(xs, ys, f"x,Visitor {number}.") | {
            "y": f"Visitor {number}.",
            "rounding": "4 decimals",
        }
        intercept, slope = compute_textbook_line(xs, ys)
        barrier.wait()
        solved = read_response(send_request(port, "/", fields))
        assert matches_fitted_line(solved.summary, xs, ys)
        assert f"Visitor {number}." in solved["output"]
        work = {"work.b1": format_rounded(slope), "work.b0": format_rounded(intercept + 50 * (number % 2))}
        checked = read_response(send_request(port, "/check", fields | work))
        return checked["mark-work.b1"].split()[-1], checked["mark-work.b0"].split()[-1]

    with ThreadPoolExecutor(30) as executor:
        assert (
            list(executor.map(simulate_client, range(30)))
            == [("correct", "correct"), ("correct", "wrong")] * 15
        )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no process groups to signal")
def test_pack_does_not_block_other_requests_and_sigint_stops_it(tmp_path):
    with (
        start_server(start_new_session=True, env=os.environ | {"TMPDIR": str(tmp_path)}) as server,
        closing(send_request(server.port, "/download/keys", {"count": "100", "kind": "inference"})) as pack,
    ):
        for _ in range(5):
            assert matches_fitted_line(
                read_response(send_request(server.port, "/", build_table_fields(*SMALL_PROBLEM))).summary,
                *SMALL_PROBLEM,
            )
        assert select.select([pack.sock], [], [], 0)[0] == []  # still unanswered

        os.killpg(server.pid, signal.SIGINT)  # as a terminal does
        _, stderr = server.communicate(timeout=TIMEOUT_SECONDS)  # the pipe is open while any worker lives
    assert server.returncode == 0
    assert stderr.endswith("handcalc has stopped.\n")
    assert "Traceback" not in stderr
    assert list(tmp_path.iterdir()) == []


def test_no_worker_outlives_a_killed_server(tmp_path):
    with start_server(env=os.environ | {"TMPDIR": str(tmp_path)}) as server:
        server.kill()
        server.communicate(timeout=TIMEOUT_SECONDS)  # the pipe is open while any worker lives
        assert server.stderr.closed


def test_a_busy_port_is_reported():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        completed = subprocess.run(
            [*SERVE_COMMAND, "--port", str(port)], capture_output=True, text=True, timeout=TIMEOUT_SECONDS
        )
    assert completed.returncode == 2
    assert completed.stderr.startswith(f"handcalc: Port {port} is in use")
    assert "--port" in completed.stderr


@pytest.mark.parametrize(
    ("host", "expected_url"),
    [("127.0.0.1", "http://127.0.0.1:80/"), ("0.0.0.0", "http://127.0.0.1:80/"), ("::", "http://[::1]:80/")],
)
def test_format_url(host, expected_url):
    assert format_url(host, 80) == expected_url


def test_job_is_stopped_at_the_timeout(monkeypatch):
    monkeypatch.setattr("handcalc.web.workers.QUEUE_TIMEOUT_FACTOR", TIMEOUT_SECONDS)
    with closing(
        WorkerManager({"page": WorkerPoolConfig(process_count=1, timeout_seconds=1, max_requests=1)})
    ) as workers:
        with pytest.raises(InputError, match="more than 1 seconds"):
            workers.run_job("page", BLOCKING_JOB)
        assert workers.run_job("page", partial(pow, 2, 5)) == 32


def test_full_pool_rejects_jobs_until_its_client_disconnects():
    config = WorkerPoolConfig(process_count=1, timeout_seconds=3600, max_requests=1)
    is_waiting, is_disconnected = Event(), Event()

    def is_abandoned():
        is_waiting.set()
        return is_disconnected.is_set()

    with (
        ThreadPoolExecutor(1) as executor,
        closing(WorkerManager({"page": config, "pack": config})) as workers,
    ):
        blocked_job = executor.submit(workers.run_job, "pack", BLOCKING_JOB, is_abandoned)
        assert is_waiting.wait(TIMEOUT_SECONDS)
        with pytest.raises(ServiceUnavailable, match="busy"):
            workers.run_job("pack", int)
        assert workers.run_job("page", partial(pow, 2, 5)) == 32
        is_disconnected.set()
        assert isinstance(blocked_job.exception(TIMEOUT_SECONDS), ClientDisconnected)
        assert workers.run_job("pack", partial(pow, 2, 5)) == 32
