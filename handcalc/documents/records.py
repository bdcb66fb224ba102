"""The records that a topic's hooks hand to the document builders."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from handcalc.core.blocks import Block, Text
from handcalc.engine.layout_nodes import LayoutNode
from handcalc.engine.steps import Step

# Where the formula of a computed column is printed: in its header on a guided sheet, in its header on every
# sheet, above the table, or nowhere.
HeaderStyle: TypeAlias = Literal["guided", "always", "above", "hidden"]


@dataclass(frozen=True)
class Section:
    """One numbered step of a solution. It may have no steps, if the topic supplies its blocks."""

    name: str  # its title and lead are the messages steps.<name>
    steps: list[Step] = field(default_factory=list)
    subject: str = ""  # the quantity that tells repeated sections of one name apart


@dataclass(frozen=True)
class Note:
    """What a reader must be told beside the numbers. JSON lists every note."""

    kind: str
    text: Text
    # A caution gets a box above the answer and a remark goes into the answer; the topic prints the others.
    placement: Literal["caution", "remark", "inline"] = "inline"


@dataclass(frozen=True)
class EquationBlank:
    """A box for the right side of an equation."""

    symbol: LayoutNode
    definition: LayoutNode  # the symbol with its general form, for a guided sheet
    name: str  # by which the checker reads it; empty if it does not


@dataclass(frozen=True)
class Question:
    """Every level of guidance has the same questions, so one key serves all."""

    text: Text
    sections: Sequence[Section] = ()
    result_steps: Sequence[Step] = ()  # the values that it asks for
    equation: EquationBlank | None = None
    calculation_line_count: int | None = None  # by default, it follows from the number of steps
    writing_line_count: int = 0
    blocks: Sequence[Block] = ()  # printed under the question
    scaffold_blocks: Sequence[Block] = ()  # likewise, unless students use their own paper
    build_answer: Callable[[], Iterable[Block]] = tuple  # what the key adds to the sections' working
    # Replaces the usual boxes and tables of the working. Its argument is True on a guided sheet.
    build_blanks: Callable[[bool], Iterable[Block]] | None = None
    asks_decision: bool = False  # it has a box for "reject" or "do not reject"
    letter: str = ""
