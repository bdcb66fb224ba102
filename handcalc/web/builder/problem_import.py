"""Turns a whole problem (an example, a file, an invented one, or Solve's) into the selected question."""

from contextlib import suppress

from handcalc.errors import InputError
from handcalc.options.declaration import to_list
from handcalc.web.builder.draft import Draft, DraftQuestion, Table
from handcalc.web.builder.layout import get_part_layout
from handcalc.web.builder.offers import list_default_words
from handcalc.web.builder.parts import append_part
from handcalc.web.builder.story_placeholders import insert_placeholders
from handcalc.web.fields import read_explicit_options
from handcalc.web.form_builder import build_form
from handcalc.web.generation_fields import invent_problem
from handcalc.web.page import Form, Page
from handcalc.web.problem_form import build_problem, has_caption
from handcalc.web.problem_layout import get_problem_layout
from handcalc.web.topic_selection import copy_saved_fields, get_form_topic


def invent_problem_form(form: Form) -> Form:
    """Return the form of a generated problem, with the saved fields of `form`."""
    new_form = build_form(invent_problem(form))
    copy_saved_fields(form, new_form)
    new_form["kind"] = form.get("kind", "")
    return new_form


def import_problem(draft: Draft, form: Form) -> None:
    """Move the words and tasks of `form` to the selected question. Its existing parts are kept."""
    question, layout = draft.question, get_problem_layout(form)
    captions = {name: form.pop(f"caption_{name}", "") for name in ("title", "story")}
    story = form.pop("story", "").strip() or (captions["story"] if has_caption(form) else "")
    title = form.pop("title", "").strip() or (captions["title"] if has_caption(form) else "")
    with suppress(InputError):  # the form shows it
        story = insert_placeholders(story, build_problem(Page(form)))
    task_names = list(get_part_layout(get_form_topic(form)).task_labels)
    options = read_explicit_options(form, layout.get_fields(["find", "paper", "decimal_comma", *task_names]))
    for name in (*options, "example"):
        form.pop(name, None)
    draft.table = {
        name: options[name] for name in ("paper", "decimal_comma") if name in options
    } | draft.table
    words = to_list(options.get("find"))
    with suppress(InputError):  # without its tasks, a problem may have nothing to ask
        words = words or list_default_words(build_problem(Page(form)))
    if story:
        question.table.pop("title", None)
    question.table |= {key: text for key, text in (("title", title), ("story", story)) if text}
    tasks = [{name: value} for name in task_names for value in to_list(options.get(name))]
    if question.parts:
        _update_tasks(question, tasks)
    else:
        for part in [*({"find": word} for word in words), *tasks]:
            append_part(question, part)


def _update_tasks(question: DraftQuestion, tasks: list[Table]) -> None:
    """Give the parts the events and predictions that suit the new numbers."""
    remaining_parts = list(question.parts)
    for task in tasks:
        index = next((i for i, part in enumerate(remaining_parts) if task.keys() <= part.keys()), None)
        if index is not None:
            remaining_parts.pop(index).update(task)
