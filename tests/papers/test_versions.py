"""Versions of a paper. Expected properties are computed from the pack file with the standard library."""

import csv
import io
import json
import math
import tomllib
import zipfile
from fractions import Fraction
from pathlib import Path
from statistics import NormalDist, correlation, linear_regression, mean, stdev

import pytest
import tomli_w
from click.testing import CliRunner

import handcalc
from handcalc.cli import handcalc as command_group

EXAMPLES = Path(handcalc.__file__).parents[1] / "worked_examples"
COUNT = 8
T_CRITICAL = {7: 2.365, 24: 2.064}  # two-sided 5%, from a printed table


@pytest.fixture(autouse=True)
def enter_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def create_versions(text, count=COUNT, **options):
    has_questions = "[[question]]" in text or text.startswith("question =")
    Path("paper.toml").write_text(text if has_questions else f"[[question]]\n{text}", "utf-8")
    return handcalc.practice("paper.toml", count=count, seed=3, **options)


def list_tables(versions, label="1"):
    """Return the options of a question, or of a part, in each version."""
    pack = tomllib.loads(versions.pack_text)
    table = pack["question"][int(label[0]) - 1]
    if label[1:]:
        table = table["part"][ord(label[1]) - ord("a")]
    return [table | version.get(label, {}) for version in pack["version"]]


def vary_question(text, **options):
    versions = create_versions(text, **options)
    assert not [warning for warning in versions.warnings if "version" in warning]
    tables = list_tables(versions)
    assert len({json.dumps(table) for table in tables}) == len(tables)
    return tables


def parse_values(text):
    return [Fraction(cell) for cell in text.split()]


def parse_givens(table):
    return {name: Fraction(text) for name, text in table["given"].items()}


def test_regression_keeps_size_digits_direction_and_strength():
    x, y = [14, 17, 19, 22, 25, 29], [61.5, 55.2, 48.9, 47.1, 38.4, 36.6]
    for table in vary_question(f"x = {x}\ny = {y}\npredict = [24, 40]"):
        new_x, new_y = parse_values(table["x"]), parse_values(table["y"])
        assert len(set(new_x)) == len(new_y) == 6
        assert new_x == sorted(new_x)
        assert all(value.denominator == 1 and 10 <= value < 100 for value in new_x)
        assert all((10 * value).denominator == 1 and 20 < value < 80 for value in new_y)
        assert correlation(new_x, new_y) == pytest.approx(correlation(x, y), abs=0.03)
        inside, outside = map(Fraction, table["predict"])
        assert min(new_x) <= inside <= max(new_x) < outside


def test_years_stay_and_an_outlier_stays_one():
    years = "2011 2012 2013 2014 2015 2016 2017 2018"
    for table in vary_question(f'x = "{years}"\ny = "8 14 17 24 82 33 39 42"'):
        assert table["x"] == years
        x, y = (list(map(float, table[name].split())) for name in "xy")
        slope, intercept = linear_regression(x, y)
        *others, largest = sorted((abs(b - intercept - slope * a), a) for a, b in zip(x, y, strict=True))
        assert largest[1] == 2015
        assert largest[0] > 2 * others[-1][0]


def test_a_perfect_fit_stays_perfect_and_ranks_stay_ranks():
    for table in vary_question('x = "1 2 4 7"\ny = "25 38 64 103"'):
        x, y = parse_values(table["x"]), parse_values(table["y"])
        assert len({(b - y[0]) / (a - x[0]) for a, b in zip(x[1:], y[1:], strict=True)}) == 1
    text = 'x = "1 2 3 4 5 6 7 8 9 10"\ny = "2 1 4 3 7 5 10 6 9 8"\nfind = "spearman"'
    for table in vary_question(text, count=4):
        assert sorted(parse_values(table["y"])) == list(range(1, 11))


def test_an_observed_point_stays_a_row():
    for table in vary_question('x = "3 5 8 9 14"\ny = "11 17 21 28 35"\npoint = "8 21"'):
        assert table["point"] == [f"{table['x'].split()[2]} {table['y'].split()[2]}"]


