"""Matches a label to quantity names by a formula sheet's aliases and descriptions."""

import re
from functools import lru_cache

from handcalc.checking.conventions import ConventionRules, is_call_of
from handcalc.checking.parsing.label_normalization import apply_rewrites, rewrite_label
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.core.name_resolution import NameIndex, normalize_name
from handcalc.engine.formula import FunctionCall, Name

TOTAL_PREFIX = re.compile(r"(?:[Σ∑]|(?:sum|total)(?:[ _]of)?[ _]?)(.+)", re.IGNORECASE)
_TRAILING_SQUARE = re.compile(r"(.+?) ?(?:²|\^ ?2)")
_SYMBOL_REWRITES = (
    ("–", "-"),
    (r"[ᵢ]|_i\b|_\{i\}|(?<=\b[a-z])i(?= ?[-−²^]|$)(?<!ci)(?<!pi)", ""),
    (r"(?i)\b([a-z]) ?[-−] ?mean\b", "\\1 - \\1\u0304"),
    (r"(?i)\b([a-z])(\d?)[- ]hat", r"\1hat\2"),
    (r"^([tzF]|χ²|chi2)[ _-]?[({]?(?i:obs(?:erved)?|calc(?:ulated)?|computed)\.?[)}]?$", r"\1"),
    (r"^([tzF]) ?(?:\^?[*∗]|_?c|_?[({]?(?:α|0?\.\d)[^=]*)$", r"\1 critical"),
    (r"(?i)^(lower|upper) \d[\d.]* ?%$", r"\1"),
)
# Applied to labels and to descriptions, so that both reduce to the same words.
_PHRASE_REWRITES = (
    (r"(?<=[a-z]{2})-(?=[a-z]{2})|[_()]", " "),
    (r"\bsums? (?:of )?sq(?:uares)?\b", "ss"),
    (r"\bmean sq(?:uares?)?\b", "ms"),
    (r"\bdegrees of freedom\b", "df"),
    (r"\b(?:std|st)\.? ?dev\b\.?", "sd"),
    (r"\bstandard deviation\b", "sd"),
    (r"\b(?:standard|std\.?) err(?:or)?\b", "se"),
    (r"^(?:sig\.?|pr +>.*)$", "p"),
    (r"\b(between|within) (?:groups?|samples|treatments)\b", r"\1"),
    (r"\b(treatment|residual|error)s\b", r"\1"),
    (r"\b(?:the|of|for|in)\b|\bgroup (?=\S*\d)", " "),
)
MAX_WORD_COUNT = 6  # of a label whose word order is varied


def get_total_name(column_name: str, convention_rules: ConventionRules) -> str:
    return next(
        name
        for name, rules in convention_rules.rules.items()
        if any(is_call_of(rule, "total") and rule.source == f"total({column_name})" for rule in rules)
    )


def find_mean_name(total_name: str, convention_rules: ConventionRules) -> str | None:
    """Return the quantity that is `total_name` divided by the row count, if there is one."""
    formulas = [
        FunctionCall("/", (Name(total_name), Name(name))) for name in convention_rules.row_count_names
    ]
    for name, rules in convention_rules.rules.items():
        if any(rule.direction == "forward" and rule.formula in formulas for rule in rules):
            return name
    return None


def replace_variable_labels(text: str, reference: ReferenceSolution) -> str:
    """Replace each variable's label with its name: `mean of Hours` becomes `mean of x`."""
    for variable, label in sorted(reference.model.labels.items(), key=lambda item: -len(item[1].name)):
        if label.name:
            unit = rf"(?: *[(\[]{re.escape(label.unit)}[)\]])?" if label.unit else ""
            pattern = rf"(?<![^\W\d_]){re.escape(label.name)}(?![^\W\d_]){unit}"
            text = re.sub(pattern, variable, text, flags=re.IGNORECASE)
    return text


def list_group_columns(reference: ReferenceSolution) -> list[str]:
    """Return the data columns if they are several independent samples, else []."""
    is_grouped = len(reference.primary.convention_rules.paired_column_groups) > 1
    return reference.model.data_column_names if is_grouped else []


def match_declared_names(text: str, reference: ReferenceSolution) -> tuple[str, ...]:
    """Return the names that `text` may mean, likeliest first."""
    if text in reference.names:
        return (text,)
    convention_rules = reference.primary.convention_rules
    text = rewrite_label(text, _SYMBOL_REWRITES)
    if names := _match_words(text, convention_rules):
        return names
    if text.upper().replace(".", "") == "CV" and reference.model.sheet.tests:
        return _match_words("critical value", convention_rules)
    text = replace_variable_labels(text, reference)
    for number, column_name in enumerate(list_group_columns(reference), 1):
        text = re.sub(rf"(?i)\b(?:group|sample) ?(?:{number}|{column_name})\b", column_name, text)
    if names := _match_words(text, convention_rules):
        return names
    total = TOTAL_PREFIX.fullmatch(text)
    if not total or not convention_rules.has_data:
        return ()
    return tuple(
        get_total_name(name, convention_rules)
        for name in _match_words(total[1], convention_rules)
        if name in convention_rules.column_names
    )


def _split_words(text: str) -> list[str]:
    return apply_rewrites(text.replace("Σ", "∑").lower(), _PHRASE_REWRITES).split()


@lru_cache(maxsize=64)
def _build_name_index(convention_rules: ConventionRules) -> NameIndex:
    sheet = convention_rules.sheet
    # A quantity without a rule is included, so that the error can name the missing givens.
    public_names = (name for name, spec in sheet.quantities.items() if spec.role != "internal")
    aliases_by_name = {}
    for name in (*convention_rules.rules, *sorted(convention_rules.known_names), *public_names):
        description = sheet.messages.get(f"quantities.{name}", name)
        spelling = normalize_name(" ".join(_split_words(description)))
        aliases_by_name[name] = (*sheet.get_quantity(name).aliases, spelling)
    return NameIndex(aliases_by_name)


@lru_cache(maxsize=4096)
def _match_words(text: str, convention_rules: ConventionRules) -> tuple[str, ...]:
    """Match `text`, then each rotation of its words: `between-groups SS` matches `SS between`."""
    name_index = _build_name_index(convention_rules)
    square = _TRAILING_SQUARE.fullmatch(text)
    if square and name_index.find_matches(f"{square[1]}1"):
        return ()  # s² and s₂ normalize alike, and s₁ shows that the alias has a subscript
    words = _split_words(text)
    rotations = (" ".join(words[index:] + words[:index]) for index in range(min(len(words), MAX_WORD_COUNT)))
    # The terms of a formula cannot be reordered.
    labels = [text] if re.search(r"[-−+*/²^]", " ".join(words)) else [text, *rotations]
    return tuple(dict.fromkeys(next(filter(None, map(name_index.find_matches, labels)), ())))
