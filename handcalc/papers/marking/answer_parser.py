"""Parses what a student wrote for one part. The part says what a value without a name must be."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import permutations
from typing import NamedTuple

from handcalc.checking.decisions import DECISION
from handcalc.checking.parsing.answer_table import is_blank_answer
from handcalc.checking.parsing.column_mapping import extract_quantity_label
from handcalc.checking.parsing.decision_parser import DECISION_LABEL
from handcalc.checking.parsing.entry_parser import WorkLine, parse_item, parse_work_line
from handcalc.checking.parsing.interval_parser import parse_interval
from handcalc.checking.parsing.name_matching import compute_relative_distance
from handcalc.checking.parsing.unchecked import UncheckedItem
from handcalc.checking.parsing.work_loader import parse_sources
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.sheet_questions import EQUATION_BOX, apply_heading_unit
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.real import Real
from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_LINE_LENGTH
from handcalc.inputs.numbers import is_number, list_interpretations
from handcalc.inputs.sources import TextFile
from handcalc.papers.marking.clauses import COMPARISON_SIGN, split_clauses
from handcalc.papers.model import Working

MAX_UNORDERED_VALUES = 5  # more values without names are taken in the order of `find`


class Entry(NamedTuple):
    """A cell of the answers, or the lines of work under one part."""

    heading: str  # what follows the part's label, such as "slope"
    text: str


@dataclass
class ParsedAnswer:
    submitted_values: list[SubmittedValue] = field(default_factory=list)
    unchecked: list[UncheckedItem] = field(default_factory=list)


def parse_entries(entries: Sequence[Entry], working: Working, reference: ReferenceSolution) -> ParsedAnswer:
    parser = _AnswerParser(working, reference)
    for entry in entries:
        if not is_blank_answer(entry.text.strip()):
            parser.parse_entry(entry, is_only_entry=len(entries) == 1)
    parser.assign_unnamed_values()
    return parser.answer


class _AnswerParser:
    def __init__(self, working: Working, reference: ReferenceSolution) -> None:
        self._working, self._reference = working, reference
        self._unnamed_texts: list[str] = []
        self._renamed_texts: list[str] = []
        self.answer = ParsedAnswer()

    def _try_parse_line(self, label: str, text: str) -> list[SubmittedValue]:
        with suppress(InputError):
            return parse_work_line(WorkLine(label, text), self._reference)
        return []

    def _is_answer(self, submitted: SubmittedValue) -> bool:
        return bool({submitted.name, submitted.label} & {*self._working.answers, DECISION})

    def _list_missing_labels(self) -> list[str]:
        labels = {label for item in self.answer.submitted_values for label in (item.name, item.label)}
        return [label for label in self._working.answers if label not in labels]

    def parse_entry(self, entry: Entry, is_only_entry: bool) -> None:
        text = apply_heading_unit(entry.heading, entry.text.strip())
        label = extract_quantity_label(entry.heading, self._reference) if entry.heading else None
        if DECISION_LABEL.fullmatch(entry.heading) or entry.heading.strip().lower() == "conclusion":
            label = DECISION
        values = self._try_parse_line(label, text) if label and not re.search(r"[;\n]|=.*,.*=", text) else []
        # A heading that is the whole question may name a quantity that it does not ask for.
        is_question = is_only_entry and len(entry.heading.split()) > 2
        if values and (not is_question or any(map(self._is_answer, values))):
            self.answer.submitted_values += values
        elif label and not is_only_entry and not values and "=" not in text:
            self._record_line(WorkLine(label, text))
        else:
            self._parse_free_text(text)

    def _record_line(self, line: WorkLine) -> None:
        result = parse_item(line, self._reference)
        if isinstance(result, list):
            self.answer.submitted_values += result
        else:
            self.answer.unchecked.append(result)

    def _parse_free_text(self, text: str) -> None:
        if self._list_table_labels() and all(map(is_number, cells := re.split(r"[,;]?\s+|;", text))):
            self._unnamed_texts += cells
            return
        named_lines = []
        for clause in split_clauses(text, len(self._working.answers)):
            if clause.kind == "statement":
                named_lines.append(clause.text)
            elif clause.kind == "comparison":
                named_lines += self._parse_comparison(clause.text)
            elif clause.kind == "decision" and self._working.test:
                self._record_line(WorkLine(DECISION, clause.text))
            elif clause.kind == "value":
                self._add_unnamed_text(clause.text)
            elif clause.kind != "hypothesis":
                self.answer.unchecked.append(UncheckedItem.from_text(clause.text))
        if named_lines:
            self._parse_statements(named_lines)

    def _list_table_labels(self) -> list[str]:
        return [label for label, step in self._working.answers.items() if not isinstance(step.value, Real)]

    def _parse_statements(self, lines: Sequence[str]) -> None:
        parsed = parse_sources([TextFile("\n".join(lines), "The work")], self._reference)
        for item in parsed.unchecked:
            # The only answer may have a name that is not the solution's, as in m = 1020.
            is_only_answer = len(self._working.answers) == 1 and not self._working.test
            if is_only_answer and item.text == " ".join(lines[-1].split()) and re.search("[=≈:]", item.text):
                self._renamed_texts.append(item.text.replace(":", "="))
            else:
                self.answer.unchecked.append(item)
        for submitted in parsed.submitted_values:
            given = self._reference.model.known.get(submitted.name)
            # In `p = 0.84` for a binomial probability, p is not the given of that name.
            if isinstance(given, Real) and not submitted.matches_rounded(given):
                self._renamed_texts.append(submitted.text)
            else:
                self.answer.submitted_values.append(submitted)

    def _parse_comparison(self, text: str) -> list[str]:
        """Parse `z = 2.35 > 1.645` or `8.96 < 9.21`, and return the statements in it."""
        left, right = (side.strip() for side in COMPARISON_SIGN.split(text))
        name, _, value = (piece.strip() for piece in left.rpartition("="))
        tests = self._reference.model.select_decision_tests(()) if self._working.test else ()
        sides = (
            [self._try_parse_line(name, value)]
            if name
            else [self._try_parse_line(t.statistic, value) for t in tests]
        )
        is_level = any(
            number.convert_percent().value == self._reference.model.problem.alpha
            for number in list_interpretations(right)
        )
        if is_level and tests and not name:
            sides = [self._try_parse_line(tests[0].p_value, value)]
        values = min(filter(None, sides), key=lambda side: self._compute_distance([side]), default=[])
        if not values:
            return [text]
        self.answer.submitted_values += values
        for test in tests:
            if test.statistic == values[0].name and test.critical_value:
                self._record_line(WorkLine(test.critical_value, right))
        return []

    def _add_unnamed_text(self, text: str) -> None:
        if values := self._parse_whole_answer(text):
            self.answer.submitted_values += values
        else:
            self._unnamed_texts.append(text)

    def assign_unnamed_values(self) -> None:
        """Take them as the answers that are still missing, if there are no more of them than that."""
        labels = self._list_missing_labels()
        texts = self._unnamed_texts or (self._renamed_texts if labels else [])
        unused_texts = [] if texts is self._renamed_texts else self._renamed_texts
        self.answer.unchecked += map(UncheckedItem.from_text, unused_texts)
        if texts and len(labels) == 1 and labels[0] in self._list_table_labels():
            self._record_line(WorkLine(labels[0], texts))
            return
        orders: Iterable[Sequence[str]] = [labels] if len(labels) == len(texts) else []
        if len(labels) <= MAX_UNORDERED_VALUES:
            orders = permutations(labels, len(texts))
        candidates = [list(map(self._try_parse_line, order, texts)) for order in orders]
        if best := min(filter(all, candidates), key=self._compute_distance, default=None):
            self.answer.submitted_values += [value for values in best for value in values]
        else:
            self.answer.unchecked += map(UncheckedItem.from_text, texts)

    def _compute_distance(self, candidate: Sequence[list[SubmittedValue]]) -> tuple[int, object]:
        values = [value for values in candidate for value in values]
        wrong_count = sum(
            not value.is_acceptable_for(self._reference.get_expected(value)) for value in values
        )
        return wrong_count, compute_relative_distance(values, self._reference)

    def _parse_whole_answer(self, text: str) -> list[SubmittedValue]:
        """Parse the right side of an equation, or an interval written with ±."""
        if len(self._list_missing_labels()) < 2 or len(text) > MAX_LINE_LENGTH:
            return []
        interval = self._reference.model.sheet.interval_by_part.get(self._list_missing_labels()[0])
        if interval and re.search(r"±|\+/-", text):
            with suppress(InputError):
                return parse_interval("", interval, text, self._reference)
        return self._try_parse_line(EQUATION_BOX, text) if re.search(r"\d[ *]?[^\W\d_]\b", text) else []
