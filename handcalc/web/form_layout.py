"""The fields that a topic's form has, derived from the topic's declarations and fields.toml."""

import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from handcalc.api.practice import list_practice_options, list_scenario_titles
from handcalc.core.topic import Topic
from handcalc.options.declaration import Option
from handcalc.web.fields import (
    ROUNDING_FIELD,
    ROUNDING_OPTIONS,
    Field,
    build_option_field,
    list_rounding_choices,
)
from handcalc.web.page import Form
from handcalc.web.templating import TEMPLATE_DIRECTORY
from handcalc.web.topic_selection import get_form_topic, list_topic_choices

REMAINING_OPTIONS = "*"


class FormLayout:
    def __init__(self, topic: Topic, form_name: str, options: Mapping[str, Option]) -> None:
        """`form_name` is the table of fields.toml to use, and `options` are those that `topic` takes."""
        self.topic, self.options = topic, options
        self.config = _merge_tables(_load_shared_config(), topic.form.overrides)
        self.form_config = self.config[form_name]
        self._wording = _merge_tables(self.config["fields"], self.form_config["fields"])
        self.fields: dict[str, Field] = {}
        self.primary_names: list[str] = []
        self.groups: dict[str, list[str]] = {}  # the fields under "More options", by heading
        for name in options:
            self.add_field(name)
        self.add_field("topic")
        self.fields["topic"] = replace(
            self.fields["topic"], choices=list_topic_choices() | {topic.name: topic.title}
        )
        self.add_field(ROUNDING_FIELD, choices=list_rounding_choices())

    def add_field(self, name: str, **defaults: Any) -> None:
        """Add the field `name`. Its entry in fields.toml overrides `defaults`."""
        wording = defaults | self._wording.get(name, {})
        option = self.options.get(wording.get("option", name))
        self.fields[name] = build_option_field(name, option, wording) if option else Field(name, **wording)

    def arrange_options(self, placed_names: Collection[str] = (), extra_names: Iterable[str] = ()) -> None:
        """Fill `primary_names` and `groups` with the options, except `placed_names`, which are elsewhere.

        `extra_names` are fields without an option. They follow the options that fields.toml does not list.
        """
        groups = {group["title"]: group["fields"] for group in self.form_config["more"]}
        listed_names = [*self.form_config["primary"], *(name for names in groups.values() for name in names)]
        for name in listed_names:
            if "option" in self._wording.get(name, {}):
                self.add_field(name)
        excluded_names = {*listed_names, *placed_names, *ROUNDING_OPTIONS, "topic"}
        remaining_names = [name for name in self.options if name not in excluded_names]
        remaining_names += extra_names

        def expand_names(names: Iterable[str]) -> list[str]:
            expanded = (remaining_names if name == REMAINING_OPTIONS else [name] for name in names)
            return [name for names in expanded for name in names if name in self.fields]

        self.primary_names = expand_names(self.form_config["primary"])
        self.groups = {title: expand_names(names) for title, names in groups.items() if expand_names(names)}

    @property
    def option_field_names(self) -> list[str]:
        return [*self.primary_names, *(name for names in self.groups.values() for name in names)]

    def get_fields(self, names: Iterable[str]) -> list[Field]:
        """Return those of the fields `names` that this form has."""
        return [self.fields[name] for name in names if name in self.fields]


def get_pack_layout(form: Form) -> FormLayout:
    return _build_pack_layout(get_form_topic(form))


@lru_cache(maxsize=64)
def _build_pack_layout(topic: Topic) -> FormLayout:
    layout = FormLayout(topic, "pack", list_practice_options(topic.option_value))
    layout.add_field("roster")
    layout.add_field("answers")
    layout.fields["story"] = replace(
        layout.fields["story"], choices={"": "A mix", **list_scenario_titles(topic=topic.option_value)}
    )
    layout.arrange_options()
    return layout


@cache
def _load_shared_config() -> dict[str, Any]:
    return tomllib.loads((TEMPLATE_DIRECTORY / "fields.toml").read_text("utf-8"))


def _merge_tables(base: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in overrides.items():
        merged[key] = _merge_tables(base.get(key, {}), value) if isinstance(value, Mapping) else value
    return merged
