"""What a teacher is told about the rows of a class's answers, for a pack or a paper."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from handcalc.checking.parsing.submissions import Submission
from handcalc.core.blocks import Block, Bullets, Heading, Text
from handcalc.core.messages import MessageCatalog

MAX_QUOTE_LENGTH = 80


def truncate_text(text: str, max_length: int = MAX_QUOTE_LENGTH) -> str:
    line = " ".join(text.split())
    return line if len(line) <= max_length else f"{line[:max_length]}…"


@dataclass(frozen=True)
class RosterNotes:
    messages: MessageCatalog
    sheet_count: int
    pack_code: str

    def format_plain(self, key: str, /, **parameters: object) -> str:
        return self.messages.format_plain(f"check-class.{key}", **parameters)

    def get_student_name(self, row: Submission) -> str:
        return truncate_text(row.student) or self.format_plain("unnamed", row=row.row)

    def prefix_student(self, row: Submission, note: str) -> str:
        return self.format_plain("note.of", student=self.get_student_name(row), note=note)

    def format_names(self, names: Sequence[str]) -> Text:
        """Separate `names` with semicolons if one contains a comma, as `Last, First` does."""
        if any("," in name for name in names):
            return ("; ".join(names),)
        return self.messages.format_list(names)

    def list_notes(
        self, row: Submission, is_other_pack: bool, matching_sheet: int | None = None
    ) -> list[str]:
        """`is_other_pack` says that the whole class is already known to have given another pack's code."""
        notes = []
        typed = truncate_text(row.typed_sheet)
        if row.is_ragged:
            notes.append(self.format_plain("note.ragged"))
        elif row.candidates:
            notes.append(
                self.format_plain(
                    "note.ambiguous", students=self.format_names(list(map(truncate_text, row.candidates)))
                )
            )
        elif row.sheet is None:
            key = "note.bad-sheet" if typed else "note.no-sheet"
            notes.append(self.format_plain(key, typed=typed, count=self.sheet_count))
        elif typed:
            notes.append(self.format_plain("note.sheet-by-name", typed=typed, sheet=row.sheet))
        if row.assigned_sheet:
            notes.append(self.format_plain("note.other-sheet", sheet=row.sheet, own=row.assigned_sheet))
        if row.mistyped_sheet:
            notes.append(self.format_plain("note.mistyped-sheet", sheet=row.sheet, typed=row.mistyped_sheet))
        if row.sheet_owner:
            notes.append(
                self.format_plain("note.other-name", sheet=row.sheet, owner=truncate_text(row.sheet_owner))
            )
        if row.suggested_student:
            notes.append(self.format_plain("note.similar-name", student=truncate_text(row.suggested_student)))
        if matching_sheet:
            notes.append(self.format_plain("note.matching-sheet", sheet=row.sheet, other=matching_sheet))
        if row.typed_pack_code not in ("", self.pack_code) and not is_other_pack:
            notes.append(
                self.format_plain(
                    "note.other-pack",
                    typed=truncate_text(row.typed_pack_code),
                    code=self.pack_code,
                )
            )
        if row.has_duplicate_name:
            notes.append(self.format_plain("note.namesake", row=row.row))
        if row.earlier_rows:
            notes.append(
                self.format_plain(
                    "note.twice", row=row.row, earlier=self.messages.format_list(row.earlier_rows)
                )
            )
        if row.is_order_unknown:
            notes.append(self.format_plain("note.order-unknown"))
        return notes

    def list_pack_warnings(self, pack_mismatch: str | None, rows: Iterable[Submission]) -> list[str]:
        """Return one sentence if the answers do not fit the pack."""
        if pack_mismatch is None:
            return []
        typed_codes = Counter(row.typed_pack_code for row in rows if row.typed_pack_code)
        del typed_codes[self.pack_code]
        typed = truncate_text(max(typed_codes, key=typed_codes.__getitem__, default=""))
        return [self.format_plain(f"wrong-pack.{pack_mismatch}", code=self.pack_code, typed=typed)]

    def build_attention_blocks(self, notes: Iterable[str], rows: Iterable[Submission]) -> list[Block]:
        """Return the last section of an overview: `notes`, then the absent students among `rows`."""
        format_message = self.messages.format_message
        items: list[Text] = [(note,) for note in notes]
        if names := [self.get_student_name(row) for row in rows if row.row is None]:
            items.append(format_message("check-class.summary.absent", students=self.format_names(names)))
        return (
            [Heading(format_message("check-class.heading.attention")), Bullets(tuple(items))] if items else []
        )
