"""The quiz of a worksheet or a pack: one question, with a version for each sheet and a mark for each gap."""

from collections.abc import Iterator, Sequence
from functools import partial

from handcalc.core.blocks import Block, Lines, Sentence, Text
from handcalc.core.messages import join_texts
from handcalc.documents import answer_key, error_exercise
from handcalc.documents.context import DocumentContext
from handcalc.documents.handout import Handout
from handcalc.documents.notes import build_caution_boxes, build_remarks
from handcalc.documents.problem_statement import build_statement, get_title
from handcalc.documents.quiz_gaps import (
    AnswerForm,
    GapBuilder,
    format_quiz_instructions,
    format_quiz_rounding,
    remove_unasked_phrases,
)
from handcalc.documents.records import Question
from handcalc.documents.step_lines import lay_out_step_formula
from handcalc.documents.worksheet import format_hint
from handcalc.engine.real import Real
from handcalc.generation.error_injection import get_result_steps
from handcalc.options.worksheet import Guidance
from handcalc.parallel_map import map_in_parallel
from handcalc.render.quiz.model import ChoiceGap, Quiz, QuizPart, QuizQuestion, QuizVersion

ESSAY_MARKS = 1


def build_worksheet_quiz(handouts: Sequence[Handout], guidance: Guidance) -> Quiz:
    context, titles = handouts[0].context, {get_title(handout.context) for handout in handouts}
    title = titles.pop() if len(titles) == 1 else context.messages.format_plain("quiz.title.practice")
    versions = map_in_parallel(partial(_build_version, guidance=guidance), handouts)
    question = QuizQuestion(context.messages.format_plain("quiz.title.question", number=1), versions)
    return Quiz(handouts[0].append_pack_code(title), [question], context.style, context.messages)


def _build_version(handout: Handout, guidance: Guidance) -> QuizVersion:
    context, builder = handout.context, GapBuilder(handout.context)
    appendix = [*build_caution_boxes(context), *build_remarks(context)]
    if handout.work:
        statement = error_exercise.list_erroneous_solution_blocks(handout, guidance)
        parts = _build_error_parts(handout, builder)
        appendix += error_exercise.list_corrected_blocks(context)
    else:
        statement = list(build_statement(context))
        parts = [_build_question_part(question, context, builder, guidance) for question in handout.questions]
        appendix += context.build_key_appendix(handout.questions)
    rounding = join_texts([format_quiz_rounding(context), *context.list_instructions()])
    instructions = format_quiz_instructions(rounding, [context])
    return QuizVersion(statement, parts, instructions, appendix, handout.number, handout.student)


def _build_question_part(
    question: Question, context: DocumentContext, builder: GapBuilder, guidance: Guidance
) -> QuizPart:
    test = context.model.select_decision_tests(())[0] if question.asks_decision else None
    form = builder.build_form(_list_answer_labels(question, context), question.text, test)
    has_essay = not form.answers or (question.writing_line_count > 0 and not test)
    solution = list(answer_key.build_answer_blocks(question, context))
    text = question.text if has_essay else remove_unasked_phrases(question.text, context.messages)
    if guidance == "guided" and form.answers:
        form.hints += _iter_hints(question, context)
    return _build_part(question.letter, text, form, solution, context, has_essay)


def _iter_hints(question: Question, context: DocumentContext) -> Iterator[Block]:
    """Yield the reasons and formulas that a guided worksheet prints."""
    notation, hint = context.notation, format_hint(question, context)
    formulas = tuple(
        formula
        for step in [step for section in question.sections for step in section.steps] or question.result_steps
        if context.get_header_style(step.name) in ("guided", "always")
        or step.name in context.result.cell_rows
        if (formula := lay_out_step_formula(step, notation)) != notation.lay_out_formula(step.name)
    )
    if hint:
        yield Sentence(hint, small=True)
    if formulas:
        yield Lines(formulas)


def _list_answer_labels(question: Question, context: DocumentContext) -> list[str]:
    """Return its result steps and requested tables or cells; failing those, its final tables."""
    result = context.result
    tables = [
        step
        for section in question.sections
        for step in section.steps
        if step.rule and not isinstance(step.value, Real)
    ]
    names = [step.name for step in tables if step.name in result.requested_names]
    if not names and not question.result_steps and not question.writing_line_count:
        names = [step.name for step in tables if not any(step.name in other.inputs for other in tables)]
    labels = []
    for name in names:
        rows = [row for other, row in result.requests if other == name] or result.cell_rows.get(name, [None])
        labels += [name] if None in rows else [f"{name}[{row}]" for row in rows]
    return list(dict.fromkeys([*labels, *(step.name for step in question.result_steps)]))


def _build_error_parts(handout: Handout, builder: GapBuilder) -> list[QuizPart]:
    from handcalc.checking.sheet_questions import FAULTY_STEP  # imports the parsers of work

    context, step_form = handout.context, AnswerForm()
    choices = [
        context.format_message("quiz.step.choice", number=number)
        for number, _ in enumerate(error_exercise.get_numbered_sections(context), 1)
    ]
    prompt = context.format_message("quiz.step.prompt")
    step_form.add_gap(ChoiceGap(FAULTY_STEP, prompt, choices, error_exercise.find_faulty_step(handout) - 1))
    value_form = builder.build_form((step.name for step in get_result_steps(context.result)), ())
    finding, correction = error_exercise.build_key_parts(handout)
    return [
        _build_part("a", context.format_message("quiz.step.task"), step_form, finding.blocks, context),
        _build_part("b", context.format_message("quiz.step.correct"), value_form, correction.blocks, context),
    ]


def _build_part(
    letter: str,
    text: Text,
    form: AnswerForm,
    solution: Sequence[Block],
    context: DocumentContext,
    has_essay: bool = False,
) -> QuizPart:
    label, marks = context.messages.format_plain("paper.part", letter=letter), sum(map(len, form.answers))
    return QuizPart(
        label,
        [text],
        solution,
        form.answers,
        form.blocks,
        marks,
        ESSAY_MARKS if has_essay else None,
        form.hints,
    )
