"""Reading problem files and packs. docs/problem-files.md describes the format."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_NESTING, MAX_PROBLEMS, MAX_ROWS, quote_text, validate_row_count
from handcalc.inputs.model import ExcludedRow, Upload
from handcalc.inputs.numbers import StoredNumberText, to_cell_text
from handcalc.inputs.sources import Source, TextFile, clean_pasted_toml, get_source_path, is_file, open_file
from handcalc.options.common import ProblemOptions
from handcalc.options.declaration import get_declared_options

FORMAT_VERSION = 1
QUANTITY_OPTION_NAMES = {"alpha", "percentile"}  # each also names a quantity that can be given


@dataclass(frozen=True)
class ProblemSpec:
    """One problem as a file states it, before flags override it and its data are read."""

    options: Mapping[str, object]
    data: Source | TextFile | None
    excluded_rows: tuple[ExcludedRow, ...] = ()
    student: str = ""
    work: Mapping[str, str] = field(default_factory=dict)


class PaperSourceError(InputError):
    """The source is a paper. A caller that takes papers goes on with `document`, without reading it again."""

    def __init__(self, document: dict[str, Any], directory: Path | None) -> None:
        super().__init__("This file is a paper of questions, not one problem: open it as a paper.")
        self.document, self.directory = document, directory


@dataclass(frozen=True)
class ProblemFile:
    specs: tuple[ProblemSpec, ...]
    is_pack: bool = False
    seed: int | None = None

    def select_spec(self, pick: int | None) -> ProblemSpec:
        count = len(self.specs)
        if not self.is_pack and pick is not None:
            raise InputError(
                "--pick chooses from a pack, but this file is one problem: leave it out.", "pick"
            )
        if self.is_pack and (pick is None or pick > count):
            raise InputError(
                f"This file is a pack: choose a problem with --pick, from 1 to {count:,}.", "pick"
            )
        return self.specs[(pick or 1) - 1]


def open_source(source: Source) -> ProblemFile | Source | TextFile:
    """The problem file or pack that a source holds, or else its data, so that nothing is read twice."""
    if not is_file(source):
        return source
    file = open_file(source)
    if isinstance(file, Upload) or not _is_toml(file.name, file.text):
        return file
    if is_formula_sheet_text(file.text):
        raise InputError(f"{file.description} is a formula sheet, not a problem: give it as --topic.")
    path = get_source_path(source)
    directory = path.parent if path else Path() if source == "-" else None
    return _build_problem_file(_parse_toml(file.text, file.description), directory)


def is_formula_sheet_path(topic: str) -> bool:
    """Return whether a `topic` option names a file. Text of several lines is the sheet itself."""
    return "\n" not in topic.strip() and topic.strip().lower().endswith(".toml")


def is_formula_sheet_text(text: str) -> bool:
    return bool(re.search(r"^[ \t]*\[ *quantity *[.\]]", text, re.MULTILINE)) and not re.search(
        r"^[ \t]*topic *=", text, re.MULTILINE
    )


def _is_toml(name: str, text: str) -> bool:
    """By its ending or, for pasted and piped text, by a line that only a problem file would have."""
    suffix = Path(name).suffix.lower()
    if suffix in (".toml", ".csv", ".tsv"):
        return suffix == ".toml"
    keys = "|".join(key.replace("_", "[-_]") for key in (*get_declared_options(ProblemOptions), "data"))
    signature_pattern = (
        rf"\[(?:data|given|\[(?:problem|question)\])\]|format *= *\d|(?:{keys}) *= *(?:[\"'\[{{]|true|false)"
    )
    return bool(re.search(rf"^ *(?:{signature_pattern})", text[:20_000], re.MULTILINE))


def _parse_toml(text: str, subject: str) -> dict[str, Any]:
    import tomllib

    # TOML is slow to parse, so what is plainly past a limit is refused first.
    _validate_problem_count(text.count("\n[[problem]]"))
    if text.count(",") > MAX_ROWS:
        validate_row_count(
            max(array.count(",") for array in re.split(r"[\[\]=]", text, maxsplit=MAX_ROWS)), extra_rows=1
        )
    if re.search(rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{MAX_NESTING}}}""", text):
        raise InputError(f"{subject} has a key of more than {MAX_NESTING} parts, which no option has.")
    text = clean_pasted_toml(text)
    try:
        return tomllib.loads(text, parse_float=lambda digits: StoredNumberText(digits.replace("_", "")))
    except (ValueError, RecursionError) as error:
        cause = error if isinstance(error, tomllib.TOMLDecodeError) else "a value is too long or too deep"
        raise InputError(
            f"{subject} is not a valid problem file: {cause}. Write each line as key = value, "
            + (
                "with text that has a backslash in 'single quotes'."
                if "\\" in str(cause)
                else 'with text in straight "quotes".'
            )
        ) from None


def _validate_problem_count(count: int) -> None:
    if count > MAX_PROBLEMS:
        raise InputError(f"The pack has more than {MAX_PROBLEMS:,} problems, which is the limit: split it.")


