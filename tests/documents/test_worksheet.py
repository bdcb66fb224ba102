import json
import re
from decimal import Decimal

import pytest
from generation.audit import collect_answers
from support import HOURS, SCORES, compute_textbook_line, flatten_text

from handcalc import InputError, Upload
from handcalc.api.check import check_problem
from handcalc.api.examples import get_example_path, list_examples
from handcalc.api.solve import solve
from handcalc.api.worksheet import list_problems, worksheet
from handcalc.core.blocks import Part, Plots, Table
from handcalc.documents.worksheet_json import iter_blanks

GUIDANCE_LEVELS = ("guided", "table", "questions")
SCORE_DATA = {"x": HOURS, "y": SCORES}


def get_parts(renderable):
    return [block for block in renderable._documents[0].blocks if isinstance(block, Part)]


def find_blocks(renderable, block_type):
    return [block for part in get_parts(renderable) for block in part.blocks if isinstance(block, block_type)]


def get_blank_names(sheet):
    return [blank.name for blank in iter_blanks(sheet._documents[0]) if blank.name]


def extract_numbers(text):
    return {Decimal(number).normalize() for number in re.findall(r"\d+(?:\.\d+)?", text)}


@pytest.mark.parametrize("example", list_examples())
def test_checker_accepts_key_of_every_example(example):
    sheets = [worksheet(get_example_path(example), guidance=level) for level in GUIDANCE_LEVELS]
    key = sheets[0].key
    expected_headings = [(part.label, part.title) for part in get_parts(key)]
    assert expected_headings[0][0] == "a"
    assert all(part.blocks for part in get_parts(key))
    for sheet in sheets:
        assert [(part.label, part.title) for part in get_parts(sheet)] == expected_headings
        assert len(set(get_blank_names(sheet))) == len(get_blank_names(sheet))
        assert all(blank.label for blank in iter_blanks(sheet._documents[0]))
    work = collect_answers(sheets[1].to_dict()["problems"][0], key.to_dict()["problems"][0])
    if example == "coded_line":  # JSON writes x for the original variable too
        work["equation"] = work["equation"].replace("x", "t")
    marks = check_problem(list_problems(sheets[1])[0], work).marks
    assert {name: mark.verdict for name, mark in marks.items() if mark.verdict != "correct"} == {}


@pytest.mark.parametrize("example", list_examples())
def test_worksheet_omits_computed_values(example):
    path = get_example_path(example)
    record = solve(path).to_dict()
    display_values = [step["shown"] for step in record["steps"]]
    later_cells = [cell for cells in record["columns"].values() for cell in cells[1:]]
    first_cells = [cells[0] for cells in record["columns"].values()]
    # Short numbers also turn up as row numbers and on the axes.
    computed_values = {
        number
        for number in extract_numbers(" ".join(display_values + later_cells))
        if len(number.as_tuple().digits) > 2
    }
    computed_values -= extract_numbers(path.read_text("utf-8"))
    boundaries = [cell for name in ("lower", "upper") for cell in record["columns"].get(name, ())]
    computed_values -= extract_numbers(" ".join(boundaries))  # the sheet states its classes by them
    for level in GUIDANCE_LEVELS:
        sheet = worksheet(path, guidance=level)
        allowed = extract_numbers(" ".join(first_cells)) if level == "guided" else set()
        html = re.sub(r"<style>.*</style>|<svg.*?</svg>", "", sheet.render("html"), flags=re.DOTALL)
        for text in (sheet.render("markdown").split("![")[0], sheet.render("json"), html):
            assert extract_numbers(text) & (computed_values - allowed) == set()


@pytest.mark.parametrize("level", ["table", "questions"])
def test_only_the_data_differ_between_sheets_with_opposite_answers(level):
    options = {"x": [1, 2, 3, 4, 5, 6], "predict": 20, "inference": True, "guidance": level}
    rising, level_with_outlier = [21, 32, 43, 55, 64, 76], [76, 21, 64, 55, 43, 32]
    first, second = (worksheet(y=ys, **options) for ys in (rising, level_with_outlier))

    def mask_data(sheet):
        return re.sub(r"\b(21|32|43|55|64|76)\b", "##", sheet.render("html"))

    assert mask_data(first) == mask_data(second)


def test_grid_extent_covers_data_and_near_prediction_points():
    (plots,) = find_blocks(worksheet(**SCORE_DATA, predict=[7, 12]), Plots)
    assert plots.plots[0].series == ()
    assert plots.plots[0].extent == (0.5, 7, 60, 95)


def test_guided_gives_formulas_and_the_first_row():
    sheet = worksheet(**SCORE_DATA)
    assert "1 6.0 95 1.8125 12.375 22.4297 3.2852 153.1406 2 4.0 90 ___" in flatten_text(sheet)
    assert "b₁ = Sxy/Sxx = ___" in flatten_text(sheet)
    assert "dx[1]" not in get_blank_names(sheet)
    assert {"dx[2]", "residual[8]", "b1", "equation"} <= set(get_blank_names(sheet))


def test_first_cell_is_blank_if_it_equals_an_answer():
    at_zero = get_blank_names(worksheet(x=[0, 1, 2, 4], y=[3, 4, 8, 10]))
    assert {"dx[1]", "fitted[1]"} <= set(at_zero)
    assert "dy[1]" not in at_zero
    assert "fitted[1]" in get_blank_names(worksheet(**SCORE_DATA, predict=6))


