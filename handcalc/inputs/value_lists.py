"""Lists of values and NAME=VALUE pairs, as people type them."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path

from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_LINE_LENGTH, MAX_REPEATS, MAX_ROWS, quote_text, validate_row_count
from handcalc.inputs.model import ParsedNumber
from handcalc.inputs.numbers import (
    DecimalSeparator,
    detect_decimal_separator,
    is_empty_or_na,
    is_number,
    normalize_typography,
    parse_by_separator,
    parse_number,
    to_cell_text,
)
from handcalc.options.declaration import to_list

_ENCLOSED = re.compile(r"\[([^\[\]]*)\]|\{([^{}]*)\}|c?\(([^()]*[,; ][^()]*)\)")
# A relation, a line break, or a sentence that states a number.
_INLINE_WORK = re.compile(
    r"[=≈≃≅<>≤≥\n]|: | (?:is|was|equals) (?:about )?[-−+$£€.]{0,3}\d| [-−+]?\d*\.\d+$"
    r"|(?i:^[\w'’ ]*\b(?:reject(?:ed)?|accept|retain|(?:in)?significant)\b[\w% ]*\.?$)"
)
_NEXT_PAIR = re.compile(r"[;\n]|(?<=[0-9%.)])(?:, *| +)(?:and +)?(?=[^\W\d][^=,;]*=|∑[^=,;]*=)")


def split_values(
    text: str, decimal_separator: DecimalSeparator | None = None
) -> tuple[list[str], DecimalSeparator | None]:
    """Return the items of a typed list, and the decimal mark that its separator implies.

    `6 4 5`, `6, 4, 5`, `6,4,5` and `[6, 4, 5]` are the same. `1,5 2,5` and `1,5; 2,5` have decimal commas.
    """
    text = text.strip().replace("，", ", ").replace("、", ", ").replace("；", ";")
    if enclosed := _ENCLOSED.fullmatch(text):
        text = enclosed[enclosed.lastindex or 0].strip()
    text = text.rstrip(",; ").replace(" %", "%")
    if not text:
        return [], None
    if ";" in text:
        return _split_and_strip("\n|;\r?\n?", text), None if "." in text else "comma"
    if re.search("[\t\n]", text) and all(map(_is_single_value, items := _split_and_strip("[\t\n]", text))):
        return items, None
    items = _split_and_strip(r"[ \t\r\n]*+,[ \t\r\n]+|[ \t\r\n]++,?", text)
    with_commas = [item for item in items if "," in item]
    if not with_commas or (decimal_separator == "comma" and all(map(is_number, with_commas))):
        return items, None
    if len(items) > 1 and all(map(is_number, with_commas)):
        if not re.search(r",\s", text):
            return items, None
        ambiguous_text = next((item for item in with_commas if "point" not in parse_by_separator(item)), None)
        if ambiguous_text is None:
            return items, "point"
        if decimal_separator is None:
            raise InputError(
                f"{quote_text(ambiguous_text)} in {quote_text(text)} could be one number or two: "
                "add --decimal-mark comma if it is one, or put a space after the comma.",
                "decimal_mark",
            )
    return _split_and_strip(r"\s*+,\s*|\s+", text), None


def _split_and_strip(separator: str, text: str) -> list[str]:
    items = re.split(separator, text, maxsplit=MAX_ROWS)
    validate_row_count(len(items))
    return [item.strip() for item in items]


def _is_single_value(text: str) -> bool:
    return is_empty_or_na(text) or (" " not in text and is_number(text))


def is_collection(value: object) -> bool:
    """Return whether a Python value holds several values: a list, array or Series, but not a text."""
    return (
        isinstance(value, Iterable) and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0
    )


def list_items(value: object) -> list[object]:
    """Return the items of a list, array or Series; anything else is one item."""
    if isinstance(value, set | frozenset):
        raise InputError("A set has no order, so its values cannot be paired: use a list.")
    if hasattr(value, "to_numpy"):  # iterating a Series would widen a float32, and change its shortest form
        value = value.to_numpy()
    if not (isinstance(value, Iterable) and is_collection(value)):
        return to_list(value) if not isinstance(value, bytes) else [value]
    items = list(islice(value, MAX_ROWS + 1))
    validate_row_count(len(items))
    return items


def split_givens(given: object) -> list[tuple[str, str]]:
    """Each (name, value text) of --given: a mapping, or texts like `n=10, sum_x=640`."""
    pairs: list[tuple[str, str]] = []
    for entry in to_list(given):
        if isinstance(entry, Mapping):
            pairs += [(str(name).strip(), to_cell_text(value)) for name, value in entry.items()]
            continue
        if len(text := str(entry)) > MAX_REPEATS * MAX_LINE_LENGTH // 10:
            raise InputError(f"--given {quote_text(text)} is too long to be summary figures.", "given")
        for part in _NEXT_PAIR.split(normalize_typography(text).replace("≈", "=")):
            if not part.strip():
                continue
            name, *values = (piece.strip() for piece in re.split("[=:]", part))
            if not name or len(values) != 1:
                raise InputError(f"--given takes NAME=VALUE, such as n=10, not {quote_text(part)}.", "given")
            pairs.append((name, values[0].removesuffix(",")))
    if len(pairs) > MAX_REPEATS:
        raise InputError(f"--given is over the limit of {MAX_REPEATS} figures.", "given")
    return pairs


def parse_givens(given: object, decimal_separator: DecimalSeparator | None) -> dict[str, ParsedNumber]:
    pairs = split_givens(given)
    decimal_separator = decimal_separator or detect_decimal_separator(text for _, text in pairs)
    givens: dict[str, ParsedNumber] = {}
    for name, text in pairs:
        number = parse_number(text, decimal_separator, f", given for {quote_text(name)},", "given")
        if givens.setdefault(name, number).value != number.value:
            first = next(text for other, text in pairs if other == name)
            raise InputError(
                f"{quote_text(name)} is given twice, as {first} and as {text}: keep one.", "given"
            )
    return givens


def is_inline_work(work: object) -> bool:
    """Return whether it is hand work itself, and not the name of a file."""
    if not isinstance(work, str) or work == "-":
        return False
    try:
        return bool(_INLINE_WORK.search(work)) and not Path(work).is_file()
    except (OSError, ValueError):
        return True
