"""`handcalc worksheet`"""

from pathlib import Path
from typing import Any

import click

from handcalc.cli.flags import (
    add_option_flags,
    add_output_flags,
    build_output_file_option,
    problem_argument,
    select_explicit_options,
)
from handcalc.cli.grouped_help import GroupedHelpCommand
from handcalc.options.output import QUESTION_FORMATS, Format
from handcalc.options.worksheet import WorksheetOptions

EXAMPLES = """\b
Examples:
  handcalc worksheet scores.csv --y "Test score" -o sheet.pdf --key key.pdf
  handcalc worksheet --x "1 2 3 4" --y "2 4 5 8" --guidance table -o sheet.pdf
  handcalc worksheet pack.toml --pick 7 -o sheet7.pdf
"""

key_flag = build_output_file_option("--key", help="A file for the answers")


@click.command(
    "worksheet",
    cls=GroupedHelpCommand,
    epilog=EXAMPLES,
    main_options=("output", "key", "guidance", "topic", "x", "y", "given"),
)
@problem_argument
@add_output_flags(QUESTION_FORMATS)
@key_flag
@add_option_flags(WorksheetOptions)
def command(
    problem: str | None,
    output: tuple[Path, ...],
    format: Format | None,
    key: tuple[Path, ...],
    **options: Any,
) -> None:
    """Print a problem blank, to fill in by pen.

    PROBLEM is anything that solve takes. A pack gives a sheet for each of its problems.
    """
    from handcalc.api.worksheet import worksheet
    from handcalc.cli.execution import call_with_column_prompt, write_result

    sheets = call_with_column_prompt(worksheet, problem, select_explicit_options(options))
    write_result(sheets, output, format, [(path, sheets.key) for path in key])
