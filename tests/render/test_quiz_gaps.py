"""Each gap of a quiz can be answered from its question, matches the wording, and has a weight."""

import pytest
from render.quiz_readers import GAP, read_canvas, read_moodle, to_visible_text
from scipy import stats

import handcalc

LINE_DATA = 'x = "2 3 4 5 6"\ny = "41 36 33 25 20"\n'
MEAN_TEST = """topic = "mean"
given = {n = 16, mean_x = 52.3, sd_x = 4.4}
null = 50
tail = "greater"
find = "test"
"""
PROPORTION = 'topic = "proportion"\ngiven = {n = 80, successes = 46}\n'
SMALL_PROBABILITY = 'topic = "binomial"\ngiven = {n = 20, p = 0.15}\nevent = "X = 14"\n'


@pytest.fixture
def write_paper(tmp_path):
    def write_file(*questions):
        path = tmp_path / "paper.toml"
        path.write_text("".join(f"[[question]]\n{question}\n" for question in questions), encoding="utf-8")
        return path

    return write_file


def read_prompts(result):
    """Return the text of the first Moodle question and of the Canvas items, without gaps."""
    _, [(_, items)] = read_canvas(result)
    markups = GAP.sub("", read_moodle(result)[0].markup), " ".join(item.markup for item in items)
    return list(map(to_visible_text, markups))


@pytest.mark.parametrize(
    ("options", "expected_texts"),
    [
        ('x_letter = "p"\ny_letter = "s"', [r"\hat{s} = a + b p", "(the slope)", "(the intercept)"]),
        ('model = "exponential"', [r"\hat{y} = a b^{x}"]),
    ],
)
def test_coefficient_gaps_show_the_general_form(write_paper, options, expected_texts):
    paper = handcalc.worksheet(write_paper(f'{LINE_DATA}text = "Fit it."\nfind = "line"\n{options}'))
    assert all(text in prompt for prompt in read_prompts(paper) for text in expected_texts)


@pytest.mark.parametrize("guidance", ["guided", "table", "questions"])
def test_formula_follows_guidance(tmp_path, guidance):
    path = tmp_path / "sheet.toml"
    path.write_text(
        'format = 1\ntitle = "Loan"\nfind = ["amount"]\n[quantity.rate]\nsymbol = "R"\n'
        '[quantity.amount]\nsymbol = "A"\nformula = "1 + rate/100"\n'
    )
    sheet = handcalc.worksheet(topic=str(path), given={"rate": 5}, guidance=guidance)
    assert [r"\frac{R}{100}" in prompt for prompt in read_prompts(sheet)] == [guidance == "guided"] * 2


@pytest.mark.parametrize(("largest_value", "outlier_count"), [(41, 1), (16, 0)])
def test_outliers_are_counted(write_paper, largest_value, outlier_count):
    source = f'topic = "describe"\nx = "3 5 7 8 9 11 12 14 15 {largest_value}"\nfind = "outliers"'
    *fences, count = read_moodle(handcalc.worksheet(write_paper(source)))[0].gaps
    assert len(fences) == 2
    assert [number for number in range(4) if count.find_match(number).is_correct] == [outlier_count]


@pytest.mark.parametrize(
    ("text", "note", "expected"),
    [
        ("Test it.", "the p-value", stats.t.sf(2.3 / 1.1, 15)),
        ("Use a critical value.", "critical value", stats.t.ppf(0.95, 15)),
    ],
)
def test_test_asks_for_the_value_that_its_text_names(write_paper, text, note, expected):
    paper = handcalc.worksheet(write_paper(f'{MEAN_TEST}text = "{text}"'))
    assert read_moodle(paper)[0].gaps[1].find_match(expected).is_correct
    assert all(note in prompt for prompt in read_prompts(paper))


@pytest.mark.parametrize(
    ("text", "note", "accepted", "rejected"),
    [
        ("Find the percentage.", "as a percentage", "57.5", "0.575"),
        ("Estimate it, for a 95% interval.", "as a decimal", "0.575", "57.5"),
    ],
)
def test_proportion_states_its_form(write_paper, text, note, accepted, rejected):
    paper = handcalc.worksheet(write_paper(f'{PROPORTION}find = "p_hat"\ntext = "{text}"'))
    (gap,), (_, [(_, (item,))]) = read_moodle(paper)[0].gaps, read_canvas(paper)
    assert gap.find_match(accepted).is_correct and not gap.find_match(rejected).is_correct
    assert item.accepts_number(accepted) and not item.accepts_number(rejected)
    assert all(note in prompt for prompt in read_prompts(paper))


@pytest.mark.parametrize(
    ("source", "phrase"),
    [
        (MEAN_TEST, "State the hypotheses"),
        (f'{LINE_DATA}find = "test"\n', "State the hypotheses"),
        (f'{PROPORTION}find = "interval"\n', "what it means"),
        (f'{LINE_DATA}find = "interval"\n', "what it means"),
    ],
)
def test_words_are_requested_only_with_an_essay(write_paper, source, phrase):
    assert not any(phrase in prompt for prompt in read_prompts(handcalc.worksheet(write_paper(source))))
    cloze, essay = read_moodle(handcalc.worksheet(write_paper(f"{source}written = 1")))
    assert phrase in cloze.markup and essay.kind == "essay"


@pytest.mark.parametrize("marks", [1, 2])
def test_every_gap_has_a_weight_and_questions_stay_in_proportion(write_paper, marks):
    path = write_paper(f"{MEAN_TEST}marks = {marks}", 'story = "Why?"\nanswer = "Because."\nmarks = 5')
    cloze, essay = read_moodle(handcalc.worksheet(path))
    statistic, p_value, decision = (gap.weight for gap in cloze.gaps)
    assert 0 < decision <= min(statistic, p_value)
    assert (statistic + p_value + decision) * 5 == essay.marks * marks
    assert f"[maximum mark {marks}]" in cloze.name
    _, [(_, items)] = read_canvas(handcalc.worksheet(path))
    assert all(item.points for item in items) and sum(item.points for item in items) == marks + 5
    assert read_moodle(handcalc.practice(path, count=2, seed=1))[-1].marks == 5


@pytest.mark.parametrize(
    ("precision", "accepts_zero"), [("figures = 3", False), ("decimals = 10", False), ("decimals = 4", True)]
)
def test_zero_is_accepted_only_if_the_precision_gives_it(write_paper, precision, accepts_zero):
    paper, expected = (
        handcalc.worksheet(write_paper(SMALL_PROBABILITY + precision)),
        stats.binom.pmf(14, 20, 0.15),
    )
    (gap,), (_, [(_, (item,))]) = read_moodle(paper)[0].gaps, read_canvas(paper)
    assert gap.find_match(expected).is_correct
    assert gap.find_match(0).is_correct == item.accepts_number(0) == accepts_zero
    assert accepts_zero or ("10^{8}" in item.markup and item.accepts_number(expected * 1e8))
