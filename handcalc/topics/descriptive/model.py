"""From a problem to the model of its data."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from handcalc.engine.columns import Column
from handcalc.engine.evaluation import Value
from handcalc.engine.order_statistics import list_modes
from handcalc.engine.real import Real
from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_CLASSES, quote_text
from handcalc.inputs.model import ClassInterval, ParsedNumber, Problem
from handcalc.inputs.percentiles import parse_percentiles
from handcalc.topics.declarative.model import DeclaredModel, build_model
from handcalc.topics.declarative.topic import DeclaredTopic
from handcalc.topics.descriptive.details import ClassRow, DataKind, Details
from handcalc.topics.descriptive.unknown import solve_for_unknown
from handcalc.topics.linear_unknown import UnknownEquation, parse_columns


@dataclass(frozen=True)
class DescriptiveModel(DeclaredModel):
    @property
    def details(self) -> Details:
        return self.variant.details if isinstance(self.variant.details, Details) else Details()

    @property
    def names(self) -> Collection[str]:
        """Also the internal steps, since they are printed and have boxes on a guided sheet."""
        return dict.fromkeys([*super().names, *self.sheet.rules])

    def describe_missing_givens(self, name: str) -> str:
        kind = self.details.kind
        if kind == "weights":
            if name in ("var_x", "sd_x", "cv"):
                return f"with weights that are not whole numbers, {name} needs --divisor n"
            return f"{name} needs frequencies that are whole numbers"
        if name == "mode" and kind != "sums":
            return "these data have no single mode"
        if name == "percentile" and not self.details.percentiles:
            return "percentile needs --percentile"
        if kind == "sums" and name in ("median", "mode", "percentile"):
            return f"{name} needs the data"
        return super().describe_missing_givens(name)


def _to_column(values: Sequence[Fraction]) -> Column:
    return Column.from_ratios([value.as_integer_ratio() for value in values])


def build_descriptive_model(topic: DeclaredTopic, problem: Problem) -> DescriptiveModel:
    details = Details(percentiles=parse_percentiles(problem.options))
    known: dict[str, Value] = {}
    givens: dict[str, ParsedNumber] = {}
    if "unknown" in problem.options or problem.data:
        columns, known, givens, equation = _read_columns(topic, problem)
        assert problem.data
        classes = problem.data.inputs["x"][0].classes
        details = _analyse_data(
            replace(details, unknown=equation), columns["x"], columns.get("freq"), classes
        )
        if classes:
            del known["x"]
            lower = _to_column([interval.lower_boundary for interval in classes])
            known = {"lower": lower, "upper": columns["x"] + columns["x"] - lower, **known}
    elif details.percentiles:
        raise InputError("--percentile needs the data: give --x or a data file.", "percentile")
    model = build_model(topic, replace(problem, givens={}) if givens else problem, details)
    labels = {name: label for name, label in model.labels.items() if name in model.sheet.quantities}
    return DescriptiveModel(
        problem,
        model.notation,
        known or model.known,
        givens or model.givens,
        labels,
        model.variant,
        row_labels=[row.label for row in sorted(details.classes, key=lambda row: row.index)],
    )


def _read_columns(
    topic: DeclaredTopic, problem: Problem
) -> tuple[dict[str, Column], dict[str, Value], dict[str, ParsedNumber], UnknownEquation | None]:
    """Return the complete data, the known values, the given figure, and its equation for --unknown."""
    if problem.data and "unknown" not in problem.options:
        for label in problem.givens:
            message = f"--given {quote_text(label)} stands beside the data: leave one of them out"
            raise InputError(f"{message}, or mark a missing value with --unknown.", "given")
        columns = {name: Column(v.numerators, v.denominator) for name, (v,) in problem.data.inputs.items()}
        return columns, dict(columns), {}, None
    cells = parse_columns(problem)
    if len(problem.givens) != 1:
        message = f"--unknown needs exactly one given figure, such as mean_x=8, not {len(problem.givens)}."
        raise InputError(message, "given")
    givens = build_model(topic, replace(problem, data=None), Details()).givens
    ((given_name, given),) = givens.items()
    value, equation = solve_for_unknown(problem, cells, given_name, given.value)
    columns = {name: _to_column([cell.evaluate(value) for cell in column]) for name, column in cells.items()}
    known: dict[str, Value] = {name: columns[name] for name in columns if name not in equation.input_names}
    for name in equation.input_names:
        known["constants"] = _to_column([cell.constant for cell in cells[name]])
        known["multiples"] = _to_column([cell.slope for cell in cells[name]])
    return columns, known | {given_name: Real.from_number(given.value)}, givens, equation


def _analyse_data(
    details: Details, values: Column, frequencies: Column | None, classes: Sequence[ClassInterval]
) -> Details:
    kind: DataKind = "raw"
    count, total = Fraction(len(values)), values.compute_sum()
    if frequencies is not None:
        count = Fraction(sum(frequencies.numerators), frequencies.denominator)
        total = (values * frequencies).compute_sum()
        is_whole = not any(numerator % frequencies.denominator for numerator in frequencies.numerators)
        kind = "table" if is_whole else "weights"
    if classes:
        if kind != "table":
            raise InputError("Classes need --freq, with a whole number for each.", "freq")
        assert frequencies is not None
        kind, details = "classes", replace(details, classes=_list_class_rows(classes, frequencies))
        details = replace(details, half_gap=classes[0].half_gap)
    if count < 2 and kind != "weights":
        raise InputError(f"There is {count} value, but a summary needs at least 2: add values.", "x")
    if kind == "weights" and details.percentiles:
        raise InputError("--percentile needs frequencies that are whole numbers.", "percentile")
    return replace(
        details,
        kind=kind,
        count=count,
        mode_count=len(list_modes(values, frequencies)),
        is_positive=min(values.numerators) >= 0 and total.sign > 0,
    )


def _list_class_rows(classes: Sequence[ClassInterval], frequencies: Column) -> tuple[ClassRow, ...]:
    if len(classes) > MAX_CLASSES:
        raise InputError(f"--x has {len(classes):,} classes, and the limit is {MAX_CLASSES}.", "x")
    rows: dict[Fraction, ClassRow] = {}
    for index, interval in enumerate(classes):
        if interval.midpoint in rows:
            raise InputError(f"The class {quote_text(interval.label)} is listed twice: keep one row.", "x")
        if interval.lower_boundary == interval.upper_boundary:
            raise InputError(f"The class {quote_text(interval.label)} has no width: give it two limits.", "x")
        frequency = Fraction(frequencies.numerators[index], frequencies.denominator)
        rows[interval.midpoint] = ClassRow(
            index, interval.label, interval.lower_boundary, interval.upper_boundary, frequency
        )
    return tuple(rows[midpoint] for midpoint in sorted(rows))
