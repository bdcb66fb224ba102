"""The rules of `describe` that depend on the data. describe.toml has the rest."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from handcalc.core.name_resolution import split_index
from handcalc.core.result import Result
from handcalc.inputs.model import Problem
from handcalc.inputs.numbers import format_number
from handcalc.topics.declarative.sheet_builder import SheetBuilder
from handcalc.topics.declarative.solver import solve_model
from handcalc.topics.declarative.symbols import parse_symbol
from handcalc.topics.declarative.topic import DeclaredTopic
from handcalc.topics.descriptive.class_rules import add_class_rules
from handcalc.topics.descriptive.context import DescriptiveContext
from handcalc.topics.descriptive.details import Details, format_indexed_name
from handcalc.topics.descriptive.frequency_rules import add_frequency_rules
from handcalc.topics.descriptive.model import DescriptiveModel, build_descriptive_model
from handcalc.topics.descriptive.order_rules import add_order_rules
from handcalc.topics.linear_unknown import UnknownEquation

if TYPE_CHECKING:
    from handcalc.checking.parsing.hooks import ParsingHooks
    from handcalc.checking.reference_solution import ReferenceSolution
    from handcalc.documents.paper_hooks import PaperHooks
    from handcalc.generation.hooks import GenerationHooks

_FIRST_STEPS = ("unknown", "lower", "upper", "x", "freq", "fx", "fxx", "n", "sum_x")
_CONFUSED_NAMES = {
    "mean_x": ("median",),
    "median": ("mean_x",),
    "var_x": ("sd_x",),
    "q1": ("q3",),
    "q3": ("q1",),
    "iqr": ("range",),
}


class DescriptiveTopic(DeclaredTopic):
    def extend_sheet(self, builder: SheetBuilder) -> None:
        details = builder.variant.details if isinstance(builder.variant.details, Details) else Details()
        _rename_moments(builder, details)
        for number, level in enumerate(details.percentiles, 1):
            name, symbol = format_indexed_name("percentile", number), f"P_{format_number(level)}"
            aliases = [f"{format_number(level)}{suffix} percentile" for suffix in ("st", "nd", "rd", "th")]
            builder.add_quantity(name, symbol, builder.messages["quantities.percentile"], aliases, "x")
        if details.unknown:
            _add_unknown(builder, details.unknown)
        if details.kind in ("table", "weights", "classes"):
            add_frequency_rules(builder, details)
        if details.kind in ("raw", "table"):
            add_order_rules(builder, details)
        elif details.kind == "classes":
            add_class_rules(builder, details)
        _arrange_quantities(builder, details)
        _select_targets(builder, details)

    def build_model(self, problem: Problem) -> DescriptiveModel:
        return build_descriptive_model(self, problem)

    def solve_problem(self, problem: Problem) -> Result:
        model = self.build_model(problem)
        requests = model.parse_requests()
        if ("mode", None) not in requests or model.details.kind in ("sums", "weights"):
            return solve_model(model)
        # "No mode" is an answer without a step, and several modes are one answer.
        names = [f"{name}[{row}]" if row else name for name, row in requests if name != "mode"]
        names += [name for name in model.sheet.rules if split_index(name)[0] == "mode"]
        if not names:
            return Result(model, model.create_calculation(), {}, requests)
        result = solve_model(
            replace(model, problem=replace(problem, options={**problem.options, "find": names}))
        )
        return replace(result, model=model, requests=requests)

    def create_context(self, result: Result, template_directory: Path | None = None) -> DescriptiveContext:
        return DescriptiveContext(result, template_directory)

    def create_parsing_hooks(self, reference: ReferenceSolution) -> ParsingHooks:
        from handcalc.topics.descriptive.parsing_hooks import DescriptiveParsingHooks

        return DescriptiveParsingHooks(reference)

    @property
    def paper_hooks(self) -> PaperHooks:
        from handcalc.topics.descriptive.paper_hooks import DescriptivePaperHooks

        return DescriptivePaperHooks()

    @cached_property
    def generation_hooks(self) -> GenerationHooks:
        from handcalc.topics.descriptive.generation_hooks import DescriptiveGenerationHooks

        return DescriptiveGenerationHooks(self.document)


def _rename_moments(builder: SheetBuilder, details: Details) -> None:
    """The data need not be a sample, so only the variance says which they are taken for."""
    quantities, is_population = builder.quantities, builder.variant.get_choice("divisor") == "n"
    keys = {"n": "total-weight" if details.kind == "weights" else "n", "mean_x": "mean"}
    if is_population:
        keys |= {"var_x": "population-variance", "sd_x": "population-sd"}
        for name, symbol, aliases in (
            ("var_x", "σ^2", ("sigma2", "populationvariance")),
            ("sd_x", "σ", ("sigma", "populationsd")),
        ):
            all_aliases = (*quantities[name].aliases, *aliases)
            quantities[name] = replace(quantities[name], symbol=parse_symbol(symbol), aliases=all_aliases)
    for name, key in keys.items():
        builder.messages[f"quantities.{name}"] = builder.get_message(f"descriptive.quantity.{key}")
    if details.kind != "raw":
        builder.messages["steps.sample-spread.why"] = builder.get_message("descriptive.spread-from-totals")
    builder.add_quantity("freq", "f", builder.get_message("descriptive.quantity.freq"), value_type="column")
    quantities["cv"] = replace(quantities["cv"], accepts_percent=True)
    builder.summary_names[:] = ["n", "sum_x", "sum_xx"]


def _add_unknown(builder: SheetBuilder, equation: UnknownEquation) -> None:
    builder.add_quantity("unknown", equation.letter, builder.get_message("descriptive.quantity.unknown"))
    builder.add_rule("unknown", equation.source, "unknown", options=["unknown"], is_unrounded=True)
    for name in "constants", "multiples":
        builder.add_quantity(name, name, value_type="column", role="internal")
    for name in equation.input_names:
        builder.add_rule(name, "completed(constants, multiples, unknown)", "unknown", is_unrounded=True)


def _arrange_quantities(builder: SheetBuilder, details: Details) -> None:
    """Remove the columns that this kind of data lacks, and sort the rest into the order of the working."""
    quantities = builder.quantities
    absent_names = [] if details.kind == "classes" else ["lower", "upper"]
    absent_names += [] if details.kind in ("table", "classes") else ["cf"]
    absent_names += ["freq"] if details.kind == "raw" else []
    for name in absent_names:
        del quantities[name]
    for name in {"lower", "upper", "cf"} & quantities.keys():
        quantities[name] = replace(quantities[name], value_type="column")
    for name, others in _CONFUSED_NAMES.items():
        quantities[name] = replace(quantities[name], confused_with=others)
    first_names = [*_FIRST_STEPS, *(() if details.kind == "raw" else ("sum_xx",))]
    # An indexed name follows its base name, and an internal step is placed by the step that uses it.
    order = {name: index for index, name in enumerate(dict.fromkeys([*first_names, *quantities]))}
    names = sorted(quantities, key=lambda name: order[split_index(name)[0]])
    builder.quantities = {name: quantities[name] for name in names}


def _select_targets(builder: SheetBuilder, details: Details) -> None:
    omitted_names = [] if details.is_positive else ["cv"]
    if details.classes:  # no single value is known, so none can be called an outlier
        omitted_names += ["fence_low", "fence_high"]
    for names in builder.default_targets, builder.answer_names:
        if details.unknown:
            names.insert(0, "unknown")
        names[:] = [
            name
            for base_name in names
            for name in builder.quantities
            if split_index(name)[0] == base_name and name not in omitted_names
        ]
