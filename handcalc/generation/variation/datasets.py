"""Proposes other data for one problem, by the kinds of its inputs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from statistics import fmean

from handcalc.core.model import Model
from handcalc.generation.variation.columns import (
    Response,
    build_grid,
    compute_sd,
    draw_counts,
    draw_ranking,
    draw_sample,
    is_evenly_spaced,
    is_ranking,
    list_values,
    to_floats,
)
from handcalc.generation.variation.figures import (
    NULL_OPTION,
    Substitution,
    format_to_exponent,
    get_column_key,
    get_unit,
)
from handcalc.generation.variation.scalars import NumberDrawer, ScaleMap
from handcalc.generation.variation.spec import KeptNumbers, VariationSpec
from handcalc.inputs.model import Variable
from handcalc.inputs.numbers import parse_number

_LEADING_NUMBER = re.compile(r"^-?\d+(?:[.,]\d+)?(?=[^\W\d]?$)")  # a whole cell, or the 3 of 3k


def _is_distribution(variable: Variable) -> bool:
    return min(variable.numerators) >= 0 and sum(list_values(variable)) in (1, 100)


class DatasetProposer:
    def __init__(self, model: Model, spec: VariationSpec, kept: KeptNumbers) -> None:
        self._problem, self._spec, self._kept = model.problem, spec, kept
        data = model.problem.data
        assert data
        self._data, self._variables = data, data.variables
        input_specs = {input_spec.name: input_spec for input_spec in model.topic.inputs}
        self._names = [name for name, variables in data.inputs.items() for _ in variables]
        count_names = {
            name
            for name, item in input_specs.items()
            if item.has_counts or item.is_frequency or item.is_probability
        }
        if not spec.scales:  # a user's column of shares or percentages keeps its total
            pairs = zip(self._names, self._variables, strict=True)
            count_names |= {name for name, variable in pairs if _is_distribution(variable)}
        self._count_indexes = {index for index, name in enumerate(self._names) if name in count_names}
        has_counts = not count_names.isdisjoint([*data.inputs, *data.symbolic_cells])
        self._grids = [
            replace(
                grid := build_grid(variable, {v for n, v in kept.values if n == name}, kept.limits),
                step=Fraction(1) if input_specs[name].has_counts else grid.step,
            )
            for name, variable in zip(self._names, self._variables, strict=True)
        ]
        measured_indexes = [i for i in range(len(self._names)) if i not in self._count_indexes]
        self._predictor_indexes, self._last_index = measured_indexes[:-1], max(measured_indexes, default=0)
        if any(item.kind == "groups" for item in input_specs.values()):
            self._predictor_indexes = []
        self._response = None
        if spec.fit and not has_counts and not data.symbolic_cells:
            predictors = [self._variables[index] for index in self._predictor_indexes]
            self._response = Response(self._variables[self._last_index], predictors, spec.fit)
        self.static_indexes = {i for i in range(len(self._names)) if self._is_static(i, has_counts)}
        baseline = model.create_calculation().compute_step(spec.baseline_name) if spec.baseline_name else None
        self._baseline = baseline.column.to_floats() if baseline else None

    def _is_static(self, index: int, has_counts: bool) -> bool:
        """The values of a frequency table stay, as do classes and evenly spaced predictors."""
        name, variable = self._names[index], self._variables[index]
        if name in self._kept.names or name in self._data.symbolic_cells:
            return True
        if index in self._count_indexes:  # equal probabilities are those of a fair die
            return len(set(variable.numerators)) == 1 and sum(list_values(variable)) == 1
        if has_counts or variable.classes:
            return True
        if index not in self._predictor_indexes or self._names[self._last_index] in self._kept.names:
            return False
        return is_evenly_spaced(variable) or bool(self._response and self._response.is_perfect)

    def has_kept_cells(self, indexes: Iterable[int]) -> bool:
        return any(self._grids[index].kept_multiples for index in indexes)

    def draw_data(
        self, maps: Sequence[ScaleMap | None], drawer: NumberDrawer, substitution: Substitution
    ) -> None:
        """Add the new columns to `substitution`. `maps` has an item for each scale of the spec."""
        maps_by_index = {
            index: scale_map
            for scale, scale_map in zip(self._spec.scales, maps, strict=True)
            for index in scale.variable_indexes
        }
        for index, variable in enumerate(self._variables):
            key = get_column_key(variable)
            if key not in substitution.columns and index not in self.static_indexes:
                substitution.columns[key] = self._draw_column(
                    index, maps_by_index.get(index), drawer, substitution
                )
        for name, cells in self._data.symbolic_cells.items():
            if cells not in substitution.symbolic_cells:
                substitution.symbolic_cells[cells] = tuple(self._draw_cell(name, c, drawer) for c in cells)

    def _draw_column(
        self, index: int, scale_map: ScaleMap | None, drawer: NumberDrawer, substitution: Substitution
    ) -> Variable:
        variable, grid = self._variables[index], self._grids[index]
        if index in self._count_indexes:
            return draw_counts(grid, self._baseline, self._data.table_row_count, drawer)
        if self._spec.fit and is_ranking(variable) and is_ranking(self._variables[0]):
            return draw_ranking(variable, drawer)
        values = to_floats(variable)
        mean = fmean(values)
        scale_map = scale_map or ScaleMap(mean, mean + drawer.draw_noise(compute_sd(values) / 4), 0, 1)
        new_mean = scale_map.draw_location(mean, drawer)
        predictors = [substitution.get_variable(self._variables[i]) for i in self._predictor_indexes]
        if index == self._last_index and self._response:
            return grid.build_variable(
                self._response.draw_values(predictors, new_mean, scale_map.stretch, drawer)
            )
        if index == self._last_index and self._spec.has_paired_differences:
            return grid.build_variable(self._draw_paired_values(values, predictors[0], drawer))
        return grid.build_variable(draw_sample(values, new_mean, scale_map.stretch, drawer), keeps_order=True)

    def _draw_paired_values(
        self, values: Sequence[float], new_first_column: Variable, drawer: NumberDrawer
    ) -> list[float]:
        differences = [a - b for a, b in zip(to_floats(self._variables[0]), values, strict=True)]
        null = float(self._problem.parsed_options[NULL_OPTION] or 0)
        mean = ScaleMap(null, null, 0, 1).draw_location(fmean(differences), drawer)
        pairs = zip(to_floats(new_first_column), draw_sample(differences, mean, 1, drawer), strict=True)
        return [first - difference for first, difference in pairs]

    def _draw_cell(self, name: str, cell: str, drawer: NumberDrawer) -> str:
        def replace_number(match: re.Match[str]) -> str:
            number = parse_number(match[0], self._problem.options.get("decimal_mark"))
            unit = get_unit(number)
            if unit is None or self._kept.has_value(name, number.value):
                return match[0]
            return format_to_exponent(
                drawer.draw_number(number.value, unit), number.decimal_exponent, self._problem
            )

        return _LEADING_NUMBER.sub(replace_number, cell)
