"""From a problem and a topic file to a model."""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from handcalc.core.contradictions import validate_givens_consistency
from handcalc.core.model import Model, VariableLabel
from handcalc.core.name_resolution import NameIndex, normalize_name
from handcalc.core.notation import Notation
from handcalc.engine.columns import Column
from handcalc.engine.domains import Domain, is_in_domain
from handcalc.engine.evaluation import Value
from handcalc.engine.real import Real
from handcalc.errors import InputError, format_list
from handcalc.inputs.limits import MAX_INPUT_COLUMNS
from handcalc.inputs.model import ParsedNumber, Problem
from handcalc.inputs.numbers import format_number
from handcalc.options.common import ProblemOptions
from handcalc.options.declaration import get_declared_options, to_list
from handcalc.topics.declarative.comparisons import evaluate_comparison
from handcalc.topics.declarative.sheet_builder import DeclaredSheet
from handcalc.topics.declarative.variant import Variant
from handcalc.topics.option_errors import (
    reject_conflicting_given,
)

if TYPE_CHECKING:
    from handcalc.topics.declarative.topic import DeclaredTopic

TEST_LABELS = frozenset(map(normalize_name, ("p", "p-value", "p0", "mu", "mu0", "μ", "μ0", "null")))
DOMAIN_DESCRIPTIONS: Mapping[Domain, str] = {
    "nonnegative": "0 or more",
    "positive": "more than 0",
    "probability": "from 0 to 1",
    "correlation": "from -1 to 1",
    "count": "a whole number, 0 or more",
}


@dataclass(frozen=True)
class DeclaredModel(Model):
    variant: Variant

    @property
    def sheet(self) -> DeclaredSheet:
        assert isinstance(self.notation.sheet, DeclaredSheet)
        return self.notation.sheet

    @property
    def names(self) -> Collection[str]:
        """Also those that have no rule and are not given, so that an error can say which is missing."""
        quantities = self.sheet.quantities
        return dict.fromkeys(
            name for name in quantities if name in self.known or quantities[name].role != "internal"
        )

    def describe_missing_givens(self, name: str) -> str:
        """Name the fewest of the topic's usual givens that determine `name`, if some do."""
        sheet = self.sheet
        usual_names = [
            other
            for other in sheet.document.get("givens", ())
            if other in sheet.quantities and other not in (name, *self.known)
        ]
        planner, missing_names = self.planner, list(usual_names)
        if planner.find_plan(name, {*self.known, *missing_names}) is None:
            return super().describe_missing_givens(name)
        for candidate in reversed(usual_names):
            if planner.find_plan(name, {*self.known, *missing_names} - {candidate}) is not None:
                missing_names.remove(candidate)
        return f"{name} needs {format_list(missing_names)}"

    def build_unknown_name_error(self, text: str, option: str) -> InputError:
        return _build_unknown_name_error(text, option, self.sheet, self.name_index)


def _build_unknown_name_error(
    text: str, option: str, sheet: DeclaredSheet, name_index: NameIndex
) -> InputError:
    if "estimate" in sheet.document and normalize_name(text) in TEST_LABELS:
        return InputError(f"'{text}' belongs to a test: state its null hypothesis with --null VALUE.", option)
    return name_index.build_unknown_name_error(text, option)


def build_model(topic: DeclaredTopic, problem: Problem, details: Hashable = None) -> DeclaredModel:
    if problem.data is None and not problem.givens:
        sources = "".join(f"--{spec.name}, a data file or " for spec in topic.inputs[:1])
        raise InputError(f"State a problem for --topic {topic.name}: give {sources}--given figures.")
    variant = select_variant(topic, problem, details)
    sheet = topic.get_sheet(variant)
    givens = _resolve_givens(problem, sheet)
    option_values = {
        "alpha": problem.alpha,
        "confidence": problem.confidence,
        "null": problem.parsed_options["null"],
    }
    figures = {
        name: value for name, value in option_values.items() if name in sheet.quantities and value is not None
    }
    if topic.source_text:  # a user's quantity called alpha is not the option
        figures = {}
    if (
        "null" in figures
        and sheet.quantities["null"].accepts_percent
        and "%" in str(problem.options.get("null"))
    ):
        figures["null"] /= 100
    known: dict[str, Value] = {
        name: Real.from_number(value) for name, value in {**sheet.constants, **figures}.items()
    }
    variables = problem.data.variables if problem.data else ()
    for name, variable in zip(sheet.data_names, variables, strict=False):
        known[name] = Column(variable.numerators, variable.denominator)
    known |= topic.derive_known_values(problem)
    model = DeclaredModel(problem, Notation(sheet), known, {}, build_labels(problem, sheet), variant)
    if problem.data is not None:
        _validate_givens_beside_data(model, givens)
    model = replace(
        model, known=known | {name: Real.from_number(g.value) for name, g in givens.items()}, givens=givens
    )
    _apply_refusals(topic, model)
    validate_givens_consistency(model)
    return model


