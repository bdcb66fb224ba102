"""The mark scheme of a paper. Expected values are worked by hand or come from SciPy."""

from decimal import Decimal
from pathlib import Path

import pytest
from papers.paper_files import build_paper
from scipy import stats

import handcalc
from handcalc.api.renderable import list_documents

EXAMPLE_DIRECTORY = Path(__file__).parents[2] / "worked_examples"
# The means are 4 and 31, Sxx = 10 and Sxy = -53, so the line is y = 52.2 - 5.3x.
DATA = '[[question]]\nx = "2 3 4 5 6"\ny = "41 36 33 25 20"\n'
MEAN_TEST = '[[question]]\ntopic = "mean"\ngiven = { n = 36, mean_x = 496.8, sd_x = 7.8 }\nnull = 500\n'


def build_scheme(question, *parts):
    return handcalc.worksheet(build_paper(question, *parts)).key


def list_marks(scheme, part_index=0):
    return scheme.to_dict()["questions"][0]["parts"][part_index]["scheme"]


def get_answer(scheme, name, part_index=0):
    answers = (answer for mark in list_marks(scheme, part_index) for answer in mark.get("answers", ()))
    return next(answer for answer in answers if answer["name"] == name)


def render_text(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize(
    ("part", "expected_codes"),
    [
        ('find = "line"\nmarks = 4', "M1 M1 A1 A1"),
        ('find = "line"\nmarks = 2', "B1 B1"),
        ('find = "line"\nmarks = 1', "B1"),
        ('find = "r2"\nexplain = "r2"\nmarks = 3', "M1 A1 B1"),
        ('plot = "scatter"', "B2"),
        ('text = "Why?"\nanswer = "Because."\nmarks = 3', "B3"),
    ],
)
def test_marks_have_examiners_codes(part, expected_codes):
    assert " ".join(mark["code"] for mark in list_marks(build_scheme(DATA, part))) == expected_codes


def test_method_marks_separate_the_final_formulas_from_the_steps_before_them():
    scheme = build_scheme(DATA, 'find = "line"\nmarks = 4')
    assert list_marks(scheme)[1]["steps"] == ["b1", "b0"]
    text = render_text(scheme)
    assert "Sxx = 10; Sxy = −53 M1 b₁ = Sxy/Sxx = (−53)/10;" in text
    assert "A1 b₁ = −5.3 awrt −5.30 Common errors: −0.189 if the fraction is upside down" in text  # 10/53
    assert "A1 b₀ = 52.2 ft from their b₁ Common errors: 9.8 if a term is added" in text  # 31 - 5.3 * 4
    assert "= 52.2 − 5.3x" in text


def test_slip_in_an_earlier_part_is_follow_through_and_no_common_error():
    later = get_answer(build_scheme(DATA, 'find = "line"', "predict = 4.5"), "pred", part_index=1)
    alone = get_answer(build_scheme(DATA, "predict = 4.5"), "pred")
    assert (later["follow_through"]["parts"], alone["follow_through"]["parts"]) == (["a"], [])
    assert {wrong["step"] for wrong in later["wrong_answers"]} == {"pred"}
    assert "b1" in {wrong["step"] for wrong in alone["wrong_answers"]}


def test_hypothesis_test_has_hypotheses_critical_value_and_decision():
    scheme = build_scheme(MEAN_TEST, 'find = "test"\nmarks = 5')
    p_value = 2 * stats.t.sf(3.2 / 1.3, 35)
    accepted = get_answer(scheme, "p")["accept"][0]
    assert 0.97 * p_value < float(accepted["low"]) < p_value < float(accepted["high"]) < 1.03 * p_value
    assert list_marks(scheme)[-1]["decision"] == "reject"
    text = render_text(scheme)
    assert "M1 H₀: μ = 500; H₁: μ ≠ 500 needed" in text
    assert f"Also accept: the critical value, {stats.t.ppf(0.975, 35):.4f}" in text
    assert f"{p_value / 2:.5f} if one tail and two tails are confused" in text
    assert text.count("reject H₀") == 1


def test_other_convention_is_named():
    text = render_text(build_scheme(DATA, 'find = "sd_x"'))
    assert "awrt 1.58 Also accept: awrt 1.41 with variances divided by n" in text  # √(10/4) and √(10/5)


def test_part_without_marks_keeps_its_answers():
    text = render_text(build_scheme(DATA, 'find = "b1"\nanswer = "It falls."\nmarks = 0', 'find = "b0"'))
    assert "−5.3" in text
    assert "It falls." in text


def test_column_answer_is_a_table():
    scheme = build_scheme(DATA, 'find = "residual"')
    assert get_answer(scheme, "residual")["cells"] == ["-0.6", "-0.3", "2.0", "-0.7", "-0.4"]
    assert "All of the residuals." in render_text(scheme)


def test_cell_is_named_by_its_row_label():
    question = (
        '[[question]]\ntopic = "goodness-of-fit"\nx = "10 20 30"\ncategory = ["Red", "Green", "Blue"]\n'
    )
    assert "Green: E" in render_text(build_scheme(question, 'find = "expected[2]"'))


def test_stated_answer_needs_its_working_and_has_no_range():
    text = render_text(build_scheme(DATA, 'text = "Show that the slope is -5.3."\nfind = "b1"'))
    assert text.endswith("= −5.3 given in the question, so the working must be shown")


def test_formula_sheet_has_its_own_slips(tmp_path):
    (tmp_path / "area.toml").write_text(
        'format = 1\ntitle = "Area"\nfind = ["area"]\n[quantity.base]\nsymbol = "b"\n'
        '[quantity.height]\nsymbol = "h"\n[quantity.area]\nsymbol = "A"\nunit = "cm²"\n'
        'formula = "base*height/2"\nmistakes = { "the half is left out" = "base*height" }\n',
        encoding="utf-8",
    )
    paper = tmp_path / "paper.toml"
    paper.write_text('[[question]]\ntopic = "area.toml"\ngiven = { base = 7, height = 3 }\nmarks = 2\n')
    text = render_text(handcalc.worksheet(paper).key)
    assert "A1 A = 10.5 cm² Common errors: 21 if the half is left out." in text


@pytest.mark.parametrize("path", sorted(EXAMPLE_DIRECTORY.glob("papers/*.toml")), ids=lambda path: path.stem)
def test_scheme_agrees_with_the_marking_of_its_paper(path):
    record = handcalc.worksheet(path).key.to_dict()
    for part in (part for question in record["questions"] for part in question["parts"]):
        assert sum(mark["marks"] for mark in part["scheme"]) == part["marks"]
    # Only the first answer of each question is tried alone, since the others can be follow-through.
    for question in record["questions"]:
        part, answer = next(
            (part, answer)
            for part in question["parts"]
            for mark in part["scheme"]
            for answer in mark.get("answers", ())
            if "shown" in answer
        )
        values = [answer["accept"][0]["value"], answer["wrong_answers"][0]["value"]]
        rows = "".join(
            f"S{index},{answer['name']} = {Decimal(value):f}\n" for index, value in enumerate(values)
        )
        work = handcalc.Upload(f"Name,{part['label']}\n{rows}".encode(), "answers.csv")
        right, wrong = handcalc.check_class(path, work=work).students
        assert right.score > wrong.score, (part["label"], values)


def test_versions_start_with_a_table_of_their_answers():
    question = '[[question]]\ntopic = "binomial"\ngiven = { n = 12, p = 0.25 }\n'
    pack = handcalc.practice(build_paper(question, 'event = "X >= 2"'), count=3, seed=1)
    answers, *schemes = list_documents(pack.key)
    assert (answers.title, len(schemes)) == ("Answers: Homework", 3)
    expected = [
        version["questions"][0]["parts"][0]["answers"][0]["shown"]
        for version in pack.key.to_dict()["versions"]
    ]
    rows = [[str(cell[0].value) for cell in row] for row in answers.blocks[-1].rows]
    assert rows == [[str(number), value] for number, value in enumerate(expected, 1)]
    assert len(set(expected)) > 1
