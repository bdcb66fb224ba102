"""What `handcalc.solve` returns for a problem."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import cached_property
from pathlib import Path
from typing import Any

from handcalc.api.renderable import Renderable
from handcalc.core.blocks import Document
from handcalc.core.name_resolution import split_index
from handcalc.documents.notes import build_excluded_row_notes
from handcalc.documents.solution import build_solution_document
from handcalc.documents.solution_json import format_json_number, serialize_solution
from handcalc.engine import lazy_sympy as sympy
from handcalc.engine.columns import Column
from handcalc.engine.layout import format_calculator_syntax
from handcalc.engine.real import Real
from handcalc.engine.steps import Step
from handcalc.engine.sympy_conversion import to_sympy
from handcalc.errors import InputError
from handcalc.inputs.model import Problem
from handcalc.render.formats import to_plain_text


class UnknownQuantityError(InputError, KeyError):
    __str__ = InputError.__str__


@dataclass(frozen=True)
class Quantity:
    """One value of a solution."""

    _step: Step = field(repr=False)

    @property
    def name(self) -> str:
        return self._step.name

    @property
    def exact(self) -> Any:
        """A SymPy number: a rational, a root, or a Float of 50 digits after a logarithm or a distribution."""
        return self._step.number.to_sympy()

    @property
    def formula(self) -> "sympy.Eq | None":
        """The equation that gave the value, in symbols named as the quantities; None for a given."""
        rule = self._step.rule
        return sympy.Eq(sympy.Symbol(self.name), to_sympy(rule.formula), evaluate=False) if rule else None

    @property
    def shown(self) -> str:
        return format_json_number(self._step.display_value)

    @property
    def substitution(self) -> str | None:
        """The printed line in calculator syntax, if there is one."""
        formula = self._step.calculator_formula
        return format_calculator_syntax(formula) if formula else None

    def __float__(self) -> float:
        return float(self._step.number)

    def __round__(self, decimals: int | None = None) -> float:
        """Round the exact value as a solution does: halves go away from zero."""
        rounded = self._step.number.round_to_exponent(-(decimals or 0))
        return int(rounded) if decimals is None else float(rounded)

    def __format__(self, format_spec: str) -> str:
        """Format as a Decimal, with halves away from zero."""
        if not format_spec:
            return str(self)
        with localcontext(rounding=ROUND_HALF_UP):
            return format(Decimal(repr(float(self))), format_spec)

    def __repr__(self) -> str:
        return f"<{self.name} {'=' if self._step.is_displayed_exactly else '≈'} {self.shown}>"


class Solution(Renderable):
    """`solution["b1"]`, `solution["slope"]` and `solution["residual[3]"]` are each a Quantity."""

    def __init__(self, problem: Problem, template_directory: Path | None = None) -> None:
        self.source_paths = problem.source_paths
        self._context = problem.topic.create_solved_context(problem, template_directory)

    def _find_step(self, requested_name: str, is_column: bool) -> Step:
        """Return the step for `requested_name`, computing it if the solution does not print it."""
        model, calculation = self._context.model, self._context.result.calculation
        base_name, index = split_index(requested_name)
        suffix = f"[{index}]" if index not in (None, 1) else ""
        for name in model.name_index.find_matches(base_name):
            step = calculation.compute_step(name)
            if step is None:
                raise UnknownQuantityError(f"{name} has no value for this problem.")
            if isinstance(step.value, Column):
                if is_column:
                    return step
                if index and index <= len(step.value):
                    return step.get_cell_step(index - 1)
                raise UnknownQuantityError(
                    f"{name} is a column: ask for {name}[1] to {name}[{len(step.value)}]."
                )
            step = calculation.compute_step(name + suffix)
            if step and isinstance(step.value, Real) and not is_column:
                return step
        raise UnknownQuantityError(str(model.build_unknown_name_error(requested_name, "find")))

    def __getitem__(self, name: str) -> Quantity:
        return Quantity(self._find_step(name, is_column=False))

    def column(self, name: str) -> list[Quantity]:
        step = self._find_step(name, is_column=True)
        return [Quantity(step.get_cell_step(index)) for index in range(len(step.column))]

    @property
    def steps(self) -> list[Quantity]:
        """The printed values, in working order."""
        return [Quantity(step) for step in self._context.steps.values() if isinstance(step.value, Real)]

    def __iter__(self) -> Iterator[str]:
        return (quantity.name for quantity in self.steps)

    @property
    def equation(self) -> str | None:
        """The right side of the equation to predict with, in calculator syntax."""
        equation: str | None = self._context.build_json_fields().get("equation")
        return equation

    @property
    def notes(self) -> list[tuple[str, str]]:
        """The kind and the text of each."""
        return [(note.kind, to_plain_text(note.text)) for note in self._context.list_notes()]

    @property
    def warnings(self) -> list[str]:
        return [to_plain_text(note.text) for note in build_excluded_row_notes(self._context)]

    @cached_property
    def _documents(self) -> Sequence[Document]:
        return [build_solution_document(self._context)]

    def to_dict(self) -> dict[str, Any]:
        return serialize_solution(self._context)

    def __repr__(self) -> str:
        return f"<Solution: {self.equation or ', '.join(self)}>"
