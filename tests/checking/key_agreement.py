"""Compares the marking key with `check` on practice problems of any topic, in both directions.

python tests/checking/key_agreement.py PROBLEM_COUNT SEED [TOPIC…] [-v]
"""

import sys
from collections import defaultdict
from dataclasses import replace
from decimal import Decimal

import handcalc
from handcalc.api.worksheet import list_problems
from handcalc.checking.grader import grade_work
from handcalc.checking.marking_key import MarkingKey
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.calculation import Calculation
from handcalc.engine.real import Real
from handcalc.engine.rounding import Precision
from handcalc.topics.registry import TOPIC_NAMES

WORKING_PRECISIONS = [Precision(2), Precision(3), Precision(4), Precision(figures=4), Precision(figures=5)]
FINAL_PRECISIONS = [Precision(2), Precision(3), Precision(4), Precision(figures=3), Precision(figures=4)]
REGRESSION_NAMES = ["b1", "b0", "r"]
OTHER_METHODS = ["sums", "corrected-sums", "correlation"]
OUTSIDE_DISTANCE = Decimal("0.03")  # of the value, beyond a limit
LISTED_WRONG_ANSWERS = 3


def grade_number(key, entry, number):
    exponent = min(number.as_tuple().exponent, 0)
    submitted = SubmittedValue(entry.name, Real.from_number(number), exponent, f"{number:f}", entry.row)
    return grade_work(key.reference, [submitted]).value_results[submitted.label]


def iter_honest_answers(result, name):
    """The solver's own --round-steps, which shares no code with the key, does the rounded working."""
    rules = {other: [step.rule] for other, step in result.steps.items() if step.rule}
    planner = replace(result.calculation.planner, rules={**result.model.sheet.rules, **rules})
    for precision in FINAL_PRECISIONS:
        yield "the rounded answer", precision.round_for_display(result.steps[name].number)
    for precision in WORKING_PRECISIONS:
        if step := Calculation(planner, result.model.known, precision, round_steps=True).compute_step(name):
            yield "an answer from rounded working", step.display_value
    for method in OTHER_METHODS if result.model.topic.name == "regression" else ():
        planner = replace(result.calculation.planner, method=method)
        for precision in WORKING_PRECISIONS:
            if step := Calculation(planner, result.model.known, precision, True).compute_step(name):
                yield "an answer by another method", step.display_value


def compare_problem(problem):
    """Yield the name of a measure, whether the key met it, and the case."""
    result, key = problem.topic.solve_problem(problem), MarkingKey(problem)
    names = [*problem.topic.generation_hooks.list_answer_names(result), *REGRESSION_NAMES]
    for name in dict.fromkeys(names):
        if name not in result.steps or not isinstance(result.steps[name].value, Real):
            continue
        entry = key.build_entry(name)
        for measure, number in dict.fromkeys(iter_honest_answers(result, name)):
            if not grade_number(key, entry, number).is_incorrect:
                yield (
                    f"{measure}, if check accepts it, is accepted",
                    entry.accepts_number(number),
                    (number, entry),
                )
        limits = {limit for accepted in entry.ranges for limit in (accepted.first, accepted.last)}
        for number in sorted({*limits, *entry.single_values}):
            is_accepted = not grade_number(key, entry, number).is_incorrect
            yield "a limit or single value is accepted by check", is_accepted, (number, entry)
        own_range = entry.ranges[0]
        width = max(own_range.high - own_range.value, own_range.value - own_range.low)
        yield "a range stays within 1% of the answer", width <= abs(own_range.value) / 100, (entry,)
        if own_range.half_unit:
            middle = ((own_range.first + own_range.last) / 2).quantize((2 * own_range.half_unit).normalize())
            is_accepted = not grade_number(key, entry, middle).is_incorrect
            yield "the middle of a range is accepted by check", is_accepted, (middle, entry)
        distance = abs(own_range.value) * OUTSIDE_DISTANCE
        for value in (own_range.low - distance, own_range.high + distance):
            number = Precision(figures=4).round_for_display(Real.from_number(value))
            if not entry.accepts_number(number):
                yield (
                    "a value 3% outside is wrong",
                    grade_number(key, entry, number).is_incorrect,
                    (number, entry),
                )
        for cause, wrong_range in entry.wrong_answers[:LISTED_WRONG_ANSWERS]:
            graded = grade_number(key, entry, wrong_range.value)
            case = (wrong_range.value, cause.id, graded.error_ids, entry)
            yield "a wrong answer is wrong", graded.is_incorrect, case
            yield "and check names its cause", cause.id in graded.error_ids, case


def run_comparison(topic_names, problem_count, seed, verbose=False, **options):
    outcomes = defaultdict(list)
    for topic in topic_names:
        for problem in list_problems(
            handcalc.practice(topic=topic, count=problem_count, seed=seed, **options)
        ):
            for measure, is_met, (*case, entry) in compare_problem(problem):
                outcomes[measure].append(is_met)
                if verbose and not is_met:
                    limits = [f"{accepted.first}..{accepted.last}" for accepted in entry.ranges]
                    print(f"  failed: {measure}: {topic} {entry.name} = {entry.shown} {limits}:", *case)
    return outcomes


if __name__ == "__main__":
    count_text, seed_text, *topic_names = (argument for argument in sys.argv[1:] if argument != "-v")
    outcomes = run_comparison(topic_names or TOPIC_NAMES, int(count_text), int(seed_text), "-v" in sys.argv)
    for measure, results in outcomes.items():
        print(f"{sum(results)}/{len(results)} {measure}")
