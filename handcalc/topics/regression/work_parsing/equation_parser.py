"""Parses an equation, such as `ŷ = 55.8 + 6.4x` or `y = 2.1 × 1.5^x`, as its coefficients."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import replace

from handcalc.checking.parsing.answer_parser import ACCURACY_SUFFIX, EQUALS_SIGN, parse_answer
from handcalc.checking.parsing.name_matching import compute_relative_distance
from handcalc.checking.parsing.spellings import replace_variable_labels
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.layout import format_calculator_syntax
from handcalc.engine.real import ZERO, Real
from handcalc.engine.rounding import get_decimal_exponent, to_exact_decimal, to_exact_formula
from handcalc.errors import InputError
from handcalc.inputs.equations import parse_equation
from handcalc.inputs.expressions import parse_expression
from handcalc.inputs.limits import quote_text
from handcalc.topics.regression.input_equations import get_variable_weights
from handcalc.topics.regression.work_parsing.equation_terms import (
    extract_curve_coefficients,
    extract_linear_coefficients,
    iter_terms,
)
from handcalc.topics.regression.work_parsing.name_disambiguation import X_ON_Y_NAMES, get_requested_names
from handcalc.topics.regression.work_parsing.name_matching import get_model
from handcalc.topics.regression.work_parsing.symbols import normalize_symbols

EQUATION_LABEL = re.compile(
    r"(?:(?:least[- ]squares|regression|fitted|best[- ]fit|decoded)[ _])*(?:line|equation|curve|model)"
    r"(?: of (?:the )?(?:least[- ]squares |regression |fitted )*(?:line|curve|best fit|regression))*"
    r"(?: (?:of |for )?(?:y on x|x on y))?"
    r"|(?:regression (?:of )?)?(?:y[- ]on[- ]x|x[- ]on[- ]y)(?: regression)?(?: line| equation)?",
    re.IGNORECASE,
)
_SHIFT = re.compile(r"^\((?=.*\d ?\)$)| ?[-+−–] ?[\d.,]+ ?\)?$")  # what surrounds the x of (x − 36)
_SHIFTED_VARIABLE = re.compile(r"\( ?([^\W\d_]) ?([-+−–]) ?(\d+(?:[.,]\d+)?) ?\)")
_SUBJECT = re.compile(
    r"(?:predicted |fitted )?(?:(ln|log\w*) ?)?\(?([^\W\d_])[\u0302^']?(?:[-_ ]?hat)?\)?", re.I
)


def is_equation(name: str, text: str, reference: ReferenceSolution) -> bool:
    """Return whether `name = text` is an equation; `ŷ = 55.8 + 6.4 × 4.5` is a prediction."""
    if EQUATION_LABEL.fullmatch(name):
        return True
    if not any(map(str.isalpha, text)) and not re.search(r"[-+−]", name):
        return False
    right_side = _normalize_function_spacing(replace_variable_labels(EQUALS_SIGN.split(text)[-1], reference))
    original_letters = get_model(reference).notation.original_letters
    letters = "|".join({"x", "y", *(letter[0] for letter in original_letters)})
    has_variable = rf"(?<![^\W\d_])(?:{letters})(?:_?\d|[₁-₉²³])?(?![^\W\d_])(?! *[\d(])"
    if _is_linear_in_variables(f"{name} = {right_side}", reference):
        return True
    if re.search(r"\d", name) and re.search(has_variable, name, re.I) and re.search(r"[-+−] *\d", name):
        return True  # 8x − 10y + 66 = 0, perhaps mistyped
    subject = _match_subject(name, reference)
    return subject is not None and bool(
        re.search(has_variable, right_side, re.I) and re.search(r"\d", right_side)
    )


def _is_linear_in_variables(text: str, reference: ReferenceSolution) -> bool:
    """Return whether `text` is a linear equation in both variables, such as `10y = 8x + 66`."""
    if (
        get_model(reference).variant.kind != "line"
        or get_model(reference).variant.model_type != "linear"
        or not re.search(r"\d", text)
    ):
        return False
    with suppress(InputError):
        return _parse_weights(text, reference)[0].keys() == {
            letter.lower() for letter in get_model(reference).notation.letters
        }
    return False


def _parse_weights(text: str, reference: ReferenceSolution) -> tuple[dict[str, Real], Real]:
    """Return each letter's weight and the constant of `text`, written as Σ weight·letter + constant = 0."""
    equation = parse_equation(text, reference.model.problem.options.get("decimal_mark"), "work")
    by_letter = {
        letter.lower(): Real.from_number(value) for letter, value in get_variable_weights(equation).items()
    }
    return by_letter, Real.from_number(equation.constant)


