"""The rules of the normal topic that depend on its events and percentiles. normal.toml has the rest."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from handcalc.core.name_resolution import list_index_suffixes
from handcalc.engine.calculation import Calculation
from handcalc.engine.domains import is_in_domain
from handcalc.engine.layout_nodes import Letter, ScriptNode
from handcalc.engine.real import Real
from handcalc.engine.rules import ErrorVariant
from handcalc.errors import InputError
from handcalc.inputs.model import ParsedNumber, Problem
from handcalc.inputs.percentiles import parse_percentiles
from handcalc.topics.declarative.model import DeclaredModel
from handcalc.topics.declarative.sheet_builder import SheetBuilder
from handcalc.topics.probability.context import EVENT_SECTION
from handcalc.topics.probability.details import (
    EVENT_OPTIONS,
    Details,
    add_event_quantity,
    add_variable,
    get_details,
)
from handcalc.topics.probability.event_parser import MEAN_LETTER
from handcalc.topics.probability.events import Event, lay_out_number
from handcalc.topics.probability.normal_context import PERCENTILE_SECTION, NormalContext, is_about_mean
from handcalc.topics.probability.topic import ProbabilityTopic

TAIL_Z, MAX_Z = Real.from_number(7, 2), Real.from_number(100)
STANDARD_GIVENS = {"mu": ParsedNumber(Fraction(0), None), "sigma": ParsedNumber(Fraction(1), None)}


class NormalTopic(ProbabilityTopic):
    is_discrete = False
    context_class = NormalContext

    def parse_details(self, problem: Problem) -> Details:
        details = super().parse_details(problem)
        if any(event.has_one_value for event in details.events):
            raise InputError(
                "--event names a single value, which has probability 0 under a normal distribution: "
                'give an interval, such as "69.5 < X < 70.5".',
                "event",
            )
        return replace(details, percentiles=parse_percentiles(problem.options))

    def build_model(self, problem: Problem) -> DeclaredModel:
        if not problem.givens and self.parse_details(problem).letter == "Z":
            problem = replace(problem, givens=STANDARD_GIVENS)
        return super().build_model(problem)

    def refine_details(self, details: Details, model: DeclaredModel) -> Details:
        calculation = model.create_calculation()
        if details.letter == MEAN_LETTER and not is_about_mean(model.variant):
            raise InputError("--event is about a sample’s mean: add its size, as --given n=25.", "given")
        if details.letter == "Z" and any(
            calculation.compute_number(name) != Real.from_number(given.value)
            for name, given in STANDARD_GIVENS.items()
        ):
            raise InputError("In --event, Z has mu = 0 and sigma = 1: write X, or give no figures.", "event")
        _validate_parameters(details, model, calculation)
        for name in filter(lambda name: name.startswith("z"), model.sheet.quantities):
            if (z := calculation.compute_number(name)) and abs(z) > MAX_Z:
                raise InputError(
                    f"{name} is {float(z):.4g}, and the limit is ±100: check mu and sigma.", "given"
                )
        tail_events = (
            event
            for suffix, event in details.iter_indexed_events()
            if (z := calculation.compute_number(f"z_low{suffix}")) and z > TAIL_Z
        )
        return replace(details, letter=details.letter[0], tail_events=frozenset(tail_events))

    def extend_sheet(self, builder: SheetBuilder) -> None:
        _NormalRuleBuilder(builder).add_rules()


def _validate_parameters(details: Details, model: DeclaredModel, calculation: Calculation) -> None:
    """Raise InputError unless the givens determine a mean and a positive spread."""
    for suffix, event in details.iter_indexed_events():
        if f"prob{suffix}" in model.givens and len(event.bounds) > 1:
            message = f"prob{suffix} can be given only for a one-sided --event: give the area of one tail."
            raise InputError(message, "given")
    has_question = details.events or details.percentiles or model.givens.keys() & {"x", "z"}
    if not has_question:
        if not (is_about_mean(model.variant) or model.problem.options.get("find")):
            raise InputError("Say what to find: add --event or --percentile, or give x or z.", "event")
        return
    for name in "mu", "se" if is_about_mean(model.variant) else "sigma":
        if not calculation.can_plan(name):
            message = "give mu and sigma, or a prob or percentile in place of each"
            raise InputError(f"Too few figures to find {name}: {message}.", "given")
        value = calculation.compute_number(name)
        if value is None or not is_in_domain(value, model.sheet.quantities[name].domain):
            raise InputError(f"No normal distribution has these figures: no {name} fits them.", "given")


class _NormalRuleBuilder:
    def __init__(self, builder: SheetBuilder) -> None:
        self.builder, self.details = builder, get_details(builder.variant)
        self.is_mean = is_about_mean(builder.variant)
        self.spread = "se" if self.is_mean else "sigma"
        self.given_names = builder.variant.given_names
        # Each value whose z is known without mu and sigma: the names of both.
        self.known_points: list[tuple[str, str]] = []

    def add_rules(self) -> None:
        builder, details = self.builder, self.details
        add_variable(builder, self.is_mean)
        for suffix, event in details.iter_indexed_events():
            if len(event.bounds) == 1:
                self._add_one_sided_event(suffix, event)
            else:
                self._add_two_sided_event(suffix, event)
        for suffix, level in zip(
            list_index_suffixes(len(details.percentiles)), details.percentiles, strict=True
        ):
            self._add_percentile(suffix, level)
        if not details.events and not details.percentiles:
            self._add_z_score("x", "z", "", "z-score")
            builder.default_targets += ["x", "z"] if self.given_names & {"x", "z"} else ["se"]
        if len(self.known_points) > 1 and "mu" not in self.given_names:
            (first_x, first_z), (second_x, second_z) = self.known_points[:2]
            source = f"({second_x} - {first_x})/({second_z} - {first_z})"
            builder.add_rule(self.spread, source, "two-points")
            for number, names in enumerate(self.known_points[:2], 1):
                self._add_subscripts(names, number)
        missing_names = [name for name in ("mu", "sigma") if name not in self.given_names]
        if self.given_names & {"variance", "se"} and "sigma" in missing_names:
            missing_names.remove("sigma")
        if self.known_points or self.given_names >= {"x", "z"}:
            builder.default_targets[:0] = reversed(missing_names)

    def _add_subscripts(self, names: tuple[str, str], number: int) -> None:
        for name in names:
            spec = self.builder.quantities[name]
            if isinstance(spec.symbol, Letter):
                symbol = ScriptNode(spec.symbol, lay_out_number(Fraction(number)))
                self.builder.quantities[name] = replace(spec, symbol=symbol)

    def _add_z_score(self, x: str, z: str, subscript: str, section: str, quantile: str = "") -> None:
        """`quantile` is the source of `z` where its area is given."""
        builder, has_event = self.builder, section != "z-score"
        x_symbol = "x\u0304" if self.is_mean else "x"
        x_description, z_description = (
            builder.get_message(f"probability.{key}") for key in ("value", "z-score")
        )
        builder.add_quantity(
            x, x_symbol + subscript, x_description, unit="x", role="internal" if has_event else "result"
        )
        aliases = ["z score", "z value", "standard score"]
        builder.add_quantity(z, f"z{subscript}", z_description, aliases)
        if quantile:
            builder.add_rule(
                z, quantile, section, [ErrorVariant("opposite-area", f"-{quantile}")], EVENT_OPTIONS
            )
            self.known_points.append((x, z))
        errors = [
            ErrorVariant("mean-minus-value", f"(mu - {x})/{self.spread}"),
            ErrorVariant("mean-not-subtracted", f"{x}/{self.spread}"),
            *(
                ErrorVariant(error_id, f"({x} - mu)/{spread}")
                for error_id, spread in self._iter_wrong_spreads()
            ),
        ]
        builder.add_rule(z, f"({x} - mu)/{self.spread}", section, errors, EVENT_OPTIONS if has_event else ())

    def _iter_wrong_spreads(self) -> Iterator[tuple[str, str]]:
        yield ("sd-for-se", "sigma") if self.is_mean else ("variance-for-sd", "sigma^2")

    def _set_explanation(self, section: str, key: str) -> None:
        self.builder.messages[f"steps.{section}.why"] = self.builder.get_message(f"probability.why.{key}")

    def _add_one_sided_event(self, suffix: str, event: Event) -> None:
        builder, section = self.builder, EVENT_SECTION + suffix
        x, z, prob, area = (name + suffix for name in ("x", "z", "prob", "area"))
        quantile = f"z_quantile({prob if event.high else f'1 - {prob}'})" if prob in self.given_names else ""
        self._add_z_score(x, z, "", section, quantile)
        builder.constants[x] = event.bounds[0].value
        below, above = f"z_below({z})", f"z_above({z})"
        routes = [(below, above)] if event.high else [(above, below), (f"1 - {area}", area)]
        uses_left_area = not event.high and "tables" in builder.variant.explicit_options
        if not quantile:
            add_event_quantity(builder, area, event.get_complement())
            builder.add_rule(area, above if event.high else below, section)
        add_event_quantity(builder, prob, event, is_result=True)
        for source, opposite in routes[:1] if quantile else routes[::-1] if uses_left_area else routes:
            errors = [
                ErrorVariant("opposite-area", opposite),
                ErrorVariant("area-from-mean", f"0.5 - z_above(abs({z}))"),
            ]
            builder.add_rule(prob, source, section, errors, EVENT_OPTIONS)
        self._set_explanation(
            section,
            "quantile" if quantile else "left-table" if uses_left_area else "left" if event.high else "right",
        )

    def _add_two_sided_event(self, suffix: str, event: Event) -> None:
        builder, section = self.builder, EVENT_SECTION + suffix
        is_in_tail = event in self.details.tail_events and not event.is_outside
        ends = list(zip(("low", "high"), event.bounds, strict=True))
        for number, (end, bound) in enumerate(ends, 1):
            self._add_z_score(f"x_{end}{suffix}", f"z_{end}{suffix}", f"_{number}", section)
            builder.constants[f"x_{end}{suffix}"] = bound.value
        for end, bound in ends:
            is_right = is_in_tail or (event.is_outside and end == "high")
            edge, z = bound._replace(is_included=False), f"z_{end}{suffix}"
            add_event_quantity(
                builder, f"area_{end}{suffix}", Event(edge, None) if is_right else Event(None, edge)
            )
            source, opposite = (
                f"z_{side}({z})" for side in (("above", "below") if is_right else ("below", "above"))
            )
            builder.add_rule(
                f"area_{end}{suffix}", source, section, [ErrorVariant("opposite-area", opposite)]
            )
        low, high = f"area_low{suffix}", f"area_high{suffix}"
        if event.is_outside:
            source, errors = f"{low} + {high}", []
        else:
            larger, smaller = (low, high) if is_in_tail else (high, low)
            source = f"{larger} - {smaller}"
            errors = [
                ErrorVariant("areas-added", f"{larger} + {smaller}"),
                ErrorVariant("one-area-only", larger),
            ]
        errors.append(ErrorVariant("opposite-event", f"1 - ({source})"))
        add_event_quantity(builder, f"prob{suffix}", event, is_result=True)
        builder.add_rule(f"prob{suffix}", source, section, errors, EVENT_OPTIONS)
        self._set_explanation(section, "outside" if event.is_outside else "between")

    def _add_percentile(self, suffix: str, level: Fraction) -> None:
        builder, section = self.builder, PERCENTILE_SECTION + suffix
        z = f"z_percentile{suffix}" if self.details.events else f"z{suffix}"
        name, area = f"percentile{suffix}", f"level{suffix}"
        builder.add_quantity(area, "p", role="internal")
        builder.constants[area] = level / 100
        builder.add_quantity(z, "z", builder.get_message("probability.z-score"), ["z score", "z value"])
        errors = [ErrorVariant("opposite-area", f"z_quantile(1 - {area})")]
        builder.add_rule(z, f"z_quantile({area})", section, errors, ["percentile"])
        builder.add_quantity(name, None, aliases=["x", "k", f"P{float(level):g}"], unit="x")
        symbol = ScriptNode(Letter("P"), lay_out_number(level))
        builder.quantities[name] = replace(builder.quantities[name], symbol=symbol)
        errors = [
            ErrorVariant("area-for-z", f"mu + {area}*{self.spread}"),
            ErrorVariant("mean-not-added", f"{z}*{self.spread}"),
            ErrorVariant("wrong-side-of-mean", f"mu - {z}*{self.spread}"),
            *(
                ErrorVariant(error_id, f"mu + {z}*{spread}")
                for error_id, spread in self._iter_wrong_spreads()
            ),
        ]
        builder.add_rule(name, f"mu + {z}*{self.spread}", section, errors, ["percentile"])
        builder.default_targets.append(name)
        if name in self.given_names:
            self.known_points.append((name, z))
