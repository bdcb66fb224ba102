"""Rows that summarize the data. The label names a statistic, and the numbers must be that statistic."""

import math
import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.inputs.numbers import (
    DecimalSeparator,
    resembles_number,
)
from handcalc.inputs.tables.header_detection import Row, get_cell
from handcalc.inputs.tables.numeric_cells import NumericCells
from handcalc.inputs.tables.summary_candidates import Candidate, find_candidates
from handcalc.inputs.tables.summary_inference import (
    SummaryRow,
    add_inferred_summaries,
    has_extra_decimals,
    is_rounding_of,
)
from handcalc.inputs.tables.summary_labels import (
    AVERAGE_REASON,
    FULL_MARKS_REASON,
    METADATA_REASON,
    TARGET_REASON,
    TOTAL_REASON,
    TOTAL_WORD,
    UNAMBIGUOUS_AVERAGE_LABEL,
    get_deviations,
    get_mean,
)

_MAX_WHOLE_TABLE_TESTS = 20  # at each end: every test reads all rows


def find_summary_rows(
    rows: Sequence[Row],
    row_numbers: Sequence[int],
    numeric_columns: Sequence[int],
    header: Row,
    get_decimal_separator: Callable[[], DecimalSeparator],
    has_group_labels: bool = False,
) -> dict[int, SummaryRow]:
    """Return the summary rows by index. `get_decimal_separator` is called lazily."""
    cells = NumericCells(rows, numeric_columns, get_decimal_separator)
    candidates = find_candidates(rows, numeric_columns, header)
    if has_group_labels:
        candidates = _remove_group_labels(candidates)
    return _SummaryFinder(cells, row_numbers, candidates).find_summaries()


def _remove_group_labels(candidates: dict[int, Candidate]) -> dict[int, Candidate]:
    """A repeated label such as N, Max or Average names a group, unless it is a subtotal or a group's mean."""
    counts = Counter(candidate.label for candidate in candidates.values())
    return {
        index: candidate
        for index, candidate in candidates.items()
        if counts[candidate.label] == 1
        or candidate.statistic.reason == TOTAL_REASON
        or UNAMBIGUOUS_AVERAGE_LABEL.fullmatch(candidate.label.casefold())
    }


