"""Lets a topic read a file of software output as givens, before the file is read as data."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from handcalc.errors import InputError
from handcalc.inputs.model import Upload
from handcalc.inputs.sources import TextFile, is_file, open_file

if TYPE_CHECKING:
    from handcalc.core.topic import Topic

# Larger files are data, and are not parsed twice.
MAX_TEXT_LENGTH, MAX_WORKBOOK_BYTES = 20_000, 50_000


def find_printout_text(source: object, topic: Topic, sheet: str | None = None) -> str | None:
    """Return the text of `source` if `topic` reads it as a printout. A workbook's cells are tab-separated."""
    if not is_file(source):
        return None
    file = open_file(source)
    text = file.text if isinstance(file, TextFile) else _read_workbook_text(file, sheet)
    text = text[:MAX_TEXT_LENGTH]
    return text if topic.read_printout(text, {}) else None


def read_printout_options(source: object, topic: Topic, options: Mapping[str, Any]) -> dict[str, object]:
    """Return the options that the printout in `source` states; none if it is not a printout."""
    text = find_printout_text(source, topic, options.get("sheet"))
    return (topic.read_printout(text, options) if text else None) or {}


def _read_workbook_text(file: Upload, sheet: str | None) -> str:
    from handcalc.inputs.tables.table_loader import read_grid

    if len(file.content) > MAX_WORKBOOK_BYTES:
        return ""
    try:
        return "\n".join(map("\t".join, read_grid(file, sheet).rows))
    except InputError:  # the data reader reports it, or chooses a sheet
        return ""