def _normalize_function_spacing(text: str) -> str:
    return re.sub(r"(ln|log)(?=x\b)", r"\1 ", text).replace("ˣ", "^x")


def _match_subject(text: str, reference: ReferenceSolution) -> re.Match[str] | None:
    """Match the left side of an equation; `Score` also matches the column `Test score`."""
    if (
        text.casefold().removeprefix("predicted ").strip()
        in reference.model.labels["y"].name.casefold().split()
    ):
        text = "y"
    return _SUBJECT.fullmatch(
        unicodedata.normalize("NFD", normalize_symbols(replace_variable_labels(text, reference)))
    )


def parse_submitted_equation(name: str, text: str, reference: ReferenceSolution) -> list[SubmittedValue]:
    """Parse an equation as coefficients. If it may be either regression line, the nearer one is meant."""
    sides = [
        _normalize_function_spacing(replace_variable_labels(side, reference))
        for side in EQUALS_SIGN.split(text)
    ]
    left = (sides[0] if sides[1:] else "y") if EQUATION_LABEL.fullmatch(name) else name
    right = re.sub(r"(?<=\d) x *$", "x", ACCURACY_SUFFIX.sub("", sides[-1]).strip().rstrip(".$"))
    candidates, errors = [], []
    for response in _list_responses(name, left, reference):
        try:
            candidates.append(_parse_coefficients(name, left, right, response, reference))
        except InputError as error:
            errors.append(error)
    if not candidates:
        raise errors[0]
    return min(
        candidates, key=lambda submitted_values: compute_relative_distance(submitted_values, reference)
    )


def _list_responses(name: str, left: str, reference: ReferenceSolution) -> list[str]:
    """Return the variables that an equation may predict: y for the line of y on x, x for that of x on y."""
    if get_model(reference).variant.kind != "line":
        return ["y"]
    if label := re.search(r"\b([xy])[- ]on[- ][xy]\b", name, re.IGNORECASE):
        return [label[1].lower()]
    is_x_on_y_requested = bool(get_requested_names(reference) & X_ON_Y_NAMES)
    subject = _match_subject(_SHIFT.sub("", left.strip()), reference)
    if subject is None:
        return ["y", "x"]
    if subject[2].lower() not in ("x", get_model(reference).notation.letters[0].lower()):
        return (
            ["y", "x"]
            if is_x_on_y_requested and len(reference.model.problem.parsed_options["line"]) < 2
            else ["y"]
        )
    # To find x from y, the line of y on x may be solved for x, unless the other line is asked for.
    return (
        ["x", "y"]
        if get_model(reference).variant.inverse_prediction_count and not is_x_on_y_requested
        else ["x"]
    )


