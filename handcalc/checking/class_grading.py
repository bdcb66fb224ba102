"""Grades a class. A question earns one point unless a value is wrong, so an error costs only one point."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Literal, NamedTuple, TypeAlias

from handcalc.checking.batch_grading import Work, grade_batch
from handcalc.checking.class_answers import (
    AnswerCell,
    GradedAnswer,
    Outcome,
    ParsedAnswers,
    assign_outcomes,
    parse_answers,
)
from handcalc.checking.decisions import DECISION
from handcalc.checking.pack_mismatch import SheetIndex, has_other_pack_code, is_class_implausible
from handcalc.checking.parsing.answer_table import is_blank_answer, read_answer_table
from handcalc.checking.parsing.submissions import Submission, read_submissions
from handcalc.checking.progress import track_progress
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.results import CheckResult
from handcalc.checking.sheet_questions import (
    SheetQuestions,
    find_asking_sheets,
    find_conclusion_index,
    infer_box_name,
    resolve_heading,
)
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.errors import InputError, format_list
from handcalc.inputs.limits import format_quoted_list
from handcalc.inputs.model import Pack
from handcalc.inputs.pack_code import compute_pack_code
from handcalc.inputs.tables.grid import Grid

SubmissionStatus: TypeAlias = Literal["marked", "absent", "unmarked"]
PackMismatch: TypeAlias = Literal["other-code", "other-sheets", "few-right"]
CREDITED_VERDICTS = ("correct", "rounding", "carried")
MAX_EXAMPLE_NAMES = 3


@dataclass(frozen=True)
class GradedSubmission:
    """One student's graded answers."""

    submission: Submission
    answers: tuple[GradedAnswer, ...] = ()
    check_result: CheckResult | None = None
    matching_sheet: int | None = None  # another sheet, on which the answers would be correct

    @property
    def status(self) -> SubmissionStatus:
        if self.submission.row is None:
            return "absent"
        return "unmarked" if self.check_result is None else "marked"

    @property
    def score(self) -> int | None:
        if self.check_result is None:
            return None
        return sum(answer.outcome in CREDITED_VERDICTS for answer in self.answers)

    @property
    def excluded_count(self) -> int:
        """The number of questions that only other sheets ask."""
        return sum(answer.outcome == "not-asked" for answer in self.answers)


@dataclass(frozen=True)
class GradedClass:
    pack: Pack
    questions: list[str]
    unrecognized_headings: list[str]
    graded_submissions: list[GradedSubmission]
    inferred_names: dict[str, str]  # by heading, for columns that are identified by their values

    @cached_property
    def pack_code(self) -> str:
        return compute_pack_code(self.pack.entries)

    @cached_property
    def pack_mismatch(self) -> PackMismatch | None:
        """The evidence, if any, that the class had the sheets of another pack."""
        if has_other_pack_code((graded.submission for graded in self.graded_submissions), self.pack_code):
            return "other-code"
        # Adding or removing a name moves every later student by the same number of sheets.
        offsets = Counter(
            graded.matching_sheet - graded.submission.sheet
            for graded in self.graded_submissions
            if graded.matching_sheet and graded.submission.sheet
        )
        if max(offsets.values(), default=0) > 1:
            return "other-sheets"
        class_work = [
            graded.check_result
            for graded in self.graded_submissions
            if graded.check_result and graded.check_result.value_results
        ]
        return "few-right" if is_class_implausible(class_work) else None

    @cached_property
    def common_errors(self) -> list[tuple[str, str | None, list[GradedSubmission]]]:
        """The quantity name, the error id (None if unknown) and the submissions, most frequent first."""
        submissions_by_error: defaultdict[tuple[str, str | None], list[GradedSubmission]] = defaultdict(list)
        for graded in self.graded_submissions:
            value_results = graded.check_result.value_results.values() if graded.check_result else ()
            errors = (
                (result.submitted.name, next(iter(result.error_ids), None))
                for result in value_results
                if result.verdict == "wrong"
            )
            for error in dict.fromkeys(errors):
                submissions_by_error[error].append(graded)
        ranked = sorted(submissions_by_error.items(), key=lambda item: (-len(item[1]), item[0][1] is None))
        return [(name, error_id, graded_submissions) for (name, error_id), graded_submissions in ranked]

    def get_max_score(self, graded: GradedSubmission) -> int:
        return len(self.questions) - graded.excluded_count

    def count_outcomes(self, question_index: int) -> Counter[Outcome]:
        return Counter(
            graded.answers[question_index].outcome
            for graded in self.graded_submissions
            if graded.check_result
        )


