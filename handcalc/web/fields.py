"""A form field, and the conversion between its text and the value of its option."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from handcalc.options.declaration import Option, to_list
from handcalc.web.page import Form

# One menu sets either option, with values such as "2 decimals".
ROUNDING_FIELD = "rounding"
ROUNDING_OPTIONS = ("decimals", "figures")


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    option: str = ""  # the option that it sets, if any
    kind: str = "text"
    hint: str = ""
    placeholder: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)  # the default is "", and so is never explicit
    default: str = ""  # the option value that the choice "" stands for
    line_count: int = 1
    is_wide: bool = False
    is_repeatable: bool = False
    sources: Sequence[str] = ()  # if any, the field applies only with these input sources
    missing_message: str = ""  # the error if a list of values is empty

    def get_choice_label(self, value: str) -> str | None:
        return self.choices.get(value) or (self.choices.get("") if value == self.default else None)

    def parse_text(self, text: str) -> object:
        if self.kind == "flag":
            return True
        if not self.is_repeatable:
            return text
        separators = "[;\n,]" if self.option == "find" else "[;\n]"  # a number may have a comma; a name not
        return [item.strip() for item in re.split(separators, text) if item.strip()]

    def format_value(self, value: object) -> str:
        if value is True:
            return "on"
        if str(value) == self.default and self.choices and value not in self.choices:
            return ""
        return ("\n" if self.line_count > 1 else "; ").join(map(str, to_list(value)))


def build_option_field(name: str, option: Option, wording: Mapping[str, Any]) -> Field:
    """Return the field for `option`. Without `wording`, its name and its help text label it."""
    choice_labels = wording.get("choices", {})
    # With a choice "" of its own, the default can also be chosen explicitly.
    choices = {"": choice_labels[""]} if "" in choice_labels else {}
    if option.choices and option.default is None:
        choices.setdefault("", choice_labels.get("unset", "Automatic"))
    for choice in option.choices:
        is_default = choice == option.default and "" not in choices
        choices["" if is_default else choice] = choice_labels.get(choice, format_label(choice))
    default = str(option.default or "")
    declared_field = Field(
        name,
        format_label(option.name),
        option.name,
        option.kind,
        hint="" if wording else option.help.partition("  [default")[0],
        placeholder=default,
        default=default,
        is_wide=not wording,
        is_repeatable=option.is_repeatable,
    )
    return replace(declared_field, **{**wording, "choices": choices})


def get_field_name(option: str) -> str:
    return ROUNDING_FIELD if option in ROUNDING_OPTIONS else option


def format_label(identifier: str) -> str:
    return re.sub("[-_]", " ", identifier).capitalize()


def list_rounding_choices() -> dict[str, str]:
    choices = {"": "Up to 4 decimals"}
    for count in range(9):
        choices[f"{count} decimals"] = "1 decimal" if count == 1 else f"{count} decimals"
    for count in range(1, 9):
        choices[f"{count} figures"] = "1 sig. figure" if count == 1 else f"{count} sig. figures"
    return choices


def read_explicit_options(form: Form, fields: Iterable[Field]) -> dict[str, Any]:
    """Return the options of the non-empty `fields`. Even an explicit default can change the working."""
    options: dict[str, Any] = {}
    for form_field in fields:
        text = form.get(form_field.name, "").strip()
        if text and form_field.name == ROUNDING_FIELD:
            count, _, option_name = text.partition(" ")
            options[option_name if option_name in ROUNDING_OPTIONS else "decimals"] = count
        elif text and form_field.option:
            options[form_field.option] = form_field.parse_text(text)
    return options


def format_field_values(options: Mapping[str, Any], fields: Iterable[Field]) -> dict[str, str]:
    """Return the text of each of `fields` that holds one of `options`."""
    texts = {
        form_field.name: form_field.format_value(options[form_field.option])
        for form_field in fields
        if form_field.option in options
    }
    for name in options.keys() & ROUNDING_OPTIONS:
        texts[ROUNDING_FIELD] = f"{options[name]} {name}"
    return texts
