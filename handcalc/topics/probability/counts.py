"""The rules for an event about a count: by its terms, by its complement, or by cumulative sums."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from handcalc.engine.formula import list_operands, parse_formula
from handcalc.engine.rules import ErrorVariant
from handcalc.topics.declarative.sheet_builder import SheetBuilder
from handcalc.topics.probability.context import EVENT_SECTION
from handcalc.topics.probability.details import EVENT_OPTIONS, add_event_quantity, get_details
from handcalc.topics.probability.events import Bound, CountRange, Event

MAX_TERM_COUNT = 6  # of a sum that is written out
MAX_CHECKED_TERM_COUNT = 25  # of one that a student may add up from a table of single terms
TERM_PREFIX, CUMULATIVE_PREFIX = "prob_at_", "prob_up_to_"


@dataclass(frozen=True)
class CountFormulas:
    """The formula sources of one distribution."""

    term: str  # P(X = {k})
    term_errors: Sequence[tuple[str, str]]  # error ids, with their sources for P(X = {k})
    format_sum: Callable[[int, int | None], str]  # from the first count to the last
    max_term_count: int  # the greatest k for which `term` is printed


class Route(NamedTuple):
    kind: str  # the key of its explanation
    source: str


def _format_term_sum(counts: Sequence[int]) -> str:
    return " + ".join(f"{TERM_PREFIX}{count}" for count in counts)


class CountRuleBuilder:
    def __init__(self, builder: SheetBuilder, formulas: CountFormulas) -> None:
        self.builder, self.formulas, self.details = builder, formulas, get_details(builder.variant)
        self.uses_tables = "tables" in builder.variant.explicit_options

    def add_events(self) -> None:
        """Declare the printed routes first, so that a shared term is in the section that first prints it."""
        routes = {suffix: self._list_routes(event) for suffix, event in self.details.iter_indexed_events()}
        for suffix, event in self.details.iter_indexed_events():
            route = routes[suffix][0]
            self._add_operands(route, EVENT_SECTION + suffix)
            add_event_quantity(self.builder, f"prob{suffix}", event, is_result=True)
            why = self.builder.get_message(f"probability.why.{route.kind}")
            self.builder.messages[f"steps.{EVENT_SECTION}{suffix}.why"] = why
        for suffix, event in self.details.iter_indexed_events():
            section = EVENT_SECTION + suffix
            for route in routes[suffix]:
                self._add_operands(route, section)
                errors = self._iter_errors(event, route)
                self.builder.add_rule(f"prob{suffix}", route.source, section, errors, EVENT_OPTIONS)

    def _list_ranges(self, event: Event) -> list[CountRange]:
        return event.list_count_ranges(self.details.max_count)

    def _list_term_counts(self, event: Event, limit: int = MAX_TERM_COUNT) -> list[int]:
        """Return the counts in `event`, or none if there are more than `limit`."""
        counts: list[int] = []
        for first, last in self._list_ranges(event):
            if last is None or last - first >= limit or last > self.formulas.max_term_count:
                return []
            counts += range(first, last + 1)
        return counts if len(counts) <= limit else []

    def _format_direct_sum(self, event: Event) -> str:
        return " + ".join(self.formulas.format_sum(*counts) for counts in self._list_ranges(event)) or "0"

    def _list_routes(self, event: Event) -> list[Route]:
        """Return the ways to the probability of `event`; the first is printed."""
        complement = event.get_complement()
        if not self._list_ranges(event) or not self._list_ranges(complement):
            return [Route("sum", "1" if self._list_ranges(event) else "0")]
        counts, other_counts = self._list_term_counts(event), self._list_term_counts(complement)
        is_in_tail = event in self.details.tail_events
        routes = []
        if len(counts) == 1:
            routes.append(Route("term", self.formulas.term.format(k=counts[0])))
        elif counts:
            routes.append(Route("terms", _format_term_sum(counts)))
        if other_counts and not is_in_tail:
            terms = _format_term_sum(other_counts)
            is_shorter = not counts or len(other_counts) < len(counts)
            routes.insert(0 if is_shorter else len(routes), Route("complement", f"1 - ({terms})"))
        if is_in_tail:
            routes.append(Route("sum", self._format_direct_sum(event)))
        routes.insert(0 if self.uses_tables else len(routes), self._build_cumulative_route(event))
        if not counts and (many_counts := self._list_term_counts(event, MAX_CHECKED_TERM_COUNT)):
            routes.append(Route("terms", _format_term_sum(many_counts)))
        return routes

    def _build_cumulative_route(self, event: Event) -> Route:
        ranges = self._list_ranges(event)
        if len(ranges) == 1 and ranges[0][0] == 0:
            return Route("sum", self._format_direct_sum(event))
        sources = []
        for first, last in ranges:
            upper = "1" if last == self.details.max_count else f"{CUMULATIVE_PREFIX}{last}"
            sources.append(f"{upper} - {CUMULATIVE_PREFIX}{first - 1}" if first else upper)
        return Route("cumulative", " + ".join(sources))

    def _add_operands(self, route: Route, section: str) -> None:
        for name, _ in list_operands(parse_formula(route.source)):
            if name in self.builder.quantities:
                continue
            count = int(name.rpartition("_")[2])
            if name.startswith(TERM_PREFIX):
                add_event_quantity(self.builder, name, Event.from_value(count))
                errors = self._list_term_errors(count)
                self.builder.add_rule(name, self.formulas.term.format(k=count), section, errors)
            else:
                add_event_quantity(self.builder, name, Event(None, Bound(Fraction(count), True)))
                errors = (
                    [ErrorVariant("one-term-only", self.formulas.format_sum(count, count))] if count else []
                )
                self.builder.add_rule(name, self.formulas.format_sum(0, count), section, errors)

    def _list_term_errors(self, count: int) -> list[ErrorVariant]:
        """Omit the variants that equal the correct formula for this `count`."""
        is_same_as_term = {
            "ways-left-out": count in (0, self.details.max_count),
            "failures-left-out": count == self.details.max_count,
            "p-and-q-swapped": 2 * count == self.details.max_count,
            "factorial-left-out": count < 2,
        }
        return [
            ErrorVariant(error_id, source.format(k=count))
            for error_id, source in self.formulas.term_errors
            if not is_same_as_term.get(error_id)
        ]

    def _iter_errors(self, event: Event, route: Route) -> Iterator[ErrorVariant]:
        ranges = self._list_ranges(event)
        if route.source in ("0", "1"):
            return
        if route.kind == "term":
            yield from self._list_term_errors(ranges[0][0])
        is_complement = route.source.startswith("1 - ") and len(ranges) == 1
        opposite = route.source.removeprefix("1 - ") if is_complement else f"1 - ({route.source})"
        yield ErrorVariant("opposite-event", opposite)
        seen_ranges = [[], ranges, self._list_ranges(event.get_complement())]
        for error_id, other in event.list_confusions():
            if self._list_ranges(other) not in seen_ranges:
                seen_ranges.append(self._list_ranges(other))
                yield ErrorVariant(error_id, self._format_direct_sum(other))
