"""Assigns the columns of a table to the inputs of a topic."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from itertools import chain

from handcalc.errors import ColumnChoiceError, InputError, format_list
from handcalc.inputs.limits import format_quoted_list, quote_text
from handcalc.inputs.model import InputSpec
from handcalc.inputs.tables.column_labels import (
    GROUP_HEADING,
    ROW_NUMBER_HEADING,
    counts_from_one,
    normalize_heading,
)
from handcalc.inputs.tables.table import Table, TableColumn

_MIN_ROWS_FOR_NUMBERING = 6  # a shorter run 1, 2, 3 is a plausible sample


def find_column_index(table: Table, name: str, option: str) -> int:
    key = normalize_heading(name)
    for matches in (
        [index for index, column in enumerate(table.columns) if column.heading == name],
        [index for index, column in enumerate(table.columns) if normalize_heading(column.heading) == key],
        [
            index
            for index, column in enumerate(table.columns)
            if key in map(normalize_heading, column.aliases)
        ],
        [index for index, column in enumerate(table.columns) if key in _split_name_and_letter(column)],
    ):
        if len(matches) == 1:
            return matches[0]
        if matches:
            positions = format_list((index + 1 for index in matches[:10]), "or")
            raise InputError(
                f"Several columns are headed {quote_text(name)}: give --{option} the position, {positions}.",
                option,
            )
    if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(table.columns):
        return int(name) - 1
    close_matches = get_close_matches(
        key[:100], {normalize_heading(label): label for label in table.labels[:1000]}, n=1
    )
    labels = sorted(table.labels, key=lambda label: normalize_heading(label) not in close_matches)
    raise InputError(
        f"There is no column {quote_text(name)}: give --{option} one of {format_quoted_list(labels, 'or')}.",
        option,
    )


def _split_name_and_letter(column: TableColumn) -> tuple[str, ...]:
    """Return ("temperature", "t") for the heading `Temperature, t (C)`, or () if it has no letter."""
    match = re.fullmatch(r"(.+), ?([^\W\d_])", normalize_heading(column.name))
    return match.groups() if match else ()


def choose_paired_columns(
    table: Table, specs: Sequence[InputSpec], column_names: Mapping[str, Sequence[str]]
) -> dict[str, list[int]]:
    """Return the column indexes of each input. An optional input that has none is omitted."""
    chosen = {spec.name: _find_named_columns(table, spec, column_names[spec.name]) for spec in specs}
    for spec in specs:
        if not chosen[spec.name]:
            chosen[spec.name] = _find_headed_columns(table, spec, set(chain(*chosen.values())))
    used_indexes = list(chain(*chosen.values()))
    missing_specs = [spec for spec in specs if not chosen[spec.name] and not spec.is_optional]
    candidates = _list_candidates(table, used_indexes, len(missing_specs))
    if missing_specs:
        if len(candidates) < len(missing_specs):
            raise _build_too_few_columns_error(table, used_indexes, missing_specs)
        is_headerless = not table.has_unparsed_header and not any(
            table.columns[index].name for index in candidates
        )
        if len(candidates) > len(missing_specs) or (len(missing_specs) > 1 and not is_headerless):
            raise _build_choice_error(table, candidates, missing_specs)
        chosen |= {spec.name: [index] for spec, index in zip(missing_specs, candidates, strict=True)}
    _validate_distinct_columns(table, used_indexes, specs[0].name)
    return {name: indexes for name, indexes in chosen.items() if indexes}


def choose_sample_columns(
    table: Table, spec: InputSpec, column_names: Sequence[str], label_column_name: str | None
) -> list[int]:
    """Return the index of the column of values or, for groups without a label column, one for each group."""
    label_indexes = [] if label_column_name is None else [find_column_index(table, label_column_name, "by")]
    takes_one_column = spec.kind == "column" or bool(label_indexes)
    indexes = _find_named_columns(table, spec, column_names)
    if not indexes and takes_one_column:
        indexes = _find_headed_columns(table, spec, set(label_indexes))
    if not indexes:
        indexes = _list_candidates(table, label_indexes, 1)
        indexes = [index for index in indexes if not _is_row_numbering(table.columns[index])] or indexes
        if not indexes:
            raise _build_too_few_columns_error(table, label_indexes, [spec])
        if not takes_one_column:
            _validate_evident_groups(table, spec, indexes)
        elif len(indexes) > 1:
            raise _build_choice_error(table, indexes, [spec])
    if label_indexes and len(indexes) > 1:
        message = f"With --by {quote_text(label_column_name)}, --{spec.name} takes one column"
        raise InputError(f"{message}, not {len(indexes)}.", spec.name)
    _validate_distinct_columns(table, indexes + label_indexes, spec.name)
    return indexes


def _find_named_columns(table: Table, spec: InputSpec, names: Sequence[str]) -> list[int]:
    if spec.kind == "column" and len(names) > 1:
        raise InputError(f"--{spec.name} takes one column, not {format_quoted_list(names)}.", spec.name)
    return [find_column_index(table, name, spec.name) for name in names]


def _find_headed_columns(table: Table, spec: InputSpec, used_indexes: set[int]) -> list[int]:
    """Return the column headed like the input (x) or, if it takes several, those headed x1, x2 and so on."""
    suffix_pattern = "[0-9]{0,2}" if spec.kind == "columns" else ""
    pattern = re.compile(f"{re.escape(spec.name)}({suffix_pattern})")
    indexes_by_suffix: dict[str, list[int]] = {}
    for index, column in enumerate(table.columns):
        for key in set(map(normalize_heading, column.aliases)):
            if index not in used_indexes and (match := pattern.fullmatch(key)):
                indexes_by_suffix.setdefault(match[1], []).append(index)
    # Beside x, a column headed x2 is more likely its square than a second variable.
    suffixes = [""] if "" in indexes_by_suffix else sorted(indexes_by_suffix, key=int)
    if any(len(indexes_by_suffix[suffix]) > 1 for suffix in suffixes):
        return []
    return [indexes_by_suffix[suffix][0] for suffix in suffixes]


def _list_candidates(table: Table, used_indexes: Sequence[int], required_count: int) -> list[int]:
    """Return the unused numeric columns; if under `required_count`, also those of times or classes."""
    columns = [(index, column) for index, column in enumerate(table.columns) if index not in used_indexes]
    indexes = [index for index, column in columns if column.is_numeric]
    if len(indexes) >= required_count:
        return indexes
    return [
        index for index, column in columns if column.is_numeric or column.is_temporal or column.has_classes
    ]


def _validate_distinct_columns(table: Table, indexes: Sequence[int], option: str) -> None:
    if len(set(indexes)) < len(indexes):
        label = quote_text(table.labels[max(indexes, key=indexes.count)])
        raise InputError(f"The column {label} is chosen twice: name a different column each time.", option)


def _is_row_numbering(column: TableColumn) -> bool:
    return bool(ROW_NUMBER_HEADING.fullmatch(column.heading)) and counts_from_one(column.cells)


def _validate_evident_groups(table: Table, spec: InputSpec, indexes: Sequence[int]) -> None:
    """Raise InputError unless the columns at `indexes` are evidently all the groups, and nothing else."""
    labels = table.labels
    label_columns = [
        label
        for label, column in zip(labels, table.columns, strict=True)
        if _has_group_labels(column, len(indexes))
    ]
    if label_columns:
        raise ColumnChoiceError(
            f"Column {format_quoted_list(label_columns[:1])} seems to label the groups: "
            f"add --by {_quote_argument(label_columns[0])}, "
            f"or name each group's column with --{spec.name}.",
            "by",
            labels,
            "says which group each row is in",
        )
    has_headings = any(table.columns[index].heading for index in indexes)
    for index, column in enumerate(table.columns):
        if index not in indexes:
            is_text = not (column.is_numeric or column.is_index or column.is_temporal)
            value = next((text for text in column.cells if is_text and re.match(r"\W*\d", text)), None)
            cause = f"has {quote_text(value)} but is not a column of numbers" if value else ""
        elif has_headings and not column.heading:
            cause = "has no heading"
        elif ROW_NUMBER_HEADING.fullmatch(column.heading) or (
            len(column.cells) >= _MIN_ROWS_FOR_NUMBERING and counts_from_one(column.cells)
        ):
            cause = "seems to number the rows"
        elif re.fullmatch(r"(?i)(?:total|sum|mean|s\.?d|st\w*\.? ?dev\w*|variance)s?\W*", column.heading):
            cause = "seems to hold summary figures"
        else:
            cause = ""
        if cause:
            message = f"Column {format_quoted_list([labels[index]])} {cause}"
            raise InputError(
                f"{message}: correct it, or name each group's column with --{spec.name}.", spec.name
            )


def _has_group_labels(column: TableColumn, numeric_column_count: int) -> bool:
    counts = Counter(filter(None, column.cells))
    if column.is_temporal or column.is_index or not counts:
        return False
    has_repeats = 2 * len(counts) <= counts.total()
    if not column.is_numeric:
        labels_every_row = counts.total() == len(column.cells) and min(counts.values()) > 1
        is_repeated_label = labels_every_row and (
            len(counts) > 1 or bool(GROUP_HEADING.fullmatch(column.cells[0]))
        )
        return (
            is_repeated_label
            or numeric_column_count == 1
            or (has_repeats and bool(GROUP_HEADING.fullmatch(column.heading)))
        )
    # Codes 1, 1, 2, 2 beside one column of values. Scores do not come in sorted runs of equal length.
    is_balanced_code = counts_from_one(list(counts)) and len(set(counts.values())) == 1 < len(counts)
    return has_repeats and (
        bool(GROUP_HEADING.fullmatch(column.heading)) or (numeric_column_count == 2 and is_balanced_code)
    )


def _build_too_few_columns_error(
    table: Table, used_indexes: Sequence[int], missing_specs: Sequence[InputSpec]
) -> InputError:
    flags = format_list(f"--{spec.name}" for spec in missing_specs)
    message = f"{flags} {'each need' if len(missing_specs) > 1 else 'needs'} a column of numbers"
    labels, numeric_labels = table.labels, []
    for index, column in enumerate(table.columns):
        if column.is_numeric or column.is_temporal:
            numeric_labels.append(labels[index])
        elif not column.is_index and index not in used_indexes:
            for row_index, text in enumerate(column.cells):
                if any(map(str.isdigit, text)):
                    label = format_quoted_list([labels[index]])
                    location = f"{table.describe_row(row_index, text)} of column {label}"
                    return InputError(
                        f"{message}, but {quote_text(text)} in {location} is not a number: correct it."
                    )
    subject = f"only column {format_quoted_list(numeric_labels)}" if numeric_labels else "no column"
    return InputError(f"{message}, but {subject} has numbers: add a column, or choose another --topic.")


def _build_choice_error(
    table: Table, candidates: Sequence[int], missing_specs: Sequence[InputSpec]
) -> ColumnChoiceError:
    """Ask for the last of `missing_specs`."""
    labels = table.labels
    names = [labels[index] for index in candidates]
    first, last, spec = _quote_argument(names[0]), _quote_argument(names[-1]), missing_specs[-1]
    if spec.kind == "columns":
        flags = f"--{spec.name} {first}, and --{spec.name} again for each further column"
    elif len(missing_specs) == 1:
        flags = f"--{spec.name} {last}"
    elif len(names) == 2:
        flags = f"--{spec.name} {first} or --{spec.name} {last}"
    else:
        flags = f"--{spec.name} {last} --{missing_specs[0].name} {first}"
    question = spec.get_question()
    message = f"Nothing says which of the columns {format_quoted_list(names)} {question}"
    return ColumnChoiceError(f"{message}: name it, as in {flags}.", spec.name, names, question)


def _quote_argument(text: str) -> str:
    return quote_text(text).replace("'", '"')
