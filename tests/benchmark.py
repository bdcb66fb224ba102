"""Times the command, the Python API and the web page, and prints the tables of docs/measurements.md."""

import compileall
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import chdir, closing
from functools import partial
from pathlib import Path
from statistics import median

import click
import psutil
from benchmark_cases import CASES, ONE_PDF, TARGETS, build_form_fields
from benchmark_inputs import write_points
from web.helpers import send_request, start_server

import handcalc

# The peak memory of a child starts from that of its parent, so a small process launches each command.
LAUNCHER_SCRIPT = """
import os, subprocess, sys, time
start = time.perf_counter()
process = subprocess.Popen([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(process.pid, 0)
wall_seconds = time.perf_counter() - start
print(wall_seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""
MAX_COLD_SECONDS = 1  # a faster call is repeated, so that its time excludes imports and cache misses
BOX_REQUEST_COUNT = 21
BOX_LATENCY, SERVER_MEMORY = "Page: mark one box, warm", "Page: memory of `serve` with its workers"
SERVER_TARGETS = {BOX_LATENCY: (20, "ms"), SERVER_MEMORY: (300, "MB")}


def measure_seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def measure_warm_seconds(call):
    seconds = measure_seconds(call)
    return seconds if seconds > MAX_COLD_SECONDS else measure_seconds(call)


def measure_process(python_arguments):
    command = [sys.executable, "-c", LAUNCHER_SCRIPT, *python_arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    wall_seconds, cpu_seconds, max_rss, exit_code = map(float, result.stdout.split())
    # `check` exits with 1 for wrong work.
    assert exit_code in (0, 1) and "Traceback" not in result.stderr, (python_arguments, result.stderr)
    megabytes = max_rss / 2 ** (20 if sys.platform == "darwin" else 10)
    return {"command": wall_seconds, "cpu": cpu_seconds, "memory": megabytes}


def send_requests(port, requests):
    for path, fields in requests:
        with closing(send_request(port, path, fields)) as connection:
            response = connection.getresponse()
            body = response.read()
        assert response.status == 200, (path, response.status, re.findall(rb'"error".*?>([^<]*\w)', body))


def measure_case(case, port):
    figures = measure_process(case.python_arguments)
    if case.call:
        figures["python"] = measure_warm_seconds(case.call)
    if case.requests:
        figures["page"] = measure_warm_seconds(partial(send_requests, port, case.requests))
    return figures


def measure_server(server):
    """Return the figures of SERVER_TARGETS, for a new `server` that marks boxes and makes one PDF."""
    path, latencies = write_points(8), []
    fields, slope = build_form_fields(path), float(handcalc.solve(path)["b1"])
    for index in range(BOX_REQUEST_COUNT):  # distinct values, of which the first is right
        request = "/check", [*fields, ("work.b1", f"{slope * (1 + index / 50):.4f}")]
        latencies.append(measure_seconds(partial(send_requests, server.port, [request])))
    send_requests(server.port, CASES[ONE_PDF]().requests)
    parent = psutil.Process(server.pid)
    rss_bytes = sum(process.memory_info().rss for process in [parent, *parent.children(recursive=True)])
    return {BOX_LATENCY: 1000 * median(latencies), SERVER_MEMORY: rss_bytes / 2**20}


def select_names(patterns):
    """Return the names that match any of `patterns`, and the cases that their targets compare them with."""
    names = [*CASES, *SERVER_TARGETS]
    selected = {name for name in names if re.search("|".join(patterns), name, re.IGNORECASE)}
    selected |= {baseline for name, baseline, _ in TARGETS if name in selected}
    return [name for name in names if name in selected]


def measure_cases(names, round_count):
    """Return the median of each figure by case name, and the figures of the server."""
    cases = {name: CASES[name]() for name in names if name in CASES}
    samples = {name: defaultdict(list) for name in cases}
    with start_server() as server:
        server_figures = measure_server(server) if SERVER_TARGETS.keys() & names else {}
        # Rounds alternate between the cases, so that a change of load affects both sides of a ratio.
        with click.progressbar(list(cases) * round_count, file=sys.stderr, item_show_func=str) as sequence:
            for name in sequence:
                for key, value in measure_case(cases[name], server.port).items():
                    samples[name][key].append(value)
    medians = {name: {key: median(values) for key, values in samples[name].items()} for name in cases}
    return medians, server_figures


def format_seconds(seconds):
    if seconds is None:
        return ""
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"


def format_verdict(value, target):
    return "yes" if value <= target else "**no**"


def print_table(headings, rows, text_column_count=1):
    if not rows:
        return
    rule = ["---" if index < text_column_count else "--:" for index in range(len(headings))]
    print()
    for row in [headings, rule, *rows]:
        print(f"| {' | '.join(map(str, row))} |")


def print_report(figures, server_figures):
    rows = []
    for name, baseline, target in TARGETS:
        if name in figures and baseline in figures:
            ratio, memory_ratio = (
                figures[name][key] / figures[baseline][key] for key in ("command", "memory")
            )
            verdict = format_verdict(round(ratio, 2), target)
            rows.append([name, baseline, f"{ratio:.2f}", target, verdict, f"{memory_ratio:.1f}"])
    print_table(["Command", "Against", "Time ratio", "Target", "Met", "Memory ratio"], rows, 2)

    rows = []
    for name, value in server_figures.items():
        target, unit = SERVER_TARGETS[name]
        rows.append([name, f"{value:.0f} {unit}", f"{target} {unit}", format_verdict(round(value), target)])
    print_table(["Server", "Measured", "Target", "Met"], rows)

    rows = []
    for name, case in figures.items():
        command, python, page = (format_seconds(case.get(key)) for key in ("command", "python", "page"))
        rows.append([name, command, format_seconds(case["cpu"]), f"{case['memory']:.0f} MB", python, page])
    print_table(["Work", "Command", "CPU", "Peak memory", "Python", "Page"], rows)


@click.command(help=f"{__doc__}\n\nEach PATTERN is a regular expression that selects cases by name.")
@click.argument("patterns", metavar="[PATTERN]...", nargs=-1)
@click.option("--rounds", "round_count", type=click.IntRange(1), default=3, show_default=True)
@click.option("--seed", type=int, default=lambda: random.randrange(10**6), help="Of the random data.")
@click.option("--list", "is_listing", is_flag=True, help="Print the selected names, and measure nothing.")
def main(patterns, round_count, seed, is_listing):
    if not (names := select_names(patterns)):
        raise click.UsageError(f"No case matches {', '.join(patterns)}; --list prints the names.")
    if is_listing:
        print(*names, sep="\n")
        return
    # An installed package has its bytecode, even under PYTHONDONTWRITEBYTECODE.
    compileall.compile_dir(Path(handcalc.__file__).parent, quiet=1)
    random.seed(seed)
    print(f"Seed {seed}, median of {round_count}, {os.cpu_count()} cores, Python {sys.version.split()[0]}")
    with tempfile.TemporaryDirectory() as directory, chdir(directory):
        print_report(*measure_cases(names, round_count))


if __name__ == "__main__":
    main()
