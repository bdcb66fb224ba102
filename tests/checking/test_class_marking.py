"""A class is graded correctly, or with a warning. Expected values come from the `statistics` module."""

import csv
import statistics
import tomllib
from functools import cache
from io import BytesIO, StringIO

import openpyxl
import pytest
from click.testing import CliRunner
from scipy import stats
from support import flatten_text

import handcalc
from handcalc.cli import handcalc as command
from handcalc.inputs.model import Upload

NAMES = ("Ana Núñez", "Bo Li", "Cy Young", "Dee Obi", "Eli Roth", "Fay Wu")


@cache
def make_pack(names=NAMES, seed=7, **options):
    return handcalc.practice(seed=seed, roster=names, **options)


def compute_answers(pack, sheet):
    problem = tomllib.loads(pack.pack_text)["problem"][sheet - 1]
    xs, ys = (list(map(float, problem[name].split())) for name in "xy")
    slope, intercept = statistics.linear_regression(xs, ys)
    fit = stats.linregress(xs, ys)
    margin = stats.t.ppf(0.975, len(xs) - 2) * fit.stderr
    values = {
        "slope": slope,
        "intercept": intercept,
        "r": fit.rvalue,
        "r2": fit.rvalue**2,
        "mean_x": statistics.mean(xs),
        "mean_y": statistics.mean(ys),
        "se": fit.stderr,
        "t": slope / fit.stderr,
        "low": slope - margin,
        "high": slope + margin,
        "pred": intercept + slope * float(problem.get("predict", [0])[0]),
    }
    return {name: f"{value:.5f}" for name, value in values.items()} | {"p": fit.pvalue}


def list_answers(pack, sheet, names=("slope", "intercept", "r")):
    return [compute_answers(pack, sheet)[name] for name in names]


def format_csv(rows):
    stream = StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue()


def mark_rows(pack, rows, **options):
    work = Upload(format_csv(rows).encode(), "answers.csv")
    return handcalc.check_class(Upload(pack.pack_text.encode(), "pack.toml"), work=work, **options)


def get_scores(report):
    return [(each.student, each.score) for each in report.students if each.status != "absent"]


def get_slope(pack, sheet):
    return compute_answers(pack, sheet)["slope"]


def test_students_who_share_an_email_are_both_marked():
    pack = make_pack()
    rows = [[NAMES[sheet - 1], "home@example.org", get_slope(pack, sheet)] for sheet in (1, 2)]
    report = mark_rows(pack, [["Name", "Email", "slope"], *rows])
    assert (get_scores(report), report.warnings) == ([(NAMES[0], 1), (NAMES[1], 1)], [])


def test_a_shared_email_without_names_is_told_apart_by_the_sheet():
    pack = make_pack()
    rows = [["home@example.org", sheet, get_slope(pack, sheet)] for sheet in (1, 2)]
    assert get_scores(mark_rows(pack, [["Email", "Sheet", "slope"], *rows])) == [(NAMES[0], 1), (NAMES[1], 1)]


def test_a_reordered_name_with_another_email_does_not_replace_an_exact_match():
    pack = make_pack()
    rows = [["Bo Li", "a@example.org", get_slope(pack, 2)], ["Li Bo", "b@example.org", "99"]]
    assert get_scores(mark_rows(pack, [["Name", "Email", "slope"], *rows])) == [("Bo Li", 1), ("Li Bo", None)]


def test_a_sibling_outside_the_roster_does_not_replace_the_owner_of_the_email():
    pack = make_pack()
    rows = [["Bo Li", "bo.li@example.org", get_slope(pack, 2)], ["Max Li", "bo.li@example.org", "99"]]
    assert get_scores(mark_rows(pack, [["Name", "Email", "slope"], *rows])) == [
        ("Bo Li", 1),
        ("Max Li", None),
    ]


@pytest.mark.parametrize("names", [("Li Wei", "Wei Li"), ("Hùng", "Hưng"), ("रीता दास", "रितु दास")])
@pytest.mark.parametrize("has_roster", [True, False])
def test_similar_names_are_different_students(names, has_roster):
    pack = make_pack(names) if has_roster else make_pack(None, count=2)
    rows = [[name, "" if has_roster else n, get_slope(pack, n)] for n, name in enumerate(names, 1)]
    report = mark_rows(pack, [["Name", "Sheet", "slope"], *rows])
    assert (get_scores(report), report.warnings) == ([(name, 1) for name in names], [])


