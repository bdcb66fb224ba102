"""A typed line or coding, such as `ŷ = 1 + 3x`, `8x - 10y + 66 = 0` or `x = (g - 60)/4`."""

import re
import unicodedata
from fractions import Fraction
from typing import TypeAlias

from handcalc.engine.formula import Formula, FunctionCall, Name, NumberLiteral, iter_nodes
from handcalc.errors import InputError
from handcalc.inputs.expressions import parse_expression
from handcalc.inputs.limits import MAX_INPUT_COLUMNS, quote_text, validate_line_length
from handcalc.inputs.model import Equation
from handcalc.inputs.numbers import (
    DecimalSeparator,
    detect_decimal_separator,
    normalize_typography,
    parse_number,
)

_LinearCombination: TypeAlias = dict[str, Fraction]  # each letter's coefficient, and the constant under ""

_HAT_PATTERNS = (
    r"\\(?:wide)?hat ?\{([^{}]+)\}",
    r"\b(\w+?)[-_ ]hat\b",
    r"\b([a-z])hat\b",
    r"^\s*(?:predicted|estimated|fitted|hat) +(\w)",
    r"^\s*(\w+) ?[\^'′*](?=\s*=)",
    r"^\s*E ?\((\w+)\)(?=\s*=)",
    r"(\w)\u0302",
)


class _NotLinearError(Exception):
    pass


def parse_equation(
    text: str, decimal_separator: DecimalSeparator | None = None, option: str | None = "line"
) -> Equation:
    """The linear equation in the text. `decimal_separator` settles numbers like 1,234; errors belong to
    `option`.
    """
    text = text.strip()
    validate_line_length(text, option)
    sides = _strip_hats(text).split("=")
    if len(sides) != 2 or not all(side.strip() for side in sides):
        raise InputError(f"{quote_text(text)} needs two sides and one equals sign, like y = 1 + 3x.", option)
    left, right = (parse_expression(side, option) for side in sides)
    logarithms: dict[str, str] = {}
    if option == "line":
        left, right, logarithms = _extract_logarithms(left, right, text)
    if isinstance(right, Name) and not isinstance(left, Name):
        left, right = right, left
    leaves = [
        node.text for side in (left, right) for node in iter_nodes(side) if isinstance(node, NumberLiteral)
    ]
    decimal_separator = decimal_separator or detect_decimal_separator(leaves)
    values = {leaf: _parse_literal(leaf, decimal_separator, text, option) for leaf in leaves}
    try:
        first, terms = _collect_terms(left, values), _collect_terms(right, values)
    except _NotLinearError:
        raise InputError(
            f"{quote_text(text)} is not linear: each term must be a number, or a number times one letter, "
            "like y = 1 + 3x.",
            option,
        ) from None
    except ZeroDivisionError:
        raise InputError(f"{quote_text(text)} divides by zero.", option) from None

    subject = left.name if isinstance(left, Name) and left.name not in terms else None
    if subject is None:
        terms = _add_terms(first, _scale_terms(terms, Fraction(-1)))
    constant = terms.pop("", Fraction(0))
    if subject is None and not any(terms.values()):
        raise InputError(f"{quote_text(text)} has no variable: write a line like y = 1 + 3x.", option)
    if len(terms) - (subject is None) > MAX_INPUT_COLUMNS:
        raise InputError(f"{quote_text(text)} is over the limit of {MAX_INPUT_COLUMNS} predictors.", option)
    return Equation(text, subject, constant, terms, logarithms)


def _extract_logarithms(left: Formula, right: Formula, text: str) -> tuple[Formula, Formula, dict[str, str]]:
    """Replace ln(y) by y on both sides, unless a letter occurs both with and without a logarithm."""
    logarithms: dict[str, str] = {}
    plain_names = set()
    has_stated_base = bool(re.search(r"log_?\{?(?:10|₁₀)|\blg\b", text, re.IGNORECASE))

    def strip_logarithms(tree: Formula) -> Formula:
        match tree:
            case FunctionCall("ln" | "log10" as function, (Name() as operand,)):
                logarithms[operand.name] = function if function == "ln" or has_stated_base else "log"
                return operand
            case FunctionCall(function, arguments):
                return FunctionCall(function, tuple(map(strip_logarithms, arguments)))
            case Name(name):
                plain_names.add(name)
        return tree

    stripped_left, stripped_right = strip_logarithms(left), strip_logarithms(right)
    if not plain_names.isdisjoint(logarithms):
        return left, right, {}
    return stripped_left, stripped_right, logarithms


def _strip_hats(text: str) -> str:
    text = (
        unicodedata.normalize("NFC", normalize_typography(text))
        .replace("ŷ", "y")
        .replace("Ŷ", "Y")
        .removesuffix(".")
    )
    text = re.sub(r"^f ?\(\w\)(?=\s*=)", "y", re.sub("==|≈", "=", text))
    text = re.sub(r"\blg\b|\blog_(?:10|\{10\})", "log10 ", text)
    for hat in _HAT_PATTERNS:
        text = re.sub(hat, r"\1", text, flags=re.IGNORECASE)
    return text


def _parse_literal(
    leaf: str, decimal_separator: DecimalSeparator | None, text: str, option: str | None
) -> Fraction:
    number = parse_number(leaf, decimal_separator, f" in {quote_text(text)}", option)
    if number.unit == "%":
        raise InputError(f"{quote_text(text)} has a percent sign: write {leaf} as a plain number.", option)
    return number.value


def _collect_terms(tree: Formula, values: dict[str, Fraction]) -> _LinearCombination:
    match tree:
        case NumberLiteral(text=text):
            return {"": values[text]}
        case Name(text):
            return {text: Fraction(1)}
        case FunctionCall("neg", (operand,)):
            return _scale_terms(_collect_terms(operand, values), Fraction(-1))
        case FunctionCall(operator, (left, right)):
            first, second = _collect_terms(left, values), _collect_terms(right, values)
            if operator in "+-":
                return _add_terms(first, second if operator == "+" else _scale_terms(second, Fraction(-1)))
            if operator == "*" and first.keys() == {""}:
                return _scale_terms(second, first[""])
            if second.keys() == {""}:
                if operator != "^":
                    return _scale_terms(first, second[""] if operator == "*" else 1 / second[""])
                # With a decimal comma, 2^999.999 is far larger than the parser's estimate.
                if first.keys() == {""} and second[""].denominator == 1 and abs(second[""]) < 1000:
                    return {"": first[""] ** second[""].numerator}
    raise _NotLinearError


def _scale_terms(terms: _LinearCombination, factor: Fraction) -> _LinearCombination:
    return {letter: coefficient * factor for letter, coefficient in terms.items()}


def _add_terms(first: _LinearCombination, second: _LinearCombination) -> _LinearCombination:
    return first | {letter: first.get(letter, 0) + coefficient for letter, coefficient in second.items()}
