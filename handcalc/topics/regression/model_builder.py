"""Builds the RegressionModel of a problem: its known values, labels and notation."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from handcalc.core.model import VariableLabel
from handcalc.core.name_resolution import list_index_suffixes
from handcalc.engine.columns import Column
from handcalc.engine.evaluation import Value, evaluate_formula
from handcalc.engine.formula import parse_formula
from handcalc.engine.real import Real
from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_INPUT_COLUMNS
from handcalc.inputs.model import ParsedNumber, Problem
from handcalc.options.declaration import to_list
from handcalc.topics.linear_unknown import UnknownEquation
from handcalc.topics.option_errors import (
    reject_conflicting_given,
)
from handcalc.topics.regression.formula_sheet import build_rule_table, is_scalar_name
from handcalc.topics.regression.given_tests import interpret_given_tests
from handcalc.topics.regression.input_equations import (
    CODED_LETTERS,
    resolve_codes,
    resolve_given_lines,
    validate_code_direction,
)
from handcalc.topics.regression.logged_lines import apply_logarithms
from handcalc.topics.regression.model import RegressionModel
from handcalc.topics.regression.name_resolution import (
    build_aliases,
    build_unknown_name_error,
    get_coefficient_letters,
)
from handcalc.topics.regression.notation import create_notation
from handcalc.topics.regression.option_validation import validate_option_combination
from handcalc.topics.regression.quantities import PROPORTION_NAMES
from handcalc.topics.regression.rules.corrections import CORRECTABLE_NAMES, get_uncorrected_name
from handcalc.topics.regression.rules.frequencies import FREQUENCY_NAME
from handcalc.topics.regression.symbols import get_symbol_letter
from handcalc.topics.regression.unknown_value import solve_unknown_value
from handcalc.topics.regression.variable_letters import (
    LetterIndex,
    apply_default_notation,
    resolve_letters,
    split_heading,
)
from handcalc.topics.regression.variant import RegressionVariant
from handcalc.topics.regression.variant_builder import build_variant


def build_model(problem: Problem) -> RegressionModel:
    if "unknown" not in problem.options:
        return _build_complete_model(problem)
    return _build_complete_model(*solve_unknown_value(problem, _build_complete_model))


def _build_complete_model(problem: Problem, unknown: UnknownEquation | None = None) -> RegressionModel:
    data = problem.data
    if data is None and not problem.givens and not problem.parsed_options["line"]:
        raise InputError("State a problem: a data file, typed --x and --y, --given figures, or a --line.")
    prefix = "" if data is None else "given_"
    lines = (
        resolve_given_lines(problem.parsed_options["line"], prefix)
        if problem.parsed_options["line"]
        else None
    )
    variant = build_variant(problem, lines)
    if lines:
        variant = apply_logarithms(problem, variant, lines)
    validate_option_combination(problem, variant)

    problem = apply_default_notation(problem, variant)
    options = problem.options
    variables = (*variant.predictor_names, "y")
    columns = dict(zip(variables, (*data.inputs["x"], *data.inputs["y"]), strict=True)) if data else {}
    typed_letters, uncoded_variables = resolve_letters(problem, variant, lines)
    is_predicting = bool(problem.parsed_options["predict"] or problem.parsed_options["predict_x"])
    if is_predicting and (lines or data is None) and "code" not in problem.stored_options:
        validate_code_direction(problem.parsed_options["code"], typed_letters[0], typed_letters[-1])
    letters = _choose_symbols(typed_letters, variables)
    original_by_variable, codes = resolve_codes(
        problem.parsed_options["code"], typed_letters[0], typed_letters[-1]
    )
    points = (
        problem.parsed_options["predict"]
        if variant.predictor_count > 1
        else [(x,) for point in problem.parsed_options["predict"] for x in point]
    )
    negative_scale_count = sum(codes[f"scale_{variable}"] < 0 for variable in original_by_variable)
    variant = replace(
        variant,
        coded_variables=tuple(sorted(original_by_variable)),
        has_reversing_code=negative_scale_count == 1,
        prediction_count=len(points),
        unknown=unknown,
    )

    givens = {} if unknown else _resolve_givens(problem, variant, letters)
    scalars = {
        "k": Fraction(variant.slope_count),
        "null_slope": problem.parsed_options["null_slope"],
        **codes,
    }
    scalars |= {name: parsed_number.value for name, parsed_number in givens.items()}
    for name, value in lines.known.items() if lines else ():
        if scalars.setdefault(name, value) != value:
            raise InputError(f"--given {name} contradicts --line. Leave one of them out.", "given")
    for suffix, point in zip(list_index_suffixes(len(points)), points, strict=True):
        scalars |= {f"at_{x}{suffix}": value for x, value in zip(variant.predictor_names, point, strict=True)}
    for suffix, value in zip(
        list_index_suffixes(len(problem.parsed_options["predict_x"])),
        problem.parsed_options["predict_x"],
        strict=True,
    ):
        scalars[f"at_y{suffix}"] = value
    for suffix, point in zip(
        list_index_suffixes(variant.point_count), problem.parsed_options["point"], strict=True
    ):
        scalars |= {
            f"point_{variable}{suffix}": value for variable, value in zip(variables, point, strict=True)
        }
    known: dict[str, Value] = {name: Real.from_number(value) for name, value in scalars.items()}

    if data is None:
        names = (to_list(options.get("x_name")), options.get("y_name", ""))
        labels = _build_labels_from_options(
            variables, *names, to_list(options.get("x_unit")), options.get("y_unit", "")
        )
    else:
        labels = {}
        for variable, column in columns.items():
            known[variable] = Column(column.numerators, column.denominator)
            if variable in uncoded_variables:
                known[variable] = evaluate_formula(
                    parse_formula(f"({variable} - shift_{variable})/scale_{variable}"), known
                )
            labels[variable] = VariableLabel(
                "" if column.name.lower() == variable else column.name, column.unit
            )
        for frequencies in data.inputs.get(FREQUENCY_NAME, ()):
            known[FREQUENCY_NAME] = Column(frequencies.numerators, frequencies.denominator)
    original_words = [
        original_by_variable.get(variable, word)
        for variable, word in zip(variables, typed_letters, strict=True)
    ]
    for index, (variable, word) in enumerate(zip(variables, original_words, strict=True)):
        heading_name, heading_letter = split_heading(labels[variable].name)
        if heading_letter == word or (heading_letter and heading_name and not variant.coded_variables):
            labels[variable] = replace(labels[variable], name=heading_name)
        if lines and not labels[variable].name and not get_symbol_letter(lines.letters[index], ""):
            word = original_by_variable.get(variable, lines.letters[index])
        if not labels[variable].name and not get_symbol_letter(word, ""):
            labels[variable] = replace(labels[variable], name=word)
    default_letters = [
        letter
        if variable not in original_by_variable
        else variable
        if letter != variable
        else CODED_LETTERS[variable]
        for variable, letter in zip(variables, letters, strict=True)
    ]

    method = options["method"] if "method" in problem.explicit_options else variant.methods[0]
    notation = create_notation(
        variant, options["notation"], letters, _choose_symbols(original_words, default_letters)
    )
    for letter in sorted(
        {*letters, *notation.original_letters}.intersection(get_coefficient_letters(notation.preset))
    )[:1]:
        message = f"{letter} is a variable here, and a coefficient in --notation {notation.preset}."
        raise InputError(f"{message} Choose another notation, or another letter.", "notation")
    return interpret_given_tests(RegressionModel(problem, notation, known, givens, labels, lines, method))


def _choose_symbols(words: Iterable[str], defaults: Iterable[str]) -> tuple[str, ...]:
    defaults = tuple(defaults)
    symbols = tuple(get_symbol_letter(word, default) for word, default in zip(words, defaults, strict=True))
    return symbols if len(set(symbols)) == len(symbols) else defaults


def _build_labels_from_options(
    variables: tuple[str, ...], x_names: list[str], y_name: str, x_units: list[str], y_unit: str
) -> dict[str, VariableLabel]:
    for option, values in ("x_name", x_names), ("x_unit", x_units):
        if len(values) >= len(variables):
            message = f"--{option.replace('_', '-')} is given more times than there are predictors."
            raise InputError(message, option)
    padding = [""] * len(variables)
    labels = {
        variable: VariableLabel(*label)
        for variable, *label in zip(variables, x_names + padding, x_units + padding, strict=False)
    }
    return labels | {"y": VariableLabel(y_name, y_unit)}


def _resolve_givens(
    problem: Problem, variant: RegressionVariant, letters: tuple[str, ...]
) -> dict[str, ParsedNumber]:
    names = [
        name for name in (*build_rule_table(variant), "k") if problem.givens and is_scalar_name(name, variant)
    ]
    name_index = LetterIndex(build_aliases(names, problem.options["notation"]), letters)
    givens: dict[str, ParsedNumber] = {}
    for label, parsed_number in problem.givens.items():
        name = name_index.resolve_name(label)
        if name is None:
            raise build_unknown_name_error(label, names, problem.options["notation"], "given")
        name = name.removeprefix("old_")
        if variant.has_corrections and name not in CORRECTABLE_NAMES:
            message = f"--given {name} cannot be corrected for --add-point or --remove-point."
            raise InputError(f"{message} Give n with the sums, or with the means, spreads and r.", "given")
        if (
            name == "n"
            and variant.removed_points
            and parsed_number.value + len(variant.added_points) <= len(variant.removed_points)
        ):
            raise InputError(
                f"--remove-point leaves none of the n = {parsed_number.value} pairs.", "remove_point"
            )
        if name in PROPORTION_NAMES:
            parsed_number = parsed_number.convert_percent()
        first_number = givens.setdefault(get_uncorrected_name(name, variant), parsed_number)
        reject_conflicting_given(name, first_number, parsed_number)
        if name in ("n", "df") and (parsed_number.value < 1 or parsed_number.value.denominator > 1):
            raise InputError(f"{name} is a count, so it must be a whole number from 1 up.", "given")
        if name == "k" and parsed_number.value != variant.slope_count:
            message = f"k, the number of predictors, must be a whole number from 1 to {MAX_INPUT_COLUMNS}"
            raise InputError(f"{message} that agrees with the rest of the problem.", "given")
    return givens
