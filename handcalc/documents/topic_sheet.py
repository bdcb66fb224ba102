"""The formula sheet of a topic: its formulas under the headings of a solution, then its names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from handcalc.core.blocks import Block, Heading, Lines, Part, Sentence, Table, Text
from handcalc.documents.context import DocumentContext
from handcalc.documents.records import Section
from handcalc.documents.step_lines import lay_out_step_formula
from handcalc.engine.layout_nodes import LayoutNode, Word, build_row
from handcalc.engine.steps import Step


@dataclass
class FormulaGroup:
    title: Text
    lead: Text
    # For each formula, its condition in each problem that uses it.
    conditions: dict[LayoutNode, list[str]] = field(default_factory=dict)


def build_formula_parts(contexts: Sequence[DocumentContext]) -> list[Part]:
    """Merge the formulas that the solutions of `contexts` use. Rearranged ones are omitted."""
    groups: dict[Text, FormulaGroup] = {}
    for context in contexts:
        for section in context.list_sections():
            steps = [step for step in section.steps if _has_formula(step, context)]
            if not steps:
                continue
            title, lead = context.describe_section(Section(section.name, steps, section.subject))
            group = groups.setdefault(title, FormulaGroup(title, lead))
            if group.lead != lead:  # it holds for one problem only
                group.lead = ()
            for step in steps:
                line = lay_out_step_formula(step, context.notation)
                group.conditions.setdefault(line, []).append(_describe_condition(step, context))
    return [
        Part(str(number), group.title, group.lead, (Lines(tuple(_iter_labelled_lines(group))),))
        for number, group in enumerate(groups.values(), 1)
    ]


def _has_formula(step: Step, context: DocumentContext) -> bool:
    if step.rule is None or step.rule.direction == "inverse":
        return False
    return lay_out_step_formula(step, context.notation) != context.notation.lay_out_formula(step.name)


def _describe_condition(step: Step, context: DocumentContext) -> str:
    assert step.rule
    options: dict[str, object] = dict(context.model.problem.options)
    names = sorted(context.model.sheet.get_option_uses(step.rule))
    keys = [f"topic-sheet.condition.{name}.{str(options.get(name)).lower()}" for name in names]
    return ", ".join(filter(None, map(context.messages.get_template, keys)))


def _iter_labelled_lines(group: FormulaGroup) -> Iterator[LayoutNode]:
    for line, conditions in group.conditions.items():
        label = " or ".join(dict.fromkeys(conditions))
        yield build_row(line, Word(f"\u2003({label})")) if all(conditions) else line


def collect_symbols(contexts: Sequence[DocumentContext]) -> dict[str, tuple[Text, Text, Text]]:
    """Return the symbol, description and unit of each quantity that the solutions name."""
    symbols: dict[str, tuple[Text, Text, Text]] = {}
    for context in contexts:
        for name in context.steps:
            spec, symbol = context.model.sheet.get_quantity(name), context.notation.lay_out_formula(name)
            description = context.describe_quantity(name)
            has_words = any(isinstance(part, str) for part in description)
            if spec.symbol and spec.role != "internal" and (has_words or spec.unit):
                symbols.setdefault(name, ((symbol,), description, (spec.unit,)))
    return symbols


def build_symbol_blocks(
    symbols: Mapping[str, tuple[Text, Text, Text]], context: DocumentContext
) -> Iterator[Block]:
    format_message = context.format_message
    has_units = any(unit for _, _, (unit,) in symbols.values())
    keys = ["symbol", "meaning", *(["unit"] if has_units else []), "name"]
    rows = tuple(
        (symbol, description, *([unit] if has_units else []), (name,))
        for name, (symbol, description, unit) in symbols.items()
    )
    yield Heading(format_message("topic-sheet.symbols"))
    yield Table(tuple(format_message(f"topic-sheet.column.{key}") for key in keys), rows)


def build_usage_blocks(context: DocumentContext, flags: Sequence[str], command: str) -> Iterator[Block]:
    if flags:
        yield Sentence(context.format_message("topic-sheet.options", flags=", ".join(flags)), small=True)
    if command:
        yield Sentence(context.format_message("topic-sheet.example", command=command), small=True)
