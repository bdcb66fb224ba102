import math
import re
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import handcalc
from handcalc import InputError, Upload
from handcalc.api.examples import FORMULA_SHEET_DIRECTORY
from handcalc.cli import handcalc as command
from handcalc.engine.real import Real
from handcalc.engine.trigonometry import evaluate_trigonometric

MANUAL = Path(__file__).parents[2] / "docs" / "formula-sheets.md"
SIMPLE_INTEREST = re.search(r"```toml\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
PROJECTILE = str(FORMULA_SHEET_DIRECTORY / "projectile.toml")


def build_sheet(formula, names="a b", header="", footer=""):
    inputs = "".join(f"[quantity.{name}]\n" for name in names.split())
    return f'format = 1\ntitle = "Test"\n{header}\n{inputs}[quantity.out]\nformula = "{formula}"\n{footer}'


def compute_value(topic, name, **givens):
    return float(handcalc.solve(topic=topic, given=givens, find=name)[name])


def list_verdicts(report):
    return re.findall(r"[✓✗≈→] (correct|wrong|rounding|carried)", str(report))


def test_rearrangement_is_shown():
    solution = handcalc.solve(topic=SIMPLE_INTEREST, given={"P": 800, "T": 3, "I": 108}, find="rate")
    assert float(solution["rate"]) == 4.5
    assert "Rearrange I = PRT/100" in str(solution)


def test_unknown_in_two_formulas_is_found():
    assert compute_value(SIMPLE_INTEREST, "principal", A=920, R=5, T=3) == 800


def test_both_roots_are_shown_and_accepted():
    givens = {"u": 20, "g": 9.8, "R": 30}
    angle = math.degrees(math.asin(30 * 9.8 / 400)) / 2
    text = str(handcalc.solve(topic=PROJECTILE, given=givens))
    for root in angle, 90 - angle:
        assert f"θ ≈ {root:.4f}°" in text
        assert list_verdicts(handcalc.check(topic=PROJECTILE, given=givens, work=f"θ={root:.2f}")) == [
            "correct"
        ]


@pytest.mark.parametrize("name", ["sin", "cos", "tan", "asin", "acos", "atan"])
@pytest.mark.parametrize("hundredths", [-73, 0, 5, 50, 100])
def test_trigonometry_matches_math(name, hundredths):
    function, number, argument = getattr(math, name), hundredths / 100, Real.from_number(hundredths, 100)
    in_degrees = math.degrees(function(number)) if name[0] == "a" else function(math.radians(number))
    assert float(evaluate_trigonometric(name, False, argument)) == pytest.approx(function(number), rel=1e-13)
    assert float(evaluate_trigonometric(name, True, argument)) == pytest.approx(in_degrees, rel=1e-13)


def test_tangent_of_a_right_angle_is_refused():
    with pytest.raises(InputError, match="no value"):
        compute_value(build_sheet("tan(a)", header='angles = "degrees"'), "out", a=90)


def test_names_do_not_collide_with_python_options_or_case():
    sheet = build_sheet("lambda*alpha + M/m", "lambda alpha M m")
    assert compute_value(sheet, "out", **{"lambda": 2, "alpha": 3, "M": 8, "m": 4}) == 8
    with pytest.raises(InputError, match="alpha"):
        compute_value(sheet, "out", **{"lambda": 2, "M": 8, "m": 4})


def test_column_sums_are_steps_that_can_be_checked():
    options = {"topic": str(FORMULA_SHEET_DIRECTORY / "isotopes.toml"), "x": "35 37", "y": "75 25"}
    assert float(handcalc.solve(**options)["atomic_mass"]) == 35.5
    assert list_verdicts(handcalc.check(**options, work=["Σma=3550", "Ar=35.5"])) == ["correct"] * 2


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (build_sheet("a*c"), "quantity.out.formula uses the unknown name 'c'"),
        (build_sheet("a + out"), "cycle: out → out"),
        (build_sheet("sqrt(a, b)"), "quantity.out.formula .* takes 1 argument, but has 2"),
        (build_sheet("sin(a)"), "unit of angles"),
        (build_sheet("log(a)"), "ln or log10"),
        (build_sheet("sum(a)"), "'sum' takes a column"),
        (build_sheet("__import__(a)"), "unknown function"),
        (build_sheet("a", footer='mistakes = { wrong = "z" }'), "mistakes.*unknown name 'z'"),
        (build_sheet("a", footer="practice = { range = [1, 1e999999] }"), "exponent"),
        (build_sheet("a", footer='[story.one]\ntopic = "other.toml"'), "story.one has no key 'topic'"),
        (build_sheet("a", " ".join(f"q{n}" for n in range(40))), "limit is 40"),
    ],
    ids=range(11),
)
def test_fault_names_key_and_cause(sheet, message):
    with pytest.raises(InputError, match=message):
        handcalc.describe_topic(sheet)


def test_formula_without_rearrangement_is_refused_by_name():
    with pytest.raises(InputError, match=r"quantity.out.formula\) cannot be rearranged for a"):
        compute_value(build_sheet("a + exp(a)"), "a", out=3)


