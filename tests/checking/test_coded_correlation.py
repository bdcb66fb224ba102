"""The correlation under a code that reverses one variable."""

import statistics

import pytest

import handcalc


@pytest.mark.parametrize(("sign", "name"), [(1, "decoded_r"), (-1, "r")])
def test_sign_selects_the_coded_or_decoded_correlation(sign, name):
    xs, ys = [10, 20, 30, 50], [105, 115, 120, 140]
    work = f"r = {sign * statistics.correlation(xs, ys):.4f}"
    assert handcalc.check(x=xs, y=ys, code="u=(50-x)/10", work=work).marks[name].verdict == "correct"
