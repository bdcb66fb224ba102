"""The rules of one-way analysis of variance that add up over the groups. anova.toml has the rest."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from handcalc.core.result import Result
from handcalc.engine.rules import ErrorVariant
from handcalc.topics.anova_pages import AnovaContext
from handcalc.topics.declarative.sheet_builder import SheetBuilder
from handcalc.topics.declarative.topic import DeclaredTopic


class AnovaTopic(DeclaredTopic):
    def create_context(self, result: Result, template_directory: Path | None = None) -> AnovaContext:
        return AnovaContext(result, template_directory)

    def extend_sheet(self, builder: SheetBuilder) -> None:
        # The table's mean squares are often rounded while the group means keep every digit.
        for name in "msb", "msw":
            builder.quantities[name] = replace(builder.quantities[name], rounding_class="derived")
        group_count = builder.variant.group_count
        if not group_count:  # only cells of the table are given
            return

        def add_up(term: str) -> str:
            return " + ".join(term.replace("#", str(number)) for number in range(1, group_count + 1))

        builder.constants["k"] = Fraction(group_count)
        builder.add_rule("n", add_up("n#"), "grand-mean", is_unrounded=True)
        unweighted = ErrorVariant("means-not-weighted", f"({add_up('mean#')})/k")
        weighted_sum = add_up("sum#" if builder.variant.has_data else "n#*mean#")
        builder.add_rule("grand_mean", f"({weighted_sum})/n", "grand-mean", [unweighted])
        errors = [ErrorVariant("sizes-left-out", add_up("(mean# - grand_mean)^2"))]
        builder.add_rule("ssb", add_up("n#*(mean# - grand_mean)^2"), "sums-of-squares", errors)
        errors = [ErrorVariant("variances-not-weighted", add_up("var#"))]
        if builder.variant.has_data:
            builder.add_rule("ssw", add_up("ss#"), "sums-of-squares", errors)
        errors = [
            ErrorVariant("wrong-df", add_up("n#*sd#^2")),
            ErrorVariant("not-squared", add_up("(n# - 1)*sd#")),
        ]
        builder.add_rule("ssw", add_up("(n# - 1)*sd#^2"), "sums-of-squares", errors)
        builder.add_rule("ssw", add_up("(n# - 1)*var#"), "sums-of-squares")
