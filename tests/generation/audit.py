"""Checks the invariants of generated regression problems, with exact arithmetic on their printed numbers.

The tests run a few seeds. For more: python tests/generation/audit.py 1000
"""

import sys
from fractions import Fraction

import sympy

from handcalc.api.check import check_problem
from handcalc.api.practice import practice
from handcalc.api.worksheet import get_handouts, list_problems
from handcalc.topics.regression.generation.scenarios import load_scenarios

KINDS = ("line", "summary", "two-predictors", "inference", "mistake")
CORRELATION_BANDS = {"weak": (0, 0.3), "moderate": (0.3, 0.7), "strong": (0.7, 0.99), "mixed": (0, 0.99)}
STORIES = {story.title: story for story in load_scenarios().values()}


def compute_fit(record):
    """Return the means, the coefficients from b0 on, and r²."""
    if record["data"] is None:
        return _compute_fit_from_givens({name: Fraction(text) for name, text in record["given"].items()})
    *xs, ys = ([Fraction(text) for text in column] for column in record["data"].values())
    design, observed = sympy.Matrix([[1, *row] for row in zip(*xs, strict=True)]), sympy.Matrix(ys)
    coefficients = (design.T * design).LUsolve(design.T * observed)
    means = [sum(column) / len(ys) for column in (*xs, ys)]
    sse, sst = sum(e**2 for e in observed - design * coefficients), sum((y - means[-1]) ** 2 for y in ys)
    return means, [Fraction(str(b)) for b in coefficients], 1 - Fraction(str(sse)) / sst


def _compute_fit_from_givens(given):
    if "sum_x" in given:
        means = [given[f"sum_{v}"] / given["n"] for v in "xy"]
        xx, yy, xy = (
            given[f"sum_{u}{v}"] - given[f"sum_{u}"] * given[f"sum_{v}"] / given["n"]
            for u, v in ("xx", "yy", "xy")
        )
    else:
        means = [given["mean_x"], given["mean_y"]]
        if "r" in given:
            xx, yy, xy = given["sd_x"] ** 2, given["sd_y"] ** 2, given["r"] * given["sd_x"] * given["sd_y"]
        else:
            xx, yy, xy = (
                given[n] for n in (("sxx", "syy", "sxy") if "sxx" in given else ("var_x", "var_y", "cov"))
            )
    return means, [means[1] - xy / xx * means[0], xy / xx], xy**2 / (xx * yy)


def collect_answers(sheet, key):
    """Return the value in `key` of every blank of `sheet`."""
    values = {step["name"]: step["shown"] for step in key["steps"]}
    values |= {
        f"{name}[{row}]": cell for name, cells in key["columns"].items() for row, cell in enumerate(cells, 1)
    }
    values["equation"], values["decision"] = key["equation"], key.get("decision")
    return {name: values[name] for question in sheet["questions"] for name in question["blanks"]}


def audit_pack(count, seed, **options):
    pack = practice(count, seed, **options)
    sheets, keys = pack.to_dict()["problems"], pack.key.to_dict()["problems"]
    coefficient_sets = set()
    for handout, problem, sheet, key in zip(
        get_handouts(pack), list_problems(pack), sheets, keys, strict=True
    ):
        means, coefficients, r2 = compute_fit(sheet)
        coefficient_sets.add(tuple(coefficients))
        if options.get("tidy") != "none":
            multipliers = (1, 1) if options.get("tidy") == "whole" else (10, 100)
            assert all((mean * multipliers[0]).denominator == 1 for mean in means)
            assert all((b * multipliers[1]).denominator == 1 for b in coefficients)
        low, high = CORRELATION_BANDS[options.get("strength", "strong")]
        assert low**2 < r2 < high**2
        story = STORIES[sheet["title"]]
        assert (coefficients[1] > 0) == (story.direction == "positive")
        assert options.get("direction", story.direction) == story.direction
        for name, column in (sheet["data"] or {}).items():
            scale = story.y if name == "y" else story.second_predictor.scale if name == "x2" else story.x
            assert all(Fraction(text) / scale.step in scale.ticks for text in column)
            assert len(column) == options.get("points", len(column))
        warnings = [
            note["kind"]
            for note in key["notes"]
            if note["kind"] in ("outlier", "curvature", "extrapolation", "undefined", "impossible-givens")
        ]
        assert warnings == (["outlier"] if options.get("outlier") else [])

        marks = check_problem(problem, collect_answers(sheet, key)).marks
        assert {mark.verdict for mark in marks.values()} == {"correct"}, marks
        if options.get("kind") == "mistake":
            report, mistake = check_problem(problem, sheet["work"]), handout.injected_error
            assert report.first_wrong.partition("[")[0] == mistake.name
            wrong = [mark for mark in report.marks.values() if mark.verdict == "wrong"]
            assert {mark.name.partition("[")[0] for mark in wrong} == {mistake.name}, wrong
            assert mistake.error_variant.id in wrong[0].mistakes, (mistake.error_variant, wrong[0].mistakes)
    assert len(coefficient_sets) == count


if __name__ == "__main__":
    for kind in sys.argv[2:] or KINDS:
        for seed in range(int(sys.argv[1])):
            audit_pack(1, seed, kind=kind)
        print(f"{kind}: every seed passed")
