"""Converts between the keys of a table and the text of their fields."""

from collections.abc import Iterable, Mapping

from handcalc.web.builder.draft import Table
from handcalc.web.fields import ROUNDING_FIELD, ROUNDING_OPTIONS, Field
from handcalc.web.page import Form

MAX_INTEGER_LENGTH = 18


def format_table_fields(table: Table, fields: Iterable[Field]) -> dict[str, str]:
    return {field.name: _format_field(table, field) for field in fields}


def _format_field(table: Table, field: Field) -> str:
    if field.option == ROUNDING_FIELD:
        return next((f"{table[name]} {name}" for name in ROUNDING_OPTIONS if name in table), "")
    value = table.get(field.option)
    if _is_flag(field):
        return "on" if value is True else ""
    if field.option == "space" and isinstance(value, bool):
        return "" if value else "0"
    return "" if value is None else field.format_value(value)


def _is_flag(field: Field) -> bool:
    return field.kind == "flag"


def apply_table_fields(form: Form, table: Table, fields: Iterable[Field]) -> None:
    """Update only the keys whose text was edited, so that a file's values keep their types and digits."""
    for field in fields:
        text = form.get(field.name, "").strip()
        if (field.name not in form and not _is_flag(field)) or text == _format_field(table, field).strip():
            continue
        key = field.option
        if key == ROUNDING_FIELD:
            for name in ROUNDING_OPTIONS:
                table.pop(name, None)
            text, _, unit = text.partition(" ")
            key = unit if unit in ROUNDING_OPTIONS else ROUNDING_OPTIONS[0]
        if text:
            table[key] = _parse_field(text, field)
        else:
            table.pop(key, None)


def _parse_field(text: str, field: Field) -> object:
    is_integer = text.isascii() and text.isdecimal() and len(text) <= MAX_INTEGER_LENGTH
    if is_integer and (field.kind == "whole" or field.option == ROUNDING_FIELD):
        return int(text)
    value = field.parse_text(text)
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def list_keys_without_field(table: Table, fields: Mapping[str, Field]) -> list[str]:
    """Return the keys that `fields`, by key, cannot show. A checkbox cannot show a list."""
    shown_keys = {
        key for key, field in fields.items() if not _is_flag(field) or isinstance(table.get(key), bool)
    }
    if ROUNDING_FIELD in fields:
        shown_keys.update(ROUNDING_OPTIONS)
    return [key for key in table if key not in shown_keys]
