"""Typed lines and codes, as known quantities."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from handcalc.errors import InputError, format_list
from handcalc.inputs.model import Equation, Variable

CODED_LETTERS = {"x": "u", "y": "v"}  # the customary letter of each variable after coding


@dataclass(frozen=True)
class GivenLines:
    letters: tuple[str, ...]  # of the predictors, then of the response
    known: dict[str, Fraction]
    solved_for: tuple[str, ...] = ()
    equations: tuple[Equation, ...] = ()  # that of y on x first


def get_variable_weights(equation: Equation) -> dict[str, Fraction]:
    """Return the weight of each letter in the form Σ weight·letter + constant = 0."""
    weights = dict(equation.terms)
    if equation.subject:
        weights[equation.subject] = weights.get(equation.subject, Fraction(0)) - 1
    return weights


def resolve_given_lines(equations: Sequence[Equation], prefix: str) -> GivenLines:
    if len(equations) > 2:
        raise InputError("Give one --line, or two for the two regression lines.", "line")
    return (
        _resolve_line_pair(*equations) if len(equations) == 2 else _resolve_single_line(equations[0], prefix)
    )


def _resolve_single_line(equation: Equation, prefix: str) -> GivenLines:
    weights = get_variable_weights(equation)
    y = equation.subject or next((letter for letter in weights if letter.lower() == "y"), None)
    if y is None or not weights[y]:
        message = f"'{equation.text}' does not say what it predicts. Write it as in y = 1 + 3x."
        raise InputError(message, "line")
    x_letters = [letter for letter in weights if letter != y] or ["t" if y == "x" else "x"]
    if all(re.fullmatch(r"[xX]\d+", letter) for letter in x_letters):
        x_letters.sort(key=lambda letter: int(letter[1:]))
    if equation.subject is None and len(x_letters) == 1:
        return GivenLines(
            (*x_letters, y),
            _get_general_form_coefficients("first", equation, x_letters[0], y),
            ("y",),
            (equation,),
        )
    coefficients = [equation.constant, *(weights.get(x, Fraction(0)) for x in x_letters)]
    known = {f"{prefix}b{j}": -coefficient / weights[y] for j, coefficient in enumerate(coefficients)}
    return GivenLines((*x_letters, y), known, (), (equation,))


def _get_general_form_coefficients(line_name: str, equation: Equation, x: str, y: str) -> dict[str, Fraction]:
    weights, sign = get_variable_weights(equation), -1 if equation.subject else 1
    parts = {"p": weights.get(x, Fraction(0)), "q": weights.get(y, Fraction(0)), "c": -equation.constant}
    return {f"{line_name}_{name}": sign * value for name, value in parts.items()}


def _resolve_line_pair(equation_a: Equation, equation_b: Equation) -> GivenLines:
    letters = list(dict.fromkeys([*get_variable_weights(equation_a), *get_variable_weights(equation_b)]))
    if len(letters) != 2:
        message = f"Two regression lines use the same two letters, but these use {format_list(letters)}."
        raise InputError(message, "line")
    x, y = letters[::-1] if letters[0].lower() == "y" or letters[1].lower() == "x" else letters
    (p1, q1), (p2, q2) = (
        [get_variable_weights(line).get(letter, Fraction(0)) for letter in (x, y)]
        for line in (equation_a, equation_b)
    )
    if p1 * q2 == p2 * q1:
        raise InputError("The two lines have the same slope, so they do not cross at the means.", "line")
    if p1 * q1 * p2 * q2 < 0 or (p1 * q1 == 0) != (p2 * q2 == 0):
        raise InputError(
            "The two regression lines always slope the same way, and these do not. Check their signs.",
            "line",
        )
    # The product of the slopes is r², so the valid assignment is the one that makes it less than 1.
    first, second = (equation_a, equation_b) if abs(p1 * q2) < abs(p2 * q1) else (equation_b, equation_a)
    known: dict[str, Fraction] = {}
    solved_for = []
    for line_name, line, subject, letter, names in (
        ("first", first, y, "y", ("b0", "b1")),
        ("second", second, x, "x", ("a_xy", "b_xy")),
    ):
        if line.subject == subject and subject not in line.terms:
            known |= dict(zip(names, (line.constant, sum(line.terms.values(), Fraction(0))), strict=True))
        else:
            known |= _get_general_form_coefficients(line_name, line, x, y)
            solved_for.append(letter)
    return GivenLines((x, y), known, tuple(solved_for), (first, second))


def resolve_coded_letter(codes: Sequence[Equation], variable: str, data: Variable) -> tuple[str, bool]:
    """Return the letter of the coded values, and whether the data have yet to be coded.

    The data hold the letter that is their heading, or else `variable`. The left side of a code is the coded
    variable, unless the code is solved for the original one, as in Year = 2017 + t.
    """
    for code in codes:
        weights = get_variable_weights(code)
        heading_letters = [letter for letter in weights if letter.lower() == data.name.lower() != variable]
        data_letter = next(iter(heading_letters), variable)
        if data_letter not in weights or len(weights) != 2 or not all(weights.values()):
            continue
        (other_letter,) = weights.keys() - {data_letter}
        if other_letter == {"x": "y", "y": "x"}[variable]:
            continue
        mean = Fraction(sum(data.numerators), data.denominator * len(data.numerators))
        is_centred = abs(mean + code.constant / weights[data_letter]) < abs(mean)
        is_customary = other_letter == CODED_LETTERS[variable]
        if data_letter == code.subject:
            is_original = is_centred and (bool(heading_letters) or is_customary)
        elif is_customary or other_letter == variable or len(data_letter) > 1:
            is_original = True
        else:
            adds_origin = bool(code.constant) and not is_centred
            is_original = not (adds_origin and (len(other_letter) > 2 or mean == 0))
        return other_letter if is_original else data_letter, is_original
    return variable, False


def validate_code_direction(codes: Sequence[Equation], x: str, y: str) -> None:
    """Raise InputError if a code such as u = 10x codes `x` or `y`, which are taken to be coded already."""
    for code in codes:
        for variable, letter in ("x", x), ("y", y):
            if (
                code.subject == CODED_LETTERS[variable]
                and code.subject not in (x, y)
                and letter in code.terms
            ):
                raise InputError(
                    f"--code '{code.text}' makes {letter} the original variable, but a line or summary "
                    f"figures in {letter} are read as coded. If they are coded, put {letter} on the left, as "
                    f"in {letter} = (g - 60)/4; if not, leave --code out.",
                    "code",
                )


def resolve_codes(codes: Sequence[Equation], x: str, y: str) -> tuple[dict[str, str], dict[str, Fraction]]:
    """Return each coded variable's original letter, and the constants of (original − shift)/scale."""
    originals, known = {}, {}
    for code in codes:
        weights = get_variable_weights(code)
        coded = [letter for letter in weights if letter in (x, y)]
        coded = coded or [letter for letter in weights if letter.lower() in (x.lower(), y.lower())]
        if len(weights) != 2 or len(coded) != 1 or not all(weights.values()):
            raise InputError(
                f"'{code.text}' must tie {x} or {y} to one other letter, as in {x} = (g - 60)/4.", "code"
            )
        variable = "x" if coded[0].lower() == x.lower() and coded[0] != y else "y"
        if variable in originals:
            raise InputError(f"{coded[0]} is coded twice. Give one --code for it.", "code")
        (original,) = weights.keys() - coded
        originals[variable] = original
        known[f"shift_{variable}"] = -code.constant / weights[original]
        known[f"scale_{variable}"] = -weights[coded[0]] / weights[original]
    return originals, known
