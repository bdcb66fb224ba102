"""The structure tree that screen readers follow."""

import io
import re

import pytest
from pypdf import PdfReader

import handcalc
from handcalc.core.messages import MessageCatalog
from handcalc.render.speech import format_speech


def iter_elements(reference):
    element = reference.get_object()
    if isinstance(element, dict):
        yield element
        for child in element["/K"]:
            yield from iter_elements(child)


def list_formula_texts(root):
    return [element["/Alt"] for element in iter_elements(root) if element.get("/S") == "/Formula"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("sqrt(5*18.75)", "the square root of 5 times 18.75, end root"),
        ("sqrt(5)*18.75", "the square root of 5, end root, times 18.75"),
        ("(a + b)/c", "the fraction a plus b over c, end fraction"),
        ("a + b/c", "a plus the fraction b over c, end fraction"),
        ("(a - b)^2 ≤ 3", "open bracket a minus b close bracket squared is at most 3"),
        ("a^(n + 1) - 2", "a to the power n plus 1, end power, minus 2"),
    ],
)
def test_speech_states_the_scope_of_each_operation(source, expected):
    assert format_speech(MessageCatalog().lay_out_math(source)) == expected


def test_formulas_have_alternative_text():
    content = handcalc.solve(x=[1, 2, 3, 4], y=[2, 4, 5, 8], find="r").pdf()
    texts = list_formula_texts(PdfReader(io.BytesIO(content)).root_object["/StructTreeRoot"])
    assert any("over the square root of 5 times 18.75, end root" in text for text in texts)


def test_pack_tags_each_sheet_and_maps_its_content():
    reader = PdfReader(io.BytesIO(handcalc.practice(2, 1, guidance="questions").pdf()))
    root = reader.root_object["/StructTreeRoot"]
    assert reader.root_object["/MarkInfo"]["/Marked"].value
    sheets = root["/K"][0]["/K"]
    assert len(sheets) == 2
    parent_tree = root["/ParentTree"]["/Nums"]
    owners_by_key = dict(zip(parent_tree[::2], parent_tree[1::2], strict=True))
    for sheet, page in zip(sheets, reader.pages, strict=True):
        assert "x bar equals blank. y bar equals blank" in list_formula_texts(sheet)
        page_identifiers = set(map(int, re.findall(rb"/MCID (\d+)", page.get_contents().get_data())))
        for element in iter_elements(sheet):
            assert element.raw_get("/Pg") == page.indirect_reference
            for identifier in (child for child in element["/K"] if isinstance(child, int)):
                assert identifier in page_identifiers
                assert owners_by_key[page["/StructParents"]][identifier] == element.indirect_reference
