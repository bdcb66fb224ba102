"""The `if` of a refusal or a note: two formulas and a relation."""

import operator
import re

from handcalc.engine.calculation import Calculation
from handcalc.engine.formula import parse_formula

RELATIONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_RELATION = re.compile(f"({'|'.join(RELATIONS)})")


def evaluate_comparison(source: str, calculation: Calculation) -> bool:
    """Return False if a side has no value. Computes in `calculation` whatever the sides need."""
    left_source, relation, right_source = _RELATION.split(source)
    values = [calculation.compute_formula(parse_formula(side)) for side in (left_source, right_source)]
    return all(value is not None for value in values) and bool(RELATIONS[relation](*values))
