"""Typed arithmetic, parsed into the engine's formula tree and never run as code.

    147.1/23    82.6 − 6.4×4.2    6.4(4.2)    √(23·1079.9)    0.93²    ln 3    170 + 4.5x1 + 6.4x_2

Factors side by side bind tighter than a division sign, so `147/(7)(1.8)` divides by both, but `1/2x` and
`1/7(147)` start with a fraction. `−2²` is −4, and `log` is to base 10. A Figure has no sign. In a
Name, x_1 and x₁ are x1, accents stay, and `e` is a letter like any other.
"""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Context, Decimal
from fractions import Fraction
from typing import NoReturn

from handcalc.engine.formula import (
    Formula,
    FunctionCall,
    Name,
    NumberLiteral,
    collect_function_names,
    iter_nodes,
)
from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_NESTING, quote_text, validate_line_length
from handcalc.inputs.numbers import SUPERSCRIPTS, DecimalSeparator, list_interpretations, normalize_typography

_MAX_TOKENS = 300  # keeps every walk of the tree well inside Python's recursion limit
_FUNCTIONS = {
    "√": "sqrt",
    "sqrt": "sqrt",
    "ln": "ln",
    "log": "log10",
    "log10": "log10",
    "exp": "exp",
    "abs": "abs",
}
_OPERATOR_TRANSLATION = str.maketrans("×·⋅∙•∗÷[]{}₀₁₂₃₄₅₆₇₈₉", "******/()()0123456789")
_LETTER = r"(?:[^\W\d_][\u0300-\u036f]*)"
_TOKEN = re.compile(
    rf"""\s*(?:
      (?P<number>[$£€]?(?:[0-9]{{1,3}}(?:\ [0-9]{{3}})+(?![0-9])|[0-9]+|(?=\.[0-9]))
                 (?:[.,][0-9]+)*\.?(?:[eE][-+]?[0-9]+)?(?:\ ?%)?)
    | (?P<function>√|(?i:sqrt|log10(?=[ (])|log|ln|exp|abs)(?!{_LETTER}{{2}}|_))
    | (?P<name>{_LETTER}{{2,}}(?:\ (?!(?i:sqrt|log|ln|exp|abs)\b){_LETTER}{{2,}})+\b
             |{_LETTER}(?:{_LETTER}|[0-9_])*)
    | (?P<sign>[-+*/^()])
    )""",
    re.VERBOSE,
)
# 6.4 x 4.2 and 6.4x4.2 are products, while 4.5x1 has a predictor.
_X_AS_TIMES = re.compile(r"(?<=[0-9)])(?: +[xX] +(?=\(?-?[0-9.]|√)|[xX](?=[0-9]*[.,][0-9]|10\^))")


def parse_expression(text: str, option: str | None = None) -> Formula:
    """The tree of the text, or an InputError for `option`. Its numbers and powers are cheap to work out."""
    validate_line_length(text, option)
    parser = _ExpressionParser(text, option)
    tree = parser.parse_sum()
    if parser.next_token_kind:
        parser.raise_syntax_error("a bracket is closed that was not opened")
    if collect_function_names(tree) & {"^", "exp"}:
        try:
            _estimate_value_and_digits(tree)
        except OverflowError:
            parser.raise_syntax_error("its powers are too large to work out")
    return tree


def parse_decimal(text: str, decimal_separator: DecimalSeparator | None = None) -> Decimal:
    """Return the first reading of the number `text` under `decimal_separator`, with the digits that were
    typed.
    """
    number = list_interpretations(text, decimal_separator)[0]
    exponent = number.decimal_exponent or 0
    coefficient = round(number.value / Fraction(10) ** exponent)
    return Decimal(f"{coefficient}e{exponent - 2 if number.unit == '%' else exponent}")


