"""The structure tree of a tagged PDF, which screen readers follow.

WeasyPrint has no tag for mathematics, and pypdf drops the tree when it merges files. So formulas are tagged
after layout, and the tree of each sheet of a pack is handed to the merger as plain records.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

    from pypdf import PageObject, PdfWriter

_FORMULA_ID_PREFIX = "formula:"
_LAYOUT_ONLY_TAGS = ("/NonStruct", "/Span")


class StructureElement(NamedTuple):
    tag: str
    page_index: int  # within its sheet
    alternative_text: str
    children: list[StructureElement | int]  # an integer identifies marked content on the page


def identify_formulas(root: Element) -> None:
    """Copy each `data-speech` into the id, the one attribute that WeasyPrint puts in the tree.

    Call it after layout, which would make each id a link target.
    """
    for element in root.iterfind(".//*[@data-speech]"):
        element.set("id", _FORMULA_ID_PREFIX + element.attrib["data-speech"])


def tag_formulas(pdf: Any) -> None:
    """Turn each element of the pydyf document `pdf` that has a formula's id into a Formula with its text."""
    for element in pdf.objects:
        if _is_structure_element(element) and "ID" in element:
            identifier = element["ID"]
            if identifier.string.startswith(_FORMULA_ID_PREFIX):
                identifier.string = identifier.string.removeprefix(_FORMULA_ID_PREFIX)
                element["S"], element["Alt"] = b"/Formula", element.pop("ID")


def _is_structure_element(pdf_object: Any) -> bool:
    return isinstance(pdf_object, dict) and pdf_object.get("Type") == "/StructElem"


def extract_structure(pdf: Any) -> list[StructureElement | int]:
    """Remove the tree from the pydyf document `pdf`, and return it without the elements that only lay out."""
    page_indexes = {reference: index for index, reference in enumerate(pdf.page_references)}

    def resolve_reference(reference: bytes) -> Any:
        return pdf.objects[int(reference.split()[0])]

    def convert_children(parent: Any) -> Iterator[StructureElement | int]:
        for child in parent["K"]:
            if isinstance(child, int):
                yield child
            elif _is_structure_element(element := resolve_reference(child)):
                tag = element["S"].decode() if isinstance(element["S"], bytes) else element["S"]
                children = list(convert_children(element))
                is_wrapper = tag == "/Div" and not any(isinstance(item, int) for item in children)
                if tag in _LAYOUT_ONLY_TAGS or is_wrapper:
                    yield from children
                else:
                    text = element["Alt"].string if "Alt" in element else ""
                    yield StructureElement(tag, page_indexes[element["Pg"]], text, children)

    root = resolve_reference(pdf.catalog.pop("StructTreeRoot"))
    resolve_reference(root["ParentTree"]).clear()
    (document_reference,) = root["K"]
    elements = list(convert_children(resolve_reference(document_reference)))
    while _is_structure_element(pdf.objects[-1]):  # so that they are not written and parsed again
        pdf.objects.pop()
    return elements


class StructureWriter:
    """Builds one tree for the sheets that are added to `writer`."""

    def __init__(self, writer: PdfWriter) -> None:
        from pypdf import generic

        self._writer, self._generic = writer, generic
        self._sheet_references, self._parent_tree = generic.ArrayObject(), generic.ArrayObject()
        root_children = generic.ArrayObject()
        root = self._add_dictionary(
            Type=generic.NameObject("/StructTreeRoot"),
            K=root_children,
            ParentTree=self._add_dictionary(Nums=self._parent_tree),
        )
        self._document = self._add_dictionary(
            S=generic.NameObject("/Document"), P=root, K=self._sheet_references
        )
        root_children.append(self._document)
        catalog = {
            "/StructTreeRoot": root,
            "/MarkInfo": self._add_dictionary(Marked=generic.BooleanObject(True)),
            "/ViewerPreferences": self._add_dictionary(DisplayDocTitle=generic.BooleanObject(True)),
            "/Lang": generic.TextStringObject("en"),
        }
        writer.root_object.update({generic.NameObject(key): value for key, value in catalog.items()})

    def _add_dictionary(self, **entries: Any) -> Any:
        """Add a dictionary to the file, and return its reference."""
        dictionary = {self._generic.NameObject(f"/{key}"): value for key, value in entries.items()}
        return self._writer._add_object(self._generic.DictionaryObject(dictionary))

    def add_sheet(self, pages: Sequence[PageObject], elements: list[StructureElement | int]) -> None:
        generic = self._generic
        owners_by_page: list[dict[int, Any]] = [{} for _ in pages]

        def add_element(element: StructureElement, parent: Any) -> Any:
            children = generic.ArrayObject()
            entries = {"Pg": pages[element.page_index].indirect_reference, "P": parent, "K": children}
            if element.alternative_text:
                entries["Alt"] = generic.TextStringObject(element.alternative_text)
            if element.tag == "/TH":
                entries["A"] = column_scope
            reference = self._add_dictionary(S=generic.NameObject(element.tag), **entries)
            for child in element.children:
                if isinstance(child, int):
                    owners_by_page[element.page_index][child] = reference
                    children.append(generic.NumberObject(child))
                else:
                    children.append(add_element(child, reference))
            return reference

        column_scope = self._add_dictionary(
            O=generic.NameObject("/Table"), Scope=generic.NameObject("/Column")
        )
        self._sheet_references.append(add_element(StructureElement("/Part", 0, "", elements), self._document))
        for page, owners in zip(pages, owners_by_page, strict=True):
            key = generic.NumberObject(len(self._parent_tree) // 2)
            page[generic.NameObject("/StructParents")] = key
            references = (
                owners.get(index, generic.NullObject()) for index in range(max(owners, default=-1) + 1)
            )
            self._parent_tree += [key, generic.ArrayObject(references)]
