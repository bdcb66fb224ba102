"""The cells of a table as floats, which suffice to recognize summary rows."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache

from handcalc.inputs.limits import MAX_EXPONENT
from handcalc.inputs.numbers import (
    DecimalSeparator,
    NumberParts,
    NumberTooLongError,
    is_number,
    parse_by_separator,
)
from handcalc.inputs.tables.header_detection import Row, get_cell

_MAX_TESTED_COLUMNS = 30


class NumericCells:
    """Parses each column on first use."""

    def __init__(
        self,
        rows: Sequence[Row],
        numeric_columns: Sequence[int],
        get_decimal_separator: Callable[[], DecimalSeparator],
    ) -> None:
        self.rows, self.numeric_columns = rows, numeric_columns[:_MAX_TESTED_COLUMNS]
        self.get_decimal_separator = cache(get_decimal_separator)
        self.column_values: dict[int, Sequence[float | None]] = {}

    def get_label(self, index: int) -> str:
        text = next(filter(None, self.rows[index]), "")
        return "" if is_number(text) else text

    def get_numbers(self, index: int) -> dict[int, NumberParts]:
        row = self.rows[index]
        return {
            column: number
            for column in self.numeric_columns
            if (number := self.parse_cell(get_cell(row, column)))
        }

    def get_values(self, column: int, group: Sequence[int]) -> list[float]:
        if column not in self.column_values:
            self.column_values[column] = self._parse_column([get_cell(row, column) for row in self.rows])
        return [value for value in map(self.column_values[column].__getitem__, group) if value is not None]

    def _parse_column(self, texts: Sequence[str]) -> Sequence[float | None]:
        with suppress(ValueError):  # plain columns skip the grammar
            values = list(map(float, texts))
            if self.get_decimal_separator() == "point" and sum(map(abs, values)) < 10**MAX_EXPONENT:
                return values
        numbers = {text: self.parse_cell(text) for text in set(texts)}
        return [
            number.numerator / number.denominator if number else None for number in map(numbers.get, texts)
        ]

    def parse_cell(self, text: str) -> NumberParts | None:
        try:
            interpretations = parse_by_separator(text)
        except NumberTooLongError:
            return None
        return interpretations.get(self.get_decimal_separator()) or next(iter(interpretations.values()), None)