def test_table_guidance_describes_columns_without_formulas():
    sheet = worksheet(**SCORE_DATA, guidance="table", method="z-scores")
    text = flatten_text(sheet)
    assert "b₁ = ___" in text
    assert not re.search(r"= [^_]*[/√]", text)
    assert "is the standard score of x" in text
    assert "e is the residual" in text
    assert "dx[1]" in get_blank_names(sheet)


def test_questions_has_boxes_for_results_and_no_tables():
    sheet = worksheet(**SCORE_DATA, guidance="questions", predict=[2, 3])
    assert find_blocks(sheet, Table | Plots) == []
    assert " ".join(get_blank_names(sheet)) == (
        "mean_x mean_y sxx syy sxy b1 b0 equation r r2 sse pred pred[2]"
    )


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ({}, "Round your answers to 4 decimal places"),
        ({"decimals": 0}, "to the nearest whole number, but"),
        ({"figures": 3}, "to 3 significant figures, but"),
        ({"decimals": 2, "round_steps": True}, "Round every table cell and every step to 2 decimal places"),
        ({"method": "covariance", "divisor": "n"}, "standard deviations, divide by n."),
        (
            {"inference": True, "tail": "less", "null_slope": 8, "alpha": 0.01},
            "0.01 level whether the slope is less than 8",
        ),
        ({"drop": 7}, "Fit the line again without row 7."),
        ({"find": "mean_x"}, "a. Find the mean of x."),
    ],
)
def test_worksheet_states_instruction_once(options, sentence):
    assert flatten_text(worksheet(**SCORE_DATA, **options)).count(sentence) == 1


def test_coded_problem_states_coding():
    sheet = worksheet(line="y = 3 + 2x", code="x=(g-60)/4")
    assert "The coding is x = (g − 60)/4." in flatten_text(sheet).replace(" / ", "/")


def test_find_for_a_coefficient_of_a_given_line_still_asks_a_question():
    sheet = worksheet(line="y = 3 + 2x", find="slope")
    assert get_blank_names(sheet) == ["b1"]
    assert "b₁ = 2" in flatten_text(sheet.key)


def test_key_contains_equation_and_interpretation():
    text = flatten_text(worksheet(**SCORE_DATA, x_name="hours", y_name="score").key)
    intercept, slope = compute_textbook_line(HOURS, SCORES)
    assert f"{float(intercept):.4f} + {float(slope):.4f}x" in text
    assert f"the predicted value of score rises by about {float(slope):.4f}" in text


def test_wide_tables_are_split_and_long_tables_truncated():
    wide = worksheet(x=[[1, 2, 3, 4, 6], [2, 1, 5, 3, 3]], y=[3, 5, 4, 9, 12], guidance="table")
    assert max(len(list(iter_blanks(table.rows[0]))) for table in find_blocks(wide, Table)) == 5
    long = worksheet(x=list(range(500)), y=[n * n % 37 for n in range(500)])
    assert "20 of the 500 rows are shown" in flatten_text(long)
    assert "dx[500]" in get_blank_names(long)


def test_question_labels_continue_after_z():
    assert [part.label for part in get_parts(worksheet(line="y = x + 1", predict=list(range(27))))][
        25:27
    ] == [
        "z",
        "aa",
    ]


def test_domain_violation_appears_only_in_key_and_warnings():
    sheet = worksheet(given={"r": "1.2", "sd_x": 2, "sd_y": 3, "mean_x": 1, "mean_y": 2})
    assert "No data could produce" in sheet.warnings[0]
    assert "No data could produce" in flatten_text(sheet.key)
    assert "No data could produce" not in flatten_text(sheet)


PACK = b"""
[[problem]]
student = "Ada <b>"
x = "1 2 4"
y = "2 3 7"
[[problem]]
line = "y = 2x + 1"
predict = 3
"""


def test_pack_has_one_sheet_per_problem_and_pick_keeps_number():
    pack = worksheet(Upload(PACK, "pack.toml"))
    assert [document.label.partition(", pack ")[0] for document in pack._documents] == ["Sheet 1", "Sheet 2"]
    assert "Ada &lt;b&gt;" in pack.render("html")
    assert pack.key._documents[0].title == "Final answers"
    assert worksheet(Upload(PACK, "pack.toml"), pick=1)._documents[0] == pack._documents[0]
    assert json.loads(pack.render("json"))["problems"][0]["data"] == {
        "x": ["1", "2", "4"],
        "y": ["2", "3", "7"],
    }


def test_pack_error_names_problem_number():
    with pytest.raises(InputError, match="Problem 3 of the pack"):
        worksheet(Upload(PACK + b'[[problem]]\nx = "1 1"\ny = "2 3"\n', "pack.toml"))


def test_template_directory_overrides_wording(tmp_path):
    (tmp_path / "wording").mkdir()
    (tmp_path / "wording" / "worksheet.toml").write_text('[interpret]\nslope = "Explain the gradient."')
    assert "Explain the gradient." in flatten_text(worksheet(**SCORE_DATA, templates=tmp_path))
