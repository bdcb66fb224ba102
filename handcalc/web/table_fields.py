"""A text box that a file can fill: the roster and the class's answers.

The form carries the text of every sheet of a workbook, so that choosing another needs no second upload.
"""

import json
from collections.abc import Callable
from contextlib import suppress

from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.inputs.model import Upload
from handcalc.inputs.problem_files import ProblemFile, open_source
from handcalc.inputs.sources import TextFile, describe_file
from handcalc.inputs.tables.grid import Grid
from handcalc.inputs.tables.table_loader import read_grid
from handcalc.web.form_builder import format_table
from handcalc.web.page import Page
from handcalc.web.paper_uploads import detect_paper
from handcalc.web.workbook_text import list_sheet_names


def load_table_field(
    page: Page, field: str, rank_grid: Callable[[Grid], int], validate_text: Callable[[str], object]
) -> None:
    """Fill `field` from the upload `<field>_file`, or from the sheet that `<field>_sheet` selects.

    Text that is already in `field` is replaced only by a file that `validate_text` accepts.
    """
    form = page.form
    texts = _parse_sheet_texts(form.get(f"{field}_sheet_texts", ""))
    page.template_values["sheet_names"] = list(texts)
    loaded_name, selected_name = form.get(f"{field}_loaded_sheet", ""), form.get(f"{field}_sheet", "")
    if file := page.files.get(f"{field}_file"):
        texts = _read_sheet_texts(file)
        names = sorted(
            texts, key=lambda name: -rank_grid(read_grid(TextFile(texts[name], describe_file(file))))
        )
        has_typed_text = bool(form.get(field, "").strip())
        selected_name = _find_valid_sheet(names, texts, validate_text, file) if has_typed_text else names[0]
    elif selected_name != loaded_name and selected_name in texts and loaded_name in texts:
        texts[loaded_name] = form.get(field, "")
    else:
        return
    form[field] = texts[selected_name]
    form[f"{field}_sheet"] = form[f"{field}_loaded_sheet"] = selected_name
    texts = texts if len(texts) > 1 else {}
    form[f"{field}_sheet_texts"] = json.dumps(texts, ensure_ascii=False)
    page.template_values["sheet_names"], page.is_loaded = list(texts), True


def _find_valid_sheet(
    names: list[str], texts: dict[str, str], validate_text: Callable[[str], object], file: Upload
) -> str:
    errors = []
    for name in names:
        try:
            validate_text(texts[name])
        except InputError as error:
            errors.append(error)
        else:
            return name
    raise InputError(f"{quote_text(file.name)} was not opened, and the text in the box is kept. {errors[0]}")


def _read_sheet_texts(file: Upload) -> dict[str, str]:
    """Return the text of each non-empty sheet by name. A text file is one sheet with an empty name."""
    source = None if detect_paper(file) else open_source(file)
    if source is None or isinstance(source, ProblemFile):
        raise InputError(
            f"{quote_text(file.name)} is a paper, pack or problem file: choose a list or a spreadsheet."
        )
    if isinstance(source, TextFile):
        return {"": source.text}
    texts = {}
    for name in list_sheet_names(file):
        try:
            texts[name] = format_table(read_grid(file, name).rows)
        except InputError as error:
            if error.option != "sheet":  # that error means an empty sheet
                raise
    if not texts:
        raise InputError(f"The workbook {quote_text(file.name)} is empty: save it again with the data in it.")
    return texts


def _parse_sheet_texts(serialized: str) -> dict[str, str]:
    with suppress(ValueError, RecursionError):
        if isinstance(texts := json.loads(serialized), dict):
            return {name: str(text) for name, text in texts.items()}
    return {}
