"""What `solve` and `worksheet` return for a paper."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from handcalc.api.problems import get_topic
from handcalc.api.renderable import QuizRenderable, Renderable
from handcalc.api.solution import Solution, UnknownQuantityError
from handcalc.core.blocks import Document
from handcalc.documents.solution_json import FORMAT_VERSION
from handcalc.inputs.paper_packs import parse_paper_pack
from handcalc.inputs.problem_files import PaperSourceError
from handcalc.inputs.sources import Source, get_source_path
from handcalc.options.worksheet import HandoutOptions
from handcalc.papers.model import SolvedPaper
from handcalc.papers.pack_solver import solve_pack
from handcalc.papers.question_sheet import build_question_sheet
from handcalc.papers.quiz import build_paper_quiz
from handcalc.papers.scheme.documents import build_scheme_documents
from handcalc.papers.scheme.serialization import serialize_scheme
from handcalc.papers.solutions import build_solutions_document
from handcalc.papers.solutions_json import serialize_paper
from handcalc.render.quiz.model import Quiz


def load_papers(
    source: PaperSourceError,
    data: Source | None,
    options: Mapping[str, object],
    template_directory: Path | None,
) -> list[SolvedPaper]:
    """Return the solved paper of `source`, which is what opening `data` raised, or each version of a pack."""
    pack = parse_paper_pack(source.document, source.directory)
    paths = tuple(filter(None, [get_source_path(data)]))
    papers = solve_pack(pack, options, get_topic, template_directory)
    return [replace(paper, source_paths=(*paths, *paper.source_paths)) for paper in papers]


class PaperResult(Renderable):
    """A document for a paper, or for each of its versions."""

    def __init__(self, papers: Sequence[SolvedPaper]) -> None:
        self._papers = papers
        self.source_paths = tuple(dict.fromkeys(path for paper in papers for path in paper.source_paths))

    @property
    def marks(self) -> int:
        """The total."""
        return self._papers[0].marks

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(warning for paper in self._papers for warning in paper.warnings))

    def _serialize_papers(self, serialize: Callable[[SolvedPaper], dict[str, Any]]) -> dict[str, Any]:
        records = list(map(serialize, self._papers))
        return {"format": FORMAT_VERSION, "versions": records} if self._papers[0].label else records[0]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self._papers[0].questions)} questions, {self.marks} marks>"


def list_papers(result: PaperResult) -> Sequence[SolvedPaper]:
    return result._papers


class PaperSolution(PaperResult):
    """The worked solutions, part by part. `solution["1a"]["b1"]` is a Quantity of that part."""

    def __iter__(self) -> Iterator[str]:
        """Yield the label of each part that has values."""
        return (part.label for part in self._papers[0].parts if part.working)

    def __getitem__(self, label: str) -> Solution:
        workings = {part.label: part.working for part in self._papers[0].parts if part.working}
        if label not in workings:
            raise UnknownQuantityError(
                f"No part '{label}' has values; those that do are {', '.join(workings)}."
            )
        return Solution(workings[label].context.model.problem, self._papers[0].style.templates)

    @cached_property
    def _documents(self) -> Sequence[Document]:
        return list(map(build_solutions_document, self._papers))

    def to_dict(self) -> dict[str, Any]:
        return self._serialize_papers(serialize_paper)


class MarkScheme(PaperResult):
    """The marks of each part and the answers to accept. Versions start with a table of their answers."""

    @cached_property
    def _documents(self) -> Sequence[Document]:
        return build_scheme_documents(self._papers)

    def to_dict(self) -> dict[str, Any]:
        return self._serialize_papers(serialize_scheme)


class Paper(PaperResult, QuizRenderable):
    """The paper to hand out. `key` is its mark scheme."""

    def __init__(self, papers: Sequence[SolvedPaper], options: HandoutOptions) -> None:
        super().__init__(papers)
        self._has_space, self.duplex = options["guidance"] != "questions", options["duplex"]

    @cached_property
    def key(self) -> PaperResult:
        scheme = MarkScheme(self._papers)
        scheme.duplex = self.duplex
        return scheme

    @cached_property
    def _documents(self) -> Sequence[Document]:
        return [build_question_sheet(paper, self._has_space) for paper in self._papers]

    @cached_property
    def _quiz(self) -> Quiz:
        return build_paper_quiz(self._papers)

    def to_dict(self) -> dict[str, Any]:
        return self._serialize_papers(partial(serialize_paper, has_answers=False))
