"""The quiz of a paper and its versions. The method marks of a part go to its answers."""

import re
from collections.abc import Sequence

from handcalc.core.messages import join_texts
from handcalc.documents.quiz_gaps import (
    AnswerForm,
    GapBuilder,
    format_quiz_instructions,
    format_quiz_rounding,
    remove_unasked_phrases,
)
from handcalc.papers.model import SolvedPaper, SolvedPart, SolvedQuestion
from handcalc.papers.solutions import list_part_solutions
from handcalc.papers.statement import build_statement_blocks, format_part_label, list_part_paragraphs
from handcalc.papers.working import resolve_request
from handcalc.parallel_map import map_in_parallel
from handcalc.render.quiz.model import Quiz, QuizPart, QuizQuestion, QuizVersion


def build_paper_quiz(papers: Sequence[SolvedPaper]) -> Quiz:
    first, questions = papers[0], list[QuizQuestion]()
    format_plain = first.messages.format_plain
    version_lists = map_in_parallel(_build_versions, papers)
    for question, *versions in zip(first.questions, *version_lists, strict=True):
        key = "quiz.title.named-question" if question.spec.title else "quiz.title.question"
        title = format_plain(key, number=question.number, title=question.spec.title)
        questions.append(QuizQuestion(title, versions))
    title = first.title
    if first.pack_code:
        title = format_plain("worksheet.pack.after-label", label=title, code=first.pack_code)
    return Quiz(title, questions, first.style, first.messages, first.instructions)


def _build_versions(paper: SolvedPaper) -> list[QuizVersion]:
    return [_build_version(question, paper) for question in paper.questions]


def _build_version(question: SolvedQuestion, paper: SolvedPaper) -> QuizVersion:
    # Moodle divides by the total weight of the gaps.
    has_gaps = any(part.automatic_marks for part in question.parts if not part.states_answer)
    contexts = [part.working.context for part in question.parts if has_gaps and part.working and part.answers]
    rounding_texts = set(map(format_quiz_rounding, contexts))
    common_rounding = rounding_texts.pop() if len(rounding_texts) == 1 else ()
    parts = []
    for part, solution in zip(question.parts, list_part_solutions(question, paper.messages), strict=True):
        form, paragraphs = AnswerForm(), list_part_paragraphs(question, part) or [()]
        if has_gaps and part.working and part.answers and not part.states_answer:
            # The story of a question without parts can hold the task.
            task = join_texts(part.paragraphs or question.paragraphs)
            form = GapBuilder(part.working.context).build_form(
                _list_gap_labels(part), task, part.working.test
            )
            if not common_rounding:
                paragraphs[-1] = join_texts([paragraphs[-1], format_quiz_rounding(part.working.context)])
        gap_marks = part.automatic_marks if form.answers else 0
        essay_marks = part.marks - gap_marks
        has_essay = not form.answers or part.asks_for_words or part.plot
        if not has_essay and "text" not in part.spec.keys:
            paragraphs = [remove_unasked_phrases(text, paper.messages) for text in paragraphs]
        parts.append(
            QuizPart(
                format_part_label(part.spec.letter, paper.messages),
                paragraphs,
                solution,
                form.answers,
                form.blocks,
                gap_marks,
                essay_marks if has_essay else None,
                form.hints,
            )
        )
    instructions = format_quiz_instructions(common_rounding, contexts) if contexts else ()
    statement = list(build_statement_blocks(question))
    return QuizVersion(statement, parts, instructions, number=paper.number, student=paper.student)


def _list_gap_labels(part: SolvedPart) -> list[str]:
    """A test asks for its critical value in place of the p-value if the part's text names one."""
    assert part.working
    context, test, labels = part.working.context, part.working.test, list(part.answers)
    if (
        test
        and test.critical_value in context.steps
        and re.search(r"(?i)\bcritical\b", part.spec.keys.get("text", ""))
    ):
        labels = [test.critical_value if label == test.p_value else label for label in labels]
    for word in part.working.words:
        request = resolve_request(word, context.model)
        if part.answers.keys() >= set(request.names):
            labels += request.quiz_names
    return list(dict.fromkeys(labels))
