"""Marking a paper. The simulated students' marks follow from what each was made to do, without handcalc."""

import csv
import io
import random
from math import sqrt

import pytest
from scipy import stats

import handcalc

XS, YS = [3, 4, 5, 6, 7, 8], [52, 47, 38, 35, 24, 21]
PAPER = handcalc.Upload(
    f"""
[[question]]
x = {XS}
y = {YS}
[[question.part]]
find = ["sxx", "sxy"]
marks = 2
[[question.part]]
find = "line"
marks = 3
[[question.part]]
predict = 6.5
marks = 2
[[question.part]]
explain = "b1"
[[question]]
topic = "binomial"
given = {{ n = 12, p = 0.25 }}
event = "X >= 2"
marks = 3
[[question]]
topic = "mean"
given = {{ n = 16, mean_x = 52.9, sd_x = 4.8 }}
null = 50
[[question.part]]
find = "se"
marks = 1
[[question.part]]
find = "test"
marks = 4
[[question.part]]
text = "Find the interval, and comment."
find = "interval"
explain = "interval"
marks = 4
""".encode(),
    "paper.toml",
)
HEADINGS = ["Name", "1a", "Q1(b) slope", "Q1(b) intercept", "1c", "1d", "2", "3a", "Question 3 part b"]


def read_gradebook(report):
    return list(csv.DictReader(io.StringIO(report.render("csv"))))


def upload_rows(rows):
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return handcalc.Upload(stream.getvalue().encode(), "answers.csv")


def simulate_student(rng):
    """Return the cells, and the marks by the scheme's rules. Each value uses the written earlier ones."""

    def write_value(value, is_wrong=False):
        return round(value * (rng.uniform(1.3, 1.8) if is_wrong else 1), 4)

    sxx_wrong, slope_wrong, intercept_wrong, prediction_wrong, se_wrong, t_wrong, decision_wrong = (
        rng.random() < 0.25 for _ in range(7)
    )
    mean_x, mean_y = sum(XS) / 6, sum(YS) / 6
    sxx = write_value(sum((x - mean_x) ** 2 for x in XS), sxx_wrong)
    sxy = write_value(sum((x - mean_x) * (y - mean_y) for x, y in zip(XS, YS, strict=True)))
    slope = write_value(sxy / sxx, slope_wrong)
    intercept = write_value(mean_y - slope * mean_x, intercept_wrong)
    prediction = write_value(intercept + slope * 6.5, prediction_wrong)
    probability, probability_marks = rng.choice(
        [(f"{stats.binom.sf(1, 12, 0.25):.3f}", 3), (f"{stats.binom.cdf(1, 12, 0.25):.4f}", 0), ("", 0)]
    )
    se = write_value(4.8 / sqrt(16), se_wrong)
    t = write_value(2.9 / se, t_wrong)
    p = float(f"{2 * stats.t.sf(t, 15):.3g}")
    decision = "reject H0" if (p < 0.05) != decision_wrong else "do not reject H0"
    cells = [f"Sxx = {sxx}; Sxy = {sxy}", slope, intercept, prediction, "It falls.", probability, se]
    marks = {
        "1a": 2 - sxx_wrong,
        "1b": 3 - 2 * slope_wrong - intercept_wrong,  # the method mark is for the slope
        "1c": 2 - 2 * prediction_wrong,
        "1d": "",
        "2": probability_marks,
        "3a": 1 - se_wrong,
        "3b": 4 - 2 * t_wrong - decision_wrong,
        "3c": "",
    }
    total = sum(filter(None, marks.values()))
    return [*cells, f"t = {t}, p = {p}, {decision}"], marks | {"Total": total, "Out of": 15}


def test_gradebook_of_a_simulated_class_equals_independent_marks():
    students = [simulate_student(random.Random(seed)) for seed in range(40)]
    rows = [HEADINGS, *([f"Student {index}", *cells] for index, (cells, _) in enumerate(students))]
    gradebook = read_gradebook(handcalc.check_class(PAPER, work=upload_rows(rows)))
    for row, (cells, marks) in zip(gradebook, students, strict=True):
        assert {label: row[label] for label in marks} == {k: str(v) for k, v in marks.items()}, cells


