"""What the report says, in item format, and the command."""

import json
import re
from decimal import Decimal
from importlib.resources import files

import pytest
from checking.scores import check
from click.testing import CliRunner
from support import SCORES_CSV, flatten_text

import handcalc
from handcalc.cli import handcalc as command

UPSIDE_DOWN = ["mean_x=4.1875", "mean_y=82.625", "slope=0.156", "intercept=81.97"]
EXAMPLES = sorted(
    str(item) for item in files("handcalc.worked_examples").iterdir() if item.name.endswith(".toml")
)


def test_first_wrong_step_comes_first_with_its_correction():
    text = flatten_text(check(UPSIDE_DOWN))
    parts = [
        "first wrong step is the slope",
        "Sxx/Sxy",
        "upside down",
        "147.0625/22.9688",
        "✗ wrong",
        "→ carried",
    ]
    assert sorted(parts, key=text.index) == parts


def test_rounding_is_explained_with_the_rounded_values():
    text = check("b0=55.72").marks["b0"].text
    assert all(part in text for part in ("82.6", "6.4", "4.2", "you get 55.72", "55.8136"))


def test_a_value_that_the_equation_repeats_is_listed_once():
    assert flatten_text(check(["slope=6.4", "y = 55.8 + 6.4x"])).count("6.4027") == 1


@pytest.mark.parametrize("format", ["text", "markdown", "html", "json"])
def test_hints_contain_no_expected_value(format):
    work = ["x̄ = 4", "sd_y=11.618", "slope = 174.1/23 = 7.57", "b0=50.9", "r=1.2", "e₂=-3", "sse=77.7"]
    answers = ["4.1875", "12.42", "147.0", "22.96", "6.40", "55.81", "0.933", "8.57", "138.2"]

    def list_shown_answers(hints):
        page = re.sub(r"(?s)<style.*?</style>", "", check(work, hints=hints).render(format))
        return [answer for answer in answers if answer in page]

    assert (list_shown_answers(hints=False), list_shown_answers(hints=True)) == (answers, [])


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.rpartition("/")[2])
def test_worked_example_is_correct_and_an_injected_error_is_located(path):
    solved = handcalc.solve(path).to_dict()
    work = {
        step["name"]: step["shown"]
        for step in solved["steps"]
        if step["substitution"] and "xt" not in step["name"]
    }
    assert {mark.verdict for mark in handcalc.check(path, work=work | solved["columns"]).marks.values()} == {
        "correct"
    }
    last = list(work)[-1]
    report = handcalc.check(path, work=work | {last: str(Decimal(work[last]) * Decimal("1.37") + 1)})
    assert report.first_wrong == last
    assert "first wrong step" in flatten_text(report)


@pytest.mark.parametrize(
    ("work", "status"), [(UPSIDE_DOWN[:2], 0), (UPSIDE_DOWN, 1), (["slop=1"], 2), ([], 2)]
)
def test_exit_status(work, status):
    flags = [f"--work={item}" for item in work]
    result = CliRunner().invoke(
        command, ["check", "-", "--y", "Test score", "--format=json", *flags], SCORES_CSV
    )
    assert result.exit_code == status
    if status == 1:
        report = json.loads(result.stdout)
        assert report["first_wrong"] == "b1"
        assert (
            report["marks"][2].items()
            >= {"written": "0.156", "expected": "6.4027", "mistakes": ["upside-down"]}.items()
        )


def test_report_never_overwrites_the_work_file(tmp_path):
    (path := tmp_path / "work.txt").write_text("slope = 6.4")
    with pytest.raises(handcalc.InputError):
        check(path).save(path)
    assert path.read_text() == "slope = 6.4"
