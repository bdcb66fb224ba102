"""A problem as the engine needs it: a formula sheet and the known values."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from handcalc.core.formula_sheet import FormulaSheet, HypothesisTestSpec
from handcalc.core.name_resolution import NameIndex, split_index, validate_row_number
from handcalc.core.notation import Notation
from handcalc.engine.calculation import Calculation
from handcalc.engine.columns import Column
from handcalc.engine.evaluation import Value
from handcalc.engine.planner import Planner
from handcalc.engine.rounding import Precision
from handcalc.errors import InputError, format_list
from handcalc.inputs.model import ParsedNumber, Problem
from handcalc.options.declaration import to_list

if TYPE_CHECKING:
    from handcalc.core.topic import Topic

MAX_LISTED_ALTERNATIVES = 3
REQUEST_SEPARATOR = re.compile(r",(?![^,()[\]{}]*[)\]}])")  # a comma, except in brackets as in cov(x,y)


@dataclass(frozen=True)
class VariableLabel:
    """What a variable is called in sentences. With an empty name, its symbol is used."""

    name: str
    unit: str


@dataclass(frozen=True)
class Model:
    problem: Problem
    notation: Notation
    known: dict[str, Value]
    givens: dict[str, ParsedNumber]  # the summary figures, by quantity name
    labels: dict[str, VariableLabel]  # by variable name, in the order of the data's columns
    row_labels: Sequence[str] = field(default=(), kw_only=True)  # printed in place of row numbers

    @property
    def topic(self) -> Topic:
        return self.problem.topic

    @property
    def sheet(self) -> FormulaSheet:
        return self.notation.sheet

    @cached_property
    def precision(self) -> Precision:
        options = self.problem.options
        return Precision(options.get("decimals"), options.get("figures"), options["exact"])

    @cached_property
    def total_names(self) -> set[str]:
        """The totals, and the columns that they are computed from."""
        names = {
            name
            for name, spec in self.sheet.quantities.items()
            if spec.rounding_class == "total" or spec.role == "intermediate"
        }
        pending_names = list(names)
        while pending_names:
            for rule in self.sheet.rules.get(pending_names.pop(), ())[:1]:
                new_names = set(rule.inputs).intersection(self.sheet.column_names) - names
                names |= new_names
                pending_names += new_names
        return names

    @property
    def names(self) -> Collection[str]:
        return dict.fromkeys([*self.sheet.rules, *self.known])

    @cached_property
    def name_index(self) -> NameIndex:
        return self.sheet.build_name_index(self.names)

    def list_label_readings(self, label: str) -> list[str]:
        """Return `label` as the formula sheet would spell it, where the user has renamed a variable."""
        return [label]

    @property
    def data_column_names(self) -> list[str]:
        return [name for name, value in self.known.items() if isinstance(value, Column)]

    @property
    def planner(self) -> Planner:
        return Planner(self.sheet.rules, prefers_first_rule=True)

    def create_calculation(self, round_steps: bool = False) -> Calculation:
        total_names = self.total_names if self.precision.figures and not round_steps else ()
        calculation = Calculation(self.planner, self.known, self.precision, round_steps, total_names)
        for name in self.problem.prior_names:
            calculation.compute_step(name)
        return calculation

    def get_row_count(self, name: str) -> int:
        """Return the length of the data column that `name` is computed from, or 0 without data."""
        value = self.known.get(name)
        if isinstance(value, Column):
            return len(value)
        plan = self.planner.find_plan(name, self.known) or {}
        inputs = (self.known.get(input_name) for rule in plan.values() for input_name in rule.inputs)
        return max((len(column) for column in inputs if isinstance(column, Column)), default=0)

    def get_step_order(self) -> Sequence[str]:
        """Return names in the order that a textbook computes them."""
        return list(self.sheet.quantities)

    def select_decision_tests(self, submitted_names: Collection[str]) -> Sequence[HypothesisTestSpec]:
        """Return the equivalent forms of the test that a student's decision refers to, if there is one."""
        return self.sheet.tests if len(self.sheet.tests) == 1 else ()

    def parse_requests(self) -> list[tuple[str, int | None]]:
        """Return the name of each --find, with the row number if it is a cell."""
        texts = to_list(self.problem.options.get("find"))
        labels = [label.strip() for text in texts for label in REQUEST_SEPARATOR.split(str(text).strip(", "))]
        return [
            self._parse_request(name)
            for label in labels
            for name in dict.fromkeys(self._expand_request(label))
        ]

    def _expand_request(self, label: str) -> Sequence[str]:
        """Return the names of the quantities that a word such as `test` stands for, or else `label`."""
        if self.name_index.resolve_name(label):
            return [label]
        request = self.topic.paper_hooks.list_requests(self).get(label.lower())
        return [*request.names, *request.working_names] if request else [label]

    def _parse_request(self, text: str) -> tuple[str, int | None]:
        base_text, row_number = split_index(text)
        name = self.name_index.resolve_name(text)
        columns = [
            match for match in self.name_index.find_matches(base_text) if match in self.sheet.column_names
        ]
        if row_number is not None and columns and name in (None, *columns):
            if self.problem.data is not None:
                validate_row_number(columns[0], row_number, self.get_row_count(columns[0]), "find")
            return columns[0], row_number
        if name:
            return name, None
        raise self.build_unknown_name_error(text, "find")

    def build_unknown_name_error(self, text: str, option: str) -> InputError:
        return self.name_index.build_unknown_name_error(text, option)

    def describe_missing_givens(self, name: str) -> str:
        """Return which givens would determine `name`, as in "se needs sd_x and n, or sigma and n"."""
        scalars = {
            other
            for other, spec in self.sheet.quantities.items()
            if spec.value_type == "scalar" and other != name
        }
        forward_rules = {
            key: [rule for rule in rules if rule.direction != "inverse"]
            for key, rules in self.sheet.rules.items()
        }
        alternatives = Planner(forward_rules).find_missing_inputs(name, self.known, scalars)
        if not alternatives:
            return f"{name} needs the data" if name in self.sheet.rules else f"{name} is not given"
        return f"{name} needs {', or '.join(map(format_list, alternatives[:MAX_LISTED_ALTERNATIVES]))}"
