"""The hypotheses and the decision of a test, for every topic."""

from typing import NamedTuple

from handcalc.core.blocks import Lines, Sentence, Text
from handcalc.core.formula_sheet import HypothesisTestSpec
from handcalc.core.messages import join_texts
from handcalc.documents.context import NamingContext
from handcalc.documents.step_lines import to_display_formula
from handcalc.engine.formula import Formula, FunctionCall
from handcalc.engine.real import Real
from handcalc.engine.rounding import to_exact_formula

RELATION_BY_TAIL = {"two": "≠", "greater": ">", "less": "<"}


class Decision(NamedTuple):
    is_rejected: bool
    statement: Text  # "Since p < 0.05, reject H₀."
    evidence: Text  # "At the 0.05 level there is enough evidence"


def build_hypotheses(parameter_name: str, null: Formula, tail: str, context: NamingContext) -> Lines:
    relations = {"h0": "=", "h1": RELATION_BY_TAIL[tail]}
    sources = (
        f"{hypothesis} : {parameter_name} {relation} _null" for hypothesis, relation in relations.items()
    )
    return Lines(tuple(context.messages.lay_out_math(source, _null=null) for source in sources))


def decide_test(test: HypothesisTestSpec, context: NamingContext) -> Decision | None:
    """Return None if the printed steps give no grounds for a decision."""
    steps, alpha = context.steps, Real.from_number(context.model.problem.alpha)
    p_step, statistic, critical = (
        steps.get(n or "") for n in (test.p_value, test.statistic, test.critical_value)
    )
    if not p_step and not (statistic and critical):
        return None
    p_value = context.result.calculation.copy().compute_number(test.p_value)
    if p_value is None:
        return None
    is_rejected, level = p_value < alpha, to_exact_formula(alpha)
    grounds, looks_tied = [], False
    if p_step:
        source = f"{test.p_value} {'<' if is_rejected else '≥'} _level"
        grounds.append(context.messages.lay_out_math(source, _level=level))
        looks_tied = Real.from_number(p_step.display_value) == alpha
    if statistic and critical:
        looks_tied |= abs(statistic.display_value) == critical.display_value
        signed_statistic = {
            "two": abs(statistic.number),
            "greater": statistic.number,
            "less": -statistic.number,
        }
        if (signed_statistic[test.tail] > critical.number) == is_rejected:  # rounded steps can disagree
            left_side = f"abs({test.statistic})" if test.tail == "two" else test.statistic
            bound, relation = to_display_formula(critical), ">" if is_rejected else "≤"
            if test.tail == "less":
                bound, relation = FunctionCall("neg", (bound,)), "<" if is_rejected else "≥"
            grounds.append(context.messages.lay_out_math(f"{left_side} {relation} _bound", _bound=bound))
    if not grounds:
        return None
    reasons = [context.messages.format_list(grounds)]
    if looks_tied:
        reasons.append(context.format_message("inference.unrounded"))
    key = "reject" if is_rejected else "keep"
    return Decision(
        is_rejected,
        context.format_message(f"inference.{key}", grounds=join_texts(reasons)),
        context.format_message(f"inference.evidence-{key}", level=level),
    )


def format_conclusion(decision: Decision, claim: Text, context: NamingContext) -> Text:
    return context.format_message("inference.conclusion", evidence=decision.evidence, claim=claim)


def build_decision_sentence(decision: Decision, claim: Text, context: NamingContext) -> Sentence:
    return Sentence(join_texts([decision.statement, format_conclusion(decision, claim, context)]))
