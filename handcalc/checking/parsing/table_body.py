"""Parses the body of a table of work: one row per observation, then totals and means."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from handcalc.checking.parsing.answer_parser import EQUALS_SIGN
from handcalc.checking.parsing.entry_parser import WorkLine
from handcalc.checking.parsing.misplaced_cells import count_matches, find_missing_row
from handcalc.checking.parsing.name_matching import build_unknown_label_error, resolve_label
from handcalc.checking.parsing.spellings import find_mean_name, get_total_name
from handcalc.checking.parsing.unchecked import UncheckedItem
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.engine.columns import Column
from handcalc.engine.real import Real
from handcalc.errors import InputError
from handcalc.inputs.numbers import is_empty_or_na, list_interpretations, resembles_number

TOTAL_LABEL = re.compile(r"(?:[Σ∑]|sums?|totals?)\W*(?:\(?[Σ∑]\)?)?", re.IGNORECASE)
MEAN_LABEL = re.compile(r"(?:means?|averages?)\W*", re.IGNORECASE)
ROW_NUMBER_HEADING = re.compile(
    r"|i|#|no\.?|row|id|obs\.?|observation|point|student|case|subject|person|pair|trial|item", re.IGNORECASE
)
# Includes spreadsheet errors, so that they are reported and not parsed as labels.
_VALUE = re.compile(r"(?:about |approx\.? )?[-−+(±<>≈~=$£€√ ]*[.,]?\d.*|#[A-Z/0]+[!?]", re.DOTALL)
MAX_MISSING_ROWS = 5  # that are listed
Row = Sequence[str]


def is_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(cell)) and (
        resembles_number(cell) or not re.search(r"\d[^\W\d]{2}|^\d\)", cell)
    )


def strip_heading_formula(text: str) -> str:
    """Reduce `d = x − x̄` to `d`."""
    return EQUALS_SIGN.split(text)[0].strip()


def parse_table_body(
    header: Row, body: list[Row], reference: ReferenceSolution
) -> Iterator[WorkLine | UncheckedItem]:
    rows = [[*row, *[""] * (len(header) - len(row))] for row in body]
    summary_rows = [
        row
        for row in rows
        if any(
            TOTAL_LABEL.match(cell) or MEAN_LABEL.fullmatch(cell)
            for cell in row
            if not _is_false_total_label(cell)
        )
    ]
    rows = [row for row in rows if not any(row is other for other in summary_rows)]
    mean_rows = [row for row in summary_rows if any(map(MEAN_LABEL.fullmatch, row))]
    row_count = _get_data_row_count(header, reference)
    if row_count > 1 and not summary_rows and len(rows) - row_count in (1, 2):
        rows, summary_rows = rows[:row_count], rows[row_count:]
        mean_rows = sorted(summary_rows, key=_get_max_magnitude)[:-1]
    if _has_numbering_column(header, rows, reference):
        header = ["row", *header[1:]]
    names: dict[int, str] = {}
    for index, heading in enumerate(header):
        cells = [row[index] for row in (*rows, *summary_rows)]
        if any(map(is_value, cells)):
            try:
                names |= _resolve_heading(heading, index, cells, reference)
            except InputError as error:
                yield UncheckedItem.from_text(heading or f"Column {index + 1}", error)
                total_rows = [row for row in summary_rows if row not in mean_rows and is_value(row[index])]
                if heading and resolve_label(f"Σ{heading}", reference):  # the total may be a step nonetheless
                    yield from (WorkLine(f"Σ{heading}", row[index]) for row in total_rows)
        elif resolve_label(heading, reference) and not ROW_NUMBER_HEADING.fullmatch(heading) and index:
            yield UncheckedItem.from_text(heading, "This column of the table has no values.")
    columns = {
        index: name
        for index, name in names.items()
        if name in reference.primary.convention_rules.column_names
    }
    if columns and len(rows) > row_count:
        message = f"The table of work has {len(rows):,} rows, and the data have {row_count:,}."
        yield UncheckedItem.from_text(", ".join(filter(None, header)), InputError(message, "work"))
        return
    numbers = _infer_row_numbers(header, rows, columns, row_count, reference)
    if columns and len(rows) < row_count and (summary_rows or len(rows) == row_count - 1):
        for number in sorted(set(range(1, row_count + 1)).difference(numbers))[:MAX_MISSING_ROWS]:
            yield UncheckedItem.from_text(f"Row {number}", "This row of the data is missing from the table.")
    for index, name in names.items():
        for number, row in zip(numbers, rows, strict=True):
            if not is_empty_or_na(row[index]) and row[index] not in "-–—":
                yield WorkLine(f"{name}[{number}]" if index in columns else header[index], row[index])
        for row in summary_rows if index not in columns else ():
            if is_value(row[index]):
                yield UncheckedItem.from_text(
                    f"{header[index]}: {row[index]}", "Only a column has a total or a mean."
                )
        for row in summary_rows if index in columns else ():
            if is_value(value := EQUALS_SIGN.split(row[index])[-1].strip()):
                is_mean = any(row is other for other in mean_rows)
                total = get_total_name(name, reference.primary.convention_rules)
                if label := find_mean_name(total, reference.primary.convention_rules) if is_mean else total:
                    yield WorkLine(label, value)


def _get_data_row_count(header: Row, reference: ReferenceSolution) -> int:
    """Return the length of the longest column in `header`; the groups of a problem may differ in length."""
    names = {
        name for heading in header for name, _ in resolve_label(strip_heading_formula(heading), reference)
    }
    return (
        max(map(reference.get_row_count, names & reference.model.sheet.column_names), default=0)
        or reference.row_count
    )


def _get_max_magnitude(row: Row) -> Decimal:
    """Return the largest magnitude in `row`; a row of totals exceeds a row of means."""
    return max(
        (
            abs(Real.from_number(parsed_number.value)).to_decimal()
            for cell in row
            for parsed_number in list_interpretations(cell)[:1]
        ),
        default=Decimal(),
    )


def _is_false_total_label(cell: str) -> bool:
    """Return whether `cell` only starts like a total's label, as Sumatra does."""
    return bool(re.match(r"(?i)(?:sums?|totals?)(?![sxy]\b)[a-z]", cell)) and not TOTAL_LABEL.fullmatch(cell)


