"""What a part's table asks for, and the edits that change it."""

from collections.abc import Callable
from typing import NamedTuple

from handcalc.errors import InputError
from handcalc.inputs.papers import MAX_PARTS
from handcalc.options.declaration import to_list
from handcalc.web.builder.draft import DraftQuestion, Table
from handcalc.web.builder.layout import PartLayout
from handcalc.web.page import PAGE_LEVEL_OPTION

ASK_KEYS = ("find", "plot", "explain")


class Ask(NamedTuple):
    """One item of a part's `find`, `plot` or `explain`."""

    key: str
    word: str

    @property
    def value(self) -> str:
        """Its value in the form."""
        return f"{self.key}:{self.word}"


def parse_ask(value: str) -> Ask | None:
    key, _, word = value.partition(":")
    return Ask(key, word) if key in ASK_KEYS and word else None


def list_asks(part: Table) -> list[Ask]:
    return [Ask(key, str(word)) for key in ASK_KEYS for word in to_list(part.get(key) or None)]


def add_ask(part: Table, ask: Ask) -> None:
    """A part has at most one plot."""
    words = [] if ask.key == "plot" else [item.word for item in list_asks(part) if item.key == ask.key]
    _set_words(part, ask.key, list(dict.fromkeys([*words, ask.word])))


def remove_asks(part: Table, is_removed: Callable[[Ask], bool]) -> bool:
    """Return whether `part` had an ask that satisfies `is_removed`."""
    asks = list_asks(part)
    keys = {ask.key for ask in asks if is_removed(ask)}
    for key in keys:
        _set_words(part, key, [ask.word for ask in asks if ask.key == key and not is_removed(ask)])
    return bool(keys)


def _set_words(part: Table, key: str, words: list[str]) -> None:
    if words:
        part[key] = words if len(words) > 1 else words[0]
    else:
        del part[key]


def append_part(question: DraftQuestion, part: Table) -> int:
    """Return the index of `part`."""
    if len(question.parts) >= MAX_PARTS:
        raise InputError(f"A question has at most {MAX_PARTS} parts: start another.", PAGE_LEVEL_OPTION)
    question.parts.append(part)
    return len(question.parts) - 1


def list_part_options(part: Table, layout: PartLayout) -> list[str]:
    """Return the options that `part` has fields for: those that it sets, and those of its requests."""
    words = (ask.word for ask in list_asks(part) if ask.key == "find")
    names = {*part, *(name for word in words for name in layout.list_request_options(word))}
    return [name for name in layout.option_names if name in names]


def find_blank_task(part: Table, question_table: Table, layout: PartLayout) -> str | None:
    """Return the first option, such as an event, that `part` needs and has no value for."""
    names = (name for name in list_part_options(part, layout) if name in layout.task_labels)
    return next((name for name in names if part.get(name, question_table.get(name, "")) == ""), None)
