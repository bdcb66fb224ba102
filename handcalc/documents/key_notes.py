"""Words for the entries of a marking key: the cause of a wrong answer, and the name of a convention."""

from pathlib import Path

from handcalc.checking.error_candidates import ErrorCause
from handcalc.checking.marking_key import MarkingKey
from handcalc.checking.results import CheckResult
from handcalc.core.blocks import Text
from handcalc.documents.graded_values import ValueFormatter


class KeyNotes:
    def __init__(self, key: MarkingKey, template_directory: Path | None = None) -> None:
        reference = key.reference
        check_result = CheckResult(reference.model, reference, reference.calculation, {})
        self._formatter = ValueFormatter(check_result, template_directory)

    def describe_cause(self, cause: ErrorCause, answer_name: str) -> Text:
        """Return a clause such as "the fraction is upside down", with "(in Sxy)" for an earlier step."""
        context = self._formatter.context
        if cause.operand and cause.id == "quantities-confused":
            return context.format_message("scheme.cause.confused", other=self._name_step(cause.operand))
        clause = context.format_message(f"check-slips.{cause.id}.is")
        if cause.step_name == answer_name:
            return clause
        return context.format_message(
            "scheme.cause.earlier", step=self._name_step(cause.step_name), slip=clause
        )

    def describe_convention(self, convention: str) -> Text:
        return self._formatter.describe_convention(convention)

    def _name_step(self, name: str) -> Text:
        if self._formatter.is_interval_part(name):
            return self._formatter.describe_quantity(name)
        return (self._formatter.lay_out_symbol(name),)
