"""One student's sheet: its problem, its questions and who it is for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, product
from string import ascii_lowercase
from typing import TYPE_CHECKING

from handcalc.core.blocks import Block, Fields
from handcalc.core.messages import MessageCatalog
from handcalc.documents.context import DocumentContext
from handcalc.documents.records import Question
from handcalc.errors import InputError

if TYPE_CHECKING:
    from handcalc.generation.error_injection import InjectedError


def build_name_fields(student: str, messages: MessageCatalog) -> list[Block]:
    """Return the field that heads a key; none if `student` is empty."""
    return [Fields(((messages.format_plain("worksheet.name"), student),))] if student else []


def build_name_and_date_fields(student: str, messages: MessageCatalog) -> Fields:
    return Fields(
        ((messages.format_plain("worksheet.name"), student), (messages.format_plain("worksheet.date"), ""))
    )


@dataclass(frozen=True)
class Handout:
    """One student's problem. `number` is set in a pack, and `work` in an error exercise."""

    context: DocumentContext
    number: int | None = None
    student: str = ""
    work: Mapping[str, str] = field(default_factory=dict)
    pack_code: str = ""

    @cached_property
    def questions(self) -> list[Question]:
        letters = ("".join(word) for length in count(1) for word in product(ascii_lowercase, repeat=length))
        pairs = zip(self._add_decision_box(self.context.list_questions()), letters, strict=False)
        return [replace(question, letter=letter) for question, letter in pairs]

    def _add_decision_box(self, questions: list[Question]) -> list[Question]:
        """Ask for the decision in the first question that concludes the problem's test."""
        candidates = [question for question in questions if question.writing_line_count and question.sections]
        tests = self.context.model.select_decision_tests(()) if candidates else ()
        for test in tests:
            for question in candidates:
                names = {step.name for section in question.sections for step in section.steps}
                is_given_test = not names and test.p_value in self.context.model.givens
                if is_given_test or test.p_value in names or {test.critical_value, test.statistic} <= names:
                    return [replace(other, asks_decision=other is question) for other in questions]
        return questions

    @cached_property
    def injected_error(self) -> "InjectedError":
        from handcalc.generation.error_injection import identify_injected_error  # imports the whole grader

        injected_error = identify_injected_error(self.work, self.context.result)
        if injected_error is None:
            raise InputError(
                f"The work of problem {self.number} is not a whole solution with one known slip, so it "
                "cannot be printed: keep its method as it was, or remove its [problem.work] table."
            )
        return injected_error

    @property
    def label(self) -> str:
        if not self.number:
            return ""
        return self.append_pack_code(
            self.context.messages.format_plain("worksheet.label", number=self.number)
        )

    def append_pack_code(self, label: str) -> str:
        """Return `label` followed by the pack code, if there is one."""
        if not self.pack_code:
            return label
        key = "worksheet.pack.after-label" if label else "worksheet.pack.alone"
        return self.context.messages.format_plain(key, label=label, code=self.pack_code)
