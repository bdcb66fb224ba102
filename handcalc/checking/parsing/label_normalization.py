"""Strips the wording and markup around a label: `b) What is the mean? (2 d.p.)`, `$\\bar{x}$`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

MAX_LABEL_LENGTH = 300

_QUESTION_NUMBER = re.compile(
    r"^(?:(?:q(?:uestion)?|part) ?(?:\d+ ?\(?[a-z]?|\(?[a-z])\b[.):]*|\d*\(?[a-z]\)|\d+[a-z]?[.):]"
    r"|[a-z]\.(?= ))(?: *[-–—:] | *)",
    re.IGNORECASE,
)
_QUESTION_PREFIX = re.compile(
    r"^(?:(?:please|what(?:'s|’s| is| was| did you get for)|find|calculate|compute|work out|enter|give|state"
    r"|write(?: down)?|type|determine|estimate(?! of)|which|your|the|answer for|value of"
    r"|sample(?! size)|so|thus|hence|therefore|then|let|my|correct(?:ed)?|right|revised|what should)\b\s*)+",
    re.IGNORECASE,
)
_ACCURACY = re.compile(
    r"[,.?]?\s*\(?(?:(?:rounded|round|correct|give your answer|answer) )?(?:to )?(?:\d+|one|two|three|four) ?"
    r"(?:d\.?p|s\.?f|sig\w*\.? ?fig\w*|decimal\w*(?: places?)?|marks?|points?)\b\.?\)?",
    re.IGNORECASE,
)
_LINE_QUALIFIER = re.compile(
    r"\s+(?:of|for|in) (?:the |your )?(?:(?:least[- ]squares|regression|fitted) )*"
    r"(?:line(?: of best fit)?|model|data)$"
    r"|,? (?:corrected|after (?:the )?correction|(?:should )?(?:be|have been))$",
    re.IGNORECASE,
)
ABSOLUTE_VALUE = re.compile(r"(?i)\|([^|]+)\||abs ?\((.+)\)|(?:absolute value|modulus) of (.+)")
SPREADSHEET_LIMIT = re.compile(r"(?i)(?:lower|upper) \d[\d.]* ?%")
SQUARED_TOTAL = re.compile(r"\( ?(?:[Σ∑]|sum)[^()]*(?:\([^()]*\))?\) ?(?:²|\^ ?2|2)", re.IGNORECASE)
_LATEX_REWRITES = (
    (r"\$|\\left|\\right|\\[,;! ]", ""),
    (r"\\(?:bar|overline) ?\{? ?(\w)\}?", "\\1\u0304"),
    (r"\\(?:wide)?hat ?\{? ?(\w)\}?", "\\1\u0302"),
    (r"\\sum(?:_\{[^{}]*\}\^\{?\w\}?)?", "Σ"),
)


def apply_rewrites(text: str, rewrites: Iterable[tuple[str, str]]) -> str:
    """Apply each (pattern, replacement) pair of `rewrites` to `text`, in order."""
    for pattern, replacement in rewrites:
        text = re.sub(pattern, replacement, text)
    return text


def rewrite_label(text: str, rewrites: Iterable[tuple[str, str]]) -> str:
    """Convert LaTeX to Unicode, then apply `rewrites`, which match accents as combining characters."""
    text = unicodedata.normalize("NFD", text).strip()
    return unicodedata.normalize("NFC", apply_rewrites(text, (*_LATEX_REWRITES, *rewrites)))


def strip_question_wording(heading: str) -> str:
    """Reduce `b) What is the mean? (2 d.p.)` to `mean`."""
    text = _ACCURACY.sub("", _QUESTION_NUMBER.sub("", " ".join(heading[:MAX_LABEL_LENGTH].split())))
    return _LINE_QUALIFIER.sub(
        "", _QUESTION_PREFIX.sub("", text.lstrip("∴⇒→ ")).rstrip("?.:*= ").removesuffix(" is")
    )


def iter_label_forms(heading: str) -> Iterator[str]:
    """Yield `heading`, then forms with progressively less wording."""
    if not re.fullmatch(r"\(?[a-z][.)]", heading, re.IGNORECASE):  # `s)` numbers a question
        yield heading
    stripped = strip_question_wording(heading)
    yield stripped
    yield re.sub(r"(?i)\b(?:the|your|values?) ?", "", stripped).strip()


def split_label(heading: str) -> list[str]:
    """Split `Mean (x̄)` or `the mean, x̄` into its parts; return [] if `heading` has only one."""
    parts = re.split(r"\s+\(|\)$|[,:]\s+|\s+=\s+| (?=[abcmrαβ][\d₀-₉²]?$)", strip_question_wording(heading))
    return [strip_question_wording(part) for part in parts if part] if 1 < len(parts) <= 4 else []
