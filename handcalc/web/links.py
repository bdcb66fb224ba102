"""The examples, and the query string that states a problem form."""

from functools import lru_cache
from urllib.parse import urlencode

from werkzeug.datastructures import ImmutableMultiDict, MultiDict

from handcalc.api.examples import DEFAULT_EXAMPLE, get_example_path, list_examples
from handcalc.api.problems import get_topic, load_problem
from handcalc.core.topic import Topic
from handcalc.errors import InputError
from handcalc.web.form_builder import build_form, move_title_to_caption
from handcalc.web.limits import MAX_QUERY_LENGTH
from handcalc.web.page import Form
from handcalc.web.problem_form import has_caption, list_active_fields
from handcalc.web.topic_selection import build_topic_fields, get_form_topic, get_topic_option

CAPTION_FIELDS = ("caption_title", "caption_story", "caption_left_out", "caption_for")
TOPIC_EXAMPLE = "typical"  # the name of `Topic.example`


@lru_cache(maxsize=64)
def get_example_titles(topic: Topic) -> dict[str, str]:
    """Return the title of each example of `topic` by name. The page starts with the first."""
    titles = list_examples(topic)
    return titles if DEFAULT_EXAMPLE in titles else {TOPIC_EXAMPLE: "A typical problem", **titles}


def apply_example(form: Form) -> Form:
    """Return the example that `form` names, or else its topic's first, overridden by the fields of `form`."""
    topic = get_topic(get_topic_option(form))
    name = form.get("example") or next(iter(get_example_titles(topic)))
    if name not in get_example_titles(topic):
        raise InputError("This link names no worked example: choose one from Examples.", "file")
    example_form = MultiDict(_build_example_form(topic, name))
    for field_name, values in form.lists():
        example_form.setlist(field_name, values)
    return example_form


@lru_cache(maxsize=256)
def _build_example_form(topic: Topic, name: str) -> Form:
    if name == TOPIC_EXAMPLE:
        problem = load_problem(None, {**topic.example, "topic": topic.option_value})
    else:
        problem = load_problem(get_example_path(name), {})
    form = move_title_to_caption(build_form(problem))
    form["example"] = name
    return ImmutableMultiDict(form)


def build_query_string(form: Form) -> str | None:
    """Return None past MAX_QUERY_LENGTH. For an example, only the fields that differ from it are stated."""
    topic, example = get_form_topic(form), form.get("example", "")
    names = [*list_active_fields(form), "guidance"]
    base_form: Form = MultiDict()
    pairs = list(build_topic_fields(topic).items()) if get_topic_option(form) else []
    if has_caption(form) and example in get_example_titles(topic):
        base_form = _build_example_form(topic, example)
        pairs.append(("example", example))
    elif has_caption(form) and any(form.get(name) for name in CAPTION_FIELDS[:-1]):
        names += CAPTION_FIELDS
    for name in names:
        values = list(filter(None, form.getlist(name)))
        if values != list(filter(None, base_form.getlist(name))):
            pairs += [(name, value) for value in values or [""]]
    if sum(len(value) for _, value in pairs) > MAX_QUERY_LENGTH:  # a large table is slow to encode
        return None
    query_string = urlencode(pairs, safe=",()")
    return query_string if len(query_string) <= MAX_QUERY_LENGTH else None
