"""What a topic declares about varying its problems. A name that a problem lacks is ignored."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from handcalc.core.model import Model
from handcalc.engine.calculation import Calculation


@dataclass(frozen=True)
class Scale:
    """The numbers that are measured on one axis, and so shift and stretch together."""

    locations: Sequence[str] = ()  # quantities; the first that has a value is the centre
    spreads: Sequence[str] = ()  # quantities; the first that has a value limits the shift
    # The coordinates of an option that several scales list go to those scales in order.
    options: Sequence[str] = ()
    variable_indexes: Sequence[int] = ()  # in `Dataset.variables`


@dataclass(frozen=True)
class Fit:
    """How the last measured column depends on the others."""

    list_terms: Callable[[Sequence[float]], list[float]]  # of one row of predictors, without the constant
    has_constant: bool = True
    is_logged: bool = False  # the terms predict the logarithm of the column


@dataclass(frozen=True)
class VariationSpec:
    scales: Sequence[Scale] = ()
    # Quantities that can vary independently. Givens that follow from them are recomputed.
    base_names: Sequence[str] = ()
    summary_model: Model | None = None  # whose rules link the givens to `base_names`, if not the problem's
    constant_names: Collection[str] = ()  # quantities, inputs and options that never vary
    choices: Mapping[str, Sequence[Fraction]] = field(default_factory=dict)  # the allowed values, by quantity
    fit: Fit | None = None
    has_paired_differences: bool = False
    baseline_name: str = ""  # the column of counts that the null hypothesis expects
    trial_count_name: str = ""  # a bound of an event that equals this quantity follows it
    direction_names: Sequence[str] = ()  # they keep their sign and strength, even if nothing asks for them
    # Pairs of quantities that keep their order. Of a column, as many cells stay on each side.
    ordered_pairs: Sequence[tuple[str, str]] = ()
    conditions: Sequence[Callable[[Calculation], bool]] = ()  # each keeps its truth value
    total_names: Collection[str] = ()  # sums of the data, which keep their parity
    tidy_names: Collection[str] = ()  # a short decimal stays one
    chance_note_kinds: Collection[str] = ()  # notes that may differ between versions


@dataclass
class KeptNumbers:
    """What the user keeps the same in every version."""

    names: set[str] = field(default_factory=set)  # whole quantities, inputs and options
    values: set[tuple[str, Fraction]] = field(default_factory=set)  # one number of an input or an option
    # Other numbers of the text. One that is beyond the data stays so, as with "out of 20".
    limits: set[Fraction] = field(default_factory=set)

    def has_value(self, name: str, value: Fraction) -> bool:
        return name in self.names or (name, value) in self.values
