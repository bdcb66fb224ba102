"""Loads templates, with the user's overrides first, and renders blocks through them."""

from __future__ import annotations

import base64
import mimetypes
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from importlib.resources import files
from pathlib import Path

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from handcalc.core.blocks import Block, Document, Text
from handcalc.errors import InputError
from handcalc.render.files import protect_files

BUILT_IN_DIRECTORY = Path(str(files("handcalc.templates")))


def protect_overrides(template_directory: Path) -> None:
    """Protect each file that overrides a built-in template, whether or not this run reads it."""
    protect_files(template_directory / path for path in _list_built_in_paths())


@cache
def _list_built_in_paths() -> list[Path]:
    return [path.relative_to(BUILT_IN_DIRECTORY) for path in BUILT_IN_DIRECTORY.rglob("*")]


class _ProtectingLoader(jinja2.FileSystemLoader):
    """Marks each file that it loads as an input, since a template can include a file of any name."""

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        source, filename, is_current = super().get_source(environment, template)
        protect_files([Path(filename)])
        return source, filename, is_current


@lru_cache(maxsize=8)
def get_environment(directory: Path | None) -> jinja2.Environment:
    """Return the environment, sandboxed if there is a user's `directory`. html/ and pdf/ autoescape."""
    if directory and not directory.is_dir():
        raise InputError(f"--templates: directory '{directory}' does not exist.", "templates")
    environment = (SandboxedEnvironment if directory else jinja2.Environment)(
        loader=_ProtectingLoader(
            [directory, BUILT_IN_DIRECTORY] if directory else BUILT_IN_DIRECTORY, encoding="utf-8-sig"
        ),
        autoescape=lambda name: str(name).startswith(("html/", "pdf/")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=bool(directory),
        optimized=False,  # folding constants costs more than it saves in templates this small
    )
    environment.globals["embed"] = partial(_embed_file, directory or BUILT_IN_DIRECTORY)
    return environment


def to_data_uri(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _embed_file(directory: Path, name: str) -> str:
    """Return the file `name` in `directory`, such as a logo, as a data URI."""
    path = (directory / name).resolve()
    if not path.is_relative_to(directory.resolve()):
        raise ValueError(f"embed(): '{name}' is outside the template directory")
    protect_files([path])
    return to_data_uri(path.read_bytes(), mimetypes.guess_type(name)[0] or "application/octet-stream")


@contextmanager
def translate_template_errors(directory: Path | None) -> Iterator[None]:
    """Convert an exception to an InputError with its file and line, if there is a user's `directory`."""
    try:
        yield
    except Exception as error:
        if directory is None or isinstance(error, InputError):
            raise
        locations = [
            f"template {frame.filename}, line {frame.lineno},"
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename.endswith(".jinja") and Path(frame.filename).is_relative_to(directory)
        ]
        location = locations[-1] if locations else f"directory '{directory}'"
        raise InputError(
            f"--templates: {location} is invalid ({error}); correct it or remove it.", "templates"
        ) from error


def load_stylesheets(directory: Path | None, *names: str) -> str:
    """Concatenate the stylesheets `names` and html/extra.css. They are plain CSS, not templates."""
    environment = get_environment(directory)
    assert environment.loader
    with translate_template_errors(directory):
        return "\n".join(
            environment.loader.get_source(environment, name)[0] for name in (*names, "html/extra.css")
        )


class Printer:
    """Renders one document. Each block uses the template `template_name`, in which `out` is this printer."""

    template_subdirectories: tuple[str, ...]

    def __init__(self, document: Document) -> None:
        self.document = document
        self.decimal_comma = document.style.decimal_comma
        self._environment = get_environment(document.style.templates)
        self._templates: dict[str, jinja2.Template] = {}

    def text(self, text: Text) -> str:
        raise NotImplementedError

    def words(self, words: str) -> str:
        return self.text((words,))

    def template(self, name: str, /, **values: object) -> str:
        with translate_template_errors(self.document.style.templates):
            if name not in self._templates:
                names = [f"{directory}/{name}.jinja" for directory in self.template_subdirectories]
                self._templates[name] = self._environment.select_template(names)
            return self._templates[name].render(values, out=self, document=self.document)

    def each(self, blocks: Iterable[Block], **values: object) -> list[str]:
        return [self.template(block.template_name, block=block, **values) for block in blocks]
