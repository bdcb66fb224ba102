"""Finds the part that a heading or a line of work belongs to: 1a, Q1(a) slope, Question 2."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from handcalc.checking.parsing.label_normalization import MAX_LABEL_LENGTH
from handcalc.checking.sheet_questions import normalize_label
from handcalc.papers.model import SolvedPaper, SolvedQuestion
from handcalc.render.formats import to_plain_text

_QUESTION = re.compile(
    r"\s*(?:\d{4,}: )?(?P<word>(?:question|qu?|no\.?|#)[ _.]?)?(?P<number>\d{1,2})(?!\d)", re.I
)
_LETTER = re.compile(
    r"(?P<gap>[ ._,-]{0,2}(?:part )?)(?P<open>\(?)(?P<letter>[a-z])(?P<close>\)|(?![^\W_]))", re.I
)
_SEPARATOR = re.compile(r"[.):]?\s*[-–_:=,;\t]?\s*")


class PartReference(NamedTuple):
    question: SolvedQuestion
    label: str  # of the part; empty if only a question with several parts is named
    remainder: str  # what follows, such as the name of a quantity


def resolve_heading(heading: str, paper: SolvedPaper) -> PartReference | None:
    """A heading starts with the part's label, or is the part's own text."""
    heading = heading[:MAX_LABEL_LENGTH].replace("（", "(").replace("）", ")")
    if reference := _split_label(heading, paper):
        return reference._replace(remainder=reference.remainder.lstrip("-–_ "))
    key = normalize_label(re.sub(r"^\d{4,}: ", "", heading))
    references = [
        PartReference(question, part.label, "")
        for question in paper.questions
        for part in question.parts
        if key and key == normalize_label(" ".join(map(to_plain_text, part.paragraphs))[:MAX_LABEL_LENGTH])
    ]
    return references[0] if len(references) == 1 else None


def _split_label(text: str, paper: SolvedPaper) -> PartReference | None:
    match = _QUESTION.match(text)
    if match is None or not 1 <= int(match["number"]) <= len(paper.questions):
        return None
    question, rest = paper.questions[int(match["number"]) - 1], text[match.end() :]
    letter = _LETTER.match(rest)
    # In `1 b = 6.4`, b is a quantity.
    is_label = letter and (
        letter["close"] or not letter["gap"] or not re.match(r"\s*[=≈]", rest[letter.end() :])
    )
    if letter and is_label and (reference := _find_part(question, letter["letter"], rest[letter.end() :])):
        return reference
    if letter and (letter["open"] or not letter["gap"]):  # a part that the question lacks
        return _find_part(question, "", rest[letter.end() :]) if letter["letter"] in "aA" else None
    label = question.parts[0].label if len(question.parts) == 1 else ""
    return PartReference(question, label, _strip_separator(rest))


def _find_part(question: SolvedQuestion, letter: str, rest: str) -> PartReference | None:
    labels = (part.label for part in question.parts if part.spec.letter == letter.lower())
    return next((PartReference(question, label, _strip_separator(rest)) for label in labels), None)


def _strip_separator(text: str) -> str:
    """A minus sign directly before a digit is kept."""
    separator = _SEPARATOR.match(text)
    assert separator
    is_sign = separator[0].endswith(("-", "–", ".")) and text[separator.end() : separator.end() + 1].isdigit()
    return text[separator.end() - is_sign :]


def split_work_lines(lines: Iterable[str], paper: SolvedPaper) -> Iterator[tuple[PartReference | None, str]]:
    """Yield each line with the part that it is under. `(b)` is a part of the latest question."""
    current = None
    if len(paper.questions) == 1:
        current = _split_label("1", paper)
    for line in lines:
        reference = _split_label(line, paper) if _starts_with_label(line) else None
        letter = re.match(r"\s*(?:part )?\(?([a-z])\)", line, re.I) or re.match(r"\s*([a-z])\.(?!\S)", line)
        if reference is None and letter and current:
            reference = _find_part(current.question, letter[1], line[letter.end() :])
        if reference is None and (letter or _starts_with_label(line)):
            current = None  # what follows must not count for the part before
        current = reference or current
        yield current, reference.remainder if reference else line


def _starts_with_label(line: str) -> bool:
    """A row of a table starts with a number too, so a bare number needs its punctuation."""
    match = _QUESTION.match(line)
    if match is None:
        return False
    pattern = r"[.):=](?!\d)|[:=]|[ .]?\([a-z]\)|[ .]?[a-z](?:[).:]|\s*$)|\.?[a-z](?![^\W_])(?! ?[-+−] \d)"
    return bool(match["word"] or re.match(pattern, line[match.end() :], re.I))
