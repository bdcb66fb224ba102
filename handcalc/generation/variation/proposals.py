"""Proposes other numbers for problems that share their data or figures."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from statistics import fmean

from handcalc.core.model import Model
from handcalc.engine.domains import Domain
from handcalc.engine.evaluation import Value
from handcalc.engine.real import Real
from handcalc.generation.variation.columns import compute_sd, list_values, to_floats
from handcalc.generation.variation.datasets import DatasetProposer
from handcalc.generation.variation.figures import (
    EVENT_OPTION,
    NULL_OPTION,
    OptionNumber,
    Substitution,
    get_column_key,
    get_unit,
    iter_option_numbers,
)
from handcalc.generation.variation.givens import (
    GivenRecipe,
    evaluate_plan,
    plan_givens,
    resolve_given_names,
    to_fraction,
)
from handcalc.generation.variation.scalars import (
    RELATIVE_RADIUS,
    NumberDrawer,
    ScaleMap,
    find_decimal_unit,
    find_step,
    is_special_value,
    round_to_step,
)
from handcalc.generation.variation.spec import KeptNumbers, Scale

# In units of the spread:
MAX_SHIFT, DATA_SHIFT, OPTION_NOISE = 1.5, 0.4, 0.3
PERCENTAGE_POINT = Fraction(1, 100)
STRETCH_RADIUS = 0.15
FINE_UNIT = Fraction(1, 10**12)  # of a quantity that is not printed


@dataclass
class _Draft:
    """The state of one proposal."""

    drawer: NumberDrawer
    substitution: Substitution = field(default_factory=Substitution)
    scale_maps: dict[Hashable, ScaleMap] = field(default_factory=dict)
    quantities: dict[tuple[str, Fraction], Fraction] = field(default_factory=dict)  # by name and old value
    givens: dict[tuple[str, Fraction], Fraction] = field(default_factory=dict)  # likewise, once rounded


class Proposer:
    def __init__(self, models: Sequence[Model], kept: KeptNumbers) -> None:
        # The first problem to have a column draws it, so those that constrain it most come first.
        def get_order(model: Model) -> tuple[int, bool]:
            problem = model.problem
            return -len(problem.data.variables if problem.data else ()), NULL_OPTION not in model.known

        self._proposers = [_ModelProposer(model, kept) for model in sorted(models, key=get_order)]

    def draw_substitution(self, drawer: NumberDrawer) -> Substitution:
        """Raise UndefinedError if a given has no value for the drawn numbers."""
        draft = _Draft(drawer)
        for proposer in self._proposers:
            proposer.extend_draft(draft)
        return draft.substitution


class _ModelProposer:
    def __init__(self, model: Model, kept: KeptNumbers) -> None:
        self._spec = spec = model.topic.create_variation_spec(model)
        self._problem, self._model = model.problem, spec.summary_model or model
        self._kept = KeptNumbers({*kept.names, *spec.constant_names}, kept.values, kept.limits)
        self._calculation = self._model.create_calculation()
        self._names_by_label = resolve_given_names(self._model)
        self._option_numbers = list(iter_option_numbers(model.problem))
        self._data = DatasetProposer(model, spec, self._kept) if model.problem.data else None
        # A sample size that is to be found follows from the givens, not they from it.
        base_names = [
            name
            for name in (() if self._data else spec.base_names)
            if name in self._model.givens or self._get_domain(name) != "count" or not model.topic.inputs
        ]
        self._base_values = {name: v for name in base_names if (v := self._get_value(name)) is not None}

    def _get_value(self, name: str) -> Fraction | None:
        step = self._calculation.compute_step(name) if self._calculation.can_plan(name) else None
        return to_fraction(step.value) if step and isinstance(step.value, Real) else None

    def _get_domain(self, name: str) -> Domain:
        quantity = self._model.sheet.get_quantity(name)
        return "probability" if name == NULL_OPTION and quantity.accepts_percent else quantity.domain

    def _is_kept(self, name: str) -> bool:
        """The size of a sample and its degrees of freedom stay, as the number of rows does."""
        quantity, given = self._model.sheet.get_quantity(name), self._model.givens.get(name)
        is_size = quantity.domain == "count" and bool(self._problem.topic.inputs)
        is_fraction = given is not None and given.decimal_exponent is None
        return name in self._kept.names or is_size or is_fraction

    @cached_property
    def _recipes(self) -> list[GivenRecipe]:
        if self._data:
            return [GivenRecipe(name, None) for name in self._model.givens]
        kept_names = list(filter(self._is_kept, self._model.givens))
        return plan_givens(self._model, list(self._base_values), kept_names)

    def extend_draft(self, draft: _Draft) -> None:
        maps = [self._get_scale_map(index, scale, draft) for index, scale in enumerate(self._spec.scales)]
        if self._data:
            self._data.draw_data(maps, draft.drawer, draft.substitution)
        values = self._draw_givens(maps, draft)
        for index, scale in enumerate(self._spec.scales):
            maps[index] = maps[index] or self._compute_scale_map(scale, values)
        for number in self._option_numbers:
            key = (number.option, number.axis, number.value)
            if key not in draft.substitution.options:
                draft.substitution.options[key] = self._draw_option_value(number, maps, draft)

    def _get_scale_map(self, index: int, scale: Scale, draft: _Draft) -> ScaleMap | None:
        data = self._problem.data
        variables = [data.variables[i] for i in scale.variable_indexes] if data else []
        key = get_column_key(variables[0]) if variables else index
        if key not in draft.scale_maps and (scale_map := self._draw_scale_map(scale, draft)):
            draft.scale_maps[key] = scale_map
        return draft.scale_maps.get(key)

    def _draw_scale_map(self, scale: Scale, draft: _Draft) -> ScaleMap | None:
        """Return None if the scale has no spread, or if its centre follows from other givens."""
        drawer, data = draft.drawer, self._problem.data
        stretch = drawer.draw_factor(STRETCH_RADIUS)
        names = [NULL_OPTION] if NULL_OPTION in scale.options and NULL_OPTION in self._model.known else []
        if data and self._data:
            columns = [to_floats(data.variables[index]) for index in scale.variable_indexes]
            if not columns:
                return None
            spread, mean = fmean(map(compute_sd, columns)), fmean(map(fmean, columns))
            if self._data.static_indexes.intersection(scale.variable_indexes):
                return ScaleMap(mean, mean, spread, 1)
            if not names:
                shift = drawer.rng.draw_uniform(-1, 1) * DATA_SHIFT * spread * drawer.amplitude
                has_anchor = self._data.has_kept_cells(scale.variable_indexes)
                return ScaleMap(mean, mean if has_anchor else mean + shift, spread, stretch)
        else:
            spread = float(next(filter(None, map(self._get_value, scale.spreads)), 0))
            names += (n for n in scale.locations if n in self._model.givens or n in self._base_values)
        centre = self._get_value(names[0]) if names and spread else None
        if centre is None:
            return None
        new_centre = self._draw_free_value(names[0], centre, drawer, MAX_SHIFT * spread)
        if any(self._is_null_kept() if name == NULL_OPTION else self._is_kept(name) for name in names):
            new_centre = centre
        draft.quantities.setdefault((names[0], centre), new_centre)
        return ScaleMap(float(centre), float(new_centre), spread, stretch)

    def _is_null_kept(self) -> bool:
        return self._kept.has_value(NULL_OPTION, self._problem.parsed_options[NULL_OPTION])

    def _compute_scale_map(self, scale: Scale, values: dict[str, Value]) -> ScaleMap | None:
        """Return the map to the centre and spread that the new givens `values` imply."""
        numbers = []
        for name in (*scale.locations[:1], *scale.spreads[:1]):
            old_value = None if self._data else self._get_value(name)
            plan = self._model.planner.find_plan(name, values) if old_value else None
            if old_value and plan is not None:
                numbers += [float(old_value), float(evaluate_plan(plan, name, values))]
        if len(numbers) < 4:
            return None
        centre, new_centre, spread, new_spread = numbers
        return ScaleMap(centre, new_centre, spread, new_spread / spread)

    def _get_quantity_unit(self, name: str, value: Fraction) -> Fraction:
        given = self._model.givens.get(name)
        return (get_unit(given) if given else find_decimal_unit(value)) or FINE_UNIT

    def _draw_free_value(
        self, name: str, value: Fraction, drawer: NumberDrawer, max_radius: float | None = None
    ) -> Fraction:
        if choices := self._spec.choices.get(name):
            nearest = sorted(choices, key=lambda choice: abs(choice - value))
            radius = abs(value) * RELATIVE_RADIUS * drawer.amplitude
            count = sum(abs(choice - value) <= radius for choice in choices)
            return drawer.rng.choose_item(nearest[: max(count, round(4 * drawer.amplitude), 2)])
        unit, domain = self._get_quantity_unit(name, value), self._get_domain(name)
        if name not in self._model.givens and name != NULL_OPTION and name not in self._spec.tidy_names:
            unit = FINE_UNIT if domain != "count" else unit
        if name == NULL_OPTION and domain == "probability":
            unit = min(unit, PERCENTAGE_POINT)
        if any(name == test.statistic for test in self._model.sheet.tests):
            value = round_to_step(value * Fraction(drawer.effect), unit)
        return drawer.draw_number(value, unit, domain, max_radius)

    def _draw_quantity(
        self, name: str, value: Fraction, maps: Sequence[ScaleMap | None], draft: _Draft
    ) -> Fraction:
        if (name, value) in draft.quantities:
            return draft.quantities[name, value]
        drawer, new_value = draft.drawer, None
        if self._is_kept(name) or value == 0:
            new_value = value
        for scale, scale_map in zip(self._spec.scales, maps, strict=True):
            if new_value is not None or scale_map is None:
                continue
            if name in scale.locations:
                new_value = Fraction(scale_map.draw_location(float(value), drawer))
            elif name in scale.spreads and value != 1:
                new_value = value * Fraction(scale_map.stretch * drawer.draw_factor(STRETCH_RADIUS))
            if new_value is not None and name in self._model.givens:
                new_value = round_to_step(new_value, self._get_quantity_unit(name, value))
        if new_value is None:
            new_value = self._draw_free_value(name, value, drawer)
        return draft.quantities.setdefault((name, value), new_value)

    def _draw_givens(self, maps: Sequence[ScaleMap | None], draft: _Draft) -> dict[str, Value]:
        """Record the new givens in `draft`, and return them with the other known values."""
        model, substitution = self._model, draft.substitution
        values = dict(model.known)
        for name, value in self._base_values.items():
            values[name] = Real.from_number(self._draw_quantity(name, value, maps, draft))
        new_values = {}
        for recipe in self._recipes:
            name, value = recipe.name, model.givens[recipe.name].value
            if (name, value) not in draft.givens:
                draft.givens[name, value] = (
                    self._round_given(name, evaluate_plan(recipe.plan, name, values))
                    if recipe.plan
                    else self._draw_quantity(name, value, maps, draft)
                )
            new_values[name] = draft.givens[name, value]
            values[name] = Real.from_number(new_values[name])
        for label, name in self._names_by_label.items():
            typed_value = self._problem.givens[label].value
            if typed_value and name in new_values:
                factor = new_values[name] / model.givens[name].value
                substitution.givens.setdefault((label, typed_value), typed_value * factor)
        return {name: values[name] for name in model.known}

    def _round_given(self, name: str, new_value: Fraction) -> Fraction:
        value = self._model.givens[name].value
        step = self._get_quantity_unit(name, value)
        if self._base_values.keys() <= set(self._spec.tidy_names) and new_value % (step / 100) == 0:
            return new_value  # two more digits, such as pence, keep the answer tidy
        if step == 1 and name in self._spec.total_names:
            step *= 2  # whole-number data give a sum and a sum of squares of the same parity
        return value + round_to_step(new_value - value, step)

    def _draw_option_value(
        self, number: OptionNumber, maps: Sequence[ScaleMap | None], draft: _Draft
    ) -> Fraction:
        option, value, unit, axis = number
        drawer = draft.drawer
        if self._kept.has_value(option, value) or unit is None or is_special_value(value, "real"):
            return value
        if option == NULL_OPTION and (null := self._get_value(option)):  # it may be typed as a percentage
            new_null = draft.quantities.get((option, null)) or self._draw_free_value(option, null, drawer)
            return value * new_null / null
        indexes = [index for index, scale in enumerate(self._spec.scales) if option in scale.options]
        if not indexes:
            return drawer.draw_number(value, unit)
        index = indexes[axis % len(indexes)]
        if (linked_value := self._find_linked_value(number, indexes, draft)) is not None:
            return linked_value
        if (scale_map := maps[index]) is None:
            return drawer.draw_number(value, unit)
        noise = drawer.draw_noise(max(OPTION_NOISE * scale_map.spread, float(unit) * 0.7))
        step = find_step(value, unit, scale_map.spread / 3)
        new_value = round_to_step(scale_map.convert_value(float(value)) + noise, step)
        return new_value if new_value * value > 0 and not is_special_value(new_value, "real") else value

    def _find_linked_value(
        self, number: OptionNumber, scale_indexes: Sequence[int], draft: _Draft
    ) -> Fraction | None:
        """An observed point stays a row of the data, and a bound that is the number of trials stays that."""
        data = self._problem.data
        if data is None:
            return draft.givens.get((self._spec.trial_count_name, number.value))
        variables = [data.variables[self._spec.scales[i].variable_indexes[0]] for i in scale_indexes]
        if number.option == EVENT_OPTION:
            values = sorted(set(list_values(variables[0])))
            if number.value not in values:
                return number.value
            row_index = values.index(number.value)
            return draft.drawer.rng.choose_item(values[max(row_index - 1, 0) : row_index + 2])
        rows = list(zip(*map(list_values, variables), strict=True))
        for point in self._problem.parsed_options[number.option]:
            if point in rows and point[number.axis :][:1] == (number.value,):
                new_variable = draft.substitution.get_variable(variables[number.axis])
                if len(point) > 1:
                    return list_values(new_variable)[rows.index(point)]
        return None