class _SummaryFinder:
    """Tests the candidates from top to bottom."""

    def __init__(
        self, cells: NumericCells, row_numbers: Sequence[int], candidates: dict[int, Candidate]
    ) -> None:
        self.cells, self.row_numbers, self.candidates = cells, row_numbers, candidates
        self.rows, self.numeric_columns = cells.rows, cells.numeric_columns
        self.unlabelled_indexes = [index for index in range(len(self.rows)) if index not in candidates]
        self.summaries: dict[int, SummaryRow] = {}

    def find_summaries(self) -> dict[int, SummaryRow]:
        group_start = 0
        indexes = list(self.candidates)
        for rank, index in enumerate(indexes):
            label, _, statistic = self.candidates[index]
            position = bisect(self.unlabelled_indexes, index)
            # The unlabelled rows on either side, up to the nearest other candidate.
            if position and index - 1 == self.unlabelled_indexes[position - 1]:
                group_start = bisect(self.unlabelled_indexes, indexes[rank - 1]) if rank else 0
            group_end = (
                bisect(self.unlabelled_indexes, indexes[rank + 1]) if rank + 1 < len(indexes) else None
            )
            groups = [self.unlabelled_indexes[group_start:position]]
            if statistic.reason == TOTAL_REASON:
                groups.append(self.unlabelled_indexes[position:group_end])
            is_near_end = min(rank, len(indexes) - 1 - rank) < _MAX_WHOLE_TABLE_TESTS
            is_summary = any(self._matches_statistic(index, group) for group in groups) or (
                is_near_end and self._summarizes_table(index)
            )
            if is_summary and not self._is_case_name(index):
                self.summaries[index] = SummaryRow(label, statistic.reason)
        self._add_rows_below(TOTAL_REASON, "total")
        self._add_rows_below(AVERAGE_REASON, "average")
        add_inferred_summaries(self.cells, self.summaries)
        return self.summaries

    def _add_rows_below(self, reason: str, name: str) -> None:
        """Below the only total or average come further calculations, such as the squares."""
        indexes = [index for index, summary in self.summaries.items() if summary.reason == reason]
        if len(indexes) == 1 and 2 * indexes[0] >= len(self.rows):
            for index in range(indexes[0] + 1, len(self.rows)):
                if self.cells.get_numbers(index):
                    self.summaries.setdefault(
                        index, SummaryRow(self.rows[index][0], f"it stands below the {name}")
                    )

    def _is_case_name(self, index: int) -> bool:
        """Directly after the data, Max is a student with the best marks, unless a Min is adjacent.

        Likewise SD is a state among two-letter codes, unless it has more decimal places than they do.
        """
        first, second, third = (
            self.candidates[other].label.casefold()[:3] if other in self.candidates else ""
            for other in range(index, index + 3)
        )
        _, column, _ = candidate = self.candidates[index]
        if (
            self.candidates.keys() == {index}
            and not self._follows_empty_row(index)
            and all(re.fullmatch("[A-Z]{2}", get_cell(row, column)) for row in self.rows)
        ):
            return not any(
                has_extra_decimals(number, self.cells.get_values(other, self.unlabelled_indexes))
                for other, number in self.cells.get_numbers(index).items()
            )
        if candidate.label.casefold() not in ("min", "max") or column in self.numeric_columns:
            return False
        is_pair = {first, second} == {"min", "max"} and third != first
        return not (is_pair or index - 1 in self.summaries or self._follows_empty_row(index))

    def _follows_empty_row(self, index: int) -> bool:
        return index > 0 and self.row_numbers[index] > self.row_numbers[index - 1] + 1

    def _summarizes_table(self, index: int) -> bool:
        label, column, statistic = self.candidates[index]
        position = bisect(self.unlabelled_indexes, index)
        is_head = position == 0 and bool(self.unlabelled_indexes)
        is_foot = not is_head and self._is_footer_row(index)
        if statistic.reason in (FULL_MARKS_REASON, METADATA_REASON):
            return is_head or is_foot
        if statistic.reason == TARGET_REASON:  # Target is also a company
            is_numbered = column in self.numeric_columns
            return (is_head or is_foot) and (
                is_numbered or index - 1 in self.summaries or self._follows_empty_row(index or 1)
            )
        if is_foot:
            is_no_point = column in self.numeric_columns or len(self.cells.get_numbers(index)) < min(
                2, len(self.numeric_columns)
            )
            is_set_apart = index - 1 in self.summaries or (
                self._follows_empty_row(index) and not self._follows_empty_row(index - 1)
            )
            if is_no_point or is_set_apart or statistic.compute is None:
                return True
        if any(
            self._matches_statistic(index, group)
            for group in self._get_table_groups(index, is_head or is_foot)
        ):
            return True
        return (is_head or is_foot) and self._approximates_statistic(
            index, label.casefold(), statistic.reason
        )

    def _is_footer_row(self, index: int) -> bool:
        """Return whether no row of data follows before the next empty row."""
        for other in range(index + 1, len(self.rows)):
            if self._follows_empty_row(other) and not self._follows_empty_row(other - 1):
                break
            count = sum(
                resembles_number(get_cell(self.rows[other], column)) for column in self.numeric_columns
            )
            if other not in self.candidates and count >= min(2, len(self.numeric_columns)):
                return False
        return True

    def _get_table_groups(self, index: int, is_at_end: bool) -> Iterator[Sequence[int]]:
        yield [other for other in range(index) if other not in self.summaries]
        if is_at_end:
            yield self.unlabelled_indexes

    def _matches_statistic(self, index: int, group: Sequence[int]) -> bool:
        """Return whether half of the numbers of row `index` are its statistic of the rows in `group`.

        The others may be rates or totals. Only a sum is unlikely enough for one column to be proof.
        """
        statistic = self.candidates[index].statistic
        numbers = self.cells.get_numbers(index)
        if statistic.compute is None or len(group) < 2 or not numbers:
            return False
        match_count = total_count = 0
        for column, number in numbers.items():
            if len(values := self.cells.get_values(column, group)) < (
                1 if statistic.reason == TOTAL_REASON else 2
            ):
                continue
            if any(is_rounding_of(number, value) for value in statistic.compute(values)):
                match_count += 1
                exceeds_all = number.numerator / number.denominator > max(values) > 0
                if statistic.reason == TOTAL_REASON and len(values) > 2 and exceeds_all:
                    return True
            elif is_rounding_of(number, math.fsum(values)):
                total_count += 1
        return match_count >= min(2, len(self.numeric_columns)) and 2 * (match_count + total_count) >= len(
            numbers
        )

    def _approximates_statistic(self, index: int, label: str, reason: str) -> bool:
        """Reports give weighted averages, overall rates, and totals that include rows they do not list."""
        if reason != TOTAL_REASON and not UNAMBIGUOUS_AVERAGE_LABEL.fullmatch(label):
            return False
        is_whole_label = re.fullmatch(rf"(?:.*\W)?{TOTAL_WORD}\W*|[σ∑].*", label)
        is_ambiguous = label == "total" and not any("%" in text for text in self.rows[index])
        for column, number in self.cells.get_numbers(index).items():
            value, values = (
                number.numerator / number.denominator,
                self.cells.get_values(column, self.unlabelled_indexes),
            )
            if len(values) < 2:
                return False
            if reason == AVERAGE_REASON:
                is_plausible = min(values) <= value <= max(values)
            else:
                is_sum = abs(value - math.fsum(values)) < abs(value - max(values, key=abs))
                is_rate = abs(value - get_mean(values)) <= get_deviations(values)[0] / 2
                is_plausible = bool(is_whole_label) and (is_sum or is_rate)
                is_ambiguous &= not is_sum and all(other.is_integer() for other in (value, *values))
            if not is_plausible:
                return False
        if is_ambiguous:
            raise InputError(
                f"{quote_text(self.candidates[index].label)} is not the sum of the other values. "
                "Rename it if it is a data point, or label it Overall mean if it is a weighted average."
            )
        return True
