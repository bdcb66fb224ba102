"""`handcalc.practice`"""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from numbers import Number
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, overload

from handcalc.api.pack_backup import SavablePack
from handcalc.api.problems import get_topic, load_pack
from handcalc.api.renderable import resolve_template_directory
from handcalc.api.worksheet import Worksheet, get_handouts
from handcalc.documents.handout import Handout
from handcalc.errors import InputError
from handcalc.generation.generator import generate_problems, list_accepted_pack_options
from handcalc.generation.hooks import PackRequest
from handcalc.generation.roster import ParsedRoster, Roster, read_roster
from handcalc.inputs.model import Pack, PackEntry, Upload
from handcalc.inputs.pack_code import compute_pack_code, hash_problem
from handcalc.inputs.problem_files import is_formula_sheet_path
from handcalc.inputs.serialization import serialize_pack
from handcalc.inputs.sources import get_source_path, validate_no_sheet_option
from handcalc.options.declaration import (
    Option,
    apply_defaults,
    get_declared_options,
    split_options,
    validate_options,
)
from handcalc.options.practice import ExerciseOptions, PackOptions, PracticeOptions, SharedSolveOptions
from handcalc.options.worksheet import HandoutOptions

if TYPE_CHECKING:
    from handcalc.api.paper_versions import PaperVersions

RANDOM_SEED_RANGE = range(100_000, 1_000_000)  # short enough to copy, and too large a range to search by hand


class Practice(Worksheet, SavablePack):
    """Generated problems, as sheets. `key` prints the answers, and `seed` reproduces the pack."""

    seed: int

    @property
    def warnings(self) -> list[str]:
        """Those about the roster. A generated problem has only the notes that its story allows."""
        return list(self._input_warnings)

    @property
    def code(self) -> str:
        return self._handouts[0].pack_code

    @property
    def pack_text(self) -> str:
        return serialize_pack(build_pack(self))

    def find_reassigned_students(self, old_path: Path) -> list[str]:
        try:
            old_pack = load_pack(old_path, {})
        except InputError:
            return []
        old_entries = old_pack.entries if old_pack else ()
        old_students = {entry.student for entry in old_entries if entry.student}
        old_assignments = {(entry.student, hash_problem(entry)) for entry in old_entries}
        return [
            entry.student
            for entry in build_pack(self).entries
            if entry.student in old_students and (entry.student, hash_problem(entry)) not in old_assignments
        ]


def build_pack(sheets: Practice) -> Pack:
    entries = (
        PackEntry(handout.context.model.problem, handout.student, handout.work)
        for handout in get_handouts(sheets)
    )
    return Pack(tuple(entries), sheets.seed)


def list_scenario_titles(topic: str | None = None, templates: str | Path | None = None) -> dict[str, str]:
    """Return the title of each story of `topic`, by the name that the `story` option takes."""
    return get_topic(topic).generation_hooks.list_story_titles(Path(templates) if templates else None)


def list_practice_options(topic: str | None = None) -> dict[str, Option]:
    """Return the options that `topic` takes. `kind` has no default if the usual exercise has no name."""
    selected_topic = get_topic(topic)
    names = {*list_accepted_pack_options(selected_topic), *get_declared_options(HandoutOptions)}
    options = {
        name: option for name, option in get_declared_options(PracticeOptions).items() if name in names
    }
    kinds, default = tuple(selected_topic.generation_hooks.exercise_kinds), options["kind"].default
    options["kind"] = replace(options["kind"], choices=kinds, default=default if default in kinds else None)
    return options


@overload
def practice(
    source: int | None = None,
    seed: int | None = None,
    *,
    count: int | None = None,
    roster: Roster | None = None,
    sheet: str | None = None,
    **options: Unpack[ExerciseOptions],
) -> Practice: ...


@overload
def practice(
    source: str | PathLike[str] | Upload,
    seed: int | None = None,
    *,
    count: int | None = None,
    roster: Roster | None = None,
    sheet: str | None = None,
    **options: Unpack[ExerciseOptions],
) -> "PaperVersions": ...


def practice(
    source: str | PathLike[str] | Upload | int | None = None,
    seed: int | None = None,
    *,
    count: int | None = None,
    roster: Roster | None = None,
    sheet: str | None = None,
    **options: Unpack[ExerciseOptions],
) -> "Practice | PaperVersions":
    """Generate a different problem for each student. The options are those of `handcalc practice`.

    `source` is a paper to make versions of, or else the count. `roster` is a file or a list of names, and
    `sheet` a sheet of that workbook. Without a `seed`, one is chosen.

        pack = practice(30, seed=7, method="sums")
        pack.save("class.pdf")
        pack.key.save("keys.pdf")
        practice("homework.toml", count=30).save("versions.pdf")
    """
    is_count = isinstance(source, Number) or (isinstance(source, str) and source.isdecimal())
    if is_count and count is not None:
        raise InputError(f"The count is given twice, as {source} and as {count}: keep one.", "count")
    explicit_options = validate_options(
        PracticeOptions, {"count": source if is_count else count, "seed": seed, **options}
    )
    explicit_options = {
        name: value for name, value in explicit_options.items() if value is not False and value != ""
    }
    if roster is None:
        validate_no_sheet_option(sheet)
    parsed_roster = ParsedRoster([]) if roster is None else read_roster(roster, sheet)
    names = parsed_roster.names
    sheet_count: int = explicit_options.get("count", len(names) or 1)
    if sheet_count < len(names):
        raise InputError(
            f"--count is {sheet_count:,}, but the roster has {len(names):,} names; leave --count out.",
            "count",
        )
    students = names + [""] * (sheet_count - len(names))
    chosen_seed: int = explicit_options.get("seed", secrets.choice(RANDOM_SEED_RANGE))
    sheets: Practice | PaperVersions
    if source is None or isinstance(source, int) or is_count:
        sheets = _create_practice(students, chosen_seed, explicit_options, parsed_roster.warnings)
    else:
        from handcalc.api.paper_versions import create_paper_versions

        sheets = create_paper_versions(
            source, students, chosen_seed, explicit_options, parsed_roster.warnings
        )
    sheets.source_paths = (*filter(None, [get_source_path(roster)]), *sheets.source_paths)
    return sheets


def _create_practice(
    students: Sequence[str], seed: int, explicit_options: dict[str, Any], roster_warnings: Sequence[str]
) -> Practice:
    if "conclusion" in explicit_options:
        raise InputError(
            "--conclusion applies to the versions of a paper: name one, or leave it out.", "conclusion"
        )
    request = PackRequest(
        get_topic(explicit_options.get("topic")),
        split_options(PackOptions, explicit_options)[0],
        split_options(SharedSolveOptions, explicit_options)[0],
        resolve_template_directory(explicit_options),
    )
    problems = generate_problems(request, len(students), seed)
    pack_code = compute_pack_code(
        PackEntry(problem.result.model.problem, student, problem.work)
        for problem, student in zip(problems, students, strict=True)
    )
    handouts = [
        Handout(
            request.topic.create_context(problem.result, request.template_directory),
            number,
            student,
            problem.work,
            pack_code,
        )
        for number, (problem, student) in enumerate(zip(problems, students, strict=True), 1)
    ]
    handout_options = apply_defaults(HandoutOptions, split_options(HandoutOptions, explicit_options)[0])
    sheets = Practice(handouts, handout_options, seed, roster_warnings)
    topic_name = explicit_options.get("topic", "")
    sheets.source_paths = (Path(topic_name),) if is_formula_sheet_path(topic_name) else ()
    return sheets
