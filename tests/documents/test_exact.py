"""--exact, and totals under --figures. Expected forms come from SymPy or from fractions."""

import random
from fractions import Fraction

import pytest
import sympy

import handcalc
from handcalc.engine.exact_forms import to_simplest_form
from handcalc.engine.layout import format_calculator_syntax
from handcalc.engine.real import Real

DATA = {"x": "1 2 4", "y": "2 3 8"}  # Sxx = 14/3, Syy = 62/3, Sxy = 29/3


def render_text(document):
    return " ".join(document.render("text").replace("│", " ").split())


def test_simplest_form_equals_sympy_radical():
    rng = random.Random(1)
    for _ in range(200):
        square, sign = Fraction(rng.randint(1, 5000), rng.randint(1, 5000)), rng.choice([1, -1])
        form = to_simplest_form(Real.from_number(square).sqrt() * Real.from_number(sign))
        assert format_calculator_syntax(form) == str(sign * sympy.sqrt(sympy.Rational(square)))


@pytest.mark.parametrize("value", [Real.from_number(2).ln(), Real.from_number(1, 10**12 + 1)])
def test_approximate_or_long_value_has_no_form(value):
    assert to_simplest_form(value) is None


@pytest.mark.parametrize(
    "expected",
    [
        "(29/3) / (14/3) = 29/14 ≈ 2.0714",
        "13/3 − (29/14) × (7/3) = −1/2 = −0.5",
        "29√217/434 ≈ 0.9843",
        "1 1 2 −4/3 −7/3 28/9 16/9 49/9",
    ],
)
def test_solution_prints_exact_forms(expected):
    assert expected.replace(" ", "") in render_text(handcalc.solve(**DATA, exact=True)).replace(" ", "")


def test_declared_topic_prints_surd():
    assert "= √21/3 ≈ 1.5275" in render_text(handcalc.solve(topic="mean", x="1 2 4", exact=True))


def test_json_is_unchanged():
    assert handcalc.solve(**DATA, exact=True).render("json") == handcalc.solve(**DATA).render("json")


def test_round_steps_is_rejected():
    with pytest.raises(handcalc.InputError, match="--exact cannot be combined with --round-steps"):
        handcalc.solve(**DATA, exact=True, round_steps=True)


def test_check_accepts_exact_answers():
    report = handcalc.check(**DATA, exact=True, work="b1 = 29/14\nb0 = -1/2\nr = 29√217/434")
    assert report.render("json").count('"verdict": "correct"') == 3


@pytest.mark.parametrize("method", ["deviations", "corrected-sums"])
def test_short_total_is_not_rounded_to_figures(method):
    # Sxy = Σ(x − x̄)y = −30·200 − 15·350 + 45·609 = 16155
    text = render_text(handcalc.solve(x="110 125 140 185", y="200 350 420 609", figures=3, method=method))
    assert "= 16155 " in text
    assert "16200" not in text
