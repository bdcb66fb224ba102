"""Reads the [variation] table of a topic file."""

from fnmatch import filter as match_names

from handcalc.generation.variation.spec import Scale, VariationSpec
from handcalc.topics.declarative.model import DeclaredModel


def build_variation_spec(model: DeclaredModel) -> VariationSpec:
    table, data = model.sheet.document.get("variation", {}), model.problem.data

    def list_names(key: str) -> list[str]:
        """A pattern such as `mean[0-9]*` stands for the name in each group."""
        patterns = table.get(key, ())
        return [name for pattern in patterns for name in match_names(model.sheet.quantities, pattern)]

    variable_count = len(data.inputs.get(model.topic.inputs[0].name, ())) if data else 0
    scale = Scale(
        list_names("locations"), list_names("spreads"), table.get("options", ()), range(variable_count)
    )
    return VariationSpec(
        scales=[scale] if table else [],
        base_names=list_names("base"),
        has_paired_differences=table.get("has_paired_differences", False),
        baseline_name=table.get("baseline", ""),
        trial_count_name=table.get("trial_count", ""),
        ordered_pairs=[(first, second) for first, second in table.get("ordered", ())],
        total_names=list_names("totals"),
        tidy_names=["unknown"],
    )
