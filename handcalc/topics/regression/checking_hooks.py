"""What the checker needs to know about regression beyond its declarations."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from handcalc.checking.candidate_derivation import StudentState
from handcalc.checking.conventions import ConventionRules
from handcalc.checking.hooks import CheckingHooks
from handcalc.checking.reevaluation import MAX_MANUAL_ROWS
from handcalc.checking.submitted_value import SubmittedByName, SubmittedValue
from handcalc.engine.calculation import Calculation
from handcalc.engine.columns import Column
from handcalc.engine.evaluation import Value
from handcalc.engine.formula import parse_formula
from handcalc.engine.planner import Planner
from handcalc.engine.real import Real
from handcalc.engine.rounding import Precision
from handcalc.options.common import Method
from handcalc.topics.regression import step_selection
from handcalc.topics.regression.checking_rules import build_convention_rules
from handcalc.topics.regression.givens import SAME_SIGN_NAMES
from handcalc.topics.regression.model import RegressionModel
from handcalc.topics.regression.rules.corrections import TERM_BY_TOTAL
from handcalc.topics.regression.rules.frequencies import FREQUENCY_NAME

# Each coefficient if the other regression line is solved for this line's variable.
EXCHANGED_LINE_FORMULAS = {"b1": "1/b_xy", "b0": "-a_xy/b_xy", "b_xy": "1/b1", "a_xy": "-b0/b1"}
Z_SCORE_NAMES = frozenset({"zx", "zy", "zxzy", "sum_zxzy"})

InputErrors = Iterator[tuple[str, Mapping[str, Value]]]


class RegressionCheckingHooks(CheckingHooks):
    option_by_convention: ClassVar[Mapping[str, str]] = {"other-divisor": "divisor", "other-log": "log_base"}
    scaling_conventions = frozenset({"n-times-centred"})
    swap_error_ids = frozenset(
        {"columns-swapped", "coefficients-swapped", "predictors-swapped", "lines-exchanged"}
    )
    confusion_error_id = "coefficients-swapped"
    negative_message_key = "impossible.negative"

    model: RegressionModel

    @property
    def significance_level(self) -> Real:
        return Real.from_number(self.model.variant.alpha)

    def build_convention_rules(self) -> Sequence[ConventionRules]:
        return build_convention_rules(self.model.sheet, self.model.variant, frozenset(self.model.known))

    def get_alternative_inputs(self) -> Mapping[str, dict[str, Value]]:
        dropped_rows = self.model.problem.parsed_options["drop"]
        return {"rows-dropped": self.model.exclude_rows(dropped_rows).known} if dropped_rows else {}

    def get_step_order(self, submitted_names: Collection[str]) -> Sequence[str]:
        """Return the order of the inferred method, with the raw totals first for every method."""
        names = step_selection.get_step_order(replace(self.model, method=self._infer_method(submitted_names)))
        if self.model.problem.data is not None:
            names_by_sums = step_selection.get_step_order(replace(self.model, method="sums"))
            if "mean_y" in names_by_sums:
                names = names_by_sums[: names_by_sums.index("mean_y")] + names
        ordered_names = []
        for name in (*self.model.known, *names):
            if name in ("b0", "b1"):
                ordered_names += ["xtx_det", "det"]
            ordered_names.append(name)
            if name == "mean_y":
                ordered_names += ["mean_xy", "mean_xx", "mean_yy"]
        return ordered_names

    def _infer_method(self, submitted_names: Collection[str]) -> Method:
        """Detect the two methods that compute r before the slope."""
        if "z-scores" in self.model.variant.methods and "r" in submitted_names:
            if not Z_SCORE_NAMES.isdisjoint(submitted_names):
                return "z-scores"
            if "sd_x" in submitted_names and "sd_y" in submitted_names:
                return "correlation"
        return self.model.method

    def iter_input_errors(self, submitted: SubmittedValue, state: StudentState) -> InputErrors:
        yield from _iter_data_errors(submitted, state)
        if self.model.variant.has_corrections and not submitted.name.startswith("old_"):
            calculation = self.model.create_calculation()
            steps = {name: calculation.compute_step(f"old_{name}") for name in ("n", *TERM_BY_TOTAL)}
            yield "not-corrected", {name: step.value for name, step in steps.items() if step}
        if self.model.variant.kind == "line":
            yield from _iter_exchanged_line_errors(submitted.name, state)

    def find_inconsistency(
        self, submitted: SubmittedValue, expected: Real, submitted_by_name: SubmittedByName
    ) -> str | None:
        sign = submitted.value.sign
        if (
            submitted.name not in ("b1", "r")
            or self.model.variant.kind != "line"
            or sign * expected.sign >= 0
        ):
            return None
        others = (other for name in SAME_SIGN_NAMES for other in submitted_by_name.get(name, ()))
        return "opposite-signs" if any(other.value.sign * sign < 0 for other in others) else None


def _iter_data_errors(submitted: SubmittedValue, state: StudentState) -> InputErrors:
    x, y = state.known.get("x"), state.known.get("y")
    if not isinstance(x, Column) or not isinstance(y, Column) or submitted.name in state.known:
        return
    if submitted.row and len(x) > MAX_MANUAL_ROWS:  # each cell would cost a pass over the data
        return
    yield "x-and-y-swapped", {"x": y, "y": x}
    if FREQUENCY_NAME in state.known:
        yield "frequencies-ignored", {FREQUENCY_NAME: Column([1] * len(x))}
        return
    yield "row-numbers-for-x", {"x": Column(range(1, len(x) + 1))}
    if submitted.name in ("b0", "b1", "pred") and not state.has_submitted_cells:
        extreme_indexes = tuple(select(range(len(x)), key=x.numerators.__getitem__) for select in (min, max))
        for indexes in dict.fromkeys([(0, len(x) - 1), extreme_indexes]):
            yield "end-points", {"x": x.select_rows(indexes), "y": y.select_rows(indexes)}


def _iter_exchanged_line_errors(name: str, state: StudentState) -> InputErrors:
    """Yield the coefficients that result if each regression line is solved for the other's variable."""
    has_data = state.convention_rules.has_data
    has_two_given_lines = not has_data and ("second_p" in state.known or "a_xy" in state.known)
    if name not in EXCHANGED_LINE_FORMULAS and not has_two_given_lines:
        return
    calculation = Calculation(Planner(state.convention_rules.rules, None, has_data), state.known, Precision())
    coefficients: dict[str, Value] = {}
    for coefficient_name, source in EXCHANGED_LINE_FORMULAS.items():
        if (value := calculation.compute_formula(parse_formula(source))) is not None:
            coefficients[coefficient_name] = value
    if coefficients:
        yield "lines-exchanged", coefficients
