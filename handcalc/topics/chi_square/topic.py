"""The two topics: what each takes from its problem, and how it finds the expected counts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from handcalc.core.result import Result
from handcalc.engine.columns import Column
from handcalc.engine.evaluation import Value
from handcalc.engine.rules import ErrorVariant
from handcalc.errors import InputError
from handcalc.inputs.model import Problem
from handcalc.topics.chi_square import statistic
from handcalc.topics.chi_square.context import GoodnessOfFitContext, IndependenceContext
from handcalc.topics.chi_square.expected_values import ExpectedForm, parse_expected_values
from handcalc.topics.chi_square.labels import list_categories, list_cell_labels, split_rows
from handcalc.topics.chi_square.statistic import declare_quantity, get_counts_text
from handcalc.topics.declarative.model import DeclaredModel, build_model
from handcalc.topics.declarative.sheet_builder import SheetBuilder
from handcalc.topics.declarative.topic import DeclaredTopic

if TYPE_CHECKING:
    from handcalc.checking.parsing.hooks import ParsingHooks
    from handcalc.checking.reference_solution import ReferenceSolution


@dataclass(frozen=True)
class CountsDetails:
    """What selects the rules of a problem with data."""

    row_count: int = 1
    column_count: int = 0
    expected_form: ExpectedForm = "equal"
    has_small_differences: bool = False  # in a 2 × 2 table, |O − E| is below Yates's 0.5


def _get_counts(problem: Problem) -> Sequence[int]:
    assert problem.data
    counts = problem.data.variables[0].numerators
    if not any(counts):
        raise InputError("Every count is 0, so there is nothing to test.", "x")
    return counts


class GoodnessOfFitTopic(DeclaredTopic):
    @staticmethod
    def _select_details(problem: Problem) -> CountsDetails | None:
        if problem.data is None:
            if "expected" in problem.explicit_options - problem.stored_options:
                raise InputError("--expected needs the observed counts: give them with --x.", "expected")
            return None
        counts = _get_counts(problem)
        form = parse_expected_values(problem, counts).form
        return CountsDetails(column_count=len(counts), expected_form=form)

    def derive_known_values(self, problem: Problem) -> dict[str, Value]:
        if problem.data is None:
            return {}
        expected = parse_expected_values(problem, _get_counts(problem))
        return {expected.column_name: Column.from_ratios([v.as_integer_ratio() for v in expected.values])}

    def extend_sheet(self, builder: SheetBuilder) -> None:
        details = builder.variant.details
        statistic.declare_counts(builder, "category")
        builder.summary_names += ["k", "chi2"]
        if isinstance(details, CountsDetails):
            builder.constants["k"] = Fraction(details.column_count)
            builder.messages["steps.statistic.why"] = get_counts_text(f"why.{details.expected_form}")
            statistic.add_sample_size(builder)
            self._add_expected_counts(builder, details.expected_form)
        statistic.add_statistic(builder)

    @staticmethod
    def _add_expected_counts(builder: SheetBuilder, form: ExpectedForm) -> None:
        section = statistic.STATISTIC_SECTION
        if form == "ratio":
            declare_quantity(builder, "ratio", "w", value_type="column")
            declare_quantity(builder, "parts", None, role="intermediate")
            builder.add_rule("parts", "total(ratio)", statistic.TOTALS_SECTION, is_unrounded=True)
        elif form != "expected":
            declare_quantity(builder, "share", "p_i", ["proportion", "probability"], value_type="column")
        statistic.declare_expected_counts(builder)
        if form == "expected":
            builder.messages["steps.statistic.title"] = get_counts_text("statistic-title")
            builder.messages["steps.statistic.question"] = get_counts_text("statistic-question")
            return
        errors = [] if form == "equal" else [ErrorVariant("categories-taken-as-equal", "fill(n/k, x)")]
        builder.add_rule("expected", "n*ratio/parts" if form == "ratio" else "n*share", section, errors)

    def build_model(self, problem: Problem) -> DeclaredModel:
        model = build_model(self, problem, self._select_details(problem))
        return replace(model, row_labels=list_categories(problem))

    def create_context(self, result: Result, template_directory: Path | None = None) -> GoodnessOfFitContext:
        return GoodnessOfFitContext(result, template_directory)

    def create_parsing_hooks(self, reference: ReferenceSolution) -> ParsingHooks:
        from handcalc.topics.chi_square.work_parsing import CountsParsingHooks

        return CountsParsingHooks(reference)


class IndependenceTopic(DeclaredTopic):
    @staticmethod
    def _select_details(problem: Problem) -> CountsDetails | None:
        if problem.data is None:
            return None
        rows = split_rows(_get_counts(problem), problem)
        for noun, lines in ("Row", rows), ("Column", list(zip(*rows, strict=True))):
            for number, line in enumerate(lines, 1):
                if not any(line):
                    raise InputError(
                        f"{noun} {number} has only zeros, so none are expected: leave it out.", "x"
                    )
        has_small_differences = False
        if len(rows) == len(rows[0]) == 2:
            (a, b), (c, d) = rows
            has_small_differences = 2 * abs(a * d - b * c) < a + b + c + d
        elif "yates" in problem.explicit_options - problem.stored_options:
            message = f"--yates applies to a 2 × 2 table, but this one is {len(rows)} × {len(rows[0])}"
            raise InputError(f"{message}: leave it out.", "yates")
        return CountsDetails(
            row_count=len(rows),
            column_count=len(rows[0]),
            has_small_differences=has_small_differences,
        )

    def extend_sheet(self, builder: SheetBuilder) -> None:
        details = builder.variant.details
        statistic.declare_counts(builder, "cell")
        builder.messages["solution.answer.cell"] = get_counts_text("cell-answer")
        builder.summary_names += ["r", "c", "chi2"]
        if not isinstance(details, CountsDetails):
            statistic.add_statistic(builder)
            return
        builder.constants |= {"r": Fraction(details.row_count), "c": Fraction(details.column_count)}
        self._add_expected_counts(builder, details)
        why_key, is_two_by_two = "table", details.row_count == details.column_count == 2
        if is_two_by_two and "yates" in builder.variant.explicit_options:
            why_key, term = "yates", statistic.YATES_TERM
            if details.has_small_differences:
                why_key, term = "yates-limited", "(abs(difference) - abs(difference))^2/expected"
            statistic.add_statistic(
                builder, term, [ErrorVariant("yates-left-out", statistic.PLAIN_TERM)], ["yates"]
            )
        else:
            conventions = [ErrorVariant("yates", statistic.YATES_TERM, is_convention=True)]
            statistic.add_statistic(builder, other_terms=conventions if is_two_by_two else ())
        builder.messages["steps.statistic.why"] = get_counts_text(f"why.{why_key}")

    @staticmethod
    def _add_expected_counts(builder: SheetBuilder, details: CountsDetails) -> None:
        total_names = []
        for noun, count in ("row", details.row_count), ("column", details.column_count):
            for number in range(1, count + 1):
                name, symbol = f"{noun}{number}", f"{noun[0].upper()}_{number}"
                description = get_counts_text(f"quantities.{noun}").replace("{number}", str(number))
                aliases = [f"{noun} total {number}", f"{noun} {number} total", f"total of {noun} {number}"]
                builder.add_quantity(name, symbol, description, aliases, domain="count", role="intermediate")
                source = f"{noun}_total(x, c, {number})"
                builder.add_rule(name, source, statistic.TOTALS_SECTION, is_unrounded=True)
                total_names.append(name)
        statistic.add_sample_size(builder)
        statistic.declare_expected_counts(builder)
        errors = [ErrorVariant("cells-taken-as-equal", "fill(n/(r*c), x)")]
        source = f"margin_products(c, {', '.join(total_names)})/n"
        builder.add_rule("expected", source, statistic.EXPECTED_SECTION, errors)

    def build_model(self, problem: Problem) -> DeclaredModel:
        model = build_model(self, problem, self._select_details(problem))
        return replace(model, row_labels=list_cell_labels(problem))

    def create_context(self, result: Result, template_directory: Path | None = None) -> IndependenceContext:
        return IndependenceContext(result, template_directory)

    def create_parsing_hooks(self, reference: ReferenceSolution) -> ParsingHooks:
        from handcalc.topics.chi_square.work_parsing import TableParsingHooks

        return TableParsingHooks(reference)
