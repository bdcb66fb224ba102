"""Writes a problem into the fields of the problem form."""

import csv
import tomllib
from collections.abc import Collection, Iterable, Sequence
from io import StringIO
from typing import Any

from werkzeug.datastructures import MultiDict

from handcalc.errors import InputError
from handcalc.inputs.model import Dataset, Problem, Variable
from handcalc.inputs.serialization import serialize_problem
from handcalc.options.declaration import to_list
from handcalc.web.fields import format_field_values
from handcalc.web.page import Form, Page
from handcalc.web.problem_form import build_problem, compute_input_checksum, format_excluded_rows
from handcalc.web.problem_layout import (
    GIVEN_PREFIX,
    UNKNOWN_GIVEN_FIELD,
    ProblemLayout,
    build_problem_layout,
    get_list_field_name,
)
from handcalc.web.provenance import record_loaded_options
from handcalc.web.topic_selection import build_topic_fields
from handcalc.web.workbook_text import append_zero


def build_form(problem: Problem) -> Form:
    """Return the form for `problem`."""
    topic_fields = build_topic_fields(problem.topic)
    layout, text = build_problem_layout(problem.topic), serialize_problem(problem)
    options = tomllib.loads(text)
    source = _select_source(problem.data)
    fields = layout.list_active_fields(source)
    givens = {GIVEN_PREFIX + name: value for name, value in options.pop("given", {}).items()}
    form: Form = MultiDict({field.name: givens.pop(field.name) for field in fields if field.name in givens})
    form.update({**topic_fields, "source": source})
    values = {spec.name: options.pop(spec.name) for spec in layout.list_specs if spec.name in options}
    for name in layout.label_names:
        if len(set(to_list(options.get(name)))) == 1 and name not in ("group_name", "category"):
            options[name] = to_list(options[name])[0]
    form.update(format_field_values(options, fields))
    given_lines = [f"{name.removeprefix(GIVEN_PREFIX)} = {value}" for name, value in givens.items()]
    if problem.data is None:
        form["given"] = "\n".join(given_lines)
        return form
    if "unknown" in options and len(given_lines) == 1:
        form[UNKNOWN_GIVEN_FIELD] = given_lines.pop()

    if source == "table":
        _write_table(form, problem.data, values)
    else:
        _write_lists(form, layout, problem.data, values)
    if problem.data.excluded_rows:
        form["caption_left_out"] = format_excluded_rows(problem.data.excluded_rows)
        form["caption_for"] = compute_input_checksum(form)
    if given_lines or not _is_round_trip_exact(form, problem.data):
        # A name such as 2020 does not survive as a heading, but the data box also takes a problem file.
        return MultiDict({**topic_fields, "source": "table", "data": text})
    return form


def _select_source(data: Dataset | None) -> str:
    if data is None:
        return "summary"
    is_paired = len(data.inputs) > 1 and all(
        len(variable.numerators) == len(data) for variable in data.variables
    )
    return "table" if is_paired else "lists"


def _list_column_texts(value: Any, column_count: int) -> list[str]:
    """Return the text of each column in `value`, an input of a problem file."""
    return [" ".join(to_list(column)) for column in (value if column_count > 1 else [value])]


def _write_lists(form: Form, layout: ProblemLayout, data: Dataset, values: dict[str, Any]) -> None:
    for spec in layout.list_specs:
        if spec.name in values:
            column_count = 1 if spec.name in data.symbolic_cells else len(data.inputs[spec.name])
            texts = _list_column_texts(values[spec.name], column_count * data.table_row_count)
            form[get_list_field_name(spec)] = "\n".join(texts)


def _write_table(form: Form, data: Dataset, values: dict[str, Any]) -> None:
    headings: list[str] = []
    columns: list[list[str]] = []
    for name, variables in data.inputs.items():
        letters = [f"{name}{number}" for number in range(1, len(variables) + 1)] if variables[1:] else [name]
        form.setlist(name, list(map(_format_heading, variables, letters)))
        headings += form.getlist(name)
        columns += (text.split() for text in _list_column_texts(values[name], len(variables)))
    rows = (list(map(append_zero, row)) for row in zip(*columns, strict=True))
    form["data"] = format_table([headings, *rows])


def _format_heading(variable: Variable, letter: str) -> str:
    name = variable.name or letter
    return f"{name} ({variable.unit})" if variable.unit else name


def _is_round_trip_exact(form: Form, expected: Dataset) -> bool:
    try:
        data = build_problem(Page(form)).data
    except InputError:
        return False
    return data is not None and data.inputs == expected.inputs


def format_table(rows: Iterable[Sequence[str]]) -> str:
    """Separate the cells with commas where that is unambiguous, since a tab cannot be typed into the box."""
    rows = list(rows)
    if all(cell and set(cell).isdisjoint(',;|"\t\n') for row in rows for cell in row):
        return "\n".join(map(", ".join, rows))
    text = StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue().removesuffix("\n")


def move_title_to_caption(form: Form, user_options: Collection[str] = ()) -> Form:
    """Move a built-in title and story to hidden fields, which apply only while the numbers are unchanged."""
    for name in ("title", "story"):
        form[f"caption_{name}"] = form.pop(name, "")
    form["caption_for"] = compute_input_checksum(form)
    record_loaded_options(form, user_options)
    return form
