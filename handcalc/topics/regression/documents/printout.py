"""Prints given coefficients and their standard errors as a coefficient table."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from handcalc.core.blocks import Sentence, Table, Text
from handcalc.documents.problem_statement import lay_out_given, to_given_digits
from handcalc.engine.layout_nodes import Number

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext

PREFIX_BY_HEADING = {"b": "", "se": "se_", "t": "t_", "p": "p_"}


def build_partial_givens_table(context: RegressionContext) -> tuple[Table, set[str]] | None:
    """Return the table and the givens in it, or None unless every coefficient has two cells or more."""
    givens, variant = context.model.givens, context.variant
    names = {name.removeprefix("two_sided_"): name for name in givens}
    stated_names = {*names, *context.result.requested_names}
    prefixes = {
        heading: prefix
        for heading, prefix in PREFIX_BY_HEADING.items()
        if all(prefix + coefficient in stated_names for coefficient in variant.coefficient_names)
    }
    cell_names = {prefix + b for prefix in prefixes.values() for b in variant.coefficient_names}
    if "se" not in prefixes or "b" not in prefixes or not variant.has_intercept:
        return None
    table_names = {names[name] for name in cell_names & names.keys()}
    if len(table_names) < 2 or any(givens[name].decimal_exponent is None for name in table_names):
        return None

    def format_cell(name: str) -> Text:
        digits = to_given_digits(givens[names[name]]) if name in names else None
        return ("?",) if digits is None else (Number(digits),)

    def format_label(coefficient: str) -> Text:
        symbol = context.notation.lay_out_formula(coefficient)
        if coefficient == "b0":
            return context.format_message("printout.constant", symbol=symbol)
        if variant.degree > 1 or variant.model_type != "linear":
            return (symbol,)
        name = context.format_variable_name(variant.predictor_names[int(coefficient[1:]) - 1])
        return context.format_message("printout.predictor", name=name, symbol=symbol)

    header = [context.format_message(f"printout.heading.{key}") for key in ("term", *prefixes)]
    if "p" in prefixes and variant.two_sided_p_values:
        header[-1] = context.format_message("printout.heading.two-sided-p")
    rows = (
        (format_label(coefficient), *(format_cell(prefix + coefficient) for prefix in prefixes.values()))
        for coefficient in variant.coefficient_names
    )
    return Table(tuple(header), tuple(rows)), table_names


def describe_given_test(coefficient: str, context: RegressionContext) -> Iterator[Sentence]:
    """Yield the given t and p of `coefficient`, and the meaning of a p-value that is printed as 0.000."""
    givens = context.model.givens
    p_name = next((name for name in (f"p_{coefficient}", f"two_sided_p_{coefficient}") if name in givens), "")
    if not p_name:
        return
    values = [(lay_out_given(name, context),) for name in (f"t_{coefficient}", p_name) if name in givens]
    yield Sentence(context.format_message("printout.given-test", values=context.messages.format_list(values)))
    exponent = givens[p_name].decimal_exponent
    if givens[p_name].value == 0 and exponent:
        yield Sentence(context.format_message("printout.zero-p", bound=Decimal((0, (5,), exponent - 1))))
