"""A number with its unit, as it reads in a sentence."""

import re

from handcalc.core.blocks import Text
from handcalc.core.messages import MessageCatalog
from handcalc.engine.formula import Formula, NumberLiteral
from handcalc.engine.layout_nodes import LayoutNode, Number, Word, build_row
from handcalc.engine.rounding import get_decimal_exponent, pad_decimals

CURRENCY = re.compile(r"[$£€¥₹]")
SCALED_CURRENCY_UNIT = re.compile(rf"({CURRENCY.pattern}) ?(thousand|million|billion)s?")
MULTIPLIER_UNIT = re.compile(r"\d{2}|hundred|thousand|million|billion|'000", re.IGNORECASE)


def format_with_unit(
    number: Formula, unit: str, is_change: bool, is_exact: bool, messages: MessageCatalog
) -> Text:
    is_one = isinstance(number, NumberLiteral) and str(number.value) == "1"
    is_negative = isinstance(number, NumberLiteral) and number.value < 0
    key_suffix = "-one" if is_one else ""
    first_word, space, other_words = unit.partition(" ")
    singular = messages.get_template(f"units.singular.{first_word}") if first_word.isalpha() else None
    has_unknown_singular = is_one and not singular and len(first_word) > 3 and first_word.endswith("s")
    if not unit:
        key = "none"
    elif CURRENCY.fullmatch(unit):
        key = "owed" if is_negative else "money"
        if isinstance(number, NumberLiteral):
            magnitude = number.value.copy_abs()
            needs_cents = get_decimal_exponent(magnitude) == -1 and is_exact
            number = NumberLiteral(pad_decimals(magnitude, 2) if needs_cents else magnitude)
    elif (match := SCALED_CURRENCY_UNIT.fullmatch(unit)) and not is_negative:
        return messages.format_message("units.money-in", number=number, unit=match[1], size=match[2])
    elif unit == "%":
        key = f"points{key_suffix}" if is_change else "percent"
    elif MULTIPLIER_UNIT.search(unit) or has_unknown_singular:
        key = f"bracketed{key_suffix}" if is_change else "bracketed-level"
    else:
        key = "plain"
        if is_one and singular:
            unit = f"{singular}{space}{other_words}"
    return messages.format_message(f"units.{key}", number=number, unit=unit)


def lay_out_with_unit(value: LayoutNode, unit: str) -> LayoutNode:
    """Return `value` with the label `unit`, as in $5, 5% and 5 m."""
    if not unit:
        return value
    if CURRENCY.fullmatch(unit) and isinstance(value, Number) and value.value >= 0:
        return build_row(Word(unit), value)
    return build_row(value, Word(unit if unit in ("%", "°") else f"\u00a0{unit}"))
