"""What the parts of a paper can ask about `describe`."""

from __future__ import annotations

from functools import partial

from handcalc.core.blocks import Text
from handcalc.core.model import Model
from handcalc.documents.context import DocumentContext
from handcalc.documents.paper_hooks import PlotTask, Request, list_instances
from handcalc.topics.declarative.paper_hooks import DeclaredPaperHooks
from handcalc.topics.descriptive import pictures
from handcalc.topics.descriptive.context import DescriptiveContext

OUTLIERS_REQUEST = "outliers"


class DescriptivePaperHooks(DeclaredPaperHooks):
    def list_requests(self, model: Model) -> dict[str, Request]:
        count_names = list_instances(["outlier_count"], model)  # classes and summary figures have none
        return {
            OUTLIERS_REQUEST: Request(["fence_low", "fence_high"], quiz_names=count_names),
            "quartiles": Request(["q1", "q3"]),
            "mode": Request(list_instances(["mode"], model) or ["mode"]),
        }

    def list_main_requests(self, model: Model) -> list[str]:
        return ["mean_x", "sd_x"]

    def describe_request(self, word: str, context: DocumentContext) -> Text | None:
        return (
            context.format_message(f"paper.ask.{word}") if word in self.list_requests(context.model) else None
        )

    def list_plot_tasks(self, context: DocumentContext) -> dict[str, PlotTask]:
        assert isinstance(context, DescriptiveContext)
        if context.details.kind not in ("raw", "table", "classes"):
            return {}
        sketches = {"box": pictures.sketch_box_plot, "histogram": pictures.sketch_frequencies}
        return {
            name: PlotTask(
                context.format_message(f"descriptive.plot.draw-{name}"), partial(sketches[name], context)
            )
            for name in sorted(sketches, reverse=bool(context.details.classes))
        }
