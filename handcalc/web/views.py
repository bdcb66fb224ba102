"""Each view and download: its job, its worker pool and the values for its template."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from urllib.parse import urlencode

from flask import url_for

from handcalc.api.papers import MarkScheme, Paper, PaperSolution
from handcalc.api.practice import Practice
from handcalc.api.problems import get_topic
from handcalc.api.report import Report
from handcalc.api.solution import Solution
from handcalc.api.worksheet import AnswerKey, Worksheet
from handcalc.errors import ColumnChoiceError
from handcalc.options.output import DOCUMENT_FORMATS, FORMATS, Format
from handcalc.web import check_view, grading_view, problem_form, solve_view, worksheet_view
from handcalc.web.builder import view as builder_view
from handcalc.web.builder.editor import build_editor_values
from handcalc.web.fields import Field, get_field_name
from handcalc.web.form_layout import FormLayout, get_pack_layout
from handcalc.web.limits import MAX_REQUEST_BYTES, MAX_SHEET_QUERY_LENGTH
from handcalc.web.links import get_example_titles
from handcalc.web.messages import format_message, format_prompt
from handcalc.web.page import PAGE_LEVEL_OPTION, Download, Page
from handcalc.web.problem_layout import get_problem_layout
from handcalc.web.templating import render_template
from handcalc.web.topic_selection import SAVED_PREFIX, build_topic_fields

TOO_LARGE_MESSAGE = (
    f"The input is larger than {MAX_REQUEST_BYTES >> 20} MB, which is the limit of the page: "
    "copy the columns that you need to a new file, or run the handcalc command."
)


@dataclass(frozen=True)
class View:
    path: str
    job: Callable[[Page], Page]
    form_name: str  # "problem", "pack" or "paper"
    storage_key: str  # views with the same key share their saved form state
    pool_name: str = "page"


@dataclass(frozen=True)
class DownloadRoute:
    view_name: str  # the view that shows its errors
    job: Callable[[Page], Download]
    pool_name: str
    formats: tuple[Format, ...] = ()  # of its menu


def _exclude_pictures(formats: tuple[Format, ...]) -> tuple[Format, ...]:
    """A pack has no main plot, and a report has no plot."""
    return tuple(name for name in formats if not FORMATS[name].media_type.startswith("image/"))


VIEWS = {
    "solve": View("/", solve_view.build_page, "problem", "problem"),
    "check": View("/check", check_view.build_page, "problem", "problem"),
    "worksheets": View("/worksheets", worksheet_view.build_page, "pack", "pack"),
    "builder": View("/paper", builder_view.build_page, "paper", "paper"),
    "marking": View("/marking", grading_view.build_page, "pack", "class", pool_name="file"),
}
DOWNLOADS = {
    "solution": DownloadRoute("solve", solve_view.export_solution, "file", Solution.formats),
    "problem": DownloadRoute("solve", solve_view.export_problem_file, "page"),
    "sheet-with-key": DownloadRoute(
        "solve", solve_view.export_sheet_with_key, "file", _exclude_pictures(DOCUMENT_FORMATS)
    ),
    "worksheet": DownloadRoute("check", check_view.export_worksheet, "file", Worksheet.formats),
    "report": DownloadRoute("check", check_view.export_report, "file", _exclude_pictures(Report.formats)),
    "sheets": DownloadRoute(
        "worksheets", worksheet_view.export_worksheets, "pack", _exclude_pictures(Practice.formats)
    ),
    "keys": DownloadRoute(
        "worksheets", worksheet_view.export_keys, "pack", _exclude_pictures(AnswerKey.formats)
    ),
    "pack": DownloadRoute("worksheets", worksheet_view.export_pack_file, "file"),
    "paper-file": DownloadRoute("builder", builder_view.export_paper_file, "page"),
    "versions-pack": DownloadRoute("builder", partial(builder_view.export_versions, "pack"), "pack"),
    **{
        name: DownloadRoute("builder", partial(job, side), pool_name, _exclude_pictures(result_type.formats))
        for name, job, side, pool_name, result_type in (
            ("paper", builder_view.export_document, "paper", "file", Paper),
            ("scheme", builder_view.export_document, "scheme", "file", MarkScheme),
            ("solutions", builder_view.export_document, "solutions", "file", PaperSolution),
            ("versions", builder_view.export_versions, "versions", "pack", Paper),
            ("versions-scheme", builder_view.export_versions, "scheme", "pack", MarkScheme),
            ("versions-solutions", builder_view.export_versions, "solutions", "pack", PaperSolution),
        )
    },
    "gradebook": DownloadRoute("marking", grading_view.export_gradebook, "file"),
    "feedback": DownloadRoute(
        "marking", grading_view.export_feedback, "pack", _exclude_pictures(DOCUMENT_FORMATS)
    ),
}


def render_page(view_name: str, page: Page) -> str:
    view = VIEWS[view_name]
    layout: FormLayout = get_pack_layout(page.form)
    if view.form_name == "problem":
        layout, values = get_problem_layout(page.form), _build_problem_values(page, layout)
    elif view.form_name == "paper":
        exercise_fields = _list_exercise_fields(layout)
        layout = get_problem_layout(page.form)
        values = build_editor_values(page, layout.fields | exercise_fields)
        values |= {"source": layout.get_source(page.form), "examples": get_example_titles(layout.topic)}
    else:
        message = format_message(str(page.error), layout, layout.fields) if page.error else ""
        values = {"fields": layout.fields, "message": message}
    if "error_field" not in values:
        values["error_field"] = _get_error_field(view_name, page, layout)
    topic_fields = {} if layout.topic is get_topic(None) else build_topic_fields(layout.topic)
    if len(urlencode(topic_fields)) > MAX_SHEET_QUERY_LENGTH:
        topic_fields = {}
    return render_template(
        view_name,
        url_for=url_for,
        view=view_name,
        page=page,
        form=page.form,
        values=page.template_values,
        layout=layout,
        text=layout.config["text"],
        topic_option=topic_fields.get("topic"),
        topic_fields=topic_fields,
        saved_fields=[pair for pair in page.form.items(multi=True) if pair[0].startswith(SAVED_PREFIX)],
        download_formats={
            name: [FORMATS[format] for format in route.formats] for name, route in DOWNLOADS.items()
        },
        storage_key=view.storage_key,
        max_bytes=MAX_REQUEST_BYTES,
        too_large=TOO_LARGE_MESSAGE,
        **values,
    )


def _build_problem_values(page: Page, pack_layout: FormLayout) -> dict[str, Any]:
    layout = get_problem_layout(page.form)
    source, error = layout.get_source(page.form), page.error
    fields = layout.fields | _list_exercise_fields(pack_layout)
    message = (
        format_message(str(error), layout, fields | layout.map_options_to_fields(source)) if error else ""
    )
    if isinstance(error, ColumnChoiceError) and "table" in page.template_values:  # shown as a question
        prompt = layout.column_fields[str(error.option)].prompt
        message = format_prompt(prompt)
    return {
        "fields": fields,
        "message": message,
        "source": source,
        "examples": get_example_titles(layout.topic),
    }


def _list_exercise_fields(pack_layout: FormLayout) -> dict[str, Field]:
    """Return the fields that Check my work shares with Make worksheets."""
    kind_field = pack_layout.fields["kind"]
    choices = {kind: label for kind, label in kind_field.choices.items() if kind != "mistake"}
    return {"guidance": pack_layout.fields["guidance"], "kind": replace(kind_field, choices=choices)}


def _get_error_field(view_name: str, page: Page, layout: FormLayout) -> str | None:
    """Return None if the error belongs to the page as a whole."""
    if page.error is None or page.error.option == PAGE_LEVEL_OPTION:
        return None
    option = get_field_name(page.error.option or "")
    if view_name == "marking":
        return "answers" if option == "work" else "pack_file"
    if view_name == "worksheets":
        return option if option in ("topic", "roster", *layout.option_field_names) else None
    return problem_form.get_error_field(page.form, option)
