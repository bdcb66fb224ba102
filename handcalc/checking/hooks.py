"""What a topic may add to the checker beyond its declarations. The defaults serve any formula sheet."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import ClassVar

from handcalc.checking.candidate_derivation import StudentState
from handcalc.checking.conventions import ConventionRules, add_total_rules, list_declared_conventions
from handcalc.checking.submitted_value import SubmittedByName, SubmittedValue
from handcalc.core.formula_sheet import FormulaSheet
from handcalc.core.model import Model
from handcalc.engine.evaluation import Value
from handcalc.engine.real import Real


class CheckingHooks:
    """The hooks for one problem."""

    # Once the user sets the option, the convention is graded as an error.
    option_by_convention: ClassVar[Mapping[str, str]] = {"other-divisor": "divisor"}
    # Conventions that multiply several quantities by one factor, which cancels in their ratios.
    scaling_conventions: ClassVar[frozenset[str]] = frozenset()
    # Conventions that hold for all of a student's values or for none.
    exclusive_conventions: ClassVar[frozenset[str]] = frozenset({"difference-reversed", "pooled"})
    # Errors that make two values wrong at once; the second one is graded as carried.
    swap_error_ids: ClassVar[frozenset[str]] = frozenset({"columns-swapped", "quantities-confused"})
    confusion_error_id: ClassVar[str] = "quantities-confused"  # for `QuantitySpec.confused_with`
    negative_message_key: ClassVar[str] = "impossible.below-zero"

    def __init__(self, model: Model) -> None:
        self.model = model

    @property
    def significance_level(self) -> Real | None:
        alpha = self.model.known.get("alpha")
        return alpha if isinstance(alpha, Real) else None

    def build_convention_rules(self) -> Sequence[ConventionRules]:
        """Return the problem's rules, then those of each other convention.

        The results are cache keys, so an override must cache them.
        """
        return _build_default_convention_rules(self.model.sheet, frozenset(self.model.known))

    def get_alternative_inputs(self) -> Mapping[str, dict[str, Value]]:
        """Return, by convention name, other known values from which correct work may start."""
        return {}

    def get_step_order(self, submitted_names: Collection[str]) -> Sequence[str]:
        """Return the order of grading; `submitted_names` may reveal the student's method."""
        return self.model.get_step_order()

    def iter_input_errors(
        self, submitted: SubmittedValue, state: StudentState
    ) -> Iterable[tuple[str, Mapping[str, Value]]]:
        """Yield error ids, each with the wrong values that correct formulas may have been applied to."""
        return ()

    def find_inconsistency(
        self, submitted: SubmittedValue, expected: Real, submitted_by_name: SubmittedByName
    ) -> str | None:
        """Return the key of a message if `submitted` contradicts another submitted value for any data."""
        return None


@lru_cache(maxsize=64)
def _build_default_convention_rules(
    sheet: FormulaSheet, known_names: frozenset[str]
) -> tuple[ConventionRules, ...]:
    primary = ConventionRules(sheet, add_total_rules(sheet.rules, sheet.column_names), known_names)
    return primary, *list_declared_conventions(primary)
