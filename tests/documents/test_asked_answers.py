"""A sheet asks for what was requested, and prints none of it."""

import re
from decimal import Decimal

import pytest
from support import flatten_text

import handcalc
from handcalc.api.examples import get_example_path, list_examples
from handcalc.core.blocks import Part, Table
from handcalc.engine.layout_nodes import Number

Y = [3.1, 4.7, 8.3, 12.9, 23.3]
AT_ZERO, AT_ONE = {"x": [0, 1, 2, 4, 7], "y": Y}, {"x": [1, 2, 3, 5, 8], "y": Y}
VARIANTS = [
    *({"method": method} for method in ("deviations", "sums", "z-scores", "matrix")),
    {"model": "exponential"},
    {"model": "exponential", "log_base": "10", "decimals": 2, "round_steps": True},
    {"degree": 2},
    {"no_intercept": True},
    {"line": "y = 2.3 + 2.9x"},
    {"code": "u = 10x"},
    {"inference": True},
]


def find_printed_answers(sheet):
    """Return the numbers that the key finds and that the sheet prints under a column to be filled in."""
    (key,) = sheet.key.to_dict()["problems"]
    results = [step for step in key["steps"] if step["formula"] and step["name"] not in ("n", "df")]
    answers = {abs(Decimal(step["shown"])) for step in results}
    parts = [block for block in sheet._documents[0].blocks if isinstance(block, Part)]
    tables = [block for part in parts for block in part.blocks if isinstance(block, Table)]
    cells = [
        first[0]
        for table in tables
        for first, last in zip(table.rows[0], table.rows[-1], strict=True)
        if first and last and not isinstance(last[0], Number)
    ]
    return answers & {abs(cell.value) for cell in cells if isinstance(cell, Number)}


@pytest.mark.parametrize(
    "options",
    [
        *({**data, **variant} for data in (AT_ZERO, AT_ONE) for variant in VARIANTS),
        {**AT_ONE, "model": "power"},
        {**AT_ONE, "model": "logarithmic"},
        {"x": [[0, 1, 2, 4, 7], [0, 3, 1, 2, 2]], "y": Y, "predict": "0 0"},
    ],
)
def test_first_row_prints_no_answer(options):
    assert not find_printed_answers(handcalc.worksheet(**{"predict": options["x"][0], **options}))


@pytest.mark.parametrize("example", list_examples())
def test_examples_print_no_answer(example):
    assert not find_printed_answers(handcalc.worksheet(get_example_path(example)))


@pytest.mark.parametrize("kind", ["line", "summary", "two-predictors", "inference"])
def test_practice_prints_no_answer(kind):
    assert not find_printed_answers(handcalc.practice(1, 3, kind=kind))


def get_blank_names(sheet):
    return [name for question in sheet.to_dict()["problems"][0]["questions"] for name in question["blanks"]]


def test_requested_column_has_no_worked_cell():
    assert "residual[1]" in get_blank_names(handcalc.worksheet(**AT_ONE, find="residual"))


@pytest.mark.parametrize("guidance", ["guided", "table", "questions"])
def test_one_residual_is_asked_alone(guidance):
    sheet = handcalc.worksheet(**AT_ONE, find="residual[3]", guidance=guidance)
    assert [name for name in get_blank_names(sheet) if name.startswith("residual")] == ["residual[3]"]
    assert "Find the residual in row 3." in flatten_text(sheet)
    assert set(re.findall(r"In row (\d)", flatten_text(sheet.key))) == {"3"}


def test_cell_of_a_column_that_is_added_up_keeps_the_table():
    sheet = handcalc.worksheet(**AT_ONE, find=["residual[3]", "sse"])
    assert {"residual[2]", "residual[3]", "sse"} <= set(get_blank_names(sheet))


def test_inference_sheet_asks_about_its_outlier():
    pack = handcalc.practice(1, 1, kind="inference", outlier=True)
    assert "Is there an outlier" in flatten_text(pack)
    assert flatten_text(pack.key).count("Outlier:") == 1
