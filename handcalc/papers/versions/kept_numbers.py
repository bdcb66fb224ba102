"""What the versions of a question keep: what `fixed` names, and what its words state."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from handcalc.core.messages import MessageCatalog
from handcalc.core.model import Model
from handcalc.engine.real import Real
from handcalc.engine.rounding import Precision
from handcalc.errors import PaperError, format_list
from handcalc.generation.variation.columns import list_values
from handcalc.generation.variation.figures import iter_option_numbers, list_varied_options
from handcalc.generation.variation.givens import to_fraction
from handcalc.generation.variation.invariants import compute_value
from handcalc.generation.variation.spec import KeptNumbers
from handcalc.inputs.limits import quote_text
from handcalc.papers.model import SolvedQuestion
from handcalc.papers.versions.stated_numbers import StatedNumber, list_text_sources
from handcalc.papers.versions.text_numbers import list_digit_numbers


def add_fixed_numbers(question: SolvedQuestion, kept: KeptNumbers) -> None:
    """Add what the key `fixed` names, and the numbers of the words as limits for the data."""
    models, fixed = question.models, question.spec.fixed
    for source in list_text_sources(question):
        kept.limits |= list_digit_numbers(source.text)
    for part in question.parts:
        if part.working is None:
            texts = (str(part.spec.options.get(option, "")) for option in list_varied_options())
            kept.limits |= list_digit_numbers(" ".join(texts))
    for label in () if isinstance(fixed, bool) else fixed:
        kept.names.update(filter(None, (_resolve_fixed_name(label, model) for model in models)))


def validate_fixed_names(questions: Sequence[SolvedQuestion]) -> None:
    """A list above the questions is inherited by each, so a name need be in only one that has the list."""
    for question in questions:
        fixed = question.spec.fixed
        models = [model for other in questions if other.spec.fixed == fixed for model in other.models]
        for label in () if isinstance(fixed, bool) else fixed:
            if not any(_resolve_fixed_name(label, model) for model in models):
                names = dict.fromkeys(name for model in models for name in _list_input_names(model))
                advice = f"The numbers are in {format_list(names)}." if names else "It has no numbers."
                raise PaperError(
                    f"There is no {quote_text(label)} to keep. {advice}", "fixed", question.number
                )


def _list_input_names(model: Model) -> list[str]:
    problem = model.problem
    data_names = [*problem.data.inputs, *problem.data.symbolic_cells] if problem.data else []
    return [*data_names, *model.givens, *(number.option for number in iter_option_numbers(problem))]


def _resolve_fixed_name(label: str, model: Model) -> str | None:
    option = label.strip().replace("-", "_")
    if option in _list_input_names(model) or option in model.problem.explicit_options:
        return option
    return model.name_index.resolve_name(label)


def add_stated_number(number: StatedNumber, kept: KeptNumbers) -> None:
    if number.is_quantity:
        kept.names.add(number.name)
    else:
        kept.values.add((number.name, number.value))


def is_number_changed(number: StatedNumber, old_models: Sequence[Model], new_models: Sequence[Model]) -> bool:
    return any(
        old != new and (number.is_quantity or old == number.value)
        for models in zip(old_models, new_models, strict=True)
        for old, new in zip(*(_iter_values(number, model) for model in models), strict=False)
    )


def _iter_values(number: StatedNumber, model: Model) -> Iterator[Fraction | None]:
    problem = model.problem
    if number.is_quantity:
        value = compute_value(number.name, model.create_calculation())
        yield to_fraction(value) if isinstance(value, Real) else None
        return
    yield from (item.value for item in iter_option_numbers(problem) if item.option == number.name)
    for variable in problem.data.inputs.get(number.name, ()) if problem.data else ():
        yield from list_values(variable)


def describe_stated_number(number: StatedNumber, question_number: int, messages: MessageCatalog) -> str:
    """Return the warning that `number` is kept, with the placeholder that would let it vary."""
    letter, key, _ = number.source
    value = Precision().round_for_display(Real.from_number(number.value))
    reason = messages.format_plain(
        f"paper.warning.{number.reason}",
        name=number.name
        if number.is_quantity or number.reason != "stated-number"
        else number.placeholder.rstrip("%"),
        value=f"{value:f}",
        placeholder=f"{{{number.placeholder}}}",
    )
    return str(PaperError(reason, key, question_number, letter))
