"""An event: the values of a random variable inside, or outside, one interval."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple, Self, TypeAlias

from handcalc.core.formula_sheet import QuantitySpec
from handcalc.engine.layout import lay_out_formula
from handcalc.engine.layout_nodes import Brackets, LayoutNode, Letter, Operator, Word, build_row
from handcalc.engine.rounding import to_exact_formula

CountRange: TypeAlias = tuple[int, int | None]  # the first and last count; None if there is no last


class Bound(NamedTuple):
    value: Fraction
    is_included: bool

    def toggle_inclusion(self) -> "Bound":
        return Bound(self.value, not self.is_included)


@dataclass(frozen=True)
class Event:
    low: Bound | None
    high: Bound | None
    is_outside: bool = False  # only with both bounds

    @classmethod
    def from_value(cls, value: Fraction | int) -> Self:
        return cls(Bound(Fraction(value), True), Bound(Fraction(value), True))

    @property
    def bounds(self) -> list[Bound]:
        return [bound for bound in (self.low, self.high) if bound]

    @property
    def has_one_value(self) -> bool:
        """Whether the interval is one value, as in X = 3 and X ≠ 3."""
        return self.low is not None and self.low == self.high

    def contains_value(self, value: Fraction) -> bool:
        low, high = self.low, self.high
        is_above = not low or value > low.value or (value == low.value and low.is_included)
        is_below = not high or value < high.value or (value == high.value and high.is_included)
        return (is_above and is_below) != self.is_outside

    def get_complement(self) -> "Event":
        if self.low and self.high:
            return replace(self, is_outside=not self.is_outside)
        return Event(self.high and self.high.toggle_inclusion(), self.low and self.low.toggle_inclusion())

    def list_confusions(self) -> list[tuple[str, "Event"]]:
        """Return the events that students take for this one, each with its error id."""
        if self.has_one_value:
            return [] if self.is_outside else [("cumulative-for-term", Event(None, self.high))]
        lows, highs = ([b, b.toggle_inclusion()] if b else [None] for b in (self.low, self.high))
        confusions = [("boundary", Event(low, high, self.is_outside)) for low in lows for high in highs][1:]
        if len(self.bounds) == 1:
            confusions.append(("one-term-only", Event.from_value(self.bounds[0].value)))
            confusions.append(("reversed-inequality", Event(self.high, self.low)))
        return confusions

    def list_count_ranges(self, max_count: int | None) -> list[CountRange]:
        """Return the runs of the integers from 0 to `max_count` that are in the event."""
        first, last = 0, max_count
        if low := self.low:
            first = max(0, ceil(low.value) if low.is_included else floor(low.value) + 1)
        if high := self.high:
            last = floor(high.value) if high.is_included else ceil(high.value) - 1
        ranges = [(first, last)]
        if self.is_outside and last is not None:
            ranges = [(0, first - 1), (last + 1, None)] if first <= last else [(0, None)]
        if max_count is not None:
            ranges = [(start, max_count if end is None else min(end, max_count)) for start, end in ranges]
        return [(start, end) for start, end in ranges if end is None or start <= end]


@dataclass(frozen=True)
class EventSpec(QuantitySpec):
    """A quantity that is the probability of `event`."""

    event: Event = Event(None, None)


def lay_out_number(value: Fraction) -> LayoutNode:
    return lay_out_formula(to_exact_formula(value), lambda name: Letter(name.name))


def lay_out_probability(event: Event, variable: LayoutNode) -> LayoutNode:
    """Lay out P(2 < X ≤ 5)."""
    return build_row(Letter("P"), Brackets(_lay_out_event(event, variable)))


def _lay_out_event(event: Event, variable: LayoutNode) -> LayoutNode:
    low, high = event.low, event.high
    if low and event.has_one_value:
        return build_row(variable, Operator("≠" if event.is_outside else "="), lay_out_number(low.value))
    if event.is_outside:
        below, above = (
            _lay_out_event(side.get_complement(), variable) for side in (Event(low, None), Event(None, high))
        )
        return build_row(below, Word("\u00a0or\u00a0"), above)
    if high is None:
        assert low
        return build_row(variable, Operator("≥" if low.is_included else ">"), lay_out_number(low.value))
    row = build_row(variable, Operator("≤" if high.is_included else "<"), lay_out_number(high.value))
    return (
        build_row(lay_out_number(low.value), Operator("≤" if low.is_included else "<"), row) if low else row
    )
