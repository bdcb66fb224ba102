"""What a question states before its parts: the story, the data, and the figures that the words leave out."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from handcalc.core.blocks import Block, PaperItem, Sentence, Strong, Text
from handcalc.core.messages import MessageCatalog, join_texts
from handcalc.documents.context import DocumentContext
from handcalc.documents.problem_statement import build_data_tables, lay_out_given
from handcalc.inputs.value_lists import split_givens
from handcalc.papers.derived_givens import is_derived
from handcalc.papers.model import SolvedPaper, SolvedPart, SolvedQuestion
from handcalc.papers.user_text import iter_plain_numbers, list_placeholders

MAX_DESCRIBED_GIVENS = 4


def build_question_item(
    question: SolvedQuestion,
    part_items: Sequence[PaperItem],
    messages: MessageCatalog,
) -> PaperItem:
    """Return the question with its statement, followed by `part_items`."""
    blocks, marks = list(build_statement_blocks(question)), ""
    text = blocks[0].text if blocks and isinstance(blocks[0], Sentence) else ()
    blocks = blocks[1:] if text else blocks
    first_item = part_items[0]
    if first_item.label or (text and blocks):
        blocks += part_items
    else:  # the question is its only part, and its words make one paragraph
        text, marks = join_texts([text, first_item.text]), first_item.marks
        blocks += first_item.blocks
    if question.spec.title:
        text = join_texts([(Strong((question.spec.title,)),), text], "\N{EN SPACE} ")
    continuation = messages.format_plain("paper.continued", number=question.number)
    return PaperItem(str(question.number), text, tuple(blocks), marks, continuation=continuation)


def build_part_item(
    question: SolvedQuestion, part: SolvedPart, blocks: Iterable[Block], messages: MessageCatalog
) -> PaperItem:
    """Return the part with its label, text and marks, followed by `blocks`."""
    text, *other_paragraphs = list_part_paragraphs(question, part) or [()]
    marks = messages.format_plain("paper.marks", marks=part.marks) if part.marks else ""
    label = format_part_label(part.spec.letter, messages)
    return PaperItem(label, text, (*map(Sentence, other_paragraphs), *blocks), marks)


def format_total(paper: SolvedPaper) -> Text:
    return paper.messages.format_message(
        "paper.total-one" if paper.marks == 1 else "paper.total", marks=paper.marks
    )


def format_part_label(letter: str, messages: MessageCatalog) -> str:
    return messages.format_plain("paper.part", letter=letter) if letter else ""


def list_part_paragraphs(question: SolvedQuestion, part: SolvedPart) -> list[Text]:
    """Return the part's text, opened by the figures that it adds and does not state."""
    paragraphs = list(part.paragraphs)
    if part.working and question.context and part.spec.options:
        context = part.working.context
        labels = [
            label for label, text in split_givens(part.spec.options.get("given", [])) if not is_derived(text)
        ]
        names = [name for label in labels if (name := context.model.name_index.resolve_name(label))]
        stated_texts = _describe_unstated([], "", question.context)
        texts = _describe_unstated(names, part.spec.keys.get("text", ""), context)
        paragraphs[0] = join_texts([*(text for text in texts if text not in stated_texts), paragraphs[0]])
    return paragraphs


def build_statement_blocks(question: SolvedQuestion) -> Iterator[Block]:
    context, paragraphs = question.context, list(question.paragraphs)
    if context is None:
        yield from map(Sentence, filter(None, paragraphs))
        return
    tables, names = _build_givens_tables(context)
    part_given_names = _list_first_part_givens(question, context)
    names = [name for name in names if name not in part_given_names]
    data_blocks = [*build_data_tables(context, has_row_numbers=_refers_to_rows(question)), *tables]
    opening = [] if paragraphs else context.model.topic.paper_hooks.describe_setting(context)
    part_texts = [part.spec.keys.get("text", "") for part in question.parts if not part.spec.letter]
    closing = _describe_unstated(names, " ".join([question.spec.story, *part_texts]), context)
    if not data_blocks:
        opening, closing = [*opening, *closing], []
    if opening:
        paragraphs[-1:] = [join_texts([*paragraphs[-1:], *opening])]
    for paragraph in paragraphs if () in paragraphs else [*paragraphs, ()]:
        yield from [Sentence(paragraph)] if paragraph else data_blocks
    if closing:
        yield Sentence(join_texts(closing))


def _list_first_part_givens(question: SolvedQuestion, context: DocumentContext) -> list[str | None]:
    """Return the givens that `context` has only because the first part completes the question's problem."""
    part, model = question.parts[0], context.model
    if not (part.spec.letter and part.working):
        return []
    if part.working.context.model.problem.givens != model.problem.givens:
        return []
    question_labels = dict(split_givens(question.spec.problem.options.get("given")))
    return [
        model.name_index.resolve_name(label)
        for label, _ in split_givens(part.spec.options.get("given"))
        if label not in question_labels
    ]


def _build_givens_tables(context: DocumentContext) -> tuple[list[Block], list[str]]:
    """Return the topic's own table of givens, if it has one, and the givens that are not in it."""
    names = list(context.model.givens)
    if partial_table := context.build_partial_givens_table():
        return [partial_table[0]], [name for name in names if name not in partial_table[1]]
    table = context.build_givens_table() if names else None
    return ([table], []) if table else ([], names)


def _refers_to_rows(question: SolvedQuestion) -> bool:
    results = [context.result for context in question.part_contexts]
    return any(result.cell_rows or result.model.problem.parsed_options["drop"] for result in results)


def _describe_unstated(given_names: Collection[str], source: str, context: DocumentContext) -> list[Text]:
    """Return sentences for the formulas and givens that `source` lacks, as placeholder and in digits."""
    model, placeholders = context.model, list_placeholders(source)
    stated_names = {model.name_index.resolve_name(placeholder) for placeholder in placeholders}
    sizes = {name: abs(model.givens[name].value) for name in given_names if name not in stated_names}
    # One number in the words cannot stand for two equal givens.
    missing_sizes = Counter(sizes.values()) - Counter(iter_plain_numbers(source))
    names = [name for name, size in sizes.items() if size in missing_sizes]
    formulas = model.topic.paper_hooks.list_stated_formulas(context)
    sentences = [text for option, text in formulas.items() if option not in placeholders]
    if names:
        has_words = len(names) <= MAX_DESCRIBED_GIVENS
        values = [_describe_given(name, has_words, context) for name in names]
        sentences.insert(
            0, context.format_message("paper.given", values=context.messages.format_list(values))
        )
    return sentences


def _describe_given(name: str, has_words: bool, context: DocumentContext) -> Text:
    value, description = lay_out_given(name, context), context.describe_quantity(name)
    is_total = context.model.sheet.get_quantity(name).rounding_class == "total"
    if is_total or not has_words or not all(isinstance(item, str) for item in description):
        return (value,)
    return context.format_message("paper.described-given", value=value, what=description)
