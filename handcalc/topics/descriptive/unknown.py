"""Solves for the letter of --unknown from a given mean, sum, count, median or range."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, pairwise

from handcalc.errors import InputError, format_list
from handcalc.inputs.model import ClassInterval, Problem
from handcalc.inputs.numbers import format_number
from handcalc.topics.linear_unknown import (
    Linear,
    Ratio,
    UnknownEquation,
    build_solution_source,
)

ZERO, ONE = Fraction(0), Fraction(1)


def _combine_terms(terms: Sequence[Linear], factors: Sequence[Fraction | int] | None = None) -> Linear:
    pairs = list(zip(terms, factors or [1] * len(terms), strict=True))
    return Linear(sum((t.constant * k for t, k in pairs), ZERO), sum((t.slope * k for t, k in pairs), ZERO))


def solve_for_unknown(
    problem: Problem, columns: Mapping[str, Sequence[Linear]], name: str, given: Fraction
) -> tuple[Fraction, UnknownEquation]:
    """Return the value of the unknown for which the quantity `name` equals `given`."""
    assert problem.data
    letter, solutions = problem.options["unknown"], {}
    statement = f"{name} = {format_number(given)}"
    for ratio in _iter_ratios(columns, problem.data.inputs["x"][0].classes, name, given):
        constant, slope = _combine_terms([ratio.numerator, ratio.denominator], [1, -given])
        if not slope and not constant:
            raise InputError(f"Many values of {letter} give {statement}: give another figure.", "given")
        if not slope:
            continue
        value = -constant / slope
        is_in_range = (ratio.low is None or ratio.low <= value) and (
            ratio.high is None or value <= ratio.high
        )
        if is_in_range and ratio.denominator.evaluate(value):
            solutions[value] = ratio
    if not solutions:
        raise InputError(f"No value of {letter} gives {statement}: check the data.", "given")
    if len(solutions) > 1:
        values = format_list(map(format_number, sorted(solutions)))
        raise InputError(f"{statement} holds for {letter} = {values}: type the value that fits.", "given")
    ((value, ratio),) = solutions.items()
    frequencies = [cell.evaluate(value) for cell in columns.get("freq", ())]
    if frequencies and (min(frequencies) < 0 or not any(frequencies)):
        message = f"{statement} needs {letter} = {format_number(value)}, but a frequency cannot be negative"
        raise InputError(f"{message}, and they cannot all be 0: check the data.", "given")
    has_whole_terms = all(part.denominator == 1 for cell in columns.get("freq", ()) for part in cell)
    if has_whole_terms and any(frequency.denominator != 1 for frequency in frequencies):
        message = f"{statement} needs {letter} = {float(value):.6g}, but a frequency is a whole number"
        raise InputError(
            f"{message}: if {name} is rounded, type the nearest whole number for {letter}.", "given"
        )
    input_names = tuple(problem.data.symbolic_cells)
    return value, UnknownEquation(
        letter, input_names, name, ratio.to_formula(), build_solution_source(ratio, name)
    )


def _iter_ratios(
    columns: Mapping[str, Sequence[Linear]], classes: Sequence[ClassInterval], name: str, given: Fraction
) -> Iterator[Ratio]:
    values = columns["x"]
    frequencies = columns.get("freq", [Linear(ONE)] * len(values))
    count = _combine_terms(frequencies)
    varying, fixed = (frequencies, values) if any(f.slope for f in frequencies) else (values, frequencies)
    total = _combine_terms(varying, [cell.constant for cell in fixed])
    ratios = {"mean_x": Ratio(total, count), "sum_x": Ratio(total), "n": Ratio(count)}
    if name in ratios:
        yield ratios[name]
    elif name == "median" and classes:
        for interval, frequency in zip(classes, frequencies, strict=True):
            if interval.lower_boundary < given <= interval.upper_boundary:
                below = _combine_terms(
                    frequencies, [int(other.midpoint < interval.midpoint) for other in classes]
                )
                width = interval.upper_boundary - interval.lower_boundary
                factors = [interval.lower_boundary, width / 2, -width]
                yield Ratio(_combine_terms([frequency, count, below], factors), frequency)
    elif name in ("median", "range") and "freq" not in columns:
        yield from _iter_ordered_ratios(values, name)
    else:
        names = "mean_x, sum_x, n" + (
            ", median" if classes else "" if "freq" in columns else ", median, range"
        )
        raise InputError(f"--unknown cannot be found from {name} here: give one of {names}.", "given")


def _iter_ordered_ratios(values: Sequence[Linear], name: str) -> Iterator[Ratio]:
    """Yield the median or the range over each interval in which the order of `values` is fixed."""
    crossings = {
        (second.constant - first.constant) / (first.slope - second.slope)
        for first, second in combinations(values, 2)
        if first.slope != second.slope
    }
    for low, high in pairwise([None, *sorted(crossings), None]):
        interior_point = ZERO
        if low is not None:
            interior_point = low + 1 if high is None else (low + high) / 2
        elif high is not None:
            interior_point = high - 1
        ordered = [cell for _, cell in sorted((cell.evaluate(interior_point), cell) for cell in values)]
        middle, is_odd = divmod(len(ordered), 2)
        if name == "range":
            yield Ratio(_combine_terms([ordered[-1], ordered[0]], [1, -1]), low=low, high=high)
        elif is_odd:
            yield Ratio(ordered[middle], low=low, high=high)
        else:
            yield Ratio(_combine_terms(ordered[middle - 1 : middle + 1]), Linear(Fraction(2)), low, high)
