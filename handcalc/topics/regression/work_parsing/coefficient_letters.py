"""Resolves the letters a, b and c, which books and calculators assign to different coefficients."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from handcalc.checking.parsing.entry_parser import ParseResult, WorkLine, parse_work_line
from handcalc.checking.parsing.label_normalization import strip_question_wording
from handcalc.checking.parsing.name_matching import compute_relative_distance
from handcalc.checking.parsing.unchecked import UncheckedItem
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_LINE_LENGTH
from handcalc.topics.regression.work_parsing.name_disambiguation import X_ON_Y_NAMES, get_requested_names
from handcalc.topics.regression.work_parsing.name_matching import get_model
from handcalc.topics.regression.work_parsing.sum_labels import MAX_DISTANCE
from handcalc.topics.regression.work_parsing.symbols import normalize_symbols

# By the number of coefficients: the letters of b0, b1 and b2 in each common notation.
_NOTATIONS = {2: ("ab", "ba", "bm", "cm", "cb"), 3: ("abc", "cba")}
_LETTERS = frozenset("abcm")
_TERM = r"[abcm](?: ?[*·×]? ?x(?:²|\^2)?)?"
_EQUATION_FORM = re.compile(rf"(?i)(?:[yŷ]\u0302?|hat) ?= ?({_TERM}(?: ?\+ ?{_TERM}){{1,2}})(?![\w(])")
_X_ON_Y = re.compile(r"(?i)\bx on y\b|\bx ?= ?(?:[abc] ?\+ ?)?[abcm]y")


def resolve_coefficient_letters(
    items: Sequence[WorkLine | UncheckedItem], results: Sequence[ParseResult], reference: ReferenceSolution
) -> dict[int, list[SubmittedValue]]:
    """Return replacements for `results` by index, or none if the work fits several notations equally well.

    The evidence is, in order: a form such as `y = ax + b`, a letter that is already resolved, and the values.
    """
    lines = {
        index: item._replace(name=letter)
        for index, item in enumerate(items)
        if isinstance(item, WorkLine) and (letter := strip_question_wording(item.name).lower()) in _LETTERS
    }
    unresolved = {index: line for index, line in lines.items() if isinstance(results[index], UncheckedItem)}
    if not unresolved:
        return {}
    texts = [item.get_text() if isinstance(item, WorkLine) else item.text for item in items]
    if not _is_single_polynomial(texts, reference):
        return {}
    forms = {index: match[1] for index, text in enumerate(texts) if (match := _EQUATION_FORM.search(text))}
    resolved_names = {
        line.name: result[0].name
        for index, line in lines.items()
        if isinstance(result := results[index], list)
    }
    coefficient_names = get_model(reference).variant.coefficient_names
    notations = {*map(_get_form_letters, forms.values())} or _NOTATIONS[len(coefficient_names)]
    candidates = {}
    for letters in notations:
        if len(set(letters)) != len(coefficient_names):
            continue
        names = dict(zip(letters, coefficient_names, strict=False))
        if resolved_names.items() <= names.items() and all(
            line.name in names for line in unresolved.values()
        ):
            key = tuple(names[line.name] for line in unresolved.values())
            candidates[key] = _parse_letter_lines(unresolved, names, reference)
    if len(candidates) == 1 and (forms or resolved_names):
        form_indices = (index for index in forms if isinstance(results[index], UncheckedItem))
        return {index: [] for index in form_indices} | candidates.popitem()[1]
    counts = {key: _count_near_values(parsed, reference) for key, parsed in candidates.items()}
    best_keys = [key for key, count in counts.items() if count and count == max(counts.values())]
    return candidates[best_keys[0]] if len(best_keys) == 1 else {}


def _is_single_polynomial(texts: Sequence[str], reference: ReferenceSolution) -> bool:
    """Return whether the work has one line or parabola. Coding and a second line use the same letters."""
    variant = get_model(reference).variant
    return (
        variant.predictor_count == 1
        and tuple(variant.coefficient_names) in (("b0", "b1"), ("b0", "b1", "b2"))
        and not variant.coded_variables
        and not get_requested_names(reference) & X_ON_Y_NAMES
        and not any(map(_X_ON_Y.search, texts))
    )


def _get_form_letters(form: str) -> str:
    """Return the letters of `form` by ascending power of x: `ax + b` gives "ba"."""
    terms = [term.strip() for term in form.lower().split("+")]
    return "".join(term[0] for term in sorted(terms, key=lambda term: ("x" in term, term[-1] in "²2")))


def _parse_letter_lines(
    lines: Mapping[int, WorkLine], names: Mapping[str, str], reference: ReferenceSolution
) -> dict[int, list[SubmittedValue]]:
    parsed = {}
    for index, line in lines.items():
        try:
            submitted_values = parse_work_line(line._replace(name=names[line.name]), reference)
        except InputError:  # the line remains unchecked
            continue
        parsed[index] = [
            replace(submitted, convention=f"{line.name}-for-{submitted.name}", written_label=line.name)
            for submitted in submitted_values
        ]
    return parsed


def _count_near_values(parsed: Mapping[int, list[SubmittedValue]], reference: ReferenceSolution) -> int:
    """Count the values whose result or arithmetic is within MAX_DISTANCE of the expected value."""
    count = 0
    for submitted_values in parsed.values():
        for submitted in submitted_values:
            variants = [submitted]
            if submitted.arithmetic and (value := evaluate_or_none(submitted.arithmetic, {})) is not None:
                variants.append(replace(submitted, value=value, decimal_exponent=None))
            count += any(
                compute_relative_distance([variant], reference) <= MAX_DISTANCE for variant in variants
            )
    return count


def infer_coefficient(label: str, text: str) -> str | None:
    """Return the coefficient that the formula in `b = Sxy/Sxx = 6.4` identifies."""
    if strip_question_wording(label) not in ("a", "b", "c"):
        return None
    formula = normalize_symbols(text[:MAX_LINE_LENGTH].partition("=")[0])
    if re.match(r"ȳ ?[-−+]", formula):
        return "intercept"
    return "slope" if re.fullmatch(r"(?i)ss?_?x[xy] ?/ ?ss?_?x[xy]", formula) else None
