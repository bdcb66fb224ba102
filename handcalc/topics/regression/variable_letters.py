"""The user's own letters for the variables: where they come from, and how labels in them are read."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace

from handcalc.core.name_resolution import NameIndex, normalize_name
from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.inputs.model import Problem
from handcalc.options.declaration import format_flag, to_list
from handcalc.topics.regression.input_equations import GivenLines, get_variable_weights, resolve_coded_letter
from handcalc.topics.regression.name_resolution import get_coefficient_letters
from handcalc.topics.regression.symbols import get_symbol_letter
from handcalc.topics.regression.variant import RegressionVariant

LETTERED_HEADING = re.compile(r"(?:(.+), *)?([^\W\d_])")  # w, or Weight, w
# A word of a label: an optional prefix, the variables' letters and an optional suffix, as in Spt or wbar.
LABEL_WORD = (
    r"(?<![A-Za-z])(?!(?:sd|se|ln|of|on|at|in)[ _(])"
    r"(?P<prefix>(?i:sum|mean|var|cov|log|ln|[sbdzr]|sd|ss|sp)?)"
    r"(?P<letters>(?:[{letters}](?:_?i)?){{1,4}})(?P<suffix>(?i:bar|hat|mean)?)(?![A-Za-z])"
)


def split_heading(name: str) -> tuple[str, str]:
    """Return ("Weight", "w") for "Weight, w", ("", "w") for "w", and otherwise `name` with no letter."""
    match = LETTERED_HEADING.fullmatch(name.strip())
    return (match[1] or "", match[2]) if match else (name, "")


def apply_default_notation(problem: Problem, variant: RegressionVariant) -> Problem:
    """Return `problem` with --notation a-bx if it sets a letter but no notation, as in p̂ = a + bt."""
    letters = set(_get_explicit_letters(problem).values())
    if not letters and {"a", "b"} & set(re.split(r"[\s,]+", ",".join(to_list(problem.options.get("find"))))):
        letters = set(_get_heading_letters(problem, variant, {}).values())
    if (
        not letters
        or letters & {"a", "b"}
        or "notation" in problem.explicit_options
        or variant.slope_count > 1
    ):
        return problem
    return replace(problem, options={**problem.options, "notation": "a-bx"})


def resolve_letters(
    problem: Problem, variant: RegressionVariant, lines: GivenLines | None
) -> tuple[tuple[str, ...], list[str]]:
    """Return the letter or word of each fitted variable, and the data columns that have yet to be coded."""
    variables, data = (*variant.predictor_names, "y"), problem.data
    explicit_letters = _get_explicit_letters(problem)
    if "x" in explicit_letters and variant.predictor_count > 1:
        raise InputError(f"--x-letter needs one predictor, not {variant.predictor_count}.", "x_letter")
    own_letters = _get_heading_letters(problem, variant, explicit_letters) | explicit_letters
    code_letters = {
        letter for code in problem.parsed_options["code"] for letter in get_variable_weights(code)
    }
    columns = dict(zip(variables, (*data.inputs["x"], *data.inputs["y"]), strict=True)) if data else {}
    letters, uncoded_variables = [], []
    for index, variable in enumerate(variables):
        letter, is_original = variable, False
        if column := columns.get(variable):
            if own_letters.get(variable) in code_letters:
                column = replace(column, name=own_letters[variable])
            letter, is_original = resolve_coded_letter(problem.parsed_options["code"], variable, column)
        if lines:
            # A given line is in coded units, so data are coded only into the line's own letters.
            is_original &= letter == lines.letters[index]
            letter = lines.letters[index]
            if variable in explicit_letters and letter not in code_letters:
                letter = _rename_line_letter(letter, variable, explicit_letters[variable])
        elif letter == variable and letter not in code_letters:
            letter = own_letters.get(variable, variable)
        letters.append(letter)
        if is_original:
            uncoded_variables.append(variable)
    if explicit_letters and len(set(letters)) < len(letters):
        message = f"Both variables have the letter {letters[-1]}."
        raise InputError(f"{message} Set --x-letter and --y-letter to different letters.", "y_letter")
    return tuple(letters), uncoded_variables


def _get_explicit_letters(problem: Problem) -> dict[str, str]:
    options = dict(problem.options)
    letters = {
        variable: str(options[f"{variable}_letter"]) for variable in "xy" if f"{variable}_letter" in options
    }
    for variable, letter in letters.items():
        if len(letter) != 1 or not letter.isalpha():
            option = f"{variable}_letter"
            raise InputError(
                f"{format_flag(option)} takes one letter, not {quote_text(letter)}. "
                f"For a word, use --{variable}-name.",
                option,
            )
    return letters


def _get_heading_letters(
    problem: Problem, variant: RegressionVariant, explicit_letters: Mapping[str, str]
) -> dict[str, str]:
    """Return the letters that the variables' names hold, unless a letter would have two meanings."""
    if variant.predictor_count > 1:
        return {}
    if problem.data:
        names = [problem.data.inputs["x"][0].name, problem.data.inputs["y"][0].name]
    else:
        names = [str(next(iter(to_list(problem.options.get(key))), "")) for key in ("x_name", "y_name")]
    letters = {
        variable: letter
        for variable, name in zip("xy", names, strict=True)
        if (letter := split_heading(name)[1]).lower() not in ("", variable)
    }
    effective_letters = set(({"x": "x", "y": "y"} | letters | dict(explicit_letters)).values())
    is_coefficient = not effective_letters.isdisjoint(get_coefficient_letters(problem.options["notation"]))
    return {} if len(effective_letters) < 2 or is_coefficient else letters


