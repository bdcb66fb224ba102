"""Every release must open the files in format_1, so never edit them.

results.json holds what the first release computed from them.
"""

import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
from support import flatten_text

import handcalc

STORED_DIRECTORY = Path(__file__).parent / "format_1"
RELEASED_RESULTS = json.loads((STORED_DIRECTORY / "results.json").read_text("utf-8"))


def test_a_problem_and_its_work():
    text = flatten_text(handcalc.solve(STORED_DIRECTORY / "problem.toml"))
    for part in "Homework 4", "Five plants", "a + bx = 0.600 + 1.800x", "5.100 cm", "row 6", "nΣxy":
        assert part in text
    marks = handcalc.check(STORED_DIRECTORY / "problem.toml", work=STORED_DIRECTORY / "work.txt").marks
    assert {marks[name].verdict for name in ("mean_x", "b1", "b0", "residual[1]")} == {"correct"}


@pytest.mark.parametrize("name", ["mistakes", "two_predictors", "inference", "summary"])
def test_a_pack(name):
    path = STORED_DIRECTORY / f"{name}.toml"
    sheets = handcalc.worksheet(path)
    for number, stored in enumerate(tomllib.loads(path.read_text("utf-8"))["problem"], 1):
        assert stored.get("student", stored["title"]) in flatten_text(sheets)
        if name == "summary":
            slope = (10 * 16310 - 280 * 523) / (10 * 9800 - 280**2)
        else:
            *xs, y = (np.array(text.split(), float) for text in [*np.atleast_1d(stored["x"]), stored["y"]])
            slope = np.linalg.lstsq(np.column_stack([y**0, *xs]), y)[0][1]
        assert float(handcalc.solve(path, pick=number)["b1"]) == pytest.approx(slope)
    assert ("Step 2." in flatten_text(sheets.key)) == (name == "mistakes")


def select_results(solution):
    return {
        "steps": {step["name"]: step["shown"] for step in solution["steps"]},
        "equation": solution["equation"],
    }


@pytest.mark.parametrize("name", RELEASED_RESULTS["problems"])
def test_a_problem_gives_the_released_results(name):
    solution = handcalc.solve(STORED_DIRECTORY / name).to_dict()
    assert select_results(solution) == RELEASED_RESULTS["problems"][name]


@pytest.mark.parametrize("name", RELEASED_RESULTS["packs"])
def test_a_pack_gives_the_released_keys(name):
    keys = handcalc.worksheet(STORED_DIRECTORY / name).key.to_dict()["problems"]
    assert list(map(select_results, keys)) == RELEASED_RESULTS["packs"][name]


@pytest.mark.parametrize("name", RELEASED_RESULTS["work"])
def test_a_work_file_gets_the_released_verdicts(name):
    expected = RELEASED_RESULTS["work"][name]
    marks = handcalc.check(STORED_DIRECTORY / expected["problem"], work=STORED_DIRECTORY / name).marks
    assert {label: mark.verdict for label, mark in marks.items()} == expected["verdicts"]


def test_a_class_gets_the_released_scores():
    report = handcalc.check_class(STORED_DIRECTORY / "line.toml", work=STORED_DIRECTORY / "answers.csv")
    for student, expected in zip(report.to_dict()["students"], RELEASED_RESULTS["class"], strict=True):
        assert {key: student[key] for key in expected} == expected


def test_a_story_file_gives_the_released_pack():
    pack = handcalc.practice(
        2, 5, kind="two-predictors", story="kites", templates=STORED_DIRECTORY / "templates"
    )
    assert tomllib.loads(pack.pack_text) == tomllib.loads(
        (STORED_DIRECTORY / "kites.toml").read_text("utf-8")
    )
