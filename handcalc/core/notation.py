"""Lays out formulas with a topic's symbols. A name with no symbol prints as its formula, as x − x̄ does."""

from dataclasses import dataclass
from functools import cached_property

from handcalc.core.formula_sheet import FormulaSheet
from handcalc.core.name_resolution import split_index
from handcalc.engine.formula import Formula, Name
from handcalc.engine.layout import lay_out_formula
from handcalc.engine.layout_nodes import LayoutNode, Letter


@dataclass(frozen=True)
class Notation:
    sheet: FormulaSheet

    def resolve_symbol(self, name: Name) -> LayoutNode | Formula:
        base_name, _ = split_index(name.name)
        if symbol := self.sheet.get_quantity(name.name).symbol or self.sheet.get_quantity(base_name).symbol:
            return symbol
        if len(base_name) == 1 and base_name not in self.sheet.rules:
            return Letter(base_name)
        return self.sheet.rules[base_name][0].formula

    def lay_out_formula(self, formula: Formula | str) -> LayoutNode:
        if not isinstance(formula, str):
            return lay_out_formula(formula, self.resolve_symbol)
        if formula not in self._nodes_by_name:
            self._nodes_by_name[formula] = lay_out_formula(Name(formula), self.resolve_symbol)
        return self._nodes_by_name[formula]

    @cached_property
    def _nodes_by_name(self) -> dict[str, LayoutNode]:
        return {}

    def reorder_terms(self, name: str, formula: Formula) -> Formula:
        """Return `formula`, the right side for `name`, in the order that the user's book writes it."""
        return formula
