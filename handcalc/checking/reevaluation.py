"""Evaluates a derivation with the submitted values substituted, under a rounding policy."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from handcalc.checking.rounding_policies import RoundingPolicy
from handcalc.checking.step_plans import DerivationStep
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.columns import Column
from handcalc.engine.evaluation import Value
from handcalc.engine.matrices import Matrix
from handcalc.engine.real import Real, UndefinedError
from handcalc.engine.rounding import Precision, Truncation
from handcalc.engine.rules import Rule

MAX_MANUAL_ROWS = 100  # longer columns are not computed by hand, so their evaluations use up CELL_BUDGET
MAX_MANUAL_ORDER = 10  # likewise for larger square matrices
MATRIX_OPERATION_COST = 5  # of one multiplication of entries, in column cells
CELL_BUDGET = 1_500_000


@dataclass(frozen=True, eq=False)
class ValueOverride:
    """A graded value, which replaces the computed one in later steps."""

    submitted: SubmittedValue
    unrounded_value: Real | None  # the value before it was rounded for writing, if that is known
    verdict: str

    @property
    def is_incorrect(self) -> bool:
        return self.verdict in ("carried", "wrong")

    @cached_property
    def is_rounded(self) -> bool:
        """Whether the student may have used more digits than were submitted."""
        return self.unrounded_value is not None and (
            self.verdict == "rounding" or self.unrounded_value != self.submitted.value
        )

    @cached_property
    def at_hidden_limit(self) -> "tuple[ValueOverride]":
        """The overrides of a scalar with the most that its digits can hide added."""
        return (self.add_offset(self.submitted.max_hidden_amount),)

    def add_offset(self, offset: Real) -> "ValueOverride":
        submitted = self.submitted
        moved = SubmittedValue(submitted.name, submitted.value + offset, None, "", submitted.row)
        return ValueOverride(moved, self.unrounded_value, self.verdict)


OverridesByName: TypeAlias = Mapping[str, tuple[ValueOverride, ...]]  # one for a scalar, one per cell


@dataclass
class CachingEvaluator:
    """Caches each result by the identity of its operands, since most policies agree on most steps."""

    cell_budget: int = CELL_BUDGET
    _results: dict[tuple[Any, ...], Any] = field(default_factory=dict)
    _numbers: dict[tuple[Any, ...], Real] = field(default_factory=dict)
    _operands: list[object] = field(default_factory=list)  # kept alive, so that no identity is reused

    def evaluate_steps(
        self,
        steps: tuple[DerivationStep, ...],
        overrides: OverridesByName,
        values: dict[str, Value],
        policy: RoundingPolicy,
    ) -> bool:
        """Add the result of each of `steps` to `values`. Return False if one is undefined."""
        results, get_value = self._results, values.get
        for name, rounding_class, rule, is_submitted, may_hide_digits in steps:
            precision = policy.get(rounding_class)
            if rule is None:
                value = get_value(name)
            else:
                key = (rule, *map(id, map(get_value, rule.inputs)))
                try:
                    value = results[key]
                except KeyError:
                    value = self._apply_rule(key, rule, values)
            if precision and value is not None:
                value = self.round_value(value, precision)
            if is_submitted:
                value = self._apply_overrides(value, overrides[name], may_hide_digits, precision)
            if value is None:
                return False
            values[name] = value
        return True

    def _cache_result(self, key: tuple[Any, ...], value: Any, *operands: object) -> Any:
        if isinstance(value, Real):
            value = self._numbers.setdefault(value.components, value)
        self._results[key] = value
        self._operands += operands
        return value

    def _consume_budget(self, operands: list[Any], cost: int = 1) -> bool:
        cell_count = 0
        for operand in operands:
            if not isinstance(operand, Real):
                cell_count = max(cell_count, _count_budgeted_cells(operand) * cost)
        if self.cell_budget < cell_count:
            return False
        self.cell_budget -= cell_count
        return True

    def _apply_rule(self, key: tuple[Any, ...], rule: Rule, values: Mapping[str, Value]) -> Any:
        try:
            operands = [values[name] for name in rule.inputs]
        except KeyError:
            return None
        if not self._consume_budget(operands):
            return None
        value = evaluate_rule(rule, values)
        if rule.is_integer and value is not None:
            value = Real.from_number(value.round_to_exponent(0))
        return self._cache_result(key, value, *operands)

    def round_value(self, value: Value, precision: Precision) -> Any:
        key = (id(value), type(precision), precision.decimals, precision.figures)
        if (cached := self._results.get(key)) is not None:
            return cached
        if not self._consume_budget(
            [value], 50 if precision.figures or isinstance(precision, Truncation) else 2
        ):
            return None
        rounded = precision.round_value(value)
        # An unchanged column keeps its identity, so that later steps hit the cache.
        is_unchanged = (
            isinstance(value, Column) and isinstance(rounded, Column) and _are_equal(value, rounded)
        )
        return self._cache_result(key, value if is_unchanged else rounded, value)

    def _apply_overrides(
        self,
        value: Value | None,
        overrides: tuple[ValueOverride, ...],
        may_hide_digits: bool,
        precision: Precision | None,
    ) -> Any:
        if not may_hide_digits and overrides[0].submitted.row is None:
            return overrides[0].submitted.value
        key = (id(value), id(overrides), may_hide_digits, id(precision))
        if (cached := self._results.get(key)) is not None:
            return cached
        if overrides[0].submitted.row is None:
            assert value is None or isinstance(value, Real)
            overridden: Value | None = self._select_operand_value(
                value, overrides[0], may_hide_digits, precision
            )
        elif isinstance(value, Column) and self._consume_budget(
            [value], 2 + 20 * len(overrides) // len(value)
        ):
            indexes = [(override.submitted.row or 0) - 1 for override in overrides]
            cells = (
                self._select_operand_value(value[index], override, may_hide_digits, precision)
                for index, override in zip(indexes, overrides, strict=True)
            )
            overridden = replace_cells(value, dict(zip(indexes, cells, strict=True)))
        else:
            return None
        return self._cache_result(key, overridden, value, overrides, precision)

    def _select_operand_value(
        self,
        computed: Real | None,
        override: ValueOverride,
        may_hide_digits: bool,
        precision: Precision | None,
    ) -> Real:
        """Return the submitted value or, if `may_hide_digits`, a longer value that rounds to it."""
        if may_hide_digits:
            unrounded_value = (
                self.round_value(override.unrounded_value, precision)
                if override.unrounded_value and precision
                else override.unrounded_value
            )
            for value in computed, unrounded_value:
                if value is not None and override.submitted.matches_with_trailing_zeros(
                    value, allow_truncation=True
                ):
                    return value
        return override.submitted.value


def _count_budgeted_cells(value: Value) -> int:
    """Return the cost of one operation on `value` in column cells, or 0 if it is of manual size."""
    if isinstance(value, Column) and len(value) > MAX_MANUAL_ROWS:
        return len(value)
    if isinstance(value, Matrix) and min(len(value.rows), len(value.rows[0])) > MAX_MANUAL_ORDER:
        return len(value.rows) ** 3 * MATRIX_OPERATION_COST
    return 0


def evaluate_rule(rule: Rule, values: Mapping[str, Value]) -> Any:
    """Return the value of `rule`, for an inverse rule the root that fits `values`, or None if undefined."""
    try:
        return rule.evaluate(values).value
    except UndefinedError:
        return None


def _are_equal(column: Column, rounded: Column) -> bool:
    pairs = zip(rounded.numerators, column.numerators, strict=True)
    return column.is_rational and all(
        new * column.denominator == old * rounded.denominator for new, old in pairs
    )


def replace_cells(column: Column, cells: Mapping[int, Real]) -> Column:
    """Return `column` with the values of `cells`, which is keyed by index."""
    if all(column[index] == cell for index, cell in cells.items()):
        return column
    new_cells = Column.from_values(cells.values())
    kept_numerators, new_numerators = list(column.numerators), [0] * len(column)
    for index, numerator in zip(cells, new_cells.numerators, strict=True):
        kept_numerators[index], new_numerators[index] = 0, numerator
    replacement = Column(new_numerators, new_cells.denominator, is_exact=new_cells.is_exact)
    if len(cells) == len(column):
        return replacement
    return Column(kept_numerators, column.denominator, column.radicand, column.is_exact) + replacement
