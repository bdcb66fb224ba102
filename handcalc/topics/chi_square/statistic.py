"""The rules from the observed and expected counts to χ²."""

from collections.abc import Sequence
from typing import Any

from handcalc.core.messages import MessageCatalog
from handcalc.engine.rules import ErrorVariant
from handcalc.topics.declarative.sheet_builder import SheetBuilder, get_shared_text

TOTALS_SECTION, EXPECTED_SECTION, STATISTIC_SECTION = "totals", "expected-counts", "statistic"
PLAIN_TERM, YATES_TERM = "difference^2/expected", "(abs(difference) - 0.5)^2/expected"
_MISTAKE_IDS = (
    "divided-by-observed",
    "not-divided-by-expected",
    "difference-not-squared",
    "whole-fraction-squared",
    "categories-taken-as-equal",
    "df-from-sample-size",
)


def get_counts_text(key: str) -> str:
    return MessageCatalog().get_template(f"counts.{key}") or ""


def declare_quantity(
    builder: SheetBuilder, name: str, symbol: str | None, aliases: Sequence[str] = (), **fields: Any
) -> None:
    builder.add_quantity(name, symbol, get_counts_text(f"quantities.{name}"), aliases, **fields)


def declare_counts(builder: SheetBuilder, row_heading_key: str) -> None:
    """Declare the observed counts and the wording that the two tests share."""
    declare_quantity(
        builder, "x", "O", ["observed", "obs", "observed count", "fo", "Oi"], value_type="column"
    )
    builder.messages["solution.table.row"] = get_counts_text(row_heading_key)
    for error_id in _MISTAKE_IDS:
        for part in "is", "hint":
            builder.messages[f"check-slips.{error_id}.{part}"] = get_counts_text(f"mistake.{error_id}.{part}")


def add_sample_size(builder: SheetBuilder) -> None:
    aliases = ["total", "grand total", "sample size"]
    declare_quantity(builder, "n", "n", aliases, domain="count", role="intermediate")
    builder.add_rule("n", "total(x)", TOTALS_SECTION, is_unrounded=True)


def declare_expected_counts(builder: SheetBuilder) -> None:
    aliases = ["expected count", "expected counts", "expected frequency", "expected frequencies", "fe", "Ei"]
    declare_quantity(builder, "expected", "E", aliases, domain="positive", value_type="column")


def add_statistic(
    builder: SheetBuilder,
    term: str = PLAIN_TERM,
    other_terms: Sequence[ErrorVariant] = (),
    options: Sequence[str] = (),
) -> None:
    """`term` is the contribution of one cell, and `other_terms` are further variants of it."""
    if builder.variant.has_data:
        _add_contributions(builder, term, other_terms, options)
    aliases = [
        "chi square",
        "chi squared",
        "chi sq",
        "X2",
        "X squared",
        "test statistic",
        "statistic",
        "sum((O-E)^2/E)",
    ]
    builder.add_quantity("chi2", "χ^2", get_shared_text("statistic"), aliases, domain="nonnegative")
    builder.quantities["df"] = builder.quantities.pop("df")  # steps are printed in declaration order


def _add_contributions(
    builder: SheetBuilder, term: str, other_terms: Sequence[ErrorVariant], options: Sequence[str]
) -> None:
    declare_quantity(builder, "difference", None, ["O - E", "Oi - Ei", "observed - expected", "residual"])
    builder.add_rule("difference", "x - expected", STATISTIC_SECTION)
    errors = list(other_terms)
    aliases = ["contributions", "component", "(|O - E| - 0.5)^2/E"]
    # Not on the solution's route, but many students have this column.
    declare_quantity(builder, "square", None, ["(O - E)^2", "(Oi - Ei)^2"], domain="nonnegative")
    builder.add_rule("square", "difference^2", STATISTIC_SECTION)
    if term == PLAIN_TERM:
        errors += [
            ErrorVariant("divided-by-observed", "difference^2/x"),
            ErrorVariant("difference-not-squared", "abs(difference)/expected"),
            ErrorVariant("whole-fraction-squared", "(difference/expected)^2"),
        ]
    elif term == YATES_TERM:
        errors.append(ErrorVariant("divided-by-observed", "(abs(difference) - 0.5)^2/x"))
    aliases += ["(O - E)^2/E", "(Oi - Ei)^2/Ei"]
    declare_quantity(builder, "contribution", None, aliases, domain="nonnegative")
    builder.add_rule("contribution", term, STATISTIC_SECTION, errors, options)
    if term == PLAIN_TERM:
        builder.add_rule("contribution", "square/expected", STATISTIC_SECTION)
    errors = [ErrorVariant("not-divided-by-expected", "total(difference^2)")]
    builder.add_rule("chi2", "total(contribution)", STATISTIC_SECTION, errors)
