"""Splits a student's answer into clauses, as in `t = 2.4, p = 0.03, so reject H0`, and says what each is."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from handcalc.checking.parsing.decision_parser import split_decision
from handcalc.checking.parsing.label_normalization import apply_rewrites
from handcalc.inputs.limits import MAX_LINE_LENGTH

COMPARISON_SIGN = re.compile(r"[<>≤≥]=?")
_NUMBER = r"[-−+]?[$£€]?(?:\d+(?:[.,]\d+)*|\.\d+)(?:e-?\d+)?%?"
_UNIT = r"(?: ?(?!is\b|are\b|or\b)[^\W\d_][\w°/²³.]*){0,2}"
_NAME = r"(?:[^\W\d]|∑)[\w.̄̂²*^-]*"
_CONNECTIVE = r"so|therefore|hence|thus|and|because|since|as|which|giving|then"
# Not inside brackets, nor within a number.
_SEPARATOR = re.compile(
    rf"(?:;|,(?!\d)|(?<!\d),|(?<=[\w%)])(?<!\b[^\W\d])(?<!\bapprox)\.(?=\s)|\b(?:{_CONNECTIVE})\b|[⇒∴]|=>"
    rf"|(?<=[\d%]) +(?={_NAME} ?[=≈]|(?:we|fail|do not|don't|reject|accept|retain)\b))(?![^(\[]*[)\]])",
    re.IGNORECASE,
)
_REWRITES = (
    (r"(?i)(?<=\d) ?per ?cent\b", "%"),
    (r"(?i)\(?\b(?:to )?\d+ ?(?:d\.?p|s\.?f)\b\.?\)?", ""),
    (r"(?i)^\W*I (?:got|get|found|think)\b", ""),
    (r"(?i)\b(?:normal|binom|poisson|t|chi2|inv)[a-z]{1,4} ?\([^()]*\) ?[=≈]", ""),  # a calculator's function
    (r"^\s*[^\W\d]\S? ?= ?(?:[a-z]{1,2} ?\+ ?[a-z]{1,2})(?: |,|$)", ""),  # a general form, such as y = ax + b
)
_POINT_DECIMAL_PAIR = re.compile(r"(\.\d+),(?=\d*\.\d)")
_LIMITS = re.compile(
    rf"\bbetween ({_NUMBER}){_UNIT} and ({_NUMBER})|^(?:from )?({_NUMBER}){_UNIT} to ({_NUMBER})"
    rf"|^({_NUMBER}) ?[-–] ?({_NUMBER})$"
    rf"|^[(\[] ?({_NUMBER}) ?[,;] ?({_NUMBER}) ?[)\]]|^({_NUMBER}) ?[<≤] ?{_NAME} ?[<≤] ?({_NUMBER})",
    re.IGNORECASE,
)
_NAMED_NUMBER = re.compile(rf"({_NAME}(?: [^\W\d_]+){{0,2}}?)(?: is)? ({_NUMBER})(?: |$)")
_VALUE = re.compile(rf"(?:(?:about|approx\w*\.?|~) ?)?{_NUMBER}{_UNIT}(?: ?\(.*\))?\.?", re.IGNORECASE)
_HYPOTHESIS = re.compile(r"\W*(?:H_?[01a₀₁ₐo]|(?:null|alternative)(?: hypothesis)?) ?:", re.IGNORECASE)
_TABLE_ROW = re.compile(r"\d(?:\t| {2,}|\||,\d+,)|\t.*\t|\|.*\|.*\|")


class Clause(NamedTuple):
    """A `statement` names its value; a `value`, which may be arithmetic or an expression in x, does not."""

    kind: Literal["statement", "value", "comparison", "decision", "hypothesis", "words"]
    text: str


def split_clauses(text: str, answer_count: int) -> Iterator[Clause]:
    """`answer_count` tells a list such as 12,18,23 from a number with thousands separators."""
    lines = text.split("\n")
    is_table = sum(bool(_TABLE_ROW.search(line[:MAX_LINE_LENGTH])) for line in lines) > 1
    for line in filter(str.strip, lines):
        if is_table or len(line) > MAX_LINE_LENGTH or re.match(r"\s*[=≈]", line):
            yield Clause("statement", line)
            continue
        line = apply_rewrites(line, _REWRITES)
        line = _POINT_DECIMAL_PAIR.sub(r"\1, ", line.strip().replace("<=", "≤").replace(">=", "≥"))
        if answer_count > 1 and line.count(",") == answer_count - 1 and re.fullmatch(r"[-−\d,]+", line):
            line = line.replace(",", ", ")
        # A range for a p-value is a statement.
        if (limits := _LIMITS.search(line)) and (
            answer_count == 2 and not re.search("reject|signif|accept", line)
        ):
            yield from (Clause("value", limit) for limit in filter(None, limits.groups()))
            continue
        for clause in filter(None, (piece.strip() for piece in _SEPARATOR.split(line))):
            yield from _classify_clause(clause)


def _classify_clause(text: str) -> Iterator[Clause]:
    outer_text = re.sub(r"\([^()]*\)", "", text)
    left_side = re.split(r"[=≈]", text)[0]
    if _HYPOTHESIS.match(text):
        yield Clause("hypothesis", text)
    elif split_decision(text) and not re.search(r"[=:]", text):
        yield Clause("decision", text)
    elif len(sides := COMPARISON_SIGN.split(outer_text)) == 2 and re.search(r"\d ?$", sides[0]):
        yield Clause("comparison" if len(COMPARISON_SIGN.split(text)) == 2 else "statement", text)
    elif re.match(r"[-−(]*\.?\d", left_side) and left_side != text and not COMPARISON_SIGN.search(outer_text):
        yield Clause("value", text)  # arithmetic that leads to a result
    elif re.search(r"[=≈:<>≤≥]", text):
        yield Clause("statement", text)
    elif re.fullmatch(rf"{_NUMBER}(?: +{_NUMBER})+", text):
        yield from (Clause("value", number) for number in text.split())
    elif _VALUE.fullmatch(text):
        yield Clause("value", re.sub(r"(?<=\d)(?=[^\W\d_]$)", " ", text))  # 20.3g
    elif re.search(r"\d", text) and not re.search(r"(?!sqrt)\b[^\W\d_]{2}", text):
        yield Clause("value", text)
    elif (pairs := _NAMED_NUMBER.findall(text)) and not _NAMED_NUMBER.sub("", text):
        yield from (Clause("statement", f"{name} = {number}") for name, number in pairs)
    elif leading_value := re.match(rf"({_NUMBER}) by\b", text):
        yield Clause("value", leading_value[1])
    elif re.match(r"[^\W\d_]+ing\b", text):  # "dividing by 8" tells the method
        yield Clause("words", text)
    else:
        yield Clause("statement" if re.search(r"\d|outlier", text) else "words", text)
