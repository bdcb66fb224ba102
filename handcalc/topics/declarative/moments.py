"""The size, mean, variance and standard deviation of a column, for every topic that needs them."""

from dataclasses import dataclass
from typing import Any

from handcalc.engine.rules import ErrorVariant
from handcalc.topics.declarative.sheet_builder import SheetBuilder, get_shared_text


def add_moments(builder: SheetBuilder, input_name: str, column_description: str | None = None) -> None:
    """Declare n, mean_x, sd_x… for a column x, or n1, mean1, sd1, n2… for its groups.

    A computed column has no label, so it needs a `column_description`.
    """
    if builder.quantities[input_name].role == "internal":
        samples = [_Sample(builder, input_name, str(n)) for n in range(1, builder.variant.group_count + 1)]
    else:
        samples = [_Sample(builder, input_name, "", column_description)]
    for sample in samples:
        sample.add_mean()
    for sample in samples:
        sample.add_sum_of_squares()
        sample.add_standard_deviation()
        builder.summary_names += [sample.n, sample.get_name("mean"), sample.get_name("sd")]


@dataclass(frozen=True)
class _Sample:
    builder: SheetBuilder
    letter: str
    group: str  # its number; empty for a single sample
    column_description: str | None = None

    @property
    def unit(self) -> str:
        return self.builder.unit_sources.get(self.letter, self.letter)

    @property
    def column(self) -> str:
        return self.letter + self.group

    @property
    def n(self) -> str:
        return f"n{self.group}"

    @property
    def ss(self) -> str:
        return f"ss{self.group}" if self.group else f"s{self.letter}{self.letter}"

    @property
    def spread_section(self) -> str:
        return "group-spread" if self.group else "sample-spread"

    def get_name(self, stem: str) -> str:
        return stem + (self.group or f"_{self.letter}")

    def declare(self, name: str, symbol: str | None, key: str, stems: str = "", **fields: Any) -> None:
        """In `symbol`, _# stands for the group's subscript. Each of `stems` gives several aliases."""
        text = (self.group and get_shared_text(f"group-moments.{key}")) or get_shared_text(f"moments.{key}")
        endings = (
            (self.group, self.column, f"ofgroup{self.group}")
            if self.group
            else ("", self.letter, f"of{self.letter}")
        )
        aliases = [stem + ending for stem in stems.split() for ending in endings]
        subscripted = symbol and symbol.replace("_#", f"_{self.group}" if self.group else "")
        description = text.replace("{variable}", self.column_description or f"{{{self.column}}}")
        self.builder.add_quantity(
            name, subscripted, description, [*aliases, *fields.pop("aliases", ())], **fields
        )
        if self.group:
            self.builder.group_numbers[name] = int(self.group)

    def add_mean(self) -> None:
        n, total, mean = self.n, self.get_name("sum"), self.get_name("mean")
        self.declare(n, "n_#", "n", "n count size samplesize", domain="count", role="intermediate")
        self.declare(total, None, "sum", "sum total", role="intermediate")
        aliases = [f"{self.letter}bar{ending}" for ending in (self.group, self.column)]
        self.declare(
            mean,
            f"{self.letter}\u0304_#",
            "mean",
            "mean average samplemean",
            unit=self.unit,
            aliases=aliases,
        )
        section, add_rule = "group-means" if self.group else "sample-mean", self.builder.add_rule
        add_rule(n, f"count({self.column})", section, is_unrounded=True)
        add_rule(total, f"total({self.column})", section)
        add_rule(mean, f"{total}/{n}", section, [ErrorVariant("mean-over-n-1", f"{total}/({n} - 1)")])

    def add_sum_of_squares(self) -> None:
        column, total, mean, n = self.column, self.get_name("sum"), self.get_name("mean"), self.n
        deviations, squares = f"d{column}", f"d{self.letter}{column}" if self.group else f"d{column}2"
        raw_squares, section, add_rule = f"sum_{column}{column}", self.spread_section, self.builder.add_rule
        if self.builder.variant.has_data:
            difference = f"{column} - {self.letter}\u0304{self.group}"
            self.declare(deviations, None, "deviations", "deviation", aliases=[difference])
            self.declare(
                squares,
                None,
                "squares",
                "squareddeviation",
                aliases=[f"({difference})2"],
                domain="nonnegative",
            )
            add_rule(
                deviations,
                f"{column} - {mean}",
                section,
                # For a column of differences, this is the other order of subtraction.
                [] if self.column_description else [ErrorVariant("deviation-reversed", f"{mean} - {column}")],
            )
            signed_square = f"{deviations}*abs({deviations})"
            add_rule(squares, f"{deviations}^2", section, [ErrorVariant("negative-square", signed_square)])
            errors = [
                ErrorVariant("negative-square", f"total({signed_square})"),
                ErrorVariant("not-squared", f"total(abs({deviations}))"),
            ]
            add_rule(self.ss, f"total({squares})", section, errors)
        fields: dict[str, Any] = {"domain": "nonnegative", "role": "intermediate"}
        self.declare(raw_squares, None, "raw-squares", aliases=[f"sum{column}2"], **fields)
        self.declare(
            self.ss,
            "SS_#",
            "ss",
            "ss",
            aliases=[f"sum({column} - {self.letter}\u0304{self.group})2"],
            **fields,
        )
        add_rule(raw_squares, f"total({column}^2)", section, [ErrorVariant("square-of-sum", f"{total}^2")])
        errors = [
            ErrorVariant("no-division-by-n", f"{raw_squares} - {total}^2"),
            ErrorVariant("sum-not-squared", f"{raw_squares} - {total}/{n}"),
            ErrorVariant("raw-for-centred", raw_squares),
        ]
        add_rule(self.ss, f"{raw_squares} - {total}^2/{n}", section, errors)

    def add_standard_deviation(self) -> None:
        variance, sd = self.get_name("var"), self.get_name("sd")
        self.declare(variance, "s_#^2", "variance", "var variance samplevariance", domain="nonnegative")
        self.declare(sd, "s_#", "sd", "s sd stdev standarddeviation", unit=self.unit, domain="nonnegative")
        divisor, other_divisor = f"({self.n} - 1)", self.n
        if self.builder.variant.get_choice("divisor") == "n":
            divisor, other_divisor = other_divisor, divisor
        other_variance = f"{self.ss}/{other_divisor}"
        errors = [ErrorVariant("other-divisor", other_variance)]
        self.builder.add_rule(variance, f"{self.ss}/{divisor}", self.spread_section, errors, ["divisor"])
        errors = [ErrorVariant("no-root", variance), ErrorVariant("other-divisor", f"sqrt({other_variance})")]
        self.builder.add_rule(sd, f"sqrt({variance})", self.spread_section, errors)
