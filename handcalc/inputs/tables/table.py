"""A table whose header has been found."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse, islice
from typing import Literal, TypeAlias

from handcalc.inputs.class_intervals import is_class, is_year_range
from handcalc.inputs.limits import quote_text
from handcalc.inputs.model import ExcludedRow
from handcalc.inputs.numbers import (
    DecimalSeparator,
    get_default_separator,
    is_empty_or_na,
    is_missing_value,
    is_number,
)
from handcalc.inputs.tables.times import is_time

# What a topic expects of a table: columns that pair up by row, one sample, a column or row for each group,
# or one column of values with a column of group labels.
TableLayout: TypeAlias = Literal["paired", "sample", "groups", "labelled"]


@dataclass(frozen=True)
class TableColumn:
    heading: str  # as in the file: "Hours (h)"; empty if there is none
    cells: Sequence[str]
    name: str = ""
    unit: str = ""
    aliases: tuple[str, ...] = ()  # other headings that choose it, such as the x of "Hours (x)"
    is_index: bool = False  # unnamed row numbers, as pandas and R write them

    @cached_property
    def is_numeric(self) -> bool:
        """Return whether it is mostly numbers. One mistyped cell does not make it a column of text."""
        return not self.is_index and self._is_mostly(is_number)

    @cached_property
    def is_temporal(self) -> bool:
        """Return whether it is mostly durations or dates."""
        return not self.is_numeric and self._is_mostly(is_time)

    @cached_property
    def has_classes(self) -> bool:
        """Return whether it is mostly classes such as 10-19. Seasons such as 2019-20 only name rows."""
        if self.is_numeric or self.is_temporal:
            return False
        return self._is_mostly(lambda text: is_class(text) and not is_year_range(text))

    def _is_mostly(self, predicate: Callable[[str], bool]) -> bool:
        filled = list(islice(filterfalse(is_missing_value, self.cells), 200))
        return 2 * sum(map(predicate, filled)) >= len(filled) > 0


@dataclass(frozen=True)
class Table:
    """Columns of equal length, without the titles, notes and totals that stood around them."""

    columns: tuple[TableColumn, ...]
    row_numbers: Sequence[int]  # of each row, as the user would count
    row_noun: str = "row"  # "column" where the data were laid out in rows
    excluded_rows: tuple[ExcludedRow, ...] = ()
    # What the rest of the source says that `1,234` or `1.234` means. It is asked only when needed.
    infer_decimal_separator: Callable[[str], DecimalSeparator | None] = field(
        default=get_default_separator, compare=False
    )
    may_contain_totals: bool = False
    has_headings: bool = True  # False if the headings are generated, for use in messages only
    has_unparsed_header: bool = False  # whether a line above headerless columns may be their names

    @property
    def labels(self) -> list[str]:
        """What to pass as --x or --y for each column: its heading or, failing that, its position."""
        headings = [column.heading for column in self.columns]
        once = {heading for heading, count in Counter(headings).items() if heading and count == 1}
        return [heading if heading in once else str(index) for index, heading in enumerate(headings, 1)]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))

    @cached_property
    def row_names(self) -> Sequence[str] | None:
        first = next((column for column in self.columns if not column.is_index), None)
        return None if first is None or first.is_numeric else first.cells

    def is_row_separated(self, row: int) -> bool:
        """Return whether it is the first row after an empty one, or the first to lack a name."""
        names = self.row_names
        is_unbroken = self.row_numbers[row - 1] - self.row_numbers[0] == row - 1
        follows_gap = is_unbroken and self.row_numbers[row] > self.row_numbers[row - 1] + 1
        return follows_gap or bool(names and not names[row] and all(names[:row]))

    def describe_row(self, row: int, cell: str = "") -> str:
        """Where the user finds a row, or a `cell` in it: "row 6 (Andorra)"."""
        name = self.row_names[row] if self.row_names else ""
        has_name = name != cell and not is_empty_or_na(name) and not is_number(name)
        return f"{self.row_noun} {self.row_numbers[row]}" + (
            f" ({quote_text(name)[1:-1]})" if has_name else ""
        )
