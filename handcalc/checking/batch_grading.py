"""Grades the work of many students, on several cores if enough of it needs a search."""

import gc
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack, closing, suppress
from functools import partial
from pickle import PicklingError
from typing import NamedTuple, TypeAlias

from handcalc.checking.decisions import DECISION
from handcalc.checking.grader import build_check_result, grade_work
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.results import CheckResult, ValueResult
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.inputs.model import Problem

MISMATCHES_PER_WORKER = 150  # searching for their causes takes about as long as starting a worker
MAX_WORKERS = 4

# The results refer to the submitted values by identity, so a worker returns its copies of both.
_WorkerResult: TypeAlias = tuple[Sequence[SubmittedValue], dict[str, ValueResult]]
_worker_problems: list[Problem] = []


class Work(NamedTuple):
    reference: ReferenceSolution
    submitted_values: Sequence[SubmittedValue]


def grade_batch(works: Sequence[Work]) -> Generator[tuple[Sequence[SubmittedValue], CheckResult], None, None]:
    """Yield, in order, the submitted values of each work or copies of them, and the result on those."""
    with ExitStack() as exit_stack:
        futures = _submit_searches(works, exit_stack)
        for index, (reference, submitted_values) in enumerate(works):
            future = futures.pop(index, None)
            if future is None or future.exception():  # a worker's error is raised again here
                yield submitted_values, grade_work(reference, submitted_values)
            else:
                copied_values, value_results = future.result()
                yield copied_values, build_check_result(reference, value_results)


def _submit_searches(works: Sequence[Work], exit_stack: ExitStack) -> dict[int, Future[_WorkerResult]]:
    """Return the futures by index in `works`. Right work is cheaper to grade than to send."""
    mismatch_counts = list(map(_count_mismatches, works))
    worker_count = min(sum(mismatch_counts) // MISMATCHES_PER_WORKER, MAX_WORKERS)
    if worker_count < 2:
        return {}
    from handcalc.process_pool import ProcessPool, count_cores

    futures = {}
    if (worker_count := min(worker_count, count_cores())) > 1:
        # One pickle for all problems, so that they still share their topic and its cached plans.
        initializer = partial(_initialize_worker, [work.reference.model.problem for work in works])
        # The system may allow no semaphores or no more processes, and a user's topic may not be picklable.
        with suppress(OSError, NotImplementedError, BrokenExecutor, PicklingError, TypeError):
            pool = exit_stack.enter_context(closing(ProcessPool(worker_count, initializer, allow_fork=True)))
            for index, work in enumerate(works):
                if mismatch_counts[index]:
                    futures[index] = pool.submit(partial(_grade_in_worker, index, work.submitted_values))
    return futures


def _count_mismatches(work: Work) -> int:
    return sum(
        submitted.name != DECISION and not submitted.matches_rounded(work.reference.get_expected(submitted))
        for submitted in work.submitted_values
    )


def _initialize_worker(problems: list[Problem]) -> None:
    gc.set_threshold(200_000, 50, 100)  # the searches make many objects and little garbage
    _worker_problems[:] = problems


def _grade_in_worker(index: int, submitted_values: Sequence[SubmittedValue]) -> _WorkerResult:
    reference = ReferenceSolution(_worker_problems[index])
    return submitted_values, grade_work(reference, submitted_values).value_results
