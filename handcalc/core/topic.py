"""The interface between a topic and the layers that serve every topic."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from handcalc.core.form import FormSpec
from handcalc.core.model import Model
from handcalc.core.result import Result
from handcalc.inputs.model import InputSpec, Problem

if TYPE_CHECKING:
    from handcalc.checking.hooks import CheckingHooks
    from handcalc.checking.parsing.hooks import ParsingHooks
    from handcalc.checking.reference_solution import ReferenceSolution
    from handcalc.documents.context import DocumentContext
    from handcalc.documents.paper_hooks import PaperHooks
    from handcalc.generation.hooks import GenerationHooks
    from handcalc.generation.variation.spec import VariationSpec


class Topic(ABC):
    """Each layer declares the hooks that it needs, with defaults, and a topic returns its own set of them."""

    name: str
    title: str  # what a student calls it
    inputs: tuple[InputSpec, ...]
    option_names: frozenset[str]  # beyond those that every topic takes; any other is refused by name
    accepts_several_levels = False  # of --confidence
    example: Mapping[str, object]  # the options of one typical problem
    source_text = ""  # of a user's formula sheet
    summary = ""  # one sentence on what it is for

    @property
    def reference_problems(self) -> Sequence[Mapping[str, object]]:
        """The options of problems whose solutions together use the formulas of its printed formula sheet."""
        return [self.example]

    def create_reference_context(self, problem: Problem) -> DocumentContext:
        """Return the context whose steps supply formulas to the printed formula sheet."""
        return self.create_solved_context(problem)

    @property
    def option_value(self) -> str:
        """The value of the `topic` option that selects this topic without opening a file."""
        return self.source_text or self.name

    @abstractmethod
    def build_model(self, problem: Problem) -> Model:
        """Raise InputError if `problem` is invalid."""

    @abstractmethod
    def solve_problem(self, problem: Problem) -> Result: ...

    @abstractmethod
    def create_context(self, result: Result, template_directory: Path | None = None) -> DocumentContext: ...

    @property
    @abstractmethod
    def generation_hooks(self) -> GenerationHooks: ...

    @property
    @abstractmethod
    def paper_hooks(self) -> PaperHooks: ...

    @abstractmethod
    def create_variation_spec(self, model: Model) -> VariationSpec:
        """Return what the versions of a paper need to know to vary the numbers of `model`."""

    def create_solved_context(
        self, problem: Problem, template_directory: Path | None = None
    ) -> DocumentContext:
        return self.create_context(self.solve_problem(problem), template_directory)

    @property
    def form(self) -> FormSpec:
        return FormSpec()

    def read_printout(self, text: str, options: Mapping[str, object]) -> dict[str, object] | None:
        """Return the options that `text` states if it is software output, given the user's `options`."""
        return None

    def create_checking_hooks(self, model: Model) -> CheckingHooks | None:
        """Return None if the declarations are all that the checker needs."""
        return None

    def create_parsing_hooks(self, reference: ReferenceSolution) -> ParsingHooks | None:
        """Return None if the declarations are all that the parsers of student work need."""
        return None

    def create_empty_result(self, model: Model) -> Result:
        """Return a result with no steps, which is enough to name and print the quantities of `model`."""
        return Result(model, model.create_calculation(), {})
