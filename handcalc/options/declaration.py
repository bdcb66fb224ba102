"""How an option is declared: a key of a TypedDict, annotated with its help, default and bounds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from functools import cache
from typing import Any, Literal, TypeAlias, get_args, get_origin, get_type_hints

from handcalc.errors import InputError, format_list

NumberInput: TypeAlias = str | int | float | Decimal | Fraction
# How the loader parses an option into `Problem.parsed_options`. All but `number` give a tuple.
ValueKind: TypeAlias = Literal["number", "numbers", "points", "observations", "equations", "rows", "levels"]


@dataclass(frozen=True)
class Option:
    help: str
    metavar: str | None = None
    default: object = None
    is_repeatable: bool = False
    bounds: tuple[int, int] | None = None
    value_kind: ValueKind | None = None
    input_name: str = ""  # the input whose scale the values have, so that they may be dates or durations
    # Filled in from the key and its type:
    name: str = ""
    kind: Literal["flag", "whole", "choice", "text", "figures"] = "figures"
    choices: tuple[str, ...] = ()

    @property
    def flag(self) -> str:
        return format_flag(self.name)

    def validate_value(self, value: object) -> object:
        """Return the value in its declared type. Figures are left for the number reader."""
        if self.kind == "figures":
            return value
        text = str(value).strip()
        if self.kind == "flag" and not isinstance(value, bool):
            raise InputError(f"{self.flag} is true or false, not '{text}'.", self.name)
        if self.kind == "choice":
            if text.lower() not in self.choices:
                raise InputError(
                    f"{self.flag} takes {format_list(self.choices, 'or')}, not '{text}'.", self.name
                )
            return text.lower()
        if self.kind == "whole":
            low, high = self.bounds or (0, 10**18)
            if not (text.isdecimal() and len(text) < 20 and low <= int(text) <= high):
                message = f"{self.flag} takes a whole number from {low:,} to {high:,}, not '{text[:40]}'."
                raise InputError(message, self.name)
            return int(text)
        return text if self.kind == "text" else value


def format_flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@cache
def get_declared_options(options: type) -> dict[str, Option]:
    """The options of a TypedDict, by name."""
    declarations = {}
    for name, hint in get_type_hints(options, include_extras=True).items():
        kind, option = get_args(hint)
        option = replace(option, name=name)
        if get_origin(kind) is Literal:
            declarations[name] = replace(option, kind="choice", choices=get_args(kind))
        elif kind is bool:
            declarations[name] = replace(option, kind="flag", default=False)
        elif kind is int:
            declarations[name] = replace(option, kind="whole")
        else:
            declarations[name] = replace(option, kind="text" if kind is str else "figures")
    return declarations


def is_misspelling(name: str, option_names: Iterable[str]) -> bool:
    return bool(get_close_matches(name, list(option_names), cutoff=0.8))


def validate_options(options: type, explicit_options: Mapping[str, object]) -> dict[str, Any]:
    """Return the stated options, checked against their declaration. None counts as not stated."""
    declarations = get_declared_options(options)
    for name in (name for name in explicit_options if name not in declarations):
        close_matches = get_close_matches(name, declarations)
        advice = (
            f"Did you mean {format_list(close_matches, 'or')}?"
            if close_matches
            else f"The options are {format_list(declarations)}."
        )
        if "given" in declarations and not is_misspelling(name, declarations):
            advice = f"If it is a summary figure, put it in given. {advice}"
        raise InputError(f"There is no option '{name}'. {advice}")
    return {
        name: declarations[name].validate_value(value)
        for name, value in explicit_options.items()
        if value is not None
    }


def apply_defaults(options: type, explicit_options: Mapping[str, object]) -> Any:
    defaults = {
        name: option.default
        for name, option in get_declared_options(options).items()
        if option.default is not None
    }
    return defaults | validate_options(options, explicit_options)


def split_options(
    options: type, explicit_options: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those of the stated options that `options` declares, and the rest."""
    declarations = get_declared_options(options)
    return (
        {name: value for name, value in explicit_options.items() if name in declarations},
        {name: value for name, value in explicit_options.items() if name not in declarations},
    )


def to_list(value: Any) -> list[Any]:
    """A repeatable option may be stated once without a list around it."""
    if value is None:
        return []
    return list(value) if isinstance(value, Sequence) and not isinstance(value, str) else [value]
