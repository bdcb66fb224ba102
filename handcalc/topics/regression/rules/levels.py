"""Intervals at further confidence levels. Their names carry the level, as b1_low_99 and ci_low_99[2] do."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from handcalc.engine.literals import format_literal
from handcalc.engine.rules import Rule
from handcalc.topics.regression.rules import inference
from handcalc.topics.regression.variant import RegressionVariant

LEVEL_DEPENDENT_NAME = re.compile(r"\b(?:t_interval|(?:b\d+|ci|pi)_(?:low|high|margin))\b")
LEVELLED_NAME = re.compile(r"(t_interval|\w+_(?:low|high|margin))_(\d+(?:_\d+)?)(\[\d+\])?")


def add_level(text: str, level: Fraction) -> str:
    """Return the name or formula `text` with each name of an interval's part moved to `level`."""
    tag = re.sub(r"\D+", "_", format_literal(100 * level).strip("()"))
    return LEVEL_DEPENDENT_NAME.sub(rf"\g<0>_{tag}", text)


def split_level(name: str, variant: RegressionVariant) -> tuple[str, Fraction | None]:
    """Return ("b1_low", 99/100) for b1_low_99, and `name` with None if it carries no level."""
    if match := LEVELLED_NAME.fullmatch(name):
        plain_name = match[1] + (match[3] or "")
        for level in variant.extra_levels:
            if add_level(plain_name, level) == name:
                return plain_name, level
    return name, None


def list_levelled_names(names: Iterable[str], variant: RegressionVariant) -> list[str]:
    """Return the counterparts of `names` at each further level."""
    plain_names = [name for name in names if LEVEL_DEPENDENT_NAME.match(name)]
    return [add_level(name, level) for level in variant.extra_levels for name in plain_names]


def build_rules(variant: RegressionVariant) -> Iterator[Rule]:
    for level in variant.extra_levels:
        level_variant = replace(variant, confidence=level, test_t_name="t_test", interval_t_name="t_interval")
        for rule in inference.build_rules(level_variant):
            if LEVEL_DEPENDENT_NAME.match(rule.name):
                yield replace(
                    rule,
                    name=add_level(rule.name, level),
                    source=add_level(rule.source, level),
                    section="other-level",
                    error_variants=[
                        replace(error, source=add_level(error.source, level)) for error in rule.error_variants
                    ],
                )
