"""Papers: what each part asks, shows and answers. Expected values are from SciPy or worked by hand."""

import subprocess
from pathlib import Path

import pytest
import tomli_w
from papers.paper_files import build_paper
from scipy import stats

import handcalc
from handcalc.api.papers import list_papers
from handcalc.api.problems import list_topics

EXAMPLES = sorted(Path(__file__).parents[2].glob("worked_examples/papers/*.toml"))
DATA = '[[question]]\nx = "2 3 4 5 6"\ny = "41 36 33 25 20"\n'
SUMS = "[[question]]\ngiven = {n=10, sum_x=62, sum_y=215, sum_xx=426, sum_yy=4807, sum_xy=1407}\n"
BINOMIAL = '[[question]]\ntopic = "binomial"\ngiven = { n = 12, p = 0.25 }\n'
FIT = stats.linregress([2, 3, 4, 5, 6], [41, 36, 33, 25, 20])


def solve_parts(question, *parts):
    return handcalc.solve(build_paper(question, *parts)).to_dict()["questions"][-1]["parts"]


def render_text(result):
    return " ".join(str(result).replace("│", " ").split())


def get_answers(part):
    return {answer["name"]: float(answer["value"]) for answer in part["answers"]}


def list_step_names(part):
    return [step["name"] for step in part["steps"]]


def test_each_step_is_shown_by_the_first_part_that_needs_it():
    line, prediction, correlation = solve_parts(DATA, 'find = "line"', "predict = 4.5", 'find = "r"')
    assert get_answers(line) == pytest.approx({"b1": FIT.slope, "b0": FIT.intercept})
    assert get_answers(prediction) == pytest.approx({"pred": FIT.intercept + 4.5 * FIT.slope})
    assert list_step_names(prediction) == ["pred"]
    assert list_step_names(correlation) == ["syy", "r"]
    assert "From (a): b₁ = −5.3 and b₀ = 52.2." in render_text(
        handcalc.solve(build_paper(DATA, 'find = "line"', "predict = 4.5"))
    )


def test_working_from_sums_uses_what_earlier_parts_found():
    _, slope = solve_parts(SUMS, 'find = ["sxx", "sxy"]', 'find = "b1"')
    assert [step["formula"] for step in slope["steps"]] == ["sxy/sxx"]


def test_prediction_from_sums_takes_the_textbook_route():
    (part,) = solve_parts(SUMS, "predict = 7.5")
    assert set(list_step_names(part)) == {"mean_x", "mean_y", "b1", "b0", "pred"}


def test_prediction_of_the_question_stays_out_of_other_parts():
    mean, prediction = solve_parts(DATA + "predict = 4.5\n", 'find = "mean_x"', 'find = "pred"')
    assert list_step_names(mean) == ["n", "sum_x", "mean_x"]
    assert list_step_names(prediction)[-1] == "pred"


def test_parts_have_their_own_events_and_levels():
    parts = solve_parts(BINOMIAL, 'event = "X >= 2"', 'event = "at most 3"')
    expected = [stats.binom.sf(1, 12, 0.25), stats.binom.cdf(3, 12, 0.25)]
    assert [get_answers(part)["prob"] for part in parts] == pytest.approx(expected)
    question = '[[question]]\ntopic = "mean"\ngiven = { n = 16, mean_x = 50, sd_x = 8 }\n'
    parts = solve_parts(question, "confidence = 90", "confidence = 99", "null = 45")
    for part, level in zip(parts, (0.9, 0.99), strict=False):
        assert list(get_answers(part).values()) == pytest.approx(stats.t.interval(level, 15, 50, 2))
    assert get_answers(parts[2]) == pytest.approx({"t": 2.5, "p": 2 * stats.t.sf(2.5, 15)})


def test_part_can_change_the_topic():
    median, interval = solve_parts(
        '[[question]]\nx = "3 5 5 9 10"\n', 'find = "median"', 'topic = "mean"\nconfidence = 90'
    )
    assert get_answers(median) == {"median": 5}
    expected = stats.t.interval(0.9, 4, 6.4, stats.sem([3, 5, 5, 9, 10]))
    assert list(get_answers(interval).values()) == pytest.approx(expected)


