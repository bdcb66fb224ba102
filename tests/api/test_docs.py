"""The examples of each page run, in order, in an empty directory."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import handcalc

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXTENDING_PAGE = ROOT / "docs/extending.md"
# A check that finds a wrong step exits with 1, and is still a working example.
SHELL = 'set -e; handcalc() { "$PYTHON" -m handcalc "$@" || [ "$1$?" = check1 ]; }\n'


def list_code_blocks(page, language):
    return re.findall(rf"^```({language})\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def parse_file_name(toml_source):
    """Return the relative path in the comment on the first line of `toml_source`."""
    match = re.match(r"# ([\w/]+\.toml)\n", toml_source)
    assert match, f"toml block does not start with '# NAME.toml':\n{toml_source}"
    return Path(match[1])


def write_toml_block(directory, toml_source):
    path = directory / parse_file_name(toml_source)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(toml_source, "utf-8")
    return path


def run_example(working_directory, *command):
    environment = os.environ | {"PYTHON": sys.executable, "PYTHONUTF8": "1"}
    process = subprocess.run(
        command, cwd=working_directory, env=environment, capture_output=True, encoding="utf-8"
    )
    # An uncaught exception in `check` also exits with 1.
    assert process.returncode == 0 and "Traceback" not in process.stderr, f"{command[-1]}\n{process.stderr}"
    return process.stdout


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are written for bash")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if list_code_blocks(page, "sh|python")], ids=lambda page: page.stem
)
def test_examples_run(page, tmp_path):
    for language, source in list_code_blocks(page, "sh|python|toml"):
        if language == "toml":
            write_toml_block(tmp_path, source)
        elif language == "python":
            run_example(tmp_path, sys.executable, "-c", source)
        elif "pip install" not in source:  # .ci/run runs those
            run_example(tmp_path, "bash", "-c", SHELL + source)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_code_block_is_executed(page):
    blocks = list_code_blocks(page, r"\w*")
    assert 2 * len(blocks) == page.read_text("utf-8").count("```")
    assert {language for language, _ in blocks} <= {"sh", "python", "toml"}
    if page == EXTENDING_PAGE:  # test_topic_can_be_added_as_described executes its topic file
        return
    commands = "".join(source for language, source in blocks if language != "toml")
    for _, source in list_code_blocks(page, "toml"):
        assert parse_file_name(source).parts[0] in commands


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_resolve(page):
    assert page.read_text("utf-8").startswith("# ")
    for image_path in re.findall(r'<img src="(.*?)"', page.read_text("utf-8")):
        assert (page.parent / image_path).exists(), image_path
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", item.lower()).replace(" ", "-") for item in headings]


def test_problem_files_give_expected_slopes(tmp_path):
    scores_path, pack_path = (
        write_toml_block(tmp_path, source)
        for _, source in list_code_blocks(ROOT / "docs/problem-files.md", "toml")
    )
    assert handcalc.solve(scores_path)["b1"].shown == "6.4027"
    assert float(handcalc.solve(pack_path, pick=2)["b1"]) == pytest.approx(-26.2 / 292)


def test_topic_can_be_added_as_described(tmp_path):
    package = shutil.copytree(ROOT / "handcalc", tmp_path / "handcalc")
    shutil.copytree(ROOT / "templates", package / "templates")
    ((_, topic_source),) = list_code_blocks(EXTENDING_PAGE, "toml")
    write_toml_block(tmp_path, topic_source)
    registry_entry = re.search(r"Add `(.*?)` to `TOPIC_CLASSES`", EXTENDING_PAGE.read_text("utf-8"))[1]
    registry = package / "topics/registry.py"
    source = re.sub(r"TOPIC_CLASSES = \{\n", rf"\g<0>    {registry_entry}\n", registry.read_text("utf-8"))
    registry.write_text(source, "utf-8")
    script = """
import handcalc
problem = {"topic": "rate", "given": "events=150, time=25", "null": 5}  # z = (6 - 5)/sqrt(6/25)
print(handcalc.solve(**problem), handcalc.worksheet(**problem), handcalc.practice(topic="rate", seed=1))
print(handcalc.check(**problem, work={"se": "0.24"}))
"""
    printed = " ".join(run_example(tmp_path, sys.executable, "-c", script).split())
    assert "z ≈ 2.0412" in printed
    assert "square root" in printed
