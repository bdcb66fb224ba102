"""A quiz does not depend on the number of processes that build it."""

import subprocess
import sys
from pathlib import Path

import pytest

PAPER_PATH = Path(__file__).parents[2] / "worked_examples" / "papers" / "regression_homework.toml"
# A process of its own has one thread, so it can fork.
PREAMBLE = """
import os, sys
import handcalc
from handcalc import parallel_map, process_pool
parallel_map.MIN_ITEMS_PER_PROCESS = 1
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")


def run_script(source, *arguments):
    subprocess.run([sys.executable, "-c", PREAMBLE + source, *arguments], check=True, timeout=120)


@pytest.mark.parametrize("sources", [[], [PAPER_PATH]])
def test_output_is_equal_for_any_core_count(sources):
    source = """
outputs = set()
for core_count in 3, 1:
    process_pool.count_cores = lambda: core_count
    pack = handcalc.practice(*sys.argv[1:], count=3, seed=1)
    outputs.add((pack.export("moodle"), pack.export("canvas")))
assert len(outputs) == 1
"""
    run_script(source, *sources)


def test_workers_keep_the_order_and_a_dead_worker_loses_nothing():
    source = """
process_pool.count_cores, parent_id = lambda: 2, os.getpid()
results = parallel_map.map_in_parallel(lambda item: (item, os.getpid() == parent_id), range(4))
assert results == [(0, True), (1, True), (2, False), (3, False)], results
exit_in_worker = lambda item: item if os.getpid() == parent_id else os._exit(1)
results = parallel_map.map_in_parallel(exit_in_worker, range(4))
assert results == [0, 1, 2, 3]
"""
    run_script(source)
