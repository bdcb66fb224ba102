"""The marking key: accepted ranges and wrong answers, which must agree with `check`."""

from decimal import Decimal

import pytest
from checking.key_agreement import run_comparison

from handcalc.api.problems import load_problem
from handcalc.checking.marking_key import MarkingKey
from handcalc.documents.key_notes import KeyNotes
from handcalc.render.formats import to_plain_text
from handcalc.topics.registry import TOPIC_NAMES

# Sxx = 42, Sxy = 95 and the means are 4.5 and 14.25, so the slope is 2.26190… and the intercept 4.07142…
LINE = {"x": "1 2 3 4 5 6 7 8", "y": "6 9 11 13 15 18 20 22"}


def build_key(**options):
    return MarkingKey(load_problem(None, options))


def list_wrong_values(entry):
    return {str(wrong.range.value): wrong.cause.id for wrong in entry.wrong_answers}


@pytest.mark.parametrize(
    ("text", "is_accepted"),
    [("2.2619048", True), ("2.262", True), ("2.26", True), ("2.3", True), ("2.28", False), ("2.24", False)],
)
def test_slope_is_accepted_at_any_ordinary_rounding(text, is_accepted):
    assert build_key(**LINE).build_entry("b1").accepts_number(Decimal(text)) == is_accepted


def test_range_holds_the_result_of_working_to_three_figures():
    (accepted,) = build_key(**LINE).build_entry("b0").ranges
    assert (accepted.last, accepted.high) == (Decimal("4.13"), Decimal("4.135"))  # 14.3 - 2.26 * 4.5
    assert Decimal("4.05") < accepted.low < Decimal("4.0714")


def test_wrong_answers_start_with_the_last_step_and_include_earlier_ones():
    key = build_key(**LINE)
    slope, intercept = key.build_entry("b1"), key.build_entry("b0")
    assert next(iter(list_wrong_values(slope).items())) == ("0.442", "upside-down")  # 42/95
    assert next(iter(list_wrong_values(intercept).items())) == ("24.43", "plus-for-minus")
    cause = next(wrong.cause for wrong in intercept.wrong_answers if wrong.range.value == Decimal("12.26"))
    assert to_plain_text(KeyNotes(key).describe_cause(cause, "b0")) == "the fraction is upside down (in b₁)"
    assert cause.step_name == "b1"  # 14.25 - 4.5 * 42/95


def test_exact_total_and_count_have_no_tolerance():
    key = build_key(**LINE, figures=2)
    for label, expected in ("sum_xx", 204), ("n", 8):
        (accepted,) = key.build_entry(label).ranges
        assert accepted.low == accepted.high == expected


def test_exact_answer_allows_for_a_method_that_must_round():
    entry = build_key(x="2 3 4 5 6", y="41 36 33 25 20").build_entry("b1")  # exactly -5.3
    assert entry.accepts_number(Decimal("-5.299"))  # as r * sd_y / sd_x can give
    assert not entry.accepts_number(Decimal("-5.4"))


def test_sample_size_from_a_rounded_critical_value_is_accepted():
    key = build_key(topic="mean", given={"sigma": 10, "margin": 1}, confidence=99, find="n")
    entry = key.build_entry("n")  # the squares of 25.758 and 25.8 are 663.5 and 665.6
    assert [entry.accepts_number(Decimal(count)) for count in (663, 664, 665, 666)] == [
        False,
        True,
        False,
        True,
    ]


def test_cell_has_its_own_entry():
    entry = build_key(**LINE).build_entry("residual[2]")  # 9 - (4.07143 + 2 * 2.26190)
    assert (entry.name, entry.row, entry.shown) == ("residual", 2, Decimal("0.4048"))
    assert list_wrong_values(entry)["-0.405"] == "residual-reversed"


def test_other_divisor_is_a_named_range_unless_the_divisor_is_stated():
    data = {**LINE, "x": "2 4 4 4 5 5 7 9"}  # Sxx = 32
    ranges = build_key(**data).build_entry("sd_x").ranges
    assert [(str(item.value), item.convention) for item in ranges] == [("2.14", ""), ("2", "other-divisor")]
    entry = build_key(**data, divisor="n-1").build_entry("sd_x")
    assert not entry.accepts_number(Decimal("2.00"))
    assert list_wrong_values(entry)["2"] == "other-divisor"


def test_coarse_requested_precision_does_not_widen_the_range():
    entry = build_key(topic="binomial", given={"n": 4, "p": 0.5}, event="X = 2", decimals=1).build_entry(
        "prob"
    )
    assert [entry.accepts_number(Decimal(text)) for text in ("0.375", "0.4", "0.39")] == [True, True, False]


@pytest.mark.parametrize("options", [{}, {"figures": 3}, {"decimals": 2, "round_steps": True}], ids=str)
def test_key_agrees_with_check_in_every_topic(options):
    outcomes = run_comparison(TOPIC_NAMES, 1, seed=7, verbose=True, **options)
    assert all(outcomes.pop("a value 3% outside is wrong"))
    assert all(outcomes.pop("a limit or single value is accepted by check"))
    for measure, results in outcomes.items():
        min_share = 0.6 if "range" in measure else 0.9  # a range cannot read digits, as `check` does
        assert sum(results) >= min_share * len(results), measure
