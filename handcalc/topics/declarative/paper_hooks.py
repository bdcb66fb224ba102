"""What the parts of a paper can ask about a topic file."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from handcalc.core.blocks import Plots, Text
from handcalc.core.model import Model
from handcalc.documents.context import DocumentContext
from handcalc.documents.paper_hooks import (
    INTERVAL_REQUEST,
    TEST_REQUEST,
    PaperHooks,
    PlotTask,
    Request,
    build_test_request,
    list_instances,
)
from handcalc.documents.sections import build_part
from handcalc.topics.declarative.context import DeclaredContext
from handcalc.topics.declarative.model import DeclaredModel

QUANTITY_BY_OPTION = {"unknown": "unknown", "event": "prob", "percentile": "percentile"}
TEST_OPTIONS = frozenset({"null", "alpha", "tail"})


class DeclaredPaperHooks(PaperHooks):
    def list_requests(self, model: Model) -> dict[str, Request]:
        assert isinstance(model, DeclaredModel)
        tables, can_plan = model.sheet.document.get("table", ()), model.create_calculation().can_plan
        cells = (cell for table in tables for row in table["rows"] for cell in row)
        table_names = [cell for cell in cells if cell not in model.known and can_plan(cell)]
        requests = {}
        for test in model.sheet.tests:
            request = build_test_request(test)
            requests[TEST_REQUEST] = replace(request, working_names=[*request.working_names, *table_names])
        for interval in model.sheet.intervals:
            requests[INTERVAL_REQUEST] = Request([interval.low, interval.high], is_stated_whole=True)
        return requests

    def list_implied_requests(self, model: Model, option_names: Collection[str]) -> list[str]:
        base_names = (name for option, name in QUANTITY_BY_OPTION.items() if option in option_names)
        words = [name for name in list_instances(base_names, model) if name not in model.known]
        if model.sheet.tests and not TEST_OPTIONS.isdisjoint(option_names):
            words.append(TEST_REQUEST)
        if "confidence" in option_names and INTERVAL_REQUEST in self.list_main_requests(model):
            words.append(INTERVAL_REQUEST)
        return words

    def list_main_requests(self, model: Model) -> list[str]:
        assert isinstance(model, DeclaredModel)
        sheet, calculation = model.sheet, model.create_calculation()
        word_by_name = {
            name: word for word, request in self.list_requests(model).items() for name in request.names
        }
        names = [name for name in sheet.answer_names or sheet.default_targets if name not in model.known]
        # If none can be found, the solver says which givens are missing.
        names = list(filter(calculation.can_plan, names)) or names[:1]
        return list(dict.fromkeys(word_by_name.get(name, name) for name in names))

    def describe_setting(self, context: DocumentContext) -> list[Text]:
        assert isinstance(context, DeclaredContext)
        return context.describe_setting()

    def list_plot_tasks(self, context: DocumentContext) -> Mapping[str, PlotTask]:
        """The first picture of the working."""
        parts = (build_part(section, "", context) for section in context.list_sections())
        plots = [block.plots[0] for part in parts for block in part.blocks if isinstance(block, Plots)]
        if not plots:
            return {}
        return {"sketch": PlotTask(context.format_message("paper.plot.sketch"), lambda: plots[0])}
