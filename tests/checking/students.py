"""Simulated students. They work in fractions from the textbook's formulas, and use nothing of handcalc."""

from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction

DIGITS = Context(prec=45)
GUARD = Fraction(1, 10**12)  # a calculator shows 65.4999…9 as 65.5 before it is truncated
T_TABLE = {1: "12.706", 2: "4.303", 3: "3.182", 4: "2.776", 5: "2.571", 6: "2.447", 7: "2.365", 8: "2.306"}
SLOPES, LINE = ("b1", "b2"), ("b0", "b1", "b2")


def _wrap_decimal_function(function):
    def apply_function(value):
        return Fraction(getattr(DIGITS, function)(DIGITS.divide(value.numerator, value.denominator)))

    return apply_function


sqrt, ln, exp = map(_wrap_decimal_function, ("sqrt", "ln", "exp"))


@dataclass(frozen=True)
class Digits:
    count: int
    figures: bool = False
    truncates: bool = False

    @property
    def is_ordinary(self):
        return self.count >= (3 if self.figures else 1)

    def round_value(self, value):
        """Round half away from zero, or truncate."""
        exponent = -self.count
        if self.figures and value:
            exponent += DIGITS.divide(value.numerator, value.denominator).adjusted() + 1
        units = int(abs(value) / Fraction(10) ** exponent + (GUARD if self.truncates else Fraction(1, 2)))
        if self.figures and units == 10**self.count:  # 0.996 is 1.0
            units, exponent = units // 10, exponent + 1
        return Decimal(units if value > 0 else -units).scaleb(exponent, DIGITS)


@dataclass(frozen=True)
class RoundingHabit:
    end: Digits  # for writing values that are not rounded in the calculation
    cells: Digits | None = None
    steps: Digits | None = None
    coefficients: Digits | None = None  # for the slope, or for the whole line
    coefficient_names: tuple = ()
    rounds_totals: bool = True

    @property
    def is_ordinary(self):
        coefficients = self.coefficients if self.coefficient_names else None
        return all(digits.is_ordinary for digits in (self.cells, self.steps, coefficients) if digits)


EXACT = RoundingHabit(Digits(30, figures=True))


