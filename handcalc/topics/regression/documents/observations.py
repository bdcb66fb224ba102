"""The wording about single observations: --point, corrected sums, the largest residual and influence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from handcalc.core.blocks import Block, Sentence, Text
from handcalc.core.name_resolution import list_index_suffixes
from handcalc.documents.notes import format_row_numbers
from handcalc.documents.records import Section
from handcalc.engine.layout_nodes import Brackets, LayoutNode, Word, build_row
from handcalc.engine.real import ONE, Real
from handcalc.engine.rounding import to_exact_formula
from handcalc.engine.steps import Step

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext

HIGH_LEVERAGE_FACTOR = 2  # times the mean leverage


def format_points(points: Sequence[Sequence[Fraction]], context: RegressionContext) -> Text:
    """Return a phrase such as "(6, 14) and (8, 6)"."""
    separator = Word("; " if context.style.decimal_comma else ", ")

    def lay_out_point(point: Sequence[Fraction]) -> LayoutNode:
        numbers = (context.notation.lay_out_formula(to_exact_formula(value)) for value in point)
        return Brackets(build_row(*[node for number in numbers for node in (separator, number)][1:]))

    return context.messages.format_list(map(lay_out_point, points))


def format_observed_point(name: str, context: RegressionContext) -> Text:
    """Return the --point to which the quantity `name` belongs."""
    suffix = "".join(name.partition("[")[1:])
    index = list_index_suffixes(context.variant.point_count).index(suffix)
    return format_points([context.model.problem.parsed_options["point"][index]], context)


def describe_corrections(context: RegressionContext) -> list[Text]:
    removed, added = context.variant.removed_points, context.variant.added_points
    points_by_role = {role: points for role, points in (("removed", removed), ("added", added)) if points}
    if not points_by_role:
        return []
    parameters = {role: format_points(points, context) for role, points in points_by_role.items()}
    return [context.format_message(f"observations.correction.{'-'.join(parameters)}", **parameters)]


def describe_residual(step: Step, context: RegressionContext) -> Text:
    key = ("below", "on", "above")[step.number.sign + 1]
    amount = context.format_amount(step, "y", is_change=True)
    return context.format_message(f"observations.position.{key}", amount=amount)


def build_point_answers(context: RegressionContext) -> Iterator[Block]:
    for name, step in context.steps.items():
        if name.startswith("point_residual") and name not in context.result.requested_names:
            what, value = context.describe_quantity(name), context.lay_out_result(step)
            yield Sentence(context.format_message("solution.answer.named", what=what, value=value))
        elif name in ("row_leverage", "cooks_d") and name in context.result.requested_names:
            yield from _list_influential_rows(step, context)
    if "largest_residual" in context.steps:
        yield Sentence(_locate_largest_residual(context))


def build_point_section(section: Section, blocks: list[Block], context: RegressionContext) -> Iterator[Block]:
    yield from blocks
    if section.steps[-1].name.startswith("point_residual"):
        yield Sentence(describe_residual(section.steps[-1], context))


def _locate_largest_residual(context: RegressionContext) -> Text:
    (residuals,) = context.steps["largest_residual"].inputs.values()
    sizes = [abs(numerator) for numerator in residuals.column.numerators]
    largest_size = max(sizes)
    if not largest_size:
        return context.format_message("observations.largest.none")
    rows = [row for row, size in enumerate(sizes, 1) if size == largest_size]
    key = "tied" if len(rows) > 1 else "one"
    return context.format_message(f"observations.largest.{key}", rows=format_row_numbers(rows, context))


def build_largest_residual_section(
    section: Section, blocks: list[Block], context: RegressionContext
) -> Iterator[Block]:
    yield from blocks
    yield Sentence(_locate_largest_residual(context))


def build_influence_section(
    section: Section, blocks: list[Block], context: RegressionContext
) -> Iterator[Block]:
    yield from blocks
    yield from _list_influential_rows(section.steps[-1], context)


def _list_influential_rows(step: Step, context: RegressionContext) -> Iterator[Block]:
    """Yield which rows exceed the customary threshold of the leverage or Cook's distance in `step`."""
    if step.name in context.result.cell_rows:
        return
    key, threshold = "cooks", ONE
    if step.name == "row_leverage":
        key = "leverage"
        sample_size = context.result.calculation.copy().compute_number("n")
        assert sample_size
        threshold = Real.from_number(HIGH_LEVERAGE_FACTOR * len(context.variant.terms)) / sample_size
    rows = [row for row, value in enumerate(step.column, 1) if value > threshold]
    yield Sentence(
        context.format_message(
            f"observations.{key}.{'some' if rows else 'none'}",
            rows=format_row_numbers(rows, context) if rows else (),
            threshold=to_exact_formula(threshold),
        )
    )


def interpret_residual_sd(context: RegressionContext) -> Iterator[tuple[str, Text]]:
    """Yield the meaning of s, if it is given or requested."""
    if "s" in context.steps and "s" in (*context.result.requested_names, *context.model.givens):
        step, variant = context.steps["s"], context.variant
        parameters: dict[str, object] = {"amount": context.format_amount(step, "y", is_change=True)}
        if variant.is_log_transformed("y") or "y" in variant.coded_variables:
            symbol = context.notation.lay_out_formula(variant.get_fitted_column_name("y"))
            parameters = {"amount": step.display_value, "y": (symbol,)}
        yield (
            "s",
            context.format_message(
                "observations.typical-error", value=context.lay_out_result(step), **parameters
            ),
        )
