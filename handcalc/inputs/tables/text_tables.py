"""Text as rows of cells: delimited, aligned, Markdown, (x, y) pairs or labelled lists."""

import csv
import re
from dataclasses import replace
from io import StringIO
from itertools import accumulate, chain, islice

from handcalc.errors import InputError
from handcalc.inputs.limits import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_NON_DATA_ROWS,
    MAX_ROWS,
    quote_text,
    validate_cell_count,
    validate_column_count,
    validate_row_count,
)
from handcalc.inputs.numbers import DecimalSeparator, is_number
from handcalc.inputs.sources import TextFile
from handcalc.inputs.tables.delimiter_detection import SAMPLE_LENGTH, detect_delimiter, detect_quote_character
from handcalc.inputs.tables.fixed_width import parse_fixed_width_grid
from handcalc.inputs.tables.grid import Grid, build_grid
from handcalc.inputs.tables.printouts import strip_stata_borders
from handcalc.inputs.tables.times import is_time
from handcalc.inputs.value_lists import split_values

_HORIZONTAL_RULE = re.compile(r"^(?:```.*|(?=.*?(?:---|===|___|───))[-=_+|: \t─-╿]+)$", re.MULTILINE)
_MARKDOWN_RULE = re.compile(r"^(?:[-: ]*+\|[-:| ]*-[-:| ]*|\|.*\| *)$", re.MULTILINE)
_PAIR = re.compile(r"[(\[]([^()\[\]\n,;]*+[,;][^()\[\]\n]*+)[)\]]")
_LABELLED_LIST = re.compile(
    r"""\s*+(?: ([^\W\d][^,;\t:=<]{0,100}+) (?:=|<-|(?<!\d):|:\s)   # x1 = 6 4 5, but not a time of day
              | ([^\W\d][^\d,;\t]{0,100}?) \ +(?=[-−]?\d\S*[,;]\ )    # Hours 6, 4, 5
    )(.+)""",
    re.VERBOSE,
)
_MAX_LINES = 1_100_000  # a spreadsheet can export all of its rows, most of them empty


def parse_text_grid(file: TextFile, decimal_separator: DecimalSeparator | None) -> Grid:
    text = file.text
    validate_text_size(text)
    text = strip_stata_borders(text)
    start = text[:SAMPLE_LENGTH]
    is_markdown = "|" in start and _MARKDOWN_RULE.search(start)
    if any(sign in text for sign in ("```", "---", "===", "___", "───")):
        text = _HORIZONTAL_RULE.sub("", text)
    grid = (
        _parse_markdown_grid(text)
        if is_markdown
        else _parse_labelled_lists(text, decimal_separator)
        or _parse_coordinate_pairs(text, decimal_separator)
        or _parse_delimited_grid(text, file)
    )
    if not grid.rows:
        raise InputError(f"{file.description} is empty: save it again with the data in it.")
    return grid


def validate_text_size(text: str) -> None:
    """Raise InputError if `text` exceeds a limit, without the cost of parsing its cells."""
    lines = text.count("\n")
    if lines > _MAX_LINES:
        validate_row_count(lines)
    if lines > MAX_ROWS:
        filled = re.finditer(r"[^\s,;\"].*", text)
        validate_row_count(
            sum(1 for _ in islice(filled, MAX_ROWS + MAX_NON_DATA_ROWS + 1)), MAX_NON_DATA_ROWS
        )
        # A line of nothing but numbers, below the first, is no title or note.
        validate_row_count(sum(1 for _ in re.finditer(r"\n-?\d[-\d.,;\t ]*+(?![^\n])", text)))
    if len(text) > 8 * MAX_ROWS:
        _validate_text_width(text, lines)


