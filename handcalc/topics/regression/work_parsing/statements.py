"""Rewrites predictions, equations and intervals in a line of text as `label = value` statements."""

import re

from handcalc.checking.parsing.label_normalization import apply_rewrites
from handcalc.checking.parsing.text_parser import CONDITION_PATTERN
from handcalc.topics.regression.variant import RegressionVariant

_QUESTION_NUMBER = r"(?:\(?[a-z0-9]{1,2}[.)]\s+)?"  # (b) or 2.
_WHEN_X = re.compile(
    rf"(?i)^ *{_QUESTION_NUMBER}{CONDITION_PATTERN}(?:[,:] *| *[⇒→] *| +)"
    r"(?:then )?([^=≈\d][^=≈]{{0,40}}?) ?[=≈]"
)
_AT_X = re.compile(r"(?i)(\b(?:when|at|for|if) |\()[xy] ?= ?(?=[-−]?\d[\d.,]*\)? ?[=≈:])")
_SUBSTITUTION = re.compile(  # y = 106 + 5.5(20), in which the brackets hold x
    r"^ *([yŷ]|y\u0302)(?= ?= ?(?:[-−]?[\d.]+ ?[-+−] ?)?"
    r"[-−]?[\d.]+ ?\(([-−]?[\d.]+)\)(?: ?[-+−] ?[\d.]+)? ?[=≈])"
)
_REWRITES = (
    (r"(?i)^ *(?=x ?= ?[-−]?[\d.]+ ?(?:=>|->|[⇒→]|, ?(?:ŷ|y\u0302)))", "when "),
    (r" ?(?:=>|->) ?", " ⇒ "),
    (r"(?i)(change ?[=≈:] ?)(?:an? )?([\d.]+ ?%) (?:decrease|decline|drop|fall|reduction)\b", r"\1-\2"),
    (r"(?i)^([^=≈]{0,60}\b(?:equation|line|[xy] on [xy])) is (?=[^=≈]{1,20}=)", r"\1: "),
    (r"(?i)^([^=≈]{1,40} (?:when|at|for) \w ?= ?[-−]?[\d.]+) is ", r"\1 = "),
    (
        rf"(?i)^([^=≈]{{1,40}}?) ?([=≈].{{1,200}}?),? \(?{CONDITION_PATTERN}\)?\.? *$",
        r"\1 at \3 \2",
    ),  # y = 172 when x = 12
    (r"(?m)^ *([-−\d.]{1,20}) ?[<≤] ?(?:β|beta)[1₁]? ?[<≤] ?([-−\d.]{1,20})", r"CI for the slope = (\1, \2)"),
)
HYPOTHESIS = re.compile(rf"\s*{_QUESTION_NUMBER}(?:β|beta|ρ)_?[1₁]? ?(?:=|≠|!=|[<>≤≥]) ?0\s*$")


def rewrite_statements(text: str, variant: RegressionVariant) -> str:
    text = apply_rewrites(text, _REWRITES)
    if not variant.prediction_count and variant.kind == "line":
        text = _SUBSTITUTION.sub(r"\1 at \2", text)
    return _AT_X.sub(r"\1", _WHEN_X.sub(r"\2 at \1 =", text))
