"""Command-line flags, made from the declared options."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from handcalc.options.common import StyleOptions
from handcalc.options.declaration import Option, get_declared_options
from handcalc.options.output import DOCUMENT_FORMATS, Format

CommandT = TypeVar("CommandT", bound=Callable[..., Any])

problem_argument = click.argument("problem", required=False, type=click.Path(allow_dash=True, readable=False))


class UnvalidatedChoice(click.Choice[str]):
    """Completes and lists the choices, but leaves refusing a value to the library, in its own words."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value


def _build_click_option(option: Option) -> Callable[[CommandT], CommandT]:
    if option.kind == "flag":
        return click.option(option.flag, is_flag=True, default=None, help=option.help)
    remarks = ["repeatable"] if option.is_repeatable else []
    if option.default is not None:
        remarks.append(f"default: {option.default}")
    is_long = len("".join(option.choices)) > 16
    text = f"{option.help} One of: {', '.join(option.choices)}." if is_long else option.help
    return click.option(
        option.flag,
        multiple=True,  # so that a second --y is refused, not taken in place of the first
        type=UnvalidatedChoice(option.choices) if option.choices else None,
        metavar="NAME" if is_long else option.metavar,
        help=f"{text}  [{'; '.join(remarks)}]" if remarks else text,
        callback=None if option.is_repeatable else _require_single_value,
    )


def _require_single_value(
    ctx: click.Context, parameter: click.Parameter, values: tuple[str, ...]
) -> str | None:
    if len(set(values)) > 1:
        raise click.UsageError(f"{parameter.opts[0]} is given twice; keep one.")
    return values[0] if values else None


def add_option_flags(options: type) -> Callable[[CommandT], CommandT]:
    """A flag for each option of the TypedDict. One that is not used arrives as None or ()."""

    def decorate_command(command: CommandT) -> CommandT:
        ordered = sorted(
            get_declared_options(options).values(),
            key=lambda declared: declared.name in get_declared_options(StyleOptions),
        )
        for option in reversed(ordered):
            command = _build_click_option(option)(command)
        return command

    return decorate_command


def build_output_file_option(*names: str, help: str) -> Callable[[CommandT], CommandT]:
    return click.option(
        *names,
        multiple=True,
        type=click.Path(path_type=Path, readable=False),
        metavar="FILE",
        help=f"{help}, in the format of its ending.  [repeatable]",
        callback=_start_pdf_workers,
    )


def _start_pdf_workers(ctx: click.Context, parameter: click.Parameter, paths: tuple[Path, ...]) -> object:
    """WeasyPrint loads on another core while this process loads the topic and does the working."""
    if not ctx.resilient_parsing and any(path.suffix.lower() == ".pdf" for path in paths):
        from handcalc.render.pdf.worker_pool import open_worker_pool

        pool = ctx.find_root().with_resource(open_worker_pool())
        pool.start_workers(2 if ctx.command.name == "practice" else 1, allow_fork=True)
    return paths


def add_output_flags(formats: tuple[Format, ...] = DOCUMENT_FORMATS) -> Callable[[CommandT], CommandT]:
    """Adds the parameters `output` and `format`."""
    format_flag = click.option("--format", type=click.Choice(formats), help="The format of standard output.")
    return lambda command: build_output_file_option("-o", "--output", help="A file to write")(
        format_flag(command)
    )


def select_explicit_options(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}
