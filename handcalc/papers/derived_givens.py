"""The givens of a part that follow from earlier values, as in `given = { mu = "2*{mu}" }`."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from handcalc.checking.parsing.answer_parser import resolve_expression
from handcalc.documents.context import DocumentContext
from handcalc.documents.step_lines import build_relation
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.formula import Formula, FunctionCall, NumberLiteral
from handcalc.engine.layout import format_calculator_syntax
from handcalc.engine.layout_nodes import LayoutNode, Number, build_row
from handcalc.engine.real import Real
from handcalc.engine.rounding import round_and_trim
from handcalc.errors import InputError
from handcalc.inputs.expressions import parse_expression
from handcalc.inputs.limits import quote_text
from handcalc.inputs.value_lists import split_givens
from handcalc.papers.placeholders import find_quantity_value

DERIVED_FIGURES = 6
_OPERAND = re.compile(r"\{([^{}]+)\}")


class Derivation(NamedTuple):
    label: str
    formula: Formula  # with the values as the solution prints them
    value: Decimal
    is_exact: bool

    def lay_out(self, context: DocumentContext) -> LayoutNode:
        lay_out = context.notation.lay_out_formula
        symbol = lay_out(context.model.name_index.resolve_name(self.label) or self.label)
        working = (
            (build_relation(True), lay_out(self.formula)) if isinstance(self.formula, FunctionCall) else ()
        )
        return build_row(symbol, *working, build_relation(self.is_exact), Number(self.value))


def is_derived(text: object) -> bool:
    return bool(_OPERAND.search(str(text)))


def resolve_givens(
    options: Mapping[str, Any], contexts: Sequence[DocumentContext]
) -> tuple[dict[str, Any], list[Derivation]]:
    """Return `options` with numbers for the derived givens. Each name is sought in `contexts`, in order."""
    pairs = split_givens(options.get("given", []))
    derivations = {
        label: _derive_value(label, str(text), contexts) for label, text in pairs if is_derived(text)
    }
    if not derivations:
        return dict(options), []
    givens = [
        {label: f"{derivations[label].value:f}" if label in derivations else text} for label, text in pairs
    ]
    return {**options, "given": givens}, list(derivations.values())


def _derive_value(label: str, text: str, contexts: Sequence[DocumentContext]) -> Derivation:
    def format_operand(match: re.Match[str]) -> str:
        value = next(filter(None, (find_quantity_value(match[1], context) for context in contexts)), None)
        if value is None:
            raise InputError(f"{quote_text(match[0])} has no value before this part.", "given")
        is_plain = isinstance(value, NumberLiteral) and value.value >= 0
        return format_calculator_syntax(value) if is_plain else f"({format_calculator_syntax(value)})"

    try:
        formula = resolve_expression(parse_expression(_OPERAND.sub(format_operand, text), "given"), "point")
    except LookupError:
        raise InputError(f"In {quote_text(text)}, put each name in braces.", "given") from None
    value = evaluate_or_none(formula, {})
    if not isinstance(value, Real):
        raise InputError(f"{quote_text(text)} has no value for these numbers.", "given")
    digits = round_and_trim(value, value.get_leading_exponent() + 1 - DERIVED_FIGURES)
    return Derivation(label, formula, digits, Real.from_number(digits) == value)