def test_sums_are_those_of_possible_data():
    given = (
        "n = 10, sum_x = 62, sum_y = 215, sum_xx = 426, sum_yy = 4807, sum_xy = 1407, x_min = 3, x_max = 10"
    )
    for table in vary_question(f"given = {{ {given} }}"):
        n, x, y, xx, yy, xy, low, high = parse_givens(table).values()
        sxx, syy, sxy = xx - x * x / n, yy - y * y / n, xy - x * y / n
        assert n == 10
        assert sxy / math.sqrt(sxx * syy) == pytest.approx(0.845, abs=0.1)
        assert (x - xx) % 2 == (y - yy) % 2 == 0
        assert (high - low) ** 2 / 2 <= sxx <= n * (high - x / n) * (x / n - low)


@pytest.mark.parametrize(("null", "is_significant"), [(502, True), (498, False)])
def test_a_test_keeps_its_conclusion(null, is_significant):
    for table in vary_question(f'topic = "mean"\nx = "498 503 495 492 501 496 494 499"\nnull = {null}'):
        x = parse_values(table["x"])
        t = (mean(x) - Fraction(table["null"])) / (stdev(x) / math.sqrt(8))
        assert t < 0
        assert (abs(t) > T_CRITICAL[7]) == is_significant


def test_a_borderline_test_becomes_clear():
    for table in vary_question('topic = "proportion"\ngiven = { n = 200, successes = 114 }\nnull = 0.5'):
        n, successes = parse_givens(table).values()
        assert table["null"] == "0.5"
        assert n.denominator == successes.denominator == 1
        assert 2 * NormalDist().cdf((0.5 - successes / n) / math.sqrt(0.25 / n)) <= 0.05 / 1.5


def test_mixed_conclusions_are_half_and_half():
    text = 'topic = "mean"\ngiven = { n = 25, mean_x = 53.1, sd_x = 5.2 }\nnull = 50'
    rejections = []
    for table in vary_question(text, conclusion="mixed"):
        _, mean_x, sd_x = parse_givens(table).values()
        rejections.append(abs(mean_x - Fraction(table["null"])) / (sd_x / 5) > T_CRITICAL[24])
    assert sum(rejections) == COUNT / 2
    versions = create_versions(f'{text}\nfind = "test"\nanswer = "Reject it."', conclusion="mixed")
    assert "keeps your conclusion" in versions.warnings[-1]


def test_a_null_in_percent_stays_in_percent():
    for table in vary_question('topic = "proportion"\ngiven = { n = 150, p_hat = "52%" }\nnull = "40%"'):
        null, share = (Fraction(text.removesuffix("%")) for text in (table["null"], table["given"]["p_hat"]))
        assert table["null"].endswith("%")
        assert 25 < null < share < 75


@pytest.mark.parametrize(
    ("text", "key", "total"),
    [
        ('topic = "random-variable"\nx = "0 1 2 3"\nprobability = "0.15 0.3 0.35 0.2"', "probability", 1),
        ('x = "1-5 6-10 11-15 16-20"\nfreq = "6 11 18 9"', "freq", 44),
        ('x = "0 1 2 3"\nfreq = "6 11 18 9"', "freq", 44),
        ('topic = "goodness-of-fit"\nx = "30 50 20"\nexpected = "25 50 25"', "x", 100),
        (f"topic = '{EXAMPLES}/formula_sheets/isotopes.toml'\nx = '24 25 26'\ny = '79 10 11'", "y", 100),
    ],
)
def test_counts_and_probabilities_keep_their_total(text, key, total):
    original = tomllib.loads(text)
    for table in vary_question(text):
        values = parse_values(table[key])
        assert sum(values) == total
        assert min(values) > 0
        assert total == 1 or all(value.denominator == 1 for value in values)
        assert key == "x" or table["x"].replace("–", "-") == original["x"]


