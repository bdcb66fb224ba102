"""Parses the numbers of a teacher's text, in digits or in words."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from handcalc.inputs.number_words import NUMBER_WORD_PATTERN, parse_number_word
from handcalc.papers.user_text import iter_plain_numbers

_PERCENT = r"\s?(?:\\?%|percent|per cent)"
# A number that counts digits or labels something is no value of the problem.
_OTHER_NUMBER = re.compile(
    rf"\b(?:row|question|part|table|figure|type)\s+\d+|\[\d+\]"
    rf"|(?:\d+|{NUMBER_WORD_PATTERN})[\s-]*"
    r"(?:decimal|significant|sig\b|s\.?f\b|d\.?p\b|tail|sided|way\b|interquartile)",
    re.IGNORECASE,
)
_DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_FRACTION_WORDS = re.compile(
    rf"\b(?:(?:a|(?P<count>{NUMBER_WORD_PATTERN}))[- ])(?P<part>{'|'.join(_DENOMINATORS)})s?\b"
    rf"|(?P<top>\d+|{NUMBER_WORD_PATTERN}) (?:in|out of)(?: every)? (?P<bottom>\d+|{NUMBER_WORD_PATTERN})"
    r"|\\[dt]?frac\{(?P<numerator>\d+)\}\{(?P<denominator>\d+)\}",
    re.IGNORECASE,
)
_NUMBER_WORDS = re.compile(
    rf"(?P<count>{NUMBER_WORD_PATTERN}|\ba)[- ](?P<unit>dozen|hundred|thousand)\b"
    rf"|(?P<word>{NUMBER_WORD_PATTERN})(?P<percent>{_PERCENT})?",
    re.IGNORECASE,
)
_COMPARISON = re.compile(
    rf"\b(?:than|over|under|above|below|exceeds?|least|most) (\d+|{NUMBER_WORD_PATTERN})"
    rf"|\b(\d+|{NUMBER_WORD_PATTERN}) or (?:more|fewer|less)",
    re.IGNORECASE,
)
_THRESHOLD = re.compile(r"(?:\b(?:than|over|under|above|below|exceeds?)|[<>≤≥]|\\[lg]eq?)[\s$]*([\d.,]+)")
_UNIT_VALUES = {"dozen": 12, "hundred": 100, "thousand": 1000}


def list_digit_numbers(text: str) -> set[Fraction]:
    # An operator's argument is glued to its TeX command, as in \geq3.
    return set(iter_plain_numbers(re.sub(r"(\\[a-zA-Z]+)(?=\d)", r"\1 ", _OTHER_NUMBER.sub(" ", text))))


def _parse_count(word: str | None) -> Fraction:
    if word is None or word.lower() == "a":
        return Fraction(1)
    return Fraction(Decimal(word)) if word.isdecimal() else parse_number_word(word)


def iter_word_numbers(text: str) -> Iterator[Fraction]:
    text = _OTHER_NUMBER.sub(" ", text)
    for match in _FRACTION_WORDS.finditer(text):
        if match["part"]:
            yield _parse_count(match["count"]) / _DENOMINATORS[match["part"].lower()]
        elif denominator := _parse_count(match["bottom"] or match["denominator"]):
            yield _parse_count(match["top"] or match["numerator"]) / denominator
    for match in _NUMBER_WORDS.finditer(text):
        if match["unit"]:
            yield _parse_count(match["count"]) * _UNIT_VALUES[match["unit"].lower()]
        elif match["percent"]:
            yield from (_parse_count(match["word"]), _parse_count(match["word"]) / 100)
        elif match["word"].lower() != "one":  # mostly a pronoun or an article
            yield _parse_count(match["word"])


def list_percentages(text: str) -> list[Fraction]:
    """Return each percentage of `text`, both as written and as a fraction of 1."""
    matches = re.finditer(rf"(?:[\d.,]+|{NUMBER_WORD_PATTERN}){_PERCENT}", text, re.IGNORECASE)
    return [
        number
        for match in matches
        for number in (*list_digit_numbers(match[0]), *iter_word_numbers(match[0]))
    ]


def list_thresholds(text: str) -> set[Fraction]:
    """Return the numbers that follow a comparison, as in "below 1.33"."""
    return list_digit_numbers(" ".join(_THRESHOLD.findall(text)))


def is_bound_restated(bound: Fraction, text: str) -> bool:
    """Return whether `text` has the next whole number in a comparison, as "fewer than 3" has for X <= 2."""
    matches = _COMPARISON.findall(text)
    return any(abs(_parse_count(before or after) - bound) == 1 for before, after in matches)
