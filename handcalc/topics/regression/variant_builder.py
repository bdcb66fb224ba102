"""Derives the RegressionVariant of a problem from its options, data and givens."""

from dataclasses import replace
from fractions import Fraction

from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_INPUT_COLUMNS
from handcalc.inputs.model import Problem
from handcalc.topics.regression.formula_sheet import build_rule_table
from handcalc.topics.regression.input_equations import (
    GivenLines,
)
from handcalc.topics.regression.name_resolution import (
    find_matching_names,
)
from handcalc.topics.regression.rules.frequencies import FREQUENCY_NAME
from handcalc.topics.regression.variant import RegressionVariant


def build_variant(problem: Problem, lines: GivenLines | None) -> RegressionVariant:
    options, data, explicit_options = problem.options, problem.data, problem.explicit_options
    test_area = problem.alpha / 2 if options["tail"] == "two" else problem.alpha
    test_t = interval_t = "t_crit"
    if test_area != (1 - problem.confidence) / 2:
        # t_crit is the critical value at the level that the user set.
        test_t, interval_t = (
            ("t_crit", "t_interval") if {"alpha", "tail"} & explicit_options else ("t_test", "t_crit")
        )
    columns = data.variables if data else ()
    variant = RegressionVariant(
        predictor_count=len(data.inputs["x"]) if data else len(lines.letters) - 1 if lines else 1,
        degree=options["degree"],
        has_intercept=not options["no_intercept"],
        model_type=options["model"],
        log_base=options["log_base"],
        divisor=options["divisor"],
        has_ties=any(len(set(column.numerators)) < len(column.numerators) for column in columns),
        has_frequencies=data is not None and FREQUENCY_NAME in data.inputs,
        inverse_prediction_count=len(problem.parsed_options["predict_x"]),
        point_count=len(problem.parsed_options["point"]),
        removed_points=problem.parsed_options["remove_point"],
        added_points=problem.parsed_options["add_point"],
        has_reference_line=bool(data and lines),
        solved_for=lines.solved_for if lines else (),
        tail=options["tail"],
        uses_tables=options["tables"],
        has_null_slope=problem.parsed_options["null_slope"] != 0,
        alpha=problem.alpha,
        confidence=problem.confidence,
        extra_levels=problem.parsed_options["confidence"][1:],
        test_t_name=test_t,
        interval_t_name=interval_t,
    )
    if lines and len(lines.letters) - 1 != variant.predictor_count:
        message = (
            f"The line has {len(lines.letters) - 1} predictor(s), but "
            f"the data have {variant.predictor_count}."
        )
        raise InputError(f"{message} Name each column with --x.", "line")
    if variant.predictor_count > MAX_INPUT_COLUMNS:
        raise InputError(f"A line takes at most {MAX_INPUT_COLUMNS} predictors.", "line")
    return variant if data or lines or variant.degree > 1 else _infer_variant_from_givens(problem, variant)


def _infer_variant_from_givens(problem: Problem, variant: RegressionVariant) -> RegressionVariant:
    """Return `variant` with the predictor count that the givens' names, or their ANOVA figures, imply."""

    def resolve_known_givens(candidate: RegressionVariant) -> dict[str, Fraction]:
        names, notation = [*build_rule_table(candidate), "k"], problem.options["notation"]
        return {
            name: parsed_number.value
            for text, parsed_number in problem.givens.items()
            for name in find_matching_names(text, names, notation)[:1]
        }

    def count_resolved_givens(predictor_count: int) -> int:
        return len(resolve_known_givens(replace(variant, predictor_count=predictor_count)))

    counts = [
        k for k in range(1, MAX_INPUT_COLUMNS + 1) if k <= 2 or any(str(k) in n for n in problem.givens)
    ]
    complete_counts = (k for k in counts if count_resolved_givens(k) == len(problem.givens))
    predictor_count = next(complete_counts, None) or max((1, 2), key=count_resolved_givens)
    variant = replace(variant, predictor_count=predictor_count)
    givens = resolve_known_givens(variant)
    if "k" in givens:
        implied_count = givens["k"]
    elif givens.get("msr") and "ssr" in givens:
        implied_count = Fraction(round(givens["ssr"] / givens["msr"]))
    elif "n" in givens and "df" in givens:
        implied_count = givens["n"] - givens["df"] - variant.has_intercept
    else:
        return variant
    if implied_count in range(variant.predictor_count, MAX_INPUT_COLUMNS + 1):
        return replace(variant, predictor_count=int(implied_count))
    return variant
