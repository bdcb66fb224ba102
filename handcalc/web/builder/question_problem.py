"""Keeps the site's problem form and the problem keys of the selected question in step."""

from contextlib import suppress
from copy import deepcopy
from urllib.parse import parse_qsl, urlencode

from werkzeug.datastructures import MultiDict

from handcalc.api.problems import get_topic
from handcalc.core.topic import Topic
from handcalc.errors import ColumnChoiceError, InputError
from handcalc.inputs.loader import list_accepted_options, merge_options
from handcalc.inputs.model import Problem
from handcalc.inputs.papers import DATA_KEYS, QUESTION_LEVEL_KEYS, parse_paper
from handcalc.inputs.problem_files import PaperSourceError, is_formula_sheet_path, open_source
from handcalc.inputs.serialization import build_problem_table
from handcalc.inputs.value_lists import split_givens
from handcalc.options.common import ProblemOptions, StyleOptions
from handcalc.options.declaration import get_declared_options, to_list
from handcalc.papers.problems import QuestionProblems
from handcalc.web.builder.draft import Draft, DraftQuestion, Table
from handcalc.web.builder.layout import RELOCATED_NAMES
from handcalc.web.builder.paper_file import QUESTION_KEYS, format_tables
from handcalc.web.fields import format_field_values
from handcalc.web.form_builder import build_form
from handcalc.web.page import Form, Page
from handcalc.web.paper_uploads import to_paper_upload
from handcalc.web.problem_form import build_problem, is_form_empty, list_active_fields
from handcalc.web.problem_layout import build_problem_layout, get_list_field_name, get_problem_layout
from handcalc.web.topic_selection import SHEET_FIELD, build_topic_fields, get_form_topic, list_topic_choices

_SHARED_PROBLEM_KEYS = {*DATA_KEYS, *get_declared_options(ProblemOptions)}.difference(
    get_declared_options(StyleOptions), RELOCATED_NAMES
)


def list_problem_keys(topic: Topic) -> set[str]:
    """Return the keys of a question that the problem form of `topic` edits."""
    return {*list_accepted_options(topic), *DATA_KEYS}.difference(RELOCATED_NAMES)


def load_question_problem(paper_table: Table, question: DraftQuestion) -> Problem | None:
    """Return None if `question` has no valid problem. Faults in its texts and parts are ignored."""
    table = {key: value for key, value in question.table.items() if key in _SHARED_PROBLEM_KEYS}
    style = {key: question.table[key] for key in get_declared_options(StyleOptions) if key in question.table}
    table |= {key: value for key, value in style.items() if key not in RELOCATED_NAMES}
    shared_table = {key: value for key, value in paper_table.items() if key in _SHARED_PROBLEM_KEYS}
    try:
        open_source(to_paper_upload(format_tables(shared_table, [DraftQuestion(table)])))
    except PaperSourceError as source:
        with suppress(InputError):
            spec = parse_paper(source.document, None)
            return QuestionProblems(spec.shared, spec.questions[0], {}, get_topic).base_problem
    except InputError:
        pass
    return None


def load_part_problem(paper_table: Table, question: DraftQuestion, part: Table) -> Problem | None:
    """Return the problem of `question` with the options of `part`, or None if that has none or is invalid."""
    options = {key: value for key, value in part.items() if key in _SHARED_PROBLEM_KEYS and value != ""}
    return load_question_problem(paper_table, DraftQuestion(question.table | options)) if options else None


def get_problem_form(draft: Draft) -> Form:
    """Return the problem form of the selected question."""
    if draft.question.form_query:
        return parse_form_query(draft.question.form_query)
    table = draft.table | draft.question.table
    if table.keys() & _SHARED_PROBLEM_KEYS and (
        problem := load_question_problem(draft.table, draft.question)
    ):
        return build_form(problem)
    return _build_unvalidated_form(table)


def parse_form_query(query: str) -> Form:
    return MultiDict(parse_qsl(query))


