"""Parses the classes of grouped data, such as `10-19` and `0 ≤ t < 5`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_CLASSES, quote_text
from handcalc.inputs.model import ClassInterval
from handcalc.inputs.numbers import DecimalSeparator, detect_decimal_separator, is_number, parse_number

_LIMIT = r"[-−]?\d{1,20}(?:[.,]\d{1,20}){0,4}"
_DASH, _LESS = r"(?:[-–—−]|to)", r"(?:<=?|[≤⩽])"
_CLASS = re.compile(
    rf"(?P<low>{_LIMIT}) ?(?:{_DASH} ?(?P<below><)?|(?P<left>{_LESS}) ?[^\W\d] ?(?P<right>{_LESS})) ?"
    rf"(?P<high>{_LIMIT})"
)
_BRACKETED_CLASS = re.compile(rf"(?P<left>[\[(])(?P<low>{_LIMIT})[,;] ?(?P<high>{_LIMIT})(?P<right>[\])])")
_OPEN_CLASS = re.compile(
    r"(?i)[\d.,]+ ?(?:\+|-|(?:and|or|&) \w+)|(?:[a-z] ?)?(?:[<>]=?|[≤≥]) ?[\d.,]+"
    r"|(?:under|over|below|above|up to|\w+ than) [\d.,]+"
)
_SPACED_INEQUALITY = re.compile(rf"(?<=\d) ?({_LESS}) ?([^\W\d]) ?({_LESS}) ?(?=[-−]?\d)")
_SPACED_DASH = re.compile(rf"(?<=\d) {_DASH} (?=[-−]?\d)")
_YEAR_RANGE = re.compile(r"(?:1[89]|20)\d\d\D+(?:(?:1[89]|20)?\d\d)")
_INCLUSIVE_SIGNS = ("<=", "≤", "⩽", "[", "]")


@dataclass(frozen=True)
class _Limits:
    label: str
    low: Fraction
    high: Fraction
    resolution: Fraction  # one unit of the last digit
    includes_low: bool | None  # None if the notation does not say
    includes_high: bool | None


def _match_class(text: str) -> re.Match[str] | None:
    return _CLASS.fullmatch(text) or _BRACKETED_CLASS.fullmatch(text)


def is_class(text: str) -> bool:
    return _match_class(text) is not None


def is_year_range(text: str) -> bool:
    return _YEAR_RANGE.fullmatch(text) is not None


def remove_class_spaces(text: str) -> str:
    """Return `text` with each class as one word, so that spaces can separate cells."""
    if any(sign in text for sign in "<≤⩽"):
        text = _SPACED_INEQUALITY.sub(r"\1\2\3", text)
    if not any(f" {sign} " in text for sign in ("-", "–", "—", "−", "to")):
        return text
    # A lone dash also marks a missing value, so most rows, or most of one row, must be classes.
    compact_text = _SPACED_DASH.sub("–", text)
    rows = [re.findall(r"[^\s,;|]*\d[^\s,;|]*", line) for line in compact_text.split("\n", 200)[:200]]
    counts = [(sum(map(is_class, words)), len(words)) for words in rows if words]
    has_class_row = any(count > 1 and count >= length - 1 for count, length in counts)
    has_class_column = 2 * sum(count > 0 for count, _ in counts) > len(counts) > 1
    return compact_text if has_class_row or has_class_column else text


def parse_classes(
    texts: Iterable[str], decimal_separator: DecimalSeparator | None, option: str
) -> dict[str, ClassInterval]:
    """Return the class of each distinct text. Raise InputError if two overlap or one is open-ended."""
    distinct_texts = dict.fromkeys(texts)
    if len(distinct_texts) > MAX_CLASSES:
        raise InputError(
            f"--{option} has {len(distinct_texts):,} classes, and the limit is {MAX_CLASSES}.", option
        )
    matches = {text: _match_class(text) for text in distinct_texts}
    decimal_separator = decimal_separator or detect_decimal_separator(
        match[end] for match in matches.values() if match for end in ("low", "high")
    )
    limits_by_text = {
        text: _parse_limits(text, match, decimal_separator, option) for text, match in matches.items()
    }
    distinct = {(limits.low, limits.high): limits for limits in limits_by_text.values()}
    ordered = [distinct[key] for key in sorted(distinct)]
    for first, second in pairwise(ordered):
        shares_limit = first.high == second.low and (
            (first.includes_high and second.includes_low is not False)
            or (second.includes_low and first.includes_high is not False)
        )
        if first.high > second.low or shares_limit:
            message = f"The classes {quote_text(first.label)} and {quote_text(second.label)} overlap"
            raise InputError(f"{message}: each value must belong to one class only.", option)
    half_gap = _find_gap(ordered) / 2
    return {
        text: ClassInterval(limits.label, limits.low - half_gap, limits.high + half_gap, half_gap)
        for text, limits in limits_by_text.items()
    }


def _parse_limits(
    text: str, match: re.Match[str] | None, decimal_separator: DecimalSeparator | None, option: str
) -> _Limits:
    if match is None and not is_number(text):
        cause = (
            "is open-ended, so it has no midpoint: give it both limits"
            if _OPEN_CLASS.fullmatch(text)
            else "is not a class: write it like 10-19 or 0 ≤ t < 5"
        )
        raise InputError(f"{quote_text(text)} in --{option} {cause}.", option)
    parts = match.groupdict() if match else {"low": text, "high": text, "left": "[", "right": "]"}
    low, high = (
        parse_number(parts[end], decimal_separator, f" in --{option}", option) for end in ("low", "high")
    )
    if match and low.value >= high.value:
        raise InputError(f"The class {quote_text(text)} must go from a lower to a higher limit.", option)
    left, right = parts["left"], parts["right"]
    if parts.get("below"):
        left, right = "[", ")"
    label = text
    if match and match.re is _CLASS and parts["left"]:
        label = " ".join(_SPACED_INEQUALITY.sub(r" \1 \2 \3 ", text).replace("<=", "≤").split())
    elif match and not left:
        label = f"{parts['low']}{' to ' if min(low.value, high.value) < 0 else '–'}{parts['high']}"
    resolution = Fraction(10) ** min(low.decimal_exponent or 0, high.decimal_exponent or 0)
    includes_low, includes_high = (sign in _INCLUSIVE_SIGNS if sign else None for sign in (left, right))
    return _Limits(label, low.value, high.value, resolution, includes_low, includes_high)


def _find_gap(ordered: list[_Limits]) -> Fraction:
    """Return the gap between adjacent limits, as from 19 to 20. A boundary lies halfway across it."""
    if any(False in (limits.includes_low, limits.includes_high) for limits in ordered):
        return Fraction(0)
    gaps = [second.low - first.high for first, second in pairwise(ordered)]
    if not gaps:
        return Fraction(0)
    # A gap that is as wide as a class is an omitted empty class.
    if min(gaps) < max(limits.high - limits.low for limits in ordered):
        return min(gaps)
    return min(*gaps, *(limits.resolution for limits in ordered))