class Student:
    """`error` is a step name with the id of a wrong formula, or with a function of the correct digits."""

    def __init__(self, habit, error=(None, None)):
        self.habit, self.error = habit, error
        self.written = {}
        self.values = {}
        self.error_ids = {}  # the ids that each step allows

    def _record_value(self, name, value, digits, errors):
        self.error_ids[name] = [key.replace("_", "-") for key in errors]
        step, error_spec = self.error
        if step == name and isinstance(error_spec, str):
            value = errors[error_spec.replace("-", "_")]()
        value = Fraction(value)
        written = (digits or self.habit.end).round_value(value)
        if name.startswith("sum_") and not digits and (value * 10**6).denominator == 1:
            written = DIGITS.divide(value.numerator, value.denominator)
        if step == name and callable(error_spec):
            written = error_spec(written)
            value = Fraction(written)
        self.written[name] = written
        self.values[name] = Fraction(written) if digits else value
        return self.values[name]

    def add_step(self, name, value, **errors):
        habit = self.habit
        digits = habit.coefficients if name in habit.coefficient_names else habit.steps
        is_unrounded = name.startswith("sum_") and not habit.rounds_totals
        return self._record_value(name, value, None if is_unrounded else digits, errors)

    def add_column(self, name, formula, *sources, **errors):
        return [
            self._record_value(
                f"{name}[{row}]",
                formula(*cells),
                self.habit.cells,
                {key: lambda error=error, cells=cells: error(*cells) for key, error in errors.items()},
            )
            for row, cells in enumerate(zip(*sources, strict=True), 1)
        ]

    def add_total(self, name, cells, **errors):
        return self.add_step(
            name,
            sum(cells),
            row_left_out=lambda: sum(cells[:-1]),
            row_counted_twice=lambda: sum(cells) + cells[1],
            **errors,
        )

    def add_mean(self, v, cells):
        total = self.values.get(f"sum_{v}") or self.add_total(f"sum_{v}", cells)
        return self.add_step(f"mean_{v}", total / len(cells), mean_over_n_1=lambda: total / (len(cells) - 1))

    def add_deviations(self, v, cells):
        mean = self.add_mean(v, cells)
        return self.add_column(f"d{v}", lambda a: a - mean, cells, deviation_reversed=lambda a: mean - a)

    def add_centred_sum(self, u, v, du, dv):
        if u == v:
            name = f"d{u}2" if len(u) == 1 else f"d{u}d{u}"
            cells = self.add_column(name, lambda a: a * a, du, negative_square=lambda a: a * abs(a))
            return self.add_total(f"s{u}{u}", cells, negative_square=lambda: sum(a * abs(a) for a in du))
        cells = self.add_column(
            f"d{u}d{v}", lambda a, b: a * b, du, dv, signs_dropped=lambda a, b: abs(a * b)
        )
        return self.add_total(f"s{u}{v}", cells, signs_dropped=lambda: sum(map(abs, cells)))

    def add_raw_sum(self, u, v, us, vs):
        error = "square_of_sum" if u == v else "product_of_sums"
        cells = self.add_column(u + v, lambda a, b: a * b, us, vs)
        return self.add_total(f"sum_{u}{v}", cells, **{error: lambda: sum(us) * sum(vs)})

    def add_raw_sums(self, x, y):
        sums = self.add_total("sum_x", x), self.add_total("sum_y", y)
        return (
            *sums,
            self.add_raw_sum("x", "x", x, x),
            self.add_raw_sum("y", "y", y, y),
            self.add_raw_sum("x", "y", x, y),
        )

    def add_corrected_sum(self, name, raw, first, second, n):
        errors = {"sum_not_squared": lambda: raw - first / n} if name != "sxy" else {}
        return self.add_step(
            name,
            raw - first * second / n,
            no_division_by_n=lambda: raw - first * second,
            correction_alone=lambda: first * second / n,
            raw_for_centred=lambda: raw,
            **errors,
        )

    def add_deviation_table(self, x, y):
        dx, dy = self.add_deviations("x", x), self.add_deviations("y", y)
        return (
            self.add_centred_sum("x", "x", dx, dx),
            self.add_centred_sum("y", "y", dy, dy),
            self.add_centred_sum("x", "y", dx, dy),
        )

    def add_sd(self, v, squares, n):
        return self.add_step(f"sd_{v}", sqrt(squares / (n - 1)), no_root=lambda: squares / (n - 1))

    def add_correlation(self, sxx, syy, sxy, n):
        r = sxy / sqrt(sxx * syy)
        return self.add_step(
            "r",
            r,
            no_root=lambda: sxy / (sxx * syy),
            mixed_divisors=lambda: r * (n - 1) / n,
            r2_for_r=lambda: r * r,
            sign_lost=lambda: -r,
        )

    def add_slope(self, sxx, syy, sxy, x, y):
        rows = [Fraction(2 * row - len(x) + 1, 2) for row in range(len(x))]
        return self.add_step(
            "b1",
            sxy / sxx,
            upside_down=lambda: sxx / sxy,
            x_and_y_swapped=lambda: sxy / syy,
            row_numbers_for_x=lambda: sum(map(Fraction.__mul__, rows, y)) / sum(a * a for a in rows),
            end_points=lambda: (y[-1] - y[0]) / (x[-1] - x[0]),
        )

    def add_slope_from_r(self, r, sx, sy):
        return self.add_step(
            "b1",
            r * sy / sx,
            x_and_y_swapped=lambda: r * sx / sy,
            variances_for_sds=lambda: r * sy**2 / sx**2,
        )

    def add_intercept(self):
        b1, mx, my, sx, sy = (self.values[name] for name in ("b1", "mean_x", "mean_y", "sum_x", "sum_y"))
        self.add_step(
            "b0",
            my - b1 * mx,
            plus_for_minus=lambda: my + b1 * mx,
            means_swapped=lambda: mx - b1 * my,
            sums_for_means=lambda: sy - b1 * sx,
        )


