"""Every sentence of a sheet comes from templates/wording/*.toml.

In a sentence, {name} is a parameter, $b0 + b1*x$ is maths in the sheet's notation, and **this** is bold.
Parameters are substituted after parsing, so a user's text can never act as markup.
"""

import re
import tomllib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from handcalc.core.blocks import Inline, Strong, Text
from handcalc.core.notation import Notation
from handcalc.engine.formula import Formula, FunctionCall, Name, NumberLiteral, parse_formula
from handcalc.engine.layout import lay_out_formula
from handcalc.engine.layout_nodes import LayoutNode, Letter, Number, Operator, build_row
from handcalc.errors import InputError

MARKUP_PATTERN = re.compile(r"\{(\w+)\}|\$([^$]+)\$|\*\*(.+?)\*\*")
RELATION_PATTERN = re.compile(r"\s*([=≈≠<>≤≥:])\s*")


class PlainText(str):
    """A message that a user wrote. It has no markup, so $, {x} and ** print as they are."""


@lru_cache(maxsize=16)
def _load_built_in_catalog(name: str) -> dict[str, Any]:
    return tomllib.loads(files("handcalc.templates").joinpath("wording", f"{name}.toml").read_text("utf-8"))


@lru_cache(maxsize=4096)
def _split_template(source: str) -> list[list[str]]:
    """Return each run of plain words, followed by the three groups of MARKUP_PATTERN."""
    pieces = [*MARKUP_PATTERN.split(source), "", "", ""]
    return [pieces[start : start + 4] for start in range(0, len(pieces), 4)]


def _get_nested_value(table: Any, path: Iterable[str]) -> Any:
    for part in path:
        table = table.get(part) if isinstance(table, dict) else None
    return table


@lru_cache(maxsize=4096)
def _get_built_in_template(key: str) -> Any:
    name, *path = key.split(".")
    return _get_nested_value(_load_built_in_catalog(name), path)


class MessageCatalog:
    """A key such as `steps.slope.title` names a file, then a path inside it."""

    def __init__(self, notation: Notation | None = None, template_directory: Path | None = None) -> None:
        self.notation, self.template_directory = notation, template_directory
        self._overrides: dict[str, dict[str, Any]] = {}

    def _load_overrides(self, name: str) -> dict[str, Any]:
        if self.template_directory and name not in self._overrides:
            path = self.template_directory / "wording" / f"{name}.toml"
            try:
                self._overrides[name] = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
            except (OSError, ValueError) as error:
                raise InputError(f"{path} cannot be read ({error}); correct it.", "templates") from None
        return self._overrides.get(name, {})

    def get_template(self, key: str) -> str | None:
        """A topic's own message takes precedence over a shared one of the same key."""
        sheet = self.notation.sheet if self.notation else None
        if sheet and key in sheet.messages:
            override = _get_nested_value(self._load_overrides(sheet.topic_name), key.split("."))
            return override if isinstance(override, str) else sheet.messages[key]
        name, *path = key.split(".")
        template = _get_nested_value(self._load_overrides(name), path) if self.template_directory else None
        template = _get_built_in_template(key) if template is None else template
        return template if isinstance(template, str) else None

    def format_message(self, key: str, /, **parameters: object) -> Text:
        """Render `key`. A parameter is a str, int, Decimal, formula, layout node or Text."""
        try:
            source = self.get_template(key)
            if source is None:
                raise KeyError(key)
            return self._render_template(source, parameters)
        except (KeyError, SyntaxError) as error:
            if self.template_directory is None:
                raise
            message = (
                f"The wording {key} in {self.template_directory} cannot be used ({error}); "
                "correct it or remove it."
            )
            raise InputError(message, "templates") from None

    def format_plain(self, key: str, /, **parameters: object) -> str:
        """Render `key` as a string, for titles and labels; maths is dropped."""
        return "".join(part for part in self.format_message(key, **parameters) if isinstance(part, str))

    def format_list(self, items: Iterable[object]) -> Text:
        """Join `items` as "a, b and c"."""
        *rest, last = map(self._to_text, items)
        return (*join_texts(rest, ", "), f" {self.format_plain('solution.and')} ", *last) if rest else last

    def lay_out_math(self, source: str, /, **parameters: object) -> LayoutNode:
        """Lay out `source`, such as `fitted = b0 + b1*x`; a parameter replaces the symbol of its name."""

        def resolve_symbol(name: Name) -> LayoutNode | Formula:
            if name.name not in parameters:
                return self.notation.resolve_symbol(name) if self.notation else Letter(name.name)
            parameter: Any = parameters[name.name]
            return NumberLiteral(Decimal(parameter)) if isinstance(parameter, int | Decimal) else parameter

        pieces = RELATION_PATTERN.split(source)
        return build_row(
            *(
                Operator(piece) if index % 2 else lay_out_formula(parse_formula(piece), resolve_symbol)
                for index, piece in enumerate(pieces)
                if piece
            )
        )

    def _render_template(self, source: str, parameters: Mapping[str, object]) -> Text:
        if isinstance(source, PlainText):
            return (str(source),)
        parts: list[Inline] = []
        for words, parameter, math_source, bold in _split_template(source):
            parts.append(words)
            if parameter:
                parts += self._to_text(parameters[parameter])
            elif math_source:
                math_parameters = {name: value for name, value in parameters.items() if not _is_prose(value)}
                parts.append(self.lay_out_math(math_source, **math_parameters))
            elif bold:
                parts.append(Strong(self._render_template(bold, parameters)))
        return tuple(filter(None, parts))

    def _to_text(self, parameter: Any) -> Text:
        if isinstance(parameter, Name | NumberLiteral | FunctionCall):
            return (self.lay_out_math("value", value=parameter),)
        if isinstance(parameter, tuple):
            return parameter
        if isinstance(parameter, Decimal):
            return (Number(parameter),)
        return (str(parameter) if isinstance(parameter, int) else parameter,)


def _is_prose(parameter: object) -> bool:
    return isinstance(parameter, str) or type(parameter) is tuple


def join_texts(texts: Iterable[Text], separator: str = " ") -> Text:
    return tuple(part for text in texts if text for part in (separator, *text))[1:]
