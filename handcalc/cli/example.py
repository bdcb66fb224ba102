"""`handcalc example`"""

import sys
from pathlib import Path

import click

from handcalc.errors import InputError


def _complete_example_name(ctx: click.Context, parameter: click.Parameter, prefix: str) -> list[str]:
    return [name for name in _list_titles() if name.startswith(prefix)]


def _list_titles() -> dict[str, str]:
    from handcalc.api.examples import list_examples, list_formula_sheet_examples, list_paper_examples

    return (
        list_examples()
        | {name: f"{title} (a paper)" for name, title in list_paper_examples().items()}
        | {name: f"{title} (a formula sheet)" for name, title in list_formula_sheet_examples().items()}
    )


@click.command(
    "example", epilog="\b\nExample:\n  handcalc example test_scores && handcalc solve test_scores.toml"
)
@click.argument("name", required=False, shell_complete=_complete_example_name)
def command(name: str | None) -> None:
    """List the worked examples, or copy one here to edit."""
    from handcalc.api.examples import get_example_path, list_formula_sheet_examples, list_paper_examples
    from handcalc.render.encoding_fallback import write_text
    from handcalc.render.files import write_outputs

    if name is None:
        titles = _list_titles()
        width = max(map(len, titles))
        write_text(
            "".join(f"{example_name:{width}}  {title}\n" for example_name, title in titles.items()),
            sys.stdout,
        )
        return
    source = get_example_path(name)
    copy, content = Path(source.name), source.read_bytes()
    if not copy.exists():
        write_outputs({copy: content})
    elif not copy.is_file() or copy.read_bytes() != content:
        raise InputError(f"{copy} is already here, with other content; move it away first.")
    next_command = f"solve {copy} -o solution.pdf"
    if copy.stem in list_formula_sheet_examples():
        next_command = f"topics {copy}"
    elif copy.stem in list_paper_examples():
        next_command = f"worksheet {copy} -o paper.pdf --key scheme.pdf"
    write_text(f"Copied {copy}. Next: handcalc {next_command}\n", sys.stderr)