def _build_problem_file(document: dict[str, Any], directory: Path | None) -> ProblemFile:
    if not document:
        raise InputError("The problem file is empty: give it data, given figures or a line.")
    version = document.pop("format", FORMAT_VERSION)
    if type(version) is int and version > FORMAT_VERSION:
        raise InputError(
            f"This file is in format {version}, and this handcalc reads format {FORMAT_VERSION}: upgrade it."
        )
    if type(version) is not int or version != FORMAT_VERSION:
        raise InputError(f"A problem file starts with format = {FORMAT_VERSION}, not {quote_text(version)}.")
    if "question" in document:
        raise PaperSourceError(document, directory)
    if "problem" not in document:
        return ProblemFile((parse_problem_spec(document, directory),))

    problems, seed = document.pop("problem"), document.pop("seed", None)
    if not (isinstance(problems, list) and problems and all(isinstance(entry, dict) for entry in problems)):
        raise InputError("Each problem of a pack starts with the line [[problem]], in double brackets.")
    _validate_problem_count(len(problems))
    if seed is not None and type(seed) is not int:
        raise InputError(f"The seed of a pack is a whole number, not {quote_text(seed)}.")
    for name in document:
        raise InputError(
            f"{quote_text(name)} stands outside the problems of the pack: move it under [[problem]]."
        )
    return ProblemFile(
        tuple(_parse_pack_entry(entry, directory) for entry in problems), is_pack=True, seed=seed
    )


def _parse_pack_entry(table: dict[str, Any], directory: Path | None) -> ProblemSpec:
    student, work = table.pop("student", ""), table.pop("work", {})
    if not isinstance(student, str) or not isinstance(work, dict):
        raise InputError('In a pack, student is a text in "quotes" and work is a table of name = value.')
    spec = parse_problem_spec(table, directory)
    work_texts = {name: to_cell_text(value) for name, value in work.items()}
    return ProblemSpec(spec.options, spec.data, spec.excluded_rows, student, work_texts)


def normalize_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    """Return a copy of `table` with underscores for the hyphens of its keys."""
    options = {name.replace("-", "_"): value for name, value in table.items()}
    if len(options) < len(table):
        raise InputError(
            "The problem file has one key twice, with a hyphen and with an underscore: keep one."
        )
    return options


def parse_problem_spec(table: dict[str, Any], directory: Path | None) -> ProblemSpec:
    options = normalize_keys(table)
    if "pick" in options:
        raise InputError("A problem file cannot set pick: give --pick with a pack.", "pick")
    declarations = get_declared_options(ProblemOptions)
    for name, value in options.items():
        if name in declarations and declarations[name].kind == "text" and isinstance(value, list | dict):
            raise InputError(f'In a problem file, {name} is one text in "quotes".', name)
    if is_formula_sheet_path(topic := str(options.get("topic", ""))):
        if directory is None:
            raise InputError(
                f"An uploaded problem file cannot open {quote_text(topic)}: open that formula sheet instead."
            )
        options["topic"] = str(directory / topic.strip())
    data, left_out = options.pop("data", None), options.pop("left_out", [])
    if isinstance(data, dict):
        _validate_column_keys(data)
    if not (isinstance(left_out, list) and all(isinstance(row, list) and len(row) == 2 for row in left_out)):
        raise InputError("In a problem file, left_out is a list of [place, reason] pairs.")
    return ProblemSpec(
        options, _resolve_data_source(data, directory), tuple(ExcludedRow(*map(str, row)) for row in left_out)
    )


def _validate_column_keys(table: dict[str, Any]) -> None:
    """In TOML, a key typed at the end falls into the last table. But a column can be called degree."""
    shapes = [len(value) if isinstance(value, list) else type(value) for value in table.values()]
    for name, shape in zip(table, shapes, strict=True):
        option = get_declared_options(ProblemOptions).get(name.replace("-", "_"))
        if option is None:
            continue
        # A list of another length is a group, unless the option itself takes a list.
        is_group = isinstance(shape, int) and not option.is_repeatable
        if not (name in ("x", "y") or shape == shapes[0] or is_group):
            raise _build_misplaced_option_error(name, "data")


def validate_given_keys(spec: ProblemSpec, option_names: set[str]) -> None:
    """Raise InputError if the `given` table of `spec` has one of its topic's `option_names` as a key."""
    givens = spec.options.get("given")
    for name in givens if isinstance(givens, dict) else ():
        if name.replace("-", "_") in option_names - QUANTITY_OPTION_NAMES:
            raise _build_misplaced_option_error(name, "given")


def _build_misplaced_option_error(name: str, heading: str) -> InputError:
    return InputError(f"The option {name} stands below [{heading}]: move it above that line.")


def _resolve_data_source(data: object, directory: Path | None) -> Source | TextFile | None:
    if data is None or isinstance(data, dict):
        return data
    if type(data) is not str:
        raise InputError('In a problem file, data is a [data] table of columns, or a file name in "quotes".')
    if "\n" in data:
        return TextFile(data, "The problem's data")
    if directory is None:
        raise InputError(
            f"An uploaded problem file cannot open {quote_text(data)}: put the numbers in a [data] table."
        )
    return directory / data
