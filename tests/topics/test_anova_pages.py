"""The groups of an analysis of variance stand side by side in each step."""

import re

import pytest

import handcalc
from handcalc.api.problems import load_problem
from handcalc.core.blocks import Part, Plots, Table
from handcalc.documents.solution import build_solution_document
from handcalc.render.formats import to_plain_text

GROUPS = ["12 15 11 14", "17 19 16 20 18", "13 16 15 12"]


def list_blocks(**options):
    problem = load_problem(None, {"topic": "anova", **options})
    return build_solution_document(problem.topic.create_solved_context(problem)).blocks


def list_parts(**options):
    return [block for block in list_blocks(**options) if isinstance(block, Part)]


def to_texts(row):
    return list(map(to_plain_text, row))


@pytest.mark.parametrize("repeat_count", [1, 3])
def test_step_count_does_not_depend_on_the_groups(repeat_count):
    assert len(list_parts(x=GROUPS * repeat_count)) == 5


def test_squares_of_unequal_groups_share_a_table():
    (table,) = list_parts(x=GROUPS)[1].blocks
    assert to_texts(table.rows[1]) == ["15", "4", "19", "1", "16", "4"]
    assert to_texts(table.rows[4]) == ["", "", "18", "0", "", ""]
    assert to_texts(table.totals)[1::2] == ["10", "10", "10"]


def test_each_group_has_a_box_plot():
    (plots,) = (block for block in list_parts(x=GROUPS)[0].blocks if isinstance(block, Plots))
    boxes = [(min(s.xs), max(s.xs)) for s in plots.plots[0].series if s.kind == "area"]
    assert boxes == [(12.5, 15.5), (16.5, 19.5), (11.5, 14.5)]


def test_summary_figures_have_a_row_for_each_group():
    blocks = list_blocks(given="n1=5, mean1=4.0, sd1=1, n2=6, mean2=7.5, sd2=2", group_name=["Peat", "Coir"])
    table = next(block for block in blocks if isinstance(block, Table))
    assert list(map(to_texts, table.rows)) == [["Peat", "5", "4.0", "1"], ["Coir", "6", "7.5", "2"]]


@pytest.mark.parametrize("guidance", ["guided", "table"])
def test_worksheet_asks_for_each_value_and_prints_no_answer(guidance):
    sheet = handcalc.worksheet(topic="anova", x=GROUPS, guidance=guidance)
    text = sheet.render("text")
    assert re.findall(r"(?m)^([a-z])\. ", text) == list("abcd")
    assert "15.23" not in text and "64.3" not in text
    assert "64.3077" in sheet.key.render("text")