class _ParsedSubmission(NamedTuple):
    submission: Submission
    parsed: ParsedAnswers
    reference: ReferenceSolution
    printed_work: Mapping[str, str]

    def apply_result(
        self, submitted_values: Sequence[SubmittedValue], check_result: CheckResult
    ) -> GradedSubmission:
        parsed = self.parsed._replace(submitted_values=submitted_values)
        return GradedSubmission(self.submission, *assign_outcomes(parsed, check_result, self.printed_work))


def grade_class(pack: Pack, grid: Grid, build_questions: Callable[[int], SheetQuestions]) -> GradedClass:
    """`build_questions` describes the printed sheet with the given number."""
    headings, submissions = read_submissions(
        read_answer_table(grid), [entry.student for entry in pack.entries]
    )
    get_questions = cache(build_questions)

    @cache
    def get_reference(sheet: int) -> ReferenceSolution:
        try:
            return ReferenceSolution(pack.entries[sheet - 1].problem)
        except InputError as error:
            raise InputError(f"Problem {sheet} of the pack: {error}", error.option) from None

    gradable = [submission for submission in submissions if submission.is_gradable]
    sheets = [sheet for row in gradable for sheet in (row.sheet, row.assigned_sheet) if sheet]
    references = {sheet: get_reference(sheet) for sheet in sheets or [1]}
    columns: dict[int, dict[int, tuple[str, ...]]] = {}
    inferred_names = {}
    conclusion_index = find_conclusion_index(headings)
    for index, heading in enumerate(headings):
        if index == conclusion_index and any(
            DECISION in get_questions(sheet).step_names for sheet in references
        ):
            columns[index] = dict.fromkeys(references, (DECISION,))
        elif names_by_sheet := resolve_heading(heading, references, get_questions):
            columns[index] = names_by_sheet
        elif name := infer_box_name(heading, index, gradable, references, get_questions):
            columns[index], inferred_names[heading] = dict.fromkeys(references, (name,)), name
    if not columns:
        listed_headings = f" ({format_quoted_list(headings)})" if headings else ""
        examples = format_list(get_questions(next(iter(references))).box_names[-MAX_EXAMPLE_NAMES:], "or")
        raise InputError(
            f"No heading of the answers names a quantity{listed_headings}: "
            f"head each column with a name such as {examples}.",
            "work",
        )
    questions = _number_duplicates([headings[index] for index in columns])
    sheet_index = SheetIndex(get_reference, len(pack.entries))

    @cache
    def get_asking_sheets(column_index: int) -> set[int]:
        return find_asking_sheets(columns[column_index], references, get_questions)

    def parse_on_sheet(submission: Submission) -> _ParsedSubmission:
        sheet, cells = submission.sheet, []
        assert sheet
        for question, (index, names_by_sheet) in zip(questions, columns.items(), strict=True):
            text = submission.answers[index]
            asking_sheets = get_asking_sheets(index) if is_blank_answer(text) else set()
            is_excluded = bool(asking_sheets) and sheet not in asking_sheets
            cells.append(AnswerCell(question, names_by_sheet[sheet], text, is_excluded))
        parsed = parse_answers(cells, references[sheet], partial(get_questions, sheet))
        return _ParsedSubmission(submission, parsed, references[sheet], pack.entries[sheet - 1].work)

    readings = [list(map(parse_on_sheet, submission.list_sheet_readings())) for submission in submissions]
    works = [Work(item.reference, item.parsed.submitted_values) for group in readings for item in group]
    graded_submissions = []
    with closing(grade_batch(works)) as results:
        for submission, group in zip(track_progress(submissions), readings, strict=True):
            alternatives = [item.apply_result(*next(results)) for item in group]
            graded = max(alternatives, key=_count_correct_answers, default=GradedSubmission(submission))
            if graded.check_result:
                graded = replace(graded, matching_sheet=sheet_index.find_matching_sheet(graded.check_result))
            graded_submissions.append(graded)
    unrecognized_headings = [heading for index, heading in enumerate(headings) if index not in columns]
    return GradedClass(pack, questions, unrecognized_headings, graded_submissions, inferred_names)


def _count_correct_answers(graded: GradedSubmission) -> int:
    """Exclude carried answers: they are consistent with each other on any sheet."""
    return sum(answer.outcome in ("correct", "rounding") for answer in graded.answers)


def _number_duplicates(headings: Sequence[str]) -> list[str]:
    """A sheet has two boxes labelled ŷ, and each needs its own column in the gradebook."""
    counts: Counter[str] = Counter()
    numbered = []
    for heading in headings:
        counts[heading] += 1
        numbered.append(heading if counts[heading] == 1 else f"{heading} ({counts[heading]})")
    return numbered