@pytest.mark.parametrize(
    ("label", "text", "expected"),
    [
        ("1b", "y = 71.84 - 6.486x", 3),
        ("1b", "71.84 - 6.486x", 3),
        ("1b", "71.84, -6.486", 3),
        ("1b", "-6.486 71.84", 3),
        ("1b", "-6.486,71.84", 3),
        ("1b", "a = 71.84, b = -6.486", 3),
        ("1b", "-6.486", 2),
        ("1b", "y = 71.84 + 6.486x", 1),
        ("1b", "slope = -113.5/17.5 = -6.9", 1),
        ("1b", "1, 2, 3", None),
        ("1b", "no idea", None),
        ("1b", "-", 0),
        ("1c", "y = 29.68", 2),
        ("1c", "about 29.7 jars", 2),
        ("2", "P(X >= 2) = 1 - 0.158 = 0.842", 3),
        ("2", "p = 0.842", 3),
        ("2", "84.2%", 3),
        ("2", "0.842 or 0.158", None),
        ("2", "0.842; 0.158", None),
        ("3b", "2.417, 0.029, reject", 4),
        ("3b", "H0: mu = 50; t = 2.417; critical value = 2.131; reject H0", 4),
        ("3b", "t = 2.417, p < 0.05, do not reject H0", 3),
        ("3b", "t = 2.417", 2),
        ("3b", "reject", 0),
        ("3b", "t=2.417 p=0.029 reject", 4),
        ("3b", "t(15)=2.42, p=.029, significant", 4),
        ("3b", "H0: mu=50, Ha: mu≠50, t=2.42, df=15, 0.02 < p < 0.05, reject the null", 4),
        ("3b", "2.417 > 2.131 so reject H0", 4),
        ("3b", "t = 2.417, p = 0.029. Since p < 0.05 we reject H0. The mean has changed.", 4),
        ("3c", "We are 95% confident that the mean is between 50.34 g and 55.46 g", 3),
        ("3c", "(50.55, 55.25)", 1),
        ("1a", "Sxx = 105; Sxy = -113.5", 1),
        ("1a", "Sxx = 105; Sxy = -681", 0),
        ("1b", "Sxx = 105; Sxy = -681; b = -6.486; a = 71.84", 3),
        ("3c", "50.34-55.46", 3),
        ("3c", "50.3–55.5", 3),
        ("2", "84.2 per cent", 3),
        ("2", "0.842 to 3 sf", 3),
        ("2", "binomcdf(12,0.75,10)=0.8416", 3),
        ("1c", "I got 29.7 by multiplying and adding 71.8", 2),
        ("1b", "y=ax+b a=-6.486 b=71.84", 3),
        ("3b", "t=2.417 p=0.029 retain H0", 3),
        ("1a", "Sxx 17.5 Sxy -113.5", 2),
        ("1a", "Sxx = 17.5 days, Sxy = -113.5 days", 2),
        ("1c", "29.7, reliable because 6.5 is in the range", 2),
        ("1c", "29.7g", 2),
        ("2", "1-P(X<=1) = 1-0.1584 = 0.8416", 3),
        ("2", "P(X≤1)=0.1584 so 0.8416", 3),
        ("3b", "t = 2.417, p = 0.029, so the mean has changed", None),
        ("3c", "(50.34, 55.46)", 3),
        ("3c", "50.34 to 55.46", 3),
        ("3c", "52.9 ± 2.558", 3),
        ("3c", "CI = 52.9 ± 2.558", 3),
        ("3c", "52.9 ± 3.1", 0),
        ("3c", "E = 2.558", 1),
        ("3c", "50.34 < mu < 55.46", 3),
    ],
)
def test_answer_as_students_write_it(label, text, expected):
    (student,) = handcalc.check(PAPER, work={label: text}).students
    assert student.marks[label] == expected


def test_written_work_is_split_at_its_labels():
    work = "Name: Ana\nQ1\n(a) Sxx = 17.5\nSxy = -113.5\nb) y = 71.84 - 6.486x\n2. 0.842\n3a 1.2\n3(z) 9\n"
    report = handcalc.check(PAPER, work=handcalc.Upload(work.encode(), "work.txt"))
    expected = {"1a": 2, "1b": 3, "1c": 0, "1d": None, "2": 3, "3a": 1, "3b": 0, "3c": 0}
    assert report.students[0].marks == expected
    assert any("3(z) 9" in warning for warning in report.warnings)


