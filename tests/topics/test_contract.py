"""What every registered topic must satisfy.

A topic's problems are its `example`, its worked examples, and the `[[problem]]` tables of problems/NAME.toml.
"""

import tomllib
from collections import defaultdict
from functools import cache
from importlib.resources import files
from pathlib import Path

import pytest
from support import list_irreproducible_steps

import handcalc
from handcalc.api.check import check_problem
from handcalc.api.problems import get_topic, load_problem
from handcalc.api.solution import Solution
from handcalc.api.worksheet import get_handouts, list_problems
from handcalc.core.name_resolution import split_index
from handcalc.engine.columns import Column
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.formula import list_operands
from handcalc.engine.real import Real, UndefinedError
from handcalc.topics.registry import DEFAULT_TOPIC, TOPIC_NAMES

pytestmark = pytest.mark.parametrize("topic_name", TOPIC_NAMES)


@cache
def load_problems(topic_name):
    path = Path(__file__).with_name("problems") / f"{topic_name}.toml"
    extra_options = tomllib.loads(path.read_text("utf-8"))["problem"] if path.exists() else []
    problems = [
        load_problem(None, {"topic": topic_name, **options})
        for options in (get_topic(topic_name).example, *extra_options)
    ]
    return problems + [load_problem(example, {}) for example in list_worked_examples(topic_name)]


def list_worked_examples(topic_name):
    paths = sorted(Path(str(files("handcalc.worked_examples"))).glob("*.toml"))
    return [
        path
        for path in paths
        if tomllib.loads(path.read_text("utf-8")).get("topic", DEFAULT_TOPIC) == topic_name
    ]


@cache
def list_usable_rules(topic_name):
    """Return each rule whose inputs have values, with its problem and those values."""
    usable_rules = []
    for problem in load_problems(topic_name):
        calculation = problem.topic.solve_problem(problem).calculation.copy()
        if calculation.round_steps or problem.options.get("tables"):
            continue
        for name, rules in problem.topic.build_model(problem).sheet.rules.items():
            for rule in rules:
                if all(map(calculation.compute_step, (name, *rule.inputs))):
                    usable_rules.append((problem, rule, calculation))
    return usable_rules


def to_floats(value):
    return [float(cell) for cell in value] if isinstance(value, Column) else [float(value)]


def is_computed_number(step):
    return step.rule is not None and isinstance(step.value, Real)


def test_rules_of_a_quantity_agree(topic_name):
    comparison_count = 0
    for problem, rule, calculation in list_usable_rules(topic_name):
        expected = calculation.values[rule.name]
        # Typed figures are rounded, so they need not satisfy every identity.
        if problem.options.get("given") or not isinstance(expected, Real | Column):
            continue
        try:
            _, value, other_roots = rule.evaluate(calculation.values)
        except UndefinedError:
            continue
        candidates = [to_floats(candidate) for candidate in (value, *other_roots)]
        assert pytest.approx(to_floats(expected), rel=1e-10, abs=1e-12) in candidates, rule
        comparison_count += 1
    assert comparison_count or all(problem.options.get("given") for problem in load_problems(topic_name))


def test_each_error_variant_differs_and_is_diagnosed(topic_name):
    diagnoses = defaultdict(list)
    for problem, rule, calculation in list_usable_rules(topic_name):
        expected = calculation.values[rule.name]
        if not calculation.steps[rule.name].rule or not isinstance(expected, Real | Column):
            continue
        for variant in rule.error_variants:
            outcomes = diagnoses[rule.name, variant.id, variant.source]
            has_operands = all(calculation.compute_step(name.name) for name in list_operands(variant.formula))
            if "diagnosed" in outcomes or not has_operands:
                continue
            value = evaluate_or_none(variant.formula, calculation.values)
            if value is None or to_floats(value) == pytest.approx(to_floats(expected), rel=1e-4):
                outcomes.append("equal or undefined")
                continue
            texts = [f"{number:#.8g}" for number in to_floats(value)]
            input_steps = (calculation.steps[name] for name in rule.inputs)
            work = {
                step.name: f"{float(step.value):#.8g}" for step in input_steps if is_computed_number(step)
            }
            work[rule.name] = texts if len(texts) > 1 else texts[0]
            marks = check_problem(problem, work).marks.values()
            names = {name for mark in marks for name in (*mark.mistakes, mark.convention) if name}
            # Two conventions can have the same effect, and then either name is right.
            is_diagnosed = variant.id in names or (
                variant.is_convention and any(mark.convention for mark in marks)
            )
            outcomes.append("diagnosed" if is_diagnosed else names)
    assert diagnoses
    failures = [
        f"{key}: {outcomes[:3]}" for key, outcomes in diagnoses.items() if "diagnosed" not in outcomes
    ]
    assert not failures, "\n".join(failures)


def test_each_result_has_a_symbol_and_wording(topic_name):
    for problem in load_problems(topic_name):
        context = problem.topic.create_solved_context(problem)
        for name, step in context.steps.items():
            spec = context.model.sheet.get_quantity(name)
            assert spec.symbol or name in context.model.sheet.rules, name
            if spec.role == "result" and is_computed_number(step):
                assert any(isinstance(part, str) for part in context.describe_quantity(name)), name


def test_each_printed_line_reproduces_its_result(topic_name):
    for problem in load_problems(topic_name):
        assert list_irreproducible_steps(Solution(problem)) == []


def test_topic_has_a_worked_example(topic_name):
    assert list_worked_examples(topic_name)


def test_each_practice_key_is_marked_correct(topic_name):
    for problem in list_problems(handcalc.practice(topic=topic_name, count=6, seed=1)):
        work = {
            quantity.name: quantity.shown
            for quantity in Solution(problem).steps
            if quantity.formula is not None
        }
        report = check_problem(problem, work)
        assert len(report.marks) == len(work) and not report.not_checked
        assert {name: mark.verdict for name, mark in report.marks.items() if mark.verdict != "correct"} == {}


@pytest.mark.parametrize("guidance", ["guided", "table", "questions"])
def test_worksheet_and_key_are_printed(topic_name, guidance):
    sheet = handcalc.worksheet(topic=topic_name, guidance=guidance, **get_topic(topic_name).example)
    assert "Name" in sheet.render("html")
    assert len(sheet.key.render("text")) > len(get_topic(topic_name).title)


def test_find_the_mistake_has_one_wrong_step(topic_name):
    sheets = handcalc.practice(topic=topic_name, kind="mistake", count=2, seed=1)
    for problem, handout in zip(list_problems(sheets), get_handouts(sheets), strict=True):
        marks = check_problem(problem, dict(handout.work)).marks
        wrong_marks = [mark for mark in marks.values() if mark.verdict == "wrong"]
        assert len({split_index(mark.name)[0] for mark in wrong_marks}) == 1 and wrong_marks[0].mistakes
