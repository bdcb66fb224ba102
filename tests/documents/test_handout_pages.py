"""Page counts, the order of a page, and what the answer box says."""

import io
import re

import pytest
from pypdf import PdfReader
from support import HOURS, SCORES, flatten_text

import handcalc
from handcalc.api.examples import get_example_path
from handcalc.core.blocks import Box, Plots, Sentence, Table
from handcalc.render.axes import prepare_series
from handcalc.render.formats import to_plain_text

SCORE_DATA = {"x": HOURS, "y": SCORES}
FALLING_DATA = {"x": [1, 2, 3, 4, 5], "y": [9, 8, 5, 4, 1]}  # ŷ = 11.4 − 2x


def find_blocks(renderable, block_type):
    return [block for block in renderable._documents[0].blocks if isinstance(block, block_type)]


def get_answer_text(**options):
    box = next(box for box in find_blocks(handcalc.solve(**options), Box) if box.kind == "answer")
    return " ".join(to_plain_text(block.text) for block in box.blocks if isinstance(block, Sentence))


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize(
    ("build_result", "options", "expected_count"),
    [
        (handcalc.worksheet, {}, 2),
        (handcalc.worksheet, {"guidance": "questions", "predict": [4.5, 12]}, 1),
        (handcalc.solve, {"inference": True, "predict": 12}, 3),
    ],
)
def test_page_count(build_result, options, expected_count, paper):
    content = build_result(get_example_path("test_scores"), paper=paper, **options).pdf()
    assert len(PdfReader(io.BytesIO(content)).pages) == expected_count


def test_scatter_plot_comes_first():
    blocks = handcalc.solve(**SCORE_DATA)._documents[0].blocks
    assert isinstance(next(block for block in blocks if not isinstance(block, Sentence)), Plots)
    assert "a. Plot the data" in flatten_text(handcalc.worksheet(**SCORE_DATA))


def test_axes_pad_the_data_and_ignore_a_far_prediction():
    _, (x_low, x_high), (y_low, y_high) = prepare_series(
        find_blocks(handcalc.solve(**SCORE_DATA, predict=100), Plots)[0].plots[0]
    )
    assert 0 <= x_low < min(HOURS) < max(HOURS) < x_high < 7
    assert 50 < y_low < min(SCORES) < max(SCORES) < y_high < 100


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"inference": True}, "there is enough evidence that there is a linear relationship"),
        ({"tail": "less"}, "there is not enough evidence that the mean of y is lower"),
        ({"find": "p_r"}, "there is enough evidence that x and y are correlated"),
        ({"predict": 12}, "an extrapolation"),
        ({"predict_x": 200}, "an extrapolation"),
    ],
)
def test_answer_box_text(options, expected):
    assert get_answer_text(**SCORE_DATA, **options).count(expected) == 1


def test_answer_box_does_not_flag_an_interpolation():
    assert "extrapolation" not in get_answer_text(**SCORE_DATA, predict=6)


def test_negative_prediction_is_remarked_only_for_positive_data():
    assert "at x = 8 is negative" in get_answer_text(**FALLING_DATA, predict=8)
    assert "negative" not in get_answer_text(x=FALLING_DATA["x"], y=[9, 8, 5, 4, -1], predict=8)


def test_prediction_columns_have_distinct_headers():
    (comparison,) = find_blocks(handcalc.solve(**SCORE_DATA, predict=[2, 3, 4], drop=7), Table)
    assert [" ".join(to_plain_text(header).split()) for header in comparison.head[-3:]] == [
        f"y\u0302 at x = {x}" for x in (2, 3, 4)
    ]
    problem = b'[[problem]]\nline = "y = 2x + 1"\npredict = [1, 2, 3]\n'
    (answers,) = find_blocks(handcalc.worksheet(handcalc.Upload(problem * 2, "pack.toml")).key, Table)
    assert [to_plain_text(cell) for cell in answers.rows[0][-3:]] == ["3", "5", "7"]
    assert len(set(answers.head)) == len(answers.head)


@pytest.mark.parametrize("notation", ["a-bx", "alpha-beta"])
def test_alpha_is_never_the_significance_level(notation):
    text = flatten_text(handcalc.solve(**SCORE_DATA, notation=notation, find=["p_b0", "t_crit"], alpha=0.01))
    assert "H₀: α = 0 " in text
    assert not re.search(r"α = 0\.01|α/2|[<≥] α", text)


@pytest.mark.parametrize(
    ("name", "title"),
    [("pred_diff", "Difference between"), ("adj_r2", "Adjusted"), ("p_b0", "Test the intercept")],
)
def test_extra_working_is_printed_only_on_request(name, title):
    options = {**SCORE_DATA, "predict": [2, 5]}
    solution = handcalc.solve(**options, inference=True)
    assert name in list(solution)
    assert title not in flatten_text(solution)
    assert title in flatten_text(handcalc.solve(**options, find=name))


def test_rounded_coefficients_are_mentioned_once():
    text = flatten_text(handcalc.solve(**SCORE_DATA, predict=[12, 13, 14]))
    assert text.count("rounded coefficients") == 1


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"given": "b1=2, sd_x=3, r=0.8", "find": "sd_y"}, "Rearrange b₁ = r"),
        (
            {"line": "y = 0.464 + 0.824x", "code": ["x = p - 30", "y = q - 50"]},
            "q − 50 = 0.464 + 0.824(p − 30)",
        ),
        ({**SCORE_DATA, "predict": 2, "y_name": "marks"}, "the line predicts about 68.6 for marks"),
    ],
)
def test_solution_wording(options, expected):
    assert expected in flatten_text(handcalc.solve(**options))


def test_tiny_answers_get_significant_figures():
    sheet = handcalc.worksheet(x=[10000, 20000, 40000], y=[2, 3, 7])
    assert "Round your answers to at least 3 significant figures" in flatten_text(sheet)
