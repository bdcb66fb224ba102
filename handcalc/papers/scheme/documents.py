"""The mark scheme of a paper, as examiners write one."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from handcalc.checking.decisions import DECISION
from handcalc.core.blocks import Block, Document, Heading, PaperItem, Sentence, Strong, Table, Text
from handcalc.core.messages import MessageCatalog, join_texts
from handcalc.documents.decision_feedback import format_decision
from handcalc.documents.handout import build_name_fields
from handcalc.documents.hypothesis_test import decide_test
from handcalc.engine.layout_nodes import Number
from handcalc.engine.real import ONE, ZERO, Real
from handcalc.papers.model import SolvedPaper, SolvedPart, SolvedQuestion
from handcalc.papers.scheme.items import build_mark_items
from handcalc.papers.statement import format_part_label, format_total


class _AnswerCell(NamedTuple):
    symbol: Text
    value: Text


def build_scheme_documents(papers: Sequence[SolvedPaper]) -> list[Document]:
    """Several versions start with a table of their answers, which has the legend for all of them."""
    if len(papers) == 1:
        return [_build_scheme_document(papers[0], _build_legend(papers[0]))]
    return [_build_answers_document(papers), *(_build_scheme_document(paper, []) for paper in papers)]


def _build_legend(paper: SolvedPaper) -> list[Block]:
    texts = (paper.messages.format_message(f"scheme.legend.{key}") for key in ("marks", "terms", "rounding"))
    return [Sentence(join_texts(texts), small=True)]


def _build_scheme_document(paper: SolvedPaper, legend: Sequence[Block]) -> Document:
    messages = paper.messages
    blocks = build_name_fields(paper.student, messages)
    blocks += [Sentence((Strong(format_total(paper)),)), *legend]
    for question in paper.questions:
        worth_key = "scheme.title.worth-one" if question.marks == 1 else "scheme.title.worth"
        worth = messages.format_message(worth_key, marks=question.marks)
        blocks.append(Heading(join_texts([_format_question_title(question, messages), worth])))
        blocks += (_build_part_item(question, part, messages) for part in question.parts)
    title = messages.format_plain("scheme.title.scheme", title=paper.title)
    return Document(title, tuple(blocks), paper.style, paper.label)


def _format_question_title(question: SolvedQuestion, messages: MessageCatalog) -> Text:
    key = "scheme.title.named-question" if question.spec.title else "scheme.title.question"
    return messages.format_message(key, number=question.number, title=question.spec.title)


def _build_part_item(question: SolvedQuestion, part: SolvedPart, messages: MessageCatalog) -> PaperItem:
    return PaperItem(
        format_part_label(part.spec.letter, messages),
        join_texts(part.paragraphs or question.paragraphs),
        tuple(build_mark_items(part, messages)),
        messages.format_plain("paper.marks", marks=part.marks),
        is_unbroken=True,
    )


def _build_answers_document(papers: Sequence[SolvedPaper]) -> Document:
    """Return a table for each question, with a row for each version."""
    first_paper, messages = papers[0], papers[0].messages
    has_names = any(paper.student for paper in papers)
    identity_header = [messages.format_message("scheme.title.version")]
    if has_names:
        identity_header.append(messages.format_message("worksheet.name"))
    blocks = _build_legend(first_paper)
    for versions in zip(*(paper.questions for paper in papers), strict=True):
        cells = [dict(_iter_answer_cells(question)) for question in versions]
        keys = list(dict.fromkeys(key for row in cells for key in row))
        rows: list[tuple[Text, ...]] = []
        for paper, row in zip(papers, cells, strict=True):
            name_cells: list[Text] = [(paper.student,)] if has_names else []
            answers = (row[key].value if key in row else () for key in keys)
            rows.append(((Number(Decimal(paper.number or 1)),), *name_cells, *answers))
        headers = (
            _format_header(key[0], [row[key] for row in cells if key in row], messages) for key in keys
        )
        if keys:
            blocks.append(Heading(_format_question_title(versions[0], messages)))
            blocks.append(Table((*identity_header, *headers), tuple(rows)))
    title = messages.format_plain("scheme.title.answers", title=first_paper.title)
    return Document(title, tuple(blocks), first_paper.style)


def _format_header(letter: str, cells: Sequence[_AnswerCell], messages: MessageCatalog) -> Text:
    """A symbol that differs between versions, as P(X ≥ 3) does, cannot head their column."""
    symbol = cells[0].symbol
    if any(cell.symbol != symbol for cell in cells):
        symbol = messages.format_message("scheme.title.answer")
    return join_texts([(format_part_label(letter, messages),) if letter else (), symbol])


def _iter_answer_cells(question: SolvedQuestion) -> Iterator[tuple[tuple[str, str], _AnswerCell]]:
    """Yield each answer that is one number or a decision, by its part's letter and its own label."""
    for part in question.parts:
        if not part.working:
            continue
        context, letter = part.working.context, part.spec.letter
        for label, step in part.answers.items():
            if isinstance(step.value, Real):
                yield (
                    (letter, label),
                    _AnswerCell(
                        (context.notation.lay_out_formula(step.name),), (Number(step.display_value),)
                    ),
                )
        if part.working.test and (decision := decide_test(part.working.test, context)):
            value = format_decision(ONE if decision.is_rejected else ZERO, context)
            yield (letter, DECISION), _AnswerCell(context.format_message("decision.label"), value)
