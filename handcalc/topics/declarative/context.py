"""The solutions and worksheets of a topic file, built from its declarations."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, partial
from itertools import groupby
from typing import Any, Self

from handcalc.core.blocks import Block, Part, Sentence, Text
from handcalc.core.formula_sheet import HypothesisTestSpec
from handcalc.documents.answer_key import collect_step_values
from handcalc.documents.context import DocumentContext
from handcalc.documents.hypothesis_test import (
    build_decision_sentence,
    build_hypotheses,
    decide_test,
    format_conclusion,
)
from handcalc.documents.notes import (
    build_excluded_row_notes,
    build_remarks,
    build_undefined_notes,
    build_unused_option_notes,
)
from handcalc.documents.questions import (
    INTERVAL_LINE_COUNT,
    TEST_LINE_COUNT,
    build_copy_questions,
    describe_names,
    describe_targets,
    group_sections,
    select_result_steps,
)
from handcalc.documents.records import Note, Question, Section
from handcalc.documents.solution import build_requested_column_blocks, build_result_blocks
from handcalc.documents.step_lines import build_relation
from handcalc.documents.tables import build_value_table
from handcalc.engine.layout_nodes import build_row
from handcalc.engine.real import Real
from handcalc.engine.rounding import to_exact_formula
from handcalc.engine.steps import Step
from handcalc.engine.symbolic import InverseRule
from handcalc.topics.declarative.comparisons import evaluate_comparison
from handcalc.topics.declarative.inference import INTERVAL_SECTION, TEST_SECTION
from handcalc.topics.declarative.model import DeclaredModel
from handcalc.topics.declarative.pictures import build_interval_picture, build_test_picture
from handcalc.topics.declarative.sheet_builder import INVERSE_SECTION


@dataclass(frozen=True)
class DeclaredContext(DocumentContext):
    is_worksheet: bool = False

    @property
    def model(self) -> DeclaredModel:
        assert isinstance(self.result.model, DeclaredModel)
        return self.result.model

    @property
    def document(self) -> Mapping[str, Any]:
        return self.model.sheet.document

    def format_variable_name(self, variable: str) -> Text:
        group_number = self.model.sheet.group_numbers.get(variable)
        if group_number and not self.model.labels[variable].name:
            return self.messages.format_message("topic.group", number=group_number)
        return super().format_variable_name(variable)

    def format_value(self, name: str, value: Step | Real | Decimal) -> Text:
        """Return `value` in the unit of the quantity `name`."""
        unit = self.model.sheet.unit_sources.get(name, "")
        return self.format_in_unit(value, self.model.labels[unit].unit if unit in self.model.labels else unit)

    def format_with_values(self, key: str) -> Text:
        """Format a message of the topic file, in which {name} is the value of a quantity."""
        calculation, template = self.result.calculation.copy(), self.messages.get_template(key) or ""
        names = [name for name in re.findall(r"\{(\w+)\}", template) if name not in self.default_parameters]
        steps = filter(None, map(calculation.compute_step, names))
        return self.format_message(key, **{step.name: self.format_value(step.name, step) for step in steps})

    @property
    def test(self) -> HypothesisTestSpec | None:
        return next(iter(self.model.sheet.tests), None)

    @cached_property
    def _inference_parameters(self) -> dict[str, object]:
        problem, sheet = self.model.problem, self.model.sheet
        percent = to_exact_formula(problem.confidence * 100)
        parameters: dict[str, object] = {
            "level": to_exact_formula(problem.alpha),
            "confidence": self.messages.format_message("units.percent", number=percent),
        }
        if "parameter" in sheet.quantities:
            parameters["subject"] = self.describe_quantity("parameter")
        if self.test and isinstance(null := self.model.known.get("null"), Real):
            null_text = self.format_value("parameter", null)
            parameters["claim"] = self.format_message(
                f"topic.claim.{self.test.tail}", null=null_text, **parameters
            )
        elif self.test:
            parameters["claim"] = self.format_message("topic.alternative")
        return parameters

    def get_default_title(self) -> str:
        return self.model.topic.title

    def describe_setting(self) -> list[Text]:
        """Return what must be said of the problem whatever is asked, such as its distribution."""
        return []

    def describe_problem(self) -> list[Text]:
        return [*self.describe_setting(), *self.describe_task()]

    def describe_task(self) -> list[Text]:
        """A worksheet leaves this to its questions, but says what is tested: they refer to H₀."""
        if self.result.requests:
            return []
        sections = self.list_sections()
        if self.is_worksheet:
            if not self._is_complete(TEST_SECTION, sections):
                return []
            return [self.format_message("topic.task.worksheet", **self._inference_parameters)]
        keys = [
            f"topic.task.{name}"
            for name in (TEST_SECTION, INTERVAL_SECTION)
            if self._is_complete(name, sections)
        ]
        if tasks := [self.format_message(key, **self._inference_parameters) for key in keys]:
            return tasks
        targets = self.messages.format_list(
            self.describe_quantity(step.name) for step in self.list_answer_steps()
        )
        return (
            [self.format_message("solution.question.find", wanted=targets)]
            if self.list_answer_steps()
            else []
        )

    def _is_complete(self, section_name: str, sections: Sequence[Section]) -> bool:
        """Return whether the test reaches a decision, or the interval has both limits."""
        if not any(section.name == section_name for section in sections):
            return False
        if section_name == TEST_SECTION:
            return self.test is not None and decide_test(self.test, self) is not None
        return bool(self._describe_intervals())

    def list_answer_steps(self) -> list[Step]:
        sheet = self.model.sheet
        names = self.result.requested_names or [
            name for name in sheet.answer_names or sheet.default_targets if name not in self.model.known
        ]
        steps = (self.steps[name] for name in dict.fromkeys(names) if name in self.steps)
        return [step for step in steps if isinstance(step.value, Real)]

    def build_answer_blocks(self) -> Iterator[Block]:
        intervals = self._describe_intervals()
        steps = [
            step
            for step in self.list_answer_steps()
            if not (intervals and step.name in self.model.sheet.interval_by_part and not self.result.requests)
        ]
        yield from build_result_blocks(steps, self, {})
        yield from build_requested_column_blocks(self)
        if self.test and (decision := decide_test(self.test, self)):
            yield Sentence(format_conclusion(decision, self._get_claim(), self))
        yield from map(Sentence, intervals)
        yield from build_remarks(self)

    def _get_claim(self) -> Text:
        claim = self._inference_parameters["claim"]
        assert isinstance(claim, tuple)
        return claim

    def _describe_intervals(self) -> list[Text]:
        sentences = []
        for interval in self.model.sheet.intervals:
            if interval.low in self.steps and interval.high in self.steps:
                low, high = (
                    self.format_value(n, self.steps[n].display_value) for n in (interval.low, interval.high)
                )
                sentences.append(
                    self.format_message("topic.interval", low=low, high=high, **self._inference_parameters)
                )
        return sentences

    def list_sections(self) -> list[Section]:
        computed_steps = (step for step in self.steps.values() if step.rule)
        return [
            Section(name, list(steps), subject)
            for (name, subject), steps in groupby(computed_steps, self._get_section_key)
        ]

    def _get_section_key(self, step: Step) -> tuple[str, str]:
        assert step.rule
        if step.rule.section == INVERSE_SECTION:
            return step.rule.section, step.name
        if step.rule.section == "group-spread":
            return step.rule.section, self.model.sheet.data_names[
                self.model.sheet.group_numbers[step.name] - 1
            ]
        return step.rule.section, ""

    def _get_section_message_key(self, section_name: str, part: str) -> str | None:
        """Return the key of the topic's own text, or else of the shared one."""
        own_key, shared_key = f"steps.{section_name}.{part}", f"topic.section.{section_name}.{part}"
        if own_key in self.model.sheet.messages:
            return own_key
        return shared_key if self.messages.get_template(shared_key) is not None else None

    def describe_section(self, section: Section) -> tuple[Text, Text]:
        first_step, parameters = section.steps[0], dict(self._inference_parameters)
        parameters["what"] = self.describe_quantity(first_step.name)
        if section.subject in self.model.labels:
            parameters["variable"] = self.format_variable_name(section.subject)
        title_key, why_key = (self._get_section_message_key(section.name, part) for part in ("title", "why"))
        title = self.format_message(title_key or f"topic.section.{INVERSE_SECTION}.title", **parameters)
        if isinstance(first_step.rule, InverseRule):
            original_rule, lay_out = first_step.rule.original_rule, self.notation.lay_out_formula
            formula = build_row(
                lay_out(original_rule.name), build_relation(True), lay_out(original_rule.formula)
            )
            return title, self.format_message("topic.rearrange", formula=formula)
        return title, self.format_message(why_key, **parameters) if why_key else ()

    def extend_section(self, section: Section, step_blocks: list[Block]) -> Iterator[Block]:
        test = self.test if section.name == TEST_SECTION else None
        if test and isinstance(null := self.model.known.get("null"), Real):
            yield build_hypotheses("parameter", to_exact_formula(null), test.tail, self)
        elif test:
            yield Sentence(self.format_message("topic.hypotheses"))
        yield from step_blocks
        for step in section.steps:
            for root in step.other_roots:
                value = self.format_value(step.name, step.precision.round_for_display(root))
                yield Sentence(self.format_message("topic.other-root", value=value))
        yield from (
            self._build_table(t) for t in self.document.get("table", ()) if t["section"] == section.name
        )
        if test:
            yield from build_test_picture(test, self)
        if test and (decision := decide_test(test, self)):
            yield build_decision_sentence(decision, self._get_claim(), self)
        if section.name == INTERVAL_SECTION:
            null = self.model.known.get("null") if self.test else None
            for interval in self.model.sheet.intervals:
                confidence = self._inference_parameters["confidence"]
                yield from build_interval_picture(
                    interval, null if isinstance(null, Real) else None, confidence, self
                )
            yield from map(Sentence, self._describe_intervals())

    def _build_table(self, table: Mapping[str, Any]) -> Block:
        """A cell is a quantity's value if it has that name, and otherwise text."""
        rows = [
            [cell if cell in self.model.sheet.quantities else (cell,) if cell else () for cell in row]
            for row in table["rows"]
        ]
        return build_value_table([(heading,) for heading in table["header"]], rows, self)

    def extend_working(self, sections: Sequence[Section], parts: Sequence[Part]) -> Iterator[Block]:
        if "assumptions" in self.document and any(
            s.name in (TEST_SECTION, INTERVAL_SECTION) for s in sections
        ):
            yield Sentence(self.format_message("topic.assumptions"))
        yield from parts

    def list_interpretations(self) -> list[Text]:
        names = (name for name in self.result.requested_names or self.steps if name in self.steps)
        keys = (f"topic.meaning.{name}" for name in names)
        return [self.format_with_values(key) for key in keys if key in self.model.sheet.messages]

    @cached_property
    def _notes(self) -> list[Note]:
        notes = [
            *build_excluded_row_notes(self),
            *build_unused_option_notes(self),
            *build_undefined_notes("other", self),
        ]
        calculation = self.result.calculation.copy()
        for number, table in enumerate(self.document.get("note", ()), 1):
            if self.model.variant.is_selected(table) and (
                "if" not in table or evaluate_comparison(table["if"], calculation)
            ):
                notes.append(
                    Note(
                        table.get("kind", "conditions"),
                        self.format_with_values(f"topic.note.{number}"),
                        "remark",
                    )
                )
        return notes

    def list_notes(self) -> list[Note]:
        return self._notes

    def get_worksheet_view(self) -> Self:
        return replace(self, is_worksheet=True)

    def get_question_name(self, section: Section) -> str:
        """Adjacent sections with the same question name make one question."""
        return section.name

    def list_preliminary_names(self) -> set[str]:
        """Return the quantities that do not make a question of their own."""
        names = {name for name, spec in self.model.sheet.quantities.items() if spec.domain == "count"}
        return names - {step.name for step in self.list_answer_steps()}

    def list_questions(self) -> list[Question]:
        describe, preliminary_names = partial(describe_names, context=self), self.list_preliminary_names()
        questions = []
        for name, sections in group_sections(self.list_sections(), self.get_question_name, preliminary_names):
            steps = [step for section in sections for step in section.steps]
            result_steps = select_result_steps(steps, self)
            line_count = {TEST_SECTION: TEST_LINE_COUNT, INTERVAL_SECTION: INTERVAL_LINE_COUNT}.get(name, 0)
            key = self._get_section_message_key(name, "question")
            if line_count and not self._is_complete(name, sections):
                key, line_count = None, 0
            elif not line_count and self.result.requests:  # the section may then be incomplete
                key = None
            targets = describe_targets(result_steps, steps, self, describe)
            text = self.format_message(
                key or "worksheet.ask.find", wanted=targets, **self._inference_parameters
            )
            questions.append(Question(text, sections, result_steps, writing_line_count=line_count))
        return [*questions, *build_copy_questions(self, describe)]

    def collect_final_answers(self) -> dict[Text, Text]:
        answers = collect_step_values((step.name for step in self.list_answer_steps()), self)
        if self.test and (decision := decide_test(self.test, self)):
            key = "topic.decision.reject" if decision.is_rejected else "topic.decision.keep"
            answers[self.format_message("topic.decision.title")] = self.format_message(key)
        return answers
