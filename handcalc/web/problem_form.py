"""The problem that the form states. Its text reaches the library only as an Upload or as typed values."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from handcalc.api.problems import load_problem
from handcalc.errors import InputError
from handcalc.inputs.model import ExcludedRow, Problem, Upload
from handcalc.inputs.printout_source import find_printout_text
from handcalc.inputs.problem_files import ProblemFile, open_source
from handcalc.web.column_choice import read_column_options
from handcalc.web.fields import read_explicit_options
from handcalc.web.limits import MAX_PRINTED_ROWS
from handcalc.web.page import Form, Page, hash_text, to_upload
from handcalc.web.problem_layout import (
    FILE_MENU_FIELDS,
    GIVEN_PREFIX,
    UNKNOWN_GIVEN_FIELD,
    ProblemLayout,
    get_list_field_name,
    get_problem_layout,
    has_list_per_line,
)
from handcalc.web.topic_selection import get_topic_option


def get_input_source(form: Form) -> str:
    return get_problem_layout(form).get_source(form)


def list_data_fields(form: Form) -> list[str]:
    """Return the names of the fields that hold the numbers of the selected source."""
    return get_problem_layout(form).data_names[get_input_source(form)]


def list_active_fields(form: Form) -> list[str]:
    fields = get_problem_layout(form).list_active_fields(get_input_source(form))
    return ["source", *(field.name for field in fields)]


def is_form_empty(form: Form) -> bool:
    return not any(form.get(name, "").strip() for name in list_data_fields(form))


def compute_input_checksum(form: Form) -> str:
    texts = (form.get(name, "").strip() for name in list_data_fields(form))
    return hash_text("\0".join(texts))


def has_caption(form: Form) -> bool:
    """Return whether the hidden title, story and left-out rows belong to the numbers now in `form`."""
    return form.get("caption_for") == compute_input_checksum(form)


def build_problem(page: Page) -> Problem:
    """Return the problem that `page.form` states. A table's preview is put in `page`."""
    problem = load_problem(*_read_problem_arguments(page))
    if problem.data and has_caption(page.form):
        rows = _parse_excluded_rows(page.form.get("caption_left_out", "")) + problem.data.excluded_rows
        problem = replace(problem, data=replace(problem.data, excluded_rows=rows))
    if problem.options["all_rows"] and len(problem.data or ()) > MAX_PRINTED_ROWS:
        raise InputError(
            f"The page prints at most {MAX_PRINTED_ROWS:,} rows of a table: turn off --all-rows, "
            "or run the handcalc command.",
            "all_rows",
        )
    # Fields may have been filled by a problem file, whose unused options get a note and not an error.
    return replace(problem, stored_options=problem.explicit_options)


def _read_problem_arguments(page: Page) -> tuple[Upload | None, dict[str, Any]]:
    form, layout = page.form, get_problem_layout(page.form)
    source = layout.get_source(form)
    fields = [field for field in layout.list_active_fields(source) if field.name not in layout.column_fields]
    options: dict[str, Any] = {"topic": get_topic_option(form)}
    if has_caption(form):
        options |= {name: form.get(f"caption_{name}") or None for name in ("title", "story")}
    options |= read_explicit_options(form, fields)
    options["given"] = _read_givens(form, [field.name for field in fields]) or None
    if source == "summary":
        return None, options
    if source == "lists":
        return None, options | _read_lists(form, layout)
    data = to_upload(form.get("data", ""))
    if isinstance(open_source(data), ProblemFile):  # it states its own topic and columns
        return data, options | {"topic": None}
    if find_printout_text(data, layout.topic):
        return data, options
    return data, options | read_column_options(page, layout, data, options)


def _read_givens(form: Form, field_names: Iterable[str]) -> list[object]:
    texts = {name: form[name] for name in field_names if form.get(name, "").strip()}
    boxes = {name.removeprefix(GIVEN_PREFIX): texts[name] for name in texts if name.startswith(GIVEN_PREFIX)}
    return [item for item in (boxes, texts.get("given"), texts.get(UNKNOWN_GIVEN_FIELD)) if item]


def _read_lists(form: Form, layout: ProblemLayout) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for spec in layout.list_specs:
        field = layout.fields[get_list_field_name(spec)]
        text = form.get(field.name, "")
        if text.strip():
            lines = [line for line in text.splitlines() if line.strip()]
            options[spec.name] = lines if has_list_per_line(spec) else text
        elif field.missing_message:
            raise InputError(field.missing_message, spec.name)
    return options


def format_excluded_rows(rows: Iterable[ExcludedRow]) -> str:
    """Return the value of the hidden field that holds a problem file's left-out rows."""
    return urlencode([(row.location, row.reason) for row in rows])


def _parse_excluded_rows(text: str) -> tuple[ExcludedRow, ...]:
    return tuple(ExcludedRow(*pair) for pair in parse_qsl(text, keep_blank_values=True))


def get_error_field(form: Form, option: str | None) -> str:
    """Return where an error about `option` is shown. The boxes of summary figures count as "figures"."""
    layout, source = get_problem_layout(form), get_input_source(form)
    if source == "table" and option in layout.column_fields:
        return "columns"
    if option in ("topic", "file", *FILE_MENU_FIELDS, "guidance", "kind", "rounding"):
        return option
    field = layout.map_options_to_fields(source).get(option or "")
    if field is not None:
        name = field.name
    else:
        name = "given" if source == "summary" else layout.data_names[source][-1]
    return "figures" if name == "given" and not form.get("given", "").strip() else name
