"""The short answer to "Is r significant?", and the tests of the rank correlation."""

from __future__ import annotations

import math
from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from handcalc.core.blocks import Block, Plot, Plots, Sentence, Series, Text
from handcalc.core.formula_sheet import HypothesisTestSpec
from handcalc.documents import sketches
from handcalc.documents.hypothesis_test import (
    Decision,
    build_decision_sentence,
    build_hypotheses,
    decide_test,
)
from handcalc.documents.records import Section
from handcalc.engine.formula import Formula, FunctionCall, NumberLiteral
from handcalc.engine.layout_nodes import Number
from handcalc.engine.rank_distribution import MAX_EXACT_SAMPLE_SIZE
from handcalc.engine.real import Real
from handcalc.engine.rounding import to_exact_formula
from handcalc.engine.steps import Step

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext

SIGNS_BY_TAIL = {"two": (-1, 1), "greater": (1,), "less": (-1,)}
NUMBER_LINE_HEIGHT = 0.2  # relative to a scatter plot


def decide_correlation_test(context: RegressionContext) -> Decision | None:
    tail = context.variant.tail
    return decide_test(HypothesisTestSpec("r", "p_r", "r_crit", tail), context) or decide_test(
        HypothesisTestSpec("t_r", "p_r", context.variant.test_t_name, tail), context
    )


def decide_rank_test(context: RegressionContext) -> Decision | None:
    """Decide by the critical value if it is printed, since the p-value from t is only approximate."""
    tail, steps = context.variant.tail, context.steps
    if not {"spearman", "spearman_crit"} <= steps.keys():
        return decide_test(HypothesisTestSpec("t_spearman", "p_spearman", None, tail), context)
    statistic, critical = steps["spearman"], steps["spearman_crit"]
    # The distribution is discrete, so the critical value itself is in the critical region.
    is_rejected = any(
        statistic.number * Real.from_number(sign) >= critical.number for sign in SIGNS_BY_TAIL[tail]
    )
    bound: Formula = NumberLiteral(critical.display_value)
    left_side, relation = "abs(spearman)" if tail == "two" else "spearman", "≥" if is_rejected else "<"
    if tail == "less":
        relation, bound = "≤" if is_rejected else ">", FunctionCall("neg", (bound,))
    grounds = context.messages.lay_out_math(f"{left_side} {relation} _bound", _bound=bound)
    key = "reject" if is_rejected else "keep"
    return Decision(
        is_rejected,
        context.format_message(f"inference.{key}", grounds=grounds),
        context.format_message(f"inference.evidence-{key}", level=_format_level(context)),
    )


def _format_level(context: RegressionContext) -> Formula:
    return to_exact_formula(context.variant.alpha)


def is_correlation_test_requested(context: RegressionContext) -> bool:
    return not {"p_r", "r_crit", "t_r"}.isdisjoint(context.result.requested_names)


def describe_rank_claim(context: RegressionContext) -> Text:
    return context.format_message(f"significance.ranks.{context.variant.tail}")


def build_short_answers(context: RegressionContext) -> Iterator[Block]:
    decisions = {"spearman": decide_rank_test(context)}
    if is_correlation_test_requested(context):
        decisions["r"] = decide_correlation_test(context)
    for name, decision in decisions.items():
        if decision and name in context.steps:
            yield Sentence(
                context.format_message(
                    "significance.yes" if decision.is_rejected else "significance.no",
                    value=context.lay_out_result(context.steps[name]),
                    level=_format_level(context),
                    tails=context.format_message(f"inference.tails.{context.variant.tail}"),
                )
            )


def build_correlation_pictures(context: RegressionContext) -> Iterator[Block]:
    """Yield the picture of a test of r that --find requests."""
    steps = context.steps
    if not is_correlation_test_requested(context) or not decide_correlation_test(context):
        return
    if {"r", "r_crit"} <= steps.keys():
        yield from _build_number_line(steps["r"], steps["r_crit"], context)
    elif {"t_r", "p_r", "df"} <= steps.keys():
        yield Plots((_sketch_p_value(steps["t_r"], float(steps["df"].number), context),))


def _sketch_p_value(statistic: Step, df: float, context: RegressionContext) -> Plot:
    value, tail = float(statistic.number), context.variant.tail
    shaded_ranges = {
        "two": [(-math.inf, -abs(value)), (abs(value), math.inf)],
        "greater": [(value, math.inf)],
        "less": [(-math.inf, value)],
    }[tail]
    density, label = sketches.create_t_density(df), (context.lay_out_result(statistic),)
    key = "sketches.test" if sketches.is_drawable(density, value) else "sketches.test-out-of-range"
    symbol = (context.notation.lay_out_formula(statistic.name),)
    caption = context.format_message(key, statistic=label)
    return sketches.sketch_density(density, shaded_ranges, symbol, caption, [("line", [value], label)])


def _build_number_line(statistic: Step, critical: Step, context: RegressionContext) -> Iterator[Block]:
    value, bound = float(statistic.number), float(critical.number)
    if abs(value) > 1:
        return
    signs = SIGNS_BY_TAIL[context.variant.tail]
    series = [Series("shaded", [sign * bound, sign * bound, sign, sign], [0, 2, 2, 0]) for sign in signs]
    series.append(Series("points", [value], [1], label=(context.lay_out_result(statistic),)))
    positions = {sign * critical.display_value for sign in signs}
    # A label at 0 or at an end is left out where it would overlap that of a critical value.
    positions |= {Decimal(end) for end in (-1, 0, 1) if all(abs(end - sign * bound) > 0.2 for sign in signs)}
    ticks = tuple((float(position), (Number(position),)) for position in sorted(positions))
    symbol = (context.notation.lay_out_formula(statistic.name),)
    caption = context.format_message("significance.number-line")
    yield Plots((Plot(symbol, (), caption, tuple(series), (-1, 1, 0, 2), ticks, (), NUMBER_LINE_HEIGHT),))


def build_rank_test_section(
    section: Section, lines: list[Block], context: RegressionContext
) -> Iterator[Block]:
    steps, decision = context.steps, decide_rank_test(context)
    is_by_critical_value = section.name == "spearman-critical"
    if decision is None or is_by_critical_value != ("spearman_crit" in steps):
        yield from lines
        return
    yield build_hypotheses("rho_spearman", NumberLiteral(Decimal(0)), context.variant.tail, context)
    yield from lines
    yield build_decision_sentence(decision, describe_rank_claim(context), context)
    if not is_by_critical_value:
        return
    if context.variant.has_ties:
        yield Sentence(context.format_message("significance.ties"), small=True)
    if steps["n"].number > Real.from_number(MAX_EXACT_SAMPLE_SIZE):
        yield Sentence(context.format_message("significance.series", count=MAX_EXACT_SAMPLE_SIZE), small=True)
    yield from _build_number_line(steps["spearman"], steps["spearman_crit"], context)
