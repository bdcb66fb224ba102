"""Errors about givens and options that every topic reports in the same words."""

from handcalc.errors import InputError
from handcalc.inputs.model import ParsedNumber, Problem
from handcalc.options.declaration import format_flag


def build_too_few_figures_error(requirement: str) -> InputError:
    """Return the error for a `requirement` such as "b0 needs b1 and mean_x"."""
    return InputError(f"Too few figures: {requirement}. Add what you have with --given.", "given")


def reject_conflicting_given(name: str, first: ParsedNumber, second: ParsedNumber) -> None:
    """Raise InputError if two labels of the quantity `name` have different values."""
    if first.value != second.value:
        raise InputError(f"{name} is given twice, with different values.", "given")


def reject_unused_option(option: str, problem: Problem, scope: str = "") -> None:
    """Raise InputError unless `option` comes from a stored file. `scope` names what it applies to."""
    if option not in problem.stored_options:
        prefix = f"it applies to {scope}, and " if scope else ""
        reason = f"{prefix}no step of this problem depends on it"
        raise InputError(f"{format_flag(option)} has no effect here: {reason}. Leave it out.", option)
