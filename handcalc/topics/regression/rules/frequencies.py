"""Rewrites the rules for rows with frequencies: n is Σf, and every other total is weighted by f."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from handcalc.engine.rules import ErrorVariant, Rule

FREQUENCY_NAME = "freq"
# Ranks and Cook's distance take each row as one observation, so they have no weighted rule.
_UNSUPPORTED_NAME = re.compile(r".*(?:rank|spearman|cook).*|d|d2|sum_d2")
_COLUMN_TOTAL = re.compile(r"total\((\w+)\)")


def get_weighted_name(column_name: str) -> str:
    """Return the name of the column times its frequencies: fx for x, and fxy for xy."""
    return f"f{column_name}"


def weight_rules(unweighted_rules: Iterable[Rule]) -> Iterator[Rule]:
    rules = [
        rule
        for rule in unweighted_rules
        if not any(map(_UNSUPPORTED_NAME.fullmatch, (rule.name, *rule.inputs)))
    ]
    first_rules = {rule.name: rule for rule in reversed(rules)}
    for rule in rules:
        if rule.name == "n" and rule.source == "count(y)":
            row_count = ErrorVariant("frequencies-ignored", rule.source)
            yield replace(rule, source=f"total({FREQUENCY_NAME})", error_variants=[row_count])
            continue
        source = _weight_totals(rule.source)
        if match := _COLUMN_TOTAL.fullmatch(rule.source):
            column_rule = _build_weighted_column_rule(match[1], first_rules.get(match[1]), rule.section)
            yield column_rule
            source = f"total({column_rule.name})"
        error_variants = [
            replace(variant, source=_weight_totals(variant.source))
            for variant in rule.error_variants
            if "positions(" not in variant.source
        ]
        yield replace(rule, source=source, error_variants=error_variants)


def _build_weighted_column_rule(name: str, rule: Rule | None, total_section: str) -> Rule:
    """A square or product is written out, so that a table has fx² and needs no column for x²."""
    source, section = f"{FREQUENCY_NAME}*{name}", total_section
    error_variants = [ErrorVariant("frequencies-ignored", name)]
    if rule and re.fullmatch(r"\w+(?:[*^]\w+)+", rule.source):
        source, section = f"{FREQUENCY_NAME}*{rule.source}", rule.section
        error_variants = [ErrorVariant("frequencies-ignored", rule.source)]
        if square := re.fullmatch(r"(\w+)\^2", rule.source):
            error_variants.append(ErrorVariant("frequency-squared", f"({FREQUENCY_NAME}*{square[1]})^2"))
    return Rule(get_weighted_name(name), source, section, error_variants=error_variants)


def _weight_totals(source: str) -> str:
    """Return `source` with each total(u) replaced by total(freq*(u))."""
    head, separator, tail = source.partition("total(")
    if not separator:
        return source
    depth, end = 1, 0
    while depth:
        depth += {"(": 1, ")": -1}.get(tail[end], 0)
        end += 1
    term = _weight_totals(tail[: end - 1])
    factor = term if re.fullmatch(r"[\w*^]+", term) else f"({term})"
    return f"{head}total({FREQUENCY_NAME}*{factor}){_weight_totals(tail[end:])}"
