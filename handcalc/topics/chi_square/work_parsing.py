"""Reads the notations of the χ² tests in a student's work, such as χ²(4), E₁₂ or E(Men, Tea)."""

import re
import unicodedata
from collections.abc import Sequence

from handcalc.checking.parsing.hooks import Meaning, ParsingHooks
from handcalc.core.name_resolution import normalize_name
from handcalc.engine.columns import Column
from handcalc.topics.chi_square.labels import get_shape, list_categories, list_cell_labels

_NUMBERED_CELL = re.compile(r"(\D+?)[ _]*[(\[{]?(?:(\d)(\d)|(\d\d?), ?(\d\d?))[)\]}]?")
_NAMED_CELL = re.compile(r"(\w+?) ?[(\[](.+)[)\]]")
_REPORTED_STATISTIC = re.compile(r"^\s*[χX](?:²|\^?2) ?\((\d+)(?:, ?[Nn] ?= ?\d+)?\) ?=")
_SINGLE_EXPECTED_COUNT = re.compile(
    r"(?i)\s*(?:E|expected(?: count| frequency)?) ?([=≈](?!.*\d,? +\d)[^,;]+)"
)


class CountsParsingHooks(ParsingHooks):
    def rewrite_line(self, text: str) -> str:
        if match := _SINGLE_EXPECTED_COUNT.fullmatch(text):
            expected = self.reference.get_value("expected") if self.reference.model.problem.data else None
            if isinstance(expected, Column) and expected.find_min() == expected.find_max():
                return f"expected[1] {match[1]}"
        return _REPORTED_STATISTIC.sub(r"df = \1\nchi2 =", text)


class TableParsingHooks(CountsParsingHooks):
    def is_printout_header(self, header: Sequence[str]) -> bool:
        """A two-way table holds expected counts if its corner says so. Otherwise it may be the data."""
        categories = set(map(normalize_name, list_categories(self.reference.model.problem)))
        is_two_way = bool(categories) and categories <= set(map(normalize_name, header[1:]))
        return is_two_way and "expected" in self.match_spelling(header[0])

    def resolve_printout_cell(self, row_label: str, heading: str) -> str | None:
        cells = [row for _, row in self.resolve_label(f"E({row_label}, {heading})") if row]
        return f"expected[{cells[0]}]" if cells else None

    def resolve_label(self, text: str) -> list[Meaning]:
        model = self.reference.model
        row_count, width = get_shape(model.problem)
        symbol, cell_number = "", 0
        # In `expected[12]`, the index counts the cells row by row.
        match = (
            None
            if re.search(r"\[\d+\]", text)
            else _NUMBERED_CELL.fullmatch(unicodedata.normalize("NFKC", text))
        )
        if match:
            row, column = int(match[2] or match[4]), int(match[3] or match[5])
            if 1 <= row <= row_count and 1 <= column <= width:
                symbol, cell_number = match[1], (row - 1) * width + column
        elif match := _NAMED_CELL.fullmatch(text):
            labels = list(map(normalize_name, list_cell_labels(model.problem)))
            if labels.count(normalize_name(match[2])) == 1:
                symbol, cell_number = match[1], labels.index(normalize_name(match[2])) + 1
        names = model.sheet.column_names.intersection(self.match_spelling(symbol)) if symbol else ()
        return [(name, cell_number) for name in sorted(names)] or super().resolve_label(text)
