"""Adds the `[quantity]`, `[section]` and `[mistake]` tables of a topic file to a sheet."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from handcalc.engine.rules import ErrorVariant
from handcalc.topics.declarative.sheet_builder import SheetBuilder, get_shared_text


def add_wording_tables(builder: SheetBuilder, document: Mapping[str, Any]) -> None:
    for table_name, catalog in ("section", "steps"), ("mistake", "check-slips"):
        for name, texts in document.get(table_name, {}).items():
            builder.messages |= {f"{catalog}.{name}.{key}": text for key, text in texts.items()}
    builder.messages |= {
        f"check.convention.{key}": text for key, text in document.get("convention", {}).items()
    }


def add_quantity_table(builder: SheetBuilder, name: str, table: Mapping[str, Any]) -> None:
    """A table for a quantity that is already declared, such as n of the moments, adds its rules."""
    if not builder.variant.is_selected(table):
        return
    fields = {key: table[key] for key in ("domain", "role") if key in table}
    if name in builder.quantities:
        builder.quantities[name] = replace(builder.quantities[name], **fields)
    else:
        symbol, aliases = table.get("symbol", name), table.get("aliases", ())
        builder.add_quantity(name, symbol, table.get("description"), aliases, table.get("unit"), **fields)
    if "meaning" in table:
        builder.messages[f"topic.meaning.{name}"] = table["meaning"]
    rule_tables = [table] if "formula" in table else []
    for rule_table in filter(builder.variant.is_selected, [*rule_tables, *table.get("rule", ())]):
        section = rule_table.get("section") or table.get("section") or name
        if why := rule_table.get("why") or table.get("why"):
            builder.messages[f"steps.{section}.why"] = why
        options = [*builder.variant.list_options(table), *builder.variant.list_options(rule_table)]
        error_variants = _build_error_variants(builder, rule_table.get("mistakes", {}))
        is_count = builder.quantities[name].domain == "count"
        builder.add_rule(name, rule_table["formula"], section, error_variants, options, is_unrounded=is_count)


def _build_error_variants(builder: SheetBuilder, mistakes: Mapping[str, Any]) -> Iterator[ErrorVariant]:
    """A key is the id of a known mistake, or else the description of a new one."""
    for key, value in mistakes.items():
        table: Mapping[str, Any] = {"formula": value} if isinstance(value, str) else value
        if not builder.variant.is_selected(table):
            continue
        error_id = re.sub(r"\W+", "-", key.lower()).strip("-")
        if not (
            builder.has_message(f"check-slips.{error_id}.is") or get_shared_text(f"mistake.{error_id}.is")
        ):
            builder.messages[f"check-slips.{error_id}.is"] = key
            builder.messages[f"check-slips.{error_id}.hint"] = get_shared_text("unknown-mistake-hint")
        yield ErrorVariant(error_id, table["formula"], table.get("convention", False))
