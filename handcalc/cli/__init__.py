"""The command. Each subcommand imports the library only once it runs, so that help comes at once."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from handcalc import __version__
from handcalc.errors import InputError

COMMAND_NAMES = ("solve", "check", "worksheet", "practice", "topics", "example", "serve")
EXAMPLES = """\b
Examples:
  handcalc solve scores.csv --y "Test score" -o solution.pdf
  handcalc solve --x "1 2 3 4" --y "2 4 5 8" --predict 2.5
  handcalc solve --topic mean --x "498 503 495 492" --null 500
  handcalc check scores.csv --y "Test score" --work slope=6.4
  handcalc worksheet scores.csv --y "Test score" -o sheet.pdf --key key.pdf
  handcalc practice --count 30 -o class.pdf --key keys.pdf

\b
Shell completion (or zsh_source, fish_source):
  eval "$(_HANDCALC_COMPLETE=bash_source handcalc)"
"""


class LazyCommandGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMAND_NAMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> Any:
        return import_module(f"handcalc.cli.{cmd_name}").command if cmd_name in COMMAND_NAMES else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            from handcalc.render.encoding_fallback import write_text

            write_text(f"handcalc: {error}\n", sys.stderr)
            ctx.exit(2)


@click.group(cls=LazyCommandGroup, epilog=EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="handcalc")
def handcalc() -> None:
    """Statistics worked by hand: solutions, checking and worksheets.

    `handcalc COMMAND --help` lists a command's options, the main ones first.
    """


def main() -> None:
    # Importing SymPy and WeasyPrint makes many objects and no garbage; looking for it costs a third more.
    gc.set_threshold(200_000, 50, 100)
    # Otherwise a worker process would import a file such as random.py from the current directory.
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        try:
            handcalc()
        finally:
            if sys.stdout:
                sys.stdout.flush()  # a short output reaches a full disk only here
    except OSError as error:
        _report_os_error(error)
        sys.exit(2)
    finally:
        gc.freeze()  # spares the last collection, at exit


def _report_os_error(error: OSError) -> None:
    """Report a failure of standard output or of a temporary file. Other files have their own messages."""
    with suppress(OSError):
        sys.stdout.close()  # otherwise Python flushes it again at exit
    if not isinstance(error, BrokenPipeError):
        location = f": '{error.filename}'" if error.filename else ""
        with suppress(OSError):
            click.echo(
                f"handcalc: The output cannot be written ({error.strerror or error}{location}).", err=True
            )