def test_wording_is_text():
    text = "$5 {x} {{7*7}} $a$ **b**"
    sheet = build_sheet("a + b", footer=f'why = "{text}"\ndescription = "{text}"\nmistakes."{text}" = "a*b"')
    options = {"topic": sheet, "given": {"a": 7, "b": 13}}
    for result in handcalc.solve(**options), handcalc.worksheet(**options), handcalc.describe_topic(sheet):
        assert text in " ".join(str(result).split())
    assert "{{7*7}}" in str(handcalc.check(**options, work="out=91"))


def test_pack_is_marked_without_the_sheet_file(tmp_path):
    path = tmp_path / "simple.toml"
    path.write_text(SIMPLE_INTEREST)
    pack = handcalc.practice(2, seed=1, topic=str(path))
    path.unlink()
    first = {name: float(text) for name, text in tomllib.loads(pack.pack_text)["problem"][0]["given"].items()}
    amount = first["principal"] * (1 + first["rate"] * first["years"] / 100)
    answers = Upload(f"sheet,amount\n1,{amount:.2f}\n2,1\n".encode(), "answers.csv")
    report = handcalc.check_class(Upload(pack.pack_text.encode(), "pack.toml"), work=answers)
    assert [bool(student.score) for student in report.students] == [True, False]


def test_problem_file_opens_a_relative_sheet_unless_uploaded(tmp_path):
    (tmp_path / "simple.toml").write_text(SIMPLE_INTEREST)
    problem = tmp_path / "problem.toml"
    problem.write_text('format = 1\ntopic = "simple.toml"\ngiven = "P=800, R=5, T=3"')
    assert float(handcalc.solve(problem)["amount"]) == 920
    with pytest.raises(InputError, match="cannot open"):
        handcalc.solve(Upload(problem.read_bytes(), "problem.toml"))


def test_web_page_takes_an_upload_but_no_path():
    from werkzeug.datastructures import MultiDict

    from handcalc.web import check_view, solve_view, worksheet_view
    from handcalc.web.page import Page
    from handcalc.web.topic_selection import SHEET_FIELD

    upload = Upload(SIMPLE_INTEREST.encode(), "simple.toml")
    page = solve_view.build_page(Page(MultiDict(), {"file": upload}))
    for name, value in {"principal": "800", "rate": "5", "years": "3"}.items():
        page.form[f"given.{name}"] = value
    assert "920" in solve_view.build_page(Page(page.form)).template_values["sheet"]
    assert check_view.build_page(Page(page.form)).error is None
    page = worksheet_view.build_page(Page(MultiDict(), {"topic_file": upload}))
    assert "Simple interest" in page.template_values["sheet"]
    for fields in {"topic": PROJECTILE}, {"topic": "projectile-motion", SHEET_FIELD: PROJECTILE}:
        assert "no topic" in str(worksheet_view.build_page(Page(MultiDict(fields))).error)


@pytest.mark.parametrize("topic", [*handcalc.list_topics(), PROJECTILE])
def test_every_topic_has_a_formula_sheet(topic):
    assert len(handcalc.describe_topic(topic).to_dict()["formulas"]) >= 2


@pytest.mark.parametrize("path", sorted(FORMULA_SHEET_DIRECTORY.glob("*.toml")), ids=lambda path: path.stem)
def test_example_sheet_makes_a_mistake_to_find(path):
    pack = handcalc.practice(1, seed=2, topic=str(path), kind="mistake")
    assert tomllib.loads(pack.pack_text)["problem"][0]["work"]


def test_command_lists_topics_and_prints_a_sheet():
    assert "One mean" in CliRunner().invoke(command, ["topics"]).output
    assert "SE = σ/√n" in CliRunner().invoke(command, ["topics", "mean"]).output


FORMULAS = st.recursive(
    st.sampled_from(["a", "b", "a", "x", "sum(x)", "0", "2", "0.5", "1e99", "pi"]),
    lambda inner: (
        st.builds("({}{}{})".format, inner, st.sampled_from("+-*/^"), inner)
        | st.builds(
            "{}({})".format, st.sampled_from(["sqrt", "ln", "exp", "tan", "acos", "sum", "floor"]), inner
        )
    ),
    max_leaves=5,
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(FORMULAS, st.sampled_from([{"a": 3, "b": -2}, {"out": 4, "b": 2}]))
def test_random_formula_is_solved_or_refused(formula, givens):
    sheet = build_sheet(formula, header='angles = "degrees"\n[input.x]')
    try:
        assert "Test" in str(handcalc.solve(topic=sheet, given=givens, x="1 2 4"))
    except InputError as error:
        assert re.search(r"\b(out|a|find)\b", str(error))


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.integers(0, len(SIMPLE_INTEREST)), st.integers(0, 12), st.text('"${}[]=._\n-0aλ^ ', max_size=4))
def test_mutated_sheet_is_loaded_or_refused(index, length, text):
    sheet = SIMPLE_INTEREST[:index] + text + SIMPLE_INTEREST[index + length :]
    try:
        assert "Formulas" in str(handcalc.describe_topic(sheet))
    except InputError as error:
        assert error.option == "topic"
