"""What `check` and `check_class` return for a paper."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeGuard

from handcalc.api.papers import load_papers
from handcalc.api.renderable import CsvRenderable
from handcalc.api.report import Report
from handcalc.checking.parsing.answer_table import NoIdentityColumnError, rank_answer_grid, read_answer_table
from handcalc.checking.parsing.work_loader import list_work_paths
from handcalc.core.blocks import Document
from handcalc.documents.solution_json import FORMAT_VERSION
from handcalc.errors import InputError
from handcalc.inputs.numbers import is_number, to_cell_text
from handcalc.inputs.problem_files import PaperSourceError
from handcalc.inputs.sources import Source, TextFile, is_file, open_file
from handcalc.inputs.tables.table_loader import read_grid
from handcalc.inputs.value_lists import is_inline_work, list_items
from handcalc.options.declaration import to_list
from handcalc.papers.marking.answer_parser import Entry
from handcalc.papers.marking.class_grading import GradedPapers, GradedScript, grade_class, grade_student
from handcalc.papers.marking.feedback import build_feedback_document
from handcalc.papers.marking.gradebook import PaperGradebook
from handcalc.papers.marking.part_labels import resolve_heading
from handcalc.papers.model import SolvedPaper


@dataclass(frozen=True)
class ScriptResult:
    """One row of the gradebook. A mark is None where the teacher must read the answer."""

    student: str
    version: int | None
    score: int | None
    out_of: int
    marks: dict[str, int | None]  # by the label of the part
    notes: list[str]
    reports: dict[str, Report]  # of each part that has a checked value


class PaperReport(CsvRenderable):
    """As CSV, the gradebook. In the other formats, an overview of a class, then each student's feedback."""

    def __init__(self, graded: GradedPapers, hints: bool = False) -> None:
        self._graded, self._gradebook, self.hints = graded, PaperGradebook(graded), hints
        self.source_paths = tuple(
            dict.fromkeys(path for paper in graded.papers for path in paper.source_paths)
        )

    @cached_property
    def students(self) -> list[ScriptResult]:
        return list(map(self._build_script_result, self._graded.scripts))

    def _build_script_result(self, script: GradedScript) -> ScriptResult:
        return ScriptResult(
            script.submission.student,
            script.submission.sheet,
            script.score,
            script.max_score,
            {grade.part.label: grade.score for grade in script.grades},
            self._gradebook.list_script_notes(script),
            {
                grade.part.label: Report(grade.check_result, self.hints, script.paper.style.templates)
                for grade in script.grades
                if grade.check_result
            },
        )

    @property
    def has_wrong_step(self) -> bool:
        grades = (grade for script in self._graded.scripts for grade in script.grades)
        return any(grade.check_result and grade.check_result.first_wrong for grade in grades)

    @property
    def code(self) -> str:
        """The code of the pack of versions; empty for a plain paper."""
        return self._graded.papers[0].pack_code

    @property
    def pack_warnings(self) -> list[str]:
        """Signs that the answers belong to another pack."""
        return self._gradebook.pack_warnings

    @property
    def warnings(self) -> list[str]:
        return self._gradebook.pack_warnings + self._gradebook.notes

    @cached_property
    def _documents(self) -> Sequence[Document]:
        graded, get_name = self._graded, self._gradebook.roster_notes.get_student_name
        pages = [
            build_feedback_document(
                script, get_name(script.submission) if graded.is_class else script.paper.student, self.hints
            )
            for script in graded.marked_scripts
        ]
        return [self._gradebook.build_overview(), *pages] if graded.is_class else pages

    def to_csv(self) -> str:
        return self._gradebook.to_csv()

    def to_dict(self) -> dict[str, Any]:
        parts = [
            {
                "label": summary.part.label,
                "marks": summary.part.marks,
                "marked": summary.marked_count,
                "full_marks": summary.full_count,
                "mistake": summary.cause_id,
            }
            for summary in self._gradebook.part_summaries
        ]
        return {
            "format": FORMAT_VERSION,
            "parts": parts,
            "not_understood": list(self._graded.unassigned_texts),
            "students": list(map(_serialize_script, self.students)),
        }

    def __repr__(self) -> str:
        student_count = len(self._graded.scripts)
        return f"<PaperReport: {student_count} {'student' if student_count == 1 else 'students'}>"


def _serialize_script(result: ScriptResult) -> dict[str, Any]:
    parts = [
        {
            "label": label,
            "score": score,
            **(result.reports[label].serialize_verdicts() if label in result.reports else {}),
        }
        for label, score in result.marks.items()
    ]
    fields = {
        "student": result.student,
        "version": result.version,
        "score": result.score,
        "out_of": result.out_of,
    }
    return {**fields, "parts": parts, "notes": result.notes}


def check_paper(
    paper_source: PaperSourceError,
    data: Source | None,
    work: object,
    hints: bool,
    options: dict[str, Any],
    template_directory: Path | None,
) -> PaperReport:
    """A table with a column of names is a class's work, and anything else is one student's."""
    sheet = options.pop("sheet", None)
    papers = load_papers(paper_source, data, options, template_directory)
    sources: list[Any] = [
        open_file(source) if is_file(source) and not is_inline_work(source) else source
        for source in to_list(work)
    ]
    graded = _grade_table(papers, sources[0], sheet) if len(sources) == 1 else None
    if graded is None:
        if len(papers) > 1:
            raise InputError(
                "The answers have no column headed Name or Version. For one student's work, add --pick.",
                "work",
            )
        graded = grade_student(papers[0], *_read_student_work(papers[0], sources, sheet))
    report = PaperReport(graded, hints)
    report.source_paths += list_work_paths(work)
    return report


def _is_written_work(source: object) -> TypeGuard[TextFile]:
    return isinstance(source, TextFile) and not source.name.lower().endswith((".csv", ".tsv"))


def _grade_table(papers: Sequence[SolvedPaper], source: Any, sheet: str | None) -> GradedPapers | None:
    if isinstance(source, str) or (
        isinstance(source, Mapping) and any(isinstance(v, str) for v in source.values())
    ):
        return None
    is_text = _is_written_work(source)
    try:
        table = read_answer_table(read_grid(source, sheet, None, rank_answer_grid))
    except InputError as error:
        if is_text or isinstance(error, NoIdentityColumnError):
            return None
        raise
    # Written work may open with a line for the name.
    if is_text and not any(resolve_heading(heading, papers[0]) for heading in table.headings):
        return None
    return grade_class(papers, table)


def _read_student_work(
    paper: SolvedPaper, sources: Sequence[Any], sheet: str | None
) -> tuple[list[str], list[Entry]]:
    lines, cells = [], list[Entry]()
    for source in sources:
        if isinstance(source, Mapping):
            cells += (
                Entry(str(key), "; ".join(map(to_cell_text, list_items(value))))
                for key, value in source.items()
            )
        elif isinstance(source, str):
            lines += source.splitlines()
        elif _is_written_work(source):
            lines += source.text.splitlines()
        else:
            rows = read_grid(source, sheet).rows
            if len(rows) == 2 and all(resolve_heading(heading, paper) for heading in rows[0] if heading):
                cells += map(Entry, *rows)
            elif (
                rows[2:]
                and sum(bool(resolve_heading(text, paper)) for text in rows[0] if not is_number(text)) > 1
            ):
                raise InputError("The answers have several rows, but no column headed Name: add one.", "work")
            else:
                cells += (Entry(row[0], "; ".join(filter(None, row[1:]))) for row in rows)
    return lines, cells
