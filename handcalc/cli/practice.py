"""`handcalc practice`"""

from pathlib import Path
from typing import Any

import click

from handcalc.cli.flags import add_option_flags, add_output_flags, select_explicit_options
from handcalc.cli.grouped_help import GroupedHelpCommand
from handcalc.cli.worksheet import key_flag
from handcalc.options.output import QUESTION_FORMATS, Format
from handcalc.options.practice import PracticeOptions

EXAMPLES = """\b
Examples:
  handcalc practice --count 30 --seed 7 -o class.pdf --key keys.pdf
  handcalc practice --roster names.csv --duplex -o class.pdf --key keys.pdf --save pack.toml
  handcalc practice --kind mistake --method sums --story taxi
  handcalc practice homework.toml --count 30 -o class.pdf --key schemes.pdf --save pack.toml
  handcalc practice homework.toml --count 30 -o moodle.xml -o canvas.zip
  handcalc practice --topic mean --count 30 -o class.pdf --key keys.pdf
"""


@click.command(
    "practice",
    cls=GroupedHelpCommand,
    epilog=EXAMPLES,
    main_options=("topic", "count", "roster", "seed", "output", "key", "save", "guidance"),
)
@click.argument(
    "paper_path", metavar="[PAPER]", required=False, type=click.Path(allow_dash=True, readable=False)
)
@add_output_flags(QUESTION_FORMATS)
@key_flag
@click.option(
    "--save",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="A .toml file for the problems themselves, to mark or reprint later.",
)
@click.option(
    "--roster",
    type=click.Path(allow_dash=True, readable=False),
    metavar="FILE",
    help="The students' names: one on each line, or a table with a Name column.",
)
@click.option("--sheet", metavar="NAME", help="The sheet of the roster's workbook, by name or number.")
@add_option_flags(PracticeOptions)
def command(
    paper_path: str | None,
    output: tuple[Path, ...],
    format: Format | None,
    key: tuple[Path, ...],
    save: Path | None,
    **options: Any,
) -> None:
    """Generate a different problem for each student.

    The numbers are tidy, and the same seed gives the same problems. With PAPER, each student gets
    your own questions with other numbers.
    """
    from handcalc.api.pack_backup import back_up_pack, validate_pack_path
    from handcalc.api.practice import practice
    from handcalc.api.renderable import Renderable
    from handcalc.cli.execution import print_to_stderr, write_result
    from handcalc.inputs.limits import format_quoted_list

    pack = practice(paper_path, **select_explicit_options(options))
    extra_outputs: list[tuple[Path, Renderable | str]] = [(path, pack.key) for path in key]
    if save is None:
        write_result(pack, output, format, extra_outputs)
    else:
        text = pack.pack_text
        with back_up_pack(validate_pack_path(save), text) as backup_path:
            write_result(pack, output, format, [*extra_outputs, (save, text)])
        if backup_path:
            print_to_stderr(
                f"{save} now holds pack {pack.code}. Its earlier content is kept as {backup_path}."
            )
            if students := pack.find_reassigned_students(backup_path):
                print_to_stderr(
                    "Students who now have a different problem: "
                    f"{len(students)} ({format_quoted_list(students)}). "
                    f"Mark sheets that were already handed out with {backup_path}."
                )
    if options["seed"] is None:
        print_to_stderr(f"Seed {pack.seed}. To make this pack again, add --seed {pack.seed}.")
