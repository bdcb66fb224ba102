"""Measuring and subsetting a font with HarfBuzz. Glyphs are IDs, and measures are in font units."""

from collections.abc import Collection, Mapping

import uharfbuzz as hb


class Font:
    def __init__(self, content: bytes) -> None:
        self._font = hb.Font(hb.Face(hb.Blob(content)))

    def get_glyph(self, character: str) -> int:
        return self._font.get_nominal_glyph(ord(character)) or 0

    def get_vertical_variant(self, glyph: int, index: int) -> int:
        return int(self._font.get_math_glyph_variants(glyph, "TTB")[index].glyph)

    def get_advance(self, glyph: int) -> int:
        return int(self._font.get_glyph_h_advance(glyph))

    def get_vertical_bounds(self, glyph: int) -> tuple[int, int]:
        """Return the lowest and the highest y."""
        extents = self._font.get_glyph_extents(glyph)
        return extents.y_bearing + extents.height, extents.y_bearing

    def get_accent_attachment(self, glyph: int) -> int:
        return int(self._font.get_math_glyph_top_accent_attachment(glyph))

    def draw_glyph(self, glyph: int, pen: object) -> None:
        """Draw the outline of `glyph` with the fontTools `pen`."""
        self._font.draw_glyph_with_pen(glyph, pen)

    def build_subset(
        self,
        characters: Collection[str],
        replaced_tables: Mapping[str, bytes],
        features: Collection[str],
        name_ids: Collection[int],
    ) -> bytes:
        """Return an unhinted subset with the missing-glyph box. An empty replacement drops its table."""
        source = self._font.face
        tables = {tag: source.reference_table(tag).data for tag in source.table_tags} | dict(replaced_tables)
        face = hb.Face.create_for_tables(lambda _face, tag, _data: tables.get(tag, b""), None)
        request = hb.SubsetInput()
        request.unicode_set.update(map(ord, characters))
        request.layout_feature_tag_set.clear()
        request.layout_feature_tag_set.update(int.from_bytes(tag.encode()) for tag in features)
        request.name_id_set.update(name_ids)
        request.flags = hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NOTDEF_OUTLINE
        return bytes(hb.subset(face, request).blob.data)
