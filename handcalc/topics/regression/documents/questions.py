"""The lettered questions of a problem. Every level of guidance has the same, so one key serves all."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from handcalc.core.blocks import Plots, Sentence, Space, Text
from handcalc.documents.questions import (
    build_copy_questions,
    describe_names,
    describe_targets,
    group_sections,
    select_result_steps,
)
from handcalc.documents.records import Question, Section
from handcalc.documents.step_lines import lay_out_step_formula
from handcalc.documents.worksheet import ALGEBRA_LINE_COUNT
from handcalc.engine.formula import Name
from handcalc.engine.rounding import to_exact_formula
from handcalc.topics.regression.documents import significance
from handcalc.topics.regression.documents.answer_key import build_plot_answer, build_reduced_fit_blocks
from handcalc.topics.regression.documents.inference import build_section_parameters
from handcalc.topics.regression.documents.interpretation import interpret_results
from handcalc.topics.regression.documents.sections import group_into_sections
from handcalc.topics.regression.documents.worksheet import build_empty_plot, build_equation_blank
from handcalc.topics.regression.name_resolution import INTERVAL_PART_NAME

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext

QUESTION_GROUPS = {  # adjacent sections of one group form one question
    "means": "n means means-only mean-x mean-y crossing through-means",
    "sums": "deviations centred products raw-sums corrected",
    "spread": "variances sd sd-x sd-y square-of-sd",
    "correlation": "z-scores r-from-z r r-from-table r-from-slope r-from-r2 multiple-r r2 r2-from-sse "
    "r2-from-slopes adj-r2",
    "matrices": "matrices inverse inverse-2",
    "line": "slope slope-from-r slope-from-cov slope-from-sums slope-origin slope-by-elimination intercept "
    "intercept-by-substitution normal-solution determinant two-slopes intercept-two matrix-solution line",
    "variation": "variation variation-origin s",
    "ranks": "ranks spearman spearman-ties spearman-shortcut",
}
GROUP_BY_SECTION = {
    section_name: group
    for group, section_names in QUESTION_GROUPS.items()
    for section_name in section_names.split()
}
TEST_SECTIONS = ("t-test", "r-test", "anova", "spearman-test", "spearman-critical")
TOTAL_NAME = re.compile(r"n|sum_\w+|(rank_)?s(x\d*|y){2}")
PRELIMINARY_NAMES = frozenset(("n", "df", "syy", "sst"))  # merged into the following question
ANSWER_LINE_COUNTS = {"prediction-in-range": 1, "which-line": 2, "intervals": 2, "ci": 2, "pi": 2, "ci-pi": 4}
ANSWER_LINE_COUNTS |= dict.fromkeys(TEST_SECTIONS, 3)
ANSWER_LINE_COUNTS |= dict.fromkeys(("largest-residual", "leverage", "cooks"), 1)


def build_questions(context: RegressionContext) -> list[Question]:
    return [
        *_build_plot_questions(context),
        *_build_calculation_questions(context),
        *build_copy_questions(context, partial(_describe_names, context=context)),
        *_build_drop_questions(context),
        *_build_interpretation_questions(context),
    ]


def _build_calculation_questions(context: RegressionContext) -> Iterator[Question]:
    sections = [
        section
        for section in group_into_sections(context.result)
        if section.name not in ("data", "given-line")
    ]
    preliminary_names = PRELIMINARY_NAMES.difference(context.result.requested_names)
    for group, grouped_sections in group_sections(sections, _get_question_group, preliminary_names):
        yield _build_group_question(group, grouped_sections, context)


def _get_question_group(section: Section) -> str:
    return GROUP_BY_SECTION.get(section.name, section.name)


def _build_group_question(group: str, sections: list[Section], context: RegressionContext) -> Question:
    steps = [step for section in sections for step in section.steps]
    results, names = select_result_steps(steps, context), {step.name for step in steps}
    equation = _get_equation_subject({section.name for section in sections}, names, context)
    parameters = build_section_parameters(sections[-1], context) | {
        "wanted": describe_targets(results, steps, context, partial(_describe_names, context=context))
    }
    if sections[-1].subject.startswith("pred"):
        parameters["at"] = context.format_prediction_point(sections[-1].subject.removeprefix("pred"))
    elif group in ("solve-line", "by-x-on-y"):
        given = [source for step in steps for name, source in step.inputs.items() if name.startswith("at_y")]
        parameters["at"] = context.messages.format_list(map(context.lay_out_result, given))
    elif group == "logs":
        parameters["logs"] = context.messages.format_list(
            lay_out_step_formula(step, context.notation) for step in steps
        )
    elif group in TEST_SECTIONS:
        parameters["claim"] = _describe_alternative_hypothesis(sections[-1], context)
    key = _select_message_key(group, names, equation, context)
    if context.messages.get_template(f"worksheet.ask.{key}") is None:
        key = "find-and-write" if equation else "find"
    text = context.format_message(f"worksheet.ask.{key}", **parameters)
    needs_algebra = any(section.name in ("normal-equations", "normal-solution") for section in sections)
    return Question(
        text,
        sections,
        results,
        build_equation_blank(equation, context) if equation else None,
        calculation_line_count=ALGEBRA_LINE_COUNT if needs_algebra else None,
        writing_line_count=ANSWER_LINE_COUNTS.get(key, 0),
    )


def _select_message_key(group: str, names: set[str], equation: str, context: RegressionContext) -> str:
    """Return the question's message key, or an empty string if --find leaves only part of `group`."""
    if group in TEST_SECTIONS:
        is_given_test = not names
        has_decision_value = is_given_test or any(
            name.startswith("p_") or name.endswith("_crit") for name in names
        )
        return (
            group
            if has_decision_value or (group == "t-test" and context.variant.test_t_name in context.steps)
            else ""
        )
    if group in ("intervals", "response"):
        interval_names = sorted(
            name.partition("_")[0]
            for name in names
            if "_low" in name and name.replace("low", "high") in names
        )
        return group if interval_names and group == "intervals" else "-".join(interval_names)
    if not names.isdisjoint(context.result.cell_rows):
        return ""
    if group.endswith("residuals"):
        prefix = "given-" if context.variant.has_reference_line and group == "residuals" else ""
        suffix = "-sse" if any(name.endswith("sse") for name in names) else ""
        return prefix + group + suffix if any(name.endswith("residual") for name in names) else ""
    if group == "prediction":
        return (
            "prediction-in-range"
            if context.result.get_variable_range(context.variant.predictor_names[0])
            else group
        )
    if group in ("x-on-y", "solve-for-x", "solve-for-y", "curve", "decode"):
        return group if equation else ""
    return group if names or group != "line" else "equation"


