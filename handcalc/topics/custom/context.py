"""The documents of a user's formula sheet, in which results carry their units."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from handcalc.core.blocks import Block, Sentence, Text
from handcalc.documents.amounts import lay_out_with_unit
from handcalc.documents.step_lines import build_relation
from handcalc.engine.layout_nodes import LayoutNode, Number, build_row
from handcalc.engine.real import Real
from handcalc.engine.steps import Step
from handcalc.topics.declarative.context import DeclaredContext


@dataclass(frozen=True)
class CustomContext(DeclaredContext):
    def _append_unit(self, name: str, value: LayoutNode) -> LayoutNode:
        return lay_out_with_unit(value, self.model.sheet.get_quantity(name).unit)

    def describe_quantity(self, name: str) -> Text:
        """Return the bare symbol if there are no words, so that callers do not print it twice."""
        description = super().describe_quantity(name)
        has_words = any(isinstance(part, str) for part in description)
        return description if has_words else (self.notation.lay_out_formula(name),)

    def lay_out_result(self, step: Step) -> LayoutNode:
        relation, value = self.lay_out_relation_and_value(step)
        return build_row(
            self.notation.lay_out_formula(step.name), relation, self._append_unit(step.name, value)
        )

    def format_value(self, name: str, value: Step | Real | Decimal) -> Text:
        if isinstance(value, Decimal):
            return (self._append_unit(name, Number(value)),)
        return super().format_value(name, value)

    def describe_problem(self) -> list[Text]:
        angle_remark = self.format_message("topic.assumptions")
        return [*super().describe_problem(), *([angle_remark] if self.document["assumptions"] else [])]

    def build_answer_blocks(self) -> Iterator[Block]:
        yield from super().build_answer_blocks()
        for step in self.steps.values():
            for root in step.other_roots:
                digits = step.precision.round_for_display(root)
                line = build_row(
                    self.notation.lay_out_formula(step.name),
                    build_relation(Real.from_number(digits) == root and not step.was_rounded),
                    self._append_unit(step.name, Number(digits)),
                )
                yield Sentence(self.format_message("topic.second-answer", line=line))
