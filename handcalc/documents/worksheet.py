"""The sheet to fill in. Only the rounding rule and the first row of a guided table depend on an answer."""

from collections.abc import Iterator, Sequence

from handcalc.core.blocks import Block, Document, Lines, Part, Plots, Sentence, Space, Text
from handcalc.core.messages import join_texts
from handcalc.documents.context import DocumentContext
from handcalc.documents.handout import Handout, build_name_and_date_fields
from handcalc.documents.problem_statement import build_statement, get_title
from handcalc.documents.questions import is_internal
from handcalc.documents.records import Question
from handcalc.documents.step_lines import build_relation, lay_out_step_formula
from handcalc.documents.worksheet_tables import build_blank_tables
from handcalc.engine.columns import Column
from handcalc.engine.formula import FunctionCall, collect_function_names
from handcalc.engine.functions import LOOKUP_FUNCTIONS
from handcalc.engine.layout_nodes import Blank, LayoutNode, Word, build_row
from handcalc.engine.matrices import Matrix
from handcalc.engine.real import Real
from handcalc.engine.steps import Step
from handcalc.options.worksheet import Guidance
from handcalc.render.formats import to_plain_text

EQUATION_WIDTH = 24
ALGEBRA_LINE_COUNT = 6
MAX_CALCULATION_LINES = 3
SMALL_ANSWER_LIMIT = Real.from_number(1, 1000)


def build_worksheet_document(handout: Handout, guidance: Guidance) -> Document:
    context = handout.context
    blocks = (
        build_name_and_date_fields(handout.student, context.messages),
        *build_statement(context),
        Sentence(_format_instructions(context, guidance)),
        *(_build_question_part(question, context, guidance) for question in handout.questions),
    )
    return Document(get_title(context), blocks, context.style, handout.label)


def format_rounding_instruction(context: DocumentContext) -> Text:
    precision = context.model.precision
    if precision.figures:
        key = "figures" if precision.figures > 1 else "figure"
    else:
        key = {None: "usual", 0: "whole", 1: "decimal"}.get(precision.decimals, "decimals")
    if key == "usual" and _has_small_answers(context):
        key = "small"
    digits = context.format_message(
        f"worksheet.digits.{key}", count=precision.figures or precision.decimals or 0
    )
    scope = "steps" if context.model.problem.options["round_steps"] else "answers"
    key = "exact.instruction" if precision.shows_exact_forms else f"worksheet.round.{scope}"
    return context.format_message(key, digits=digits)


def _has_small_answers(context: DocumentContext) -> bool:
    """Return whether 4 decimal places would leave an answer other than a probability at most one digit."""
    return any(
        isinstance(step.value, Real)
        and step.value
        and abs(step.value) < SMALL_ANSWER_LIMIT
        and context.model.sheet.get_quantity(name).domain != "probability"
        for name, step in context.steps.items()
        if step.rule
    )


def list_equipment_instructions(context: DocumentContext) -> list[Text]:
    """Return the sentence on statistical tables, if a step needs them."""
    rules = [step.rule for step in context.steps.values() if step.rule]
    if any(rule.uses_tables for rule in rules):
        return [context.format_message("worksheet.printed-tables")]
    if any(collect_function_names(rule.formula) & LOOKUP_FUNCTIONS.keys() for rule in rules):
        return [context.format_message("worksheet.tables")]
    return []


def _format_instructions(context: DocumentContext, guidance: Guidance) -> Text:
    sentences = [format_rounding_instruction(context), *context.list_instructions()]
    sentences += list_equipment_instructions(context)
    if guidance == "questions":
        sentences.append(context.format_message("worksheet.own-paper"))
    return join_texts(sentences)


def _build_question_part(question: Question, context: DocumentContext, guidance: Guidance) -> Part:
    blocks, line_count = list(question.blocks), question.writing_line_count
    has_boxes = bool(question.sections or question.result_steps)
    if guidance == "questions":
        blocks += _build_answer_blanks(question, context) if has_boxes else ()
        line_count -= 1  # lets a plain sheet of questions fit one page
    else:
        blocks += question.scaffold_blocks
        if question.build_blanks:
            blocks += question.build_blanks(guidance == "guided")
        elif has_boxes:
            blocks += _build_step_blanks(question, context, guidance == "guided")
    if question.asks_decision:
        format_plain = context.messages.format_plain
        from handcalc.checking.decisions import DECISION  # solutions import this module, and need no grader

        box = Blank(DECISION, format_plain("decision.label"), EQUATION_WIDTH)
        prompt = Word(format_plain("decision.prompt") + "\N{NO-BREAK SPACE}")
        blocks.append(Lines((build_row(prompt, box),)))
        line_count -= 1
    if line_count > 0:
        blocks.append(Space(line_count))
    hint = format_hint(question, context) if guidance == "guided" else ()
    has_grid = any(isinstance(block, Plots) for block in blocks)
    return Part(question.letter, question.text, hint, tuple(blocks), is_aside=has_grid)


