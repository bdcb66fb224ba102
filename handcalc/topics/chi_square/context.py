"""What the pages of the χ² tests add: tables of counts, the condition and the bar charts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from handcalc.core.blocks import Block, Plot, Plots, Sentence, Table, Text
from handcalc.documents import sketches
from handcalc.documents.records import Note, Question, Section
from handcalc.documents.step_lines import build_relation
from handcalc.documents.tables import lay_out_cells, split_evenly
from handcalc.documents.worksheet import build_blank
from handcalc.engine.layout_nodes import LayoutNode, Number, build_row
from handcalc.engine.real import Real
from handcalc.engine.rounding import to_exact_formula
from handcalc.engine.steps import Step
from handcalc.topics.chi_square.expected_values import ExpectedValues, parse_expected_values
from handcalc.topics.chi_square.labels import get_shape, list_categories, list_row_names, split_rows
from handcalc.topics.chi_square.statistic import EXPECTED_SECTION, STATISTIC_SECTION, TOTALS_SECTION
from handcalc.topics.declarative.context import DeclaredContext

MIN_EXPECTED_COUNT = Real.from_number(5)
MAX_TABLE_COLUMNS = 8
MAX_CHART_CATEGORIES, MAX_CHART_COUNT = 12, 4
MAX_AXIS_CHARACTERS = 64  # of all the names under a chart as wide as the page


class CountsContext(DeclaredContext):
    def describe_cells(self, name: str, row_numbers: Sequence[int]) -> Text:
        labels = self.messages.format_list(f"“{self.model.row_labels[row - 1]}”" for row in row_numbers)
        return self.format_message(
            "counts.cell-question", what=(self.notation.lay_out_formula(name),), labels=labels
        )

    def _lay_out_column(self, step: Step) -> list[LayoutNode]:
        return lay_out_cells(step, range(len(step.column)), self)

    def _build_chart(self, cell_indexes: Sequence[int], caption: Text, chart_count: int = 1) -> Plot:
        observed, expected = (self.result.calculation.steps[name].column for name in ("x", "expected"))
        names = list_categories(self.model.problem)
        max_length = max(3, MAX_AXIS_CHARACTERS // min(chart_count, 2) // len(names))
        labels = [(name if len(name) <= max_length else f"{name[: max_length - 1]}…",) for name in names]
        pairs = [(float(expected[index]), float(observed[index])) for index in cell_indexes]
        legend = self.format_message("counts.expected"), self.format_message("counts.observed")
        max_height = float(max(observed.find_max(), expected.find_max()))
        return sketches.sketch_paired_bars(
            labels, pairs, max_height, self.format_message("counts.count"), caption, legend
        )

    def _build_charts(self) -> Iterator[Plots]:
        problem = self.model.problem
        row_count, width = get_shape(problem)
        if width > MAX_CHART_CATEGORIES or row_count > MAX_CHART_COUNT:
            return
        if row_count == 1:
            yield Plots((self._build_chart(range(width), self.format_message("counts.picture")),))
            return
        rows = zip(split_rows(range(row_count * width), problem), list_row_names(problem), strict=True)
        charts = [
            self._build_chart(indexes, self.format_message("counts.row-picture", label=name), row_count)
            for indexes, name in rows
        ]
        yield from (Plots(tuple(charts[start : start + 2])) for start in range(0, row_count, 2))

    def extend_section(self, section: Section, step_blocks: list[Block]) -> Iterator[Block]:
        yield from super().extend_section(section, step_blocks)
        if section.name == STATISTIC_SECTION and any(step.name == "chi2" for step in section.steps):
            if self.result.calculation.steps["expected"].column.find_min() >= MIN_EXPECTED_COUNT:
                yield Sentence(self.format_message("counts.condition"))
            yield from self._build_charts()

    def list_interpretations(self) -> list[Text]:
        """Name the cell that contributes most to a significant result, unless several tie."""
        if "p" not in self.steps or "contribution" not in self.steps:
            return []
        contributions = self.steps["contribution"].column
        indexes = [index for index, value in enumerate(contributions) if value == contributions.find_max()]
        if len(indexes) > 1 or self.steps["p"].number >= Real.from_number(self.model.problem.alpha):
            return []
        side = "above" if self.steps["difference"].column[indexes[0]].sign > 0 else "below"
        return [self.format_message(f"counts.largest-{side}", label=self.model.row_labels[indexes[0]])]


class GoodnessOfFitContext(CountsContext):
    @cached_property
    def _expected(self) -> ExpectedValues | None:
        problem = self.model.problem
        return parse_expected_values(problem, problem.data.variables[0].numerators) if problem.data else None

    def format_message(self, key: str, /, **parameters: object) -> Text:
        equal_keys = {
            "topic.hypotheses": "counts.equal-hypotheses",
            "topic.alternative": "counts.equal-claim",
        }
        if key in equal_keys and self._expected and self._expected.form == "equal":
            key = equal_keys[key]
        return super().format_message(key, **parameters)

    def build_data_blocks(self) -> Iterator[Block]:
        if self._expected is None:
            return
        steps, form = self.result.calculation.steps, self._expected.form
        rows = {self.format_message("counts.observed"): self._lay_out_column(steps["x"])}
        if form != "equal":
            rows[self.format_message(f"counts.claimed.{form}")] = self._lay_out_column(steps[form])
        name, labels = self.model.labels["x"].name, self.model.row_labels
        corner = (name[:1].upper() + name[1:],) if name else self.format_message("counts.category")
        for indexes in split_evenly(range(len(labels)), MAX_TABLE_COLUMNS):
            # As formulas, so that counts and proportions are not aligned on the decimal separator.
            body = ((title, *((build_row(cells[i]),) for i in indexes)) for title, cells in rows.items())
            yield Table((corner, *((labels[index],) for index in indexes)), tuple(body))

    def list_notes(self) -> list[Note]:
        if not (self._expected and self._expected.note_key):
            return super().list_notes()
        text = self.format_message(f"counts.{self._expected.note_key}")
        return [*super().list_notes(), Note("expected-values", text, "remark")]


class IndependenceContext(CountsContext):
    @cached_property
    def default_parameters(self) -> dict[str, object]:
        first, second = self.model.problem.options.get("by_name"), self.model.labels["x"].name
        key = "counts.variables" if first and second else "counts.unnamed-variables"
        return {"variables": self.messages.format_message(key, first=first or "", second=second)}

    def _build_two_way_table(self, step: Step, has_totals: bool = False, is_blank: bool = False) -> Table:
        problem, total = self.model.problem, self.format_message("solution.table.total")
        name = problem.options.get("by_name", "")
        header: list[Text] = [(name[:1].upper() + name[1:],), *((c,) for c in list_categories(problem))]
        rows: list[tuple[Text, ...]] = [
            ((label,), *((cell,) for cell in cells))
            for label, cells in zip(
                list_row_names(problem), split_rows(self._lay_out_column(step), problem), strict=True
            )
        ]
        if not has_totals:
            return Table(tuple(header), tuple(rows))

        def format_total(name: str) -> Text:
            total_step = self.steps[name]
            return (build_blank(total_step, self) if is_blank else Number(total_step.display_value),)

        column_totals = (format_total(f"column{number}") for number in range(1, len(header)))
        return Table(
            (*header, total),
            tuple((*row, format_total(f"row{number}")) for number, row in enumerate(rows, 1)),
            (total, *column_totals, format_total("n")),
        )

    def build_data_blocks(self) -> Iterator[Block]:
        if self.model.problem.data:
            yield self._build_two_way_table(self.result.calculation.steps["x"])

    def extend_section(self, section: Section, step_blocks: list[Block]) -> Iterator[Block]:
        if section.name == TOTALS_SECTION and "expected" in self.steps:
            step_blocks = [self._build_two_way_table(self.result.calculation.steps["x"], has_totals=True)]
        elif section.name == EXPECTED_SECTION:
            step = self.steps["expected"]
            step_blocks = [self._build_first_cell_sentence(step), self._build_two_way_table(step)]
        return super().extend_section(section, step_blocks)

    def _build_first_cell_sentence(self, step: Step) -> Sentence:
        assert step.rule
        cell, lay_out = step.get_cell_step(0), self.notation.lay_out_formula
        totals = {f"_{name}": to_exact_formula(self.steps[name].number) for name in ("row1", "column1", "n")}
        line = build_row(
            *(lay_out(step.name), build_relation(True), lay_out(step.rule.formula), build_relation(True)),
            self.messages.lay_out_math("_row1*_column1/_n", **totals),
            *self.lay_out_relation_and_value(cell),
        )
        return Sentence(self.format_message("counts.first-cell", line=line))

    def get_question_name(self, section: Section) -> str:
        return EXPECTED_SECTION if section.name == STATISTIC_SECTION else section.name

    def list_preliminary_names(self) -> set[str]:
        return set()

    def list_questions(self) -> list[Question]:
        questions = super().list_questions()
        if "expected" in self.steps:
            table = self._build_two_way_table(
                self.result.calculation.steps["x"], has_totals=True, is_blank=True
            )
            questions[0] = replace(questions[0], build_blanks=lambda _: [table])
        return questions
