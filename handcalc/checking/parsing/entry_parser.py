"""Converts a label and its content to submitted values."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeAlias

from handcalc.checking.parsing.answer_parser import get_decimal_separator, parse_answer, split_range
from handcalc.checking.parsing.column_mapping import extract_quantity_label
from handcalc.checking.parsing.decision_parser import DECISION_LABEL, parse_decision
from handcalc.checking.parsing.formula_remarks import add_formula_remark
from handcalc.checking.parsing.hooks import Meaning, get_parsing_hooks
from handcalc.checking.parsing.interval_parser import (
    parse_interval,
    resolve_interval,
    validate_confidence_level,
)
from handcalc.checking.parsing.label_normalization import ABSOLUTE_VALUE, SPREADSHEET_LIMIT, iter_label_forms
from handcalc.checking.parsing.misplaced_cells import find_missing_row
from handcalc.checking.parsing.name_matching import (
    build_unknown_label_error,
    compute_relative_distance,
    resolve_label,
)
from handcalc.checking.parsing.unchecked import UncheckedItem, WorkLimitError
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.core.name_resolution import validate_row_number
from handcalc.engine.columns import Column
from handcalc.engine.real import ZERO
from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_LINE_LENGTH, quote_text
from handcalc.inputs.numbers import is_empty_or_na, is_number
from handcalc.inputs.value_lists import split_values

MAX_VALUES = 5_000
_QUALIFIED_LETTER = re.compile(r"[^\W\d_] ?[(\[][^\W\d_][^()\[\]]+[)\]]")
_ValueParser = Callable[[str, str | Sequence[str], ReferenceSolution], list[SubmittedValue] | None]


class WorkLine(NamedTuple):
    """A name with one text, or with the cells of a column."""

    name: str
    content: str | Sequence[str]
    source: str = ""  # the text as submitted, where it differs from `name = content`

    def get_text(self) -> str:
        value = self.content if isinstance(self.content, str) else " ".join(self.content)
        return self.source or f"{self.name.strip()} = {value}"


ParseResult: TypeAlias = list[SubmittedValue] | UncheckedItem


def validate_value_count(count: int) -> None:
    if count > MAX_VALUES:
        message = f"The work has more than {MAX_VALUES:,} values, which is the limit: check the totals first."
        raise WorkLimitError(message, "work")


def parse_item(
    item: WorkLine | UncheckedItem,
    reference: ReferenceSolution,
    submitted_names: frozenset[str] = frozenset(),
) -> ParseResult:
    """As `parse_work_line`, but return an UncheckedItem if `item` is unreadable."""
    if isinstance(item, UncheckedItem):
        return item
    try:
        return parse_work_line(item, reference, submitted_names) or UncheckedItem.from_text(item.get_text())
    except WorkLimitError:
        raise
    except InputError as error:
        return UncheckedItem.from_text(item.get_text(), error)


def parse_work_line(
    line: WorkLine, reference: ReferenceSolution, submitted_names: frozenset[str] = frozenset()
) -> list[SubmittedValue]:
    """Parse one line of work. A missing value (empty or `NA`) gives no values.

    `submitted_names`, the quantities in the rest of the work, help to resolve an ambiguous label such as `p`.
    """
    text, content = line.name.strip(), line.content
    if isinstance(content, str) and is_empty_or_na(content.strip()):
        return []
    if isinstance(content, str) and DECISION_LABEL.fullmatch(text):
        return [parse_decision(content, reference)]
    is_short_text = isinstance(content, str) and len(text + content) <= MAX_LINE_LENGTH
    hooks = get_parsing_hooks(reference)
    for label in _iter_candidate_labels(text, content, reference):
        if is_short_text and (coefficients := hooks.parse_equation(label, str(content))) is not None:
            return coefficients
        parse_value: _ValueParser = _parse_named_value
        if absolute := ABSOLUTE_VALUE.fullmatch(label):
            label = absolute[absolute.lastindex or 0].strip()
            parse_value = partial(_parse_absolute_value, written_label=f"|{label}|")
        submitted_values = parse_value(label, content, reference)
        if submitted_values is None:
            continue
        if not submitted_values:
            return []
        if preferred_name := hooks.find_preferred_name(label, submitted_values[0], submitted_names):
            return parse_value(preferred_name, content, reference) or submitted_values
        alternative_names = hooks.list_alternative_names(label, submitted_values, submitted_names)
        return _select_nearest_quantity(submitted_values, alternative_names, content, reference, parse_value)
    raise build_unknown_label_error(text, reference)


def _parse_named_value(
    name: str, content: str | Sequence[str], reference: ReferenceSolution
) -> list[SubmittedValue] | None:
    if SPREADSHEET_LIMIT.fullmatch(name):
        validate_confidence_level(name, reference)
    if meanings := resolve_label(name, reference):
        return _parse_values(name, meanings, content, reference)
    if interval := resolve_interval(name, reference):
        return parse_interval(name, interval, content, reference)
    return None


def _parse_absolute_value(
    name: str, content: str | Sequence[str], reference: ReferenceSolution, written_label: str
) -> list[SubmittedValue] | None:
    """Parse `content` as the absolute value of `name`, and give it the sign of the expected value."""
    if isinstance(content, str):
        content = re.sub(r"\|([^|]+)\|", r"abs(\1)", content)
    submitted_values = _parse_named_value(name, content, reference)
    if submitted_values is None:
        return None
    signed_values = []
    for submitted in submitted_values:
        if reference.get_expected(submitted) < ZERO:
            # The operands may be unsigned too, so the arithmetic cannot be matched to a formula.
            submitted = replace(submitted, value=-submitted.value, is_negated=True, arithmetic=None)
        signed_values.append(replace(submitted, written_label=written_label))
    return signed_values


def _select_nearest_quantity(
    submitted_values: list[SubmittedValue],
    alternative_names: Sequence[str],
    content: str | Sequence[str],
    reference: ReferenceSolution,
    parse_value: _ValueParser,
) -> list[SubmittedValue]:
    candidates = [submitted_values]
    for name in alternative_names:
        with suppress(InputError):  # the problem does not determine `name`
            if candidate := parse_value(name, content, reference):
                candidates.append(candidate)
    if len(candidates) == 1:
        return submitted_values
    return min(candidates, key=lambda candidate: compute_relative_distance(candidate, reference))


def _iter_candidate_labels(
    text: str, content: str | Sequence[str], reference: ReferenceSolution
) -> Iterator[str]:
    yield from iter_label_forms(text)
    if part := extract_quantity_label(text, reference):
        # `x (smoothed)` is not a copy of the data.
        is_data = any(name in reference.model.known for name, _ in resolve_label(part, reference))
        if not (is_data and _QUALIFIED_LETTER.fullmatch(text)):
            yield part
    if isinstance(content, str) and (label := get_parsing_hooks(reference).infer_label(text, content)):
        yield label


def _parse_values(
    label: str, meanings: list[Meaning], content: str | Sequence[str], reference: ReferenceSolution
) -> list[SubmittedValue]:
    sheet = reference.model.sheet
    column_name = next((name for name, row in meanings if name in sheet.column_names and row is None), None)
    if column_name and isinstance(content, str):
        cells = split_values(content.rpartition("=")[2], get_decimal_separator(reference))[0]
        is_list = (
            len(cells) > 1
            and not is_number(content)
            and all(is_number(cell) or is_empty_or_na(cell) for cell in cells)
        )
        if is_list or len(meanings) == 1 or reference.row_count == len(cells) == 1:
            content = cells
    if not isinstance(content, str):
        if column_name:
            return _parse_cells(column_name, content, reference)
        if len(content) != 1:
            raise InputError(
                f"{quote_text(label)} is one number, but {len(content):,} are written for it.", "work"
            )
        content = content[0]
    name, row = next((meaning for meaning in meanings if meaning[0] != column_name), meanings[0])
    if row is not None:
        return [_parse_cell(name, row, content, reference)]
    if name in sheet.column_names:
        return _parse_cells(name, [content], reference)
    bounds = split_range(content) if sheet.get_quantity(name).role == "p-value" else []
    expected = reference.get_number(name)
    return [
        add_formula_remark(
            _read_lower_critical_value(parse_answer(name, text, expected, reference), reference),
            content,
            reference,
        )
        for text in bounds or [content]
    ]


def _read_lower_critical_value(submitted: SubmittedValue, reference: ReferenceSolution) -> SubmittedValue:
    """Take a negative critical value as the lower one, unless only the upper tail rejects."""
    sheet = reference.model.sheet
    tails = {test.tail for test in sheet.tests if test.critical_value == submitted.name}
    if (
        sheet.get_quantity(submitted.name).role != "critical-value"
        or submitted.value >= ZERO
        or tails == {"greater"}
    ):
        return submitted
    return replace(submitted, value=-submitted.value, is_negated=True, arithmetic=None)


def _get_column(name: str, reference: ReferenceSolution) -> Column:
    column = reference.get_value(name)
    assert isinstance(column, Column)
    return column


def _parse_cell(name: str, row: int, text: str, reference: ReferenceSolution) -> SubmittedValue:
    column = _get_column(name, reference)
    validate_row_number(name, row, len(column), "work")
    return replace(parse_answer(f"{name}[{row}]", text, column[row - 1], reference), name=name, row=row)


def _parse_cells(name: str, texts: Sequence[str], reference: ReferenceSolution) -> list[SubmittedValue]:
    validate_value_count(len(texts))
    row_count = len(_get_column(name, reference))
    if len(texts) != row_count:
        missing_row = find_missing_row({name: texts}, reference) if len(texts) == row_count - 1 else None
        cause = f" (row {missing_row} is missing)" if missing_row else ""
        raise InputError(
            f"{name} is a column of {row_count:,} values, and the work has {len(texts):,}{cause}: "
            f"give them all, with NA for a gap, or name single cells such as {name}[1].",
            "work",
        )
    return [
        _parse_cell(name, row, text, reference)
        for row, text in enumerate(texts, 1)
        if not is_empty_or_na(text)
    ]
