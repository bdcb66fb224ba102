"""Finds the boxes that the teacher has yet to fill in, before the paper is solved."""

from handcalc.errors import PaperError
from handcalc.inputs.model import Upload
from handcalc.options.declaration import format_flag
from handcalc.web.builder.draft import Draft
from handcalc.web.builder.layout import get_part_layout
from handcalc.web.builder.paper_file import (
    is_question_empty,
    list_part_letters,
    list_printed_questions,
    serialize_paper_file,
)
from handcalc.web.builder.parts import find_blank_task
from handcalc.web.builder.question_problem import get_problem_form
from handcalc.web.paper_uploads import to_paper_upload
from handcalc.web.topic_selection import get_form_topic


class IncompleteEntryError(PaperError):
    """A required box is empty. The page shows it as a prompt."""


def build_paper_upload(draft: Draft) -> Upload:
    """Raise IncompleteEntryError for an empty box, which the solver would take for a default."""
    text = serialize_paper_file(draft)
    for index, question in enumerate(list_printed_questions(draft)):
        number = index + 1
        if is_question_empty(question):
            raise IncompleteEntryError("Enter its numbers or its words, or remove it.", "story", number)
        layout = get_part_layout(get_form_topic(get_problem_form(Draft(draft.table, draft.questions, index))))
        for letter, part in zip(list_part_letters(question), question.parts, strict=True):
            if letter and not part.keys() - {"marks", "written", "space"}:
                raise IncompleteEntryError("Write what this part asks.", "text", number, letter)
            if option := find_blank_task(part, draft.table | question.table, layout):
                raise IncompleteEntryError(f"Fill in the box {format_flag(option)}.", option, number, letter)
    return to_paper_upload(text)