def _has_numbering_column(header: Row, rows: list[list[str]], reference: ReferenceSolution) -> bool:
    """Return whether the first column counts 1, 2, 3… under a heading, such as Shop, that names no column."""
    if (
        not header
        or len(rows) < 2
        or any(
            name in reference.primary.convention_rules.column_names
            for name, _ in resolve_label(header[0], reference)
        )
    ):
        return False
    return [row[0].rstrip(".") for row in rows] == [str(number) for number in range(1, len(rows) + 1)]


def _is_consecutive(cells: list[str]) -> bool:
    """Return whether `cells` are consecutive integers, such as years, that only label the rows."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 8]
    return len(numbers) == len(cells) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _resolve_heading(
    heading: str, index: int, cells: list[str], reference: ReferenceSolution
) -> dict[int, str]:
    """Map `index` to its quantity. In a table of several rows, a column takes precedence over a scalar."""
    if not heading and index:
        raise InputError(f"Column {index + 1} of the work has no heading: give it one.", "work")
    if ROW_NUMBER_HEADING.fullmatch(heading):
        return {}
    names = [
        name
        for name, _ in resolve_label(heading, reference)
        or resolve_label(strip_heading_formula(heading), reference)
    ]
    if not names and _is_consecutive([cell for cell in cells if is_value(cell)]):
        return {}
    if not names:
        raise build_unknown_label_error(heading, reference)
    columns = [name for name in names if name in reference.primary.convention_rules.column_names]
    if len(columns) > 1 and len(cells) > 1:
        return {index: max(columns, key=lambda name: count_matches(name, cells, reference))}
    return {index: min(names, key=lambda name: (name in columns) != (len(cells) > 1))}


def _infer_row_numbers(
    header: Row, rows: list[list[str]], columns: dict[int, str], row_count: int, reference: ReferenceSolution
) -> list[int]:
    """Return the data's row number for each of `rows`, which may be sorted or incomplete."""
    data = {
        index: reference.model.known[name] for index, name in columns.items() if name in reference.model.known
    }
    # Only the values of paired columns, or of a whole single sample, identify a row.
    data_names = {columns[index] for index in data}
    groups = reference.primary.convention_rules.paired_column_groups
    identifies_rows = any(data_names == group or (len(data) > 1 and data_names < group) for group in groups)
    row_numbers_by_point: dict[tuple[object, ...], list[int]] = {}
    for index in range(row_count) if identifies_rows else ():
        point = tuple(
            column[index].to_integer_ratio() for column in data.values() if isinstance(column, Column)
        )
        row_numbers_by_point.setdefault(point, []).append(index + 1)
    points = [
        tuple(
            Real.from_number(parsed_number.value).to_integer_ratio()
            for index in data
            for parsed_number in list_interpretations(row[index])[:1]
        )
        for row in rows
    ]
    numbers = [row_numbers_by_point[point].pop(0) for point in points if row_numbers_by_point.get(point)]
    if len(numbers) == len(rows):
        return numbers
    if len(rows) == row_count - 1:
        texts_by_column = {name: [row[index] for row in rows] for index, name in columns.items()}
        if missing_row := find_missing_row(texts_by_column, reference):
            return [number for number in range(1, row_count + 1) if number != missing_row]
    if header and header[0] and ROW_NUMBER_HEADING.fullmatch(header[0]):
        texts = [row[0] for row in rows]
        if all(text.isdecimal() and len(text) < 8 and 1 <= int(text) <= row_count for text in texts):
            return list(map(int, texts))
    return list(range(1, len(rows) + 1))
