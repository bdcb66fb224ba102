"""The test-score example, worked in floats by the textbook's formulas, and ways to check work on it."""

from math import sqrt

from support import HOURS, SCORES

import handcalc

N = len(HOURS)
MEAN_X, MEAN_Y = sum(HOURS) / N, sum(SCORES) / N
DX, DY = [x - MEAN_X for x in HOURS], [y - MEAN_Y for y in SCORES]


def compute_dot_product(us, vs):
    return sum(u * v for u, v in zip(us, vs, strict=True))


SXX, SYY, SXY = compute_dot_product(DX, DX), compute_dot_product(DY, DY), compute_dot_product(DX, DY)
SLOPE = SXY / SXX
INTERCEPT = MEAN_Y - SLOPE * MEAN_X
R = SXY / sqrt(SXX * SYY)
RESIDUALS = [y - INTERCEPT - SLOPE * x for x, y in zip(HOURS, SCORES, strict=True)]
SSE = compute_dot_product(RESIDUALS, RESIDUALS)
S = sqrt(SSE / (N - 2))


def check(work, **options):
    stated = {"x", "data", "given", "line"} & options.keys()
    return handcalc.check(work=work, **({} if stated else {"x": HOURS, "y": SCORES}), **options)


def get_verdicts(work, **options):
    return {name: mark.verdict for name, mark in check(work, **options).marks.items()}


def upload(text, name="work.csv"):
    return handcalc.Upload(text.encode(), name)
