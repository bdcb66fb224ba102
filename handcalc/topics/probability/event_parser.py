"""Parses an event as people type it: `X >= 3`, `P(60 < X < 70)`, `at most two`, `2 or more`."""

import re
from fractions import Fraction
from typing import NamedTuple

from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.inputs.number_words import NUMBER_WORD_PATTERN, parse_number_word
from handcalc.inputs.numbers import DecimalSeparator, normalize_typography, parse_number
from handcalc.topics.probability.events import Bound, Event

MAX_EVENT_LENGTH = 200
MEAN_LETTER = "X\u0304"

_NUMBER = r"([-+]?[$£€]?\.?\d(?:[\d.,/]*\d)?(?:e[-+]?\d+)?)"
_VARIABLE = re.compile(r"(?<![\w.])(?:(x ?-?bar|x[\u0304\u0305]|(?:the )?(?:sample )?mean)|([a-z]))(?!\w)")
_MIRRORS = {"<": ">", "≤": "≥", ">": "<", "≥": "≤", "=": "="}
# In order: a negated phrase precedes the phrase that it contains.
_REWRITES = (
    (r"\b(?:is|are|of|inclusively)\b ?", lambda match: "inclusive" if "inc" in match[0] else ""),
    (r">=|=>|⩾|≧|\\geq?|at least|not? (?:less|fewer) than|(?:more|greater) than or equal to", "≥"),
    (r"<=|=<|⩽|≦|\\leq?|at most|not? (?:more|greater) than|(?:less|fewer) than or equal to", "≤"),
    (r"up to and including|not exceeding|does not exceed", "≤"),
    (r"!=|<>|=/=|not equal to|\bnot(?= \d)|other than", "≠"),
    (r"(?:more|greater|higher|longer) than|\b(?:above|over|exceeds|exceeding)\b", ">"),
    (r"(?:less|fewer|lower|shorter) than|\b(?:below|under)\b", "<"),
    (r"==|exactly|equal to|equals", "="),
    (r"\bnone\b", "= 0"),
    (rf"{_NUMBER} or (?:more|greater|higher|above|over)\b", r"≥ \1"),
    (rf"{_NUMBER} or (?:less|fewer|lower|below|under)\b", r"≤ \1"),
    (rf"^(X )?(?:from )?{_NUMBER} to {_NUMBER}(?: inclusive)?$", r"≥ \2 and ≤ \3"),
    (rf"^{_NUMBER} ?([<≤>≥=]) ?X ?(?=[<≤>≥]|$)", lambda match: f"{_MIRRORS[match[2]]} {match[1]} and "),
    (r"^= ?(?==)| and $", ""),
)
_BETWEEN = re.compile(rf"(?:X )?(strictly )?between {_NUMBER} and {_NUMBER},? ?\(?(inclusive|exclusive)?\)?")
_COMPARISON = re.compile(rf"(?:X ?)?([<≤>≥=≠]) ?{_NUMBER}")


class ParsedEvent(NamedTuple):
    event: Event
    letter: str  # the variable as typed, in upper case; empty if the text has none


def parse_event(text: str, is_discrete: bool, decimal_separator: DecimalSeparator | None) -> ParsedEvent:
    """Raise InputError unless `text` has exactly one meaning."""
    return _EventParser(text, is_discrete, decimal_separator).parse_text()


class _EventParser:
    def __init__(self, text: str, is_discrete: bool, decimal_separator: DecimalSeparator | None) -> None:
        self.text, self.is_discrete, self.decimal_separator = text, is_discrete, decimal_separator

    def _build_error(self, cause: str) -> InputError:
        return InputError(f"--event {quote_text(self.text)} {cause}.", "event")

    def parse_text(self) -> ParsedEvent:
        if len(self.text) > MAX_EVENT_LENGTH:
            raise self._build_error(f"is over the limit of {MAX_EVENT_LENGTH} characters")
        text = " ".join(normalize_typography(self.text).lower().split()).strip("\"'“”")
        text = re.sub(r"^(?:p|pr|prob) ?[(\[] ?(.*?) ?[)\]]$", r"\1", text)
        letters = {MEAN_LETTER if mean else letter.upper() for mean, letter in _VARIABLE.findall(text)}
        if len(letters) > 1:
            advice = "" if self.is_discrete else ", or find an unknown bound with --percentile"
            raise self._build_error(f"has more than one letter: write each bound as a number{advice}")
        text = _VARIABLE.sub("X", text)
        text = re.sub(NUMBER_WORD_PATTERN, lambda word: str(parse_number_word(word[0])), text)
        for pattern, replacement in _REWRITES:
            text = re.sub(pattern, replacement, text)
        event = self._parse_normalized(text.strip())
        low, high = event.low, event.high
        if low and high and low.value >= high.value and not (low == high and low.is_included):
            raise self._build_error("has bounds in the wrong order, or the same bound twice")
        return ParsedEvent(event, next(iter(letters), ""))

    def _parse_number(self, text: str) -> Fraction:
        return parse_number(text, self.decimal_separator, " in --event", "event").value

    def _parse_normalized(self, text: str) -> Event:
        if match := _BETWEEN.fullmatch(text):
            strictly, low, high, ending = match.groups()
            if self.is_discrete and bool(strictly) == bool(ending):
                raise self._build_error(
                    f'may or may not include its ends: write "{low} <= X <= {high}" or "{low} < X < {high}"'
                )
            low_bound, high_bound = (
                Bound(self._parse_number(end), ending == "inclusive") for end in (low, high)
            )
            return Event(low_bound, high_bound)
        if match := re.fullmatch(rf"(?:X )?(?:up to )?{_NUMBER}", text):
            options = ", ".join(f'"X {relation} {match[1]}"' for relation in ("<", "<=", "="))
            raise self._build_error(f'is ambiguous: write {options} or "X >= {match[1]}"')
        is_union = " or " in text
        parts = re.split(" or " if is_union else ",? (?:and|but) ", text)
        first, *others = map(self._parse_comparison, parts)
        if not others:
            return first
        sides = [side.get_complement() if is_union else side for side in (first, *others)]
        lows, highs = [side.low for side in sides if side.low], [side.high for side in sides if side.high]
        if len(lows) != 1 or len(highs) != 1:
            raise self._build_error('must be one interval, or its outside, as in "X < 2 or X > 5"')
        return Event(lows[0], highs[0], is_union)

    def _parse_comparison(self, text: str) -> Event:
        match = _COMPARISON.fullmatch(text.strip())
        if match is None:
            raise self._build_error('cannot be read: write it like "X >= 3", "60 < X < 70" or "at most 2"')
        relation, value = match[1], self._parse_number(match[2])
        if relation in "=≠":
            return Event(Bound(value, True), Bound(value, True), relation == "≠")
        bound = Bound(value, relation in "≤≥")
        return Event(bound, None) if relation in ">≥" else Event(None, bound)
