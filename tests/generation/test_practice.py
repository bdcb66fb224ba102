import re
from fractions import Fraction

import pytest
from generation.audit import KINDS, STORIES, audit_pack, compute_fit
from support import evaluate_printed_line, flatten_text

from handcalc import InputError, Upload
from handcalc.api.practice import list_scenario_titles, practice
from handcalc.api.solve import solve
from handcalc.api.worksheet import get_handouts, worksheet
from handcalc.engine.layout import format_calculator_syntax
from handcalc.generation.roster import read_roster

METHODS = ("sums", "corrected-sums", "correlation", "z-scores", "covariance", "normal-equations", "matrix")


def list_problems(pack):
    return pack.to_dict()["problems"]


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_satisfies_the_invariants(kind):
    audit_pack(8, 1, kind=kind)


@pytest.mark.parametrize(
    "options",
    [
        *({"method": method} for method in METHODS),
        *({"kind": "summary", "method": method} for method in ("deviations", "correlation", "covariance")),
        {"tidy": "whole"},
        {"tidy": "none"},
        {"strength": "weak", "direction": "negative"},
        {"strength": "moderate", "points": 7, "direction": "positive"},
        {"points": 4},
        {"points": 30},
        {"outlier": True},
        {"kind": "two-predictors", "outlier": True, "tidy": "whole"},
        {"kind": "inference", "confidence": 90, "strength": "mixed"},
        {"kind": "mistake", "figures": 3},
        {"decimals": 2, "round_steps": True},
    ],
    ids=str,
)
def test_options_preserve_the_invariants(options):
    audit_pack(2, 2, **options)


def test_a_class_gets_every_story_and_no_line_twice():
    sheets = list_problems(practice(40, 3))
    assert {sheet["title"] for sheet in sheets} == STORIES.keys()
    assert len(STORIES) >= 12
    assert len({tuple(compute_fit(sheet)[1]) for sheet in sheets}) == 40


def test_no_common_error_gives_the_correct_slope():
    for sheet in list_problems(practice(40, 4, tidy="whole", points=4)):
        xs, ys = (list(map(Fraction, sheet["data"][v])) for v in "xy")
        (mean_x, mean_y), (_, slope), _ = compute_fit(sheet)
        products = [(x - mean_x) * (y - mean_y) for x, y in zip(xs, ys, strict=True)]
        assert slope not in (1 / slope, (ys[-1] - ys[0]) / (xs[-1] - xs[0]), sum(ys) / sum(xs))
        assert min(products) < 0


def test_a_seed_fixes_the_pack_whatever_the_style_or_count():
    data = [sheet["data"] for sheet in list_problems(practice(3, 7))]
    styled = practice(5, 7, guidance="table", paper="letter", notation="mx-c", decimals=2)
    assert [sheet["data"] for sheet in list_problems(styled)][:3] == data
    assert [sheet["data"] for sheet in list_problems(practice(3, 8))] != data


def test_generation_is_identical_on_every_python_version():
    """A snapshot, which detects a change between versions. `audit_pack` checks correctness."""
    assert list_problems(practice(1, 7))[0]["data"] == {
        "x": ["3", "3", "7", "12", "14", "15"],
        "y": ["101", "140", "140", "211", "150", "191"],
    }


def test_without_a_seed_one_is_chosen_and_only_the_key_shows_it():
    pack = practice(2)
    assert practice(2, pack.seed).pack_text == pack.pack_text
    assert f"Seed {pack.seed}" in flatten_text(pack.key)
    assert not any(str(pack.seed) in pack.render(format) for format in ("text", "json"))


@pytest.mark.parametrize("kind", KINDS)
def test_the_saved_pack_reprints_and_solves_without_the_generator(kind):
    pack = practice(3, 5, kind=kind, roster=["Zoë O'Neil", 'Al "Ace" Li'], notation="a-bx")
    saved = Upload(pack.pack_text.encode(), "pack.toml")
    reprint = worksheet(saved)
    assert (str(reprint), str(reprint.key)) == (str(pack), str(pack.key))
    assert Fraction(str(solve(saved, pick=2)["b1"].exact)) == compute_fit(list_problems(pack)[1])[1][1]


def test_the_keys_open_with_a_row_for_each_sheet():
    pack = practice(3, 5, roster=["Ada", "Ben", "Cy"])
    (table,) = pack.key._documents[0].blocks
    assert [row[1] for row in table.rows] == [("Ada",), ("Ben",), ("Cy",)]
    intercept, slope = compute_fit(list_problems(pack)[1])[1]
    sign = "+" if slope > 0 else "−"
    assert f"2 Ben ŷ = {float(intercept):g} {sign} {float(abs(slope)):g}x" in flatten_text(pack.key)


def test_substitutions_after_an_injected_error_evaluate_to_their_results():
    for handout in get_handouts(practice(12, 6, kind="mistake", method="sums")):
        steps = [
            step for step in handout.injected_error.result.steps.values() if step.name in ("b1", "b0", "r")
        ]
        for step in steps:
            assert (
                abs(
                    evaluate_printed_line(format_calculator_syntax(step.calculator_formula))
                    - step.display_value
                )
                < 0.00005001
            )


def test_find_the_mistake_prints_the_wrong_value_and_not_its_cause():
    pack = practice(1, 2, kind="mistake")
    work = list_problems(pack)[0]["work"]
    assert work["pred"].replace("-", "−") in flatten_text(pack)
    assert "instead of" not in flatten_text(pack)
    assert re.search(r"Step \d\. (For|In the column) ", flatten_text(pack.key))


