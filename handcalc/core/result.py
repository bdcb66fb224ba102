"""A solved problem: the recorded steps to print."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from handcalc.core.model import Model
from handcalc.engine.calculation import Calculation
from handcalc.engine.columns import Column
from handcalc.engine.formula import collect_function_names
from handcalc.engine.functions import ARITHMETIC_FUNCTIONS
from handcalc.engine.steps import Step


@dataclass(frozen=True)
class Result:
    model: Model
    calculation: Calculation  # holds more than is printed, and can compute more
    steps: dict[str, Step]  # those to print, in order, with the data and givens that they use
    requests: Sequence[tuple[str, int | None]] = ()  # by --find; empty for the whole solution
    undefined_names: Sequence[str] = ()  # targets that have no value for these numbers
    unused_options: Sequence[str] = ()  # set by a stored file, and so noted instead of refused

    @property
    def requested_names(self) -> list[str]:
        return [name for name, _ in self.requests]

    @cached_property
    def cell_rows(self) -> dict[str, list[int]]:
        """The row numbers of each column that is needed only for cells, as with --find residual[3]."""
        row_numbers: dict[str, set[int]] = {}
        whole_names = {name for name, row_number in self.requests if row_number is None}
        for name, row_number in self.requests:
            if row_number is not None:
                row_numbers.setdefault(name, set()).add(row_number)
        for name, step in reversed(self.steps.items()):
            if name in row_numbers and name not in whole_names and _is_computed_row_by_row(step):
                for input_name in step.inputs:
                    row_numbers.setdefault(input_name, set()).update(row_numbers[name])
            else:
                whole_names.update([name, *step.inputs])
        return {name: sorted(row_numbers[name]) for name in self.steps if name not in whole_names}

    def group_cells(self, steps: Sequence[Step]) -> dict[int, list[Step]]:
        """Return by row number the cells of those `steps` that are in `cell_rows`."""
        cells: dict[int, list[Step]] = {}
        for step in steps:
            for row_number in self.cell_rows.get(step.name, ()):
                cells.setdefault(row_number, []).append(step.get_cell_step(row_number - 1))
        return dict(sorted(cells.items()))


def _is_computed_row_by_row(step: Step) -> bool:
    if step.rule is None or not isinstance(step.value, Column):
        return False
    return collect_function_names(step.rule.formula) <= ARITHMETIC_FUNCTIONS.keys()