def select_variant(topic: DeclaredTopic, problem: Problem, details: Hashable = None) -> Variant:
    options: Mapping[str, object] = problem.options
    declarations = get_declared_options(ProblemOptions)
    test_area = problem.alpha / 2 if options["tail"] == "two" else problem.alpha
    variant = Variant(
        choices=tuple(
            (name, options[name]) for name in sorted(topic.option_names) if declarations[name].choices
        ),
        explicit_options=frozenset(
            name for name in problem.explicit_options & topic.option_names if options[name] is not False
        ),
        has_usual_confidence=problem.confidence * 100 == 95,
        has_nonzero_null=bool(problem.parsed_options["null"]),
        has_data=problem.data is not None,
        details=details,
        shares_critical_value=test_area == (1 - problem.confidence) / 2,
    )
    has_groups = any(spec.kind == "groups" for spec in topic.inputs)
    if fixed_count := topic.document.get("group_count"):
        if problem.data and (found_count := len(problem.data.variables)) != fixed_count:
            message = f"--topic {topic.name} compares {fixed_count} groups, but the data have {found_count}."
            raise InputError(f"{message} Choose them with --x, or use --topic anova.", "x")
        variant, has_groups = replace(variant, group_count=fixed_count), False
    if has_groups:
        numbers = [
            int(number) for label in problem.givens for number in re.findall(r"(?<![\d^])[0-9]{1,2}", label)
        ]
        group_count = (
            len(problem.data.variables) if problem.data else min(max(numbers, default=0), MAX_INPUT_COLUMNS)
        )
        variant = replace(variant, group_count=group_count)
    if not problem.givens:
        return variant
    # The givens select the rules, so they are first resolved against a sheet that assumes none.
    sheet = topic.get_sheet(variant)
    name_index = sheet.build_name_index(list_givable_names(sheet))
    given_names = frozenset(filter(None, map(name_index.resolve_name, problem.givens)))
    if has_groups and problem.data is None:
        variant = replace(
            variant, group_count=max((sheet.group_numbers.get(n, 0) for n in given_names), default=0)
        )
    return replace(variant, given_names=given_names)


def list_givable_names(sheet: DeclaredSheet) -> list[str]:
    return [
        name
        for name, spec in sheet.quantities.items()
        if spec.value_type == "scalar" and spec.role != "internal"
    ]


def _resolve_givens(problem: Problem, sheet: DeclaredSheet) -> dict[str, ParsedNumber]:
    name_index = sheet.build_name_index(list_givable_names(sheet))
    givens: dict[str, ParsedNumber] = {}
    for label, given in problem.givens.items():
        name = name_index.resolve_name(label)
        if name is None:
            raise _build_unknown_name_error(label, "given", sheet, name_index)
        spec = sheet.quantities[name]
        if spec.accepts_percent:
            given = given.convert_percent()
        if not is_in_domain(Real.from_number(given.value), spec.domain):
            message = f"{name} must be {DOMAIN_DESCRIPTIONS[spec.domain]}, not {format_number(given.value)}."
            raise InputError(message, "given")
        if name in sheet.constants and sheet.constants[name] != given.value:
            message = f"{name} is given as {format_number(given.value)}"
            raise InputError(f"{message}, but the problem has {sheet.constants[name]}.", "given")
        reject_conflicting_given(name, givens.setdefault(name, given), given)
    return givens


def _validate_givens_beside_data(model: DeclaredModel, givens: Collection[str]) -> None:
    calculation = model.create_calculation()
    for name in filter(calculation.can_plan, givens):
        raise InputError(f"--given {name} follows from the data: leave one of them out.", "given")


def build_labels(problem: Problem, sheet: DeclaredSheet) -> dict[str, VariableLabel]:
    """Return a label for each input, and for each of its groups."""
    options: Mapping[str, object] = problem.options
    labels = {}
    for spec in problem.topic.inputs:
        variables = problem.data.inputs.get(spec.name, ()) if problem.data else ()
        name, unit = (next(iter(to_list(options.get(f"{spec.name}_{key}"))), "") for key in ("name", "unit"))
        if variables:
            name, unit = variables[0].name, variables[0].unit
        labels[spec.name] = VariableLabel("" if name.lower() == spec.name else name, unit)
        if spec.kind == "groups":
            group_names = [variable.group for variable in variables] or to_list(options.get("group_name"))
            for index, column_name in enumerate(sheet.data_names):
                labels[column_name] = VariableLabel(
                    group_names[index] if index < len(group_names) else "", unit
                )
    return labels


def _apply_refusals(topic: DeclaredTopic, model: DeclaredModel) -> None:
    calculation = model.create_calculation()

    def format_value(match: re.Match[str]) -> str:
        step = calculation.compute_step(match[1])
        return f"{step.display_value:f}" if step else match[1]

    for refusal in filter(model.variant.is_selected, topic.document.get("refusal", ())):
        if "if" not in refusal or evaluate_comparison(refusal["if"], calculation):
            raise InputError(
                re.sub(r"\{(\w+)\}", format_value, refusal["text"]), "given" if model.givens else None
            )
