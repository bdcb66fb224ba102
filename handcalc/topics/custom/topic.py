"""A topic that is read from the text of a user's formula sheet."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from handcalc.core.messages import PlainText
from handcalc.core.model import Model
from handcalc.core.name_resolution import normalize_name
from handcalc.core.notation import Notation
from handcalc.core.result import Result
from handcalc.engine.planner import Planner
from handcalc.engine.real import ZERO
from handcalc.engine.rules import Rule, group_rules_by_name
from handcalc.engine.steps import Step
from handcalc.engine.symbolic import derive_inverse_rules
from handcalc.errors import InputError
from handcalc.generation.rng import PortableRandom
from handcalc.generation.variation.spec import VariationSpec
from handcalc.inputs.model import Problem
from handcalc.topics.custom.compiler import compile_document, to_identifier
from handcalc.topics.custom.context import CustomContext
from handcalc.topics.custom.rearrangements import declare_second_roots, diagnose_unknown, iter_equations
from handcalc.topics.custom.schema import parse_document
from handcalc.topics.declarative.model import DeclaredModel, build_labels, select_variant
from handcalc.topics.declarative.random_values import RejectedDrawError, ValueDrawer
from handcalc.topics.declarative.sheet_builder import INVERSE_SECTION, DeclaredSheet, SheetBuilder
from handcalc.topics.declarative.solver import solve_model
from handcalc.topics.declarative.stories import load_stories
from handcalc.topics.declarative.symbols import parse_symbol
from handcalc.topics.declarative.topic import DeclaredTopic
from handcalc.topics.declarative.variant import Variant


class CustomTopic(DeclaredTopic):
    def __init__(self, text: str, reserved_names: Collection[str]) -> None:
        """Raise TopicFileError if `text` is invalid. Like a pack's code, the name ignores the path."""
        document = parse_document(text)
        name = to_identifier(document["title"]) or "formulas"
        super().__init__(f"{name}-sheet" if name in reserved_names else name, compile_document(document))
        self.source_text = text
        self.summary = f"{self.summary} {self.document['assumptions']}".strip()
        self._input_symbols = {
            key: table["symbol"] for key, table in document.get("input", {}).items() if table.get("symbol")
        }
        sheet = super()._build_sheet(Variant((), frozenset(), has_data=True))
        self._rules = [rule for rules in sheet.rules.values() for rule in rules]
        self._equations = list(
            iter_equations({r.name: r for r in self._rules if sheet.column_names.isdisjoint(r.inputs)})
        )
        domains = {key: spec.domain for key, spec in sheet.quantities.items()}
        self._inverse_rules: list[Rule] = [
            inverse
            for unknown, rule in self._equations
            for inverse in derive_inverse_rules(rule, domains, INVERSE_SECTION)
            if inverse.name == unknown
        ]
        for story in list(load_stories(self.document).values())[:1]:
            with suppress(RejectedDrawError):
                self.example = story.draw_options(ValueDrawer(PortableRandom(1), "short", None), {})

    def extend_sheet(self, builder: SheetBuilder) -> None:
        for name, unit in builder.unit_sources.items():
            builder.quantities[name] = replace(builder.quantities[name], unit=unit)
        for spec in self.inputs:
            if spec.label != spec.name:
                builder.messages[f"quantities.{spec.name}"] = PlainText(spec.label)
        for name, symbol in self._input_symbols.items():
            builder.quantities[name] = replace(
                builder.quantities[name], symbol=parse_symbol(symbol), aliases=(normalize_name(symbol),)
            )

    def _build_sheet(self, variant: Variant) -> DeclaredSheet:
        sheet = super()._build_sheet(replace(variant, has_data=True))  # the variant without inverse rules
        rules = group_rules_by_name([*self._rules, *self._inverse_rules])
        known = {*variant.given_names, *(sheet.data_names if variant.has_data else ())}
        tables = self.document["quantity"]
        # The default targets include each input that the givens determine by rearrangement.
        unknowns = [name for name in tables if name not in known and "formula" not in tables[name]]
        reachable = Planner(rules).find_reachable_names(known)
        targets = [name for name in unknowns if name in reachable]
        targets += [name for name in sheet.default_targets if name not in known]
        return replace(
            sheet,
            rules=rules,
            option_uses=dict.fromkeys([*self._rules, *(rule for _, rule in self._equations)], frozenset()),
            default_targets=targets or unknowns or sheet.default_targets,
            exact_spellings={
                spelling: name
                for name, table in tables.items()
                for spelling in (table["symbol"], table["symbol"].replace("_", ""))
                if spelling
            },
        )

    def build_model(self, problem: Problem) -> DeclaredModel:
        return declare_second_roots(super().build_model(problem))

    def solve_problem(self, problem: Problem) -> Result:
        model = self.build_model(problem)
        try:
            return solve_model(model)
        except InputError:
            for name in [name for name, _ in model.parse_requests()] or model.sheet.default_targets:
                if error := diagnose_unknown(name, self._equations, model):
                    raise error from None
            raise

    def create_variation_spec(self, model: Model) -> VariationSpec:
        from handcalc.topics.custom.variation import build_variation_spec

        assert isinstance(model, DeclaredModel)
        return build_variation_spec(model)

    def create_reference_context(self, problem: Problem) -> CustomContext:
        """Return a step for every quantity. Only their rules are printed, so the values are placeholders."""
        variant = select_variant(self, problem)
        sheet = self.get_sheet(variant)
        model = DeclaredModel(problem, Notation(sheet), {}, {}, build_labels(problem, sheet), variant)
        rules = {rule.name: rule for rule in self._rules}
        steps = {name: Step(name, ZERO, model.precision, rules.get(name)) for name in sheet.quantities}
        return self.create_context(Result(model, model.create_calculation(), steps))

    def create_context(self, result: Result, template_directory: Path | None = None) -> CustomContext:
        return CustomContext(result, template_directory)
