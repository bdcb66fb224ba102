"""The verdicts and notes that the server returns for Check my work."""

import re
from decimal import Decimal

import pytest
from support import HOURS, SCORES
from web.helpers import HtmlPage, build_table_fields

import handcalc

START_EXAMPLE = {"example": "test_scores"}
SMALL_TABLE = build_table_fields([3, 3, 7, 12, 14, 15], [101, 140, 140, 211, 150, 191])  # ȳ = 155.5
# One example for each shape of worksheet.
EXAMPLES = ["test_scores", "anova_table", "exponential", "matrix_form", "rank_correlation", "two_lines"]


@pytest.fixture
def submit_work(client):
    def submit_work(problem_fields, values):
        response = client.post(
            "/check", data=problem_fields | {f"work.{name}": values[name] for name in values}
        )
        assert response.status_code == 200
        return HtmlPage(response.text)

    return submit_work


def get_verdict(page, name):
    return page[f"mark-work.{name}"].rpartition(" ")[2]


def list_notes(page, verdict):
    classes = ((attributes.get("id"), attributes.get("class", "").split()) for _, attributes in page.elements)
    return [page[element_id] for element_id, names in classes if {"note", verdict} <= set(names)]


@pytest.mark.parametrize(
    ("name", "text"), [("b1", "147.1/23"), ("b1", "23/147.1"), ("b0", "82.625 - 6.4027*4.1875")]
)
def test_arithmetic_gets_the_verdict_of_the_command(submit_work, name, text):
    expected = handcalc.check(x=HOURS, y=SCORES, work={name: text}).marks[name].verdict
    assert get_verdict(submit_work(START_EXAMPLE, {name: text}), name) == expected


def test_wrong_operand_is_reported_at_its_box(submit_work):
    page = submit_work(START_EXAMPLE, {"b1": "174.0625/22.96875"})
    assert (get_verdict(page, "b1"), get_verdict(page, "sxy")) == ("wrong", "")
    assert "174.0625" in page["note-work.b1"]


@pytest.mark.parametrize("example", EXAMPLES)
def test_arithmetic_in_any_box_is_graded(submit_work, example):
    elements = submit_work({"example": example}, {}).elements
    boxes = [attributes["id"] for _, attributes in elements if "enterkeyhint" in attributes]
    names = [box.removeprefix("work.") for box in boxes if not re.search(r"equation|\[([3-9]|\d\d+)\]", box)]
    page = submit_work({"example": example}, dict.fromkeys(names, "147.1/23"))
    assert names
    assert {get_verdict(page, name) for name in names} <= {"correct", "rounding", "carried", "wrong"}


def test_every_wrong_cell_of_a_column_gets_a_hint(submit_work):
    page = submit_work(SMALL_TABLE, {"dy[2]": "15.5", "dy[3]": "15.5", "dy[4]": "87.1", "dy[6]": "-35.5"})
    sign_note, other_note = list_notes(page, "wrong")
    assert re.search(r"row 2: you wrote 15\.5.*rows 3 and 6", sign_note, re.S)
    assert "row 4: you wrote 87.1" in other_note
    assert "35.5" in page["answer-work.dy[2]"]


@pytest.mark.parametrize(("text", "expected"), [("0.05 < p < 0.10", "correct"), ("0.01 < p < 0.02", "wrong")])
def test_p_value_may_be_a_range(submit_work, text, expected):
    # t = 2.28 with 4 df, between the table's 2.132 and 2.776.
    assert get_verdict(submit_work(SMALL_TABLE | {"inference": "on"}, {"p_b1": text}), "p_b1") == expected


def test_notes_use_symbols_and_not_identifiers(submit_work):
    values = {"sum_x": "NA", "sum_y": "lots", "dx[2]": "1/0", "t_crit": "(2", "b1_low": "3 ± 2"}
    values |= {"mean_y": "987.6", "ci_low": "-987.6", "b1_high": "987.6"}
    page = submit_work({"example": "inference"}, values)
    assert "leave the box empty" in page["note-work.sum_x"]
    assert re.findall(r"\w+_\w+|--\w+|\w+\[\d\]|:lower|:upper", page["result"]) == []


def test_values_with_the_same_remark_share_one_note(submit_work):
    mean_x, mean_y = Decimal("4.2"), Decimal("82.6")
    values = {"mean_x": str(mean_x), "mean_y": str(mean_y)}
    for row in range(2, 9):
        dx, dy = Decimal(str(HOURS[row - 1])) - mean_x, SCORES[row - 1] - mean_y
        values |= {f"dy2[{row}]": str(dy * dy), f"dxdy[{row}]": str(dx * dy)}
    page = submit_work(START_EXAMPLE, values)
    for column in ("dy2", "dxdy"):
        assert "rounding" in [get_verdict(page, f"{column}[{row}]") for row in range(2, 9)]
    assert len(list_notes(page, "rounding")) == 1


def test_summary_names_a_subscripted_quantity_in_words(submit_work):
    page = submit_work({"example": "inference"}, {"t_crit": "9.1"})
    assert page.summary == "First wrong step: the critical value of t."
