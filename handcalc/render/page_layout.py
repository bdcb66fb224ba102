"""What the paged formats share. Widths are in ems."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from handcalc.core.blocks import Document
from handcalc.render.symbols import sanitize_text

PAGE_WIDTH = 49.3  # 174 mm in 10-point type, on either paper; pdf/sheet.css and latex/preamble.jinja agree
BLOCK_INSET = 2.0  # what a Part, a Box or a PaperItem takes from the width
MAX_MATRIX_ROWS = 30


class MatrixTile(NamedTuple):
    columns: slice
    rows: slice
    label: str  # such as "columns 1 to 4"; empty if the tile is the whole matrix


def format_footer(document: Document, max_title_length: int = 70, max_label_length: int = 40) -> str:
    parts = (document.title, max_title_length), (document.label, max_label_length)
    return " · ".join(
        line
        for text, max_length in parts
        for line in textwrap.wrap(sanitize_text(text), max_length, max_lines=1, placeholder=" …")
    )


def iter_matrix_tiles(column_groups: Sequence[slice], row_count: int) -> Iterator[MatrixTile]:
    """Divide each of `column_groups` into tiles of at most MAX_MATRIX_ROWS rows."""
    for columns in column_groups:
        for first_row in range(0, row_count, MAX_MATRIX_ROWS):
            rows = slice(first_row, min(first_row + MAX_MATRIX_ROWS, row_count))
            labels = [_describe_range("column", columns)] if len(column_groups) > 1 else []
            if row_count > MAX_MATRIX_ROWS:
                labels.append(_describe_range("row", rows))
            yield MatrixTile(columns, rows, ", ".join(labels))


def _describe_range(name: str, part: slice) -> str:
    return (
        f"{name} {part.stop}" if part.stop == part.start + 1 else f"{name}s {part.start + 1} to {part.stop}"
    )
