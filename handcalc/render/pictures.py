"""One plot as a standalone SVG or PNG.

Labels become outlines, because Word and Inkscape ignore the fonts that an SVG embeds.
"""

from __future__ import annotations

import struct
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from xml.etree import ElementTree

from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen

from handcalc.core.blocks import Block, Box, Document, PaperItem, Part, Plot, Plots, Style
from handcalc.errors import InputError
from handcalc.render import fonts, plots
from handcalc.render.html import HtmlPrinter

PNG_DPI = 300
_POINTS_PER_INCH, _INCHES_PER_METRE = 72, 1 / 0.0254
_PNG_HEADER_LENGTH = 33  # the signature and the IHDR chunk
_SVG_NAMESPACE = "http://www.w3.org/2000/svg"
_FONT_FAMILY = "STIX Two Math"


@dataclass(frozen=True)
class Picture:
    svg: str
    width: float  # in points
    height: float
    description: str  # alternative text

    def to_png(self, dpi: int = PNG_DPI) -> bytes:
        """Rasterize at `dpi`, which the file records so that it is placed at its true size."""
        import resvg_py

        png = resvg_py.svg_to_bytes(
            svg_string=self.svg,
            dpi=dpi,
            font_files=[str(fonts.get_font_path())],
            skip_system_fonts="<text" not in self.svg,
        )
        pixels_per_metre = round(dpi * _INCHES_PER_METRE)
        chunk = b"pHYs" + struct.pack(">IIB", pixels_per_metre, pixels_per_metre, 1)
        chunk = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        return png[:_PNG_HEADER_LENGTH] + chunk + png[_PNG_HEADER_LENGTH:]


def draw_picture(
    plot: Plot,
    style: Style,
    paired: bool = False,
    aside_width: float | None = None,
    has_outlines: bool = True,
) -> Picture:
    """Draw `plot` without its caption. A `paired` plot is half as wide as the page.

    Without `has_outlines`, all labels stay text, which is smaller and suits a browser.
    """
    drawing = plots.draw_plot(plot, paired, style.decimal_comma, aside_width)

    def is_outlined(text: str) -> bool:
        """A label in a script that the font lacks stays text, for the viewer's own fonts."""
        return has_outlines and fonts.has_glyphs(text)

    text_drawing = replace(
        drawing,
        labels=[label for label in drawing.labels if not is_outlined(label[2])],
        upright=[label for label in drawing.upright if not is_outlined(label[2])],
    )
    root = ElementTree.fromstring(HtmlPrinter(Document("", (), style)).template("plot", drawing=text_drawing))
    for element in root.iter():
        element.tag = element.tag.removeprefix(f"{{{_SVG_NAMESPACE}}}")
    root.attrib |= {
        "xmlns": _SVG_NAMESPACE,
        "width": f"{drawing.width:g}pt",
        "height": f"{drawing.height:g}pt",
        "font-family": f"{_FONT_FAMILY}, serif",
    }
    size = {"width": f"{drawing.width:g}", "height": f"{drawing.height:g}"}
    root.insert(1, ElementTree.Element("rect", size, fill="#fff"))
    for labels, attributes in ((drawing.labels, {}), (drawing.upright, {"transform": "rotate(-90)"})):
        for x, y, text in labels:
            if is_outlined(text):
                outline = {"aria-label": text, "fill": "#111", "d": _build_outline(x, y, text)}
                ElementTree.SubElement(root, "path", attributes | outline).tail = "\n"
    svg = ElementTree.tostring(root, encoding="unicode") + "\n"
    return Picture(svg, drawing.width, drawing.height, drawing.description)


def _build_outline(x: float, y: float, text: str) -> str:
    """Return the SVG path of `text`, whose baseline starts at (`x`, `y`)."""
    pen = SVGPathPen(None, ntos=lambda coordinate: f"{round(coordinate, 2):g}")
    size, base, base_x = plots.FONT_SIZE, " ", x
    for character in text:
        if unicodedata.combining(character):
            left = base_x + (fonts.get_accent_centre(base) - fonts.get_accent_centre(character)) * size
            rise = max(fonts.get_vertical_extent(base)[0] - fonts.get_vertical_extent("x")[0], 0) * size
        else:
            left, rise, base, base_x = x, 0, character, x
        fonts.draw_character(character, TransformPen(pen, (size / 1000, 0, 0, -size / 1000, left, y - rise)))
        x += fonts.get_advance(character) * size
    return str(pen.getCommands())


def _iter_plots(blocks: Iterable[Block]) -> Iterator[Plot]:
    for block in blocks:
        if isinstance(block, Plots):
            yield from block.plots
        elif isinstance(block, Part | Box | PaperItem):
            yield from _iter_plots(block.blocks)


def draw_main_plot(documents: Sequence[Document]) -> Picture:
    """Draw the first plot that shows data, or else the first empty grid."""
    if len(documents) > 1:
        raise InputError(
            f"A picture (.svg, .png) holds one plot, but this output has {len(documents)} sheets; "
            "choose another format, such as .pdf.",
            "output",
        )
    document = documents[0]
    plot = min(_iter_plots(document.blocks), key=lambda plot: not plot.series, default=None)
    if plot is None:
        raise InputError(
            f"'{document.title}' has no plot to save as a picture (.svg, .png); "
            "choose another format, such as .pdf.",
            "output",
        )
    return draw_picture(plot, document.style)


def render_svg(documents: Sequence[Document], duplex: bool = False) -> str:
    return draw_main_plot(documents).svg


def render_png(documents: Sequence[Document], duplex: bool = False) -> bytes:
    return draw_main_plot(documents).to_png()
