"""The notes that every topic has."""

from collections.abc import Iterator, Sequence

from handcalc.core.blocks import Block, Box, Sentence, Text
from handcalc.documents.context import DocumentContext, NamingContext
from handcalc.documents.records import Note
from handcalc.options.declaration import format_flag

MAX_LISTED_ITEMS = 40


def format_truncated_list(items: Sequence[object], context: NamingContext) -> Text:
    listed_items = list(items[:MAX_LISTED_ITEMS])
    if len(items) > MAX_LISTED_ITEMS:
        listed_items.append(context.format_message("notes.more", count=len(items) - MAX_LISTED_ITEMS))
    return context.messages.format_list(listed_items)


def format_row_numbers(row_numbers: Sequence[int], context: NamingContext) -> Text:
    key = "notes.rows" if len(row_numbers) > 1 else "notes.row"
    return context.format_message(key, rows=format_truncated_list(row_numbers, context))


def build_excluded_row_notes(context: NamingContext) -> Iterator[Note]:
    data = context.model.problem.data
    locations_by_reason: dict[str, list[str]] = {}
    for row in data.excluded_rows if data else ():
        locations_by_reason.setdefault(row.reason, []).append(row.location)
    for reason, locations in locations_by_reason.items():
        text = context.format_message(
            "notes.left-out", places=format_truncated_list(locations, context), reason=reason
        )
        yield Note("rows-left-out", text, "remark")


def build_unused_option_notes(context: NamingContext) -> Iterator[Note]:
    options = [
        context.format_message(key)
        if context.messages.get_template(key := f"notes.option.{name}")
        else format_flag(name)
        for name in context.result.unused_options
    ]
    if options:
        text = context.format_message("notes.unused-option", options=context.messages.format_list(options))
        yield Note("unused-option", text, "remark")


def build_undefined_notes(reason: str, context: NamingContext) -> Iterator[Note]:
    """`reason` is a key of notes.undefined."""
    if symbols := dict.fromkeys(map(context.notation.lay_out_formula, context.result.undefined_names)):
        names, why = (
            context.messages.format_list(symbols),
            context.format_message(f"notes.undefined.{reason}"),
        )
        yield Note(
            "undefined", context.format_message("notes.undefined.text", names=names, why=why), "remark"
        )


def build_caution_boxes(context: DocumentContext) -> list[Block]:
    return [
        Box("caution", (Sentence(note.text),)) for note in context.list_notes() if note.placement == "caution"
    ]


def build_remarks(context: DocumentContext) -> list[Block]:
    return [Sentence(note.text, small=True) for note in context.list_notes() if note.placement == "remark"]
