"""Divides the marks of a part among its answers and its working."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, TypeVar

from handcalc.checking.decisions import DECISION
from handcalc.documents.questions import is_internal
from handcalc.engine.formula import FunctionCall
from handcalc.engine.real import Real

if TYPE_CHECKING:
    from handcalc.papers.model import SolvedPart

ItemT = TypeVar("ItemT")
STEPS_PER_METHOD_MARK, MAX_DEFAULT_METHOD_MARKS, DEFAULT_PLOT_MARKS = 5, 3, 2


@dataclass(frozen=True)
class MarkPoint:
    """Marks that are earned whole or not at all.

    method: for working out the steps of `labels`. accuracy: for all the answers of `labels`, one of which
    may be DECISION. words, plot: for what the teacher must read.
    """

    kind: Literal["method", "accuracy", "words", "plot"]
    marks: int
    labels: tuple[str, ...] = ()


def allocate_marks(part: SolvedPart) -> list[MarkPoint]:
    """Each answer gets one mark, and the rest are for method, at most one to a step.

    With too few marks, neighbouring answers share one. Any that are left go to the answers in turn.
    """
    labels = [*part.answers, *([DECISION] if part.working and part.working.test else [])]
    step_names = _list_method_steps(part) if labels else []
    manual_points = [MarkPoint("plot", DEFAULT_PLOT_MARKS)] if part.plot else []
    if part.asks_for_words:
        manual_points.append(
            MarkPoint("words", part.spec.keys.get("written", max(len(part.explanations), 1)))
        )
    default_method_marks = min(-(-len(step_names) // STEPS_PER_METHOD_MARK), MAX_DEFAULT_METHOD_MARKS)
    total = part.spec.keys.get(
        "marks", len(labels) + default_method_marks + sum(point.marks for point in manual_points)
    )
    remaining = total - min(total, 1) if labels else total  # one is kept for the answers
    for index, point in enumerate(manual_points):
        manual_points[index] = replace(point, marks=min(point.marks, remaining))
        remaining -= manual_points[index].marks
    remaining = total - sum(point.marks for point in manual_points)
    accuracy_points = [MarkPoint("accuracy", 1, group) for group in _split_into_groups(labels, remaining)]
    remaining -= len(accuracy_points)
    method_groups = _group_method_steps(step_names, {step.name for step in part.answers.values()}, remaining)
    method_points = [MarkPoint("method", 1, group) for group in method_groups]
    last_points = accuracy_points or manual_points
    for index in range(remaining - len(method_points) if last_points else 0):
        position = -1 - index % len(last_points)
        last_points[position] = replace(last_points[position], marks=last_points[position].marks + 1)
    return [point for point in (*method_points, *accuracy_points, *manual_points) if point.marks]


def _list_method_steps(part: SolvedPart) -> list[str]:
    """Return the new steps that take arithmetic and lead to an answer."""
    assert part.working
    context = part.working.context
    answer_names = (step.name for step in part.answers.values())
    required_steps = context.result.calculation.list_required_steps(answer_names)
    return [
        step.name
        for step in part.working.new_steps
        if step in required_steps
        and step.rule
        and isinstance(step.value, Real)
        and isinstance(step.rule.formula, FunctionCall)
        and step.rule.formula.function != "count"
        and not is_internal(step.name, context)
    ] or [step.name for step in part.working.new_steps if step in required_steps][-1:]


def _group_method_steps(
    step_names: Sequence[str], answer_names: Collection[str], max_group_count: int
) -> list[tuple[str, ...]]:
    """Where the marks allow it, the formulas of the answers are marked apart from the steps before them."""
    final_names = [name for name in step_names if name in answer_names]
    earlier_names = [name for name in step_names if name not in answer_names]
    if max_group_count < 2 or not final_names or not earlier_names:
        return _split_into_groups(step_names, max_group_count)
    final_count = min(len(final_names), max(max_group_count // 2, max_group_count - len(earlier_names)))
    earlier_groups = _split_into_groups(earlier_names, max_group_count - final_count)
    return earlier_groups + _split_into_groups(final_names, final_count)


def _split_into_groups(items: Sequence[ItemT], max_group_count: int) -> list[tuple[ItemT, ...]]:
    """Return runs of nearly equal length, the longer ones first."""
    count = min(max_group_count, len(items))
    starts = [-(-index * len(items) // count) for index in range(count)]
    return [tuple(items[start:end]) for start, end in zip(starts, [*starts[1:], None], strict=False)]
