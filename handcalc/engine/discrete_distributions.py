"""Sums of consecutive binomial and Poisson probabilities, to 50 digits even in the far tails."""

from collections.abc import Callable
from decimal import Decimal, localcontext
from functools import lru_cache

from handcalc.engine.distributions import CONVERGENCE_TOLERANCE, GUARD_DIGIT_CONTEXT, compute_log_gamma
from handcalc.engine.domains import is_in_domain, to_count
from handcalc.engine.real import ONE, ZERO, Real, UndefinedError

MAX_COUNT = 10**7  # of an argument; a sum needs about 34 terms for each standard deviation


def _compute_log_factorial(count: int) -> Decimal:
    return compute_log_gamma(Decimal(count + 1))


def _sum_outward(first: int, last: int, start: int, compute_ratio: Callable[[int], Decimal]) -> Decimal:
    """Sum the terms from `first` to `last`, in units of the largest, which has the index `start`.

    `compute_ratio(k)` is term k + 1 divided by term k.
    """
    total = Decimal(1)
    for indexes in range(start, last), range(start - 1, first - 1, -1):
        term = Decimal(1)
        for index in indexes:
            term = term * compute_ratio(index) if indexes.step > 0 else term / compute_ratio(index)
            total += term
            if term < CONVERGENCE_TOLERANCE:
                break
    return total


@lru_cache(maxsize=256)
def _sum_binomial_terms(first: int, last: int, n: int, p: Decimal, q: Decimal) -> Decimal:
    with localcontext(GUARD_DIGIT_CONTEXT):
        start = min(max(int((n + 1) * p), first), last)
        log_ways = _compute_log_factorial(n) - sum(map(_compute_log_factorial, (start, n - start)))
        largest_term = (log_ways + start * p.ln() + (n - start) * q.ln()).exp()
        return largest_term * _sum_outward(first, last, start, lambda k: (n - k) * p / ((k + 1) * q))


def compute_binomial_sum(first: Real, last: Real, n: Real, p: Real) -> Real:
    """Return P(`first` ≤ X ≤ `last`) for `n` trials with the success probability `p`."""
    if not is_in_domain(p, "probability"):
        raise UndefinedError(f"p {p!r} is not from 0 to 1")
    trial_count = to_count(n, MAX_COUNT)
    low, high = to_count(first, MAX_COUNT), min(to_count(last, MAX_COUNT), trial_count)
    if p in (ZERO, ONE):
        return ONE if first <= n * p <= last else ZERO
    if low > high:
        return ZERO
    total = _sum_binomial_terms(low, high, trial_count, p.to_decimal(), (ONE - p).to_decimal())
    return Real.from_approximation(total)


@lru_cache(maxsize=256)
def _sum_poisson_terms(first: int, last: int, mean: Decimal) -> Decimal:
    with localcontext(GUARD_DIGIT_CONTEXT):
        start = min(max(int(mean), first), last)
        largest_term = (start * mean.ln() - mean - _compute_log_factorial(start)).exp()
        return largest_term * _sum_outward(first, last, start, lambda k: mean / (k + 1))


def compute_poisson_sum(first: Real, last: Real | None, mean: Real) -> Real:
    """Return P(`first` ≤ X ≤ `last`), or P(X ≥ `first`) if `last` is None."""
    if not ZERO < mean <= Real.from_number(MAX_COUNT):
        raise UndefinedError(f"mean {mean!r} is not above 0 and at most {MAX_COUNT}")
    low, high = to_count(first, MAX_COUNT), 2 * MAX_COUNT if last is None else to_count(last, MAX_COUNT)
    return ZERO if low > high else Real.from_approximation(_sum_poisson_terms(low, high, mean.to_decimal()))
