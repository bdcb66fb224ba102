"""The regression sampler: draws tidy data for a scenario, and keeps the samples with clean diagnostics."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from handcalc.core.result import Result
from handcalc.engine.real import Real
from handcalc.errors import InputError, format_list
from handcalc.generation.hooks import Candidate, GenerationHooks, PackRequest, ProblemSampler
from handcalc.generation.rng import PortableRandom
from handcalc.inputs.model import Problem
from handcalc.options.declaration import format_flag
from handcalc.topics.regression.generation.exercises import build_exercise_options
from handcalc.topics.regression.generation.sampling import CORRELATION_RANGES, SampleSpec, draw_sample
from handcalc.topics.regression.generation.scenarios import Scenario, load_scenarios
from handcalc.topics.regression.solver import RegressionResult, solve_problem
from handcalc.topics.regression.step_selection import list_prediction_names

DEFAULT_POINT_COUNTS = {"line": 6, "mistake": 6, "two-predictors": 6, "inference": 8, "summary": 10}
MIN_POINT_COUNT, DEFAULT_POINT_COUNT_WITH_OUTLIER = 4, 8
# In a small sample, curvature is visible long before it is significant.
VISIBLE_CURVATURE_LEVEL = Real.from_number(1, 5)
MAX_SAMPLE_ATTEMPTS, MAX_SOLVE_ATTEMPTS = 3000, 60  # per problem
NEGATIVE_R_ERRORS = {("r2", "negative-square"), ("r", "root-sign-lost")}  # no effect if r is positive


class RegressionGenerationHooks(GenerationHooks):
    option_names = frozenset(("points", "direction", "strength", "outlier"))
    exercise_kinds = ("line", "summary", "two-predictors", "inference", "mistake")

    def list_story_titles(self, template_directory: Path | None) -> dict[str, str]:
        return {name: scenario.title for name, scenario in load_scenarios(template_directory).items()}

    def create_sampler(self, request: PackRequest) -> ProblemSampler:
        return RegressionSampler(request)

    def list_answer_names(self, result: Result) -> Sequence[str]:
        assert isinstance(result, RegressionResult)
        return [*result.requested_names, *list_prediction_names(result.model.variant)]


class RegressionSampler(ProblemSampler):
    def __init__(self, request: PackRequest) -> None:
        self._request = request
        self._options, self._solve_options = request.options, request.solve_options
        self._scenarios = load_scenarios(request.template_directory)
        self._kind, self._has_outlier = self._options["kind"], self._options["outlier"]
        default_point_count = DEFAULT_POINT_COUNTS[self._kind]
        if self._has_outlier:
            default_point_count = max(default_point_count, DEFAULT_POINT_COUNT_WITH_OUTLIER)
        self._point_count = self._options.get("points", default_point_count)
        self._validate_kind()
        self._validate_point_count()

    def _validate_kind(self) -> None:
        kind, method = self._kind, self._solve_options.get("method")
        for option in "confidence", "alpha":
            if option in self._solve_options and kind != "inference":
                message = f"{format_flag(option)} applies only with --kind inference"
                raise InputError(f"{message}; add that, or leave it out.", option)
        if kind == "summary" and self._has_outlier:
            message = "--outlier cannot be seen in --kind summary, which has no data"
            raise InputError(f"{message}; leave one out.", "outlier")
        if kind == "mistake" and self._has_outlier:
            message = "--outlier has no effect with --kind mistake, which asks nothing about it"
            raise InputError(f"{message}; leave one out.", "outlier")
        if kind == "summary" and method == "z-scores":
            message = "--method z-scores needs the data, and --kind summary has none"
            raise InputError(f"{message}; leave one out.", "method")
        if kind == "mistake" and method in ("matrix", "normal-equations"):
            message = f"--kind mistake needs lines of arithmetic, which --method {method} lacks"
            raise InputError(f"{message}; choose another method.", "method")

    def _validate_point_count(self) -> None:
        extra_point_counts = {}
        if self._has_outlier:
            extra_point_counts["--outlier"] = 2
        if self._kind == "two-predictors":
            extra_point_counts["--kind two-predictors"] = 1
        minimum = MIN_POINT_COUNT + sum(extra_point_counts.values())
        if self._point_count < minimum:
            flags = format_list(extra_point_counts)
            raise InputError(f"With {flags}, --points must be at least {minimum}.", "points")

    def describe_conflict(self, story_name: str) -> str | None:
        scenario, direction = self._scenarios[story_name], self._options["direction"]
        if direction not in ("mixed", scenario.direction):
            return f"has a {scenario.direction} slope, which --direction {direction} rules out"
        if self._kind == "two-predictors" and scenario.second_predictor is None:
            return "has no second predictor for --kind two-predictors"
        return None

    def list_constraints(self) -> list[str]:
        flags = [f"--strength {self._options['strength']}", f"--points {self._point_count}"]
        return [*flags, "--outlier"] if self._has_outlier else flags

    def iter_candidates(
        self, story_name: str, accepted: Mapping[Hashable, Result], rng: PortableRandom
    ) -> Iterator[Candidate]:
        spec = self._draw_sample_spec(self._scenarios[story_name], rng)
        attempts = (draw_sample(spec, rng) for _ in range(MAX_SAMPLE_ATTEMPTS))
        samples = (sample for sample in attempts if sample and sample.coefficients not in accepted)
        for sample in islice(samples, MAX_SOLVE_ATTEMPTS):
            options = build_exercise_options(self._kind, self._request, sample, spec, rng)
            result = _try_solve_problem(self._request.load_problem(options)) if options else None
            if result and _has_expected_diagnostics(result, self._has_outlier):
                yield Candidate(result, sample.coefficients, NEGATIVE_R_ERRORS)

    def _draw_sample_spec(self, scenario: Scenario, rng: PortableRandom) -> SampleSpec:
        scales = [scenario.x]
        if scenario.second_predictor and self._kind == "two-predictors":
            scales.append(scenario.second_predictor.scale)
        strength: str = self._options["strength"]
        if strength == "mixed":
            strength = rng.choose_item(list(CORRELATION_RANGES))
        tidiness = self._options["tidy"]
        return SampleSpec(scenario, tuple(scales), self._point_count, strength, tidiness, self._has_outlier)


def _try_solve_problem(problem: Problem) -> RegressionResult | None:
    """Return None if --round-steps makes the problem degenerate."""
    try:
        return solve_problem(problem)
    except InputError as error:
        if error.option != "round_steps":
            raise
        return None


def _has_expected_diagnostics(result: RegressionResult, has_outlier: bool) -> bool:
    """Return whether the key warns of one outlier if `has_outlier`, and of nothing else."""
    if result.undefined_names or result.domain_violations:
        return False
    diagnostics = result.diagnostics
    if diagnostics is None:
        return True
    is_curved = diagnostics.curvature_p is not None and diagnostics.curvature_p < VISIBLE_CURVATURE_LEVEL
    return not (is_curved or diagnostics.high_leverage_rows) and len(diagnostics.outliers) == int(has_outlier)
