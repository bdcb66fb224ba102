"""`handcalc check`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import handcalc
from handcalc.cli.flags import add_option_flags, add_output_flags, problem_argument, select_explicit_options
from handcalc.cli.grouped_help import GroupedHelpCommand
from handcalc.errors import InputError
from handcalc.options.check import CheckOptions
from handcalc.options.output import DOCUMENT_FORMATS, Format

if TYPE_CHECKING:
    from handcalc.inputs.sources import Source

EXAMPLES = """\b
Examples:
  handcalc check scores.csv --y Score --work mean_x=4.2 --work "slope = 147.1/23 = 6.4"
  handcalc check scores.csv --y Score --work my_table.xlsx --hints
  handcalc check pack.toml --work answers.csv -o gradebook.csv -o feedback.pdf
  handcalc check paper.toml --work "1a: y = 52.2 - 5.3x" --work "2b: 0.84"
"""


@click.command(
    "check",
    cls=GroupedHelpCommand,
    epilog=EXAMPLES,
    main_options=("work", "hints", "topic", "x", "y", "given", "output"),
)
@problem_argument
@add_output_flags((*DOCUMENT_FORMATS, "csv"))
@add_option_flags(CheckOptions)
def command(problem: str | None, output: tuple[Path, ...], format: Format | None, **options: Any) -> None:
    """Mark your own calculation, or a class's.

    PROBLEM is stated as for solve. A pack without --pick marks the class, from a file with a row for each
    student. A paper is marked by its parts, for one student or a class.
    The exit status is 1 if there is a wrong step.
    """
    from handcalc.cli.execution import call_with_column_prompt, iter_with_marking_progress, write_result
    from handcalc.inputs.sources import load_bytes

    work = options.pop("work")
    if not work:
        raise InputError("There is no work to check: add --work, as in --work slope=6.4.", "work")
    if [problem, *work].count("-") > 1:
        raise InputError(
            "Standard input can be read only once: put the problem or the work in a file.", "work"
        )
    source = load_bytes("-") if problem == "-" else problem
    if source and not options["pick"] and _is_class_submission(source, work):
        from handcalc.checking.parsing.answer_table import NoIdentityColumnError
        from handcalc.checking.progress import PROGRESS_TRACKER

        token = PROGRESS_TRACKER.set(iter_with_marking_progress)
        try:
            marked = handcalc.check_class(source, work=work[0], **select_explicit_options(options))
        except NoIdentityColumnError as error:
            raise InputError(f"{error} To check one student's work, add --pick.", "work") from None
        finally:
            PROGRESS_TRACKER.reset(token)
        write_result(marked, output, format)
        is_wrong = any("wrong" in student.outcomes.values() for student in marked.students)
    else:
        report = call_with_column_prompt(
            lambda _, **chosen: handcalc.check(source, work=work, **chosen),
            problem,
            select_explicit_options(options),
        )
        if format == "csv" and format not in report.formats:
            raise InputError("--format csv is the gradebook of a class: give a pack, or another format.")
        write_result(report, output, format)
        is_wrong = report.has_wrong_step
    click.get_current_context().exit(int(is_wrong))


def _is_class_submission(source: "Source", work: tuple[str, ...]) -> bool:
    from handcalc.inputs.problem_files import PaperSourceError, ProblemFile, open_source
    from handcalc.inputs.value_lists import is_inline_work

    if len(work) > 1 or is_inline_work(work[0]):
        return False
    try:
        return isinstance(file := open_source(source), ProblemFile) and file.is_pack
    except PaperSourceError:  # `check` tells a paper's class from one student by the work
        return False
