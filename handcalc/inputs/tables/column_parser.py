"""The exact numbers of a column, all under one decimal mark."""

import re
from collections.abc import Sequence
from itertools import filterfalse, repeat
from math import gcd, lcm
from operator import itemgetter, mul
from typing import NoReturn

from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.inputs.model import Variable
from handcalc.inputs.numbers import (
    PLAIN_NUMBER,
    DecimalSeparator,
    NumberParts,
    NumberTooLongError,
    StoredNumberText,
    build_ambiguity_error,
    is_missing_value,
    parse_by_separator,
)
from handcalc.inputs.tables.table import Table, TableColumn
from handcalc.inputs.tables.times import read_times

_SEPARATOR_CHARACTERS: dict[DecimalSeparator, str] = {"point": ".", "comma": ","}
_NON_PLAIN_LINE = re.compile(rf"^(?!{PLAIN_NUMBER.pattern}\n|\Z)", re.MULTILINE)
_AMBIGUOUS_NUMBER = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}")
# 2019/20, 3/2021 and 01/02 would otherwise pass as fractions.
DATE_LIKE_FRACTION = re.compile(
    r"(?:19|20)\d\d/(?:(?:19|20)?\d\d|\d)|(?:\d|1[0-2])/(?:19|20(?!00|48))\d\d|0\d/\d+|\d+/0\d"
)
_MAX_DENOMINATOR = 10**400


