"""Moodle and Canvas quizzes, read back and graded."""

import base64
import re
import shutil
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import lxml.etree
import pytest
from render.quiz_readers import parse_gaps, read_canvas, read_moodle, to_visible_text
from scipy import stats

import handcalc
from handcalc.api.worksheet import list_problems
from handcalc.checking.grader import grade_work
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.real import Real
from handcalc.errors import InputError
from handcalc.topics.registry import TOPIC_NAMES

EXAMPLE_DIRECTORY = Path(__file__).parents[2] / "worked_examples"
X, Y = [1, 2, 3, 4, 5, 6, 7, 8], [6, 9, 11, 13, 15, 18, 20, 22]
FIT = stats.linregress(X, Y)
DATA = f"[[question]]\nx = {X}\ny = {Y}\n"
LINE = DATA + '[[question.part]]\nfind = "line"\nmarks = 5\n[[question.part]]\nexplain = "b1"\nmarks = 2\n'
TEST = (
    '[[question]]\ntopic = "mean"\nx = "498 502 495 497 494 499"\nnull = {null}\nfind = "test"\nmarks = 4\n'
)
SINGLE_ANSWER = (
    '[[question]]\ntopic = "binomial"\ngiven = { n = 12, p = 0.25 }\nevent = "X >= 2"\nmarks = 2\n'
)
SPECIAL_TEXT = r"R&D <b> {1:SA:=a~b#c} {#1} \(x\) `y` @@PLUGINFILE@@ ]]> a/b"


@pytest.fixture
def write_paper(tmp_path):
    def write_file(source):
        path = tmp_path / "paper.toml"
        path.write_text(source, encoding="utf-8")
        return path

    return write_file


def test_moodle_grades_the_slope_and_names_a_slip(write_paper):
    cloze, essay = read_moodle(handcalc.worksheet(write_paper(LINE)))
    slope, intercept = cloze.gaps
    for decimals in 2, 4, 10:
        assert slope.find_match(f"{FIT.slope:.{decimals}f}").is_correct
        assert intercept.find_match(f"{FIT.intercept:.{decimals}f}").is_correct
    assert intercept.find_match("4.08").is_correct  # 14.25 - 2.26 * 4.5
    assert not slope.find_match("2.35").is_correct
    inverted = slope.find_match(f"{1 / FIT.slope:.4f}")
    assert not inverted.is_correct and "upside down" in inverted.feedback
    assert slope.alternatives[0].value_and_tolerance[0] == Decimal("2.2619")  # shown as the right answer
    assert (slope.weight, intercept.weight, cloze.marks, essay.marks) == (2, 3, 5, 2)
    assert "2.2619" in cloze.element.findtext("generalfeedback/text")


def test_essay_is_outside_the_random_draw_and_has_each_model_answer(write_paper):
    *versions, essay = read_moodle(handcalc.practice(write_paper(LINE), count=3, seed=1))
    assert [version.kind for version in versions] == ["cloze"] * 3
    assert len({version.category for version in versions}) == 1
    assert len({version.markup for version in versions}) == 3
    assert essay.kind == "essay" and not essay.category.startswith(f"{versions[0].category}/")
    assert essay.category != versions[0].category and "<table" not in essay.markup
    model_answers = re.split(r"Version \d", essay.element.findtext("graderinfo/text"))[1:]
    for number, (version, model_answer) in enumerate(zip(versions, model_answers, strict=True), 1):
        assert f"Version {number}" in version.markup
        assert str(version.gaps[0].alternatives[0].value_and_tolerance[0]) in model_answer


@pytest.mark.parametrize("null", [497, 502])
def test_decision_is_a_choice_worth_one_mark(write_paper, null):
    paper = handcalc.worksheet(write_paper(TEST.format(null=null)))
    is_rejected = stats.ttest_1samp([498, 502, 495, 497, 494, 499], null).pvalue < 0.05
    expected = "reject H₀" if is_rejected else "do not reject H₀"
    (cloze,) = read_moodle(paper)
    assert [gap.weight for gap in cloze.gaps] == [1, 2, 1]
    assert [each.answer for each in cloze.gaps[2].alternatives if each.is_correct] == [expected]
    _, [(_, items)] = read_canvas(paper)
    choice_id = items[2].element.findtext(".//{*}varequal")
    assert (
        items[2].element.findtext(f".//{{*}}response_label[@ident='{choice_id}']//{{*}}mattext") == expected
    )


def test_table_has_a_gap_in_each_cell(write_paper):
    paper = handcalc.worksheet(write_paper(DATA + 'find = "residual"\nmarks = 3\n'))
    (cloze,) = read_moodle(paper)
    _, [(_, items)] = read_canvas(paper)
    for x, y, gap, item in zip(X, Y, cloze.gaps, items, strict=True):
        residual = f"{y - FIT.intercept - FIT.slope * x:.4f}"
        assert gap.find_match(residual).is_correct and item.accepts_number(residual)
    assert sum(item.points for item in items) == 3
    assert sorted(gap.weight for gap in cloze.gaps) == [1] * 7 + [2]  # in thirds of a mark
    assert {item.points for item in items} == {Decimal("0.37"), Decimal("0.38")}


