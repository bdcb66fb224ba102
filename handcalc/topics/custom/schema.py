"""Parses a user's formula sheet, which has a subset of the keys of a built-in topic, within fixed limits."""

import tomllib
from decimal import Decimal, InvalidOperation
from typing import Any, get_args

from handcalc.engine.domains import Domain
from handcalc.inputs.sources import clean_pasted_toml
from handcalc.topics.declarative.schema import (
    Alternatives,
    MappingSchema,
    TableSchema,
    TopicFileError,
    validate_value,
)

MAX_CHARACTERS, MAX_TEXT_LENGTH = 20_000, 1_000
MAX_QUANTITIES, MAX_MISTAKES = 40, 10
MAX_DEPTH = 8  # of nested tables and lists
MAX_EXPONENT = 100

_NUMBER = (int, Decimal)
_BOUND = (int, Decimal, str)  # text is a formula of the values drawn earlier
_RANDOM_KEYS = {"range": [_BOUND], "step": _NUMBER, "choice": [_NUMBER], "formula": str}
_RANDOM_VALUE = Alternatives(TableSchema({}, _RANDOM_KEYS), _NUMBER)
_QUANTITY_KEYS = {
    **dict.fromkeys(("symbol", "description", "unit", "formula", "why"), str),
    "aliases": [str],
    "domain": set(get_args(Domain)),
    "mistakes": MappingSchema(str),
    "practice": _RANDOM_VALUE,
}
_INPUT = TableSchema(
    {},
    {
        "kind": {"column"},
        "label": str,
        "symbol": str,
        "practice": TableSchema({}, {**_RANDOM_KEYS, "choice": [[_NUMBER]], "repeat": int}),
    },
)
FORMULA_SHEET = TableSchema(
    {"format": int, "title": str, "quantity": MappingSchema(TableSchema({}, _QUANTITY_KEYS))},
    {
        "summary": str,
        "find": [str],
        "angles": {"degrees", "radians"},
        "input": TableSchema({}, {"x": _INPUT, "y": _INPUT}),
        "story": MappingSchema(
            TableSchema({}, {"title": str, "text": str, "given": MappingSchema(_RANDOM_VALUE)})
        ),
    },
)


def parse_document(text: str) -> dict[str, Any]:
    """Raise TopicFileError if `text` is not TOML, breaks FORMULA_SHEET or exceeds a limit."""
    if len(text) > MAX_CHARACTERS:
        raise TopicFileError("", f"has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}")
    try:
        document = tomllib.loads(clean_pasted_toml(text), parse_float=Decimal)
    except (ValueError, RecursionError, InvalidOperation) as error:
        raise TopicFileError("", f"is not valid TOML ({error})") from None
    _validate_sizes(document, "", 0)
    validate_value(document, FORMULA_SHEET)
    if document["format"] != 1:
        raise TopicFileError("format", f"must be 1, not {document['format']}")
    if not document["title"].strip():
        raise TopicFileError("title", "must not be empty")
    if (count := len(document["quantity"])) > MAX_QUANTITIES:
        raise TopicFileError("quantity", f"has {count} tables, and the limit is {MAX_QUANTITIES}")
    for name, table in document["quantity"].items():
        if (count := len(table.get("mistakes", ()))) > MAX_MISTAKES:
            cause = f"has {count} entries, and the limit is {MAX_MISTAKES}"
            raise TopicFileError(f"quantity.{name}.mistakes", cause)
    return document


def _validate_sizes(value: Any, key_path: str, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise TopicFileError(key_path, f"is nested more than {MAX_DEPTH} levels deep")
    if isinstance(value, dict):
        for key, item in value.items():
            _validate_sizes(key, key_path, depth)
            _validate_sizes(item, f"{key_path}.{key}".lstrip("."), depth + 1)
    elif isinstance(value, list):
        for item in value:
            _validate_sizes(item, key_path, depth + 1)
    elif isinstance(value, str) and len(value) > MAX_TEXT_LENGTH:
        raise TopicFileError(key_path, f"has {len(value):,} characters, and the limit is {MAX_TEXT_LENGTH:,}")
    elif isinstance(value, _NUMBER):
        number = Decimal(value)
        if not number.is_finite() or abs(number.adjusted()) > MAX_EXPONENT:
            raise TopicFileError(key_path, f"must be a number with an exponent within ±{MAX_EXPONENT}")
