"""What a topic declares about its quantities. Other layers read these fields, never a name's spelling."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal, TypeAlias

from handcalc.core.name_resolution import NameIndex, split_index
from handcalc.engine.domains import Domain
from handcalc.engine.functions import ValueType
from handcalc.engine.layout_nodes import LayoutNode
from handcalc.engine.rules import Rule, RuleTable

# Students round the members of one class alike. `primary` and `secondary` are the coefficients of a fitted
# model and `derived` is made from them; each is often rounded to a precision of its own.
RoundingClass: TypeAlias = Literal[
    "exact", "cell", "total", "step", "primary", "secondary", "derived", "lookup"
]
# No question asks for an `internal` quantity by name, nor for an `intermediate` one that leads to another.
Role: TypeAlias = Literal["result", "intermediate", "internal", "p-value", "critical-value"]
Tail: TypeAlias = Literal["two", "greater", "less"]


@dataclass(frozen=True)
class QuantitySpec:
    name: str
    symbol: LayoutNode | None = None  # without one, the formula of its first rule is printed
    aliases: tuple[str, ...] = ()  # in the form that `normalize_name` gives
    value_type: ValueType = "scalar"
    domain: Domain = "real"
    rounding_class: RoundingClass = "step"
    role: Role = "result"
    accepts_percent: bool = False  # 87% means 0.87
    unit: str = field(default="", kw_only=True)  # a label, printed with its given value or result
    confused_with: tuple[str, ...] = ()  # quantities whose value students write in its place
    label_meanings: tuple[str, ...] = ()  # what its label stands for in a student's work, if not only itself


@dataclass(frozen=True)
class IntervalSpec:
    """The names of the parts of one interval. An asymmetric interval has no margin."""

    centre: str
    low: str
    high: str
    margin: str | None = None
    parameter: str | None = None  # the population value that it estimates
    level: Fraction | None = None  # None for the problem's first confidence level


@dataclass(frozen=True)
class HypothesisTestSpec:
    """The names of the parts of one test."""

    statistic: str
    p_value: str
    critical_value: str | None
    tail: Tail


@dataclass(frozen=True, eq=False)
class FormulaSheet:
    """The rules and quantities of one variant of a topic. It is hashed by identity, for the caches."""

    rules: RuleTable
    quantities: Mapping[str, QuantitySpec]  # also holds the names that are only printed, such as H₀
    tests: Sequence[HypothesisTestSpec] = ()
    intervals: Sequence[IntervalSpec] = ()
    messages: Mapping[str, str] = field(default_factory=dict)  # by key; they take precedence over shared ones
    topic_name: str = ""  # a user overrides `messages` in wording/<topic_name>.toml
    # Names by symbol, tried before case is dropped, so that M and m can be different quantities.
    exact_spellings: Mapping[str, str] = field(default_factory=dict, kw_only=True)

    def get_option_uses(self, rule: Rule) -> frozenset[str]:
        """Return the options that selected `rule` from several formulas."""
        return frozenset()

    def get_quantity(self, name: str) -> QuantitySpec:
        """Return the declaration of `name`, or of `prob` for an undeclared `prob[2]`, or a default."""
        return self.quantities.get(name) or self.quantities.get(split_index(name)[0]) or QuantitySpec(name)

    @cached_property
    def column_names(self) -> frozenset[str]:
        return frozenset(name for name, spec in self.quantities.items() if spec.value_type == "column")

    @cached_property
    def interval_by_part(self) -> dict[str, IntervalSpec]:
        """The interval of each limit and margin. Their symbols do not say which interval that is."""
        return {
            name: interval
            for interval in self.intervals
            for name in (interval.low, interval.high, interval.margin)
            if name
        }

    def build_name_index(self, names: Collection[str]) -> NameIndex:
        return NameIndex(
            {name: self.quantities[name].aliases if name in self.quantities else () for name in names},
            self.exact_spellings,
        )