@pytest.mark.parametrize(
    "name", ["ana nunez", "NÚÑEZ, Ana", "Nunez Ana", "Ana", "Ana María Núñez", "ana.nunez@x.org"]
)
def test_a_unique_loose_name_is_matched(name):
    pack = make_pack()
    assert get_scores(mark_rows(pack, [["Name", "slope"], [name, get_slope(pack, 1)]])) == [(NAMES[0], 1)]


def test_an_ambiguous_name_needs_a_sheet_number():
    pack = make_pack(("Hùng", "Hưng"))
    report = mark_rows(pack, [["Name", "Sheet", "slope"], ["Hung", "", "1"], ["hung", 2, get_slope(pack, 2)]])
    assert get_scores(report) == [("Hung", None), ("Hưng", 1)]
    assert "fits Hùng and Hưng" in report.warnings[0]


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("2027-02-01 09:00", "2027-01-04 10:00"),
        ("2027/01/04 1:00:01 PM GMT+1", "2027/01/04 9:00:01 AM GMT+1"),
        ("46391.5", "46391.25"),
        ("1/10/2027 9:00:00", "1/9/2027 10:00:00"),
        ("01/02/2027 09:00", "31/01/2027 10:00"),
        ("01.02.2027 09:00", "02.01.2027 10:00"),
        ("1 February 2027  9:00 AM", "4 January 2027  10:00 AM"),
    ],
)
@pytest.mark.parametrize(("email", "sheet"), [("other@example.org", 1), ("ana@example.org", 2)])
@pytest.mark.parametrize("has_roster", [True, False])
def test_the_later_timestamp_wins(later, earlier, email, sheet, has_roster):
    pack = make_pack() if has_roster else make_pack(None, count=2)
    rows = [
        [later, "ana@example.org", NAMES[0], 1, get_slope(pack, 1)],
        [earlier, email, NAMES[0], sheet, 99],
    ]
    report = mark_rows(pack, [["Timestamp", "Email", "Name", "Sheet", "slope"], *rows])
    assert get_scores(report) == [(NAMES[0], 1)]
    assert report.students[0].notes == ["Answered more than once: row 2 is marked, in place of row 3."]


def test_timestamps_that_read_two_ways_are_reported():
    rows = [["01/02/2027", "Bo Li", 1], ["02/01/2027", "Bo Li", 2]]
    assert (
        "do not show which is later" in mark_rows(make_pack(), [["Date", "Name", "slope"], *rows]).warnings[1]
    )


def test_a_name_that_disagrees_with_its_sheet_gets_a_note():
    pack = make_pack()
    rows = [["Bo Li", 3, *list_answers(pack, 2)], ["Zed", 4, *list_answers(pack, 4)]]
    first, second = mark_rows(pack, [["Name", "Sheet", "slope", "intercept", "r"], *rows]).students[:2]
    assert (first.sheet, first.score) == (2, 3)
    assert "the row says sheet 3" in first.notes[0]
    assert "gives to Dee Obi" in second.notes[0]


def build_class_rows(pack):
    rows = ([name, *list_answers(pack, sheet)] for sheet, name in enumerate(NAMES, 1))
    return [["Name", "slope", "intercept", "r"], *rows]


@pytest.mark.parametrize("seed", range(8, 14))
def test_the_wrong_pack_is_reported_first(seed):
    other_pack = make_pack(seed=seed)
    report = mark_rows(other_pack, build_class_rows(make_pack()))
    assert report.warnings[0].startswith("This may be the wrong pack")
    overview = flatten_text(report).partition("Feedback for")[0]
    assert overview.index("wrong pack") < overview.index("Students marked")
    assert "Commonest mistakes" not in overview
    first_row = next(csv.DictReader(report.render("csv").splitlines()))
    assert (first_row["pack"], "wrong pack" in first_row["notes"]) == (other_pack.code, True)


def test_a_class_with_one_common_error_is_not_taken_for_the_wrong_pack():
    pack = make_pack()
    rows = [[name, f"{1 / float(get_slope(pack, sheet)):.4f}"] for sheet, name in enumerate(NAMES, 1)]
    assert mark_rows(pack, [["Name", "slope"], *rows]).warnings == []


