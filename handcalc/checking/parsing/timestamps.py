"""Orders a student's submissions by the timestamps that a form exports."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

MAX_TIMESTAMP_LENGTH = 100
SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_SERIAL_DATE = re.compile(r"\d{5}(?:[.,]\d+)?")  # a date cell that lost its format
_NUMERIC_DATE = re.compile(r"\s*(\d{1,2})([/.-])(\d{1,2})\2\d{2}")


def infer_day_first(timestamps: Iterable[str]) -> tuple[bool, ...]:
    """Return the values of `dayfirst` that the whole column allows: both, if no date decides it."""
    for date in filter(None, map(_NUMERIC_DATE.match, timestamps)):
        if int(date[1]) > 12 or date[2] == ".":
            return (True,)
        if int(date[3]) > 12:
            return (False,)
    return (False, True)


def find_latest_index(timestamps: Sequence[str], day_first_options: Iterable[bool]) -> int | None:
    """Return None if a timestamp is unreadable, or if the result depends on the order of day and month."""
    try:
        indices = {
            max((_parse_timestamp(text, day_first), index) for index, text in enumerate(timestamps))[1]
            for day_first in day_first_options
        }
    except (ValueError, ArithmeticError):
        return None
    return indices.pop() if len(indices) == 1 else None


def _parse_timestamp(text: str, day_first: bool) -> datetime:
    from dateutil.parser import parse

    if _SERIAL_DATE.fullmatch(text):
        return SPREADSHEET_EPOCH + timedelta(days=float(text.replace(",", ".")))
    # With dayfirst, dateutil would also read 2027-01-04 as year, day, month.
    day_first = day_first and bool(_NUMERIC_DATE.match(text))
    return parse(text[:MAX_TIMESTAMP_LENGTH], dayfirst=day_first, ignoretz=True)
