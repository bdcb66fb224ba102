"""What a topic tells a paper: the things that a part can ask for, in the topic's own terms."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from handcalc.core.blocks import Plot, Text
from handcalc.core.formula_sheet import HypothesisTestSpec
from handcalc.core.model import Model
from handcalc.core.name_resolution import split_index
from handcalc.documents.context import DocumentContext
from handcalc.engine.layout_nodes import LayoutNode

TEST_REQUEST, INTERVAL_REQUEST = "test", "interval"


@dataclass(frozen=True)
class Request:
    """What one word of `find` asks for."""

    names: Sequence[str]  # each is an answer
    test: HypothesisTestSpec | None = None  # its decision is an answer too
    working_names: Sequence[str] = ()  # printed in the solution, but not asked for
    is_stated_whole: bool = False  # the answer has an equation or a sentence in place of the values
    quiz_names: Sequence[str] = ()  # a quiz asks for these in place of that sentence


@dataclass(frozen=True)
class PlotTask:
    text: Text  # the built-in wording
    build_plot: Callable[[], Plot]


def build_test_request(test: HypothesisTestSpec) -> Request:
    critical_names = [test.critical_value] if test.critical_value else []
    return Request([test.statistic, test.p_value], test, critical_names)


def list_instances(base_names: Iterable[str], model: Model) -> list[str]:
    """Return `prob`, `prob[2]` and so on, as far as `model` has them."""
    return [name for base in base_names for name in model.names if split_index(name)[0] == base]


class PaperHooks(ABC):
    omitted_sections: ClassVar[Collection[str]] = ()  # they only repeat what the question states

    @abstractmethod
    def list_requests(self, model: Model) -> Mapping[str, Request]:
        """Return the words that `find` takes beside the names of quantities."""

    @abstractmethod
    def list_implied_requests(self, model: Model, option_names: Collection[str]) -> list[str]:
        """Return the words and names that a part asks for by setting `option_names`."""

    @abstractmethod
    def list_main_requests(self, model: Model) -> list[str]:
        """Return what a part asks for if it says nothing."""

    def describe_request(self, word: str, context: DocumentContext) -> Text | None:
        """Return the built-in wording for a word or a name, or None for the usual one."""
        return None

    def lay_out_general_form(self, names: Collection[str], context: DocumentContext) -> LayoutNode | None:
        """Return the equation that defines the coefficients among `names`, or None if there are none."""
        return None

    def describe_setting(self, context: DocumentContext) -> list[Text]:
        """Return the sentences that open a question without a story."""
        return []

    def list_stated_formulas(self, context: DocumentContext) -> Mapping[str, Text]:
        """Return by option the sentences that state what no table does, such as a given line."""
        return {}

    def list_plot_tasks(self, context: DocumentContext) -> Mapping[str, PlotTask]:
        """Return the plots that a part can ask for, the usual one first. `context` has no requests."""
        return {}
