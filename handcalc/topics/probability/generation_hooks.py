"""Practice problems of the probability topics."""

from collections.abc import Sequence

from handcalc.core.result import Result
from handcalc.topics.declarative.sampler import DeclaredGenerationHooks


class ProbabilityGenerationHooks(DeclaredGenerationHooks):
    exercise_kinds = ("mistake",)

    def list_answer_names(self, result: Result) -> Sequence[str]:
        """Return one name: the answers are independent, and an injected error must change each one listed."""
        names = super().list_answer_names(result)
        if result.model.problem.data is not None and "sigma" in names:  # a table has its work in the moments
            return ["sigma"]
        return ["prob"] if "prob" in names else names[-1:]
