"""What every result can do: print itself in each format, save itself, and show in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar

from handcalc.core.blocks import Document
from handcalc.errors import InputError, format_list
from handcalc.options.output import (
    DOCUMENT_FORMATS,
    FORMATS,
    QUESTION_FORMATS,
    QUIZ_FORMATS,
    Format,
    get_format,
    infer_format,
)
from handcalc.render.files import validate_output_paths, write_outputs
from handcalc.render.formats import build_stylesheet, render_documents, render_html_fragment
from handcalc.render.json_text import format_json
from handcalc.render.templating import protect_overrides

if TYPE_CHECKING:
    from handcalc.render.quiz.model import Quiz


def resolve_template_directory(local: Mapping[str, Any]) -> Path | None:
    """Return the `templates` option. From now on, no output may replace the overrides in it."""
    if not local.get("templates"):
        return None
    template_directory = Path(local["templates"])
    protect_overrides(template_directory)
    return template_directory


class Renderable(ABC):
    formats: ClassVar[tuple[Format, ...]] = DOCUMENT_FORMATS
    source_paths: tuple[Path, ...] = ()  # the files that were read, which saving never replaces
    duplex = False

    @property
    @abstractmethod
    def _documents(self) -> Sequence[Document]:
        """One for each sheet."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What the JSON format holds."""

    @property
    def warnings(self) -> list[str]:
        """What the command also says on standard error."""
        return []

    def render(self, format: Format = "text", encoding: str = "utf-8") -> str:
        """Any format that is not binary. Text spells out the symbols that its `encoding` lacks."""
        textual_formats = [name for name in self.formats if not FORMATS[name].is_binary]
        if format not in textual_formats:
            raise InputError(
                f"render() takes {format_list(textual_formats, 'or')}, not '{format}'. "
                "For a binary format, use pdf(), export() or save()."
            )
        if format == "json":
            return format_json(self.to_dict()) + "\n"
        if FORMATS[format].printer:
            return str(self._call_printer(format))
        return render_documents(self._documents, format, encoding)

    def pdf(self, progress: Callable[[int], None] | None = None) -> bytes:
        from handcalc.render.pdf.builder import render_pdf

        return render_pdf(self._documents, self.duplex, progress)

    def export(self, format: Format) -> bytes:
        """The content of a file in `format`."""
        content = self._render_file(format)
        return content.encode() if isinstance(content, str) else content

    def render_for_path(self, path: Path, progress: Callable[[int], None] | None = None) -> str | bytes:
        """What a file of that name would hold."""
        return self._render_file(infer_format(path, self.formats), progress)

    def _render_file(self, format: Format, progress: Callable[[int], None] | None = None) -> str | bytes:
        output_format = get_format(format, self.formats)
        if format == "pdf":
            return self.pdf(progress)
        if output_format.is_binary:
            return bytes(self._call_printer(format))
        return self.render(format)

    def _call_printer(self, format: Format) -> Any:
        return resolve_name(FORMATS[format].printer)(self._documents, self.duplex)

    def save(self, *paths: str | PathLike[str]) -> None:
        """Each file takes its format from its ending. All are written whole, or none is."""
        targets = [Path(path) for path in paths]
        validate_output_paths(targets, self.source_paths)
        write_outputs({path: self.render_for_path(path) for path in targets}, self.source_paths)

    def __str__(self) -> str:
        return self.render("text")

    def _repr_html_(self) -> str:
        markup = "\n".join(map(render_html_fragment, self._documents))
        return f"<style>{build_stylesheet(self._documents[0].style, markup)}</style>\n{markup}"


class CsvRenderable(Renderable):
    """A result that is also a gradebook."""

    formats = (*DOCUMENT_FORMATS, "csv")

    @abstractmethod
    def to_csv(self) -> str: ...

    def render(self, format: Format = "text", encoding: str = "utf-8") -> str:
        return self.to_csv() if format == "csv" else super().render(format, encoding)

    def _render_file(self, format: Format, progress: Callable[[int], None] | None = None) -> str | bytes:
        content = super()._render_file(format, progress)
        # Without a byte order mark, Excel garbles a name such as Zoë.
        needs_bom = format == "csv" and not content.isascii()
        return f"\ufeff{content!s}" if needs_bom else content


class QuizRenderable(Renderable):
    """A result that is also a quiz."""

    formats = QUESTION_FORMATS

    @property
    @abstractmethod
    def _quiz(self) -> "Quiz": ...

    def _call_printer(self, format: Format) -> Any:
        if format in QUIZ_FORMATS:
            return resolve_name(FORMATS[format].printer)(self._quiz)
        return super()._call_printer(format)


def list_documents(result: Renderable) -> Sequence[Document]:
    """Return one document for each sheet of `result`. Documents are not part of the public interface."""
    return result._documents
