"""Given lines in logarithms."""

from math import exp, log

import pytest
from support import flatten_text, list_irreproducible_steps

import handcalc


@pytest.mark.parametrize(
    ("options", "expected", "phrase"),
    [
        ({"line": "ln(pay) = 1.2 + 0.07 years"}, exp(1.2 + 0.07 * 8), "rises by about 7%"),
        ({"line": "ln(pay) = 1.2 + 0.07 years"}, exp(1.2 + 0.07 * 8), "gives about 7.2508%"),
        (
            {"line": "ln q = 4 - 1.3 ln p"},
            exp(4) * 8**-1.3,
            "1% in p, the predicted value of q falls by about 1.3%",
        ),
        ({"line": "y = 5 + 40 ln(x)"}, 5 + 40 * log(8), "rises by about 0.4"),
        ({"line": "log10(y) = 0.5 + 0.1x"}, 10**1.3, "rises by about 25.8925%"),
        ({"line": "lg y = 0.5 + 0.1x"}, 10**1.3, "rises by about 25.8925%"),
        ({"line": "log y = 0.5 + 0.1x", "log_base": "e"}, exp(1.3), "rises by about 10%"),
        (
            {"line": "ln(price) = 2 + 0.6 ln(area) - 0.02 age", "predict": "8 10"},
            exp(2 + 0.6 * log(8) - 0.2),
            "in age, the predicted value of price falls by about 2%",
        ),
    ],
)
def test_prediction_and_reading(options, expected, phrase):
    problem = {"predict": 8} | options
    solution = handcalc.solve(**problem)
    assert float(solution["pred"]) == pytest.approx(expected)
    assert phrase in flatten_text(solution)
    assert not list_irreproducible_steps(solution)
    assert "Interpret" in flatten_text(handcalc.worksheet(**problem))


@pytest.mark.parametrize("percent", ["7.25", "7"])
def test_both_percentages_are_accepted(percent):
    work = {"percent change": percent, "pred": "1.76"}
    marks = handcalc.check(line="ln y = 1.2 + 0.07x", predict=8, work=work).marks
    assert marks["percent_change"].verdict == "correct"
    assert "not-transformed-back" in marks["pred"].mistakes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"line": "log y = 1 + 2x"}, "base e"),
        ({"line": "ln y = 1 + 2 log10(x)"}, "one base"),
        ({"line": "y = 1 + x + 2 ln x"}, "not linear"),
        ({"line": "ln y = 1 + 2x", "x": [1, 2], "y": [3, 4]}, "use --model"),
        ({"line": "y = 1 + ln a + c", "predict": "0 1"}, "no logarithm"),
    ],
)
def test_input_errors(options, message):
    with pytest.raises(handcalc.InputError, match=message):
        handcalc.solve(**options)
