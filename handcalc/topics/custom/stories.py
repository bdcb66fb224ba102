"""Validates the `practice` keys and the stories of a user's formula sheet."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from handcalc.generation.rng import PortableRandom
from handcalc.topics.custom.formulas import parse_user_formula, validate_name
from handcalc.topics.declarative.random_values import RejectedDrawError, ValueDrawer
from handcalc.topics.declarative.schema import TopicFileError
from handcalc.topics.declarative.stories import DEFAULT_STORY_NAME, Story

MAX_STORIES = 20


def compile_stories(
    document: Mapping[str, Any], scalar_names: Sequence[str], targets: Sequence[str]
) -> dict[str, Any]:
    """Return the story tables. One without `given` takes the `practice` keys of the quantities."""
    drawer = ValueDrawer(PortableRandom(0), "none", None)
    specs: dict[str, dict[str, Any]] = {"input": {}, "quantity": {}}
    for group, group_specs in specs.items():
        for name, table in document.get(group, {}).items():
            if "practice" in table:
                if group == "quantity" and name not in scalar_names:
                    raise TopicFileError(f"quantity.{name}.practice", "is set, but the quantity is a column")
                group_specs[name] = table["practice"]
                _validate_draw(name, table["practice"], f"{group}.{name}.practice", drawer)
    tables = document.get("story") or ({DEFAULT_STORY_NAME: {}} if any(specs.values()) else {})
    if len(tables) > MAX_STORIES:
        raise TopicFileError("story", f"has {len(tables)} tables, and the limit is {MAX_STORIES}")
    stories = {}
    for name, table in tables.items():
        for given_name, spec in table.get("given", {}).items():
            validate_name(given_name, f"story.{name}.given", scalar_names)
            _validate_draw(given_name, spec, f"story.{name}.given.{given_name}", drawer)
        story = {"title": document["title"], **specs["input"], "given": specs["quantity"], **table}
        stories[name] = story | {"tidy_results": list(targets), "prefer_tidy": True}
        with suppress(RejectedDrawError):
            Story(name, story).draw_options(ValueDrawer(PortableRandom(0), "none", None), {})
    return stories


def _validate_draw(name: str, spec: Any, key_path: str, drawer: ValueDrawer) -> None:
    """Draw once, so that an invalid `spec` is reported when the file is loaded."""
    sources = [*spec.get("range", ()), spec.get("formula")] if isinstance(spec, dict) else []
    for source in sources:
        if isinstance(source, str):
            parse_user_formula(source, key_path, drawer.values, "radians")
    try:
        drawer.values[name] = drawer.draw_value(spec, key_path)
    except RejectedDrawError as error:
        if not any(isinstance(source, str) for source in sources):
            raise TopicFileError(key_path, f"gives no value: {error}") from None
        drawer.values[name] = drawer.draw_value(1, key_path)  # other draws may succeed
