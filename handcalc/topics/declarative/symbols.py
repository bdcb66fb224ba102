"""The markup of a symbol: a base, then an optional _subscript and ^superscript, as in s_x^2 or x̄_1."""

import re
import unicodedata
from typing import Literal

from handcalc.engine.layout_nodes import LayoutNode, Letter, Operator, ScriptNode, Word, build_row

_SYMBOL = re.compile(r"([^_^]+)(?:_([^_^]+))?(?:\^([^_^]+))?")
_ACCENTS: dict[str, Literal["bar", "hat", "tilde"]] = {
    "\u0304": "bar",
    "\u0305": "bar",
    "\u0302": "hat",
    "\u0303": "tilde",
}


def parse_symbol(markup: str) -> LayoutNode:
    minuend, minus, subtrahend = markup.partition(" − ")
    if minuend and subtrahend:
        return build_row(parse_symbol(minuend), Operator(minus.strip()), parse_symbol(subtrahend))
    match = _SYMBOL.fullmatch(markup)
    if match is None:
        return Word(markup)
    base, subscript, superscript = (_parse_part(part) if part else None for part in match.groups())
    assert base is not None
    return ScriptNode(base, subscript, superscript) if subscript or superscript else base


def _parse_part(text: str) -> LayoutNode:
    """One letter is italic; digits and words are upright."""
    letter, *marks = list(unicodedata.normalize("NFD", text))
    if letter.isalpha() and (not marks or (len(marks) == 1 and marks[0] in _ACCENTS)):
        return Letter(letter, _ACCENTS[marks[0]] if marks else "")
    return Word(text)