def _build_unvalidated_form(table: Table) -> Form:
    """Return a form with the texts of a problem that is empty or invalid, so that it can be corrected."""
    topic, name = get_topic(None), str(table.get("topic", ""))
    if not is_formula_sheet_path(name):  # a path is never opened
        with suppress(InputError):
            topic = get_topic(name)
    layout, data = build_problem_layout(topic), table.get("data")
    is_summary = data is None and bool(table.keys() & layout.form_config["summary"])
    lists = {
        get_list_field_name(spec): _format_list(table[spec.name])
        for spec in layout.list_specs
        if data is None and spec.name in table
    }
    form: Form = MultiDict(build_topic_fields(topic) | lists)
    form["source"] = "lists" if lists else "summary" if is_summary else "table"
    options = {key: value for key, value in table.items() if key not in (*RELOCATED_NAMES, "given")}
    form["source"] = layout.get_source(form)
    form.update(format_field_values(options, layout.list_active_fields(form["source"])))
    with suppress(InputError):
        form["given"] = "\n".join(map(" = ".join, split_givens(table.get("given"))))
    if isinstance(data, str) and "\n" in data:
        form["data"] = data
    return form


def _format_list(value: object) -> str:
    items = to_list(value)
    separator = "\n" if any(isinstance(item, list) or " " in str(item) for item in items) else " "
    return separator.join(" ".join(map(str, to_list(item))) for item in items)


def is_form_edited(form: Form, old_form: Form) -> bool:
    """A browser submits the columns that the page chose, so these differ only if the problem does."""

    def list_texts(item: Form) -> list[tuple[str, list[str]]]:
        names = (SHEET_FIELD, "kind", *list_active_fields(item))
        texts = ((name, [text.strip() for text in item.getlist(name) if text.strip()]) for name in names)
        return [(name, values) for name, values in texts if values and name not in RELOCATED_NAMES]

    return get_form_topic(form) is not get_form_topic(old_form) or list_texts(form) != list_texts(old_form)


def store_problem_form(draft: Draft, form: Form, old_topic: Topic) -> None:
    """Write the problem of `form` into the selected question, or else record why it is invalid."""
    question, topic = draft.question, get_form_topic(form)
    form["source"] = get_problem_layout(form).get_source(form)
    question.form_query = urlencode([pair for pair in form.items(multi=True) if pair[1]])
    question.error_message = question.error_option = ""
    try:
        problem_table = {} if is_form_empty(form) else _build_table(build_problem(Page(form)))
    except InputError as error:
        question.error_message, question.error_option = str(error), error.option or ""
        if isinstance(error, ColumnChoiceError) and form["source"] == "table":
            question.error_message = get_problem_layout(form).column_fields[question.error_option].prompt
        if topic is old_topic:
            return
        problem_table = {}
    distribute_shared_keys(draft)
    replaced_keys = list_problem_keys(topic) | list_problem_keys(old_topic)
    other_keys = {key: value for key, value in question.table.items() if key not in replaced_keys}
    question.table = {"topic": topic.option_value} | other_keys | problem_table


def _build_table(problem: Problem) -> Table:
    return {key: value for key, value in build_problem_table(problem).items() if key not in RELOCATED_NAMES}


def distribute_shared_keys(draft: Draft) -> None:
    """Move the problem keys above the questions into those that inherit them, so each is edited alone."""
    shared_table = {key: value for key, value in draft.table.items() if key in _SHARED_PROBLEM_KEYS}
    for question in draft.questions if shared_table else ():
        problem = load_question_problem(shared_table, question)
        if problem is None and question.table.keys() <= QUESTION_KEYS:
            continue
        inherited_keys = _inherit_keys(question.table, shared_table, problem.topic if problem else None)
        remaining_table = {
            key: value
            for key, value in shared_table.items()
            if key not in question.table and key not in QUESTION_LEVEL_KEYS
        }
        for part in question.parts:
            if str(part.get("topic")) in list_topic_choices():
                inherited_keys += _inherit_keys(part, remaining_table, get_topic(part["topic"]))
        for key in inherited_keys:
            draft.table.pop(key, None)


def _inherit_keys(table: Table, shared_table: Table, topic: Topic | None) -> list[str]:
    """Add to `table` the keys of `shared_table` that `topic` takes, or all if it is None, and return them."""
    accepted_keys = list_problem_keys(topic) if topic else set(shared_table)
    if topic and not topic.inputs:
        accepted_keys -= set(DATA_KEYS)
    inherited = {key: deepcopy(value) for key, value in shared_table.items() if key in accepted_keys}
    if "given" in inherited and "given" in table:
        with suppress(InputError):  # the preview reports it
            table["given"] = dict(split_givens(merge_options(inherited, table)["given"]))
    table |= inherited | table
    return list(inherited)
