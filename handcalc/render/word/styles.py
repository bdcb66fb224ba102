"""The styles, which follow pdf/sheet.css. Times New Roman at 10.5 points is as wide as the PDF's font."""

from handcalc.render.word.elements import ACCENT_COLOR, build_borders

FONT_SIZE = 10.5
VERDICT_COLORS = {"correct": "17662F", "rounding": "855000", "carried": "855000", "wrong": "B01E1E"}


def format_size(points: float) -> str:
    return f'<w:sz w:val="{round(points * 2)}"/><w:szCs w:val="{round(points * 2)}"/>'


def _format_color(color: str) -> str:
    return f'<w:color w:val="{color}"/>'


def _format_spacing(before: float, after: float, line: float = 0, rule: str = "atLeast") -> str:
    line_attributes = f' w:line="{round(line * 20)}" w:lineRule="{rule}"' if line else ""
    return f'<w:spacing w:before="{round(before * 20)}" w:after="{round(after * 20)}"{line_attributes}/>'


def _build_style(kind: str, name: str, body: str, base: str = "") -> str:
    """The identifier is `name` in title case, without spaces. A style with no `base` is the default."""
    default, based_on = ("", f'<w:basedOn w:val="{base}"/>') if base else (' w:default="1"', "")
    return (
        f'<w:style w:type="{kind}"{default} w:styleId="{name.title().replace(" ", "")}">'
        f'<w:name w:val="{name}"/>{based_on}<w:qFormat/>{body}</w:style>'
    )


def _build_paragraph_style(name: str, properties: str, run_properties: str = "") -> str:
    body = f"<w:pPr>{properties}</w:pPr><w:rPr>{run_properties}</w:rPr>"
    return _build_style("paragraph", name, body, "Normal")


def _build_character_style(name: str, run_properties: str) -> str:
    return _build_style("character", name, f"<w:rPr>{run_properties}</w:rPr>", "DefaultParagraphFont")


def _build_table_style(name: str, padding: float, borders: str = "", base: str = "NormalTable") -> str:
    margins = "".join(f'<w:{side} w:w="{round(padding * 20)}" w:type="dxa"/>' for side in ("left", "right"))
    body = f"<w:tblPr>{borders}<w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>"
    return _build_style("table", name, body, base)


def build_styles() -> str:
    """Return the children of w:styles."""
    font = '<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:cs="Times New Roman"/>'
    accent, bold, centered = _format_color(ACCENT_COLOR), "<w:b/><w:bCs/>", '<w:jc w:val="center"/>'
    small = _format_color("444444") + format_size(9.5)
    thick, thin = (1, "111111"), (0.5, "555555")
    styles = [
        f"<w:docDefaults><w:rPrDefault><w:rPr>{font}{format_size(FONT_SIZE)}</w:rPr></w:rPrDefault>"
        "<w:pPrDefault><w:pPr><w:widowControl/></w:pPr></w:pPrDefault></w:docDefaults>",
        _build_style("paragraph", "Normal", ""),
        _build_style("character", "Default Paragraph Font", ""),
        _build_table_style("Normal Table", 5.4, base=""),
        _build_paragraph_style("Body Text", _format_spacing(3, 3, 12.6)),
        _build_paragraph_style(
            "Title",
            "<w:keepNext/>" + build_borders("pBdr", bottom=(1.25, ACCENT_COLOR)) + _format_spacing(0, 7),
            accent + format_size(20),
        ),
        _build_paragraph_style(
            "heading 1",
            "<w:keepNext/><w:keepLines/>"
            + build_borders("pBdr", bottom=(0.5, "8EA6BF"))
            + _format_spacing(11, 4)
            + '<w:outlineLvl w:val="0"/>',
            bold + accent + format_size(12.5),
        ),
        # A step's title has the style Label, because its first sentence shares the paragraph.
        _build_paragraph_style(
            "heading 2", f'<w:keepLines/>{_format_spacing(7, 3, 12.6)}<w:outlineLvl w:val="1"/>'
        ),
        _build_paragraph_style(
            "Question", f'<w:keepLines/>{_format_spacing(13, 3, 12.6)}<w:outlineLvl w:val="0"/>'
        ),
        _build_paragraph_style("Question Part", f"<w:keepLines/>{_format_spacing(6, 3, 12.6)}"),
        _build_paragraph_style("Equation", _format_spacing(3, 3)),
        _build_paragraph_style("Remark", _format_spacing(2, 3), small),
        _build_paragraph_style("caption", _format_spacing(2, 3) + centered, small),
        _build_paragraph_style("Figure", f"<w:keepNext/>{_format_spacing(4, 0)}{centered}"),
        _build_paragraph_style(
            "List Bullet", f'<w:numPr><w:numId w:val="1"/></w:numPr>{_format_spacing(3, 3, 12.6)}'
        ),
        _build_paragraph_style("Table Text", _format_spacing(0.7, 0.7), format_size(10)),
        _build_paragraph_style("Working Space", _format_spacing(0, 0, 22.6)),
        _build_paragraph_style("Spacer", _format_spacing(0, 0, 3, "exact"), format_size(2)),
        _build_paragraph_style("footer", "", _format_color("555555") + format_size(9)),
        _build_character_style("Strong", bold),
        _build_character_style("Label", bold + accent),
        _build_character_style("Sheet Label", _format_color("111111") + format_size(FONT_SIZE)),
        *(
            _build_character_style(f"Verdict {kind.title()}", bold + _format_color(color))
            for kind, color in VERDICT_COLORS.items()
        ),
        _build_table_style("Layout", 0),
        _build_table_style("Box", 7),
        _build_table_style("Data", 3.3, build_borders("tblBorders", top=thick, bottom=thick)),
        _build_table_style(
            "Form",
            3.3,
            build_borders(
                "tblBorders", top=thick, bottom=thick, left=thin, right=thin, insideH=thin, insideV=thin
            ),
        ),
    ]
    return "".join(styles)


# The children of w:numbering.
BULLET_NUMBERING = (
    '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="bullet"/>'
    '<w:pStyle w:val="ListBullet"/><w:lvlText w:val="•"/><w:lvlJc w:val="left"/></w:lvl></w:abstractNum>'
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
)
