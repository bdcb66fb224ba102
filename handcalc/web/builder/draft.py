"""The paper that is being edited. It travels as JSON in a hidden field, and may hold invalid entries."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from decimal import Decimal
from typing import Any, TypeAlias, TypeVar

from handcalc.errors import InputError
from handcalc.inputs.papers import MAX_PARTS, MAX_QUESTIONS
from handcalc.web.page import PAGE_LEVEL_OPTION, Form

Table: TypeAlias = dict[str, Any]  # the keys of one level of a paper file
ValueT = TypeVar("ValueT")
DRAFT_FIELD = "draft"
INVALID_DRAFT_MESSAGE = "The saved paper could not be read: open its file again."
DECIMAL_TAG = "$decimal"  # a JSON float would lose the last digit of 6.40


@dataclass
class DraftQuestion:
    table: Table = field(default_factory=dict)
    parts: list[Table] = field(default_factory=list)
    is_lettered: bool = False  # whether a single part gets a letter
    form_query: str = ""  # its problem form as last submitted, URL-encoded; empty if derived from `table`
    # If the problem form is invalid, `table` holds the last valid problem.
    error_message: str = ""
    error_option: str = ""
    parts_by_topic: dict[str, list[Table]] = field(default_factory=dict)  # of the topics that it had before


@dataclass
class Draft:
    table: Table = field(default_factory=dict)
    questions: list[DraftQuestion] = field(default_factory=lambda: [DraftQuestion()])
    selected_index: int = 0

    @property
    def question(self) -> DraftQuestion:
        """The question that the form shows."""
        return self.questions[self.selected_index]


def serialize_draft(draft: Draft) -> str:
    def encode_value(value: object) -> object:
        return {DECIMAL_TAG: str(value)} if isinstance(value, Decimal) else str(value)

    return json.dumps(asdict(draft), ensure_ascii=False, separators=(",", ":"), default=encode_value)


def read_draft(form: Form) -> Draft:
    """Return a draft of one empty question if `form` has none."""
    if not form.get(DRAFT_FIELD):
        return Draft()
    try:
        record = json.loads(form[DRAFT_FIELD], object_hook=_decode_object)
        questions = [DraftQuestion(**item) for item in _validate_type(record["questions"], list)]
        for question in questions:
            _validate_question(question)
        index = _validate_type(record["selected_index"], int)
        if not 0 <= index < len(questions) <= MAX_QUESTIONS:
            raise ValueError(f"selected_index {index} of {len(questions)} questions")
        return Draft(_validate_type(record["table"], dict), questions, index)
    except (ValueError, TypeError, KeyError, ArithmeticError, RecursionError):
        raise InputError(INVALID_DRAFT_MESSAGE, PAGE_LEVEL_OPTION) from None


def _decode_object(record: Mapping[str, Any]) -> object:
    if None in record.values():
        raise ValueError("TOML has no null")
    return Decimal(record[DECIMAL_TAG]) if record.keys() == {DECIMAL_TAG} else record


def _validate_question(question: DraftQuestion) -> None:
    for name, default in vars(DraftQuestion()).items():
        _validate_type(vars(question)[name], type(default))
    for parts in (question.parts, *question.parts_by_topic.values()):
        if len(_validate_type(parts, list)) > MAX_PARTS:
            raise ValueError(f"{len(parts)} parts")
        for part in parts:
            _validate_type(part, dict)


def _validate_type(value: object, expected_type: type[ValueT]) -> ValueT:
    if not isinstance(value, expected_type):
        raise TypeError(f"expected {expected_type.__name__}, got {type(value).__name__}")
    return value
