"""Regression's hooks for the parsers of student work."""

import re
from collections.abc import Collection, Sequence

from handcalc.checking.parsing.entry_parser import ParseResult, WorkLine, parse_item
from handcalc.checking.parsing.hooks import Meaning, ParsingHooks
from handcalc.checking.parsing.spellings import replace_variable_labels
from handcalc.checking.parsing.unchecked import UncheckedItem
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.core.formula_sheet import IntervalSpec
from handcalc.errors import InputError
from handcalc.topics.regression.work_parsing.coefficient_letters import (
    infer_coefficient,
    resolve_coefficient_letters,
)
from handcalc.topics.regression.work_parsing.equation_parser import (
    EQUATION_LABEL,
    is_equation,
    parse_submitted_equation,
)
from handcalc.topics.regression.work_parsing.intervals import resolve_interval_label
from handcalc.topics.regression.work_parsing.name_disambiguation import (
    CONTEXT_NAMES,
    find_preferred_name,
    get_requested_names,
    list_alternative_names,
)
from handcalc.topics.regression.work_parsing.name_errors import add_predictions, build_label_error
from handcalc.topics.regression.work_parsing.name_matching import (
    UNQUALIFIED_MARGIN,
    get_model,
    match_spelling,
    resolve_name_at_point,
    resolve_qualified_variable,
)
from handcalc.topics.regression.work_parsing.printouts import PRINTOUT_HEADING, get_names_by_heading
from handcalc.topics.regression.work_parsing.statements import HYPOTHESIS, rewrite_statements
from handcalc.topics.regression.work_parsing.sum_labels import resolve_sum_labels


class RegressionParsingHooks(ParsingHooks):
    equation_label = EQUATION_LABEL
    redundant_qualifier = re.compile(
        r"\s+(?:(?:of|for) y on x|(?:for predicting|that predicts) y from x)\b", re.IGNORECASE
    )
    ambiguous_symbol = re.compile(r"\b(?:ss[re]|[re]ss)\b", re.IGNORECASE)
    signed_root_names = frozenset({"r"})

    @property
    def example_label(self) -> str:
        return "slope"

    def match_spelling(self, text: str) -> tuple[str, ...]:
        unknown = get_model(self.reference).variant.unknown
        return ("unknown",) if unknown and text == unknown.letter else match_spelling(text, self.reference)

    def resolve_label(self, text: str) -> list[Meaning]:
        reference, model = self.reference, get_model(self.reference)
        if model.variant.prediction_count and UNQUALIFIED_MARGIN.fullmatch(text):
            return []
        # ŷ(2) is the prediction at 2, not the second fitted value.
        cells = [
            cell for cell in self.resolve_subscripted_cell(text) if cell[0] != "fitted" or "(" not in text
        ]
        if cells:
            return cells
        meanings = self.resolve_indexed_name(text)
        variable = replace_variable_labels(text, reference)
        if model.variant.prediction_count and variable in ("y", model.notation.letters[-1]):
            meanings.insert(0, ("pred", None))
        if model.variant.inverse_prediction_count and variable in ("x", model.notation.letters[0]):
            meanings.insert(0, ("pred_x", None))
        return (
            meanings or resolve_name_at_point(text, reference) or resolve_qualified_variable(text, reference)
        )

    def resolve_interval(self, text: str) -> IntervalSpec | None:
        return resolve_interval_label(text, self.reference)

    def is_printout_header(self, header: Sequence[str]) -> bool:
        return len(header) > 2 and any(map(PRINTOUT_HEADING.fullmatch, header))

    def resolve_printout_cell(self, row_label: str, heading: str) -> str | None:
        names = get_names_by_heading(row_label, self.reference)
        return next((names[pattern] for pattern in names if re.fullmatch(pattern, heading, re.I)), None)

    def resolve_printout_heading(self, heading: str) -> str | None:
        return None  # there are several tests, so the row is needed too

    def is_hypothesis(self, text: str) -> bool:
        return bool(HYPOTHESIS.match(text))

    def rewrite_line(self, text: str) -> str:
        return rewrite_statements(text, get_model(self.reference).variant)

    def parse_equation(self, label: str, text: str) -> list[SubmittedValue] | None:
        if not is_equation(label, text, self.reference):
            return None
        return parse_submitted_equation(label, text, self.reference)

    def infer_label(self, label: str, text: str) -> str | None:
        return infer_coefficient(label, text)

    def find_preferred_name(
        self, label: str, submitted: SubmittedValue, submitted_names: frozenset[str]
    ) -> str | None:
        context = submitted_names | get_requested_names(self.reference)
        return find_preferred_name(label, submitted, self.reference, context)

    def list_alternative_names(
        self, label: str, submitted_values: list[SubmittedValue], submitted_names: frozenset[str]
    ) -> list[str]:
        context = submitted_names | get_requested_names(self.reference)
        return list_alternative_names(label, submitted_values, self.reference, context)

    def reinterpret_work(
        self,
        items: Sequence[WorkLine | UncheckedItem],
        results: list[ParseResult],
        fixed_labels: Collection[str],
    ) -> list[ParseResult]:
        names = frozenset(
            submitted.name for result in results if isinstance(result, list) for submitted in result
        )
        letter_results = resolve_coefficient_letters(items, results, self.reference)
        revised_results: list[ParseResult] = []
        labels: dict[SubmittedValue, str] = {}
        for index, (item, result) in enumerate(zip(items, results, strict=True)):
            if index in letter_results:
                result = letter_results[index]
            elif isinstance(result, list) and names & CONTEXT_NAMES:
                other_names = names - {submitted.name for submitted in result} - {"t_b1", "p_b1"}
                result = parse_item(item, self.reference, other_names)
            revised_results.append(result)
            if isinstance(result, list) and isinstance(item, WorkLine) and item.name not in fixed_labels:
                labels |= dict.fromkeys(result, item.name)
        replacements = resolve_sum_labels(labels, self.reference)
        return [
            [replacements.get(submitted, submitted) for submitted in result]
            if isinstance(result, list)
            else result
            for result in revised_results
        ]

    def extend_reference(self, unchecked: Sequence[UncheckedItem]) -> ReferenceSolution:
        return add_predictions(self.reference, unchecked)

    def build_unknown_label_error(self, label: str) -> InputError:
        return build_label_error(label, self.reference)
