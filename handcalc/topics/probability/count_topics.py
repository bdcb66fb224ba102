"""The binomial and Poisson topics. Their files have the moments, the wording and the stories."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar

from handcalc.core.model import Model
from handcalc.engine.calculation import Calculation
from handcalc.engine.domains import is_in_domain
from handcalc.engine.evaluation import evaluate_formula
from handcalc.engine.formula import parse_formula
from handcalc.engine.real import Real
from handcalc.errors import InputError
from handcalc.inputs.numbers import format_number
from handcalc.topics.declarative.model import DeclaredModel
from handcalc.topics.declarative.sheet_builder import SheetBuilder
from handcalc.topics.probability.context import DiscreteContext
from handcalc.topics.probability.counts import CountFormulas, CountRuleBuilder
from handcalc.topics.probability.details import EVENT_OPTIONS, Details, add_variable, get_details
from handcalc.topics.probability.events import Event
from handcalc.topics.probability.topic import ProbabilityTopic

if TYPE_CHECKING:
    from handcalc.checking.hooks import CheckingHooks

MAX_BOUND = 1_000_000
TAIL_PROBABILITY = Real.from_number(1, 10_000)  # below this, 1 − P needs more digits than a table has
MAX_BAR_COUNT = 80
PLOT_SD_COUNT = 4  # on each side of the mean


@dataclass(frozen=True)
class CountContext(DiscreteContext):
    def list_bar_heights(self, event: Event | None) -> list[tuple[Fraction, float]]:
        topic, calculation = self.model.topic, self.model.create_calculation()
        assert isinstance(topic, CountTopic)
        mean, sd = (float(calculation.compute_number(name) or 0) for name in ("mu", "sigma"))
        reach = PLOT_SD_COUNT * sd + 1
        # The axis grows to show a bound, unless that would squeeze the distribution.
        bounds = (
            [bound.value for bound in event.bounds if abs(bound.value - mean) < 2 * reach] if event else []
        )
        first = max(0, math.ceil(min([mean - reach, *(float(bound) - 1 for bound in bounds)])))
        last = math.floor(max([mean + reach, *(float(bound) + 1 for bound in bounds)]))
        last = min(last, self.details.max_count or last)
        for name in topic.parameter_names:
            calculation.compute_step(name)
        return [
            (Fraction(count), float(topic.compute_sum(count, count, calculation)))
            for count in range(first, last + 1, (last - first) // MAX_BAR_COUNT + 1)
        ]


class CountTopic(ProbabilityTopic):
    context_class = CountContext
    formulas: ClassVar[CountFormulas]
    parameter_names: ClassVar[tuple[str, ...]]
    missing_parameter_message: ClassVar[str]
    # The parameter that P(X = 0) determines, with its source in terms of that probability.
    zero_inverse: ClassVar[tuple[str, str]]

    def compute_sum(self, first: int, last: int | None, calculation: Calculation) -> Real:
        total: Real = evaluate_formula(
            parse_formula(self.formulas.format_sum(first, last)), calculation.values
        )
        return total

    def extend_sheet(self, builder: SheetBuilder) -> None:
        add_variable(builder)
        CountRuleBuilder(builder, self.formulas).add_events()
        name, source = self.zero_inverse
        for suffix, event in get_details(builder.variant).iter_indexed_events():
            ranges, given_name = event.list_count_ranges(None), f"prob{suffix}"
            if given_name in builder.variant.given_names and ranges in ([(0, 0)], [(1, None)]):
                operand = given_name if ranges == [(0, 0)] else f"(1 - {given_name})"
                builder.add_rule(name, source.format(zero=operand), "from-zero", options=EVENT_OPTIONS)

    def create_checking_hooks(self, model: Model) -> CheckingHooks | None:
        from handcalc.topics.probability.checking_hooks import CountCheckingHooks

        assert isinstance(model, DeclaredModel)
        options = model.variant.explicit_options
        if "tables" in options:
            return None
        table_sheet = self.get_sheet(replace(model.variant, explicit_options=options | {"tables"}))
        return CountCheckingHooks(model, table_sheet)

    @abstractmethod
    def get_max_count(self, parameters: Mapping[str, Real]) -> int | None: ...

    def refine_details(self, details: Details, model: DeclaredModel) -> Details:
        for bound in (bound for event in details.events for bound in event.bounds):
            if abs(bound.value) > MAX_BOUND:
                message = (
                    f"--event has the bound {format_number(bound.value)}, and the limit is {MAX_BOUND:,}."
                )
                raise InputError(message, "event")
        calculation, parameters = model.create_calculation(), {}
        for name in self.parameter_names:
            value, domain = calculation.compute_number(name), model.sheet.quantities[name].domain
            if value is None and not calculation.can_plan(name):
                raise InputError(self.missing_parameter_message, "given")
            if value is None or not is_in_domain(value, domain):
                result = "has no value" if value is None else f"would be {float(value):.6g}"
                raise InputError(f"These figures fit no such distribution: {name} {result}.", "given")
            parameters[name] = value
        max_count = self.get_max_count(parameters)
        tail_events = (
            event
            for event in details.events
            if all(
                self.compute_sum(first, last, calculation) < TAIL_PROBABILITY
                for first, last in event.list_count_ranges(max_count)
            )
        )
        return replace(details, max_count=max_count, tail_events=frozenset(tail_events))


class BinomialTopic(CountTopic):
    formulas = CountFormulas(
        "comb(n, {k})*p^{k}*(1 - p)^(n - {k})",
        [
            ("ways-left-out", "p^{k}*(1 - p)^(n - {k})"),
            ("p-and-q-swapped", "comb(n, {k})*(1 - p)^{k}*p^(n - {k})"),
            ("failures-left-out", "comb(n, {k})*p^{k}"),
        ],
        lambda first, last: f"binomial_sum({first}, {'n' if last is None else last}, n, p)",
        max_term_count=10_000,
    )
    parameter_names = ("n", "p")
    missing_parameter_message = "Too few figures: give n and p, or any two of n, p, mu and variance."
    zero_inverse = ("p", "1 - {zero}^(1/n)")

    def get_max_count(self, parameters: Mapping[str, Real]) -> int:
        return parameters["n"].to_integer_ratio()[0]


class PoissonTopic(CountTopic):
    formulas = CountFormulas(
        "exp(-mu)*mu^{k}/factorial({k})",
        [("factorial-left-out", "exp(-mu)*mu^{k}"), ("exponent-sign-lost", "exp(mu)*mu^{k}/factorial({k})")],
        lambda first, last: (
            f"poisson_tail({first}, mu)" if last is None else f"poisson_sum({first}, {last}, mu)"
        ),
        max_term_count=1000,
    )
    parameter_names = ("mu",)
    missing_parameter_message = 'Too few figures: give mu, or prob with --event "X = 0" or "X >= 1".'
    zero_inverse = ("mu", "-ln({zero})")

    def get_max_count(self, parameters: Mapping[str, Real]) -> None:
        return None
