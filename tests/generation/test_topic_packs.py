"""Packs of the declared topics. Expected values come from SciPy, applied to the printed numbers."""

import csv
import io
import tomllib
from fractions import Fraction
from math import sqrt
from statistics import mean, stdev

import pytest
from scipy import stats
from support import flatten_text

import handcalc
from handcalc import InputError, Upload
from handcalc.api.practice import list_practice_options, list_scenario_titles

TOPICS = ("mean", "anova")


def load_problems(pack):
    return tomllib.loads(pack.pack_text)["problem"]


def upload_pack(pack):
    return Upload(pack.pack_text.encode(), "pack.toml")


def parse_samples(problem):
    texts = problem.get("x", [])
    return [list(map(Fraction, text.split())) for text in ([texts] if isinstance(texts, str) else texts)]


def compute_answers(problem):
    givens = {name: float(text) for name, text in problem.get("given", {}).items()}
    summaries = [(len(values), float(mean(values)), stdev(values)) for values in parse_samples(problem)]
    if problem["topic"] == "anova":
        numbers = range(1, len(givens) // 3 + 1)
        summaries = summaries or [(givens[f"n{i}"], givens[f"mean{i}"], givens[f"sd{i}"]) for i in numbers]
        total, group_count = sum(n for n, _, _ in summaries), len(summaries)
        grand_mean = sum(n * centre for n, centre, _ in summaries) / total
        between = sum(n * (centre - grand_mean) ** 2 for n, centre, _ in summaries) / (group_count - 1)
        within = sum((n - 1) * sd**2 for n, _, sd in summaries) / (total - group_count)
        return {
            "f": between / within,
            "p": stats.f.sf(between / within, group_count - 1, total - group_count),
        }
    n, centre, sd = summaries[0] if summaries else (givens["n"], givens["mean_x"], givens.get("sd_x"))
    statistic, distribution = ("z", stats.norm) if "sigma" in givens else ("t", stats.t(n - 1))
    standard_error = givens.get("sigma", sd) / sqrt(n)
    if "null" not in problem:
        margin = standard_error * distribution.ppf(0.5 + float(problem["confidence"].rstrip("%")) / 200)
        return {"ci_low": centre - margin, "ci_high": centre + margin}
    value = (centre - float(problem["null"])) / standard_error
    p_values = {
        "two": 2 * distribution.sf(abs(value)),
        "greater": distribution.sf(value),
        "less": distribution.cdf(value),
    }
    return {statistic: value, "p": p_values[problem.get("tail", "two")]}


def grade_rows(pack, rows):
    stream = io.StringIO()
    writer = csv.DictWriter(stream, list(dict.fromkeys(heading for row in rows for heading in row)))
    writer.writeheader()
    writer.writerows(rows)
    return handcalc.check_class(upload_pack(pack), work=Upload(stream.getvalue().encode(), "answers.csv"))


def build_answer_rows(pack):
    return [
        {"Sheet": number} | {name: f"{value:.5g}" for name, value in compute_answers(problem).items()}
        for number, problem in enumerate(load_problems(pack), 1)
    ]


@pytest.mark.parametrize("topic", TOPICS)
@pytest.mark.parametrize(("seed", "kind"), [(1, None), (2, None), (3, "summary")])
def test_keys_agree_with_scipy_and_are_graded_correct(topic, seed, kind):
    pack = handcalc.practice(6, seed, topic=topic, kind=kind)
    problems, sheets, keys = load_problems(pack), pack.to_dict()["problems"], pack.key.to_dict()["problems"]
    assert {problem["title"] for problem in problems} == set(list_scenario_titles(topic).values())
    for number, (problem, sheet, key) in enumerate(zip(problems, sheets, keys, strict=True), 1):
        steps = {step["name"]: step for step in key["steps"]}
        for name, expected in compute_answers(problem).items():
            assert float(steps[name]["value"]) == pytest.approx(expected, rel=1e-8)
        assert not (kind == "summary" and "x" in problem)
        values = {name: step["shown"] for name, step in steps.items()}
        for name, cells in key["columns"].items():
            values |= {f"{name}[{row}]": cell for row, cell in enumerate(cells, 1)}
        values["decision"] = key.get("decision")
        work = {name: values[name] for question in sheet["questions"] for name in question["blanks"]}
        marks = handcalc.check(upload_pack(pack), pick=number, work=work).marks
        assert {label: mark.verdict for label, mark in marks.items()} == dict.fromkeys(work, "correct")


@pytest.mark.parametrize(("topic", "story"), [("mean", "cereal"), ("mean", "tyres"), ("anova", "bread")])
@pytest.mark.parametrize("alpha", [0.05, 0.1])
def test_two_tests_have_both_conclusions_and_no_p_value_near_alpha(topic, story, alpha):
    for seed in range(3):
        problems = load_problems(handcalc.practice(2, seed, topic=topic, story=story, alpha=alpha))
        low, high = sorted(compute_answers(problem)["p"] for problem in problems)
        assert low * 1.5 <= alpha <= high / 1.5


@pytest.mark.parametrize("topic", TOPICS)
@pytest.mark.parametrize(("tidy", "multiplier"), [("whole", 1), ("short", 10)])
def test_points_and_tidiness_are_honoured(topic, tidy, multiplier):
    problems = load_problems(handcalc.practice(5, 4, topic=topic, points=7, tidy=tidy))
    for samples in map(parse_samples, problems):
        assert {len(values) for values in samples} == {7}
        assert all((multiplier * mean(values)).denominator == 1 for values in samples)
    assert len({tuple(compute_answers(problem).values()) for problem in problems}) == 5


def test_the_text_states_the_drawn_values():
    for problem in load_problems(handcalc.practice(3, 1, topic="mean", story="tyres")):
        assert f"at {problem['null']} kPa" in problem["story"]
        assert f"each of {len(parse_samples(problem)[0])} vans" in problem["story"]
        assert f"deviation of {problem['given']['sigma']} kPa" in problem["story"]


def test_groups_keep_their_names_and_a_pack_has_no_warnings():
    pack = handcalc.practice(1, 1, topic="anova", story="routes")
    assert all(
        "Main road" in flatten_text(sheets) for sheets in (pack, handcalc.worksheet(upload_pack(pack)))
    )
    assert handcalc.practice(1, 1, topic="mean", story="cereal").warnings == []
    with pytest.raises(InputError, match="3 groups but 1 --group-name"):
        handcalc.worksheet(upload_pack(pack), group_name="Canal")


@pytest.mark.parametrize("topic", TOPICS)
def test_a_seed_fixes_the_numbers_whatever_the_style_or_count(topic):
    styled = handcalc.practice(3, 7, topic=topic, decimals=2, guidance="table")
    expected = list(map(compute_answers, load_problems(handcalc.practice(2, 7, topic=topic))))
    assert list(map(compute_answers, load_problems(styled)))[:2] == expected


@pytest.mark.parametrize("topic", TOPICS)
@pytest.mark.parametrize("kind", [None, "summary", "mistake"])
def test_a_saved_pack_reprints_and_grades_a_class(topic, kind):
    pack = handcalc.practice(6, 5, topic=topic, kind=kind, roster=["Zoë O'Neil", "Al Li"])
    reprint = handcalc.worksheet(upload_pack(pack))
    assert (str(reprint), str(reprint.key)) == (str(pack), str(pack.key))
    rows = build_answer_rows(pack)
    rows[0][list(rows[0])[-1]] = "0.98765"
    report = grade_rows(pack, rows)
    assert [(student.score, student.out_of) for student in report.students] == [(1, 2), *[(2, 2)] * 5]
    assert report.warnings == []
    assert "Score: 1 out of 2." in flatten_text(report)
    assert {row["out_of"] for row in csv.DictReader(io.StringIO(report.render("csv")))} == {"2"}


def test_a_blank_answer_counts_only_if_the_sheet_asks_for_it():
    pack = handcalc.practice(2, 1, topic="mean", story=["cereal", "sleep"])
    rows = build_answer_rows(pack)
    index = next(index for index, row in enumerate(rows) if "p" in row)
    rows[index]["p"] = ""
    outcomes = grade_rows(pack, rows).students[index].outcomes
    assert outcomes == {"t": "correct", "p": "blank", "ci_low": "not-asked", "ci_high": "not-asked"}


@pytest.mark.parametrize("topic", TOPICS)
def test_a_mistake_sheet_has_one_wrong_step_and_wrong_answers(topic):
    pack = handcalc.practice(6, 2, topic=topic, kind="mistake")
    for number, problem in enumerate(load_problems(pack), 1):
        marks = handcalc.check(upload_pack(pack), pick=number, work=problem["work"]).marks.values()
        assert len({mark.name.partition("[")[0] for mark in marks if mark.verdict == "wrong"}) == 1
        for name, expected in compute_answers(problem).items():
            assert float(problem["work"][name]) != pytest.approx(expected, rel=1e-4)


def test_a_mistake_sheet_states_the_task():
    pack = handcalc.practice(1, 4, topic="mean", kind="mistake", story="apples", confidence=90)
    assert "90% confidence interval" in flatten_text(pack)


def test_stories_that_do_not_use_an_option_are_left_out():
    problems = load_problems(handcalc.practice(5, 1, topic="mean", alpha="1%"))
    assert all("null" in problem and problem["alpha"] == "0.01" for problem in problems)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"topic": "mean", "outlier": True}, "--outlier does not apply to --topic mean"),
        ({"topic": "mean", "direction": "mixed"}, "--direction does not apply to --topic mean"),
        ({"topic": "mean", "method": "sums"}, "--method does not apply to --topic mean"),
        ({"topic": "anova", "confidence": 90}, "--confidence does not apply to --topic anova"),
        ({"topic": "anova", "kind": "line"}, "--kind line does not apply to --topic anova"),
        ({"topic": "mean", "story": "taxi"}, "There is no story 'taxi'. The stories are cereal"),
        ({"topic": "mean", "story": "commute", "points": 5}, "--story commute has no sample for --points"),
        ({"topic": "mean", "story": "sleep", "alpha": 0.1}, "--story sleep does not use --alpha"),
        ({"topic": "mean", "alpha": 3}, "--alpha takes a level"),
        ({"topic": "means"}, "--topic takes"),
    ],
)
def test_invalid_options_are_rejected_by_name(options, message):
    with pytest.raises(InputError, match=message):
        handcalc.practice(seed=1, **options)


def test_the_listed_options_are_those_of_the_topic():
    options = list_practice_options("anova")
    assert options.keys() >= {"points", "alpha", "guidance", "decimals"}
    assert options.keys().isdisjoint({"outlier", "method", "notation", "confidence"})
    assert (options["kind"].choices, options["kind"].default) == (("summary", "mistake"), None)
