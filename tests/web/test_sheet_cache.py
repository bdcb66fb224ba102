"""The blank sheet is reused from one box to the next, and only for the same problem and guidance."""

from handcalc.api.problems import load_problem
from handcalc.web.attempt import Attempt


def build_attempt(last_y, form):
    attempt = Attempt(load_problem({"x": [1, 2, 3], "y": [2, 4, last_y]}, {}), form)
    attempt.grade_boxes()
    return attempt


def test_sheet_is_reused_and_verdicts_are_not():
    right, wrong = (build_attempt(6, {"work.b1": slope}) for slope in ("2", "3"))
    assert right.document is wrong.document
    assert [attempt.get_verdict("work.b1") for attempt in (right, wrong)] == ["correct", "wrong"]


def test_sheet_is_rebuilt_for_other_data_or_guidance():
    first = build_attempt(6, {})
    assert build_attempt(8, {}).blank_html != first.blank_html
    assert len(build_attempt(6, {"guidance": "questions"}).boxes) < len(first.boxes)
