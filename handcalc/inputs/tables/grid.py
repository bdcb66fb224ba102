"""Rows of text cells: what every container is read into."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

from handcalc.inputs.numbers import (
    DecimalSeparator,
    detect_decimal_separator,
    find_separator_evidence,
    get_default_separator,
    is_number,
    normalize_typography,
)

_DECIMAL_SEPARATOR_BY_DELIMITER: dict[str, DecimalSeparator] = {",": "point", ";": "comma"}


@dataclass(frozen=True)
class Grid:
    """The rows that are not empty, with their cells stripped. Rows can differ in length.

    A cell that was held as a number is a `StoredNumberText`, which the number readers never find ambiguous.
    """

    rows: Sequence[Sequence[str]]
    row_numbers: Sequence[int]  # of each row, as an editor or spreadsheet counts them
    delimiter: str = ""  # " " for aligned text; empty for a workbook or DataFrame
    misaligned_rows: frozenset[int] = (
        frozenset()
    )  # the numbers of rows whose cells do not line up with the columns
    row_noun: str = "row"

    @cached_property
    def _sample_numbers(self) -> list[str]:
        """The first numbers of each column of numbers. A stray `1,2` among remarks proves nothing."""
        columns: dict[int, list[str]] = {}
        for row in self.rows[:1000]:
            if any(map(is_number, row[:100])):
                for index, text in enumerate(row[:100]):
                    if text:
                        columns.setdefault(index, []).append(text)
        numbers_by_column = [(list(filter(is_number, cells)), len(cells)) for cells in columns.values()]
        return [text for numbers, count in numbers_by_column if 2 * len(numbers) > count for text in numbers]

    @property
    def decimal_separator(self) -> DecimalSeparator | None:
        """The file's decimal mark, by its numbers or else its separator; None if nothing tells."""
        return (
            detect_decimal_separator(self._sample_numbers)
            if find_separator_evidence(self._sample_numbers)
            else _DECIMAL_SEPARATOR_BY_DELIMITER.get(self.delimiter)
        )

    def infer_decimal_separator(self, text: str) -> DecimalSeparator | None:
        """Return the mark by which to read a cell like `1,234` or `1.234`; None if the user must be asked."""
        if "," in normalize_typography(text) and get_default_separator(text):  # by its $ or £ sign
            return "point"
        if decimal_separator := detect_decimal_separator(self._sample_numbers):
            return decimal_separator
        if "," in normalize_typography(text):
            return self.decimal_separator
        # Between semicolons 1.234 may well be a thousand, unless other thousands are written without a point.
        if self.delimiter == ";" and not any(
            len(number) > 3 and number.isdigit() for number in self._sample_numbers
        ):
            return None
        return (
            None
            if find_separator_evidence(self._sample_numbers) and self.delimiter != ","
            else get_default_separator(text)
        )


def build_grid(
    rows: Iterable[Sequence[str]],
    delimiter: str = "",
    first_row_number: int = 1,
    misaligned_rows: Iterable[int] = (),
) -> Grid:
    """Return the grid of consecutive rows, of which the first has the number `first_row_number`."""
    rows = list(rows)
    filled = list(map(any, rows))
    row_numbers = list(compress(range(first_row_number, first_row_number + len(rows)), filled))
    return Grid(list(compress(rows, filled)), row_numbers, delimiter, frozenset(misaligned_rows))
