"""Loads problems with their topics. This is the only importer of the registry."""

from collections.abc import Mapping

from handcalc.core.blocks import Part
from handcalc.core.topic import Topic
from handcalc.errors import InputError, MissingTopicError, format_list
from handcalc.inputs import loader
from handcalc.inputs.model import Pack, Problem
from handcalc.inputs.sources import Source
from handcalc.topics import registry


def get_topic(name: str | None) -> Topic:
    """Return the default topic for None. Raises InputError for an unknown name."""
    return registry.get_topic(name)


def list_topics() -> list[Topic]:
    return [get_topic(name) for name in registry.TOPIC_NAMES]


def load_general_formulas(topic: Topic) -> tuple[list[Part], list[str]]:
    """Return the parts of the printed formula sheet and its names, if they are not derived from the rules."""
    from handcalc.topics import handouts

    return ([], []) if topic.source_text else handouts.load_general_formulas(topic.name)


def load_problem(data: Source | None, options: Mapping[str, object]) -> Problem:
    try:
        return loader.load_problem(data, options, get_topic)
    except MissingTopicError as error:
        names = [
            topic.name
            for topic in list_topics()
            if loader.accepts_options(topic, error.option_names, error.has_source)
        ]
        if not names:
            raise
        message = f"{error} These options fit --topic {format_list(names, 'or')}."
        raise InputError(message, error.option) from None


def load_pack(data: Source, options: Mapping[str, object]) -> Pack | None:
    return loader.load_pack(data, options, get_topic)
