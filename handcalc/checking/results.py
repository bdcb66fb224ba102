"""The results of grading, as values and message keys. The sentences are in the wording templates."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

from handcalc.checking.error_candidates import ErrorCause
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.core.model import Model
from handcalc.engine.calculation import Calculation
from handcalc.engine.real import Real, UndefinedError
from handcalc.engine.rules import Rule
from handcalc.engine.steps import Step

Verdict: TypeAlias = Literal["correct", "rounding", "carried", "wrong"]
VerdictReason: TypeAlias = Literal[
    "right",
    "stray-arithmetic",
    "too-few-digits",
    "remark",
    "misstated",
    "vague-bound",
    "cut",
    "own-values",
    "convention",
    "repeated",
    "contradiction",
    "unexplained",
]


@dataclass(frozen=True)
class ValueResult:
    submitted: SubmittedValue
    expected: Real
    verdict: Verdict
    reason: VerdictReason
    source_values: tuple[tuple[str, Real | None], ...] = ()  # the rounded or wrong inputs; None for a column
    convention: str = ""
    causes: tuple[ErrorCause, ...] = ()
    domain_violation: str | None = None
    rule: Rule | None = None  # the rule that the student probably used
    follow_through_value: Real | None = None  # for a wrong value: what the student's own wrong inputs give
    suggested_names: tuple[str, ...] = ()  # unsubmitted inputs that would help to find the cause

    @property
    def is_incorrect(self) -> bool:
        return self.verdict in ("carried", "wrong")

    @property
    def error_ids(self) -> list[str]:
        return list(dict.fromkeys(cause.id for cause in self.causes))


class GradedValue(NamedTuple):
    value_result: ValueResult
    unrounded_value: Real | None  # the value before it was rounded for writing, if that is known


@dataclass(frozen=True)
class CheckResult:
    model: Model
    reference: ReferenceSolution
    calculation: Calculation  # the reference calculation, as the solution prints it
    value_results: dict[str, ValueResult]  # by label, in step order; a repeated `name` is `name (2)`
    earlier_results: Sequence[ValueResult] = ()  # of the values that a paper carries in from earlier parts

    @property
    def first_wrong(self) -> str | None:
        return next(
            (label for label, result in self.value_results.items() if result.verdict == "wrong"), None
        )

    def get_reference_step(self, value_result: ValueResult) -> Step:
        """Return the correct step, by the student's own rule if that is known and has a value."""
        submitted, rule = value_result.submitted, value_result.rule
        step = self.calculation.compute_step(submitted.name)
        assert step is not None
        if rule and step.rule and not self.calculation.round_steps:
            input_steps = filter(None, map(self.calculation.compute_step, rule.inputs))
            inputs = {input_step.name: input_step for input_step in input_steps}
            if len(inputs) == len(rule.inputs):
                with suppress(UndefinedError):
                    step = replace(step, rule=rule.evaluate(self.calculation.values).rule, inputs=inputs)
        return step if submitted.row is None else step.get_cell_step(submitted.row - 1)
