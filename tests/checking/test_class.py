"""From a pack, through answers as forms export them, to the gradebook."""

import csv
import tomllib
from io import StringIO

import pandas as pd
import pytest
from checking.scores import upload
from click.testing import CliRunner
from support import compute_textbook_line, flatten_text

import handcalc
from handcalc.cli import handcalc as command

NAMES = ["Ana Núñez", "Bo Li", "=SUM(A1)", "Cy Young", "Dee Dee"]


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    directory = tmp_path_factory.mktemp("class")
    (directory / "names.txt").write_text("\n".join(NAMES), "utf-8")
    flags = ["--roster", directory / "names.txt", "--seed", 7, "--save", directory / "pack.toml"]
    assert CliRunner().invoke(command, ["practice", *map(str, flags)]).exit_code == 0
    return directory / "pack.toml"


def compute_answers(pack, sheet, is_slope_inverted=False):
    """Return the slope and the intercept."""
    problem = tomllib.loads(pack.read_text("utf-8"))["problem"][sheet - 1]
    xs, ys = (list(map(float, problem[each].split())) for each in "xy")
    slope = float(compute_textbook_line(xs, ys)[1])
    slope = round(1 / slope if is_slope_inverted else slope, 3)
    return [f"{slope:.3f}", f"{(sum(ys) - slope * sum(xs)) / len(xs):.2f}"]


def format_csv(rows, **dialect):
    stream = StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def build_google_form(pack):
    questions = ["(c) What is the slope of the line? (2 d.p.)", "(c) Find the intercept, b0", "Was it hard?"]
    return [
        ["Timestamp", "Email Address", "What is your name?", "Sheet number", *questions],
        ["2027/01/04 9:00:01 AM GMT", "ana@example.org", "nunez, ana", "1", *compute_answers(pack, 1), "no"],
        ["2027/01/04 9:01:01 AM GMT", "bo@example.org", "Bo Li", "2", "1", "1", "yes"],
        ["2027/01/04 9:02:01 AM GMT", "bo@example.org", "Bo Li", "2", *compute_answers(pack, 2, True), "yes"],
        [
            "2027/01/04 9:03:01 AM GMT",
            "s@example.org",
            "=SUM(A1)",
            "Sheet 3",
            compute_answers(pack, 3)[0],
            "dunno",
            "",
        ],
        ["2027/01/04 9:04:01 AM GMT", "z@example.org", "Zed", "17", "1", "1", ""],
    ]


def test_the_command_writes_a_gradebook_and_feedback(pack, tmp_path):
    paths = [tmp_path / name for name in ("answers.csv", "gradebook.csv", "feedback.txt")]
    paths[0].write_text(format_csv(build_google_form(pack), quoting=csv.QUOTE_ALL), "utf-8")
    flags = ["check", pack, "--work", paths[0], "-o", paths[1], "-o", paths[2]]
    result = CliRunner().invoke(command, list(map(str, flags)))
    assert result.exit_code == 1
    assert all(words in result.stderr for words in ("Was it hard?", "dunno", "more than once", "“17”"))

    rows = list(csv.DictReader(paths[1].read_text("utf-8-sig").splitlines()))
    assert [(row["student"], row["status"], row["score"]) for row in rows] == [
        ("Ana Núñez", "marked", "2"),
        ("Bo Li", "marked", "1"),
        ("'=SUM(A1)", "marked", "1"),
        ("Zed", "unmarked", ""),
        ("Cy Young", "absent", ""),
        ("Dee Dee", "absent", ""),
    ]
    assert (rows[1]["mistakes"], rows[1]["follow_through"]) == (
        "b1: upside-down",
        "(c) Find the intercept, b0",
    )

    feedback = flatten_text(paths[2].read_text("utf-8"))
    assert feedback.count("Feedback for") == 3
    assert "1 student, in the slope, b₁: the fraction is upside down. (Bo Li)" in feedback
    assert "No answers from Cy Young and Dee Dee" in feedback


def test_a_microsoft_form_as_a_workbook(pack, tmp_path):
    head = [
        "ID",
        "Start time",
        "Completion time",
        "Email",
        "Name",
        "Total points",
        "Slope",
        "Points - Slope",
        "Intercept",
    ]
    rows = [
        [
            sheet,
            pd.Timestamp(2027, 1, 4),
            pd.Timestamp(2027, 1, 4),
            "anonymous",
            name,
            None,
            slope,
            None,
            intercept,
        ]
        for sheet, name in enumerate(NAMES[:2], 1)
        for slope, intercept in [map(float, compute_answers(pack, sheet))]
    ]
    pd.DataFrame(rows, columns=head).to_excel(tmp_path / "form.xlsx", index=False)
    report = handcalc.check_class(pack, work=tmp_path / "form.xlsx")
    assert (report.questions, report.warnings) == (["Slope", "Intercept"], [])
    assert [student.score for student in report.students] == [2, 2, None, None, None]


def test_a_spreadsheet_with_a_title_and_decimal_commas(pack):
    rows = [
        [sheet, "y = {1} + {0}x".format(*compute_answers(pack, sheet, sheet > 2))] for sheet in range(1, 6)
    ]
    text = format_csv([["Homework 3"], [], ["Sheet", "Equation"], *rows], delimiter=";").replace(".", ",")
    marked = handcalc.check_class(pack, work=upload(text)).to_dict()
    assert [(each["student"], each["score"]) for each in marked["students"]] == list(
        zip(NAMES, [1, 1, 0, 0, 0], strict=True)
    )
    assert marked["mistakes"] == [{"name": "b1", "mistake": "upside-down", "students": 3}]


def test_hints_reach_the_feedback_pages(pack):
    work, expected_slope = (
        upload(format_csv(build_google_form(pack)[::3])),
        f"{float(compute_answers(pack, 2)[1]):g}",
    )
    assert [expected_slope in str(handcalc.check_class(pack, work=work, hints=h)) for h in (False, True)] == [
        True,
        False,
    ]


def test_one_student_is_checked_with_pick(pack):
    slope, intercept = compute_answers(pack, 2, True)
    assert handcalc.check(pack, pick=2, work={"b1": slope, "b0": intercept}).marks["b0"].verdict == "carried"


@pytest.mark.parametrize(
    ("text", "words"), [("slope,r\n1,1", "Sheet or Name"), ("Name,Q1\nBo Li,1", "names a quantity")]
)
def test_answers_that_cannot_be_marked(pack, text, words):
    with pytest.raises(handcalc.InputError, match=words):
        handcalc.check_class(pack, work=upload(text))
