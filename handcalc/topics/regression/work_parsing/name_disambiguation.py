"""Lists the quantities that an ambiguous label may mean, as ŷ may mean each prediction."""

import re
from functools import lru_cache
from unicodedata import normalize

from handcalc.checking.parsing.label_normalization import SPREADSHEET_LIMIT
from handcalc.checking.parsing.name_matching import resolve_label
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.core.name_resolution import list_index_suffixes, split_index
from handcalc.topics.regression.step_selection import list_inverse_prediction_names
from handcalc.topics.regression.work_parsing.intervals import INTERVAL_LABEL
from handcalc.topics.regression.work_parsing.name_matching import (
    NAME_AT_POINT,
    PREDICTION_NAME,
    find_rows_with_x,
    get_model,
)

X_ON_Y_NAMES = frozenset({"a_xy", "b_xy", "pred_x_on_y"})
CONTEXT_NAMES = X_ON_Y_NAMES | {"spearman"}


@lru_cache(maxsize=1)  # it is called for every cell
def get_requested_names(reference: ReferenceSolution) -> frozenset[str]:
    """Return the quantities that the problem asks for, with the line of x on y if it gives both lines."""
    names = {split_index(name)[0] for name, _ in reference.model.parse_requests()}
    if reference.model.problem.options.get("inference"):
        names |= {"t_b1", "p_b1"}
    if len(reference.model.problem.parsed_options["line"]) == 2:
        names.add("b_xy")
    return frozenset(names)


def find_preferred_name(
    text: str, submitted: SubmittedValue, reference: ReferenceSolution, context: frozenset[str]
) -> str | None:
    """Return the quantity that `text` means in `context`, if it is not `submitted.name`."""
    stem = split_index(submitted.name)[0]
    if split_index(text)[0] == stem:
        return None
    if stem == "pred_x" and context & X_ON_Y_NAMES:
        name = submitted.name.replace(stem, "pred_x_on_y")
        return name if name in reference.names else None
    if _is_rank_test(text, stem, context) and context.isdisjoint({"r", "b1", "t_b1", "p_b1", "se_b1"}):
        return f"{stem[0]}_spearman"
    return None


def _is_rank_test(text: str, name: str, context: frozenset[str]) -> bool:
    return name in ("t_b1", "p_b1") and "spearman" in context and not re.search(r"(?i)slope|b_?[1₁]", text)


def list_alternative_names(
    text: str, submitted_values: list[SubmittedValue], reference: ReferenceSolution, context: frozenset[str]
) -> list[str]:
    """Return the quantities that `text` may mean, other than that of `submitted_values`."""
    variant, name = get_model(reference).variant, submitted_values[0].name
    # Several rows can have the same x, and the 3 of e(3) may be a row number.
    if point := NAME_AT_POINT.fullmatch(text):
        if split_index(name)[0] == "pred_x" and point[1] != "pred_x":
            return [name.replace("pred_x", "pred_x_on_y")]
        row_numbers = [point[2]] if text.endswith(")") and point[2].isdecimal() else []
        return (
            [f"{name}[{row}]" for row in (*find_rows_with_x(point[2], reference), *row_numbers)]
            if submitted_values[0].row
            else []
        )
    if name == "r" and variant.has_reversing_code:  # the coded and decoded values differ only in sign
        return ["decoded_r"]
    if text == "r":
        requested_names = get_requested_names(reference)
        return ["spearman"] if "spearman" in requested_names and "r" not in requested_names else []
    if SPREADSHEET_LIMIT.fullmatch(text):  # a spreadsheet has this heading above every coefficient
        return [name.replace("b1", coefficient) for coefficient in variant.coefficient_names]
    if name == "r_crit" and text.lower() == "critical value":  # r can also be tested by its t statistic
        return [variant.test_t_name]
    if name == "rmse":  # statistics packages divide by the degrees of freedom
        return ["s"]
    if _is_rank_test(text, name, context):
        return [f"{name[0]}_spearman"]
    # A column headed `diff` holds differences of ranks, or residuals.
    if submitted_values[1:] and submitted_values[0].row:
        return [
            other
            for other, _ in resolve_label(text, reference)
            if other != name and other in reference.primary.convention_rules.column_names
        ]
    if (text in reference.names and text not in reference.model.known) or split_index(text)[1] is not None:
        return []
    slopes = [coefficient for coefficient in variant.coefficient_names if coefficient != "b0"]
    if re.fullmatch(r"se|standard error", text, re.IGNORECASE):
        return [f"se_{slope}" for slope in slopes]
    if name in ("t_b1", "p_b1") and "1" not in normalize("NFKC", text) and slopes[1:]:
        names = [name.replace("b1", slope) for slope in slopes]
        return [*names, "p_f"] if name == "p_b1" else names
    if name.startswith("pred_x"):
        return [
            *list_inverse_prediction_names(variant),
            *list_inverse_prediction_names(variant, "pred_x_on_y"),
        ]
    if PREDICTION_NAME.fullmatch(name):
        stem = text if INTERVAL_LABEL.fullmatch(text) else name
        return [stem + suffix for suffix in list_index_suffixes(variant.prediction_count) if suffix]
    return []
