"""Grades simulated students, and counts how often each verdict is the expected one.

python tests/checking/simulation.py [PROBLEMS [SEED]] [small | practice] [--honest] [-v]

--honest grades only the fully written honest solutions, which is much quicker. -v prints each miss.
"""

import random
import sys
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from checking import students
from checking.students import EXACT, Digits, RoundingHabit, Student

from handcalc import check, practice

EXERCISES = [
    *[students.solve_line] * 4,
    *(students.solve_residuals, students.solve_inference, students.solve_inference, students.solve_curve),
    *(students.solve_origin, students.solve_two_predictors, students.solve_summary_figures),
]
ANSWERS = (
    "b0",
    "b1",
    "b2",
    "r",
    "r2",
    "pred",
    "curve_a",
    "curve_b",
    "sse",
    "s",
    "se_b1",
    "b1_high",
    "pi_high",
)
WRONG_METHODS = ("r-for-r2", "mixed-divisors", "wrong-df", "end-points")
MEASURES = {
    "honest-all": "Honest work, every step written: no false alarm",
    "honest-half": "Honest work, half of the steps: accepted, or named `rounded-too-early`",
    "honest-lone": "Honest lone answers: accepted, or over 2% off and named `rounded-too-early`",
    "lone-too-early": "… of which named `rounded-too-early`",
    "off-lone": "Answers 4% to 30% off, alone: wrong, or carried from a step that is",
    "off-half": "… with half of the steps",
    "off-all": "… with all the steps",
    "wrong-method": "Lone answers by a wrong method: marked wrong",
    "located": "Slips beyond rounding, located at their step",
    "one-step": "… and no other step marked wrong",
    "formula-named": "Wrong formulas named, at 3 figures or more",
    "digits-named": "Digit slips named, at 5 figures or more",
    "random-no-cause": "Random wrong numbers given no slip as their cause",
    "second-located": "A second slip, 5% to 50% off, in a later step: located too",
    "answers-located": "Slips in an answer written with no working, located",
}
CALCULATION_ERRORS = (ArithmeticError, ValueError)


@dataclass
class Problem:
    exercise: object
    method: object
    x: list
    x2: list
    y: list
    prediction_x: Fraction
    model: str
    shortcut: bool

    @property
    def sums(self):
        x, y = self.x, self.y
        products = {"xx": (x, x), "yy": (y, y), "xy": (x, y)}
        sums = {f"sum_{name}": sum(map(Fraction.__mul__, *pair)) for name, pair in products.items()}
        return {"n": Fraction(len(x)), "sum_x": sum(x), "sum_y": sum(y), **sums}

    def build_options(self):
        """The options do not include the method."""
        if self.exercise is students.solve_summary_figures:
            return {"given": self.sums, "predict": self.prediction_x}
        if self.exercise is students.solve_two_predictors:
            return {"x": [self.x, self.x2], "y": self.y}
        extra = {students.solve_curve: {"model": self.model}, students.solve_origin: {"no_intercept": True}}
        return {"x": self.x, "y": self.y, "predict": self.prediction_x, **extra.get(self.exercise, {})}

    def solve_as_student(self, habit, error=(None, None)):
        student = Student(habit, error)
        self.exercise(student, self)
        return student


def sample_practice_problem(rng):
    """The data of a practice sheet; the students still work it by their own formulas."""
    data = practice(seed=rng.getrandbits(30)).to_dict()["problems"][0]["data"]
    x, y = ([Fraction(cell) for cell in data[name]] for name in "xy")
    exercise = rng.choice([students.solve_line, students.solve_residuals, students.solve_inference])
    prediction_x = (min(x) + max(x)) / 2
    return Problem(
        exercise, rng.choice(students.METHODS), x, [], y, prediction_x, "linear", rng.random() < 0.5
    )


