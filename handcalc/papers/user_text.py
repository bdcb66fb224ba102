"""A teacher's story, text or answer: plain words, with $maths$ and {placeholders}."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from handcalc.core.blocks import Inline, Text
from handcalc.engine.layout_nodes import LayoutNode, Number
from handcalc.errors import InputError

DATA_PLACEHOLDER = "{data}"  # a paragraph of a story that says where the table goes
_PLACEHOLDER = r"\{(?P<name>[^\W\d]\w*(?:\[\d+\])?%?)\}"
# Pandoc's rule, by which "$5 and $7" stays money.
_MATHS = r"\$(?P<maths>[^\s$](?:(?:\\\$|[^$])*[^\s$\\])?)\$(?!\d)"
_MARKUP = re.compile(rf"\\(?P<dollar>\$)|\{{(?P<literal>\{{[^{{}}]*\}})\}}|{_MATHS}|{_PLACEHOLDER}")
# Braces that follow a command, a script sign or another group are TeX's.
_MATHS_PLACEHOLDER = re.compile(rf"(?P<command>\\[a-zA-Z]+(?=\{{)|[_^}}](?=\{{))\{{(?!\{{)|{_PLACEHOLDER}")
_PLAIN_NUMBER = re.compile(r"(?<![\w.^])(\d+/\d+|\d[\d,]*(?:\.\d+)?|\.\d+)(\s?\\?%| percent| per cent)?")
_FIRST_PRIVATE_CHARACTER = 0xE000

# Returns the value of a placeholder, or raises InputError.
PlaceholderResolver = Callable[[str], LayoutNode]


def split_paragraphs(source: str) -> list[str]:
    paragraphs = re.split(r"\n\s*\n", source.replace(DATA_PLACEHOLDER, f"\n\n{DATA_PLACEHOLDER}\n\n"))
    return [" ".join(paragraph.split()) for paragraph in paragraphs if paragraph.strip()]


def format_user_text(source: str, resolve_placeholder: PlaceholderResolver) -> Text:
    """Return one paragraph. A value that is filled in can never act as markup."""
    if control := re.search(r"[\x00-\x08\x0b\x0e-\x1f]", source):
        raise InputError(
            f'It holds the control character U+{ord(control[0]):04X}, which a backslash in "double quotes" '
            "makes: put text that has TeX commands in 'single quotes'."
        )
    items: list[Inline] = []
    end = 0
    for match in _MARKUP.finditer(source):
        items.append(source[end : match.start()])
        end = match.end()
        if match["maths"]:
            items.append(lay_out_maths(match["maths"], resolve_placeholder))
        elif match["name"]:
            value = resolve_placeholder(match["name"])
            if isinstance(value, Number) and value.value < 0 and str(items[-1]).endswith(" + "):
                items[-1], value = f"{str(items[-1])[:-2]}− ", Number(value.value.copy_abs())
            items.append(value)
        else:
            items.append(match["dollar"] or match["literal"])
    return tuple(item for item in (*items, source[end:]) if item != "")


def lay_out_maths(source: str, resolve_placeholder: PlaceholderResolver) -> LayoutNode:
    values: list[LayoutNode] = []

    def replace_placeholder(match: re.Match[str]) -> str:
        if match["command"]:
            return match[0]
        values.append(resolve_placeholder(match["name"]))
        return chr(_FIRST_PRIVATE_CHARACTER + len(values) - 1)

    return _lay_out_tex(_MATHS_PLACEHOLDER.sub(replace_placeholder, source), tuple(values), repr(values))


@lru_cache(maxsize=256)
def _lay_out_tex(source: str, values: tuple[LayoutNode, ...], digits: str) -> LayoutNode:
    """`digits` keeps 2.5 and 2.50 apart in the cache, where their nodes are equal."""
    from handcalc.papers.user_maths import lay_out_tex

    return lay_out_tex(
        source, {chr(_FIRST_PRIVATE_CHARACTER + index): value for index, value in enumerate(values)}
    )


def list_placeholders(source: str) -> list[str]:
    """Return the names in braces, without any percent sign."""
    names = []
    for match in _MARKUP.finditer(source):
        inner_matches = _MATHS_PLACEHOLDER.finditer(match["maths"]) if match["maths"] else [match]
        names += [inner["name"].removesuffix("%") for inner in inner_matches if inner["name"]]
    return names


def iter_plain_numbers(source: str) -> Iterator[Fraction]:
    """Yield the size of each number that is typed in digits; a percentage also as a fraction of 1."""
    for digits, percent in _PLAIN_NUMBER.findall(source):
        readings = {digits.replace(",", ""), digits.strip(",").replace(",", ".")}
        for reading in readings:
            with suppress(ValueError, ZeroDivisionError):
                yield Fraction(reading)
                if percent:
                    yield Fraction(reading) / 100
