"""Regression's model answers and final answers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from handcalc.core.blocks import Block, Box, Sentence, Text
from handcalc.core.messages import join_texts
from handcalc.documents.answer_key import collect_step_values
from handcalc.documents.notes import format_row_numbers
from handcalc.documents.records import Question
from handcalc.topics.regression import step_selection
from handcalc.topics.regression.documents import notes, plots
from handcalc.topics.regression.documents.equations import lay_out_equation
from handcalc.topics.regression.documents.solution import (
    WARNING_NOTE_KINDS,
    build_comparison_table,
    build_scalar_lines,
    select_headline_steps,
)

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext


def build_reduced_fit_blocks(context: RegressionContext) -> Iterator[Block]:
    reduced_fit = context.result.reduced_fit
    assert reduced_fit
    rows = format_row_numbers(reduced_fit.excluded_rows, context)
    if not reduced_fit.steps:
        yield Sentence(context.format_message("solution.comparison.no-fit", rows=rows))
        return
    yield build_scalar_lines(reduced_fit.steps, context)
    yield build_comparison_table(rows, context)
    yield from plots.build_comparison_plot(context)


def collect_final_answers(context: RegressionContext) -> dict[Text, Text]:
    variant, equation = context.variant, context.result.equation
    answers: dict[Text, Text] = {}
    if equation:
        answers[context.format_message("solution.table.equation")] = (
            lay_out_equation(equation, context.notation, use_prediction_digits=True),
        )
    names = [
        step.name
        for step in select_headline_steps(context)
        if not (equation and step.name in variant.coefficient_names)
    ]
    if not context.result.requested_names:
        names.append("sse")
    names += (
        step_selection.list_prediction_names(variant)
        + step_selection.list_point_residual_names(variant)
        + step_selection.list_inverse_prediction_names(variant)
        + step_selection.list_inverse_prediction_names(variant, "pred_x_on_y")
    )
    return answers | collect_step_values(names, context)


def build_plot_answer(context: RegressionContext) -> Iterator[Block]:
    yield from plots.build_fit_plots(context)
    if diagnostics := join_texts(note.text for note in notes.build_diagnostic_notes(context)):
        yield Sentence(diagnostics)


def build_warning_boxes(questions: Sequence[Question], context: RegressionContext) -> Iterator[Block]:
    """Yield a box for each warning, unless the answer to the plot question already contains them."""
    if not any(question.scaffold_blocks for question in questions):
        for note in notes.build_diagnostic_notes(context):
            if note.kind in WARNING_NOTE_KINDS:
                yield Box("caution", (Sentence(note.text),))
