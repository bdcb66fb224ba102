"""Plans how to recompute summary figures from independent quantities, so that they stay consistent."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from handcalc.core.model import Model
from handcalc.engine.evaluation import Value
from handcalc.engine.planner import Plan
from handcalc.engine.real import Real


@dataclass(frozen=True)
class GivenRecipe:
    name: str
    plan: Plan | None  # None if the given is drawn directly


def to_fraction(value: Real) -> Fraction:
    return Fraction(*value.to_integer_ratio()) if value.is_rational else Fraction(value.to_decimal())


def resolve_given_names(model: Model) -> dict[str, str]:
    """Return the quantity of each label of the problem's givens."""
    names = {}
    for label, number in model.problem.givens.items():
        name = model.name_index.resolve_name(label)
        values = (number.value, number.convert_percent().value)
        matches = [other for other, given in model.givens.items() if given.value in values]
        names[label] = name if name and name in matches else next(iter(matches), label)
    return names


def plan_givens(model: Model, base_names: Sequence[str], kept_names: Collection[str]) -> list[GivenRecipe]:
    """Return the givens in the order to compute them.

    Each comes from the earlier ones, as they were rounded, and from the base quantities that those leave
    free. So the rounding of a sum does not distort the spread that its sum of squares implies.
    """
    planner = model.planner
    known_names = [name for name in model.known if name not in model.givens]

    def find_plan(name: str) -> Plan | None:
        names = list(known_names)
        reachable_names = planner.find_reachable_names(names)
        for base_name in base_names:
            if base_name not in reachable_names:
                names.append(base_name)
                reachable_names = planner.find_reachable_names(names)
        return planner.find_plan(name, names) or None

    def get_order(name: str) -> tuple[bool, int]:
        plan = find_plan(name) or {}
        input_names = {input_name for rule in plan.values() for input_name in rule.inputs}
        return name not in kept_names, len(input_names.intersection(base_names))

    recipes = []
    for name in sorted(model.givens, key=get_order):
        recipes.append(GivenRecipe(name, None if name in kept_names else find_plan(name)))
        known_names.append(name)
    return recipes


def evaluate_plan(plan: Plan, name: str, known: Mapping[str, Value]) -> Fraction:
    """Raise UndefinedError if a rule of `plan` has no value."""
    values = dict(known)
    for rule in plan.values():
        values[rule.name] = rule.evaluate(values)[1]
    result = values[name]
    assert isinstance(result, Real)
    return to_fraction(result)
