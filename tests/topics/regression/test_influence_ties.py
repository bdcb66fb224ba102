"""Rows with equal Cook's distances are reported together."""

from support import flatten_text

import handcalc


def test_tied_rows_are_all_named():
    # The end rows have residual 5 and leverage 13/28, and MSE = 16.8: D = 25 × 13 × 28/(2 × 16.8 × 15²).
    text = flatten_text(handcalc.solve(x=[1, 2, 3, 4, 5, 6, 7], y=[1, 4, 9, 16, 25, 36, 49]))
    assert "rows 1 and 7 have the most influence" in text
