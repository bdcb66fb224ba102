"""Routes to the right answer that share no code with the engine."""

import os
import re
import shutil
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction
from unicodedata import normalize

import mpmath
import pytest

HOURS = [6, 4, 5, 5, 4, 3, 0.5, 6]
SCORES = [95, 90, 89, 82, 80, 70, 60, 95]
SCORES_CSV = "Test score,Hours\n" + "".join(f"{y},{x}\n" for x, y in zip(HOURS, SCORES, strict=True))


def compute_textbook_line(xs, ys):
    """The intercept and slope, as fractions."""
    xs, ys = ([Fraction(str(value)) for value in values] for values in (xs, ys))
    n = len(xs)
    top = n * sum(x * y for x, y in zip(xs, ys, strict=True)) - sum(xs) * sum(ys)
    slope = top / (n * sum(x * x for x in xs) - sum(xs) ** 2)
    return (sum(ys) - slope * sum(xs)) / n, slope


def evaluate_printed_line(line, **variables):
    """What a calculator of very many digits shows for one of our own printed lines."""
    with mpmath.workdps(400):
        source = re.sub(r"(?<![\w.])\d[\d.]*(e-?\d+)?", r"number('\g<0>')", line).replace("^", "**")
        keys = {name: getattr(mpmath, name) for name in ("sqrt", "ln", "log10", "exp", "ceil")}
        keys |= {"comb": mpmath.binomial, "factorial": mpmath.factorial, "pi": mpmath.pi}
        values = {name: mpmath.mpf(str(value)) for name, value in variables.items()}
        return Decimal(mpmath.nstr(eval(source, {"number": mpmath.mpf, **keys, **values}), 350))


def rounds_to(value, shown):
    with localcontext(prec=900):
        return value.quantize(Decimal(shown), ROUND_HALF_UP) == Decimal(shown)


def list_irreproducible_steps(solution):
    steps = solution.to_dict()["steps"]
    assert steps
    return [
        step
        for step in steps
        if not rounds_to(Decimal(step["value"]), step["shown"])
        or (
            step["substitution"] and not rounds_to(evaluate_printed_line(step["substitution"]), step["shown"])
        )
    ]


def flatten_text(result):
    """The text format without its line breaks."""
    return " ".join(normalize("NFC", str(result)).replace("│", " ").replace("\n!", " ").split())


def list_note_kinds(solution):
    return {kind for kind, _ in solution.notes}


def find_converter(name):
    """Return the path of the program `name`. Without it, skip, or fail if HANDCALC_REQUIRE_CONVERTERS=1."""
    path = shutil.which(name)
    if path is None:
        report = pytest.fail if os.environ.get("HANDCALC_REQUIRE_CONVERTERS") == "1" else pytest.skip
        report(f"{name} is not installed, and this test reads the output back with it")
    return path
