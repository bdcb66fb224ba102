"""Escapes text for LaTeX, and spells Unicode's symbols as commands that pdflatex has."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

from fontTools import unicodedata as unicode_scripts

from handcalc.render import symbols

_TEXT_COMMANDS = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    **{character: f"\\{character}" for character in "{}$%#&_"},
    "\u00a0": "~", "\u00ad": r"\-", "\u2002": r"\enspace{}", "\u2003": r"\quad{}",
    **dict.fromkeys("\u2004\u2005\u2006\u2009\u200a\u202f", r"\,"),
    **dict.fromkeys("\u200b\u2060\u2062\ufeff\ufe0f\u200e\u200f", ""),
    **dict.fromkeys("\u2010\u2011", "-"), "―": "—", "ʻ": "‘", "ʼ": "’",
}  # fmt: skip
_MATH_COMMANDS = {
    "−": "-", "×": r"\times", "·": r"\cdot", "…": r"\dots", "′": "{}'", "″": "{}''", "∗": "*", "√": r"\surd",
    "✓": r"\checkmark", "✗": r"\times", "∆": r"\Delta", "∶": ":", "○": r"\circ", "●": r"\bullet",
    "\u2062": "", **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
}  # fmt: skip
# What the T1 and TS1 encodings have, beyond ASCII and its letters with accents.
_NATIVE_CHARACTERS = frozenset(
    "".join(map(chr, range(0xA1, 0x100))) + "ĐđıĲĳŁłŊŋŒœ–—‘’‚“”„†‡•…‰‹›€™№℃₡₤₦₩₫₱฿"
)
_TEXT_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u", "\u0307": ".",
    "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0323": "d", "\u0326": "textcommabelow",
    "\u0327": "c", "\u0328": "k", "\u0331": "b",
}  # fmt: skip
_MATH_ACCENTS = {mark: name for name, mark in symbols.ACCENTS.items() if name}
_SCRIPT_COMMANDS = {"<super>": "textsuperscript", "<sub>": "textsubscript"}
_MAX_UNBROKEN_LENGTH = 30  # characters of one word
_LIGATURE = re.compile(r"([-,<>‘’])(?=\1)|–(?=-)|[!?](?=‘)")
# TeX curls every ', which is right only for an apostrophe inside a word. \' is an accent.
_STRAIGHT_QUOTE = re.compile(r"(?<![\w\\])'|(?<!\\)'(?!\w)")
# A lone Greek letter is a symbol. A word needs a Greek font.
_GREEK_WORD = re.compile("([\u0386-\u03ce]{3,})")
_FOREIGN_RUN = re.compile(r"\\(?:foreign|righttoleft)\{(\w+)\}\{([^{}]*)\}")


@cache
def _load_math_commands() -> dict[str, str]:
    """Return the command of each symbol that LaTeX, amsmath or amssymb has, from latex2mathml's table."""
    package = find_spec("latex2mathml")  # importing it would parse the table a second time
    assert package and package.origin
    commands = {}
    for line in Path(package.origin).with_name("unimathsymbols.txt").read_text("utf-8").splitlines():
        if line.startswith(("#", "000", "1")):
            continue
        _, character, command, _, _, category, requirements, *_ = line.split("^")
        packages = {name for name in requirements.split() if not name.startswith("-")}
        is_available = not packages or not packages.isdisjoint({"amsmath", "amssymb", "mathbb"})
        if is_available and category in (
            "mathalpha",
            "mathord",
            "mathbin",
            "mathrel",
            "mathop",
            "mathopen",
            "mathclose",
        ):
            commands[character] = command
    return {character: command for character, command in commands.items() if command.startswith("\\")}


def get_math_command(character: str) -> str | None:
    """Return `character` for maths mode, or None if it is not a mathematical symbol or letter."""
    if character.isascii():
        return character if character.isalnum() or character in "+-=<>,;:!/()[]|.*" else None
    if character in _MATH_COMMANDS:
        return _MATH_COMMANDS[character]
    name = unicodedata.name(character, "")
    if name.startswith("MATHEMATICAL") or character == "ℎ":
        letter = unicodedata.normalize("NFKC", character)
        if letter != character and (command := get_math_command(letter)):
            return rf"\mathbf{{{command}}}" if "BOLD" in name else command
    return {"±": r"\pm", "÷": r"\div", "¬": r"\neg"}.get(character) or _load_math_commands().get(character)


