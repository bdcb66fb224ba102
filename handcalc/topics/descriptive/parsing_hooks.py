"""Reads modes and outliers in any order, the modal class, and the five-number summary."""

import re
from decimal import Decimal
from fractions import Fraction

from handcalc.checking.parsing.hooks import ParsingHooks
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.core.name_resolution import split_index
from handcalc.engine.real import Real
from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.inputs.numbers import format_number
from handcalc.topics.declarative.model import DeclaredModel
from handcalc.topics.descriptive.details import MAX_LISTED_OUTLIERS, MAX_MODES, Details, format_indexed_name

_NUMBER = r"[-−]?\d+(?:\.\d+)?"
_LIST = re.compile(
    rf"(?i)\s*(?:the )?(modes?|(?:five|5)[- ]number summary) ?(?:[=:]|is|are) ?[(\[{{]?"
    rf"({_NUMBER}(?:(?:, |,? and | & ){_NUMBER})+)[)\]}}]?\.?\s*"
)
_MIDPOINTS = re.compile(r"(?i)(?:class )?mid[- ]?(?:point|value)s?")
_OUTLIER_LABEL = re.compile(r"(?i)(?:the )?outliers?")
_MODAL_CLASS_LABEL = re.compile(r"(?i)(?:the )?modal (?:class(?:es)?|group|interval)")
_NO_OUTLIERS = re.compile(r"(?i)(?:outliers? ?[=:] ?none|(?:there (?:are|is) )?no outliers?)\.?")
_NUMBER_LIST = re.compile(rf"{_NUMBER}(?:(?:, |,? and | & ){_NUMBER})*")
_CLASS = re.compile(rf"[(\[]?({_NUMBER}) ?(?:[-–—−]|to|,|(?:<=?|≤) ?\w+ ?(?:<=?|≤)) ?<? ?({_NUMBER})[)\]]?")
_FIVE_NUMBER_NAMES = ("x_min", "q1", "median", "q3", "x_max")


def _parse_decimal(text: str) -> Decimal:
    return Decimal(text.replace("−", "-"))


class DescriptiveParsingHooks(ParsingHooks):
    equation_label = re.compile(r"(?i)(?:the )?(?:outliers?|modal (?:class(?:es)?|group|interval))")

    def parse_equation(self, label: str, text: str) -> list[SubmittedValue] | None:
        """The values are exact: a neighbouring class or observation is not a rounding of the expected one."""
        text = text.strip().removesuffix(".")
        if _OUTLIER_LABEL.fullmatch(label) and "outlier_count" in self.reference.names:
            return self._parse_outliers(text)
        if _MODAL_CLASS_LABEL.fullmatch(label) and "modal_class" in self.reference.names:
            return self._parse_modal_classes(text)
        return None

    def _parse_outliers(self, text: str) -> list[SubmittedValue]:
        """Return each outlier, or only their count if that differs from the expected count."""
        if not _NUMBER_LIST.fullmatch(text):
            raise InputError(f"{quote_text(text)} is not a list of outliers: write 3, 45 or none.", "work")
        numbers = sorted(set(map(_parse_decimal, re.findall(_NUMBER, text))))
        count = Real.from_number(len(numbers))
        if len(numbers) > MAX_LISTED_OUTLIERS or count != self.reference.get_number("outlier_count"):
            return [SubmittedValue("outlier_count", count, 0, str(len(numbers)))]
        return [
            SubmittedValue(format_indexed_name("outlier", index), Real.from_number(number), None, str(number))
            for index, number in enumerate(numbers, 1)
        ]

    def _parse_modal_classes(self, text: str) -> list[SubmittedValue]:
        """Return the lower boundary of each class in `text`, which has its limits or its boundaries."""
        assert isinstance(self.reference.model, DeclaredModel)
        details = self.reference.model.variant.details
        assert isinstance(details, Details)
        name_by_row = {
            row: format_indexed_name("modal_class", number)
            for number, row in enumerate(details.list_modal_classes()[:MAX_MODES], 1)
        }
        submitted_values = []
        for part in re.split(r" and | & ", text):
            match = _CLASS.fullmatch(part)
            ends = match and tuple(Fraction(_parse_decimal(number)) for number in match.groups())
            rows = [
                row
                for row in details.classes
                for gap in (0, details.half_gap)
                if part == row.label or ends == (row.lower + gap, row.upper - gap)
            ]
            if not rows:
                raise InputError(f"{quote_text(part)} is not one of the classes of the table.", "work")
            name, lower = name_by_row.get(rows[0], "modal_class"), rows[0].lower
            submitted_values.append(SubmittedValue(name, Real.from_number(lower), None, format_number(lower)))
        return submitted_values

    def _list_mode_names(self) -> list[str]:
        return [name for name in self.reference.names if split_index(name)[0] == "mode"]

    def match_spelling(self, text: str) -> tuple[str, ...]:
        """In a table of classes, the computed column `x` holds the midpoints."""
        if (
            _MIDPOINTS.fullmatch(text)
            and "x" not in self.reference.model.known
            and "lower" in self.reference.names
        ):
            return ("x",)
        return super().match_spelling(text)

    def rewrite_line(self, text: str) -> str:
        if _NO_OUTLIERS.fullmatch(text.strip()):
            return "outlier_count = 0"
        match = _LIST.fullmatch(text)
        if match is None:
            return super().rewrite_line(text)
        numbers = re.findall(_NUMBER, match[2].replace("−", "-"))
        names = list(_FIVE_NUMBER_NAMES)
        if match[1].lower().startswith("mode"):
            numbers.sort(key=float)
            names = [
                format_indexed_name("mode", number) for number in range(1, len(self._list_mode_names()) + 1)
            ]
        if len(names) != len(numbers):
            return text
        return "; ".join(f"{name} = {number}" for name, number in zip(names, numbers, strict=True))

    def list_alternative_names(
        self, label: str, submitted_values: list[SubmittedValue], submitted_names: frozenset[str]
    ) -> list[str]:
        if submitted_values[0].name == "mode":
            return [name for name in self._list_mode_names()[1:] if name not in submitted_names]
        return super().list_alternative_names(label, submitted_values, submitted_names)
