"""What the commands share once they run: asking for a column, and delivering the result."""

import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from handcalc.api.renderable import Renderable, list_documents
from handcalc.errors import ColumnChoiceError, InputError, MissingGlyphWarning
from handcalc.options.output import FORMATS, Format, get_format, infer_format
from handcalc.render.encoding_fallback import write_text
from handcalc.render.files import validate_output_paths, write_outputs

ResultT = TypeVar("ResultT")
MIN_SHEETS_FOR_PROGRESS_BAR = 4


def print_to_stderr(message: str) -> None:
    write_text(f"{message}\n", sys.stderr)


def call_with_column_prompt(
    call: Callable[..., ResultT], problem: str | None, options: dict[str, Any]
) -> ResultT:
    """Return `call(problem, **options)`. On a terminal, prompt for each column that is ambiguous."""
    while True:
        try:
            return call(problem, **options)
        except ColumnChoiceError as error:
            if problem == "-" or error.option in options or not (sys.stdin.isatty() and sys.stderr.isatty()):
                raise
            for number, name in enumerate(error.columns, 1):
                print_to_stderr(f"  {number}. {name}")
            prompt = f"Which column {error.question} (--{error.option})?"
            choice = click.prompt(prompt, type=click.IntRange(1, len(error.columns)), err=True)
            options = options | {str(error.option): error.columns[choice - 1]}


@contextmanager
def _report_warnings() -> Iterator[None]:
    """Print each distinct warning of the block as a plain message, after any progress bar."""
    with warnings.catch_warnings(record=True, action="always", category=MissingGlyphWarning) as records:
        yield
    for message in dict.fromkeys(str(record.message) for record in records):
        print_to_stderr(message)


@_report_warnings()
def write_result(
    result: Renderable,
    outputs: Sequence[Path],
    format: Format | None,
    others: Sequence[tuple[Path, Renderable | str]] = (),
) -> None:
    """The result to its files or to standard output, and `others` to theirs: all files whole, or none."""
    files = [*((path, result) for path in outputs), *others]
    validate_output_paths([path for path, _ in files], result.source_paths)
    formats = [infer_format(path, item.formats) for path, item in files if isinstance(item, Renderable)]
    if outputs and format and any(item != format for item in formats[: len(outputs)]):
        raise InputError(
            "--format is for standard output; the ending of each -o file chooses its own format."
        )
    if format and get_format(format, result.formats).is_binary and not outputs and sys.stdout.isatty():
        label, suffix = FORMATS[format].label, FORMATS[format].suffix
        raise InputError(
            f"A {label} file cannot be shown in the terminal: name a file, as in -o solution{suffix}."
        )
    for warning in result.warnings:
        print_to_stderr(warning)
    write_outputs(_render_files(files), result.source_paths)
    if outputs:
        return
    if format is None or format == "text":
        write_text(result.render("text", sys.stdout.encoding or "utf-8"), sys.stdout)
    elif FORMATS[format].is_binary:
        sys.stdout.buffer.write(result.export(format))
    else:
        sys.stdout.buffer.write(result.render(format).encode())


def iter_with_marking_progress(submissions: Sequence[object]) -> Iterator[object]:
    with click.progressbar(
        submissions, label="Marking", file=sys.stderr, hidden=_is_progress_hidden(len(submissions))
    ) as bar:
        yield from bar


def _is_progress_hidden(sheet_count: int) -> bool:
    return sheet_count < MIN_SHEETS_FOR_PROGRESS_BAR or not sys.stderr.isatty()


def _render_files(files: Sequence[tuple[Path, Renderable | str]]) -> Mapping[Path, str | bytes]:
    sheet_count = sum(
        len(list_documents(content))
        for path, content in files
        if path.suffix.lower() == ".pdf" and not isinstance(content, str)
    )
    is_hidden = _is_progress_hidden(sheet_count)
    with click.progressbar(length=sheet_count, label="Typesetting", file=sys.stderr, hidden=is_hidden) as bar:
        return {
            path: content if isinstance(content, str) else content.render_for_path(path, bar.update)
            for path, content in files
        }
