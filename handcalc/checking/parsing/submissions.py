"""A class's answers, a row for each student: who each is, and which sheet of the pack they had."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from handcalc.checking.parsing.answer_table import AnswerTable, is_blank_answer
from handcalc.checking.parsing.column_roles import is_bookkeeping_name
from handcalc.checking.parsing.student_names import (
    MatchQuality,
    NameMatch,
    RosterIndex,
    get_loose_key,
    have_compatible_accents,
    split_name,
)
from handcalc.checking.parsing.timestamps import find_latest_index, infer_day_first
from handcalc.errors import InputError
from handcalc.inputs.pack_code import CODE_ALPHABET, CODE_LENGTH

MAX_IDENTITY_LENGTH = 300
MAX_NAME_SUGGESTIONS = 100  # each one is compared with every absent student
MIN_NAME_SIMILARITY = 0.7
_SHEET_NUMBER = re.compile(r"\D*(?<![-−])(\d{1,6})(?:[.,]0*)?\W*")
_PACK_CODE = re.compile(rf"(?:\bpack\W*)?\b([{CODE_ALPHABET}]{{{CODE_LENGTH}}})\b[ -]*", re.IGNORECASE)


@dataclass(frozen=True)
class Submission:
    student: str
    email: str
    row: int | None  # of the file; None for a student of the pack who gave no answers
    sheet: int | None
    answers: Sequence[str] = ()  # one for each question
    typed_sheet: str = ""  # what was typed for the sheet, if it is not the one that is marked
    assigned_sheet: int | None = None  # the sheet that the pack gives this student, if they typed another
    mistyped_sheet: int | None = None  # the typed sheet, if the name and the answers both fit `sheet`
    suggested_student: str = ""  # the absent student with the most similar name, if the name matches none
    earlier_rows: tuple[int, ...] = ()  # of the same student, which this one replaces
    is_ragged: bool = False  # has more cells than there are headings, so they may not line up
    typed_pack_code: str = ""
    sheet_owner: str = ""  # the pack's student for `sheet`, if the typed name matches no student
    candidates: tuple[str, ...] = ()  # the pack's students that an ambiguous name matches
    has_duplicate_name: bool = False  # another student in the gradebook has the same name
    is_order_unknown: bool = False  # the timestamps do not say which of the student's rows is the latest

    @property
    def is_gradable(self) -> bool:
        return bool(self.row and self.sheet and not self.is_ragged)

    def list_sheet_readings(self) -> list["Submission"]:
        """Return this submission on each sheet that the student may have had, the typed one first."""
        if not self.is_gradable:
            return []
        if not self.assigned_sheet:
            return [self]
        moved = replace(self, sheet=self.assigned_sheet, assigned_sheet=None, mistyped_sheet=self.sheet)
        return [self, moved]


@dataclass(frozen=True)
class _AnswerRow:
    """`submission` holds the name and the sheet as they were typed."""

    submission: Submission
    timestamp: str
    match: NameMatch

    @property
    def roster_sheet(self) -> int | None:
        """The sheet that the pack gives the student of this row, if the row identifies one."""
        sheets, typed_sheet = self.match.sheets, self.submission.sheet
        return typed_sheet if typed_sheet in sheets else sheets[0] if len(sheets) == 1 else None


def read_submissions(table: AnswerTable, students: Sequence[str]) -> tuple[list[str], list[Submission]]:
    """Return the question headings, and the submissions in file order followed by the absent students.

    `students` has the name, which may be empty, on each sheet of the pack.
    """
    roster = RosterIndex(students)
    if "sheet" not in table.roles and not roster.students and len(students) > 1:
        raise InputError(
            "The pack names no students, so the answers need a column headed Sheet or Version.", "work"
        )
    question_indices = [index for index, role in enumerate(table.roles) if role == "question"]
    rows = [
        _read_row(table, index, question_indices, roster, len(students)) for index in range(len(table.rows))
    ]
    rows = [row for row in rows if not is_bookkeeping_name(row.submission.student) or row.match.sheets]
    day_first_options = infer_day_first(row.timestamp for row in rows)
    present = [
        _select_latest(group, day_first_options, roster, len(students))
        for group in _group_by_student(_drop_doubtful_matches(rows))
    ]
    name_counts = Counter(split_name(submission.student) for submission in present if submission.student)
    present = [
        replace(submission, has_duplicate_name=name_counts[split_name(submission.student)] > 1)
        for submission in present
    ]
    # Someone who answered under a nickname has still used their own sheet.
    used_sheets = {submission.assigned_sheet or submission.sheet for submission in present}
    absent = [
        Submission(name, "", None, sheet)
        for sheet, name in roster.students.items()
        if sheet not in used_sheets
    ]
    return [table.headings[index] for index in question_indices], _suggest_students(present, absent) + absent


def _suggest_students(present: Sequence[Submission], absent: Sequence[Submission]) -> list[Submission]:
    """Return `present`, with `suggested_student` set where an unmatched name is close to one in `absent`."""
    names_by_key = {" ".join(get_loose_key(submission.student)): submission.student for submission in absent}
    unmatched_indices = [
        index
        for index, submission in enumerate(present)
        if submission.sheet_owner or not (submission.sheet or submission.candidates)
    ]
    submissions = list(present)
    for index in unmatched_indices[:MAX_NAME_SUGGESTIONS]:
        key = " ".join(get_loose_key(present[index].student))
        if close_keys := get_close_matches(key, names_by_key, 1, MIN_NAME_SIMILARITY):
            submissions[index] = replace(present[index], suggested_student=names_by_key[close_keys[0]])
    return submissions


def _read_row(
    table: AnswerTable, row_index: int, question_indices: Sequence[int], roster: RosterIndex, sheet_count: int
) -> _AnswerRow:
    row = table.rows[row_index]
    cells = [cell[:MAX_IDENTITY_LENGTH] for cell in row]
    email = next((cell for cell in table.get_cells(cells, "email") if "@" in cell), "")
    first_names, last_names = table.get_cells(cells, "first-name"), table.get_cells(cells, "last-name")
    full_names = table.get_cells(cells, "name")
    if bool(first_names) != bool(last_names):  # beside `Vorname` or `Surname`, `Name` is the other part
        parts = [*first_names, *full_names[:1], *last_names]
        full_names.insert(0, " ".join(dict.fromkeys(word for part in parts for word in part.split())))
    names = [name for name in (*full_names, " ".join(first_names + last_names)) if name]
    typed_sheet = next(iter(table.get_cells(cells, "sheet")), "")
    digits = _SHEET_NUMBER.fullmatch(_PACK_CODE.sub("", typed_sheet))
    sheet = int(digits[1]) if digits and 1 <= int(digits[1]) <= sheet_count else None
    typed_code = next(iter(table.get_cells(cells, "pack")), "")
    code = _PACK_CODE.search(typed_code or typed_sheet)

    matches = [*map(roster.match_name, names), *map(roster.match_email, (*names, email))]
    if names:
        matches = [
            match
            for match in matches
            if match.quality > MatchQuality.PARTIAL or sheet in (None, *match.sheets)
        ]
    elif sheet in roster.students and not any(match.sheets for match in matches):
        matches = [NameMatch(MatchQuality.PARTIAL, (sheet,))]
    submission = Submission(
        next(iter(names), ""),
        email,
        table.row_numbers[row_index],
        sheet,
        [row[index] for index in question_indices],
        "" if sheet else typed_sheet,
        is_ragged=any(row[len(table.headings) :]),
        typed_pack_code=code[1].upper() if code else typed_code,
    )
    best_match = max(matches, key=lambda match: (match.quality, -len(match.sheets)), default=NameMatch())
    return _AnswerRow(submission, next(iter(table.get_cells(cells, "timestamp")), ""), best_match)


def _drop_doubtful_matches(rows: Sequence[_AnswerRow]) -> list[_AnswerRow]:
    """Keep a weaker match from replacing the row of a student who has a better one.

    The match stands if the sheet number confirms it, or if a loose name has no evidence against it.
    """
    best_rows: dict[int | None, _AnswerRow] = {}
    for row in sorted(rows, key=lambda row: row.match.quality):
        best_rows[row.roster_sheet] = row

    def is_doubtful(row: _AnswerRow) -> bool:
        typed, best = row.submission, best_rows[row.roster_sheet]
        if row.roster_sheet in (None, typed.sheet) or row.match.quality == best.match.quality:
            return False
        has_same_email = bool(typed.email) and typed.email.casefold() == best.submission.email.casefold()
        if row.match.quality == MatchQuality.LOOSE:
            return bool(typed.sheet or typed.email) and not has_same_email
        return not (
            has_same_email
            and set(get_loose_key(typed.student)) <= set(get_loose_key(best.submission.student))
        )

    return [replace(row, match=NameMatch()) if is_doubtful(row) else row for row in rows]


def _group_by_student(rows: Sequence[_AnswerRow]) -> list[list[_AnswerRow]]:
    groups: list[list[_AnswerRow]] = []
    groups_by_key: defaultdict[Hashable, list[list[_AnswerRow]]] = defaultdict(list)
    for row in rows:
        typed = row.submission
        key = row.roster_sheet or get_loose_key(typed.student) or typed.email.casefold() or ("row", typed.row)
        group = next((other for other in groups_by_key[key] if _is_same_student(other[-1], row)), None)
        if group is None:
            group = []
            groups.append(group)
            groups_by_key[key].append(group)
        group.append(row)
    return groups


def _is_same_student(first_row: _AnswerRow, second_row: _AnswerRow) -> bool:
    """Compare two rows with the same student of the pack, the same loose name, or no name and one email."""
    if first_row.roster_sheet:
        return True
    first, second = first_row.submission, second_row.submission
    has_same_email = first.email.casefold() == second.email.casefold()
    if first_row.match.sheets:  # the name is ambiguous
        return has_same_email and bool(first.email)
    if split_name(first.student) == split_name(second.student):
        return has_same_email or first.sheet == second.sheet
    return first.sheet == second.sheet and have_compatible_accents(first.student, second.student)


def _select_latest(
    rows: Sequence[_AnswerRow], day_first_options: Sequence[bool], roster: RosterIndex, sheet_count: int
) -> Submission:
    """Return the submission to mark. A row without answers replaces nothing."""
    answered = [row for row in rows if not all(map(is_blank_answer, row.submission.answers))] or rows[-1:]
    latest_index: int | None = len(answered) - 1
    if len(answered) > 1 and any(row.timestamp for row in answered):
        latest_index = find_latest_index([row.timestamp for row in answered], day_first_options)
    latest = answered[-1 if latest_index is None else latest_index]
    typed, roster_sheet = latest.submission, latest.roster_sheet
    sheet = typed.sheet or roster_sheet or (1 if sheet_count == 1 else None)
    return replace(
        typed,
        student=roster.students[roster_sheet] if roster_sheet else typed.student or typed.email,
        sheet=sheet,
        assigned_sheet=None if roster_sheet == sheet else roster_sheet,
        sheet_owner=roster.students.get(sheet, "") if sheet and typed.student and not roster_sheet else "",
        candidates=() if sheet else tuple(roster.students[number] for number in latest.match.sheets),
        earlier_rows=tuple(row.submission.row or 0 for row in answered if row is not latest),
        is_order_unknown=latest_index is None,
    )
