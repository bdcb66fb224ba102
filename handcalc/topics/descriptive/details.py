"""What the rules of a problem depend on, beyond its options."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from handcalc.topics.linear_unknown import UnknownEquation

DataKind: TypeAlias = Literal["raw", "table", "weights", "classes", "sums"]
MAX_MODES = 10
MAX_LISTED_OUTLIERS = 10


@dataclass(frozen=True)
class ClassRow:
    index: int  # in the user's table
    label: str
    lower: Fraction
    upper: Fraction
    frequency: Fraction

    @property
    def width(self) -> Fraction:
        return self.upper - self.lower


@dataclass(frozen=True)
class Details:
    kind: DataKind = "sums"
    count: Fraction = Fraction(0)  # the total frequency
    mode_count: int = 0
    is_positive: bool = True  # no value is negative, and their mean is above 0
    percentiles: tuple[Fraction, ...] = ()
    classes: tuple[ClassRow, ...] = ()  # in ascending order
    half_gap: Fraction = Fraction(0)  # from a class limit to its boundary
    unknown: UnknownEquation | None = None

    @property
    def has_equal_widths(self) -> bool:
        return len({row.width for row in self.classes}) == 1

    def list_modal_classes(self) -> list[ClassRow]:
        greatest = max(row.frequency / row.width for row in self.classes)
        rows = [row for row in self.classes if row.frequency / row.width == greatest]
        return [] if len(rows) == len(self.classes) > 1 else rows

    def find_class(self, position: Fraction) -> ClassRow:
        """Return the first class whose cumulative frequency reaches `position`, or else the last."""
        rows = [row for row in self.classes if row.frequency]
        for row in rows:
            if (position := position - row.frequency) <= 0:
                return row
        return rows[-1]


def format_indexed_name(name: str, number: int) -> str:
    return name if number == 1 else f"{name}[{number}]"
