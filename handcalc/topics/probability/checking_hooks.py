"""Accepts the probability of a count as a difference of entries in a cumulative table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from handcalc.checking.conventions import ConventionRules
from handcalc.checking.hooks import CheckingHooks
from handcalc.core.formula_sheet import FormulaSheet
from handcalc.core.model import Model


class CountCheckingHooks(CheckingHooks):
    def __init__(self, model: Model, table_sheet: FormulaSheet) -> None:
        """`table_sheet` is that of the same problem with --tables."""
        super().__init__(model)
        self._table_sheet = table_sheet

    def build_convention_rules(self) -> Sequence[ConventionRules]:
        primary, *others = super().build_convention_rules()
        return primary, *others, _build_table_convention(primary, self._table_sheet)


@lru_cache(maxsize=64)
def _build_table_convention(primary: ConventionRules, table_sheet: FormulaSheet) -> ConventionRules:
    return replace(primary, rules=table_sheet.rules, convention="cumulative-tables")