def solve_by_deviations(student, x, y):
    centred = student.add_deviation_table(x, y)
    student.add_slope(*centred, x, y)
    student.add_intercept()
    student.add_correlation(*centred, len(x))


def solve_by_corrected_sums(student, x, y):
    n, (sx, sy, sum_xx, sum_yy, sum_xy) = len(x), student.add_raw_sums(x, y)
    student.add_mean("x", x), student.add_mean("y", y)
    centred = (
        student.add_corrected_sum("sxx", sum_xx, sx, sx, n),
        student.add_corrected_sum("syy", sum_yy, sy, sy, n),
        student.add_corrected_sum("sxy", sum_xy, sx, sy, n),
    )
    student.add_slope(*centred, x, y)
    student.add_intercept()
    student.add_correlation(*centred, n)


def solve_by_sums_and_means(student, x, y):
    n, (_, _, sum_xx, sum_yy, sum_xy) = len(x), student.add_raw_sums(x, y)
    mx, my = student.add_mean("x", x), student.add_mean("y", y)
    centred = (
        student.add_step("sxx", sum_xx - n * mx * mx),
        student.add_step("syy", sum_yy - n * my * my),
        student.add_step("sxy", sum_xy - n * mx * my),
    )
    student.add_slope(*centred, x, y)
    student.add_intercept()
    student.add_correlation(*centred, n)


def _add_slope_from_sums(student, x, y):
    n, (sx, sy, sum_xx, sum_yy, sum_xy) = len(x), student.add_raw_sums(x, y)
    numerator, denominator_x, denominator_y = n * sum_xy - sx * sy, n * sum_xx - sx * sx, n * sum_yy - sy * sy
    student.add_step(
        "b1",
        numerator / denominator_x,
        upside_down=lambda: denominator_x / numerator,
        x_and_y_swapped=lambda: numerator / denominator_y,
        sum_not_squared=lambda: numerator / (n * sum_xx - sx),
    )
    return numerator, denominator_x, denominator_y


def solve_by_sums(student, x, y):
    numerator, denominator_x, denominator_y = _add_slope_from_sums(student, x, y)
    student.add_mean("x", x), student.add_mean("y", y)
    student.add_intercept()
    student.add_step(
        "r",
        numerator / sqrt(denominator_x * denominator_y),
        no_root=lambda: numerator / (denominator_x * denominator_y),
    )


def solve_by_normal_equations(student, x, y):
    _add_slope_from_sums(student, x, y)
    student.add_step(
        "b0", (student.values["sum_y"] - student.values["b1"] * student.values["sum_x"]) / len(x)
    )


def solve_by_matrix(student, x, y):
    n, (sx, sy, sum_xx, _, sum_xy) = len(x), student.add_raw_sums(x, y)
    determinant = student.add_step("xtx_det", n * sum_xx - sx * sx)
    student.add_step("b0", (sum_xx * sy - sx * sum_xy) / determinant)
    student.add_step("b1", (n * sum_xy - sx * sy) / determinant)


def solve_by_correlation(student, x, y):
    sxx, syy, sxy = student.add_deviation_table(x, y)
    sx, sy = student.add_sd("x", sxx, len(x)), student.add_sd("y", syy, len(x))
    student.add_slope_from_r(student.add_correlation(sxx, syy, sxy, len(x)), sx, sy)
    student.add_intercept()