def test_a_pack_made_again_without_one_name_is_reported():
    report = mark_rows(make_pack(NAMES[:2] + NAMES[3:]), build_class_rows(make_pack()))
    assert "changed roster" in report.warnings[0]


def test_a_typed_pack_code_is_compared():
    pack, other_pack = make_pack(), make_pack(seed=8)
    rows = [["Sheet", "slope"], [f"Sheet 2, pack {pack.code.lower()}", get_slope(pack, 2)]]
    assert (get_scores(mark_rows(pack, rows)), mark_rows(pack, rows).warnings) == ([("Bo Li", 1)], [])
    assert (
        f"its code is {other_pack.code}, and the answers give {pack.code}"
        in mark_rows(other_pack, rows).warnings[0]
    )


def test_a_gradebook_is_refused_as_answers():
    gradebook = mark_rows(make_pack(), build_class_rows(make_pack())).render("csv")
    with pytest.raises(handcalc.InputError, match="is a gradebook"):
        mark_rows(make_pack(), csv.reader(gradebook.splitlines()))


@pytest.mark.parametrize(
    ("kind", "heading", "names"),
    [
        ("line", "What is the slope of the regression line of y on x?", ["slope"]),
        ("line", "a. Find the mean of each variable.", ["mean_x", "mean_y"]),
        ("line", "Find the correlation r and the coefficient of determination r².", ["r", "r2"]),
        (
            "line",
            "Find the slope b₁ and the intercept b₀, and write down the equation.",
            ["slope", "intercept"],
        ),
        ("line", "ŷ =", ["pred"]),
        ("inference", "lower limit", ["low"]),
        ("inference", "i. Upper limit", ["high"]),
        ("inference", "The lower confidence limit of the slope", ["low"]),
        ("inference", "SE(b₁)", ["se"]),
        ("inference", "t", ["t"]),
        (
            "inference",
            "Find a 95% confidence interval for the slope, and say what it means.",
            ["low", "high"],
        ),
        ("line", "Response 1", ["intercept"]),
    ],
)
def test_headings_from_the_sheet(kind, heading, names):
    pack = make_pack(kind=kind)
    rows = [[sheet, "; ".join(list_answers(pack, sheet, names))] for sheet in (1, 2)]
    report = mark_rows(pack, [["Sheet", heading], *rows, [3, "; ".join(["9876.5"] * len(names))]])
    assert [student.outcomes[heading] for student in report.students[:3]] == ["correct", "correct", "wrong"]


def test_a_question_copied_from_one_sheet_marks_all_sheets():
    pack = make_pack()
    questions = pack.to_dict()["problems"][0]["questions"]
    heading = next(each["text"] for each in questions if "interpolation" in each["text"])
    rows = [[sheet, *list_answers(pack, sheet, ["pred"])] for sheet in (1, 2, 3)]
    assert get_scores(mark_rows(pack, [["Sheet", heading], *rows])) == [(name, 1) for name in NAMES[:3]]


@pytest.mark.parametrize(
    "heading", ["First and last name", "User full name", "Your name (first and last)", "Name & Surname"]
)
def test_name_headings(heading):
    pack = make_pack()
    assert get_scores(mark_rows(pack, [[heading, "slope"], ["Bo Li", get_slope(pack, 2)]])) == [("Bo Li", 1)]


def test_a_canvas_export_gives_no_warning():
    pack = make_pack()
    headings = (
        "name,id,sis_id,section,section_id,section_sis_id,submitted,attempt,4711: What is the slope?,1.0"
    )
    row = ["Bo Li", 5, "s5", "A", 1, "x", "2027-01-04 09:00:00 UTC", 1, get_slope(pack, 2), 0, 0, 1, 0]
    report = mark_rows(pack, [[*headings.split(","), "n correct", "n incorrect", "score"], row])
    assert (get_scores(report), report.warnings) == ([("Bo Li", 1)], [])


