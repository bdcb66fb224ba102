"""An option on which no step depends is refused by name, unless a stored file sets it."""

import pytest
from support import HOURS, SCORES, compute_textbook_line, flatten_text, list_note_kinds

import handcalc

DATA = {"x": HOURS, "y": SCORES}


@pytest.mark.parametrize(
    ("problem", "option", "value"),
    [
        ({**DATA, "find": "slope"}, "divisor", "n"),
        ({**DATA, "find": "slope"}, "divisor", "n-1"),
        ({"line": "y = 1 + 2x"}, "divisor", "n"),
        ({"given": "r=0.8, sd_x=2, sd_y=5"}, "divisor", "n"),
        ({**DATA, "find": "b1"}, "inference", True),
        ({**DATA, "find": "b1_low"}, "alpha", 0.01),
        ({**DATA, "find": "se_b1"}, "tail", "less"),
        ({**DATA, "find": "p_f"}, "tail", "less"),
        ({**DATA, "find": "t_b1"}, "confidence", 90),
        ({**DATA, "find": "t_r"}, "null_slope", 2),
        ({**DATA, "find": "mean_x"}, "method", "sums"),
        ({"given": "sxx=4, sxy=2", "find": "b1"}, "method", "sums"),
        ({**DATA, "find": "mean_x"}, "model", "exponential"),
        ({**DATA, "find": "sd_y"}, "degree", 2),
        ({**DATA, "find": "spearman"}, "no_intercept", True),
    ],
)
def test_unused_option_is_refused(problem, option, value):
    with pytest.raises(handcalc.InputError, match=f"--{option.replace('_', '-')} has no effect") as error:
        handcalc.solve(**problem, **{option: value})
    assert error.value.option == option


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({**DATA, "divisor": "n"}, "sd_x"),
        ({**DATA, "divisor": "n", "method": "covariance", "find": "slope"}, "cov"),
        ({**DATA, "inference": True, "find": "se_b1"}, "se_b1"),
        ({**DATA, "alpha": 0.01, "find": "p_b1"}, "p_b1"),
        ({**DATA, "tail": "less", "find": "t_b1"}, "t_b1"),
        ({**DATA, "method": "correlation", "find": "r"}, "r"),
        ({**DATA, "model": "power", "log_base": "10", "find": "r"}, "r"),
        ({"given": "r=0.8, sd_x=2, sd_y=5", "method": "correlation", "find": "slope"}, "b1"),
        ({"given": "b0=1, b1=2", "model": "logarithmic", "log_base": "10"}, "b1"),
    ],
)
def test_used_option_is_accepted(options, name):
    assert name in list(handcalc.solve(**options))


def test_stored_file_opens_with_a_note():
    text = 'format = 1\nx = "1 2 4"\ny = "2 3 7"\nfind = ["b1"]\ndivisor = "n"\ninference = true\n'
    file = handcalc.Upload(text.encode(), "problem.toml")
    solution = handcalc.solve(file)
    assert solution["b1"].exact == compute_textbook_line([1, 2, 4], [2, 3, 7])[1]
    assert "unused-option" in list_note_kinds(solution)
    assert "the setting for the divisor and inference" in flatten_text(solution)
    with pytest.raises(handcalc.InputError, match="--divisor has no effect"):
        handcalc.solve(file, divisor="n")


def test_practice_refuses_an_unused_divisor():
    with pytest.raises(handcalc.InputError, match="--divisor has no effect"):
        handcalc.practice(1, 1, kind="mistake", divisor="n")