def solve_by_z_scores(student, x, y):
    n, dx, dy = len(x), student.add_deviations("x", x), student.add_deviations("y", y)
    sx, sy = (
        student.add_sd("x", student.add_centred_sum("x", "x", dx, dx), n),
        student.add_sd("y", student.add_centred_sum("y", "y", dy, dy), n),
    )
    zx, zy = student.add_column("zx", lambda a: a / sx, dx), student.add_column("zy", lambda a: a / sy, dy)
    total = student.add_total("sum_zxzy", student.add_column("zxzy", lambda a, b: a * b, zx, zy))
    student.add_slope_from_r(student.add_step("r", total / (n - 1), mixed_divisors=lambda: total / n), sx, sy)
    student.add_intercept()


def solve_by_covariance(student, x, y):
    n, (sxx, syy, sxy) = len(x), student.add_deviation_table(x, y)
    vx, vy, cov = (
        student.add_step("var_x", sxx / (n - 1)),
        student.add_step("var_y", syy / (n - 1)),
        student.add_step("cov", sxy / (n - 1)),
    )
    student.add_step("b1", cov / vx, upside_down=lambda: vx / cov, mixed_divisors=lambda: sxy / n / vx)
    student.add_intercept()
    student.add_step("r", cov / sqrt(vx * vy), no_root=lambda: cov / (vx * vy))


METHODS = [
    *(
        solve_by_deviations,
        solve_by_corrected_sums,
        solve_by_sums_and_means,
        solve_by_sums,
        solve_by_normal_equations,
        solve_by_matrix,
    ),
    *(solve_by_correlation, solve_by_z_scores, solve_by_covariance),
]


def _add_prediction(student, prediction_x):
    b0, b1 = student.values["b0"], student.values["b1"]
    if "r" in student.values:
        r = student.values["r"]
        student.add_step("r2", r * r, r_for_r2=lambda: r)
    student.add_step(
        "pred",
        b0 + b1 * prediction_x,
        coefficients_exchanged=lambda: b1 + b0 * prediction_x,
        intercept_left_out=lambda: b1 * prediction_x,
    )


def solve_line(student, problem):
    problem.method(student, problem.x, problem.y)
    _add_prediction(student, problem.prediction_x)


def solve_residuals(student, problem):
    solve_line(student, problem)
    b0, b1 = student.values["b0"], student.values["b1"]
    fitted = student.add_column(
        "fitted", lambda a: b0 + b1 * a, problem.x, coefficients_exchanged=lambda a: b1 + b0 * a
    )
    residuals = student.add_column(
        "residual", lambda a, b: a - b, problem.y, fitted, residual_reversed=lambda a, b: b - a
    )
    student.add_total("sse", student.add_column("residual2", lambda a: a * a, residuals))


def solve_inference(student, problem):
    n, prediction_x = len(problem.x), problem.prediction_x
    if problem.shortcut and "sxy" in _list_step_names(problem):
        solve_line(student, problem)
        explained = student.add_step("ssr", student.values["b1"] * student.values["sxy"])
        student.add_step("sse", student.add_step("sst", student.values["syy"]) - explained)
    else:
        solve_residuals(student, problem)
    if "sxx" not in student.values:
        return
    sse, sxx, b1, mx, pred = (student.values[name] for name in ("sse", "sxx", "b1", "mean_x", "pred"))
    mse = student.add_step("mse", sse / (n - 2), wrong_df=lambda: sse / (n - 1))
    spread = student.add_step("s", sqrt(mse), no_root=lambda: mse, wrong_df=lambda: sqrt(sse / n))
    se = student.add_step("se_b1", spread / sqrt(sxx), no_root=lambda: spread / sxx)
    student.add_step("t_b1", b1 / se, upside_down=lambda: se / b1)
    t = student.values["t_crit"] = Fraction(T_TABLE[n - 2])
    student.written["t_crit"] = Decimal(T_TABLE[n - 2])
    student.add_step("b1_high", b1 + t * se, t_left_out=lambda: b1 + se)
    leverage = Fraction(1, n) + (prediction_x - mx) ** 2 / sxx
    se_pred = student.add_step(
        "se_pred", spread * sqrt(1 + leverage), one_plus_left_out=lambda: spread * sqrt(leverage)
    )
    student.add_step(
        "pi_high", pred + t * se_pred, one_plus_left_out=lambda: pred + t * spread * sqrt(leverage)
    )


