"""The wording and the shaded curves of the normal topic."""

import math
from dataclasses import dataclass
from fractions import Fraction

from handcalc.core.blocks import Plot, Text
from handcalc.core.name_resolution import list_index_suffixes
from handcalc.documents.records import Section
from handcalc.documents.sketches import create_normal_density, is_drawable, sketch_density
from handcalc.documents.step_lines import to_display_formula
from handcalc.engine.steps import Step
from handcalc.topics.declarative.variant import Variant
from handcalc.topics.probability.context import EVENT_SECTION, ProbabilityContext
from handcalc.topics.probability.events import lay_out_number

PERCENTILE_SECTION = "percentile"  # followed by the suffix of the percentile's quantities
MIN_TICK_DISTANCE = 0.8  # in standard deviations; nearer than this, the mean's label is left out


def is_about_mean(variant: Variant) -> bool:
    return not variant.given_names.isdisjoint({"n", "se"})


@dataclass(frozen=True)
class NormalContext(ProbabilityContext):
    @property
    def percentile_levels(self) -> dict[str, Fraction]:
        """By the name of the percentile, which is also that of its section."""
        levels = self.details.percentiles
        suffixes = list_index_suffixes(len(levels))
        return {PERCENTILE_SECTION + suffix: level for suffix, level in zip(suffixes, levels, strict=True)}

    def describe_distribution(self) -> Text:
        key = "sample-mean" if is_about_mean(self.model.variant) else "normal"
        return self.format_message(f"probability.distribution.{key}")

    def describe_quantity(self, name: str) -> Text:
        level = self.percentile_levels.get(name)
        if level is None:
            return super().describe_quantity(name)
        is_irregular = level.denominator == 1 and level % 10 in (1, 2, 3) and level // 10 != 1
        key = f"probability.percentile.ending-{level % 10 if is_irregular else 'other'}"
        return self.format_message(key, level=lay_out_number(level))

    def describe_section(self, section: Section) -> tuple[Text, Text]:
        if section.name in self.percentile_levels:
            is_given = section.name in self.model.givens
            key = "probability.find-z-of" if is_given else "probability.find"
            why_key = "probability.why.quantile" if is_given else "probability.why.percentile"
            return self.format_message(key, what=self.describe_quantity(section.name)), self.format_message(
                why_key
            )
        title, why = super().describe_section(section)
        suffix = section.name.removeprefix(EVENT_SECTION)
        if (event := self.get_section_event(section)) and f"prob{suffix}" in self.model.givens:
            title = self.format_message("probability.find-z-of", what=lay_out_number(event.bounds[0].value))
        return title, why

    def list_interpretations(self) -> list[Text]:
        key = "probability.percentile." + (
            "meaning-of-mean" if is_about_mean(self.model.variant) else "meaning"
        )
        return [
            self.format_message(
                key, level=lay_out_number(level), value=self.format_value(name, self.steps[name])
            )
            for name, level in self.percentile_levels.items()
            if name in self.steps and self.steps[name].rule
        ]

    def sketch_section(self, section: Section) -> Plot | None:
        """Draw on the z scale, with ticks in the variable's own units."""
        event, calculation = self.get_section_event(section), self.result.calculation.copy()
        if event:
            suffix = section.name.removeprefix(EVENT_SECTION)
            names = [f"x{end}{suffix}" for end in (("_low", "_high") if event.low and event.high else ("",))]
        elif section.name in self.percentile_levels or section.name == "z-score":
            names = ["x" if section.name == "z-score" else section.name]
        else:
            return None
        spread_name = "se" if is_about_mean(self.model.variant) else "sigma"
        steps = list(filter(None, map(calculation.compute_step, ["mu", spread_name, *names])))
        if len(steps) < len(names) + 2:
            return None
        mean, spread, *values = steps
        positions = [float((value.number - mean.number) / spread.number) for value in values]
        if event and event.is_outside:
            ranges = [(-math.inf, positions[0]), (positions[1], math.inf)]
        elif event and event.low:
            ranges = [(positions[0], positions[1] if event.high else math.inf)]
        else:
            ranges = [(-math.inf, positions[0])] if section.name != "z-score" else []
        density = create_normal_density()
        points = [point for point in zip(positions, values, strict=True) if is_drawable(density, point[0])]
        if len(points) < len(positions):
            key = "off-the-curve"
        else:
            key = "area" if event else "percentile" if ranges else "value"
        ticks = self._build_ticks(points, mean)
        caption = self.format_message(f"probability.caption.{key}")
        return sketch_density(
            density, ranges, self.format_axis_label(), caption, [("line", positions, ())], ticks
        )

    def _build_ticks(self, points: list[tuple[float, Step]], mean: Step) -> tuple[tuple[float, Text], ...]:
        if all(abs(position) >= MIN_TICK_DISTANCE for position, _ in points):
            points = sorted([*points, (0.0, mean)], key=lambda point: point[0])
        lay_out = self.notation.lay_out_formula
        return tuple((position, (lay_out(to_display_formula(step)),)) for position, step in points)
