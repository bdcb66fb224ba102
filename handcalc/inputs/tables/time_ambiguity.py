"""Checks for columns of times and dates that have two plausible interpretations."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text

_MINUTES_PER_DAY = 24 * 60
_MAX_NIGHT_MINUTES = 10 * 60


def validate_single_day(
    cells: Sequence[str], matches: Mapping[str, re.Match[str]], heading: str, locate: Callable[[str], str]
) -> None:
    """Reject times of day that wrap at midnight in row order, or that all lie within one night."""
    is_clock = any(match["half"] for match in matches.values()) or re.search("clock|of day|bedtime", heading)
    if not (is_clock or any(match["first"].startswith("0") for match in matches.values())):
        return
    minutes = {}
    for text, match in matches.items():
        hour = get_hour(match)
        if hour > 24 or match["sign"] or match["days"]:
            return
        minutes[text] = 60 * hour + int(match["second"])
    steps = [minutes[second] - minutes[first] for first, second in pairwise(cells)]
    reversals = min([step for step in steps if step < 0], [step for step in steps if step > 0], key=len)
    wraps = len(reversals) == 1 and abs(reversals[0]) >= _MINUTES_PER_DAY - _MAX_NIGHT_MINUTES
    largest_gap = max((second - first for first, second in pairwise(sorted(minutes.values()))), default=0)
    if wraps or (is_clock and largest_gap >= _MINUTES_PER_DAY - _MAX_NIGHT_MINUTES):
        earliest, latest = min(minutes, key=minutes.__getitem__), max(minutes, key=minutes.__getitem__)
        raise InputError(
            f"Times may cross midnight: {quote_text(earliest)}{locate(earliest)} could precede or follow "
            f"{quote_text(latest)}. Add the dates, like 2024-03-17 23:00, or write hours as numbers, "
            "with 25 for 1 am on the next day."
        )


def get_hour(match: re.Match[str]) -> int:
    """Return the first field of a duration, on the 24-hour clock if it has am or pm."""
    first = int(match["first"])
    return first % 12 + (12 if match["half"].lower() == "p" else 0) if match["half"] else first


def validate_month_years(matches: Mapping[str, re.Match[str]], locate: Callable[[str], str]) -> None:
    """Reject `Mar-08` if the numbers could be days, unless several months have consecutive years."""
    if not all(match["leading_name"] and len(match["last_year"]) == 2 for match in matches.values()):
        return
    numbers = {int(match["last_year"]) for match in matches.values()}
    months = {match["leading_name"][:3].lower() for match in matches.values()}
    is_consecutive = max(numbers) - min(numbers) == len(numbers) - 1
    if 1 <= min(numbers) <= max(numbers) <= 31 and not (len(months) > 1 and is_consecutive):
        text = next(iter(matches))
        raise InputError(
            f"The number in {quote_text(text)}{locate(text)} could be a day or a year. "
            "Write the dates like 2024-03-17, or the months like Mar 2024."
        )