def _rename_line_letter(line_letter: str, variable: str, letter: str) -> str:
    if line_letter not in (variable, letter) and get_symbol_letter(line_letter, ""):
        option = f"{variable}_letter"
        message = f"{format_flag(option)} is {letter}, but --line uses {line_letter} for that variable."
        raise InputError(f"{message} Use the same letter in both.", option)
    return letter


class LetterIndex(NameIndex):
    """A name index that also reads labels in the user's letters, such as Spt for Sxy."""

    def __init__(self, aliases_by_name: Mapping[str, Sequence[str]], letters: Sequence[str]) -> None:
        super().__init__(aliases_by_name)
        pairs = zip(letters, "xy", strict=True) if len(letters) == 2 else [(letters[-1], "y")]
        self.variable_by_letter = {letter: variable for letter, variable in pairs if len(letter) == 1}

    def find_matches(self, label: str) -> list[str]:
        find_plain_matches = super().find_matches
        return [name for reading in self.list_readings(label) for name in find_plain_matches(reading)]

    def list_readings(self, label: str) -> list[str]:
        """Return `label` in x and y, as it stands, or both, the likeliest first."""
        if all(letter == variable for letter, variable in self.variable_by_letter.items()):
            return [label]
        translated = self._translate_label(label, self.variable_by_letter)
        if translated == label:
            lower_case = {letter.swapcase(): variable for letter, variable in self.variable_by_letter.items()}
            if super().find_matches(label):
                return [label]
            return list(dict.fromkeys([label, self._translate_label(label, lower_case)]))
        if normalize_name(translated) in ("x", "y", "x2", "y2"):
            # Alone, s may head the data or be the residual standard deviation.
            is_documented = normalize_name(label) in self.aliases_by_name
            return [label, translated] if is_documented else [translated, label]
        if label in self.aliases_by_name:
            return [label]
        return [translated] if super().find_matches(translated) else [translated, label]

    @staticmethod
    def _translate_label(label: str, variable_by_letter: Mapping[str, str]) -> str:
        def translate_word(match: re.Match[str]) -> str:
            variables = [variable_by_letter[c] for c in match["letters"] if c in variable_by_letter]
            is_ordered = match["prefix"] == "b" or match.string[: match.start()].endswith(("b_", "a_"))
            return match["prefix"] + "".join(variables if is_ordered else sorted(variables)) + match["suffix"]

        decomposed = unicodedata.normalize("NFD", label)
        translated = re.sub(
            LABEL_WORD.format(letters="".join(variable_by_letter)), translate_word, decomposed
        )
        return label if translated == decomposed else unicodedata.normalize("NFC", translated)