def _get_equation_subject(section_names: set[str], names: set[str], context: RegressionContext) -> str:
    variant = context.variant
    if "line" in section_names:
        return "ls_fitted" if variant.has_reference_line else "fitted"
    if section_names & {"curve", "decode"} and context.result.equation:
        return "response"
    if "solve-for-y" in section_names and len(names) == 2:
        return "fitted"
    return "x_on_y" if "a_xy" in names and "b_xy" in context.steps else ""


def _describe_names(names: list[str], context: RegressionContext) -> list[Text]:
    """Describe `names`, with one phrase for each family: means, standard deviations, variances, totals."""
    phrases: list[Text] = []
    for family in "mean", "sd", "var":
        family_names = [f"{family}_{variable}" for variable in (*context.variant.predictor_names, "y")]
        if set(family_names) <= set(names):
            names = [name for name in names if name not in family_names]
            is_untransformed = context.variant.model_type == "linear" and not context.variant.coded_variables
            variables = context.messages.format_list(
                Name(context.variant.get_fitted_column_name(variable))
                for variable in (*context.variant.predictor_names, "y")
            )
            phrases.append(
                context.format_message(
                    f"worksheet.{'each' if is_untransformed else 'both'}.{family}", variables=variables
                )
            )
    totals = [name for name in names if TOTAL_NAME.fullmatch(name) and name != "n"]
    other_names = [name for name in names if name not in totals]
    if len(totals) > 1:
        key = "totals" if any(name.startswith("sum") for name in totals) else "centred"
        symbols = context.messages.format_list(map(Name, totals))
        phrases.insert(0, context.format_message(f"worksheet.{key}", symbols=symbols))
        other_names = [name for name in other_names if name != "n"]
    else:
        other_names = names
    return phrases + describe_names(other_names, context)


