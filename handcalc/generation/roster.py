"""The names of a class, from a list or from a file as a school's system exports it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import TypeAlias

from handcalc.checking.parsing.column_roles import NAME_ROLES, get_column_role, is_bookkeeping_name
from handcalc.checking.parsing.student_names import split_name
from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_PROBLEMS, format_quoted_list, quote_text
from handcalc.inputs.model import Upload
from handcalc.inputs.sources import FileSource, TextFile, open_file, validate_no_sheet_option
from handcalc.inputs.tables.grid import Grid
from handcalc.inputs.tables.table_loader import read_grid

Roster: TypeAlias = FileSource | Iterable[str]
MAX_NAME_LENGTH, MAX_TITLE_ROWS, MAX_COLUMNS = 100, 10, 500
LIST_MARKER = re.compile(r"^(?:\d+[.)]|[-*•])\s+")
TITLE_PATTERN = re.compile(
    r":$|^#|\b(?:class|klasse|course|(?:student|name) ?list|roster|register|period|section"
    r"|students|pupils|names|statistics|stats|maths?|mathematics)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ParsedRoster:
    names: list[str]
    warnings: list[str] = field(default_factory=list)


def read_roster(roster: Roster, sheet: str | None = None) -> ParsedRoster:
    """`sheet` chooses a sheet of a workbook."""
    try:
        if isinstance(roster, str | PathLike | Upload | TextFile):
            parsed = _parse_file(roster, sheet)
        else:
            validate_no_sheet_option(sheet)
            parsed = ParsedRoster(list(map(str, roster)))
    except InputError as error:
        raise InputError(str(error), "roster") from None
    names = [" ".join(name.split()) for name in parsed.names if name.strip()]
    if not names:
        raise InputError("The roster holds no names: put one on each line.", "roster")
    if len(names) > MAX_PROBLEMS:
        raise InputError(
            f"The roster has over {MAX_PROBLEMS:,} names, which is the limit: split it.", "roster"
        )
    longest = max(names, key=len)
    if len(longest) > MAX_NAME_LENGTH:
        raise InputError(
            f"{quote_text(longest)} is too long for a name: put one name on each line.", "roster"
        )
    return ParsedRoster(names, parsed.warnings + _build_duplicate_warnings(names))


def rank_roster_grid(grid: Grid) -> int:
    """Rank a workbook's sheet: 1 if it has a column headed as a name, else 0."""
    return int(_find_heading(grid) is not None)


def _build_duplicate_warnings(names: Sequence[str]) -> list[str]:
    counts = Counter(map(split_name, names))
    duplicates = {split_name(name): name for name in names if counts[split_name(name)] > 1}
    return [
        f"The roster has {quote_text(name)} {counts[words]} times, and each gets a sheet. "
        "If these are different students, add an initial, or collect their sheet numbers with the answers."
        for words, name in duplicates.items()
    ]


def _parse_file(source: FileSource | TextFile, sheet: str | None) -> ParsedRoster:
    file = open_file(source)
    grid = read_grid(file, sheet, None, rank_roster_grid)
    text = file.text.strip() if isinstance(file, TextFile) else ""
    heading = _find_heading(grid)
    skipped: list[str] = []
    if heading:
        heading_index, columns = heading
        rows = grid.rows[heading_index + 1 :]
        if sum(map(bool, grid.rows[heading_index])) > 1 and columns:
            names = [" ".join(row[index] for index in columns if index < len(row)) for row in rows]
        else:
            names = [_join_name_cells(row, ", " if grid.delimiter == "," else " ") for row in rows]
    elif len(grid.rows) == 1 and (names := _split_line(text or "\t".join(grid.rows[0]))):
        return ParsedRoster(names, [f"The roster is one line, which is read as {len(names)} names."])
    else:
        # "Lee, Sam" is one name as a person writes it, and "Sam,Lee" is two cells of a spreadsheet.
        separator = ", " if grid.delimiter == "," and ", " in text else " "
        if grid.delimiter == " ":
            names = [LIST_MARKER.sub("", " ".join(row)) for row in grid.rows]
        else:
            names = [_join_name_cells(row, separator) for row in grid.rows]
        title_count = _count_title_rows(grid, names)
        skipped, names = [" ".join(row).strip() for row in grid.rows[:title_count]], names[title_count:]
    skipped += [name.strip() for name in names if is_bookkeeping_name(name)]
    warnings = (
        [f"Left out of the roster, as not a student: {format_quoted_list(skipped)}."] if skipped else []
    )
    return ParsedRoster([name for name in names if not is_bookkeeping_name(name)], warnings)