def sample_random_problem(rng, row_counts=(5, 10)):
    n, (unit, limit) = rng.randint(*row_counts), rng.choice([(1, 15), (1, 90), (10, 120), (100, 600)])
    x, x2 = ([Fraction(value, unit) for value in rng.sample(range(1, limit), n)] for _ in range(2))
    size, y_unit = rng.choice([(12, 10), (60, 1), (60, 10), (400, 1), (5, 100)])
    direction, noise = rng.choice([1, 1, -1]), rng.uniform(0.05, 0.3)
    shape = [
        max(0.1, 1.3 + direction * (float(value) * unit / limit - 0.5) + rng.gauss(0, noise)) for value in x
    ]
    y = [Fraction(round(size * y_unit * value), y_unit) for value in shape]
    prediction_x = Fraction(rng.randrange(2, limit), unit)
    model = rng.choice(["exponential", "power", "logarithmic"])
    return Problem(
        rng.choice(EXERCISES), rng.choice(students.METHODS), x, x2, y, prediction_x, model, rng.random() < 0.5
    )


POPULATIONS = {
    "usual": sample_random_problem,
    "small": lambda rng: sample_random_problem(rng, (3, 7)),
    "practice": sample_practice_problem,
}


def sample_habit(rng):
    truncates = rng.random() < 0.2

    def sample_digits():
        if rng.random() < 0.6:
            return Digits(rng.randint(1, 4), False, truncates)
        return Digits(rng.randint(2, 5), True, truncates)

    digits, scope = sample_digits(), rng.choice(["end", "cells", "steps", "both"])
    end = Digits(
        *rng.choice([(2, False), (3, False), (4, False), (3, True), (4, True), (6, True)]), truncates
    )
    if truncates and digits.figures:  # cutting to two figures turns 19 into 10 and 489 into 480
        digits = Digits(max(digits.count, 3), True, True)
    coefficient_names = rng.choice([(), (), students.SLOPES, students.LINE])
    cells, steps = (digits if scope in (name, "both") else None for name in ("cells", "steps"))
    return RoundingHabit(
        end, cells, steps, sample_digits(), coefficient_names, rounds_totals=bool(cells) or rng.random() < 0.5
    )


def sample_digit_error(rng):
    kind, error_seed = rng.choice(["swap", "drop", "double", "miscopy", "sign", "point"]), rng.getrandbits(32)

    def apply_error(number):
        error_rng, text = random.Random(error_seed), list(f"{number:f}")
        if kind in ("sign", "point"):
            return -number if kind == "sign" else number.scaleb(error_rng.choice([1, -1]))
        digit_indexes = [index for index, character in enumerate(text) if character.isdigit()]
        digit_indexes = digit_indexes[
            next((position for position, index in enumerate(digit_indexes) if text[index] != "0"), 0) :
        ]
        index = error_rng.choice(digit_indexes)
        if kind == "swap":
            first = error_rng.randrange(len(digit_indexes) - 1)
            index, other = digit_indexes[first : first + 2]
            text[index], text[other] = text[other], text[index]
        else:
            text[index] = {"drop": "", "double": text[index] * 2, "miscopy": error_rng.choice("0123456789")}[
                kind
            ]
        return Decimal("".join(text))

    return apply_error


def sample_random_error(rng):
    factor = Decimal(1 + rng.choice([1, -1]) * rng.uniform(0.05, 0.5))
    unit = Decimal(1).scaleb(-rng.randint(2, 4))
    return lambda number: (number * factor).quantize(unit)


def sample_offset(rng):
    """Return a function that moves a number by 4% to 30%, and writes it with 2 to 4 figures."""
    factor, digits = 1 + rng.choice([1, -1]) * rng.uniform(0.04, 0.3), Digits(rng.randint(2, 4), True)
    return lambda number: digits.round_value(Fraction(number) * Fraction(factor))


def is_off_by(written, value, fraction):
    return abs(Fraction(written) - value) > abs(value) * Fraction(fraction)


def is_rounding_of(written, value):
    decimals = -min(written.as_tuple().exponent, 0)
    return any(
        Digits(decimals, False, truncates).round_value(value) == written for truncates in (False, True)
    )


def count_figures(number):
    """An integer's trailing zeros are not counted."""
    return len((number.normalize() if number.as_tuple().exponent >= 0 else number).as_tuple().digits)


