"""`handcalc.list_topics` and `handcalc.describe_topic`"""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, Literal, get_args

from handcalc.api import problems
from handcalc.api.renderable import Renderable
from handcalc.core.blocks import Document, Heading, Lines, Sentence, Style
from handcalc.core.formula_sheet import Tail
from handcalc.core.topic import Topic
from handcalc.documents.context import DocumentContext
from handcalc.documents.topic_sheet import (
    build_formula_parts,
    build_symbol_blocks,
    build_usage_blocks,
    collect_symbols,
)
from handcalc.errors import InputError
from handcalc.inputs.problem_files import is_formula_sheet_path
from handcalc.options.common import StyleOptions
from handcalc.options.declaration import format_flag, to_list, validate_options
from handcalc.render.formats import to_plain_text


class TopicSheet(Renderable):
    """The formulas and symbols of a topic, with its options and an example."""

    def __init__(self, topic: Topic, topic_argument: str, style: Style) -> None:
        self._topic, self._style = topic, style
        parts, names = problems.load_general_formulas(topic)
        self._contexts = list(_iter_reference_contexts(topic, not parts))
        self._parts = parts or build_formula_parts(self._contexts)
        symbols = collect_symbols(self._contexts)
        self._symbols = {name: symbols[name] for name in names or symbols if name in symbols}
        self._flags = [format_flag(name) for name in sorted(topic.option_names)]
        self._command = _format_command(topic_argument, topic.example)

    def __repr__(self) -> str:
        return f"<TopicSheet: {self._topic.title}>"

    @property
    def _documents(self) -> Sequence[Document]:
        context, summary = self._contexts[0], self._topic.summary
        remark = context.messages.get_template(f"topic-sheet.remark.{self._topic.name}")
        blocks = (
            *([Sentence((summary,))] if summary else []),
            Heading(context.format_message("topic-sheet.formulas")),
            *([Sentence((remark,))] if remark else []),
            *self._parts,
            *build_symbol_blocks(self._symbols, context),
            *build_usage_blocks(context, self._flags, self._command),
        )
        title = context.messages.format_plain("topic-sheet.title", title=self._topic.title)
        return [Document(title, blocks, self._style)]

    def to_dict(self) -> dict[str, Any]:
        blocks = [block for part in self._parts for block in part.blocks if isinstance(block, Lines)]
        return {
            "topic": self._topic.name,
            "title": self._topic.title,
            "formulas": [to_plain_text((line,)) for block in blocks for line in block.lines],
            "quantities": {
                name: dict(zip(("symbol", "description", "unit"), map(to_plain_text, texts), strict=True))
                for name, texts in self._symbols.items()
            },
            "options": self._flags,
            "example": self._command,
        }


def _iter_reference_contexts(topic: Topic, includes_variations: bool) -> Iterator[DocumentContext]:
    """Yield the solution of each reference problem, and of its variations: other tails, and pooled."""
    variations: list[dict[str, object]] = [{"tail": tail} for tail in get_args(Tail)]
    variations.append({"pooled": True})
    variations = [item for item in variations if includes_variations and item.keys() <= topic.option_names]
    for problem_options in topic.reference_problems:
        # Without labels, the descriptions are general.
        options = {
            key: value for key, value in problem_options.items() if not key.endswith(("_name", "_unit"))
        }
        options["topic"] = topic.option_value
        if "confidence" in options:  # so that no test shares its critical value with the interval
            options["confidence"] = "99"
        contexts = []
        for variation in variations:
            with suppress(InputError):  # the option does not apply to this problem
                contexts.append(
                    topic.create_reference_context(problems.load_problem(None, options | variation))
                )
        yield from contexts or [topic.create_reference_context(problems.load_problem(None, options))]


def _format_command(topic_argument: str, options: Mapping[str, Any]) -> str:
    if not options or "\n" in topic_argument:
        return ""
    words = ["handcalc", "solve", "--topic", topic_argument]
    for name, value in options.items():
        if name in ("title", "story"):
            continue
        items = (
            [f"{key}={item}" for key, item in value.items()] if isinstance(value, dict) else to_list(value)
        )
        if isinstance(value, list) and all(
            re.fullmatch(r"[-\d./]+", str(item)) for item in items
        ):  # one column
            items = [" ".join(map(str, items))]
        for item in items:
            words += [format_flag(name)] if item is True else [format_flag(name), str(item)]
    return shlex.join(words)


def list_topics() -> dict[str, str]:
    """Return the title of each built-in topic, by the name that the `topic` option takes."""
    return {topic.name: topic.title for topic in problems.list_topics()}


def describe_topic(topic: str | PathLike[str], *, paper: Literal["a4", "letter"] = "a4") -> TopicSheet:
    """Return the formula sheet of a built-in topic, or of a user's .toml file.

    describe_topic("mean").save("sheet.pdf")
    """
    name, style = str(topic), Style(validate_options(StyleOptions, {"paper": paper})["paper"])
    is_path = is_formula_sheet_path(name)
    sheet = TopicSheet(problems.get_topic(name), Path(name).name if is_path else name, style)
    sheet.source_paths = (Path(name),) if is_path else ()
    return sheet
