"""The outputs of a graded class: the gradebook, the overview, and a feedback page for each student."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

from handcalc.checking.class_answers import Outcome
from handcalc.checking.class_grading import CREDITED_VERDICTS, GradedClass, GradedSubmission
from handcalc.checking.results import CheckResult
from handcalc.checking.sheet_questions import EQUATION_BOX, FAULTY_STEP
from handcalc.core.blocks import Block, Box, Bullets, Document, Heading, Sentence, Style, Table, Text
from handcalc.core.messages import MessageCatalog, join_texts
from handcalc.core.model import VariableLabel
from handcalc.documents.feedback_text import FeedbackFormatter
from handcalc.documents.report import build_report_blocks
from handcalc.documents.roster_notes import RosterNotes, truncate_text
from handcalc.engine.layout_nodes import Number
from handcalc.engine.real import Real
from handcalc.engine.rounding import round_and_trim
from handcalc.render.csv_text import format_csv
from handcalc.render.formats import to_plain_text

MAX_LISTED_ERRORS, MAX_LISTED_STUDENTS = 10, 6
OUTCOMES_BY_COLUMN: dict[str, tuple[Outcome, ...]] = {
    "credit": ("correct", "rounding"),
    "carried": ("carried",),
    "wrong": ("wrong",),
    "blank": ("blank",),
    "unreadable": ("unreadable",),
}


@dataclass(frozen=True)
class Gradebook:
    graded_class: GradedClass
    hints: bool = False
    template_directory: Path | None = None

    @cached_property
    def messages(self) -> MessageCatalog:
        return MessageCatalog(None, self.template_directory)

    def format_message(self, key: str, /, **parameters: object) -> Text:
        return self.messages.format_message(f"check-class.{key}", **parameters)

    def format_plain(self, key: str, /, **parameters: object) -> str:
        return self.messages.format_plain(f"check-class.{key}", **parameters)

    @cached_property
    def roster_notes(self) -> RosterNotes:
        return RosterNotes(self.messages, len(self.graded_class.pack.entries), self.graded_class.pack_code)

    def get_student_name(self, graded: GradedSubmission) -> str:
        return self.roster_notes.get_student_name(graded.submission)

    def list_student_notes(self, graded: GradedSubmission) -> list[str]:
        """Return the notes for the teacher about the row of `graded`."""
        is_other_pack = self.graded_class.pack_mismatch == "other-code"
        notes = self.roster_notes.list_notes(graded.submission, is_other_pack, graded.matching_sheet)
        return notes + self._list_unreadable_notes(graded)

    def _list_unreadable_notes(self, graded: GradedSubmission) -> list[str]:
        return [
            self.format_plain(
                "note.unreadable", question=truncate_text(answer.question), fault=answer.parse_error
            )
            for answer in graded.answers
            if answer.parse_error
        ]

    @cached_property
    def pack_warnings(self) -> list[str]:
        """One sentence if the answers do not fit the pack. It precedes everything else, in every format."""
        rows = (graded.submission for graded in self.graded_class.graded_submissions)
        return self.roster_notes.list_pack_warnings(self.graded_class.pack_mismatch, rows)

    @property
    def warnings(self) -> list[str]:
        return self.pack_warnings + self._list_notes()

    def _describe_box(self, name: str) -> str:
        if name in (FAULTY_STEP, EQUATION_BOX):
            return self.format_plain("box.step" if name == FAULTY_STEP else "box.equation")
        graded = next(graded for graded in self.graded_class.graded_submissions if graded.check_result)
        return to_plain_text(
            FeedbackFormatter(_remove_variable_labels(graded), self.template_directory).describe_quantity(
                name
            )
        )

    def _list_notes(self) -> list[str]:
        headings = [
            self.format_plain("note.not-understood", heading=truncate_text(heading))
            if heading
            else self.format_plain("note.no-heading")
            for heading in self.graded_class.unrecognized_headings
        ]
        headings += [
            self.format_plain("note.inferred", heading=truncate_text(heading), what=self._describe_box(name))
            for heading, name in self.graded_class.inferred_names.items()
        ]
        return headings + [
            self.roster_notes.prefix_student(graded.submission, note)
            for graded in self.graded_class.graded_submissions
            for note in self.list_student_notes(graded)
        ]

    def to_csv(self) -> str:
        graded_submissions, questions = self.graded_class.graded_submissions, self.graded_class.questions
        has_email = any(graded.submission.email for graded in graded_submissions)
        leading_keys = ["student", *(["email"] if has_email else []), "sheet", "status", "score", "out_of"]
        trailing_keys = ["first_wrong", "mistakes", "follow_through", "notes", "pack"]
        leading_headings, trailing_headings = (
            [self.format_plain(f"gradebook.{key}") for key in keys] for keys in (leading_keys, trailing_keys)
        )
        rows = [
            [*leading_headings, *questions, *trailing_headings],
            *(self._build_csv_row(graded, has_email) for graded in graded_submissions),
        ]
        return format_csv(rows)

    def _build_csv_row(self, graded: GradedSubmission, has_email: bool) -> list[Any]:
        submission, check_result = graded.submission, graded.check_result
        question_count = len(self.graded_class.questions)
        points = [
            "" if answer.outcome in ("unreadable", "not-asked") else int(answer.outcome in CREDITED_VERDICTS)
            for answer in graded.answers
        ]
        value_results = check_result.value_results.values() if check_result else ()
        errors = (
            f"{result.submitted.name}: {result.error_ids[0]}" for result in value_results if result.error_ids
        )
        return [
            submission.student or self.get_student_name(graded),
            *([submission.email] if has_email else []),
            *(submission.sheet, graded.status, graded.score, self.graded_class.get_max_score(graded)),
            *(points or [""] * question_count),
            check_result.first_wrong if check_result else None,
            "; ".join(dict.fromkeys(errors)),
            "; ".join(answer.question for answer in graded.answers if answer.outcome == "carried"),
            " ".join(self.pack_warnings + self.list_student_notes(graded)),
            self.graded_class.pack_code,
        ]

    def build_documents(self) -> list[Document]:
        options = self.graded_class.pack.entries[0].problem.options
        style = Style(options["paper"], options["decimal_comma"], self.template_directory)
        label = self.format_plain("pack", code=self.graded_class.pack_code)
        overview = Document(self.format_plain("title"), tuple(self._build_overview()), style, label)
        return [
            overview,
            *(
                self._build_feedback_document(graded)
                for graded in self.graded_class.graded_submissions
                if graded.check_result
            ),
        ]

    def _format_student_names(self, graded_submissions: Sequence[GradedSubmission]) -> Text:
        names = [self.get_student_name(graded) for graded in graded_submissions]
        if len(names) > MAX_LISTED_STUDENTS + 1:
            names[MAX_LISTED_STUDENTS:] = [
                self.format_plain("summary.and-more", count=len(names) - MAX_LISTED_STUDENTS)
            ]
        return self.roster_notes.format_names(names)

    def _build_overview(self) -> Iterator[Block]:
        graded_class = self.graded_class
        for warning in self.pack_warnings:
            yield Box("caution", (Sentence((warning,)),))
        scored = [graded for graded in graded_class.graded_submissions if graded.check_result]
        if scored:
            yield Sentence(
                join_texts([self._describe_mean_score(scored), self.format_message("summary.credit")])
            )
            if not self.pack_warnings:  # against the wrong pack, a cause is a coincidence
                yield from self._build_error_summary()
            yield Heading(self.format_message("heading.questions"))
            yield self._build_question_table()
        else:
            yield Sentence(self.format_message("summary.none-marked"))
        rows = (graded.submission for graded in graded_class.graded_submissions)
        yield from self.roster_notes.build_attention_blocks(self._list_notes(), rows)

    def _describe_mean_score(self, scored: Sequence[GradedSubmission]) -> Text:
        total = sum(graded.score or 0 for graded in scored)
        max_scores = list(map(self.graded_class.get_max_score, scored))
        if len(set(max_scores)) > 1:
            percent = round_and_trim(Real.from_number(100 * total, sum(max_scores)), 0)
            return self.format_message("summary.marked-share", count=len(scored), percent=percent)
        mean = round_and_trim(Real.from_number(total, len(scored)), -1)
        return self.format_message("summary.marked", count=len(scored), mean=mean, out_of=max_scores[0])

    def _build_error_summary(self) -> Iterator[Block]:
        common_errors, items = self.graded_class.common_errors, []
        for name, error_id, graded_submissions in common_errors[:MAX_LISTED_ERRORS]:
            assert graded_submissions[0].check_result
            feedback = FeedbackFormatter(
                _remove_variable_labels(graded_submissions[0]), self.template_directory
            )
            parameters = {
                "what": feedback.describe_quantity(name),
                "slip": feedback.context.format_message(f"check-slips.{error_id}.is")
                if error_id
                else self.format_message("mistake.unknown"),
                "students": self._format_student_names(graded_submissions),
            }
            items.append(
                self.format_message(
                    f"mistake.{'several' if graded_submissions[1:] else 'one'}",
                    count=len(graded_submissions),
                    **parameters,
                )
            )
        yield Heading(self.format_message("heading.mistakes"))
        yield Bullets(tuple(items)) if items else Sentence(self.format_message("summary.no-mistakes"))
        if len(common_errors) > MAX_LISTED_ERRORS:
            yield Sentence(
                self.format_message("summary.others", count=len(common_errors) - MAX_LISTED_ERRORS),
                small=True,
            )

    def _build_question_table(self) -> Table:
        rows: list[tuple[Text, ...]] = []
        for index, question in enumerate(self.graded_class.questions):
            outcomes = self.graded_class.count_outcomes(index)
            counts = (
                Decimal(sum(outcomes[outcome] for outcome in group)) for group in OUTCOMES_BY_COLUMN.values()
            )
            rows.append(((truncate_text(question),), *((Number(count),) for count in counts)))
        return Table(
            tuple(self.format_message(f"table.{key}") for key in ("question", *OUTCOMES_BY_COLUMN)),
            tuple(rows),
        )

    def _build_feedback_document(self, graded: GradedSubmission) -> Document:
        assert graded.check_result
        feedback = FeedbackFormatter(graded.check_result, self.template_directory)
        opening = [
            self.format_message(
                "feedback.score", score=graded.score, out_of=self.graded_class.get_max_score(graded)
            )
        ]
        blank_questions = [
            f"“{truncate_text(answer.question)}”" for answer in graded.answers if answer.outcome == "blank"
        ]
        if blank_questions:
            opening.append(
                self.format_message("feedback.blank", questions=self.messages.format_list(blank_questions))
            )
        for answer in graded.answers:
            if answer.expected_step:
                key = "step-hint" if self.hints and answer.outcome == "wrong" else f"step-{answer.outcome}"
                opening.append(self.format_message(f"feedback.{key}", step=answer.expected_step))
        blocks: list[Block] = [
            Sentence(join_texts(opening)),
            *(Sentence((note,)) for note in self._list_unreadable_notes(graded)),
        ]
        blocks += build_report_blocks(feedback, self.hints) if graded.check_result.value_results else ()
        title, label = (
            self.format_plain("feedback-title", student=self.get_student_name(graded)),
            self.format_plain(
                "sheet-and-pack",
                sheet=self.format_plain("sheet", sheet=graded.submission.sheet),
                code=self.graded_class.pack_code,
            ),
        )
        return Document(title, tuple(blocks), feedback.context.style, label)


def _remove_variable_labels(graded: GradedSubmission) -> CheckResult:
    """Return the check result without variable names, which differ between the stories of a class."""
    assert graded.check_result
    model = graded.check_result.model
    return replace(
        graded.check_result, model=replace(model, labels=dict.fromkeys(model.labels, VariableLabel("", "")))
    )