def _find_heading(grid: Grid) -> tuple[int, list[int]] | None:
    """Return the index of the heading row and those of its name columns (none for a plain list)."""
    for index, row in enumerate(grid.rows[:MAX_TITLE_ROWS]):
        if grid.delimiter == " " and get_column_role(" ".join(row)) == "name" and len(row) < 3:
            return index, []
        columns = _find_name_columns(row[:MAX_COLUMNS])
        if not columns or any(map(str.isdecimal, row)) or is_bookkeeping_name(" ".join(row)):
            continue
        # `Student, James` is a name: a heading has the word "name", a second known cell, or other columns.
        cells = list(filter(None, row[:MAX_COLUMNS]))
        known_count = sum(get_column_role(cell) != "question" for cell in cells)
        has_name_word = "name" in row[columns[0]].casefold()
        if (
            len(cells) != 2
            or known_count == 2
            or len(columns) == 2
            or has_name_word
            or _has_codes(grid, index)
        ):
            return index, columns
    return None


def _has_codes(grid: Grid, heading_index: int) -> bool:
    return any(re.search(r"[@\d]", cell) for row in grid.rows[heading_index + 1 :][:1] for cell in row)


def _find_name_columns(heading_row: Sequence[str]) -> list[int]:
    roles = [get_column_role(cell) for cell in heading_row]
    full, first, last = ([i for i, role in enumerate(roles) if role == name_role] for name_role in NAME_ROLES)
    words = [cell.casefold() for cell in heading_row]
    if "first" in words and "last" in words:
        return [words.index("first"), words.index("last")]
    full.sort(key=lambda index: "name" not in words[index])  # beside Name, Student is a number
    if last and (first or full):
        return [(first or full)[0], last[0]]
    if first and full and words[full[0]] in ("name", "nom", "naam"):  # beside Vorname, it is the surname
        return [first[0], full[0]]
    return (full or first or last)[:1]


def _split_line(line: str) -> list[str]:
    """Return the names on `line`, or none if it is one name such as `Obi, Ada`."""
    line = re.sub(r"<[^<>]*>", "", line)
    separator = r"[;\t|]" if re.search(r"[;\t|]", line) else r",| and | & "
    cells = [cell.strip(' "') for cell in re.split(separator, line)]
    names = [cell for cell in cells if cell and not re.search(r"@|^\d+$", cell)]
    is_list = len(names) > 2 or (len(names) == 2 and all(" " in name for name in names))
    return names if is_list else []


def _count_title_rows(grid: Grid, names: Sequence[str]) -> int:
    """Return the number of leading rows that look like a title, or a heading in another language."""
    lines = [" ".join(row) for row in grid.rows]
    for count in range(min(MAX_TITLE_ROWS, len(lines) - 1), 0, -1):
        rest_count = len(lines) - count
        is_set_apart = grid.row_numbers[count] - grid.row_numbers[count - 1] > 1
        is_rest_contiguous = grid.row_numbers[-1] - grid.row_numbers[count] == rest_count - 1
        has_digits = any(re.search(r"\d", name) for name in names[count:])
        has_titles = any(map(TITLE_PATTERN.search, names[count:]))
        has_emails = rest_count > 1 and all("@" in line for line in lines[count:])
        if all(
            (TITLE_PATTERN.search(name) and not has_titles)
            or (re.search(r"\d", name) and not has_digits)
            or (has_emails and "@" not in line)
            or (count == 1 and rest_count > 1 and is_set_apart and is_rest_contiguous)
            for name, line in zip(names[:count], lines, strict=False)
        ):
            return count
    return 0


def _join_name_cells(cells: Sequence[str], separator: str) -> str:
    """Join the `cells` of a row without a heading, except numbers, codes and email addresses."""
    cells = [LIST_MARKER.sub("", cell) for cell in cells if cell]
    words = [cell for cell in cells if not re.search(r"[@\d]", cell)]
    return separator.join(words or cells)
