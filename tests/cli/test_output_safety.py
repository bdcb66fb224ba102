"""No output replaces an input, and a failed write loses nothing."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

import handcalc

DATA = "x,y\n1,2\n2,4\n3,7\n"
PROBLEM = ("--x", "1 2 3", "--y", "2 4 7")


def run_command(directory, *arguments, stdout=subprocess.PIPE, **options):
    command = [sys.executable, "-m", "handcalc", *arguments]
    return subprocess.run(command, cwd=directory, stdout=stdout, stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize(
    ("content", "arguments"),
    [
        (DATA, ("solve", "-", "-o")),
        (DATA, ("worksheet", "-", "--key")),
        ("slope = 2.5\n", ("check", *PROBLEM, "--work", "-", "-o")),
        ("Ann\nBob\n", ("practice", "--roster", "-", "-o")),
    ],
)
def test_redirected_standard_input_is_not_replaced(tmp_path, content, arguments):
    path = tmp_path / "input.txt"
    path.write_text(content)
    with path.open() as stream:
        process = run_command(tmp_path, *arguments, path.name, stdin=stream)
    assert (process.returncode, path.read_text()) == (2, content)
    assert "input.txt is an input file" in process.stderr


@pytest.mark.parametrize(
    ("name", "content"), [("stories.toml", ""), ("wording/steps.toml", "# a"), ("wording/check.toml", "# b")]
)
def test_template_override_is_not_replaced(tmp_path, name, content):
    (tmp_path / "wording").mkdir()
    (tmp_path / name).write_text(content)
    process = run_command(tmp_path, "practice", "--templates", ".", "--save", name)
    assert (process.returncode, (tmp_path / name).read_text()) == (2, content)
    assert "is an input file" in process.stderr


@pytest.mark.parametrize("markup", ['{% include "motto.html" %}', '{{ embed("motto.html") }}'])
def test_file_that_a_template_reads_is_not_replaced(tmp_path, markup):
    (tmp_path / "html").mkdir()
    (tmp_path / "html/header.jinja").write_text(markup)
    (tmp_path / "motto.html").write_text("Per ardua")
    with pytest.raises(handcalc.InputError, match="is an input file"):
        handcalc.solve(line="y = 1 + 3x", templates=tmp_path).save(tmp_path / "motto.html")
    assert (tmp_path / "motto.html").read_text() == "Per ardua"


def test_earlier_output_in_the_template_directory_is_replaced(tmp_path):
    for title in ("First", "Second"):
        handcalc.solve(line="y = 1 + 3x", title=title, templates=tmp_path).save(tmp_path / "solution.html")
    assert "Second" in (tmp_path / "solution.html").read_text("utf-8")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [("example",), ("solve", *PROBLEM, "--format", "html"), ("--help",)])
def test_full_disk_under_standard_output_is_one_message(tmp_path, arguments):
    with Path("/dev/full").open("w") as stream:
        process = run_command(tmp_path, *arguments, stdout=stream)
    expected = f"handcalc: The output cannot be written ({os.strerror(errno.ENOSPC)}).\n"
    assert (process.returncode, process.stderr) == (2, expected)


@pytest.mark.parametrize("name", ["solution.html", "solution.pdf"])
@pytest.mark.parametrize("max_bytes", [0, 5_000])
def test_full_disk_keeps_the_existing_file(tmp_path, name, max_bytes):
    resource = pytest.importorskip("resource")
    (tmp_path / name).write_text("earlier")
    process = run_command(
        tmp_path,
        *("solve", *PROBLEM, "-o", name),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, max_bytes)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert process.returncode == 2
    assert "cannot be written" in process.stderr
    assert len(process.stderr.splitlines()) == 1
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "earlier"}
