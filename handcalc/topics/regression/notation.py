"""Regression's notation: the user's letters, and the order in which their book writes a line."""

from dataclasses import dataclass
from functools import lru_cache

from handcalc.core.notation import Notation
from handcalc.engine.formula import Formula, FunctionCall, Name
from handcalc.engine.layout_nodes import LayoutNode
from handcalc.topics.regression.name_resolution import NOTATION_PRESETS
from handcalc.topics.regression.quantities import build_formula_sheet
from handcalc.topics.regression.symbols import SymbolTable, build_subscript
from handcalc.topics.regression.variant import RegressionVariant


@dataclass(frozen=True)
class RegressionNotation(Notation):
    variant: RegressionVariant
    preset: str
    letters: tuple[str, ...]  # of the predictors, then of the response
    original_letters: tuple[str, ...]  # the same before coding

    @property
    def is_slope_first(self) -> bool:
        return NOTATION_PRESETS[self.preset].is_slope_first

    def resolve_symbol(self, name: Name) -> LayoutNode | Formula:
        if name.matrix_index is None:
            return super().resolve_symbol(name)
        numbers = [str(index + (not self.variant.has_intercept)) for index in name.matrix_index]
        if name.name != "xtx_inverse":
            return super().resolve_symbol(Name(f"b{numbers[0]}"))
        return build_subscript("C", ("," if self.variant.slope_count > 9 else "").join(numbers))

    def reorder_terms(self, name: str, formula: Formula) -> Formula:
        """Return mx + c for c + mx, where the book writes the slope first."""
        is_line = (
            name.partition("[")[0] in ("fitted", "ls_fitted", "pred", "point_fitted")
            and self.variant.slope_count == 1
        )
        if is_line and self.is_slope_first and isinstance(formula, FunctionCall) and formula.function == "+":
            return FunctionCall("+", formula.arguments[::-1])
        return formula


@lru_cache(maxsize=64)
def create_notation(
    variant: RegressionVariant, preset: str, letters: tuple[str, ...], original_letters: tuple[str, ...]
) -> RegressionNotation:
    symbols = SymbolTable(variant, preset, letters, original_letters).build_symbols()
    sheet = build_formula_sheet(variant, preset, symbols)
    return RegressionNotation(sheet, variant, preset, letters, original_letters)
