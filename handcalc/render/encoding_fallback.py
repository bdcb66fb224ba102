"""Transliterates text for a stream whose encoding lacks some characters."""

from __future__ import annotations

import re
import unicodedata
from typing import TextIO

_ASCII_FALLBACKS = {
    "\u0304": "-bar", "\u0302": "-hat", "√": "sqrt", "Σ": "sum", "∑": "sum", "∂": "d", "⌈": "ceil(", "⌉": ")",
    "≈": "~=", "≠": "!=", "≤": "<=", "≥": ">=", "−": "-", "±": "+/-", "×": "*", "·": "*", "÷": "/",
    "′": "'", "‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "--", "→": "->", "⇒": "=>",
    "\u0303": "-tilde",
    "ŷ": "y-hat", "ȳ": "y-bar", "ᵢ": "_i", "∞": "infinity", "°": "deg", "€": "EUR", "£": "GBP", "ß": "ss",
    "∗": "*", "✓": "[ok]", "✗": "[x]", "•": "*", "●": "*", "○": "o", "⋮": ":",
    "─": "-", "═": "=", "│": "|", "┤": "+", "└": "+", "┬": "+",
}  # fmt: skip
_POWER = re.compile("[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
# As a word, the symbol needs brackets or a space: sqrt(60), sum x.
_BARE_ROOT = re.compile(r"√([\w\u0300-\u036f]+(?:[.,]\d+)?)")
_BARE_SUM = re.compile(r"[Σ∑](?=\w)")


def write_text(text: str, stream: TextIO) -> None:
    """Write `text` to `stream`, transliterating the characters that it cannot encode."""
    stream.write(transliterate_text(text, stream.encoding or "utf-8"))


def transliterate_text(text: str, encoding: str) -> str:
    """Replace the characters that `encoding` lacks: ŷ ≈ √2 becomes y-hat ~= sqrt(2)."""
    if _can_encode(text, encoding):
        return text
    text = _BARE_SUM.sub("sum ", _BARE_ROOT.sub(r"√(\1)", text))
    text = _POWER.sub(
        lambda power: (
            power[0] if _can_encode(power[0], encoding) else "^" + unicodedata.normalize("NFKC", power[0])
        ),
        text,
    )
    return text.translate(
        {ord(character): _transliterate_character(character, encoding) for character in set(text)}
    )


def _transliterate_character(character: str, encoding: str) -> str:
    if _can_encode(character, encoding):
        return character
    if character in _ASCII_FALLBACKS:
        return _ASCII_FALLBACKS[character]
    if character in "αβεμρσχ":
        return unicodedata.name(character).split()[-1].lower()
    base = "".join(
        part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part)
    )
    return base.encode(encoding, "backslashreplace").decode(encoding)


def _can_encode(text: str, encoding: str) -> bool:
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return False
    return True