def escape_text(text: str) -> str:
    """Return LaTeX that prints `text` as typed. A script that pdflatex lacks is marked `\\foreign`."""
    text = symbols.sanitize_text(text)
    clusters: list[tuple[str, str]] = []
    for index, part in enumerate(_GREEK_WORD.split(unicodedata.normalize("NFC", text))):
        clusters += [("foreign", part)] if index % 2 else map(_convert_cluster, _split_clusters(part))
    # The spaces within a foreign phrase belong to it, so that right-to-left words keep their order.
    for index in range(1, len(clusters) - 1):
        if clusters[index][1] == " " and clusters[index - 1][0] == clusters[index + 1][0] == "foreign":
            clusters[index] = ("foreign", " ")
    return "".join(
        _format_run(mode, [tex for _, tex in run]) for mode, run in groupby(clusters, lambda pair: pair[0])
    )


def find_foreign_characters(latex: str) -> list[str]:
    """Return the characters of `latex` that need LuaLaTeX, in code point order."""
    characters = {character for _, text in _FOREIGN_RUN.findall(latex) for character in text}
    return sorted(character for character in characters - _NATIVE_CHARACTERS if not character.isascii())


def find_scripts(latex: str) -> list[tuple[str, str, str]]:
    """Return the ISO 15924 code, name and OpenType tag of each script of `latex` that needs LuaLaTeX."""
    return [
        (code, unicode_scripts.script_name(code), unicode_scripts.ot_tags_from_script(code)[0])
        for code in sorted({code for code, _ in _FOREIGN_RUN.findall(latex)})
    ]


def _split_clusters(text: str) -> list[str]:
    """Split `text` into characters, each with its combining marks."""
    clusters: list[str] = []
    for character in text:
        if clusters and unicodedata.combining(character):
            clusters[-1] += character
        else:
            clusters.append(character)
    return clusters


@lru_cache(maxsize=4096)
def _convert_cluster(cluster: str) -> tuple[str, str]:
    """Return the mode of `cluster` ("text", "math", "foreign" or a script command), and its LaTeX."""
    if cluster in _TEXT_COMMANDS:
        return "text", _TEXT_COMMANDS[cluster]
    tag = unicodedata.decomposition(cluster[0]).partition(" ")[0]
    if tag in _SCRIPT_COMMANDS and cluster not in "ªº™":
        base = escape_text(unicodedata.normalize("NFKC", cluster))
        return ("foreign", cluster) if _FOREIGN_RUN.search(base) else (_SCRIPT_COMMANDS[tag], base)
    if cluster.isascii() or cluster in _NATIVE_CHARACTERS:
        return "text", cluster
    if len(cluster) == 1 and (command := get_math_command(cluster)):
        return "math", command
    base, *marks = list(unicodedata.normalize("NFD", cluster))
    if base.isascii() and base.isalpha() and _TEXT_ACCENTS.keys() >= set(marks):
        for mark in marks:
            base = rf"\{_TEXT_ACCENTS[mark]}{{{base}}}"
        return "text", base
    if _MATH_ACCENTS.keys() >= set(marks) and (command := get_math_command(base)):
        for mark in marks:
            command = rf"\{_MATH_ACCENTS[mark]}{{{command}}}"
        return "math", command
    if cluster[0] in _TEXT_COMMANDS:  # marks on a special character
        return "text", _TEXT_COMMANDS[cluster[0]] + escape_text(cluster[1:])
    return "foreign", cluster


def _format_run(mode: str, pieces: list[str]) -> str:
    if mode == "math":
        return f"${' '.join(pieces)}$"
    word_length = 0
    for index, piece in enumerate(pieces):
        word_length = 0 if piece == " " else word_length + 1
        if word_length > _MAX_UNBROKEN_LENGTH:
            pieces[index] = rf"\allowbreak {piece}"
    text = "".join(pieces)
    if mode == "text":
        return _STRAIGHT_QUOTE.sub(r"\\textquotesingle{}", _LIGATURE.sub(r"\g<0>\\/", text))
    if mode != "foreign":
        return rf"\{mode}{{{text}}}"
    script = unicode_scripts.script(text[0])
    is_right_to_left = unicode_scripts.script_horizontal_direction(script, "LTR") == "RTL"
    return rf"\{'righttoleft' if is_right_to_left else 'foreign'}{{{script}}}{{{text}}}"
