"""What a topic declares for the web form, beyond its inputs and options."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class GivenSpec:
    """A summary figure that has a box of its own."""

    name: str
    symbol: str  # with _ before a subscript
    description: str
    applies_with_data: bool = False  # the data do not determine it, as with a population's σ


@dataclass(frozen=True)
class FormSpec:
    givens: Sequence[GivenSpec] = ()
    givens_per_row: int = 1  # with more than 1, only the symbols are visible
    # The symbol that replaces an identifier in error messages, by a regular expression for the identifier.
    quantity_labels: Mapping[str, str] = field(default_factory=dict)
    overrides: Mapping[str, Any] = field(default_factory=dict)  # merged into templates/web/fields.toml
