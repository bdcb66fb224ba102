"""Renders documents as text, Markdown or HTML. Each format imports its printer lazily."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from handcalc.core.blocks import Document, Style
from handcalc.engine.layout_nodes import Blank
from handcalc.options.output import Format
from handcalc.render.plain_text import to_plain_text

__all__ = ["build_stylesheet", "render_documents", "render_html_fragment", "to_plain_text"]


def render_documents(documents: Sequence[Document], format: Format, encoding: str = "utf-8") -> str:
    """Render one file. Text is transliterated for `encoding` before its columns are aligned."""
    if format == "text":
        from handcalc.render.text import TextPrinter

        return "\n\n".join(TextPrinter(document, encoding).render_document() for document in documents)
    if format == "markdown":
        from handcalc.render.markdown import MarkdownPrinter

        return "\n---\n\n".join(MarkdownPrinter(document).render_document() for document in documents)

    from markupsafe import Markup

    from handcalc.render.html import HtmlPrinter

    markup = "\n".join(map(render_html_fragment, documents))
    styles = build_stylesheet(documents[0].style, markup).replace("</", "<\\/")
    return f"{HtmlPrinter(documents[0]).template('page', sheets=Markup(markup), styles=Markup(styles))}\n"


def render_html_fragment(document: Document, render_blank: Callable[[Blank], str] | None = None) -> str:
    """Render one `<div class="handcalc">` without styles or scripts, for use with `build_stylesheet`.

    `render_blank` returns the escaped markup, such as a form input, of each Blank that has a name.
    """
    from handcalc.render.html import HtmlPrinter

    return str(HtmlPrinter(document, render_blank).template("document"))


def build_stylesheet(style: Style | None = None, markup: str | None = None) -> str:
    """Return the CSS and fonts for `render_html_fragment`, without the alphabets that `markup` lacks."""
    from handcalc.render import fonts, templating

    font_faces = fonts.build_font_face_css(
        include_extended=markup is None or fonts.needs_extended_characters(markup), for_pdf=False
    )
    return font_faces + templating.load_stylesheets(style.templates if style else None, "html/sheet.css")
