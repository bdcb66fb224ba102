"""Critical values of Spearman's rank correlation, over all orders of untied ranks."""

import math
from bisect import bisect_right
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate

from handcalc.engine.real import Real, UndefinedError

MAX_EXACT_SAMPLE_SIZE = 14  # counting takes time in proportion to 2^n
MAX_SAMPLE_SIZE = 10**6


def compute_spearman_critical(area: Real, sample_size: Real) -> Real:
    """Return the least attainable correlation whose upper tail has a probability of at most `area`."""
    n, denominator = sample_size.to_integer_ratio()
    if denominator != 1 or not 2 <= n <= MAX_SAMPLE_SIZE:
        raise UndefinedError
    max_half_total = n * (n * n - 1) // 6  # Σd² is always even
    compute_tail = partial(_count_tail if n <= MAX_EXACT_SAMPLE_SIZE else _approximate_tail, n)
    level = Fraction(*area.to_integer_ratio())
    half_total = bisect_right(range(max_half_total // 2 + 1), level, key=compute_tail) - 1
    if half_total < 0:
        raise UndefinedError
    return Real.from_number(max_half_total - 2 * half_total, max_half_total)


def _count_tail(n: int, half_total: int) -> Fraction:
    """Return P(Σd² ≤ 2·`half_total`)."""
    return Fraction(_count_cumulative_orders(n)[2 * half_total], math.factorial(n))


@cache
def _count_cumulative_orders(n: int) -> list[int]:
    """Return, for each value of Σd², how many orders of `n` ranks give at most that."""
    # For each set of ranks used so far, the counts by Σd² are packed in one integer, `width` bits each.
    width = math.factorial(n).bit_length()
    packed_counts = {0: 1}
    for position in range(n):
        next_counts: dict[int, int] = {}
        for used_ranks, counts in packed_counts.items():
            for rank in range(n):
                if not used_ranks >> rank & 1:
                    key = used_ranks | 1 << rank
                    next_counts[key] = next_counts.get(key, 0) + (counts << width * (rank - position) ** 2)
        packed_counts = next_counts
    (counts,) = packed_counts.values()
    mask, max_total = (1 << width) - 1, n * (n * n - 1) // 3
    return list(accumulate((counts >> width * total) & mask for total in range(max_total + 1)))


def _approximate_tail(n: int, half_total: int) -> Fraction:
    """Return P(Σd² ≤ 2·`half_total`) by the Edgeworth series of algorithm AS 89.

    The float only selects an integer value of Σd², so the critical value is still an exact fraction.
    """
    z = (1 - 6 * (2 * half_total + 1) / (n * (n * n - 1))) * math.sqrt(n - 1)
    y, b = z * z, 1 / n
    high_order = 0.0879 + 0.0151 * b - y * (0.0072 - 0.0831 * b + y * b * (0.0131 - 0.00046 * y))
    series = (
        0.2274 + b * (0.2531 + 0.1745 * b) + y * (-0.0758 + b * (0.1033 + 0.3932 * b) - y * b * high_order)
    )
    return Fraction(math.erfc(z / math.sqrt(2)) / 2 + z * b * series * math.exp(-y / 2))
