"""Replaces the numbers in a ready-made story by placeholders, so that versions can vary them."""

import re
from fractions import Fraction

from handcalc.errors import InputError
from handcalc.inputs.model import Problem
from handcalc.papers.placeholders import resolve_placeholder
from handcalc.render.formats import to_plain_text
from handcalc.web.builder.layout import get_part_layout

_NUMBER = re.compile(r"(?<![\w.,{])\d+(?:\.\d+)?%?(?![\w}]|[.,]\d)")
ROW_COUNT_PLACEHOLDER = "n"


def list_placeholder_texts(problem: Problem) -> dict[str, str]:
    """Return what each placeholder prints, for the numbers that `problem` states."""
    try:
        model = problem.topic.build_model(problem)
        context = problem.topic.create_context(problem.topic.create_empty_result(model))
    except InputError:
        return {}
    option_names = problem.explicit_options & problem.topic.option_names
    names = [*problem.givens, *sorted(option_names - get_part_layout(problem.topic).task_labels.keys())]
    if problem.data:
        names.append(ROW_COUNT_PLACEHOLDER)
    texts = {}
    for name in names:
        try:
            texts[name] = to_plain_text((resolve_placeholder(name, [context]),))
            if _NUMBER.fullmatch(texts[name]) and (0 < Fraction(texts[name]) < 1 or name == "confidence"):
                texts[f"{name}%"] = to_plain_text((resolve_placeholder(f"{name}%", [context]),))
        except InputError:
            continue
    return texts


def insert_placeholders(story: str, problem: Problem) -> str:
    """A number is replaced only if it occurs once, and exactly one placeholder prints it."""
    texts, numbers = list_placeholder_texts(problem), _NUMBER.findall(story)

    def replace_number(match: re.Match[str]) -> str:
        names = [name for name, text in texts.items() if text == match[0]]
        return f"{{{names[0]}}}" if len(names) == 1 and numbers.count(match[0]) == 1 else match[0]

    return _NUMBER.sub(replace_number, story)