def _parse_coefficients(
    name: str, left: str, right: str, response: str, reference: ReferenceSolution
) -> list[SubmittedValue]:
    variant = get_model(reference).variant
    subject, terms = _match_subject(left, reference), list(iter_terms(parse_expression(right, "work")))
    if subject and variant.kind == "line":
        is_solved_for_x = subject[2].lower() in ("x", get_model(reference).notation.letters[0].lower())
        subject = subject if is_solved_for_x == (response == "x") else None
    names = {index: f"{variant.coefficient_prefix}b{index}" for index in variant.terms}
    if response == "x":
        names = {0: "a_xy", 1: "b_xy"}
    elif variant.coded_variables and not _is_in_coded_units(f"{left} {right}", reference):
        names = {index: f"decoded_b{index}" for index in names}
    elif variant.has_reference_line and not name.lower().startswith("given"):
        names = {index: f"b{index}" for index in names}

    texts = (
        extract_curve_coefficients(terms, reference)
        if subject and not subject[1] and variant.is_log_transformed("y")
        else None
    )
    omitted_name = remarked_name = None
    if texts is None and subject and (numbered := extract_linear_coefficients(terms, reference)):
        texts = {names[index]: numbered.get(index, "0") for index in names}
        omitted_name = None if 0 in numbered else names.get(0)
        if not EQUATION_LABEL.fullmatch(name) or left != "y":
            remarked_name = names.get(1) if _omits_logarithm(left, right, reference) else None
        elif _omits_logarithm("", right, reference):  # `left` may be the default, not the student's text
            remarked_name = names.get(1)
    if texts is not None:
        coefficients = [
            replace(
                parse_answer(
                    coefficient_name, coefficient_text, reference.get_number(coefficient_name), reference
                ),
                error_id="intercept-left-out" if coefficient_name == omitted_name else "",
            )
            for coefficient_name, coefficient_text in texts.items()
        ]
        return [
            replace(submitted, remark="logarithm-left-out", is_misstated=True)
            if submitted.name == remarked_name
            else submitted
            for submitted in coefficients
        ]
    if variant.kind != "line" or variant.model_type != "linear":
        raise InputError(
            f"{quote_text(f'{left.strip()} = {right}')} does not have the form of this problem's equation: "
            "write each coefficient before its term, or enter the coefficients one by one.",
            "work",
        )
    return _parse_means(left, right, reference) + _solve_for_coefficients(
        f"{left} = {right}", names, response, reference
    )


def _omits_logarithm(left: str, right: str, reference: ReferenceSolution) -> bool:
    """Return whether a log-transformed variable has no logarithm. Y, X and y' may denote the logarithms."""
    return any(
        get_model(reference).variant.is_log_transformed(variable)
        and re.search(rf"{variable}(?!')", unicodedata.normalize("NFD", side))
        and not re.search(r"(?i)ln|log", side)
        for variable, side in (("y", left), ("x", right))
    )


def _parse_means(left: str, right: str, reference: ReferenceSolution) -> list[SubmittedValue]:
    """Return the point of `y − 82.6 = 6.4(x − 4.2)` as the two means, if it is their rounded values."""
    variables = dict(zip(map(str.lower, get_model(reference).notation.letters), "xy", strict=True))
    submitted_values = []
    for letter, sign, number in _SHIFTED_VARIABLE.findall(f"({left.strip()}) {right}"):
        name = f"mean_{variables.get(letter.lower())}"
        if name in reference.names and (expected := reference.calculation.compute_number(name)) is not None:
            submitted = parse_answer(name, f"-{number}" if sign == "+" else number, expected, reference)
            if submitted.matches_rounded(expected):
                submitted_values.append(submitted)
    is_rounded = any(
        submitted.value != reference.get_number(submitted.name) for submitted in submitted_values
    )
    return submitted_values if len(submitted_values) == 2 and is_rounded else []


def _is_in_coded_units(text: str, reference: ReferenceSolution) -> bool:
    notation = get_model(reference).notation
    originals = set(notation.original_letters) - set(notation.letters)
    return originals.isdisjoint(re.findall(r"[^\W\d_]+", text))


def _solve_for_coefficients(
    text: str, names: dict[int, str], response: str, reference: ReferenceSolution
) -> list[SubmittedValue]:
    """Return the exact coefficients of a line in another form, such as y − 82.6 = 6.4(x − 4.2)."""
    weight, constant = _parse_weights(text, reference)
    x, y = (letter.lower() for letter in get_model(reference).notation.letters)
    if response == "x":
        x, y = y, x
    if not weight.get(y) or weight.keys() != {x, y}:
        raise InputError(
            f"{quote_text(text)} is not a line in {x} and {y}: write it like {y} = 1 + 3{x}.", "work"
        )
    values = {names[0]: -constant / weight[y], names[1]: -weight.get(x, ZERO) / weight[y]}
    submitted_values = []
    for name, value in values.items():
        digits = to_exact_decimal(value)
        decimal_exponent = None if digits is None else get_decimal_exponent(digits)
        reference.get_number(name)  # raises InputError if the problem does not determine it
        submitted_values.append(
            SubmittedValue(name, value, decimal_exponent, format_calculator_syntax(to_exact_formula(value)))
        )
    return submitted_values
