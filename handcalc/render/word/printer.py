"""Renders the blocks of one document as WordprocessingML."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from handcalc.core.blocks import (
    Block,
    Box,
    Bullets,
    Document,
    Fields,
    Heading,
    Lines,
    PaperItem,
    Part,
    Plot,
    Plots,
    Sentence,
    Space,
    Table,
)
from handcalc.render import table_layout
from handcalc.render.page_layout import PAGE_WIDTH
from handcalc.render.pdf.markup import PdfMarkupPrinter
from handcalc.render.pictures import Picture, draw_picture
from handcalc.render.plain_text import terminate_title
from handcalc.render.word.elements import (
    ACCENT_COLOR,
    TAB,
    Border,
    build_cell,
    build_paragraph,
    build_run,
    build_table,
    build_table_row,
)
from handcalc.render.word.equations import render_lines
from handcalc.render.word.frame import Frame
from handcalc.render.word.inline import NO_BREAK_SPACE, TextRenderer
from handcalc.render.word.omml import OmmlRenderer
from handcalc.render.word.tables import render_fields, render_space, render_table

_LABEL_WIDTH, _BULLET_WIDTH, _BOX_PADDING = 2.0, 1.4, 0.7


_BOX_FORMATS: dict[str, tuple[str, dict[str, Border]]] = {
    "answer": ("F2F6FA", dict.fromkeys(("top", "left", "bottom", "right"), (0.75, ACCENT_COLOR))),
    "caution": ("FDF7EC", {"left": (2.5, "9A5B00")}),
}


class WordPrinter:
    def __init__(self, document: Document, embed_picture: Callable[[Picture, float], str]) -> None:
        """`embed_picture(picture, max_width)` adds a picture to the package, and returns its run."""
        self._document, self._embed_picture = document, embed_picture
        self._decimal_comma = document.style.decimal_comma
        self._text_renderer = TextRenderer(self._decimal_comma)
        self._pdf_printer = PdfMarkupPrinter(document)  # it decides which blocks share a row

    def render_document(self) -> str:
        title = build_run(self._document.title)
        if self._document.label:
            title += TAB + build_run(self._document.label, "SheetLabel")
        heading = build_paragraph(title, "Title", right_tab=PAGE_WIDTH)
        return heading + self._render_blocks(self._document.blocks, Frame())

    def _render_blocks(self, blocks: Iterable[Block], frame: Frame) -> str:
        rendered = []
        pending = deque(blocks)
        while pending:
            block = pending.popleft()
            has_room = pending and frame.width == PAGE_WIDTH
            widths = self._pdf_printer.get_column_widths(block, pending[0]) if has_room else None
            neighbor = pending.popleft() if widths else None
            keep_next = frame.keep_next
            if pending:
                keep_next = frame.is_unbroken or (
                    frame.is_in_question and _introduces_block(block, pending[0])
                )
            block_frame = replace(frame, keep_next=keep_next)
            if widths and neighbor:
                rendered.append(self._render_columns(block, neighbor, widths, block_frame))
            else:
                rendered.append(self._render_block(block, block_frame))
        return "".join(rendered)

    def _render_block(self, block: Block, frame: Frame) -> str:
        match block:
            case Heading():
                return build_paragraph(
                    self._text_renderer.render_text(block.text), "Heading1", indent=frame.indent
                )
            case Sentence():
                return build_paragraph(
                    self._text_renderer.render_text(block.text, width=frame.width),
                    "Remark" if block.small else "BodyText",
                    keep_next=frame.keep_next,
                    indent=frame.indent,
                )
            case Bullets():
                return "".join(
                    build_paragraph(
                        self._text_renderer.render_text(item, width=frame.width),
                        "ListBullet",
                        keep_next=frame.is_unbroken if index < len(block.items) else frame.keep_next,
                        indent=frame.indent + _BULLET_WIDTH,
                        hanging=_BULLET_WIDTH - 0.3,
                    )
                    for index, item in enumerate(block.items, 1)
                )
            case Lines():
                math = OmmlRenderer(self._decimal_comma, frame.width)
                return render_lines(block.lines, math, frame.indent, frame.is_unbroken, frame.keep_next)
            case Table():
                return render_table(block, frame, self._text_renderer)
            case Plots():
                return self._render_plots(block.plots, frame)
            case Space():
                return render_space(block, frame)
            case Fields():
                return render_fields(block, frame)
            case Box():
                return self._render_box(block, frame)
            case Part():
                return self._render_part(block, frame)
            case PaperItem():
                return self._render_paper_item(block, frame)

    def _render_columns(self, left: Block, right: Block, widths: tuple[float, float], frame: Frame) -> str:
        left_cell, right_cell = (
            build_cell(self._render_block(block, replace(frame.enter_cell(width), is_in_column=True)), width)
            for block, width in zip((left, right), widths, strict=True)
        )
        gap = frame.width - sum(widths)
        row = build_table_row([left_cell, build_cell("", gap), right_cell])
        return build_table([row], [widths[0], gap, widths[1]], frame.indent, keep_next=frame.keep_next)

    def _render_box(self, box: Box, frame: Frame) -> str:
        fill, borders = _BOX_FORMATS[box.kind]
        content = self._render_blocks(box.blocks, frame.enter_cell(frame.width - 2 * _BOX_PADDING))
        cell = build_cell(content, frame.width, fill=fill, alignment="", **borders)
        row = build_table_row([cell], may_split=table_layout.may_span_pages(box))
        table = build_table([row], [frame.width], frame.indent, style="Box", keep_next=frame.keep_next)
        return build_paragraph(style="Spacer", keep_next=True) + table

    def _render_part(self, part: Part, frame: Frame) -> str:
        content = self._text_renderer.render_text(terminate_title(part.title, part.lead), "Label")
        if part.title and part.lead:
            content += build_run(" ")
        content += self._text_renderer.render_text(part.lead, width=frame.width)
        label_width = 0 if frame.is_in_question else _LABEL_WIDTH
        if label_width:
            content = build_run(part.label and f"{part.label}.", "Label") + TAB + content
        inner = replace(frame.indent_by(label_width), is_unbroken=not table_layout.may_span_pages(part))
        heading = build_paragraph(
            content,
            "Heading2",
            keep_next=bool(part.blocks) or frame.keep_next,
            indent=inner.indent,
            hanging=label_width,
        )
        return (heading if content else "") + self._render_blocks(part.blocks, inner)

    def _render_paper_item(self, item: PaperItem, frame: Frame) -> str:
        label_width = 0 if frame.is_in_question and not item.label else _LABEL_WIDTH
        inner = replace(frame.indent_by(label_width), is_unbroken=item.is_unbroken, is_in_question=True)
        content = self._text_renderer.render_text(item.text, width=inner.width)
        if label_width:
            content = build_run(item.label, "Label") + TAB + content
        if item.marks:
            content += TAB + build_run(item.marks.replace(" ", NO_BREAK_SPACE))
        prompt = build_paragraph(
            content,
            "QuestionPart" if frame.is_in_question else "Question",
            keep_next=bool(item.blocks) or frame.keep_next,
            right_tab=inner.indent + inner.width,
            indent=inner.indent,
            hanging=label_width,
        )
        return (prompt if content else "") + self._render_blocks(item.blocks, inner)

    def _render_plots(self, plots: Sequence[Plot], frame: Frame) -> str:
        if len(plots) == 1:
            return self._render_plot(plots[0], frame, is_paired=False)
        width = frame.width / len(plots)
        cells = (build_cell(self._render_plot(plot, frame.enter_cell(width), True), width) for plot in plots)
        return build_table([build_table_row(cells)], [width] * len(plots), frame.indent)

    def _render_plot(self, plot: Plot, frame: Frame, is_paired: bool) -> str:
        width_points = frame.width * 10
        picture = draw_picture(
            plot, self._document.style, is_paired, width_points if frame.is_in_column else None
        )
        figure = build_paragraph(self._embed_picture(picture, width_points), "Figure", indent=frame.indent)
        caption = self._text_renderer.render_text(plot.caption, width=frame.width)
        style = "Caption" if caption else "Spacer"
        return figure + build_paragraph(caption, style, keep_next=frame.keep_next, indent=frame.indent)


def _introduces_block(block: Block, next_block: Block) -> bool:
    """Return whether `block`, in a question, stays on one page with `next_block`."""
    is_followed_by_content = isinstance(next_block, PaperItem | Table | Sentence)
    return isinstance(block, Sentence) or (is_followed_by_content and not isinstance(block, PaperItem))
