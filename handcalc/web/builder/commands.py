"""The buttons that add, move and remove questions and parts. A command is `action` or `action:argument`."""

from copy import deepcopy
from typing import Any

from werkzeug.datastructures import MultiDict

from handcalc.errors import InputError
from handcalc.inputs.papers import MAX_QUESTIONS
from handcalc.web.builder.draft import Draft, DraftQuestion
from handcalc.web.builder.layout import PART_PREFIX, get_part_layout
from handcalc.web.builder.parts import append_part, remove_asks
from handcalc.web.builder.question_problem import distribute_shared_keys, get_problem_form, store_problem_form
from handcalc.web.page import PAGE_LEVEL_OPTION
from handcalc.web.topic_selection import build_topic_fields, get_form_topic

QUESTION_HEADING_ID, ADD_PART_ID = "question-heading", "add-part-text"
OFFSETS = {"up": -1, "down": 1}


def run_command(draft: Draft, command: str) -> str | None:
    """Return the id of the element to focus next, or None if `command` does not apply to `draft`."""
    action, _, argument = command.partition(":")
    if action == "select" and (index := _parse_index(argument, draft.questions)) is not None:
        draft.selected_index = index
        return QUESTION_HEADING_ID
    if action == "add-part":
        return _add_part(draft, argument)
    if action == "question":
        return _run_question_command(draft, argument)
    if action == "part":
        return _run_part_command(draft.question, argument)
    if action == "remove-paper-key":
        draft.table.pop(argument, None)
        return "paper-summary"
    return None


def insert_question(draft: Draft, question: DraftQuestion, index: int) -> None:
    if len(draft.questions) >= MAX_QUESTIONS:
        raise InputError(f"A paper has at most {MAX_QUESTIONS} questions: start another.", PAGE_LEVEL_OPTION)
    distribute_shared_keys(draft)  # or `question` would inherit them
    draft.questions.insert(index, question)
    draft.selected_index = index


def _run_question_command(draft: Draft, argument: str) -> str | None:
    action, _, key = argument.partition(":")
    index = draft.selected_index
    if action in OFFSETS:
        draft.selected_index = _move_item(draft.questions, index, OFFSETS[action])
        return f"question-{action}"
    if action == "add":
        topic = get_form_topic(get_problem_form(draft))
        insert_question(draft, DraftQuestion(), len(draft.questions))
        store_problem_form(draft, MultiDict(build_topic_fields(topic)), topic)
        return "topic"
    if action == "copy":
        insert_question(draft, deepcopy(draft.question), index + 1)
    elif action == "remove":
        del draft.questions[index]
        draft.questions = draft.questions or [DraftQuestion()]
        draft.selected_index = min(index, len(draft.questions) - 1)
    elif action == "remove-key":
        draft.question.table.pop(key, None)
    else:
        return None
    return QUESTION_HEADING_ID


def _add_part(draft: Draft, key: str) -> str | None:
    """`key` is `text` for a part in the teacher's own words, or else an option such as `event`."""
    question = draft.question
    if key != "text" and key not in get_part_layout(get_form_topic(get_problem_form(draft))).task_labels:
        return None
    if key == "text" and question.table.keys() - {"topic", "story", "title"}:
        question.is_lettered = True  # without a letter, it would ask for the topic's main result
    return f"{PART_PREFIX}{append_part(question, {} if key == 'text' else {key: ''})}.{key}"


def _run_part_command(question: DraftQuestion, argument: str) -> str | None:
    index_text, _, argument = argument.partition(":")
    action, _, target = argument.partition(":")
    index = _parse_index(index_text, question.parts)
    if index is None:
        return None
    if action in OFFSETS:
        return f"part-{_move_item(question.parts, index, OFFSETS[action])}-{action}"
    if action == "remove":
        del question.parts[index]
        return f"part-{min(index, len(question.parts) - 1)}-heading" if question.parts else ADD_PART_ID
    if action == "remove-ask":
        remove_asks(question.parts[index], lambda ask: ask.value == target)
    elif action == "remove-key":
        question.parts[index].pop(target, None)
    else:
        return None
    return f"part-{index}-heading"


def _parse_index(text: str, items: list[Any]) -> int | None:
    return next((index for index in range(len(items)) if str(index) == text), None)


def _move_item(items: list[Any], index: int, offset: int) -> int:
    """Return the new index, which stays within `items`."""
    new_index = min(max(index + offset, 0), len(items) - 1)
    items.insert(new_index, items.pop(index))
    return new_index
