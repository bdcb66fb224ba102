"""An unrelated wrong value does not let unwritten rounding excuse more than it does alone."""

import pytest

import handcalc

PROBLEM = {"x": "1 2 3 4 5 6", "y": "14 19 21 28 30 37", "figures": 3}


@pytest.mark.parametrize("earlier_lines", [[], ["y = 4.43 + 9.33x"]])
def test_wrong_formula_is_not_excused_as_rounding(earlier_lines):
    # r² = 77.5² / (17.5 · 350.83) = 0.978, and r = 0.989.
    mark = handcalc.check(work=[*earlier_lines, "r = 0.978"], **PROBLEM).marks["r"]
    assert mark.verdict == "wrong"
    assert mark.mistakes
