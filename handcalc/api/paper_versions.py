"""What `practice` returns for a paper."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from handcalc.api.pack_backup import SavablePack
from handcalc.api.papers import Paper, load_papers
from handcalc.api.problems import get_topic
from handcalc.api.renderable import resolve_template_directory
from handcalc.errors import InputError
from handcalc.inputs.paper_packs import (
    PaperPack,
    parse_paper_pack,
    serialize_paper_pack,
)
from handcalc.inputs.problem_files import PaperSourceError, open_source
from handcalc.inputs.sources import Source
from handcalc.options.common import LocalOptions, StyleOptions
from handcalc.options.declaration import apply_defaults, format_flag, get_declared_options, split_options
from handcalc.options.practice import SizeOptions, VersionOptions
from handcalc.options.worksheet import HandoutOptions
from handcalc.papers.model import SolvedPaper
from handcalc.papers.versions.generator import generate_versions


class PaperVersions(Paper, SavablePack):
    """A version of a paper for each student. `key` is their mark scheme, and `seed` reproduces them."""

    def __init__(
        self, pack: PaperPack, papers: Sequence[SolvedPaper], options: HandoutOptions, seed: int
    ) -> None:
        super().__init__(papers, options)
        self._pack, self.seed = pack, seed

    @property
    def code(self) -> str:
        return self._pack.code

    @property
    def pack_text(self) -> str:
        return serialize_paper_pack(self._pack)

    def find_reassigned_students(self, old_path: Path) -> list[str]:
        try:
            source = _open_paper(old_path)
            old_versions = parse_paper_pack(source.document, source.directory).versions
        except InputError:
            return []
        old_students = {version.student for version in old_versions if version.student}
        return [
            version.student
            for version in self._pack.versions
            if version.student in old_students and version not in old_versions
        ]


def _open_paper(source: Source) -> PaperSourceError:
    try:
        open_source(source)
    except PaperSourceError as paper_source:
        return paper_source
    raise InputError(
        "practice makes versions of a paper, and this file has no questions: put a [[question]] line above "
        "the problem's keys, or leave the file out to get invented problems."
    )


def create_paper_versions(
    source: Source,
    students: Sequence[str],
    seed: int,
    options: Mapping[str, Any],
    roster_warnings: Sequence[str],
) -> PaperVersions:
    """`options` are the validated explicit options of `practice`."""
    declarations = (SizeOptions, VersionOptions, StyleOptions, HandoutOptions, LocalOptions)
    for name in options:
        if not any(name in get_declared_options(declaration) for declaration in declarations):
            raise InputError(f"{format_flag(name)} does not apply to a paper, which its file states.", name)
    paper_source, flags = _open_paper(source), split_options(StyleOptions, options)[0]
    if "version" in paper_source.document:
        raise InputError(
            "This file is a pack of versions: print them with worksheet, or give practice the paper itself."
        )
    (original,) = load_papers(paper_source, source, flags, resolve_template_directory(options))
    original = replace(original, warnings=[*roster_warnings, *original.warnings])
    mixes_conclusions = options.get("conclusion") == "mixed"
    pack, papers = generate_versions(original, flags, get_topic, students, seed, mixes_conclusions)
    handout_options = apply_defaults(HandoutOptions, split_options(HandoutOptions, options)[0])
    return PaperVersions(pack, papers, handout_options, seed)
