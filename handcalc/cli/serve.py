"""`handcalc serve`"""

from typing import Any

import click

from handcalc.cli.flags import add_option_flags, select_explicit_options
from handcalc.options.declaration import apply_defaults
from handcalc.options.serve import ServeOptions

EXAMPLES = """\b
Examples:
  handcalc serve
  handcalc serve --port 9000 --no-browser
"""


@click.command("serve", epilog=EXAMPLES)
@add_option_flags(ServeOptions)
def command(**options: Any) -> None:
    """Solve, check and make worksheets in a browser.

    The page runs on this computer, stores nothing and loads nothing from the network. Ctrl-C stops it.
    """
    from handcalc.web.server import run_server

    run_server(
        apply_defaults(ServeOptions, select_explicit_options(options)),
        lambda message: click.echo(message, err=True),
    )