def test_term_of_a_later_sum_is_carried_under_its_other_name():
    paper = '[[question]]\ntopic = "binomial"\ngiven = { n = 12, p = 0.25 }\n'
    paper += '[[question.part]]\nevent = "X = 0"\n[[question.part]]\nevent = "X >= 2"\nmarks = 3\n'
    work = {"1a": "0.05", "1b": f"{1 - 0.05 - stats.binom.pmf(1, 12, 0.25):.4f}"}
    (student,) = handcalc.check(handcalc.Upload(paper.encode(), "p.toml"), work=work).students
    assert student.marks == {"1a": 0, "1b": 3}


def check_parts(question, parts, work):
    text = question + "".join(f"[[question.part]]\n{part}\n" for part in parts)
    return handcalc.check(handcalc.Upload(text.encode(), "paper.toml"), work=work)


@pytest.mark.parametrize(
    ("r", "test"),
    [
        ("-0.991", "-0.991 < -0.729 so reject H0"),
        ("-0.991", "t = -14.9, critical value = -2.132, reject H0"),
        ("0.991", "critical value = -0.729, accept H0"),
    ],
)
def test_correlation_is_tested_by_r_or_by_t(r, test):
    parts = ['find = "r"', 'find = "r-test"\ntail = "less"\nmarks = 2']
    report = check_parts(f"[[question]]\nx = {XS}\ny = {YS}\n", parts, {"1a": r, "1b": test})
    assert report.students[0].marks["1b"] == 2
    assert "2 / 2" in str(report)


def test_teacher_reads_what_the_numbers_cannot_decide():
    question = '[[question]]\ntopic = "normal"\ngiven = { mu = 50, sigma = 4 }\n'
    parts = [
        'event = "X > 54"',
        'topic = "binomial"\ngiven = { n = 3, p = "{prob}" }\nevent = "X = 0"',
        'text = "Show that P(X < 50) = 0.5."\nevent = "X < 50"',
        'event = "X < 46"\nmarks = 3\nwritten = 1',
    ]
    work = {"1a": "0.25", "1b": "0.422", "1c": "0.5", "1d": "0.159"}
    assert check_parts(question, parts, work).students[0].marks == {"1a": 0, "1b": None, "1c": None, "1d": 2}


def test_overview_gives_the_share_and_the_commonest_cause():
    rows = [["Name", "2", "Mood"], ["Ana", "0.842", ""], ["Bo", "0.158", ""], ["=Cy", "0.1584", "ok"]]
    report = handcalc.check_class(PAPER, work=upload_rows(rows))
    summary = report.to_dict()["parts"][4]
    assert summary == {"label": "2", "marks": 3, "marked": 3, "full_marks": 1, "mistake": "opposite-event"}
    assert "33 the probability of the opposite event is given (2)" in " ".join(str(report).split())
    assert list(read_gradebook(report)[0])[-5:] == ["3c", "3c written", "Total", "Out of", "Notes"]
    assert read_gradebook(report)[2]["Name"] == "'=Cy"
    assert "Mood" in report.warnings[0]


def test_hints_keep_the_answers_off_the_feedback():
    feedback = str(handcalc.check(PAPER, work={"2": "0.158"}, hints=True))
    assert "opposite" in feedback
    assert not any(answer in feedback for answer in ("0.84", "6.48", "17.5", "falls by"))


def test_work_without_labels_is_refused():
    with pytest.raises(handcalc.InputError, match="such as 1a"):
        handcalc.check(PAPER, work="slope = 2")
    with pytest.raises(handcalc.InputError, match="names a part"):
        handcalc.check_class(PAPER, work=upload_rows([["Name", "slope"], ["Ana", "2"]]))


def test_class_table_is_read_as_spreadsheets_save_it():
    rows = [["Name", "Q3（a）", "2"], ["Ana", "1.2", "0.842"], ["Total", "1.2", "0.842"]]
    (student,) = handcalc.check_class(PAPER, work=upload_rows(rows)).students
    assert (student.student, student.score) == ("Ana", 4)
    with pytest.raises(handcalc.InputError, match="no column headed Name"):
        handcalc.check_class(PAPER, work=upload_rows([["3a", "1c"], ["1.2", "29.7"], ["1.3", "29"]]))
