"""Mark the class: the gradebook for a pack file and a table of answers."""

import csv
from contextlib import suppress
from io import StringIO
from typing import Any

from handcalc.api.check_class import ClassReport, check_class
from handcalc.api.check_paper import PaperReport
from handcalc.api.papers import list_papers
from handcalc.api.problems import load_pack
from handcalc.api.renderable import list_documents
from handcalc.api.worksheet import worksheet
from handcalc.checking.parsing.answer_table import rank_answer_grid, read_answer_table
from handcalc.documents.handout import Handout
from handcalc.documents.sheet_labels import list_answer_headings
from handcalc.errors import InputError
from handcalc.inputs.model import Pack, Upload
from handcalc.inputs.pack_code import compute_pack_code
from handcalc.inputs.sources import TextFile, open_file
from handcalc.inputs.tables.table_loader import read_grid
from handcalc.render.formats import render_html_fragment
from handcalc.web.messages import format_count
from handcalc.web.page import Download, Page, build_download, to_upload
from handcalc.web.paper_uploads import INCOMING_FILE_FIELD, PaperUpload, detect_paper, to_paper_upload
from handcalc.web.table_fields import load_table_field
from handcalc.web.topic_selection import RENDERED_TOPIC_FIELD


def build_page(page: Page) -> Page:
    with page.capture_errors():
        _load_uploads(page)
    with page.capture_errors():  # a refused file leaves the typed answers, which are still marked
        if page.form.get("pack") and page.form.get("answers", "").strip():
            report = _build_report(page)
            page.template_values["sheet"] = render_html_fragment(list_documents(report)[0])
            if isinstance(report, PaperReport):
                page.template_values["gradebook_rows"] = list(csv.reader(StringIO(report.to_csv())))
                pack_warning = " ".join(report.pack_warnings)
            else:
                page.template_values |= {
                    "questions": report.questions,
                    "students": [vars(student) | {"report": None} for student in report.students],
                }
                pack_warning = report.pack_warning or ""
            count = sum(student.score is not None for student in report.students)
            page.summary = f"Marked {format_count(count, 'student')}."
            page.summary = " ".join(filter(None, [pack_warning, page.summary]))
    return page


def _load_uploads(page: Page) -> None:
    """Copy both uploads into the form as text, so that each is uploaded once."""
    file = page.files.get("pack_file")
    if text_from_view := page.form.pop(INCOMING_FILE_FIELD, ""):
        file = to_paper_upload(text_from_view)
    if file and (paper := detect_paper(file)):
        _load_paper(page, file, paper)
    elif file:
        pack, text = load_pack(file, {}), open_file(file)
        if pack is None or not isinstance(text, TextFile):
            raise InputError(
                "This is not a paper or a pack file: choose the .toml file that came with the sheets."
            )
        page.form["pack"], page.form["part_labels"] = text.text, ""
        page.form["answer_headings"] = ", ".join(_list_first_sheet_headings(pack))
        page.form[RENDERED_TOPIC_FIELD] = pack.entries[0].problem.topic.name
        sheet_count = format_count(len(pack.entries), "sheet")
        page.form["pack_name"] = f"{file.name}: pack {compute_pack_code(pack.entries)}, with {sheet_count}"
        page.is_loaded = True

    def validate_answers(text: str) -> None:
        read_answer_table(read_grid(to_upload(text)))
        if page.form.get("pack"):
            check_class(to_upload(page.form["pack"]), work=to_upload(text))

    try:
        load_table_field(page, "answers", rank_answer_grid, validate_answers)
    except InputError as error:
        raise InputError(str(error), "work") from None


def _list_first_sheet_headings(pack: Pack) -> list[str]:
    entry = pack.entries[0]
    with suppress(InputError):  # marking reports a sheet that cannot be solved
        context = entry.problem.topic.create_solved_context(entry.problem)
        return list_answer_headings(Handout(context, 1, entry.student, entry.work))
    return []


def _load_paper(page: Page, file: Upload, upload: PaperUpload) -> None:
    result: Any = worksheet(file)
    papers = list_papers(result)
    description = f"{papers[0].title}, {format_count(result.marks, 'mark')}"
    if upload.has_versions:
        description += f", pack {papers[0].pack_code} with {format_count(len(papers), 'version')}"
    page.form["pack"], page.form["pack_name"] = upload.text, description
    page.form["part_labels"] = ", ".join(part.label for part in papers[0].parts)
    page.is_loaded = True


def _build_report(page: Page) -> ClassReport | PaperReport:
    if not page.form.get("pack"):
        raise InputError("Choose the pack file first.")
    if not page.form.get("answers", "").strip():
        raise InputError("Add the class’s answers first.", "work")
    return check_class(to_upload(page.form["pack"]), work=to_upload(page.form["answers"]))


def export_gradebook(page: Page) -> Download:
    _load_uploads(page)
    report = _build_report(page)
    return build_download(f"gradebook-{report.code}".rstrip("-"), report, "csv")


def export_feedback(page: Page) -> Download:
    _load_uploads(page)
    report = _build_report(page)
    return build_download(f"feedback-{report.code}".rstrip("-"), report, page.download_format)
