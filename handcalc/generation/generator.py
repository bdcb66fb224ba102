"""Generates a pack of distinct problems from a topic's sampler."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace

from handcalc.checking.error_values import ErrorValue, iter_error_values
from handcalc.core.result import Result
from handcalc.core.topic import Topic
from handcalc.engine.columns import Column
from handcalc.engine.evaluation import Value
from handcalc.engine.rounding import Precision
from handcalc.errors import InputError, format_list
from handcalc.generation.error_injection import inject_error
from handcalc.generation.hooks import Candidate, PackRequest, ProblemSampler
from handcalc.generation.rng import PortableRandom
from handcalc.inputs.limits import quote_text
from handcalc.inputs.loader import list_accepted_options
from handcalc.options.declaration import format_flag, to_list

COMMON_PACK_OPTIONS = {"count", "seed", "kind", "tidy", "story"}
ROUNDING_OPTIONS = ("round_steps", "decimals", "figures")


@dataclass(frozen=True)
class GeneratedProblem:
    result: Result
    work: Mapping[str, str]  # the erroneous solution of "find the mistake"


def generate_problems(request: PackRequest, count: int, seed: int) -> list[GeneratedProblem]:
    """Use the stories in round-robin order, dropping one when its candidates are exhausted."""
    _validate_options(request)
    sampler, rng = request.topic.generation_hooks.create_sampler(request), PortableRandom(seed)
    story_queue = rng.shuffle_items(_select_stories(sampler, request))
    accepted: dict[Hashable, Result] = {}
    problems: list[GeneratedProblem] = []
    undetectable_error = None
    while len(problems) < count:
        if not story_queue:
            raise _build_exhaustion_error(len(problems), undetectable_error, sampler, request)
        story_name = story_queue.pop(0)
        for candidate in sampler.iter_candidates(story_name, accepted, rng):
            undetectable_error = _find_undetectable_error(candidate)
            problem = None if undetectable_error else _build_problem(candidate, request, rng)
            if problem:
                accepted[candidate.fingerprint] = problem.result
                problems.append(problem)
                story_queue.append(story_name)
                break
    return problems


def list_accepted_pack_options(topic: Topic) -> set[str]:
    return list_accepted_options(topic) | COMMON_PACK_OPTIONS | topic.generation_hooks.option_names


def _validate_options(request: PackRequest) -> None:
    """Reject the options and the kind that the topic does not take."""
    topic, kind = request.topic, request.explicit_options.get("kind")
    hooks = topic.generation_hooks
    accepted_names = list_accepted_pack_options(topic)
    for name in (*request.explicit_options, *request.solve_options):
        if name not in accepted_names:
            raise InputError(
                f"{format_flag(name)} does not apply to --topic {topic.name}: leave it out.", name
            )
    if kind is not None and kind not in hooks.exercise_kinds:
        kinds = format_list(hooks.exercise_kinds, "or")
        raise InputError(
            f"--kind {kind} does not apply to --topic {topic.name}: choose {kinds}, or leave it out.", "kind"
        )


def _select_stories(sampler: ProblemSampler, request: PackRequest) -> list[str]:
    all_names = list(request.topic.generation_hooks.list_story_titles(request.template_directory))
    requested_names = [str(name).strip().lower() for name in to_list(request.options.get("story"))]
    for name in requested_names:
        if name not in all_names:
            message = f"There is no story {quote_text(name)}. The stories are {format_list(all_names)}."
            raise InputError(message, "story")
        if conflict := sampler.describe_conflict(name):
            raise InputError(f"--story {name} {conflict}; choose another story.", "story")
    names = dict.fromkeys(requested_names) or [
        name for name in all_names if not sampler.describe_conflict(name)
    ]
    if not names:
        conflict = sampler.describe_conflict(all_names[0])
        raise InputError(f"No story fits the options: {all_names[0]} {conflict}.", "story")
    return list(names)


def _build_problem(
    candidate: Candidate, request: PackRequest, rng: PortableRandom
) -> GeneratedProblem | None:
    if request.options["kind"] != "mistake":
        return GeneratedProblem(candidate.result, {})
    injected_error = inject_error(candidate.result, rng)
    return GeneratedProblem(candidate.result, injected_error.work) if injected_error else None


def _build_exhaustion_error(
    problem_count: int, undetectable_error: ErrorValue | None, sampler: ProblemSampler, request: PackRequest
) -> InputError:
    constraints = format_list(
        [
            *(f"--story {name}" for name in to_list(request.options.get("story"))),
            f"--tidy {request.options['tidy']}",
            *sampler.list_constraints(),
            *(format_flag(name) for name in ROUNDING_OPTIONS if name in request.solve_options),
        ]
    )
    if problem_count == 0 and undetectable_error:
        step, error_variant, _ = undetectable_error
        return InputError(
            f"No problem could be made with {constraints}: the mistake {quote_text(error_variant.id)} gives "
            f"the correct {step.name}. Change one of these, or the story's ranges.",
            "story",
        )
    if problem_count == 0:
        return InputError(f"No problem could be made with {constraints}; change one of these.", "tidy")
    noun = "problem" if problem_count == 1 else "problems"
    return InputError(
        f"Only {problem_count:,} different {noun} could be made with {constraints}; "
        "ask for fewer, or change one of these.",
        "count",
    )


def _find_undetectable_error(candidate: Candidate) -> ErrorValue | None:
    """Return an error variant that gives the correct value, if there is one.

    Values are compared at the default precision, so that the rounding options do not change the data.
    """
    result = candidate.result
    if result.calculation.round_steps:
        calculation = result.model.create_calculation()
        steps = {step.name: step for step in filter(None, map(calculation.compute_step, result.steps))}
        result = replace(result, calculation=calculation, steps=steps)
    round_value = Precision().round_value
    for error in iter_error_values(result):
        is_exempt = (error.step.name, error.error_variant.id) in candidate.exempt_errors
        if not is_exempt and _are_values_equal(round_value(error.value), round_value(error.step.value)):
            return error
    return None


def _are_values_equal(first: Value, second: Value) -> bool:
    if isinstance(first, Column) and isinstance(second, Column):
        return list(first) == list(second)
    return first == second
