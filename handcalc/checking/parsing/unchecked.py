"""The parts of submitted work that cannot be marked. They are listed, and the rest is marked."""

from dataclasses import dataclass, field

from handcalc.errors import InputError

MAX_TEXT_LENGTH = 120
# The loader sets `label`.
NO_VALUE_REASON = "It does not give a quantity and its value, as {label} = 6.4 does."


@dataclass(frozen=True)
class UncheckedItem:
    """A line, cell or column of the work that was not marked."""

    text: str
    reason: str
    error: InputError | None = field(default=None, repr=False, compare=False)

    @classmethod
    def from_text(cls, text: str, reason: str | InputError = NO_VALUE_REASON) -> "UncheckedItem":
        """Build one from raw `text`, which is collapsed to one line of at most MAX_TEXT_LENGTH characters."""
        text = " ".join(text[: 10 * MAX_TEXT_LENGTH].split())
        if len(text) > MAX_TEXT_LENGTH:
            text = f"{text[: MAX_TEXT_LENGTH - 1]}…"
        return cls(text, str(reason), reason if isinstance(reason, InputError) else None)


class WorkLimitError(InputError):
    """The work as a whole exceeds a size limit, so no part of it is marked."""
