import json
import os
import subprocess
import sys

import pytest
import sympy
from click.testing import CliRunner
from pypdf import PdfReader
from support import HOURS, SCORES, SCORES_CSV, compute_textbook_line

import handcalc
from handcalc.cli import handcalc as command

INTERCEPT, SLOPE = compute_textbook_line(HOURS, SCORES)


@pytest.fixture
def run_cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scores.csv").write_text(SCORES_CSV)
    return lambda *arguments, **options: CliRunner().invoke(
        command, arguments, catch_exceptions=False, **options
    )


def run_process(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, env=os.environ | environment, check=True
    )


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_scores_solution_fits_two_pages(run_cli, paper):
    assert (
        run_cli("solve", "scores.csv", "--y", "Test score", "--paper", paper, "-o", "out.pdf").exit_code == 0
    )
    pages = PdfReader("out.pdf").pages
    assert len(pages) == 2
    assert "55.8136" in pages[0].extract_text()


def test_suffix_selects_format(run_cli, tmp_path):
    result = run_cli(
        "solve", "scores.csv", "--y", "1", *(f"-oout.{end}" for end in ("html", "md", "txt", "json"))
    )
    assert (result.exit_code, result.stdout) == (0, "")
    starts = {path.suffix: path.read_text("utf-8")[:2] for path in tmp_path.glob("out.*")}
    assert starts == {".html": "<!", ".md": "# ", ".txt": "Le", ".json": "{\n"}


def test_standard_input_to_json(run_cli):
    result = run_cli("solve", "-", "--y", "test score", "--format", "json", input=SCORES_CSV)
    steps = {step["name"]: step for step in json.loads(result.stdout)["steps"]}
    assert steps["b0"]["exact"] == str(INTERCEPT)
    assert steps["b0"]["formula"] == "mean_y - b1*mean_x"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["scores.csv"], "--y"),
        (["missing.csv"], "missing.csv"),
        (["scores.csv", "--y", "1", "-o", "out.odt"], ".pdf"),
        (["scores.csv", "--y", "1", "-o", "out.md", "-o", "nowhere/out.txt"], "does not exist"),
        (["scores.csv", "--y", "1", "-o", "out.md", "--format", "json"], "--format"),
        (["scores.csv", "--y", "1", "--method", "guess"], "deviations"),
        (["scores.csv", "--y", "1", "--y", "2"], "twice"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(run_cli, tmp_path, arguments, words):
    result = run_cli("solve", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["scores.csv"]


def test_input_is_not_overwritten(run_cli, tmp_path):
    (tmp_path / "data.txt").write_text(SCORES_CSV)
    assert run_cli("solve", "data.txt", "--y", "1", "-o", "./data.txt").exit_code == 2
    assert (tmp_path / "data.txt").read_text() == SCORES_CSV


def test_excluded_rows_are_reported_on_stderr_and_sheet(run_cli):
    result = run_cli("solve", "-", input="x,y\n1,2\n2,\n3,5\n4,9\n")
    assert "Left out" in result.stderr
    assert "Left out" in result.stdout


def test_example_copy_does_not_overwrite_edits(run_cli, tmp_path):
    assert run_cli("example").stdout.startswith("test_scores")
    assert run_cli("example", "test_scores").exit_code == 0
    assert "55.8136" in run_cli("solve", "test_scores.toml").stdout
    (tmp_path / "test_scores.toml").write_text("mine")
    assert run_cli("example", "test_scores").exit_code == 2
    assert (tmp_path / "test_scores.toml").read_text() == "mine"


def test_wording_can_be_overridden(run_cli, tmp_path):
    (tmp_path / "ours/wording").mkdir(parents=True)
    (tmp_path / "ours/wording/steps.toml").write_text('slope.title = "Gradient"')
    assert "4.  Gradient" in run_cli("solve", "scores.csv", "--y", "1", "--templates", "ours").stdout
    (tmp_path / "ours/wording/steps.toml").write_text('slope.title = "{nothing}"')
    assert "steps.slope.title" in run_cli("solve", "scores.csv", "--y", "1", "--templates", "ours").stderr


def test_help_loads_no_heavy_library():
    imports = run_process("-X", "importtime", "-m", "handcalc", "--help").stderr
    assert "click" in imports
    assert not [name for name in ("sympy", "jinja2", "flask", "weasyprint") if name in imports]


def test_ascii_terminal():
    assert (
        "y-hat = 1 + 3x"
        in run_process("-m", "handcalc", "solve", "--line=y=1+3x", PYTHONIOENCODING="ascii").stdout
    )


def test_completion(run_cli):
    words = {
        "_HANDCALC_COMPLETE": "bash_complete",
        "COMP_WORDS": "handcalc solve --method cov",
        "COMP_CWORD": "3",
    }
    assert run_cli(env=words, prog_name="handcalc").stdout.strip() == "plain,covariance"


def test_python_api(tmp_path):
    solution = handcalc.solve(x=HOURS, y=SCORES, predict=4.5, title="<b>Mine</b>")
    assert solution["slope"].exact == sympy.Rational(SLOPE)
    assert (solution["b1"].shown, float(solution["b1"])) == ("6.4027", pytest.approx(float(SLOPE)))
    assert solution["residual[2]"].exact == sympy.Rational(90 - INTERCEPT - 4 * SLOPE)
    assert solution["r"].exact ** 2 == solution["r2"].exact
    assert "&lt;b&gt;Mine" in solution._repr_html_()
    solution.save(tmp_path / "out.md")
    assert "55.8136" in (tmp_path / "out.md").read_text("utf-8")
    with pytest.raises(KeyError, match="slope"):
        solution["slop"]
    with pytest.raises(handcalc.InputError, match="Did you mean decimals"):
        handcalc.solve(x=HOURS, y=SCORES, decimal=2)
