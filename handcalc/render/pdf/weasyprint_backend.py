"""Converts markup to PDF with WeasyPrint."""

import gc
import io
import logging
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from functools import cache, lru_cache
from typing import Any, NamedTuple

from handcalc.errors import InputError
from handcalc.render.pdf.structure import StructureElement, extract_structure, identify_formulas, tag_formulas

_PANGO_INSTALL_INSTRUCTIONS = {
    "darwin": "run `brew install pango`, then "
    '`export DYLD_FALLBACK_LIBRARY_PATH="$(brew --prefix)/lib:$DYLD_FALLBACK_LIBRARY_PATH"`',
    "win32": "install MSYS2 and run `pacman -S mingw-w64-ucrt-x86_64-pango` in its shell, then "
    r"set WEASYPRINT_DLL_DIRECTORIES to the directory of its DLLs, such as C:\msys64\ucrt64\bin",
    "debian": "run `sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0`",
    "fedora": "run `sudo dnf install pango`",
    "arch": "run `sudo pacman -S pango`",
    "alpine": "run `sudo apk add pango`",
    "suse": "run `sudo zypper install libpango-1_0-0`",
}
# Pango's font map must not be used by two threads at once.
_LAYOUT_LOCK = threading.Lock()


class LayoutJob(NamedTuple):
    markup: str
    styles: str
    is_merged: bool  # whether the result becomes part of a larger PDF


class LayoutResult(NamedTuple):
    content: bytes
    missing_characters: frozenset[str]  # in no installed font
    structure: list[StructureElement | int]  # of a merged job, whose `content` has no structure tree


def run_job(job: LayoutJob) -> LayoutResult:
    structure: list[StructureElement | int] = []

    def finish_pdf(document: Any, pdf: Any) -> None:
        tag_formulas(pdf)
        if job.is_merged:
            structure.extend(extract_structure(pdf))

    with _LAYOUT_LOCK, _collect_missing_characters() as missing_characters:
        configuration, stylesheet = _parse_stylesheet(job.styles)
        page = _import_weasyprint().HTML(string=job.markup, url_fetcher=_get_url_fetcher())
        options = {"stylesheets": [stylesheet], "pdf_tags": True, "pdf_version": "1.7"}
        document = page.render(font_config=configuration, **options)
        identify_formulas(page.etree_element)
        content = document.write_pdf(finisher=finish_pdf, **options)
    return LayoutResult(content, frozenset(missing_characters), structure)


# CPython keeps frames in 16 KB chunks, and layout recurses across the end of one a thousand times a sheet,
# at two system calls a time. Claiming a large frame gets one chunk with room for it all: a sixth less time.
run_job.__code__ = run_job.__code__.replace(co_stacksize=2**15)


@contextmanager
def _collect_missing_characters() -> Iterator[set[str]]:
    """Divert WeasyPrint's log records about missing glyphs into a set of their characters."""
    characters: set[str] = set()

    def filter_record(record: logging.LogRecord) -> bool:
        if match := re.match(r"\.notdef glyph.*U\+([0-9A-F]+)", record.getMessage()):
            characters.add(chr(int(match[1], 16)))
        return match is None

    logger = logging.getLogger("weasyprint")
    logger.addFilter(filter_record)
    try:
        yield characters
    finally:
        logger.removeFilter(filter_record)


@cache
def _import_weasyprint() -> Any:
    try:
        with redirect_stdout(io.StringIO()):  # it prints its own advice when Pango is missing
            import weasyprint
    except OSError as error:
        raise InputError(
            f"Making a PDF needs the Pango library: {_get_pango_instructions()}. "
            f"Or save as .html and print that. "
            f"The error was: {error}",
            "output",
        ) from error
    return weasyprint


def _get_pango_instructions() -> str:
    import platform

    try:
        release = platform.freedesktop_os_release()
    except OSError:
        release = {}
    systems = [sys.platform, release.get("ID"), *release.get("ID_LIKE", "").split()]
    advice = [
        _PANGO_INSTALL_INSTRUCTIONS[system] for system in systems if system in _PANGO_INSTALL_INSTRUCTIONS
    ]
    return advice[0] if advice else "install your system's `pango` package"


@cache
def _get_url_fetcher() -> Any:
    """Return a fetcher for data URIs only, so that a template reads no file and no network address."""
    return _import_weasyprint().URLFetcher(allowed_protocols={"data"})


@lru_cache(maxsize=4)
def _parse_stylesheet(styles: str) -> tuple[Any, Any]:
    weasyprint = _import_weasyprint()
    configuration = weasyprint.text.fonts.FontConfiguration()
    return configuration, weasyprint.CSS(
        string=styles, font_config=configuration, url_fetcher=_get_url_fetcher()
    )


def initialize_worker() -> None:
    """Import WeasyPrint, and what it needs for fonts, before the first job comes."""
    gc.disable()  # importing and layout make many objects, which all become garbage at once
    with suppress(InputError):  # the first job reports that Pango is missing
        _get_url_fetcher().fetch("data:,")
    gc.freeze()


def run_job_in_worker(job: LayoutJob) -> LayoutResult:
    gc.collect()  # the garbage of the previous job
    return run_job(job)
