"""Collects the quantities, rules and wording of one variant into a formula sheet."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from handcalc.core.formula_sheet import (
    FormulaSheet,
    HypothesisTestSpec,
    IntervalSpec,
    QuantitySpec,
    RoundingClass,
)
from handcalc.core.messages import MessageCatalog
from handcalc.core.name_resolution import normalize_name
from handcalc.engine.formula import collect_function_names
from handcalc.engine.functions import ARITHMETIC_FUNCTIONS, LOOKUP_FUNCTIONS, ValueType
from handcalc.engine.printed_tables import convert_to_table_rules
from handcalc.engine.rules import ErrorVariant, Rule, group_rules_by_name
from handcalc.engine.symbolic import InverseRule, derive_inverse_rules
from handcalc.inputs.model import InputSpec
from handcalc.topics.declarative.symbols import parse_symbol
from handcalc.topics.declarative.variant import Variant

INVERSE_SECTION = "rearrangement"


def get_shared_text(key: str) -> str:
    """Return the built-in text of wording/topic.toml, to become one of a sheet's own messages."""
    return MessageCatalog().get_template(f"topic.{key}") or ""


@dataclass(frozen=True, eq=False, kw_only=True)
class DeclaredSheet(FormulaSheet):
    document: Mapping[str, Any]  # the topic file
    option_uses: Mapping[Rule, frozenset[str]]  # the options that select each rule
    unit_sources: Mapping[str, str]  # by quantity: an input's name, or the unit itself
    data_names: Sequence[str]  # of the data columns, in the order of the dataset's variables
    group_numbers: Mapping[str, int]  # of the quantities that belong to one group
    constants: Mapping[str, Fraction]  # known values that the variant fixes
    summary_names: Sequence[str]  # the statistics that can be given in place of the data
    default_targets: Sequence[str]
    answer_names: Sequence[str]  # those of `default_targets` that go into the answer box; empty for all

    def get_option_uses(self, rule: Rule) -> frozenset[str]:
        if rule.exact_rule:
            return self.option_uses[rule.exact_rule] | {"tables"}
        return self.option_uses[rule.original_rule if isinstance(rule, InverseRule) else rule]


class SheetBuilder:
    def __init__(self, topic_name: str, document: Mapping[str, Any], variant: Variant) -> None:
        self.topic_name, self.document, self.variant = topic_name, document, variant
        self.data_names: list[str] = []
        self.group_numbers: dict[str, int] = {}
        self.constants: dict[str, Fraction] = {}
        self.quantities: dict[str, QuantitySpec] = {}
        self.option_uses: dict[Rule, frozenset[str]] = {}
        self.unit_sources: dict[str, str] = {}
        self.messages = {
            f"topic.note.{n}": table["text"] for n, table in enumerate(document.get("note", ()), 1)
        }
        self.messages["topic.assumptions"] = document.get("assumptions", "")
        self.tests: list[HypothesisTestSpec] = []
        self.intervals: list[IntervalSpec] = []
        self.summary_names: list[str] = []
        self.default_targets: list[str] = []
        self.answer_names: list[str] = []

    def get_message(self, key: str) -> str:
        """Return the built-in text of `key`, to become one of the sheet's own messages."""
        return MessageCatalog().get_template(key) or ""

    def has_message(self, key: str) -> bool:
        return key in self.messages or MessageCatalog().get_template(key) is not None

    def add_input(self, spec: InputSpec) -> None:
        """Declare the column x, or the columns x1, x2… of the groups."""
        if spec.kind != "groups":
            self.add_quantity(spec.name, spec.name, value_type="column")
            self.data_names.append(spec.name)
            return
        self.add_quantity(spec.name, spec.name, value_type="column", role="internal")
        for number in range(1, self.variant.group_count + 1):
            self.add_quantity(f"{spec.name}{number}", f"{spec.name}_{number}", value_type="column")
            self.data_names.append(f"{spec.name}{number}")
            self.group_numbers[f"{spec.name}{number}"] = number

    def add_quantity(
        self,
        name: str,
        symbol: str | None,
        description: str | None = None,
        aliases: Iterable[str] = (),
        unit: str | None = None,
        **fields: Any,
    ) -> None:
        """`description` is message text; `fields` are those of QuantitySpec."""
        spellings = [*aliases, *([symbol] if symbol else [])]
        spec = QuantitySpec(
            name, parse_symbol(symbol) if symbol else None, tuple(map(normalize_name, spellings))
        )
        self.quantities[name] = replace(spec, accepts_percent=fields.get("domain") == "probability", **fields)
        self.messages[f"quantities.{name}"] = description or f"${name}$"
        if unit:
            self.unit_sources[name] = unit

    def add_rule(
        self,
        name: str,
        source: str,
        section: str,
        error_variants: Iterable[ErrorVariant] = (),
        options: Iterable[str] = (),
        **fields: Any,
    ) -> None:
        """`options` are those that chose this formula; `fields` are those of Rule."""
        rule = Rule(name, source, section, error_variants=tuple(error_variants), **fields)
        self.option_uses[rule] = frozenset(options)
        for error_variant in rule.error_variants:
            for part in "is", "hint":
                if text := get_shared_text(f"mistake.{error_variant.id}.{part}"):
                    self.messages.setdefault(f"check-slips.{error_variant.id}.{part}", text)

    def build_sheet(self) -> DeclaredSheet:
        rules = list(self.option_uses)
        self._classify_quantities(rules)
        if not self.variant.has_data:  # with data, more routes would only let the checker excuse more errors
            domains = {name: spec.domain for name, spec in self.quantities.items()}
            scalar_rules = [rule for rule in rules if not self._has_column(rule)]
            rules += [
                inverse_rule
                for rule in scalar_rules
                for inverse_rule in derive_inverse_rules(rule, domains, INVERSE_SECTION)
                if self.quantities[inverse_rule.name].role != "internal"
                and inverse_rule.name not in self.constants
            ]
        rule_table = group_rules_by_name(rules)
        return DeclaredSheet(
            convert_to_table_rules(rule_table) if "tables" in self.variant.explicit_options else rule_table,
            self.quantities,
            self.tests,
            self.intervals,
            self.messages,
            self.topic_name,
            document=self.document,
            option_uses=self.option_uses,
            unit_sources=self.unit_sources,
            data_names=self.data_names,
            group_numbers=self.group_numbers,
            constants=self.constants,
            summary_names=self.summary_names,
            default_targets=self.default_targets,
            answer_names=self.answer_names,
        )

    def _has_column(self, rule: Rule) -> bool:
        return any(self.quantities[name].value_type == "column" for name in rule.inputs)

    def _classify_quantities(self, rules: Sequence[Rule]) -> None:
        """Derive each quantity's value type and rounding class from its first rule, in declaration order."""
        for name, (rule, *_) in group_rules_by_name(rules).items():
            function_names = collect_function_names(rule.formula)
            is_column = self._has_column(rule) and function_names <= ARITHMETIC_FUNCTIONS.keys()
            is_column |= "column" in function_names
            is_column |= self.quantities[name].value_type == "column"
            rounding_class: RoundingClass = self.quantities[name].rounding_class
            if rule.is_unrounded:
                rounding_class = "exact"
            elif is_column:
                rounding_class = "cell"
            elif self.quantities[name].role == "critical-value" and function_names & LOOKUP_FUNCTIONS.keys():
                rounding_class = "lookup"
            elif rule.source.startswith("total("):
                rounding_class = "total"
            value_type: ValueType = "column" if is_column else "scalar"
            self.quantities[name] = replace(
                self.quantities[name], value_type=value_type, rounding_class=rounding_class
            )
