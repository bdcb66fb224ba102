"""Validates a user's formula sheet, and translates it to the tables of a built-in topic."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from handcalc.core.messages import PlainText
from handcalc.engine.formula import (
    Formula,
    FunctionCall,
    Name,
    collect_function_names,
    list_operands,
    substitute_names,
)
from handcalc.engine.functions import TRIGONOMETRIC_NAMES
from handcalc.engine.layout import format_calculator_syntax
from handcalc.topics.custom.formulas import (
    infer_user_type,
    parse_user_formula,
    sort_by_dependency,
    validate_name,
)
from handcalc.topics.custom.stories import compile_stories
from handcalc.topics.declarative.schema import TopicFileError
from handcalc.topics.declarative.sheet_builder import get_shared_text

MAX_NAME_LENGTH = 40
_NAME = re.compile(r"[^\W\d_]\w*")


def compile_document(document: Mapping[str, Any]) -> dict[str, Any]:
    """Raise TopicFileError for an invalid name, formula or story."""
    return _Compiler(document).compile_document()


def to_identifier(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")[:MAX_NAME_LENGTH].strip("-")


def _build_default_symbol(name: str) -> str:
    """Return λ for lambda, Δ for Delta and v_0 for v0."""
    base, separator, subscript = re.sub(r"(?<=[^\W\d_])(?=\d+$)", "_", name).partition("_")
    case = "CAPITAL" if base[0].isupper() else "SMALL"
    try:
        base = unicodedata.lookup(f"GREEK {case} LETTER {base.upper().replace('LAMBDA', 'LAMDA')}")
    except KeyError:
        if len(base) > 1 and not subscript.isdigit():
            return name.replace("_", " ")
    return base + separator + subscript


class _Compiler:
    def __init__(self, document: Mapping[str, Any]) -> None:
        self.document = document
        self.inputs: Mapping[str, Any] = dict(sorted(document.get("input", {}).items()))
        self.names = [*self.inputs, *document["quantity"]]
        self.column_names = set(self.inputs)
        self.symbols = {name: table.get("symbol") or name for name, table in self.inputs.items()}
        self.quantities: dict[str, dict[str, Any]] = {}
        self.mistakes: dict[str, dict[str, str]] = {}
        self.extracted_names: dict[Formula, str] = {}

    def compile_document(self) -> dict[str, Any]:
        tables = self.document["quantity"]
        if list(self.inputs) == ["y"]:
            raise TopicFileError("input.y", "is the only column, so it must be called x")
        for name, table in tables.items():
            self._validate_quantity(name, table)
        formulas = {
            name: self._parse_formula(table["formula"], f"quantity.{name}.formula")
            for name, table in tables.items()
            if "formula" in table
        }
        if not formulas:
            raise TopicFileError("quantity", "needs at least one table with a formula")
        order = sort_by_dependency(tables, formulas)
        for name in filter(formulas.__contains__, order):
            if infer_user_type(formulas[name], f"quantity.{name}.formula", self.column_names) == "column":
                self.column_names.add(name)
        for name in order:
            self._add_quantity(name, tables[name], formulas.get(name))
        used_names = {operand.name for formula in formulas.values() for operand in list_operands(formula)}
        targets = self.document.get("find") or [name for name in formulas if name not in used_names]
        for name in targets:
            validate_name(name, "find", tables)
        scalar_names = [name for name in tables if name not in self.column_names]
        scalar_targets = [name for name in targets if name in scalar_names]
        if not scalar_targets:
            raise TopicFileError("find", "needs a quantity that is one number, such as the sum of a column")
        return {
            "format": 1,
            "title": self.document["title"],
            "summary": self.document.get("summary", ""),
            "assumptions": PlainText(self._describe_angles(formulas.values())),
            "find": targets,
            "givens": scalar_names,
            "input": {
                name: {"kind": "column", "label": table.get("label", name)}
                for name, table in self.inputs.items()
            },
            "quantity": self.quantities,
            "mistake": self.mistakes,
            "story": compile_stories(self.document, scalar_names, scalar_targets),
        }

    def _describe_angles(self, formulas: Iterable[Formula]) -> str:
        names = {name.removesuffix("d") for formula in formulas for name in collect_function_names(formula)}
        if names.isdisjoint(TRIGONOMETRIC_NAMES):
            return ""
        return get_shared_text(f"angles.{self.document['angles']}")

    def _validate_quantity(self, name: str, table: Mapping[str, Any]) -> None:
        key_path = f"quantity.{name}"
        if not _NAME.fullmatch(name) or not name.isidentifier() or len(name) > MAX_NAME_LENGTH:
            cause = f"must be a letter and then letters, digits or _, up to {MAX_NAME_LENGTH} in all"
            raise TopicFileError(key_path, f"has an invalid name: it {cause}")
        if name in ("pi", "π") or name in self.inputs:
            raise TopicFileError(key_path, "has the name of the constant π or of an input: rename it")
        if "mistakes" in table and "formula" not in table:
            raise TopicFileError(key_path, "has mistakes, but no formula")
        symbol = table.get("symbol", "").strip() or _build_default_symbol(name)
        for other_name, other_symbol in self.symbols.items():
            if symbol == other_symbol:
                raise TopicFileError(f"{key_path}.symbol", f"is '{symbol}', as is that of {other_name}")
        self.symbols[name] = symbol

    def _parse_formula(self, source: str, key_path: str) -> Formula:
        return parse_user_formula(source, key_path, self.names, self.document.get("angles"))

    def _add_quantity(self, name: str, table: Mapping[str, Any], formula: Formula | None) -> None:
        compiled = {key: table[key] for key in ("aliases", "unit", "domain") if key in table}
        compiled |= {"symbol": self.symbols[name], "section": f"quantity-{name}"}
        if table.get("description"):
            compiled["description"] = PlainText(table["description"])
        elif self.symbols[name] != _build_default_symbol(name) or self.symbols[name] == name.replace(
            "_", " "
        ):
            words = name.replace("_", " ")
            if len(words.split()[0]) > 2:
                compiled["description"] = PlainText(f"the {words}")
        if table.get("why"):
            compiled["why"] = PlainText(table["why"])
        if formula is not None:
            compiled["formula"] = format_calculator_syntax(self._extract_aggregates(formula, is_root=True))
            compiled["mistakes"] = dict(
                self._compile_mistake(name, *item) for item in table.get("mistakes", {}).items()
            )
        self.quantities[name] = compiled

    def _compile_mistake(self, name: str, description: str, source: str) -> tuple[str, str]:
        key_path = f'quantity.{name}.mistakes."{description}"'
        formula = self._parse_formula(source, key_path)
        expected_type = "column" if name in self.column_names else "scalar"
        if infer_user_type(formula, key_path, self.column_names) != expected_type:
            raise TopicFileError(key_path, f"must be a {expected_type}, as {name} is")
        if Name(name) in list_operands(formula):
            raise TopicFileError(key_path, f"uses {name} itself: write the wrong formula in full")
        error_id = to_identifier(description) or "mistake"
        while self.mistakes.get(error_id, {"is": description})["is"] != description:
            error_id += f"-{len(self.mistakes)}"
        self.mistakes[error_id] = {
            "is": PlainText(description),
            "hint": get_shared_text("unknown-mistake-hint"),
        }
        return error_id, format_calculator_syntax(self._extract_aggregates(formula, is_root=True))

    def _extract_aggregates(self, formula: Formula, is_root: bool = False) -> Formula:
        """Give each sum, and the column under it, a quantity, so that the working shows and marks them."""
        if not isinstance(formula, FunctionCall):
            return formula
        arguments = tuple(self._extract_aggregates(argument) for argument in formula.arguments)
        if formula.function not in ("total", "count"):
            return FunctionCall(formula.function, arguments)
        (column,) = arguments
        stem = "_".join(operand.name for operand in list_operands(column))
        if not isinstance(column, Name):
            column = self._declare_step(column, f"term_{stem}")
        call = FunctionCall(formula.function, (column,))
        if is_root:
            return call
        if formula.function == "total":
            return self._declare_step(call, f"sum_{stem}")
        symbol = next((letter for letter in "nN" if letter not in self.symbols.values()), "count")
        return self._declare_step(
            call, "row_count", symbol=symbol, domain="count", description="the number of rows"
        )

    def _format_user_formula(self, formula: Formula) -> str:
        """Return `formula` in the user's symbols, as a student labels it: sum(m*a) for total(term_x_y)."""
        steps = {name: step for step, name in self.extracted_names.items()}

        def to_user_symbol(name: Name) -> Formula:
            if name.name in steps:
                return substitute_names(steps[name.name], to_user_symbol)
            return Name(self.symbols[name.name])

        return format_calculator_syntax(substitute_names(formula, to_user_symbol)).replace("total(", "sum(")

    def _declare_step(self, formula: Formula, name: str, **fields: str) -> Name:
        """Without a symbol in `fields`, the quantity prints as its formula."""
        if formula not in self.extracted_names:
            while name in self.names or name in self.quantities:
                name += "_2"
            self.extracted_names[formula] = name
            self.quantities[name] = {
                "symbol": "",
                "formula": format_calculator_syntax(formula),
                "section": "column-sums",
                "description": f"${name}$",
                "aliases": [self._format_user_formula(formula)],
                **fields,
            }
        return Name(self.extracted_names[formula])
