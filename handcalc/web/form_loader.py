"""Loads a topic's saved fields, an example or a file into the form, which holds all of the page's state."""

from collections.abc import Mapping
from dataclasses import dataclass

from werkzeug.datastructures import MultiDict

from handcalc.api.problems import load_problem
from handcalc.errors import InputError
from handcalc.inputs.limits import format_quoted_list
from handcalc.inputs.loader import choose_input_columns, preview_table
from handcalc.inputs.model import Problem, Upload
from handcalc.inputs.printout_source import find_printout_text
from handcalc.inputs.problem_files import PaperSourceError, ProblemFile, is_formula_sheet_text, open_source
from handcalc.inputs.sources import TextFile, describe_file, open_file
from handcalc.web.column_choice import KNOWN_COLUMNS_FIELD
from handcalc.web.form_builder import build_form
from handcalc.web.limits import MAX_REQUEST_BYTES
from handcalc.web.links import CAPTION_FIELDS, apply_example
from handcalc.web.page import Form, Page, to_upload
from handcalc.web.paper_uploads import reject_paper
from handcalc.web.problem_layout import FILE_MENU_FIELDS, get_problem_layout
from handcalc.web.provenance import record_loaded_options, remove_loaded_options, reset_loaded_options
from handcalc.web.saved_answers import WORK_FIELD_PREFIX
from handcalc.web.topic_selection import (
    build_topic_fields,
    copy_saved_fields,
    get_form_topic,
    is_switching_topic,
    open_formula_sheet,
    switch_topic,
)
from handcalc.web.workbook_text import find_sheet_name, format_sheet, list_sheet_names


@dataclass(frozen=True)
class FileMenu:
    """The sheets of a workbook, or the problems of a pack."""

    name: str  # of the form field: "sheet" or "pick"
    choices: Mapping[str, str]
    file_name: str


def load_form(page: Page) -> None:
    """Update `page.form`. A form that states no source starts from an example."""
    if is_switching_topic(page.form):
        page.form = switch_topic(page.form, page.form["topic"], lambda name: name == "guidance")
        page.is_loaded = True
    if "source" not in page.form:
        page.form = apply_example(page.form)
    elif page.is_link:
        record_loaded_options(page.form)
    page.reset_fields = reset_loaded_options(page.form)
    if file := page.files.get("file"):
        try:
            _load_upload(page, file)
        except InputError as error:
            menu = page.template_values.get("file_menu")
            raise InputError(str(error), menu.name if menu else "file") from None


def _load_upload(page: Page, file: Upload) -> None:
    """A problem file brings its own options. A data file keeps those that the user has set."""
    if isinstance(text_file := open_file(file), TextFile) and is_formula_sheet_text(text_file.text):
        old_form = open_formula_sheet(page.form, text_file.text, lambda name: False)
        page.form = apply_example(MultiDict(build_topic_fields(get_form_topic(old_form))))
        copy_saved_fields(old_form, page.form)
        page.is_loaded, page.notice = True, f"Opened {file.name}."
        return
    try:
        source = open_source(file)
    except PaperSourceError:
        reject_paper(page, file, "file")
        raise
    if isinstance(source, ProblemFile):
        form = build_form(_read_problem_file(page, file, source))
        record_loaded_options(form)
    elif not get_form_topic(page.form).inputs:
        raise InputError(f"{describe_file(file)} is a data file, and this topic takes only summary figures.")
    else:
        form = _copy_user_options(page.form)
        form["source"] = "table"
        if printout_text := find_printout_text(source, get_form_topic(form), page.form.get("sheet")):
            form["data"] = printout_text
        elif isinstance(source, TextFile):
            _validate_text_file(source, form)
            form["data"] = source.text
        else:
            form["data"] = _read_workbook(page, file)
    if len(form.get("data", "").encode()) > MAX_REQUEST_BYTES:
        raise InputError(
            f"As text, the table is larger than {MAX_REQUEST_BYTES >> 20} MB, which is the limit of the "
            "page: copy the columns that you need to a new file."
        )
    if menu := page.template_values.get("file_menu"):
        form[menu.name] = page.form[menu.name]
    copy_saved_fields(page.form, form)
    page.form, page.is_loaded, page.notice = form, True, f"Opened {file.name}."


def _copy_user_options(form: Form) -> Form:
    excluded = {*get_problem_layout(form).column_fields, KNOWN_COLUMNS_FIELD}
    excluded |= {*FILE_MENU_FIELDS, "example", *CAPTION_FIELDS}
    user_form = MultiDict(form)
    remove_loaded_options(user_form)
    return MultiDict(
        (name, value)
        for name, value in user_form.items(multi=True)
        if name not in excluded and not name.startswith(WORK_FIELD_PREFIX)
    )


def _read_problem_file(page: Page, file: Upload, source: ProblemFile) -> Problem:
    if not source.is_pack:
        return load_problem(file, {})
    choices = {
        str(number): f"{number}. {spec.student}" if spec.student else str(number)
        for number, spec in enumerate(source.specs, 1)
    }
    page.template_values["file_menu"] = FileMenu("pick", choices, file.name)
    if page.form.get("pick") not in choices:
        raise InputError(f"{describe_file(file)} is a pack: choose one of its problems.", "pick")
    return load_problem(file, {"pick": page.form["pick"]})


def _read_workbook(page: Page, file: Upload) -> str:
    """Return the text of the chosen sheet or, if none is chosen, of the one that the command would read."""
    sheet_names, input_specs = list_sheet_names(file), get_form_topic(page.form).inputs
    if len(sheet_names) > 1:
        page.template_values["file_menu"] = FileMenu("sheet", {name: name for name in sheet_names}, file.name)
    sheet_name = page.form.get("sheet") if page.form.get("sheet") in sheet_names else None
    try:
        table = preview_table(file, {"sheet": sheet_name}, input_specs)
    except InputError as error:
        if sheet_name is None and error.option == "sheet":
            message = (
                f"{describe_file(file)} has several sheets: choose {format_quoted_list(sheet_names, 'or')}."
            )
            raise InputError(message, "sheet") from None
        raise
    assert table
    page.form["sheet"] = sheet_name or find_sheet_name(file, sheet_names, table, input_specs)
    return format_sheet(file, page.form["sheet"], table, input_specs)


def _validate_text_file(file: TextFile, form: Form) -> None:
    """Raise InputError if `file` holds no table, unless a field of the page can correct that."""
    if not file.text.strip():
        raise InputError(f"{file.description} is empty: choose a file that holds data.")
    try:
        table = preview_table(
            to_upload(file.text), {"decimal_mark": form.get("decimal_mark")}, get_form_topic(form).inputs
        )
        assert table
        choose_input_columns(table, get_form_topic(form).inputs, {})
    except InputError as error:
        if error.option is None:
            raise InputError(f"{file.description} was not opened. {error}") from None
