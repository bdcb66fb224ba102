"""Regression as a topic."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from handcalc.core.contradictions import validate_givens_consistency
from handcalc.core.form import FormSpec
from handcalc.core.model import Model
from handcalc.core.result import Result
from handcalc.core.topic import Topic
from handcalc.errors import InputError
from handcalc.inputs.model import InputSpec, Problem
from handcalc.topics.regression.degenerate_data import describe_fit_failure, validate_logarithm_domain
from handcalc.topics.regression.model import RegressionModel
from handcalc.topics.regression.model_builder import build_model
from handcalc.topics.regression.printout_reader import read_printout
from handcalc.topics.regression.solver import RegressionResult, solve_problem

if TYPE_CHECKING:
    from handcalc.checking.hooks import CheckingHooks
    from handcalc.checking.parsing.hooks import ParsingHooks
    from handcalc.checking.reference_solution import ReferenceSolution
    from handcalc.documents.context import DocumentContext
    from handcalc.documents.paper_hooks import PaperHooks
    from handcalc.generation.hooks import GenerationHooks
    from handcalc.generation.variation.spec import VariationSpec


class RegressionTopic(Topic):
    name = "regression"
    title = "Regression and correlation"
    inputs = (
        InputSpec(
            "x",
            "columns",
            "The predictors",
            question="is the predictor",
            accepts_classes=True,
            accepts_unknown=True,
        ),
        InputSpec(
            "y",
            "column",
            "The response",
            question="is to be predicted",
            accepts_classes=True,
            accepts_unknown=True,
        ),
        InputSpec("freq", "column", "Frequency", is_optional=True, is_frequency=True, counts_pairs=True),
    )
    accepts_several_levels = True
    option_names = frozenset(
        {
            *("notation", "line", "code", "method", "model", "degree", "no_intercept", "log_base", "divisor"),
            *("predict", "predict_x", "drop", "inference", "confidence", "alpha", "tail", "null_slope"),
            *("tables", "unknown"),
            *("x_letter", "y_letter", "point", "add_point", "remove_point"),
        }
    )

    def __init__(self) -> None:
        self.example = {"x": "6 4 5 5 4 3 0.5 6", "y": "95 90 89 82 80 70 60 95", "predict": "4.5"}

    def build_model(self, problem: Problem) -> RegressionModel:
        model = build_model(problem)
        validate_logarithm_domain(model)
        validate_givens_consistency(model)
        needs_fit = problem.data is not None and not model.variant.has_reference_line
        if needs_fit and (failure := describe_fit_failure(model, model.create_calculation())):
            raise InputError(failure)
        return model

    def solve_problem(self, problem: Problem) -> RegressionResult:
        return solve_problem(problem)

    @property
    def generation_hooks(self) -> GenerationHooks:
        from handcalc.topics.regression.generation.sampler import RegressionGenerationHooks

        return RegressionGenerationHooks()

    @property
    def paper_hooks(self) -> PaperHooks:
        from handcalc.topics.regression.documents.paper_hooks import RegressionPaperHooks

        return RegressionPaperHooks()

    def create_variation_spec(self, model: Model) -> VariationSpec:
        from handcalc.topics.regression.variation import build_variation_spec

        assert isinstance(model, RegressionModel)
        return build_variation_spec(model)

    @cached_property
    def form(self) -> FormSpec:
        from handcalc.topics.regression.form import load_form_spec

        return load_form_spec()

    def read_printout(self, text: str, options: Mapping[str, object]) -> dict[str, object] | None:
        return read_printout(text, options)

    def create_checking_hooks(self, model: Model) -> CheckingHooks:
        from handcalc.topics.regression.checking_hooks import RegressionCheckingHooks

        return RegressionCheckingHooks(model)

    def create_parsing_hooks(self, reference: ReferenceSolution) -> ParsingHooks:
        from handcalc.topics.regression.work_parsing.hooks import RegressionParsingHooks

        return RegressionParsingHooks(reference)

    def create_empty_result(self, model: Model) -> RegressionResult:
        assert isinstance(model, RegressionModel)
        return RegressionResult(model, model.create_calculation(), {})

    def create_context(self, result: Result, template_directory: Path | None = None) -> DocumentContext:
        from handcalc.topics.regression.documents.context import RegressionContext

        assert isinstance(result, RegressionResult)
        return RegressionContext(result, template_directory)
