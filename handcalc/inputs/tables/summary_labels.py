"""The labels of summary rows, and the statistic that each names."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from handcalc.inputs.limits import MAX_NON_DATA_ROWS

TOTAL_REASON, AVERAGE_REASON, OTHER_REASON = "it is a total", "it is an average", "it is a summary"
FULL_MARKS_REASON = "it gives the full marks"
METADATA_REASON, TARGET_REASON = "it describes the measurements", "it is a target"
_MAX_LABEL_LENGTH = 60


def get_mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)


def _get_medians(values: Sequence[float]) -> list[float]:
    ordered = sorted(values)
    return [(ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2]


def _get_variances(values: Sequence[float]) -> list[float]:
    """Return the variance with each divisor, n and n − 1."""
    mean = get_mean(values)
    square_sum = math.fsum((value - mean) ** 2 for value in values)
    return [square_sum / len(values), square_sum / (len(values) - 1)]


def get_deviations(values: Sequence[float], sample_size: int = 1) -> list[float]:
    return [math.sqrt(variance / sample_size) for variance in _get_variances(values)]


class Statistic(NamedTuple):
    label: str  # a regular expression for the casefolded label
    reason: str
    compute: Callable[[Sequence[float]], list[float]] | None  # None if one column does not determine it


_TOTAL_WORDS = ("total", "sum", "summe", "somme", "suma", "soma", "totale", "totaal", "gesamt", "insgesamt")
_MEAN_WORDS = (
    *("average", "avg", "mean", "mittelwert", "durchschnitt", "moyenne", "promedio", "média", "gemiddelde"),
    *("medelvärde", "gjennomsnitt", "gennemsnit", "keskiarvo", "średnia", "průměr", "átlag", "ortalama"),
    *("rata-rata", "среднее", "середнє", "平均", "平均值", "平均値", "평균"),
)
TOTAL_WORD = rf"(?:sub-? ?)?(?:{'|'.join(_TOTAL_WORDS)})s?"
_MEAN_WORD = rf"(?:{'|'.join(_MEAN_WORDS)})s?"
_STATISTICS = (
    Statistic(rf"[σ∑](?![ά-ώ]).*|(?:.*\W)?{TOTAL_WORD}(?:\W.*)?", TOTAL_REASON, lambda v: [math.fsum(v)]),
    Statistic(rf"(?:.*\W)?(?:{_MEAN_WORD})(?:\W.*)?|media|x̄.*|ȳ.*", AVERAGE_REASON, lambda v: [get_mean(v)]),
    Statistic("median", OTHER_REASON, _get_medians),
    Statistic("count|n", OTHER_REASON, lambda v: [len(v)]),
    Statistic("var(?:iance)?", OTHER_REASON, _get_variances),
    Statistic(r"s\.?d|std?\.? ?(?:dev\w*)?|standard deviation", OTHER_REASON, get_deviations),
    Statistic(r"s\.?e|sem|standard error", OTHER_REASON, lambda v: get_deviations(v, len(v))),
    Statistic("min(?:imum)?", OTHER_REASON, lambda v: [min(v)]),
    Statistic("max(?:imum)?", OTHER_REASON, lambda v: [max(v)]),
    Statistic("range", OTHER_REASON, lambda v: [max(v) - min(v)]),
    Statistic("mode", OTHER_REASON, lambda v: [value for value, count in Counter(v).items() if count > 1]),
    Statistic(
        r"predict\w*|forecast|slope|intercept|correlation|r(?:²|\^?2|.squared)|s[xy]{2}", OTHER_REASON, None
    ),
    Statistic(
        r"(?:points|marks) (?:possible|available)|(?:max\w*\.?|full) (?:points|marks?|score)|out of",
        FULL_MARKS_REASON,
        None,
    ),
    Statistic(r"(?:\w+ )?(?:uncertaint(?:y|ies)|tolerance)(?: \(.*)?|±|\+/-", METADATA_REASON, None),
    Statistic("target|goal|benchmark", TARGET_REASON, None),
)
_LABEL = re.compile("|".join(rf"((?:{statistic.label})\W*)" for statistic in _STATISTICS))
# "Average" and "Above average" are also ratings, and "Mean Girls" is a title.
UNAMBIGUOUS_AVERAGE_LABEL = re.compile(rf"(?!average\W*$|(?:above|below)\W)(?:.*\W)?(?:{_MEAN_WORD})\W*")


def get_statistic(label: str) -> Statistic | None:
    match = _LABEL.fullmatch(label.casefold()) if len(label) < _MAX_LABEL_LENGTH else None
    return _STATISTICS[match.lastindex - 1] if match and match.lastindex else None


def select_possible_labels(labels: Sequence[str]) -> set[str]:
    """Return the labels near either end, and those with a word for a total or mean: a fast first filter."""
    text = "\n".join(labels).casefold()
    stems = [stem for stem in (*_TOTAL_WORDS, *_MEAN_WORDS, "σ", "∑") if stem in text]
    pattern = re.compile("|".join(stems), re.IGNORECASE)
    matching_labels = set(filter(pattern.search, labels)) if stems else set()
    return matching_labels.union(labels[:MAX_NON_DATA_ROWS], labels[-MAX_NON_DATA_ROWS:])
