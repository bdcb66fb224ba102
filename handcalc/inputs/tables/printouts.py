"""Printouts of R, pandas and Stata as plain aligned text. Line numbers are preserved."""

import re

from handcalc.inputs.limits import MAX_NON_DATA_ROWS
from handcalc.inputs.numbers import resembles_number

_STATA_ROW_PREFIX = re.compile(r"^ *\d+\. \|", re.MULTILINE)
_STATA_ROW = re.compile(r"^ *(?:\d+\. )?\|([^|\n]*)\| *$", re.MULTILINE)
_TYPE_ROW = re.compile(r"( +)<\w+>(?: +<\w+>)+ *")


def strip_stata_borders(text: str) -> str:
    """Remove the observation numbers and vertical borders of Stata's `list`."""
    return _STATA_ROW.sub(r"\1", text) if "+--" in text and _STATA_ROW_PREFIX.search(text) else text


def merge_header_lines(lines: list[str]) -> None:
    """Remove a second header line in place: the column types of a tibble, or a pandas index name."""
    for index in range(1, min(len(lines) - 1, MAX_NON_DATA_ROWS)):
        header, line, first_row = (text.rstrip() for text in lines[index - 1 : index + 2])
        if match := _TYPE_ROW.fullmatch(line):
            lines[index] = ""
            _remove_row_numbers(lines, index + 1, len(match[1]))
        elif _is_index_name(header, line, first_row):
            lines[index - 1], lines[index] = line + header[len(line) :], ""
        if sum(map(resembles_number, line.split()[:100])) > 1 and not line.startswith("#"):
            return


def _remove_row_numbers(lines: list[str], start: int, width: int) -> None:
    for index in range(start, len(lines)):
        if not lines[index][:width].strip().removesuffix(":").isdecimal():
            return
        lines[index] = " " * width + lines[index][width:]


def _is_index_name(header: str, line: str, first_row: str) -> bool:
    """Return whether `line` fits in the indent of `header`, which is right-aligned with `first_row`."""
    return (
        bool(line)
        and len(header) == len(first_row) > len(line)
        and header[: len(line) + 1].isspace()
        and not line.startswith((" ", "#"))
        and not any(map(resembles_number, line.split()))
    )
