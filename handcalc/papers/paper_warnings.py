"""What a teacher should know about a paper, and students should not be told."""

from collections.abc import Iterator, Sequence

from handcalc.core.messages import MessageCatalog
from handcalc.papers.model import SolvedQuestion
from handcalc.render.formats import to_plain_text


def list_warnings(questions: Sequence[SolvedQuestion], messages: MessageCatalog) -> list[str]:
    return list(dict.fromkeys(text for question in questions for text in _iter_warnings(question, messages)))


def _iter_warnings(question: SolvedQuestion, messages: MessageCatalog) -> Iterator[str]:
    contexts = question.part_contexts
    for part in question.parts:
        if question.context and not (part.working or part.plot or part.model_answer):
            yield messages.format_plain("paper.warning.no-answer", location=f"Question {part.label}")
    for key in question.spec.problem.options:
        if contexts and all(key in context.result.unused_options for context in contexts):
            yield messages.format_plain("paper.warning.unused-option", number=question.number, key=key)
    for context in contexts:
        for note in context.list_notes():
            if note.placement != "inline" and note.kind != "unused-option":
                text = to_plain_text(note.text)
                yield messages.format_plain("paper.warning.note", number=question.number, note=text)
