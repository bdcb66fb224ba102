"""The `[story.NAME]` tables of a topic file: problems in which any value may be random."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from handcalc.topics.declarative.random_values import (
    ValueDrawer,
    contains_sample,
    count_possible_values,
    format_value,
)
from handcalc.topics.declarative.schema import validate_value

DEFAULT_STORY_NAME = "default"
# Every other key of a story is an option of the problem.
STORY_KEY_SCHEMAS = {
    "title": str,
    "text": str,
    "let": dict,
    "given": dict,
    "tidy_results": [str],
    "prefer_tidy": bool,
    "allow": [str],
}


@dataclass(frozen=True)
class Story:
    name: str
    table: Mapping[str, Any]

    @property
    def title(self) -> str:
        return str(self.table["title"])

    @property
    def tidy_result_names(self) -> Sequence[str]:
        return list(self.table.get("tidy_results", ()))

    @property
    def prefers_tidy_results(self) -> bool:
        """Whether `--tidy short` may change only one given, and otherwise keeps untidy results."""
        return bool(self.table.get("prefer_tidy"))

    @property
    def allowed_ids(self) -> frozenset[str]:
        """The kinds of note that may occur, and the ids of error variants that may give the correct value."""
        return frozenset(self.table.get("allow", ()))

    @property
    def has_sample(self) -> bool:
        return any(map(contains_sample, self.table.values()))

    def fix_givens(self, drawn_values: Mapping[str, Any]) -> "Story":
        """Return the story with its givens at `drawn_values`, except the one with the most possible values.

        A given that is computed from others is not fixed either.
        """
        specs = self.table["given"]
        counts = {name: count for name, spec in specs.items() if (count := count_possible_values(spec))}
        fixed_names = sorted(counts, key=counts.__getitem__)[:-1]
        fixed_specs = {name: drawn_values[name] for name in fixed_names if name in drawn_values}
        return Story(self.name, {**self.table, "given": specs | fixed_specs})

    def draw_options(self, drawer: ValueDrawer, overrides: Mapping[str, Any]) -> dict[str, Any]:
        """Return the options of one problem. `overrides` replace the story's values of the same name."""

        def draw_named_value(name: str, spec: Any, key_path: str) -> Any:
            drawer.values[name] = drawer.draw_value(spec, f"story.{self.name}.{key_path}")
            return format_value(drawer.values[name])

        options: dict[str, Any] = {"title": self.title}
        for key, spec in self.table.items():
            if key in ("let", "given"):
                values = {name: draw_named_value(name, item, f"{key}.{name}") for name, item in spec.items()}
                if key == "given":
                    options[key] = values
            elif key not in STORY_KEY_SCHEMAS:
                options[key] = draw_named_value(key, spec, key)
                if key in overrides:
                    drawer.values[key] = str(overrides[key]).removesuffix("%")
        if "text" in self.table:
            point = "," if overrides.get("decimal_comma") else "."
            options["story"] = drawer.fill_placeholders(
                self.table["text"], f"story.{self.name}.text", "−", point
            )
        return options


def load_stories(document: Mapping[str, Any]) -> dict[str, Story]:
    """Return the stories of a topic file. Without any, the `practice` keys of its quantities make one."""
    tables = document.get("story")
    if not tables:
        quantities = document.get("quantity", {})
        givens = {name: table["practice"] for name, table in quantities.items() if "practice" in table}
        if not givens:
            return {}
        tables = {DEFAULT_STORY_NAME: {"given": givens, "tidy_results": document.get("find", [])}}
    for name, table in tables.items():
        for key, schema in STORY_KEY_SCHEMAS.items():
            if key in table:
                validate_value(table[key], schema, f"story.{name}.{key}")
    return {
        name.lower(): Story(name, {"title": document["title"], **table}) for name, table in tables.items()
    }