def format_hint(question: Question, context: DocumentContext) -> Text:
    """Return the solution's reason for each step, and the formulas that are too long for a header."""
    hints = []
    for section in question.sections:
        key = f"worksheet.hint.{section.name}"
        has_own_hint = context.messages.get_template(key) is not None
        hints.append(context.format_message(key) if has_own_hint else context.describe_section(section)[1])
    formulas = [
        lay_out_step_formula(step, context.notation)
        for section in question.sections
        for step in section.steps
        if context.get_header_style(step.name) == "above" and step.name not in context.result.cell_rows
    ]
    if formulas:
        hints.append(context.format_message("worksheet.use", formulas=context.messages.format_list(formulas)))
    return join_texts(dict.fromkeys(hints))


def _build_answer_blanks(question: Question, context: DocumentContext) -> Iterator[Block]:
    steps = (step for section in question.sections for step in section.steps)
    requested_steps = [step for step in steps if step.name in context.result.requested_names]
    lines = (
        *(lay_out_answer_box(step, context) for step in question.result_steps),
        *_lay_out_cell_boxes(requested_steps, context, with_formula=False),
        *_lay_out_equation_blank(question, context, with_formula=False),
    )
    yield Lines(lines) if lines else Space(2, ruled=False)


def _build_step_blanks(question: Question, context: DocumentContext, is_guided: bool) -> Iterator[Block]:
    """Yield tables and boxes in working order, with room to calculate."""
    notation = context.notation
    steps = [
        step
        for step in [step for section in question.sections for step in section.steps] or question.result_steps
        if is_guided or step in question.result_steps or not is_internal(step.name, context)
    ]
    columns = [
        step for step in steps if isinstance(step.value, Column) and step.name not in context.result.cell_rows
    ]
    if columns:
        yield from build_blank_tables(columns, context, is_guided)
    for step in steps:
        if isinstance(step.value, Matrix):
            yield Lines(
                (lay_out_step_formula(step, notation) if is_guided else notation.lay_out_formula(step.name),)
            )
            yield Space(min(len(step.value.rows), ALGEBRA_LINE_COUNT), ruled=False)
    scalars = [step for step in steps if isinstance(step.value, Real)]
    if scalars:
        yield Lines(tuple(lay_out_answer_box(step, context, is_guided) for step in scalars))
    if cell_boxes := _lay_out_cell_boxes(steps, context, is_guided):
        yield Lines(tuple(cell_boxes))
    needed_line_count = sum(map(_needs_arithmetic, scalars)) or len(cell_boxes)
    if line_count := question.calculation_line_count or min(needed_line_count, MAX_CALCULATION_LINES):
        yield Space(line_count, ruled=False)
    if equation := _lay_out_equation_blank(question, context, is_guided):
        yield Lines(tuple(equation))


def _needs_arithmetic(step: Step) -> bool:
    """Counting and adding up a column need no room."""
    if step.rule is None:
        return False
    return not (
        isinstance(step.rule.formula, FunctionCall) and step.rule.formula.function in ("total", "count")
    )


def build_blank(step: Step, context: DocumentContext) -> Blank:
    words = to_plain_text(context.describe_quantity(step.name))
    symbol = to_plain_text((context.notation.lay_out_formula(step.name),))
    return Blank(step.name, words if words.removeprefix("the ") == symbol else f"{words}, {symbol}")


def lay_out_answer_box(step: Step, context: DocumentContext, with_formula: bool = False) -> LayoutNode:
    """Every box has one width and one relation sign, so that neither reveals the answer."""
    symbol = context.notation.lay_out_formula(step.name)
    left_side = lay_out_step_formula(step, context.notation) if with_formula else symbol
    if prefix := context.get_box_prefix(step.name):
        left_side = build_row(Word(prefix), left_side)
    return build_row(left_side, build_relation(True), build_blank(step, context))


def _lay_out_cell_boxes(
    steps: Sequence[Step], context: DocumentContext, with_formula: bool
) -> list[LayoutNode]:
    """Return a box for each needed cell of those `steps` that are needed only in some rows."""
    boxes: list[LayoutNode] = []
    for row_number, cells in context.result.group_cells(steps).items():
        prefix = Word(context.messages.format_plain("solution.in-row", row=row_number))
        for cell in cells:
            symbol = context.notation.lay_out_formula(cell.name)
            label = context.messages.format_plain(
                "worksheet.cell", column=to_plain_text((symbol,)), row=row_number
            )
            left_side = lay_out_step_formula(cell, context.notation) if with_formula else symbol
            boxes.append(
                build_row(prefix, left_side, build_relation(True), Blank(f"{cell.name}[{row_number}]", label))
            )
    return boxes


def _lay_out_equation_blank(
    question: Question, context: DocumentContext, with_formula: bool
) -> list[LayoutNode]:
    if question.equation is None:
        return []
    left_side = question.equation.definition if with_formula else question.equation.symbol
    blank = Blank(question.equation.name, context.messages.format_plain("worksheet.equation"), EQUATION_WIDTH)
    return [build_row(left_side, build_relation(True), blank)]
