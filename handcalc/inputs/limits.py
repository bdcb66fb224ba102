"""How much input is accepted. docs/input.md states each of these."""

from collections.abc import Sequence

from handcalc.errors import InputError, format_list

MAX_ROWS = 200_000
MAX_NON_DATA_ROWS = 100  # for titles and notes, before it is known which rows are data
MAX_COLUMNS = 16_384
MAX_CELLS = 10_000_000
MAX_BYTES = 50 * 2**20
MAX_INPUT_COLUMNS = 20  # of one input, such as predictors or groups
MAX_CLASSES = 100
MAX_DIGITS = 40
MAX_EXPONENT = 100
MAX_PROBLEMS = 1_000
MAX_REPEATS = 200  # givens, predictions and the like
MAX_LINE_LENGTH = 1_000
MAX_NESTING = 20


def validate_row_count(count: int, extra_rows: int = 0) -> None:
    if count > MAX_ROWS + extra_rows:
        raise InputError(f"The data have more than {MAX_ROWS:,} rows, which is the limit: use a sample.")


def validate_column_count(count: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError(f"The table has more than {MAX_COLUMNS:,} columns, which is the limit: remove some.")


def validate_input_column_count(count: int, option: str) -> None:
    if count > MAX_INPUT_COLUMNS:
        raise InputError(
            f"--{option} has {count:,} columns or groups, and the limit is {MAX_INPUT_COLUMNS}: use fewer.",
            option,
        )


def validate_cell_count(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(
            f"The table spans more than {MAX_CELLS:,} cells, which is the limit: "
            "copy the columns that you need to a new file."
        )


def validate_byte_count(count: int, description: str) -> None:
    if count > MAX_BYTES:
        raise InputError(
            f"{description} is larger than {MAX_BYTES >> 20} MB, which is the limit: "
            "copy the columns that you need to a new file."
        )


def validate_line_length(text: str, option: str | None) -> None:
    if len(text) > MAX_LINE_LENGTH:
        raise InputError(f"{quote_text(text)} is over the limit of {MAX_LINE_LENGTH:,} characters.", option)


def quote_text(text: object) -> str:
    """Return the user's text for a message: on one line, and cut short."""
    full_text = str(text)
    excerpt = "".join(character if character.isprintable() else " " for character in full_text[:60])
    return f"'{excerpt}…'" if len(full_text) > 60 else f"'{excerpt}'"


def format_quoted_list(names: Sequence[str], conjunction: str = "and") -> str:
    """Return the user's names for a message: the first of them, quoted."""
    quoted_names = [name if name.isdecimal() else quote_text(name) for name in names[:25]]
    if len(names) > 25:
        quoted_names.append(f"{len(names) - 25:,} more")
    return format_list(quoted_names, conjunction)
