"""Finds the builder's field that an error belongs to, and words the error in the page's terms."""

from collections.abc import Collection
from dataclasses import dataclass

from handcalc.errors import PaperError
from handcalc.web.builder.completeness import IncompleteEntryError
from handcalc.web.builder.draft import Draft
from handcalc.web.builder.imports import PAPER_FILE_FIELD
from handcalc.web.builder.layout import (
    PART_PREFIX,
    get_paper_fields,
    get_part_layout,
    get_question_fields,
    get_version_fields,
)
from handcalc.web.builder.paper_file import PART_KEYS, list_part_letters
from handcalc.web.builder.parts import list_part_options
from handcalc.web.builder.question_problem import list_problem_keys
from handcalc.web.fields import Field, get_field_name
from handcalc.web.messages import format_message, format_prompt
from handcalc.web.page import Page
from handcalc.web.problem_form import get_error_field
from handcalc.web.problem_layout import FILE_MENU_FIELDS, get_problem_layout


@dataclass(frozen=True)
class ErrorLocation:
    message: str = ""
    field_name: str | None = None  # None if the form has no field for it
    label: str = ""  # such as "Question 2, part (b)"
    question_index: int | None = None
    is_in_problem_form: bool = False


def locate_error(
    page: Page, draft: Draft, problem_fields: dict[str, Field], omitted_names: Collection[str]
) -> ErrorLocation:
    """`omitted_names` are the `problem_fields` that the builder does not show."""
    error, layout = page.error, get_problem_layout(page.form)
    if error is None:
        return ErrorLocation()
    part_layout = get_part_layout(layout.topic)
    fields = (
        problem_fields | layout.map_options_to_fields(layout.get_source(page.form)) | get_version_fields()
    )
    reason = error.reason if isinstance(error, PaperError) else str(error)
    message = format_message(reason, layout, fields, advice=part_layout.config["advice"])
    prompts = (field.prompt for field in layout.column_fields.values())
    if isinstance(error, IncompleteEntryError) or reason in prompts:
        message = format_prompt(message)
    key = get_field_name(error.option or "")
    if not isinstance(error, PaperError):
        is_problem_input = key in ("file", "topic", "kind", *FILE_MENU_FIELDS)
        has_field = is_problem_input or key == PAPER_FILE_FIELD or key in get_version_fields()
        return ErrorLocation(message, key if has_field else None, is_in_problem_form=is_problem_input)
    if error.question is None:
        field = get_paper_fields().get(key)
        return ErrorLocation(
            message, field.name if field else "paper-keys", _format_label(error, bool(field))
        )
    question, index = draft.question, error.question - 1
    if index != draft.selected_index:
        return ErrorLocation(message, None, _format_label(error, True), index)
    letters = list_part_letters(question)
    if error.letter in letters and (error.letter or key in PART_KEYS):
        part_index = letters.index(error.letter)
        field = part_layout.get_fields(part_index).get(key)
        if key in part_layout.option_names and key not in list_part_options(
            question.parts[part_index], part_layout
        ):
            field = None
        name = field.name if field else f"{PART_PREFIX}{part_index}"
        return ErrorLocation(message, name, _format_label(error, bool(field) or key in PART_KEYS), index)
    if field := get_question_fields().get(key):
        return ErrorLocation(message, field.name, _format_label(error, True), index)
    if key in omitted_names or key in question.table.keys() - list_problem_keys(layout.topic):
        return ErrorLocation(message, "question-keys", _format_label(error, False), index)
    return ErrorLocation(message, get_error_field(page.form, key), _format_label(error, True), index, True)


def _format_label(error: PaperError, has_field: bool) -> str:
    """Name the key only where no field stands for it."""
    labels = [f"Question {error.question}" if error.question else "Paper"]
    if error.letter:
        labels.append(f"part ({error.letter})")
    if error.option and not has_field:
        labels.append(f"key {error.option}")
    return ", ".join(labels)
