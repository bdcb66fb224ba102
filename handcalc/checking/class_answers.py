"""Parses the cells of one student's row of answers, and gives each question its outcome."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, TypeAlias

from handcalc.checking.error_candidates import ErrorCause
from handcalc.checking.parsing.answer_table import is_blank_answer
from handcalc.checking.parsing.entry_parser import WorkLine, parse_work_line, validate_value_count
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.results import CheckResult, ValueResult, Verdict
from handcalc.checking.sheet_questions import (
    EQUATION_BOX,
    FAULTY_STEP,
    SheetQuestions,
    apply_heading_unit,
    parse_step_number,
)
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.real import Real
from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.inputs.numbers import list_interpretations

Outcome: TypeAlias = Verdict | Literal["blank", "unreadable", "not-asked"]
VERDICTS_BY_SEVERITY: tuple[Verdict, ...] = ("wrong", "carried", "rounding", "correct")


class GradedAnswer(NamedTuple):
    question: str
    outcome: Outcome
    parse_error: str = ""  # of an unreadable answer
    expected_step: int | None = None  # for "Which step has the mistake?"


class AnswerCell(NamedTuple):
    question: str
    names: tuple[str, ...]  # of the quantities that the question asks for
    text: str
    is_excluded: bool  # blank, and asked only on other sheets


class ParsedAnswers(NamedTuple):
    answers: Sequence[GradedAnswer]  # those with submitted values are "blank" until they are graded
    submitted_values: Sequence[SubmittedValue]
    cell_indices: Sequence[int]  # of each of `submitted_values`


def parse_answers(
    cells: Sequence[AnswerCell], reference: ReferenceSolution, get_questions: Callable[[], SheetQuestions]
) -> ParsedAnswers:
    cell_indices: dict[SubmittedValue, int] = {}
    answers = [GradedAnswer(cell.question, "not-asked" if cell.is_excluded else "blank") for cell in cells]
    for index, cell in enumerate(cells):
        if is_blank_answer(cell.text):
            continue
        if cell.names == (FAULTY_STEP,):
            answers[index] = _grade_step_answer(cell, get_questions(), reference)
            continue
        try:
            submitted_values = _parse_answer_cell(cell, reference)
            validate_value_count(len(cell_indices) + len(submitted_values))
            cell_indices |= dict.fromkeys(submitted_values, index)
        except InputError as error:
            answers[index] = GradedAnswer(cell.question, "unreadable", str(error))
    return ParsedAnswers(answers, list(cell_indices), list(cell_indices.values()))


def assign_outcomes(
    parsed: ParsedAnswers, check_result: CheckResult, printed_work: Mapping[str, str]
) -> tuple[tuple[GradedAnswer, ...], CheckResult]:
    """Give each question its most severe verdict. `check_result` is that of `parsed.submitted_values`."""
    answers, cell_indices = (
        list(parsed.answers),
        dict(zip(parsed.submitted_values, parsed.cell_indices, strict=True)),
    )
    value_results = {
        label: _reject_copied_value(value_result, printed_work)
        for label, value_result in check_result.value_results.items()
    }
    verdicts: dict[int, set[Verdict]] = {}
    for value_result in value_results.values():
        verdicts.setdefault(cell_indices[value_result.submitted.parent or value_result.submitted], set()).add(
            value_result.verdict
        )
    for index, cell_verdicts in verdicts.items():
        answers[index] = GradedAnswer(
            answers[index].question, min(cell_verdicts, key=VERDICTS_BY_SEVERITY.index)
        )
    return tuple(answers), replace(check_result, value_results=value_results)


def _parse_answer_cell(cell: AnswerCell, reference: ReferenceSolution) -> list[SubmittedValue]:
    """A question with several boxes takes their values in order, or each as `name = value`."""
    if len(cell.names) == 1:
        return parse_work_line(
            WorkLine(cell.names[0], apply_heading_unit(cell.question, cell.text)), reference
        )
    text = re.sub(r"^[(\[](.*)[)\]]$", r"\1", cell.text)
    items = [item.strip() for item in re.split(r"[;\n]|,\s| (?:and|to) ", text) if item.strip()]
    submitted_values = []
    for index, item in enumerate(items):
        name, equals_sign, value = item.partition("=")
        if equals_sign:
            submitted_values += parse_work_line(WorkLine(name, value.strip()), reference)
        elif len(items) >= len(cell.names):
            submitted_values += parse_work_line(
                WorkLine((*cell.names, EQUATION_BOX)[min(index, len(cell.names))], item), reference
            )
    if not {submitted.name for submitted in submitted_values}.issuperset(cell.names):
        raise InputError(
            f"{quote_text(cell.text)} does not hold the {len(cell.names)} values that the question asks for: "
            "separate them with semicolons."
        )
    return submitted_values


def _reject_copied_value(value_result: ValueResult, printed_work: Mapping[str, str]) -> ValueResult:
    """A wrong value that is printed on a "find the mistake" sheet is not the student's own follow-through."""
    submitted = value_result.submitted
    printed = (
        list_interpretations(printed_work.get(submitted.label, ""), "point")
        if value_result.is_incorrect
        else ()
    )
    if not printed:
        return value_result
    value, decimal_exponent = Real.from_number(printed[0].value), printed[0].decimal_exponent or 0
    if not (
        submitted.is_acceptable_for(value)
        or submitted.value.round_to_exponent(decimal_exponent) == value.round_to_exponent(decimal_exponent)
    ):
        return value_result
    return ValueResult(
        submitted,
        value_result.expected,
        "wrong",
        "unexplained",
        causes=(ErrorCause("copied-from-sheet", submitted.name),),
    )


def _grade_step_answer(
    cell: AnswerCell, questions: SheetQuestions, reference: ReferenceSolution
) -> GradedAnswer:
    number = parse_step_number(cell.text, questions, reference)
    if number is None:
        return GradedAnswer(
            cell.question, "unreadable", f"{quote_text(cell.text)} does not name one step: give its number."
        )
    outcome: Outcome = "correct" if number == questions.faulty_step else "wrong"
    return GradedAnswer(cell.question, outcome, expected_step=questions.faulty_step)
