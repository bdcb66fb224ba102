"""What a document is made of. Solutions, blank sheets and reports share these blocks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal, TypeAlias

from handcalc.engine.layout_nodes import LayoutNode


@dataclass(frozen=True)
class Strong:
    text: Text


@dataclass(frozen=True)
class Verdict:
    """A verdict, shown as a mark and a word as well as a colour."""

    kind: Literal["correct", "rounding", "carried", "wrong"]
    word: str


# A string is always plain text, whoever wrote it.
Inline: TypeAlias = "str | LayoutNode | Strong | Verdict"
Text: TypeAlias = "tuple[Inline, ...]"


@dataclass(frozen=True)
class Heading:
    template_name: ClassVar[str] = "heading"
    text: Text


@dataclass(frozen=True)
class Sentence:
    """A paragraph. A `small` one is a remark under a table or a line."""

    template_name: ClassVar[str] = "sentence"
    text: Text
    small: bool = False


@dataclass(frozen=True)
class Bullets:
    template_name: ClassVar[str] = "bullets"
    items: tuple[Text, ...]


@dataclass(frozen=True)
class Lines:
    """Worked lines. Short ones may share a row of the page; a long one breaks before a sign."""

    template_name: ClassVar[str] = "lines"
    lines: tuple[LayoutNode, ...]


@dataclass(frozen=True)
class Table:
    """A cell that is one Number lines up on the decimal mark. None stands for rows not printed."""

    template_name: ClassVar[str] = "table"
    head: tuple[Text, ...]
    rows: tuple[tuple[Text, ...] | None, ...]
    totals: tuple[Text, ...] | None = None


SeriesKind: TypeAlias = Literal[
    "points", "rings", "crosses", "line", "dashed", "dotted", "stems", "band", "outline", "area", "shaded"
]
Ticks: TypeAlias = tuple[tuple[float, Text], ...]  # positions in ascending order, and their labels


@dataclass(frozen=True)
class Series:
    """Marks on a plot, told apart without colour.

    points, rings, crosses: a mark at each (x, y). line, dashed, dotted: a path through them.
    stems: a thin stroke from each (x, y) to (x, end). band: the area between ys and ends.
    outline: a thin path. area, shaded: a polygon that starts and ends on one level, filled light or dark.
    """

    kind: SeriesKind
    xs: Sequence[float]
    ys: Sequence[float]
    ends: Sequence[float] = ()
    label: Text = ()  # for the legend

    @property
    def columns(self) -> list[Sequence[float]]:
        return [self.xs, self.ys, *([self.ends] if self.ends else [])]


@dataclass(frozen=True)
class Plot:
    """The axes cover every series and the `extent`. With no series it is a grid to draw on by pen."""

    x_label: Text
    y_label: Text
    caption: Text
    series: tuple[Series, ...] = ()
    extent: tuple[float, float, float, float] | None = None  # least x, greatest x, least y, greatest y
    # They replace an axis's round numbers and its grid lines. An empty `y_ticks` also hides the axis.
    x_ticks: Ticks | None = None
    y_ticks: Ticks | None = None
    height: float = 1  # relative to that of a scatter plot


@dataclass(frozen=True)
class Plots:
    """One plot, or two side by side."""

    template_name: ClassVar[str] = "plots"
    plots: tuple[Plot, ...]
    is_aside: bool = False  # a paged format may print the next block beside it


@dataclass(frozen=True)
class Space:
    """Room to write, in lines of handwriting: ruled for sentences, open for working."""

    template_name: ClassVar[str] = "space"
    lines: int
    ruled: bool = True


@dataclass(frozen=True)
class Fields:
    """Labelled rules across the page, such as name and date, each empty or already filled in."""

    template_name: ClassVar[str] = "fields"
    fields: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Box:
    """Blocks set apart from the working."""

    template_name: ClassVar[str] = "box"
    kind: Literal["answer", "caution"]
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Part:
    """A numbered step or lettered question. It stays on one page, unless it holds a long table."""

    template_name: ClassVar[str] = "part"
    label: str  # "3" or "c"
    title: Text
    lead: Text  # one sentence, run in after the title
    blocks: tuple[Block, ...]
    is_aside: bool = False  # a paged format may print the next block beside it


@dataclass(frozen=True)
class PaperItem:
    """A question of a paper, or one of its parts: plain text beside a hanging label, and marks at the margin.

    Its text stays on one page with its first block.
    """

    template_name: ClassVar[str] = "item"
    label: str  # as printed: "2" or "(b)"
    text: Text
    blocks: tuple[Block, ...]
    marks: str = ""  # as printed: "[3]"
    is_unbroken: bool = False  # it stays whole on one page, if it fits on one
    continuation: str = ""  # heads each further page that it runs on to


Block: TypeAlias = (
    Heading | Sentence | Bullets | Lines | Table | Plots | Space | Fields | Box | Part | PaperItem
)


@dataclass(frozen=True)
class Style:
    paper: Literal["a4", "letter"] = "a4"
    decimal_comma: bool = False
    templates: Path | None = None  # a directory whose files replace the built-in templates


@dataclass(frozen=True)
class Document:
    """One sheet. In a pack, each starts a new page and counts its own pages."""

    title: str
    blocks: tuple[Block, ...]
    style: Style = Style()
    label: str = ""  # "Sheet 7": beside the title and in the footer of every page
