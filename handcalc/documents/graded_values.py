"""The names and numbers of graded values, as a report prints them."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path

from handcalc.checking.decisions import DECISION
from handcalc.checking.results import CheckResult, ValueResult
from handcalc.checking.rounding_policies import MAX_DIGITS
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.core.blocks import Text, Verdict
from handcalc.documents.context import DocumentContext
from handcalc.documents.decision_feedback import format_decision
from handcalc.engine.formula import FunctionCall, Name
from handcalc.engine.layout_nodes import LayoutNode, Number, Operator, Word, build_row
from handcalc.engine.real import Real
from handcalc.engine.rounding import round_and_trim
from handcalc.engine.steps import Step
from handcalc.render.formats import to_plain_text


@dataclass(frozen=True)
class ValueFormatter:
    check_result: CheckResult
    template_directory: Path | None = None

    @cached_property
    def context(self) -> DocumentContext:
        model = self.check_result.model
        result = replace(model.topic.create_empty_result(model), calculation=self.check_result.calculation)
        return model.topic.create_context(result, self.template_directory)

    def format_message(self, key: str, /, **parameters: object) -> Text:
        return self.context.format_message(f"check.{key}", **parameters)

    def build_verdict(self, value_result: ValueResult) -> Verdict:
        return Verdict(
            value_result.verdict, self.context.messages.format_plain(f"check.verdict.{value_result.verdict}")
        )

    def get_check_total_column(self, name: str) -> str | None:
        return self.check_result.reference.primary.convention_rules.get_check_total_column(name)

    def is_interval_part(self, name: str) -> bool:
        return name in self.check_result.model.sheet.interval_by_part

    def lay_out_symbol(self, name: str) -> LayoutNode:
        if name == DECISION:
            return Word(self.context.messages.format_plain("decision.label"))
        if column_name := self.get_check_total_column(name):
            return self.context.notation.lay_out_formula(FunctionCall("total", (Name(column_name),)))
        return self.context.notation.lay_out_formula(name)

    def describe_quantity(self, name: str, row: int | None = None) -> Text:
        """Return the description and the symbol, as in "the mean, x̄"."""
        if name == DECISION:
            return self.context.format_message("decision.description")
        symbol = (self.lay_out_symbol(name),)
        if row is not None:
            return self.format_message("what.cell", column=symbol, row=row)
        if column_name := self.get_check_total_column(name):
            return self.format_message("what.total", column=(self.lay_out_symbol(column_name),))
        description = self.context.describe_quantity(name)
        is_symbol_redundant = to_plain_text(description).removeprefix("the ") == to_plain_text(symbol)
        if is_symbol_redundant or self.is_interval_part(name):
            return description
        return self.format_message("what.named", description=description, symbol=symbol)

    def describe_convention(self, convention: str) -> Text:
        divides_by_n = self.check_result.model.problem.options.get("divisor") == "n"
        divisors = {"own": "n", "other": "n-1"} if divides_by_n else {"own": "n-1", "other": "n"}
        parameters = {key: (self.context.messages.lay_out_math(source),) for key, source in divisors.items()}
        catalog = (
            "check" if self.context.messages.get_template(f"check.convention.{convention}") else "check-work"
        )
        return self.context.format_message(f"{catalog}.convention.{convention}", **parameters)

    def describe_submitted(self, submitted: SubmittedValue) -> Text:
        """Describe the quantity of `submitted`, with the student's own label if it has one."""
        if not submitted.written_label or submitted.row is not None:
            return self.describe_quantity(submitted.name, submitted.row)
        description = self.context.describe_quantity(submitted.name)
        return self.format_message("what.named", description=description, symbol=submitted.written_label)

    def format_submitted(self, value_result: ValueResult) -> Text:
        submitted = value_result.submitted
        if submitted.name == DECISION:
            return format_decision(submitted.value, self.context)
        if submitted.decimal_value is None:
            return (
                self.context.notation.lay_out_formula(submitted.arithmetic)
                if submitted.arithmetic
                else submitted.text,
            )
        number = Number(self.to_written_sign(submitted.decimal_value, submitted))
        return (
            build_row(Operator(submitted.relation, is_prefix=True), number) if submitted.relation else number,
        )

    @staticmethod
    def to_written_sign(value: Decimal, submitted: SubmittedValue) -> Decimal:
        return value.copy_negate() if submitted.is_negated and value else value

    def round_for_display(self, value: Real, value_result: ValueResult) -> Decimal:
        """Round `value` as the solution does, but to no fewer digits than were submitted."""
        precision = self.check_result.model.precision
        decimal_exponent = value_result.submitted.decimal_exponent
        if value_result.submitted.is_negated:
            value = -value
        if decimal_exponent is None or decimal_exponent >= precision.get_decimal_exponent(value) or not value:
            return precision.round_for_display(value)
        if value.to_decimal().adjusted() - decimal_exponent > MAX_DIGITS:  # 0.93 against a submitted 1e-120
            return precision.round_for_display(value)
        return round_and_trim(value, decimal_exponent)

    def round_expected(self, value_result: ValueResult) -> Decimal:
        step = self.check_result.calculation.compute_step(value_result.submitted.name)
        return self.round_for_display(
            value_result.submitted.select_value(step.value) if step else value_result.expected, value_result
        )

    def format_expected(self, value_result: ValueResult) -> Text:
        if value_result.submitted.name == DECISION:
            return format_decision(value_result.expected, self.context)
        return (Number(self.round_expected(value_result)),)

    def get_corrected_step(self, value_result: ValueResult) -> Step | None:
        """Return the line of working for `value_result`; None for a given or a decision, which have none."""
        if value_result.submitted.name == DECISION:
            return None
        step = self.check_result.get_reference_step(value_result)
        return step if step.rule else None
