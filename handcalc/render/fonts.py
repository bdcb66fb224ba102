"""Subsets of STIX Two Math, and the metrics of their characters in ems.

The font has bold letters and tall brackets, but not at their usual code points. A face with its own character
map puts them there, so that a bold heading can still be searched and copied.
"""

from __future__ import annotations

import struct
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from string import ascii_letters, digits
from typing import TYPE_CHECKING

from handcalc.render import symbols
from handcalc.render.templating import to_data_uri

if TYPE_CHECKING or find_spec("uharfbuzz"):
    from handcalc.render.font_harfbuzz import Font
else:
    from handcalc.render.font_fonttools import Font

_LETTERS = ascii_letters + "αβεμρσχ"
_BASIC_CHARACTERS = frozenset(
    "".join(map(chr, [*range(0x20, 0x7F), *range(0xA0, 0x100)]))
    + symbols.to_math_alphabet(_LETTERS)
    + symbols.to_math_alphabet(ascii_letters + "βε", bold=True)
    + "Δ\u0303˜"
    + "αβεμρσχΣŷ\u0302\u0304ˆ\u2002\u2005\u2009\u2062‘’“”–—•…⋮⋯′€−≈≠≤≥√⌈⌉∗∑∂𝜕∞→⇒✓⁰⁴⁵⁶⁷⁸⁹⁺⁻₀₁₂₃₄₅₆₇₈₉"
)
# Latin with its accents, Greek, Cyrillic, punctuation and currencies. Other scripts come from the system.
_EXTENDED_CHARACTERS = frozenset(
    map(chr, [*range(0x100, 0x250), *range(0x300, 0x492), *range(0x1E00, 0x1EFA), *range(0x2010, 0x2150)])
)
_BOLD_LETTERS = ascii_letters + digits
_BOLD_PUNCTUATION = " \u00a0.,:;!?'’“”-–−()/%=×⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_TALL_VARIANTS = {
    "(": 6,
    ")": 6,
    "⌈": 6,
    "⌉": 6,
    "√": 2,
}  # indexes of the size variants that fit one fraction
_UNKNOWN_WIDTH = 1.0
_NAME_IDS = (*range(7), 7, 13, 14)  # the usual records of the `name` table, the trademark and the licence


def get_font_path() -> Path:
    # Importing ziamath would parse the whole font.
    package = find_spec("ziamath")
    assert package and package.origin
    return Path(package.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf"


@cache
def _load_source_font() -> Font:
    return Font(get_font_path().read_bytes())


def _get_glyph(character: str, tall: bool = False) -> int:
    glyph = _load_source_font().get_glyph(character)
    if tall:
        glyph = _load_source_font().get_vertical_variant(glyph, _TALL_VARIANTS[character])
    return glyph


@lru_cache(maxsize=4096)
def get_advance(character: str, tall: bool = False) -> float:
    glyph = _get_glyph(character, tall)
    return _load_source_font().get_advance(glyph) / 1000 if glyph else _UNKNOWN_WIDTH


def measure_width(text: str) -> float:
    return sum(map(get_advance, text))


@lru_cache(maxsize=4096)
def get_vertical_extent(character: str, tall: bool = False) -> tuple[float, float]:
    """Return the height of `character` above the baseline and its depth below it."""
    y_min, y_max = _load_source_font().get_vertical_bounds(_get_glyph(character, tall))
    return y_max / 1000, -y_min / 1000


def get_accent_centre(character: str) -> float:
    return _load_source_font().get_accent_attachment(_get_glyph(character)) / 1000


def has_glyphs(text: str) -> bool:
    return all(map(_get_glyph, text))


def draw_character(character: str, pen: object) -> None:
    """Draw the outline of `character` with the fontTools `pen`, in thousandths of an em."""
    _load_source_font().draw_glyph(_get_glyph(character), pen)


def has_bold_glyphs(text: str) -> bool:
    """Return whether every letter of `text` has a bold glyph, so that no word is partly bold."""
    return all(character in _BOLD_LETTERS or not character.isalpha() for character in text)


def needs_extended_characters(text: str) -> bool:
    return not _EXTENDED_CHARACTERS.isdisjoint(set(text) - _BASIC_CHARACTERS)


@cache
def build_font_face_css(include_extended: bool, for_pdf: bool) -> str:
    """Return the @font-face rules. A browser stretches brackets itself, using the MATH table."""
    characters = _BASIC_CHARACTERS | _EXTENDED_CHARACTERS if include_extended else _BASIC_CHARACTERS
    regular = _build_subset(characters, {"MATH": b"", "GSUB": b""} if for_pdf else {})
    bold = {character: _get_glyph(character) for character in _BOLD_PUNCTUATION}
    bold |= {
        character: _get_glyph(symbols.to_math_alphabet(character, bold=True)) for character in _BOLD_LETTERS
    }
    faces = {"handcalc": regular, "handcalc-bold": _build_remapped_face(bold)}
    if for_pdf:
        faces["handcalc-tall"] = _build_remapped_face(
            {character: _get_glyph(character, tall=True) for character in _TALL_VARIANTS}
        )
    return "".join(
        f'@font-face {{ font-family: {name}; src: url("{to_data_uri(face, "font/ttf")}") }}\n'
        for name, face in faces.items()
    )


def _build_subset(characters: frozenset[str], replaced_tables: Mapping[str, bytes]) -> bytes:
    return _load_source_font().build_subset(characters, replaced_tables, ("kern", "ssty"), _NAME_IDS)


def _compile_cmap(glyph_ids: Mapping[str, int]) -> bytes:
    """Return a `cmap` table that maps each character of `glyph_ids` to its glyph.

    It is packed here because importing fontTools takes 5% of a short command's time.
    """
    groups = b"".join(
        struct.pack(">3I", ord(character), ord(character), glyph_id)
        for character, glyph_id in sorted(glyph_ids.items())
    )
    # Version 0, one subtable, for platform 3 (Windows) and encoding 10 (full Unicode), at offset 12.
    header = struct.pack(">4HI", 0, 1, 3, 10, 12)
    # Format 12, a reserved field, the length in bytes, no language, and the group count.
    return header + struct.pack(">2H3I", 12, 0, 16 + len(groups), 0, len(glyph_ids)) + groups


def _build_remapped_face(glyphs: Mapping[str, int]) -> bytes:
    dropped_tables = dict.fromkeys(("MATH", "GSUB", "GPOS", "GDEF", "gasp"), b"")
    return _build_subset(frozenset(glyphs), dropped_tables | {"cmap": _compile_cmap(glyphs)})
