"""Measures the checker on any topic, with simulated students who solve its practice problems.

    python tests/topics/simulation.py PROBLEM_COUNT SEED [TOPIC…] [-v]

The students follow the topic's own rules, so this measures the marking and not the formulas.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from random import Random

import handcalc
from handcalc.api.check import check_problem
from handcalc.api.worksheet import list_problems
from handcalc.engine.calculation import Calculation
from handcalc.engine.columns import Column
from handcalc.engine.real import Real
from handcalc.engine.rounding import Precision
from handcalc.engine.rules import Rule
from handcalc.topics.registry import TOPIC_NAMES

HABITS = [Precision(figures=3), Precision(figures=4), Precision(decimals=3), Precision(decimals=4)]
ANSWER_PRECISION, WORKING_PRECISION = Precision(figures=3), Precision(figures=5)
MIN_ERROR, MAX_ERROR = 0.03, 0.30


def simulate_work(result, precision, round_steps, replaced_rule=None):
    """Return the value of each printed step, or None if one is undefined."""
    rules = {name: [step.rule] for name, step in result.steps.items() if step.rule}
    if replaced_rule:
        rules[replaced_rule.name] = [replaced_rule]
    planner = replace(result.calculation.planner, rules={**result.model.sheet.rules, **rules})
    calculation = Calculation(planner, result.model.known, precision, round_steps)
    steps = {name: calculation.compute_step(name) for name in rules}
    if not all(steps.values()):
        return None
    work = {}
    for name, step in steps.items():
        if isinstance(step.value, Real):
            work[name] = f"{step.display_value:f}"
        elif isinstance(step.value, Column):
            work[name] = [f"{cell:f}" for cell in step.round_cells_for_display()]
    return work


def is_off(text, step):
    return abs(float(text) - float(step.number)) > MIN_ERROR * abs(float(step.number))


def sample_wrong_text(step, rng):
    factor = 1 + rng.choice((-1, 1)) * rng.uniform(MIN_ERROR, MAX_ERROR)
    value = step.number * Real.from_number(round(factor * 10**6), 10**6)
    return (
        f"{value.round_to_exponent(0) if step.is_unrounded else ANSWER_PRECISION.round_for_display(value):f}"
    )


def simulate_problem(problem, rng):
    """Yield the name of a measure, whether the checker met it, and the work."""
    context = problem.topic.create_solved_context(problem)
    result = context.result
    steps = {name: step for name, step in result.steps.items() if step.rule and isinstance(step.value, Real)}
    answer_names = [
        name for name in problem.topic.generation_hooks.list_answer_names(result) if name in steps
    ]

    if work := simulate_work(result, rng.choice(HABITS), round_steps=True):
        yield "right work, every step written, accepted", not check_problem(problem, work).first_wrong, work
    if work := simulate_work(result, Precision(figures=4), round_steps=True):
        work = {
            name: f"{float(work[name]):.3g}" if "." in work[name] else work[name] for name in answer_names
        }
        yield "right answers alone accepted", not check_problem(problem, work).first_wrong, work

    name = rng.choice(answer_names)
    if is_off(text := sample_wrong_text(steps[name], rng), steps[name]):
        mark = check_problem(problem, {name: text}).marks[name]
        yield "an answer 3% to 30% off refused", mark.verdict == "wrong", {name: text}
        yield "and given no cause", not mark.mistakes, {name: text}

    step = rng.choice(list(steps.values()))
    if is_off(text := sample_wrong_text(step, rng), step):
        rule = Rule(step.name, text, step.rule.section)
        if work := simulate_work(result, WORKING_PRECISION, False, rule):
            wrong_names = [
                name for name, mark in check_problem(problem, work).marks.items() if mark.verdict == "wrong"
            ]
            yield (
                "a slip located, and followed through",
                wrong_names == [step.name],
                (step.name, wrong_names, work),
            )

    variants = [(step, v) for step in steps.values() for v in step.rule.error_variants if not v.is_convention]
    if variants:
        step, variant = rng.choice(variants)
        work = simulate_work(
            result, WORKING_PRECISION, False, Rule(step.name, variant.source, step.rule.section)
        )
        if work and is_off(work[step.name], step):
            mark = check_problem(problem, work).marks[step.name]
            yield "a wrong formula named", variant.id in mark.mistakes, (step.name, variant.id, mark, work)


def run_simulation(topic_name, problem_count, seed, verbose=False):
    """Return the outcomes of each measure."""
    rng, outcomes = Random(seed), defaultdict(list)
    for problem in list_problems(handcalc.practice(topic=topic_name, count=problem_count, seed=seed)):
        for measure, is_met, work in simulate_problem(problem, rng):
            outcomes[measure].append(is_met)
            if verbose and not is_met:
                print(f"  failed: {measure}: {work}")
    return outcomes


if __name__ == "__main__":
    count_text, seed_text, *topic_names = (argument for argument in sys.argv[1:] if argument != "-v")
    for topic in topic_names or TOPIC_NAMES:
        print(topic)
        for measure, results in run_simulation(
            topic, int(count_text), int(seed_text), "-v" in sys.argv
        ).items():
            print(f"  {sum(results)}/{len(results)} {measure}")
