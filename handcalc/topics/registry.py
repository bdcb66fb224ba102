"""The built-in topics, and users' formula sheets. Each is loaded on first use."""

from difflib import get_close_matches
from functools import cache, lru_cache
from importlib import import_module
from importlib.resources import files

from handcalc.core.topic import Topic
from handcalc.errors import InputError, format_list
from handcalc.inputs.problem_files import is_formula_sheet_path
from handcalc.inputs.sources import decode_text, load_bytes
from handcalc.options.common import DEFAULT_TOPIC

DECLARED_TOPIC_CLASS = "declarative.topic:DeclaredTopic"
# Each topic but regression is the file <name>.toml, read by the class that is named here.
TOPIC_CLASSES = {
    DEFAULT_TOPIC: "regression.topic:RegressionTopic",
    "describe": "descriptive.topic:DescriptiveTopic",
    "random-variable": "probability.random_variable:RandomVariableTopic",
    "binomial": "probability.count_topics:BinomialTopic",
    "poisson": "probability.count_topics:PoissonTopic",
    "normal": "probability.normal:NormalTopic",
    "mean": DECLARED_TOPIC_CLASS,
    "paired": DECLARED_TOPIC_CLASS,
    "two-means": DECLARED_TOPIC_CLASS,
    "proportion": DECLARED_TOPIC_CLASS,
    "two-proportions": DECLARED_TOPIC_CLASS,
    "goodness-of-fit": "chi_square.topic:GoodnessOfFitTopic",
    "independence": "chi_square.topic:IndependenceTopic",
    "anova": "anova:AnovaTopic",
}
TOPIC_NAMES = tuple(TOPIC_CLASSES)
# Textbook terms, for the suggestion after an unknown name.
TOPIC_NAMES_BY_TERM = {
    **{name: (name,) for name in TOPIC_NAMES},
    **dict.fromkeys(("chi-square", "chi2"), ("goodness-of-fit", "independence")),
    **dict.fromkeys(("contingency", "homogeneity"), ("independence",)),
    **dict.fromkeys(("correlation", "spearman", "least-squares"), (DEFAULT_TOPIC,)),
    **dict.fromkeys(("standard-deviation", "variance", "median", "quartiles"), ("describe",)),
    **dict.fromkeys(("confidence-interval", "sample-size"), ("mean", "proportion")),
    "t-test": ("mean", "paired", "two-means"),
    "z-test": ("mean", "two-means", "proportion", "two-proportions"),
    "z-score": ("normal",),
    "expected-value": ("random-variable",),
}


def get_topic(name: str | None) -> Topic:
    """`name` is that of a built-in topic, the path of a formula sheet, or the text of one."""
    if name and "\n" in name:
        return _load_custom_topic(name, "the formula sheet")
    if name and is_formula_sheet_path(name):
        return _load_custom_topic(decode_text(load_bytes(name)), name)
    key = (name or DEFAULT_TOPIC).lower()
    if key not in TOPIC_CLASSES:
        message = f"--topic takes {format_list([*TOPIC_NAMES, 'a .toml file'], 'or')}, not '{key[:60]}'."
        for term in get_close_matches(key[:60], TOPIC_NAMES_BY_TERM, n=1, cutoff=0.7):
            message += f" Did you mean {format_list(TOPIC_NAMES_BY_TERM[term], 'or')}?"
        raise InputError(message, "topic")
    return _load_topic(key)


def _load_custom_topic(text: str, description: str) -> Topic:
    from handcalc.topics.declarative.schema import TopicFileError

    try:
        return _parse_custom_topic(text.replace("\r\n", "\n").strip())
    except TopicFileError as error:
        raise InputError(f"In {description}, {error}.", "topic") from None


@lru_cache(maxsize=32)
def _parse_custom_topic(text: str) -> Topic:
    from handcalc.topics.custom.topic import CustomTopic

    return CustomTopic(text, TOPIC_NAMES)


@cache
def _load_topic(name: str) -> Topic:
    module_name, _, class_name = TOPIC_CLASSES[name].partition(":")
    topic_class = getattr(import_module(f"{__package__}.{module_name}"), class_name)
    arguments = (
        ()
        if name == DEFAULT_TOPIC
        else (name, files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))
    )
    topic: Topic = topic_class(*arguments)
    return topic
