"""A class's answers as a table: the heading row, and each column's role."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from handcalc.checking.parsing.column_roles import NAME_ROLES, ColumnRole, get_column_role
from handcalc.errors import InputError
from handcalc.inputs.numbers import is_empty_or_na
from handcalc.inputs.tables.grid import Grid

MAX_STUDENTS, MAX_QUESTIONS = 5_000, 500
MAX_TITLE_ROWS = 10
IDENTITY_ROLES: tuple[ColumnRole, ...] = (*NAME_ROLES, "email", "sheet")
GRADEBOOK_HEADINGS = frozenset(("out_of", "first_wrong", "follow_through"))
_CANVAS_QUESTION = re.compile(r"\d+: ")


class NoIdentityColumnError(InputError):
    """No column says who answered, so the file may be one student's work."""


@dataclass(frozen=True)
class AnswerTable:
    headings: Sequence[str]
    roles: Sequence[ColumnRole]
    rows: Sequence[Sequence[str]]  # none is shorter than `headings`
    row_numbers: Sequence[int]

    def get_cells(self, row: Sequence[str], role: ColumnRole) -> list[str]:
        """Return the non-empty cells of `row` in the columns with `role`."""
        return [cell for cell, cell_role in zip(row, self.roles, strict=False) if cell_role == role and cell]


def is_blank_answer(text: str) -> bool:
    return is_empty_or_na(text) or not text.strip("-–—? ")


def rank_answer_grid(grid: Grid) -> int:
    """Rank a workbook's sheet: 1 if it identifies students and has another column, else 0."""
    index = _find_heading_index(grid)
    headings = [] if index is None else grid.rows[index][:MAX_QUESTIONS]
    return int(any(heading and get_column_role(heading) == "question" for heading in headings))


def read_answer_table(grid: Grid) -> AnswerTable:
    heading_index = _find_heading_index(grid)
    if heading_index is None:
        raise NoIdentityColumnError("The answers have no column headed Sheet or Name.", "work")
    headings = list(grid.rows[heading_index])
    if len(grid.rows) - heading_index - 1 > MAX_STUDENTS or len(headings) > MAX_QUESTIONS:
        limits = f"{MAX_STUDENTS:,} students and {MAX_QUESTIONS} columns"
        raise InputError(f"The answers are over the limit of {limits}: split the file.", "work")
    if matches := sorted(GRADEBOOK_HEADINGS.intersection(headings)):
        raise InputError(
            f"This file is a gradebook (it has the column '{matches[0]}'), so its cells are points: "
            "give the file of the students' answers.",
            "work",
        )
    rows = [[*row, *[""] * (len(headings) - len(row))] for row in grid.rows[heading_index + 1 :]]
    ignored_indices = _apply_moodle_questions(headings, rows) | _find_canvas_points(headings)
    roles: list[ColumnRole] = [
        "ignored"
        if index in ignored_indices or not (heading or any(row[index] for row in rows))
        else get_column_role(heading)
        for index, heading in enumerate(headings)
    ]
    return AnswerTable(headings, roles, rows, grid.row_numbers[heading_index + 1 :])


def _find_heading_index(grid: Grid) -> int | None:
    """Return the row with the most known headings: a title such as `Name:, Homework 3` has fewer."""
    ranks = {}
    for index, row in enumerate(grid.rows[:MAX_TITLE_ROWS]):
        roles = [get_column_role(cell) for cell in row[:MAX_QUESTIONS] if cell]
        if any(role in IDENTITY_ROLES for role in roles):
            ranks[index] = (sum(role != "question" for role in roles), len(roles))
    return max(ranks, key=ranks.__getitem__, default=None)


def _find_canvas_points(headings: Sequence[str]) -> set[int]:
    """Canvas follows each `123456: question` with a column that is headed by its possible points."""
    return {
        index
        for index in range(1, len(headings))
        if _CANVAS_QUESTION.match(headings[index - 1]) and re.fullmatch(r"[\d.,]+", headings[index])
    }


def _apply_moodle_questions(headings: list[str], rows: list[list[str]]) -> set[int]:
    """Head each `Response N` with the text under `Question N`, and return the indices of those columns.

    A quiz can shuffle its questions, so each row's responses are moved under their own question.
    """
    pairs = [
        (headings.index(question), index)
        for index, heading in enumerate(headings)
        if heading.startswith("Response ")
        and (question := heading.replace("Response", "Question")) in headings
    ]
    texts = dict.fromkeys(
        row[question] for row in rows for question, _ in pairs if not is_blank_answer(row[question])
    )
    if len(texts) == len(pairs):
        for row in rows:
            responses = {row[question]: row[response] for question, response in pairs}
            for text, (_, response) in zip(texts, pairs, strict=True):
                row[response] = responses.get(text, "")
        for text, (_, response) in zip(texts, pairs, strict=True):
            headings[response] = text
    return {question for question, _ in pairs}
