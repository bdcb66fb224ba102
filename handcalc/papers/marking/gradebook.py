"""The outputs of a marked paper for the teacher: the gradebook and the overview of the class."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from handcalc.core.blocks import Block, Box, Document, Heading, Sentence, Table, Text
from handcalc.core.messages import MessageCatalog, join_texts
from handcalc.documents.feedback_text import FeedbackFormatter
from handcalc.documents.roster_notes import RosterNotes, truncate_text
from handcalc.engine.layout_nodes import Number
from handcalc.engine.real import Real
from handcalc.engine.rounding import round_and_trim
from handcalc.papers.marking.class_grading import GradedPapers, GradedScript
from handcalc.papers.marking.grading import PartGrade
from handcalc.papers.model import SolvedPart
from handcalc.render.csv_text import format_csv


@dataclass(frozen=True)
class PartSummary:
    part: SolvedPart
    marked_count: int
    full_count: int  # of students with all its automatic marks
    total_score: int
    cause_id: str | None  # the commonest
    cause_count: int
    cause_text: Text


@dataclass(frozen=True)
class PaperGradebook:
    graded: GradedPapers

    @property
    def messages(self) -> MessageCatalog:
        return self.graded.papers[0].messages

    @cached_property
    def roster_notes(self) -> RosterNotes:
        return RosterNotes(self.messages, len(self.graded.papers), self.graded.papers[0].pack_code)

    def _format_plain(self, key: str, /, **parameters: object) -> str:
        return self.messages.format_plain(f"paper-marks.{key}", **parameters)

    def list_script_notes(self, script: GradedScript) -> list[str]:
        notes = self.roster_notes.list_notes(script.submission, self.graded.pack_mismatch == "other-code")
        return notes + [
            self._format_plain(
                "note.unreadable-with-marks" if grade.earned_marks else "note.unreadable",
                label=grade.part.label,
                text=truncate_text(grade.unchecked[0].text),
                marks=grade.earned_marks,
            )
            for grade in script.grades
            if grade.status == "unreadable"
        ]

    @cached_property
    def pack_warnings(self) -> list[str]:
        submissions = (script.submission for script in self.graded.scripts)
        return self.roster_notes.list_pack_warnings(self.graded.pack_mismatch, submissions)

    @cached_property
    def notes(self) -> list[str]:
        key = "note.other-heading" if self.graded.is_class else "note.other-line"
        notes = [self._format_plain(key, text=truncate_text(text)) for text in self.graded.unassigned_texts]
        grades = next((script.grades for script in self.graded.marked_scripts), ())
        if labels := [grade.part.label for grade in grades if grade.status == "not-collected"]:
            notes.append(self._format_plain("note.not-collected", labels=self.messages.format_list(labels)))
        for script in self.graded.scripts:
            for note in self.list_script_notes(script):
                notes.append(
                    self.roster_notes.prefix_student(script.submission, note)
                    if self.graded.is_class
                    else note
                )
        return notes

    def to_csv(self) -> str:
        graded, parts = self.graded, self.graded.papers[0].parts
        has_email = any(script.submission.email for script in graded.scripts)
        has_versions = len(graded.papers) > 1
        keys = ["name", *(["email"] if has_email else []), *(["version"] if has_versions else [])]
        headings = [self._format_plain(f"column.{key}") for key in keys]
        for part in parts:
            headings.append(part.label)
            if _has_written_column(part):
                headings.append(self._format_plain("column.written", label=part.label))
        rows: list[list[object]] = [
            [*headings, *(self._format_plain(f"column.{key}") for key in ("total", "out-of", "notes"))]
        ]
        for script in graded.scripts:
            submission = script.submission
            row: list[object] = [submission.student or self.roster_notes.get_student_name(submission)]
            row += [submission.email] if has_email else []
            row += [submission.sheet] if has_versions else []
            for index, part in enumerate(parts):
                row.append(script.grades[index].score if script.grades else None)
                row += [None] if _has_written_column(part) else []
            notes = self.list_script_notes(script) if submission.row else [self._format_plain("note.absent")]
            out_of = script.max_score if script.grades else None
            rows.append([*row, script.score, out_of, " ".join(self.pack_warnings + notes)])
        return format_csv(rows)

    @cached_property
    def part_summaries(self) -> list[PartSummary]:
        return [self._summarize_part(index, part) for index, part in enumerate(self.graded.papers[0].parts)]

    def _summarize_part(self, index: int, part: SolvedPart) -> PartSummary:
        grades = self.graded.list_grades(index)
        grades_by_cause: dict[str, PartGrade] = {}
        counts: Counter[str] = Counter()
        for grade in grades:
            results = (result for result in grade.value_results if result.verdict == "wrong")
            for cause_id in dict.fromkeys(result.error_ids[0] for result in results if result.error_ids):
                counts[cause_id] += 1
                grades_by_cause.setdefault(cause_id, grade)
        # Against the wrong pack, a cause is a coincidence.
        top_id, top_count = counts.most_common(1)[0] if counts and not self.pack_warnings else (None, 0)
        text: Text = ()
        if top_id and (check_result := grades_by_cause[top_id].check_result):
            text = FeedbackFormatter(check_result, self.messages.template_directory).context.format_message(
                f"check-slips.{top_id}.is"
            )
        full_count = sum(grade.score == part.automatic_marks for grade in grades)
        return PartSummary(
            part, len(grades), full_count, sum(grade.score or 0 for grade in grades), top_id, top_count, text
        )

    def build_overview(self) -> Document:
        paper = self.graded.papers[0]
        label = (
            self.messages.format_plain("check-class.pack", code=paper.pack_code) if paper.pack_code else ""
        )
        return Document(
            self._format_plain("title", title=paper.title), tuple(self._build_blocks()), paper.style, label
        )

    def _build_blocks(self) -> Iterator[Block]:
        format_message, scripts = self.messages.format_message, self.graded.marked_scripts
        yield from (Box("caution", (Sentence((warning,)),)) for warning in self.pack_warnings)
        if not scripts:
            yield Sentence(format_message("check-class.summary.none-marked"))
        else:
            mean = _round_ratio(sum(script.score or 0 for script in scripts), len(scripts), -1)
            out_of = max(script.max_score for script in scripts)
            sentences = [
                format_message("check-class.summary.marked", count=len(scripts), mean=mean, out_of=out_of)
            ]
            if other_marks := self.graded.papers[0].marks - out_of:
                sentences.append(format_message("paper-marks.other-marks", marks=other_marks))
            yield Sentence(join_texts(sentences))
            yield Heading(format_message("paper-marks.heading.parts"))
            keys = ("part", "marks", "mean", "share", "cause")
            header = tuple(format_message(f"paper-marks.table.{key}") for key in keys)
            yield Table(header, tuple(map(self._build_summary_row, self.part_summaries)))
        rows = (script.submission for script in self.graded.scripts)
        yield from self.roster_notes.build_attention_blocks(self.notes, rows)

    def _build_summary_row(self, summary: PartSummary) -> tuple[Text, ...]:
        part, count, format_message = summary.part, summary.marked_count, self.messages.format_message
        if not count:
            return (
                (part.label,),
                (Number(Decimal(part.marks)),),
                (),
                (),
                format_message("paper-marks.table.for-you"),
            )
        cause = format_message(
            "paper-marks.table.cause-text", cause=summary.cause_text, count=summary.cause_count
        )
        return (
            (part.label,),
            (Number(Decimal(part.automatic_marks)),),
            (Number(Real.from_number(summary.total_score, count).round_to_exponent(-1)),),
            (Number(_round_ratio(100 * summary.full_count, count, 0)),),
            cause if summary.cause_id else (),
        )


def _has_written_column(part: SolvedPart) -> bool:
    return 0 < part.automatic_marks < part.marks


def _round_ratio(numerator: int, denominator: int, decimal_exponent: int) -> Decimal:
    return round_and_trim(Real.from_number(numerator, denominator), decimal_exponent)
