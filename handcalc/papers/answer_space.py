"""The room that a paper leaves for answers. Lengths are in lines of handwriting."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from handcalc.core.blocks import Block, PaperItem, Plot, Plots, Sentence, Space, Table
from handcalc.engine.columns import Column
from handcalc.engine.formula import FunctionCall
from handcalc.engine.real import Real
from handcalc.papers.model import SolvedPart
from handcalc.render.axes import prepare_series
from handcalc.render.formats import to_plain_text

MIN_WORKING_LINES, MAX_WORKING_LINES, MAX_TABLE_LINES = 3, 12, 8
WRITING_LINES_PER_MARK, MAX_WRITING_LINES, SKETCH_LINES = 2, 8, 5
AXES_HEIGHT = 0.7  # of the usual grid
# What the PDF's stylesheet gives.
PAGE_LINES = {"a4": 32, "letter": 30}
GRID_LINES, TEXT_LINE_HEIGHT, TEXT_LINE_CHARACTERS, MARGIN_HEIGHT = 11, 0.58, 95, 0.3


def estimate_height(blocks: Sequence[Block]) -> float:
    return sum(_estimate_block_height(block) + MARGIN_HEIGHT for block in blocks)


def _estimate_block_height(block: Block) -> float:
    match block:
        case Space():
            return block.lines - MARGIN_HEIGHT  # it has no margin
        case Plots():
            return GRID_LINES * block.plots[0].height + 1.5
        case Table():
            return TEXT_LINE_HEIGHT * (len(block.rows) + 1.5)
        case Sentence() | PaperItem():
            text_height = TEXT_LINE_HEIGHT * (1 + len(to_plain_text(block.text)) // TEXT_LINE_CHARACTERS)
            return text_height + (estimate_height(block.blocks) if isinstance(block, PaperItem) else 0)
    return 1


def build_answer_space(part: SolvedPart, working_line_count: int) -> Iterator[Block]:
    """Yield any axes, then open space for working and ruled lines for words, unless the part sets `space`."""
    if part.plot:
        yield _build_axes(part.plot)
    if (stated_count := part.spec.keys.get("space")) is not None:
        yield from [Space(stated_count, ruled=not part.answers)] if stated_count else ()
        return
    if working_line_count:
        yield Space(working_line_count, ruled=False)
    if part.asks_for_words or (part.working and part.working.test):
        marks = sum(point.marks for point in part.mark_points if point.kind == "words")
        yield Space(min(max(marks, 1) * WRITING_LINES_PER_MARK, MAX_WRITING_LINES))


def count_working_lines(part: SolvedPart) -> int:
    """Allow a line for each new value that takes arithmetic, and for each row of a table."""
    if part.working is None or "space" in part.spec.keys or not (part.answers or part.working.sections):
        return 0
    cell_rows, steps = part.working.context.result.cell_rows, part.working.new_steps
    value_count = sum(
        isinstance(step.rule.formula, FunctionCall)
        and (isinstance(step.value, Real) or step.name in cell_rows)
        for step in steps
        if step.rule
    )
    row_counts = [
        len(step.value) for step in steps if isinstance(step.value, Column) and step.name not in cell_rows
    ]
    table_lines = min(max(row_counts, default=0), MAX_TABLE_LINES)
    # Half of the values fit beside a table.
    line_count = table_lines + value_count // 2 if table_lines else value_count + 2
    return min(max(line_count, MIN_WORKING_LINES), MAX_WORKING_LINES)


def fit_working_lines(line_counts: Sequence[int], available_lines: float) -> list[int]:
    """Shorten the longest spaces until all fit. If even the shortest allowed would not, keep them."""
    fitted_counts = list(line_counts)
    if available_lines >= sum(min(count, MIN_WORKING_LINES) for count in line_counts):
        while sum(fitted_counts) > available_lines:
            fitted_counts[fitted_counts.index(max(fitted_counts))] -= 1
    return fitted_counts


def _has_numeric_ticks(plot: Plot) -> bool:
    return not any(isinstance(item, str) for _, label in plot.x_ticks or () for item in label)


def _build_axes(plot: Plot) -> Block:
    if plot.x_ticks is not None and plot.y_ticks == ():  # the ticks of a sketch would give its answers away
        return Space(SKETCH_LINES, ruled=False)
    _, x_range, y_range = prepare_series(plot)
    if plot.x_ticks is None and plot.y_ticks is None:  # an empty grid is padded when it is drawn
        xs = [x for series in plot.series for x in series.xs]
        ys = [y for series in plot.series for y in series.ys]
        x_range, y_range = (min(xs), max(xs)), (min(ys), max(ys))
    elif plot.y_ticks is None:  # bars are drawn on a full grid too, which does not show their boundaries
        plot = replace(plot, x_ticks=None) if _has_numeric_ticks(plot) else plot
    extent = (*x_range, *y_range)
    return Plots((replace(plot, caption=(), series=(), extent=extent, height=plot.height * AXES_HEIGHT),))
