"""The median, quartiles, percentiles, extremes and modes of raw data or of a frequency table."""

from fractions import Fraction
from math import ceil, floor

from handcalc.engine.literals import format_literal
from handcalc.engine.rules import ErrorVariant
from handcalc.topics.declarative.sheet_builder import SheetBuilder
from handcalc.topics.descriptive.details import MAX_LISTED_OUTLIERS, MAX_MODES, Details, format_indexed_name
from handcalc.topics.descriptive.positions import Quantile, iter_quantiles


def add_order_rules(builder: SheetBuilder, details: Details) -> None:
    is_raw = details.kind == "raw"
    if not is_raw:
        builder.add_rule("cf", "cumulative(x, freq)", "cumulative", is_unrounded=True)
    for quantile in iter_quantiles(details, builder.variant.get_choice("quartiles")):
        _add_quantile(builder, quantile, details)
    for name, function, position, listed in (
        ("x_min", "least", 1, "first"),
        ("x_max", "greatest", "n", "last"),
    ):
        source = f"{function}(x)" if is_raw else f"tabulated(x, cf, {position})"
        errors = [ErrorVariant("unsorted", f"{listed}(x)")] if is_raw else []
        builder.add_rule(name, source, "range", errors, is_unrounded=True)
    _add_modes(builder, details)
    _add_outliers(builder, "x" if is_raw else "x, freq")


def _add_outliers(builder: SheetBuilder, columns: str) -> None:
    """Only the checker uses these quantities: the solution lists the outliers in a sentence."""
    operands = f"fence_low, fence_high, {columns}"
    description = builder.get_message("descriptive.quantity.outlier-count")
    builder.add_quantity("outlier_count", "outliers", description, role="internal", domain="count")
    builder.add_rule("outlier_count", f"outlier_count({operands})", "fences", is_unrounded=True)
    description = builder.get_message("descriptive.quantity.outlier")
    for number in range(1, MAX_LISTED_OUTLIERS + 1):
        name = format_indexed_name("outlier", number)
        builder.add_quantity(name, "outlier", description, role="internal")
        builder.add_rule(name, f"nth_outlier({number}, {operands})", "fences", is_unrounded=True)


def _add_modes(builder: SheetBuilder, details: Details) -> None:
    is_raw = details.kind == "raw"
    for number in range(1, details.mode_count + 1) if details.mode_count <= MAX_MODES else ():
        name = format_indexed_name("mode", number)
        if details.mode_count > 1:
            aliases = ["mode", "modes"] if number == 1 else []
            builder.add_quantity(name, f"mode_{number}", builder.messages["quantities.mode"], aliases, "x")
        errors = [] if is_raw or number > 1 else [ErrorVariant("frequency-for-value", "greatest(freq)")]
        source = f"nth_mode({number}, {'x' if is_raw else 'x, freq'})"
        builder.add_rule(name, source, "mode", errors, is_unrounded=True)


def get_section_name(quantile: Quantile) -> str:
    if quantile.name == "median":
        return "median"
    return f"{'percentile' if quantile.level else 'quartiles'}-{quantile.convention}"


def _add_quantile(builder: SheetBuilder, quantile: Quantile, details: Details) -> None:
    template = "ordered(x, {})" if details.kind == "raw" else "tabulated(x, cf, {})"
    section = get_section_name(quantile)
    position = min(max(quantile.compute_position(details.count), Fraction(1)), details.count)

    def declare_neighbour(number: int) -> str:
        name = f"{quantile.name.replace('[', '').replace(']', '')}_at_{number}"
        builder.add_quantity(name, None, role="internal")
        builder.add_rule(name, template.format(number), section, is_unrounded=True)
        return name

    source = template.format(position)
    if fraction := position % 1:
        low, high = declare_neighbour(floor(position)), declare_neighbour(ceil(position))
        is_halfway = fraction == Fraction(1, 2)
        source = (
            f"({low} + {high})/2" if is_halfway else f"{low} + {format_literal(fraction)}*({high} - {low})"
        )

    errors = [
        ErrorVariant(key, template.format(other), True) for key, other in quantile.other_sources.items()
    ]
    errors.append(ErrorVariant("position-for-value", quantile.source))
    if details.kind == "raw":
        errors.append(ErrorVariant("unsorted", f"listed(x, {quantile.source})"))
    elif quantile.name == "median":
        errors.append(ErrorVariant("frequencies-ignored", "ordered(x, (count(x) + 1)/2)"))
    if quantile.name == "median" and fraction and details.kind == "raw":
        errors += [ErrorVariant("one-middle-value", template.format(other)) for other in ("n/2", "n/2 + 1")]
    options = [] if quantile.name == "median" else ["quartiles", *(["percentile"] if quantile.level else [])]
    builder.add_rule(quantile.name, source, section, errors, options, is_unrounded=not fraction)
