"""The solutions and worksheets of `describe`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from handcalc.core.blocks import Block, Lines, Part, Plots, Sentence, Space, Text
from handcalc.core.messages import join_texts
from handcalc.core.name_resolution import split_index
from handcalc.documents.answer_key import collect_step_values
from handcalc.documents.records import Note, Question, Section
from handcalc.documents.step_lines import build_relation
from handcalc.engine.columns import Column
from handcalc.engine.formula import parse_formula
from handcalc.engine.layout_nodes import build_row
from handcalc.engine.real import Real
from handcalc.engine.rounding import to_exact_formula
from handcalc.engine.steps import Step
from handcalc.inputs.numbers import format_number
from handcalc.topics.declarative.context import DeclaredContext
from handcalc.topics.descriptive import pictures, tables
from handcalc.topics.descriptive.class_rules import CLASS_SECTION
from handcalc.topics.descriptive.details import MAX_LISTED_OUTLIERS, MAX_MODES, Details
from handcalc.topics.descriptive.positions import Quantile, iter_quantiles

DRAWING_LINE_COUNT = 6


@dataclass(frozen=True)
class DescriptiveContext(DeclaredContext):
    @property
    def details(self) -> Details:
        details = self.model.variant.details
        return details if isinstance(details, Details) else Details()

    @property
    def list_separator(self) -> str:
        return "; " if self.style.decimal_comma else ", "

    @cached_property
    def _quantiles(self) -> dict[str, Quantile]:
        quantiles = iter_quantiles(self.details, self.model.variant.get_choice("quartiles"))
        return {quantile.name: quantile for quantile in quantiles}

    def get_column(self, name: str) -> Column:
        step = self.model.create_calculation().compute_step(name)
        assert step
        return step.column

    @cached_property
    def observed_values(self) -> dict[Fraction, Fraction]:
        """The frequency of each value that occurs."""
        values, totals = self.get_column("x"), Counter[int]()
        weights = Column([1] * len(values)) if self.details.kind == "raw" else self.get_column("freq")
        for value, weight in zip(values.numerators, weights.numerators, strict=True):
            totals[value] += weight
        return {
            Fraction(value, values.denominator): Fraction(total, weights.denominator)
            for value, total in (+totals).items()
        }

    @property
    def _has_outlier_test(self) -> bool:
        return self.details.kind in ("raw", "table") and {"fence_low", "fence_high"} <= self.steps.keys()

    @cached_property
    def outliers(self) -> list[Fraction]:
        if not self._has_outlier_test:
            return []
        low, high = (Fraction(*self.steps[n].number.to_integer_ratio()) for n in ("fence_low", "fence_high"))
        return sorted(value for value in self.observed_values if not low <= value <= high)

    def _format_text(self, key: str, **parameters: object) -> Text:
        return self.format_message(f"descriptive.{key}", **parameters)

    def describe_quantity(self, name: str) -> Text:
        if name in self._quantiles and (level := self._quantiles[name].level):
            is_irregular = level.denominator == 1 and level % 10 in (1, 2, 3) and level // 10 != 1
            key = f"percentile.{format_number(level % 10) if is_irregular else 'other'}"
            return self._format_text(key, level=to_exact_formula(level))
        return super().describe_quantity(name)

    def describe_problem(self) -> list[Text]:
        if self.result.requests or self.is_worksheet or self.details.kind in ("sums", "weights"):
            return super().describe_problem()
        return [self._format_text("task-with-unknown" if self.details.unknown else "task")]

    def build_data_blocks(self) -> Iterator[Block]:
        return tables.build_data_blocks(self)

    def list_source_columns(self, columns: Sequence[Step]) -> list[Step]:
        sources = {name: source for step in columns for name, source in step.inputs.items()}
        quantities = self.model.sheet.quantities
        return [
            sources[name] for name in quantities if name in sources and quantities[name].role != "internal"
        ]

    def has_total(self, column: Step) -> bool:
        return self.details.kind == "raw" or column.name in ("freq", "fx", "fxx", "fdx2")

    def list_answer_steps(self) -> list[Step]:
        steps = super().list_answer_steps()
        if "mode" in self.result.requested_names and "mode" in self.steps:
            index = steps.index(self.steps["mode"]) + 1
            modes = (step for name, step in self.steps.items() if split_index(name)[0] == "mode")
            steps[index:index] = [step for step in modes if step not in steps]
        return steps

    @property
    def _asks_for_mode(self) -> bool:
        is_asked = not self.result.requests or "mode" in self.result.requested_names
        return is_asked and self.details.kind in ("raw", "table", "classes")

    def _describe_modes(self) -> Text:
        details = self.details
        if details.classes:
            labels = [row.label for row in details.list_modal_classes()]
            key = "modal-classes" if len(labels) > 1 else "modal-class" if labels else "no-modal-class"
            return self._format_text(key, classes=self.messages.format_list(labels) if labels else ())
        if not 0 < details.mode_count <= MAX_MODES:
            return self._format_text(
                "many-modes" if details.mode_count else "no-mode", count=details.mode_count
            )
        return self._format_text(
            "modes" if details.mode_count > 1 else "mode",
            count=details.mode_count,
            frequency=to_exact_formula(max(self.observed_values.values())),
        )

    def _describe_outliers(self) -> Text:
        count = int(sum(self.observed_values[value] for value in self.outliers))
        if not 0 < len(self.outliers) <= MAX_LISTED_OUTLIERS:
            return self._format_text("many-outliers" if count else "no-outliers", count=count)
        phrases = [
            self._format_text(
                "repeated-value" if self.observed_values[value] > 1 else "value",
                value=self.format_amount(Real.from_number(value), "x"),
                count=int(self.observed_values[value]),
            )
            for value in self.outliers
        ]
        return self._format_text(
            "outliers" if count > 1 else "outlier", values=self.messages.format_list(phrases)
        )

    def build_answer_blocks(self) -> Iterator[Block]:
        yield from super().build_answer_blocks()
        if self._asks_for_mode and (self.details.classes or "mode" not in self.steps):
            yield Sentence(self._describe_modes())
        if self._has_outlier_test:
            yield Sentence(self._describe_outliers())
        if self.details.classes and self.steps:
            yield Sentence(self._format_text("estimates"))

    def list_notes(self) -> list[Note]:
        notes = super().list_notes()
        if self.details.kind == "weights" and not self.result.requests:
            return [*notes, Note("weights", self._format_text("weights"), "inline")]
        return notes

    def list_sections(self) -> list[Section]:
        sections = [
            replace(section, name=CLASS_SECTION, subject=section.name.partition(":")[2])
            if section.name.startswith(CLASS_SECTION)
            else section
            for section in super().list_sections()
        ]
        if self._asks_for_mode and "mode" not in self.steps and "mode" not in self.model.known:
            sections.append(Section("modal-class" if self.details.classes else "mode"))
        return sections

    def describe_section(self, section: Section) -> tuple[Text, Text]:
        if section.name == CLASS_SECTION:
            is_first = section == next(other for other in self.list_sections() if other.name == CLASS_SECTION)
            title = self._format_text("estimate-title", what=self.describe_quantity(section.subject))
            return title, self._format_text("interpolation") if is_first else ()
        if not section.steps:
            return self.format_message(f"steps.{section.name}.title"), self.format_message(
                f"steps.{section.name}.why"
            )
        return super().describe_section(section)

    def extend_section(self, section: Section, step_blocks: list[Block]) -> Iterator[Block]:
        if section.name == "unknown" and (equation := self.details.unknown):
            given = to_exact_formula(self.model.givens[equation.given_name].value)
            left, right = map(self.notation.lay_out_formula, (equation.left_side, given))
            what = self.describe_quantity(equation.given_name)
            yield Sentence(
                self._format_text(
                    "equation", what=what, equation=build_row(left, build_relation(True), right)
                )
            )
            yield from sorted(step_blocks, key=lambda block: not isinstance(block, Lines))
            return
        quantiles = [self._quantiles[step.name] for step in section.steps if step.name in self._quantiles]
        if quantiles and self.details.kind != "sums":
            first_name = next(
                name for name, step in self.steps.items() if name in self._quantiles and step.rule
            )
            if self.details.kind == "raw" and quantiles[0].name == first_name:
                yield from tables.build_ordered_tables(self)
            opening = self._format_text("position.count", count=to_exact_formula(self.details.count))
            sentences = [opening] if quantiles[0].name == first_name else []
            yield Sentence(join_texts([*sentences, *map(self._describe_position, quantiles)]))
        if section.name in ("mode", "modal-class", "class-mode"):
            yield Sentence(self._describe_modes())
        yield from step_blocks
        if section.name == "fences" and self._has_outlier_test:
            yield Sentence(self._describe_outliers())

    def _describe_position(self, quantile: Quantile) -> Text:
        details, lay_out = self.details, self.notation.lay_out_formula
        position = quantile.compute_position(details.count)
        parameters: dict[str, object] = {
            "count": to_exact_formula(details.count),
            "position": to_exact_formula(position),
        }
        parameters["what"] = self.describe_quantity(quantile.name)
        source, value, key = quantile.source, position, "formula"
        if details.classes:
            key, parameters["label"] = "class", details.find_class(position).label
        elif quantile.level and quantile.convention == "rounded-up":
            source, value = f"({format_number(quantile.level / 100)})*n", quantile.level / 100 * details.count
            key = "rounded-up" if value % 1 else "whole"
        elif quantile.name != "median" and quantile.convention in ("halves", "hinges"):
            key = quantile.name
            parameters["end"] = int(2 * position - (1 if key == "q1" else details.count))
        elif not 1 <= position <= details.count:
            key = "outside"
        parameters["formula"] = build_row(
            lay_out(parse_formula(source)), build_relation(True), lay_out(to_exact_formula(value))
        )
        return self._format_text(f"position.{key}", **parameters)

    @property
    def _has_pictures(self) -> bool:
        return not self.result.requests and self.details.kind in ("raw", "table", "classes")

    def extend_working(self, sections: Sequence[Section], parts: Sequence[Part]) -> Iterator[Block]:
        yield from parts
        if self._has_pictures:
            plots = Plots((pictures.sketch_box_plot(self), pictures.sketch_frequencies(self)))
            yield Part(str(len(parts) + 1), self._format_text("plot.title"), (), (plots,))
        elif self.details.kind == "weights" and not self.result.requests:
            yield Sentence(self._format_text("weights"), small=True)

    def list_questions(self) -> list[Question]:
        questions = [
            replace(question, writing_line_count=2 if not question.result_steps else 1)
            if question.sections and self._needs_sentence(question.sections[-1])
            else question
            for question in super().list_questions()
        ]
        if self._has_pictures:
            sketch = pictures.sketch_frequencies if self.details.classes else pictures.sketch_box_plot
            questions.append(
                Question(
                    self._format_text("plot.draw-histogram" if self.details.classes else "plot.draw-box"),
                    scaffold_blocks=[Space(DRAWING_LINE_COUNT, ruled=False)],
                    build_answer=lambda: [Plots((sketch(self),))],
                )
            )
        return questions

    def _needs_sentence(self, section: Section) -> bool:
        return not section.steps or (section.name == "fences" and self._has_outlier_test)

    def _get_section_message_key(self, section_name: str, part: str) -> str | None:
        if (section_name, part) == ("fences", "question") and not self._has_outlier_test:
            return None
        return super()._get_section_message_key(section_name, part)

    def collect_final_answers(self) -> dict[Text, Text]:
        """Without the modes, whose number would give each sheet a table of its own."""
        names = [step.name for step in self.list_answer_steps()]
        other_names = [name for name in names if split_index(name)[0] not in ("mode", "range", "var_x")]
        return collect_step_values(names if self.result.requests else other_names, self)
