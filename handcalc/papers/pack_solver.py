"""Solves the versions that a pack holds."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from handcalc.errors import InputError, PaperError
from handcalc.inputs.loader import TopicLookup, validate_explicit_options
from handcalc.inputs.paper_packs import PaperPack, apply_overrides
from handcalc.papers.model import SolvedPaper
from handcalc.papers.problems import QuestionProblems
from handcalc.papers.solver import solve_paper, solve_question


def solve_pack(
    pack: PaperPack, options: Mapping[str, object], get_topic: TopicLookup, template_directory: Path | None
) -> list[SolvedPaper]:
    """Return every version, or the one that the option `pick` chooses. A plain paper is its only version."""
    flags = validate_explicit_options(options)
    pick, count = flags.pop("pick", None), len(pack.versions)
    if pick is not None and not count:
        raise InputError("--pick chooses from a pack, but this file is one paper: leave it out.", "pick")
    if pick is not None and pick > count:
        raise InputError(f"--pick is {pick}, but the pack has versions 1 to {count}.", "pick")
    paper = solve_paper(pack.paper, flags, get_topic, template_directory)
    if not count:
        return [paper]
    flags.pop("title", None)
    papers, code = [], pack.code
    for number in [pick] if pick else range(1, count + 1):
        questions = list(paper.questions)
        for index, original in enumerate(pack.paper.questions):
            spec = apply_overrides(original, pack.versions[number - 1].overrides)
            if spec == original:
                continue
            try:
                problems = QuestionProblems(pack.paper.shared, spec, flags, get_topic)
                questions[index] = solve_question(problems, template_directory)
            except PaperError as error:
                raise InputError(f"Version {number} of the pack: {error}", error.option) from None
        papers.append(label_version(replace(paper, questions=questions), pack, number, code))
    return papers


def label_version(paper: SolvedPaper, pack: PaperPack, number: int, pack_code: str) -> SolvedPaper:
    format_plain = paper.messages.format_plain
    label = format_plain(
        "worksheet.pack.after-label", label=format_plain("paper.version", number=number), code=pack_code
    )
    return replace(
        paper, student=pack.versions[number - 1].student, label=label, number=number, pack_code=pack_code
    )
