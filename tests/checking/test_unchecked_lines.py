"""A line that cannot be read is listed as not checked, and the rest is marked."""

import json

import pytest
from checking.scores import check, get_verdicts, upload
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from support import HOURS, SCORES

from handcalc import InputError
from handcalc.cli import check as check_command

UNREADABLE_LINES = [
    "H0: β = 0",
    "H₀: b1 = 0",
    "H1: ρ > 0",
    "For each extra hour, the score rises by 6.4 points.",
    "Since p < 0.05, the line is useful.",
    "Under the null hypothesis, b1 = 0",
    "β1 = 0",
    "r = 1 means perfect correlation",
    "The line fits well.",
    "We have 2 variables here",
    "let x = hours",
    "r = ?",
    "r = NA",
    "slop = 6.4",
    "intercept = fifty",
    "r = 1/0",
    "r = #DIV/0!",
    "residual[9] = 1",
    "y (smoothed) = 1 2 3 4 5 6 7 8",
    "y - 82.6 = 6.4(4.5 - 4.2)",
    "90% CI for the slope = (4.46, 8.35)",
]
TABLE = "x,y,xy\n" + "".join(f"{x},{y},{x * y:g}\n" for x, y in zip(HOURS, SCORES, strict=True))


@pytest.mark.parametrize("line", UNREADABLE_LINES)
def test_unreadable_line_is_listed_and_the_rest_is_marked(line):
    report = check(f"slope = 6.4\n{line}\nintercept = 55.8")
    assert {name: mark.verdict for name, mark in report.marks.items()} == {"b1": "correct", "b0": "correct"}
    assert [item.text for item in report.not_checked] == [line]


@settings(max_examples=30)
@given(*[st.lists(st.sampled_from(UNREADABLE_LINES), max_size=3)] * 2)
def test_unreadable_lines_do_not_change_the_marks_of_a_table(lines_above, lines_below):
    report = check(upload("\n".join([*lines_above, TABLE, *lines_below])))
    assert [mark.verdict for mark in report.marks.values()] == ["correct"] * len(HOURS)
    assert sorted(item.text for item in report.not_checked) == sorted([*lines_above, *lines_below])


@pytest.mark.parametrize(
    ("text", "expected_reason"),
    [
        ("slope = 6.4\nslop 3", "'slop' is not a quantity"),
        ("name,value\nmean_x,four\nslope,6.4", "'four', written for mean_x"),
        ("slope,6.4\nintercept,#DIV/0!", "spreadsheet error"),
        ("slope = 6.4\n" + TABLE.replace("xy", "product"), "'product' is not a quantity"),
        ("slope = 6.4\n" + TABLE + "1,2,2\n" * 3, "has 11 rows"),
        (TABLE.replace("\n4,90", "\n#DIV/0!,90"), "#DIV/0!, written for x[2]"),
    ],
)
def test_unreadable_part_of_a_table_is_listed(text, expected_reason):
    report = check(upload(text))
    assert {mark.verdict for mark in report.marks.values()} == {"correct"}
    (item,) = report.not_checked
    assert expected_reason in item.reason


@pytest.mark.parametrize("output_format", ["text", "markdown", "html"])
@pytest.mark.parametrize("hints", [False, True])
def test_each_format_lists_unchecked_lines(output_format, hints):
    output = check(["slope = 6.4", "H0: β = 0"], hints=hints).render(output_format)
    assert "Not checked" in output and "H0: β = 0" in output and "was not checked" in output


def test_unchecked_text_is_escaped():
    assert "<script>" not in check(["slope = 6.4", "<script>x</script> = 1"]).render("html")


def test_command_lists_unchecked_lines_in_json_and_exits_0():
    arguments = ["--x=1 2 3", "--y=1 3 4", "--work=slope=1.5", "--work=H0: b = 0", "--format=json"]
    result = CliRunner().invoke(check_command.command, arguments)
    assert result.exit_code == 0 and "Not checked: 'H0: b = 0'" in result.stderr
    assert [item["text"] for item in json.loads(result.stdout)["not_checked"]] == ["H0: b = 0"]


def test_work_without_a_readable_line_is_refused():
    with pytest.raises(InputError, match="Did you mean slope"):
        check("H0: β = 0\nslop = 6.4")


def test_sentence_that_states_a_value_is_marked():
    assert get_verdicts(upload("The slope is 6.4.\nThe intercept is 50.")) == {"b1": "correct", "b0": "wrong"}


def test_comment_after_a_value_is_listed():
    report = check("r = 0.93, a strong positive correlation")
    assert report.marks["r"].verdict == "correct"
    assert [item.text for item in report.not_checked] == ["a strong positive correlation"]
