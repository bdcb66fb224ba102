import pytest

import handcalc

PAPER = handcalc.Upload(
    b'[[question]]\nx = "1 2 6"\npart = [{ find = "mean" }, { text = "Comment." }, { find = "median" }]',
    "paper.toml",
)


def test_classes_of_paper_results_are_exported():
    paper = handcalc.worksheet(PAPER)
    assert type(paper) is handcalc.Paper
    assert type(paper.key) is handcalc.MarkScheme
    assert type(handcalc.solve(PAPER)) is handcalc.PaperSolution
    assert type(handcalc.check(PAPER, work={"1a": "3"})) is handcalc.PaperReport


def test_paper_solution_iterates_over_parts_with_values():
    assert list(handcalc.solve(PAPER)) == ["1a", "1c"]


def test_quantity_rounds_halves_away_from_zero():
    mean = handcalc.solve(x=[0, 0.25], find="mean")["mean"]
    assert (round(mean, 2), round(mean)) == (0.13, 0)
    assert f"{mean:.2f} {mean:.0%} {mean}" == f"0.13 13% {mean!r}"


def test_input_error_is_one_line_in_a_notebook():
    with pytest.raises(handcalc.InputError) as caught:
        handcalc.solve(x=[1, 2], y=[1])
    assert caught.value._render_traceback_() == [f"InputError: {caught.value}"]


def test_topic_sheet_repr_names_the_topic():
    assert repr(handcalc.describe_topic("poisson")) == "<TopicSheet: Poisson distribution>"