def test_a_moodle_export_with_shuffled_questions():
    pack = make_pack()
    headings = [
        "Last name",
        "First name",
        "Email address",
        "State",
        "Started on",
        "Completed",
        "Time taken",
        "Grade/10.00",
    ]
    headings += ["Question 1", "Response 1", "Question 2", "Response 2"]
    first, second = compute_answers(pack, 2), compute_answers(pack, 3)
    rows = [
        ["Li", "Bo", *"------", "Find the slope", first["slope"], "Find r", first["r"]],
        ["Young", "Cy", *"------", "Find r", second["r"], "Find the slope", second["slope"]],
        ["Overall average", *[""] * 11],
    ]
    report = mark_rows(pack, [headings, *rows])
    assert (get_scores(report), report.warnings) == ([("Bo Li", 2), ("Cy Young", 2)], [])


def test_a_numbered_column_is_identified_by_its_values_or_reported():
    pack = make_pack()
    rows = [[sheet, get_slope(pack, sheet), "987.6"] for sheet in (1, 2, 3)]
    warnings = mark_rows(pack, [["Sheet", "Response 1", "Response 2"], *rows]).warnings
    assert "“Response 2” is not marked" in warnings[0]
    assert "“Response 1” is marked as the slope" in warnings[1]


def test_a_p_value_range_in_a_cell():
    pack = make_pack(kind="inference", strength="moderate")
    p_value = compute_answers(pack, 1)["p"]
    bounds = [0.0001, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5]
    low, high = max(b for b in bounds if b < p_value), min(b for b in bounds if b > p_value)
    report = mark_rows(pack, [["Sheet", "p"], [1, f"{low} < p < {high}"], [2, "0.8 < p < 0.9"]])
    assert [student.score for student in report.students[:2]] == [1, 0]


def test_a_workbook_sheet_is_chosen_on_the_command_line(tmp_path):
    pack, workbook, stream = make_pack(), openpyxl.Workbook(), BytesIO()
    workbook.active.append(["Notes for the term"])
    for title, slope in ("Week 1", "987.6"), ("Week 2", get_slope(pack, 2)):
        worksheet = workbook.create_sheet(title)
        worksheet.append(["Name", "slope"])
        worksheet.append(["Bo Li" if title == "Week 2" else "Cy Young", slope])
    workbook.save(stream)
    (path := tmp_path / "class.xlsx").write_bytes(stream.getvalue())
    pack.save_pack(tmp_path / "pack.toml")
    for arguments in ["check", str(tmp_path / "pack.toml"), "--work"], ["practice", "--roster"]:
        refusal = CliRunner().invoke(command, [*arguments, str(path)])
        assert "--sheet 'Week 1' or 'Week 2'" in refusal.stderr
        result = CliRunner().invoke(command, [*arguments, str(path), "--sheet", "Week 2"])
        assert (result.exit_code, "Bo Li" in result.stdout) == (0, True)


@pytest.mark.parametrize("method", ["deviations", "sums", "correlation"])
def test_copying_the_faulty_working_earns_nothing_on_any_sheet(method):
    pack = make_pack(kind="mistake", method=method)
    problems = tomllib.loads(pack.pack_text)["problem"]
    rows = [
        [problem["student"], *(problem["work"][name] for name in ("b1", "b0", "pred"))]
        for problem in problems
    ]
    report = mark_rows(pack, [["Name", "b1", "b0", "ŷ"], *rows])
    assert (get_scores(report), report.warnings) == ([(name, 0) for name in NAMES], [])
    assert {mark.verdict for mark in report.students[0].report.marks.values()} == {"wrong"}
    assert "faulty working" in flatten_text(report)


@pytest.mark.parametrize("heading", ["a. Which step has the mistake? Say what went wrong.", "Step"])
def test_the_named_step_is_marked(heading):
    pack = make_pack(kind="mistake")
    steps = [int(part.split(".")[0]) for part in flatten_text(pack.key).split("wrong. Step ")[1:]]
    texts = [
        f"{steps[0]}",
        f"Step {steps[1]}: 3 signs are wrong",
        f"{steps[2] + 1}",
        "2 or 4",
        "the intercept",
    ]
    rows = [[sheet, text, get_slope(pack, sheet)] for sheet, text in enumerate(texts, 1)]
    report = mark_rows(pack, [["Sheet", heading, "slope"], *rows])
    outcomes = [student.outcomes[heading] for student in report.students[:5]]
    assert outcomes == ["correct", "correct", "wrong", "unreadable", "wrong"]
    assert f"The mistake on the sheet is in step {steps[2]}," in flatten_text(report)
