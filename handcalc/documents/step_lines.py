"""A step as a line: symbol = formula = substitution = result. `=` means equal and `≈` means rounded."""

from handcalc.core.notation import Notation
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.exact_forms import get_exact_form, substitute_exact_forms
from handcalc.engine.formula import Formula, FunctionCall, NumberLiteral, collect_function_names
from handcalc.engine.functions import HIDDEN_FUNCTIONS
from handcalc.engine.layout_nodes import LayoutNode, MatrixNode, Number, Operator, build_row
from handcalc.engine.matrices import Matrix
from handcalc.engine.real import Real
from handcalc.engine.rounding import round_and_trim, to_exact_decimal, to_exact_formula
from handcalc.engine.steps import Step

MAX_SYMBOLIC_MATRIX_SIZE = 4


def build_relation(is_exact: bool) -> Operator:
    return Operator("=" if is_exact else "≈")


def to_display_formula(step: Step) -> Formula:
    return to_exact_formula(step.number) if step.is_unrounded else NumberLiteral(step.display_value)


def lay_out_exact_value(step: Step, notation: Notation) -> LayoutNode | None:
    """Return the exact form and the decimal, as in 2/3 ≈ 0.6667; None unless --exact gives `step` a form."""
    form = get_exact_form(step)
    if form is None:
        return None
    exact_node = notation.lay_out_formula(form)
    if isinstance(form, NumberLiteral) and (step.is_unrounded or step.is_displayed_exactly):
        return exact_node
    is_decimal_exact = Real.from_number(step.display_value) == step.number
    return build_row(exact_node, build_relation(is_decimal_exact), Number(step.display_value))


def _lay_out_exact_working(step: Step, notation: Notation) -> list[LayoutNode]:
    """Return the exact substitution and its relation sign, unless it is unavailable or repeats the result."""
    formula = substitute_exact_forms(step)
    if formula is None and step.substitution and step.substitution.is_exact:
        formula = step.substitution.formula if step.substitution.result == step.number else None
    if not isinstance(formula, FunctionCall) or formula == get_exact_form(step):
        return []
    return [build_relation(True), notation.lay_out_formula(notation.reorder_terms(step.name, formula))]


def lay_out_step_formula(step: Step, notation: Notation) -> LayoutNode:
    """Return the symbol, followed by its formula where that says something more."""
    symbol = notation.lay_out_formula(step.name)
    if step.rule is None:
        return symbol
    function_names = collect_function_names(step.rule.formula)
    is_large_matrix = isinstance(step.value, Matrix) and len(step.value.rows) > MAX_SYMBOLIC_MATRIX_SIZE
    if function_names & HIDDEN_FUNCTIONS.keys() or (is_large_matrix and "list" in function_names):
        return symbol
    formula = notation.lay_out_formula(notation.reorder_terms(step.name, step.rule.formula))
    return symbol if formula == symbol else build_row(symbol, build_relation(True), formula)


def lay_out_step(step: Step, notation: Notation) -> LayoutNode:
    definition = lay_out_step_formula(step, notation)
    if isinstance(step.value, Matrix):
        return build_row(definition, *_lay_out_matrix_result(step, step.value))
    if exact_value := lay_out_exact_value(step, notation):
        return build_row(
            definition, *_lay_out_exact_working(step, notation), build_relation(True), exact_value
        )
    result, substitution = notation.lay_out_formula(to_display_formula(step)), step.substitution
    if step.rule and isinstance(step.rule.formula, NumberLiteral):
        return definition
    has_no_names = step.rule is not None and not step.rule.inputs  # the substitution would repeat the formula
    if substitution is None or not isinstance(substitution.formula, FunctionCall) or has_no_names:
        return build_row(definition, build_relation(step.is_unrounded or step.is_displayed_exactly), result)
    displayed_value = step.number if step.is_unrounded else Real.from_number(step.display_value)
    return build_row(
        definition,
        build_relation(substitution.is_exact),
        notation.lay_out_formula(notation.reorder_terms(step.name, substitution.formula)),
        *_lay_out_value_before_ceiling(substitution.formula, notation),
        build_relation(substitution.result == displayed_value),
        result,
    )


def _lay_out_value_before_ceiling(formula: FunctionCall, notation: Notation) -> tuple[LayoutNode, ...]:
    """Return ≈ ⌈216.09⌉ if `formula` rounds up, since books show the value first."""
    if formula.function != "ceil" or not isinstance(formula.arguments[0], FunctionCall):
        return ()
    value = evaluate_or_none(formula.arguments[0], {})
    if not isinstance(value, Real):
        return ()
    digits = round_and_trim(value, -2)
    if Real.from_number(digits).ceil() != value.ceil():
        return ()
    ceiling = FunctionCall("ceil", (NumberLiteral(digits),))
    return build_relation(Real.from_number(digits) == value), notation.lay_out_formula(ceiling)


def _lay_out_matrix_result(step: Step, matrix: Matrix) -> tuple[LayoutNode, LayoutNode]:
    is_given = all(source.rule is None for source in step.inputs.values())
    cells = [
        [
            (to_exact_decimal(entry) if is_given else None) or step.precision.round_for_display(entry)
            for entry in row
        ]
        for row in matrix.rows
    ]
    is_exact = (
        not step.was_rounded and Matrix.from_rows(map(Real.from_number, row) for row in cells) == matrix
    )
    return build_relation(is_exact), MatrixNode(tuple(tuple(map(Number, row)) for row in cells))
