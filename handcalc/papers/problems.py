"""Builds the problem of a question, and of each of its parts, from the keys at all three levels."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from handcalc.core.topic import Topic
from handcalc.errors import InputError
from handcalc.inputs.loader import (
    TopicLookup,
    build_problem,
    list_accepted_options,
    merge_options,
    validate_explicit_options,
)
from handcalc.inputs.model import Problem
from handcalc.inputs.papers import QuestionSpec
from handcalc.inputs.problem_files import ProblemSpec
from handcalc.options.common import SINGLE_VARIABLE_TOPIC, StyleOptions
from handcalc.options.declaration import get_declared_options


@dataclass(frozen=True)
class QuestionProblems:
    """A key is inherited only where the topic takes it, so `alpha` may stand above a binomial question."""

    shared: ProblemSpec
    question: QuestionSpec
    flags: Mapping[str, Any]  # style options, which override the file's
    get_topic: TopicLookup

    @cached_property
    def base_problem(self) -> Problem | None:
        """The question's own problem, or None if it has words alone."""
        own = self.question.problem
        sources = [own, *(ProblemSpec(part.options, None) for part in self.question.parts)]
        has_own_numbers = any(
            spec.data is not None or spec.options.keys() - get_declared_options(StyleOptions).keys()
            for spec in sources
        )
        asks_for_numbers = any(
            part.keys.keys() & {"explain", "plot"} or not part.keys.keys() & {"text", "answer"}
            for part in self.question.parts
        )
        has_shared_numbers = self.shared.data is not None or self.shared.options.keys() & {
            "x",
            "given",
            "line",
        }
        if not (has_own_numbers or has_shared_numbers or (asks_for_numbers and not self.question.story)):
            return None
        topic_name = str({**self.shared.options, **own.options}.get("topic", ""))
        try:
            return self._build_base_problem(self.get_topic(topic_name))
        except InputError as error:
            if topic_name:
                raise
            try:
                return self._build_base_problem(self.get_topic(SINGLE_VARIABLE_TOPIC))
            except InputError:
                raise error from None

    def _build_base_problem(self, topic: Topic) -> Problem:
        own = self.question.problem
        options = _merge_levels(_select_accepted(self.shared.options, topic), own.options)
        source = own if own.data is not None or not topic.inputs else self.shared
        spec = ProblemSpec(options, source.data, source.excluded_rows)
        return build_problem(spec, _select_accepted(self.flags, topic), None, self.get_topic)

    def build_part_problem(self, part_options: Mapping[str, Any]) -> Problem:
        base = self.base_problem
        assert base
        if not part_options:
            return base
        topic_name = part_options.get("topic")
        topic, own = self.get_topic(topic_name) if topic_name else base.topic, self.question.problem
        options = _select_accepted(_merge_levels(self.shared.options, own.options), topic)
        if topic is not base.topic and "given" in part_options:  # the question's are another topic's
            options.pop("given", None)
        if "topic" in base.explicit_options:
            options.setdefault("topic", base.topic.option_value)
        source = own if own.data is not None else self.shared
        spec = ProblemSpec(
            _merge_levels(options, part_options), source.data if topic.inputs else None, source.excluded_rows
        )
        return build_problem(spec, _select_accepted(self.flags, topic), None, self.get_topic)


def set_requests(problem: Problem, names: list[str]) -> Problem:
    """Return `problem` with `names` as its --find."""
    return replace(
        problem,
        options={**problem.options, "find": names},
        explicit_options=problem.explicit_options | {"find"},
    )


def _select_accepted(options: Mapping[str, Any], topic: Topic) -> dict[str, Any]:
    accepted_names = list_accepted_options(topic)
    return {name: value for name, value in options.items() if name in accepted_names}


def _merge_levels(outer: Mapping[str, Any], inner: Mapping[str, Any]) -> dict[str, Any]:
    return merge_options(validate_explicit_options(outer), validate_explicit_options(inner))
