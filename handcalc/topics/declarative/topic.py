"""A topic that is declared in a TOML file."""

from __future__ import annotations

import tomllib
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from handcalc.core.model import Model
from handcalc.core.result import Result
from handcalc.core.topic import Topic
from handcalc.engine.evaluation import Value
from handcalc.inputs.model import InputSpec, Problem
from handcalc.topics.declarative.context import DeclaredContext
from handcalc.topics.declarative.inference import add_estimate_inference, add_upper_tail_test
from handcalc.topics.declarative.model import DeclaredModel, build_model
from handcalc.topics.declarative.moments import add_moments
from handcalc.topics.declarative.quantity_tables import add_quantity_table, add_wording_tables
from handcalc.topics.declarative.schema import TOPIC_FILE, validate_value
from handcalc.topics.declarative.sheet_builder import DeclaredSheet, SheetBuilder
from handcalc.topics.declarative.solver import solve_model
from handcalc.topics.declarative.variant import Variant

if TYPE_CHECKING:
    from handcalc.core.form import FormSpec
    from handcalc.documents.paper_hooks import PaperHooks
    from handcalc.generation.hooks import GenerationHooks
    from handcalc.generation.variation.spec import VariationSpec


class DeclaredTopic(Topic):
    """A subclass can add, in `extend_sheet`, the rules that need a loop."""

    def __init__(self, name: str, source: str | Mapping[str, Any]) -> None:
        """`source` is the text of a topic file, or its parsed tables."""
        self.document: Mapping[str, Any] = (
            tomllib.loads(source, parse_float=Decimal) if isinstance(source, str) else source
        )
        validate_value(self.document, TOPIC_FILE)
        self.name, self.title = name, self.document["title"]
        self.inputs = tuple(InputSpec(key, **table) for key, table in self.document.get("input", {}).items())
        self.option_names = frozenset(self.document.get("options", ()))
        if self.document.keys() & {"estimate", "test"}:
            self.option_names |= {"tables"}
        self.example = self.document.get("example", {})
        self.summary = self.document.get("summary", "")

    @cached_property
    def get_sheet(self) -> Callable[[Variant], DeclaredSheet]:
        return lru_cache(maxsize=64)(self._build_sheet)

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the cache of sheets, which cannot be pickled for a worker process."""
        return {name: value for name, value in vars(self).items() if name != "get_sheet"}

    def derive_known_values(self, problem: Problem) -> dict[str, Value]:
        """Return the known values that are neither inputs nor givens."""
        return {}

    @property
    def reference_problems(self) -> Sequence[Mapping[str, object]]:
        return self.document.get("reference") or [self.example]

    def extend_sheet(self, builder: SheetBuilder) -> None:
        """Called after the file's quantities are declared, and before its test and interval."""

    def _build_sheet(self, variant: Variant) -> DeclaredSheet:
        document, builder = self.document, SheetBuilder(self.name, self.document, variant)
        add_wording_tables(builder, document)
        for spec in self.inputs:
            builder.add_input(spec)
        quantity_tables = dict(document.get("quantity", {}))
        for table in document.get("moments", ()):
            if table["of"] not in builder.quantities:  # a computed column
                add_quantity_table(builder, table["of"], quantity_tables.pop(table["of"]))
            add_moments(builder, table["of"], table.get("name"))
        for name, table in quantity_tables.items():
            add_quantity_table(builder, name, table)
        builder.default_targets += document.get("find", ())
        builder.answer_names += document.get("answer", ())
        self.extend_sheet(builder)
        if "estimate" in document:
            add_estimate_inference(builder, document["estimate"])
        if "test" in document:
            add_upper_tail_test(builder, document["test"])
        return builder.build_sheet()

    def build_model(self, problem: Problem) -> DeclaredModel:
        return build_model(self, problem)

    def solve_problem(self, problem: Problem) -> Result:
        return solve_model(self.build_model(problem))

    def create_context(self, result: Result, template_directory: Path | None = None) -> DeclaredContext:
        return DeclaredContext(result, template_directory)

    @property
    def paper_hooks(self) -> PaperHooks:
        from handcalc.topics.declarative.paper_hooks import DeclaredPaperHooks

        return DeclaredPaperHooks()

    def create_variation_spec(self, model: Model) -> VariationSpec:
        from handcalc.topics.declarative.variation import build_variation_spec

        assert isinstance(model, DeclaredModel)
        return build_variation_spec(model)

    @cached_property
    def form(self) -> FormSpec:
        from handcalc.topics.declarative.form import build_form_spec

        return build_form_spec(self)

    @cached_property
    def generation_hooks(self) -> GenerationHooks:
        from handcalc.topics.declarative.sampler import DeclaredGenerationHooks

        return DeclaredGenerationHooks(self.document)
