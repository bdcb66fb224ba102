"""What the parts of a question can ask for, in words. It is derived from the topic and the problem."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass

from handcalc.core.model import Model
from handcalc.documents.context import DocumentContext
from handcalc.errors import InputError
from handcalc.inputs.model import Problem
from handcalc.papers.wording import list_explanations
from handcalc.papers.working import WorkingLog
from handcalc.render.formats import to_plain_text
from handcalc.web.builder.layout import get_part_layout
from handcalc.web.builder.parts import Ask

MAX_VALUE_OFFERS = 150


@dataclass(frozen=True)
class Offers:
    """The label of each ask, by the group that lists it."""

    groups: dict[str, dict[Ask, str]]
    canonical_asks: dict[Ask, Ask]  # for another spelling, such as an alias
    scalar_labels: dict[str, str]  # by name: the values that a text can quote

    @property
    def labels(self) -> dict[Ask, str]:
        return {ask: label for group in self.groups.values() for ask, label in group.items()}

    def normalize_ask(self, ask: Ask) -> Ask:
        return self.canonical_asks.get(ask, ask)


NO_OFFERS = Offers({}, {}, {})


def list_offers(problem: Problem | None, current_asks: list[Ask]) -> Offers:
    """`current_asks` are those that the parts already have, as a file may spell them."""
    if problem is None:
        return NO_OFFERS
    try:
        model = problem.topic.build_model(problem)
        context, is_solved = _create_context(model)
    except InputError:  # the preview reports it
        return NO_OFFERS
    layout = get_part_layout(problem.topic)
    requests = {word: layout.get_request_label(word) for word in _iter_request_words(model)}
    names = [name for name in _list_value_names(model) if not _is_bare_symbol(name, context)]
    values = {name: _describe_value(name, context) for name in names}
    main_values = {name: values[name] for name in values if _is_main_value(name, context)}
    plot_names = list(problem.topic.paper_hooks.list_plot_tasks(context)) if is_solved else []
    inference_words = [word for word in requests if layout.list_request_options(word)]
    groups = {
        "main": {
            Ask("find", word): label
            for word, label in (requests | main_values).items()
            if word not in inference_words
        },
        "inference": {Ask("find", word): requests[word] for word in inference_words},
        "plots": {Ask("plot", name): layout.get_plot_label(name) for name in plot_names},
        "explanations": {
            Ask("explain", word): layout.config["interpret"].format(label[:1].lower() + label[1:])
            for word, label in (requests | main_values).items()
            if _has_explanation(word, model)
        },
        "other": {Ask("find", name): label for name, label in values.items() if name not in main_values},
    }
    canonical_asks = {Ask("plot", str(True)): Ask("plot", name) for name in plot_names[:1]}
    for ask in current_asks:
        if (
            ask.key != "plot"
            and ask.word not in requests
            and (name := model.name_index.resolve_name(ask.word))
        ):
            canonical_asks[ask] = Ask(ask.key, name)
    scalar_names = (name for name in values if model.sheet.get_quantity(name).value_type == "scalar")
    return Offers(groups, canonical_asks, {name: values[name] for name in scalar_names})


def list_implied_words(problem: Problem, option_names: Collection[str]) -> list[str]:
    """Return what a part asks for by setting `option_names`, if it has no `find`."""
    with suppress(InputError):
        return problem.topic.paper_hooks.list_implied_requests(
            problem.topic.build_model(problem), option_names
        )
    return []


def list_default_words(problem: Problem) -> list[str]:
    """Return what a question on `problem` usually asks for, beside its events and predictions."""
    model, hooks = problem.topic.build_model(problem), problem.topic.paper_hooks
    words = [*hooks.list_main_requests(model), *hooks.list_implied_requests(model, problem.explicit_options)]
    available_words = {*_iter_request_words(model), *_list_value_names(model)}
    return [word for word in dict.fromkeys(words) if word in available_words]


def _create_context(model: Model) -> tuple[DocumentContext, bool]:
    """Return the context of the default solution and True or, if there is none, an empty one and False."""
    topic = model.topic
    try:
        return topic.create_solved_context(model.problem), True
    except InputError:
        return topic.create_context(topic.create_empty_result(model)), False


def _iter_request_words(model: Model) -> Iterator[str]:
    """A request whose part supplies an option is offered if the values that it rests on can be found."""
    layout, can_plan = get_part_layout(model.topic), model.create_calculation().can_plan
    for word, request in model.topic.paper_hooks.list_requests(model).items():
        names = layout.config["requests"].get(word, {}).get("requires", request.names)
        is_given = all(name in model.known for name in names)
        if not is_given and all(name in model.names and can_plan(name) for name in names):
            yield word


def _list_value_names(model: Model) -> list[str]:
    calculation = model.create_calculation()
    names = []
    for name in model.names:
        quantity = model.sheet.get_quantity(name)
        is_value = quantity.value_type != "matrix" and quantity.role != "internal"
        if is_value and name not in model.known and calculation.can_plan(name):
            names.append(name)
    return names[:MAX_VALUE_OFFERS]


def _is_main_value(name: str, context: DocumentContext) -> bool:
    """A result of the default solution, unless a test or an interval already asks for it."""
    model, quantity = context.model, context.model.sheet.get_quantity(name)
    is_requested = any(name == test.statistic for test in model.sheet.tests) or any(
        name in request.names and not (request.test or request.is_stated_whole)
        for request in model.topic.paper_hooks.list_requests(model).values()
    )
    is_result = quantity.role == "result" and quantity.value_type == "scalar"
    return is_result and name in context.steps and not (is_requested or name in model.sheet.interval_by_part)


def _describe_value(name: str, context: DocumentContext) -> str:
    words = to_plain_text(context.describe_quantity(name))
    symbol = to_plain_text((context.notation.lay_out_formula(name),))
    if words == symbol:
        return symbol
    has_symbol = f" {symbol} " in f" {words} ".replace("-", " ")
    return words[:1].upper() + words[1:] + ("" if has_symbol else f", {symbol}")


def _is_bare_symbol(name: str, context: DocumentContext) -> bool:
    """A built-in topic has no words for a mere step of its working. A user's sheet may have none at all."""
    has_no_words = context.describe_quantity(name) == (context.notation.lay_out_formula(name),)
    return has_no_words and not context.model.topic.source_text


def _has_explanation(word: str, model: Model) -> bool:
    with suppress(InputError):
        return bool(list_explanations(word, WorkingLog(None).solve_requests(model, [word])))
    return False
