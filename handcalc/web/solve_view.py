"""Solve: the worked solution, and its downloads."""

from collections.abc import Sequence
from typing import Any

from handcalc.api.renderable import Renderable, list_documents
from handcalc.api.solution import Solution
from handcalc.api.worksheet import Worksheet
from handcalc.core.blocks import Box, Document, Lines
from handcalc.inputs.serialization import serialize_problem
from handcalc.render.formats import render_html_fragment, to_plain_text
from handcalc.web.attempt import build_worksheet
from handcalc.web.form_loader import load_form
from handcalc.web.links import build_query_string
from handcalc.web.page import Download, Page, build_download
from handcalc.web.problem_form import build_problem, is_form_empty


def build_page(page: Page) -> Page:
    with page.capture_errors():  # a file that cannot be opened leaves the problem as it was
        load_form(page)
    with page.capture_errors():
        page.query_string = build_query_string(page.form)
        if not is_form_empty(page.form):
            (document,) = list_documents(Solution(build_problem(page)))
            page.template_values["sheet"] = render_html_fragment(document)
            page.summary = _format_summary(document)
    return page


def _format_summary(document: Document) -> str:
    """Return the first line of the answer box."""
    boxes = (block for block in document.blocks if isinstance(block, Box) and block.kind == "answer")
    lines = (block.lines[0] for box in boxes for block in box.blocks if isinstance(block, Lines))
    return next((to_plain_text((line,)) for line in lines), "Solved")


def export_solution(page: Page) -> Download:
    load_form(page)
    return build_download("solution", Solution(build_problem(page)), page.download_format)


class _SheetWithKey(Renderable):
    """A worksheet and then its key, in one file."""

    def __init__(self, sheet: Worksheet) -> None:
        self._sheet = sheet

    @property
    def _documents(self) -> Sequence[Document]:
        return [*list_documents(self._sheet), *list_documents(self._sheet.key)]

    def to_dict(self) -> dict[str, Any]:
        return self._sheet.to_dict() | {"key": self._sheet.key.to_dict()}


def export_sheet_with_key(page: Page) -> Download:
    load_form(page)
    problem = build_problem(page)
    sheet = build_worksheet(problem.topic.create_solved_context(problem), page.form)
    return build_download("worksheet-with-key", _SheetWithKey(sheet), page.download_format)


def export_problem_file(page: Page) -> Download:
    load_form(page)
    return Download("problem.toml", serialize_problem(build_problem(page)).encode())