def test_a_count_table_keeps_its_row_totals_and_conclusion():
    for table in vary_question('topic = "independence"\nx = ["34 30 16", "26 60 34"]'):
        rows = list(map(parse_values, table["x"]))
        assert list(map(sum, rows)) == [80, 120]
        columns = list(map(sum, zip(*rows, strict=True)))
        chi2 = sum(count**2 * 200 / (sum(row) * columns[j]) for row in rows for j, count in enumerate(row))
        assert math.exp(-(chi2 - 200) / 2) < 0.05 / 1.5  # the tail area with 2 degrees of freedom


def test_events_follow_the_distribution():
    for table in vary_question('topic = "normal"\ngiven = { mu = 170, sigma = 8 }\nevent = "X > 182"'):
        mu, sigma = parse_givens(table).values()
        assert 0.8 < (Fraction(table["event"][0].removeprefix("X > ")) - mu) / sigma < 2.1
    for table in vary_question(
        'topic = "binomial"\ngiven = { n = 6, p = 0.85 }\nevent = ["X = 6", "X >= 1"]'
    ):
        assert table["event"] == [f"X = {table['given']['n']}", "X >= 1"]


def test_a_missing_value_stays_whole():
    for table in vary_question('topic = "describe"\nx = "13 15 m 20 22"\nunknown = "m"\ngiven.mean_x = 18'):
        missing_value = 5 * parse_givens(table)["mean_x"] - sum(
            int(cell) for cell in table["x"] if cell != "m"
        )
        assert missing_value.denominator == 1
        assert 6 < missing_value < 61


def test_a_formula_sheet_keeps_its_constants_and_choices():
    topic = f"topic = '{EXAMPLES}/formula_sheets/projectile.toml'\n"
    text = topic + "given = { speed = 20, angle = 35, g = 9.8 }"
    for table in vary_question(text):
        speed, angle, g = parse_givens(table).values()
        assert g == Fraction("9.8")
        assert 12 <= speed <= 30
        assert angle in (20, 25, 35, 40, 50, 55, 65)


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_every_worked_example_varies(path):
    table = {k: v for k, v in tomllib.loads(path.read_text("utf-8")).items() if k not in ("format", "story")}
    if path.stem == "anova_table":
        table["find"] = "f-test"
    assert len(vary_question(tomli_w.dumps({"question": [table]}), count=2)) == 2


BINOMIAL = 'topic = "binomial"\ngiven = { n = 12, p = 0.25 }\n'


@pytest.mark.parametrize(
    ("story", "name", "placeholder"),
    [
        ("It is spun 12 times.", "n", "{n}"),
        ("Twelve seeds are sown.", "n", "{n}"),
        ("A dozen eggs are bought.", "n", "{n}"),
        ("It lands on red 25% of the time.", "p", "{p%}"),
        ("Twenty-five per cent fail.", "p", "{p%}"),
        ("A quarter of them fail.", "p", "{p}"),
        ("One in four fails.", "p", "{p}"),
        (r"Here $p = \frac{1}{4}$.", "p", "{p}"),
    ],
)
def test_a_given_in_plain_words_is_kept_and_reported(story, name, placeholder):
    versions = create_versions(f"{BINOMIAL}story = '{story}'\nevent = 'X >= 2'")
    (warning,) = versions.warnings
    assert warning.startswith("Question 1, key story: ")
    assert f"write {placeholder} " in warning
    assert {table["given"][name] for table in list_tables(versions)} == {{"n": "12", "p": "0.25"}[name]}


@pytest.mark.parametrize("text", ["Find the chance of fewer than 3.", "Find the chance of a couple at most."])
def test_an_event_that_the_words_restate_is_kept(text):
    versions = create_versions(f"{BINOMIAL}[[question.part]]\ntext = '{text}'\nevent = 'X <= 2'")
    (warning,) = versions.warnings
    assert warning.startswith("Question 1, part (a), key text: ")
    assert "{bound}" in warning
    assert {table["event"][0] for table in list_tables(versions, "1a")} == {"X <= 2"}