def _list_step_names(problem):
    student = Student(EXACT)
    problem.method(student, problem.x, problem.y)
    return student.values


def solve_curve(student, problem):
    x = problem.x if problem.model == "exponential" else student.add_column("log_x", ln, problem.x)
    y = problem.y if problem.model == "logarithmic" else student.add_column("log_y", ln, problem.y)
    problem.method(student, x, y)
    b0, b1 = student.values["b0"], student.values["b1"]
    if problem.model == "logarithmic":
        student.add_step("pred", b0 + b1 * ln(problem.prediction_x))
        return
    a = student.add_step("curve_a", exp(b0), not_transformed_back=lambda: b0)
    if problem.model == "power":
        student.add_step("pred", a * exp(student.add_step("curve_b", b1) * ln(problem.prediction_x)))
    else:
        student.add_step(
            "pred",
            a
            * exp(
                ln(student.add_step("curve_b", exp(b1), not_transformed_back=lambda: b1))
                * problem.prediction_x
            ),
        )


def solve_origin(student, problem):
    sum_xx, sum_xy = (
        student.add_raw_sum("x", "x", problem.x, problem.x),
        student.add_raw_sum("x", "y", problem.x, problem.y),
    )
    student.add_step(
        "pred",
        student.add_step("b1", sum_xy / sum_xx, upside_down=lambda: sum_xx / sum_xy) * problem.prediction_x,
    )


def solve_two_predictors(student, problem):
    d1, d2, dy = (
        student.add_deviations("x1", problem.x),
        student.add_deviations("x2", problem.x2),
        student.add_deviations("y", problem.y),
    )
    s11, s22, s12 = (
        student.add_centred_sum("x1", "x1", d1, d1),
        student.add_centred_sum("x2", "x2", d2, d2),
        student.add_centred_sum("x1", "x2", d1, d2),
    )
    s1y, s2y = student.add_centred_sum("x1", "y", d1, dy), student.add_centred_sum("x2", "y", d2, dy)
    det = student.add_step("det", s11 * s22 - s12**2, plus_for_minus=lambda: s11 * s22 + s12**2)
    b1 = student.add_step("b1", (s22 * s1y - s12 * s2y) / det, other_predictor_ignored=lambda: s1y / s11)
    b2 = student.add_step(
        "b2", (s11 * s2y - s12 * s1y) / det, plus_for_minus=lambda: (s11 * s2y + s12 * s1y) / det
    )
    m1, m2, my = (student.values[f"mean_{v}"] for v in ("x1", "x2", "y"))
    student.add_step("b0", my - b1 * m1 - b2 * m2, plus_for_minus=lambda: my + b1 * m1 + b2 * m2)


def solve_summary_figures(student, problem):
    x, y, n = problem.x, problem.y, len(problem.x)
    given = problem.sums
    student.values |= given
    sx, sy = given["sum_x"], given["sum_y"]
    student.add_mean("x", x), student.add_mean("y", y)
    sxx, syy = (
        student.add_corrected_sum("sxx", given["sum_xx"], sx, sx, n),
        student.add_corrected_sum("syy", given["sum_yy"], sy, sy, n),
    )
    sxy = student.add_corrected_sum("sxy", given["sum_xy"], sx, sy, n)
    student.add_step("b1", sxy / sxx, upside_down=lambda: sxx / sxy, x_and_y_swapped=lambda: sxy / syy)
    student.add_intercept()
    student.add_correlation(sxx, syy, sxy, n)
    _add_prediction(student, problem.prediction_x)
