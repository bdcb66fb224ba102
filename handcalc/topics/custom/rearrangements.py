"""The inverse rules of a user's formula sheet, and the reason why an unknown has no value."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from handcalc.core.model import Model
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.formula import Formula, Name, substitute_names
from handcalc.engine.layout import format_calculator_syntax
from handcalc.engine.rearrangement import MAX_NODE_COUNT
from handcalc.engine.rules import ErrorVariant, Rule
from handcalc.engine.symbolic import InverseRule
from handcalc.errors import InputError, format_list
from handcalc.render.formats import to_plain_text
from handcalc.topics.custom.formulas import count_nodes
from handcalc.topics.declarative.model import DOMAIN_DESCRIPTIONS, DeclaredModel
from handcalc.topics.declarative.sheet_builder import get_shared_text
from handcalc.topics.option_errors import (
    build_too_few_figures_error,
)

SECOND_ROOT_ID = "second-root"


def iter_equations(rules: Mapping[str, Rule]) -> Iterator[tuple[str, Rule]]:
    """Yield each unknown with each equation that may determine it. `rules` are acyclic and scalar.

    An unknown that enters by two routes, as P does in A = P + I with I = PRT/100, gets the combined equation.
    """

    @cache
    def depends_on(name: str, unknown: str) -> bool:
        inputs = rules[name].inputs if name in rules else ()
        return name == unknown or any(depends_on(other, unknown) for other in inputs)

    def expand_name(name: Name, unknown: str) -> Formula:
        if name.name == unknown or not depends_on(name.name, unknown):
            return name
        return substitute_names(rules[name.name].formula, lambda other: expand_name(other, unknown))

    names = dict.fromkeys(name for rule in rules.values() for name in rule.inputs)
    for rule in rules.values():
        for unknown in names:
            routes = [name for name in rule.inputs if depends_on(name, unknown)]
            if unknown in routes:
                yield unknown, rule
            if (
                len(routes) > 1
                and count_nodes(formula := expand_name(Name(rule.name), unknown)) <= MAX_NODE_COUNT
            ):
                yield unknown, Rule(rule.name, format_calculator_syntax(formula), rule.section, extra_cost=1)


def declare_second_roots(model: DeclaredModel) -> DeclaredModel:
    """Return `model` with each further solution as a convention, which the checker accepts and names."""
    calculation, rules = model.create_calculation(), dict(model.sheet.rules)
    for name in model.sheet.rules:
        step = calculation.compute_step(name)
        if step is None or not step.other_roots or not isinstance(step.rule, InverseRule):
            continue
        rule = InverseRule(step.rule.original_rule, name, step.rule.domains, step.rule.section)
        vars(rule)["error_variants"] = [
            ErrorVariant(
                f"{SECOND_ROOT_ID}-{name}-{index}", format_calculator_syntax(root), is_convention=True
            )
            for index, root in enumerate(rule.roots)
            if evaluate_or_none(root, calculation.values) in step.other_roots
        ]
        rules[name] = [rule]
    if rules == model.sheet.rules:
        return model
    variant_ids = [v.id for rule, *_ in rules.values() for v in rule.error_variants if v.is_convention]
    messages = {f"check.convention.{key}": get_shared_text(SECOND_ROOT_ID) for key in variant_ids}
    sheet = replace(model.sheet, rules=rules, messages={**model.sheet.messages, **messages})
    return replace(model, notation=replace(model.notation, sheet=sheet))


def diagnose_unknown(name: str, equations: Sequence[tuple[str, Rule]], model: Model) -> InputError | None:
    """Return why no equation gives `name`, or None if `name` has a value or is in no equation."""
    calculation = model.create_calculation()
    if calculation.compute_step(name):
        return None
    missing_sets = []
    for rule in (rule for unknown, rule in equations if unknown == name):
        others = [other for other in (rule.name, *rule.inputs) if other != name]
        if missing := [other for other in others if not calculation.compute_step(other)]:
            missing_sets.append(missing)
            continue
        left, right = (to_plain_text((model.notation.lay_out_formula(f),)) for f in (rule.name, rule.formula))
        equation = f"{left} = {right} (quantity.{rule.name}.formula)"
        if not any(
            isinstance(inverse, InverseRule) and inverse.original_rule is rule and inverse.roots
            for inverse in model.sheet.rules.get(name, ())
        ):
            limit = f"it must have at most {MAX_NODE_COUNT} parts, and reduce to a linear or quadratic one"
            return InputError(f"{equation} cannot be rearranged for {name}: {limit}.", "find")
        domain = DOMAIN_DESCRIPTIONS.get(model.sheet.quantities[name].domain)
        condition = f" that is {domain}" if domain else ""
        return InputError(f"With these figures, {equation} gives no value of {name}{condition}.", "given")
    has_formula = any(rule.direction == "forward" for rule in model.sheet.rules.get(name, ()))
    if not missing_sets or has_formula:
        return None
    fewest_missing = min(missing_sets, key=len)
    needed = format_list(fewest_missing)
    return build_too_few_figures_error(f"{name} needs {needed}")