def test_matrix_has_a_gap_for_each_element():
    cloze = read_moodle(handcalc.worksheet(x=X, y=Y, method="matrix"))[0]
    gaps = parse_gaps(re.findall(r"<table.*?</table>", cloze.markup, re.DOTALL)[-1])
    for gap, adjugate in zip(gaps, [204, -36, -36, 8], strict=True):
        expected = adjugate / (8 * 204 - 36 * 36)  # the inverse of X′X
        assert gap.find_match(expected).is_correct and not gap.find_match(expected * 1.02).is_correct


@pytest.mark.parametrize(("name", "factor"), [("end_of_term_test", 3), ("regression_homework", 1)])
def test_both_systems_keep_the_marks_of_a_paper(name, factor):
    paper = handcalc.worksheet(EXAMPLE_DIRECTORY / "papers" / f"{name}.toml")
    questions = read_moodle(paper)
    assert sum(question.marks for question in questions) == paper.marks * factor
    for question in questions:
        assert question.kind != "cloze" or sum(gap.weight for gap in question.gaps) == question.marks
        for field in question.element.iterfind("*[@format='html']"):
            files = {file.get("name"): base64.b64decode(file.text) for file in field.iter("file")}
            assert set(re.findall(r'@@PLUGINFILE@@/([^"]+)', field.findtext("text"))) == set(files)
            assert all(lxml.etree.fromstring(svg).tag.endswith("}svg") for svg in files.values())
    archive, [(assessment, items)] = read_canvas(paper)
    assert sum(item.points for item in items) == paper.marks
    paths = re.findall(r'%24IMS-CC-FILEBASE%24/([^"]+)', "".join(assessment.itertext()))
    assert paths and all(archive.read(path).startswith(b"\x89PNG") for path in paths)


@pytest.mark.parametrize(
    ("source", "marks"),
    [('[[question]]\nstory = "Define a sample."\nanswer = "A subset."\nmarks = 2\n', 2),
     (DATA + 'find = "b1"\nmarks = 0\n', 0),
     (DATA + 'text = "Show that the slope is {b1}."\nfind = "b1"\nmarks = 3\n', 3)],
)  # fmt: skip
def test_question_without_automatic_marks_is_an_essay(write_paper, source, marks):
    (question,) = read_moodle(handcalc.worksheet(write_paper(source)))
    assert (question.kind, question.marks, question.gaps) == ("essay", marks, [])


def test_written_marks_beside_values_are_an_essay(write_paper):
    questions = read_moodle(handcalc.worksheet(write_paper(DATA + 'find = "r"\nmarks = 3\nwritten = 1\n')))
    assert [(question.kind, question.marks) for question in questions] == [("cloze", 2), ("essay", 1)]


def test_canvas_lists_slips_as_feedback_and_never_as_answers(write_paper):
    _, [(_, (slope, _, essay))] = read_canvas(handcalc.worksheet(write_paper(LINE)))
    assert slope.accepts_number(FIT.slope) and slope.accepts_number("2.26")
    assert not slope.accepts_number(1 / FIT.slope)
    assert re.search(r"0\.442\..*upside down", to_visible_text(slope.feedback["general_incorrect_fb"]))
    assert "2.2619" in slope.feedback["general_fb"] and essay.kind == "essay_question"


def test_canvas_accepts_a_small_answer_after_its_own_rounding():
    sheet = handcalc.worksheet(topic="binomial", given={"n": 12, "p": 0.25}, event="X >= 9", find="prob")
    _, [(_, items)] = read_canvas(sheet)
    assert items[-1].accepts_number(stats.binom.sf(8, 12, 0.25))


def test_canvas_draws_single_answers_from_a_group(write_paper):
    _, [(assessment, items)] = read_canvas(handcalc.practice(write_paper(SINGLE_ANSWER), count=3, seed=1))
    assert len(items) == 3 and assessment.findtext(".//{*}selection_number") == "1"
    assert assessment.findtext(".//{*}points_per_item") == "2"


def test_canvas_keeps_the_parts_of_a_version_in_one_quiz(write_paper):
    versions = handcalc.practice(write_paper(LINE), roster=["Ana", "Bo"], seed=1)
    _, quizzes = read_canvas(versions)
    tables = [
        {re.search(r"<table.*</table>", item.markup, re.DOTALL)[0] for item in items} for _, items in quizzes
    ]
    assert list(map(len, tables)) == [1, 1] and tables[0] != tables[1]
    assert [assessment.get("title")[-5:].strip() for assessment, _ in quizzes] == ["(Ana)", "(Bo)"]
    assert all(assessment.find(".//{*}selection") is None for assessment, _ in quizzes)
    identifiers = [item.element.get("ident") for _, items in quizzes for item in items]
    assert len(set(identifiers)) == len(identifiers)


