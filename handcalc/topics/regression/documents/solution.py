"""The worked solution: question, answer, numbered working, plots and meaning."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from handcalc.core.blocks import Block, Heading, Lines, Part, Plots, Sentence, Table, Text
from handcalc.core.messages import join_texts
from handcalc.core.name_resolution import split_index
from handcalc.documents.notes import build_remarks, format_row_numbers
from handcalc.documents.records import Section
from handcalc.documents.solution import build_requested_column_blocks, build_result_blocks
from handcalc.documents.step_lines import lay_out_step
from handcalc.engine.columns import Column
from handcalc.engine.layout_nodes import Number
from handcalc.engine.real import Real
from handcalc.engine.steps import Step
from handcalc.topics.regression import step_selection
from handcalc.topics.regression.documents import inference, levels, notes, observations, plots, significance
from handcalc.topics.regression.documents.decoding import lay_out_coding
from handcalc.topics.regression.documents.equations import (
    build_equation_blocks,
    format_x_on_y_form,
    lay_out_equation,
    lay_out_input_equation,
    lay_out_model,
)
from handcalc.topics.regression.documents.sections import is_inference_summarized
from handcalc.topics.regression.fitted_equation import FittedEquation, build_fitted_equation
from handcalc.topics.regression.rules.prediction import format_prediction_formula

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext

WARNING_NOTE_KINDS = ("curvature", "outlier")


def get_title(context: RegressionContext) -> str:
    model, variant = context.model, context.variant
    kind: str = variant.kind if variant.model_type == "linear" else variant.model_type
    if model.given_lines:
        kind = "two-lines" if len(model.given_lines.equations) == 2 else "given-line"
    if "b1" not in context.steps and not model.given_lines:
        kind = "ranks" if "spearman" in context.steps else "figures" if model.givens else kind
    return context.messages.format_plain(f"solution.title.{kind}")


def describe_problem(context: RegressionContext) -> list[Text]:
    model, variant, result = context.model, context.variant, context.result
    parameters: dict[str, object] = {
        "x": context.messages.format_list(map(context.format_variable_definition, variant.predictor_names)),
        "y": context.format_variable_definition("y"),
        "model": lay_out_model(format_prediction_formula(variant), context.notation),
        "count": model.observation_count,
    }
    if model.given_lines:
        parameters["lines"] = context.messages.format_list(
            map(lay_out_input_equation, model.problem.parsed_options["line"])
        )
        key = (
            "two-lines"
            if len(model.problem.parsed_options["line"]) == 2
            else "rival"
            if variant.has_reference_line
            else "given-line"
        )
        key = "coded-line" if variant.coded_variables and not variant.has_reference_line else key
    elif "spearman" in context.steps and "b1" not in context.steps:
        key = "ranked"
    elif result.requested_names or result.equation is None or "b1" in model.givens:
        key = "variables"
    elif model.problem.data:
        key = "fit-by-logs" if variant.is_log_transformed("y") else "fit"
    else:
        key = "fit-from-figures"
    sentences = [context.format_message(f"solution.question.{key}", **parameters)]
    if variant.coded_variables:
        codes = context.messages.format_list(
            lay_out_coding(variable, context) for variable in variant.coded_variables
        )
        key = "coded-data" if model.problem.data else "code"
        sentences.append(context.format_message(f"solution.question.{key}", codes=codes))
    return sentences + observations.describe_corrections(context)


def select_headline_steps(context: RegressionContext) -> list[Step]:
    """Return the steps that the answer box lists beside the equation."""
    result, steps = context.result, context.steps
    names = result.requested_names or [
        "r",
        "r2",
        "adj_r2" if context.variant.slope_count > 1 else "",
        "spearman",
    ]
    if not result.requested_names and context.variant.has_reference_line:
        names = ["sse", "ls_sse"]
    elif not result.requested_names and context.model.problem.data is None:
        extra_names = (
            ["mean_x", "mean_y", "sd_x", "sd_y"]
            if context.model.problem.parsed_options["line"]
            else ["s", "f", "t_r", "p_r"]
        )
        if steps.keys() & {"t_b1", "p_b1"} and context.variant.slope_count == 1:
            extra_names = ["s", "f", "t_b1", "p_b1", "b1_low", "b1_high"]
        slope = [] if result.equation else context.variant.coefficient_names
        names = [name for name in (*slope, *names, *extra_names) if name in steps and steps[name].rule]
    names = step_selection.add_decoded_names(names, context.variant)
    if not result.requested_names and "r" in context.model.givens:
        names.append("decoded_r")
    prediction_bases = ("pred", "pred_x", "pred_x_on_y")
    selected_steps = [
        steps[name]
        for name in dict.fromkeys(names)
        if name in steps and split_index(name)[0] not in prediction_bases
    ]
    return [step for step in selected_steps if isinstance(step.value, Real)]


def build_answer_blocks(context: RegressionContext) -> Iterator[Block]:
    result, variant, steps = context.result, context.variant, context.steps
    fit = step_selection.list_fit_names(variant)
    if variant.unknown and "unknown" not in result.requested_names:
        yield from build_result_blocks([steps["unknown"]], context, {})
    if result.equation and (not result.requested_names or set(fit[-2:]) <= set(result.requested_names)):
        yield from build_equation_blocks(result.equation, context)
    if {"a_xy", "b_xy"} <= set(result.requested_names) or (
        not result.requested_names and len(context.model.problem.parsed_options["line"]) == 2
    ):
        other = build_fitted_equation(context.model, result.calculation, format_x_on_y_form(context))
        yield from build_equation_blocks(other, context, "x_on_y") if other else ()
    message_keys = {name: "solution.answer.named" for name in steps if name.startswith("decoded_")}
    message_keys |= {
        name: "solution.answer.coded"
        for name in steps
        if step_selection.get_decoded_name(name, variant) != name
    }
    headline_steps = select_headline_steps(context)
    if variant.extra_levels:  # each whole interval is stated below, with its level
        whole_intervals = [
            interval
            for interval in context.model.sheet.intervals
            if {interval.low, interval.high} <= steps.keys()
        ]
        limit_names = {name for interval in whole_intervals for name in (interval.low, interval.high)}
        headline_steps = [step for step in headline_steps if step.name not in limit_names]
    yield from build_result_blocks(headline_steps, context, message_keys)
    for name in step_selection.list_prediction_names(variant):
        if name in steps:
            point = context.format_prediction_point(name.removeprefix("pred"))
            text = context.format_message(
                "solution.answer.pred", at=point, value=context.lay_out_result(steps[name])
            )
            yield Sentence(_flag_extrapolation(text, name, context))
    for kind in "pred_x", "pred_x_on_y":
        for name in filter(steps.__contains__, step_selection.list_inverse_prediction_names(variant, kind)):
            at_y = context.lay_out_result(steps[name.replace(kind, "at_y")])
            text = context.format_message(
                f"solution.answer.{kind}", at=at_y, value=context.lay_out_result(steps[name])
            )
            yield Sentence(_flag_extrapolation(text, name, context) if kind == "pred_x" else text)
    yield from significance.build_short_answers(context)
    yield from levels.build_level_answers(context)
    yield from observations.build_point_answers(context)
    yield from build_requested_column_blocks(context)
    yield from map(Sentence, inference.list_conclusions(context))
    if is_inference_summarized(result):
        yield from (Sentence(note.text) for note in notes.build_insignificance_notes(context))
    yield from build_remarks(context)
    if not result.requested_names and any(
        note.kind in WARNING_NOTE_KINDS for note in notes.build_diagnostic_notes(context)
    ):
        yield Sentence(context.format_message("solution.answer.take-care"))


def _flag_extrapolation(answer: Text, name: str, context: RegressionContext) -> Text:
    if notes.build_extrapolation_note(name, context).kind != "extrapolation":
        return answer
    return context.format_message("solution.answer.extrapolated", answer=answer)


def extend_working(
    sections: Sequence[Section], parts: Sequence[Part], context: RegressionContext
) -> Iterator[Block]:
    is_full_solution = not context.result.requested_names
    section_names = [section.name for section in sections]
    residual_indexes = [
        i for i, section_name in enumerate(section_names) if section_name.endswith("residuals")
    ]
    last_fit_index = residual_indexes[-1] if residual_indexes else len(sections) - 1
    inference_index = next(
        (
            i
            for i, section_name in enumerate(section_names)
            if section_name in ("variation", "variation-origin", "s") and i > last_fit_index
        ),
        None,
    )
    for index, part in enumerate(parts):
        if (
            index == inference_index
            and is_full_solution
            and step_selection.is_inference_requested(context.model)
            and "se_b1" in context.steps
        ):
            yield Heading(context.format_message("solution.heading.inference"))
            yield Sentence(context.format_message("inference.assumptions"))
        yield part
    if is_full_solution:
        yield from inference.build_summary_tables(context)
        yield from plots.build_given_line_plots(context)
    yield from _build_diagnostic_blocks(context)


def _build_diagnostic_blocks(context: RegressionContext) -> Iterator[Block]:
    diagnostic_notes = [
        note
        for note in notes.build_diagnostic_notes(context)
        if not context.result.requested_names or note.kind in WARNING_NOTE_KINDS
    ]
    reduced_fit = context.result.reduced_fit
    closing_plots = () if context.result.requested_names else tuple(plots.list_closing_plots(context))
    comparison_blocks = list(plots.build_comparison_plot(context))
    if len(closing_plots) == 1 and comparison_blocks:  # two plots share a row
        closing_plots += comparison_blocks.pop().plots
    if diagnostic_notes or reduced_fit or closing_plots:
        yield Heading(context.format_message("solution.heading.checks"))
    if closing_plots:
        yield Plots(closing_plots, is_aside=len(closing_plots) == 1 and bool(diagnostic_notes))
    if diagnostic_notes:
        yield Sentence(join_texts(note.text for note in diagnostic_notes))
    if reduced_fit is None:
        return
    rows, is_requested = (
        format_row_numbers(reduced_fit.excluded_rows, context),
        bool(context.model.problem.parsed_options["drop"]),
    )
    if not reduced_fit.steps:
        yield Sentence(context.format_message("solution.comparison.no-fit", rows=rows))
        return
    yield Sentence(
        context.format_message(f"solution.comparison.{'asked' if is_requested else 'unasked'}", rows=rows)
    )
    if is_requested:
        yield build_scalar_lines(reduced_fit.steps, context)
    yield build_comparison_table(rows, context)
    yield from comparison_blocks


def _format_comparison_header(name: str, context: RegressionContext) -> Text:
    if split_index(name)[0] != "pred":
        return (context.notation.lay_out_formula(name),)
    return context.format_message(
        "solution.table.prediction-at",
        symbol=context.notation.lay_out_formula("response"),
        at=context.format_prediction_point(name.removeprefix("pred")),
    )


def build_scalar_lines(steps: Iterable[Step], context: RegressionContext) -> Lines:
    """Return a line for each of `steps` that is computed and is not a column."""
    scalar_steps = (step for step in steps if step.rule and not isinstance(step.value, Column))
    return Lines(tuple(lay_out_step(step, context.notation) for step in scalar_steps))


def build_comparison_table(rows: Text, context: RegressionContext) -> Table:
    result, reduced_fit = context.result, context.result.reduced_fit
    assert reduced_fit
    full_calculation = result.calculation.copy()
    names = [
        "n",
        *([step_selection.get_decoded_name("r", context.variant)] if context.variant.kind == "line" else []),
        "r2",
        *step_selection.list_prediction_names(context.variant),
    ]
    for name in (*step_selection.list_fit_names(context.variant), "decoded_b0", "decoded_b1", *names):
        full_calculation.compute_step(name)

    def build_table_row(
        label: Text, equation: FittedEquation | None, steps: dict[str, Step]
    ) -> tuple[Text, ...]:
        fit = (lay_out_equation(equation, context.notation, use_prediction_digits=True),) if equation else ()
        undefined = context.format_message("solution.table.undefined")
        return (
            label,
            fit,
            *((Number(steps[name].display_value),) if name in steps else undefined for name in names),
        )

    head = (
        (),
        context.format_message("solution.table.equation"),
        *(_format_comparison_header(name, context) for name in names),
    )
    return Table(
        head,
        (
            build_table_row(
                context.format_message("solution.table.all-rows"),
                build_fitted_equation(context.model, full_calculation),
                full_calculation.steps,
            ),
            build_table_row(
                context.format_message("solution.table.without", rows=rows),
                reduced_fit.equation,
                reduced_fit.calculation.steps,
            ),
        ),
    )
