"""Sheet numbers, names and headings in a class's answers. Expected values come from `statistics`."""

import statistics
import tomllib

import pytest
from support import flatten_text

import handcalc

PACK_TEXT = handcalc.practice(seed=7, roster=["Nguyen, An", "Patel, Raj", "Null, Christopher"]).pack_text


def get_data(sheet):
    problem = tomllib.loads(PACK_TEXT)["problem"][sheet - 1]
    return [list(map(float, problem[name].split())) for name in "xy"]


def format_answers(sheet):
    return "{:.3f},{:.3f}".format(*statistics.linear_regression(*get_data(sheet)))


@pytest.fixture
def grade_answers(tmp_path):
    def grade_text(text):
        (tmp_path / "pack.toml").write_text(PACK_TEXT)
        (tmp_path / "answers.csv").write_text(text)
        return handcalc.check_class(tmp_path / "pack.toml", work=tmp_path / "answers.csv")

    return grade_text


@pytest.mark.parametrize(("sheet", "note"), [(1, "the row says sheet 2"), (2, "as typed")])
def test_answers_decide_between_assigned_and_typed_sheet(grade_answers, sheet, note):
    student = grade_answers(f"Name,Sheet,Slope,Intercept\nAn Nguyen,2,{format_answers(sheet)}").students[0]
    assert (student.sheet, student.score) == (sheet, 2)
    assert note in student.notes[0]


def test_similar_name_is_suggested(grade_answers):
    report = grade_answers(f"Name,Sheet,Slope,Intercept\nChris Null,21,{format_answers(3)}\nZed Quux,,1,2")
    assert "This may be Null, Christopher" in report.students[0].notes[-1]
    assert "This may be" not in " ".join(report.students[1].notes)
    assert "Nguyen, An; Patel, Raj; Null, Christopher" in flatten_text(report.render("text"))


@pytest.mark.parametrize(
    "headings",
    [
        "Corrected slope,Correct intercept",
        "What should the slope be?,The right value of the intercept",
        "Slope (corrected),Intercept after correction",
        "b,a",
    ],
)
def test_headings(grade_answers, headings):
    assert grade_answers(f"Sheet,{headings}\n1,{format_answers(1)}").students[0].score == 2


def test_semicolon_in_a_comma_separated_row(grade_answers):
    report = grade_answers("Sheet,Slope\n3,987.6; 987.6\n")
    assert (report.questions, report.students[0].sheet) == (["Slope"], 3)