class Simulation:
    def __init__(self, population="usual", verbose=False):
        self.sample_problem = POPULATIONS[population]
        self.trial_counts, self.pass_counts, self.verbose = Counter(), Counter(), verbose

    def record_outcome(self, measure, passed, *details):
        self.trial_counts[measure] += 1
        self.pass_counts[measure] += bool(passed)
        if self.verbose and not passed and measure != "lone-too-early":
            print(measure, self.seed, self.problem.exercise.__name__, self.problem.method.__name__, *details)

    def grade_student(self, student, names=None):
        work = {
            name: f"{value:f}" for name, value in student.written.items() if names is None or name in names
        }
        self.work = work
        return check(work=work, **self.problem.build_options())

    def run_problem(self, seed, honest_only=False):
        self.seed, rng = seed, random.Random(seed)
        while True:  # a habit can make the calculation undefined, as when Sxx rounds to 0 or r comes to 1.2
            self.problem, self.habit = self.sample_problem(rng), sample_habit(rng)
            try:
                self.exact, self.honest = (
                    self.problem.solve_as_student(EXACT),
                    self.problem.solve_as_student(self.habit),
                )
                values = self.honest.values
                is_broken = (
                    abs(values.get("r", 0)) > 1
                    or min(values.get("sse", 1), self.exact.values.get("sse", 1)) <= 0
                )
                if not is_broken and max(map(abs, values.values())) < 10**15:
                    break
            except CALCULATION_ERRORS:
                continue
        names = list(self.honest.written)
        half = set(rng.sample(names, len(names) // 2))
        answers = [name for name in names if name in ANSWERS]
        wrong = self.grade_student(self.honest).first_wrong
        self.record_outcome("honest-all", wrong is None, wrong, self.habit)
        if honest_only:
            return
        if self.habit.is_ordinary:
            self.check_honest_half(half | {"b1"})
            for name in rng.sample(answers, 2):
                self.check_honest_lone_answer(name)
        for label, others in ("lone", ()), ("half", half), ("all", names):
            self.check_offset_answer(f"off-{label}", rng.choice(answers), others, sample_offset(rng))
        for name in answers:
            for method in set(WRONG_METHODS) & set(self.honest.error_ids[name]):
                self.check_wrong_method(name, method)

        steps = self.honest.error_ids
        by_quantity = [
            [name for name in steps if name.partition("[")[0] == base]
            for base in dict.fromkeys(n.partition("[")[0] for n in steps)
        ]
        with_variants = [names for names in by_quantity if steps[names[0]]]
        step = rng.choice(rng.choice(with_variants))
        self.check_injected_error(step, rng.choice(steps[step]), "formula")
        self.check_injected_error(rng.choice(rng.choice(by_quantity)), sample_digit_error(rng), "digits")
        self.check_injected_error(rng.choice(rng.choice(by_quantity)), sample_random_error(rng), "random")
        answer = rng.choice([name for name in steps if name in ANSWERS])
        self.check_injected_error(
            answer, rng.choice([sample_digit_error(rng), *steps[answer][:1]]), "answers"
        )
        self.check_injected_error(answer, sample_random_error(rng), "random-answer")
        self.check_second_error(*sorted(rng.sample(range(len(by_quantity)), 2)), by_quantity, rng)

    def check_honest_half(self, names):
        marks = self.grade_student(self.honest, names).marks.values()
        false_alarms = [
            m.name for m in marks if m.verdict == "wrong" and "rounded-too-early" not in m.mistakes
        ]
        self.record_outcome("honest-half", not false_alarms, false_alarms, self.habit)

    def check_honest_lone_answer(self, name):
        mark, written = self.grade_student(self.honest, [name]).marks[name], self.honest.written[name]
        is_far = is_off_by(written, self.exact.values[name], "0.02") or mark.impossible
        is_named = is_far and "rounded-too-early" in mark.mistakes
        self.record_outcome(
            "honest-lone", mark.verdict != "wrong" or is_named, name, written, mark.expected, self.habit
        )
        self.record_outcome("lone-too-early", is_named)

    def check_offset_answer(self, measure, name, other_names, offset):
        """The answer is over 4% from the true value and from the student's own, and a rounding of neither."""
        try:
            student = self.problem.solve_as_student(self.habit, (name, offset))
        except CALCULATION_ERRORS:
            return
        written, expected = student.written[name], (self.exact.values[name], self.honest.values[name])
        if all(
            is_off_by(written, v, "0.04") and not is_rounding_of(written, v) for v in expected
        ) and is_typable(student):
            mark = self.grade_student(student, {name, *other_names}).marks[name]
            self.record_outcome(
                measure, mark.verdict in ("wrong", "carried"), name, written, mark.text, self.habit
            )

    def check_wrong_method(self, name, method):
        """Carried in full; a result that is also a rounding of the true value is skipped."""
        try:
            student = self.problem.solve_as_student(RoundingHabit(self.habit.end), (name, method))
        except CALCULATION_ERRORS:
            return
        if not is_rounding_of(student.written[name], self.exact.values[name]) and is_typable(student):
            mark = self.grade_student(student, [name]).marks[name]
            self.record_outcome("wrong-method", mark.verdict == "wrong", name, method, mark.text)

    def check_second_error(self, first, second, by_quantity, rng):
        try:
            student = self.problem.solve_as_student(
                self.habit, (rng.choice(by_quantity[first]), sample_random_error(rng))
            )
        except CALCULATION_ERRORS:
            return
        step = rng.choice(by_quantity[second])
        expected = student.written[step]
        written = student.written[step] = sample_random_error(rng)(expected)
        is_visible = abs(written - expected) > max(
            Decimal(1).scaleb(value.as_tuple().exponent) for value in (expected, written)
        )
        if is_visible and self.is_beyond_rounding(step, written) and is_typable(student):
            mark = self.grade_student(student).marks[step]
            self.record_outcome("second-located", mark.verdict == "wrong", step, expected, written, mark.text)

    def is_beyond_rounding(self, step, written):
        """Return whether `written` is over a unit outside the range of the exact and the honest value."""
        unit = Fraction(10) ** written.as_tuple().exponent
        expected = self.exact.values[step], self.honest.values[step], Fraction(self.honest.written[step])
        return not min(expected) - unit <= Fraction(written) <= max(expected) + unit

    def check_injected_error(self, step, error, kind):
        try:
            student = self.problem.solve_as_student(self.habit, (step, error))
        except CALCULATION_ERRORS:
            return
        written = student.written[step]
        if not self.is_beyond_rounding(step, written) or not is_typable(student):
            return
        report = self.grade_student(student, ANSWERS if "answer" in kind else None)
        mark = report.marks[step]
        wrong = [name for name, other in report.marks.items() if other.verdict == "wrong"]
        details = (
            step,
            error if isinstance(error, str) else "",
            self.honest.written[step],
            written,
            mark.verdict,
            mark.mistakes,
            wrong,
            self.habit,
        )
        if kind.startswith("random"):
            self.record_outcome(
                "random-no-cause", set(mark.mistakes) <= {"rounded-too-early", "rounded-too-far"}, *details
            )
        if kind == "answers":
            self.record_outcome("answers-located", report.first_wrong == step, *details)
        elif kind != "random-answer":
            self.record_outcome("located", report.first_wrong == step, *details)
            if report.first_wrong == step:
                self.record_outcome("one-step", len(wrong) == 1, *details)
        if kind == "formula" and count_figures(written) >= 3:
            self.record_outcome("formula-named", error in mark.mistakes, *details)
        if kind == "digits" and count_figures(written) >= 5:
            self.record_outcome("digits-named", any(map(is_transcription_error, mark.mistakes)), *details)

    def get_pass_rate(self, measure):
        return self.pass_counts[measure] / self.trial_counts[measure]


def is_typable(student):
    return all(len(f"{value:f}") <= 30 for value in student.written.values())


def is_transcription_error(error_id):
    return error_id.startswith(("digit", "sign-lost", "decimal-point"))


def run_simulation(problem_count, seed=0, population="usual", verbose=False, honest_only=False):
    simulation = Simulation(population, verbose)
    for number in range(problem_count):
        simulation.run_problem(seed * 10**6 + number, honest_only)
    return simulation


if __name__ == "__main__":
    numbers = [int(argument) for argument in sys.argv[1:] if argument.isdecimal()]
    population = next((argument for argument in sys.argv if argument in POPULATIONS), "usual")
    flags = {"verbose": "-v" in sys.argv, "honest_only": "--honest" in sys.argv}
    result = run_simulation(*(numbers or [1000]), population=population, **flags)
    for measure, title in MEASURES.items():
        if result.trial_counts[measure]:
            counts = f"{result.pass_counts[measure]:,} of {result.trial_counts[measure]:,}"
            print(f"| {title} | {counts} | {result.get_pass_rate(measure):.1%} |")
