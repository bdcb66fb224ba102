"""The ways to split one line into cells at its spaces."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from handcalc.inputs.numbers import is_empty_or_na, is_number, resembles_number
from handcalc.inputs.tables.times import is_time


class Cell(NamedTuple):
    text: str
    start: int
    end: int


Splitter: TypeAlias = Callable[[str], list[Cell]]


def _find_cells(pattern: str, line: str) -> list[Cell]:
    return [Cell(match[0], *match.span()) for match in re.finditer(pattern, line)]


def split_at_every_space(line: str) -> list[Cell]:
    """A quoted text stays whole, and a unit stays with its name or number: `Hours (h)`, `5 %`."""
    return _find_cells(r'"[^"]*"(?!\S)|(?:[$£] +)?[^ ]+(?: (?:\([^\d()][^()]{0,60}\)|[%€])(?!\S))?', line)


def split_at_wide_spaces(line: str) -> list[Cell]:
    return _find_cells(r"[^ ]+(?: [^ ]+)*", line)


def _split_at_capitals(line: str) -> list[Cell]:
    return _find_cells(r"[^ ]+(?: [^ A-Z][^ ]*)*", line)


def split_around_numbers(line: str) -> list[Cell]:
    """Words with one space between them stay together."""
    if (
        any(" " in cell.text and is_time(cell.text) for cell in split_at_wide_spaces(line))
        and "  " in line.strip()
    ):
        return split_at_wide_spaces(line)
    cells: list[Cell] = []
    follows_word = False
    for cell in split_at_every_space(line):
        is_word = not (resembles_number(cell.text) or is_empty_or_na(cell.text) or cell.text.startswith('"'))
        if is_word and follows_word and cell.start == cells[-1].end + 1:
            start = cells.pop().start
            cell = Cell(line[start : cell.end], start, cell.end)
        cells.append(cell)
        follows_word = is_word
    return cells


HEADING_SPLITTERS = (split_at_wide_spaces, split_at_every_space, _split_at_capitals, split_around_numbers)


def count_numbers(line: str) -> int:
    return sum(is_number(strip_quotes(word)) for word in line.split(maxsplit=100)[:100])


def strip_quotes(text: str) -> str:
    return (
        text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] == '"' else text.removesuffix(",").strip()
    )


def split_to_width(line: str, width: int, *splitters: Splitter) -> list[str] | None:
    """The cells by the first splitter that gives `width` of them, without gluing two numbers into one."""
    for split in splitters:
        cells = [cell.text for cell in split(line)]
        if len(cells) == width and all(count_numbers(cell) < 2 for cell in cells):
            return cells
    return None