def test_givens_of_a_part_hold_for_that_part_alone():
    question = '[[question]]\ntopic = "normal"\ngiven = { mu = 50, sigma = 8 }\n'
    parts = ('given = { n = 16 }\nevent = "X > 52"', 'event = "X > 52"')
    answers = [get_answers(part)["prob"] for part in solve_parts(question, *parts)]
    assert answers == pytest.approx(stats.norm.sf([1, 0.25]))
    assert "(a) You are given that n = 16" in render_text(handcalc.worksheet(build_paper(question, *parts)))


def test_given_can_be_worked_from_earlier_values():
    part = (
        'topic = "normal"\ngiven = { mu = "{n}*{p}", sigma = "sqrt({n}*{p}*(1 - {p}))" }\nevent = "X > 4.5"'
    )
    assert get_answers(solve_parts(BINOMIAL, part)[0]) == pytest.approx({"prob": stats.norm.sf(1)})
    assert "μ = 12 × 0.25 = 3" in render_text(handcalc.solve(build_paper(BINOMIAL, part)))
    assert "μ" not in render_text(handcalc.worksheet(build_paper(BINOMIAL, part)))


def test_p_value_is_explained_as_a_probability():
    question = '[[question]]\ntopic = "mean"\ngiven = { n = 16, mean_x = 50, sd_x = 8 }\n'
    _, part = solve_parts(question, 'null = 45\ntail = "greater"', 'explain = "p"')
    assert f"at least as large as t = 2.5 is p ≈ {stats.t.sf(2.5, 15):.4f}" in part["answer"]


def test_shared_key_applies_where_the_topic_takes_it():
    question = "alpha = 0.01\n" + BINOMIAL + '[[question]]\ntopic = "anova"\nx = ["3 4 5", "5 6 9"]\n'
    assert "at the 0.01 level" in solve_parts(question)[0]["text"]


def test_explain_and_answer_give_model_answers():
    slope, own = solve_parts(
        DATA, 'explain = "b1"', 'text = "Why?"\nanswer = "{x_min} to {x_max}: {b0} + {b1}x"'
    )
    assert "falls by 5.3" in slope["answer"]
    assert slope["answers"] == []
    assert own["answer"] == "2 to 6: 52.2 − 5.3x"


@pytest.mark.parametrize("topic", list_topics(), ids=lambda topic: topic.name)
def test_question_without_parts_asks_for_the_main_result(topic):
    text = tomli_w.dumps({"question": [{"topic": topic.name, **topic.example}]}).encode()
    paper = handcalc.Upload(text, "paper.toml")
    (part,) = handcalc.solve(paper).to_dict()["questions"][0]["parts"]
    solution = handcalc.solve(topic=topic.name, **topic.example)
    assert part["label"] == "1"
    assert part["marks"] >= len(part["answers"]) > 0
    assert get_answers(part) == pytest.approx({name: float(solution[name]) for name in get_answers(part)})
    assert f"[{part['marks']}]" in render_text(handcalc.worksheet(paper))


