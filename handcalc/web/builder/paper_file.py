"""Converts between a draft and a paper file. The library gets the file only as an Upload."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from string import ascii_lowercase
from typing import Any

import tomli_w

from handcalc.errors import InputError, PaperError
from handcalc.inputs.numbers import StoredNumberText
from handcalc.inputs.paper_packs import format_array_item
from handcalc.inputs.papers import MAX_PARTS, MAX_QUESTIONS, locate_errors, pop_tables
from handcalc.inputs.problem_files import FORMAT_VERSION, normalize_keys
from handcalc.options.declaration import get_declared_options
from handcalc.options.papers import PartKeys, QuestionKeys
from handcalc.web.builder.draft import INVALID_DRAFT_MESSAGE, Draft, DraftQuestion, Table
from handcalc.web.page import PAGE_LEVEL_OPTION

PART_KEYS = frozenset({"find", *get_declared_options(PartKeys)})
QUESTION_KEYS = frozenset(get_declared_options(QuestionKeys))
# The keys of a part that needs no problem.
WORDS_ONLY_KEYS = frozenset({"text", "answer", "marks", "written", "space"})


def build_draft(document: Mapping[str, Any]) -> Draft:
    """`document` is the parsed TOML of a paper. Only its structure is validated, so faults can be edited."""
    with locate_errors():
        table = normalize_keys(_convert_numbers(document))
        tables = pop_tables(table, "question", "[[question]]", MAX_QUESTIONS)
    return Draft(table, [_build_question(number, item) for number, item in enumerate(tables, 1)])


def _build_question(number: int, source: Table) -> DraftQuestion:
    with locate_errors(number):
        table = normalize_keys(source)
        if "part" in table:
            parts = pop_tables(table, "part", "[[question.part]]", MAX_PARTS)
            return DraftQuestion(table, list(map(normalize_keys, parts)), is_lettered=True)
    part = {name: table.pop(name) for name in list(table) if name in PART_KEYS}
    return DraftQuestion(table, [part] if part else [])


def _convert_numbers(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _convert_numbers(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_convert_numbers, value))
    return Decimal(value) if isinstance(value, StoredNumberText) else value


def list_part_letters(question: DraftQuestion) -> list[str]:
    """A single part has no letter, unless it has options, which would then apply to the whole question."""
    if len(question.parts) == 1 and not question.is_lettered and question.parts[0].keys() <= PART_KEYS:
        return [""]
    return list(ascii_lowercase[: len(question.parts)])


def is_question_empty(question: DraftQuestion) -> bool:
    return not (question.parts or question.error_message or question.table.keys() - {"topic"})


def list_printed_questions(draft: Draft) -> Sequence[DraftQuestion]:
    """Omit the empty questions at the end."""
    questions = list(draft.questions)
    while questions and is_question_empty(questions[-1]):
        questions.pop()
    return questions


def serialize_paper_file(draft: Draft) -> str:
    """Raise PaperError if a problem form is invalid, since the file would hold its earlier numbers."""
    questions = list_printed_questions(draft)
    if not questions:
        raise InputError("The paper has no question yet: enter its numbers or its words.", PAGE_LEVEL_OPTION)
    for number, question in enumerate(questions, 1):
        if question.error_message:
            raise PaperError(question.error_message, question.error_option or None, number)
    return format_tables(draft.table, questions)


def format_tables(paper_table: Table, questions: Sequence[DraftQuestion]) -> str:
    try:
        texts = [tomli_w.dumps({"format": FORMAT_VERSION} | paper_table)]
        for question in questions:
            table, parts = dict(question.table), list(question.parts)
            if _has_words_only(question):
                table.pop("topic", None)
            if list_part_letters(question) == [""]:
                table |= parts.pop()
            texts.append(format_array_item(["question"], table))
            texts += (format_array_item(["question", "part"], part) for part in parts)
    except (TypeError, RecursionError):
        raise InputError(INVALID_DRAFT_MESSAGE, PAGE_LEVEL_OPTION) from None
    return "\n".join(texts)


def _has_words_only(question: DraftQuestion) -> bool:
    """The form always states a topic, even where there is nothing to compute."""
    return (
        bool(question.form_query)
        and question.table.keys() <= {"topic", *QUESTION_KEYS}
        and all(part.keys() <= WORDS_ONLY_KEYS for part in question.parts)
    )
