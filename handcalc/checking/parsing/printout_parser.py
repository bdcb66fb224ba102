"""Parses a table in which a row and a column together name each value, such as an ANOVA table."""

from collections.abc import Sequence
from itertools import zip_longest

from handcalc.checking.parsing.entry_parser import WorkLine
from handcalc.checking.parsing.hooks import get_parsing_hooks
from handcalc.checking.parsing.label_normalization import MAX_LABEL_LENGTH
from handcalc.checking.parsing.unchecked import UncheckedItem
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.inputs.numbers import is_empty_or_na


def parse_printout_row(
    header: Sequence[str], row: Sequence[str], reference: ReferenceSolution
) -> list[WorkLine | UncheckedItem]:
    """Return the values in `row`; an empty list unless `header` and `row` belong to such a table."""
    hooks = get_parsing_hooks(reference)
    headings = ["", *header] if len(row) > len(header) else header  # the first column may have no heading
    if not row or not row[0] or max(map(len, (row[0], *headings))) > MAX_LABEL_LENGTH:
        return []
    if not hooks.is_printout_header(headings):
        return []
    names = [hooks.resolve_printout_cell(row[0], heading) if heading else None for heading in headings[1:]]
    if not any(names):
        return []
    items: list[WorkLine | UncheckedItem] = []
    for heading, name, cell in zip_longest(headings[1:], names, row[1:], fillvalue=""):
        if is_empty_or_na(cell) or cell in "-–—":
            continue
        source = f"{row[0]}, {heading}: {cell}"
        if name := name or hooks.resolve_printout_heading(heading):
            items.append(WorkLine(name, cell, source))
        else:
            items.append(UncheckedItem.from_text(source, "It is no step of this problem."))
    return items
