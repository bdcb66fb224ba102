"""`handcalc.check_class`"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

from handcalc.api.problems import load_pack
from handcalc.api.renderable import CsvRenderable, resolve_template_directory
from handcalc.api.report import Report
from handcalc.checking.class_grading import GradedSubmission, grade_class
from handcalc.checking.parsing.answer_table import rank_answer_grid
from handcalc.checking.parsing.work_loader import list_work_paths
from handcalc.checking.sheet_questions import SheetQuestions
from handcalc.core.blocks import Document
from handcalc.documents.gradebook import Gradebook
from handcalc.documents.handout import Handout
from handcalc.documents.sheet_labels import build_sheet_questions
from handcalc.documents.solution_json import FORMAT_VERSION
from handcalc.errors import InputError
from handcalc.inputs.loader import Source
from handcalc.inputs.model import Pack
from handcalc.inputs.problem_files import PaperSourceError
from handcalc.inputs.tables.table_loader import read_grid
from handcalc.options.common import LocalOptions, SolveOptions
from handcalc.options.declaration import split_options, validate_options


@dataclass(frozen=True)
class StudentResult:
    """One row of the gradebook. `report` is None if the student is absent or could not be graded."""

    student: str
    sheet: int | None
    status: str
    score: int | None
    out_of: int
    outcomes: dict[str, str]  # by question: a verdict, "blank", "unreadable" or "not-asked"
    notes: list[str]
    report: Report | None


class ClassReport(CsvRenderable):
    """As CSV, the gradebook. In the other formats, the commonest mistakes, then a page for each student."""

    def __init__(
        self,
        pack: Pack,
        answers: Source,
        hints: bool = False,
        template_directory: Path | None = None,
        sheet: str | None = None,
    ) -> None:
        problem = pack.entries[0].problem
        problem_paths = (path for entry in pack.entries for path in entry.problem.source_paths)
        self.source_paths = tuple(dict.fromkeys([*problem_paths, *list_work_paths(answers)]))

        def build_questions(number: int) -> SheetQuestions:
            entry = pack.entries[number - 1]
            topic = entry.problem.topic
            context = topic.create_context(topic.solve_problem(entry.problem), template_directory)
            return build_sheet_questions(Handout(context, number, entry.student, entry.work))

        grid = read_grid(answers, sheet, problem.options.get("decimal_mark"), rank_answer_grid)
        graded_class = grade_class(pack, grid, build_questions)
        self._gradebook = Gradebook(graded_class, hints, template_directory)
        self.questions = graded_class.questions

    @property
    def code(self) -> str:
        return self._gradebook.graded_class.pack_code

    @property
    def pack_warning(self) -> str | None:
        """The warning that the answers belong to another pack, if there is evidence of that."""
        return next(iter(self._gradebook.pack_warnings), None)

    @cached_property
    def students(self) -> list[StudentResult]:
        return list(map(self._build_student_result, self._gradebook.graded_class.graded_submissions))

    def _build_student_result(self, graded: GradedSubmission) -> StudentResult:
        gradebook, row = self._gradebook, graded.submission
        report = (
            Report(graded.check_result, gradebook.hints, gradebook.template_directory)
            if graded.check_result
            else None
        )
        outcomes: dict[str, str] = {answer.question: answer.outcome for answer in graded.answers}
        return StudentResult(
            row.student,
            row.sheet,
            graded.status,
            graded.score,
            gradebook.graded_class.get_max_score(graded),
            outcomes,
            gradebook.list_student_notes(graded),
            report,
        )

    @property
    def warnings(self) -> list[str]:
        return self._gradebook.warnings

    @cached_property
    def _documents(self) -> Sequence[Document]:
        return self._gradebook.build_documents()

    def to_csv(self) -> str:
        return self._gradebook.to_csv()

    def to_dict(self) -> dict[str, Any]:
        graded_class = self._gradebook.graded_class
        return {
            "format": FORMAT_VERSION,
            "pack": self.code,
            "pack_warning": self.pack_warning,
            "questions": graded_class.questions,
            "not_understood": graded_class.unrecognized_headings,
            "mistakes": [
                {"name": name, "mistake": error_id, "students": len(submissions)}
                for name, error_id, submissions in graded_class.common_errors
            ],
            "students": list(map(_serialize_student, self.students)),
        }

    def __repr__(self) -> str:
        return f"<ClassReport: {len(self.students)} students, {len(self.questions)} questions>"


def _serialize_student(result: StudentResult) -> dict[str, Any]:
    verdicts = result.report.serialize_verdicts() if result.report else {"first_wrong": None, "marks": []}
    return {
        "student": result.student,
        "sheet": result.sheet,
        "status": result.status,
        "score": result.score,
        "out_of": result.out_of,
        "outcomes": result.outcomes,
        "notes": result.notes,
        **verdicts,
    }


def check_class(
    pack: Source, *, work: Source, hints: bool = False, **options: Unpack[SolveOptions]
) -> ClassReport | Any:
    """Grade a class against a pack. `work` is a CSV file, workbook or DataFrame with a row for each student.

    `sheet` chooses a sheet of that workbook. A paper, or a pack of its versions, gives a PaperReport.

    check_class("pack.toml", work="answers.csv").save("gradebook.csv", "feedback.pdf")
    """
    local_options, explicit_options = split_options(LocalOptions, validate_options(SolveOptions, options))
    sheet = explicit_options.pop("sheet", None)
    try:
        loaded_pack = load_pack(pack, explicit_options)
    except PaperSourceError as paper_source:
        from handcalc.api.check_paper import check_paper

        template_directory = resolve_template_directory(local_options)
        return check_paper(
            paper_source, pack, work, hints, explicit_options | {"sheet": sheet}, template_directory
        )
    if loaded_pack is None:
        raise InputError(
            "A class is marked against a pack: make one with handcalc practice --save pack.toml."
        )
    return ClassReport(loaded_pack, work, hints, resolve_template_directory(local_options), sheet)
