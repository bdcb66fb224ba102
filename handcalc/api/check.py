"""`handcalc.check`"""

from pathlib import Path
from typing import Any, Unpack

from handcalc.api.problems import load_problem
from handcalc.api.renderable import resolve_template_directory
from handcalc.api.report import Report
from handcalc.checking.grader import grade_work
from handcalc.checking.parsing.work_loader import list_work_paths, parse_work
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.inputs.loader import Source
from handcalc.inputs.model import Problem
from handcalc.inputs.problem_files import PaperSourceError
from handcalc.options.common import LocalOptions, SolveOptions
from handcalc.options.declaration import split_options, validate_options


def check_problem(
    problem: Problem, work: object, hints: bool = False, template_directory: Path | None = None
) -> Report:
    """As `check`, for a problem that is already stated."""
    parsed = parse_work(work, ReferenceSolution(problem))
    report = Report(
        grade_work(parsed.reference, parsed.submitted_values), hints, template_directory, parsed.unchecked
    )
    report.source_paths += list_work_paths(work)
    return report


def check(
    data: Source | None = None, *, work: object, hints: bool = False, **options: Unpack[SolveOptions]
) -> Report | Any:
    """Grade a student's calculation. Raise InputError if the problem, or all of the work, is unusable.

    The problem is stated as for `solve`. `work` is a dict of names and values (a list for a column), a text
    of NAME=VALUE lines, a file, a DataFrame, or a list of these. A text with no = in it is taken as a path,
    so pass untrusted text as an Upload. Write values as text: 6.40 as a float has lost a digit.
    A paper gives a PaperReport, from work that is labelled by part.

        check(x=[6, 4, 5], y=[95, 90, 89], work={"slope": "2.5"}).marks["b1"].verdict
    """
    local, explicit_options = split_options(LocalOptions, validate_options(SolveOptions, options))
    template_directory = resolve_template_directory(local)
    try:
        return check_problem(load_problem(data, explicit_options), work, hints, template_directory)
    except PaperSourceError as error:
        paper_source = error
    from handcalc.api.check_paper import check_paper

    return check_paper(paper_source, data, work, hints, explicit_options, template_directory)
