"""Renders documents as one PDF."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence

from handcalc.core.blocks import Document
from handcalc.errors import MissingGlyphWarning, format_list
from handcalc.render import fonts, symbols, templating
from handcalc.render.pdf.markup import PdfMarkupPrinter
from handcalc.render.pdf.structure import StructureWriter
from handcalc.render.pdf.weasyprint_backend import LayoutJob, LayoutResult
from handcalc.render.pdf.worker_pool import open_worker_pool

_MAX_LISTED_CHARACTERS = 20


def render_pdf(
    documents: Sequence[Document], duplex: bool = False, progress: Callable[[int], None] | None = None
) -> bytes:
    """Render `documents` as a tagged PDF. `progress(1)` is called after each document."""
    is_single = len(documents) == 1
    jobs = (_build_job(document, is_merged=not is_single) for document in documents)
    missing_characters: set[str] = set()

    def collect_sheets(results: Iterable[LayoutResult]) -> Iterator[LayoutResult]:
        for result in results:
            missing_characters.update(result.missing_characters)
            if progress:
                progress(1)
            yield result

    with open_worker_pool() as pool:
        sheets = collect_sheets(pool.run_jobs(jobs, len(documents)))
        content = next(sheets).content if is_single else _merge_pdfs(documents, sheets, duplex)
    if missing_characters:
        warnings.warn(MissingGlyphWarning(_describe_missing_glyphs(sorted(missing_characters))), stacklevel=3)
    return content


def _describe_missing_glyphs(characters: Sequence[str]) -> str:
    names = [f"{character} (U+{ord(character):04X})" for character in characters[:_MAX_LISTED_CHARACTERS]]
    if len(characters) > len(names):
        names.append(f"{len(characters) - len(names)} more")
    return (
        f"No installed font has {format_list(names)}, so the PDF shows a box for each. "
        "Install a font for that script, such as one of the Noto family, and make the PDF again."
    )


def _build_job(document: Document, is_merged: bool) -> LayoutJob:
    markup = str(PdfMarkupPrinter(document).render_document())
    stylesheet = templating.load_stylesheets(
        document.style.templates, f"pdf/{document.style.paper}.css", "pdf/sheet.css"
    )
    return LayoutJob(
        markup,
        fonts.build_font_face_css(fonts.needs_extended_characters(markup), for_pdf=True) + stylesheet,
        is_merged,
    )


def _merge_pdfs(documents: Sequence[Document], sheets: Iterable[LayoutResult], duplex: bool) -> bytes:
    from pypdf import PdfReader, PdfWriter

    writer = PdfWriter()
    writer.pdf_header = "%PDF-1.7"
    structure_writer = StructureWriter(writer)
    for document, sheet in zip(documents, sheets, strict=True):
        pages = [writer.add_page(page) for page in PdfReader(io.BytesIO(sheet.content)).pages]
        structure_writer.add_sheet(pages, sheet.structure)
        writer.add_outline_item(
            title=symbols.sanitize_text(document.label or document.title), page_number=pages[0]
        )
        if duplex and len(writer.pages) % 2:
            writer.add_blank_page()
    writer.metadata = {"/Title": symbols.sanitize_text(documents[0].title)}
    stream = io.BytesIO()
    writer.write(stream)
    return stream.getvalue()
