import tomllib
from collections import Counter
from fractions import Fraction

import handcalc

SHEET = """
format = 1
title = "Growth"

[quantity]
principal = { practice = { range = [500, 5000], step = 100 } }
rate = { practice = { range = [2, 9] } }
years = { practice = { range = [2, 8] } }
amount = { formula = "FORMULA" }
"""


def draw_givens(formula, count, **options):
    pack = handcalc.practice(count, topic=SHEET.replace("FORMULA", formula), seed=1, **options)
    return [problem["given"] for problem in tomllib.loads(pack.pack_text)["problem"]]


def test_tidy_results_do_not_narrow_the_range_of_an_exponent():
    counts = Counter(int(given["years"]) for given in draw_givens("principal*(1 + rate/100)^years", 56))
    assert sorted(counts) == list(range(2, 9))
    assert max(counts.values()) <= 16  # twice the expected count


def test_given_with_most_values_is_redrawn_for_a_tidy_result():
    givens = draw_givens("principal/years + rate", 28)
    assert any(int(given["years"]) == 7 for given in givens)
    tidy_count = sum(int(given["principal"]) * 100 % int(given["years"]) == 0 for given in givens)
    assert tidy_count >= 27


def test_tidy_whole_always_gives_whole_results():
    givens = draw_givens("principal/years + rate", 10, tidy="whole")
    assert all(Fraction(int(given["principal"]), int(given["years"])).denominator == 1 for given in givens)
