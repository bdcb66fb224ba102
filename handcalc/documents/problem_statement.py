"""What the student is given: the story, the problem, the summary figures and the data."""

from collections.abc import Iterator
from decimal import Decimal

from handcalc.core.blocks import Block, Sentence, Table, Text
from handcalc.core.messages import join_texts
from handcalc.documents.amounts import lay_out_with_unit
from handcalc.documents.context import DocumentContext
from handcalc.documents.tables import lay_out_cells, list_printed_rows, split_evenly
from handcalc.engine.formula import NumberLiteral
from handcalc.engine.layout_nodes import LayoutNode, Number, Operator, build_row
from handcalc.engine.real import Real
from handcalc.inputs.model import ParsedNumber
from handcalc.render.formats import to_plain_text

DATA_WIDTH, CELL_PADDING = 62, 3  # characters, beside the variables' names


def get_title(context: DocumentContext) -> str:
    return context.model.problem.options.get("title") or context.get_default_title()


def build_problem_blocks(context: DocumentContext) -> Iterator[Block]:
    """Yield the story, what is to be found, and the summary figures."""
    model = context.model
    for paragraph in model.problem.options.get("story", "").split("\n\n"):
        if paragraph.strip():
            yield Sentence((" ".join(paragraph.split()),))
    sentences = context.describe_problem()
    if requests := context.result.requests:
        targets = context.messages.format_list(
            context.describe_cells(name, [row_number]) if row_number else context.describe_quantity(name)
            for name, row_number in dict.fromkeys(requests)
        )
        sentences.append(context.format_message("solution.question.find", wanted=targets))
    if model.givens:
        sentences.append(context.format_message("solution.question.givens"))
    if sentences:
        yield Sentence(join_texts(sentences))
    table_names: set[str] = set()
    if given_table := context.build_partial_givens_table():
        table, table_names = given_table
        yield table
    if names := [name for name in model.givens if name not in table_names]:
        header = (
            context.format_message("solution.table.quantity"),
            context.format_message("solution.table.given"),
        )
        rows = ((context.describe_quantity(name), (lay_out_given(name, context),)) for name in names)
        yield context.build_givens_table() or Table(header, tuple(rows))


def to_given_digits(given: ParsedNumber) -> Decimal | None:
    """Return the digits that were written, which say how the figure was rounded, or None for a fraction."""
    if given.decimal_exponent is None:
        return None
    return Real.from_number(given.value).round_to_exponent(min(given.decimal_exponent, 0))


def lay_out_given(name: str, context: DocumentContext) -> LayoutNode:
    digits = to_given_digits(context.model.givens[name])
    if digits is None:
        return context.lay_out_result(context.steps[name])
    value = context.notation.lay_out_formula(NumberLiteral(digits))
    return build_row(
        context.notation.lay_out_formula(name),
        Operator("="),
        lay_out_with_unit(value, context.model.sheet.get_quantity(name).unit),
    )


def build_statement(context: DocumentContext) -> Iterator[Block]:
    """Yield all that a worksheet gives."""
    yield from build_problem_blocks(context.get_worksheet_view())
    yield from build_data_tables(context)


def build_data_tables(context: DocumentContext, has_row_numbers: bool = True) -> Iterator[Block]:
    """Lay the data out across the page, which leaves most room for the rest."""
    if (own_blocks := context.build_data_blocks()) is not None:
        yield from own_blocks
        return
    row_count = len(context.model.problem.data or ())
    if not row_count:
        return
    row_indexes = list_printed_rows(context, row_count)
    cells: dict[str, list[LayoutNode]] = {}
    for name in context.model.data_column_names:
        step = context.result.calculation.steps[name]
        cells[name] = lay_out_cells(
            step, [index for index in row_indexes if index < len(step.column)], context
        )

    def format_cell(name: str, position: int) -> Text:
        # As a formula, so that the cells of different variables are not aligned on the decimal separator.
        return (build_row(cells[name][position]),) if position < len(cells[name]) else ()

    if not has_row_numbers and len(cells) == 1 and len(row_indexes) == row_count:
        ((name, column),) = cells.items()
        values = join_texts(((cell,) for cell in column), "; " if context.style.decimal_comma else ", ")
        yield Sentence((*context.format_variable_label(name), ": ", *values))
        return
    cell_width = max(2, *(len(to_plain_text((cell,))) for column in cells.values() for cell in column))
    for positions in split_evenly(range(len(row_indexes)), max(1, DATA_WIDTH // (cell_width + CELL_PADDING))):
        row_numbers = ((Number(Decimal(row_indexes[position] + 1)),) for position in positions)
        rows = (
            (context.format_variable_label(name), *(format_cell(name, position) for position in positions))
            for name in cells
        )
        if has_row_numbers or len(cells) > 2 or len(row_indexes) < row_count:
            yield Table((context.format_message("solution.table.row"), *row_numbers), tuple(rows))
        else:
            head, *body = rows
            yield Table(head, tuple(body))
    if len(row_indexes) < row_count:
        yield Sentence(
            context.format_message("worksheet.cut", printed=len(row_indexes), count=row_count), small=True
        )
