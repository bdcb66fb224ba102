"""Applies the submitted fields to the draft."""

from werkzeug.datastructures import MultiDict

from handcalc.core.topic import Topic
from handcalc.inputs.problem_files import is_formula_sheet_path
from handcalc.web.builder.draft import DRAFT_FIELD, Draft, DraftQuestion
from handcalc.web.builder.layout import (
    PAPER_PREFIX,
    PART_PREFIX,
    QUESTION_PREFIX,
    get_paper_fields,
    get_part_layout,
    get_question_fields,
    get_version_fields,
)
from handcalc.web.builder.offers import list_implied_words, list_offers
from handcalc.web.builder.paper_file import WORDS_ONLY_KEYS
from handcalc.web.builder.parts import Ask, add_ask, append_part, list_asks, parse_ask, remove_asks
from handcalc.web.builder.problem_import import import_problem, invent_problem_form
from handcalc.web.builder.question_problem import (
    get_problem_form,
    is_form_edited,
    load_part_problem,
    load_question_problem,
    store_problem_form,
)
from handcalc.web.builder.table_values import apply_table_fields
from handcalc.web.form_loader import load_form
from handcalc.web.links import apply_example
from handcalc.web.page import Form, Page
from handcalc.web.topic_selection import (
    SHEET_FIELD,
    build_topic_fields,
    copy_saved_fields,
    get_form_topic,
    is_switching_topic,
    switch_topic,
)

ASK_FIELD, RENDERED_ASK_FIELD = "ask", "rendered_ask"  # the ticks as submitted, and as they were rendered
_PROVENANCE_FIELDS = ("loaded_options", "loaded_lines")


def is_setting_field(name: str) -> bool:
    """Return whether the field `name` is outside the draft, as the class list is."""
    return name in get_version_fields() or name in ("side", "generated_seed") or name.startswith("roster_")


def _select_problem_fields(form: Form) -> Form:
    own_names = (DRAFT_FIELD, ASK_FIELD, RENDERED_ASK_FIELD, "command", "incoming_file", "incoming_problem")
    return MultiDict(
        (name, value)
        for name, value in form.items(multi=True)
        if not (name in own_names or is_setting_field(name))
        and not name.startswith((PAPER_PREFIX, QUESTION_PREFIX, PART_PREFIX))
    )


def apply_edits(page: Page, draft: Draft) -> None:
    """A form without a draft has none of the builder's fields, as when another view submits it."""
    if not page.form.get(DRAFT_FIELD):
        return
    old_form = get_problem_form(draft)
    apply_table_fields(page.form, draft.table, get_paper_fields().values())
    apply_table_fields(page.form, draft.question.table, get_question_fields().values())
    _apply_part_fields(page, draft, get_form_topic(old_form))
    _apply_problem_fields(page, draft, old_form)
    _apply_ticks(page, draft)


def _apply_part_fields(page: Page, draft: Draft, topic: Topic) -> None:
    layout, question = get_part_layout(topic), draft.question
    for index, part in enumerate(question.parts):
        task_names = [] if list_asks(part) else [name for name in layout.task_labels if name in part]
        apply_table_fields(page.form, part, layout.get_fields(index).values())
        for name in task_names:  # an emptied event still says what kind of part this is
            part.setdefault(name, "")
        ask = parse_ask(page.form.get(f"{PART_PREFIX}{index}.add", ""))
        if ask and page.form.get("command") == f"add-ask:{index}":
            if not list_asks(part) and (problem := load_part_problem(draft.table, question, part)):
                for word in list_implied_words(problem, part.keys()):  # `ask` alone would replace them
                    add_ask(part, Ask("find", word))
            add_ask(part, ask)
            page.is_loaded = True


def _apply_problem_fields(page: Page, draft: Draft, old_form: Form) -> None:
    form, old_topic = _select_problem_fields(page.form), get_form_topic(old_form)
    if "source" not in form:
        return
    if is_form_edited(form, old_form):
        store_problem_form(draft, form, old_topic)
    problem_page = Page(form, page.files, template_values=page.template_values)
    with page.capture_errors():  # a file that cannot be opened leaves the problem as it was
        is_whole_problem = _replace_problem_form(problem_page, page.form.get("command", ""))
        if problem_page.form is form:
            return
        page.is_loaded, page.notice = True, problem_page.notice
        if "file" in page.files and _resolve_sheet_path(draft, problem_page.form):
            return
        if get_form_topic(problem_page.form) is not old_topic:
            _switch_parts(draft.question, old_topic, get_form_topic(problem_page.form))
        for name in _PROVENANCE_FIELDS:  # here, an option stays until the teacher changes it
            problem_page.form.pop(name, None)
        if is_whole_problem:
            import_problem(draft, problem_page.form)
        store_problem_form(draft, problem_page.form, old_topic)


def _replace_problem_form(page: Page, command: str) -> bool:
    """Replace `page.form` as the topic menu, an upload or `command` says. Return whether it has tasks."""
    form = page.form
    action, _, example = command.partition(":")
    if is_switching_topic(form):
        page.form = switch_topic(form, form["topic"], lambda name: False)
    if "file" in page.files:
        load_form(page)
        return "loaded_options" in page.form  # a data file brings none
    if action == "invent":
        page.form = invent_problem_form(page.form)
    elif action == "example":
        page.form = apply_example(
            MultiDict(build_topic_fields(get_form_topic(page.form)) | {"example": example})
        )
        copy_saved_fields(form, page.form)
    return action in ("invent", "example")


def _resolve_sheet_path(draft: Draft, form: Form) -> bool:
    """Replace the path of a formula sheet in an opened paper by the uploaded sheet in `form`, if any."""
    path = str((draft.table | draft.question.table).get("topic", ""))
    if not (is_formula_sheet_path(path) and get_form_topic(form).source_text):
        return False
    for table in (draft.table, *(t for item in draft.questions for t in (item.table, *item.parts))):
        if table.get("topic") == path:
            table["topic"] = form[SHEET_FIELD]
    return True


def _switch_parts(question: DraftQuestion, old_topic: Topic, topic: Topic) -> None:
    """Save the parts that depend on `old_topic`, and restore those of `topic`."""
    own_parts = [part for part in question.parts if part.keys() <= WORDS_ONLY_KEYS]
    question.parts_by_topic[old_topic.name] = [part for part in question.parts if part not in own_parts]
    question.parts = question.parts_by_topic.pop(topic.name, [])
    for part in own_parts:
        append_part(question, part)


def _apply_ticks(page: Page, draft: Draft) -> None:
    """A new tick adds a part. Removing a tick removes its ask, and any part that asks nothing else."""
    ticked, rendered = page.form.getlist(ASK_FIELD), page.form.getlist(RENDERED_ASK_FIELD)
    if set(ticked) == set(rendered):
        return
    question, page.is_loaded = draft.question, True
    asks = [ask for part in question.parts for ask in list_asks(part)]
    offers = list_offers(load_question_problem(draft.table, question), asks)
    removed = set(rendered).difference(ticked)
    question.parts = [
        part
        for part in question.parts
        if not remove_asks(part, lambda ask: offers.normalize_ask(ask).value in removed) or list_asks(part)
    ]
    for ask in filter(None, map(parse_ask, (value for value in ticked if value not in rendered))):
        append_part(question, {ask.key: ask.word})
