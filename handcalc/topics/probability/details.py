"""The part of a variant that is specific to the probability topics, and how it declares an event."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from handcalc.core.name_resolution import list_index_suffixes
from handcalc.engine.formula import Formula
from handcalc.topics.declarative.sheet_builder import SheetBuilder
from handcalc.topics.declarative.variant import Variant
from handcalc.topics.probability.events import Event, EventSpec, lay_out_probability

EVENT_OPTIONS = ("event",)

MAX_EVENTS = 10


@dataclass(frozen=True)
class UnknownEquation:
    """`polynomial` is the sum of the probabilities or, if `uses_mean`, the mean."""

    polynomial: Formula
    uses_mean: bool
    is_quadratic: bool
    source: str  # of the one valid root
    is_rational: bool
    error_source: str  # of the root if the constant term is left out; empty if that does not apply


@dataclass(frozen=True)
class Details:
    events: tuple[Event, ...] = ()
    letter: str = "X"
    percentiles: tuple[Fraction, ...] = ()  # from 0 to 100
    outcomes: tuple[Fraction, ...] = ()  # the values of a tabulated variable
    probabilities: tuple[Formula, ...] = ()  # one for each outcome
    unknown_letter: str = ""
    equation: UnknownEquation | None = None
    # These depend on the parameters' values, so they are set after a first model is built without them.
    max_count: int | None = None
    tail_events: frozenset[Event] = frozenset()  # so far out that a difference of areas would lose digits

    def iter_indexed_events(self) -> Iterator[tuple[str, Event]]:
        """Yield each event with the suffix of its quantities' names."""
        return zip(list_index_suffixes(len(self.events)), self.events, strict=True)


def get_details(variant: Variant) -> Details:
    return variant.details if isinstance(variant.details, Details) else Details()


def add_event_quantity(builder: SheetBuilder, name: str, event: Event, is_result: bool = False) -> None:
    """Declare `name` as the probability of `event`. The sheet must already have the quantity `variable`."""
    variable = builder.quantities["variable"].symbol
    assert variable
    builder.quantities[name] = EventSpec(
        name,
        lay_out_probability(event, variable),
        ("probability",) if name == "prob" else (),
        domain="probability",
        role="result" if is_result else "intermediate",
        accepts_percent=True,
        event=event,
    )
    if is_result:
        builder.default_targets.append(name)


def add_variable(builder: SheetBuilder, is_mean: bool = False) -> None:
    """Declare the random variable, which is only printed."""
    letter = get_details(builder.variant).letter
    builder.add_quantity("variable", f"{letter}\u0304" if is_mean else letter, role="internal")