def _describe_alternative_hypothesis(section: Section, context: RegressionContext) -> Text:
    """Return the alternative hypothesis of `section` in words."""
    variant = context.variant
    if section.name == "anova":
        return context.format_message("inference.useful")
    if section.name.startswith("spearman"):
        return significance.describe_rank_claim(context)
    if section.name == "r-test":
        logs = {
            variable: Name(f"log_{variable}") for variable in "xy" if variant.is_log_transformed(variable)
        }
        return context.format_message(f"inference.correlated.{variant.tail}", **logs)
    tail, null = (
        ("two", 0)
        if section.subject == "b0"
        else (variant.tail, context.model.problem.parsed_options["null_slope"])
    )
    parameters = {
        "what": context.describe_quantity(section.subject),
        "null": to_exact_formula(null),
    }
    return context.format_message(f"worksheet.claim.{tail}", **parameters)


def _build_drop_questions(context: RegressionContext) -> Iterator[Question]:
    problem = context.model.problem
    if problem.parsed_options["drop"]:
        rows = context.messages.format_list(sorted(problem.parsed_options["drop"]))
        rows = context.format_message(
            "notes.rows" if problem.parsed_options["drop"][1:] else "notes.row", rows=rows
        )
        yield Question(
            context.format_message("worksheet.ask.drop", rows=rows),
            writing_line_count=2,
            blocks=[Space(ALGEBRA_LINE_COUNT, ruled=False)],
            build_answer=partial(build_reduced_fit_blocks, context),
        )


def _build_plot_question(key: str, context: RegressionContext) -> Question:
    return Question(
        context.format_message(f"worksheet.ask.{key}"),
        writing_line_count=1,
        scaffold_blocks=[Plots((build_empty_plot(context),))],
        build_answer=partial(build_plot_answer, context),
    )


def _build_plot_questions(context: RegressionContext) -> Iterator[Question]:
    """Under --find, only a test or an interval needs the plot, to check its conditions."""
    result, variant = context.result, context.variant
    if context.model.problem.data is None or variant.predictor_count > 1:
        return
    is_inference = any(
        name.startswith(("t_", "p_")) or INTERVAL_PART_NAME.fullmatch(name) for name in result.requested_names
    )
    if not result.requested_names or (is_inference and result.diagnostics):
        yield _build_plot_question("plot-rival" if variant.has_reference_line else "plot", context)


def _build_interpretation_questions(context: RegressionContext) -> Iterator[Question]:
    variant, requested_names = context.variant, context.result.requested_names
    interpretations = {
        name: text
        for name, text in interpret_results(context).items()
        if not requested_names or name in requested_names
    }
    interpretations.pop("cause", None)
    fit: list[str] = [name for name in ("r", "spearman", "r2", "adj_r2", "s") if name in interpretations]
    constants = [name for name in interpretations if name.endswith(("b0", "curve_a"))]
    slopes = [name for name in interpretations if name not in fit + constants]
    if slopes and variant.degree <= 2:
        key = "bend" if variant.degree == 2 else "slopes" if slopes[1:] else "slope"
        key = (
            "constant"
            if slopes == ["curve_b"]
            else "log-slope"
            if variant.model_type == "logarithmic" and not variant.logged_variables
            else key
        )
        key = "given-slope" if variant.has_reference_line and key == "slope" else key
        yield _build_interpretation_question(key, slopes, interpretations, context)
    if constants and variant.has_intercept:
        key = (
            "constant"
            if variant.is_log_transformed("y")
            else "given-intercept"
            if variant.has_reference_line
            else "intercept"
        )
        yield _build_interpretation_question(key, constants, interpretations, context)
    if fit:
        yield _build_interpretation_question("fit", fit, interpretations, context)


def _build_interpretation_question(
    key: str, names: list[str], interpretations: dict[str, Text], context: RegressionContext
) -> Question:
    text = context.format_message(
        f"worksheet.interpret.{key}", symbols=context.messages.format_list(map(Name, names))
    )
    sentences = [Sentence(interpretations[name]) for name in names]
    return Question(text, writing_line_count=len(names) + 1, build_answer=lambda: sentences)
