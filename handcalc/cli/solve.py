"""`handcalc solve`"""

from pathlib import Path
from typing import Any

import click

import handcalc
from handcalc.cli.flags import add_option_flags, add_output_flags, problem_argument, select_explicit_options
from handcalc.cli.grouped_help import GroupedHelpCommand
from handcalc.options.common import SolveOptions
from handcalc.options.output import Format

EXAMPLES = """\b
Examples:
  handcalc solve scores.csv --y "Test score" -o solution.pdf
  handcalc solve --x "6 4 5 3" --y "95 90 89 70" --method sums --predict 4.5
  handcalc solve --given r=0.8 --given sd_x=2 --given sd_y=5 --find slope
  handcalc solve --line "y = 1 + 3x" --predict 4
  handcalc solve --topic mean masses.csv --null 500
  handcalc solve --topic anova scores.csv --x Score --by Group
"""


@click.command(
    "solve",
    cls=GroupedHelpCommand,
    epilog=EXAMPLES,
    main_options=("topic", "x", "y", "given", "find", "output"),
)
@problem_argument
@add_output_flags()
@add_option_flags(SolveOptions)
def command(problem: str | None, output: tuple[Path, ...], format: Format | None, **options: Any) -> None:
    """Work a problem, step by step.

    PROBLEM is a data file, a problem file (.toml), or - for standard input. Without it, state the problem
    with typed values (--x, --y), summary figures (--given) or, in regression, --line.
    """
    from handcalc.cli.execution import call_with_column_prompt, write_result

    write_result(
        call_with_column_prompt(handcalc.solve, problem, select_explicit_options(options)), output, format
    )
