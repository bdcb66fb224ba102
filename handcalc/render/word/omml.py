"""Renders layout nodes as Office Math Markup Language (OMML)."""

from __future__ import annotations

from dataclasses import dataclass, replace

from handcalc.engine.layout_nodes import (
    INVISIBLE_TIMES,
    Blank,
    Brackets,
    LayoutNode,
    Letter,
    MatrixNode,
    Number,
    Operator,
    Quotient,
    Root,
    Row,
    ScriptNode,
    Word,
)
from handcalc.render import symbols
from handcalc.render.pdf.math_layout import Typesetter
from handcalc.render.word.elements import escape_text

MATH_SCALE = 1.2  # the width of an equation in Word or LibreOffice, relative to the PDF's, at most
# LibreOffice parses an equation's characters as StarMath. It reads only these as infix operators.
_INFIX_OPERATORS = symbols.RELATIONS | symbols.TERM_SIGNS | frozenset("×·÷")
_ZERO_WIDTH_SPACE = "\u200b"


@dataclass(frozen=True)
class OmmlRenderer:
    decimal_comma: bool
    available_width: float  # in the PDF's ems
    run_properties: str = ""  # children of w:rPr, such as the size

    def measure_node(self, node: LayoutNode) -> float:
        typesetter = Typesetter(self.decimal_comma, self.available_width / MATH_SCALE)
        return typesetter.lay_out_node(node).width * MATH_SCALE

    def render_inline(self, node: LayoutNode) -> str:
        return f"<m:oMath>{self._render_operand(node)}</m:oMath>"

    def render_display(self, node: LayoutNode) -> str:
        """Word sets fractions at full size only in an equation that is alone in its paragraph."""
        return align_lone_equation(self.render_inline(node), "left")

    def _render_operand(self, node: LayoutNode) -> str:
        """Render `node`, with an empty operand at an open end, which LibreOffice would show as an error."""
        items = symbols.flatten_row(node)
        placeholder = self._render_text(_ZERO_WIDTH_SPACE)
        if not items:
            return placeholder
        before = placeholder if symbols.is_infix_operator(items[0], _INFIX_OPERATORS) else ""
        after = placeholder if isinstance(items[-1], Operator) and items[-1].text in _INFIX_OPERATORS else ""
        return before + self._render_node(node) + after

    def _render_node(self, node: LayoutNode) -> str:
        match node:
            case Number():
                mantissa, exponent = symbols.format_mantissa_and_exponent(node, self.decimal_comma)
                if not exponent:
                    return self._render_run(mantissa)
                power = f"<m:e>{self._render_run('10')}</m:e><m:sup>{self._render_run(exponent)}</m:sup>"
                return f"{self._render_run(f'{mantissa}×')}<m:sSup>{power}</m:sSup>"
            case Letter():
                run = self._render_run(node.text, '<m:sty m:val="b"/>' if node.is_bold else "")
                if not node.accent:
                    return run
                accent = "\u0305" if node.accent == "bar" else symbols.ACCENTS[node.accent]  # Word's own bar
                return f'<m:acc><m:accPr><m:chr m:val="{accent}"/></m:accPr><m:e>{run}</m:e></m:acc>'
            case Word():
                return self._render_text(node.text)
            case Operator():
                return self._render_operator(node)
            case Row():
                gaps = symbols.find_word_gaps(node.items)
                return "".join(
                    self._render_text("\u2009") if index in gaps else self._render_node(item)
                    for index, item in enumerate(node.items)
                )
            case Quotient():
                numerator, denominator = map(self._render_wrapped, (node.numerator, node.denominator))
                return f"<m:f><m:num>{numerator}</m:num><m:den>{denominator}</m:den></m:f>"
            case ScriptNode():
                return self._render_script(node)
            case Root():
                properties = '<m:radPr><m:degHide m:val="1"/></m:radPr>'
                return f"<m:rad>{properties}<m:deg/><m:e>{self._render_wrapped(node.body)}</m:e></m:rad>"
            case Brackets():
                if node.is_plain_text_only:
                    return self._render_node(node.body)
                return _render_delimiters(node.kind, self._render_wrapped(node.body), node.closing)
            case MatrixNode():
                return _render_delimiters("[", self._render_matrix(node), "]")
            case Blank():
                # LibreOffice does not draw the border, so the underscores mark the blank there.
                underscores = self._render_text("_" * max(node.characters, 4))
                return f"<m:borderBox><m:e>{underscores}</m:e></m:borderBox>"

    def _render_operator(self, node: Operator) -> str:
        text = symbols.format_operator(node, self.decimal_comma)
        if text == INVISIBLE_TIMES:
            return ""
        if text in _INFIX_OPERATORS:
            return self._render_run(text.replace("·", "⋅"))
        return self._render_text(symbols.format_spaced_operator(node, self.decimal_comma).replace("Σ", "∑"))

    def _render_script(self, node: ScriptNode) -> str:
        base = self._render_operand(symbols.get_script_base(node))
        if node.superscript == Word("′") and node.subscript is None:  # the character is already raised
            return base + self._render_text("′")
        scripts = {
            tag: self._render_operand(part)
            for tag, part in (("sub", node.subscript), ("sup", node.superscript))
            if part is not None
        }
        if not scripts:
            return base
        name = "m:s" + "".join(map(str.title, scripts))
        arguments = "".join(f"<m:{tag}>{script}</m:{tag}>" for tag, script in scripts.items())
        return f"<{name}><m:e>{base}</m:e>{arguments}</{name}>"

    def _render_matrix(self, matrix: MatrixNode) -> str:
        columns = f'<m:count m:val="{len(matrix.rows[0])}"/><m:mcJc m:val="right"/>'
        rows = "".join(
            "<m:mr>" + "".join(f"<m:e>{self._render_operand(cell)}</m:e>" for cell in cells) + "</m:mr>"
            for cells in matrix.rows
        )
        return f"<m:m><m:mPr><m:mcs><m:mc><m:mcPr>{columns}</m:mcPr></m:mc></m:mcs></m:mPr>{rows}</m:m>"

    def _render_wrapped(self, node: LayoutNode) -> str:
        """Render a subformula, stacked if it is too wide: Word cannot break a fraction or a root."""
        inner = replace(self, available_width=max(self.available_width - 2 * MATH_SCALE, 8))
        terms = symbols.split_at_operators(symbols.unwrap_node(node))
        if len(terms) > 1:
            lines = symbols.pack_lines(list(map(inner.measure_node, terms)), inner.available_width)
            if len(lines) > 1:
                rows = (inner._render_operand(Row(tuple(terms[line]))) for line in lines)
                return "<m:eqArr>" + "".join(f"<m:e>{row}</m:e>" for row in rows) + "</m:eqArr>"
        return inner._render_operand(node)

    def _render_text(self, text: str) -> str:
        """Render upright text. In LibreOffice, a straight quote would end it and a backslash extend it."""
        text = text.replace('"', "”").replace("\\", f"\\{_ZERO_WIDTH_SPACE}")
        return self._render_run(text, "<m:nor/>")

    def _render_run(self, text: str, math_properties: str = "") -> str:
        properties = f"<m:rPr>{math_properties}</m:rPr>" if math_properties else ""
        font = '<w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/>'
        return (
            f"<m:r>{properties}<w:rPr>{font}{self.run_properties}</w:rPr>"
            f'<m:t xml:space="preserve">{escape_text(text)}</m:t></m:r>'
        )


def align_lone_equation(content: str, alignment: str) -> str:
    """If a paragraph's `content` is one equation, give it `alignment`: Word ignores the paragraph's own."""
    if content.rfind("<m:oMath>") != 0 or not content.endswith("</m:oMath>"):
        return content
    return f'<m:oMathPara><m:oMathParaPr><m:jc m:val="{alignment}"/></m:oMathParaPr>{content}</m:oMathPara>'


def _render_delimiters(opening: str, body: str, closing: str) -> str:
    properties = f'<m:dPr><m:begChr m:val="{opening}"/><m:endChr m:val="{closing}"/></m:dPr>'
    return f"<m:d>{properties}<m:e>{body}</m:e></m:d>"
