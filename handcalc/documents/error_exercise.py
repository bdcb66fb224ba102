"""The "find the mistake" worksheet and its key."""

from collections.abc import Iterator
from dataclasses import replace

from handcalc.core.blocks import Block, Document, Heading, Lines, Part, Sentence, Space, Text
from handcalc.documents import answer_key
from handcalc.documents.context import DocumentContext
from handcalc.documents.handout import Handout, build_name_and_date_fields
from handcalc.documents.problem_statement import build_statement, get_title
from handcalc.documents.records import Section
from handcalc.documents.sections import build_part, group_step_lines
from handcalc.documents.step_lines import lay_out_step, lay_out_step_formula
from handcalc.documents.tables import build_column_table, select_table_columns
from handcalc.documents.worksheet import format_rounding_instruction, lay_out_answer_box
from handcalc.engine.columns import Column
from handcalc.engine.layout_nodes import LayoutNode, build_row
from handcalc.engine.steps import Step
from handcalc.generation.error_injection import get_result_steps
from handcalc.options.worksheet import Guidance

CORRECTION_LINE_COUNTS = {"guided": 4, "table": 4, "questions": 0}


def get_numbered_sections(context: DocumentContext) -> list[Section]:
    return [section for section in context.list_sections() if section.steps]


def find_faulty_step(handout: Handout) -> int:
    names = [[step.name for step in section.steps] for section in get_numbered_sections(handout.context)]
    return next(
        number
        for number, section_names in enumerate(names, 1)
        if handout.injected_error.name in section_names
    )


def list_erroneous_solution_blocks(handout: Handout, guidance: Guidance) -> list[Block]:
    """Return the problem, and the solution that has the mistake."""
    context = handout.context
    erroneous_context = replace(context, result=handout.injected_error.result)
    parts = []
    for number, section in enumerate(get_numbered_sections(context), 1):
        part = build_part(section, str(number), context)
        lead = part.lead if section.subject else ()  # the lead identifies the subject
        parts.append(
            replace(
                part,
                lead=lead,
                blocks=tuple(_build_erroneous_blocks(section, context, erroneous_context, guidance)),
            )
        )
    return [
        *build_statement(context),
        *_build_task_sentences(context),
        Heading(context.format_message("worksheet.mistake.heading")),
        Sentence(context.format_message("worksheet.mistake.lead")),
        *parts,
    ]


def build_exercise_document(handout: Handout, guidance: Guidance) -> Document:
    context = handout.context
    answers: list[Block] = [
        Lines(tuple(lay_out_answer_box(step, context) for step in get_result_steps(context.result)))
    ]
    if line_count := CORRECTION_LINE_COUNTS[guidance]:
        answers.insert(0, Space(line_count, ruled=False))
    blocks = (
        build_name_and_date_fields(handout.student, context.messages),
        *list_erroneous_solution_blocks(handout, guidance),
        Part("a", context.format_message("worksheet.mistake.find"), (), (Space(2),)),
        Part(
            "b",
            context.format_message("worksheet.mistake.correct"),
            format_rounding_instruction(context),
            tuple(answers),
        ),
    )
    return Document(get_title(context), blocks, context.style, handout.label)


def _build_task_sentences(context: DocumentContext) -> list[Sentence]:
    """Return the tasks, such as the level of an interval, if a worksheet leaves them to its questions."""
    if context.get_worksheet_view().describe_problem():
        return []
    return list(map(Sentence, context.describe_problem()))


def _build_erroneous_blocks(
    section: Section, context: DocumentContext, erroneous_context: DocumentContext, guidance: Guidance
) -> Iterator[Block]:
    """Yield the erroneous numbers beside the correct formulas, so that only the numbers show the error."""
    if columns := [step for step in section.steps if isinstance(step.value, Column)]:
        yield from erroneous_context.build_section_tables(section) or build_column_table(
            [erroneous_context.steps[step.name] for step in select_table_columns(columns, context)],
            erroneous_context,
        )

    def lay_out_erroneous_step(step: Step) -> LayoutNode:
        erroneous_step = erroneous_context.steps[step.name]
        numbers = build_row(lay_out_step(erroneous_step, context.notation)).items[
            len(build_row(lay_out_step_formula(erroneous_step, context.notation)).items) :
        ]
        left = (
            lay_out_step_formula(step, context.notation)
            if guidance == "guided"
            else context.notation.lay_out_formula(step.name)
        )
        return build_row(left, *numbers)

    yield from group_step_lines(
        {step: lay_out_erroneous_step(step) for step in section.steps if step not in columns}, context
    )


def _describe_injected_error(handout: Handout) -> Text:
    context, injected_error = handout.context, handout.injected_error
    expected_step = context.steps[injected_error.name]
    assert expected_step.rule
    parameters = {
        "number": find_faulty_step(handout),
        "what": (context.notation.lay_out_formula(expected_step.name),),
        "wrong": (context.notation.lay_out_formula(injected_error.error_variant.formula),),
        "right": (context.notation.lay_out_formula(expected_step.rule.formula),),
    }
    location = "column" if isinstance(expected_step.value, Column) else "line"
    description = context.format_message(f"check-slips.{injected_error.error_variant.id}.is")
    return context.format_message(f"worksheet.mistake.in-a-{location}", slip=description, **parameters)


def build_key_parts(handout: Handout) -> list[Part]:
    context = handout.context
    results = Lines(tuple(map(context.lay_out_result, get_result_steps(context.result))))
    return [
        Part(
            "a",
            context.format_message("worksheet.mistake.find"),
            (),
            (Sentence(_describe_injected_error(handout)),),
        ),
        Part("b", context.format_message("worksheet.mistake.correct"), (), (results,)),
    ]


def list_corrected_blocks(context: DocumentContext) -> list[Block]:
    return [
        Heading(context.format_message("worksheet.mistake.corrected")),
        *(
            replace(build_part(section, str(number), context), lead=())
            for number, section in enumerate(get_numbered_sections(context), 1)
        ),
    ]


def build_key_document(handout: Handout, seed: int | None) -> Document:
    blocks = [*build_key_parts(handout), *list_corrected_blocks(handout.context)]
    return answer_key.assemble_key_document(handout, seed, blocks)


def collect_final_answers(handout: Handout) -> dict[Text, Text]:
    context = handout.context
    parameters = {
        "number": find_faulty_step(handout),
        "what": (context.notation.lay_out_formula(handout.injected_error.name),),
    }
    answers = {
        context.format_message("worksheet.mistake.column"): context.format_message(
            "worksheet.mistake.where", **parameters
        )
    }
    return answers | answer_key.collect_final_answers(handout)
