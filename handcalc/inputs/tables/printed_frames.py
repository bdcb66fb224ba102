"""Recognizes a data frame as R and pandas print it."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.inputs.tables.line_splitting import (
    Cell,
    split_around_numbers,
    split_at_every_space,
    split_at_wide_spaces,
)


def restore_header_indent(lines: list[str]) -> None:
    """Copying often trims the first line, whose indent shows that `1 158` is a row number and a value."""
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    header, *rows = lines[start : start + 10]
    rows = list(takewhile(str.strip, rows))
    is_numbered = all(re.match(rf"{number} [1-9]\d\d\S*  ", row) for number, row in enumerate(rows, 1))
    if (
        len(rows) < 3
        or not is_numbered
        or header.startswith(" ")
        or len(header.split()) + 1 != len(rows[0].split())
    ):
        return
    lines[start] = header.strip().rjust(len(rows[0].rstrip()))
    if "  " in header.strip() or not find_printed_frame(lines[start], rows):
        first = " ".join(rows[0].split()[:2])
        raise InputError(
            f"{quote_text(first)} in row {start + 2} could be one number, or a row number and a value: "
            "give the row numbers a heading, or remove the space."
        )


class PrintedFrame(NamedTuple):
    """A data frame as R and pandas print it: right-aligned columns, and row names with no heading."""

    headings: list[Cell]

    def split_header(self, line: str) -> list[str] | None:
        for cells in (split_at_every_space(line), split_at_wide_spaces(line)):
            if [cell.end for cell in cells] == [heading.end for heading in self.headings]:
                return ["", *(cell.text for cell in cells)]
        return None

    def split_row(self, line: str) -> list[Cell] | None:
        """Return the row name and the cells, or None if they do not end where the headings do."""
        ends = [heading.end for heading in self.headings]
        if len(line.rstrip()) != ends[-1] or any(
            line[end - 1] == " " or line[end : end + 1].strip() for end in ends
        ):
            return None
        name_end = len(line[: line.rfind(" ", 0, ends[0]) + 1].rstrip())
        if not 0 < name_end < self.headings[0].start:
            return None
        texts = [(line[start:end].strip(), end) for start, end in pairwise([0, name_end, *ends])]
        return [Cell(text, end - len(text), end) for text, end in texts]

    def split_line(self, line: str) -> list[Cell]:
        return self.split_row(line) or split_around_numbers(line)


def find_printed_frame(header: str, lines: Sequence[str]) -> PrintedFrame | None:
    """In `1 158` the space could group thousands, but row names differ, and no cell is written like 050."""
    if not header.startswith(" "):
        return None
    for headings in (split_at_every_space(header), split_at_wide_spaces(header)):
        frame = PrintedFrame(headings)
        rows = [row for row in takewhile(bool, map(frame.split_row, lines)) if row]
        has_row_names = len({row[0].text for row in rows}) == len(rows) >= min(3, len(lines))
        if has_row_names and not any(re.match(r"0\d", row[1].text) for row in rows):
            return frame
    return None
