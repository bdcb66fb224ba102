"""What the parts of a paper can ask about a regression."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from handcalc.core.blocks import Plot, Text
from handcalc.core.model import Model
from handcalc.core.name_resolution import split_index
from handcalc.documents.context import DocumentContext
from handcalc.documents.paper_hooks import (
    INTERVAL_REQUEST,
    TEST_REQUEST,
    PaperHooks,
    PlotTask,
    Request,
    build_test_request,
    list_instances,
)
from handcalc.engine.layout_nodes import LayoutNode
from handcalc.topics.regression import step_selection
from handcalc.topics.regression.documents import observations, plots
from handcalc.topics.regression.documents.context import RegressionContext
from handcalc.topics.regression.documents.decoding import lay_out_coding
from handcalc.topics.regression.documents.equations import lay_out_input_equation, lay_out_model
from handcalc.topics.regression.model import RegressionModel
from handcalc.topics.regression.rules.prediction import format_prediction_formula

LINE_REQUEST = "line"
QUANTITY_BY_OPTION = {
    "unknown": "unknown",
    "predict": "pred",
    "predict_x": "pred_x",
    "point": "point_residual",
}
TEST_OPTIONS = frozenset({"inference", "alpha", "tail", "null_slope"})
TEST_WORDS = (TEST_REQUEST, "r-test", "f-test")
FIT_OPTIONS = frozenset({"method", "model", "degree", "no_intercept", "add_point", "remove_point"})


class RegressionPaperHooks(PaperHooks):
    omitted_sections = ("data", "given-line")

    def list_requests(self, model: Model) -> dict[str, Request]:
        assert isinstance(model, RegressionModel)
        variant = model.variant
        names = step_selection.list_fit_names(variant)[-2 if variant.has_curve_constants else 0 :]
        requests = {
            LINE_REQUEST: Request(
                [step_selection.get_decoded_name(name, variant) for name in names],
                working_names=names,
                is_stated_whole=True,
            ),
            INTERVAL_REQUEST: Request(["b1_low", "b1_high"], is_stated_whole=True),
            "mean-interval": Request(["ci_low", "ci_high"], is_stated_whole=True),
            "prediction-interval": Request(["pi_low", "pi_high"], is_stated_whole=True),
        }
        tests = {test.p_value: test for test in model.sheet.tests}
        if "p_r" in tests:  # books look up the critical value of r itself
            tests["p_r"] = replace(tests["p_r"], statistic="r", critical_value="r_crit")
        words = {
            TEST_REQUEST: "p_b1" if variant.slope_count == 1 else "p_f",
            "r-test": "p_r",
            "f-test": "p_f",
        }
        return requests | {word: build_test_request(tests[p]) for word, p in words.items() if p in tests}

    def list_implied_requests(self, model: Model, option_names: Collection[str]) -> list[str]:
        words = list_instances(
            (n for option, n in QUANTITY_BY_OPTION.items() if option in option_names), model
        )
        if "confidence" in option_names:
            return ["mean-interval"] if "pred" in words else [*words, INTERVAL_REQUEST]
        if not TEST_OPTIONS.isdisjoint(option_names):
            # From r and n alone only the correlation can be tested, and from an ANOVA table only the fit.
            can_plan, requests = model.create_calculation().can_plan, self.list_requests(model)
            tests = (word for word in TEST_WORDS if word in requests and can_plan(requests[word].names[-1]))
            words.append(next(tests, TEST_REQUEST))
        return words or ([] if FIT_OPTIONS.isdisjoint(option_names) else [LINE_REQUEST])

    def list_main_requests(self, model: Model) -> list[str]:
        return [LINE_REQUEST]

    def describe_request(self, word: str, context: DocumentContext) -> Text | None:
        assert isinstance(context, RegressionContext)
        base_name = split_index(word)[0]
        suffix = word.removeprefix(base_name)
        if word == LINE_REQUEST:
            model = lay_out_model(format_prediction_formula(context.variant), context.notation)
            return context.format_message("paper.ask.line", model=model)
        if base_name == "pred":
            return context.format_message(
                "worksheet.ask.prediction", at=context.format_prediction_point(suffix)
            )
        if base_name == "pred_x":
            point = context.lay_out_result(context.result.calculation.steps[f"at_y{suffix}"])
            return context.format_message("worksheet.ask.solve-line", at=point)
        return None

    def lay_out_general_form(self, names: Collection[str], context: DocumentContext) -> LayoutNode | None:
        assert isinstance(context, RegressionContext)
        if set(names).isdisjoint(self.list_requests(context.model)[LINE_REQUEST].names):
            return None
        return lay_out_model(format_prediction_formula(context.variant), context.notation)

    def describe_setting(self, context: DocumentContext) -> list[Text]:
        assert isinstance(context, RegressionContext)
        if not any(label.name for label in context.model.labels.values()):
            return []
        predictors = map(context.format_variable_definition, context.variant.predictor_names)
        return [
            context.format_message(
                "paper.variables",
                x=context.messages.format_list(predictors),
                y=context.format_variable_definition("y"),
            )
        ]

    def list_stated_formulas(self, context: DocumentContext) -> dict[str, Text]:
        assert isinstance(context, RegressionContext)
        format_list, sentences = context.messages.format_list, {}
        if lines := context.model.problem.parsed_options["line"]:
            key = "paper.given-lines" if lines[1:] else "paper.given-line"
            sentences["line"] = context.format_message(
                key, lines=format_list(map(lay_out_input_equation, lines))
            )
        if variables := context.variant.coded_variables:
            codes = format_list(lay_out_coding(variable, context) for variable in variables)
            sentences["code"] = context.format_message("solution.question.code", codes=codes)
        return sentences | {
            f"correction {number}": text
            for number, text in enumerate(observations.describe_corrections(context))
        }

    def list_plot_tasks(self, context: DocumentContext) -> dict[str, PlotTask]:
        assert isinstance(context, RegressionContext)
        if context.model.problem.data is None:
            return {}
        builders = {
            "scatter": partial(_build_scatter_plot, context, ("points",)),
            "line": partial(_build_scatter_plot, context, ("points", "line", "dashed")),
            "residuals": partial(plots.build_residual_plot, context),
        }
        return {
            name: PlotTask(context.format_message(f"paper.plot.{name}"), build_plot)
            for name, build_plot in builders.items()
            if name == "residuals" or context.variant.predictor_count == 1
        }


def _build_scatter_plot(context: RegressionContext, kinds: Collection[str]) -> Plot:
    plot = plots.build_scatter_plot(context)
    return replace(plot, caption=(), series=tuple(series for series in plot.series if series.kind in kinds))
