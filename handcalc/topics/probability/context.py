"""The wording and the pictures that the probability topics share."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from handcalc.core.blocks import Block, Plot, Plots, Text
from handcalc.documents.records import Question, Section
from handcalc.documents.sketches import Bar, sketch_bars
from handcalc.engine.formula import NumberLiteral
from handcalc.topics.declarative.context import DeclaredContext
from handcalc.topics.probability.details import Details, get_details
from handcalc.topics.probability.events import Event, EventSpec, lay_out_number

EVENT_SECTION = "event"  # followed by the suffix of the event's quantities
MAX_TICK_COUNT = 13


@dataclass(frozen=True)
class ProbabilityContext(DeclaredContext):
    @property
    def details(self) -> Details:
        return get_details(self.model.variant)

    def get_section_event(self, section: Section) -> Event | None:
        events = {EVENT_SECTION + suffix: event for suffix, event in self.details.iter_indexed_events()}
        return events.get(section.name)

    def describe_quantity(self, name: str) -> Text:
        spec = self.model.sheet.get_quantity(name)
        if isinstance(spec, EventSpec):
            return self.format_message(
                "probability.event.probability", range=self._describe_event(spec.event)
            )
        key = f"quantities.{name}"  # z_low[2] may exist without z_low
        return (
            self.format_message(key) if key in self.model.sheet.messages else super().describe_quantity(name)
        )

    def _describe_event(self, event: Event) -> Text:
        low, high = event.low, event.high
        if low and event.has_one_value:
            key = "other-than" if event.is_outside else "exactly"
            return self.format_message(f"probability.event.{key}", value=lay_out_number(low.value))
        if low and high:
            sides = [Event(low, None), Event(None, high)]
            first, second = (
                self._describe_event(side.get_complement() if event.is_outside else side) for side in sides
            )
            key = "either" if event.is_outside else "both"
            return self.format_message(f"probability.event.{key}", first=first, second=second)
        (bound,) = event.bounds
        keys = ("more-than", "at-least") if low else ("less-than", "at-most")
        return self.format_message(
            f"probability.event.{keys[bound.is_included]}", value=lay_out_number(bound.value)
        )

    def describe_distribution(self) -> Text:
        return self.format_message("probability.distribution." + self.model.topic.name)

    def describe_setting(self) -> list[Text]:
        return [self.describe_distribution()]

    def describe_section(self, section: Section) -> tuple[Text, Text]:
        if self.get_section_event(section) is None:
            return super().describe_section(section)
        name = "prob" + section.name.removeprefix(EVENT_SECTION)
        title = self.format_message("probability.find", what=self.notation.lay_out_formula(name))
        rule = self.steps[name].rule if name in self.steps else None
        if rule and isinstance(rule.formula, NumberLiteral):
            return title, self.format_message(
                "probability.why." + ("certain" if rule.formula.value else "impossible")
            )
        return title, self.format_message(f"steps.{section.name}.why")

    def extend_section(self, section: Section, step_blocks: list[Block]) -> Iterator[Block]:
        yield from super().extend_section(section, step_blocks)
        if plot := self.sketch_section(section):
            yield Plots((plot,))

    def list_questions(self) -> list[Question]:
        """A question about an event asks for its probability alone; the rest is working."""
        questions = []
        for question in super().list_questions():
            steps = [step for step in question.result_steps if step.name.partition("[")[0] == "prob"]
            if steps and not self.result.requests:
                text = self.format_message("worksheet.ask.find", wanted=self.describe_quantity(steps[0].name))
                question = replace(question, text=text)
            questions.append(question)
        return questions

    def collect_final_answers(self) -> dict[Text, Text]:
        """Use headers without numbers, so that the sheets of a pack share one table."""
        answers, lay_out = super().collect_final_answers(), self.notation.lay_out_formula
        headers: dict[Text, Text] = {
            (lay_out(name),): self.format_message(f"probability.header.{name}")
            for name in ("prob", "percentile")
            if name in self.steps and f"{name}[2]" not in self.steps
        }
        return {headers.get(header, header): value for header, value in answers.items()}

    def format_axis_label(self) -> Text:
        name, variable = self.model.labels["x"].name, self.notation.lay_out_formula("variable")
        return self.append_unit((name, ", ", variable) if name else (variable,), "x")

    @abstractmethod
    def sketch_section(self, section: Section) -> Plot | None: ...


@dataclass(frozen=True)
class DiscreteContext(ProbabilityContext):
    @abstractmethod
    def list_bar_heights(self, event: Event | None) -> list[tuple[Fraction, float]]:
        """Return the outcomes to draw, in ascending order, with their probabilities."""

    def sketch_section(self, section: Section) -> Plot | None:
        event = self.get_section_event(section)
        is_last = section.name == self.list_sections()[-1].name
        if event is None and (self.details.events or not is_last):
            return None
        heights = self.list_bar_heights(event)
        if not heights:
            return None
        outcomes = [outcome for outcome, _ in heights]
        gaps = [right - left for left, right in pairwise(outcomes)]
        half_width = 0.4 * float(min(gaps, default=1))
        bars = [
            Bar(float(x) - half_width, float(x) + half_width, height, bool(event and event.contains_value(x)))
            for x, height in heights
        ]
        tick_step = -(-len(outcomes) // MAX_TICK_COUNT)
        ticks = tuple((float(x), (lay_out_number(x),)) for x in outcomes[::tick_step])
        key = "bars" if event is None else "shaded-bars" if any(bar.is_shaded for bar in bars) else "no-bars"
        y_label, caption = (self.format_message(f"probability.caption.{name}") for name in ("axis", key))
        return sketch_bars(bars, ticks, self.format_axis_label(), y_label, caption)
