"""`handcalc topics`"""

import sys
from pathlib import Path
from typing import Literal

import click

import handcalc
from handcalc.cli.flags import add_output_flags
from handcalc.errors import InputError
from handcalc.options.output import Format

EXAMPLES = """\b
Examples:
  handcalc topics
  handcalc topics mean -o sheet.pdf
  handcalc topics interest.toml
"""


@click.command("topics", epilog=EXAMPLES)
@click.argument("name", required=False)
@add_output_flags()
@click.option("--paper", type=click.Choice(["a4", "letter"]), default="a4", help="The paper size.")
def command(
    name: str | None, output: tuple[Path, ...], format: Format | None, paper: Literal["a4", "letter"]
) -> None:
    """List the topics, or print the formula sheet of one.

    NAME is a topic, or a formula sheet of your own (.toml).
    """
    from handcalc.cli.execution import write_result
    from handcalc.render.encoding_fallback import write_text

    if name is not None:
        write_result(handcalc.describe_topic(name, paper=paper), output, format)
        return
    if output or format:
        raise InputError("-o and --format need a topic, as in: handcalc topics mean -o sheet.pdf")
    titles = handcalc.list_topics()
    width = max(map(len, titles))
    write_text("".join(f"{topic:{width}}  {title}\n" for topic, title in titles.items()), sys.stdout)
