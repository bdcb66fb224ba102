"""A regression problem as the engine needs it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from handcalc.core.formula_sheet import HypothesisTestSpec
from handcalc.core.model import Model
from handcalc.core.name_resolution import list_index_suffixes, split_index
from handcalc.engine.columns import Column
from handcalc.engine.planner import Planner
from handcalc.errors import InputError
from handcalc.options.common import Method
from handcalc.topics.regression.decision_tests import select_decision_tests
from handcalc.topics.regression.formula_sheet import build_rule_table
from handcalc.topics.regression.givens import describe_missing_givens
from handcalc.topics.regression.input_equations import (
    GivenLines,
)
from handcalc.topics.regression.name_resolution import (
    build_unknown_name_error,
    find_matching_names,
)
from handcalc.topics.regression.notation import RegressionNotation, create_notation
from handcalc.topics.regression.rules.frequencies import FREQUENCY_NAME
from handcalc.topics.regression.step_selection import get_step_order
from handcalc.topics.regression.variable_letters import LetterIndex
from handcalc.topics.regression.variant import RegressionVariant

POINT_NAME_BY_COLUMN = {
    "fitted": "point_fitted",
    "residual": "point_residual",
    "row_leverage": "point_leverage",
    "cooks_d": "point_cooks_d",
}


@dataclass(frozen=True)
class RegressionModel(Model):
    notation: RegressionNotation
    given_lines: GivenLines | None
    method: Method

    @property
    def variant(self) -> RegressionVariant:
        return self.notation.variant

    @property
    def planner(self) -> Planner:
        has_data = self.problem.data is not None
        method = self.method if has_data or "method" in self.problem.explicit_options else None
        return Planner(build_rule_table(self.variant), method, prefers_first_rule=has_data)

    @cached_property
    def name_index(self) -> LetterIndex:
        return LetterIndex(self.sheet.build_name_index(self.names).aliases_by_name, self.notation.letters)

    def list_label_readings(self, label: str) -> list[str]:
        return self.name_index.list_readings(label)

    @property
    def observation_count(self) -> int:
        frequencies = self.known.get(FREQUENCY_NAME)
        if isinstance(frequencies, Column):
            return frequencies.compute_sum().to_integer_ratio()[0]
        return len(self.problem.data or ())

    def get_step_order(self) -> list[str]:
        return get_step_order(self)

    def describe_missing_givens(self, name: str) -> str:
        return describe_missing_givens(name, self)

    def parse_requests(self) -> list[tuple[str, int | None]]:
        """A quantity of a point is requested for every --point; without data, `residual` is one too."""
        requests: list[tuple[str, int | None]] = []
        suffixes = list_index_suffixes(self.variant.point_count)
        for name, row_number in super().parse_requests():
            if suffixes and self.problem.data is None and row_number is None:
                name = POINT_NAME_BY_COLUMN.get(name, name)
            if name in POINT_NAME_BY_COLUMN.values():
                requests += [(name + suffix, None) for suffix in suffixes]
            else:
                requests.append((name, row_number))
        return requests

    def build_unknown_name_error(self, text: str, option: str) -> InputError:
        if self.variant.has_frequencies:
            unweighted_names = build_rule_table(replace(self.variant, has_frequencies=False))
            if find_matching_names(split_index(text)[0], unweighted_names, self.notation.preset):
                message = f"--{option} {text} cannot be combined with frequencies (--freq)"
                return InputError(f"{message}: give each observation its own row.", option)
        return build_unknown_name_error(text, self.names, self.notation.preset, option)

    def select_decision_tests(self, submitted_names: Collection[str]) -> Sequence[HypothesisTestSpec]:
        return select_decision_tests(self, submitted_names)

    def replace_variant(self, **changes: Any) -> "RegressionModel":
        preset, letters, original_letters = (
            self.notation.preset,
            self.notation.letters,
            self.notation.original_letters,
        )
        return replace(
            self,
            notation=create_notation(replace(self.variant, **changes), preset, letters, original_letters),
        )

    def exclude_rows(self, rows: Collection[int]) -> "RegressionModel":
        """Return the model without the data rows numbered `rows` (from 1)."""
        indices = [index for index in range(len(self.problem.data or ())) if index + 1 not in rows]
        known = {
            name: value.select_rows(indices) if isinstance(value, Column) else value
            for name, value in self.known.items()
        }
        return replace(self, known=known)
