"""Points as they are typed: `6 14`, `(6, 14)` or `(6, 14), (8, 6)`."""

import re

from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_REPEATS
from handcalc.inputs.numbers import is_number, to_cell_text
from handcalc.inputs.value_lists import is_collection, list_items
from handcalc.options.declaration import format_flag

_BRACKETED_POINT = re.compile(r"\(([^()]*)\)")


def split_points(value: object, option: str) -> list[object]:
    """Return one item for each point of `value`. A flat sequence of numbers is one point."""
    items = list_items(value)
    if len(items) > 1 and all(
        not is_collection(item)
        and re.fullmatch(r"[^\s,]+", to_cell_text(item))
        and is_number(to_cell_text(item))
        for item in items
    ):
        return [items]
    points: list[object] = []
    for item in items:
        if not isinstance(item, str):
            points.append(item)
        elif re.fullmatch(r"(?:[\s,;]|and)*", _BRACKETED_POINT.sub("", item)):
            points += _BRACKETED_POINT.findall(item)
        else:
            points.append(item)
    if len(points) > MAX_REPEATS:
        raise InputError(f"{format_flag(option)} is over the limit of {MAX_REPEATS} points.", option)
    return points