def test_a_result_in_plain_words_is_never_contradicted():
    question = '[[question]]\nx = "12 15 19 24 31"\nfind = "mean_x"\nanswer = "The mean is 20.2."\n'
    versions = create_versions(f"{question}[[question]]\n{BINOMIAL}")
    assert "Question 1, key answer: " in versions.warnings[0]
    assert "{mean_x}" in versions.warnings[0]
    assert {mean(parse_values(table["x"])) for table in list_tables(versions)} == {Fraction("20.2")}


def test_a_comparison_in_an_answer_stays_true():
    text = 'topic = "normal"\ngiven = { mu = 170, sigma = 8 }\nevent = "X > 181"\n'
    for table in vary_question(text + 'find = "prob"\nanswer = "No: {prob} is below 0.09."', count=20):
        mu, sigma = map(float, parse_givens(table).values())
        assert 1 - NormalDist(mu, sigma).cdf(float(table["event"][0].split()[-1])) < 0.09


def test_a_given_that_a_part_replaces_is_kept():
    versions = create_versions(
        'topic = "poisson"\ngiven = { mu = 3.5 }\n[[question.part]]\nevent = "X >= 2"\n[[question.part]]\n'
        'text = "Find $P({event})$ for a double shift."\ngiven = { mu = 7 }\nevent = "X = 5"',
        count=3,
    )
    assert versions.warnings[0].startswith("Question 1, part (b), key given: Every version keeps mu")
    assert {table["given"]["mu"] for table in list_tables(versions)} == {"3.5"}
    assert {table["given"]["mu"] for table in list_tables(versions, "1b")} == {"7"}


def test_a_given_that_is_a_formula_follows_the_version():
    versions = create_versions(
        'topic = "poisson"\ngiven = { mu = 3.5 }\n[[question.part]]\n'
        'given = { mu = "2*{mu}" }\nevent = "X = 0"',
        count=3,
    )
    versions.save_pack("pack.toml")
    assert not versions.warnings
    for number, table in enumerate(list_tables(versions), 1):
        (question,) = handcalc.solve("pack.toml", pick=number).to_dict()["versions"][0]["questions"]
        (answer,) = question["parts"][0]["answers"]
        assert float(answer["value"]) == pytest.approx(math.exp(-2 * float(table["given"]["mu"])))


def test_a_given_that_copies_an_earlier_answer_is_kept():
    versions = create_versions(
        f'[[question]]\n{BINOMIAL}[[question]]\ntopic = "poisson"\ngiven = {{ mu = 1.2 }}\n'
        '[[question.part]]\nevent = "X = 0"\n[[question.part]]\ntopic = "binomial"\nevent = "X = 0"\n'
        'text = "On {n} days, is there no quiet one?"\ngiven = { n = 7, p = 0.301 }',
        count=3,
    )
    assert "Question 2, part (b), key given: Every version keeps prob" in versions.warnings[0]
    assert {table["given"]["mu"] for table in list_tables(versions, "2")} == {"1.2"}
    assert {table["given"]["p"] for table in list_tables(versions, "2b")} == {"0.301"}


def test_data_stay_within_a_number_of_the_story():
    for table in vary_question('story = "The marks are out of 20."\nx = "9 13 16 18 19 19 11"', count=20):
        assert max(parse_values(table["x"])) <= 20


def test_placeholders_follow_the_version():
    versions = create_versions(
        f"{BINOMIAL}story = '{{n}} tries at {{p%}}.'\n"
        "[[question.part]]\ntext = 'At least {bound}?'\nevent = 'X >= 3'"
    )
    versions.save_pack("pack.toml")
    tables = zip(list_tables(versions), list_tables(versions, "1a"), strict=True)
    for number, (question, part) in enumerate(tables, 1):
        (n, p), bound = parse_givens(question).values(), int(part["event"][0].split()[-1])
        solution = handcalc.solve("pack.toml", pick=number)
        assert f"{n} tries at {100 * p}%." in str(solution)
        assert f"At least {bound}?" in str(solution)
        expected = sum(math.comb(int(n), k) * p**k * (1 - p) ** (n - k) for k in range(bound, int(n) + 1))
        assert float(solution["1a"]["prob"]) == pytest.approx(float(expected))


