"""A table whose cells are set apart by spaces, which can also stand inside a cell: `Test score  95  90`."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from handcalc.inputs.numbers import is_number, resembles_number
from handcalc.inputs.tables.grid import Grid, build_grid
from handcalc.inputs.tables.line_splitting import (
    HEADING_SPLITTERS,
    Cell,
    Splitter,
    count_numbers,
    split_around_numbers,
    split_at_every_space,
    split_at_wide_spaces,
    split_to_width,
    strip_quotes,
)
from handcalc.inputs.tables.printed_frames import find_printed_frame, restore_header_indent
from handcalc.inputs.tables.printouts import merge_header_lines
from handcalc.inputs.tables.times import is_time

# Web pages pad with no-break spaces. One between thousands stays as it is.
_OTHER_SPACE = re.compile(r"[^\S \n](?!(?<=[0-9][\xa0\u2009\u202f])[0-9]{3}(?![0-9]))")
_OUTPUT_PREFIXES = ("## ", "#> ")  # as knitr and reprex print the output of R


def parse_fixed_width_grid(text: str) -> Grid:
    lines = _OTHER_SPACE.sub(" ", text.replace("\t", "  ")).split("\n")
    if 2 * sum(line.startswith(_OUTPUT_PREFIXES) for line in lines[:200]) > sum(map(bool, lines[:200])):
        lines = [line[3:] if line.startswith(_OUTPUT_PREFIXES) else line for line in lines]
    merge_header_lines(lines)
    restore_header_indent(lines)
    columns = _ColumnLayout(lines)
    rows: list[Sequence[str]] = []
    misaligned_rows = []
    for index, line in enumerate(lines):
        row = line.split()
        if (
            index < columns.first_data_index
            or len(row) != columns.column_count
            or not columns.is_plain_numeric_line(line)
        ):
            aligned_cells = (
                columns.split_header_row(line)
                if index < columns.first_data_index
                else columns.split_data_row(line)
            )
            if aligned_cells is None:
                misaligned_rows.append(index + 1)
                is_text = (
                    index < columns.first_data_index and not resembles_number(row[0])
                ) or columns.is_prose(line)
                aligned_cells = (
                    [line.strip()] if is_text else [cell.text for cell in split_around_numbers(line)]
                )
            row = list(map(strip_quotes, aligned_cells))
        rows.append(row)
    return build_grid(rows, " ", misaligned_rows=misaligned_rows)


class _ColumnLayout:
    """How many columns the first lines of numbers have, how to split them and, if they line up, where."""

    def __init__(self, lines: Sequence[str]) -> None:
        lengths = accumulate(map(len, lines[:200]))
        counts = [
            count_numbers(lines[index]) for index, length in enumerate(lengths) if index < 4 or length < 10**5
        ]
        min_number_count = min(2, max(counts))
        filled = [
            index for index, count in enumerate(counts) if count >= min_number_count and lines[index].strip()
        ]
        sizes = {index: len(split_around_numbers(lines[index])) for index in filled}
        shares: Counter[int] = Counter()
        for index in filled:  # a title or note with a number in it counts for less than a row of numbers
            shares[sizes[index]] += 100 * counts[index] // sizes[index]
        most_common_size = max(shares, key=lambda size: (shares[size], size), default=0)
        self.first_data_index = (
            next((index for index in filled if sizes[index] in (most_common_size, counts[index])), 0)
            if min_number_count
            else 0
        )
        self.sample_lines = [lines[index] for index in filled if index >= self.first_data_index]
        above = next((line for line in reversed(lines[: self.first_data_index]) if line.strip()), "")
        self.frame = find_printed_frame(above, self.sample_lines) if min_number_count > 1 else None
        if self.frame:
            self.split_line: Splitter = self.frame.split_line
            self.column_count = len(self.frame.headings) + 1
        else:  # text with no numbers, such as a roster, keeps its names whole
            self.split_line, self.column_count = (
                self._choose_splitter(above)
                if min_number_count
                else self._pair_with_column_count(split_at_wide_spaces)
            )

    def _pair_with_column_count(self, split: Splitter) -> tuple[Splitter, int]:
        return split, _find_most_common_size([len(split(line)) for line in self.sample_lines])

    def _choose_splitter(self, header: str) -> tuple[Splitter, int]:
        """The way of splitting that agrees with the header or, without one, that gives the most even rows."""
        wide = [[cell.text for cell in split_at_wide_spaces(line)] for line in self.sample_lines]
        narrow = [split_around_numbers(line) for line in self.sample_lines]
        are_wide_cells_valid = all(len(cells) > 1 and all(map(_is_one_cell, cells)) for cells in wide)
        splitters = [split_around_numbers, split_at_every_space, split_at_wide_spaces][
            : 2 + are_wide_cells_valid
        ]
        options = [
            *map(self._pair_with_column_count, splitters),
            (split_around_numbers, max(map(len, narrow))),
        ]
        for headings in (split_at_wide_spaces(header), split_at_every_space(header)):
            for split, width in options:
                if len(headings) == width > 1:
                    return split, width
        if are_wide_cells_valid and len(set(map(len, wide))) == 1:
            numbered = len({cells[0].text for cells in narrow}) == 1 and not is_number(narrow[0][0].text)
            if numbered or len(set(map(len, narrow))) > 1:  # Exam 1, Exam 2; or 950 beside 1 200
                return options[2]
        return options[0]

    def is_plain_numeric_line(self, line: str) -> bool:
        """Return whether plain `split` reads the line, as it does nearly every line of a large file."""
        return self.split_line is not split_at_wide_spaces and not line.strip("0123456789.-+eE ")

    def is_prose(self, line: str) -> bool:
        """Return whether a line that does not fit the columns is a note, and not a row that lacks a value."""
        words, numbers = line.split(), count_numbers(line)
        has_names = not is_number(self.sample_lines[0].split()[0])
        return not resembles_number(words[0]) and len(words) > 2 * numbers + 2 * has_names

    def split_data_row(self, line: str) -> list[str] | None:
        cells = self.split_line(line)
        if len(cells) in (0, self.column_count):
            return [cell.text for cell in cells]
        if len(cells) < self.column_count and (aligned_cells := self._assign_cells_by_position(cells)):
            return aligned_cells
        return split_to_width(
            line, self.column_count, split_around_numbers, split_at_every_space, split_at_wide_spaces
        )

    def split_header_row(self, line: str) -> list[str] | None:
        if self.frame and (headings := self.frame.split_header(line)):
            return headings
        if not line.strip() or resembles_number(line.split()[0]):
            return self.split_data_row(line)
        if header_cells := split_to_width(line, self.column_count, split_at_wide_spaces):
            return header_cells
        if line.startswith("# "):  # as NumPy writes a header
            return split_to_width(line[2:], self.column_count, *HEADING_SPLITTERS)
        if self._is_padded and self._column_spans and "  " in line:
            for split in (split_at_wide_spaces, split_at_every_space):
                if (
                    (aligned_cells := self._assign_cells_by_position(split(line)))
                    and all(aligned_cells[1:])
                    and len(aligned_cells) == self.column_count
                ):
                    return aligned_cells
        # R and pandas leave out the heading of their row names.
        indented = bool(
            self._is_padded and self._column_spans and not line[: self._column_spans[0][1] + 1].strip()
        )
        header_cells = split_to_width(line, self.column_count, *HEADING_SPLITTERS)
        has_row_numbers = self._has_row_numbers and (
            indented or not (header_cells or self._may_split_numbers)
        )
        if has_row_numbers or (line.startswith('"') and not header_cells):
            rest = (
                split_to_width(line, self.column_count - 1, *HEADING_SPLITTERS)
                if self.column_count > 2
                else None
            )
            header_cells = ["", *rest] if rest else header_cells
        return header_cells or (
            self._assign_cells_by_position(self.split_line(line)) if count_numbers(line) or indented else None
        )

    @cached_property
    def _has_row_numbers(self) -> bool:
        first_cells = [line.split()[0] for line in self.sample_lines]
        return any(
            first_cells == [str(start + index) for index in range(len(first_cells))] for start in (0, 1)
        )

    @cached_property
    def _may_split_numbers(self) -> bool:
        """Return whether every line could hold a number with a space in it: 1 200, or 1 1/2."""
        return all(re.search(r"\d +\d{1,3} (?:\d{3}|\d+/\d+)(?!\d)", line) for line in self.sample_lines)

    @cached_property
    def _column_spans(self) -> list[tuple[int, int]]:
        full = [cells for cells in map(self.split_line, self.sample_lines) if len(cells) == self.column_count]
        spans = [
            (min(cell.start for cell in column), max(cell.end for cell in column))
            for column in zip(*full, strict=True)
        ]
        return spans if all(left[1] < right[0] for left, right in pairwise(spans)) else []

    def _assign_cells_by_position(self, cells: Sequence[Cell]) -> list[str] | None:
        """Each cell under the one column that it overlaps. Without padding, position proves nothing."""
        if not self._is_padded and self.column_count > 2:
            return None
        aligned_cells: list[str] = []
        for cell in cells:
            index = bisect_right(self._column_spans, cell.start, key=lambda span: span[1])
            overlapped_spans = [span for span in self._column_spans[index : index + 2] if span[0] < cell.end]
            if len(overlapped_spans) != 1 or index < len(aligned_cells):
                return None
            aligned_cells += [""] * (index - len(aligned_cells)) + [cell.text]
        return aligned_cells

    @cached_property
    def _is_padded(self) -> bool:
        return any("  " in line for line in self.sample_lines)


def _is_one_cell(text: str) -> bool:
    return is_number(text) or is_time(text) or count_numbers(text) < 2


def _find_most_common_size(sizes: Sequence[int]) -> int:
    """Of equally common sizes, the largest: a row can lack a cell more easily than gain one."""
    counts = Counter(sizes)
    return max(counts, key=lambda size: (counts[size], size), default=0)
