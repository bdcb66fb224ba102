"""What the probability topics share: reading their events, and their documents and parsers."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from handcalc.core.form import FormSpec
from handcalc.core.model import VariableLabel
from handcalc.core.result import Result
from handcalc.errors import InputError, format_list
from handcalc.inputs.model import Problem
from handcalc.inputs.value_lists import list_items
from handcalc.options.declaration import to_list
from handcalc.topics.declarative.model import DeclaredModel, build_model
from handcalc.topics.declarative.topic import DeclaredTopic
from handcalc.topics.probability.context import ProbabilityContext
from handcalc.topics.probability.details import MAX_EVENTS, Details
from handcalc.topics.probability.event_parser import MEAN_LETTER, parse_event

if TYPE_CHECKING:
    from handcalc.checking.parsing.hooks import ParsingHooks
    from handcalc.checking.reference_solution import ReferenceSolution
    from handcalc.generation.hooks import GenerationHooks

LABEL_OPTIONS = frozenset({"x_name", "x_unit"})


class ProbabilityTopic(DeclaredTopic):
    is_discrete: ClassVar[bool] = True
    context_class: ClassVar[type[ProbabilityContext]]

    def parse_details(self, problem: Problem) -> Details:
        texts = [str(text) for text in list_items(problem.options.get("event")) if str(text).strip()]
        if len(texts) > MAX_EVENTS:
            raise InputError(f"--event is given {len(texts)} times, and the limit is {MAX_EVENTS}.", "event")
        parsed = [parse_event(text, self.is_discrete, problem.options.get("decimal_mark")) for text in texts]
        letters = sorted({letter for _, letter in parsed if letter})
        if len(letters) > 1:
            raise InputError(f"--event names {format_list(letters)}: use one variable throughout.", "event")
        if self.is_discrete and letters == [MEAN_LETTER]:
            raise InputError("--event is about a sample’s mean: use --topic normal for that.", "event")
        return Details(tuple(event for event, _ in parsed), letters[0] if letters else "X")

    def refine_details(self, details: Details, model: DeclaredModel) -> Details:
        """Add what depends on the values of `model`. Raise InputError if they are invalid."""
        return details

    def build_model(self, problem: Problem) -> DeclaredModel:
        details = self.parse_details(problem)
        model = build_model(self, problem, details)
        if (refined_details := self.refine_details(details, model)) != details:
            model = build_model(self, problem, refined_details)
        name, unit = (str(next(iter(to_list(problem.options.get(key))), "")) for key in sorted(LABEL_OPTIONS))
        variant = replace(model.variant, explicit_options=model.variant.explicit_options - LABEL_OPTIONS)
        return replace(model, labels=model.labels or {"x": VariableLabel(name, unit)}, variant=variant)

    def create_context(self, result: Result, template_directory: Path | None = None) -> ProbabilityContext:
        return self.context_class(result, template_directory)

    @cached_property
    def form(self) -> FormSpec:
        from handcalc.topics.declarative.form import build_form_spec

        fields = {"x_name": {"label": "Name of the variable"}, "x_unit": {"label": "Unit of the variable"}}
        return replace(build_form_spec(self), overrides={"problem": {"fields": fields}})

    def create_parsing_hooks(self, reference: ReferenceSolution) -> ParsingHooks:
        from handcalc.topics.probability.parsing_hooks import EventParsingHooks

        return EventParsingHooks(reference, self.is_discrete)

    @cached_property
    def generation_hooks(self) -> GenerationHooks:
        from handcalc.topics.probability.generation_hooks import ProbabilityGenerationHooks

        return ProbabilityGenerationHooks(self.document)
