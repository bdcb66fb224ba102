"""Several confidence levels in one problem."""

import pytest
import statsmodels.api as sm
from support import HOURS, SCORES, flatten_text

import handcalc

FIT = sm.OLS(SCORES, sm.add_constant(HOURS)).fit()
PROBLEM = {"x": HOURS, "y": SCORES}


@pytest.mark.parametrize("confidence", [[90, 95, 99.5], "90%, 95%, 99.5%", "0.9 0.95 0.995"])
def test_each_level_matches_statsmodels(confidence):
    solution = handcalc.solve(**PROBLEM, confidence=confidence, predict=[2, 4])
    for suffix, alpha in ("", 0.1), ("_95", 0.05), ("_99_5", 0.005):
        limits = [float(solution[f"b1_{end}{suffix}"]) for end in ("low", "high")]
        assert limits == pytest.approx(FIT.conf_int(alpha)[1])
        expected = FIT.get_prediction([1, 4]).summary_frame(alpha)["obs_ci_lower"][0]
        assert float(solution[f"pi_low{suffix}[2]"]) == pytest.approx(expected)
    assert "The 99.5% interval for the slope runs from" in flatten_text(solution)


def test_find_applies_to_every_level():
    problem = PROBLEM | {"confidence": [90, 99], "find": ["b1_low", "b1_high"]}
    assert float(handcalc.solve(**problem)["b1_high_99"]) == pytest.approx(FIT.conf_int(0.01)[1][1])
    assert "Repeat at the 99% level" in flatten_text(handcalc.worksheet(**problem))


def test_work_is_checked_at_its_stated_level():
    limits = "({:.3f}, {:.3f})".format(*FIT.conf_int(0.01)[1])
    work = [f"99% CI for the slope = {limits}", f"90% CI for the slope = {limits}"]
    marks = handcalc.check(**PROBLEM, confidence=[90, 99], work=work).marks
    assert (marks["b1_low_99"].verdict, marks["b1_low"].verdict) == ("correct", "wrong")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (PROBLEM | {"confidence": "90,95"}, "one level or two"),
        ({"topic": "mean", "x": HOURS, "confidence": [90, 95]}, "one --confidence"),
    ],
)
def test_input_errors(options, message):
    with pytest.raises(handcalc.InputError, match=message):
        handcalc.solve(**options)