def test_fixed_keeps_a_question_or_named_numbers():
    versions = create_versions(f'[[question]]\n{BINOMIAL}fixed = true\n[[question]]\n{BINOMIAL}fixed = ["p"]')
    assert [table["given"] for table in list_tables(versions)] == [{"n": "12", "p": "0.25"}] * COUNT
    assert {table["given"]["p"] for table in list_tables(versions, "2")} == {"0.25"}
    assert len({table["given"]["n"] for table in list_tables(versions, "2")}) > 4
    tables = vary_question('x = "3 5 8 9 14"\ny = "11 17 21 28 35"\nfixed = "x"')
    assert {table["x"] for table in tables} == {"3 5 8 9 14"}
    with pytest.raises(handcalc.InputError, match="Question 1, key fixed: There is no 'rate'"):
        create_versions(f'{BINOMIAL}fixed = ["rate"]')


def test_a_question_without_other_numbers_is_reported():
    coin = '[[question]]\ntopic = "binomial"\ngiven = { n = 4, p = 0.5 }\nfixed = ["n"]\nevent = "X = 0"\n'
    assert create_versions(f"[[question]]\n{BINOMIAL}{coin}").warnings[0].startswith("Question 2: no other")
    with pytest.raises(handcalc.InputError, match="Question 1: no other numbers"):
        create_versions(coin)
    few = create_versions('topic = "poisson"\ngiven = { mu = 3 }\nevent = "X = 0"', count=30)
    assert "Question 1: some versions share their answers" in few.warnings[0]


def test_questions_share_the_data_above_them_and_the_pack_needs_no_file():
    Path("data.csv").write_text("Hours,Score\n6,95\n4,90\n5,82\n3,70\n1,60\n")
    versions = create_versions(
        'data = "data.csv"\ny = "Score"\n[[question]]\nfind = "r"\n[[question]]\npredict = 2', figures=3
    )
    first, second = list_tables(versions, "1"), list_tables(versions, "2")
    assert [(table["x"], table["y"]) for table in first] == [(table["x"], table["y"]) for table in second]
    versions.save_pack("pack.toml")
    Path("data.csv").unlink()
    assert "Hours" in str(versions)
    assert str(handcalc.worksheet("pack.toml")) == str(versions)


def run_command(*arguments):
    return CliRunner().invoke(command_group, list(map(str, arguments)))


def test_the_command_prints_and_saves_a_version_for_each_student():
    Path("names.txt").write_text("Ann Lee\nBo Chan\n")
    arguments = ["practice", EXAMPLES / "papers/end_of_term_test.toml", "--roster", "names.txt"]
    result = run_command(*arguments, "--seed", 1, "-o", "class.md", "--key", "key.md", "--save", "pack.toml")
    assert (result.exit_code, result.stderr) == (0, "")
    pack = handcalc.worksheet("pack.toml")
    assert pack.render("markdown") == Path("class.md").read_text("utf-8")
    assert pack.key.render("markdown") == Path("key.md").read_text("utf-8")
    assert pack.marks == 40
    second = handcalc.worksheet("pack.toml", pick=2).render("markdown")
    assert "Bo Chan" in second
    assert "Version 2, pack " in second
    assert second.strip() in pack.render("markdown")
    result = run_command(*arguments, "--seed", 2, "-o", "class.md", "--save", "pack.toml")
    assert "different problem: 2 ('Ann Lee' and 'Bo Chan')" in result.stderr


