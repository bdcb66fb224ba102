"""Splits the right side of a submitted equation into terms, and extracts their coefficients."""

import re
from collections.abc import Iterator

from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.engine.formula import Formula, FunctionCall, Name, NumberLiteral
from handcalc.topics.regression.work_parsing.name_matching import get_model


def iter_terms(tree: Formula, sign: int = 1) -> Iterator[tuple[int, list[Formula]]]:
    """Yield the sign and the factors of each term of `tree`."""
    match tree:
        case FunctionCall("+" | "-" as operator, (left, right)):
            yield from iter_terms(left, sign)
            yield from iter_terms(right, sign if operator == "+" else -sign)
        case FunctionCall("neg", (operand,)):
            yield from iter_terms(operand, -sign)
        case FunctionCall("*", (left, right)):
            sides = [list(iter_terms(side)) for side in (left, right)]
            (first, before), (second, after) = (
                terms[0] if len(terms) == 1 else (1, [side])
                for terms, side in zip(sides, (left, right), strict=True)
            )
            yield sign * first * second, before + after
        case _:
            yield sign, [tree]


def _get_number_text(tree: Formula) -> str | None:
    """Return the text of `tree` if it is a number or a fraction, else None."""
    match tree:
        case NumberLiteral(text=text):
            return text
        case FunctionCall("neg", (NumberLiteral(text=text),)):
            return f"-{text}"
        case FunctionCall("/", (numerator, NumberLiteral(text=denominator))) if _get_number_text(numerator):
            return f"{_get_number_text(numerator)}/{denominator}"
    return None


def _split_coefficient(sign: int, factors: list[Formula]) -> tuple[str, list[Formula]]:
    """Return the text of the signed coefficient, and the remaining factors."""
    literal_index = next((index for index, factor in enumerate(factors) if _get_number_text(factor)), None)
    text = "1" if literal_index is None else str(_get_number_text(factors[literal_index]))
    signed = text if sign > 0 else text[1:] if text.startswith("-") else f"-{text}"
    return signed, [factor for index, factor in enumerate(factors) if index != literal_index]


def extract_curve_coefficients(
    terms: list[tuple[int, list[Formula]]], reference: ReferenceSolution
) -> dict[str, str] | None:
    variant = get_model(reference).variant
    constant, rest = _split_coefficient(*terms[0])
    match rest if len(terms) == 1 else None:
        case [FunctionCall("^", (Name(), power))] if variant.is_log_transformed("x") and _get_number_text(
            power
        ):
            return {"curve_a": constant, "curve_b": str(_get_number_text(power))}
        case [FunctionCall("^", (base, Name()))] if not variant.is_log_transformed("x") and _get_number_text(
            base
        ):
            return {"curve_a": constant, "curve_b": str(_get_number_text(base))}
        case [
            FunctionCall("^", (Name("e") | NumberLiteral(text="10"), power)) | FunctionCall("exp", (power,))
        ] if not variant.is_log_transformed("x"):
            rate, variable = _split_coefficient(*next(iter_terms(power)))
            return {"curve_a": constant, "b1": rate} if len(variable) == 1 else None
        case [FunctionCall("^", (Name("e"), power)), Name()] if not variant.is_log_transformed(
            "x"
        ) and _get_number_text(power):
            return {"curve_a": constant, "b1": str(_get_number_text(power))}  # e^0.4x
    return None


def extract_linear_coefficients(
    terms: list[tuple[int, list[Formula]]], reference: ReferenceSolution
) -> dict[int, str] | None:
    """Return each coefficient's text by its index, or None if `terms` do not fit the model."""
    variant, texts_by_index = get_model(reference).variant, dict[int, str]()
    letters = {
        letter.lower(): index
        for spellings in (variant.predictor_names, get_model(reference).notation.letters)
        for index, letter in enumerate(spellings, 1)
    }
    for term in terms:
        coefficient, rest = _split_coefficient(*term)
        match rest:
            case []:
                number = 0
            case [Name(text)] if variant.predictor_count > 1 or variant.degree > 1:
                number = letters.get(text.lower(), int(text[1:]) if re.fullmatch(r"x\d", text) else -1)
            case [Name()]:
                number = 1
            case [FunctionCall("ln" | "log10", (Name(),))] if variant.is_log_transformed("x"):
                number = 1
            case [FunctionCall("^", (Name(), NumberLiteral(text=power)))] if (
                power.isdecimal() and variant.degree > 1
            ):
                number = int(power)
            case _:
                return None
        if number in texts_by_index or number not in variant.terms:
            return None
        texts_by_index[number] = coefficient
    return texts_by_index
