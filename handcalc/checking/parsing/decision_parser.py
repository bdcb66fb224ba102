"""Parses the decision of a test: `reject H0`, `fail to reject` or `not significant`."""

import re
from fractions import Fraction

from handcalc.checking.decisions import build_submitted_decision, list_decision_tests
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_LINE_LENGTH, quote_text

_NULL = r"(?:(?:the )?(?:h_? ?[0o₀]|null(?: hypothesis)?(?:,? h_?[0o₀])?))"
_NEGATION = r"(?:do not|don['’]?t|cannot|can not|can['’]?t|fail(?:ed|s)? to|not)"
_RESULT = r"(?:(?:it|this|the (?:result|test|difference)) is )?"
_REJECTION = rf"reject(?:ed)?(?: {_NULL})?|{_NULL} (?:is )?rejected|{_RESULT}(?:statistically )?significant"
_RETENTION = (
    rf"{_NEGATION} reject(?:ed)?(?: {_NULL})?|(?:accept|retain) {_NULL}"
    rf"|{_NULL} (?:(?:is )?(?:not rejected|accepted|retained)|cannot be rejected)"
    rf"|{_RESULT}(?:not (?:statistically )?|(?:statistically )?(?:in|non-?))significant"
)
# The whole text must match, so that `reject H1` or `not sure whether to reject` is never guessed at.
_DECISION = re.compile(
    r"(?:\(?[a-z]\) )?(?:conclusion ?[=:] ?)?(?:(?:since|because|as) [^,]*[<>≤≥][^,]*, )?"
    rf"(?:(?:so|therefore|hence|thus),? )?(?:(?:we|i) )?(?:(?P<rejection>{_REJECTION})|{_RETENTION})"
    r"(?: at (?:the |α ?= ?)?(?P<level>\d{0,3}\.?\d{1,6})(?P<percent> ?%)?"
    r"(?: significance)?(?: level)?)?[.!]?",
    re.IGNORECASE,
)
DECISION_LABEL = re.compile(r"\s*(?:\(?[a-z]\) )?(?:test )?decision\s*", re.IGNORECASE)
_LABELLED_DECISION = re.compile(rf"{DECISION_LABEL.pattern}[=:,;\t]\s*(\S.*)", re.IGNORECASE)


def _match_decision(text: str) -> re.Match[str] | None:
    return _DECISION.fullmatch(" ".join(text.split())) if len(text) <= MAX_LINE_LENGTH else None


def split_decision(line: str) -> tuple[str, str] | None:
    """Return the decision that opens `line` and any sentences after it, or None if `line` states none."""
    labelled = _LABELLED_DECISION.fullmatch(line[:MAX_LINE_LENGTH].rstrip(",;\t "))
    sentence, _, remainder = (labelled[1] if labelled else line).strip().partition(". ")
    return (sentence, remainder) if labelled or _match_decision(sentence) else None


def parse_decision(text: str, reference: ReferenceSolution) -> SubmittedValue:
    """Parse the first sentence of `text`. A conclusion in context may follow it."""
    match = _match_decision(text.partition(". ")[0])
    if match is None:
        message = f"{quote_text(text)} is not a clear decision: write “reject” or “do not reject”."
        raise InputError(message, "work")
    if not list_decision_tests(reference):
        raise InputError("The decision cannot be checked: the problem does not set one test.", "work")
    if match["level"]:
        level, alpha = Fraction(match["level"]), reference.model.problem.alpha
        if (level / 100 if match["percent"] else level) != alpha:
            message = f"{quote_text(text)} states another level than --alpha, which is {float(alpha):g}."
            raise InputError(message, "work")
    return build_submitted_decision(bool(match["rejection"]), text.strip())
