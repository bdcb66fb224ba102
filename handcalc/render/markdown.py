"""GitHub-flavoured Markdown with TeX maths."""

from __future__ import annotations

import re
from itertools import groupby

from handcalc.core.blocks import Inline, Plot, Strong, Table, Text, Verdict
from handcalc.engine.layout_nodes import Blank, LayoutNode, Number, Row, Word
from handcalc.render import symbols, table_layout
from handcalc.render.plain_text import PlainTextFormatter, to_plain_text
from handcalc.render.templating import Printer
from handcalc.render.tex_math import SPECIAL_CHARACTER, TexMathFormatter
from handcalc.render.text import TextPrinter

_MARKDOWN_SPECIAL_CHARACTER = re.compile(r"[\\`*_\[\]|~$#]|(?<=\w):(?=//)|(?<=www)\.|(?<=\w)@")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")
_MAX_LINE_LENGTH = 90  # characters of the plain-text form


class MarkdownPrinter(Printer):
    template_subdirectories = ("markdown",)

    def render_document(self) -> str:
        return self.template("document").strip() + "\n"

    def text(self, text: Text) -> str:
        markdown = ""
        for item in text:
            # GitHub opens maths only at the start of a line, or after a space or an opening bracket.
            can_open_math = not markdown or markdown[-1] in " ("
            is_plain_text = not can_open_math and not isinstance(item, str | Strong)
            markdown += self._render_inline(
                to_plain_text((item,), self.decimal_comma) if is_plain_text else item
            )
        return markdown

    def paragraph(self, text: Text) -> str:
        """Render `text` at the start of a line, escaping a "1." or "-" that would start a list."""
        return _BLOCK_START.sub(r"\1\\", self.text(text).strip())

    def _render_inline(self, item: Inline) -> str:
        match item:
            case str():
                words = (
                    symbols.sanitize_text(item)
                    .replace("&", "&amp;")
                    .replace("<", "&lt;")
                    .replace(">", "&gt;")
                )
                return _MARKDOWN_SPECIAL_CHARACTER.sub(r"\\\g<0>", words)
            case Strong():
                return re.sub(r"\S(.*\S)?", r"**\g<0>**", self.text(item.text))
            case Verdict() | Number() | Blank():
                return self._render_inline(to_plain_text((item,), self.decimal_comma))
        # Words with TeX's own characters are safest outside the dollar signs.
        return " ".join(
            self._render_inline(to_plain_text(tuple(run)))
            if has_special_characters
            else f"${self.to_tex(Row(tuple(run)))}$"
            for has_special_characters, run in groupby(symbols.flatten_row(item), _has_tex_special_characters)
        )

    def line(self, line: LayoutNode) -> list[str]:
        """Return the TeX of each row of `line`."""
        parts = symbols.split_at_operators(line)
        rows = symbols.pack_lines(
            [len(PlainTextFormatter().format_math(part)) for part in parts], _MAX_LINE_LENGTH
        )
        return [" ".join(map(self.to_tex, parts[row])) for row in rows]

    def table(self, table: Table) -> dict[str, object]:
        columns = table_layout.lay_out_columns(table, self.decimal_comma, "", "")
        rows, totals = table_layout.transpose_to_rows(
            table, [list(map(self.text, column.cells)) for column in columns]
        )
        return {
            "head": [self.text(column.header) for column in columns],
            "rule": [":--" if column.is_text else "--:" for column in columns],
            "rows": [row or ["⋮"] * len(columns) for row in rows],
            "totals": [cell if not cell or cell.startswith(("$", "*")) else f"**{cell}**" for cell in totals],
        }

    def sketch(self, plot: Plot) -> str:
        """Render `plot` as text, since Markdown cannot embed an image. No label may close the code fence."""
        lines = TextPrinter(self.document, "utf-8").plot(plot).replace("```", "'" * 3).split("\n")
        return "\n".join(line.rstrip() for line in lines)

    def to_tex(self, node: LayoutNode) -> str:
        return TexMathFormatter(self.decimal_comma).format_math(node)


def _has_tex_special_characters(node: LayoutNode) -> bool:
    return isinstance(node, Word) and node.text != "′" and bool(SPECIAL_CHARACTER.search(node.text))
