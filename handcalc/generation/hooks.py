"""What the generator needs from a topic."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from handcalc.core.result import Result
from handcalc.core.topic import Topic
from handcalc.engine.real import Real
from handcalc.generation.rng import PortableRandom
from handcalc.inputs.loader import load_problem
from handcalc.inputs.model import Problem
from handcalc.options.declaration import apply_defaults
from handcalc.options.practice import ExerciseKind, PackOptions

MIN_P_VALUE_RATIO = Fraction(3, 2)  # between p and α, in either order


def is_borderline(p_value: Real, alpha: Fraction) -> bool:
    return Real.from_number(alpha / MIN_P_VALUE_RATIO) < p_value < Real.from_number(alpha * MIN_P_VALUE_RATIO)


@dataclass(frozen=True)
class PackRequest:
    topic: Topic
    explicit_options: Mapping[str, Any]  # of PackOptions
    solve_options: Mapping[str, Any]  # the explicit options that every problem takes
    template_directory: Path | None = None

    @cached_property
    def options(self) -> PackOptions:
        return cast(PackOptions, apply_defaults(PackOptions, self.explicit_options))

    def load_problem(self, options: Mapping[str, Any]) -> Problem:
        """Return the problem of `options`, which `solve_options` override."""
        return load_problem(None, {**options, **self.solve_options}, lambda _: self.topic)


@dataclass(frozen=True)
class Candidate:
    """A solved problem that satisfies its story and the pack's options."""

    result: Result
    fingerprint: Hashable  # no two problems of a pack share one
    # (step name, error id) of the error variants that may give the correct value.
    exempt_errors: Collection[tuple[str, str]] = ()


class ProblemSampler(ABC):
    """Draws the problems of one pack."""

    @abstractmethod
    def describe_conflict(self, story_name: str) -> str | None:
        """Return why the pack's options exclude the story, as in "has a positive slope, which…"."""

    @abstractmethod
    def iter_candidates(
        self, story_name: str, accepted: Mapping[Hashable, Result], rng: PortableRandom
    ) -> Iterator[Candidate]:
        """Yield a bounded number of candidates whose fingerprint is not in `accepted`, the pack so far."""

    def list_constraints(self) -> list[str]:
        """Return what limits the candidates besides --story and --tidy, for the error if they run out."""
        return []


class GenerationHooks(ABC):
    option_names: frozenset[str] = frozenset()  # those of DataOptions that only some topics take
    exercise_kinds: Sequence[ExerciseKind] = ("summary", "mistake")  # besides the default exercise

    @abstractmethod
    def list_story_titles(self, template_directory: Path | None) -> dict[str, str]:
        """Return the title of each story by its name."""

    @abstractmethod
    def create_sampler(self, request: PackRequest) -> ProblemSampler:
        """Raise InputError if the options of `request` conflict."""

    @abstractmethod
    def list_answer_names(self, result: Result) -> Sequence[str]:
        """Return the final answers, which a "find the mistake" sheet asks to correct."""
