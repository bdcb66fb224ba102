"""Build a paper: the job that updates the draft and previews it, and the downloads."""

import re
from contextlib import suppress

from werkzeug.datastructures import MultiDict

from handcalc.api.papers import Paper, PaperResult, PaperSolution, list_papers
from handcalc.api.renderable import list_documents
from handcalc.api.worksheet import worksheet
from handcalc.errors import InputError
from handcalc.inputs.model import Upload
from handcalc.render.formats import render_html_fragment
from handcalc.web.builder import versions
from handcalc.web.builder.commands import run_command
from handcalc.web.builder.completeness import build_paper_upload
from handcalc.web.builder.draft import DRAFT_FIELD, Draft, read_draft, serialize_draft
from handcalc.web.builder.edits import apply_edits, is_setting_field
from handcalc.web.builder.imports import apply_imports
from handcalc.web.builder.layout import get_paper_fields, get_part_layout, get_question_fields
from handcalc.web.builder.offers import list_offers
from handcalc.web.builder.paper_file import (
    list_printed_questions,
    serialize_paper_file,
)
from handcalc.web.builder.parts import list_asks
from handcalc.web.builder.question_problem import get_problem_form, load_part_problem, load_question_problem
from handcalc.web.builder.story_placeholders import list_placeholder_texts
from handcalc.web.builder.table_values import format_table_fields
from handcalc.web.generation_fields import load_roster, update_seed
from handcalc.web.messages import format_count
from handcalc.web.page import Download, Form, Page, build_download
from handcalc.web.problem_form import build_problem, is_form_empty
from handcalc.web.problem_layout import FILE_MENU_FIELDS
from handcalc.web.topic_selection import get_form_topic

MAX_FILE_STEM_LENGTH = 60


def build_page(page: Page) -> Page:
    draft = Draft()
    with page.capture_errors():
        draft = read_draft(page.form)
        apply_edits(page, draft)
    with page.capture_errors():
        draft = _apply_command(page, apply_imports(page, draft))
    update_seed(page)
    with page.capture_errors():
        load_roster(page)
    page.form = _build_form(page, draft)
    _describe_question(page, draft)
    with page.capture_errors():
        if list_printed_questions(draft):
            _render_preview(page, draft)
    with page.capture_errors():
        versions.read_version_options(page)
    return page


def _apply_command(page: Page, draft: Draft) -> Draft:
    command = page.form.get("command", "")
    if command == "new":
        page.is_loaded, page.template_values["paper_notice"] = True, "Started a new paper. Back undoes this."
        return Draft()
    if focus_id := run_command(draft, command):
        page.is_loaded, page.template_values["focus_id"] = True, focus_id
    return draft


def _build_form(page: Page, draft: Draft) -> Form:
    form, question = MultiDict(get_problem_form(draft)), draft.question
    for name, value in page.form.items():
        if (
            is_setting_field(name)
            or name in FILE_MENU_FIELDS
            or (name.endswith(".add") and not page.is_loaded)
        ):
            form[name] = value
    form[DRAFT_FIELD] = serialize_draft(draft)
    form.update(format_table_fields(draft.table, get_paper_fields().values()))
    form.update(format_table_fields(question.table, get_question_fields().values()))
    layout = get_part_layout(get_form_topic(form))
    for index, part in enumerate(question.parts):
        form.update(format_table_fields(part, layout.get_fields(index).values()))
    return form


def _describe_question(page: Page, draft: Draft) -> None:
    """Put the table's preview, the offers and the placeholders of the selected question in `page`."""
    if is_form_empty(page.form):
        return
    with suppress(InputError):  # the draft has recorded it
        build_problem(page)
    question, task_names = draft.question, get_part_layout(get_form_topic(page.form)).task_labels.keys()
    problem = load_question_problem(draft.table, question)
    asks = [ask for part in question.parts for ask in list_asks(part)]
    # With its event or prediction, a part can ask for more than its question can.
    part_problems = {
        index: load_part_problem(draft.table, question, part)
        for index, part in enumerate(question.parts)
        if task_names & part.keys()
    }
    placeholder_tables = map(list_placeholder_texts, filter(None, [problem, *part_problems.values()]))
    page.template_values |= {
        "has_problem": problem is not None,
        "offers": list_offers(problem, asks),
        "part_offers": {index: list_offers(item, asks) for index, item in part_problems.items() if item},
        "placeholders": next(filter(None, placeholder_tables), {}),
    }


def _render_preview(page: Page, draft: Draft) -> None:
    source, side = build_paper_upload(draft), page.form.get("side", "")
    paper = _load_paper(source)
    solved = list_papers(paper)[0]
    page.template_values["marks"] = [[part.marks for part in item.parts] for item in solved.questions]
    result = (
        versions.generate_sample_version(page, source) if side == "version" else _select_side(paper, side)
    )
    page.template_values["sheet"] = render_html_fragment(list_documents(result)[-1])
    page.template_values["warnings"] = result.warnings
    page.summary = f"{format_count(len(solved.questions), 'question')}, {format_count(paper.marks, 'mark')}."


def _load_paper(source: Upload) -> Paper:
    paper = worksheet(source)
    assert isinstance(paper, Paper)
    return paper


def _select_side(paper: Paper, side: str) -> PaperResult:
    if side == "solutions":
        return PaperSolution(list_papers(paper))
    return paper.key if side == "scheme" else paper


def _read_edited_draft(page: Page) -> Draft:
    draft = read_draft(page.form)
    apply_edits(page, draft)
    if page.error:
        raise page.error
    return draft


def _format_file_stem(draft: Draft) -> str:
    """Return ASCII, which every browser and file system takes."""
    words = re.findall("[a-z0-9]+", str(draft.table.get("title", "")).lower())
    return "-".join(words)[:MAX_FILE_STEM_LENGTH] or "paper"


def export_paper_file(page: Page) -> Download:
    """An unfinished paper can be saved too."""
    draft = _read_edited_draft(page)
    return Download(f"{_format_file_stem(draft)}.toml", serialize_paper_file(draft).encode())


def export_document(side: str, page: Page) -> Download:
    """`side` is "paper", "scheme" or "solutions"."""
    draft = _read_edited_draft(page)
    stem = _format_file_stem(draft) if side == "paper" else f"{_format_file_stem(draft)}-{side}"
    return build_download(
        stem, _select_side(_load_paper(build_paper_upload(draft)), side), page.download_format
    )


def export_versions(side: str, page: Page) -> Download:
    """`side` is "versions", "scheme", "solutions" or "pack"."""
    draft = _read_edited_draft(page)
    load_roster(page)
    pack = versions.generate_versions(page, build_paper_upload(draft))
    stem = f"{_format_file_stem(draft)}-{side}-{pack.code}"
    if side == "pack":
        return Download(f"{stem}.toml", pack.pack_text.encode())
    return build_download(stem, _select_side(pack, side), page.download_format)
