"""Loads work from a mapping, `NAME=VALUE` texts, a text file, a CSV file or a workbook."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from handcalc.checking.decisions import DECISION
from handcalc.checking.parsing.context_rules import resolve_critical_values, resolve_values_before_ceiling
from handcalc.checking.parsing.entry_parser import WorkLine, parse_item, validate_value_count
from handcalc.checking.parsing.hooks import get_parsing_hooks
from handcalc.checking.parsing.misplaced_cells import tag_misplaced_cells
from handcalc.checking.parsing.table_parser import parse_work_table
from handcalc.checking.parsing.text_parser import parse_work_text
from handcalc.checking.parsing.unchecked import NO_VALUE_REASON, UncheckedItem
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.inputs.numbers import is_empty_or_na, to_cell_text
from handcalc.inputs.sources import TextFile, get_source_path, is_file, open_file
from handcalc.inputs.tables.in_memory_tables import has_columns
from handcalc.inputs.value_lists import is_collection, is_inline_work, list_items
from handcalc.options.declaration import to_list


def list_work_paths(work: object) -> tuple[Path, ...]:
    paths = (get_source_path(source) for source in to_list(work) if not is_inline_work(source))
    return tuple(path for path in paths if path)


@dataclass(frozen=True)
class ParsedWork:
    reference: ReferenceSolution  # of the problem, extended by `ParsingHooks.extend_reference`
    submitted_values: list[SubmittedValue]
    unchecked: list[UncheckedItem]


def parse_work(work: object, reference: ReferenceSolution) -> ParsedWork:
    """Parse every readable line, and list the others. Raise InputError only if no line is readable."""
    sources = [_open_source(source, reference) for source in to_list(work)]
    parsed = parse_sources(sources, reference)
    hooks = get_parsing_hooks(reference)
    extended_reference = hooks.extend_reference(parsed.unchecked)
    if extended_reference is not reference:
        parsed = parse_sources(sources, extended_reference)
    if not parsed.submitted_values:
        errors = (item.error for item in parsed.unchecked if item.error)
        message = f"There is no work to check: give a value, such as --work {hooks.example_label}=6.4."
        raise next(errors, InputError(message, "work"))
    return parsed


def parse_work_strictly(work: object, reference: ReferenceSolution) -> list[SubmittedValue]:
    """Parse work that must be readable throughout. Raise InputError at the first line that is not."""
    parsed = parse_sources([_open_source(source, reference) for source in to_list(work)], reference)
    for item in parsed.unchecked:
        raise item.error or InputError(f"{quote_text(item.text)} cannot be checked. {item.reason}", "work")
    return parsed.submitted_values


def parse_sources(sources: list[object], reference: ReferenceSolution) -> ParsedWork:
    """Parse opened `sources`, even if no line is readable."""
    items = [item for source in sources for item in _iter_work_lines(source, reference)]
    results, value_count = [], 0
    for item in items:
        result = parse_item(item, reference)
        results.append(result)
        value_count += (
            sum(not _copies_data(submitted, reference) for submitted in result)
            if isinstance(result, list)
            else 1
        )
        validate_value_count(value_count)
    hooks = get_parsing_hooks(reference)
    keys = {key for source in sources if isinstance(source, Mapping) for key in source}
    submitted_values: list[SubmittedValue] = []
    unchecked: list[UncheckedItem] = []
    fixed_labels = keys.intersection(reference.names)
    results = resolve_critical_values(items, results, fixed_labels, reference)
    for result in hooks.reinterpret_work(items, results, fixed_labels):
        if isinstance(result, list):
            submitted_values += result
        elif result.reason == NO_VALUE_REASON:
            unchecked.append(replace(result, reason=NO_VALUE_REASON.format(label=hooks.example_label)))
        else:
            unchecked.append(result)
    if decisions := _list_ambiguous_decisions(submitted_values, reference):
        reason = "The work is for another test than the problem sets: name its p-value with --find."
        unchecked += (UncheckedItem.from_text(decision.text, reason) for decision in decisions)
        submitted_values = [submitted for submitted in submitted_values if submitted not in decisions]
    tagged_values = tag_misplaced_cells(resolve_values_before_ceiling(submitted_values, reference), reference)
    return ParsedWork(
        reference,
        [submitted for submitted in tagged_values if not _copies_data(submitted, reference)],
        unchecked,
    )


def _list_ambiguous_decisions(
    submitted_values: list[SubmittedValue], reference: ReferenceSolution
) -> list[SubmittedValue]:
    """Return the decisions, if the other `submitted_values` belong to another test than the problem's."""
    decisions = [submitted for submitted in submitted_values if submitted.name == DECISION]
    select_tests = reference.model.select_decision_tests
    if decisions and select_tests({submitted.name for submitted in submitted_values}) != select_tests(()):
        return decisions
    return []


def _copies_data(submitted: SubmittedValue, reference: ReferenceSolution) -> bool:
    """Return whether `submitted` is a cell that equals the given data, and so needs no verdict."""
    column = reference.model.known.get(submitted.name)
    return (
        submitted.row is not None and column is not None and submitted.select_value(column) == submitted.value
    )


def _open_source(source: object, reference: ReferenceSolution) -> object:
    """Read a file once, because standard input cannot be read again."""
    if isinstance(source, str) and is_inline_work(source):
        return TextFile(source.replace("\r", "\n"), "The work")
    if has_columns(source):
        return source
    if not is_file(source):
        kind = type(source).__name__
        raise InputError(f"The work is a {kind}: pass a dict of names and values, a text or a file.", "work")
    if isinstance(source, str) and source != "-" and not Path(source).exists():
        label = get_parsing_hooks(reference).example_label
        message = f"{quote_text(source)} is no file, and not NAME=VALUE either: write it like {label}=6.4."
        raise InputError(message, "work")
    return open_file(source)


def _iter_work_lines(source: object, reference: ReferenceSolution) -> Iterator[WorkLine | UncheckedItem]:
    if isinstance(source, Mapping):
        for name, value in source.items():
            texts = list(map(to_cell_text, list_items(value)))
            if not all(is_empty_or_na(text.strip()) for text in texts):  # a form sends its empty fields too
                yield WorkLine(str(name), texts if is_collection(value) else texts[0])
    elif isinstance(source, TextFile):
        yield from parse_work_text(source, reference)
    else:
        yield from parse_work_table(source, reference)
