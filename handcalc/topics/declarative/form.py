"""The web form of a topic file: its boxes for summary figures, and the symbols for messages."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from handcalc.core.form import FormSpec, GivenSpec
from handcalc.core.notation import Notation
from handcalc.inputs.loader import load_problem
from handcalc.options.declaration import to_list
from handcalc.render.formats import to_plain_text
from handcalc.topics.declarative.model import DeclaredModel, build_labels, list_givable_names, select_variant
from handcalc.topics.declarative.schema import TopicFileError

if TYPE_CHECKING:
    from handcalc.topics.declarative.topic import DeclaredTopic

MIN_GROUP_COUNT = 2


def build_form_spec(topic: DeclaredTopic) -> FormSpec:
    """Without a `givens` list in the file, every quantity that has a symbol gets a box."""
    model = _build_empty_model(topic)
    sheet, context = model.sheet, topic.create_context(topic.create_empty_result(model))
    symbols = {
        name: to_plain_text((model.notation.lay_out_formula(name),))
        for name in list_givable_names(sheet)
        if sheet.quantities[name].symbol or name in sheet.rules
    }
    default_names = [
        name for name in symbols if sheet.quantities[name].symbol and name not in sheet.constants
    ]
    data_rules = topic.get_sheet(replace(model.variant, has_data=True)).rules if topic.inputs else None
    givens = []
    for name in topic.document.get("givens", default_names):
        if name not in symbols:
            raise TopicFileError("givens", f"has '{name}', which is not a quantity with a symbol")
        description = to_plain_text(context.describe_quantity(name)).removeprefix("the ")
        # An answer comes from the data even if its rule depends on their values, as a quartile's does.
        is_answer = name in topic.document.get("answer", ())
        applies_with_data = data_rules is not None and name not in data_rules and not is_answer
        givens.append(
            GivenSpec(name, symbols[name], description[:1].upper() + description[1:], applies_with_data)
        )
    # An identifier of letters alone, such as `margin`, may also be an ordinary word of the message.
    labels = {re.escape(name): symbols[name].replace("\\", r"\\") for name in symbols if not name.isalpha()}
    return FormSpec(givens, topic.document.get("givens_per_row", 1), labels)


def _build_empty_model(topic: DeclaredTopic) -> DeclaredModel:
    """Return a model with no values, whose sheet has every optional part and the example's groups."""
    problem = load_problem(None, {}, lambda _: topic)
    group_counts = [
        max(MIN_GROUP_COUNT, len(to_list(topic.example.get(spec.name))))
        for spec in topic.inputs
        if spec.kind == "groups"
    ]
    variant = replace(
        select_variant(topic, problem), explicit_options=topic.option_names, group_count=sum(group_counts)
    )
    sheet = topic.get_sheet(variant)
    return DeclaredModel(problem, Notation(sheet), {}, {}, build_labels(problem, sheet), variant)
