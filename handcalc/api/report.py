"""What `handcalc.check` returns for a problem."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from handcalc.api.renderable import Renderable
from handcalc.checking import results
from handcalc.checking.decisions import DECISION
from handcalc.checking.parsing.unchecked import UncheckedItem
from handcalc.core.blocks import Document
from handcalc.documents.feedback_text import FeedbackFormatter
from handcalc.documents.notes import build_excluded_row_notes
from handcalc.documents.report import build_report_document
from handcalc.documents.solution_json import FORMAT_VERSION, format_json_decision, format_json_number
from handcalc.inputs.limits import format_quoted_list
from handcalc.render.formats import to_plain_text


@dataclass(frozen=True)
class Mark:
    """The verdict on one written value."""

    name: str
    _result: results.ValueResult = field(repr=False)
    _feedback: FeedbackFormatter = field(repr=False)

    @property
    def verdict(self) -> results.Verdict:
        return self._result.verdict

    @property
    def written(self) -> str:
        return self._result.submitted.text

    @property
    def expected(self) -> str:
        if self._result.submitted.name == DECISION:
            return format_json_decision(bool(self._result.expected))
        return format_json_number(self._feedback.round_expected(self._result))

    @property
    def mistakes(self) -> list[str]:
        """The ids of the errors that reproduce the submitted value; empty if the cause is unknown."""
        return self._result.error_ids

    @property
    def convention(self) -> str | None:
        return self._result.convention or None

    @property
    def impossible(self) -> str | None:
        """Why no data could give this value, if that is so."""
        return self._result.domain_violation

    @property
    def text(self) -> str:
        return to_plain_text(
            self._feedback.format_feedback(self._result), self._feedback.context.style.decimal_comma
        )

    @property
    def hint(self) -> str:
        """As `text`, without any expected value."""
        return to_plain_text(self._feedback.format_hint(self._result))

    def to_dict(self, hints: bool = False) -> dict[str, Any]:
        return {
            "name": self.name,
            "written": self.written,
            "expected": None if hints else self.expected,
            "verdict": self.verdict,
            "mistakes": self.mistakes,
            "convention": self.convention,
            "impossible": self.impossible,
            "text": self.hint if hints else self.text,
        }

    def __repr__(self) -> str:
        return f"<{self.name} = {self.written}: {self.verdict}>"


class Report(Renderable):
    """`report.marks` has a Mark for each written value, in working order and by the quantity's name.

    `report.not_checked` has the `text` and the `reason` of each part of the work that could not be marked.
    """

    def __init__(
        self,
        check_result: results.CheckResult,
        hints: bool = False,
        template_directory: Path | None = None,
        not_checked: Sequence[UncheckedItem] = (),
    ) -> None:
        self.not_checked = list(not_checked)
        self.problem, self.hints = check_result.model.problem, hints
        self.source_paths = self.problem.source_paths
        self.feedback = FeedbackFormatter(check_result, template_directory)
        self.first_wrong = check_result.first_wrong
        self.marks = {
            name: Mark(name, value_result, self.feedback)
            for name, value_result in check_result.value_results.items()
        }

    @property
    def has_wrong_step(self) -> bool:
        return self.first_wrong is not None

    @property
    def warnings(self) -> list[str]:
        warnings = [to_plain_text(note.text) for note in build_excluded_row_notes(self.feedback.context)]
        if self.not_checked:
            texts = format_quoted_list([item.text for item in self.not_checked])
            warnings.append(
                to_plain_text(
                    self.feedback.context.format_message("check-work.unchecked.warning", texts=texts)
                )
            )
        return warnings

    @cached_property
    def _documents(self) -> Sequence[Document]:
        return [build_report_document(self.feedback, self.hints, self.not_checked)]

    def serialize_verdicts(self) -> dict[str, Any]:
        marks = [mark.to_dict(self.hints) for mark in self.marks.values()]
        return {"first_wrong": self.first_wrong, "marks": marks}

    def to_dict(self) -> dict[str, Any]:
        not_checked = [{"text": item.text, "reason": item.reason} for item in self.not_checked]
        return {"format": FORMAT_VERSION, **self.serialize_verdicts(), "not_checked": not_checked}

    def __repr__(self) -> str:
        return f"<Report: {f'first wrong step {self.first_wrong}' if self.first_wrong else 'no wrong step'}>"
