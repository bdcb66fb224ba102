"""Sorts the answers of a class, or of one student, into the parts of a paper, and grades them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from handcalc.checking.pack_mismatch import has_other_pack_code
from handcalc.checking.parsing.answer_table import AnswerTable
from handcalc.checking.parsing.column_mapping import extract_quantity_label, list_quantity_names
from handcalc.checking.parsing.submissions import Submission, read_submissions
from handcalc.checking.parsing.unchecked import UncheckedItem
from handcalc.checking.progress import track_progress
from handcalc.errors import InputError, format_list
from handcalc.inputs.limits import format_quoted_list
from handcalc.papers.marking.answer_parser import Entry
from handcalc.papers.marking.grading import PaperGrader, PartGrade
from handcalc.papers.marking.part_labels import PartReference, resolve_heading, split_work_lines
from handcalc.papers.model import SolvedPaper, SolvedPart

MAX_EXAMPLE_LABELS, MIN_PLAUSIBLE_FRACTION, MIN_PLAUSIBLE_COUNT = 3, 0.25, 8


@dataclass(frozen=True)
class GradedScript:
    """One student's answers. `grades` is empty if they are absent or cannot be told their version."""

    submission: Submission
    paper: SolvedPaper
    grades: Sequence[PartGrade] = ()

    @property
    def score(self) -> int | None:
        return sum(grade.score or 0 for grade in self.grades) if self.grades else None

    @property
    def max_score(self) -> int:
        """The marks that `score` is out of: it leaves out those for the teacher to give."""
        return sum(grade.part.automatic_marks for grade in self.grades if grade.score is not None)


@dataclass(frozen=True)
class GradedPapers:
    papers: Sequence[SolvedPaper]
    scripts: Sequence[GradedScript]
    is_class: bool
    unassigned_texts: Sequence[str] = ()  # headings or lines that belong to no part

    @cached_property
    def marked_scripts(self) -> list[GradedScript]:
        return [script for script in self.scripts if script.grades]

    def list_grades(self, part_index: int) -> list[PartGrade]:
        """Return the grades of one part that have a score."""
        grades = (script.grades[part_index] for script in self.marked_scripts)
        return [grade for grade in grades if grade.score is not None]

    @cached_property
    def pack_mismatch(self) -> str | None:
        """The evidence, if any, that the class had the versions of another pack."""
        code = self.papers[0].pack_code
        if code and has_other_pack_code((script.submission for script in self.scripts), code):
            return "other-code"
        verdicts = Counter(
            result.verdict
            for script in self.scripts
            for grade in script.grades
            for result in grade.value_results
        )
        right_count = verdicts["correct"] + verdicts["rounding"]
        is_implausible = right_count < MIN_PLAUSIBLE_FRACTION * verdicts.total()
        has_enough_values = len(self.marked_scripts) > 1 and verdicts.total() >= MIN_PLAUSIBLE_COUNT
        return "few-right" if code and has_enough_values and is_implausible else None


def _find_part_label(reference: PartReference, grader: PaperGrader, text: str) -> str:
    """Where only the question is named, the part is the one that asks for the quantity in `text`."""
    if reference.label:
        return reference.label

    def asks_for_quantity(part: SolvedPart) -> bool:
        solution = grader.get_reference(part)
        label = extract_quantity_label(text, solution)
        return bool(label) and not part.answers.keys().isdisjoint(list_quantity_names(str(label), solution))

    labels = [part.label for part in reference.question.parts if part.answers and asks_for_quantity(part)]
    return labels[0] if len(labels) == 1 else ""


def _build_no_part_error(subject: str, paper: SolvedPaper) -> InputError:
    labels = format_list([part.label for part in paper.parts][:MAX_EXAMPLE_LABELS], "or")
    return InputError(f"{subject} with the label of its part, such as {labels}.", "work")


def grade_class(papers: Sequence[SolvedPaper], table: AnswerTable) -> GradedPapers:
    graders = [PaperGrader(paper) for paper in papers]
    roles = [
        "question" if role != "ignored" and resolve_heading(heading, papers[0]) else role
        for heading, role in zip(table.headings, table.roles, strict=True)
    ]
    headings, submissions = read_submissions(replace(table, roles=roles), [paper.student for paper in papers])
    columns = {}
    for index, heading in enumerate(headings):
        reference = resolve_heading(heading, papers[0])
        if reference and (label := _find_part_label(reference, graders[0], reference.remainder)):
            columns[index] = label, reference.remainder
    if not columns:
        subject = f"No heading of the answers ({format_quoted_list(headings)}) names a part: head each column"
        raise _build_no_part_error(subject, papers[0])

    def grade_on_sheet(submission: Submission) -> GradedScript:
        assert submission.sheet
        entries: dict[str, list[Entry]] = {}
        for index, (label, remainder) in columns.items():
            entries.setdefault(label, []).append(Entry(remainder, submission.answers[index]))
        grader = graders[submission.sheet - 1]
        return GradedScript(submission, grader.paper, grader.grade_answers(entries))

    def grade_submission(submission: Submission) -> GradedScript:
        scripts = map(grade_on_sheet, submission.list_sheet_readings())
        return max(scripts, key=_count_right_values, default=GradedScript(submission, papers[0]))

    other_headings = [heading for index, heading in enumerate(headings) if index not in columns]
    return GradedPapers(
        papers, list(map(grade_submission, track_progress(submissions))), True, other_headings
    )


def _count_right_values(script: GradedScript) -> int:
    """Carried values are left out: they agree with each other on any version."""
    results = (result for grade in script.grades for result in grade.value_results)
    return sum(result.verdict in ("correct", "rounding") for result in results)


def grade_student(paper: SolvedPaper, lines: Iterable[str], cells: Iterable[Entry]) -> GradedPapers:
    """`lines` are written work, and each of `cells` has a part's label in its heading."""
    grader, unassigned_texts = PaperGrader(paper), []
    entries: dict[str, list[Entry]] = {part.label: [] for part in paper.parts}
    lines_by_label: dict[str, list[str]] = {}
    for reference, line in split_work_lines(lines, paper):
        if reference and (label := _find_part_label(reference, grader, line.partition("=")[0])):
            lines_by_label.setdefault(label, []).append(line)
        elif any(map(str.isdigit, line)):
            unassigned_texts.append(UncheckedItem.from_text(line).text)
    for label, part_lines in lines_by_label.items():
        entries[label].append(Entry("", "\n".join(part_lines)))
    for heading, text in cells:
        reference = resolve_heading(heading, paper)
        if reference and (label := _find_part_label(reference, grader, reference.remainder)):
            entries[label].append(Entry(reference.remainder, text))
        else:
            unassigned_texts.append(heading)
    if not any(entries.values()):
        raise _build_no_part_error("The work names no part of the paper: start each answer", paper)
    script = GradedScript(Submission(paper.student, "", 1, 1), paper, grader.grade_answers(entries))
    return GradedPapers([paper], [script], False, unassigned_texts)