class ColumnParser:
    """Checks a column's cells when it is made. Plain cells, the bulk of a large file, skip the grammar."""

    def __init__(
        self, table: Table, column: TableColumn, label: str, explicit_separator: DecimalSeparator | None
    ) -> None:
        self.table, self.column, self.label = table, column, label
        self.joined_cells = "\n".join(column.cells) + "\n"
        has_line_per_cell = self.joined_cells.count("\n") == len(column.cells)
        all_plain = has_line_per_cell and not _NON_PLAIN_LINE.search(self.joined_cells)
        non_plain_texts = dict.fromkeys(
            () if all_plain else filterfalse(PLAIN_NUMBER.fullmatch, column.cells)
        )
        self.missing_texts = set(filter(is_missing_value, non_plain_texts))
        self.is_temporal = bool(non_plain_texts) and column.is_temporal
        unparsed = () if self.is_temporal else non_plain_texts
        interpretations = {
            text: self._parse_cell(text) for text in unparsed if text not in self.missing_texts
        }
        self.decimal_separator: DecimalSeparator = (
            "point"
            if self.is_temporal
            else self._detect_decimal_separator(interpretations, explicit_separator)
        )
        self.parsed_cells = {text: parts[self.decimal_separator] for text, parts in interpretations.items()}
        self.unit = self._detect_unit()

    def build_variable(self, cells: Sequence[str]) -> Variable:
        """Return the variable that these cells of the column, none of them a gap, make up."""
        if self.is_temporal:
            return read_times(self.column.name, self.column.unit, cells, self._describe_location)
        parts = self.parsed_cells
        numerators, scale = self._parse_plain_cells(
            [text for text in cells if text not in parts] if parts else cells
        )
        denominator = scale
        for item in {number.denominator for number in parts.values()}:
            if (denominator := lcm(denominator, item)) > _MAX_DENOMINATOR:
                raise InputError(f"There are too many different fractions in {self.label}: use decimals.")
        if parts:
            rest, factor = iter(numerators), denominator // scale
            numerator_by_text = {
                text: item.numerator * (denominator // item.denominator) for text, item in parts.items()
            }
            numerators = [
                numerator_by_text[text] if text in numerator_by_text else next(rest) * factor
                for text in cells
            ]
        # In lowest terms, so that 6, 6.0 and 12/2 all give the same variable.
        if (common := gcd(denominator, *numerators)) > 1:
            numerators = [numerator // common for numerator in numerators]
        return Variable(self.column.name, self.column.unit or self.unit, numerators, denominator // common)

    def _parse_plain_cells(self, cells: Sequence[str]) -> tuple[list[int], int]:
        """Return the numerators of plain cells, and their denominator."""
        sign = _SEPARATOR_CHARACTERS[self.decimal_separator]
        if self.decimal_separator == "comma":
            cells = [text.replace(".", ",") if type(text) is StoredNumberText else text for text in cells]
        if "." not in self.joined_cells and "," not in self.joined_cells:
            return list(map(int, cells)), 1
        decimal_counts = list(map(len, map(itemgetter(2), map(str.partition, cells, repeat(sign)))))
        max_decimals = max(set(decimal_counts), default=0)
        factors = [10 ** (max_decimals - count) for count in range(max_decimals + 1)]
        digits = " ".join(cells).replace(".", "").replace(",", "").split()
        return list(map(mul, map(int, digits), map(factors.__getitem__, decimal_counts))), 10**max_decimals

    def _describe_location(self, text: str) -> str:
        return f" in {self.table.describe_row(self.column.cells.index(text), text)} of {self.label}"

    def _parse_cell(self, text: str) -> dict[DecimalSeparator, NumberParts]:
        try:
            interpretations = parse_by_separator(text)
        except NumberTooLongError:
            raise NumberTooLongError(text, self._describe_location(text)) from None
        if "/" in text and type(text) is not StoredNumberText and DATE_LIKE_FRACTION.fullmatch(text):
            raise InputError(
                f"{quote_text(text)}{self._describe_location(text)} looks like a date: "
                f"write it as one number."
            )
        if not interpretations:
            raise InputError(
                f"{quote_text(text)}{self._describe_location(text)} is not a number: "
                "correct it, or write NA to leave that point out."
            )
        return interpretations

    def _detect_decimal_separator(
        self,
        interpretations: dict[str, dict[DecimalSeparator, NumberParts]],
        explicit_separator: DecimalSeparator | None,
    ) -> DecimalSeparator:
        evidence, ambiguous_text = self._find_separator_evidence(interpretations)
        if len(evidence) == 2:
            self._raise_inconsistent_cells("decimal marks", *evidence.values())
        if ambiguous_text is None:
            return next(iter(evidence), "point")
        for decimal_separator, text in evidence.items():
            if explicit_separator not in (None, decimal_separator):
                raise InputError(
                    f"{quote_text(text)}{self._describe_location(text)} has a decimal "
                    f"{decimal_separator}, which does not fit "
                    f"--decimal-mark {explicit_separator}: correct one or the other.",
                    "decimal_mark",
                )
            return decimal_separator
        if (
            inferred_separator := explicit_separator or self.table.infer_decimal_separator(ambiguous_text)
        ) is None:
            raise build_ambiguity_error(ambiguous_text, self._describe_location(ambiguous_text))
        return inferred_separator

    def _find_separator_evidence(
        self, interpretations: dict[str, dict[DecimalSeparator, NumberParts]]
    ) -> tuple[dict[DecimalSeparator, str], str | None]:
        """A cell that proves each decimal mark, and a cell that has two readings."""
        evidence: dict[DecimalSeparator, str] = {}
        ambiguous_text = None
        for text, parts_by_separator in interpretations.items():
            if len(parts_by_separator) == 1:
                evidence.setdefault(next(iter(parts_by_separator)), text)
            elif ambiguous_text is None and parts_by_separator["point"] != parts_by_separator["comma"]:
                ambiguous_text = text
        for decimal_separator, sign in _SEPARATOR_CHARACTERS.items():
            for text in self.column.cells if sign in self.joined_cells else ():
                if (
                    sign not in text
                    or type(text) is StoredNumberText
                    or text in interpretations
                    or text in self.missing_texts
                ):
                    continue
                if _AMBIGUOUS_NUMBER.fullmatch(text):
                    ambiguous_text = ambiguous_text or text
                else:
                    evidence.setdefault(decimal_separator, text)
                    break
        return evidence, ambiguous_text

    def _detect_unit(self) -> str:
        units = {parts.unit: text for text, parts in reversed(self.parsed_cells.items()) if parts.unit}
        if "%" in units:  # beside 50%, a bare 0.5 could be a half or a half of one percent
            for text in self.column.cells:
                has_unit = text in self.parsed_cells and self.parsed_cells[text].unit
                if not has_unit and text not in self.missing_texts and text.strip("-0.,"):
                    units[""] = text
                    break
        if len(units) > 1:
            self._raise_inconsistent_cells("units", *list(units.values())[:2])
        return next(iter(units), "")

    def _raise_inconsistent_cells(self, attribute_name: str, first: str, second: str) -> NoReturn:
        raise InputError(
            f"{quote_text(first)}{self._describe_location(first)} and "
            f"{quote_text(second)}{self._describe_location(second)} have different "
            f"{attribute_name}: write the whole column in one way."
        )
