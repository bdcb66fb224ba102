"""The gaps of a quiz for the answers of one problem, with the checker's ranges and slips."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from handcalc.checking.answer_ranges import build_answer_range, build_single_value, get_range_exponent
from handcalc.checking.decisions import DECISION
from handcalc.checking.error_candidates import ErrorCause
from handcalc.checking.marking_key import MarkingKey
from handcalc.core.blocks import Block, Lines, Sentence, Table, Text
from handcalc.core.formula_sheet import HypothesisTestSpec
from handcalc.core.messages import MessageCatalog, join_texts
from handcalc.core.name_resolution import split_index
from handcalc.documents.context import DocumentContext
from handcalc.documents.key_notes import KeyNotes
from handcalc.documents.tables import format_row_labels, list_printed_rows
from handcalc.documents.worksheet import format_rounding_instruction, list_equipment_instructions
from handcalc.engine.columns import Column
from handcalc.engine.layout_nodes import Blank, Word
from handcalc.engine.matrices import Matrix
from handcalc.engine.real import Real
from handcalc.engine.rounding import to_exact_formula
from handcalc.render.plain_text import to_plain_text
from handcalc.render.quiz.model import ChoiceGap, Gap, NumericGap, Response

UNASKED_PHRASE_KEYS = ("hypotheses", "meaning", "meanings", "equation")
_PERCENTAGE_WORD = re.compile(r"\b(?:percentages?|(?:what|in|as a) (?:per ?cent\b|%))", re.IGNORECASE)


@dataclass
class AnswerForm:
    """Collects the gaps of one part, and the blocks that show them."""

    answers: list[Sequence[Gap]] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    hints: list[Block] = field(default_factory=list)

    def add_gap(self, gap: Gap) -> None:
        self.answers.append([gap])
        separator = " = " if isinstance(gap, NumericGap) else " "
        note = (" (", *gap.note, ")") if isinstance(gap, NumericGap) and gap.note else ()
        self.blocks.append(Sentence((*gap.prompt, separator, Blank(gap.name), *note)))


class GapBuilder:
    def __init__(self, context: DocumentContext) -> None:
        self._context = context
        self._slip_feedback: dict[tuple[object, ...], Text] = {}

    @cached_property
    def _key(self) -> MarkingKey:
        return MarkingKey(self._context.model.problem)

    @cached_property
    def _notes(self) -> KeyNotes:
        return KeyNotes(self._key, self._context.template_directory)

    def build_form(
        self, labels: Iterable[str], task: Text, test: HypothesisTestSpec | None = None
    ) -> AnswerForm:
        """Each label is a step's name, or a cell such as residual[3]. `test` adds a gap for its decision.

        The gaps say what the question's text, `task`, leaves open.
        """
        context, labels, task_text = self._context, list(labels), to_plain_text(task)
        form, steps = AnswerForm(), context.steps
        equation = context.model.topic.paper_hooks.lay_out_general_form(labels, context)
        if equation and equation not in task:
            form.hints.append(Lines((equation,)))
        for label in labels:
            name, row_number = (label, None) if label in steps else split_index(label)
            value = steps[name].value if name in steps else None
            if isinstance(value, Matrix):
                self._add_matrix(form, name, value)
            elif isinstance(value, Column) and row_number is None:
                self._add_column(form, name, len(value))
            else:
                gap = self._build_numeric_gap(label, self._format_prompt(name, row_number))
                form.add_gap(gap if row_number else self._annotate_gap(gap, task_text))
        if test:
            form.add_gap(self._build_decision_gap(test))
        return form

    def _annotate_gap(self, gap: NumericGap, task_text: str) -> NumericGap:
        """Add the value's name in words, and say whether a proportion is a decimal or a percentage."""
        context, sheet = self._context, self._context.model.sheet
        description, symbol = context.describe_quantity(gap.name), context.notation.lay_out_formula(gap.name)
        if any(test.p_value == gap.name for test in sheet.tests):
            description = context.format_message("quiz.p-value")
        is_named = (
            isinstance(symbol, Word) or symbol in description or to_plain_text(description) in task_text
        )
        if isinstance(symbol, Word) and gap.name not in context.steps:  # no formula or sentence introduces it
            gap = replace(gap, prompt=description)
        notes = [] if is_named else [description]
        if sheet.get_quantity(gap.name).accepts_percent:
            asks_percentage = _PERCENTAGE_WORD.search(task_text)
            notes.append(context.format_message(f"quiz.as-{'percentage' if asks_percentage else 'decimal'}"))
            if asks_percentage:
                gap = gap.scale_by_power(2)
        return replace(gap, note=join_texts(notes, ", "))

    def _format_prompt(self, name: str, row_number: int | None = None) -> Text:
        context = self._context
        symbol = context.notation.lay_out_formula(name)
        if row_number:
            (row_label,) = format_row_labels(context, [row_number - 1])
            key = "quiz.named-cell" if context.model.row_labels else "quiz.cell"
            return context.format_message(key, symbol=symbol, row=row_label)
        prefix = context.get_box_prefix(name).strip()
        return (f"{prefix} ", symbol) if prefix else (symbol,)

    def _build_numeric_gap(self, label: str, prompt: Text) -> NumericGap:
        entry, format_message = self._key.build_entry(label), self._context.messages.format_message
        accepted = [
            Response(
                each,
                format_message(
                    "quiz.convention", convention=self._notes.describe_convention(each.convention)
                ),
            )
            if each.convention
            else Response(each)
            for each in entry.ranges
        ]
        accepted += (Response(build_single_value(number)) for number in entry.single_values)
        wrong = [
            Response(each.range, self._describe_slip(each.cause, entry.name)) for each in entry.wrong_answers
        ]
        return NumericGap(label, prompt, entry.shown, accepted, wrong)

    def _describe_slip(self, cause: ErrorCause, answer_name: str) -> Text:
        """A slip in an early step recurs in every later answer, so its words are cached."""
        key = cause.id, cause.operand, None if cause.step_name == answer_name else cause.step_name
        if key not in self._slip_feedback:
            clause = self._notes.describe_cause(cause, answer_name)
            self._slip_feedback[key] = self._context.messages.format_message(
                "quiz.slip.feedback", cause=clause
            )
        return self._slip_feedback[key]

    def _add_column(self, form: AnswerForm, name: str, row_count: int) -> None:
        context = self._context
        row_indexes = list_printed_rows(context, row_count)
        gaps = [
            self._build_numeric_gap(f"{name}[{index + 1}]", self._format_prompt(name, index + 1))
            for index in row_indexes
        ]
        rows = zip(format_row_labels(context, row_indexes), ((Blank(gap.name),) for gap in gaps), strict=True)
        form.answers.append(gaps)
        form.blocks.append(
            Table((context.format_message("solution.table.row"), self._format_prompt(name)), tuple(rows))
        )

    def _add_matrix(self, form: AnswerForm, name: str, matrix: Matrix) -> None:
        """`check` does not read matrices, so each element is accepted within its own rounding."""
        context, gaps, rows = self._context, list[Gap](), list[tuple[Text, ...]]()
        precision, symbol = context.steps[name].precision, self._format_prompt(name)
        for row_number, values in enumerate(matrix.rows, 1):
            for column_number, value in enumerate(values, 1):
                prompt = context.format_message(
                    "quiz.element", symbol=symbol, row=row_number, column=column_number
                )
                shown = precision.round_for_display(value)
                accepted = build_answer_range(value, get_range_exponent(value, precision), [])
                responses = [Response(accepted)]
                if shown not in accepted:
                    responses.append(Response(build_single_value(shown)))
                gaps.append(NumericGap(f"{name}[{row_number},{column_number}]", prompt, shown, responses))
            rows.append(tuple((Blank(gap.name),) for gap in gaps[-len(values) :]))
        form.answers.append(gaps)
        form.blocks += [Sentence((*symbol, " =")), Table((), tuple(rows))]

    def _build_decision_gap(self, test: HypothesisTestSpec) -> ChoiceGap:
        context = self._context
        alpha = Real.from_number(context.model.problem.alpha)
        p_value = context.result.calculation.copy().compute_number(test.p_value)
        assert p_value is not None
        return ChoiceGap(
            DECISION,
            context.format_message("decision.prompt"),
            [context.format_message("decision.reject"), context.format_message("decision.keep")],
            0 if p_value < alpha else 1,
            context.format_message("decision.wrong.unexplained", level=to_exact_formula(alpha)),
        )


def remove_unasked_phrases(text: Text, messages: MessageCatalog) -> Text:
    """Return the built-in question `text` without its requests for words."""
    for key in UNASKED_PHRASE_KEYS:
        phrase = messages.format_plain(f"quiz.unasked.{key}")
        text = tuple(item.replace(phrase, "") if isinstance(item, str) else item for item in text)
    return text


def format_quiz_rounding(context: DocumentContext) -> Text:
    """A gap takes no fraction or root, so exact answers are asked for as decimals."""
    if context.model.precision.shows_exact_forms:
        return context.format_message("quiz.exact")
    return format_rounding_instruction(context)


def format_quiz_instructions(rounding: Text, contexts: Sequence[DocumentContext]) -> Text:
    equipment = [text for context in contexts for text in list_equipment_instructions(context)]
    return join_texts([rounding, *equipment[:1], contexts[0].format_message("quiz.numbers-only")])