def test_edited_work_is_refused_by_its_number():
    text = re.sub(r'(?m)^n = "6"', 'n = "5"', practice(1, 2, kind="mistake").pack_text)
    with pytest.raises(InputError, match="work of problem 1"):
        str(worksheet(Upload(text.encode(), "pack.toml")))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "summary", "outlier": True}, "--outlier cannot be seen in --kind summary"),
        ({"kind": "summary", "method": "z-scores"}, "--method z-scores needs the data"),
        ({"kind": "mistake", "method": "matrix"}, "--method matrix"),
        ({"kind": "two-predictors", "method": "sums"}, "--method sums cannot fit"),
        ({"kind": "two-predictors", "story": "pulse"}, "--story pulse has no second predictor"),
        ({"story": "taxi", "direction": "negative"}, "--story taxi has a positive slope"),
        ({"story": "taxes"}, "There is no story 'taxes'. The stories are revision, taxi"),
        ({"outlier": True, "points": 5}, "With --outlier, --points must be at least 6"),
        ({"confidence": 90}, "--confidence applies only with --kind inference"),
        (
            {"story": "battery", "tidy": "whole"},
            "No problem could be made with --story battery, --tidy whole",
        ),
        ({"count": 1001}, "--count takes a whole number from 1 to 1,000"),
        ({"count": 1, "roster": ["Ada", "Ben"]}, "the roster has 2 names"),
        ({"roster": [" "]}, "no names"),
        ({"decimals": 2, "figures": 3}, "keep one of them"),
    ],
)
def test_invalid_options_are_rejected_by_name(options, message):
    with pytest.raises(InputError, match=message):
        practice(seed=1, **options)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Ada Obi\n\nBen  Li\n", ["Ada Obi", "Ben Li"]),
        ("Ada Obi", ["Ada Obi"]),
        ("Name\r\nAda Obi\r\nBen Li\r\n", ["Ada Obi", "Ben Li"]),
        ("Obi, Ada\nLi, Ben\n", ["Obi, Ada", "Li, Ben"]),
        ("Name\nObi, Ada\nLi, Ben\n", ["Obi, Ada", "Li, Ben"]),
        ("1. Ada Obi\n2. Ben Li\n", ["Ada Obi", "Ben Li"]),
        ("Student 1\nStudent 2\n", ["Student 1", "Student 2"]),
        ("Mary-Jane O'Neil\nD'Arcy van der Berg\nLi\n", ["Mary-Jane O'Neil", "D'Arcy van der Berg", "Li"]),
        ("17,Ada,Obi,ada@school.example\n18,Ben,Li,ben@school.example\n", ["Ada Obi", "Ben Li"]),
        ('Student ID,Student Name,Form\n17,"Obi, Ada",9B\n18,"Li, Ben",9B\n', ["Obi, Ada", "Li, Ben"]),
        (
            "Class 9B\nSurname;First_name;Email\nObi;Ada;a@b.example\nLi;Ben;c@d.example\n",
            ["Ada Obi", "Ben Li"],
        ),
        ("No.\tName\n1\tZoë Obi\n2\t李明\n", ["Zoë Obi", "李明"]),
    ],
)
def test_roster_formats(content, expected):
    assert read_roster(Upload(content.encode(), "class.csv")).names == expected
    assert read_roster(Upload(content.encode("utf-16"), "class.txt")).names == expected


STORY = """
[bread]
title = "Rising dough"
text = "A baker timed some loaves."
x = { name = "yeast", unit = "g", range = [2, 9], step = 0.5 }
y = { name = "height", unit = "cm", range = [5, 20], step = 0.1, start = [7, 9], end = [14, 17] }
"""


def test_the_template_directory_adds_a_story(tmp_path):
    (tmp_path / "stories.toml").write_text(STORY)
    assert list_scenario_titles(templates=tmp_path).keys() == {*list_scenario_titles(), "bread"}
    for sheet in list_problems(practice(5, 1, story="bread", templates=tmp_path)):
        means, coefficients, _ = compute_fit(sheet)
        assert sheet["title"] == "Rising dough"
        assert all(5 <= Fraction(y) <= 20 for y in sheet["data"]["y"])
        assert all((10 * mean).denominator == 1 for mean in means)
        assert all((100 * b).denominator == 1 for b in coefficients)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[2, 9]", "[9, 2]", "range of bread.x must be two numbers"),
        ("[2, 9]", "[2, 3]", "range of bread.x must hold from 5"),
        ("[2, 9]", "[2, inf]", "range of bread.x must be two numbers"),
        ("step = 0.5", "step = 0", "step of bread.x"),
        ("[14, 17]", "[8, 17]", "overlap"),
        ("[14, 17]", "[14, 112]", "within its range"),
        ("title =", "titel =", "bread has no key 'titel'"),
        (", end = [14, 17]", "", "bread.y needs end"),
        ('"A baker timed some loaves."', "A baker", "line 4"),
    ],
)
def test_an_invalid_story_is_rejected_with_its_cause(tmp_path, old, new, message):
    (tmp_path / "stories.toml").write_text(STORY.replace(old, new))
    with pytest.raises(InputError, match=message):
        practice(templates=tmp_path)