def test_users_text_stays_text(tmp_path):
    (tmp_path / "wording").mkdir()
    (tmp_path / "wording" / "quiz.toml").write_text("slip.feedback = '~ } # < &amp; \\'")
    story = f"{SPECIAL_TEXT} $$5$$"
    sheet = handcalc.worksheet(
        x=X, y=Y, find="mean_x", title="/a/b <i>/", story=story, x_name=SPECIAL_TEXT, templates=tmp_path
    )
    (cloze,) = read_moodle(sheet)
    _, [(_, items)] = read_canvas(sheet)
    assert [gap.kind for gap in cloze.gaps] == ["NUMERICAL"] * len(items)
    assert cloze.gaps[-1].alternatives[-1].feedback == "~ } # < &amp; \\"
    assert cloze.category == "$course$/top/ //a//b &lt;i&gt;// /Question 1"
    for markup in cloze.markup, items[0].markup:
        assert story in to_visible_text(markup)
        assert not re.search(r"\{#|@@|\$\$|<b>|\\\(x\\\) `|`y`", markup)


def test_find_the_mistake_asks_for_the_step():
    pack = handcalc.practice(1, seed=3, kind="mistake")
    (cloze,) = read_moodle(pack)
    (answer,) = [each.answer for each in cloze.gaps[0].alternatives if each.is_correct]
    assert answer.lower() in pack.key.render("text").lower() and len(cloze.gaps) > 1


def get_check_verdict(reference, label, number):
    name, row = re.fullmatch(r"(.+?)(?:\[(\d+)\])?", label).groups()
    name, row = (label, None) if label in reference.names else (name, row and int(row))
    exponent = min(number.as_tuple().exponent, 0)
    submitted = SubmittedValue(name, Real.from_number(number), exponent, f"{number:f}", row)
    return grade_work(reference, [submitted]).value_results[submitted.label].verdict


@pytest.mark.parametrize("topic", TOPIC_NAMES)
def test_exported_tolerances_agree_with_check(topic):
    pack = handcalc.practice(1, seed=5, topic=topic)
    reference, cloze = ReferenceSolution(*list_problems(pack)), read_moodle(pack)[0]
    labels = [gap.name for part in pack._quiz.questions[0].versions[0].parts for gap in part.gaps]
    numeric_gaps = [pair for pair in zip(labels, cloze.gaps, strict=True) if pair[1].kind == "NUMERICAL"]
    assert numeric_gaps
    for label, gap in numeric_gaps:
        shown = gap.alternatives[0].value_and_tolerance[0]
        assert gap.find_match(shown).is_correct and get_check_verdict(reference, label, shown) == "correct", (
            label
        )
        rounded = Decimal(f"{shown:.3g}")
        if get_check_verdict(reference, label, rounded) != "wrong":
            assert gap.find_match(rounded).is_correct, label
        for slip in [each for each in gap.alternatives if not each.is_correct][:3]:
            value = slip.value_and_tolerance[0]
            assert slip.feedback and not gap.find_match(value).is_correct, (label, slip)
            # `check` excuses a slip that very early rounding also explains.
            assert get_check_verdict(reference, label, value) != "correct", (label, slip)


def test_only_questions_are_quizzes(tmp_path, write_paper):
    results = [
        handcalc.solve(x=X, y=Y),
        handcalc.worksheet(x=X, y=Y).key,
        handcalc.check(x=X, y=Y, work="b1 = 2"),
        handcalc.worksheet(write_paper(LINE)).key,
    ]
    for result in results:
        for name, label in ("quiz.xml", "Moodle quiz"), ("quiz.zip", "Canvas quiz"):
            with pytest.raises(InputError, match=f"{label} output is only for the questions"):
                result.save(tmp_path / name)


def test_moodle_command_imports_no_heavy_library(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "handcalc", "practice", "--count=2", "--seed=1"]
    process = subprocess.run(
        [*command, "-o", tmp_path / "quiz.xml"], capture_output=True, text=True, check=True
    )
    assert not re.search(r"\| +(weasyprint|sympy|resvg_py|docx)$", process.stderr, re.MULTILINE)
    assert (tmp_path / "quiz.xml").read_text("utf-8").count('type="cloze"') == 2


@pytest.mark.skipif(not shutil.which("pandoc"), reason="qti2latex needs pandoc, which is not installed")
def test_qti2latex_reads_the_package(tmp_path, write_paper):
    pytest.importorskip("qti2latex")
    handcalc.worksheet(write_paper(TEST.format(null=502).replace("marks = 4", "marks = 3"))).save(
        tmp_path / "quiz.zip"
    )
    subprocess.run(
        [sys.executable, "-m", "qti2latex", "quiz.zip", "-o", "quiz.tex"], cwd=tmp_path, check=True
    )
    latex = (tmp_path / "quiz.tex").read_text("utf-8")
    assert latex.count(r"\question[1]") == 3 and "498" in latex and "do not reject" in latex
