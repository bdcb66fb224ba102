"""The sampler of every declared topic: draws a story's values, solves, and keeps the suitable problems."""

from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

from handcalc.core.result import Result
from handcalc.engine.real import Real
from handcalc.engine.rounding import Precision, round_and_trim
from handcalc.errors import InputError
from handcalc.generation.hooks import Candidate, GenerationHooks, PackRequest, ProblemSampler, is_borderline
from handcalc.generation.rng import PortableRandom
from handcalc.options.declaration import format_flag
from handcalc.options.practice import Tidiness
from handcalc.topics.declarative.context import DeclaredContext
from handcalc.topics.declarative.random_values import RejectedDrawError, ValueDrawer
from handcalc.topics.declarative.schema import TopicFileError
from handcalc.topics.declarative.sheet_builder import DeclaredSheet
from handcalc.topics.declarative.stories import Story, load_stories

# Per problem. The first attempts also insist on the planned conclusion and on short results.
MAX_ATTEMPTS, STRICT_ATTEMPTS = 400, 250
TIDY_ATTEMPTS = 30
MAX_SHORT_DECIMALS = 2
SUMMARY_FIGURES = 3  # of an irrational summary statistic


class DeclaredGenerationHooks(GenerationHooks):
    def __init__(self, document: Mapping[str, Any]) -> None:
        with _report_topic_file_errors():
            self._stories = load_stories(document)
        if any(story.has_sample for story in self._stories.values()):
            self.option_names = frozenset({"points"})

    def list_story_titles(self, template_directory: Path | None) -> dict[str, str]:
        return {name: story.title for name, story in self._stories.items()}

    def create_sampler(self, request: PackRequest) -> ProblemSampler:
        if not self._stories:
            raise InputError(
                f"--topic {request.topic.name} has no practice problems: add a [story.NAME] table, or "
                "practice = { range = [1, 10] } to each quantity that is given.",
                "topic",
            )
        return StorySampler(self._stories, request)

    def list_answer_names(self, result: Result) -> Sequence[str]:
        return [step.name for step in DeclaredContext(result).list_answer_steps()]


@contextmanager
def _report_topic_file_errors() -> Iterator[None]:
    try:
        yield
    except TopicFileError as error:
        raise InputError(f"In the topic file, {error}.", "topic") from None


class StorySampler(ProblemSampler):
    def __init__(self, stories: Mapping[str, Story], request: PackRequest) -> None:
        self._stories, self._request = stories, request
        self._topic_options = request.topic.option_names.intersection(request.solve_options)

    def describe_conflict(self, story_name: str) -> str | None:
        story = self._stories[story_name]
        if "points" in self._request.options and not story.has_sample:
            return "has no sample for --points to size"
        if self._topic_options:
            error = self._find_solver_error(story)
            if error and error.option in self._topic_options:
                return f"does not use {format_flag(error.option)}"
        return None

    def _find_solver_error(self, story: Story) -> InputError | None:
        rng = PortableRandom(0)
        for _ in range(MAX_ATTEMPTS):
            try:
                self._draw_result(story, rng)
                return None
            except RejectedDrawError as error:
                if isinstance(error.__cause__, InputError):
                    return error.__cause__
        return None

    def list_constraints(self) -> list[str]:
        options = self._request.options
        flags = [f"--points {options['points']}"] if "points" in options else []
        return [*flags, "--kind mistake"] if options["kind"] == "mistake" else flags

    def iter_candidates(
        self, story_name: str, accepted: Mapping[Hashable, Result], rng: PortableRandom
    ) -> Iterator[Candidate]:
        story, tidiness = self._stories[story_name], self._request.options["tidy"]
        should_reject = _plan_conclusion(accepted.values(), rng)
        draw_errors = []
        for attempt in range(MAX_ATTEMPTS):
            try:
                result = self._draw_result(story, rng)
            except RejectedDrawError as error:
                draw_errors.append(error)
                continue
            is_strict = attempt < STRICT_ATTEMPTS
            if is_strict and (not should_reject) in _list_conclusions(result):
                continue
            if (is_strict or tidiness == "whole") and not _has_tidy_results(result, story, tidiness):
                if tidiness == "whole" or not story.prefers_tidy_results:
                    continue
                result = self._redraw_for_tidy_results(story, result, accepted, rng)
            fingerprint = _compute_fingerprint(result)
            if fingerprint not in accepted and _is_unambiguous(result, story):
                exempt_errors = {(name, error_id) for name in result.steps for error_id in story.allowed_ids}
                yield Candidate(result, fingerprint, exempt_errors)
        if len(draw_errors) == MAX_ATTEMPTS and tidiness != "whole":
            raise InputError(f"The story {story.name} gives no valid problem: {draw_errors[-1]}", "story")

    def _redraw_for_tidy_results(
        self, story: Story, result: Result, accepted: Container[Hashable], rng: PortableRandom
    ) -> Result:
        """Return a new tidy result that differs from `result` in one given, or else `result`.

        Redrawing every given would narrow their ranges: an exponent would nearly always be the smallest.
        """
        drawn_values = {name: given.value for name, given in result.model.problem.givens.items()}
        fixed_story = story.fix_givens(drawn_values)
        for _ in range(TIDY_ATTEMPTS):
            with suppress(RejectedDrawError):
                candidate = self._draw_result(fixed_story, rng)
                if (
                    _has_tidy_results(candidate, story, "short")
                    and _compute_fingerprint(candidate) not in accepted
                ):
                    return candidate
        return result

    def _draw_result(self, story: Story, rng: PortableRandom) -> Result:
        request = self._request
        drawer = ValueDrawer(rng, request.options["tidy"], request.options.get("points"))
        with _report_topic_file_errors():
            options = story.draw_options(drawer, request.solve_options)
        result = self._solve(options)
        if request.options["kind"] == "summary" and result.model.problem.data is not None:
            return self._solve_summary(options, result)
        return result

    def _solve_summary(self, options: Mapping[str, Any], result: Result) -> Result:
        """Solve `options` with the data of `result` replaced by those summary statistics that are needed."""
        input_names = {spec.name for spec in self._request.topic.inputs} | {"expected"}
        other_options = {name: value for name, value in options.items() if name not in input_names}
        story_givens, statistics = options.get("given", {}), _compute_summary_statistics(result)
        result = self._solve(other_options | {"given": statistics | story_givens})
        used_names = {name for step in result.steps.values() for name in step.inputs}
        if used_names.issuperset(statistics):
            return result
        used_statistics = {name: text for name, text in statistics.items() if name in used_names}
        return self._solve(other_options | {"given": used_statistics | story_givens})

    def _solve(self, options: Mapping[str, Any]) -> Result:
        problem = self._request.load_problem(options)
        try:
            return problem.topic.solve_problem(problem)
        except InputError as error:
            raise RejectedDrawError(str(error)) from error


