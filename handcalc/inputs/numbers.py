"""The one grammar of numbers: for cells, typed values, givens, lines and hand work.

    -12.5   −12,5   1,234.5   1.234,5   1 234   1'234   12,34,567   (12.5)   $12.50   12,50 €   87%
    1.2e-3   1.2 × 10^-3   1.2×10⁻³   67/16   1 1/2   1½

Only `1,234` and `1.234` can be read in two ways. `list_interpretations` gives both,
`detect_decimal_separator` finds what other numbers say about the decimal mark, and `parse_number` takes one
reading or asks.
"""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias
from unicodedata import normalize

from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_DIGITS, MAX_EXPONENT, quote_text
from handcalc.inputs.model import ParsedNumber

DecimalSeparator: TypeAlias = Literal["point", "comma"]

PLAIN_NUMBER = re.compile(r"-?[0-9]{1,20}(?:[.,][0-9]{1,20})?")
CURRENCY = r"(?:[A-Z]{0,2}\$|[£€¥₹₩₽₺₱₦₪฿₫¢]|Rs\.?)"
SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
_ASCII_TRANSLATION = str.maketrans(
    dict.fromkeys("−–‐‑‒﹣", "-")
    | dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u200b\u200e\u200f\u202a\u202c\u2060\ufeff", "")
    | {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}  # full-width forms
    | {"’": "'", "⁄": "/", "½": " 1/2", "⅓": " 1/3", "⅔": " 2/3", "¼": " 1/4", "¾": " 3/4", "⅛": " 1/8"}
)
_SMALL_FRACTION = re.compile("[⁰¹²³⁴-⁹]+[⁄/][₀-₉]+")
_NUMBER = re.compile(
    rf"""(?P<sign>[-+]?)\ ?(?P<before>{CURRENCY}?)\ *(?P<inner_sign>[-+]?)
    (?: (?:(?P<whole>[0-9]+)\ +)?(?P<above>[0-9]+)\ ?/\ ?(?P<below>[0-9]+)
      | (?P<digits>[.,]?[0-9](?>(?:[0-9.,']++|\ (?=[0-9]))*))
        (?:(?:[eE]|\ ?[×x*·]\ ?10(?:\^|(?=[⁺⁻⁰¹²³⁴-⁹])))(?P<exponent>[-+]?[0-9]+|[⁺⁻]?[⁰¹²³⁴-⁹]+))? )
    \ ?(?P<after>%|{CURRENCY}?)""",
    re.VERBOSE,
)
_BRACKETED = re.compile(rf"({CURRENCY}?) *\(([^-+()]+)\) ?(%|{CURRENCY}?)")
_GROUPED = r"[1-9][0-9]{0,2}(?P<gap>[%s ']) [0-9]{3}(?:(?P=gap)[0-9]{3})*"
_INDIAN = r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
_DIGITS: dict[DecimalSeparator, re.Pattern[str]] = {
    "point": re.compile(rf"([0-9]*|{_GROUPED % ','}|{_INDIAN})(?:\.(?P<decimals>[0-9]*))?", re.VERBOSE),
    "comma": re.compile(rf"([0-9]*|{_GROUPED % '.'})(?:,(?P<decimals>[0-9]+))?", re.VERBOSE),
}
_NA_TEXTS = frozenset({"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "none"})
_MISSING_VALUE_SYMBOL = re.compile(r"[-–—−*.…?:_]+|n\.?/?[ad]\.?|\(na\)|missing|not available", re.IGNORECASE)
_MAX_TEXT_LENGTH = 4 * (MAX_DIGITS + MAX_EXPONENT)


class StoredNumberText(str):
    """The text of a number that a workbook, TOML or Python held as a number: its point is a decimal point."""

    __slots__ = ()


class NumberParts(NamedTuple):
    """A number without the cost of a Fraction: numerator / denominator."""

    numerator: int
    denominator: int
    decimal_exponent: int | None
    unit: str

    def to_parsed_number(self) -> ParsedNumber:
        return ParsedNumber(Fraction(self.numerator, self.denominator), self.decimal_exponent, self.unit)


class NumberTooLongError(InputError):
    """The text is a number, but past the limits."""

    def __init__(self, text: str, location: str = "", option: str | None = None) -> None:
        super().__init__(
            f"{quote_text(text)}{location} is past the limit of {MAX_DIGITS} digits and an exponent of "
            f"±{MAX_EXPONENT}: round it, or use larger or smaller units.",
            option,
        )


def to_cell_text(value: object) -> str:
    """A value from Python or a workbook as the text of a cell. A float gives its shortest decimal form."""
    if isinstance(value, str):
        return value if isinstance(value, StoredNumberText) else value.strip()
    if value is None:
        return ""
    if isinstance(value, Decimal):
        return StoredNumberText(value)
    try:
        return StoredNumberText(str(value).removesuffix(".0"))
    except ValueError:  # Python refuses to print an integer of thousands of digits
        raise NumberTooLongError("…") from None


def normalize_typography(text: str) -> str:
    """Return the text with typographic signs, spaces and digits in their keyboard forms."""
    if text.isascii():
        return text
    return _SMALL_FRACTION.sub(lambda match: f" {normalize('NFKC', match[0])}", text).translate(
        _ASCII_TRANSLATION
    )


def is_empty_or_na(text: str) -> bool:
    """Return whether a cell is empty or says NA."""
    return text.lower() in _NA_TEXTS


def is_missing_value(text: str) -> bool:
    """Return whether a cell of data is a gap or a publisher's mark for one, such as `***` or `..`."""
    return is_empty_or_na(text) or bool(_MISSING_VALUE_SYMBOL.fullmatch(text))


def is_number(text: str) -> bool:
    """Return whether the text is a number under either decimal mark, within the limits or not."""
    try:
        return bool(PLAIN_NUMBER.fullmatch(text) or parse_by_separator(text))
    except NumberTooLongError:
        return True


def resembles_number(text: str) -> bool:
    """Whether a cell is a number or was meant as one: `2O`, `~5`, `#DIV/0!`, `-`, but not `2nd test`."""
    return bool(re.fullmatch(r"[^\w\s(\[]{0,3}\d\S*|#[A-Z/0]+[!?]|[-–—.?*…]+", text)) or is_number(text)


def parse_by_separator(text: str) -> dict[DecimalSeparator, NumberParts]:
    """What the text means under each decimal mark that it allows. Raises NumberTooLongError."""
    if len(text) > _MAX_TEXT_LENGTH:
        if not text.strip("0123456789.,-"):
            raise NumberTooLongError(text)
        return {}
    normalized_text = normalize_typography(text).strip()
    if "(" in normalized_text and (bracketed := _BRACKETED.fullmatch(normalized_text)):
        normalized_text = "-" + "".join(part.strip() for part in bracketed.groups())
    match = _NUMBER.fullmatch(normalized_text)
    if not match or (match["sign"] and match["inner_sign"]) or (match["before"] and match["after"]):
        return {}
    sign = -1 if "-" in (match["sign"], match["inner_sign"]) else 1
    unit = match["before"] or match["after"]
    if match["below"]:
        if max(len(match[part] or "") for part in ("whole", "above", "below")) > MAX_DIGITS:
            raise NumberTooLongError(text)
        whole, above, below = int(match["whole"] or 0), int(match["above"]), int(match["below"])
        if not below or (match["whole"] and above >= below):
            return {}
        return dict.fromkeys(_DIGITS, NumberParts(sign * (whole * below + above), below, None, unit))

    exponent = int(match["exponent"].translate(SUPERSCRIPTS)) if match["exponent"] else 0
    interpretations: dict[DecimalSeparator, NumberParts] = {}
    for decimal_separator, pattern in _DIGITS.items():
        if split := pattern.fullmatch(match["digits"]):
            decimals = split["decimals"] or ""
            digits = (split[1] if split[1].isdigit() else re.sub("[., ']", "", split[1])) + decimals
            too_long = len(digits.lstrip("0")) > MAX_DIGITS or len(decimals) > MAX_DIGITS + MAX_EXPONENT
            if too_long or abs(exponent) > MAX_EXPONENT:
                raise NumberTooLongError(text)
            decimal_exponent = exponent - len(decimals)
            interpretations[decimal_separator] = NumberParts(
                sign * int(digits) * 10 ** max(decimal_exponent, 0),
                10 ** max(-decimal_exponent, 0),
                decimal_exponent,
                unit,
            )
    if "point" in interpretations and (isinstance(text, StoredNumberText) or match["exponent"]):
        return (
            dict.fromkeys(_DIGITS, interpretations["point"])
            if "," not in normalized_text
            else _prefer_decimal_comma(interpretations)
        )
    return interpretations


def _prefer_decimal_comma(
    interpretations: dict[DecimalSeparator, NumberParts],
) -> dict[DecimalSeparator, NumberParts]:
    """Nobody groups thousands before an exponent, so 1,234E+05 has a decimal comma."""
    return {"comma": interpretations["comma"]} if "comma" in interpretations else interpretations


def list_interpretations(
    value: object, decimal_separator: DecimalSeparator | None = None
) -> tuple[ParsedNumber, ...]:
    """Every way to read a text or Python number: none for `2O`, one for `6,4`, two for `24,327` and `1.234`.

    The reading with a decimal point comes first. A `decimal_separator` settles a text that has two readings,
    and changes no other. Raises InputError only for a number past the limits.
    """
    interpretations = parse_by_separator(to_cell_text(value))
    if decimal_separator is not None and decimal_separator in interpretations:
        return (interpretations[decimal_separator].to_parsed_number(),)
    return tuple(parts.to_parsed_number() for parts in dict.fromkeys(interpretations.values()))


def find_separator_evidence(texts: Iterable[str]) -> dict[DecimalSeparator, str]:
    """Return the decimal marks that these texts prove, each with the first text that proves it."""
    evidence: dict[DecimalSeparator, str] = {}
    for text in texts:
        try:
            interpretations = parse_by_separator(text)
        except NumberTooLongError:
            continue
        if len(interpretations) == 1:
            evidence.setdefault(next(iter(interpretations)), text)
    return evidence


def detect_decimal_separator(texts: Iterable[str]) -> DecimalSeparator | None:
    """Return the decimal mark of numbers that belong together, if they show one and only one."""
    evidence = find_separator_evidence(texts)
    return next(iter(evidence)) if len(evidence) == 1 else None


def get_default_separator(text: str) -> DecimalSeparator | None:
    """The mark to assume for a text with two readings if nothing else tells: a point for $1,234 or 1.234."""
    if re.search(r"(?<![A-Z])(?:US)?\$|[£¥₹]", text):
        return "point"
    return None if "," in normalize_typography(text) or "€" in text else "point"


def build_ambiguity_error(text: str, location: str = "") -> InputError:
    first, second = (format_number(number.value) for number in list_interpretations(text))
    return InputError(
        f"{quote_text(text)}{location} could be {first} or {second}: "
        "add --decimal-mark point for the first, or --decimal-mark comma for the second.",
        "decimal_mark",
    )


def parse_number(
    value: object,
    decimal_separator: DecimalSeparator | None = None,
    location: str = "",
    option: str | None = None,
) -> ParsedNumber:
    """The one meaning of a text or Python number, or an InputError. `location` is like " in --predict"."""
    text = to_cell_text(value)
    try:
        interpretations = list_interpretations(text, decimal_separator or get_default_separator(text))
    except NumberTooLongError:
        raise NumberTooLongError(text, location, option) from None
    if not interpretations:
        raise InputError(
            f"{quote_text(text)}{location} is not a number: write it like 12.5, -3 or 2/3.", option
        )
    if len(interpretations) > 1:
        raise build_ambiguity_error(text, location)
    return interpretations[0]


def format_number(value: Fraction, decimal_exponent: int | None = None) -> str:
    """Text that reads back as exactly this value, with its last digit at `decimal_exponent` if one is
    given.
    """
    if decimal_exponent is None:
        decimal_exponent = _find_last_digit_exponent(value)
    if decimal_exponent is None:
        return str(value)
    exponent = 0 if -20 <= decimal_exponent <= 0 else max(-MAX_EXPONENT, min(decimal_exponent, MAX_EXPONENT))
    digits = Decimal(f"{value / Fraction(10) ** decimal_exponent}e{decimal_exponent - exponent}")
    return f"{digits:f}e{exponent}" if exponent else f"{digits:f}"


def _find_last_digit_exponent(value: Fraction) -> int | None:
    """Return the place of the last digit, or None if the decimals do not end within the limits."""
    if value.denominator == 1:
        digits = str(abs(value.numerator))
        return len(digits) - len(digits.rstrip("0")) if len(digits) > MAX_DIGITS else 0
    for decimals in range(1, value.denominator.bit_length()):
        if 10**decimals % value.denominator == 0:
            return -decimals if abs(value) * 10**decimals < 10**MAX_DIGITS else None
    return None
