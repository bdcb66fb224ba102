"""`handcalc.solve`"""

from typing import Any, Unpack

from handcalc.api.problems import load_problem
from handcalc.api.renderable import resolve_template_directory
from handcalc.api.solution import Solution
from handcalc.inputs.loader import Source
from handcalc.inputs.problem_files import PaperSourceError
from handcalc.options.common import LocalOptions, SolveOptions
from handcalc.options.declaration import split_options, validate_options


def solve(data: Source | None = None, **options: Unpack[SolveOptions]) -> Solution | Any:
    """Return the Solution of a problem, or the PaperSolution of a paper. Raise InputError for invalid input.

    `data` is a data file, a problem file, a DataFrame or a mapping of columns. Without it, state the problem
    by `x` and `y`, `given` or `line`. The options are those of `handcalc solve`.
    """
    local, explicit_options = split_options(LocalOptions, validate_options(SolveOptions, options))
    template_directory = resolve_template_directory(local)
    try:
        return Solution(load_problem(data, explicit_options), template_directory)
    except PaperSourceError as error:
        paper_source = error
    from handcalc.api.papers import PaperSolution, load_papers

    return PaperSolution(load_papers(paper_source, data, explicit_options, template_directory))
