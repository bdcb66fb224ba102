"""Regression's quantity descriptions and its hooks for the document builders."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from handcalc.core.blocks import Block, Part, Table, Text
from handcalc.core.name_resolution import split_index
from handcalc.documents.context import DocumentContext
from handcalc.documents.records import HeaderStyle, Note, Question, Section
from handcalc.documents.solution_json import serialize_step
from handcalc.engine.formula import Name
from handcalc.engine.real import Real
from handcalc.engine.steps import Step
from handcalc.errors import InputError
from handcalc.topics.regression.documents import (
    levels,
    observations,
    section_builders,
    significance,
    solution,
)
from handcalc.topics.regression.documents.equations import format_equation
from handcalc.topics.regression.documents.frequencies import describe_grouping
from handcalc.topics.regression.documents.interpretation import interpret_results
from handcalc.topics.regression.documents.notes import build_all_notes
from handcalc.topics.regression.documents.plots import build_data_plots
from handcalc.topics.regression.documents.printout import build_partial_givens_table
from handcalc.topics.regression.documents.sections import list_solution_sections
from handcalc.topics.regression.documents.unknown_value import describe_unknown
from handcalc.topics.regression.model import RegressionModel
from handcalc.topics.regression.notation import RegressionNotation
from handcalc.topics.regression.rules.frequencies import FREQUENCY_NAME
from handcalc.topics.regression.rules.levels import split_level
from handcalc.topics.regression.solver import RegressionResult
from handcalc.topics.regression.step_selection import add_decoded_names
from handcalc.topics.regression.variant import RegressionVariant

MAX_PREDICTOR_COLUMNS = 3  # with more, a table omits them to fit the page width
RESIDUAL_COLUMN_NAMES = ("residual", "curve_residual")
DESCRIPTION_KEY_BY_PATTERN = {  # quantity name pattern -> key in quantities.toml
    r"sum_(?P<u>x\d*|y)(?P=u)": "sum_uu",
    r"sum_(?P<u>x\d*)(?P<v>x\d+|y)": "sum_uv",
    r"s(?P<u>x\d*|y)(?P=u)": "suu",
    r"s(?P<u>x\d*)(?P<v>x\d+|y)": "suv",
    r"(?P<family>sum|mean|sd|var|rank|log)_(?P<u>x\d*|y)": "{family}_u",
    r"(?P<u>x\d*|y)_(?P<family>min|max)": "u_{family}",
    r"(?P<family>se|t|p|two_sided_p)_(?P<b>b\d+)": "{family}_b",
    r"(?P<b>b\d+)_(?P<family>low|high|margin)": "b_{family}",
}


@dataclass(frozen=True)
class RegressionContext(DocumentContext):
    result: RegressionResult
    states_data = False

    @property
    def model(self) -> RegressionModel:
        return self.result.model

    @property
    def variant(self) -> RegressionVariant:
        return self.model.variant

    @property
    def notation(self) -> RegressionNotation:
        return self.model.notation

    @cached_property
    def default_parameters(self) -> dict[str, object]:
        """Parameters of every message: the variable names {x} and {y}, and {fit} ("line" or "curve")."""
        variant = self.variant
        is_curve = variant.model_type != "linear" or variant.degree > 1
        fit = "equation" if variant.predictor_count > 1 else "curve" if is_curve else "line"
        return {
            "x": self.messages.format_list(map(self.format_variable_name, variant.predictor_names)),
            "y": self.format_variable_name("y"),
            "fit": self.messages.format_message(f"solution.fit.{fit}"),
            "fitted_x": Name(variant.get_fitted_column_name(variant.predictor_names[0])),
            "fitted_y": Name(variant.get_fitted_column_name("y")),
        }

    def format_variable_name(self, variable: str) -> Text:
        """Return the name of `variable`, or its symbol if it has none."""
        return (self.model.labels[variable].name or self.notation.lay_out_formula(f"original_{variable}"),)

    def format_variable_definition(self, variable: str) -> Text:
        """Return, for example, "Hours (x)" or "Mass (y, in kg)"."""
        label, symbol = self.model.labels[variable], Name(f"original_{variable}")
        unit = "inches" if label.unit in ("in", "in.") else label.unit  # avoids "in in"
        key = ("named" if label.name else "bare") + ("-with-unit" if label.unit else "")
        return self.messages.format_message(
            f"solution.variable.{key}", name=label.name, unit=unit, symbol=symbol
        )

    def format_axis_label(self, variable: str) -> Text:
        if variable in self.variant.coded_variables:
            return (self.notation.lay_out_formula(variable),)
        return self.append_unit(self.format_variable_name(variable), variable)

    def append_unit(self, text: Text, variable: str) -> Text:
        unit = "" if variable in self.variant.coded_variables else self.model.labels[variable].unit
        return (*text, f" ({unit})") if unit else text

    def describe_quantity(self, name: str) -> Text:
        """Return the description of `name` ("the mean of Hours"), or its symbol if it has none."""
        base, _ = split_index(name)
        plain_name, level = split_level(name, self.variant)
        if level:
            what, confidence = self.describe_quantity(plain_name), levels.format_level(level, self)
            return self.format_message("levels.quantity", what=what, confidence=confidence)
        if base.startswith("old_"):
            return self.format_message("observations.uncorrected", what=self.describe_quantity(base[4:]))
        if base.startswith("point_") and self.messages.get_template(f"quantities.{base}"):
            what, point = (
                self.format_message(f"quantities.{base}"),
                observations.format_observed_point(name, self),
            )
            return self.format_message("observations.at-point", what=what, point=point)
        key, parameters = base, dict[str, object]()
        for pattern, family in DESCRIPTION_KEY_BY_PATTERN.items():
            if match := re.fullmatch(pattern, base):
                groups = match.groupdict()
                key = family.format(**groups)
                parameters = {
                    field: self._format_fitted_name(groups[field], base) for field in "uv" if field in groups
                }
                parameters |= {"b": self.describe_quantity(groups["b"])} if "b" in groups else {}
                break
        if (match := re.fullmatch(r"b([1-9]\d*)", base)) and self.variant.slope_count > 1:
            term = self.variant.terms[int(match[1])]
            power = (self.messages.lay_out_math(f"x^{len(term)}" if term[1:] else "x"),)
            key, parameters = (
                "coefficient",
                {"u": power if self.variant.degree > 1 else self.format_variable_name(term[0])},
            )
        if self.messages.get_template(f"quantities.{key}") is None:
            return (self.notation.lay_out_formula(base),)
        return self.format_message(f"quantities.{key}", **parameters)

    def _format_fitted_name(self, variable: str, quantity: str) -> Text:
        is_original = quantity.startswith(("rank", "log")) or quantity.endswith(("min", "max"))
        if variable in self.variant.coded_variables or (
            self.variant.is_log_transformed(variable) and not is_original
        ):
            return (
                self.notation.lay_out_formula(
                    variable if is_original else self.variant.get_fitted_column_name(variable)
                ),
            )
        return self.format_variable_name(variable)

    def format_prediction_point(self, suffix: str) -> Text:
        """Return the predictor values of the prediction with index `suffix`: "x₁ = 2 and x₂ = 3"."""
        steps = self.result.calculation.steps
        return self.messages.format_list(
            self.lay_out_result(steps[f"at_{variable}{suffix}"]) for variable in self.variant.predictor_names
        )

    def format_variable_label(self, variable: str) -> Text:
        if variable == FREQUENCY_NAME:
            return self.format_message("frequencies.label")
        if variable in self.variant.coded_variables:
            return (self.notation.lay_out_formula(variable),)
        return super().format_variable_label(variable)

    def get_box_prefix(self, name: str) -> str:
        """Return the prefix that distinguishes confidence limits from prediction limits."""
        return (
            self.messages.format_plain(f"worksheet.limit.{name[:2]}")
            if name.startswith(("ci_", "pi_"))
            else ""
        )

    def get_default_title(self) -> str:
        return solution.get_title(self)

    def describe_problem(self) -> list[Text]:
        return [*solution.describe_problem(self), *describe_grouping(self), *describe_unknown(self)]

    def build_answer_blocks(self) -> Iterable[Block]:
        return solution.build_answer_blocks(self)

    def build_opening_plots(self) -> Iterable[Block]:
        if self.result.requested_names and not significance.is_correlation_test_requested(self):
            return ()
        return build_data_plots(self)

    def list_sections(self) -> list[Section]:
        return list_solution_sections(self.result)

    @cached_property
    def _notes(self) -> list[Note]:
        return build_all_notes(self)

    def list_notes(self) -> list[Note]:
        return self._notes

    def describe_section(self, section: Section) -> tuple[Text, Text]:
        return section_builders.describe_section(section, self)

    def extend_section(self, section: Section, step_blocks: list[Block]) -> Iterable[Block]:
        builder = section_builders.SECTION_BUILDERS.get(section.name)
        return builder(section, step_blocks, self) if builder else step_blocks

    def extend_working(self, sections: Sequence[Section], parts: Sequence[Part]) -> Iterable[Block]:
        return solution.extend_working(sections, parts, self)

    def list_interpretations(self) -> list[Text]:
        requested_names = add_decoded_names(self.result.requested_names, self.variant)
        return [
            text
            for name, text in interpret_results(self).items()
            if not requested_names or name in requested_names
        ]

    def build_json_fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"equation": format_equation(self.result.equation)}
        if reduced_fit := self.result.reduced_fit:
            fields["without"] = {
                "rows": reduced_fit.excluded_rows,
                "steps": [serialize_step(step) for step in reduced_fit.steps if isinstance(step.value, Real)],
                "equation": format_equation(reduced_fit.equation),
            }
        return fields

    def list_source_columns(self, columns: Sequence[Step]) -> list[Step]:
        sources = {name: source for step in columns for name, source in step.inputs.items()}
        if any(step.name.startswith(("log_", "curve_")) for step in columns):
            sources |= {name: self.result.calculation.steps[name] for name in ("x", "y")}
        predictor_names = self.variant.predictor_names
        order = dict.fromkeys([*predictor_names, "log_x", "y", "log_y", FREQUENCY_NAME, *self.steps])
        omitted_names = predictor_names if len(predictor_names) > MAX_PREDICTOR_COLUMNS else []
        return [sources[name] for name in order if name in sources and name not in omitted_names]

    def has_total(self, column: Step) -> bool:
        return not self.variant.has_frequencies or FREQUENCY_NAME in (column.name, *column.inputs)

    def get_header_style(self, name: str) -> HeaderStyle:
        if name.endswith("fitted"):
            return "above"  # the formula of ŷ is too long for a header
        return "hidden" if name.startswith("rank") else "always" if name.startswith("log_") else "guided"

    def build_comment_column(
        self, column: Step, row_indexes: Sequence[int]
    ) -> tuple[Text, list[Text]] | None:
        if column.name not in RESIDUAL_COLUMN_NAMES:
            return None
        keys_by_sign = {-1: "high", 0: "exact", 1: "low"}
        words = {sign: self.format_message(f"solution.table.{key}") for sign, key in keys_by_sign.items()}
        cells = [words[cell.sign] for cell in column.column.select_rows(row_indexes)]
        return self.format_message("solution.table.predicts"), cells

    def build_partial_givens_table(self) -> tuple[Table, set[str]] | None:
        return build_partial_givens_table(self)

    def list_questions(self) -> list[Question]:
        from handcalc.topics.regression.documents.questions import build_questions

        if self.variant.unknown:  # its tables would print the answer
            raise InputError(
                "--unknown makes no regression worksheet: type the value in its place.", "unknown"
            )
        return build_questions(self)

    def collect_final_answers(self) -> dict[Text, Text]:
        from handcalc.topics.regression.documents.answer_key import collect_final_answers

        return collect_final_answers(self)

    def get_worksheet_view(self) -> Self:
        """Clear the requests if they include every coefficient: the questions name the other targets."""
        is_line_requested = set(self.variant.coefficient_names) <= set(self.result.requested_names)
        return replace(self, result=replace(self.result, requests=[])) if is_line_requested else self

    def list_instructions(self) -> list[Text]:
        computed_names = (step.name for step in self.steps.values() if step.rule)
        if "n" in self.steps and any(name.startswith(("sd_", "var_", "cov")) for name in computed_names):
            return [
                self.format_message(
                    "worksheet.divisor", divisor=self.messages.lay_out_math(self.variant.divisor)
                )
            ]
        return []

    def build_key_appendix(self, questions: Sequence[Question]) -> Iterable[Block]:
        from handcalc.topics.regression.documents.answer_key import build_warning_boxes

        return build_warning_boxes(questions, self)
