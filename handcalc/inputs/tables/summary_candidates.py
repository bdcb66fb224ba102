"""Finds the rows whose label names a statistic."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from handcalc.inputs.limits import MAX_NON_DATA_ROWS
from handcalc.inputs.numbers import is_number
from handcalc.inputs.tables.header_detection import Row, get_cell
from handcalc.inputs.tables.summary_inference import MAX_BLOCK_ROWS
from handcalc.inputs.tables.summary_labels import (
    METADATA_REASON,
    TARGET_REASON,
    Statistic,
    get_statistic,
    select_possible_labels,
)


class Candidate(NamedTuple):
    label: str
    column: int
    statistic: Statistic


def find_candidates(rows: Sequence[Row], numeric_columns: Sequence[int], header: Row) -> dict[int, Candidate]:
    """Return the rows with a digit whose label names a statistic, in order."""
    candidates = {}
    for column in range(numeric_columns[0]):
        labels = [get_cell(row, column) for row in rows]
        distinct = set(filter(get_statistic, select_possible_labels(labels)))
        indexes = [index for index, label in enumerate(labels) if label in distinct] if distinct else []
        counts = Counter(labels[index] for index in indexes)
        for index in indexes:
            # A label on most rows is a category, as Total is in tables by sex.
            if 2 * counts[labels[index]] <= len(rows) and (statistic := get_statistic(labels[index])):
                candidates[index] = Candidate(labels[index], column, statistic)
    for index, row in enumerate(rows[:MAX_BLOCK_ROWS]):
        statistic = get_statistic(row[0])
        if statistic and statistic.reason in (METADATA_REASON, TARGET_REASON) and numeric_columns[0] == 0:
            candidates[index] = Candidate(row[0], 0, statistic)
    for index in range(max(1, len(rows) - MAX_NON_DATA_ROWS), len(rows)):
        row = rows[index]
        column = next((column for column, text in enumerate(row) if text and not is_number(text)), -1)
        # Under a heading beside the numbers, a word like Average is a remark or a category.
        is_trailing = column == numeric_columns[-1] + 1 and not get_cell(header, column)
        if column >= 0 and (is_trailing or not any(row[:column])):
            label = next((text for text in row if re.match("[Σ∑].*=", text)), row[column])
            if (column >= numeric_columns[0] or label != row[column]) and (statistic := get_statistic(label)):
                candidates[index] = Candidate(label, column, statistic)
    return {
        index: candidates[index] for index in sorted(candidates) if re.search(r"\d", "".join(rows[index]))
    }
