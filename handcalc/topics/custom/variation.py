"""How the problems of a user's formula sheet vary: by its inputs, within their `practice` keys."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from handcalc.generation.variation.spec import VariationSpec
from handcalc.topics.declarative.model import DeclaredModel

MAX_CHOICES = 1000


def build_variation_spec(model: DeclaredModel) -> VariationSpec:
    tables: Mapping[str, Any] = model.sheet.document["quantity"]
    input_names = [name for name, table in tables.items() if "formula" not in table]
    # The `practice` keys are compiled into the stories.
    story_givens = [story.get("given", {}) for story in model.sheet.document.get("story", {}).values()]
    choices = {
        name: sorted({value for givens in story_givens for value in _list_choices(givens.get(name))})
        for name in tables
    }
    # A given outside its practice values is of another size, which the versions keep.
    return VariationSpec(
        base_names=input_names,
        tidy_names=input_names,
        constant_names=[name for name, values in choices.items() if len(values) == 1],
        choices={
            name: values
            for name, values in choices.items()
            if name in model.givens and model.givens[name].value in values
        },
    )


def _list_choices(practice: Any) -> list[Fraction]:
    """Return the values that a `practice` key allows, or none if they depend on other values."""
    table = practice if isinstance(practice, dict) else {"choice": [practice]}
    numbers: list[Any] = [*table.get("choice", table.get("range", [None])), table.get("step", 1)]
    if not all(isinstance(number, int | Decimal) for number in numbers):
        return []
    *values, step = map(Fraction, numbers)
    if "choice" in table:
        return values
    first, last = -(-values[0] // step), values[1] // step
    return [multiple * step for multiple in range(first, last + 1)] if last - first < MAX_CHOICES else []
