"""The worked solutions of a paper, part by part."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from handcalc.core.blocks import Block, Box, Document, Lines, PaperItem, Part, Plots, Sentence, Text
from handcalc.core.messages import MessageCatalog, join_texts
from handcalc.documents.handout import build_name_fields
from handcalc.documents.notes import build_caution_boxes, build_remarks
from handcalc.documents.sections import build_part
from handcalc.engine.real import Real
from handcalc.papers.model import SolvedPaper, SolvedPart, SolvedQuestion, Working
from handcalc.papers.statement import build_part_item, build_question_item, format_part_label
from handcalc.papers.wording import find_closing_sentence
from handcalc.papers.working import resolve_request
from handcalc.render.formats import to_plain_text


def build_solutions_document(paper: SolvedPaper) -> Document:
    name_fields = build_name_fields(paper.student, paper.messages)
    items = (_build_question(question, paper.messages) for question in paper.questions)
    title = paper.messages.format_plain("paper.solutions", title=paper.title)
    return Document(title, (*name_fields, *items), paper.style, paper.label)


def _build_question(question: SolvedQuestion, messages: MessageCatalog) -> PaperItem:
    solutions = list_part_solutions(question, messages)
    items = [
        build_part_item(question, part, blocks, messages)
        for part, blocks in zip(question.parts, solutions, strict=True)
    ]
    return build_question_item(question, items, messages)


def list_part_solutions(question: SolvedQuestion, messages: MessageCatalog) -> list[list[Block]]:
    """Return the working and the answer of each part. A note or a picture stands only with the first."""
    shown_blocks: list[Block] = []
    return [list(_build_solution_blocks(part, messages, shown_blocks)) for part in question.parts]


def _select_new_blocks(blocks: Iterable[Block], shown_blocks: list[Block]) -> list[Block]:
    new_blocks = [block for block in blocks if block not in shown_blocks]
    shown_blocks += new_blocks
    return new_blocks


def _build_solution_blocks(
    part: SolvedPart, messages: MessageCatalog, shown_blocks: list[Block]
) -> Iterator[Block]:
    answer_blocks: list[Block] = []
    if part.derivations:
        yield Lines(tuple(part.derivations))
    if working := part.working:
        context = replace(working.context, result=replace(working.context.result, unused_options=()))
        section_parts = []
        for section in working.sections:
            section_part = build_part(section, "", context)
            blocks = (
                block
                for block in section_part.blocks
                if not isinstance(block, Plots) or _select_new_blocks([block], shown_blocks)
            )
            section_parts.append(replace(section_part, blocks=tuple(blocks)))
        if part.answers or not part.explanations:
            answer_blocks = list_answer_blocks(working) or list_closing_sentences(working)
        answer_blocks += map(Sentence, part.explanations)
        if part.answers or section_parts:
            yield from _build_references(working)
        yield from _move_conclusions(section_parts, answer_blocks)
        yield from _select_new_blocks(build_caution_boxes(context) + build_remarks(context), shown_blocks)
    answer_blocks += map(Sentence, part.model_answer)
    if part.plot:
        yield Plots((part.plot,))
    if answer_blocks:
        yield Box("answer", tuple(answer_blocks))
    elif not part.plot:
        yield Sentence(messages.format_message("paper.no-answer"), small=True)


def list_answer_blocks(working: Working) -> list[Block]:
    """Return the topic's answer without its remarks, and without values that it states another way."""
    context = working.context
    requests = [resolve_request(word, context.model) for word in working.words]
    hidden_names = {name for request in requests for name in request.working_names}
    hidden_names -= working.answers.keys()
    hidden_names.update(name for request in requests if request.is_stated_whole for name in request.names)
    hidden_steps = [step for name, step in context.steps.items() if name in hidden_names]
    hidden_lines = list(map(context.lay_out_result, hidden_steps))
    table_names = [name for name, step in working.answers.items() if not isinstance(step.value, Real)]
    omitted_texts = [
        context.format_message("solution.answer.below", what=context.describe_quantity(name))
        for name in table_names
    ]
    remarks, blocks = build_remarks(context), list[Block]()
    for block in context.build_answer_blocks():
        if isinstance(block, Lines):
            lines = tuple(line for line in block.lines if line not in hidden_lines)
            blocks += [Lines(lines)] if lines else []
        elif block not in remarks and not (
            isinstance(block, Sentence) and (block.text in omitted_texts or block.text[0] in hidden_lines)
        ):
            blocks.append(block)
    for name in table_names:
        blocks.append(
            Sentence(context.format_message("paper.in-table", what=context.describe_quantity(name)))
        )
    return blocks


def list_closing_sentences(working: Working) -> list[Block]:
    """Return the sentence that ends the working, such as an interval's, or else the bare values."""
    if sentence := find_closing_sentence(working.context):
        return [Sentence(sentence)]
    return [Lines(tuple(map(working.context.lay_out_result, working.answers.values())))]


def _build_references(working: Working) -> Iterator[Block]:
    context, values_by_letter = working.context, dict[str, list[object]]()
    for step in working.reused_steps:
        values = values_by_letter.setdefault(working.source_letters[step.name], [])
        values += [context.lay_out_result(step)] if isinstance(step.value, Real) else []
    sentences: list[Text] = []
    for letter, values in sorted(values_by_letter.items()):
        label = format_part_label(letter, context.messages)
        sentences.append(
            context.format_message("paper.from-part", part=label, values=context.messages.format_list(values))
            if values
            else context.format_message("paper.table-from-part", part=label)
        )
    if sentences:
        yield Sentence(join_texts(sentences))


def _move_conclusions(section_parts: Sequence[Part], answer_blocks: list[Block]) -> Iterator[Part]:
    """Yield the working. Where it says what one of `answer_blocks` does, its fuller words replace those."""
    for section_part in section_parts:
        blocks = []
        for block in section_part.blocks:
            index = next(
                (i for i, answer in enumerate(answer_blocks) if _repeats_answer(block, answer)), None
            )
            if index is None:
                blocks.append(block)
            else:
                answer_blocks[index] = block
        if blocks:
            yield replace(section_part, blocks=tuple(blocks))


def _repeats_answer(block: Block, answer: Block) -> bool:
    if isinstance(block, Sentence) and isinstance(answer, Sentence):
        return to_plain_text(answer.text) in to_plain_text(block.text)
    return isinstance(block, Lines) and block == answer
