"""A problem, once it has been read: exact numbers and the user's own words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from handcalc.options.common import ProblemOptions

if TYPE_CHECKING:
    from handcalc.core.topic import Topic

# A `column` and `columns` pair up row by row with the other inputs of the topic.
# `groups` may differ in length, and are the only input of their topic.
# So are `counts` by category, and a two-way `count-table`.
InputKind: TypeAlias = Literal["column", "columns", "groups", "counts", "count-table"]


@dataclass(frozen=True)
class InputSpec:
    """Data that a topic takes, by the name of its option."""

    name: str
    kind: InputKind
    label: str = ""
    is_optional: bool = False  # read only if an option or a heading names it
    is_probability: bool = False  # its cells may be percentages, or contain the letter of --unknown
    question: str = ""  # completes "Which column ...?"
    is_frequency: bool = False  # it says how often each row occurs
    # Frequencies of pairs: whole numbers, which a two-way table may give. A row with 0 is excluded.
    counts_pairs: bool = False
    accepts_classes: bool = False  # such as 10-19, which are read as their midpoints
    accepts_unknown: bool = False  # the letter of --unknown; the topic solves for those cells

    @property
    def has_counts(self) -> bool:
        return self.kind in ("counts", "count-table")

    def get_question(self) -> str:
        return self.question or f"holds the values of --{self.name}"


@dataclass(frozen=True)
class Upload:
    """The content of a data or problem file that is not on disk. It can name no other file."""

    content: bytes
    name: str = ""


@dataclass(frozen=True)
class ParsedNumber:
    """A number as someone wrote it. `87%` has the value 87 and the unit %."""

    value: Fraction
    # The power of ten of the last digit: -2 for 6.40, and None for a fraction such as 67/16.
    decimal_exponent: int | None
    unit: str = ""

    def convert_percent(self) -> ParsedNumber:
        """Return 0.87 for 87%, and any other number as it is."""
        if self.unit != "%":
            return self
        return ParsedNumber(
            self.value / 100, None if self.decimal_exponent is None else self.decimal_exponent - 2
        )


@dataclass(frozen=True)
class TimeScale:
    """How the durations or dates of a column became numbers."""

    unit: str  # "days"
    description: str  # appended to the name: " since 17 March 2008"
    field_order: str  # "dmy" for 17/03/2008, "hm" for 2:06 as hours and minutes
    origin: int | None = None  # of dates, in seconds


@dataclass(frozen=True)
class ClassInterval:
    """A class of grouped data. `10-19` beside `20-29` has the boundaries 9.5 and 19.5."""

    label: str  # to print; it also parses as the same class
    lower_boundary: Fraction
    upper_boundary: Fraction
    half_gap: Fraction  # from a limit to its boundary

    @property
    def midpoint(self) -> Fraction:
        return (self.lower_boundary + self.upper_boundary) / 2


@dataclass(frozen=True)
class Variable:
    """A column of data, as whole numbers over one denominator. The name is empty if the user gave none."""

    name: str
    unit: str
    numerators: Sequence[int]
    denominator: int
    time_scale: TimeScale | None = field(default=None, compare=False)
    group: str = ""  # the name of its group, where the variable is measured in several
    classes: Sequence[ClassInterval] = ()  # of each row, if the numbers are their midpoints


@dataclass(frozen=True)
class ExcludedRow:
    """A row of the file that is not in the data."""

    location: str  # as the user would find it: "row 6 (Andorra)"
    reason: str  # "Happiness is empty", "it is a total"


@dataclass(frozen=True)
class Dataset:
    inputs: Mapping[str, tuple[Variable, ...]]  # by the name of the InputSpec
    excluded_rows: tuple[ExcludedRow, ...] = ()
    table_row_count: int = 1  # of a `count-table`, whose cells are one variable in row-major order
    # Options that the table itself states, such as the names of its categories.
    implied_options: Mapping[str, Any] = field(default_factory=dict, compare=False)
    # The cells, as typed, of an input that contains the letter of --unknown. `inputs` lacks their values.
    symbolic_cells: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(variable for variables in self.inputs.values() for variable in variables)

    def __len__(self) -> int:
        """Return the length of the longest column."""
        return max(len(variable.numerators) for variable in self.variables)


@dataclass(frozen=True)
class Equation:
    """A typed linear equation: subject = constant + Σ terms[letter]·letter, with letters in typed order.

    `8x - 10y + 66 = 0` has no subject, and reads 0 = 66 + 8x − 10y. `ŷ` and `x_1` are kept as `y` and `x1`.
    """

    text: str
    subject: str | None
    constant: Fraction
    terms: Mapping[str, Fraction]
    logarithms: Mapping[str, str] = field(default_factory=dict)  # "ln", "log10" or "log", by logged letter


@dataclass(frozen=True)
class Problem:
    topic: Topic
    options: ProblemOptions  # with the defaults filled in
    explicit_options: frozenset[str]  # the options that the user set
    data: Dataset | None
    givens: Mapping[str, ParsedNumber]  # by the names that the user wrote
    parsed_options: Mapping[str, Any]  # by name, each as its declared `Option.value_kind`
    confidence: Fraction  # 19/20 for 95, 95% or 0.95
    alpha: Fraction
    source_paths: tuple[Path, ...] = ()  # the files read, which no output may replace
    # Those of `explicit_options` that a problem file or a saved form set. If unused they are noted, not
    # refused.
    stored_options: frozenset[str] = field(default=frozenset(), compare=False)
    # What earlier parts of a question have found. The working uses these wherever that is shorter.
    prior_names: tuple[str, ...] = field(default=(), compare=False)

    def extend_option(self, name: str, value: object) -> Problem:
        """Return a copy with `value` appended to the parsed option `name`."""
        values = (*self.parsed_options[name], value)
        return replace(self, parsed_options={**self.parsed_options, name: values})


@dataclass(frozen=True)
class PackEntry:
    problem: Problem
    student: str = ""
    work: Mapping[str, str] = field(default_factory=dict)  # the planted solution of "find the mistake"


@dataclass(frozen=True)
class Pack:
    """The problems of a class, one for each sheet."""

    entries: tuple[PackEntry, ...]
    seed: int | None = None
