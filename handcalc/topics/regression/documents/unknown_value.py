"""States the problem of --unknown, and the equation that solves it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from handcalc.core.blocks import Block, Sentence, Text
from handcalc.documents.records import Section
from handcalc.engine.formula import Formula
from handcalc.engine.rounding import to_exact_formula

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext


def _get_given_figure(context: RegressionContext) -> Formula:
    (given,) = context.model.problem.givens.values()
    return to_exact_formula(given.value)


def describe_unknown(context: RegressionContext) -> list[Text]:
    equation, data = context.variant.unknown, context.model.problem.data
    if not equation or not data:
        return []
    ((name, cells),) = data.symbolic_cells.items()
    return [
        context.format_message(
            "observations.unknown",
            variable=context.format_variable_name(name),
            values=context.messages.format_list(cell.replace("-", "−") for cell in cells),
            what=context.describe_quantity(equation.given_name),
            given=_get_given_figure(context),
        )
    ]


def build_unknown_section(
    section: Section, step_blocks: list[Block], context: RegressionContext
) -> Iterator[Block]:
    equation = context.variant.unknown
    assert equation
    line = context.messages.lay_out_math(
        f"{equation.given_name} = _left = _given", _left=equation.left_side, _given=_get_given_figure(context)
    )
    yield Sentence(context.format_message("observations.unknown-equation", equation=line))
    yield from step_blocks
