"""Finds the numbers that a question's words state without a placeholder, which versions must keep."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from handcalc.core.model import Model
from handcalc.core.name_resolution import split_index
from handcalc.documents.questions import is_internal
from handcalc.engine.real import Real
from handcalc.generation.variation.columns import list_values
from handcalc.generation.variation.figures import EVENT_OPTION, LINE_OPTION, iter_option_numbers
from handcalc.generation.variation.givens import to_fraction
from handcalc.generation.variation.invariants import compute_value
from handcalc.generation.variation.scalars import find_decimal_unit
from handcalc.inputs.model import Problem
from handcalc.inputs.value_lists import split_givens
from handcalc.papers.model import SolvedPart, SolvedQuestion
from handcalc.papers.placeholders import BOUND_PLACEHOLDER
from handcalc.papers.user_text import list_placeholders
from handcalc.papers.versions.standalone import find_given_formulas
from handcalc.papers.versions.text_numbers import (
    is_bound_restated,
    iter_word_numbers,
    list_digit_numbers,
    list_percentages,
    list_thresholds,
)

_PRINTED_OPTIONS = (LINE_OPTION, "add_point", "remove_point")  # the paper states them if the words do not
MIN_ROUNDED_DIGITS = 2  # with fewer, a typed number is too likely to match a rounded value by chance


class TextSource(NamedTuple):
    letter: str
    key: str
    text: str


@dataclass(frozen=True)
class StatedNumber:
    source: TextSource
    name: str  # of a quantity, an input or an option
    value: Fraction
    placeholder: str
    is_quantity: bool  # otherwise it is one of the numbers of an input or an option
    reason: Literal["stated-number", "unshown-option", "replaced-given"] = "stated-number"  # a wording key


def list_text_sources(question: SolvedQuestion) -> list[TextSource]:
    sources = [TextSource("", "story", question.spec.story)]
    for part in question.spec.parts:
        sources += (TextSource(part.letter, key, str(part.keys.get(key, ""))) for key in ("text", "answer"))
    return [source for source in sources if source.text]


def iter_stated_numbers(question: SolvedQuestion) -> Iterator[StatedNumber]:
    """Yield each given, option, result and cell that a text states, perhaps by coincidence."""
    models, answers, steps = question.models, _collect_answers(question.parts), _collect_steps(question)
    steps = {name: value for name, value in steps.items() if name not in answers}
    for source in list_text_sources(question):
        digit_numbers = list_digit_numbers(source.text)
        numbers = digit_numbers | set(iter_word_numbers(source.text))
        found = [item for model in models for item in _iter_inputs(source, numbers, model)] if numbers else []
        yield from found
        step_numbers = digit_numbers - {abs(item.value) for item in found}
        if source.key != "answer":  # a question has small numbers of its own, as in "the two limits"
            step_numbers, numbers = step_numbers.difference(range(10)), digit_numbers
        elif list_placeholders(source.text):  # as in "{z} is below 1.33", where versions keep the order
            numbers = numbers - list_thresholds(source.text)
        for values, candidates in (answers, numbers), (steps, step_numbers):
            for name, value in values.items():
                if any(_matches_number(abs(value), number) for number in candidates):
                    yield StatedNumber(source, name, value, _format_placeholder(name, value, source), True)
        if digit_numbers and models:
            yield from _iter_cells(source, digit_numbers, models[0].problem)
    yield from _iter_unshown_options(question)
    yield from _iter_replaced_givens(question)


def _format_placeholder(name: str, value: Fraction, source: TextSource) -> str:
    is_percentage = abs(value) < 1 and any(
        _matches_number(abs(value), number) for number in list_percentages(source.text)
    )
    return f"{name}%" if is_percentage else name


def _matches_number(value: Fraction, number: Fraction) -> bool:
    """Return whether `number` is `value`, perhaps rounded."""
    unit = find_decimal_unit(number)
    if value == number or unit is None:
        return value == number
    return number / unit >= 10 ** (MIN_ROUNDED_DIGITS - 1) and abs(value - number) <= unit / 2


def _iter_inputs(source: TextSource, numbers: set[Fraction], model: Model) -> Iterator[StatedNumber]:
    for name, given in model.givens.items():
        if any(_matches_number(abs(given.value), number) for number in numbers):
            yield StatedNumber(
                source, name, given.value, _format_placeholder(name, given.value, source), True
            )
    for option, value, placeholder in _iter_option_placeholders(model.problem):
        candidates = list_digit_numbers(source.text) if option == LINE_OPTION else numbers
        if abs(value) in candidates or (option == EVENT_OPTION and is_bound_restated(value, source.text)):
            yield StatedNumber(source, option, value, _format_placeholder(placeholder, value, source), False)


def _iter_option_placeholders(problem: Problem) -> Iterator[tuple[str, Fraction, str]]:
    counts: dict[str, int] = {}
    for option, value, _, _ in iter_option_numbers(problem):
        counts[option] = counts.get(option, 0) + 1
        name = BOUND_PLACEHOLDER if option == EVENT_OPTION else option
        yield (
            option,
            value,
            name if counts[option] == 1 or option == LINE_OPTION else f"{name}[{counts[option]}]",
        )


def _iter_cells(source: TextSource, numbers: set[Fraction], problem: Problem) -> Iterator[StatedNumber]:
    for name, variables in problem.data.inputs.items() if problem.data else ():
        for index, variable in enumerate(variables, 1):
            column_name = f"{name}{index}" if variables[1:] else name
            for row_number, value in enumerate(list_values(variable), 1):
                if abs(value) in numbers:
                    yield StatedNumber(source, name, value, f"{column_name}[{row_number}]", False)


def _collect_answers(parts: Sequence[SolvedPart]) -> dict[str, Fraction]:
    return {
        label: to_fraction(step.value)
        for part in parts
        for label, step in part.answers.items()
        if isinstance(step.value, Real)
    }


def _collect_steps(question: SolvedQuestion) -> dict[str, Fraction]:
    """Return the values of the working, and those that words often quote, such as the ends of the data."""
    values = {}
    for context in question.part_contexts:
        for name, step in context.steps.items():
            if step.rule and isinstance(step.value, Real) and not is_internal(name, context):
                values[name] = to_fraction(step.value)
    for model in question.models[:1]:
        calculation, spec = model.create_calculation(), model.topic.create_variation_spec(model)
        for name in (name for scale in spec.scales for name in scale.locations if name not in model.givens):
            value = compute_value(name, calculation)
            if isinstance(value, Real):
                values.setdefault(name, to_fraction(value))
    return values


def _iter_unshown_options(question: SolvedQuestion) -> Iterator[StatedNumber]:
    """Words can state an option without its number, as "fewer than 3" does for X <= 2."""
    for part in question.parts:
        if part.working is None or "text" not in part.spec.keys:
            continue
        source = TextSource(part.spec.letter, "text", part.spec.keys["text"])
        for option, value, placeholder in _iter_option_placeholders(part.working.context.model.problem):
            if option not in _PRINTED_OPTIONS and not _is_option_shown(option, placeholder, part, question):
                yield StatedNumber(source, option, value, placeholder, False, reason="unshown-option")


def _iter_replaced_givens(question: SolvedQuestion) -> Iterator[StatedNumber]:
    """A part's given may follow from an earlier given or answer, in a way that only its words say."""
    earlier_answers: dict[str, Fraction] = {}
    earlier_names = set(question.context.model.givens if question.context else ())
    for part in question.parts:
        if part.working is None:
            continue
        model, text = part.working.context.model, part.spec.keys.get("text", "")
        shown_names = set(map(model.name_index.resolve_name, list_placeholders(text)))
        labels = dict(split_givens(part.spec.options.get("given"))).keys() - find_given_formulas(part.spec)
        for name in filter(None, map(model.name_index.resolve_name, sorted(labels))):
            if not text or name in shown_names or name not in model.givens:
                continue
            value, source = model.givens[name].value, TextSource(part.spec.letter, "given", text)
            source_names = [
                other for other, answer in earlier_answers.items() if _matches_number(answer, value)
            ]
            for other in [name] if name in earlier_names else source_names:
                yield StatedNumber(source, other, value, other, True, "replaced-given")
                yield StatedNumber(source, name, value, name, True, "replaced-given")
        earlier_answers |= _collect_answers([part])
        earlier_names.update(model.givens)


def _is_option_shown(option: str, placeholder: str, part: SolvedPart, question: SolvedQuestion) -> bool:
    parts = [part] if option in part.spec.options else question.parts
    texts = [question.spec.story, *(other.spec.keys.get("text", "") for other in parts)]
    names = {name.removesuffix("[1]") for text in texts for name in list_placeholders(text)}
    if placeholder in names or (option == EVENT_OPTION and option in (split_index(n)[0] for n in names)):
        return True
    for working in (other.working for other in parts if other.working and "text" not in other.spec.keys):
        model = working.context.model
        if not set(working.words).isdisjoint(model.topic.paper_hooks.list_implied_requests(model, [option])):
            return True  # in the built-in wording
    return False