class _ExpressionParser:
    def __init__(self, text: str, option: str | None) -> None:
        self.text, self.option, self.depth = text, option, 0
        self.tokens = list(self.scan_tokens())[::-1]
        if len(self.tokens) > _MAX_TOKENS:
            self.raise_syntax_error(f"it is over the limit of {_MAX_TOKENS} numbers and signs")

    def scan_tokens(self) -> Iterator[tuple[str, str]]:
        text = (
            re.sub(r"_\{(\w+)\}", r"\1", normalize_typography(self.text))
            .translate(_OPERATOR_TRANSLATION)
            .replace("**", "^")
        )
        text = re.sub("[⁺⁻]?[⁰¹²³⁴-⁹]+", lambda match: f"^({match[0].translate(SUPERSCRIPTS)})", text)
        text = _X_AS_TIMES.sub("*", text).rstrip()
        position = 0
        while position < len(text):
            match = _TOKEN.match(text, position)
            if not match:
                self.raise_syntax_error(f"{quote_text(text[position:].lstrip()[0])} has no meaning here")
            position, kind = match.end(), str(match.lastgroup)
            yield (match[kind] if kind == "sign" else kind), match[kind]

    def raise_syntax_error(self, cause: str) -> NoReturn:
        raise InputError(f"{quote_text(self.text.strip())} cannot be read: {cause}.", self.option)

    @property
    def next_token_kind(self) -> str:
        return self.tokens[-1][0] if self.tokens else ""

    def consume_token(self) -> str:
        return self.tokens.pop()[1]

    def parse_sum(self) -> Formula:
        tree = self.parse_product()
        while self.next_token_kind in ("+", "-"):
            tree = FunctionCall("+" if self.consume_token() == "+" else "-", (tree, self.parse_product()))
        return tree

    def parse_product(self) -> Formula:
        tree = self.parse_implicit_product(self.parse_signed_factor())
        while self.next_token_kind in ("*", "/"):
            if self.consume_token() == "*":
                tree = FunctionCall("*", (tree, self.parse_implicit_product(self.parse_signed_factor())))
            else:
                tree = self.parse_quotient(tree)
        return tree

    def parse_quotient(self, above: Formula) -> Formula:
        starts_bare = self.next_token_kind == "number"
        below = self.parse_signed_factor()
        if not starts_bare or self.next_token_kind not in ("(", "name"):
            return FunctionCall("/", (above, self.parse_implicit_product(below)))
        fraction = FunctionCall("/", (above, below))
        tree = self.parse_implicit_product(fraction)
        if NumberLiteral(Decimal(1), "1") not in iter_nodes(above) and not any(
            isinstance(node, Name) for node in iter_nodes(tree)
        ):
            self.raise_syntax_error(
                "it is unclear where the divisor ends, so put brackets round the whole divisor"
            )
        return tree

    def parse_implicit_product(self, tree: Formula) -> Formula:
        while self.next_token_kind in ("(", "name", "function"):
            tree = FunctionCall("*", (tree, self.parse_power()))
        if self.next_token_kind == "number":
            self.raise_syntax_error(f"a sign such as + or × is missing before {self.consume_token()}")
        return tree

    def parse_signed_factor(self) -> Formula:
        negative = False
        while self.next_token_kind in ("+", "-"):
            negative ^= self.consume_token() == "-"
        return FunctionCall("neg", (self.parse_power(),)) if negative else self.parse_power()

    def parse_power(self) -> Formula:
        self.depth += 1
        if self.depth > MAX_NESTING + 1:
            self.raise_syntax_error(f"it nests deeper than the limit of {MAX_NESTING} levels")
        tree = self.parse_atom()
        if self.next_token_kind == "^":
            self.consume_token()
            tree = FunctionCall("^", (tree, self.parse_signed_factor()))
        self.depth -= 1
        return tree

    def parse_atom(self) -> Formula:
        kind = self.next_token_kind
        if kind not in ("number", "name", "function", "("):
            self.raise_syntax_error(
                f"a number is missing {f'before {self.consume_token()}' if kind else 'at the end'}"
            )
        text = self.consume_token()
        if kind == "number":
            if not list_interpretations(text):
                self.raise_syntax_error(f"{text} is not a number")
            return NumberLiteral(parse_decimal(text), text)
        if kind == "name":
            return Name(unicodedata.normalize("NFC", re.sub("_(?=[0-9])", "", text)))
        if kind == "function":
            # √(3)² squares the root, and √3² roots the square.
            return FunctionCall(
                _FUNCTIONS[text.lower()],
                (self.parse_atom() if self.next_token_kind == "(" else self.parse_signed_factor(),),
            )
        tree = self.parse_sum()
        if not self.next_token_kind:
            self.raise_syntax_error("a bracket is not closed")
        self.consume_token()
        return tree


def _disambiguate_exponent(tree: Formula) -> Formula:
    """In x^1.087, the exponent is not a thousand and more."""
    match tree:
        case FunctionCall("neg", (operand,)):
            return FunctionCall("neg", (_disambiguate_exponent(operand),))
        case NumberLiteral(value, text) if len(list_interpretations(text)) > 1:
            return NumberLiteral(value, f"{text}0")
    return tree


def _estimate_value_and_digits(tree: Formula) -> tuple[Decimal, int]:
    """The value, with every letter at 1, and a bound on its exact digits. OverflowError if either is vast."""
    rough = Context(prec=250, traps=[])
    match tree:
        case NumberLiteral(text=text):
            exact = max(argument.value for argument in list_interpretations(text))
            value, digits = rough.divide(exact.numerator, exact.denominator), len(str(exact))
        case Name():
            value, digits = Decimal(1), 1
        case FunctionCall("neg", (operand,)):
            value, digits = _estimate_value_and_digits(operand)
            value = rough.minus(value)
        case FunctionCall(function, (operand,)):
            value, digits = _estimate_value_and_digits(operand)
            if function == "exp" and not (value.is_finite() and abs(value) < 1000):
                raise OverflowError
            value = getattr(rough, function)(value)
        case FunctionCall("^", (left, right)):
            (base, digits), (power, _) = (
                _estimate_value_and_digits(left),
                _estimate_value_and_digits(_disambiguate_exponent(right)),
            )
            if not (power.is_finite() and abs(power) <= 1000):
                raise OverflowError
            value, digits = rough.power(base, power), digits * (int(abs(power)) + 1)
        case FunctionCall(operator, (left, right)):
            (first, digits), (second, more) = (
                _estimate_value_and_digits(left),
                _estimate_value_and_digits(right),
            )
            work = {"+": rough.add, "-": rough.subtract, "*": rough.multiply, "/": rough.divide}[operator]
            value, digits = work(first, second), digits + more
    if digits > 4000 or (value.is_normal() and abs(value.adjusted()) > 220):
        raise OverflowError
    return value, digits
