"""From the names that people write, such as x̄, Σx² or residual[3], to the names of quantities."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property

from handcalc.errors import InputError, format_list
from handcalc.options.common import ProblemOptions
from handcalc.options.declaration import format_flag, get_declared_options

ASCII_SPELLINGS = {
    "∑": "sum",
    "−": "-",
    "\u0304": "bar",
    "\u0305": "bar",
    "\u0302": "hat",
    "\u0303": "tilde",
    "α": "alpha",
    "β": "beta",
    "λ": "lambda",
    "μ": "mu",
    "ρ": "rho",
    "σ": "sigma",
    "χ": "chi",
}
INDEXED_NAME = re.compile(r"(.*?)\s*\[\s*(\d{1,7})\s*\]\s*", re.DOTALL)
MAX_EXAMPLE_NAMES = 3


def normalize_name(label: str) -> str:
    """Drop case, spaces and brackets, and spell out accents and Greek: Σx² becomes sumx2."""
    letters = unicodedata.normalize("NFKD", label.replace("\u00af", "bar")).replace("Σ", "∑").lower()
    spelled = "".join(ASCII_SPELLINGS.get(letter, letter) for letter in letters)
    spelled = re.sub(
        r"(?<=[xy])-(?=bar|hat)|(?<=[a-z])-(?![xy](?:bar|hat))(?=[a-z]{3}(?<!bar)(?<!hat))", "", spelled
    )
    spelled = re.sub(r"(?<=[xy])bar(\d+)$", lambda m: m[0] if "-" in spelled else f"{m[1]}bar", spelled)
    return re.sub(r"[\s_^(){},.*·×∗\\]|(?<=beta)hat|(?<=alpha)hat", "", spelled)


def split_index(label: str) -> tuple[str, int | None]:
    """Return ("residual", 3) for residual[3]."""
    match = INDEXED_NAME.fullmatch(label)
    return (match[1], int(match[2])) if match else (label, None)


def list_index_suffixes(count: int) -> list[str]:
    """Return the suffixes of `count` instances of a quantity: "", "[2]", "[3]"…"""
    return [f"[{number}]" if number > 1 else "" for number in range(1, count + 1)]


def validate_row_number(name: str, row_number: int, row_count: int, option: str) -> None:
    if not 1 <= row_number <= row_count:
        raise InputError(f"There is no {name}[{row_number}]: the rows run from 1 to {row_count:,}.", option)


class NameIndex:
    def __init__(
        self, aliases_by_name: Mapping[str, Sequence[str]], exact_spellings: Mapping[str, str] | None = None
    ) -> None:
        self.aliases_by_name, self.exact_spellings = aliases_by_name, exact_spellings or {}

    @cached_property
    def names_by_spelling(self) -> dict[str, list[str]]:
        """For each normalized spelling, the names that it may mean; a name's own spelling comes first."""
        index: dict[str, list[str]] = {}
        for name in self.aliases_by_name:
            index.setdefault(normalize_name(name), []).append(name)
        for name, aliases in self.aliases_by_name.items():
            for alias in aliases:
                index.setdefault(alias, []).append(name)
        return index

    def find_matches(self, label: str) -> list[str]:
        """Return the names that `label` may mean, likeliest first."""
        if label in self.aliases_by_name:
            return [label]
        if (name := self.exact_spellings.get(label.strip())) in self.aliases_by_name:
            return [str(name)]
        return self.names_by_spelling.get(normalize_name(label), [])

    def resolve_name(self, label: str) -> str | None:
        """Return the likeliest name for `label`, which may have an instance number."""
        if label in self.aliases_by_name:
            return label
        base_label, number = split_index(label.strip())
        suffix = "" if number in (None, 1) else f"[{number}]"
        names = (name + suffix for name in self.find_matches(base_label))
        return next((name for name in names if name in self.aliases_by_name), None)

    def suggest_names(self, label: str, preferred_aliases: Collection[str] = ()) -> list[str]:
        """Return the names nearest to `label`, each as an alias if that is one of `preferred_aliases`."""
        spellings = get_close_matches(
            normalize_name(split_index(label)[0]), self.names_by_spelling, cutoff=0.5
        )
        names = (s if s in preferred_aliases else self.names_by_spelling[s][0] for s in spellings)
        return list(dict.fromkeys(names))

    def build_unknown_name_error(self, label: str, option: str, advice: str = "") -> InputError:
        if not advice and option == "given" and label in get_declared_options(ProblemOptions):
            advice = f"It is an option: write {format_flag(label)} or, in a file, put it outside given."
        if not advice and (suggestions := self.suggest_names(label)):
            advice = f"Did you mean {format_list(suggestions, 'or')}?"
        examples = format_list(list(self.aliases_by_name)[:MAX_EXAMPLE_NAMES], "or")
        advice = advice or f"Names look like {examples}."
        return InputError(f"'{label[:60]}' is not a quantity of this problem. {advice}", option)
