"""The feedback on the decision of a test."""

from handcalc.checking.results import ValueResult
from handcalc.core.blocks import Text
from handcalc.core.messages import join_texts
from handcalc.documents.context import DocumentContext
from handcalc.engine.real import Real
from handcalc.engine.rounding import to_exact_formula


def format_decision(value: Real, context: DocumentContext) -> Text:
    return context.format_message("decision.reject" if value else "decision.keep")


def describe_decision(
    value_result: ValueResult, evidence: Text, context: DocumentContext, with_answer: bool
) -> Text:
    """`evidence` is the student's own values that the decision follows from, or contradicts."""
    key = f"{value_result.verdict}.{value_result.reason}"
    if key == "correct.right":
        return context.format_message("check.hint.right")
    level = to_exact_formula(context.model.problem.alpha)
    sentences = [context.format_message(f"decision.{key}", evidence=evidence, level=level)]
    if with_answer:
        is_expected = value_result.submitted.value == value_result.expected
        sentences.append(
            context.format_message(
                "decision.same-answer" if is_expected else "decision.answer",
                decision=format_decision(value_result.expected, context),
            )
        )
    return join_texts(sentences)
