"""Formats rows as CSV that a spreadsheet opens without evaluating a cell."""

import csv
from collections.abc import Iterable
from io import StringIO

FORMULA_PREFIXES = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def _escape_csv_formula(cell: object) -> object:
    """Prefix a `cell` such as =1+1, which a spreadsheet would evaluate."""
    if not isinstance(cell, str):
        return cell
    line = " ".join(cell.split())
    return f"'{line}" if line.startswith(FORMULA_PREFIXES) else line


def format_csv(rows: Iterable[Iterable[object]]) -> str:
    stream = StringIO()
    csv.writer(stream, lineterminator="\n").writerows(map(_escape_csv_formula, row) for row in rows)
    return stream.getvalue()
