"""Where each textbook convention puts the median, the quartiles and a percentile."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from handcalc.engine.evaluation import evaluate_formula
from handcalc.engine.formula import parse_formula
from handcalc.engine.literals import format_literal
from handcalc.engine.real import Real
from handcalc.topics.descriptive.details import Details, format_indexed_name

_QUARTILE_SOURCES = {
    "halves": ("(floor(n/2) + 1)/2", "n + 1 - (floor(n/2) + 1)/2"),
    "hinges": ("(ceil(n/2) + 1)/2", "n + 1 - (ceil(n/2) + 1)/2"),
    "n-plus-1": ("(n + 1)/4", "3*(n + 1)/4"),
    "excel": ("1 + (n - 1)/4", "1 + 3*(n - 1)/4"),
}
_PERCENTILE_SOURCES = {
    "rounded-up": "(floor({p}*n) + ceil({p}*n) + 1)/2",
    "averaged": "(floor({p}*(n + 1)) + ceil({p}*(n + 1)))/2",
    "n-plus-1": "{p}*(n + 1)",
    "excel": "1 + {p}*(n - 1)",
}


@dataclass(frozen=True)
class Quantile:
    name: str
    sources: Mapping[str, str]  # the formula of its position, by convention
    convention: str
    level: Fraction | None = None  # of a percentile, from 0 to 100

    @property
    def source(self) -> str:
        return self.sources[self.convention]

    @property
    def other_sources(self) -> dict[str, str]:
        return {key: source for key, source in self.sources.items() if key != self.convention}

    def compute_position(self, count: Fraction) -> Fraction:
        position = evaluate_formula(parse_formula(self.source), {"n": Real.from_number(count)})
        return Fraction(*position.to_integer_ratio())


def iter_quantiles(details: Details, quartiles_option: object) -> Iterator[Quantile]:
    convention = "n-plus-1" if quartiles_option == "n+1" else str(quartiles_option)
    has_classes = details.kind == "classes"
    if has_classes:
        convention = convention if convention == "n-plus-1" else "share-of-n"
        for name, template in ("median", "{}/2"), ("q1", "{}/4"), ("q3", "3*{}/4"):
            yield Quantile(name, _build_class_sources(template), convention)
    else:
        yield Quantile("median", {convention: "(n + 1)/2"}, convention)
        for index, name in enumerate(("q1", "q3")):
            yield Quantile(name, {key: pair[index] for key, pair in _QUARTILE_SOURCES.items()}, convention)
    for number, level in enumerate(details.percentiles, 1):
        share = format_literal(level / 100)
        sources = {key: template.format(p=share) for key, template in _PERCENTILE_SOURCES.items()}
        if has_classes:
            sources = _build_class_sources(share + "*{}")
        key = convention if convention in sources else "rounded-up"
        yield Quantile(format_indexed_name("percentile", number), sources, key, level)


def _build_class_sources(template: str) -> dict[str, str]:
    return {"share-of-n": template.format("n"), "n-plus-1": template.format("(n + 1)")}