def _validate_text_width(text: str, line_count: int) -> None:
    delimiter_count, delimiter = max((text.count(sign), sign) for sign in ",;\t|")
    validate_cell_count(delimiter_count)
    is_aligned = delimiter_count < line_count
    lines = text.split("\n")
    if is_aligned and len(text) > 2 * MAX_CELLS:
        for word_count in accumulate(map(len, map(str.split, lines))):
            validate_cell_count(word_count)
    wide_line_count = 0
    for line in [line for line in lines if len(line) > MAX_COLUMNS]:
        word_count = len(line.split(maxsplit=5 * MAX_ROWS))
        # A line can hold all the data, with up to four separators to a point: (1,5; 2,5),
        validate_row_count(max(word_count, *map(line.count, ",;|")) // 4, MAX_NON_DATA_ROWS)
        width = word_count if is_aligned else line.count(delimiter)
        if width > MAX_COLUMNS:
            wide_line_count += 1
        if wide_line_count > MAX_NON_DATA_ROWS:  # fewer may be a table in rows, which is transposed
            validate_column_count(width)


def _parse_markdown_grid(text: str) -> Grid:
    def split_cells(line: str) -> list[str]:
        if not line.strip("-:| "):
            return []
        inner = line.strip().removeprefix("|").removesuffix("|")
        cells = [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]
        return [re.sub(r"^(\*\*|__|[*_`$])(.+)\1$", r"\2", cell) for cell in cells]

    return build_grid(map(split_cells, text.split("\n")), "|")


def _parse_coordinate_pairs(text: str, decimal_separator: DecimalSeparator | None) -> Grid | None:
    """(6, 95), (4, 90), …, perhaps after a title or (hours, score). No digit may stand between the pairs."""
    first = re.search(r"[(\[] *[-−+$£€]?[0-9.][^()\[\]\n]{0,200}[)\]]", text[:SAMPLE_LENGTH])
    if not first or not _PAIR.fullmatch(first[0]):
        return None
    before, rest = text[: first.start()], text[first.start() :]
    if re.search(r"^\W*\d|\d[ \t,;\"]*\Z", before, re.MULTILINE):
        return None
    between = _PAIR.sub(" ", rest)
    if re.search(r"[\"':]|\b[xXyY] *=", between.rstrip().rpartition(" ")[0]):  # named lists, not points
        return None
    if stray := re.search(r"[(\[]?-?\d.*", between):
        if before.strip():  # a table with (1,200) in it
            return None
        raise InputError(f"{quote_text(stray[0].strip())} is not a pair: write each one like (6, 95).")
    pairs = _PAIR.findall(rest)
    validate_row_count(len(pairs))
    rows = [split_values(pair, decimal_separator)[0] for pair in pairs]
    titles = _PAIR.findall(before) or before.strip().splitlines() or [""]
    header = [name.strip() for name in re.split("[,;]", titles[-1])]
    if len(header) != len(rows[0]):
        header = []
    misaligned_rows = [index for index, row in enumerate(rows, 1) if len(row) != len(rows[0])]
    return replace(
        build_grid([header, *rows], ";" if ";" in pairs[0] else ",", 0, misaligned_rows), row_noun="pair"
    )


def _parse_labelled_lists(text: str, decimal_separator: DecimalSeparator | None) -> Grid | None:
    """`Hours: 6, 4, 5` and `Score: 95, 90, 89`, each on its line."""
    if text.count("\n") > MAX_NON_DATA_ROWS:
        return None
    rows: list[list[str]] = []
    for line in text.split("\n"):
        match = None if is_time(line.strip().partition("  ")[0]) else _LABELLED_LIST.fullmatch(line)
        values = (
            split_values(match[3], decimal_separator)[0]
            if match and re.match(r"\W*c?\W*\d", match[3])
            else []
        )
        if match and len(values) > 1 and 2 * sum(map(is_number, values[:100])) >= len(values[:100]):
            rows.append([(match[1] or match[2]).strip(), *values])
        elif re.search(r"[\t,;]|\d\s+\d", line):
            return None
        else:
            rows.append([line.strip()])
    labels = [row[0] for row in rows if len(row) > 1]
    if len(labels) < 2 or len(set(labels)) < len(labels):
        return None
    return build_grid(rows, ";" if ";" in text else "," if ", " in text else " ")


def _parse_delimited_grid(text: str, file: TextFile) -> Grid:
    named = re.match(r'"?sep=(.)"?\n', text)  # Excel's way to name the separator
    if named:
        text = text[named.end() - 1 :]
    quote = detect_quote_character(text)
    separator = named[1] if named else detect_delimiter(text, quote)
    if separator == " ":
        return parse_fixed_width_grid(text)

    end = "\0end"
    try:
        reader = csv.reader(
            chain(StringIO(text), [end]), delimiter=separator, quotechar=quote, skipinitialspace=True
        )
        rows = list(reader)
    except (csv.Error, ValueError):
        raise InputError(
            f"{file.description} has a cell of enormous length: look for a quotation mark that is not closed."
        ) from None
    if rows[-1] != [end]:
        raise InputError(f"A quotation mark in row {len(rows)} is never closed: close it or remove it.")
    rows.pop()
    if not text.isascii() or any(space in text for space in ' \t"' if space != separator):
        rows = [list(map(str.strip, row)) for row in rows]
    return build_grid(_remove_tab_padding(rows) if "\t\t" in text and separator == "\t" else rows, separator)


def _remove_tab_padding(rows: list[list[str]]) -> list[list[str]]:
    """Typists press Tab until the columns line up: then rows differ in length, yet are equally full."""
    table = [row for row in rows if len(row) - row.count("") > 1]
    if len({len(row) - row.count("") for row in table}) == 1 < len(set(map(len, table))):
        return [list(filter(None, row)) for row in rows]
    return rows