def _compute_summary_statistics(result: Result) -> dict[str, str]:
    """Return the size, mean and standard deviation of each sample, rounded as a textbook gives them."""
    sheet, calculation, statistics = result.model.sheet, result.model.create_calculation(), {}
    assert isinstance(sheet, DeclaredSheet)
    for name in sheet.summary_names:
        if (value := calculation.compute_number(name)) is not None:
            precision = (
                Precision(MAX_SHORT_DECIMALS) if value.is_rational else Precision(figures=SUMMARY_FIGURES)
            )
            statistics[name] = f"{round_and_trim(value, precision.get_decimal_exponent(value)):f}"
    return statistics


def _list_p_values(result: Result) -> list[Real]:
    return [
        result.steps[test.p_value].number for test in result.model.sheet.tests if test.p_value in result.steps
    ]


def _list_conclusions(result: Result) -> list[bool]:
    """Return for each test of `result` whether it rejects the null hypothesis."""
    alpha = Real.from_number(result.model.problem.alpha)
    return [p_value < alpha for p_value in _list_p_values(result)]


def _plan_conclusion(accepted: Iterable[Result], rng: PortableRandom) -> bool:
    """Return whether the next test should reject: at random, unless the pack has only one conclusion."""
    conclusions: set[bool] = set()
    for result in accepted:
        conclusions.update(_list_conclusions(result))
        if len(conclusions) == 2:
            break
    return not conclusions.pop() if len(conclusions) == 1 else rng.choose_item((False, True))


def _has_tidy_results(result: Result, story: Story, tidiness: Tidiness) -> bool:
    if tidiness == "none":
        return True
    scale = Real.from_number(1 if tidiness == "whole" else 10**MAX_SHORT_DECIMALS)
    calculation = result.model.create_calculation()  # exact, even with --round-steps
    values = (calculation.compute_number(name) for name in story.tidy_result_names if name in result.steps)
    return all(
        value is not None and value.is_rational and (value * scale).to_integer_ratio()[1] == 1
        for value in values
    )


def _compute_fingerprint(result: Result) -> tuple[Decimal, ...]:
    steps = DeclaredContext(result).list_answer_steps()
    return tuple(Precision().round_for_display(step.number) for step in steps)


def _is_unambiguous(result: Result, story: Story) -> bool:
    """Return whether `result` has no p-value near α, and no note that `story` does not allow."""
    if any(is_borderline(p_value, result.model.problem.alpha) for p_value in _list_p_values(result)):
        return False
    return all(note.kind in story.allowed_ids for note in DeclaredContext(result).list_notes())
