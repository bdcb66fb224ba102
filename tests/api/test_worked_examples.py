from pathlib import Path

import pytest
from support import list_irreproducible_steps

import handcalc

EXAMPLES = sorted(Path(__file__).parents[2].glob("worked_examples/*.toml"))
PAPERS = sorted(Path(__file__).parents[2].glob("worked_examples/papers/*.toml"))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_solution_beside_each_example_is_current(path):
    solution, beside = handcalc.solve(path), path.with_suffix(".md")
    assert not list_irreproducible_steps(solution)
    assert solution.render("markdown") == beside.read_text("utf-8"), f"run: handcalc solve {path} -o {beside}"


@pytest.mark.parametrize("path", PAPERS, ids=lambda path: path.stem)
def test_paper_and_scheme_beside_each_paper_are_current(path):
    paper, outputs = (
        handcalc.worksheet(path),
        (path.with_suffix(".md"), path.with_name(f"{path.stem}_scheme.md")),
    )
    for result, output in zip((paper, paper.key), outputs, strict=True):
        message = f"run: handcalc worksheet {path} -o {outputs[0]} --key {outputs[1]}"
        assert result.render("markdown") == output.read_text("utf-8"), message
