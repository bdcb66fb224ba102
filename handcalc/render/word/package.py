"""Assembles documents into one .docx package, with a section for each."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from itertools import count
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml

from handcalc.core.blocks import Document
from handcalc.render import symbols
from handcalc.render.page_layout import PAGE_WIDTH, format_footer
from handcalc.render.pictures import Picture
from handcalc.render.word.elements import TAB, build_drawing, build_paragraph, build_run, to_twips
from handcalc.render.word.printer import WordPrinter
from handcalc.render.word.styles import BULLET_NUMBERING, build_styles

_NAMESPACES = nsdecls("w", "m", "r", "wp", "a", "pic")
# The width, the height, and the top and bottom margins, in twips.
_PAGE_GEOMETRY = {"a4": (11906, 16838, 794, 964), "letter": (12240, 15840, 720, 907)}
_MAX_PROPERTY_LENGTH = 255
_SETTINGS = (
    '<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" '
    'w:val="15"/></w:compat>'
    '<m:mathPr><m:mathFont m:val="Cambria Math"/><m:brkBin m:val="before"/><m:dispDef/>'
    '<m:lMargin m:val="0"/><m:rMargin m:val="0"/><m:defJc m:val="left"/></m:mathPr>'
)


def render_docx(documents: Sequence[Document], duplex: bool = False) -> bytes:
    """With `duplex`, each document starts on an odd page."""
    package = _create_package(documents[0].title)
    image_ids: dict[str, str] = {}
    drawing_ids = count(1)

    def embed_picture(picture: Picture, max_width: float) -> str:
        if picture.svg not in image_ids:
            image_ids[picture.svg], _ = package.part.get_or_add_image(BytesIO(picture.to_png()))
        scale = min(max_width / picture.width, 1)
        width, height = picture.width * scale, picture.height * scale
        return build_drawing(image_ids[picture.svg], next(drawing_ids), width, height, picture.description)

    body = []
    for number, document in enumerate(documents, 1):
        body.append(WordPrinter(document, embed_picture).render_document())
        footer, footer_id = package.part.add_footer_part()
        footer.element[:] = _parse_children(_build_footer(document, has_page_count=len(documents) == 1))
        section = _build_section(document, footer_id, duplex)
        is_last = number == len(documents)
        body.append(section if is_last else f'<w:p><w:pPr><w:pStyle w:val="Spacer"/>{section}</w:pPr></w:p>')
    # Moving a large tree between lxml documents takes quadratic time, so the root is replaced instead.
    package.part._element = parse_xml(
        f"<w:document {_NAMESPACES}><w:body>{''.join(body)}</w:body></w:document>"
    )
    stream = BytesIO()
    package.save(stream)
    return stream.getvalue()


def _parse_children(xml: str) -> list[Any]:
    return list(parse_xml(f"<w:body {nsdecls('w', 'm')}>{xml}</w:body>"))


def _create_package(title: str) -> Any:
    """Return python-docx's default package, with its styles, settings, thumbnail and metadata replaced."""
    package: Any = docx.Document()
    package.styles.element[:] = _parse_children(build_styles())
    package.settings.element[:] = _parse_children(_SETTINGS)
    package.part.numbering_part.element[:] = _parse_children(BULLET_NUMBERING)
    for relationships in (package.part.rels, package.part.package.rels):
        for identifier, relationship in list(relationships.items()):
            is_unused = relationship.reltype in (RELATIONSHIP_TYPE.THUMBNAIL, RELATIONSHIP_TYPE.CUSTOM_XML)
            if is_unused or relationship.reltype.endswith("/stylesWithEffects"):
                del relationships[identifier]
    properties = package.core_properties
    properties.title = symbols.sanitize_text(title)[:_MAX_PROPERTY_LENGTH]
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    return package


def _build_footer(document: Document, has_page_count: bool) -> str:
    """A sheet of a pack has no page count, since LibreOffice does not evaluate the field SECTIONPAGES."""
    content = build_run(format_footer(document)) + TAB + build_run("Page ") + _build_field("PAGE")
    if has_page_count:
        content += build_run(" of ") + _build_field("NUMPAGES")
    return build_paragraph(content, "Footer", right_tab=PAGE_WIDTH)


def _build_field(instruction: str) -> str:
    return f'<w:fldSimple w:instr="{instruction}">{build_run("1")}</w:fldSimple>'


def _build_section(document: Document, footer_id: str, duplex: bool) -> str:
    width, height, top, bottom = _PAGE_GEOMETRY[document.style.paper]
    side = (width - to_twips(PAGE_WIDTH)) // 2
    return (
        f'<w:sectPr><w:footerReference w:type="default" r:id="{footer_id}"/>'
        f'<w:type w:val="{"oddPage" if duplex else "nextPage"}"/><w:pgSz w:w="{width}" w:h="{height}"/>'
        f'<w:pgMar w:top="{top}" w:right="{side}" w:bottom="{bottom}" w:left="{side}" w:header="400" '
        'w:footer="440" w:gutter="0"/><w:pgNumType w:start="1"/></w:sectPr>'
    )
