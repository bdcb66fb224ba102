"""The errors and warnings that users are meant to see."""

from collections.abc import Iterable, Sequence


class InputError(ValueError):
    """The input cannot be used. The message names the cause and the remedy.

    `option` is the Python name of the option at fault, so that a form can show the message beside it.
    """

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option

    def _render_traceback_(self) -> list[str]:
        """IPython prints these lines in place of a traceback of the library's frames."""
        return [f"{type(self).__name__}: {self}"]


class MissingTopicError(InputError):
    """No topic is set, and the default one does not take the problem that `option_names` state.

    `has_source` is whether there is a data file or table.
    """

    def __init__(
        self,
        message: str,
        option: str | None = None,
        option_names: Iterable[str] = (),
        has_source: bool = False,
    ) -> None:
        super().__init__(message, option)
        self.option_names, self.has_source = frozenset(option_names), has_source


class ColumnChoiceError(InputError):
    """The table was read, but nothing says which of its numeric `columns` is the `option`.

    `question` completes "Which column ...?".
    """

    def __init__(
        self, message: str, option: str | None = None, columns: Sequence[str] = (), question: str = ""
    ) -> None:
        super().__init__(message, option)
        self.columns = tuple(columns)
        self.question = question


class PaperError(InputError):
    """A fault in a paper. `option` is the key; `question` is None above the first question."""

    def __init__(
        self, reason: str, option: str | None = None, question: int | None = None, letter: str = ""
    ) -> None:
        locations = [
            f"Question {question}" if question else "Paper",
            *([f"part ({letter})"] if letter else []),
            *([f"key {option}"] if option else []),
        ]
        super().__init__(f"{', '.join(locations)}: {reason}", option)
        self.reason, self.question, self.letter = reason, question, letter

    def __reduce__(self) -> tuple[object, ...]:
        """By default, unpickling would pass the whole message as `reason`."""
        return type(self), (self.reason, self.option, self.question, self.letter)


class MissingGlyphWarning(UserWarning):
    """A PDF has characters that are in no installed font."""


def format_list(items: Iterable[object], conjunction: str = "and") -> str:
    """a, b and c"""
    *rest, final = map(str, items)
    return f"{', '.join(rest)} {conjunction} {final}" if rest else final
