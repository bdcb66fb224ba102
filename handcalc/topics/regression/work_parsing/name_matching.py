"""Resolves regression's own labels: `Σ(x − x̄)`, `y (predicted)` and `ŷ(4.5)`."""

import re
import unicodedata
from functools import lru_cache

from handcalc.checking.conventions import ConventionRules
from handcalc.checking.parsing.hooks import Meaning
from handcalc.checking.parsing.interval_parser import list_possible_values
from handcalc.checking.parsing.name_matching import resolve_label
from handcalc.checking.parsing.spellings import TOTAL_PREFIX, get_total_name, replace_variable_labels
from handcalc.checking.reevaluation import MAX_MANUAL_ROWS
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.core.name_resolution import list_index_suffixes, split_index
from handcalc.engine.columns import Column
from handcalc.topics.regression.checking_rules import RegressionRules
from handcalc.topics.regression.formula_sheet import MATRIX_NAMES
from handcalc.topics.regression.model import POINT_NAME_BY_COLUMN, RegressionModel
from handcalc.topics.regression.name_resolution import find_matching_names
from handcalc.topics.regression.rules.frequencies import FREQUENCY_NAME
from handcalc.topics.regression.step_selection import list_correlation_test_names
from handcalc.topics.regression.work_parsing.symbols import WITHOUT_ACCENT, normalize_symbols

PREDICTION_NAME = re.compile(r"pred(?:_x|_x_on_y)?|se_fit|se_pred|[cp]i_\w+")
UNQUALIFIED_MARGIN = re.compile(r"(?:the )?(?:margin(?:[ _]of[ _]error)?|moe)", re.IGNORECASE)
NAME_AT_POINT = re.compile(
    r"(.+?)\s*(?:\(|\b(?:at|when|for|if)\b)\s*(?:\S+\s*(?:=|is)\s*)?([-−]?\d[\d.,]*)\s*\)?"
)
QUALIFIED_VARIABLE = re.compile(r"([xy]) ?[(\[]([^\W\d_][^()\[\]]+)[)\]]", re.IGNORECASE)
_TEST_NAMES = frozenset({"t_b1", "p_b1", "r_crit", "spearman_crit"})
_PEARSON_TEST_NAMES = frozenset({"t_r", "p_r", "r_crit"})
_UNQUALIFIED_STATISTIC = re.compile(r"(?i)[tp](?:[ _-]?(?:value|stat|statistic|score))?|test statistic")
_OBSERVED = re.compile(r"observed|obs\.?|actual|measured|data|given")
_PREDICTED = re.compile(
    r"(?:predicted|fitted|estimated|calculated|expected)(?: values?)?|(?:pred|fit|est|calc)\.?"
)


def get_model(reference: ReferenceSolution) -> RegressionModel:
    assert isinstance(reference.model, RegressionModel)
    return reference.model


def _expand_product_name(text: str, convention_rules: ConventionRules) -> str:
    """Rewrite Σx²y as Σxxy; with a logarithmic model, also Σx² ln y."""
    if not isinstance(convention_rules, RegressionRules):
        return text
    for variable in filter(convention_rules.variant.is_log_transformed, "xy"):
        text = re.sub(rf"(?i)(?:ln|log(?:10|₁₀)?)[ _]?(?:\({variable}\)|{variable})", variable, text)
    return re.sub(r"x\^?([2-9²³⁴-⁹])", lambda power: "x" * unicodedata.digit(power[1]), text)


@lru_cache(maxsize=4096)
def _find_matching_names(text: str, convention_rules: ConventionRules, notation: str) -> tuple[str, ...]:
    names = [
        name
        for name in (*convention_rules.rules, *sorted(convention_rules.known_names))
        if split_index(name)[0] not in MATRIX_NAMES
    ]
    if text in ("f", "F") and FREQUENCY_NAME in names:
        return "f", FREQUENCY_NAME  # the F statistic or, as a column, the frequencies
    text = text if text in names else normalize_symbols(text)
    matches = find_matching_names(text, names, notation) or find_matching_names(
        _expand_product_name(text, convention_rules), names, notation
    )
    if not matches and convention_rules.has_data and (total := TOTAL_PREFIX.fullmatch(text)):
        columns = (
            name
            for name in find_matching_names(total[1], names, notation)
            if name in convention_rules.column_names
        )
        return tuple(get_total_name(column, convention_rules) for column in columns)
    return tuple(matches)


