"""Reads `P(X ≥ 2)` in a student's work as the quantity that has that event."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from handcalc.checking.parsing.hooks import Meaning, ParsingHooks
from handcalc.checking.parsing.unchecked import UncheckedItem
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.core.name_resolution import normalize_name
from handcalc.engine.real import Real
from handcalc.errors import InputError
from handcalc.inputs.numbers import format_number
from handcalc.inputs.value_lists import list_items
from handcalc.topics.declarative.model import DeclaredModel
from handcalc.topics.probability.details import MAX_EVENTS, get_details
from handcalc.topics.probability.event_parser import parse_event
from handcalc.topics.probability.events import Bound, Event, EventSpec

_PROBABILITY = re.compile(r"(?<!\w)(?:P|Pr|p) ?\((?:[^()]|\([^()]{0,60}\)){1,100}\)")
_SINGLE_OUTCOME = re.compile(r"(?:P|Pr|p) ?\( ?([-−]?\d+(?:\.\d+)?) ?\)")
_Z_LABELS = ("z", "zscore", "zvalue")
Z_TOLERANCE = Real.from_number(1, 20)  # a z written to one decimal still identifies its bound


class EventParsingHooks(ParsingHooks):
    def __init__(self, reference: ReferenceSolution, is_discrete: bool) -> None:
        super().__init__(reference)
        assert isinstance(reference.model, DeclaredModel)
        self.model, self.is_discrete = reference.model, is_discrete
        self.details = get_details(self.model.variant)

    @property
    def z_names(self) -> list[str]:
        names = (name for name in self.model.sheet.rules if name.startswith("z"))
        return list(filter(self.reference.calculation.compute_step, names))

    def match_spelling(self, text: str) -> tuple[str, ...]:
        """Students call every z-score z, and the probability P unless that is a parameter."""
        names = super().match_spelling(text)
        if normalize_name(text) in _Z_LABELS:
            return tuple(dict.fromkeys([*names, *self.z_names]))
        if self.details.events and (text == "P" or (text == "p" and not names)):
            return ("prob",)
        return names

    def resolve_label(self, text: str) -> list[Meaning]:
        if text in self.model.sheet.rules and text.endswith("]"):  # z_low[2] may exist without z_low
            return [(text, None)]
        name = self._resolve_probability(text) if _PROBABILITY.fullmatch(text) else None
        return [(name, None)] if name else super().resolve_label(text)

    def list_alternative_names(
        self, label: str, submitted_values: list[SubmittedValue], submitted_names: frozenset[str]
    ) -> list[str]:
        """Where `z` is a quantity's own name, it means another z-score only if it has that one's value."""
        names = super().list_alternative_names(label, submitted_values, submitted_names)
        if label not in self.z_names:
            return names
        value = submitted_values[0].value
        return [name for name in names if abs(self.reference.get_number(name) - value) <= Z_TOLERANCE]

    def rewrite_line(self, text: str) -> str:
        """Reduce `P(X > 6) = P(Z > 0.63) = 0.2643` to `prob = 0.2643`."""
        statements = re.split(rf"(?<=\d)[,;] *(?={_PROBABILITY.pattern} ?[=≈])", text)
        return "\n".join(map(self._rewrite_statement, statements))

    def _rewrite_statement(self, text: str) -> str:
        match = _PROBABILITY.search(text)
        if not match or re.search("[=≈]", text[: match.start()]):
            return text
        # The later P(…) are formulas, whose relation signs would split the line.
        gap, *segments = re.split("[=≈]", _PROBABILITY.sub("P()", text[match.end() :]))
        if gap.strip() or not segments or "P()" in segments[-1]:
            return text
        name = self._resolve_probability(match[0])
        return f"{name} = {segments[-1].strip()}" if name else text

    def extend_reference(self, unchecked: Sequence[UncheckedItem]) -> ReferenceSolution:
        """Add each event in `unchecked` to the problem, so that its probability is graded."""
        reference = self.reference
        matches = (_PROBABILITY.search(item.text) for item in unchecked)
        texts = dict.fromkeys(self._expand_outcome(match[0]) for match in matches if match)
        for text in list(texts)[:MAX_EVENTS]:
            event = self._parse_probability(text)
            if event is None or self._resolve_probability(text):
                continue
            problem = reference.model.problem
            events = [*map(str, list_items(problem.options.get("event"))), self._format_event(text, event)]
            with suppress(InputError):  # `text` is not an event of this variable, or exceeds MAX_EVENTS
                reference = ReferenceSolution(replace(problem, options={**problem.options, "event": events}))
        return reference

    def _expand_outcome(self, text: str) -> str:
        """Rewrite `P(0)` as `P(X = 0)` if the variable is discrete."""
        match = _SINGLE_OUTCOME.fullmatch(text) if self.is_discrete else None
        return f"P({self.details.letter} = {match[1]})" if match else text

    def _format_event(self, text: str, event: Event) -> str:
        """Return the option value for `event`, in the problem's variable even if `text` has Z."""
        if self.is_discrete or not re.search(r"\b[Zz]\b", text):
            return text
        low, high = (bound and format_number(bound.value) for bound in (event.low, event.high))
        letter = self.details.letter
        if low and high:
            return (
                f"{letter} < {low} or {letter} > {high}" if event.is_outside else f"{low} < {letter} < {high}"
            )
        return f"{letter} > {low}" if low else f"{letter} < {high}"

    def _parse_probability(self, text: str) -> Event | None:
        """Return the event of `text` in the problem's variable, or None if it is not one."""
        try:
            event, letter = parse_event(self._expand_outcome(text), self.is_discrete, None)
        except InputError:
            return None
        if not self.is_discrete and letter == "Z" != self.details.letter:
            low, high = (bound and self._convert_z_bound(bound) for bound in (event.low, event.high))
            if [low is None, high is None] != [event.low is None, event.high is None]:
                return None
            event = replace(event, low=low, high=high)
        return event

    def _resolve_probability(self, text: str) -> str | None:
        event = self._parse_probability(text)
        if event is None:
            return None
        specs = [spec for spec in self.model.sheet.quantities.values() if isinstance(spec, EventSpec)]
        matches = [spec for spec in specs if self._get_event_key(spec.event) == self._get_event_key(event)]
        best = min(matches, key=lambda spec: (spec.role != "result", spec.event != event), default=None)
        return best.name if best else None

    def _convert_z_bound(self, bound: Bound) -> Bound | None:
        """Return the bound of an event whose z-score is nearest to `bound`, if it is near."""
        distances = {}
        for name in self.z_names:
            value = self.model.sheet.constants.get("x" + name.removeprefix("z"))
            if value is not None and (z := self.reference.calculation.compute_number(name)) is not None:
                distances[value] = abs(z - Real.from_number(bound.value))
        nearest = min(distances, key=distances.__getitem__, default=None)
        return None if nearest is None or distances[nearest] > Z_TOLERANCE else Bound(nearest, False)

    def _get_event_key(self, event: Event) -> object:
        """Return a value that is equal for events with the same outcomes."""
        if self.details.outcomes:
            return list(filter(event.contains_value, self.details.outcomes))
        if self.is_discrete:
            return event.list_count_ranges(self.details.max_count)
        return [bound and bound.value for bound in (event.low, event.high)], event.is_outside
