"""Mathematics for LaTeX, broken into rows that fit the page. Widths are in ems."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple, TypeAlias

from handcalc.engine.layout_nodes import Blank, LayoutNode, MatrixNode, Operator, Row
from handcalc.render import symbols
from handcalc.render.latex.escaping import escape_text, get_math_command
from handcalc.render.page_layout import iter_matrix_tiles
from handcalc.render.pdf.math_layout import Typesetter
from handcalc.render.tex_math import TexMathFormatter

# Widths are measured in STIX Two. Latin Modern, with TeX's spacing, is wider by up to this factor.
WIDTH_FACTOR = 1.12
_UNLIMITED_WIDTH = 1e6
_INDENT, _COLUMN_GAP = 1.2, 2.0
_MAX_LEFT_SIDE_SHARE = 0.4
_MAX_COLUMNS = 4


class Term(NamedTuple):
    """A piece of a formula that is not broken between rows."""

    tex: str
    width: float


# The left side, which is empty in a line that is not aligned, and the terms of each other side.
Equation: TypeAlias = tuple[Term, list[list[Term]]]


def _join_terms(terms: Sequence[Term]) -> Term:
    return Term(" ".join(term.tex for term in terms), sum(term.width for term in terms))


@dataclass(frozen=True)
class LatexMathFormatter(TexMathFormatter):
    available_width: float = _UNLIMITED_WIDTH
    thin_space = r"\,"
    row_separator = r" \\ "
    spaced_underscore = "_"

    def format_symbol(self, character: str) -> str:
        command = get_math_command(character)
        return self.format_word(character) if command is None else command

    def format_operator(self, operator: Operator) -> str:
        text = symbols.format_operator(operator, self.decimal_comma)
        return {"Σ": r"\sum", ":": r"\colon"}.get(text) or " ".join(map(self.format_symbol, text))

    def format_word(self, text: str) -> str:
        return text if text.isascii() and text.isdigit() else rf"\text{{{escape_text(text)}}}"

    def format_blank(self, blank: Blank) -> str:
        return rf"\blank{{{self.measure_width(blank) / WIDTH_FACTOR:.1f}em}}"

    def format_subformula(self, node: LayoutNode) -> str:
        """Stack the terms of `node` if it exceeds `available_width`."""
        if self.available_width == _UNLIMITED_WIDTH:
            return self.format_math(node)
        inner = replace(self, available_width=max(self.available_width - 3, 8))
        terms = inner.split_terms(symbols.unwrap_node(node))
        rows = [
            _join_terms(terms[row]).tex
            for row in symbols.pack_lines([term.width for term in terms], inner.available_width)
        ]
        return (
            rows[0]
            if len(rows) == 1
            else r"\begin{gathered} " + " \\\\\n    {}".join(rows) + r" \end{gathered}"
        )

    def measure_width(self, node: LayoutNode) -> float:
        return Typesetter(self.decimal_comma, _UNLIMITED_WIDTH).lay_out_node(node).width * WIDTH_FACTOR

    def split_terms(self, node: LayoutNode) -> list[Term]:
        """Split `node` where a row may break. No term exceeds `available_width`."""
        terms: list[Term] = []
        for segment in symbols.split_at_operators(node):
            for is_matrix, run in groupby(segment.items, lambda item: isinstance(item, MatrixNode)):
                items = tuple(run)
                if not is_matrix:
                    terms.append(self._build_term(Row(items)))
                terms += [
                    tile
                    for item in items
                    if isinstance(item, MatrixNode)
                    for tile in self._split_matrix(item)
                ]
        return terms

    def _build_term(self, node: LayoutNode) -> Term:
        width = self.measure_width(node)
        if width <= self.available_width:
            return Term(LatexMathFormatter(self.decimal_comma).format_math(node), width)
        tex = rf"\fit{{{self.available_width:.1f}em}}{{$\displaystyle {{}}{self.format_math(node)}$}}"
        return Term(tex, self.available_width)

    def _split_matrix(self, matrix: MatrixNode) -> Iterator[Term]:
        """Yield `matrix`, or labelled groups of its columns and rows if it exceeds the page."""
        widths = [max(map(self.measure_width, cells)) + 1 for cells in zip(*matrix.rows, strict=True)]
        column_groups = symbols.pack_lines(widths, self.available_width - 2)
        for columns, rows, label in iter_matrix_tiles(column_groups, len(matrix.rows)):
            term = self._build_term(MatrixNode(tuple(cells[columns] for cells in matrix.rows[rows])))
            if label:
                term = Term(rf"\overset{{\text{{{label}}}}}{{{term.tex}}}", max(term.width, 0.4 * len(label)))
            yield term

    def align_lines(self, lines: Sequence[LayoutNode]) -> list[list[str]]:
        """Return the rows of each align* environment. Lines align at their first relation."""
        narrower = replace(self, available_width=self.available_width - 2 * _INDENT)
        equations = []
        for line in lines:
            sides = [
                narrower.split_terms(side) for side in symbols.split_at_operators(line, symbols.RELATIONS)
            ]
            left_side = _join_terms(sides[0])
            widest_term = max((term.width for side in sides[1:] for term in side), default=_UNLIMITED_WIDTH)
            max_left_width = min(
                self.available_width * _MAX_LEFT_SIDE_SHARE, self.available_width - _INDENT - widest_term
            )
            equations.append(
                (left_side, sides[1:]) if left_side.width <= max_left_width else (Term("", 0), sides)
            )
        groups: list[list[Equation]] = []
        for equation in equations:
            if groups and self._can_align([*groups[-1], equation]):
                groups[-1].append(equation)
            else:
                groups.append([equation])
        return [self._share_rows(group) or self._stack_equations(group) for group in groups]

    def _can_align(self, equations: Sequence[Equation]) -> bool:
        """Return whether a common alignment point leaves room for every term of `equations`."""
        widest_term = max(
            (term.width for _, sides in equations for side in sides for term in side), default=0
        )
        left_widths = [left_side.width for left_side, _ in equations]
        is_uniform = all(left_widths) or not any(left_widths)
        return is_uniform and max(left_widths) + _INDENT + widest_term <= self.available_width

    def _share_rows(self, equations: Sequence[Equation]) -> list[str]:
        """Return rows of several equations each, or no rows if two do not fit side by side."""
        pairs = [(left, _join_terms([term for side in sides for term in side])) for left, sides in equations]
        for max_count in range(min(_MAX_COLUMNS, len(pairs)), 1, -1):
            count = math.ceil(len(pairs) / math.ceil(len(pairs) / max_count))  # balances the last row
            width = sum(
                max(pair[side].width for pair in pairs[column::count])
                for column in range(count)
                for side in (0, 1)
            )
            if width + _COLUMN_GAP * (count - 1) <= self.available_width:
                cells = [f"{left.tex} &{right.tex}" for left, right in pairs]
                return [" &\n  ".join(cells[start : start + count]) for start in range(0, len(cells), count)]
        return []

    def _stack_equations(self, equations: Sequence[Equation]) -> list[str]:
        """Return the rows of `equations`. A side that does not fit starts a row, and breaks at its terms."""
        row_width = self.available_width - max(left_side.width for left_side, _ in equations)
        rows = []
        for left_side, sides in equations:
            rows.append(f"{left_side.tex} &")
            used_width = 0.0
            for side in sides:
                for index, term in enumerate(side):
                    if used_width and used_width + (term if index else _join_terms(side)).width > row_width:
                        is_indented = index or not left_side.tex
                        rows.append(r"&\quad " if is_indented else "&")
                        used_width = _INDENT if is_indented else 0
                    rows[-1] += f"{term.tex} "
                    used_width += term.width
        return [row.strip() for row in rows]
