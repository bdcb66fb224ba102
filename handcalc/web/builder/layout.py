"""The builder's fields at each level of a paper, derived from the declarations and fields.toml."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache

from handcalc.api.problems import get_topic
from handcalc.core.topic import Topic
from handcalc.options.declaration import get_declared_options
from handcalc.options.papers import PaperKeys, PartKeys, QuestionKeys
from handcalc.options.practice import PracticeOptions
from handcalc.web.fields import ROUNDING_FIELD, Field, build_option_field, format_label
from handcalc.web.problem_layout import build_problem_layout

PAPER_PREFIX, QUESTION_PREFIX, PART_PREFIX = "paper.", "question.", "part."
# The problem form's fields that the builder has at another level.
RELOCATED_NAMES = ("title", "story", "find", "paper", "decimal_comma")


def _build_key_fields(level: str, declaration: type) -> list[Field]:
    wordings = build_problem_layout(get_topic(None)).config["builder"]["fields"][level]
    options = get_declared_options(declaration)
    return [build_option_field(name, options[name], wording) for name, wording in wordings.items()]


def _add_prefix(prefix: str, fields: Iterable[Field]) -> dict[str, Field]:
    """Return `fields` by key, renamed so that they are distinct from those of the problem form."""
    return {
        item.name: replace(item, name=prefix + item.name, option=item.name, sources=()) for item in fields
    }


@cache
def get_paper_fields() -> dict[str, Field]:
    layout = build_problem_layout(get_topic(None))
    style_fields = layout.get_fields(layout.config["builder"]["paper_options"])
    return _add_prefix(PAPER_PREFIX, [*_build_key_fields("paper", PaperKeys), *style_fields])


@cache
def get_question_fields() -> dict[str, Field]:
    return _add_prefix(QUESTION_PREFIX, _build_key_fields("question", QuestionKeys))


@cache
def get_version_fields() -> dict[str, Field]:
    wording = build_problem_layout(get_topic(None)).config["pack"]["fields"]["roster"]
    fields = [*_build_key_fields("versions", PracticeOptions), Field("roster", **wording)]
    return {item.name: item for item in fields}


class PartLayout:
    """The fields of a part, and the wording of what it can ask, for one topic."""

    def __init__(self, topic: Topic) -> None:
        layout = build_problem_layout(topic)
        self.config = layout.config["builder"]
        # Each of these options makes a part of its own, as an event does.
        self.task_labels: dict[str, str] = {
            name: label for name, label in self.config["tasks"].items() if name in layout.options
        }
        request_options = (
            name for item in self.config["requests"].values() for name in item.get("options", ())
        )
        self.option_names = [
            name for name in dict.fromkeys([*self.task_labels, *request_options]) if name in layout.options
        ]
        inherited = self.config["inherited"]
        self._fields = _build_key_fields("part", PartKeys)
        for item in layout.get_fields([*self.option_names, ROUNDING_FIELD]):
            if item.name in self.task_labels:
                self._fields.append(
                    replace(item, hint=self.config["task_hint"].format(item.name), is_wide=True)
                )
            elif item.choices:
                choices = {value or item.default: label for value, label in item.choices.items()}
                self._fields.append(replace(item, choices={"": inherited} | choices | {"": inherited}))
            else:
                self._fields.append(replace(item, placeholder=inherited))

    def get_fields(self, index: int) -> dict[str, Field]:
        return _add_prefix(f"{PART_PREFIX}{index}.", self._fields)

    def get_request_label(self, word: str) -> str:
        return str(self.config["requests"].get(word, {}).get("label") or format_label(word))

    def list_request_options(self, word: str) -> list[str]:
        names = self.config["requests"].get(word, {}).get("options", ())
        return [name for name in names if name in self.option_names]

    def get_plot_label(self, name: str) -> str:
        return str(self.config["plots"].get(name) or format_label(name))


get_part_layout = lru_cache(maxsize=64)(PartLayout)
