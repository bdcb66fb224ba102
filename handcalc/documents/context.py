"""What every document builder shares: the result, its messages, and the hooks by which a topic words it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

from handcalc.core.blocks import Block, Part, Style, Table, Text
from handcalc.core.messages import MessageCatalog
from handcalc.core.model import Model
from handcalc.core.name_resolution import split_index
from handcalc.core.notation import Notation
from handcalc.core.result import Result
from handcalc.documents.amounts import format_with_unit
from handcalc.documents.records import HeaderStyle, Note, Question, Section
from handcalc.documents.step_lines import build_relation, lay_out_exact_value, to_display_formula
from handcalc.engine.formula import Formula, NumberLiteral
from handcalc.engine.layout_nodes import LayoutNode, build_row
from handcalc.engine.real import Real
from handcalc.engine.rounding import to_exact_formula
from handcalc.engine.steps import Step


@dataclass(frozen=True)
class NamingContext:
    """Names quantities and variables, and formats their values. It is all that a report on work needs."""

    result: Result
    template_directory: Path | None = None

    @property
    def model(self) -> Model:
        return self.result.model

    @property
    def notation(self) -> Notation:
        return self.model.notation

    @property
    def steps(self) -> dict[str, Step]:
        return self.result.steps

    @property
    def style(self) -> Style:
        options = self.model.problem.options
        return Style(options["paper"], options["decimal_comma"], self.template_directory)

    @cached_property
    def messages(self) -> MessageCatalog:
        return MessageCatalog(self.notation, self.template_directory)

    @cached_property
    def default_parameters(self) -> dict[str, object]:
        """The placeholders that every message may use."""
        return {variable: self.format_variable_name(variable) for variable in self.model.labels}

    def format_message(self, key: str, /, **parameters: object) -> Text:
        return self.messages.format_message(key, **(self.default_parameters | parameters))

    def format_variable_name(self, variable: str) -> Text:
        """Return its name, or else its symbol."""
        return (self.model.labels[variable].name or self.notation.lay_out_formula(variable),)

    def format_variable_label(self, variable: str) -> Text:
        """Return the header of its data, such as "Mass, x (kg)"."""
        name, symbol = self.model.labels[variable].name, self.notation.lay_out_formula(variable)
        return self.append_unit((name, ", ", symbol) if name else (symbol,), variable)

    def append_unit(self, text: Text, variable: str) -> Text:
        unit = self.model.labels[variable].unit
        return (*text, f" ({unit})") if unit else text

    def describe_quantity(self, name: str) -> Text:
        """Return what it is in words, such as "the mean of Hours", or else its symbol."""
        base_name, _ = split_index(name)
        if self.messages.get_template(f"quantities.{base_name}") is None:
            return (self.notation.lay_out_formula(base_name),)
        return self.format_message(f"quantities.{base_name}")

    def describe_cells(self, name: str, row_numbers: Sequence[int]) -> Text:
        """Return a phrase such as "the residual in row 3"."""
        key = f"solution.cell.{name}"
        what = (
            self.format_message(key)
            if self.messages.get_template(key)
            else (self.notation.lay_out_formula(name),)
        )
        rows_key = "notes.rows" if len(row_numbers) > 1 else "notes.row"
        rows = self.format_message(rows_key, rows=self.messages.format_list(row_numbers))
        return self.format_message("solution.question.cell", what=what, rows=rows)

    def get_box_prefix(self, name: str) -> str:
        """Return words to print before a symbol that several quantities share."""
        return ""

    def lay_out_result(self, step: Step) -> LayoutNode:
        """Return a line such as x̄ ≈ 4.1875."""
        return build_row(self.notation.lay_out_formula(step.name), *self.lay_out_relation_and_value(step))

    def lay_out_relation_and_value(self, step: Step) -> tuple[LayoutNode, LayoutNode]:
        if exact_value := lay_out_exact_value(step, self.notation):
            return build_relation(True), exact_value
        relation = build_relation(step.is_unrounded or step.is_displayed_exactly)
        return relation, self.notation.lay_out_formula(to_display_formula(step))

    def format_amount(self, value: Step | Real | Decimal, variable: str, is_change: bool = False) -> Text:
        """Return `value` in the unit of `variable`."""
        return self.format_in_unit(value, self.model.labels[variable].unit, is_change)

    def format_in_unit(self, value: Step | Real | Decimal, unit: str, is_change: bool = False) -> Text:
        """Add "about" to a rounded step. A change is given without its sign."""
        is_exact = not isinstance(value, Step) or value.is_unrounded or value.is_displayed_exactly
        number: Formula
        if isinstance(value, Decimal):
            number = NumberLiteral(value)
        elif isinstance(value, Step) and not value.is_unrounded:
            number = NumberLiteral(value.display_value.copy_abs() if is_change else value.display_value)
        else:
            real = value.number if isinstance(value, Step) else value
            number = to_exact_formula(abs(real) if is_change else real)
        text = format_with_unit(number, unit, is_change, is_exact, self.messages)
        return text if is_exact else self.messages.format_message("solution.about", amount=text)


@dataclass(frozen=True)
class DocumentContext(NamingContext, ABC):
    """Adds the hooks of solutions and worksheets."""

    states_data: ClassVar[bool] = True  # False if the working of a solution always shows them

    # Solutions

    @abstractmethod
    def get_default_title(self) -> str: ...

    @abstractmethod
    def describe_problem(self) -> list[Text]:
        """Return the sentences that follow the story and say what the problem is."""

    @abstractmethod
    def build_answer_blocks(self) -> Iterable[Block]: ...

    @abstractmethod
    def list_sections(self) -> list[Section]: ...

    @abstractmethod
    def list_notes(self) -> Sequence[Note]: ...

    def build_partial_givens_table(self) -> tuple[Table, set[str]] | None:
        """Return the topic's own table of givens and the names in it. The other givens are listed."""
        return None

    def build_data_blocks(self) -> Iterable[Block] | None:
        """Return the data as the problem states them, or None for the usual table of numbered rows."""
        return None

    def build_opening_plots(self) -> Iterable[Block]:
        """Return the pictures of the data, which precede the answer."""
        return ()

    def describe_section(self, section: Section) -> tuple[Text, Text]:
        """Return its title and its lead."""
        return self.format_message(f"steps.{section.name}.title"), self.format_message(
            f"steps.{section.name}.why"
        )

    def extend_section(self, section: Section, step_blocks: list[Block]) -> Iterable[Block]:
        """Return all that the section holds, given its table and worked lines."""
        return step_blocks

    def extend_working(self, sections: Sequence[Section], parts: Sequence[Part]) -> Iterable[Block]:
        """Return all that stands under the heading of the working, given the part of each section."""
        return parts

    def list_interpretations(self) -> Sequence[Text]:
        """Return sentences on what the results mean."""
        return ()

    def build_json_fields(self) -> dict[str, Any]:
        return {}

    # Tables

    def build_section_tables(self, section: Section) -> list[Block] | None:
        """Return the tables of the columns of `section`, or None for one table with a row for each row."""
        return None

    def build_givens_table(self) -> Table | None:
        """Return the summary figures, or None for a table with a row for each."""
        return None

    def list_source_columns(self, columns: Sequence[Step]) -> list[Step]:
        """Return the columns to print before `columns`, which are computed from them."""
        sources = {name: source for step in columns for name, source in step.inputs.items()}
        return [sources[name] for name in dict.fromkeys([*self.model.labels, *self.steps]) if name in sources]

    def has_total(self, column: Step) -> bool:
        """Return False if the sum of `column` would mislead, as that of x does beside frequencies."""
        return True

    def get_header_style(self, name: str) -> HeaderStyle:
        return "guided"

    def build_comment_column(
        self, column: Step, row_indexes: Sequence[int]
    ) -> tuple[Text, list[Text]] | None:
        """Return the header and cells of a column of words about `column`."""
        return None

    # Worksheets

    @abstractmethod
    def list_questions(self) -> list[Question]: ...

    @abstractmethod
    def collect_final_answers(self) -> dict[Text, Text]:
        """Return the entries of a pack's table of answers, by column header."""

    def get_worksheet_view(self) -> Self:
        """Return the context from which a worksheet states the problem."""
        return self

    def list_instructions(self) -> list[Text]:
        """Return the sentences that follow a worksheet's rounding instruction."""
        return []

    def build_key_appendix(self, questions: Sequence[Question]) -> Iterable[Block]:
        return ()
