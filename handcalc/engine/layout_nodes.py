"""Layout nodes for mathematics. Every bracket is explicit, so a renderer makes no precedence decisions."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, TypeAlias

INVISIBLE_TIMES = "\u2062"  # the implicit multiplication in b₁x
MIN_POSITIONAL_EXPONENT, MAX_PADDED_EXPONENT = -6, 8  # powers of ten


@dataclass(frozen=True, slots=True)
class Letter:
    """Italic letters: x, β, or the xy of a subscript. Bold ones are upright and name matrices."""

    text: str
    accent: Literal["", "bar", "hat", "tilde"] = ""
    is_bold: bool = False


@dataclass(frozen=True, slots=True)
class Word:
    """Upright text: SSE, ln, ′, %, or user input, which is never interpreted."""

    text: str


@dataclass(frozen=True, slots=True)
class Number:
    """Every digit of the Decimal is printed, trailing zeros too."""

    value: Decimal

    @property
    def mantissa_and_exponent(self) -> tuple[str, int | None]:
        """("-0.59", None), or ("3.2", -9) for a number that is printed as 3.2 × 10⁻⁹."""
        exponent = self.value.adjusted()
        is_padded = int(self.value.as_tuple().exponent) > 0  # 1100 to two figures
        if self.value and (
            exponent < MIN_POSITIONAL_EXPONENT or (is_padded and exponent > MAX_PADDED_EXPONENT)
        ):
            return f"{self.value:e}".partition("e")[0], exponent
        return f"{self.value:f}", None


@dataclass(frozen=True, slots=True)
class Operator:
    """A relation (= ≈ ≠ < > ≤ ≥), an operation (+ − ± × ·), a separator (, ; :), Σ, ∂ or ….

    A prefix (the − of −x, Σ, ∂) binds to what follows it.
    """

    text: str
    is_prefix: bool = False


@dataclass(frozen=True, slots=True)
class Row:
    items: tuple[LayoutNode, ...]


@dataclass(frozen=True, slots=True)
class Quotient:
    numerator: LayoutNode
    denominator: LayoutNode


@dataclass(frozen=True, slots=True)
class ScriptNode:
    base: LayoutNode
    subscript: LayoutNode | None = None
    superscript: LayoutNode | None = None


@dataclass(frozen=True, slots=True)
class Root:
    body: LayoutNode


@dataclass(frozen=True, slots=True)
class Brackets:
    """Those with `is_plain_text_only` are printed in one-line text, as in (a + b)/c, but not when stacked."""

    body: LayoutNode
    kind: Literal["(", "|", "⌈"] = "("
    is_plain_text_only: bool = False

    @property
    def closing(self) -> str:
        return {"(": ")", "|": "|", "⌈": "⌉"}[self.kind]


@dataclass(frozen=True, slots=True)
class MatrixNode:
    rows: tuple[tuple[LayoutNode, ...], ...]


@dataclass(frozen=True, slots=True)
class Blank:
    """A box to write in. With the `name` of a quantity or cell, a web form makes it an input."""

    name: str = ""
    label: str = ""  # for screen readers
    characters: int = 8


LayoutNode: TypeAlias = (
    Letter | Word | Number | Operator | Row | Quotient | ScriptNode | Root | Brackets | MatrixNode | Blank
)


def build_row(*items: LayoutNode) -> Row:
    """Build a row with nested rows flattened, so that a renderer can break it at any operator."""
    return Row(tuple(part for item in items for part in (item.items if isinstance(item, Row) else (item,))))
