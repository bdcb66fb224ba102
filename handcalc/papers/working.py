"""Solves one part, and keeps of its working only what no earlier part has shown."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from handcalc.core.model import Model
from handcalc.core.result import Result
from handcalc.documents.context import DocumentContext
from handcalc.documents.paper_hooks import Request
from handcalc.documents.records import Section
from handcalc.engine.real import Real
from handcalc.engine.steps import Step
from handcalc.errors import InputError
from handcalc.papers.model import Working
from handcalc.papers.problems import set_requests

IDENTITY_FIGURES = 30


def resolve_request(word: str, model: Model) -> Request:
    """A word that is not one of the topic's is taken for the name of a quantity."""
    requests = model.topic.paper_hooks.list_requests(model)
    key = word.strip().lower()
    is_topic_word = key in requests and (word not in model.names or word in requests[key].names)
    return requests[key] if is_topic_word else Request([word])


def parse_labels(labels: Sequence[str], model: Model) -> list[tuple[str, int | None]]:
    """Return the name that each label has as a --find, with the row number if it is a cell."""
    return replace(model, problem=set_requests(model.problem, list(labels))).parse_requests()


@dataclass
class WorkingLog:
    """Which part of a question first showed each step."""

    template_directory: Path | None
    _letters_by_step: dict[Hashable, str] = field(default_factory=dict)
    _shown_names: dict[str, None] = field(default_factory=dict)  # in working order
    _asked_identities: set[Hashable] = field(default_factory=set)
    _shown_sections: set[tuple[str, str]] = field(default_factory=set)

    def solve_part(
        self, model: Model, letter: str, asked_words: Sequence[str], explained_words: Sequence[str]
    ) -> Working:
        """Solve for both kinds of word. Only `asked_words` are answers."""
        words = [*asked_words, *explained_words]
        context = self.solve_requests(model, words)
        requests = [resolve_request(word, model) for word in asked_words]
        asked_names = [name for request in requests for name in request.names]
        identities = _identify_steps(context.result)
        source_letters = {
            name: self._letters_by_step[identity]
            for name, identity in identities.items()
            if identity in self._letters_by_step
        }
        self._shown_names.update(dict.fromkeys(identities))
        for identity in identities.values():
            self._letters_by_step.setdefault(identity, letter)
        answers = _collect_answers(asked_names, context)
        test = next((request.test for request in requests if request.test), None)
        # A test does not ask again for a statistic that was an earlier answer, or that is given.
        if test and identities.get(test.statistic) in {None, *self._asked_identities}:
            answers.pop(test.statistic, None)
        self._asked_identities.update(identities.get(label) for label in answers)
        return Working(
            context,
            words,
            answers,
            test,
            self._select_new_sections(context, source_letters),
            source_letters,
        )

    def solve_requests(self, model: Model, words: Sequence[str]) -> DocumentContext:
        topic, requests = model.topic, [resolve_request(word, model) for word in words]
        names = [name for request in requests for name in (*request.names, *request.working_names)]
        problem = set_requests(model.problem, list(dict.fromkeys(names)))
        if model.givens:  # data have one route, whatever is known
            problem = replace(problem, prior_names=tuple(self._shown_names))
        result = topic.solve_problem(problem)
        if undefined_names := [name for name in result.requested_names if name in result.undefined_names]:
            raise InputError(f"{undefined_names[0]} has no value for these numbers.", "find")
        return topic.create_context(_remove_unrequested_steps(result), self.template_directory)

    def _select_new_sections(self, context: DocumentContext, shown_names: Collection[str]) -> list[Section]:
        """A section without steps, such as the fitted equation, is new if the one before it is."""
        sections, is_new = [], False
        for section in context.list_sections():
            if section.name in context.model.topic.paper_hooks.omitted_sections:
                continue
            steps = [step for step in section.steps if step.name not in shown_names]
            key = section.name, section.subject
            is_new = bool(steps) if section.steps else is_new or key not in self._shown_sections
            self._shown_sections.add(key)
            if is_new:
                sections.append(replace(section, steps=steps))
        return sections


def _identify_steps(result: Result) -> dict[str, Hashable]:
    """Return for each computed step a key that is equal wherever the same working gives the same value."""
    identities: dict[str, Hashable] = {}

    def identify_step(step: Step) -> Hashable:
        if step.name not in identities:
            identities[step.name] = (
                step.name,
                step.number.round_to_exponent(step.number.get_leading_exponent() - IDENTITY_FIGURES)
                if isinstance(step.value, Real)
                else None,
                step.rule.source if step.rule else None,
                tuple(map(identify_step, step.inputs.values())),
            )
        return identities[step.name]

    # A column that is worked out in some rows only is shown again by a part that needs other rows.
    return {
        name: (identify_step(step), tuple(result.cell_rows.get(name, ())))
        for name, step in result.steps.items()
        if step.rule
    }


def _remove_unrequested_steps(result: Result) -> Result:
    """The question's `predict` is solved with every part, but belongs only to those that ask for it."""
    model = result.model
    implied_names = model.topic.paper_hooks.list_implied_requests(model, model.problem.explicit_options)
    unrequested_names = set(implied_names).intersection(result.steps).difference(result.requested_names)
    if not unrequested_names:
        return result
    used_names = {name for step in result.steps.values() for name in step.inputs}
    final_names = [name for name in result.steps if name not in used_names | unrequested_names]
    required_steps = result.calculation.list_required_steps([*final_names, *result.requested_names])
    names = {*model.givens, *(step.name for step in required_steps)}
    return replace(result, steps={name: step for name, step in result.steps.items() if name in names})


def _collect_answers(labels: Sequence[str], context: DocumentContext) -> dict[str, Step]:
    """A request can have no step, as the mode of data without one does."""
    steps = context.steps
    return {
        f"{name}[{row}]" if row else name: steps[name].get_cell_step(row - 1) if row else steps[name]
        for name, row in parse_labels(labels, context.model)
        if name in steps
    }
