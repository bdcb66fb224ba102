"""Check my work: the worksheet with inputs in its boxes, and a verdict beside each."""

import re
import zlib
from functools import lru_cache

from markupsafe import Markup
from werkzeug.datastructures import MultiDict

from handcalc.engine.layout_nodes import Blank
from handcalc.errors import InputError
from handcalc.render.formats import to_plain_text
from handcalc.web.attempt import Attempt, build_worksheet
from handcalc.web.box_notes import build_notes, format_plain
from handcalc.web.form_builder import build_form, move_title_to_caption
from handcalc.web.form_loader import load_form
from handcalc.web.generation_fields import invent_problem
from handcalc.web.limits import MAX_BOXES
from handcalc.web.links import build_query_string
from handcalc.web.messages import format_count
from handcalc.web.page import PAGE_LEVEL_OPTION, Download, Page, build_download
from handcalc.web.problem_form import build_problem, is_form_empty
from handcalc.web.problem_layout import get_problem_layout
from handcalc.web.saved_answers import WORK_FIELD_PREFIX, switch_answers
from handcalc.web.templating import render_template
from handcalc.web.topic_selection import copy_saved_fields

# A screen reader reads a formula as one element, so a box at its end is moved out of it.
TRAILING_BOX_PATTERN = re.compile(
    r'(<label class="entry(?>(?:[^<]++|<(?!/label>))*)</label>)(</mi>(?:</mrow>)*</math>)'
)


def build_page(page: Page) -> Page:
    with page.capture_errors():
        load_form(page)
    with page.capture_errors():
        _apply_action(page)
        page.query_string = build_query_string(page.form)
        if not is_form_empty(page.form):
            problem = build_problem(page)
            page.template_values["answers_switched"] = switch_answers(page.form, problem)
            attempt = Attempt(problem, page.form)
            with page.capture_errors():  # the sheet is still shown, so that its boxes can be changed
                attempt.grade_boxes()
            _populate_page(page, attempt)
    return page


def _apply_action(page: Page) -> None:
    form = page.form
    if form.get("command") == "another":
        preserved_names = get_problem_layout(form).form_config["preserved"]
        problem = invent_problem(form)
        page.form, page.is_loaded = move_title_to_caption(build_form(problem), preserved_names), True
        copy_saved_fields(form, page.form)
        page.form.update({name: form.get(name, "") for name in ("kind", "guidance")})
    elif form.get("command") == "clear":
        page.form = MultiDict(
            [pair for pair in form.items(multi=True) if not pair[0].startswith(WORK_FIELD_PREFIX)]
        )
        page.is_loaded = True  # so that Back undoes it


def _render_box(blank: Blank, value: str, verdict: str, is_first: bool, repeats_printed: bool) -> str:
    return render_template(
        "box",
        name=WORK_FIELD_PREFIX + blank.name,
        blank=blank,
        value=value,
        verdict=verdict,
        is_first=is_first,
        repeats_printed=repeats_printed,
    )


_render_empty_box = lru_cache(maxsize=MAX_BOXES)(_render_box)


def _populate_page(page: Page, attempt: Attempt) -> None:
    first_wrong_box = next(iter(attempt.wrong_boxes), None)
    unrendered_boxes = set(attempt.boxes)

    def render_box(blank: Blank) -> str:
        name = WORK_FIELD_PREFIX + blank.name
        if name not in unrendered_boxes:  # a second blank for the same quantity
            return Markup('<span class="blank"></span>')
        unrendered_boxes.remove(name)
        value, verdict = page.form.get(name, ""), attempt.get_verdict(name)
        render = _render_box if value else _render_empty_box
        return render(blank, value, verdict, name == first_wrong_box, attempt.repeats_printed_cell(blank))

    correct_count = sum(not value_result.is_incorrect for value_result in attempt.value_results.values())
    page.summary = (
        "Nothing is marked." if page.error and not attempt.report else _format_summary(attempt, correct_count)
    )
    page.template_values |= {
        "sheet": TRAILING_BOX_PATTERN.sub(r"\2\1", attempt.render_html(render_box)),
        # Without a key the script replaces the whole sheet, and not only its marks.
        "key": None if page.template_values["answers_switched"] else zlib.crc32(attempt.blank_html.encode()),
        "boxes": set(attempt.boxes),
        "notes": list(build_notes(attempt)),
        "data_columns": attempt.get_data_columns(),
        "correct_count": correct_count,
        "first_wrong": first_wrong_box,
    }


def _format_summary(attempt: Attempt, correct_count: int) -> str:
    if attempt.report and attempt.wrong_boxes:
        submitted = attempt.value_results[attempt.wrong_boxes[0]].submitted
        step_name = attempt.report.feedback.describe_quantity(submitted.name, submitted.row)
        # The summary is plain text, which has no subscripts.
        if submitted.row is None and "_" in to_plain_text(step_name):
            step_name = attempt.context.describe_quantity(submitted.name)
        return f"First wrong step: {format_plain(step_name)}."
    if count := len(attempt.parse_errors) + len(attempt.missing_value_boxes):
        return f"{format_count(count, 'value')} cannot be read."
    if not correct_count:
        return (
            "Fill in any box to have it checked." if attempt.boxes else "This problem has no values to check."
        )
    if correct_count == len(attempt.boxes):
        return "Every box is right. Well done."
    return f"No wrong step so far: {correct_count} of {len(attempt.boxes)} boxes done."


def export_worksheet(page: Page) -> Download:
    load_form(page)
    problem = build_problem(page)
    context = problem.topic.create_solved_context(problem)
    return build_download("worksheet", build_worksheet(context, page.form), page.download_format)


def export_report(page: Page) -> Download:
    load_form(page)
    problem = build_problem(page)
    switch_answers(page.form, problem)
    attempt = Attempt(problem, page.form)
    attempt.grade_boxes()
    for box in attempt.parse_errors:
        message = attempt.context.format_message("check-page.unreadable", label=attempt.boxes[box].label)
        raise InputError(format_plain(message), PAGE_LEVEL_OPTION)
    if attempt.report is None:
        raise InputError("There is no work to mark yet: fill in a box first.", PAGE_LEVEL_OPTION)
    return build_download("checked", attempt.report, page.download_format)
