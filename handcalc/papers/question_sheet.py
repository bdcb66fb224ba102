"""The paper as students get it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from handcalc.core.blocks import (
    Block,
    Document,
    PaperItem,
    Sentence,
    Strong,
    Text,
)
from handcalc.core.messages import join_texts
from handcalc.documents.handout import build_name_and_date_fields
from handcalc.documents.worksheet import format_rounding_instruction, list_equipment_instructions
from handcalc.papers.answer_space import (
    PAGE_LINES,
    build_answer_space,
    count_working_lines,
    estimate_height,
    fit_working_lines,
)
from handcalc.papers.model import SolvedPaper, SolvedPart, SolvedQuestion
from handcalc.papers.statement import build_part_item, build_question_item, format_total
from handcalc.render.plain_text import to_plain_text

TITLE_LINES = 2


def build_question_sheet(paper: SolvedPaper, has_space: bool = True) -> Document:
    rounding_texts = Counter(filter(None, map(_format_rounding, paper.parts)))
    usual_rounding = rounding_texts.most_common(1)[0][0] if rounding_texts else ()
    contexts = [context for question in paper.questions for context in question.part_contexts]
    equipment = dict.fromkeys(text for context in contexts for text in list_equipment_instructions(context))
    opening = [(Strong((f"{to_plain_text(format_total(paper))}.",)),), *paper.instructions[:1]]
    blocks: list[Block] = [
        build_name_and_date_fields(paper.student, paper.messages),
        Sentence(join_texts(opening)),
        *map(Sentence, paper.instructions[1:]),
    ]
    if usual_rounding:
        blocks.append(Sentence(join_texts([usual_rounding, *list(equipment)[:1]])))
    available_lines = PAGE_LINES[paper.style.paper] - TITLE_LINES - estimate_height(blocks)
    for question in paper.questions:
        blocks.append(
            _build_question(question, paper, usual_rounding, available_lines if has_space else None)
        )
        available_lines = PAGE_LINES[paper.style.paper]
    return Document(paper.title, tuple(blocks), paper.style, paper.label)


def _format_rounding(part: SolvedPart) -> Text:
    return format_rounding_instruction(part.working.context) if part.working and part.answers else ()


def _build_question(
    question: SolvedQuestion, paper: SolvedPaper, usual_rounding: Text, available_lines: float | None
) -> PaperItem:
    """Leave no answer space if `available_lines` is None."""

    def build_item(line_counts: Sequence[int]) -> PaperItem:
        items = []
        for part, line_count in zip(question.parts, line_counts, strict=True):
            space = () if available_lines is None else build_answer_space(part, line_count)
            item = build_part_item(question, part, space, paper.messages)
            if (rounding := _format_rounding(part)) != usual_rounding:
                item = replace(item, text=join_texts([item.text, rounding]))
            items.append(replace(item, is_unbroken=True))
        item = build_question_item(question, items, paper.messages)
        # Moving a question that fits no page, or the first from under the heading, would only waste one.
        fits_page = estimate_height([item]) <= PAGE_LINES[paper.style.paper]
        return replace(item, is_unbroken=fits_page and question.number > 1)

    line_counts = list(map(count_working_lines, question.parts))
    item = build_item(line_counts)
    excess = 0 if available_lines is None else estimate_height([item]) - available_lines
    return build_item(fit_working_lines(line_counts, sum(line_counts) - excess)) if excess > 0 else item
