"""Columns of durations and dates as numbers, in a stated unit and from a stated origin."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from fractions import Fraction
from math import gcd, lcm
from typing import TypeAlias

from handcalc.errors import InputError, format_list
from handcalc.inputs.limits import quote_text
from handcalc.inputs.model import TimeScale, Variable
from handcalc.inputs.tables.time_ambiguity import get_hour, validate_month_years, validate_single_day
from handcalc.options.declaration import format_flag

Seconds: TypeAlias = int | Fraction  # an int when whole, which is many times faster

SECONDS_PER_UNIT = {
    "seconds": 1,
    "minutes": 60,
    "hours": 3_600,
    "days": 86_400,
    "weeks": 604_800,
    "months": 2_629_800,
    "years": 31_557_600,  # 365.25 days
}
_ABBREVIATIONS = {"s": "second", "sec": "second", "min": "minute", "h": "hour", "hr": "hour", "d": "day"}
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH_NUMBERS = {name[:length]: number for number, name in enumerate(_MONTHS, 1) for length in (3, 4, 9)}
_DURATION = re.compile(
    r"(?P<sign>-?)(?:(?P<days>\d{1,9}) days?,? )?(?P<first>\d{1,12}):(?P<second>[0-5]\d)"
    r"(?::(?P<third>[0-5]\d))?(?:[.,](?P<decimals>\d{1,9}))?(?:\s?(?P<half>[ap])\.?m\.?)?",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"""(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\ )?
    (?: (?P<first>\d{4}|\d\d?)(?P<separator>[-/.])(?P<second>\d\d?)(?P=separator)(?P<third>\d{4}|\d\d?)
      | (?P<day>\d\d?)(?:st|nd|rd|th|\.)?[- /]?(?P<name>[a-z]{3,9})\.?,?[- /]?(?P<year>\d{4}|\d\d)
      | (?P<leading_name>[a-z]{3,9})\.?[- ](?:(?P<second_day>\d\d?)(?:st|nd|rd|th)?,?\ )?
        (?P<last_year>\d{4}|(?<=-)\d\d)
      | (?P<leading_year>(?:1[6-9]|2[01])\d\d)[-m](?P<month>0[1-9]|1[0-2]) )
    (?:(?:t|,?\ )(?P<time>\d\d?:\d\d[\d:.]*(?:\s?[ap]m)?)
        \ ?(?:z|utc|(?P<offset>[-+]\d\d):?(?P<offset_minutes>\d\d))?)?""",
    re.VERBOSE | re.IGNORECASE,
)
_EPOCH = datetime(1, 1, 1)
_MAX_SECONDS = datetime.max.toordinal() * SECONDS_PER_UNIT["days"]  # exclusive
_CENTURY_PIVOT = 30  # as in spreadsheets, 29 is 2029 and 30 is 1930
_DATE_FIELD_ORDERS = ("dmy", "mdy", "ymd")


def is_time(text: str) -> bool:
    """Return whether `text` has the form of a duration, a time of day or a date."""
    return bool(_DURATION.fullmatch(text) or _match_date(text))


def _match_date(text: str) -> re.Match[str] | None:
    match = _DATE.fullmatch(text)
    name = match and (match["name"] or match["leading_name"])
    return None if name and name.lower() not in _MONTH_NUMBERS else match


def _find_unit(text: str) -> str | None:
    word = text.lower().strip(". ")
    word = word.removesuffix("s") or word
    unit = _ABBREVIATIONS.get(word, word) + "s"
    return unit if unit in SECONDS_PER_UNIT else None


def read_times(name: str, heading_unit: str, cells: Sequence[str], locate: Callable[[str], str]) -> Variable:
    """Return the variable of a column of durations or dates. `locate(text)` gives " in row 3 of …"."""
    texts = list(dict.fromkeys(cells))
    is_duration = bool(_DURATION.fullmatch(next(filter(is_time, texts), "")))
    matches = {}
    for text in texts:
        if not (match := _DURATION.fullmatch(text) if is_duration else _match_date(text)):
            kind = "a duration like 2:06:51" if is_duration else "a date like 2024-03-17"
            raise InputError(
                f"{quote_text(text)}{locate(text)} is not {kind}, as the others are: "
                "correct it, or write NA to leave that point out."
            )
        matches[text] = match
    heading = f"{name} ({heading_unit})".lower()
    if is_duration:
        validate_single_day(cells, matches, heading, locate)
    else:
        validate_month_years(matches, locate)
    seconds, scale = (
        _read_durations(matches, heading) if is_duration else _read_dates(matches, heading, locate)
    )
    unit = _find_unit(heading_unit) or scale.unit
    name = name or ("time" if scale.description else "")
    return _build_variable(
        name + scale.description, [seconds[text] for text in cells], 1, replace(scale, unit=unit)
    )


def convert_unit(variable: Variable, scale: TimeScale, text: str, option: str) -> Variable:
    """Return a variable of durations or dates in the unit that `text` names."""
    if (unit := _find_unit(text)) is None:
        raise InputError(
            f"{format_flag(option)} converts durations and dates to "
            f"{format_list(SECONDS_PER_UNIT, 'or')}, not {quote_text(text)}.",
            option,
        )
    seconds = [numerator * SECONDS_PER_UNIT[scale.unit] for numerator in variable.numerators]
    return _build_variable(variable.name, seconds, variable.denominator, replace(scale, unit=unit))


def convert_time(text: str, scale: TimeScale, option: str) -> Fraction:
    """Return the number that a date or duration has on `scale`, for the option `option`."""
    if scale.origin is None:
        match = _DURATION.fullmatch(text)
        seconds = _parse_duration(match, scale.field_order == "hm") if match else None
    else:
        match = _match_date(text)
        is_same_kind = match and _is_month(match) == (scale.field_order == "ym")
        orders = [scale.field_order] if scale.field_order else _DATE_FIELD_ORDERS
        readings = (
            {_parse_date(match, order) for order in orders} - {None} if match and is_same_kind else set()
        )
        seconds = readings.pop() if len(readings) == 1 else None
    if seconds is None:
        raise InputError(
            f"{quote_text(text)} in {format_flag(option)} is invalid or ambiguous: write it as the data do.",
            option,
        )
    return Fraction(seconds - (scale.origin or 0), SECONDS_PER_UNIT[scale.unit])


def _build_variable(name: str, seconds: Sequence[Seconds], divisor: int, scale: TimeScale) -> Variable:
    """Return `seconds` / `divisor` in the unit of `scale`, over the least common denominator."""
    multiple = lcm(*{value.denominator for value in seconds})
    numerators = [value.numerator * (multiple // value.denominator) for value in seconds]
    denominator = multiple * divisor * SECONDS_PER_UNIT[scale.unit]
    factor = gcd(denominator, *numerators)
    return Variable(name, scale.unit, [value // factor for value in numerators], denominator // factor, scale)


def _choose_unit(seconds: Mapping[str, Seconds], units: Sequence[str]) -> str:
    """Return the first of `units` in which every value is a whole number, or else seconds."""
    whole = (unit for unit in units if not any(value % SECONDS_PER_UNIT[unit] for value in seconds.values()))
    return next(whole, "seconds")


def _parse_duration(match: re.Match[str], starts_with_hours: bool) -> Seconds:
    first, second = get_hour(match), int(match["second"])
    decimals = Fraction(f"0.{match['decimals']}") if match["decimals"] else 0
    if match["third"]:
        seconds = 3600 * first + 60 * second + int(match["third"]) + decimals
    else:
        seconds = (60 * first + second + decimals) * (60 if starts_with_hours or match["half"] else 1)
    seconds += int(match["days"] or 0) * SECONDS_PER_UNIT["days"]
    return -seconds if match["sign"] else seconds


def _read_durations(
    matches: Mapping[str, re.Match[str]], heading: str
) -> tuple[dict[str, Seconds], TimeScale]:
    """`2:06` is minutes and seconds, unless the heading speaks of hours or the clock."""
    starts_with_hours = bool(re.search(r"h:mm(?!:)|\b(?:hours?|hrs?|h|clock|time of day)\b(?!:m)", heading))
    seconds = {text: _parse_duration(match, starts_with_hours) for text, match in matches.items()}
    description = ""
    if any(match["half"] for match in matches.values()):
        description = " since midnight"
    elif not (
        starts_with_hours
        or re.search(r"m:ss|\(min", heading)
        or any(match["third"] or match["decimals"] for match in matches.values())
    ):
        description = " read as min:s"
    unit = _choose_unit(seconds, ["minutes"])
    return seconds, TimeScale(unit, description, "hm" if starts_with_hours else "ms")


def _is_month(match: re.Match[str]) -> bool:
    return bool(match["month"] or (match["leading_name"] and not match["second_day"]))


def _get_fields(match: re.Match[str], order: str) -> tuple[str, int, int] | None:
    """Return the year as written, the month and the day; None if the date cannot be in `order`."""
    if not match["first"]:
        name = match["name"] or match["leading_name"]
        month = _MONTH_NUMBERS[name.lower()] if name else int(match["month"])
        year = match["year"] or match["last_year"] or match["leading_year"]
        return year, month, int(match["day"] or match["second_day"] or 1)
    if len(match["first"]) == 4:
        order = "ymd"
    elif (order, match["separator"]) in (("mdy", "."), ("ymd", "."), ("ymd", "/")):
        return None
    fields = dict(zip(order, match.group("first", "second", "third"), strict=True))
    return (fields["y"], int(fields["m"]), int(fields["d"])) if len(fields["y"]) > 1 else None


def _parse_date(match: re.Match[str], order: str) -> Seconds | None:
    """Return the seconds since _EPOCH, or None for an invalid date. Whole months have equal lengths."""
    if (fields := _get_fields(match, order)) is None:
        return None
    year_text, month, day = fields
    year = int(year_text)
    if len(year_text) == 2:
        year += 2000 if year < _CENTURY_PIVOT else 1900
    if order == "ym":
        return (12 * year + month - 1) * SECONDS_PER_UNIT["months"]
    try:
        seconds: Seconds = (datetime(year, month, day) - _EPOCH).days * SECONDS_PER_UNIT["days"]
    except ValueError:
        return None
    if match["time"]:
        if not (clock := _DURATION.fullmatch(match["time"])):
            return None
        seconds += _parse_duration(clock, starts_with_hours=True)
    if offset := match["offset"]:
        seconds -= 3600 * int(offset) + 60 * int(offset[0] + match["offset_minutes"])
    return seconds if 0 <= seconds < _MAX_SECONDS else None


def _format_date(seconds: Seconds, order: str = "ymd") -> str:
    if order == "ym":
        year, month_index = divmod(seconds // SECONDS_PER_UNIT["months"], 12)
        return f"{_MONTHS[month_index].title()} {year}"
    moment = _EPOCH + timedelta(seconds=int(seconds))
    clock = f" {moment:%H:%M:%S}".removesuffix(":00") if seconds % SECONDS_PER_UNIT["days"] else ""
    return f"{moment.day} {_MONTHS[moment.month - 1].title()} {moment.year}{clock}"


def _read_dates(
    matches: Mapping[str, re.Match[str]], heading: str, locate: Callable[[str], str]
) -> tuple[dict[str, Seconds], TimeScale]:
    order, seconds = _parse_date_column(matches, heading, locate)
    earliest, latest = min(seconds, key=seconds.__getitem__), max(seconds, key=seconds.__getitem__)
    has_short_years = not re.search(r"\d{4}", earliest) or not re.search(r"\d{4}", latest)
    if has_short_years and seconds[latest] - seconds[earliest] > 50 * SECONDS_PER_UNIT["years"]:
        raise InputError(
            f"{quote_text(earliest)}{locate(earliest)} and {quote_text(latest)} could be in either century: "
            "write the years with four digits."
        )
    if all(match["month"] and int(text[2:4]) + 1 == int(match["month"]) for text, match in matches.items()):
        raise InputError(
            f"{quote_text(earliest)}{locate(earliest)} could be a month or a span of two years: "
            "write the first year alone, or the whole date."
        )
    origin = seconds[earliest] // 1
    elapsed = {text: value - origin for text, value in seconds.items()}
    unit = "months" if order == "ym" else _choose_unit(elapsed, ["days", "hours", "minutes"])
    return elapsed, TimeScale(unit, f" since {_format_date(origin, order)}", order, origin)


def _parse_date_column(
    matches: Mapping[str, re.Match[str]], heading: str, locate: Callable[[str], str]
) -> tuple[str, dict[str, Seconds]]:
    """Return the one field order that fits every date ("" if all do), and the dates in it."""
    orders = [
        order for order in _DATE_FIELD_ORDERS if re.search(r"\b{}+[-/.]{}+[-/.]{}".format(*order), heading)
    ]
    if all(map(_is_month, matches.values())):
        orders = ["ym"]
    elif any(map(_is_month, matches.values())):
        month, day = (
            next(text for text in matches if _is_month(matches[text]) == flag) for flag in (True, False)
        )
        raise InputError(
            f"{quote_text(day)}{locate(day)} has a day, but {quote_text(month)} has none: "
            "write the whole column in one way."
        )
    is_order_shown = any(match["first"] and len(match["first"]) < 4 for match in matches.values())
    readings: dict[str, dict[str, Seconds]] = {}
    longest: dict[str, Seconds] = {}
    for order in orders or (_DATE_FIELD_ORDERS if is_order_shown else ["ymd"]):
        seconds = {}
        for text, match in matches.items():
            if (value := _parse_date(match, order)) is None:
                break
            seconds[text] = value
        longest = max(longest, seconds, key=len)
        if len(seconds) == len(matches) and seconds not in readings.values():
            readings[order] = seconds
    if not readings:
        text = list(matches)[len(longest)]
        raise InputError(
            f"{quote_text(text)}{locate(text)} is not a valid date, or "
            f"has its day and month in another order "
            "than the dates above it: correct it."
        )
    (order, first), *others = readings.items()
    for _, second in others:
        text = next(text for text in first if first[text] != second[text])
        raise InputError(
            f"The dates are ambiguous: {quote_text(text)}{locate(text)} "
            f"could be {_format_date(first[text])} or "
            f"{_format_date(second[text])}. Add (dd/mm/yyyy) or (mm/dd/yyyy) to the heading, "
            "or write the dates like 2024-03-17."
        )
    return order if is_order_shown or orders else "", first
