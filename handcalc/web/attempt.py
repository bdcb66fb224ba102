"""The boxes of a worksheet on the page, and the marks on what a student typed into them."""

import logging
import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import attrgetter
from typing import get_args

from handcalc.api.renderable import list_documents
from handcalc.api.report import Report
from handcalc.api.worksheet import Worksheet
from handcalc.checking.grader import grade_work
from handcalc.checking.parsing.entry_parser import WorkLine, parse_work_line
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.results import ValueResult, Verdict
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.documents.context import DocumentContext
from handcalc.documents.handout import Handout
from handcalc.documents.tables import lay_out_cells, list_printed_rows
from handcalc.engine.columns import Column
from handcalc.engine.layout_nodes import Blank, Number
from handcalc.engine.real import Real
from handcalc.engine.rounding import get_decimal_exponent
from handcalc.errors import InputError
from handcalc.inputs.model import Problem
from handcalc.options.declaration import apply_defaults
from handcalc.options.worksheet import HandoutOptions
from handcalc.render.formats import render_html_fragment, to_plain_text
from handcalc.web.limits import MAX_BOXES
from handcalc.web.page import PAGE_LEVEL_OPTION, Form
from handcalc.web.saved_answers import WORK_FIELD_PREFIX

MAX_CACHED_SHEETS = 4  # per worker
SLOT_PATTERN = re.compile(r"<slot (\d+)>")  # users' text cannot match, since it is escaped


def build_worksheet(context: DocumentContext, form: Form) -> Worksheet:
    options = apply_defaults(HandoutOptions, {"guidance": form.get("guidance") or None})
    return Worksheet([Handout(context)], options)


class _BlankSheet:
    """The part of an attempt that does not depend on the work."""

    def __init__(self, problem: Problem, form: Form) -> None:
        self.context = problem.topic.create_solved_context(problem)
        (self.document,) = list_documents(build_worksheet(self.context, form))
        self.boxes: dict[str, Blank] = {}
        self._blanks: list[Blank] = []  # a quantity may have several
        self._pieces = SLOT_PATTERN.split(render_html_fragment(self.document, self._register_box))
        self.html = self.render_html(attrgetter("name"))

    def _register_box(self, blank: Blank) -> str:
        self.boxes.setdefault(WORK_FIELD_PREFIX + blank.name, blank)
        self._blanks.append(blank)
        return f"<slot {len(self._blanks) - 1}>"

    def render_html(self, render_blank: Callable[[Blank], str]) -> str:
        """As `render_html_fragment`, without laying the sheet out again."""
        rendered_blanks = list(map(render_blank, self._blanks))
        pieces = list(self._pieces)
        pieces[1::2] = [rendered_blanks[int(index)] for index in pieces[1::2]]
        return "".join(pieces)


# A Problem is not hashable, so the keys are compared in turn.
_sheet_cache: deque[tuple[object, _BlankSheet]] = deque(maxlen=MAX_CACHED_SHEETS)


def _get_blank_sheet(problem: Problem, form: Form) -> _BlankSheet:
    """Return a cached sheet if only the work differs, as it does from one box to the next."""
    key = [item for item in form.items() if not item[0].startswith(WORK_FIELD_PREFIX)], problem
    for cached_key, sheet in tuple(_sheet_cache):
        if cached_key == key:
            return sheet
    sheet = _BlankSheet(problem, form)
    _sheet_cache.appendleft((key, sheet))
    return sheet


