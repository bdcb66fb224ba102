"""WordprocessingML elements as strings. Word rejects properties that are not in the schema's order.

Lengths are in the PDF's ems, of 10 points.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape

from handcalc.render import symbols

ACCENT_COLOR = "1B4672"
EMS_PER_MM = 7.2 / 25.4
_BORDER_ORDER = ("top", "left", "bottom", "right", "insideH", "insideV")
Border = tuple[float, str]  # the width in points, and the colour


def to_twips(ems: float) -> int:
    return round(ems * 200)


def escape_text(text: str) -> str:
    """Escape `text`, without the characters that XML forbids."""
    return escape(symbols.sanitize_text(text))


def build_run(text: str, style: str = "", properties: str = "") -> str:
    if not text:
        return ""
    if style:
        properties = f'<w:rStyle w:val="{style}"/>{properties}'
    properties = f"<w:rPr>{properties}</w:rPr>" if properties else ""
    return f'<w:r>{properties}<w:t xml:space="preserve">{escape_text(text)}</w:t></w:r>'


TAB = "<w:r><w:tab/></w:r>"


def build_paragraph(
    content: str = "",
    style: str = "BodyText",
    *,
    keep_next: bool = False,
    right_tab: float = 0,
    indent: float = 0,
    hanging: float = 0,
    alignment: str = "",
) -> str:
    properties = f'<w:pStyle w:val="{style}"/>'
    if keep_next:
        properties += "<w:keepNext/>"
    if right_tab:
        properties += f'<w:tabs><w:tab w:val="right" w:pos="{to_twips(right_tab)}"/></w:tabs>'
    if indent:
        properties += f'<w:ind w:left="{to_twips(indent)}" w:hanging="{to_twips(hanging)}"/>'
    if alignment:
        properties += f'<w:jc w:val="{alignment}"/>'
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def build_borders(tag: str, **borders: Border) -> str:
    sides = "".join(
        f'<w:{side} w:val="single" w:sz="{round(borders[side][0] * 8)}" w:space="0" '
        f'w:color="{borders[side][1]}"/>'
        for side in _BORDER_ORDER
        if side in borders
    )
    return f"<w:{tag}>{sides}</w:{tag}>" if sides else ""


def build_cell(content: str, width: float, *, fill: str = "", alignment: str = "", **borders: Border) -> str:
    """`content` must end with a paragraph. `alignment` is vertical."""
    properties = f'<w:tcW w:w="{to_twips(width)}" w:type="dxa"/>{build_borders("tcBorders", **borders)}'
    if fill:
        properties += f'<w:shd w:val="clear" w:color="auto" w:fill="{fill}"/>'
    if alignment:
        properties += f'<w:vAlign w:val="{alignment}"/>'
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content or build_paragraph(style='Spacer')}</w:tc>"


def build_table_row(
    cells: Iterable[str], *, min_height: float = 0, is_header: bool = False, may_split: bool = False
) -> str:
    properties = "" if may_split else "<w:cantSplit/>"
    if min_height:
        properties += f'<w:trHeight w:val="{to_twips(min_height)}" w:hRule="atLeast"/>'
    if is_header:
        properties += "<w:tblHeader/>"
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(cells)}</w:tr>"


def build_table(
    rows: Iterable[str],
    widths: Sequence[float],
    indent: float,
    *,
    style: str = "Layout",
    keep_next: bool = False,
    has_header: bool = False,
) -> str:
    """Return the table and a thin paragraph, without which Word would join it to a following table."""
    grid = "".join(f'<w:gridCol w:w="{to_twips(width)}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/><w:tblW w:w="{to_twips(sum(widths))}" w:type="dxa"/>'
        f'<w:tblInd w:w="{to_twips(indent)}" w:type="dxa"/><w:tblLayout w:type="fixed"/>'
        f'<w:tblLook w:val="{"0620" if has_header else "0600"}" w:firstRow="{int(has_header)}"/></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    ) + build_paragraph(style="Spacer", keep_next=keep_next)


def build_drawing(
    relationship_id: str, drawing_id: int, width: float, height: float, description: str
) -> str:
    """Return a run with an inline picture. `width` and `height` are in points."""
    extent = f'cx="{round(width * 12700)}" cy="{round(height * 12700)}"'
    identity = f'id="{drawing_id}" name="Plot {drawing_id}" descr="{escape_text(description)}"'
    return (
        '<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">'
        f"<wp:extent {extent}/><wp:docPr {identity}/>"
        '<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>'
        '<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture">'
        f"<pic:pic><pic:nvPicPr><pic:cNvPr {identity}/><pic:cNvPicPr/></pic:nvPicPr>"
        f'<pic:blipFill><a:blip r:embed="{relationship_id}"/><a:stretch><a:fillRect/></a:stretch>'
        f'</pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {extent}/></a:xfrm>'
        '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr></pic:pic>'
        "</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
    )
