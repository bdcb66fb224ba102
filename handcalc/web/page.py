"""The objects that pass between the server and its workers: a form, and the resulting page or file."""

import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from werkzeug.datastructures import MultiDict

from handcalc.api.renderable import Renderable
from handcalc.errors import InputError
from handcalc.inputs.model import Upload
from handcalc.options.output import Format, get_format

Form: TypeAlias = "MultiDict[str, str]"
PAGE_LEVEL_OPTION = "output"  # the option of an error that belongs to no field


@dataclass
class Page:
    """A view fills this in step by step, so that partial results are still shown with an error."""

    form: Form
    files: Mapping[str, Upload] = field(default_factory=dict)
    error: InputError | None = None
    is_link: bool = False  # whether the form came from a URL
    is_loaded: bool = False  # whether the form holds another problem than the one that was sent
    reset_fields: list[str] = field(default_factory=list)  # options removed with the data they came with
    notice: str = ""  # about a file that was opened
    summary: str = ""  # the result in one line
    query_string: str | None = None  # None if it exceeds MAX_QUERY_LENGTH
    template_values: dict[str, Any] = field(default_factory=dict)  # for the view's template
    download_format: Format = "pdf"

    @contextmanager
    def capture_errors(self) -> Iterator[None]:
        """Store an InputError in `error`, unless that holds an earlier one."""
        try:
            yield
        except InputError as error:
            self.error = self.error or error


@dataclass(frozen=True)
class Download:
    name: str
    content: bytes


def build_download(stem: str, result: Renderable, format: Format) -> Download:
    return Download(stem + get_format(format, result.formats).suffix, result.export(format))


def to_upload(text: str, name: str = "") -> Upload:
    """Wrap `text`, so that it is never read as a path. The byte order mark fixes the encoding."""
    return Upload(text.encode("utf-8-sig"), name)


def hash_text(text: str) -> str:
    return format(zlib.crc32(text.encode()), "x")
