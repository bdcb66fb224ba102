"""Builders for the inference sections: hypotheses, decisions and interval statements."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias

from handcalc.core.blocks import Block, Box, Lines, Part, Sentence, Text
from handcalc.core.formula_sheet import HypothesisTestSpec, Tail
from handcalc.documents.hypothesis_test import (
    Decision,
    build_decision_sentence,
    build_hypotheses,
    decide_test,
    format_conclusion,
)
from handcalc.documents.records import Section
from handcalc.documents.step_lines import lay_out_step
from handcalc.documents.tables import build_value_table
from handcalc.engine.formula import Formula, Name
from handcalc.engine.layout_nodes import Number
from handcalc.engine.rounding import to_exact_formula
from handcalc.topics.regression.documents import levels, observations, significance
from handcalc.topics.regression.documents.notes import build_insignificance_notes
from handcalc.topics.regression.documents.printout import describe_given_test
from handcalc.topics.regression.documents.sections import is_inference_summarized

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext

Conclusion: TypeAlias = tuple[Decision, Text]  # with the alternative hypothesis in words


def build_section_parameters(section: Section, context: RegressionContext) -> dict[str, object]:
    """Return the message parameters for the title and lead of `section`."""
    variant = context.variant
    parameters: dict[str, object] = {
        "level": to_exact_formula(variant.alpha),
        "confidence": context.messages.format_message(
            "units.percent", number=to_exact_formula(variant.confidence * 100)
        ),
        "tails": context.format_message(f"inference.tails.{variant.tail}"),
        "test_t": Name(variant.test_t_name),
        "interval_t": Name(variant.interval_t_name),
    }
    is_level_known = {"confidence", "alpha"} & context.model.problem.explicit_options or "df" in context.steps
    is_level_unknown = variant.interval_t_name in context.model.givens and not (
        is_level_known or "n" in context.steps
    )
    parameters["sure"] = context.format_message(
        "inference.sure-as-given" if is_level_unknown else "inference.sure",
        confidence=parameters["confidence"],
    )
    if section.name == "other-level":
        parameters["confidence"] = levels.format_level(Fraction(section.subject), context)
    if section.name in ("point", "point-influence"):
        parameters["point"] = observations.format_observed_point(section.subject, context)
    if section.name in ("t-test", "intervals", "rearranged"):
        parameters |= {"what": context.describe_quantity(section.subject), "b": Name(section.subject)}
        parameters["beta"] = Name(section.subject.replace("b", "beta"))
    return parameters


def _explain_p_conversion(p_name: str, section: Section, context: RegressionContext) -> Iterator[Block]:
    is_in_tail = dict(context.variant.two_sided_p_values).get(p_name)
    if is_in_tail is not None and any(step.name == p_name for step in section.steps):
        yield Sentence(
            context.format_message("inference.halve-p" if is_in_tail else "inference.halve-p-opposite")
        )


def _get_coefficient_hypothesis(coefficient: str, context: RegressionContext) -> tuple[Formula, Tail]:
    """Return the null value and the tail. The options apply to slopes only."""
    if coefficient == "b0":
        return to_exact_formula(0), "two"
    return to_exact_formula(context.model.problem.parsed_options["null_slope"]), context.variant.tail


def _conclude_t_test(section: Section, context: RegressionContext) -> Conclusion | None:
    variant, coefficient = context.variant, section.subject
    null, tail = _get_coefficient_hypothesis(coefficient, context)
    critical = variant.test_t_name if tail == variant.tail else ""
    decision = decide_test(
        HypothesisTestSpec(f"t_{coefficient}", f"p_{coefficient}", critical, tail), context
    )
    claim = context.format_message(
        f"inference.differs.{tail}", what=context.describe_quantity(coefficient), null=null
    )
    if coefficient != "b0" and variant.model_type == "linear" and variant.degree == 1:
        x = context.format_variable_name(variant.terms[int(coefficient[1:])][0])
        key = "slope" if variant.has_null_slope else tail
        claim = context.format_message(f"inference.in-context.{key}", claim=claim, x=x)
        if variant.predictor_count > 1:
            claim = context.format_message("inference.held", claim=claim)
    return (decision, claim) if decision else None


def _conclude_r_test(section: Section, context: RegressionContext) -> Conclusion | None:
    variant = context.variant
    decision = significance.decide_correlation_test(context)
    logs = {
        variable: (context.notation.lay_out_formula(f"log_{variable}"),)
        for variable in "xy"
        if variant.is_log_transformed(variable)
    }
    claim = context.format_message(f"inference.correlated.{variant.tail}", **logs)
    return (decision, claim) if decision else None


def _conclude_f_test(section: Section, context: RegressionContext) -> Conclusion | None:
    if not any(step.name in ("p_f", "f_crit") for step in section.steps):
        return None
    decision = decide_test(HypothesisTestSpec("f", "p_f", "f_crit", "greater"), context)
    return (decision, context.format_message("inference.useful")) if decision else None


def _conclude_rank_test(section: Section, context: RegressionContext) -> Conclusion | None:
    decision = significance.decide_rank_test(context)
    return (decision, significance.describe_rank_claim(context)) if decision else None


CONCLUSION_BUILDERS = {
    "t-test": _conclude_t_test,
    "r-test": _conclude_r_test,
    "anova": _conclude_f_test,
    "spearman-test": _conclude_rank_test,
    "spearman-critical": _conclude_rank_test,
}


def list_conclusions(context: RegressionContext) -> list[Text]:
    """Return the conclusion of each requested test or, without --find, of the main test."""
    sections = [section for section in context.list_sections() if section.name in CONCLUSION_BUILDERS]
    if not context.result.requested_names:
        main_name = "anova" if context.variant.slope_count > 1 else "t-test"
        sections = [section for section in sections if section.name == main_name] or sections
        sections = [section for section in sections if section.subject != "b0"]
    conclusions = (CONCLUSION_BUILDERS[section.name](section, context) for section in sections)
    return list(
        dict.fromkeys(format_conclusion(*conclusion, context) for conclusion in conclusions if conclusion)
    )


def _build_decision_blocks(section: Section, context: RegressionContext) -> Iterator[Block]:
    if conclusion := CONCLUSION_BUILDERS[section.name](section, context):
        yield build_decision_sentence(*conclusion, context)


def build_t_test_section(section: Section, lines: list[Block], context: RegressionContext) -> Iterator[Block]:
    null, tail = _get_coefficient_hypothesis(section.subject, context)
    yield build_hypotheses(section.subject.replace("b", "beta"), null, tail, context)
    yield from describe_given_test(section.subject, context)
    yield from _explain_p_conversion(f"p_{section.subject}", section, context)
    yield from lines
    yield from _build_decision_blocks(section, context)


def build_r_test_section(section: Section, lines: list[Block], context: RegressionContext) -> Iterator[Block]:
    yield build_hypotheses("rho", to_exact_formula(0), context.variant.tail, context)
    yield from _explain_p_conversion("p_r", section, context)
    yield from lines
    yield from _build_decision_blocks(section, context)
    yield from (Box("caution", (Sentence(note.text),)) for note in build_insignificance_notes(context))
    yield from significance.build_correlation_pictures(context)


def build_anova_section(section: Section, lines: list[Block], context: RegressionContext) -> Iterator[Block]:
    steps, variant = context.steps, context.variant
    is_test = any(step.name in ("p_f", "f_crit") for step in section.steps)
    is_last = steps.keys().isdisjoint({"p_f", "f_crit"}) and any(step.name != "msr" for step in section.steps)
    if "p_f" in steps and is_test:
        tested = "several" if variant.slope_count > 1 else "one"
        yield Sentence(context.format_message(f"inference.f-hypotheses.{tested}"))
    yield from lines
    if is_test or is_last:
        yield from _build_anova_table(context)
    yield from _build_decision_blocks(section, context)


def _build_anova_table(context: RegressionContext) -> Iterator[Block]:
    steps, slope_count = context.steps, context.variant.slope_count
    if not {"f", "sse", "ssr", "df"} <= steps.keys():
        return
    head = [
        context.format_message(f"inference.anova.{key}") for key in ("source", "ss", "df", "ms", "f", "p")
    ]
    regression_df = (Number(Decimal(slope_count)),)
    total_df = (Number(steps["df"].display_value + slope_count),)
    rows: list[list[Text | str]] = [
        [context.format_message("inference.anova.regression"), "ssr", regression_df, "msr", "f", "p_f"],
        [context.format_message("inference.anova.residual"), "sse", "df", "mse", (), ()],
        [context.format_message("inference.anova.total"), "sst", total_df, (), (), ()],
    ]
    column_count = len(head) if "p_f" in steps else len(head) - 1
    yield build_value_table(head[:column_count], [row[:column_count] for row in rows], context)


def build_interval_section(
    section: Section, lines: list[Block], context: RegressionContext
) -> Iterator[Block]:
    yield from lines
    low, high = (context.steps.get(f"{section.subject}_{limit}") for limit in ("low", "high"))
    if low and high and low.number != high.number:
        yield Sentence(
            context.format_message(
                "inference.interval",
                low=low.display_value,
                high=high.display_value,
                **build_section_parameters(section, context),
            )
        )


def build_response_section(
    section: Section, lines: list[Block], context: RegressionContext
) -> Iterator[Block]:
    suffix = section.subject.removeprefix("pred")
    prediction_steps = [step for step in section.steps if step.name.startswith(("se_pred", "pi_"))]
    for interval, steps in (
        ("ci", [step for step in section.steps if step not in prediction_steps]),
        ("pi", prediction_steps),
    ):
        if steps:
            yield Lines(tuple(lay_out_step(step, context.notation) for step in steps))
        low, high = (context.steps.get(f"{interval}_{limit}{suffix}") for limit in ("low", "high"))
        if low and high and low.number != high.number:
            key = "median" if interval == "ci" and context.variant.is_log_transformed("y") else interval
            limits = {
                "low": context.format_amount(low.display_value, "y"),
                "high": context.format_amount(high.display_value, "y"),
            }
            yield Sentence(
                context.format_message(
                    f"inference.{key}",
                    at=context.format_prediction_point(suffix),
                    **limits,
                    **build_section_parameters(section, context),
                )
            )


def build_summary_tables(context: RegressionContext) -> Iterator[Block]:
    """Yield the tables that statistical software prints, unless a section already has them."""
    tables = list(_build_coefficient_table(context))
    if is_inference_summarized(context.result):
        tables += _build_anova_table(context)
    if tables:
        key = "inference.summary-one" if "p_r" in context.steps else "inference.summary"
        yield Part(
            "", context.format_message("inference.summary-title"), context.format_message(key), tuple(tables)
        )


def _build_coefficient_table(context: RegressionContext) -> Iterator[Block]:
    is_summary = is_inference_summarized(context.result) and context.variant.has_intercept
    if (context.variant.slope_count > 1 or is_summary) and all(
        f"se_{b}" in context.steps for b in context.variant.coefficient_names
    ):
        head = [
            context.format_message(f"inference.table.{key}")
            for key in ("name", "b", "se", "t", "p", "low", "high")
        ]
        rows: list[list[Text | str]] = [
            [
                (context.notation.lay_out_formula(b),),
                b,
                f"se_{b}",
                f"t_{b}",
                f"p_{b}",
                f"{b}_low",
                f"{b}_high",
            ]
            for b in context.variant.coefficient_names
        ]
        column_indexes = [i for i, cell in enumerate(rows[0]) if i == 0 or cell in context.steps]
        yield build_value_table(
            [head[i] for i in column_indexes], [[row[i] for i in column_indexes] for row in rows], context
        )
