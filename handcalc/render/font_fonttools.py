"""The interface of `font_harfbuzz` in pure Python, for Windows on Arm, where uharfbuzz has no wheel.

Subsetting takes about 50 times as long, so other systems do not use it.
"""

import io
from collections.abc import Collection, Mapping

from fontTools import subset
from fontTools.ttLib import TTFont, newTable


class Font:
    def __init__(self, content: bytes) -> None:
        self._content = content
        self._font = TTFont(io.BytesIO(content))
        self._glyph_names = self._font.getGlyphOrder()

    def get_glyph(self, character: str) -> int:
        name = self._font.getBestCmap().get(ord(character))
        return int(self._font.getGlyphID(name)) if name else 0

    def get_vertical_variant(self, glyph: int, index: int) -> int:
        variants = self._font["MATH"].table.MathVariants
        coverage_index = variants.VertGlyphCoverage.glyphs.index(self._glyph_names[glyph])
        record = variants.VertGlyphConstruction[coverage_index].MathGlyphVariantRecord[index]
        return int(self._font.getGlyphID(record.VariantGlyph))

    def get_advance(self, glyph: int) -> int:
        return int(self._font["hmtx"][self._glyph_names[glyph]][0])

    def get_vertical_bounds(self, glyph: int) -> tuple[int, int]:
        outline = self._font["glyf"][self._glyph_names[glyph]]
        return (outline.yMin, outline.yMax) if outline.numberOfContours else (0, 0)

    def get_accent_attachment(self, glyph: int) -> int:
        table = self._font["MATH"].table.MathGlyphInfo.MathTopAccentAttachment
        records = dict(zip(table.TopAccentCoverage.glyphs, table.TopAccentAttachment, strict=True))
        record = records.get(self._glyph_names[glyph])
        return int(record.Value) if record else self.get_advance(glyph) // 2

    def draw_glyph(self, glyph: int, pen: object) -> None:
        self._font.getGlyphSet()[self._glyph_names[glyph]].draw(pen)

    def build_subset(
        self,
        characters: Collection[str],
        replaced_tables: Mapping[str, bytes],
        features: Collection[str],
        name_ids: Collection[int],
    ) -> bytes:
        font = TTFont(io.BytesIO(self._content), recalcBBoxes=False, recalcTimestamp=False)
        font.setGlyphOrder(list(self._glyph_names))
        for tag, content in replaced_tables.items():
            if content:
                font[tag] = newTable(tag)
                font[tag].decompile(content, font)
            elif tag in font:
                del font[tag]
        options = subset.Options(
            layout_features=list(features), name_IDs=list(name_ids), hinting=False, notdef_outline=True
        )
        subsetter = subset.Subsetter(options)
        subsetter.populate(unicodes=map(ord, characters))
        subsetter.subset(font)
        stream = io.BytesIO()
        font.save(stream)
        return stream.getvalue()
