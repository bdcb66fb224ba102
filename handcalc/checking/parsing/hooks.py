"""What a topic may add to the parsers of student work. The defaults read only its declarations."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, ClassVar, TypeAlias

from handcalc.checking.parsing.spellings import match_declared_names
from handcalc.checking.parsing.unchecked import UncheckedItem
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.rounding_policies import exceeds_relative_tolerance
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.core.formula_sheet import IntervalSpec
from handcalc.core.name_resolution import normalize_name, split_index
from handcalc.engine.real import Real
from handcalc.engine.rounding import get_decimal_exponent
from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text

if TYPE_CHECKING:
    from handcalc.checking.parsing.entry_parser import ParseResult, WorkLine

Meaning: TypeAlias = tuple[str, int | None]  # a quantity's name, with the row number of a cell

_NO_MATCH = re.compile("(?!)")
_SUBSCRIPT = re.compile(r"(.+?)(?:,? (?:in |for |of )?(?:row|point) |[ _]|(?=[(₀-₉]))\(?([\d₀-₉]{1,7})\)?")
_INTERVAL_LABEL = re.compile(
    r"(?:the )?(?:[\d.]+ ?% ?)?(?:(.+?)[ _])??(?:c\.?i\.?|confidence (?:interval|limits)|interval)"
    r"(?: ?\(?[\d.]+ ?%\)?)?(?:[ _](?:for |of )?(.+)|\((.+)\))?",
    re.IGNORECASE,
)
_PARAMETER_STATEMENT = re.compile(
    r"\s*(\w+) ?(!=|[=≠<>≤≥]) ?([-−]?(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30}))\.?\s*"
)
_NUMBER = r"[-−]?(?:\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})"
_BARE_INTERVAL = re.compile(
    rf"\s*(?:[(\[] ?{_NUMBER}%? ?[,;] ?{_NUMBER}%? ?[)\]]|{_NUMBER}%? ?(?:±|\+/-) ?{_NUMBER}%?)\.?\s*"
)
_DOUBLE_INEQUALITY = re.compile(  # the text parser prefixes `p = ` to a range for p
    r"\s*(?P<p_label>p = )?(?P<low>[-−\d.]+) ?[<≤] ?(?P<name>\w+) ?[<≤] ?(?P<high>[-−\d.]*\d)\.?\s*"
)


def _is_written_value(text: str, value: object) -> bool:
    """Return whether `value` rounds to the number `text`."""
    number = Decimal(text.replace("−", "-"))
    return isinstance(value, Real) and value.round_to_exponent(get_decimal_exponent(number)) == number


def get_parsing_hooks(reference: ReferenceSolution) -> ParsingHooks:
    return reference.model.topic.create_parsing_hooks(reference) or ParsingHooks(reference)


class ParsingHooks:
    """The hooks for one problem. They hold no state, so an instance is cheap to create."""

    equation_label: ClassVar[re.Pattern[str]] = _NO_MATCH  # a label whose value `parse_equation` reads
    redundant_qualifier: ClassVar[re.Pattern[str]] = _NO_MATCH  # words that do not change a label's meaning
    ambiguous_symbol: ClassVar[re.Pattern[str]] = _NO_MATCH  # a formula that contains one gets no remark
    signed_root_names: ClassVar[frozenset[str]] = frozenset()  # square roots that may be written with ±

    def __init__(self, reference: ReferenceSolution) -> None:
        self.reference = reference

    @property
    def example_label(self) -> str:
        """The label that error messages use as an example."""
        quantities = self.reference.model.sheet.quantities.values()
        names = (spec.name for spec in quantities if spec.role == "result" and spec.value_type == "scalar")
        return next((name for name in names if name not in self.reference.model.known), "name")

    def match_spelling(self, text: str) -> tuple[str, ...]:
        """Return the names that `text`, which has no index, may mean; the likeliest is first."""
        return match_declared_names(text, self.reference)

    def resolve_label(self, text: str) -> list[Meaning]:
        return self.resolve_subscripted_cell(text) or self.resolve_indexed_name(text)

    def resolve_subscripted_cell(self, text: str) -> list[Meaning]:
        """Resolve `d₂` or `deviation 2` as a cell, unless `text` also names a scalar."""
        match, model = _SUBSCRIPT.fullmatch(text), self.reference.model
        if not match or not set(self.match_spelling(text)) <= model.sheet.column_names:
            return []
        row_number = int(unicodedata.normalize("NFKC", match[2]))
        computed_columns = model.sheet.column_names - model.known.keys()
        return [(name, row_number) for name in self.match_spelling(match[1]) if name in computed_columns]

    def resolve_indexed_name(self, text: str) -> list[Meaning]:
        """Resolve `name` or `name[2]`. The index is a row number in preference to an instance number."""
        base_text, number = split_index(text)
        meanings: list[Meaning] = []
        for name in self.match_spelling(base_text):
            if name in self.reference.model.sheet.column_names:
                meanings.append((name, number))
            elif number in (None, 1):
                meanings.append((name, None))
            elif f"{name}[{number}]" in self.reference.names:
                meanings.append((f"{name}[{number}]", None))
        if number is not None:
            meanings.sort(key=lambda meaning: meaning[1] is None)
        return meanings

    def resolve_interval(self, text: str) -> IntervalSpec | None:
        """Resolve `95% CI`, `CI for the mean`, the parameter's symbol, or `x̄ ± E`."""
        intervals = self.reference.model.sheet.intervals
        if match := _INTERVAL_LABEL.fullmatch(text):
            subject = re.sub(r"(?i)\b(?:the|population|true) ", "", match[1] or match[2] or match[3] or "")
            if not subject:
                return intervals[0] if len(intervals) == 1 else None
        elif "±" in text:
            subject = text.partition("±")[0].strip()
        else:
            return self._resolve_parameter(text)
        names = self.match_spelling(subject)
        centred_intervals = (interval for interval in intervals if interval.centre in names)
        return next(centred_intervals, None) or self._resolve_parameter(subject)

    def _resolve_parameter(self, text: str) -> IntervalSpec | None:
        """Return the interval that estimates the parameter whose symbol is `text`."""
        sheet = self.reference.model.sheet
        for interval in sheet.intervals:
            if interval.parameter and normalize_name(text) in sheet.get_quantity(interval.parameter).aliases:
                return interval
        return None

    def resolve_printout_cell(self, row_label: str, heading: str) -> str | None:
        """Return the scalar that a row and a column of a table name together, as `Between` and `SS` do."""
        column_names = self.reference.model.sheet.column_names
        if row_label.isdecimal() and not column_names.isdisjoint(self.match_spelling(heading)):
            return None  # `row_label` is a row number
        names = self.match_spelling(f"{heading} {row_label}")
        return next((name for name in names if name not in column_names), None)

    def resolve_printout_heading(self, heading: str) -> str | None:
        """Return the scalar that `heading` names in any row of such a table: a part of a test."""
        tests = self.reference.model.sheet.tests
        test_names = {name for test in tests for name in (test.statistic, test.p_value, test.critical_value)}
        return next((name for name in self.match_spelling(heading) if name in test_names), None)

    def is_printout_header(self, header: Sequence[str]) -> bool:
        """Return whether the cells below `header` may be resolved by `resolve_printout_cell`."""
        return len(header) > 1 and self.reference.model.sheet.column_names.isdisjoint(
            self.match_spelling(header[0])
        )

    def is_hypothesis(self, text: str) -> bool:
        """Return whether the line `text` is a hypothesis without a label, such as `μ ≠ 65`."""
        match = _PARAMETER_STATEMENT.fullmatch(text)
        if not match or not self._resolve_parameter(match[1]):
            return False
        if Real.from_number(Decimal(match[3].replace("−", "-"))) == self.reference.model.known.get("null"):
            return True
        # A proportion's p is also the label of the p-value.
        return not (self._find_estimate_name(text) or self.match_spelling(match[1]))

    def _find_estimate_name(self, text: str) -> str | None:
        """Return the estimate's name if `text` gives its value under the parameter's symbol: `μ = 67`."""
        match = _PARAMETER_STATEMENT.fullmatch(text)
        interval = self._resolve_parameter(match[1]) if match and match[2] == "=" else None
        if not match or not interval:
            return None
        calculation = self.reference.calculation
        if any(
            _is_written_value(match[3], calculation.compute_number(n)) for n in self.match_spelling(match[1])
        ):
            return None
        return (
            interval.centre
            if _is_written_value(match[3], calculation.compute_number(interval.centre))
            else None
        )

    def rewrite_line(self, text: str) -> str:
        """Return the line `text` with the topic's own notations as `label = value` statements."""
        if estimate_name := self._find_estimate_name(text):
            return f"{estimate_name} ={text.partition('=')[2]}"
        if len(self.reference.model.sheet.intervals) == 1 and _BARE_INTERVAL.fullmatch(text):
            return f"CI = {text.strip().removesuffix('.')}"
        match = _DOUBLE_INEQUALITY.fullmatch(text)
        if not match or (
            match["p_label"] and not self._is_interval(match["name"], match["low"], match["high"])
        ):
            return text
        return f"CI for {match['name']} = ({match['low']}, {match['high']})"

    def _is_interval(self, symbol: str, low: str, high: str) -> bool:
        """Return whether `low < symbol < high` is a confidence interval, not a range for the p-value."""
        interval = self._resolve_parameter(symbol)
        if interval is None or not self.reference.model.sheet.tests:
            return interval is not None
        return all(
            re.fullmatch(_NUMBER, text)
            and _is_written_value(text, self.reference.calculation.compute_number(name))
            for text, name in ((low, interval.low), (high, interval.high))
        )

    def parse_equation(self, label: str, text: str) -> list[SubmittedValue] | None:
        """Return the values in `label = text` if it is an equation, else None."""
        return None

    def infer_label(self, label: str, text: str) -> str | None:
        """Return a replacement for an unknown `label`, if the formula in `text` identifies the quantity."""
        return None

    def find_preferred_name(
        self, label: str, submitted: SubmittedValue, submitted_names: frozenset[str]
    ) -> str | None:
        """Return the quantity that `label` means beside `submitted_names`, if it is not `submitted.name`."""
        meanings = self.reference.model.sheet.get_quantity(submitted.name).label_meanings
        return meanings[0] if meanings and submitted.name not in meanings else None

    def list_alternative_names(
        self, label: str, submitted_values: list[SubmittedValue], submitted_names: frozenset[str]
    ) -> list[str]:
        """Return the other quantities that `label` may mean. The one nearest to the value is selected."""
        first = submitted_values[0]
        names = [name for name, row in self.resolve_label(label) if row is None]
        # Another declared meaning must match closely, or a wrong value would lose its diagnosis.
        meanings = self.reference.model.sheet.get_quantity(first.name).label_meanings
        names += [
            name
            for name in meanings
            if (value := self.reference.calculation.compute_number(name)) is not None
            and not exceeds_relative_tolerance(first.value, value)
        ]
        return [name for name in names if name != first.name]

    def reinterpret_work(
        self,
        items: Sequence[WorkLine | UncheckedItem],
        results: list[ParseResult],
        fixed_labels: Collection[str],
    ) -> list[ParseResult]:
        """Return `results`, one per item, revised where one line determines the meaning of another.

        `fixed_labels` are quantity names from a program or a form, which keep their meaning.
        """
        return results

    def extend_reference(self, unchecked: Sequence[UncheckedItem]) -> ReferenceSolution:
        """Return the solution of the problem, extended with quantities that `unchecked` names."""
        return self.reference

    def build_unknown_label_error(self, label: str) -> InputError:
        return self.reference.model.build_unknown_name_error(quote_text(label)[1:-1], "work")
