"""The table of output formats. The command, `save` and the web page's download menus all follow it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from handcalc.errors import InputError, format_list

Format: TypeAlias = str  # a key of FORMATS


@dataclass(frozen=True)
class OutputFormat:
    name: Format  # the value of --format
    suffix: str
    media_type: str
    label: str  # in menus and messages
    # "module:function", imported on first use. `function(documents, duplex)` returns the file's content;
    # for QUIZ_FORMATS, `function(quiz)` does.
    printer: str = ""
    is_binary: bool = False
    # The only results that have this format, for the message that refuses any other. Those results list
    # it in `Renderable.formats`. Empty if every result has it.
    restricted_to: str = ""


_QUESTIONS = "the questions of worksheet and practice, not for a solution, key or report"
FORMATS = {
    output_format.name: output_format
    for output_format in (
        OutputFormat("pdf", ".pdf", "application/pdf", "PDF", is_binary=True),
        OutputFormat(
            "word",
            ".docx",
            "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
            "Word",
            "handcalc.render.word.package:render_docx",
            is_binary=True,
        ),
        OutputFormat("html", ".html", "text/html", "HTML"),
        OutputFormat(
            "latex", ".tex", "application/x-tex", "LaTeX", "handcalc.render.latex.printer:render_latex"
        ),
        OutputFormat("markdown", ".md", "text/markdown", "Markdown"),
        OutputFormat("text", ".txt", "text/plain", "Text"),
        OutputFormat("json", ".json", "application/json", "JSON"),
        OutputFormat("svg", ".svg", "image/svg+xml", "SVG plot", "handcalc.render.pictures:render_svg"),
        OutputFormat(
            "png", ".png", "image/png", "PNG plot", "handcalc.render.pictures:render_png", is_binary=True
        ),
        OutputFormat(
            "moodle",
            ".xml",
            "application/xml",
            "Moodle quiz",
            "handcalc.render.quiz.moodle:render_moodle",
            restricted_to=_QUESTIONS,
        ),
        OutputFormat(
            "canvas",
            ".zip",
            "application/zip",
            "Canvas quiz",
            "handcalc.render.quiz.canvas:render_canvas",
            is_binary=True,
            restricted_to=_QUESTIONS,
        ),
        OutputFormat("csv", ".csv", "text/csv", "CSV", restricted_to="the gradebook of a class"),
    )
}
DOCUMENT_FORMATS = tuple(name for name, output_format in FORMATS.items() if not output_format.restricted_to)
QUIZ_FORMATS = ("moodle", "canvas")
QUESTION_FORMATS = (*DOCUMENT_FORMATS, *QUIZ_FORMATS)


def get_format(name: Format, formats: tuple[Format, ...] = DOCUMENT_FORMATS) -> OutputFormat:
    """Return the format `name`. Raise InputError unless it is one of `formats`."""
    if name in formats:
        return FORMATS[name]
    reason = _describe_restriction(FORMATS[name]) if name in FORMATS else f"There is no format '{name}'"
    raise InputError(f"{reason}: choose {format_list(formats, 'or')}.", "output")


def infer_format(path: Path, formats: tuple[Format, ...] = DOCUMENT_FORMATS) -> Format:
    """Return the format that the suffix of `path` selects. Raise InputError unless it is one of `formats`."""
    output_format = next((each for each in FORMATS.values() if each.suffix == path.suffix.lower()), None)
    if output_format and output_format.name in formats:
        return output_format.name
    reason = (
        f"cannot be written. {_describe_restriction(output_format)}"
        if output_format
        else "does not say which format to write"
    )
    suffixes = format_list((FORMATS[name].suffix for name in formats), "or")
    raise InputError(f"{path} {reason}: end its name with {suffixes}.", "output")


def _describe_restriction(output_format: OutputFormat) -> str:
    return f"{output_format.label} output is only for {output_format.restricted_to}"
