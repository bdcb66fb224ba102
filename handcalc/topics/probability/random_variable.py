"""A discrete random variable that is stated by a table. random-variable.toml has its moments."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from handcalc.core.blocks import Block, Table, Text
from handcalc.documents.records import Section
from handcalc.documents.step_lines import build_relation
from handcalc.documents.tables import split_evenly
from handcalc.engine.evaluation import evaluate_formula
from handcalc.engine.formula import list_operands, parse_formula
from handcalc.engine.layout import format_calculator_syntax
from handcalc.engine.layout_nodes import Brackets, Letter, ScriptNode, build_row
from handcalc.engine.real import Real
from handcalc.engine.rounding import to_exact_decimal, to_exact_formula
from handcalc.engine.rules import ErrorVariant
from handcalc.engine.steps import Step
from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.inputs.model import Problem, Variable
from handcalc.inputs.numbers import format_number
from handcalc.topics.declarative.model import select_variant
from handcalc.topics.declarative.sheet_builder import SheetBuilder
from handcalc.topics.probability.context import EVENT_SECTION, DiscreteContext
from handcalc.topics.probability.details import (
    EVENT_OPTIONS,
    Details,
    add_event_quantity,
    add_variable,
    get_details,
)
from handcalc.topics.probability.events import Event, lay_out_number
from handcalc.topics.probability.topic import ProbabilityTopic
from handcalc.topics.probability.unknown import UNKNOWN, parse_probability_cell, solve_for_unknown

MAX_OUTCOMES = 100
MAX_TABLE_WIDTH = 8  # outcomes in one row of the printed table
UNKNOWN_SECTION = "unknown"


def _get_row_name(index: int) -> str:
    return f"prob_of_row_{index + 1}"


@dataclass(frozen=True)
class RandomVariableContext(DiscreteContext):
    def list_bar_heights(self, event: Event | None) -> list[tuple[Fraction, float]]:
        step = self.model.create_calculation().compute_step("probability")
        return sorted(zip(self.details.outcomes, step.column.to_floats() if step else (), strict=True))

    def has_total(self, column: Step) -> bool:
        return "probability" in (column.name, *column.inputs)

    def describe_distribution(self) -> Text:
        return super().describe_distribution() if self.details.outcomes else ()

    def build_data_blocks(self) -> Iterator[Block]:
        lay_out, details = self.notation.lay_out_formula, self.details
        for indexes in (
            split_evenly(range(len(details.outcomes)), MAX_TABLE_WIDTH) if details.outcomes else ()
        ):
            outcomes = ((build_row(lay_out_number(details.outcomes[index])),) for index in indexes)
            cells = ((build_row(lay_out(details.probabilities[index])),) for index in indexes)
            yield Table((self.format_variable_label("x"), *outcomes), (((lay_out("probability"),), *cells),))

    def describe_section(self, section: Section) -> tuple[Text, Text]:
        equation = self.details.equation
        if section.name != UNKNOWN_SECTION or equation is None:
            return super().describe_section(section)
        lay_out = self.notation.lay_out_formula
        target = lay_out("mu") if equation.uses_mean else lay_out_number(Fraction(1))
        row = build_row(lay_out(equation.polynomial), build_relation(True), target)
        key = "probability.unknown." + ("from-mean" if equation.uses_mean else "from-total")
        why = self.format_message(key, equation=row)
        if equation.is_quadratic:
            why += (" ", *self.format_message("probability.unknown.root"))
        return self.format_message("probability.unknown.title"), why


class RandomVariableTopic(ProbabilityTopic):
    context_class = RandomVariableContext

    def parse_details(self, problem: Problem) -> Details:
        details, data = super().parse_details(problem), problem.data
        if data is None:
            if details.events or "unknown" in problem.options or not problem.givens:
                raise InputError("State the distribution: give --x and --probability, or a data file.", "x")
            return details
        outcomes = _list_fractions(data.inputs["x"][0])
        if not 2 <= len(outcomes) <= MAX_OUTCOMES:
            raise InputError(f"--x takes from 2 to {MAX_OUTCOMES} values, not {len(outcomes):,}.", "x")
        ((outcome, count),) = Counter(outcomes).most_common(1)
        if count > 1:
            message = (
                f"--x has {format_number(outcome)} more than once: list it once, with its whole probability."
            )
            raise InputError(message, "x")
        details = replace(details, outcomes=outcomes)
        if "unknown" in problem.options:
            return self._parse_unknown(details, problem)
        probabilities = _list_fractions(data.inputs["probability"][0])
        _validate_probabilities(probabilities)
        values = list(map(Real.from_number, probabilities))
        if any(to_exact_decimal(value) is None for value in values):  # 1/2 beside 1/3, not 0.5
            return replace(details, probabilities=tuple(parse_formula(str(value)) for value in probabilities))
        return replace(details, probabilities=tuple(map(to_exact_formula, values)))

    def _parse_unknown(self, details: Details, problem: Problem) -> Details:
        assert problem.data
        letter, separator = problem.options["unknown"], problem.options.get("decimal_mark")
        if len(letter) != 1 or not letter.isalpha() or letter == "x":
            raise InputError(f"--unknown takes one letter other than x, not {quote_text(letter)}.", "unknown")
        cells = problem.data.symbolic_cells["probability"]
        formulas = tuple(parse_probability_cell(cell, letter, separator) for cell in cells)
        if not any(map(list_operands, formulas)):
            raise InputError(f"--unknown {letter} does not occur in --probability: leave it out.", "unknown")
        sheet = self.get_sheet(select_variant(self, problem))
        name_index = sheet.build_name_index(sheet.quantities)
        means = (
            given.value for label, given in problem.givens.items() if name_index.resolve_name(label) == "mu"
        )
        equation = solve_for_unknown(details.outcomes, formulas, letter, next(means, None))
        return replace(details, probabilities=formulas, unknown_letter=letter, equation=equation)

    def extend_sheet(self, builder: SheetBuilder) -> None:
        details = get_details(builder.variant)
        add_variable(builder)
        symbol = build_row(Letter("P"), Brackets(Letter("x")))
        builder.quantities["probability"] = replace(
            builder.quantities["probability"], symbol=symbol, aliases=("px", "px=x", "p", "fx")
        )
        square = ScriptNode(Letter(details.letter), superscript=lay_out_number(Fraction(2)))
        builder.quantities["mean_square"] = replace(
            builder.quantities["mean_square"], symbol=build_row(Letter("E"), Brackets(square))
        )
        for name in "xp", "xxp":  # they print as their formulas
            builder.quantities[name] = replace(builder.quantities[name], symbol=None)
        moments = {name: builder.quantities.pop(name) for name in builder.document["quantity"]}
        _add_rows(builder, details)
        builder.quantities |= moments  # they are printed after the unknown is found
        for suffix, event in details.iter_indexed_events():
            _add_event(builder, details, suffix, event)


def _list_fractions(variable: Variable) -> tuple[Fraction, ...]:
    return tuple(Fraction(numerator, variable.denominator) for numerator in variable.numerators)


def _validate_probabilities(probabilities: tuple[Fraction, ...]) -> None:
    for value in probabilities:
        if not 0 <= value <= 1:
            message = f"--probability has {format_number(value)}, but a probability is from 0 to 1."
            raise InputError(message, "probability")
    if (total := sum(probabilities, Fraction())) != 1:
        advice = (
            "write rounded ones as fractions, such as 1/3"
            if abs(total - 1) <= Fraction(1, 50)
            else "check them"
        )
        raise InputError(
            f"The probabilities add up to {format_number(total)}, not 1: {advice}.", "probability"
        )


def _add_rows(builder: SheetBuilder, details: Details) -> None:
    """Declare the probability of each outcome; with an unknown, also it and the column that they make."""
    equation = details.equation
    if equation:
        description = builder.get_message("probability.unknown.description")
        builder.add_quantity(UNKNOWN.name, details.unknown_letter, description)
        errors = [ErrorVariant("known-left-out", equation.error_source)] if equation.error_source else []
        builder.add_rule(UNKNOWN.name, equation.source, UNKNOWN_SECTION, errors, ["unknown"])
        builder.default_targets.insert(0, UNKNOWN.name)
    for index, (outcome, formula) in enumerate(zip(details.outcomes, details.probabilities, strict=True)):
        name = _get_row_name(index)
        add_event_quantity(builder, name, Event.from_value(outcome))
        if list_operands(formula):
            builder.add_rule(name, format_calculator_syntax(formula), UNKNOWN_SECTION)
        else:
            builder.constants[name] = Fraction(*evaluate_formula(formula, {}).to_integer_ratio())
    if equation:
        source = f"column({', '.join(map(_get_row_name, range(len(details.outcomes))))})"
        builder.add_rule("probability", source, "products", is_unrounded=equation.is_rational)
        builder.quantities["probability"] = builder.quantities.pop("probability")


def _add_event(builder: SheetBuilder, details: Details, suffix: str, event: Event) -> None:
    def format_sum(other: Event) -> str:
        indexes = (index for index, outcome in enumerate(details.outcomes) if other.contains_value(outcome))
        return " + ".join(map(_get_row_name, indexes)) or "0"

    source, opposite = format_sum(event), format_sum(event.get_complement())
    errors = {opposite: "opposite-event"}
    for error_id, other in event.list_confusions():
        errors.setdefault(format_sum(other), error_id)
    variants = [
        ErrorVariant(error_id, other) for other, error_id in errors.items() if other not in ("0", source)
    ]
    section = EVENT_SECTION + suffix
    add_event_quantity(builder, f"prob{suffix}", event, is_result=True)
    builder.add_rule(f"prob{suffix}", source, section, variants, EVENT_OPTIONS)
    why_key = "terms" if "+" in source else "row"
    builder.messages[f"steps.{section}.why"] = builder.get_message(f"probability.why.{why_key}")
