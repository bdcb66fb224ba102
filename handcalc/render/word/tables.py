"""Renders the blocks that are Word tables: data tables, ruled lines and fields."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from handcalc.core.blocks import (
    Fields,
    Space,
    Table,
    Text,
)
from handcalc.render import fonts, table_layout
from handcalc.render.table_fitting import ColumnGroup, TableFitter
from handcalc.render.word.elements import (
    EMS_PER_MM,
    Border,
    build_cell,
    build_paragraph,
    build_run,
    build_table,
    build_table_row,
)
from handcalc.render.word.frame import Frame
from handcalc.render.word.inline import NO_BREAK_SPACE, TextRenderer
from handcalc.render.word.omml import OmmlRenderer, align_lone_equation
from handcalc.render.word.styles import FONT_SIZE, format_size

_FIELDS_PER_ROW = 3
_TABLE_SCALE = 0.95  # of the style Table Text
_RULE: Border = (0.5, "555555")


def render_table(table: Table, frame: Frame, renderer: TextRenderer) -> str:
    """Numbers are padded to align, since a decimal tab stop depends on the reader's locale."""
    columns = table_layout.lay_out_columns(table, renderer.decimal_comma, 2 * NO_BREAK_SPACE, NO_BREAK_SPACE)
    math = OmmlRenderer(renderer.decimal_comma, frame.width)
    fitter = TableFitter(frame.width, lambda node: [math.measure_node(node)], _TABLE_SCALE)
    groups = fitter.fit_columns(columns, table_layout.has_blanks(table))
    return "".join(_render_column_group(table, columns, group, frame, renderer) for group in groups)


def _render_column_group(
    table: Table,
    all_columns: Sequence[table_layout.ColumnLayout],
    group: ColumnGroup,
    frame: Frame,
    renderer: TextRenderer,
) -> str:
    columns = [all_columns[index] for index in group.indexes]
    widths = [width * group.scale for width in group.widths]
    size = format_size(FONT_SIZE * group.scale) if group.scale < _TABLE_SCALE else ""
    is_form, is_unbroken = table_layout.has_blanks(table), not table_layout.may_span_pages(table)

    def render_row(
        texts: Iterable[Text], keep_next: bool, is_header: bool = False, is_totals: bool = False
    ) -> str:
        cells = []
        for text, column, width in zip(texts, columns, widths, strict=True):
            style = "Strong" if is_totals and table_layout.is_one_word(text) else ""
            alignment = "left" if column.is_text else "right"
            content = (
                "" if table_layout.get_blank(text) else renderer.render_text(text, style, size, 2 * width)
            )
            paragraph = build_paragraph(
                align_lone_equation(content, alignment),
                "TableText",
                keep_next=keep_next,
                indent=0.5 if column.is_text and column is not columns[0] else 0,
                alignment=alignment,
            )
            if is_header:
                cells.append(build_cell(paragraph, width, alignment="bottom", bottom=_RULE))
            elif is_totals:
                cells.append(build_cell(paragraph, width, alignment="center", top=_RULE))
            else:
                cells.append(build_cell(paragraph, width, alignment="center"))
        min_height = 7.4 * EMS_PER_MM if is_form and not is_header else 0
        return build_table_row(cells, min_height=min_height, is_header=is_header)

    body, totals = table_layout.transpose_to_rows(table, [column.cells for column in columns])
    has_header = any(table.head)
    rows = [render_row((column.header for column in columns), True, is_header=True)] if has_header else []
    for index, texts in enumerate(body, 1):
        keep_next = is_unbroken if index < len(body) else bool(totals) or frame.keep_next
        rows.append(render_row(texts or [("⋮",)] * len(columns), keep_next))
    if totals:
        rows.append(render_row(totals, frame.keep_next, is_totals=True))
    return build_paragraph(style="Spacer", keep_next=True) + build_table(
        rows,
        widths,
        frame.indent + (frame.width - sum(widths)) / 2,
        style="Form" if is_form else "Data",
        keep_next=frame.keep_next,
        has_header=has_header,
    )


def render_space(space: Space, frame: Frame) -> str:
    keep_next_flags = [
        frame.is_unbroken if line < space.lines else frame.keep_next for line in range(1, space.lines + 1)
    ]
    if not (space.ruled and space.lines):
        return "".join(
            build_paragraph(style="WorkingSpace", keep_next=keep_next, indent=frame.indent)
            for keep_next in keep_next_flags
        )
    rows = (
        build_table_row(
            [
                build_cell(
                    build_paragraph(style="Normal", keep_next=keep_next),
                    frame.width,
                    alignment="bottom",
                    bottom=_RULE,
                )
            ],
            min_height=7.7 * EMS_PER_MM,
        )
        for keep_next in keep_next_flags
    )
    return build_table(rows, [frame.width], frame.indent, keep_next=frame.keep_next)


def render_fields(block: Fields, frame: Frame) -> str:
    tables = []
    for start in range(0, len(block.fields), _FIELDS_PER_ROW):
        fields = block.fields[start : start + _FIELDS_PER_ROW]
        name_widths = [
            fonts.measure_width(name) + (2 if index else 1) for index, (name, _) in enumerate(fields)
        ]
        unit_width = (frame.width - sum(name_widths)) / (len(fields) + 1)
        cells, widths = [], []
        for index, ((name, value), name_width) in enumerate(zip(fields, name_widths, strict=True)):
            value_width = unit_width if index else 2 * unit_width
            label = build_paragraph(build_run(name), "Normal", indent=1.2 if index else 0)
            entry = build_paragraph(build_run(value), "Normal")
            cells += [
                build_cell(label, name_width, alignment="bottom"),
                build_cell(entry, value_width, alignment="bottom", bottom=_RULE),
            ]
            widths += [name_width, value_width]
        tables.append(build_table([build_table_row(cells, min_height=2)], widths, frame.indent))
    return "".join(tables)
