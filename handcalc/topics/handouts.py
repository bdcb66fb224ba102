"""Reads handouts.toml: the general formulas that a topic's printed formula sheet shows."""

import re
import tomllib
from collections.abc import Mapping
from importlib.resources import files

from handcalc.core.blocks import Lines, Part
from handcalc.engine.formula import parse_formula
from handcalc.engine.layout import lay_out_formula
from handcalc.engine.layout_nodes import Brackets, LayoutNode, Operator, build_row
from handcalc.topics.declarative.symbols import parse_symbol


def load_general_formulas(topic_name: str) -> tuple[list[Part], list[str]]:
    """Return the parts and the names to list, or empty lists for a topic without an entry."""
    document = tomllib.loads(files(__package__).joinpath("handouts.toml").read_text("utf-8"))
    entry, symbols = document.get(topic_name, {}), document["symbols"]
    parts = [
        Part(
            str(number),
            (table["title"],),
            (table["why"],) if "why" in table else (),
            (Lines(tuple(_lay_out_line(line, symbols) for line in table["lines"])),),
        )
        for number, table in enumerate(entry.get("part", ()), 1)
    ]
    return parts, entry.get("names", [])


def _lay_out_line(line: str, symbols: Mapping[str, str]) -> LayoutNode:
    nodes: list[LayoutNode] = []
    for side in line.split(" := "):
        if side.startswith("P(") or re.fullmatch(r"[a-z]+ [a-z]+", side):
            node = _lay_out_symbol(side)
        else:
            node = lay_out_formula(
                parse_formula(side), lambda n: _lay_out_symbol(symbols.get(n.name, n.name))
            )
        nodes += [Operator("="), node]
    return build_row(*nodes[1:])


def _lay_out_symbol(markup: str) -> LayoutNode:
    """Also lay out a symbol with an argument, such as P(X < a)."""
    match = re.fullmatch(r"(\w+)\((.+)\)", markup)
    if match is None:
        return parse_symbol(markup.replace("₁", "_1").replace("²", "^2"))
    items = (Operator(item) if item in "<=>" else _lay_out_symbol(item) for item in match[2].split())
    return build_row(parse_symbol(match[1]), Brackets(build_row(*items)))
