"""Rewrites library messages so that they name the page's fields, not flags or quantity identifiers."""

import re
from collections.abc import Callable, Mapping

from markupsafe import Markup, escape

from handcalc.core.topic import Topic
from handcalc.web.fields import Field, get_field_name
from handcalc.web.form_layout import FormLayout

# Quoted text is user input, and is never rewritten. An apostrophe inside a word does not end it.
_QUOTED = r"(?<!\w)'(?:[^']|'(?=\w))*'"
_FLAG = r"(?<![\w-])--(?P<option>[a-z]+(?:-[a-z]+)*)"
_TOKEN = re.compile(
    rf"{_QUOTED}|(?:\b(?P<verb>[Aa]dd|[Gg]ive) )?{_FLAG}|(?<![\w.])(?P<quantity>[a-z]\w*(?:\[\d+\])?)"
)
_CLAUSE = re.compile(rf"(?:{_QUOTED}|[^.:;]|[.:;](?! ))+[.:;]?\s*")


def format_message(
    message: str,
    layout: FormLayout,
    fields: Mapping[str, Field],
    quantity_labels: Mapping[str, str] | None = None,
    advice: Mapping[str, str] | None = None,
) -> Markup:
    """Return `message` as HTML, in the terms of a form of `layout` that has `fields`, by option name.

    `quantity_labels` maps quantity identifiers to labels, and overrides those of the topic.
    `advice` adds patterns and their replacements to those of `layout`.
    """
    for pattern, replacement in {**layout.config["advice"], **(advice or {})}.items():
        message = re.sub(f"{_QUOTED}|(?P<advice>{pattern})", _replace_advice(replacement), message)
    message = _remove_unavailable_advice(message, fields)
    parts: list[str] = []
    position = 0
    while token := _TOKEN.search(message, position):
        parts.append(message[position : token.start()])
        position = token.end()
        if token["option"]:
            markup, length = _format_option(token, fields)
            parts.append(markup)
            position += length
        elif name := token["quantity"]:
            label = (quantity_labels or {}).get(name) or get_quantity_label(layout.topic, name)
            parts.append(Markup("<b>{}</b>").format(label) if label else name)
        else:
            parts.append(token[0])
    return Markup().join([*parts, message[position:]])


def format_prompt(message: str) -> Markup:
    """Return `message` in the style of a question to the user, and not of an error."""
    return Markup('<span class="question">{}</span>').format(message)


def format_count(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def get_quantity_label(topic: Topic, name: str) -> Markup | None:
    """Return the label of the quantity identifier `name`, or None if it has none."""
    for pattern, template in topic.form.quantity_labels.items():
        if match := re.fullmatch(pattern, name):
            return _format_symbol(match.expand(template))
    return None


def _format_symbol(symbol: str) -> Markup:
    base, _, subscript = symbol.partition("_")
    return Markup("{}<sub>{}</sub>").format(base, subscript) if subscript else escape(base)


def _replace_advice(replacement: str) -> Callable[[re.Match[str]], str]:
    return lambda match: match[0] if match["advice"] is None else replacement


def _get_field(option: str, fields: Mapping[str, Field]) -> Field | None:
    return fields.get(get_field_name(option.replace("-", "_")))


def _remove_unavailable_advice(message: str, fields: Mapping[str, Field]) -> str:
    """Remove each clause after the first that names an option which is not in `fields`."""
    clauses = _CLAUSE.findall(message)
    available = clauses[:1] + [
        clause
        for clause in clauses[1:]
        if all(_get_field(token["option"], fields) for token in _TOKEN.finditer(clause) if token["option"])
    ]
    return message if available == clauses else "".join(available).rstrip(".:; ") + "."


def _format_option(token: re.Match[str], fields: Mapping[str, Field]) -> tuple[Markup, int]:
    """Return the HTML for a flag and its choice, and the length of the choice that follows `token`."""
    field = _get_field(token["option"], fields)
    verb = token["verb"] or ""
    if field is None:
        return escape(f"{verb} the {token['option'].replace('-', ' ')} option".lstrip()), 0
    label = Markup("<b>{}</b>").format(field.label)
    value = re.match(r" ([\w-]+)", token.string[token.end() :])
    choice = field.get_choice_label(value[1]) if value else None
    length = value.end() if value and choice else 0
    if not verb:
        return (Markup("{} “{}”").format(label, choice) if choice else label), length
    if choice:
        action, target = "set", Markup("{} to “{}”").format(label, choice)
    elif field.kind == "flag":
        action, target = "tick", label
    elif verb.lower() == "add" and not field.choices:
        action, target = "fill in", label
    else:
        action, target = verb, label
    return Markup("{} {}").format(action.capitalize() if verb.istitle() else action, target), length
