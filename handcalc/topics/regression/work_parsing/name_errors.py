"""Builds the error for an unknown label, and extends the problem if the label is a new prediction."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Literal

from handcalc.checking.parsing.label_normalization import MAX_LABEL_LENGTH
from handcalc.checking.parsing.unchecked import UncheckedItem
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.core.name_resolution import split_index
from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.inputs.numbers import list_interpretations
from handcalc.topics.regression.formula_sheet import MATRIX_NAMES
from handcalc.topics.regression.name_resolution import build_unknown_name_error, find_matching_names
from handcalc.topics.regression.work_parsing.intervals import INTERVAL_LABEL
from handcalc.topics.regression.work_parsing.name_matching import (
    NAME_AT_POINT,
    UNQUALIFIED_MARGIN,
    find_prediction_suffixes,
    get_model,
    match_spelling,
)
from handcalc.topics.regression.work_parsing.symbols import normalize_symbols

MAX_ADDED_PREDICTIONS = 20


class MissingPredictionError(InputError):
    """A line predicts at `value`, which the problem's `prediction_option` does not list."""

    def __init__(self, message: str, prediction_option: Literal["predict", "predict_x"], value: Fraction):
        super().__init__(message, "work")
        self.prediction_option, self.value = prediction_option, value


def build_label_error(text: str, reference: ReferenceSolution) -> InputError:
    notation = reference.model.problem.options["notation"]
    if error := _find_missing_prediction(text[:MAX_LABEL_LENGTH], reference):
        return error
    if cause := _describe_known_cause(text[:MAX_LABEL_LENGTH], notation, reference):
        return InputError(f"{quote_text(text)} {cause}.", "work")
    names = [name for name in reference.model.names if split_index(name)[0] not in MATRIX_NAMES]
    return build_unknown_name_error(quote_text(text)[1:-1], names, notation, "work")


def _describe_known_cause(text: str, notation: str, reference: ReferenceSolution) -> str | None:
    if UNQUALIFIED_MARGIN.fullmatch(text):
        advice = "write b1_margin for the slope, ci_margin for the mean response or pi_margin for one value"
        return f"could belong to several intervals: {advice}"
    if find_matching_names(split_index(text)[0], ("xtx", "xty", "xtx_inverse"), notation):
        return "is a matrix: enter the sums in it, such as sum_xy"
    if (point := NAME_AT_POINT.fullmatch(text)) and "residual" in match_spelling(point[1], reference):
        return "names no row of the data: give the row's number, as in residual[3]"
    return None


def _find_missing_prediction(text: str, reference: ReferenceSolution) -> MissingPredictionError | None:
    if not (point := NAME_AT_POINT.fullmatch(text)) or not (values := list_interpretations(point[2])):
        return None
    subject, number = point[1], point[2]
    names = match_spelling(subject, reference)
    if "x" in names or find_matching_names(
        normalize_symbols(subject), ("x", "pred_x", "pred_x_on_y"), "b0-b1"
    ):
        message = f"{quote_text(text)} is a value of x found from y: add --predict-x {number}."
        return MissingPredictionError(message, "predict_x", values[0].value)
    is_response = "y" in names or find_matching_names(normalize_symbols(subject), ("y", "pred"), "b0-b1")
    if (
        is_response or "fitted" in names or INTERVAL_LABEL.fullmatch(subject)
    ) and not find_prediction_suffixes(number, reference):
        message = f"{quote_text(text)} is a prediction: add --predict {number}."
        return MissingPredictionError(message, "predict", values[0].value)
    return None


def add_predictions(reference: ReferenceSolution, unchecked: Sequence[UncheckedItem]) -> ReferenceSolution:
    """Return the solution with each prediction in `unchecked` added, or `reference` if there is none."""
    errors = (item.error for item in unchecked if isinstance(item.error, MissingPredictionError))
    points = dict.fromkeys((error.prediction_option, error.value) for error in errors)
    for option, value in list(points)[:MAX_ADDED_PREDICTIONS]:
        problem = reference.model.problem
        if option == "predict_x":
            problem = problem.extend_option("predict_x", value)
        elif get_model(reference).variant.predictor_count == 1:
            problem = problem.extend_option("predict", (value,))
        with suppress(InputError):  # the model cannot predict there, and the line stays unchecked
            reference = ReferenceSolution(problem)
    return reference
