"""The values of --percentile."""

import re
from fractions import Fraction

from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.inputs.numbers import parse_number, to_cell_text
from handcalc.inputs.value_lists import list_items
from handcalc.options.common import ProblemOptions

MAX_PERCENTILES = 10


def parse_percentiles(options: ProblemOptions) -> tuple[Fraction, ...]:
    """Return each level, from 0 to 100 exclusive: 90 for `90`, `90%` or `90th`."""
    items = map(to_cell_text, list_items(options.get("percentile")))
    texts = [text for item in items for text in re.split(r",? +(?!%)", item) if text]
    if len(texts) > MAX_PERCENTILES:
        message = f"--percentile has {len(texts)} values, and the limit is {MAX_PERCENTILES}."
        raise InputError(message, "percentile")
    return tuple(map(_parse_percentile, texts))


def _parse_percentile(text: str) -> Fraction:
    digits = re.sub(r"(?i)(?<=\d)(?:st|nd|rd|th| ?%)$", "", text)
    level = parse_number(digits, "comma" if "," in text else "point", " in --percentile", "percentile").value
    if not 0 < level < 100:
        message = f"--percentile takes a level above 0 and below 100, such as 90, not {quote_text(text)}."
        raise InputError(message, "percentile")
    if level < 1 and digits == text:
        message = (
            f"--percentile {text} is ambiguous: write {float(level * 100):g}, or {text}% if you mean that."
        )
        raise InputError(message, "percentile")
    return level
