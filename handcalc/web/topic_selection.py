"""The topic of a form. The fields of the other topics travel with it as hidden fields."""

from collections.abc import Callable

from werkzeug.datastructures import MultiDict

from handcalc.api.problems import get_topic, list_topics
from handcalc.core.topic import Topic
from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.web.page import Form

RENDERED_TOPIC_FIELD = "form_topic"  # the topic that the fields belong to; `topic` is the one now selected
SAVED_PREFIX = "saved."  # as in saved.<topic>.<field>
SHEET_FIELD = f"{SAVED_PREFIX}.formula_sheet"  # the text of an uploaded formula sheet
UNSAVED_FIELDS = ("topic", RENDERED_TOPIC_FIELD, "command", "sheet", "pick")


def list_topic_choices() -> dict[str, str]:
    return {topic.name: topic.title for topic in list_topics()}


def _get_uploaded_topic(form: Form, name: str | None) -> Topic | None:
    """Return the topic of the formula sheet that `form` holds, if it is valid and called `name`."""
    if not form.get(SHEET_FIELD) or name in list_topic_choices():
        return None
    try:
        topic = _parse_formula_sheet(form[SHEET_FIELD])
    except InputError:
        return None
    return topic if topic.name == name else None


def _parse_formula_sheet(text: str) -> Topic:
    return get_topic(f"{text}\n")  # with a line break, the text is never taken for a path


def open_formula_sheet(form: Form, text: str, is_shared: Callable[[str], bool]) -> Form:
    """Return a form for the formula sheet `text`, with the fields of the current topic saved."""
    topic = _parse_formula_sheet(text)
    new_form = switch_topic(form, topic.name, is_shared)
    new_form[SHEET_FIELD] = topic.source_text
    return new_form


def build_topic_fields(topic: Topic) -> dict[str, str]:
    """Return the fields that select `topic`."""
    return {"topic": topic.name} | ({SHEET_FIELD: topic.source_text} if topic.source_text else {})


def get_form_topic(form: Form) -> Topic:
    """Return the topic that the fields of `form` belong to, or the default topic if that is unknown."""
    name = form.get(RENDERED_TOPIC_FIELD) or form.get("topic")
    return _get_uploaded_topic(form, name) or get_topic(name if name in list_topic_choices() else None)


def get_topic_option(form: Form) -> str | None:
    """Return the value for --topic, which is None for the default. Raises InputError for an unknown topic."""
    name = form.get("topic")
    if name and name not in list_topic_choices() and not _get_uploaded_topic(form, name):
        raise InputError(f"There is no topic {quote_text(name)}: choose one from the menu.", "topic")
    return None if get_form_topic(form) is get_topic(None) else get_form_topic(form).option_value


def is_switching_topic(form: Form) -> bool:
    return form.get("topic") in list_topic_choices() and form["topic"] != get_form_topic(form).name


def switch_topic(form: Form, topic_name: str, is_shared: Callable[[str], bool]) -> Form:
    """Return the form for `topic_name`, with its saved fields restored and the current topic's saved.

    A field whose name satisfies `is_shared` applies to every topic, and stays as it is.
    """
    restored_prefix = f"{SAVED_PREFIX}{topic_name}."
    current_prefix = f"{SAVED_PREFIX}{get_form_topic(form).name}."
    new_form: Form = MultiDict({"topic": topic_name})
    for name, value in form.items(multi=True):
        if not value or name in UNSAVED_FIELDS or name.startswith(current_prefix):
            continue
        if name.startswith(SAVED_PREFIX) or is_shared(name):
            new_form.add(name.removeprefix(restored_prefix), value)
        else:
            new_form.add(current_prefix + name, value)
    return new_form


def copy_saved_fields(old_form: Form, new_form: Form) -> None:
    """Give `new_form`, which replaces `old_form`, what was typed for every topic but its own."""
    topic = get_form_topic(new_form)
    if topic is not get_form_topic(old_form):
        old_form = switch_topic(old_form, topic.name, lambda name: False)
    for name, values in old_form.lists():
        if name.startswith(SAVED_PREFIX) and not (name == SHEET_FIELD and topic.source_text):
            new_form.setlist(name, values)