class Attempt:
    """All dictionaries are keyed by the field name of a box, such as `work.dx[2]`."""

    def __init__(self, problem: Problem, form: Form) -> None:
        self.problem, self.form = problem, form
        sheet = _get_blank_sheet(problem, form)
        self.context, self.document = sheet.context, sheet.document
        self.boxes, self.blank_html, self.render_html = sheet.boxes, sheet.html, sheet.render_html
        if len(self.boxes) > MAX_BOXES:
            raise InputError(
                f"This worksheet has more than {MAX_BOXES:,} boxes, which is the limit of the page: "
                "set --guidance to questions only, or use fewer rows.",
                "guidance",
            )
        self.parse_errors: dict[str, str] = {}  # the parser's error messages
        self.missing_value_boxes: list[str] = []  # boxes that hold a missing value, such as NA
        self.value_results: dict[str, ValueResult] = {}  # in working order
        self.report: Report | None = None

    def grade_boxes(self) -> None:
        """Grade every readable box. Any failure is raised as a page-level InputError."""
        try:
            self._grade_readable_boxes()
        except InputError as error:
            raise InputError(str(error), PAGE_LEVEL_OPTION) from None
        except Exception:
            logging.getLogger(__name__).exception("Marking failed")
            raise InputError(
                self.context.messages.format_plain("check-page.fault"), PAGE_LEVEL_OPTION
            ) from None

    def _grade_readable_boxes(self) -> None:
        texts = {box: text for box in self.boxes if (text := self.form.get(box, "").strip())}
        if not texts:
            return
        reference = ReferenceSolution(self.problem)
        box_by_value: dict[SubmittedValue, str] = {}
        for box, text in texts.items():
            try:
                submitted_values = parse_work_line(WorkLine(self.boxes[box].name, text), reference)
            except InputError as error:
                self.parse_errors[box] = str(error)
                continue
            box_by_value |= dict.fromkeys(submitted_values, box)
            if not submitted_values:
                self.missing_value_boxes.append(box)
        if not box_by_value:
            return
        printed = set(
            self._get_printed_entries({submitted.name for submitted in box_by_value if submitted.row})
        )
        check_result = grade_work(
            reference, [*box_by_value, *sorted(printed, key=lambda submitted: submitted.name)]
        )
        value_results = {
            label: value_result
            for label, value_result in check_result.value_results.items()
            if value_result.submitted not in printed
        }
        self.value_results = _select_box_results(list(value_results.values()), box_by_value)
        self.report = Report(replace(check_result, value_results=value_results))

    def get_data_columns(self) -> list[dict[int, str]]:
        """Return the printed cells of each data column by row index. A paste is aligned by these."""
        columns = []
        for step in self.context.result.calculation.steps.values():
            if step.rule is None and isinstance(step.value, Column):
                rows = list_printed_rows(self.context, len(step.value))
                cells = (to_plain_text((cell,)) for cell in lay_out_cells(step, rows, self.context))
                columns.append(dict(zip(rows, cells, strict=True)))
        return columns

    def _has_printed_cell(self, column: str) -> bool:
        step = self.context.steps.get(column)
        if step is None or not isinstance(step.value, Column):  # `pred[2]` is a second prediction, not a cell
            return False
        return (
            f"{WORK_FIELD_PREFIX}{column}[2]" in self.boxes
            and f"{WORK_FIELD_PREFIX}{column}[1]" not in self.boxes
        )

    def repeats_printed_cell(self, blank: Blank) -> bool:
        """Return whether `blank` is in row 2 and equals the printed row 1. A paste is aligned by this."""
        column = blank.name.removesuffix("[2]")
        if column == blank.name or not self._has_printed_cell(column):
            return False
        first, second = lay_out_cells(self.context.steps[column], [0, 1], self.context)
        return first == second

    def _get_printed_entries(self, started_columns: set[str]) -> Iterator[SubmittedValue]:
        """Yield the printed first cell of each of `started_columns`, and of the columns that they use.

        A student computes with these cells as they are printed, so they are part of the written work.
        """
        steps = self.context.steps
        inputs = {name for column in started_columns & steps.keys() for name in steps[column].inputs}
        for name in started_columns | inputs:
            if not self._has_printed_cell(name):
                continue
            (cell,) = lay_out_cells(steps[name], [0], self.context)
            if isinstance(cell, Number):
                yield SubmittedValue(
                    name,
                    Real.from_number(cell.value),
                    get_decimal_exponent(cell.value),
                    to_plain_text((cell,)),
                    row=1,
                )
            else:
                yield SubmittedValue(name, steps[name].column[0], None, to_plain_text((cell,)), row=1)

    @property
    def wrong_boxes(self) -> list[str]:
        """The field names of the wrong boxes, in working order."""
        return [box for box, value_result in self.value_results.items() if value_result.verdict == "wrong"]

    def get_verdict(self, box: str) -> str:
        if box in self.value_results:
            return self.value_results[box].verdict
        return "unreadable" if box in self.parse_errors or box in self.missing_value_boxes else ""


def _select_box_results(
    value_results: list[ValueResult], box_by_value: dict[SubmittedValue, str]
) -> dict[str, ValueResult]:
    """Return the most severe mark of each box, in the order of `value_results`.

    An equation has a mark for each coefficient. Arithmetic such as `147.1/23` also has one for each operand,
    which counts only if it is wrong: otherwise the verdict on the result covers it.
    """
    get_severity = get_args(Verdict).index
    selected: dict[str, ValueResult] = {}
    for value_result in value_results:
        if value_result.submitted.parent and value_result.verdict != "wrong":
            continue
        box = box_by_value[value_result.submitted.parent or value_result.submitted]
        if box not in selected or get_severity(value_result.verdict) > get_severity(selected[box].verdict):
            selected.pop(box, None)
            selected[box] = value_result
    return selected
