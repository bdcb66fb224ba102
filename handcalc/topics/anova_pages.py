"""The pages of one-way analysis of variance, with all the groups side by side in each step."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import median

from handcalc.core.blocks import Block, Lines, Plots, Sentence, Space, Table, Text
from handcalc.documents import sketches
from handcalc.documents.problem_statement import to_given_digits
from handcalc.documents.records import Question, Section
from handcalc.documents.step_lines import lay_out_step, lay_out_step_formula
from handcalc.documents.tables import HEAD_ROW_COUNT, lay_out_cells, list_printed_rows, split_evenly
from handcalc.documents.worksheet import build_blank, lay_out_answer_box
from handcalc.documents.worksheet_tables import build_blank_cell
from handcalc.engine.columns import Column
from handcalc.engine.layout_nodes import Number
from handcalc.engine.real import Real
from handcalc.engine.steps import Step
from handcalc.topics.declarative.context import DeclaredContext

MEANS_SECTION, SQUARES_SECTION, TABLE_QUESTION = "means", "group-squares", "anova-table"
MERGED_SECTIONS = {"group-means": MEANS_SECTION, "grand-mean": MEANS_SECTION, "group-spread": SQUARES_SECTION}
MAX_GROUPS_PER_TABLE, MAX_BOX_COUNT, MIN_BOX_SAMPLE_SIZE = 4, 8, 4
BLANK_TABLE_WIDTH = 4  # F and p belong to the question on the test


class AnovaContext(DeclaredContext):
    @property
    def _group_numbers(self) -> range:
        return range(1, self.model.variant.group_count + 1)

    def _format_group_name(self, number: int) -> Text:
        return (self.model.labels[f"x{number}"].name or str(number),)

    def _build_group_table(self, stems: Sequence[str], cells: dict[str, Text]) -> Table:
        """Return a row for each group, and a column for each of `stems`, such as "mean" for mean1, mean2…"""
        header = []
        for stem in ("name", *stems):
            text = self.format_message(f"topic.group-column.{stem}")
            header.append(self.append_unit(text, "x") if stem in ("sum", "mean", "sd") else text)
        rows = (
            (self._format_group_name(number), *(cells[f"{stem}{number}"] for stem in stems))
            for number in self._group_numbers
        )
        return Table(tuple(header), tuple(rows))

    def build_givens_table(self) -> Table | None:
        givens = self.model.givens
        stems = [stem for stem in ("n", "mean", "sd", "var") if f"{stem}1" in givens]
        digits = {name: to_given_digits(given) for name, given in givens.items()}
        cells: dict[str, Text] = {
            name: (Number(value),) for name, value in digits.items() if value is not None
        }
        grid_names = {f"{stem}{number}" for stem in stems for number in self._group_numbers}
        return self._build_group_table(stems, cells) if grid_names == set(cells) == set(givens) else None

    def list_sections(self) -> list[Section]:
        sections = super().list_sections()
        has_column_request = any(
            name in self.model.sheet.column_names for name in self.result.requested_names
        )
        if has_column_request or not all(
            f"dxx{number}" in self.steps for number in self._group_numbers or [1]
        ):
            return sections
        steps_by_name: dict[str, list[Step]] = {}
        for section in sections:
            steps_by_name.setdefault(MERGED_SECTIONS.get(section.name, section.name), []).extend(
                section.steps
            )
        return [Section(name, steps) for name, steps in steps_by_name.items()]

    def build_section_tables(self, section: Section) -> list[Block] | None:
        return list(self._build_squares_tables()) if section.name == SQUARES_SECTION else None

    def _build_squares_tables(self, is_blank: bool = False, is_guided: bool = False) -> Iterator[Block]:
        """Yield each group's values beside their squared deviations."""
        row_count, is_rounded = len(self.model.problem.data or ()), False
        row_indexes = list_printed_rows(self, row_count)
        for numbers in split_evenly(self._group_numbers, MAX_GROUPS_PER_TABLE):
            header: list[Text] = []
            columns: list[list[Text]] = []
            totals: list[Text] = []
            for number in numbers:
                data, squares = self.result.calculation.steps[f"x{number}"], self.steps[f"dxx{number}"]
                total = self.steps.get(f"ss{number}")
                indexes = [index for index in row_indexes if index < len(data.column)]
                digits = squares.round_cells_for_display(squares.column.select_rows(indexes))
                cells: list[Text] = [(Number(value),) for value in digits]
                is_rounded |= any(
                    Real.from_number(d) != squares.column[i] for d, i in zip(digits, indexes, strict=True)
                )
                if is_blank:
                    start = int(is_guided)
                    cells[start:] = [
                        build_blank_cell(squares.name, index + 1, self) for index in indexes[start:]
                    ]
                padding: list[Text] = [()] * (len(row_indexes) - len(indexes))
                header += [
                    self.format_variable_label(data.name),
                    (self.notation.lay_out_formula(squares.name),),
                ]
                columns += [
                    [*((cell,) for cell in lay_out_cells(data, indexes, self)), *padding],
                    cells + padding,
                ]
                totals += [
                    (self.notation.lay_out_formula(f"ss{number}"),),
                    self._format_cell(total, is_blank),
                ]
            rows: list[tuple[Text, ...] | None] = list(zip(*columns, strict=True))
            if len(row_indexes) < row_count:
                rows.insert(HEAD_ROW_COUNT, None)
            yield Table(tuple(header), tuple(rows), tuple(totals))
        if len(row_indexes) < row_count:
            text = self.format_message("solution.table.cut", printed=len(row_indexes), count=row_count)
            yield Sentence(text, small=True)
        if is_rounded and not is_blank:
            yield Sentence(self.format_message("solution.table.rounded"), small=True)

    def _format_cell(self, step: Step | None, is_blank: bool) -> Text:
        if step is None:
            return ()
        return (build_blank(step, self) if is_blank and step.rule else Number(step.display_value),)

    def extend_section(self, section: Section, step_blocks: list[Block]) -> Iterator[Block]:
        if section.name == MEANS_SECTION:
            steps_by_group: dict[int, list[Step]] = {}
            for step in section.steps:
                steps_by_group.setdefault(self.model.sheet.group_numbers.get(step.name, 0), []).append(step)
            step_blocks = [
                Lines(tuple(lay_out_step(step, self.notation) for step in steps))
                for steps in steps_by_group.values()
            ]
            step_blocks += self._build_box_plots()
        elif section.name == SQUARES_SECTION:  # the table's totals are the sums of squares
            steps = [s for s in section.steps if s.rule and not s.rule.source.startswith("total(")]
            lines = tuple(lay_out_step(s, self.notation) for s in steps if not isinstance(s.value, Column))
            step_blocks = [*self._build_squares_tables(), *([Lines(lines)] if lines else [])]
        return super().extend_section(section, step_blocks)

    def _build_box_plots(self) -> Iterator[Plots]:
        boxes = []
        for number in self._group_numbers:
            values = sorted(self.result.calculation.steps[f"x{number}"].column.to_floats())
            if len(values) < MIN_BOX_SAMPLE_SIZE or number > MAX_BOX_COUNT:
                return
            half = len(values) // 2
            quartiles = median(values[:half]), median(values), median(values[-half:])
            label = self.format_variable_name(f"x{number}")
            boxes.append(sketches.BoxSummary(label, values[0], *quartiles, values[-1]))
        caption = self.format_message("topic.box-plots")
        yield Plots((sketches.sketch_box_plots(boxes, self.format_variable_label("x"), caption),))

    def get_question_name(self, section: Section) -> str:
        is_in_table = section.name in ("sums-of-squares", "mean-squares")
        is_whole_table = not self.result.requests and "grand_mean" in self.steps
        return TABLE_QUESTION if is_in_table and is_whole_table else section.name

    def list_questions(self) -> list[Question]:
        builders = {
            MEANS_SECTION: self._build_blank_means,
            SQUARES_SECTION: self._build_blank_squares,
            TABLE_QUESTION: self._build_blank_anova_table,
        }
        questions = []
        for question in super().list_questions():
            names = {self.get_question_name(section) for section in question.sections}
            if len(names) == 1 and (builder := builders.get(names.pop())):
                steps = [step for section in question.sections for step in section.steps]
                question = replace(question, build_blanks=partial(builder, steps))
            questions.append(question)
        return questions

    def _build_boxes(self, steps: Sequence[Step], is_guided: bool) -> Iterator[Block]:
        if steps:
            yield Lines(tuple(lay_out_answer_box(step, self, is_guided) for step in steps))

    def _build_blank_means(self, steps: Sequence[Step], is_guided: bool) -> Iterator[Block]:
        group_steps = [step for step in steps if step.name in self.model.sheet.group_numbers]
        cells = {step.name: self._format_cell(step, is_blank=True) for step in group_steps}
        yield self._build_group_table(("n", "sum", "mean"), cells)
        yield from self._build_boxes([step for step in steps if step not in group_steps], is_guided)

    def _build_blank_squares(self, steps: Sequence[Step], is_guided: bool) -> Iterator[Block]:
        yield from self._build_squares_tables(is_blank=True, is_guided=is_guided)
        total_names = {f"ss{number}" for number in self._group_numbers}
        scalars = [step for step in steps if isinstance(step.value, Real) and step.name not in total_names]
        yield from self._build_boxes(scalars, is_guided)

    def _build_blank_anova_table(self, steps: Sequence[Step], is_guided: bool) -> Iterator[Block]:
        (table,) = self.document["table"]
        rows = [row[:BLANK_TABLE_WIDTH] for row in table["rows"]]
        cell_steps = [step for step in steps if any(step.name in row for row in rows)]
        yield from self._build_boxes([step for step in steps if step not in cell_steps], is_guided)
        if is_guided:
            yield Lines(tuple(lay_out_step_formula(step, self.notation) for step in cell_steps))
        yield Space(2, ruled=False)
        yield Table(
            tuple((heading,) for heading in table["header"][:BLANK_TABLE_WIDTH]),
            tuple(
                ((label,), *(self._format_cell(self.steps.get(name), is_blank=True) for name in names))
                for label, *names in rows
            ),
        )
