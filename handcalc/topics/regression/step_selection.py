"""Which quantities a solution shows, and in what order a textbook takes them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from handcalc.core.name_resolution import list_index_suffixes
from handcalc.topics.regression.option_validation import TEST_OPTIONS, get_effective_options
from handcalc.topics.regression.rules.corrections import TERM_BY_TOTAL, get_uncorrected_name
from handcalc.topics.regression.rules.frequencies import get_weighted_name
from handcalc.topics.regression.rules.sums import (
    RAW_SUM_METHODS,
    get_deviation_product_name,
    get_raw_sum_name,
    list_raw_products,
    list_variable_pairs,
)
from handcalc.topics.regression.variant import RegressionVariant

if TYPE_CHECKING:
    from handcalc.topics.regression.model import RegressionModel

ANOVA_NAMES = ("df", "sse", "ssr", "sst", "mse", "s", "msr", "f")


def is_inference_requested(model: RegressionModel) -> bool:
    return bool(get_effective_options(model.problem) & set(TEST_OPTIONS))


def list_fit_names(variant: RegressionVariant) -> list[str]:
    """Return the names of the coefficients of the equation."""
    is_solved_together = len(variant.terms) > 3 or variant.degree > 1
    names = (
        variant.coefficient_names
        if is_solved_together
        else sorted(variant.coefficient_names, key="b0".__eq__)
    )
    return [*names, "curve_a", "curve_b"] if variant.has_curve_constants else names


def list_prediction_names(variant: RegressionVariant) -> list[str]:
    return [f"pred{suffix}" for suffix in list_index_suffixes(variant.prediction_count)]


def list_point_residual_names(variant: RegressionVariant) -> list[str]:
    return [f"point_residual{suffix}" for suffix in list_index_suffixes(variant.point_count)]


def list_inverse_prediction_names(variant: RegressionVariant, name: str = "pred_x") -> list[str]:
    return [f"{name}{suffix}" for suffix in list_index_suffixes(variant.inverse_prediction_count)]


def list_inference_names(variant: RegressionVariant) -> list[str]:
    slopes_first = sorted(variant.coefficient_names, key="b0".__eq__)
    tested_names = variant.coefficient_names if variant.slope_count > 1 else ["b1"]
    names = [
        "sst",
        "ssr",
        "df",
        "mse",
        "s",
        "adj_r2",
        *(f"se_{b}" for b in slopes_first),
        variant.test_t_name,
    ]
    names += [f"{kind}_{b}" for b in [*tested_names, *variant.coefficient_names] for kind in "tp"]
    names += ["t_r", "p_r", "r_crit", "msr", "f", "p_f", "f_crit", variant.interval_t_name]
    names += [f"{b}_{bound}" for b in slopes_first for bound in ("low", "high")]
    point_names = ("se_fit", "ci_low", "ci_high", "se_pred", "pi_low", "pi_high")
    return names + [
        name + suffix for suffix in list_index_suffixes(variant.prediction_count) for name in point_names
    ]


def list_correlation_test_names(model: RegressionModel, requested_names: list[str]) -> list[str]:
    """Return what completes a test of r or of the rank correlation, beyond `requested_names`."""
    names = []
    if {"p_r", "r_crit"}.intersection(requested_names):
        names.append("r")
    if "spearman_crit" in requested_names:
        names.append("spearman")
    is_rank_problem = "spearman" in requested_names or (
        not requested_names and not model.givens.keys().isdisjoint({"sum_d2", "spearman"})
    )
    has_test = not {"t_spearman", "p_spearman"}.isdisjoint(requested_names)
    test_options = get_effective_options(model.problem) & {"inference", "alpha", "tail"}
    if is_rank_problem and test_options and not has_test:
        names += ["spearman", "spearman_crit"]
    return names


def get_decoded_name(name: str, variant: RegressionVariant) -> str:
    """Return the counterpart of `name` in the original variables, or `name` if it has no separate one."""
    is_coefficient = name == f"{variant.coefficient_prefix}{name[-2:]}" and name.endswith(("b0", "b1"))
    if variant.coded_variables and is_coefficient:
        return f"decoded_{name[-2:]}"
    if variant.has_reversing_code and name in ("r", "spearman"):
        return f"decoded_{name}"
    return name


def add_decoded_names(names: Iterable[str], variant: RegressionVariant) -> list[str]:
    """Return `names` without duplicates, each followed by its counterpart in the original variables."""
    return list(dict.fromkeys(item for name in names for item in (name, get_decoded_name(name, variant))))


def list_default_targets(model: RegressionModel, can_plan: Callable[[str], bool]) -> list[str]:
    """Return the candidate targets of a problem without --find."""
    variant, has_data = model.variant, model.problem.data is not None
    names = ["n"] if has_data else []
    if is_anova_exercise(model):
        names += ANOVA_NAMES
    if (
        get_uncorrected_name("sum_xy", variant) in model.givens
        and variant.kind == "line"
        and model.method in ("deviations", "corrected-sums")
    ):
        names += ["sxx", "syy", "sxy"]
    if variant.has_corrections:
        names += ["n", *TERM_BY_TOTAL]
        names += [
            name.removeprefix("old_")
            for name in model.givens
            if name.startswith(("old_mean", "old_sd", "old_var", "old_cov"))
        ]
    names += ["given_b1", "given_b0", *list_fit_names(variant), "decoded_b1", "decoded_b0"]
    if len(model.problem.parsed_options["line"]) == 2:
        names += ["b_xy", "a_xy", "mean_x", "mean_y", "r2", "r", "sd_x", "sd_y"]
    if _has_only_test_givens(model):
        has_given_test = {"t_b1", "p_b1"} <= {name.removeprefix("two_sided_") for name in model.givens}
        is_df_stated = not model.givens.keys().isdisjoint({"n", "df"})
        if has_given_test and not is_df_stated and "confidence" not in model.problem.explicit_options:
            # The conclusion needs no df, and one that is inferred from rounded figures may be wrong.
            return [*names, *(name for name in list_inference_names(variant) if name.startswith("p_b"))]
        tests = [name for name in list_inference_names(variant) if re.match(r".*_b|b\d|se_|[cp]i_", name)]
        return [*names, *tests, variant.test_t_name] if can_plan("p_b1") else names + tests
    names += (
        ["r", "r2"] if variant.kind == "line" else ["r2", "adj_r2"] if variant.slope_count > 1 else ["r2"]
    )
    if has_data:
        names += ["sse", "ls_sse", "curve_residual"]
    elif "sum_d2" in model.givens:
        names.append("spearman")
    if {"k", "r2"} <= model.givens.keys():
        names.append("f")
    if "divisor" in model.problem.explicit_options and model.method != "covariance":
        names += ["sd_x", "sd_y", "cov"]
    if not is_inference_requested(model):
        return names
    # From a few summary figures, leave out the look-ups that nothing would use, and a second test of r.
    prerequisites = {name: ["msr" if variant.slope_count == 1 else "f"] for name in ("f", "p_f", "f_crit")}
    prerequisites |= {
        "adj_r2": ["sse"],
        "r_crit": ["r"],
        "df": [],
        variant.interval_t_name: [],
        variant.test_t_name: ["t_b1", "t_r"],
    }
    return names + [
        name for name in list_inference_names(variant) if any(map(can_plan, prerequisites.get(name, [name])))
    ]


def _has_only_test_givens(model: RegressionModel) -> bool:
    """Return whether the givens are a printout, or s with no other measure of the dispersion of y."""
    givens = model.givens.keys()
    y_dispersion_names = {"syy", "sum_yy", "sd_y", "var_y", "r", "r2", "sst", "ssr", "msr", "f"}
    is_s_alone = (
        is_inference_requested(model) and bool(givens & {"s", "mse"}) and not givens & y_dispersion_names
    )
    return is_s_alone or any(name.startswith(("se_b", "t_b", "two_sided_p_b")) for name in givens)


def is_anova_exercise(model: RegressionModel) -> bool:
    return any(name in model.givens for name in ANOVA_NAMES if name not in ("df", "s"))


def get_step_order(model: RegressionModel) -> list[str]:
    names = _get_unweighted_step_order(model)
    if model.variant.unknown:
        return ["unknown", *names]
    if not model.variant.has_frequencies:
        return names
    # The correlation method finishes one mean before it starts the other; the rest share one table.
    variables = [] if model.method == "correlation" else [*model.variant.predictor_names, "y"]
    log_names = [name for name in names if name.startswith("log_")]
    weighted_names = [get_weighted_name(model.variant.get_fitted_column_name(v)) for v in variables]
    position = names.index("sse") + 1 if model.variant.has_reference_line else len(log_names)
    ordered: list[str] = []
    for index, name in enumerate(names):
        if index == position:
            ordered += weighted_names
        ordered += [name] if name in log_names else [name, get_weighted_name(name)]
    return ordered


def _get_unweighted_step_order(model: RegressionModel) -> list[str]:
    variant = model.variant
    variables = [*variant.predictor_names, "y"]
    sums, means = [f"sum_{v}" for v in variables], [f"mean_{v}" for v in variables]
    products = list_raw_products(variant)
    raw_names = [*map("".join, products), "n", *sums, *map(get_raw_sum_name, products)]
    deviations = [
        *(f"d{v}" for v in variables),
        *(get_deviation_product_name(u, v) for u, v in list_variable_pairs(variant)),
    ]
    centred_names = [
        f"s{u}{v}" for u, v in sorted(list_variable_pairs(variant), key=lambda pair: pair[0] != pair[1])
    ]
    dispersion_names = ["var_x", "var_y", "cov", "sd_x", "sd_y", "zx", "zy", "zxzy", "sum_zxzy"]
    slopes = ["given_b1", "given_b0", *list_fit_names(variant)]
    if model.method == "correlation":
        leading_names = [
            "n",
            "sum_x",
            "mean_x",
            "sum_y",
            "mean_y",
            *deviations,
            *centred_names,
            "r",
            *dispersion_names,
        ]
    elif model.method in ("matrix", "normal-equations"):
        leading_names = [
            *raw_names,
            "xtx",
            "xty",
            "xtx_det",
            "xtx_inverse",
            *(variant.coefficient_names if model.method == "matrix" else []),
        ]
    else:
        totals = raw_names if model.method in RAW_SUM_METHODS else ["n", *sums]
        leading_names = [*totals, *means, *deviations, *centred_names, *dispersion_names]
    residuals = ["fitted", "residual", "residual2", "sse"]
    if variant.has_reference_line:
        leading_names = ["given_b1", "given_b0", *residuals, *leading_names]
    if is_anova_exercise(model):
        slopes += ANOVA_NAMES[:-2] if is_inference_requested(model) else ANOVA_NAMES
    trailing_names = ["decoded_b1", "decoded_b0"]
    if len(model.problem.parsed_options["line"]) == 2:
        leading_names, trailing_names = [], ["b_xy", "a_xy", "mean_x", "mean_y", "r2", "r"]
    elif variant.kind == "line":
        trailing_names += [*means, *centred_names, "r", "r2", "decoded_r"]
    trailing_names += [*residuals, "ls_fitted", "ls_residual", "ls_residual2", "ls_sse", "curve_residual"]
    trailing_names += ["sst", "r2", "r", "df", "adj_r2"] if variant.kind != "line" else []
    trailing_names += [
        "largest_residual",
        *list_point_residual_names(variant),
        *list_prediction_names(variant),
        "pred_diff",
        *list_inverse_prediction_names(variant),
        "b_xy",
        "a_xy",
    ]
    trailing_names += list_inverse_prediction_names(variant, "pred_x_on_y")
    ranks = ["rank_x", "rank_y", "d", "d2", "rank_xx", "rank_yy", "rank_xy", "sum_d2"]
    ranks += ["sum_rank_xx", "sum_rank_yy", "sum_rank_xy", "spearman", "spearman_shortcut", "spearman_crit"]
    for name in list_inference_names(variant):
        trailing_names += dict.fromkeys([name.replace("_low", "_margin"), name])
    corrections = []
    if variant.has_corrections:
        corrections = [*(f"old_{name}" for name in ("n", *TERM_BY_TOTAL)), "n", *TERM_BY_TOTAL]
    return [*corrections, "log_x", "log_y", *leading_names, *slopes, *trailing_names, *ranks]
