"""Parses the right side of a line of work: `6.4`, `87%`, `67/16`, `147.1/23 = 6.4 kg` or `< 0.001`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal

from handcalc.checking.parsing.hooks import get_parsing_hooks
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.core.formula_sheet import FormulaSheet
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.formula import Formula, FunctionCall, Name, NumberLiteral
from handcalc.engine.real import ZERO, Real
from handcalc.engine.rounding import get_decimal_exponent
from handcalc.errors import InputError
from handcalc.inputs.expressions import parse_decimal, parse_expression
from handcalc.inputs.limits import MAX_LINE_LENGTH, quote_text
from handcalc.inputs.model import ParsedNumber
from handcalc.inputs.numbers import SUPERSCRIPTS, DecimalSeparator, list_interpretations, normalize_typography

EQUALS_SIGN = re.compile("[=≈≃≅]+")
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
_BOTH_SIGNS = re.compile(r"(^|[=≈≃≅])\s*(?:±|\+/?[-−])\s*")
_COMPARISON = re.compile(r"(?<=\d) ?[<>≤≥] ?(?:[-−]?[\d.,]+|α|alpha)\.?$")  # t = 2.28 < 2.776
_P_VALUE_LABEL = r"(?:p(?:[- ]?value)?)"
_BOUND = re.compile(rf"\s*{_P_VALUE_LABEL}?\s*([<>≤≥])=?(.*)", re.DOTALL | re.IGNORECASE)
_LIMIT = r"\s*(\d*[.,]?\d+ ?%?)\s*"
_RANGES = (  # groups 1 and 2 are the lower and the upper limit
    rf"{_LIMIT}[<≤]=?\s*{_P_VALUE_LABEL}\s*[<≤]=?{_LIMIT}",
    rf"\s*(?:{_P_VALUE_LABEL} (?:is |lies )?)?between{_LIMIT}and{_LIMIT}",
    rf"{_LIMIT}(?:to|–){_LIMIT}",
)
_DESCENDING_RANGE = rf"{_LIMIT}[>≥]=?\s*{_P_VALUE_LABEL}\s*[>≥]=?{_LIMIT}"
_APPROXIMATION_MARKER = re.compile(
    r"^(?:~|about|approx(?:imately)?\.?)\s*|(?:\.\.\.|…|[,;]|(?<=\.\d)\.|(?<=\d\d)\.)$"
)
ACCURACY_SUFFIX = re.compile(
    r"\s*\(?(?:to )?\b\d+ ?(?:d\.?p|s\.?f|sig(?:\.|nificant)? ?fig\w*|decimal\w*(?: places?)?)\.?\)?$"
)
_SMALL_NUMBER = re.compile(  # a p-value's exponent may be below the limit for data
    r"(\d(?:\.\d{1,20})?)(?:[eE]| ?[×x*·] ?10\^?)[-−⁻]([0-9]{3}|[⁰¹²³⁴-⁹]{3})"
)
_UNIT = re.compile(r"(?<=[\d%])\s*(?:\(|°|(?<=\s)|(?=[^\W\d]{2}))[^\W\d](?:[^\W\d]|[ /.$£€%°()²³])*$")


def _select_nearest_interpretation(
    numbers: Sequence[ParsedNumber], expected: Real, text: str
) -> ParsedNumber:
    """Select by ratio for `24,327`, but by difference for `7.840`, since a point seldom marks thousands."""
    if len(numbers) == 1:
        return numbers[0]

    def compute_distance(number: ParsedNumber) -> Real:
        magnitude, expected_magnitude = abs(Real.from_number(number.value)), abs(expected)
        if not expected or "," not in text:
            return abs(magnitude - expected_magnitude)
        return max(magnitude / expected_magnitude, expected_magnitude / magnitude)

    return min(numbers, key=compute_distance)


def _parse_plain_number(
    name: str, text: str, expected: Real, reference: ReferenceSolution
) -> SubmittedValue | None:
    """Return None unless `text` is one number, with an optional unit."""
    spec, decimal_separator = reference.model.sheet.get_quantity(name), get_decimal_separator(reference)
    if spec.role == "p-value" and (small := _SMALL_NUMBER.fullmatch(text.strip())):
        value = Decimal(f"{small[1]}e-{small[2].translate(SUPERSCRIPTS)}")
        return SubmittedValue(name, Real.from_number(value), get_decimal_exponent(value), text.strip())
    number_text = text
    numbers = list_interpretations(text, decimal_separator)
    if not numbers:
        number_text = ACCURACY_SUFFIX.sub("", normalize_typography(text).strip())
        number_text = _UNIT.sub("", _APPROXIMATION_MARKER.sub("", number_text))
        if spec.role == "critical-value":
            number_text = number_text.removeprefix("±").removeprefix("+/-")
        numbers = list_interpretations(number_text, decimal_separator)
    if not numbers:
        return None
    if numbers[0].unit == "%" and spec.accepts_percent:
        numbers = tuple(
            ParsedNumber(
                number.value / 100, None if number.decimal_exponent is None else number.decimal_exponent - 2
            )
            for number in numbers
        )
    number = _select_nearest_interpretation(numbers, expected, text)
    return SubmittedValue(
        name, Real.from_number(number.value), number.decimal_exponent, str(number_text).strip()
    )


def get_decimal_separator(reference: ReferenceSolution) -> DecimalSeparator | None:
    return reference.model.problem.options.get("decimal_mark")


def resolve_expression(
    tree: Formula,
    decimal_separator: DecimalSeparator | None,
    resolve_symbol: Callable[[str], Formula] | None = None,
) -> Formula:
    """Convert the literals of `tree` to decimals. Without `resolve_symbol`, a name raises LookupError."""
    match tree:
        case NumberLiteral(text=text):
            return NumberLiteral(parse_decimal(text, decimal_separator))
        case Name(name) if resolve_symbol:
            return resolve_symbol(name)
        case FunctionCall("^", (Name("e"), exponent)):
            return FunctionCall("exp", (resolve_expression(exponent, decimal_separator, resolve_symbol),))
        case FunctionCall(function, arguments):
            return FunctionCall(
                function,
                tuple(resolve_expression(part, decimal_separator, resolve_symbol) for part in arguments),
            )
    raise LookupError(tree)


def _parse_arithmetic(
    name: str, text: str, target: Real, reference: ReferenceSolution
) -> tuple[Formula, Real | None] | None:
    """Return the interpretation of `text` nearest to `target`, with its value; None if it contains names."""
    separator = get_decimal_separator(reference)
    separators: tuple[DecimalSeparator, ...] = (separator,) if separator else ("point", "comma")
    try:
        tree = parse_expression(text, "work")
        formulas = dict.fromkeys(resolve_expression(tree, candidate) for candidate in separators)
    except LookupError:
        return None
    except InputError as error:
        raise InputError(f"For {name}, {error}", "work") from None
    return min(
        ((formula, evaluate_or_none(formula, {})) for formula in formulas),
        key=lambda pair: Decimal("inf") if pair[1] is None else abs(pair[1] - target).to_decimal(),
    )


def split_range(text: str) -> list[str]:
    """Split a two-sided bound on a p-value, `0.01 < p < 0.02`, into `> 0.01` and `< 0.02`; else return []."""
    if len(text) > MAX_LINE_LENGTH:
        return []
    text = " ".join(text.split()).removesuffix(".")
    descending = re.fullmatch(_DESCENDING_RANGE, text, re.IGNORECASE)
    match = descending or next(
        filter(None, (re.fullmatch(pattern, text, re.IGNORECASE) for pattern in _RANGES)), None
    )
    if match is None:
        return []
    lower, upper = (match[2], match[1]) if descending else (match[1], match[2])
    bounds = [f"> {lower}", f"< {upper}"]
    # Every p-value lies between 0 and 1, so those limits claim nothing.
    return [bound for bound in bounds if not re.fullmatch(r"(?:> 0|< 1)(?:[.,]0+)? ?", bound)] or bounds


def _is_compared_in_test(name: str, sheet: FormulaSheet) -> bool:
    """Return whether a comparison may follow the value of `name`, as in `t = 2.28 < 2.776`."""
    spec = sheet.get_quantity(name)
    return (
        spec.role in ("p-value", "critical-value")
        or spec.domain == "correlation"
        or any(test.statistic == name for test in sheet.tests)
    )


def parse_answer(name: str, text: str, expected: Real, reference: ReferenceSolution) -> SubmittedValue:
    """Parse `text` as the value of `name`. `expected` only disambiguates its separators."""
    if len(text) > MAX_LINE_LENGTH:
        raise InputError(f"The value of {name} is over the limit of {MAX_LINE_LENGTH:,} characters.", "work")
    if error := SPREADSHEET_ERROR.search(text):
        raise InputError(
            f"{error[0]}, written for {name}, is a spreadsheet error: correct its formula.", "work"
        )
    if _BOTH_SIGNS.search(text) and name in get_parsing_hooks(reference).signed_root_names:
        signed_text = _BOTH_SIGNS.sub(r"\1-" if expected < ZERO else r"\1", text)
        root = parse_answer(name, signed_text, expected, reference)
        return replace(root, remark="both-signs") if _BOTH_SIGNS.search(EQUALS_SIGN.split(text)[-1]) else root
    sheet = reference.model.sheet
    if _is_compared_in_test(name, sheet):
        text = _COMPARISON.sub("", text)
    if sheet.get_quantity(name).role == "p-value" and (bound := _BOUND.fullmatch(text)):
        limit = _parse_plain_number(name, bound[2].strip(), expected, reference)
        if limit is not None:
            relation = "<" if bound[1] in "<≤" else ">"
            return replace(limit, relation=relation, text=f"{relation} {limit.text}")
    *steps, result_text = (
        [part.strip() for part in EQUALS_SIGN.split(text)] if EQUALS_SIGN.search(text) else [text]
    )
    submitted = _parse_result(name, result_text, expected, reference)
    for step in filter(None, steps):  # the first numeric step is the nearest to the formula
        if re.search(r"[^\W\d]|[∑̄]", re.sub(r"(?i)sqrt|ln|log|exp|abs|\b[xe]\b|(?<=\d)[xe]|[²³]", "", step)):
            continue
        arithmetic = _parse_arithmetic(name, step, submitted.value, reference)
        if arithmetic and not list_interpretations(step.replace("/", "|")):
            return replace(submitted, arithmetic=arithmetic[0])
    return submitted


def _parse_result(name: str, text: str, expected: Real, reference: ReferenceSolution) -> SubmittedValue:
    """Parse the text after the last equals sign: a number, or arithmetic that is evaluated exactly."""
    submitted = _parse_plain_number(name, text, expected, reference)
    if submitted is None and "±" in text[1:]:
        advice = "name the interval, as in CI = 6.4 ± 2.5, or give the standard error on its own line"
        raise InputError(
            f"In {quote_text(text)}, written for {name}, ± could mean two things: {advice}.", "work"
        )
    if submitted is not None and not (
        submitted.decimal_exponent is None
        and re.fullmatch(r"-?\d+ ?/ ?\d+", normalize_typography(submitted.text))
    ):
        return submitted
    arithmetic = _parse_arithmetic(name, submitted.text if submitted else text, expected, reference)
    if arithmetic is None or arithmetic[1] is None:
        cause = "is not a number" if arithmetic is None else "divides by zero or takes a negative root"
        raise InputError(
            f"{quote_text(text)}, written for {name}, {cause}: write it like 6.4 or 147.1/23.", "work"
        )
    return SubmittedValue(name, arithmetic[1], None, text, arithmetic=arithmetic[0])
