"""A student's feedback on a paper, part by part."""

from collections.abc import Iterator
from dataclasses import replace

from handcalc.checking.decisions import DECISION
from handcalc.core.blocks import Block, Box, Document, Sentence, Text
from handcalc.core.messages import MessageCatalog, join_texts
from handcalc.documents.feedback_text import FeedbackFormatter
from handcalc.documents.report import build_compact_report_blocks
from handcalc.documents.roster_notes import truncate_text
from handcalc.documents.sections import build_part
from handcalc.engine.real import Real
from handcalc.papers.marking.class_grading import GradedScript
from handcalc.papers.marking.grading import PartGrade
from handcalc.papers.model import SolvedPart
from handcalc.papers.solutions import list_answer_blocks
from handcalc.papers.statement import build_part_item, build_question_item
from handcalc.papers.wording import describe_labels


def build_feedback_document(script: GradedScript, student_name: str, hints: bool) -> Document:
    paper, messages = script.paper, script.paper.messages
    opening = [
        messages.format_message("check-class.feedback.score", score=script.score, out_of=script.max_score)
    ]
    if other_marks := paper.marks - script.max_score:
        opening.append(messages.format_message("paper-marks.feedback.other-marks", marks=other_marks))
    grades = {grade.part.label: grade for grade in script.grades}
    blocks: list[Block] = [Box("answer", (Sentence(join_texts(opening)),))]
    for question in paper.questions:
        items = []
        for part in question.parts:
            grade = grades[part.label]
            item = build_part_item(question, part, _build_grade_blocks(grade, messages, hints), messages)
            if grade.score is not None:
                marks = messages.format_plain(
                    "paper-marks.feedback.marks", score=grade.score, marks=part.automatic_marks
                )
                item = replace(item, marks=marks)
            items.append(item)
        blocks.append(build_question_item(question, items, messages))
    key = "paper-marks.feedback.title" + ("-with-name" if student_name else "")
    title = messages.format_plain(key, title=paper.title, student=student_name)
    return Document(title, tuple(blocks), paper.style, paper.label)


def _describe_answer(label: str, part: SolvedPart, feedback: FeedbackFormatter) -> Text:
    if label == DECISION or part.working is None:
        return feedback.describe_quantity(label)
    return describe_labels([label], part.working.context)


def _build_grade_blocks(grade: PartGrade, messages: MessageCatalog, hints: bool) -> Iterator[Block]:
    def format_message(key: str, **parameters: object) -> Text:
        return messages.format_message(f"paper-marks.feedback.{key}", **parameters)

    part, remarks = grade.part, list[Text]()
    if grade.check_result:
        feedback = FeedbackFormatter(grade.check_result, messages.template_directory)
        yield from build_compact_report_blocks(feedback, hints)
        if grade.missing_labels and grade.status == "marked":
            phrases = [_describe_answer(label, part, feedback) for label in grade.missing_labels]
            remarks.append(format_message("missing", what=messages.format_list(phrases)))
    elif grade.status in ("blank", "not-collected"):
        remarks.append(format_message(grade.status))
    if grade.status == "teacher" and grade.text:
        remarks.append(format_message("written", text=truncate_text(grade.text, 500)))
    remarks += (format_message("unchecked", text=item.text) for item in grade.unchecked[:3])
    if grade.status in ("teacher", "unreadable"):
        remarks.append(format_message("for-teacher"))
    elif part.automatic_marks < part.marks:
        remarks.append(format_message("rest-for-teacher", marks=part.marks - part.automatic_marks))
    if remarks:
        yield Sentence(join_texts(remarks))
    if hints:
        return
    if part.working and part.answers and (grade.missing_labels or grade.status == "blank"):
        if not all(isinstance(step.value, Real) for step in part.answers.values()):  # the answer is a table
            yield from (build_part(section, "", part.working.context) for section in part.working.sections)
        yield Box("answer", tuple(list_answer_blocks(part.working)))
    if model_answers := [*part.explanations, *part.model_answer] if part.asks_for_words else []:
        yield Sentence(format_message("model-answer", text=join_texts(model_answers)))
