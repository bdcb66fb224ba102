"""The columns and totals of a frequency table, which replace those of raw data."""

from dataclasses import replace

from handcalc.engine.rules import ErrorVariant
from handcalc.topics.declarative.sheet_builder import SheetBuilder
from handcalc.topics.descriptive.details import Details


def remove_rules(builder: SheetBuilder, *names: str) -> None:
    for rule in [rule for rule in builder.option_uses if rule.name in names]:
        del builder.option_uses[rule]


def add_frequency_rules(builder: SheetBuilder, details: Details) -> None:
    remove_rules(builder, "n", "sum_x", "sum_xx", "mean_x")
    raw_total = next(rule for rule in builder.option_uses if rule.source == "total(dx2)")
    del builder.option_uses[raw_total]
    for name, alias in ("n", "sumf"), ("sum_x", "sumfx"), ("sum_xx", "sumfx2"):
        spec = builder.quantities[name]
        builder.quantities[name] = replace(spec, aliases=(*spec.aliases, alias))
    if details.count.denominator != 1 or details.kind == "weights":
        builder.quantities["n"] = replace(builder.quantities["n"], domain="positive")
    for name, alias in ("fx", "xf"), ("fxx", "fx2"), ("fdx2", "f(x - x̄)2"):
        builder.add_quantity(name, None, builder.get_message(f"descriptive.quantity.{name}"), [alias])

    section = "class-totals" if details.kind == "classes" else "totals"
    add_rule = builder.add_rule
    if details.kind == "classes":
        add_rule("x", "(lower + upper)/2", section, is_unrounded=True)
    add_rule("fx", "freq*x", section)
    add_rule("fxx", "freq*x^2", section, [ErrorVariant("product-squared", "fx^2")])
    add_rule("n", "total(freq)", section, [ErrorVariant("rows-counted", "count(freq)")], is_unrounded=True)
    add_rule("sum_x", "total(fx)", section, [ErrorVariant("frequencies-ignored", "total(x)")])
    errors = [ErrorVariant("square-of-sum", "sum_x^2"), ErrorVariant("frequencies-ignored", "total(x^2)")]
    add_rule("sum_xx", "total(fxx)", section, errors)
    errors = [
        ErrorVariant("frequencies-ignored", "total(x)/count(x)"),
        ErrorVariant("rows-counted", "sum_x/count(x)"),
    ]
    if details.kind == "classes":
        errors += [
            ErrorVariant("boundary-for-midpoint", f"total(freq*{end})/n") for end in ("lower", "upper")
        ]
    add_rule("mean_x", "sum_x/n", "table-mean", errors)
    add_rule("fdx2", "freq*dx2", "sample-spread")
    add_rule("sxx", "total(fdx2)", "sample-spread", [ErrorVariant("frequencies-ignored", "total(dx2)")])
    if details.kind == "weights" and builder.variant.get_choice("divisor") != "n":
        remove_rules(builder, "var_x")  # n − 1 has no meaning unless n counts observations
