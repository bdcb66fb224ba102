"""Reads the tables of a paper file. docs/papers.md describes the format."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from handcalc.errors import InputError, PaperError
from handcalc.inputs.limits import quote_text
from handcalc.inputs.problem_files import ProblemSpec, normalize_keys, parse_problem_spec
from handcalc.options.common import ProblemOptions
from handcalc.options.declaration import get_declared_options, split_options, to_list, validate_options
from handcalc.options.papers import PaperKeys, PartKeys, QuestionKeys

MAX_QUESTIONS, MAX_PARTS, MAX_TEXT_LENGTH = 50, len(ascii_lowercase), 10_000
DATA_KEYS = ("data", "left_out")
# A part shares these with the other parts of its question, or with the whole paper.
QUESTION_LEVEL_KEYS = frozenset(
    {*DATA_KEYS, "x", "y", "probability", "by", "freq", "sheet", "expected", "story", "title", "fixed"}
)
PAPER_LEVEL_KEYS = frozenset({"paper", "decimal_comma", "instructions"})


@dataclass(frozen=True)
class PartSpec:
    letter: str  # empty for the only part of a question without part tables
    keys: PartKeys
    options: Mapping[str, Any]  # the problem options that it adds


@dataclass(frozen=True)
class QuestionSpec:
    number: int
    title: str
    story: str
    fixed: bool | tuple[str, ...]  # what versions keep: every number, or the named ones
    problem: ProblemSpec  # its own options and data
    parts: tuple[PartSpec, ...]


@dataclass(frozen=True)
class PaperSpec:
    title: str
    instructions: str
    shared: ProblemSpec  # the options and data above the questions
    questions: tuple[QuestionSpec, ...]


@contextmanager
def locate_errors(question: int | None = None, letter: str = "", key: str | None = None) -> Iterator[None]:
    """Raise an InputError of the block as a PaperError that names the question, the part and the key."""
    try:
        yield
    except PaperError:
        raise
    except InputError as error:
        names = get_declared_options(ProblemOptions).keys() | get_declared_options(PartKeys).keys()

        def format_key(flag: re.Match[str]) -> str:
            name = flag[1].replace("-", "_")
            return name if name in names else flag[0]

        reason = re.sub(r"--([a-z][a-z-]*)", format_key, str(error))
        raise PaperError(reason, key or error.option, question, letter) from None


def parse_paper(document: Mapping[str, Any], directory: Path | None) -> PaperSpec:
    """`document` is the parsed TOML, and `directory` is where the files that it names are found."""
    with locate_errors():
        table = normalize_keys(document)
        tables = pop_tables(table, "question", "[[question]]", MAX_QUESTIONS)
        _reject_keys(table, {"find", *get_declared_options(PartKeys)} - {"space"}, "a part")
        keys = _pop_keys(table, PaperKeys)
        shared = _parse_options(table, directory)
    inherited_keys: dict[str, Any] = {
        name: keys[name] for name in ("story", "space", "fixed") if name in keys
    }
    questions = tuple(
        _parse_question(number, question_table, inherited_keys, directory)
        for number, question_table in enumerate(tables, 1)
    )
    return PaperSpec(keys.get("title", ""), keys.get("instructions", ""), shared, questions)


def _parse_question(
    number: int, source: Mapping[str, Any], inherited_keys: Mapping[str, Any], directory: Path | None
) -> QuestionSpec:
    with locate_errors(number):
        table = normalize_keys(source)
        _reject_keys(table, PAPER_LEVEL_KEYS, "the top of the file, above the first [[question]]")
        keys = {**inherited_keys, **_pop_keys(table, QuestionKeys)}
        part_defaults = {"space": keys["space"]} if "space" in keys else {}
        part_keys = {"find", *get_declared_options(PartKeys)}
        stated_marks = None
        if "part" in table:
            part_tables = dict(
                zip(ascii_lowercase, pop_tables(table, "part", "[[question.part]]", MAX_PARTS), strict=False)
            )
            _reject_keys(table, part_keys - {"marks"}, "a [[question.part]]")
            stated_marks = _pop_keys(table, PartKeys).get("marks")
        else:
            part_tables = {"": {name: table.pop(name) for name in part_keys & table.keys()}}
        problem, fixed = _parse_options(table, directory), _parse_fixed(keys.get("fixed", False))
    parts = tuple(
        _parse_part(number, letter, {**part_defaults, **part_table}, directory)
        for letter, part_table in part_tables.items()
    )
    if stated_marks is not None and [part.keys.get("marks") for part in parts].count(None):
        raise PaperError("Give each part its own marks; the question's are their sum.", "marks", number)
    if stated_marks is not None and (total := sum(part.keys["marks"] for part in parts)) != stated_marks:
        raise PaperError(f"It is {stated_marks}, but the parts' marks add up to {total}.", "marks", number)
    return QuestionSpec(number, keys.get("title", ""), keys.get("story", ""), fixed, problem, parts)


def _parse_part(number: int, letter: str, source: Mapping[str, Any], directory: Path | None) -> PartSpec:
    with locate_errors(number, letter):
        table = normalize_keys(source)
        _reject_keys(table, PAPER_LEVEL_KEYS, "the top of the file, above the first [[question]]")
        _reject_keys(table, QUESTION_LEVEL_KEYS, "the question, above its first [[question.part]]")
        keys: Any = _pop_keys(table, PartKeys)
        return PartSpec(letter, keys, _parse_options(table, directory).options)


def pop_tables(table: dict[str, Any], key: str, header: str, max_count: int) -> list[dict[str, Any]]:
    tables = table.pop(key)
    if not (isinstance(tables, list) and tables and all(isinstance(item, dict) for item in tables)):
        raise InputError(f"Each {key} starts with the line {header}, in double brackets.", key)
    if len(tables) > max_count:
        raise InputError(f"There are {len(tables):,} {key}s, and the limit is {max_count}.", key)
    return tables


def _reject_keys(table: Mapping[str, Any], keys: frozenset[str] | set[str], location: str) -> None:
    for key in sorted(keys & table.keys()):
        raise InputError(f"It belongs in {location}: move it there.", key)


def _pop_keys(table: dict[str, Any], declaration: type) -> dict[str, Any]:
    """Remove from `table` the keys that `declaration` has, and return them validated."""
    keys = split_options(declaration, table)[0]
    for name, value in list(keys.items()):
        del table[name]
        if name == "space" and isinstance(value, bool):
            keys[name] = None if value else 0
        elif get_declared_options(declaration)[name].kind == "text":
            if not isinstance(value, str | int) or isinstance(value, bool):
                raise InputError('It takes one text in "quotes".', name)
            if len(str(value)) > MAX_TEXT_LENGTH:
                raise InputError(f"It is longer than the limit of {MAX_TEXT_LENGTH:,} characters.", name)
    return {name: value for name, value in validate_options(declaration, keys).items() if value != ""}


def _parse_options(table: dict[str, Any], directory: Path | None) -> ProblemSpec:
    from difflib import get_close_matches

    declarations = (ProblemOptions, PaperKeys, PartKeys)
    names = [*DATA_KEYS, "part", *(name for item in declarations for name in get_declared_options(item))]
    for name in table:
        if name not in get_declared_options(ProblemOptions) and name not in DATA_KEYS:
            matches = get_close_matches(name, [other for other in names if other != name], n=1)
            advice = f" Did you mean {matches[0]}?" if matches else ""
            if name in ("part", "parts"):
                advice = " Start each part with the line [[question.part]]."
            raise InputError(f"There is no such key here.{advice}", name[:60])
    return parse_problem_spec(table, directory)


def _parse_fixed(value: object) -> bool | tuple[str, ...]:
    if isinstance(value, bool):
        return value
    if not all(isinstance(name, str) for name in to_list(value)):
        raise InputError(f"It is true, false or a list of names, not {quote_text(value)}.", "fixed")
    return tuple(to_list(value))
