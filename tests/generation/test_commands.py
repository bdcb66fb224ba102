import json
import re

import pytest
from click.testing import CliRunner
from support import SCORES_CSV

from handcalc.cli import handcalc


@pytest.fixture
def run_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **keywords: CliRunner().invoke(
        handcalc, arguments, catch_exceptions=False, **keywords
    )


def test_worksheet_writes_a_sheet_and_its_key(run_command, tmp_path):
    result = run_command(
        "worksheet", "-", "--y", "Test score", "-o", "sheet.html", "--key", "key.md", input=SCORES_CSV
    )
    assert (result.exit_code, result.output) == (0, "")
    assert "6.4027" in (tmp_path / "key.md").read_text("utf-8")
    assert "6.4027" not in (tmp_path / "sheet.html").read_text("utf-8")


def test_practice_prints_json_and_reports_the_seed_that_it_chose(run_command):
    first = run_command("practice", "--count", "2", "--format", "json")
    seed = re.search(r"--seed (\d+)", first.stderr)[1]
    second = run_command("practice", "--count", "2", "--format", "json", "--seed", seed)
    assert (second.stdout, second.stderr) == (first.stdout, "")
    record = json.loads(first.stdout)
    assert record["format"] == 1
    assert [list(problem["data"]) for problem in record["problems"]] == [["x", "y"]] * 2
    assert all(isinstance(value, str) for value in record["problems"][0]["data"]["y"])


@pytest.mark.parametrize(
    "invalid_arguments",
    [
        ("--save", "missing/pack.toml"),
        ("--save", "pack.txt"),
        ("--key", "class.txt"),
        ("--key", "names.txt"),
        ("--key", "keys.doc"),
    ],
)
def test_one_invalid_path_leaves_every_file_unchanged(run_command, tmp_path, invalid_arguments):
    (tmp_path / "names.txt").write_text("Ada\nBen\n")
    result = run_command(
        "practice", "--roster", "names.txt", "-o", "class.txt", "--key", "keys.txt", *invalid_arguments
    )
    assert result.exit_code == 2
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"names.txt": "Ada\nBen\n"}
