"""The feedback sentences for one graded value."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from handcalc.checking.decisions import DECISION
from handcalc.checking.error_candidates import ErrorCause
from handcalc.checking.results import ValueResult
from handcalc.checking.rounding_policies import MAX_DIGITS
from handcalc.core.blocks import Text
from handcalc.core.messages import join_texts
from handcalc.documents.decision_feedback import describe_decision
from handcalc.documents.graded_values import ValueFormatter
from handcalc.engine.formula import Formula, collect_function_names, list_operands
from handcalc.engine.functions import ARITHMETIC_FUNCTIONS
from handcalc.engine.layout_nodes import Number, Operator, build_row
from handcalc.engine.real import Real
from handcalc.engine.rounding import get_decimal_exponent, to_exact_decimal
from handcalc.render.formats import to_plain_text

MAX_LISTED_CAUSES, MAX_LISTED_ROWS = 3, 4
PRINTABLE_FUNCTIONS = ARITHMETIC_FUNCTIONS.keys() - {"abs", "signed"}
MAX_SOURCE_VALUES = 4
MAX_FORMULA_OPERANDS = 6


@dataclass(frozen=True)
class FeedbackFormatter(ValueFormatter):
    def _describe_decision(self, value_result: ValueResult, with_answer: bool) -> Text:
        items = []
        for name, value in value_result.source_values:
            source = next(
                result
                for result in (*self.check_result.value_results.values(), *self.check_result.earlier_results)
                if (result.submitted.name, result.submitted.value) == (name, value)
            )
            symbol = source.submitted.written_label or self.lay_out_symbol(name)
            number = self.format_submitted(replace(source, submitted=replace(source.submitted, relation="")))
            equation = (symbol, f" {source.submitted.relation or '='} ", *number)
            items.append(self.context.format_message("decision.evidence", value=equation))
        evidence = self.context.messages.format_list(items) if items else ()
        return describe_decision(value_result, evidence, self.context, with_answer)

    def format_feedback(self, value_result: ValueResult, with_answer: bool = True) -> Text:
        """`with_answer` is False where the corrected step is printed below."""
        return join_texts(
            [self._describe_verdict(value_result, with_answer), *self._list_remarks(value_result)]
        )

    def _list_remarks(self, value_result: ValueResult) -> Iterator[Text]:
        if value_result.submitted.convention and value_result.reason != "convention":
            yield self.format_message(
                "hint.convention", convention=self.describe_convention(value_result.submitted.convention)
            )
        if value_result.submitted.remark:
            yield self.context.format_message(f"check-work.remark.{value_result.submitted.remark}")

    def _describe_verdict(self, value_result: ValueResult, with_answer: bool) -> Text:
        if value_result.submitted.name == DECISION:
            return self._describe_decision(value_result, with_answer)
        if value_result.reason == "misstated":
            return self.format_message("mark.misstated")
        expected = self.round_expected(value_result)
        if value_result.verdict == "wrong":
            answer = [self.format_message("mark.wrong", true=expected)] if with_answer else []
            if value_result.follow_through_value is not None:
                answer.append(
                    self.format_message(
                        "mark.from-own",
                        own=self.round_for_display(value_result.follow_through_value, value_result),
                    )
                )
            return join_texts(
                [
                    *self._describe_domain_violation(value_result),
                    *self._describe_causes(value_result),
                    *answer,
                ]
            )
        key: str = value_result.reason
        if key == "own-values" and value_result.source_values:
            key = value_result.verdict
        elif key == "own-values":
            key = "carried-premise" if value_result.is_incorrect else "cut"
        parameters = (
            {"basis": self._describe_source_values(value_result)} if value_result.source_values else {}
        )
        written = (
            self.format_submitted(value_result)
            if value_result.submitted.decimal_value is not None
            else self.round_for_display(value_result.submitted.value, value_result)
        )
        if key == "rounding" and written == expected:
            key = "rounding-agrees"
        elif key == "carried" and any(
            value == Real.from_number(expected)
            for _, value in value_result.source_values
            if value is not None
        ):
            key = "carried-named"  # "it" would seem to refer to the source value
            parameters["symbol"] = (self.lay_out_symbol(value_result.submitted.name),)
        sentence = self.format_message(
            f"mark.{key}",
            true=expected,
            written=written,
            formula=value_result.submitted.arithmetic,
            **parameters,
            **self._build_convention_parameters(value_result),
        )
        prefix = self.format_message("mark.table-value") if value_result.convention == "table-value" else ()
        return join_texts([prefix, sentence, *self._describe_domain_violation(value_result)])

    def format_hint(self, value_result: ValueResult) -> Text:
        return join_texts([self._describe_without_answer(value_result), *self._list_remarks(value_result)])

    def _describe_without_answer(self, value_result: ValueResult) -> Text:
        if value_result.submitted.name == DECISION:
            return self._describe_decision(value_result, with_answer=False)
        if value_result.reason in ("vague-bound", "misstated"):
            return self.format_message(f"mark.{value_result.reason}")
        violation = self._describe_domain_violation(value_result)
        if value_result.verdict != "wrong":
            key = value_result.verdict if value_result.reason == "own-values" else value_result.reason
            hint = self.format_message(f"hint.{key}", **self._build_convention_parameters(value_result))
            return join_texts([hint, *violation])
        if not value_result.causes:
            return join_texts(
                [*violation, self.format_message("hint.unknown"), *self._suggest_inputs(value_result)]
            )
        cause = value_result.causes[0]
        step = self.describe_quantity(cause.step_name)
        if cause.id == "rounded-too-early":
            return join_texts([*violation, self.format_message(f"hint.{cause.id}", step=step)])
        is_earlier = cause.step_name != value_result.submitted.name
        location = self.format_message("hint.earlier", step=step) if is_earlier else ()
        return join_texts([*violation, location, self.context.format_message(f"check-slips.{cause.id}.hint")])

    def _build_convention_parameters(self, value_result: ValueResult) -> dict[str, Text]:
        return (
            {"convention": self.describe_convention(value_result.convention)}
            if value_result.reason == "convention"
            else {}
        )

    def _describe_domain_violation(self, value_result: ValueResult) -> list[Text]:
        violation = value_result.domain_violation
        if violation == "negative":
            return [self.format_message(self.check_result.reference.hooks.negative_message_key)]
        return [self.format_message(f"impossible.{violation}")] if violation else []

    def _describe_source_values(self, value_result: ValueResult) -> Text:
        def describe_source_value(name: str, value: Real | None) -> Text:
            if value is None:
                key = "basis-own-column" if value_result.is_incorrect else "basis-column"
                return self.format_message(f"mark.{key}", column=(self.lay_out_symbol(name),))
            source = self.check_result.value_results.get(name)
            digits = source.submitted.decimal_value if source and source.submitted.value == value else None
            if digits is None:
                digits = to_exact_decimal(value)
                if digits is None or get_decimal_exponent(digits) < -MAX_DIGITS:
                    digits = self.check_result.model.precision.round_for_display(value)
            equation = (build_row(self.lay_out_symbol(name), Operator("="), Number(digits)),)
            return (
                self.format_message("mark.basis-own", value=equation)
                if value_result.is_incorrect
                else equation
            )

        items = [describe_source_value(name, value) for name, value in value_result.source_values]
        if len(items) > MAX_SOURCE_VALUES and not value_result.is_incorrect:
            items[MAX_SOURCE_VALUES - 1 :] = [self.format_message("mark.basis-more")]
        return self.context.messages.format_list(items)

    def _suggest_inputs(self, value_result: ValueResult) -> list[Text]:
        if not value_result.suggested_names:
            return []
        symbols = {name: self.lay_out_symbol(name) for name in value_result.suggested_names}
        names = (
            (symbol,) if to_plain_text((symbol,)).lower() == name else (symbol, f" ({name})")
            for name, symbol in symbols.items()
        )
        return [self.format_message("mark.narrow", names=self.context.messages.format_list(names))]

    def _describe_causes(self, value_result: ValueResult) -> Iterator[Text]:
        if value_result.reason == "vague-bound":
            yield self.format_message("mark.vague-bound")
        elif not value_result.causes:
            yield self.format_message("mark.unknown")
            yield from self._suggest_inputs(value_result)
        # A reversed subtraction also matches `sign-lost`, which adds nothing.
        error_ids = [
            error_id
            for rank, error_id in enumerate(value_result.error_ids)
            if not rank or error_id != "sign-lost"
        ]
        for rank, error_id in enumerate(error_ids[:MAX_LISTED_CAUSES]):
            causes = [cause for cause in value_result.causes if cause.id == error_id]
            cause, is_earlier = causes[0], causes[0].step_name != value_result.submitted.name
            parameters: dict[str, object] = {
                "slip": self._describe_error(causes),
                "step": self.describe_quantity(cause.step_name),
            }
            parameters["formula"] = cause.formula
            if error_id == "arithmetic":
                key = "typed"
            elif error_id == "rounded-too-far":
                key = error_id
            elif error_id == "rounded-too-early":
                key = f"{error_id}-to" if cause.transcription else error_id
                parameters["right"], parameters["wrong"] = cause.transcription or (None, None)
            elif error_id == "quantities-confused" and cause.operand and not rank:
                key, parameters["other"] = "confused", self.describe_quantity(cause.operand)
            elif rank:
                key = "tie-earlier" if is_earlier else "tie"
            else:
                formulas = [
                    other.formula
                    for other in causes
                    if not other.transcription and _is_printable_formula(other.formula)
                ]
                key = "earlier" if is_earlier else "formula" if formulas else "plain"
                parameters["formula"] = next(iter(formulas), None)
            yield self.format_message(f"cause.{key}", **parameters)

    def _describe_error(self, causes: Sequence[ErrorCause]) -> Text:
        """Return the clause for `causes`, which share an id, with their rows and numbers if they are few."""
        cause = causes[0]
        clause = self.context.format_message(f"check-slips.{cause.id}.is")
        rows = sorted({other.row for other in causes if other.row and other.step_name == cause.step_name})
        if len(rows) > MAX_LISTED_ROWS:
            return clause
        parameters: dict[str, object] = {
            "slip": clause,
            "rows": f" {self.context.messages.format_plain('check.cause.or')} ".join(map(str, rows)),
        }
        if cause.transcription is None:
            return self.format_message("cause.row", **parameters) if rows else clause
        parameters["right"], parameters["wrong"] = cause.transcription
        if cause.operand is None:
            return self.format_message("cause.miscopy", **parameters)
        parameters["column"] = symbol = (self.lay_out_symbol(cause.operand),)
        parameters["operand"] = (build_row(*symbol, Operator("="), Number(cause.transcription[0])),)
        return self.format_message(
            f"cause.{'some-cell' if rows[1:] else 'cell' if rows else 'operand'}", **parameters
        )


def _is_printable_formula(formula: Formula | None) -> bool:
    return (
        formula is not None
        and collect_function_names(formula) <= PRINTABLE_FUNCTIONS
        and len(list_operands(formula)) <= MAX_FORMULA_OPERANDS
    )