def test_a_class_is_marked_on_its_own_versions():
    versions = create_versions(
        'x = "12 15 19 24 31"\nfind = "mean_x"\nmarks = 2', count=2, roster=["Ann", "Bo"]
    )
    versions.save_pack("pack.toml")
    ann_mean = float(mean(parse_values(list_tables(versions)[0]["x"])))
    Path("answers.csv").write_text(f"Name,1\nAnn,{ann_mean}\nBo,{ann_mean}\n")
    run_command("check", "pack.toml", "--work", "answers.csv", "-o", "gradebook.csv")
    rows = csv.DictReader(Path("gradebook.csv").read_text("utf-8-sig").splitlines())
    assert {row["Name"]: row["Total"] for row in rows} == {"Ann": "2", "Bo": "0"}


@pytest.mark.parametrize(
    "text",
    [
        'topic = "normal"\ngiven = ["mu=70", "sigma=5", "x=78"]\nfind = "z"',
        'topic = "normal"\ngiven = ["mu=60", "percentile=68"]\npercentile = 90\nfind = "sigma"',
        'decimal_mark = "comma"\nx = "1,5 2,5 4 6,5"\ny = "3,1 4,9 8,2 12,5"\npredict = "3,5"',
        'x = "0 1 2 3"\ny = "2 4 8 16"\nmodel = "exponential"',
        'given = { r = 1.2, n = 10, sd_x = 2.5, sd_y = 4.1 }\nfind = "b1"',
        f"topic = '{EXAMPLES}/formula_sheets/interest.toml'\ngiven = 'P=2000, A=2205, t=2'\nfind = 'rate'",
        'x = "12 15 11 14 19 16"\n[[question.part]]\nfind = "mean_x"\n'
        '[[question.part]]\ntopic = "mean"\nnull = 10\ngiven = { sigma = 2.5 }',
    ],
)
def test_a_pack_reprints_its_versions(text):
    versions = create_versions(text, count=2)
    versions.save_pack("pack.toml")
    assert not [warning for warning in versions.warnings if "version" in warning]
    assert str(handcalc.worksheet("pack.toml").key) == str(versions.key)


def test_a_seed_reproduces_the_versions_and_more_versions_extend_them():
    first = list_tables(create_versions(BINOMIAL, count=3))
    assert list_tables(create_versions(BINOMIAL, count=5))[:3] == first


@pytest.mark.parametrize(
    ("ending", "options", "message"),
    [
        ("[[version]]", {"pick": 2}, "has versions 1 to 1"),
        ("", {"pick": 1}, "this file is one paper"),
        ("[[version]]\n[version.7]\nnull = 3", {}, "Version 1 of the pack: '7' is not"),
        ("[[version]]\n[version.1]\ntopic = 'other.toml'", {}, "cannot change the topic"),
        ("[[version]]\n[version.1]\ngiven = { n = 12, p = 2 }", {}, "Version 1 of the pack: Question 1"),
        ("[[version]]\n" * 1001, {}, "the limit is 1,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_in_a_pack_is_named(ending, options, message):
    Path("pack.toml").write_text(f"[[question]]\n{BINOMIAL}{ending}")
    with pytest.raises(handcalc.InputError, match=message):
        handcalc.solve("pack.toml", **options)


def test_options_and_files_that_do_not_apply_are_refused():
    with pytest.raises(handcalc.InputError, match="--tidy does not apply to a paper"):
        create_versions(BINOMIAL, tidy="whole")
    with pytest.raises(handcalc.InputError, match="from 1 to 1,000"):
        create_versions(BINOMIAL, count=1001)
    with pytest.raises(handcalc.InputError, match="--conclusion applies to the versions of a paper"):
        handcalc.practice(2, conclusion="mixed")
    with pytest.raises(handcalc.InputError, match=r"put a \[\[question\]\] line"):
        handcalc.practice(EXAMPLES / "mean.toml")


@pytest.mark.parametrize("duplex", [False, True])
def test_duplex_applies_to_the_schemes_of_versions(duplex):
    versions = create_versions('x = "2 3 4 5 6"\ny = "41 36 33 25 20"\n', count=2, duplex=duplex)
    with zipfile.ZipFile(io.BytesIO(versions.key.export("word"))) as package:
        assert (b'"oddPage"' in package.read("word/document.xml")) == duplex
