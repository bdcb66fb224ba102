"""What a mark scheme says of one part: the code of each mark, and how each answer is judged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from handcalc.checking.decisions import DECISION
from handcalc.checking.marking_key import KeyEntry, MarkingKey, WrongAnswer
from handcalc.documents.key_notes import KeyNotes
from handcalc.engine.real import Real
from handcalc.engine.steps import Step
from handcalc.papers.marks import MarkPoint
from handcalc.papers.model import SolvedPart, Working


@dataclass(frozen=True)
class SchemeAnswer:
    label: str
    step: Step
    entry: KeyEntry | None  # None for a whole column or matrix
    # The mark follows through from the values of these earlier parts, and from these answers of its own part.
    source_letters: Sequence[str]
    source_names: Sequence[str]
    wrong_answers: Sequence[WrongAnswer]  # without those that follow-through accepts


@dataclass(frozen=True)
class SchemeMark:
    code: str  # "M1", "A2" or "B1"; empty for what the part asks but has no mark left for
    point: MarkPoint
    answers: Sequence[SchemeAnswer] = ()

    @property
    def has_decision(self) -> bool:
        return self.point.kind == "accuracy" and DECISION in self.point.labels


@dataclass(frozen=True)
class PartScheme:
    part: SolvedPart

    @property
    def working(self) -> Working:
        assert self.part.working
        return self.part.working

    @cached_property
    def _key(self) -> MarkingKey:
        return MarkingKey(self.working.context.model.problem)

    @cached_property
    def notes(self) -> KeyNotes:
        return KeyNotes(self._key, self.working.context.template_directory)

    @cached_property
    def marks(self) -> list[SchemeMark]:
        points = [*self.part.mark_points, *self._iter_unmarked_points()]
        method_names = {name for point in points if point.kind == "method" for name in point.labels}
        marks = []
        for point in points:
            labels = point.labels if point.kind == "accuracy" else ()
            answers = [self._build_answer(label) for label in labels if label in self.part.answers]
            letter = "M" if point.kind == "method" else "B"
            if labels and method_names:
                calculation = self.working.context.result.calculation
                steps = calculation.list_required_steps(answer.step.name for answer in answers)
                if DECISION in labels or not method_names.isdisjoint(step.name for step in steps):
                    letter = "A"
            marks.append(SchemeMark(f"{letter}{point.marks}" if point.marks else "", point, answers))
        return marks

    def _iter_unmarked_points(self) -> Iterator[MarkPoint]:
        part, kinds = self.part, {point.kind for point in self.part.mark_points}
        if part.answers and "accuracy" not in kinds:
            yield MarkPoint("accuracy", 0, (*part.answers, *([DECISION] if self.working.test else [])))
        if part.plot and "plot" not in kinds:
            yield MarkPoint("plot", 0)
        if part.asks_for_words and "words" not in kinds:
            yield MarkPoint("words", 0)

    def _build_answer(self, label: str) -> SchemeAnswer:
        step, working = self.part.answers[label], self.working
        answer_names = {other.name for other in working.answers.values()} - {step.name}
        own_names, pending = set(), [step]
        letters, source_names = set(), dict[str, None]()
        while pending:
            other = pending.pop()
            if other.name in working.source_letters:
                if other.name not in self._key.reference.primary.convention_rules.count_names:
                    letters.add(working.source_letters[other.name])
            elif other.name in answer_names:
                source_names[other.name] = None
            elif other.name not in own_names:
                own_names.add(other.name)
                pending += list(other.inputs.values())[::-1]
        entry = self._key.build_entry(label) if isinstance(step.value, Real) else None
        wrong_answers = entry.wrong_answers if entry else ()
        return SchemeAnswer(
            label,
            step,
            entry,
            sorted(letters),
            list(source_names),
            [wrong for wrong in wrong_answers if wrong.cause.step_name in own_names],
        )
