"""A quiz, independent of the system that imports it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from itertools import count
from typing import NamedTuple, TypeAlias

from handcalc.checking.answer_ranges import AnswerRange
from handcalc.core.blocks import Block, Style, Text
from handcalc.core.messages import MessageCatalog
from handcalc.engine.real import UNLIMITED_CONTEXT


class Response(NamedTuple):
    range: AnswerRange
    feedback: Text = ()


@dataclass(frozen=True)
class NumericGap:
    name: str  # of its Blank, and the label that `check` reads
    prompt: Text  # identifies the value where the gap stands alone
    shown: Decimal  # as the solution prints it
    accepted: Sequence[Response]
    wrong: Sequence[Response] = ()  # where ranges overlap, an accepted one has priority
    note: Text = ()  # what the value is in words, and its form

    def scale_by_power(self, exponent: int) -> "NumericGap":
        """Return the gap for the value multiplied by 10 ** `exponent`."""
        accepted, wrong = (
            [Response(each.range.scale_by_power(exponent), each.feedback) for each in responses]
            for responses in (self.accepted, self.wrong)
        )
        return replace(
            self, shown=self.shown.scaleb(exponent, UNLIMITED_CONTEXT), accepted=accepted, wrong=wrong
        )


@dataclass(frozen=True)
class ChoiceGap:
    name: str
    prompt: Text
    choices: Sequence[Text]
    correct_index: int
    feedback: Text = ()  # on any other choice


Gap: TypeAlias = NumericGap | ChoiceGap


@dataclass(frozen=True)
class QuizPart:
    label: str  # as printed: "(a)", or "" for the only part
    paragraphs: Sequence[Text]
    solution: Sequence[Block]
    answers: Sequence[Sequence[Gap]] = ()  # one gap each, or one for each cell of a table
    form: Sequence[Block] = ()  # has a Blank for each gap
    marks: int = 0  # of all the gaps
    essay_marks: int | None = None  # None if the teacher has nothing to read
    hints: Sequence[Block] = ()  # between the paragraphs and the form

    @property
    def gaps(self) -> list[Gap]:
        return [gap for answer in self.answers for gap in answer]

    def allocate_weights(self, units_per_mark: int = 1) -> dict[str, Fraction]:
        """Return the marks of each gap by name, in multiples of 1/`units_per_mark`. Their sum is `marks`.

        A choice can be guessed, so it gets at most one mark, and no more than any other answer.
        """
        choices = [gap for gap in self.gaps if isinstance(gap, ChoiceGap)]
        answers = [answer for answer in self.answers if isinstance(answer[0], NumericGap)]
        choice_units = total_units = self.marks * units_per_mark
        if answers:
            choice_units = len(choices) * min(units_per_mark, total_units // len(self.answers))
        answer_units = _split_evenly(total_units - choice_units, len(answers))
        groups = [(choices, choice_units), *zip(answers, answer_units, strict=True)]
        return {
            gap.name: Fraction(units, units_per_mark)
            for gaps, total in groups
            for gap, units in zip(gaps, _split_evenly(total, len(gaps)), strict=True)
        }


def find_units_per_mark(parts: Sequence[QuizPart]) -> int:
    """Return the smallest `units_per_mark` with which every gap of a part that has marks gets a weight."""
    return next(
        units for units in count(1) if all(all(p.allocate_weights(units).values()) for p in parts if p.marks)
    )


def _split_evenly(total: int, share_count: int) -> list[int]:
    """Return `share_count` integers with the sum `total`. The last gets more, as it uses the others."""
    return [total * (index + 1) // share_count - total * index // share_count for index in range(share_count)]


@dataclass(frozen=True)
class QuizVersion:
    """One question with one set of data."""

    statement: Sequence[Block]
    parts: Sequence[QuizPart]
    instructions: Text = ()  # on rounding and typing the numbers
    appendix: Sequence[Block] = ()  # of the solution
    number: int | None = None  # None outside a pack
    student: str = ""


@dataclass(frozen=True)
class QuizQuestion:
    title: str
    versions: Sequence[QuizVersion]


@dataclass(frozen=True)
class Quiz:
    title: str
    questions: Sequence[QuizQuestion]  # each has the same version numbers
    style: Style
    messages: MessageCatalog
    instructions: Sequence[Text] = ()

    def format_version_title(self, title: str, version: QuizVersion) -> str:
        if version.number is None:
            return title
        # Both systems sort titles as text.
        width = len(str(self.questions[0].versions[-1].number))
        return self.messages.format_plain(
            "quiz.title.version", title=title, number=f"{version.number:0{width}}"
        )
