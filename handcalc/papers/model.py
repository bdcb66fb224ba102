"""A paper once it is solved. Each part is a problem of its own."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from handcalc.core.blocks import Plot, Style, Text
from handcalc.core.formula_sheet import HypothesisTestSpec
from handcalc.core.messages import MessageCatalog
from handcalc.core.model import Model
from handcalc.documents.context import DocumentContext
from handcalc.documents.records import Section
from handcalc.engine.layout_nodes import LayoutNode
from handcalc.engine.steps import Step
from handcalc.inputs.papers import PaperSpec, PartSpec, QuestionSpec
from handcalc.papers.marks import MarkPoint, allocate_marks


@dataclass(frozen=True)
class Working:
    """The calculation of one part."""

    context: DocumentContext  # `context.model.problem` is the problem that `check` takes
    words: Sequence[str]  # what is found: the words and names of `find`, or those that stand in for it
    # The values that the student must give, by the label that `check` reads: b1, or residual[3] for a cell.
    # A whole column is one answer. There are none if the working only leads to an explanation.
    answers: Mapping[str, Step]
    test: HypothesisTestSpec | None  # set if its decision is asked for
    sections: Sequence[Section]  # with the steps that no earlier part has
    # By name, the letter of the earlier part that has each step; the name means the same value in that part.
    source_letters: Mapping[str, str]

    @property
    def new_steps(self) -> list[Step]:
        return [step for section in self.sections for step in section.steps]

    @property
    def reused_steps(self) -> list[Step]:
        """The steps of earlier parts that this one uses directly, or asks for again."""
        names = {name for step in self.new_steps for name in step.inputs} | self.answers.keys()
        return [
            step for name, step in self.context.steps.items() if name in names and name in self.source_letters
        ]


@dataclass(frozen=True)
class SolvedPart:
    spec: PartSpec
    label: str  # "1a", or "1" for the only part of a question
    paragraphs: Sequence[Text]  # what it asks; empty if the story does
    working: Working | None = None
    explanations: Sequence[Text] = ()  # the built-in sentences of `explain`
    model_answer: Sequence[Text] = ()  # the paragraphs of the teacher's `answer`
    plot: Plot | None = None  # as it should be drawn
    derivations: Sequence[LayoutNode] = ()  # how its givens follow from earlier values

    @property
    def answers(self) -> Mapping[str, Step]:
        return self.working.answers if self.working else {}

    @property
    def asks_for_words(self) -> bool:
        """Beside values or a plot, an `answer` only puts them into words."""
        return bool(self.explanations or self.spec.keys.get("written")) or not (self.answers or self.plot)

    @property
    def states_answer(self) -> bool:
        """The answer of "Show that…" is in the question, so only the working earns marks."""
        return bool(
            re.search(r"\b(?:show|verify|prove|confirm) that\b", self.spec.keys.get("text", ""), re.I)
        )

    @cached_property
    def mark_points(self) -> Sequence[MarkPoint]:
        return allocate_marks(self)

    @property
    def marks(self) -> int:
        return sum(point.marks for point in self.mark_points)

    @property
    def automatic_marks(self) -> int:
        """Those that need no reading by the teacher."""
        return sum(point.marks for point in self.mark_points if point.kind in ("method", "accuracy"))


@dataclass(frozen=True)
class SolvedQuestion:
    spec: QuestionSpec
    context: DocumentContext | None  # states the data and givens; None for a question of words alone
    paragraphs: Sequence[Text]  # of the story; DATA_PLACEHOLDER is an empty one
    parts: Sequence[SolvedPart]

    @property
    def number(self) -> int:
        return self.spec.number

    @property
    def marks(self) -> int:
        return sum(part.marks for part in self.parts)

    @property
    def part_contexts(self) -> list[DocumentContext]:
        """Those of the parts that have working."""
        return [part.working.context for part in self.parts if part.working]

    @property
    def models(self) -> list[Model]:
        """The question's own model, then those of `part_contexts`."""
        return [context.model for context in (self.context, *self.part_contexts) if context]


@dataclass(frozen=True)
class SolvedPaper:
    spec: PaperSpec
    title: str
    instructions: Sequence[Text]
    questions: Sequence[SolvedQuestion]
    style: Style
    messages: MessageCatalog = field(repr=False)
    warnings: Sequence[str] = ()  # for the teacher
    source_paths: tuple[Path, ...] = ()
    # Those of a version:
    number: int | None = None
    student: str = ""
    pack_code: str = ""
    label: str = ""  # beside the title, and in the footer

    @property
    def parts(self) -> list[SolvedPart]:
        return [part for question in self.questions for part in question.parts]

    @property
    def marks(self) -> int:
        return sum(question.marks for question in self.questions)
