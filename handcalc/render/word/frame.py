"""The position of a block in the flow of a Word document."""

from __future__ import annotations

from dataclasses import dataclass, replace

from handcalc.render.page_layout import PAGE_WIDTH


@dataclass(frozen=True)
class Frame:
    """The space for a block, in ems, and its page-break constraints."""

    width: float = PAGE_WIDTH
    indent: float = 0
    is_unbroken: bool = False  # no page break inside the block
    keep_next: bool = False  # no page break after it
    is_in_column: bool = False
    is_in_question: bool = False

    def indent_by(self, width: float) -> Frame:
        return replace(self, width=self.width - width, indent=self.indent + width)

    def enter_cell(self, width: float) -> Frame:
        """The row, and not the paragraphs in it, has the page-break constraints."""
        return replace(self, width=width, indent=0, is_unbroken=self.keep_next)