@pytest.mark.parametrize("marks", range(14))
@pytest.mark.parametrize(
    "keys", ['find = "test"', 'find = "r2"\nexplain = "r2"', "plot = true", 'text = "Why?"']
)
def test_mark_points_add_up_to_the_stated_marks(keys, marks):
    (paper,) = list_papers(handcalc.solve(build_paper(DATA, f"{keys}\nmarks = {marks}")))
    assert paper.marks == marks
    assert all(point.marks > 0 for point in paper.parts[0].mark_points)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("$5 and $7", "$5 and $7"),
        ("costs $5, or US$7.50 each", "costs $5, or US$7.50 each"),
        (r"\$x\$ and $x$", "$x$ and x"),
        (r"$\bar{x} = {mean_x}$", "x̄ = 4"),
        (r"$\hat y = {b0} + {b1}x$", "y\u0302 = 52.2 − 5.3x"),
        (r"$H_0: \mu <= -1,500$", "H₀: μ ≤ −1,500"),
        (r"$\frac{{n}}{\sqrt{n}}$", "5/√n"),
        ("$(x - 1)^2$ is 5% of {{n}} and {1, 2}", "(x − 1)² is 5% of {n} and {1, 2}"),
        ("{alpha%}, {confidence%}, {residual[3]}", "5%, 95%, 2"),
        ("<b>**bold**</b> {{ 7*7 }}", "<b>**bold**</b> { 7*7 }"),
    ],
)
def test_text_has_maths_money_and_placeholders(source, expected):
    assert solve_parts(DATA, f"text = '{source}'\nfind = 'b1'")[0]["text"] == expected


def test_paper_states_the_givens_that_the_story_lacks():
    def print_story(story, given="n = 12, p = 0.25"):
        question = f'[[question]]\ntopic = "binomial"\nstory = "{story}"\ngiven = {{ {given} }}\n'
        return render_text(handcalc.worksheet(build_paper(question, 'event = "X = 0"')))

    assert "given" not in print_story("Of {n} spins, 25% are red.")
    assert "given that p = 0.25" in print_story("It is spun 12 times.")
    assert "n = 1 " in print_story("It is spun 1 time.", "n = 1, p = 1")


def test_paper_holds_no_answer():
    paper = handcalc.worksheet(build_paper(DATA, 'find = "line"', 'text = "Why?"\nanswer = "Because."'))
    for output in paper.render("html").split("</style>")[-1], paper.render("json"), str(paper):
        assert not any(answer in output for answer in ("52.2", "Because"))


@pytest.mark.parametrize(
    ("question", "part", "expected"),
    [
        (DATA, 'find = "slop"', r"Question 1, part \(a\), key find: .*slope"),
        (DATA, "mark = 3", r"Question 1, part \(a\), key mark: .*Did you mean marks"),
        (DATA, "marks = -1", r"Question 1, part \(a\), key marks: .*0 to 100"),
        (DATA, 'event = "X > 1"', r"Question 1, part \(a\), key event: .*regression"),
        (DATA, 'text = "{nothing}"', r"part \(a\), key text: \{nothing\} has no value"),
        (DATA, r"text = '$\input{a}$'", r"key text: Maths has no command"),
        (DATA, r'text = "$\bar x$"', r"key text: .*single quotes"),
        (DATA, r"text = '$\frac{1$'", r"key text: .*braces"),
        (DATA, 'explain = "sxx"', r"key explain: There is no built-in sentence"),
        (DATA, 'plot = "pie"', r"key plot: It takes true, scatter"),
        (DATA, 'x = "1 2"', r"key x: It belongs in the question"),
        (DATA, 'find = "b1"\nconfidence = 90', r"key confidence: Nothing that this part finds"),
        (DATA + "marks = 5\n", "marks = 2", r"Question 1, key marks: It is 5, but .* 2"),
        (DATA + 'find = "r"\n', "marks = 2", r"Question 1, key find: It belongs in a"),
        (DATA + BINOMIAL.replace("0.25", "2"), "marks = 1", r"Question 2, key given: .*p"),
        ("pooled = true\n" + DATA, "marks = 1", r"Paper, key pooled: No question"),
        (DATA * 51, "marks = 1", r"51 questions, and the limit is 50"),
        (DATA + "[[question.part]]\n" * 26, "marks = 1", r"27 parts, and the limit is 26"),
    ],
    ids=lambda value: value[-25:],
)
def test_fault_names_question_part_and_key(question, part, expected):
    with pytest.raises(handcalc.InputError, match=expected):
        handcalc.solve(build_paper(question, part))


