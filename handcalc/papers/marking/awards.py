"""Decides which mark points of a part the graded values earn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from handcalc.checking.class_grading import CREDITED_VERDICTS
from handcalc.checking.decisions import DECISION
from handcalc.checking.results import ValueResult
from handcalc.engine.columns import Column
from handcalc.papers.marks import MarkPoint
from handcalc.papers.model import Working

ARITHMETIC_ERROR = "arithmetic"  # the formula and its operands are right


@dataclass(frozen=True)
class MarkAwarder:
    working: Working
    results: Sequence[ValueResult]

    def list_results(self, label: str) -> list[ValueResult]:
        """A critical value stands in for a p-value, and an estimate ± its margin for either limit."""
        results = [
            result for result in self.results if label in (result.submitted.name, result.submitted.label)
        ]
        if self.working.test and not results:
            # A correlation may be tested by r or by t.
            tests = [self.working.test, *self.working.context.model.select_decision_tests(())]
            names: set[str | None] = set()
            if label == tests[0].statistic:
                names = {test.statistic for test in tests}
            elif label == tests[0].p_value:
                names = {name for test in tests for name in (test.p_value, test.critical_value)}
            results = [result for result in self.results if result.submitted.name in names]
        interval = self.working.context.model.sheet.interval_by_part.get(label)
        if interval and interval.margin and label != interval.margin and not results:
            centres, margins = self.list_results(interval.centre), self.list_results(interval.margin)
            return centres + margins if centres and margins else []
        return results

    def _is_credited(self, label: str) -> bool:
        results, step = self.list_results(label), self.working.answers.get(label)
        cell_count = len(step.value) if step and isinstance(step.value, Column) else 1
        is_complete = len({result.submitted.row for result in results}) >= cell_count
        if label == DECISION and len(self.results) == len(results):  # without a reason, it may be a guess
            return False
        return is_complete and all(result.verdict in CREDITED_VERDICTS for result in results)

    @cached_property
    def _wrong_names(self) -> set[str]:
        return {result.submitted.name for result in self.results if result.verdict == "wrong"}

    @cached_property
    def _shown_names(self) -> set[str]:
        """The credited values, and every step that they rest on up to a wrong one."""
        steps, names = self.working.context.steps, set[str]()
        pending_names = [result.submitted.name for result in self.results if not self._repeats_error(result)]
        while pending_names:
            name = pending_names.pop()
            if name in steps and name not in names and name not in self._wrong_names:
                names.add(name)
                pending_names += steps[name].inputs
        return names

    def _repeats_error(self, result: ValueResult) -> bool:
        """Return whether `result` has the slip of a value that is not its input, as a second limit may."""
        calculation = self.working.context.result.calculation
        required_names = {step.name for step in calculation.list_required_steps([result.submitted.name])}
        return any(name in self._wrong_names - required_names for name, _ in result.source_values)

    def _is_implied(self, name: str) -> bool:
        """Return whether `name` leads to an answer that is credited in another form."""
        if self._wrong_names:
            return False
        calculation = self.working.context.result.calculation
        credited_names = [
            step.name for label, step in self.working.answers.items() if self._is_credited(label)
        ]
        return any(step.name == name for step in calculation.list_required_steps(credited_names))

    def is_earned(self, point: MarkPoint) -> bool:
        if point.kind != "method":
            return point.kind == "accuracy" and all(map(self._is_credited, point.labels))
        answer_names = [step.name for step in self.working.answers.values()]
        key_name = next((name for name in point.labels if name in answer_names), point.labels[-1])
        if key_name in self._shown_names or self._is_implied(key_name):
            return True
        if any(result.error_ids[:1] == [ARITHMETIC_ERROR] for result in self.list_results(key_name)):
            return True
        input_names = set(point.labels).intersection(self.working.context.steps[key_name].inputs)
        return bool(input_names) and all(map(self._is_credited, input_names))
