import pytest
from scipy import stats

import handcalc

PAPER = """
[[question]]
topic = "normal"
story = "Bags have mean {mu} g and standard deviation {sigma} g."
given = { mu = 1010, sigma = 8 }
part = [
  { text = "Find the z-score of a bag of {x} g.", given = { x = 998 }, find = "z" },
  { event = "X < 1000" },
]
"""


def to_upload(text):
    return handcalc.Upload(text.encode(), "problem.toml")


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ('topic = "normal"\ngiven = { mu = 70, sigma = 8, x = 78 }', "z", 1),
        ('topic = "proportion"\n[given]\nn = 200\nx = 118', "p_hat", 0.59),
        (
            'topic = "normal"\npercentile = 90\ngiven = { sigma = 8, percentile = 80 }',
            "mu",
            80 - 8 * stats.norm.ppf(0.9),
        ),
    ],
)
def test_given_may_have_the_name_of_an_option(text, name, expected):
    assert float(handcalc.solve(to_upload(text))[name]) == pytest.approx(expected)


@pytest.mark.parametrize("line", ['topic = "normal"', "round-steps = true"])
def test_option_below_the_given_table_is_refused(line):
    with pytest.raises(handcalc.InputError, match="move it above"):
        handcalc.solve(to_upload(f"[given]\nmu = 1\n{line}"))


def test_given_of_the_first_part_is_stated_only_in_that_part():
    assert handcalc.worksheet(to_upload(PAPER)).render("text").count("998") == 1
    assert float(handcalc.solve(to_upload(PAPER))["1a"]["z"]) == -1.5


def test_saved_versions_with_a_given_x_open_again():
    versions = handcalc.practice(to_upload(PAPER), count=3, seed=1)
    assert handcalc.worksheet(to_upload(versions.pack_text)).render("text") == versions.render("text")


def test_summary_figure_as_a_keyword_points_to_given():
    with pytest.raises(handcalc.InputError, match=r"no option 'n'\. If it is a summary figure"):
        handcalc.solve(topic="binomial", n=10, p=0.3)
