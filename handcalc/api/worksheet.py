"""`handcalc.worksheet`"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from handcalc.api.problems import load_pack, load_problem
from handcalc.api.renderable import QuizRenderable, Renderable, resolve_template_directory
from handcalc.core.blocks import Document
from handcalc.documents import answer_key, error_exercise
from handcalc.documents.handout import Handout
from handcalc.documents.solution_json import FORMAT_VERSION, serialize_solution
from handcalc.documents.worksheet import build_worksheet_document
from handcalc.documents.worksheet_json import serialize_decision, serialize_heading, serialize_worksheet
from handcalc.errors import InputError
from handcalc.inputs.loader import Source
from handcalc.inputs.model import PackEntry, Problem
from handcalc.inputs.pack_code import compute_pack_code
from handcalc.inputs.problem_files import PaperSourceError, ProblemFile, open_source
from handcalc.inputs.sources import load_bytes
from handcalc.options.common import LocalOptions
from handcalc.options.declaration import apply_defaults, split_options, validate_options
from handcalc.options.worksheet import HandoutOptions, WorksheetOptions
from handcalc.render.formats import to_plain_text

if TYPE_CHECKING:
    from handcalc.render.quiz.model import Quiz


class AnswerKey(Renderable):
    """The working for each sheet. For several sheets, a table of all final answers comes first."""

    def __init__(self, sheets: "Worksheet") -> None:
        self._handouts, self._seed = get_handouts(sheets), sheets.seed
        self.source_paths, self.duplex = sheets.source_paths, sheets.duplex

    @cached_property
    def _key_documents(self) -> list[Document]:
        return [
            (error_exercise if handout.work else answer_key).build_key_document(handout, self._seed)
            for handout in self._handouts
        ]

    @cached_property
    def _documents(self) -> Sequence[Document]:
        if len(self._handouts) == 1:
            return self._key_documents
        answers = [
            (error_exercise if handout.work else answer_key).collect_final_answers(handout)
            for handout in self._handouts
        ]
        return [answer_key.build_answers_document(self._handouts, answers, self._seed), *self._key_documents]

    def to_dict(self) -> dict[str, Any]:
        problems = [
            serialize_heading(handout, document)
            | serialize_solution(handout.context)
            | serialize_decision(handout)
            for handout, document in zip(self._handouts, self._key_documents, strict=True)
        ]
        return {"format": FORMAT_VERSION, "seed": self._seed, "problems": problems}


class Worksheet(QuizRenderable):
    """One sheet to fill in, or one for each problem of a pack. `key` prints the answers."""

    def __init__(
        self,
        handouts: Sequence[Handout],
        options: HandoutOptions,
        seed: int | None = None,
        warnings: Sequence[str] = (),
    ) -> None:
        self._handouts, self._options, self._input_warnings = handouts, options, warnings
        self.seed, self.duplex = seed, options["duplex"]
        paths = (path for problem in list_problems(self) for path in problem.source_paths)
        self.source_paths = tuple(dict.fromkeys(paths))

    @cached_property
    def key(self) -> AnswerKey:
        return AnswerKey(self)

    @cached_property
    def _documents(self) -> Sequence[Document]:
        return [
            (error_exercise.build_exercise_document if handout.work else build_worksheet_document)(
                handout, self._options["guidance"]
            )
            for handout in self._handouts
        ]

    @cached_property
    def _quiz(self) -> "Quiz":
        from handcalc.documents.quiz import build_worksheet_quiz  # imports the grader

        return build_worksheet_quiz(self._handouts, self._options["guidance"])

    @property
    def warnings(self) -> list[str]:
        """Warnings for the teacher, which the sheets do not print."""
        return list(self._input_warnings) + [
            f"{handout.label}: {to_plain_text(note.text)}" if handout.label else to_plain_text(note.text)
            for handout in self._handouts
            for note in handout.context.list_notes()
            if note.placement != "inline"
        ]

    def to_dict(self) -> dict[str, Any]:
        problems = map(serialize_worksheet, self._handouts, self._documents)
        return {"format": FORMAT_VERSION, "problems": list(problems)}

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self._handouts)} {self._options['guidance']}>"


def get_handouts(sheets: Worksheet) -> Sequence[Handout]:
    return sheets._handouts


def list_problems(sheets: Worksheet) -> list[Problem]:
    return [handout.context.model.problem for handout in sheets._handouts]


def select_last_sheet(sheets: Worksheet) -> Worksheet:
    """Return the last sheet alone and without a pack code, which depends on sheets that a preview omits."""
    return Worksheet([replace(sheets._handouts[-1], pack_code="")], sheets._options, sheets.seed)


def worksheet(data: Source | None = None, **options: Unpack[WorksheetOptions]) -> Worksheet | Any:
    """Any problem that `solve` takes, as a sheet to fill in by pen. A pack gives a sheet for each problem.

    A paper gives a Paper, whose `key` is its mark scheme.

    sheet = worksheet("scores.csv", y="Score", guidance="table")
    sheet.save("sheet.pdf")
    sheet.key.save("key.pdf")
    """
    local_options, other_options = split_options(LocalOptions, validate_options(WorksheetOptions, options))
    handout_options, explicit_options = split_options(HandoutOptions, other_options)
    source = load_bytes("-") if isinstance(data, str) and data == "-" else data
    try:
        entries, seed, pack_code = _load_pack_entries(source, explicit_options)
    except PaperSourceError as paper_source:
        from handcalc.api.papers import Paper, load_papers

        papers = load_papers(paper_source, data, explicit_options, resolve_template_directory(local_options))
        return Paper(papers, apply_defaults(HandoutOptions, handout_options))
    handouts = [
        _build_handout(number, entry, pack_code, resolve_template_directory(local_options))
        for number, entry in entries.items()
    ]
    return Worksheet(handouts, apply_defaults(HandoutOptions, handout_options), seed)


def _load_pack_entries(
    data: Source | None, explicit_options: dict[str, Any]
) -> tuple[dict[int | None, PackEntry], int | None, str]:
    """Return the entries by sheet number (None outside a pack), the seed and the pack code."""
    if data is not None and "pick" not in explicit_options and (pack := load_pack(data, explicit_options)):
        return dict(enumerate(pack.entries, 1)), pack.seed, compute_pack_code(pack.entries)
    problem = load_problem(data, explicit_options)
    if data is None or "pick" not in explicit_options:
        return {None: PackEntry(problem)}, None, ""
    file = open_source(data)
    assert isinstance(file, ProblemFile)
    picked = file.select_spec(explicit_options["pick"])
    return (
        {explicit_options["pick"]: PackEntry(problem, picked.student, picked.work)},
        file.seed,
        _read_pack_code(data),
    )


def _read_pack_code(source: Source) -> str:
    """Return "" if a problem of the pack is invalid, so that --pick can still print the others."""
    try:
        pack = load_pack(source, {})
    except InputError:
        return ""
    return compute_pack_code(pack.entries) if pack else ""


def _build_handout(
    number: int | None, entry: PackEntry, pack_code: str, template_directory: Path | None
) -> Handout:
    topic = entry.problem.topic
    try:
        context = topic.create_solved_context(entry.problem, template_directory)
        return Handout(context, number, entry.student, entry.work, pack_code)
    except InputError as error:
        if number is None:
            raise
        raise InputError(f"Problem {number} of the pack: {error}", error.option) from None
