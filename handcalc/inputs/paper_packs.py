"""The pack of a paper: the paper itself, and a [[version]] table of other numbers for each student."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tomli_w

from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_PROBLEMS, quote_text
from handcalc.inputs.pack_code import encode_pack_code
from handcalc.inputs.papers import PaperSpec, QuestionSpec, parse_paper
from handcalc.inputs.problem_files import FORMAT_VERSION, ProblemSpec

# The options that replace the paper's, by the label of a question ("2") or of a part ("2b").
Overrides = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Version:
    student: str
    overrides: Overrides


@dataclass(frozen=True)
class PaperPack:
    paper: PaperSpec
    versions: Sequence[Version]  # none for a plain paper file
    seed: int | None = None

    @property
    def code(self) -> str:
        """It depends on the versions' numbers and students, but not on the wording or the seed."""
        records = [(version.student, version.overrides) for version in self.versions]
        return encode_pack_code(json.dumps(records, sort_keys=True, default=str))


def apply_overrides(question: QuestionSpec, overrides: Overrides) -> QuestionSpec:
    options = {**question.problem.options, **overrides.get(str(question.number), {})}
    parts = tuple(
        replace(part, options={**part.options, **overrides.get(f"{question.number}{part.letter}", {})})
        if part.letter
        else part
        for part in question.parts
    )
    return replace(question, problem=replace(question.problem, options=options), parts=parts)


def parse_paper_pack(document: Mapping[str, Any], directory: Path | None) -> PaperPack:
    """`document` is the parsed TOML of a paper, with or without versions."""
    if "version" not in document:
        return PaperPack(parse_paper(document, directory), ())
    paper_table = dict(document)
    tables, seed = paper_table.pop("version"), paper_table.pop("seed", None)
    if not (isinstance(tables, list) and tables and all(isinstance(table, dict) for table in tables)):
        raise InputError("Each version of a pack starts with the line [[version]], in double brackets.")
    if len(tables) > MAX_PROBLEMS:
        raise InputError(
            f"The pack has {len(tables):,} versions, and the limit is {MAX_PROBLEMS:,}: split it."
        )
    if seed is not None and type(seed) is not int:
        raise InputError(f"The seed of a pack is a whole number, not {quote_text(seed)}.")
    paper = parse_paper(paper_table, directory)
    labels = {
        f"{question.number}{letter}"
        for question in paper.questions
        for letter in ("", *(part.letter for part in question.parts))
    }
    versions = [_parse_version(number, table, labels) for number, table in enumerate(tables, 1)]
    return PaperPack(paper, versions, seed)


def _parse_version(number: int, table: Mapping[str, Any], labels: set[str]) -> Version:
    overrides = dict(table)
    student = overrides.pop("student", "")
    if not isinstance(student, str):
        raise InputError(f'Version {number} of the pack: student is a text in "quotes".')
    for label, options in overrides.items():
        if label not in labels or not isinstance(options, dict):
            raise InputError(
                f"Version {number} of the pack: {quote_text(label)} is not the table of a question or a part."
            )
        if "topic" in options:  # it could name a file, which an uploaded pack may not open
            raise InputError(f"Version {number} of the pack: a version cannot change the topic.", "topic")
    return Version(student, overrides)


def serialize_paper_pack(pack: PaperPack) -> str:
    """The paper's data must be typed values, not files."""
    paper = pack.paper
    header = {
        "format": FORMAT_VERSION,
        "seed": pack.seed,
        "title": paper.title,
        "instructions": paper.instructions,
    }
    texts = [tomli_w.dumps(_build_table(header, paper.shared))]
    for question in paper.questions:
        fixed = question.fixed if isinstance(question.fixed, bool) else list(question.fixed)
        keys = {"title": question.title, "story": question.story, "fixed": fixed or None}
        table = _build_table(keys, question.problem)
        part_tables = [_build_table(part.keys, ProblemSpec(part.options, None)) for part in question.parts]
        if not question.parts[0].letter:
            table |= part_tables.pop()
        texts.append(format_array_item(["question"], table))
        texts += (format_array_item(["question", "part"], part_table) for part_table in part_tables)
    for version in pack.versions:
        student = {"student": version.student} if version.student else {}
        texts.append(format_array_item(["version"], student | dict(version.overrides)))
    return "\n".join(texts)


def _build_table(keys: Mapping[str, Any], problem: ProblemSpec) -> dict[str, Any]:
    return {name: value for name, value in {**keys, **problem.options}.items() if value not in (None, "")}


def format_array_item(path: Sequence[str], table: dict[str, Any]) -> str:
    """Write one table and then relabel it, since tomli_w would put a short item of an array inline."""
    for key in reversed(path):
        table = {key: table}
    header = f"[{'.'.join(path)}]"
    return f"[{header}]\n" + tomli_w.dumps(table).removeprefix(f"{header}\n")
