"""The properties of a problem that select its rules. It holds no data, so it can key a cache."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from handcalc.core.formula_sheet import Tail
from handcalc.options.common import Method, ModelType
from handcalc.topics.linear_unknown import UnknownEquation

# A term of the model, by the variables multiplied in it: () is the constant and ("x", "x") is x².
Term: TypeAlias = tuple[str, ...]
ModelKind: TypeAlias = Literal["line", "origin", "polynomial", "several"]


@dataclass(frozen=True)
class RegressionVariant:
    predictor_count: int = 1
    degree: int = 1
    has_intercept: bool = True
    model_type: ModelType = "linear"
    log_base: str = "e"
    divisor: str = "n-1"
    has_ties: bool = False
    has_frequencies: bool = False
    unknown: UnknownEquation | None = None

    prediction_count: int = 0
    inverse_prediction_count: int = 0
    coded_variables: tuple[str, ...] = ()  # which of x and y
    has_reversing_code: bool = False  # exactly one code has a negative scale, which negates correlations
    has_reference_line: bool = False  # a given line beside data
    solved_for: tuple[str, ...] = ()  # y or x, for each given line that was not typed that way

    logged_variables: tuple[str, ...] = ()  # in a given line, such as ln(y) = 1 + 3x
    point_count: int = 0  # of --point
    removed_points: tuple[tuple[Fraction, ...], ...] = ()
    added_points: tuple[tuple[Fraction, ...], ...] = ()

    tail: Tail = "two"
    has_null_slope: bool = False
    uses_tables: bool = False
    alpha: Fraction = Fraction(1, 20)
    confidence: Fraction = Fraction(19, 20)
    extra_levels: tuple[Fraction, ...] = ()  # the confidence levels after the first
    test_t_name: str = "t_crit"  # tests and intervals share one critical value unless their levels differ
    interval_t_name: str = "t_crit"
    has_robust_errors: bool = False  # the given standard errors do not follow from the residual variance
    # For a one-sided test: each p given as two-sided, and whether its estimate is on the side of `tail`.
    two_sided_p_values: tuple[tuple[str, bool], ...] = ()

    @property
    def kind(self) -> ModelKind:
        if self.predictor_count > 1:
            return "several"
        return "polynomial" if self.degree > 1 else "line" if self.has_intercept else "origin"

    @property
    def has_corrections(self) -> bool:
        return bool(self.removed_points or self.added_points)

    @property
    def predictor_names(self) -> list[str]:
        return ["x"] if self.predictor_count == 1 else [f"x{j}" for j in range(1, self.predictor_count + 1)]

    @property
    def terms(self) -> dict[int, Term]:
        """The terms of the model, by coefficient index."""
        slopes = [(x,) * power for x in self.predictor_names for power in range(1, self.degree + 1)]
        return dict(enumerate([(), *slopes]) if self.has_intercept else enumerate(slopes, 1))

    @property
    def slope_count(self) -> int:
        return self.predictor_count * self.degree

    @property
    def coefficient_names(self) -> list[str]:
        return [f"b{j}" for j in self.terms]

    @property
    def has_two_predictor_formulas(self) -> bool:
        return self.predictor_count == 2 and self.has_intercept

    @property
    def methods(self) -> tuple[Method, ...]:
        """The methods that can fit this variant, the default first."""
        systems: tuple[Method, ...] = ("matrix", "normal-equations")
        if self.kind == "line" and self.has_frequencies:  # textbooks tabulate fx, fx² and fxy
            return ("corrected-sums", "deviations", "sums", "correlation", "z-scores", "covariance", *systems)
        if self.kind == "line":
            return ("deviations", "sums", "corrected-sums", "correlation", "z-scores", "covariance", *systems)
        if self.has_two_predictor_formulas:
            return ("deviations", "corrected-sums", *systems)
        return ("sums", *systems) if self.kind == "origin" else systems

    def is_log_transformed(self, variable: str) -> bool:
        if self.logged_variables:
            return variable in self.logged_variables
        return self.model_type in ("power", "exponential" if variable == "y" else "logarithmic")

    def get_fitted_column_name(self, variable: str) -> str:
        """Return the name of the fitted column: the variable itself, or its logarithm."""
        return f"log_{variable}" if self.is_log_transformed(variable) else variable

    def format_log(self, source: str) -> str:
        return f"{'ln' if self.log_base == 'e' else 'log10'}({source})"

    def format_antilog(self, source: str) -> str:
        return f"exp({source})" if self.log_base == "e" else f"10^({source})"

    def format_linear_form(self, variable: str = "{}", prefix: str = "") -> str:
        """Return b0 + b1*x, with each variable's name formatted by the template `variable`."""
        return " + ".join(
            f"{prefix}b{j}" + (f"*{format_power(variable.format(term[0]), len(term))}" if term else "")
            for j, term in self.terms.items()
        )

    def format_logged_form(self, variable: str = "{}") -> str:
        """Return the right side of a logged line, such as b0 + b1*ln(x1) + b2*x2."""
        terms = (
            self.format_log(variable.format(x)) if self.is_log_transformed(x) else variable.format(x)
            for x in self.predictor_names
        )
        return " + ".join(["b0", *(f"b{j}*{term}" for j, term in enumerate(terms, 1))])

    @property
    def has_curve_constants(self) -> bool:
        return self.is_log_transformed("y") and self.predictor_count == 1

    @property
    def coefficient_prefix(self) -> str:
        """The prefix of the coefficients that predictions and residuals are made from."""
        return "given_" if self.has_reference_line else ""


def format_power(source: str, power: int) -> str:
    return source if power == 1 else f"{source}^{power}"