def match_spelling(text: str, reference: ReferenceSolution) -> tuple[str, ...]:
    convention_rules, notation = (
        reference.primary.convention_rules,
        reference.model.problem.options["notation"],
    )
    names: tuple[str, ...] = ()
    for reading in reference.model.list_label_readings(text):
        names += _find_matching_names(reading, convention_rules, notation) or _find_matching_names(
            replace_variable_labels(reading, reference), convention_rules, notation
        )
    if (match := re.search(WITHOUT_ACCENT, text)) and match[1] in "yY":  # y − ȳ or y − ŷ
        names += _find_matching_names(text.replace(match[0], "residual"), convention_rules, notation)
    if not _TEST_NAMES.isdisjoint(names):
        names = _select_requested_test_names(text, names, reference)
    if not convention_rules.has_data and get_model(reference).variant.point_count:
        return tuple(dict.fromkeys(POINT_NAME_BY_COLUMN.get(name, name) for name in names))
    return names


def _select_requested_test_names(
    text: str, names: tuple[str, ...], reference: ReferenceSolution
) -> tuple[str, ...]:
    """Resolve an unqualified t, p or critical value to that of the test which the problem requests."""
    requested_names = [name for name, _ in reference.model.parse_requests()]
    if "spearman" in list_correlation_test_names(get_model(reference), requested_names) and (
        "spearman_crit" in names or ("r_crit" in names and _PEARSON_TEST_NAMES.isdisjoint(requested_names))
    ):
        return ("spearman_crit",)
    if "spearman_crit" in names and "r_crit" in requested_names and names[1:]:
        return ("r_crit",)
    if (
        _UNQUALIFIED_STATISTIC.fullmatch(text)
        and not _PEARSON_TEST_NAMES.isdisjoint(requested_names)
        and {"t_b1", "p_b1"}.isdisjoint(requested_names)
    ):
        return tuple(dict.fromkeys({"t_b1": "t_r", "p_b1": "p_r"}.get(name, name) for name in names))
    return tuple(name for name in names if name != "spearman_crit") or names


def resolve_qualified_variable(text: str, reference: ReferenceSolution) -> list[Meaning]:
    """Resolve a variable with a qualifier in brackets: `y (predicted)`, `x (mean)` or `y (observed)`."""
    if not (match := QUALIFIED_VARIABLE.fullmatch(replace_variable_labels(text, reference))):
        return []
    variable, qualifier = match[1].lower(), match[2].strip().lower()
    if _OBSERVED.fullmatch(qualifier):
        return resolve_label(variable, reference)
    if _PREDICTED.fullmatch(qualifier):
        return resolve_label(f"{variable}\u0302", reference)
    if qualifier == "squared":
        return resolve_label(f"{variable}²", reference)
    if "residual" in match_spelling(qualifier, reference):
        return resolve_label(qualifier, reference)
    return resolve_label(f"{qualifier} {variable}", reference)


def find_prediction_suffixes(number: str, reference: ReferenceSolution, variable: str = "x") -> list[str]:
    """Return the index suffix ("", "[2]"…) of each prediction at `variable` = `number`."""
    variant, point = get_model(reference).variant, list_possible_values(number)
    suffixes = list_index_suffixes(
        variant.prediction_count if variable == "x" else variant.inverse_prediction_count
    )
    return [suffix for suffix in suffixes if reference.model.known.get(f"at_{variable}{suffix}") in point]


def find_rows_with_x(number: str, reference: ReferenceSolution) -> list[int]:
    """Return the row numbers at which x equals `number`."""
    x_column, point = reference.model.known.get("x"), list_possible_values(number)
    if not isinstance(x_column, Column) or len(x_column) > MAX_MANUAL_ROWS:
        return []
    return [index + 1 for index in range(len(x_column)) if x_column[index] in point]


def resolve_name_at_point(text: str, reference: ReferenceSolution) -> list[Meaning]:
    """Resolve ŷ(4.5), `x when y = 80`, or `residual at x = 3`."""
    if not (match := NAME_AT_POINT.fullmatch(text.strip())):
        return []
    subject = "ŷ" if replace_variable_labels(match[1], reference) == "y" else match[1]
    names = [name for name, _ in resolve_label(subject, reference)]
    predicted: list[Meaning] = [
        (name + suffix, None)
        for name in filter(PREDICTION_NAME.fullmatch, names)
        for suffix in find_prediction_suffixes(match[2], reference, "y" if name.startswith("pred_x") else "x")
        if name + suffix in reference.names
    ]
    columns = [name for name in names if name.startswith(("fitted", "residual")) and subject == match[1]]
    return predicted or [(name, row) for name in columns for row in find_rows_with_x(match[2], reference)]