def test_only_style_options_apply_to_a_whole_paper():
    paper = build_paper(DATA, 'find = "r"')
    assert handcalc.solve(paper, decimals=2)["1a"]["r"].shown == f"{FIT.rvalue:.2f}"
    with pytest.raises(handcalc.InputError, match="--predict does not apply to a whole paper"):
        handcalc.solve(paper, predict=3)


def test_output_never_replaces_the_data_of_a_question(tmp_path):
    (tmp_path / "data.txt").write_text("x,y\n1,2\n2,5\n3,7\n")
    (tmp_path / "paper.toml").write_text('[[question]]\ndata = "data.txt"\n')
    with pytest.raises(handcalc.InputError, match="is an input file"):
        handcalc.solve(tmp_path / "paper.toml").save(tmp_path / "data.txt")


@pytest.mark.parametrize("paper_size", ["a4", "letter"])
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_no_question_is_cut_by_a_page_break(path, paper_size):
    pdf = handcalc.worksheet(path, paper=paper_size).pdf()
    text = subprocess.run(["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True).stdout.decode()
    assert text.count("Name") == 1
    assert "continued" not in text
    assert all("(a)" in page for page in text.split("\f")[:-1])


def test_long_question_is_continued_under_its_number():
    pdf = handcalc.worksheet(build_paper(DATA, *['find = "r"\nspace = 20'] * 2)).pdf()
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout.decode()
    assert ["Question 1, continued" in page for page in text.split("\f")[:-1]] == [False, True]


def test_regression_without_a_slope_asks_for_the_test_that_its_figures_allow():
    (part,) = solve_parts("[[question]]\ngiven = { n = 20, k = 3, ssr = 90, sse = 30 }\nalpha = 0.05\n")
    assert get_answers(part) == pytest.approx({"f": 16, "p_f": stats.f.sf(16, 3, 16)})
    (part,) = solve_parts("[[question]]\ngiven = { n = 27, r = 0.6 }\nalpha = 0.05\n")
    assert get_answers(part) == pytest.approx({"p_r": 2 * stats.t.sf(3.75, 25)})


def test_question_longer_than_a_page_leaves_no_page_empty():
    pdf = handcalc.worksheet(build_paper(DATA + DATA, *['find = "r"\nspace = 12'] * 3)).pdf()
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout.decode()
    pages = text.split("\f")[:-1]
    assert all("Find" in page for page in pages)
    assert ["Question 2, continued" in page for page in pages] == [False, True]


@pytest.mark.parametrize(
    ("question", "part", "expected"),
    [
        ('topic = "mean"\ngiven = { sigma = 15, margin = 2 }', 'find = "n"', "Use a 95% confidence level."),
        (
            'topic = "mean"\nx = "1 2 4"\nnull = 3\ntail = "less"',
            'find = "p"',
            "the value is 3. The test is in the lower tail, at the 0.05 level.",
        ),
        (
            'x = "1 2 3"\ny = "2 5 9"\nmodel = "exponential"',
            'find = "line"',
            "in the form y\u0302 = ab^x.",
        ),
        ('x = "1 2 3"\ny = "2 5 9"\nconfidence = 90', 'find = "b1_margin"', "Use a 90% confidence level."),
    ],
)
def test_built_in_wording_states_what_the_answer_depends_on(question, part, expected):
    assert solve_parts(f"[[question]]\n{question}\n", part)[0]["text"].endswith(expected)


def test_every_mode_is_an_answer():
    (part,) = solve_parts('[[question]]\nx = "2 2 3 5 5 7 9"\n', 'find = "mode"')
    assert (part["text"], list(get_answers(part).values())) == ("Find the mode.", [2, 5])
    assert solve_parts('[[question]]\nx = "2 3 5"\n', 'find = "mode"')[0]["answers"] == []


@pytest.mark.parametrize("event", ["X >= 3 ", " X >= 3", "X >= 3\\n"])
def test_event_placeholder_ignores_surrounding_whitespace(event):
    (part,) = solve_parts(BINOMIAL, f'event = "{event}"\ntext = "Find P({{event}})."')
    assert part["text"] == "Find P(X ≥ 3)."
