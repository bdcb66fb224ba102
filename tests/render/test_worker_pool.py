"""A pack is laid out on other cores, whatever kind of program asks for it."""

import os
import subprocess
import sys

import psutil
import pytest
from pypdf import PdfReader

import handcalc
from handcalc.render.pdf.worker_pool import open_worker_pool

SAVE_PACK = "handcalc.practice(8, seed=1, guidance='questions').save('pack.pdf')"
SCRIPT = f"import handcalc\nprint('started')\n{SAVE_PACK}\n"
DAEMON_SCRIPT = f"""\
import multiprocessing, handcalc
def save_pack():
    {SAVE_PACK}
if __name__ == "__main__":
    print("started")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(save_pack)
"""


@pytest.mark.parametrize(
    ("source", "argument"),
    [(SCRIPT, "script.py"), (SCRIPT, "-"), (DAEMON_SCRIPT, "script.py")],
    ids=["no-main-guard", "no-main-file", "daemon-process"],
)
def test_a_script_runs_once(tmp_path, source, argument):
    (tmp_path / "script.py").write_text(source)
    process = subprocess.run(
        [sys.executable, argument], input=source, cwd=tmp_path, capture_output=True, text=True
    )
    assert (process.returncode, process.stdout, process.stderr) == (0, "started\n", "")
    assert len(PdfReader(tmp_path / "pack.pdf").outline) == 8


@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="one core gets no worker")
def test_the_pdf_is_the_same_after_a_worker_dies():
    pack = handcalc.practice(2, seed=1, guidance="questions")
    expected = pack.pdf()
    with open_worker_pool() as pool:
        earlier_children = set(psutil.Process().children())
        pool.start_workers(1)
        assert pack.pdf() == expected
        children = set(psutil.Process().children()) - earlier_children
        (worker,) = (child for child in children if "--process-name" in child.cmdline())
        worker.kill()
        assert pack.pdf() == expected
