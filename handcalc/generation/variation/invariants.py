"""What a varied problem must have in common with the original."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction

from handcalc.core.model import Model
from handcalc.core.name_resolution import split_index
from handcalc.engine.calculation import Calculation
from handcalc.engine.columns import Column
from handcalc.engine.domains import is_in_domain
from handcalc.engine.evaluation import Value
from handcalc.engine.real import Real
from handcalc.generation.hooks import is_borderline
from handcalc.generation.variation.givens import to_fraction
from handcalc.generation.variation.scalars import find_decimal_unit
from handcalc.generation.variation.spec import KeptNumbers

MAX_SIZE_RATIO = 3  # between two answers from summary figures, and between two odds
TAIL_EXPONENT = 1 / 3
MAX_CORRELATION_CHANGE = 0.1
# Of the unexplained shares 1 - r². The offset allows for the rounding of data that lie close to their line.
MAX_UNEXPLAINED_RATIO, UNEXPLAINED_OFFSET = 2, 0.002
MIN_TIDY_UNIT = Fraction(1, 1000)


@dataclass(frozen=True)
class Target:
    """A problem, and what is asked about it."""

    model: Model
    answer_labels: list[str]  # names, or cells such as residual[3]
    step_names: set[str]  # of the whole working


def compute_value(label: str, calculation: Calculation) -> Value | None:
    """Return the value of a name or a cell, or None if it has none."""
    if calculation.can_plan(label):
        step = calculation.compute_step(label)
        return step.value if step else None
    name, row_number = split_index(label)
    column = compute_value(name, calculation) if row_number else None
    if row_number and isinstance(column, Column) and row_number <= len(column):
        return column[row_number - 1]
    return None


class Invariants:
    def __init__(self, target: Target, kept: KeptNumbers) -> None:
        self._model = model = target.model
        self._spec, self._calculation = model.topic.create_variation_spec(model), model.create_calculation()
        self._tests = [
            test
            for test in model.sheet.tests
            if not {test.statistic, test.p_value}.isdisjoint(target.step_names)
            and self._has_value(test.p_value)
        ]
        names = [
            *self._spec.direction_names,
            *self._spec.tidy_names,
            *model.givens,
            *(test.statistic for test in self._tests),
            *target.answer_labels,
        ]
        values = {name: compute_value(name, self._calculation) for name in names}
        self._numbers = {name: value for name, value in values.items() if isinstance(value, Real)}
        values = {name: compute_value(name, self._calculation) for name in sorted(kept.names)}
        self._kept_numbers = {name: value for name, value in values.items() if isinstance(value, Real)}
        self._pairs = [pair for pair in self._spec.ordered_pairs if all(map(self._has_value, pair))]
        self._traits = self._list_traits(self._calculation)
        self.conclusions = self._list_conclusions(self._calculation)

    def _has_value(self, name: str) -> bool:
        return compute_value(name, self._calculation) is not None

    def _list_traits(self, calculation: Calculation) -> list[Hashable]:
        traits = [_count_sides(*(compute_value(name, calculation) for name in pair)) for pair in self._pairs]
        return [*traits, *(test(calculation) for test in self._spec.conditions)]

    def _list_conclusions(self, calculation: Calculation) -> list[bool | None]:
        """Return for each test whether it rejects, or None if it has no p-value."""
        alpha = Real.from_number(self._model.problem.alpha)
        p_values = (calculation.compute_number(test.p_value) for test in self._tests)
        return [None if p_value is None else p_value < alpha for p_value in p_values]

    def are_kept_by(self, model: Model, reverses_conclusion: bool) -> bool:
        """With `reverses_conclusion`, the first test must decide otherwise, and strengths may differ."""
        calculation = model.create_calculation()
        if any(compute_value(name, calculation) != value for name, value in self._kept_numbers.items()):
            return False
        reverses_conclusion = reverses_conclusion and bool(self._tests)
        for name, old_value in self._numbers.items():
            value = compute_value(name, calculation)
            if not isinstance(value, Real) or not self._has_same_form(name, old_value, value):
                return False
            if not reverses_conclusion and not self._is_similar(name, float(old_value), float(value)):
                return False
        conclusions = self._list_conclusions(calculation)
        p_values = (calculation.compute_number(test.p_value) for test in self._tests)
        if any(p is None or is_borderline(p, model.problem.alpha) for p in p_values):
            return False
        if reverses_conclusion:
            return conclusions[0] != self.conclusions[0]
        return conclusions == self.conclusions and self._list_traits(calculation) == self._traits

    def _has_same_form(self, name: str, old_value: Real, value: Real) -> bool:
        domain = self._model.sheet.get_quantity(name).domain
        if is_in_domain(old_value, domain) != is_in_domain(value, domain):
            return False
        old_unit = find_decimal_unit(to_fraction(old_value)) if name in self._spec.tidy_names else None
        if old_unit and old_unit >= MIN_TIDY_UNIT:
            min_unit = old_unit / 10 if abs(float(old_value)) < 1 else old_unit
            return to_fraction(value) % min_unit == 0
        return True

    def _is_similar(self, name: str, old_value: float, value: float) -> bool:
        quantity = self._model.sheet.get_quantity(name)
        if quantity.role == "p-value":
            return True
        if quantity.domain == "correlation":
            return _is_similar_correlation(old_value, value)
        if quantity.domain == "probability":
            if old_value in (0, 1) or value in (0, 1):
                return value == old_value
            if name in self._spec.direction_names:  # a share of variation
                return _is_similar_correlation(abs(old_value) ** 0.5, abs(value) ** 0.5)
            old_odds, odds = old_value / (1 - old_value), value / (1 - value)
            # Far in a tail, a small change of the figures multiplies the odds.
            max_ratio = max(MAX_SIZE_RATIO, max(old_odds, 1 / old_odds) ** TAIL_EXPONENT)
            return _is_within_ratio(old_odds, odds, max_ratio)
        is_statistic = any(name == test.statistic for test in self._tests)
        is_size_free = self._model.problem.data is not None and name not in self._spec.tidy_names
        if old_value == 0 or is_size_free or is_statistic:
            return old_value == 0 or old_value * value > 0
        return _is_within_ratio(old_value, value, MAX_SIZE_RATIO)


def _count_sides(value: Value | None, reference: Value | None) -> tuple[int, int] | None:
    """Return how many cells of `value` are below `reference`, and how many above."""
    if not isinstance(reference, Real) or not isinstance(value, Real | Column):
        return None
    cells = list(value) if isinstance(value, Column) else [value]
    return sum(cell < reference for cell in cells), sum(reference < cell for cell in cells)


def _is_within_ratio(first: float, second: float, max_ratio: float) -> bool:
    return first * second > 0 and 1 / max_ratio <= second / first <= max_ratio


def _is_similar_correlation(old_value: float, value: float) -> bool:
    if (abs(old_value) == 1) != (abs(value) == 1) or (old_value != 0 and old_value * value <= 0):
        return False
    old_share, share = (1 - r * r + UNEXPLAINED_OFFSET for r in (old_value, value))
    is_near = abs(value - old_value) <= MAX_CORRELATION_CHANGE
    return is_near and _is_within_ratio(old_share, share, MAX_UNEXPLAINED_RATIO)
