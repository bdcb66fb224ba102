"""The keys of a topic file and their types. An error names the key."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, get_args

from handcalc.core.formula_sheet import Role
from handcalc.engine.domains import Domain
from handcalc.errors import format_list
from handcalc.inputs.model import InputKind


class TopicFileError(ValueError):
    def __init__(self, key_path: str, cause: str) -> None:
        super().__init__(f"{key_path or 'the file'} {cause}")


@dataclass(frozen=True)
class TableSchema:
    required: Mapping[str, Any]
    optional: Mapping[str, Any]


@dataclass(frozen=True)
class MappingSchema:
    """A table with keys of the author's choice."""

    value_schema: Any


@dataclass(frozen=True)
class Alternatives:
    """The schema for a table, or else that for a plain value."""

    table_schema: TableSchema
    plain_schema: Any


# A schema is also a type, a set of allowed strings, or a list with the schema of its items.
CONDITIONAL = {"when": dict, "unless": (dict, list)}
MISTAKE = Alternatives(TableSchema({"formula": str}, {"convention": bool, **CONDITIONAL}), str)
RULE_KEYS = {"section": str, "why": str, "mistakes": MappingSchema(MISTAKE), **CONDITIONAL}
QUANTITY = TableSchema(
    {},
    {
        "symbol": str,
        "description": str,
        "aliases": [str],
        "unit": str,
        "domain": set(get_args(Domain)),
        "role": set(get_args(Role)),
        "meaning": str,
        "formula": str,
        "rule": [TableSchema({"formula": str}, RULE_KEYS)],
        "practice": dict,
        **RULE_KEYS,
    },
)
CHECK = TableSchema({"text": str}, {"if": str, "kind": str, **CONDITIONAL})
ESTIMATE = TableSchema(
    {"parameter": str, "subject": str, "estimate": str, "standard_error": str},
    {
        "df": str,
        "unit": str,
        "normal_when": dict,
        "null": (int, Decimal),
        "null_standard_error": str,
        "is_proportion": bool,
        "adjusted": TableSchema({"estimate": str, "when": dict}, {}),
        "zero_null_claims": TableSchema({"two": str, "greater": str, "less": str}, {}),
    },
)
UPPER_TAIL_TEST = TableSchema(
    {"statistic": str, "distribution": {"f", "chi2"}, "df": [str], "hypotheses": str, "claim": str}, {}
)
VARIATION = TableSchema(
    {},
    {
        **{key: [str] for key in ("locations", "spreads", "options", "base", "totals")},
        "ordered": [[str]],
        "baseline": str,
        "trial_count": str,
        "has_paired_differences": bool,
    },
)
TOPIC_FILE = TableSchema(
    {"format": int, "title": str},
    {
        "summary": str,
        "assumptions": str,
        "find": [str],
        "answer": [str],
        "options": [str],
        "example": dict,
        "reference": [dict],
        "givens": [str],
        "givens_per_row": int,
        "input": MappingSchema(
            TableSchema(
                {"kind": set(get_args(InputKind))},
                {
                    "label": str,
                    "is_optional": bool,
                    "is_frequency": bool,
                    "accepts_classes": bool,
                    "accepts_unknown": bool,
                    "is_probability": bool,
                },
            )
        ),
        "group_count": int,
        "moments": [TableSchema({"of": str}, {"name": str})],
        "quantity": MappingSchema(QUANTITY),
        "section": MappingSchema(TableSchema({"title": str}, {"why": str, "question": str})),
        "mistake": MappingSchema(TableSchema({"is": str, "hint": str}, {})),
        "convention": MappingSchema(str),
        "table": [TableSchema({"section": str, "header": [str], "rows": [[str]]}, {})],
        "estimate": ESTIMATE,
        "test": UPPER_TAIL_TEST,
        "variation": VARIATION,
        "refusal": [CHECK],
        "note": [CHECK],
        "story": MappingSchema(dict),
    },
)
_TYPE_NAMES = {str: 'text in "quotes"', bool: "true or false", dict: "a table", int: "a whole number"}


def validate_value(value: Any, schema: Any, key_path: str = "") -> None:
    """Raise TopicFileError at the first part of `value` that does not match `schema`."""
    if isinstance(schema, Alternatives):
        validate_value(
            value, schema.table_schema if isinstance(value, dict) else schema.plain_schema, key_path
        )
    elif isinstance(schema, TableSchema):
        _validate_table(value, schema, key_path)
    elif isinstance(schema, MappingSchema):
        validate_value(value, dict, key_path)
        for key, item in value.items():
            validate_value(item, schema.value_schema, f"{key_path}.{key}")
    elif isinstance(schema, list):
        if not isinstance(value, list):
            raise TopicFileError(key_path, "must be a list")
        for number, item in enumerate(value, 1):
            validate_value(item, schema[0], f"{key_path}[{number}]")
    elif isinstance(schema, set):
        if not isinstance(value, str) or value not in schema:
            raise TopicFileError(key_path, f"must be {format_list(sorted(schema), 'or')}, not {value!r}")
    elif not isinstance(value, schema):
        raise TopicFileError(key_path, f"must be {_TYPE_NAMES.get(schema, 'a number')}, not {value!r}")


def _validate_table(value: Any, schema: TableSchema, key_path: str) -> None:
    validate_value(value, dict, key_path)
    schemas = {**schema.required, **schema.optional}
    for key, item in value.items():
        if key not in schemas:
            raise TopicFileError(key_path, f"has no key '{key}'; its keys are {format_list(schemas)}")
        validate_value(item, schemas[key], f"{key_path}.{key}".lstrip("."))
    if missing_keys := [key for key in schema.required if key not in value]:
        raise TopicFileError(key_path, f"needs {format_list(missing_keys)}")
