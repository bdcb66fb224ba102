"""Estimates from classes: interpolated quantiles, the range of the boundaries, and the mode."""

from collections.abc import Mapping
from dataclasses import replace

from handcalc.engine.literals import format_literal
from handcalc.engine.rules import ErrorVariant
from handcalc.topics.declarative.sheet_builder import SheetBuilder
from handcalc.topics.descriptive.details import MAX_MODES, ClassRow, Details, format_indexed_name
from handcalc.topics.descriptive.positions import Quantile, iter_quantiles

CLASS_SECTION = "class-quantile"


def add_class_rules(builder: SheetBuilder, details: Details) -> None:
    builder.add_rule("cf", "cumulative(upper, freq)", "cumulative", is_unrounded=True)
    for quantile in iter_quantiles(details, builder.variant.get_choice("quartiles")):
        _add_quantile(builder, quantile, details)
    rows = [row for row in details.classes if row.frequency]
    for name, column, row in ("x_min", "lower", rows[0]), ("x_max", "upper", rows[-1]):
        builder.add_rule(name, _select_cell(column, row), "range", is_unrounded=True)
    builder.messages["steps.range.why"] = builder.get_message("descriptive.class-range")
    modal_classes = details.list_modal_classes()
    description = builder.get_message("descriptive.quantity.modal-class")
    for number, row in enumerate(modal_classes[:MAX_MODES], 1):  # only the checker uses these
        name = format_indexed_name("modal_class", number)
        builder.add_quantity(name, "L", description, role="internal")
        builder.quantities[name] = replace(builder.quantities[name], aliases=())
        builder.add_rule(name, _select_cell("lower", row), "modal-class", is_unrounded=True)
    if len(modal_classes) == 1 and details.has_equal_widths:
        _add_mode(builder, modal_classes[0], details)


def _select_cell(column: str, row: ClassRow | None) -> str:
    return f"cell({column}, {row.index + 1})" if row else "0"


def _declare_cells(
    builder: SheetBuilder, owner_name: str, section: str, cells: Mapping[str, tuple[str, str]]
) -> list[str]:
    """Declare a quantity for each (symbol, source) of `cells`, and return their names."""
    names = []
    for key, (symbol, source) in cells.items():
        name = f"{owner_name.replace('[', '').replace(']', '')}_{key}"
        builder.add_quantity(
            name, symbol, builder.get_message(f"descriptive.quantity.{key}"), role="internal"
        )
        # Every estimate has the same symbols, so they identify none of these.
        builder.quantities[name] = replace(builder.quantities[name], aliases=())
        builder.add_rule(name, source, section, is_unrounded=True)
        names.append(name)
    return names


def _add_quantile(builder: SheetBuilder, quantile: Quantile, details: Details) -> None:
    row = details.find_class(quantile.compute_position(details.count))
    section = f"{CLASS_SECTION}:{quantile.name}"
    cells = {
        "boundary": ("L", _select_cell("lower", row)),
        "below": ("F", _select_cell("cf - freq", row)),
        "frequency": ("f", _select_cell("freq", row)),
        "width": ("w", _select_cell("upper - lower", row)),
    }
    lower, below, frequency, width = _declare_cells(builder, quantile.name, section, cells)
    increase = f"({quantile.source} - {below})/{frequency}*{width}"
    errors = [
        ErrorVariant(key, f"interpolated(lower, upper, freq, {source})", True)
        for key, source in quantile.other_sources.items()
    ]
    errors += [
        ErrorVariant("position-for-value", quantile.source),
        ErrorVariant("midpoint-for-interpolation", f"{lower} + {width}/2"),
        ErrorVariant("width-left-out", f"{lower} + ({quantile.source} - {below})/{frequency}"),
    ]
    if half_gap := details.half_gap:
        errors.append(
            ErrorVariant("limit-for-boundary", f"{lower} + {format_literal(half_gap)} + {increase}")
        )
    options = ["percentile"] if quantile.level else []
    if builder.variant.get_choice("quartiles") in ("halves", "n+1"):
        options.append("quartiles")
    builder.add_rule(quantile.name, f"{lower} + {increase}", section, errors, options)


def _add_mode(builder: SheetBuilder, row: ClassRow, details: Details) -> None:
    previous_row = next((other for other in details.classes if other.upper == row.lower), None)
    next_row = next((other for other in details.classes if other.lower == row.upper), None)
    cells = {
        "boundary": ("L", _select_cell("lower", row)),
        "previous": ("f_0", _select_cell("freq", previous_row)),
        "frequency": ("f_1", _select_cell("freq", row)),
        "next": ("f_2", _select_cell("freq", next_row)),
        "width": ("w", _select_cell("upper - lower", row)),
    }
    lower, before, modal, after, width = _declare_cells(builder, "mode", "class-mode", cells)
    errors = [
        ErrorVariant("modal-midpoint", f"{lower} + {width}/2", True),
        ErrorVariant("frequency-for-value", modal),
    ]
    source = f"{lower} + ({modal} - {before})/(2*{modal} - {before} - {after})*{width}"
    builder.add_rule("mode", source, "class-mode", errors)
