"""Awards a paper's marks to one student's answers, with follow-through from part to part."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from handcalc.checking.decisions import DECISION
from handcalc.checking.grader import grade_work
from handcalc.checking.parsing.unchecked import UncheckedItem
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.results import CheckResult, ValueResult
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.columns import Column
from handcalc.engine.real import Real
from handcalc.engine.steps import Step
from handcalc.papers.marking.answer_parser import Entry, parse_entries
from handcalc.papers.marking.awards import MarkAwarder
from handcalc.papers.marks import MarkPoint
from handcalc.papers.model import SolvedPaper, SolvedPart, SolvedQuestion, Working

# teacher: its numbers alone do not decide it. not-collected: the answers have no column for it.
PartStatus = Literal["marked", "blank", "unreadable", "teacher", "not-collected"]


@dataclass(frozen=True)
class PartGrade:
    part: SolvedPart
    status: PartStatus
    text: str = ""  # as the student wrote it
    earned_points: Sequence[MarkPoint] = ()
    check_result: CheckResult | None = None  # of the part's own values
    unchecked: Sequence[UncheckedItem] = ()
    missing_labels: Sequence[str] = ()  # answers that were not given

    @property
    def earned_marks(self) -> int:
        return sum(point.marks for point in self.earned_points)

    @property
    def score(self) -> int | None:
        """None where the teacher must read the answer."""
        return self.earned_marks if self.status in ("marked", "blank") else None

    @property
    def value_results(self) -> list[ValueResult]:
        return list(self.check_result.value_results.values()) if self.check_result else []


@dataclass(frozen=True)
class PaperGrader:
    """Students who wrote the same for a question share its grades."""

    paper: SolvedPaper
    _grades: dict[object, list[PartGrade]] = field(default_factory=dict)
    _references: dict[str, ReferenceSolution] = field(default_factory=dict)

    def get_reference(self, part: SolvedPart) -> ReferenceSolution:
        assert part.working
        if part.label not in self._references:
            self._references[part.label] = ReferenceSolution(part.working.context.model.problem)
        return self._references[part.label]

    def grade_answers(self, entries_by_label: Mapping[str, Sequence[Entry]]) -> list[PartGrade]:
        """A part that is not a key of `entries_by_label` was not collected."""
        grades = []
        for question in self.paper.questions:
            key = (
                question.number,
                *(tuple(entries_by_label.get(part.label, [None])) for part in question.parts),
            )
            if key not in self._grades:
                self._grades[key] = self._grade_question(question, entries_by_label)
            grades += self._grades[key]
        return grades

    def _grade_question(
        self, question: SolvedQuestion, entries_by_label: Mapping[str, Sequence[Entry]]
    ) -> list[PartGrade]:
        grades: list[PartGrade] = []
        for part in question.parts:
            entries = entries_by_label.get(part.label, ())
            text = "; ".join(entry.text.strip() for entry in entries if entry.text.strip())
            if not part.answers or part.states_answer:
                grades.append(PartGrade(part, "teacher", text))
            elif part.label not in entries_by_label:
                grades.append(PartGrade(part, "not-collected"))
            else:
                grades.append(replace(self._grade_part(part, entries, grades), text=text))
        return grades

    def _grade_part(
        self, part: SolvedPart, entries: Sequence[Entry], earlier: Sequence[PartGrade]
    ) -> PartGrade:
        assert part.working
        reference = self.get_reference(part)
        answer = parse_entries(entries, part.working, reference)
        own_values = answer.submitted_values
        if not own_values:
            return PartGrade(part, "unreadable" if answer.unchecked else "blank", unchecked=answer.unchecked)
        matches_solution = all(
            value.name != DECISION and value.matches_rounded(reference.get_expected(value))
            for value in own_values
        )
        carried_values = [] if matches_solution else _carry_values(earlier, part.working, reference)
        own_labels = {value.label for value in own_values}
        # A value that is written again is compared with its first form, so that one slip is paid for once.
        result = grade_work(reference, [*carried_values, *own_values])
        own_results = {
            key: value_result
            for key, value_result in result.value_results.items()
            if (value_result.submitted.parent or value_result.submitted) in own_values
        }
        carried_results = [item for key, item in result.value_results.items() if key not in own_results]
        awarder = MarkAwarder(part.working, list(own_results.values()))
        missing_labels = [
            label
            for point in part.mark_points
            for label in (point.labels if point.kind == "accuracy" else ())
            if not awarder.list_results(label) and label not in own_labels
        ]
        status: PartStatus = "unreadable" if missing_labels and answer.unchecked else "marked"
        # The checker cannot follow the student's own value through into a given.
        if part.derivations and not matches_solution and any(map(_has_other_value, earlier)):
            status = "teacher"
        return PartGrade(
            part,
            status,
            earned_points=list(filter(awarder.is_earned, part.mark_points)),
            check_result=replace(result, value_results=own_results, earlier_results=carried_results),
            unchecked=answer.unchecked,
            missing_labels=missing_labels,
        )


def _has_other_value(grade: PartGrade) -> bool:
    """Return whether the student wrote for an answer anything but the value that the solution prints."""
    return any(
        result.submitted.value != Real.from_number(step.display_value)
        for result in grade.value_results
        if (step := grade.part.answers.get(result.submitted.label))
    )


def _carry_values(
    grades: Sequence[PartGrade], working: Working, reference: ReferenceSolution
) -> list[SubmittedValue]:
    """Return the values of earlier parts that mean the same in this one, under their names here."""
    values = []
    for grade in grades:
        for result in grade.value_results:
            submitted = result.submitted
            if submitted.name == DECISION or submitted.parent:
                continue
            assert grade.check_result
            earlier_step = grade.check_result.reference.calculation.compute_step(submitted.name)
            if earlier_step and (name := _find_same_step(earlier_step, working, reference)):
                values.append(replace(submitted, name=name, arithmetic=None))
    return values


def _find_same_step(earlier_step: Step, working: Working, reference: ReferenceSolution) -> str | None:
    """P(X = 2) is `prob` in the part that asks for it, and one term of a later part's sum."""
    calculation = reference.calculation.copy()
    for name in dict.fromkeys([earlier_step.name, *working.context.steps]):
        step = calculation.compute_step(name)
        if step is None or step.rule is None or earlier_step.rule is None:
            continue
        has_same_rule = step.rule.source == earlier_step.rule.source
        if isinstance(step.value, Column):
            if name == earlier_step.name and name in working.source_letters:
                return name
        elif isinstance(step.value, Real) and isinstance(earlier_step.value, Real):
            is_same_quantity = has_same_rule or (name == earlier_step.name and name not in working.answers)
            if is_same_quantity and step.value == earlier_step.value:
                return name
    return None
