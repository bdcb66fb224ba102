"""Practice problems of `describe`."""

from collections.abc import Sequence

from handcalc.core.result import Result
from handcalc.topics.declarative.sampler import DeclaredGenerationHooks


class DescriptiveGenerationHooks(DeclaredGenerationHooks):
    def list_answer_names(self, result: Result) -> Sequence[str]:
        """Return one name: the answers are independent, and an injected error must change each one listed."""
        names = super().list_answer_names(result)
        return ["sd_x"] if "sd_x" in names else names[-1:]
