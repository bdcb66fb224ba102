"""Candidate causes that concern one row: it is omitted, counted twice or added with the wrong sign."""

from collections.abc import Iterable
from functools import lru_cache

from handcalc.checking.candidate_derivation import UpstreamError
from handcalc.checking.conventions import Derivation, get_data_dependencies, is_call_of
from handcalc.checking.error_candidates import DiagnosisContext, ErrorCandidates, ErrorCause
from handcalc.checking.reevaluation import MAX_MANUAL_ROWS
from handcalc.engine.columns import Column
from handcalc.engine.rules import Rule

ROW_WEIGHT_BY_ERROR = {"row-left-out": 0, "row-counted-twice": 2, "cell-sign-lost": -1}
UPSTREAM_ROW_ERROR_IDS = ("row-left-out", "row-counted-twice")
MAX_UPSTREAM_ROWS = 20
WEIGHTS_NAME = "_row_weights"


@lru_cache(maxsize=256)
def _build_weighted_rule(total_rule: Rule) -> Rule:
    terms = total_rule.source.removeprefix("total")
    return Rule(total_rule.name, f"total({terms}*{WEIGHTS_NAME})", total_rule.section)


# These two are cached because the evaluator reuses results by the identity of their operands.
@lru_cache(maxsize=1024)
def _build_weights(row_count: int, weighted_index: int, weight: int) -> Column:
    return Column([weight if index == weighted_index else 1 for index in range(row_count)])


@lru_cache(maxsize=256)
def _omit_row(column: Column, omitted_index: int) -> Column:
    return column.select_rows(index for index in range(len(column)) if index != omitted_index)


def find_total_derivation(context: DiagnosisContext) -> Derivation | None:
    """Return the most likely derivation of the submitted value that ends in a column total."""
    return next(
        (derivation for derivation in context.derivations if is_call_of(derivation[-1], "total")), None
    )


def iter_total_errors(context: DiagnosisContext) -> ErrorCandidates:
    if derivation := find_total_derivation(context):
        yield from _iter_row_errors(context, derivation, derivation[-1], ROW_WEIGHT_BY_ERROR)


def _iter_row_errors(
    context: DiagnosisContext, derivation: Derivation, total_rule: Rule, error_ids: Iterable[str]
) -> ErrorCandidates:
    row_count = max(map(context.state.get_row_count, total_rule.inputs))
    if row_count > MAX_MANUAL_ROWS:
        return
    weighted_derivation = (*derivation[: derivation.index(total_rule)], _build_weighted_rule(total_rule))
    if total_rule is derivation[-1]:
        derivation = weighted_derivation
    for index in range(row_count):
        for error_id in error_ids:
            weights = _build_weights(row_count, index, ROW_WEIGHT_BY_ERROR[error_id])
            upstream_error = UpstreamError(weighted_derivation, {WEIGHTS_NAME: weights})
            for unrounded_names in context.unrounded_name_sets:
                candidate = context.state.build_candidate(derivation, unrounded_names, upstream_error)
                if (result := candidate.compute_result(context.submitted, {})) is not None:
                    cause = ErrorCause(
                        error_id, total_rule.name, total_rule, row=index + 1, upstream_error=upstream_error
                    )
                    yield cause, result


def iter_upstream_row_errors(context: DiagnosisContext) -> ErrorCandidates:
    """Yield the omission of one observation, and row errors in the totals that were not submitted."""
    state = context.state
    row_count = state.get_row_count(context.submitted.name)
    if context.submitted.row or not 2 < row_count <= MAX_UPSTREAM_ROWS or not context.derivations:
        return
    if not state.has_submitted_cells:
        yield from _iter_omitted_observations(context)
    seen_names = set(context.submitted_names)
    for derivation in context.derivations:
        for step in state.build_candidate(derivation).steps[:-1]:
            if step.rule and is_call_of(step.rule, "total") and step.name not in seen_names:
                seen_names.add(step.name)
                yield from _iter_row_errors(context, derivation, step.rule, UPSTREAM_ROW_ERROR_IDS)


def _iter_omitted_observations(context: DiagnosisContext) -> ErrorCandidates:
    state, name = context.state, context.submitted.name
    dependencies = get_data_dependencies(state.convention_rules, name)
    groups = [group for group in state.convention_rules.paired_column_groups if group & dependencies]
    for group in groups:
        columns = {
            key: value for key, value in state.known.items() if key in group and isinstance(value, Column)
        }
        row_count = max(map(len, columns.values()))
        for omitted_index in range(row_count if row_count > 1 else 0):
            known = {key: _omit_row(column, omitted_index) for key, column in columns.items()}
            upstream_error = UpstreamError(known=known)
            candidate = state.build_candidate(context.derivations[0], upstream_error=upstream_error)
            if (result := candidate.compute_result(context.submitted, {})) is not None:
                # A row number is ambiguous among groups.
                row = omitted_index + 1 if len(groups) == 1 else None
                yield ErrorCause("point-left-out", name, row=row, upstream_error=upstream_error), result
