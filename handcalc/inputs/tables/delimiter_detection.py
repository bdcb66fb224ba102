"""Which character separates the cells of a text."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from handcalc.inputs.numbers import is_number
from handcalc.inputs.tables.times import is_time

DELIMITERS = "\t;|, "  # in order of precedence, for equal scores
SAMPLE_LENGTH = 20_000
_SAMPLE_LINE_COUNT = 150
_MIN_LINE_WEIGHT = 0.1
_QUOTED_CELL = re.compile(r'(?<![^\s,;|])"(?>(?:[^"]++|"")*)"(?![^\s,;|])')
_SINGLE_QUOTED_CELL = re.compile(r"(?<![^\s,;|])'[^'\n]*+'(?![^\s,;|])")


def detect_quote_character(text: str) -> str:
    """Return `'` if the text quotes cells with it alone, and otherwise `"`."""
    sample = text[:SAMPLE_LENGTH]
    is_used = re.search(r"(?m)(?:^|[,;|\t]) *'[^'\n]*+' *(?:[,;|\t]|$)", sample)
    return "'" if is_used and not _QUOTED_CELL.search(sample) else '"'


def detect_delimiter(text: str, quote_character: str) -> str:
    """Return the separator that splits the most lines into equally many cells.

    A line counts by its share of digits, so that titles and notes do not outvote the data.
    """
    if _is_csv_with_lists(text):
        return ","
    lines = _sample_lines(text, quote_character)
    weights = [_MIN_LINE_WEIGHT + sum(map(str.isdigit, line)) / len(line) for line in lines]
    scores = {separator: _score_delimiter(lines, weights, separator) for separator in DELIMITERS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best][0] else " "


def _is_csv_with_lists(text: str) -> bool:
    """Return whether commas alone split the header, and split every row alike despite cells like `1; 2`."""
    header, *rows = text[:SAMPLE_LENGTH].strip().split("\n")[:_SAMPLE_LINE_COUNT]
    return (
        bool(re.search(r"\D,\S", header))
        and not re.search("[\t;|]", header)
        and any("; " in row for row in rows)
        and all(row.count(",") == header.count(",") for row in rows if row)
    )


def _score_delimiter(lines: Sequence[str], weights: Sequence[float], separator: str) -> tuple[float, float]:
    """Return the weight of the lines that `separator` splits and, for ties, how many are plausible."""
    if separator == " ":  # spaces also occur inside cells, so any other separator takes precedence
        rows = [["", ""] if " " in line and not re.search("[\t;|,]", line) else [""] for line in lines]
    else:
        rows = [line.split(separator) for line in lines]
    widths = [1, *map(len, rows), 1]
    counts = Counter(width for width in widths if width > 1)
    usual_width = max(counts, key=counts.__getitem__, default=0)
    regularity = plausibility = 0.0
    for index, (row, weight) in enumerate(zip(rows, weights, strict=True)):
        if len(row) > 1:
            is_isolated = widths[index] == widths[index + 2] == 1  # such as a title with a comma
            regularity += weight * (0.1 if is_isolated else 1 if len(row) == usual_width else 0.5)
            plausibility += all(map(_is_plausible_cell, row[:20]))
    return regularity, plausibility


def _is_plausible_cell(text: str) -> bool:
    return not re.search(r"\t|[;|,]\d|\d[;|]", text) or is_number(text)


def _sample_lines(text: str, quote_character: str) -> list[str]:
    """Return the first lines without quoted text, padding, and commas that separate no cells."""
    quoted_cell = _QUOTED_CELL if quote_character == '"' else _SINGLE_QUOTED_CELL
    sample = quoted_cell.sub(lambda match: "0" if is_number(match[0][1:-1]) else "a", text[:SAMPLE_LENGTH])
    lines = sample.split("\n")
    if len(text) > SAMPLE_LENGTH and len(lines) > 2:
        lines.pop()  # it may be truncated
    lines = [line for line in lines if not line.startswith("# ")] or lines
    return list(islice(filter(None, map(_normalize_line, lines)), _SAMPLE_LINE_COUNT))


def _normalize_line(line: str) -> str:
    # The spaces and commas of a date like March 17, 2008 separate nothing.
    line = re.sub(
        r"(?<![^\s,;|])[^\s,;|]++(?>(?:,? [^\s,;|]++)+)",
        lambda match: "0" if is_time(match[0]) else match[0],
        line,
    )
    words = re.split(r"[ \t;|]+", line)
    if "," in line and not any(map(_has_separating_comma, words)) and sum(map(is_number, words)) > 1:
        line = line.replace(",", ".")
    return re.sub(r" ?([,;|\t]) ?", r"\1", re.sub(" +", " ", line.strip(" ")))


def _has_separating_comma(word: str) -> bool:
    """A comma inside a number, after a word (`Hours, x`) or in R's `[1,]` separates no cells."""
    return "," in word and not is_number(word) and not re.fullmatch(r"[^\W\d]+,|\[\d*,\d*\]", word)
