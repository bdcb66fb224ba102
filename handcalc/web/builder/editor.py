"""The values for the builder's templates. They need only the form, so a failed job loses no entry."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from handcalc.errors import InputError
from handcalc.inputs.problem_files import is_formula_sheet_path
from handcalc.web.builder.draft import Draft, DraftQuestion, Table, read_draft
from handcalc.web.builder.error_location import locate_error
from handcalc.web.builder.layout import (
    RELOCATED_NAMES,
    PartLayout,
    get_paper_fields,
    get_part_layout,
    get_question_fields,
    get_version_fields,
)
from handcalc.web.builder.offers import NO_OFFERS, Offers
from handcalc.web.builder.paper_file import list_part_letters, serialize_paper_file
from handcalc.web.builder.parts import ASK_KEYS, list_asks, list_part_options
from handcalc.web.builder.question_problem import list_problem_keys
from handcalc.web.builder.table_values import list_keys_without_field
from handcalc.web.fields import Field
from handcalc.web.messages import format_message
from handcalc.web.page import Page
from handcalc.web.problem_layout import get_problem_layout
from handcalc.web.topic_selection import list_topic_choices


@dataclass(frozen=True)
class PartCard:
    letter: str
    heading: str
    ask_labels: dict[str, str]  # by the form value of the ask
    option_names: list[str]  # of its fields for options
    other_keys: dict[str, str]  # from a file; the form has no field for them
    offers: Offers


def build_editor_values(page: Page, problem_fields: dict[str, Field]) -> dict[str, Any]:
    draft = Draft()
    with suppress(InputError):  # the job reports it
        draft = read_draft(page.form)
    layout, question = get_problem_layout(page.form), draft.question
    part_layout, offers = get_part_layout(layout.topic), page.template_values.get("offers", NO_OFFERS)
    levels = [get_paper_fields(), get_question_fields(), get_version_fields()]
    levels += map(part_layout.get_fields, range(len(question.parts)))
    part_offers = page.template_values.get("part_offers", {})
    cards = [
        _build_card(question, index, part_layout, part_offers.get(index, offers))
        for index in range(len(question.parts))
    ]
    # An event or a prediction belongs to a part, unless a file states it for the question.
    omitted_names = {*RELOCATED_NAMES, *(name for name in part_layout.task_labels if not page.form.get(name))}
    groups = {
        title: [name for name in names if name not in omitted_names] for title, names in layout.groups.items()
    }
    question_keys = set(list_keys_without_field(question.table, get_question_fields()))
    location = locate_error(page, draft, problem_fields, omitted_names)
    return {
        "fields": problem_fields | {field.name: field for level in levels for field in level.values()},
        "draft": draft,
        "outline": [_describe_question(item, draft.table) for item in draft.questions],
        "cards": cards,
        "offers": offers,
        "ticked_asks": {offers.normalize_ask(ask) for part in question.parts for ask in list_asks(part)},
        "task_labels": part_layout.task_labels,
        "primary_names": [name for name in layout.primary_names if name not in omitted_names],
        "option_groups": {title: names for title, names in groups.items() if names}
        | {"Invent a problem": ["kind"]},
        "paper_fields": get_paper_fields(),
        "paper_keys": _select_keys(draft.table, list_keys_without_field(draft.table, get_paper_fields())),
        "question_keys": _select_keys(question.table, question_keys - list_problem_keys(layout.topic)),
        "warnings": [
            format_message(text, layout, {}, advice=part_layout.config["advice"])
            for text in page.template_values.get("warnings", ())
        ],
        "marking_text": _serialize_for_marking(page, draft),
        "error_field": location.field_name,
        "message": location.message,
        "error_location": location,
    }


def _serialize_for_marking(page: Page, draft: Draft) -> str:
    """Return "" if the paper is unfinished or has versions, which only their pack file can mark."""
    has_versions = any(page.form.get(name, "").strip() for name in ("roster", "count"))
    return "" if has_versions or "sheet" not in page.template_values else serialize_paper_file(draft)


def _select_keys(table: Table, keys: Iterable[str]) -> dict[str, str]:
    """Return the text of each value, for display."""
    selected_keys = set(keys)
    return {key: _format_value(value) for key, value in table.items() if key in selected_keys}


def _format_value(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_format_value(item)}" for key, item in value.items())
    return ", ".join(map(_format_value, value)) if isinstance(value, list) else str(value)


def _describe_question(question: DraftQuestion, paper_table: Table) -> str:
    if text := question.table.get("title") or question.table.get("story"):
        return str(text)
    topic = str(question.table.get("topic", paper_table.get("topic", "")))
    if "\n" in topic or is_formula_sheet_path(topic):
        return "Your formula sheet"
    titles = list_topic_choices()
    return titles.get(topic) or next(iter(titles.values()))


def _build_card(question: DraftQuestion, index: int, layout: PartLayout, offers: Offers) -> PartCard:
    part, fields, labels = question.parts[index], layout.get_fields(index), offers.labels
    ask_labels = {
        ask.value: labels.get(offers.normalize_ask(ask), f"{ask.key.capitalize()} {ask.word}")
        for ask in list_asks(part)
    }
    option_names = list_part_options(part, layout)
    task_labels = [layout.task_labels.get(name, fields[name].label) for name in option_names]
    return PartCard(
        list_part_letters(question)[index],
        "; ".join(ask_labels.values() or task_labels) or "In your own words",
        ask_labels,
        [fields[name].name for name in option_names],
        _select_keys(part, set(list_keys_without_field(part, fields)).difference(ASK_KEYS)),
        offers,
    )
