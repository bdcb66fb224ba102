"""The hypothesis test and the confidence interval, written once for every topic that declares them."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from handcalc.core.formula_sheet import HypothesisTestSpec, IntervalSpec, Tail
from handcalc.engine.rules import ErrorVariant
from handcalc.topics.declarative.sheet_builder import SheetBuilder, get_shared_text

TEST_SECTION, INTERVAL_SECTION = "hypothesis-test", "confidence-interval"
REVERSED_DIFFERENCE_ID = "difference-reversed"  # the convention of subtracting in the other order


def add_estimate_inference(builder: SheetBuilder, table: Mapping[str, Any]) -> None:
    """Declare the t or z test and the interval of an `[estimate]` table."""
    variant = builder.variant
    is_normal = "df" not in table or (
        "normal_when" in table and variant.meets_condition(table["normal_when"])
    )
    statistic = "z" if is_normal else "t"
    has_test = "null" in table or "null" in variant.explicit_options
    has_interval = not has_test or "confidence" in variant.explicit_options
    builder.add_quantity(
        "parameter", table["parameter"], table["subject"], unit=table.get("unit"), role="internal"
    )
    is_adjusted = "adjusted" in table and variant.meets_condition(table["adjusted"]["when"])
    interval_table = {**table, **table["adjusted"]} if is_adjusted else table
    builder.default_targets += (
        [interval_table["estimate"], table["standard_error"]] if has_interval else [table["estimate"]]
    )
    for tail, claim in ({} if variant.has_nonzero_null else table.get("zero_null_claims", {})).items():
        builder.messages[f"topic.claim.{tail}"] = claim
    if "null" in table:
        builder.constants["null"] = Fraction(table["null"])
    # t_crit is the test's; an interval at another level gets a critical value of its own.
    interval_critical = f"{statistic}_crit"
    if has_test:
        _add_test(builder, table, statistic)
        if not variant.shares_critical_value:
            interval_critical = f"{statistic}_interval"
    _add_interval(builder, interval_table, statistic, interval_critical)
    if table.get("null_standard_error") in builder.quantities:
        # Students call either one SE.
        name, null_name = table["standard_error"], table["null_standard_error"]
        meanings = (name, null_name) if has_interval else (null_name,)
        builder.quantities[name] = replace(builder.quantities[name], label_meanings=meanings)
    if table.get("is_proportion"):
        for name in {table["estimate"], "null", "margin", "ci_low", "ci_high"} & builder.quantities.keys():
            builder.quantities[name] = replace(builder.quantities[name], accepts_percent=True)
    if has_interval:
        builder.default_targets += ["margin", "ci_low", "ci_high"]
        builder.answer_names += ["ci_low", "ci_high"]
    if "margin" in variant.given_names and "n" not in variant.given_names and "n" in builder.quantities:
        builder.default_targets, builder.answer_names = ["n"], ["n"]


def _format_lookup(statistic: str, function: str, argument: str, df: str | None) -> str:
    return f"z_{function}({argument})" if statistic == "z" else f"t_{function}({argument}, {df})"


def _add_critical_value(
    builder: SheetBuilder, name: str, df: str | None, areas: tuple[str, str], section: str, options: list[str]
) -> None:
    """`areas` are the right tail area, and that with one tail and two confused."""
    statistic, (area, other_area) = name[0], areas
    is_of_test = section == TEST_SECTION
    aliases = [f"{statistic}{word}" for word in ("critical", "star")] + [
        "criticalvalue",
        f"critical{statistic}",
    ]
    symbol = f"{statistic}_crit" if is_of_test else f"{statistic}^∗"
    description = (
        get_shared_text("critical-value") if is_of_test else get_shared_text("interval-critical-value")
    )
    builder.add_quantity(name, symbol, description, aliases, role="critical-value")
    errors = [ErrorVariant("wrong-tails", _format_lookup(statistic, "critical", other_area, df))]
    if statistic == "t":
        errors += [
            ErrorVariant("z-for-t", f"z_critical({area})"),
            ErrorVariant("wrong-df", f"t_critical({area}, {df} + 1)"),
        ]
    if not is_of_test and not builder.variant.has_usual_confidence:
        errors.append(ErrorVariant("usual-confidence", _format_lookup(statistic, "critical", "0.025", df)))
    builder.add_rule(name, _format_lookup(statistic, "critical", area, df), section, errors, options)


def _add_levels_and_p_value(builder: SheetBuilder, symbol: str = "p") -> None:
    builder.add_quantity("h0", "H_0", role="internal")
    builder.add_quantity("h1", "H_1", role="internal")
    builder.add_quantity("alpha", "α", get_shared_text("alpha"), domain="probability", role="internal")
    builder.add_quantity(
        "p", symbol, get_shared_text("p-value"), ["pvalue"], domain="probability", role="p-value"
    )


def _add_test(builder: SheetBuilder, table: Mapping[str, Any], statistic: str) -> None:
    choice = builder.variant.get_choice("tail")
    tail: Tail = "greater" if choice == "greater" else "less" if choice == "less" else "two"
    estimate, df = table["estimate"], table.get("df")
    standard_error = table.get("null_standard_error")
    if standard_error not in builder.quantities:
        standard_error = table["standard_error"]
    null_symbol = f"{table['parameter']}_0" if len(table["parameter"]) == 1 else "Δ_0"
    builder.add_quantity("null", null_symbol, get_shared_text("null"), role="internal")
    aliases = ["teststatistic", "statistic", f"{statistic}stat", f"{statistic}statistic", f"{statistic}value"]
    builder.add_quantity(statistic, statistic, get_shared_text("statistic"), aliases)
    is_null_omitted = "null" in table and not builder.variant.has_nonzero_null  # as books do for a difference
    distance = estimate if is_null_omitted else f"({estimate} - null)"
    errors = [ErrorVariant("upside-down", f"{standard_error}/{distance}")]
    if builder.variant.has_nonzero_null:
        errors.append(ErrorVariant("null-not-subtracted", f"{estimate}/{standard_error}"))
    if standard_error != table["standard_error"]:
        errors.append(ErrorVariant("estimate-in-null-se", f"{distance}/{table['standard_error']}"))
    builder.add_rule(statistic, f"{distance}/{standard_error}", TEST_SECTION, errors, ["null"])

    def format_p_value(distribution: str, p_tail: str) -> str:
        if p_tail in ("two", "nearer"):
            area = _format_lookup(distribution, "above", f"abs({statistic})", df)
            return f"2*{area}" if p_tail == "two" else area
        return _format_lookup(distribution, "above" if p_tail == "greater" else "below", statistic, df)

    _add_levels_and_p_value(builder, "p-value" if table.get("is_proportion") else "p")
    errors = [ErrorVariant("wrong-tails", format_p_value(statistic, "nearer" if tail == "two" else "two"))]
    if tail != "two":
        opposite_area = format_p_value(statistic, "less" if tail == "greater" else "greater")
        errors.append(ErrorVariant("opposite-tail", opposite_area))
        if any(v.id == REVERSED_DIFFERENCE_ID for rule in builder.option_uses for v in rule.error_variants):
            errors.append(ErrorVariant(REVERSED_DIFFERENCE_ID, opposite_area, is_convention=True))
    if statistic == "t":
        errors.append(ErrorVariant("z-for-t", format_p_value("z", tail)))
    builder.add_rule("p", format_p_value(statistic, tail), TEST_SECTION, errors, ["tail", "alpha", "null"])
    areas = ("alpha/2", "alpha") if tail == "two" else ("alpha", "alpha/2")
    critical = f"{statistic}_crit"
    _add_critical_value(builder, critical, df, areas, TEST_SECTION, ["tail"])
    builder.tests.append(HypothesisTestSpec(statistic, "p", critical, tail))
    builder.default_targets += [statistic, "p", critical]
    builder.answer_names += [statistic, "p"]


def _add_interval(builder: SheetBuilder, table: Mapping[str, Any], statistic: str, critical: str) -> None:
    estimate, standard_error, unit = table["estimate"], table["standard_error"], table.get("unit")
    builder.add_quantity(
        "confidence", "C", get_shared_text("confidence"), domain="probability", role="internal"
    )
    if critical not in builder.quantities:
        areas = ("(1 - confidence)/2", "1 - confidence")
        has_margin = "margin" in builder.variant.given_names
        section = (
            "critical-value" if has_margin and "n" not in builder.variant.given_names else INTERVAL_SECTION
        )
        _add_critical_value(builder, critical, table.get("df"), areas, section, [])
    builder.add_quantity(
        "margin",
        "E",
        get_shared_text("margin"),
        ["marginoferror", "moe", "me", "ebm", "ebp", "errorbound"],
        unit,
        domain="nonnegative",
    )
    errors = [ErrorVariant("t-left-out", standard_error)]
    builder.add_rule("margin", f"{critical}*{standard_error}", INTERVAL_SECTION, errors, ["confidence"])
    for end, word, sign in ("low", "lower", "-"), ("high", "upper", "+"):
        aliases = [word, f"{word}bound", f"ci{word}"]
        builder.add_quantity(f"ci_{end}", f"{word} limit", get_shared_text(f"{word}-limit"), aliases, unit)
        errors = [ErrorVariant("t-left-out", f"{estimate} {sign} {standard_error}")]
        builder.add_rule(f"ci_{end}", f"{estimate} {sign} margin", INTERVAL_SECTION, errors)
    if {"ci_low", "ci_high"} <= builder.variant.given_names:
        builder.add_rule(estimate, "(ci_low + ci_high)/2", "from-limits", direction="inverse")
        builder.add_rule("margin", "(ci_high - ci_low)/2", "from-limits", direction="inverse")
        builder.default_targets += [estimate, "margin"]
        builder.answer_names += [estimate, "margin"]
    builder.intervals.append(IntervalSpec(estimate, "ci_low", "ci_high", "margin", "parameter"))


def add_upper_tail_test(builder: SheetBuilder, table: Mapping[str, Any]) -> None:
    """Declare the p-value and critical value of a `[test]` table, whose statistic the topic defines."""
    statistic, distribution, degrees = table["statistic"], table["distribution"], table["df"]
    critical = f"{statistic}_crit"
    _add_levels_and_p_value(builder)
    aliases = ["criticalvalue", f"{statistic}critical", f"critical{statistic}"]
    builder.add_quantity(
        critical,
        {"f": "F_crit", "chi2": "χ_crit^2"}[distribution],
        get_shared_text("critical-value"),
        aliases,
        role="critical-value",
    )
    builder.messages |= {"topic.hypotheses": table["hypotheses"], "topic.alternative": table["claim"]}
    df, swapped_df = ", ".join(degrees), ", ".join(reversed(degrees))
    for name, function, argument in ("p", "above", statistic), (critical, "critical", "alpha"):
        source = f"{distribution}_{function}({argument}, {df})"
        if name == "p":
            errors = [ErrorVariant("opposite-tail", f"1 - {source}")]
        else:
            errors = [ErrorVariant("wrong-tails", f"{distribution}_critical(alpha/2, {df})")]
        if swapped_df != df:
            errors.append(ErrorVariant("df-swapped", f"{distribution}_{function}({argument}, {swapped_df})"))
        builder.add_rule(name, source, TEST_SECTION, errors, ["alpha"])
    builder.tests.append(HypothesisTestSpec(statistic, "p", critical, "greater"))
    builder.default_targets += [statistic, "p", critical]
    builder.answer_names += [statistic, "p"]
