"""Converts the regression output of Minitab, R or Excel to the options of a problem."""

import csv
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Context, Decimal

from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.topics.regression.printout_labels import (
    ANOVA_ROWS,
    COEFFICIENT_COLUMNS,
    DF,
    INTERCEPT_LABEL,
    MS,
    SS,
    SUMMARY_LABELS,
    F,
    P,
)

MAX_LINE_LENGTH = 400
MAX_FIGURES = 10  # a workbook stores 17, of which the last are floating-point error
_NUMBER = r"[-−+]?(?:\d+(?:[.,]\d+)*|[.,]\d+)(?:[eE][-−+]?\d+)?%?"
_BLANK = r"\?+|_+|\*+|…|\([a-zA-Z]\)"
_CELL = re.compile(rf"<?{_NUMBER}|{_BLANK}|NA")
_SUMMARY_LABEL = "|".join(f"(?P<{name}>{pattern})" for name, pattern in SUMMARY_LABELS.items())
_SUMMARY = re.compile(
    rf"(?:^|(?<=[\s,]))(?:{_SUMMARY_LABEL})(?:\s*[=:]\s*|\s+)(?P<value>{_NUMBER}|{_BLANK})", re.IGNORECASE
)
_RESPONSE = re.compile(
    r"Regression Analysis: (.+?) versus |lm\(formula = (.+?) ~|^Dependent variable(?: is)?:? +(\S+)"
    r"|^(?:The regression equation is|Regression Equation)\s+([^=\n]+?) *=",
    re.IGNORECASE | re.MULTILINE,
)


def read_printout(text: str, options: Mapping[str, object]) -> dict[str, object] | None:
    """Return the options that `text` states, or None if it has no coefficient table.

    `options` are the user's own. Blank cells become `find`.
    """
    if not re.search(r"coef|estimate", text, re.IGNORECASE):
        return None
    lines = _split_lines(text)
    table = _read_coefficient_table(lines)
    if table is None:
        return None
    cells, predictor_names = table
    has_intercept = "b0" in cells
    cells |= _read_summary(lines) | _read_anova_table(lines, has_intercept)
    cells.pop("k", None)  # the rows of the coefficient table state it
    if re.search("[1-9]", str(options.get("null_slope", ""))):  # software tests against 0
        cells = {name: cell for name, cell in cells.items() if not re.fullmatch(r"[tp]_b[1-9]\d*", name)}
    # A bound such as <2e-16 is no value; the p-value then follows from t and df.
    givens = {name: _limit_figures(cell) for name, cell in cells.items() if re.fullmatch(_NUMBER, cell)}
    blank_names = [name for name, cell in cells.items() if re.fullmatch(_BLANK, cell)]
    if blank_names and (options.get("inference") or options.get("confidence")):
        blank_names += [
            f"{name}_{bound}"
            for name in cells
            if re.fullmatch(r"b[1-9]\d*", name)
            for bound in ("low", "high")
        ]
    is_named = not any(re.fullmatch(r"(?i)x(?: variable )?\d*", name) for name in predictor_names)
    response = _RESPONSE.search("\n".join(lines))
    response_name = next(filter(None, response.groups())) if response else ""
    stated_options = {
        "given": givens,
        "find": blank_names,
        "x_name": predictor_names if is_named else None,
        "y_name": response_name if response_name.lower() != "y" else None,
        "no_intercept": not has_intercept,
    }
    return {name: value for name, value in stated_options.items() if value}


def _split_lines(text: str) -> list[str]:
    """Return the non-empty lines, with tabs between the cells of CSV and without table borders."""
    lines = [
        re.sub(r"^(?:##|#>) ", "", line[:MAX_LINE_LENGTH]).replace("\xa0", " ") for line in text.split("\n")
    ]
    if delimiter := re.search(r'(?i)(?:coefficients?|coef|estimate) *"? *([,;])', text):
        lines = ["\t".join(next(csv.reader([line], delimiter=delimiter[1]), [])) for line in lines]
    lines = [re.sub(r"(?<!\S)\|(?!\S)", " ", line).strip() for line in lines]
    return [line for line in lines if re.search(r"[\w?]", line)]


def _match_headings(line: str, patterns: Collection[str]) -> tuple[list[str], str]:
    """Return the patterns of the longest run of headings in `line`, and the text after that run."""
    alternatives = "|".join(f"({pattern})" for pattern in patterns)
    heading = re.compile(rf"\s*(?<!\S)(?:{alternatives})(?!\S)", re.IGNORECASE)
    line = re.sub(r"\d+% CI", "", line)
    runs: list[tuple[list[str], str]] = [([], "")]
    for first in heading.finditer(line):
        columns, position = [], first.start()
        while match := heading.match(line, position):
            columns.append(list(patterns)[(match.lastindex or 1) - 1])
            position = match.end()
        runs.append((columns, line[position:].strip()))
    return max(runs, key=lambda run: len(run[0]))


def _split_row(line: str) -> tuple[str, list[str]]:
    """Return the label and the cells of a row; no cells if `line` is not a row."""
    line = re.sub(rf"\( *{_NUMBER}[,;] +{_NUMBER}\)\t?", "", line)  # Minitab's confidence interval
    line = re.sub(r"< +", "<", line).removesuffix(" .")
    if "\t" in line:
        label, *cells = (cell.strip() or "?" for cell in line.split("\t"))
        return label, cells if cells and _CELL.fullmatch(cells[0]) else []
    tokens = re.findall(r"(?i)x variable \d+|\S+", line)
    start = len(tokens)
    while start > 1 and _CELL.fullmatch(tokens[start - 1]):
        start -= 1
    return " ".join(tokens[:start]), tokens[start:]


def _validate_cell_count(label: str, cells: Sequence[str], column_count: int) -> None:
    if len(cells) < column_count:
        raise InputError(
            f"Row {quote_text(label)} of the printout has {len(cells)} of its {column_count} values: "
            "write ? in each empty cell."
        )


def _validate_next_row(lines: Sequence[str], column_count: int) -> None:
    """Raise InputError if `lines` start with a delimited coefficient row whose first value is unreadable."""
    label, *cells = [cell.strip() for cell in lines[0].split("\t")] if lines else [""]
    if len(cells) >= column_count and not _CELL.fullmatch(cells[0] or "?") and _CELL.fullmatch(cells[1]):
        raise InputError(
            f"{quote_text(cells[0])} in row {quote_text(label)} of the printout is not a number: "
            "correct it, or write ? to find it."
        )


def _read_coefficient_table(lines: Sequence[str]) -> tuple[dict[str, str], list[str]] | None:
    """Return the cells by quantity name, and the names of the predictors."""
    for index, line in enumerate(lines):
        columns, trailing_headings = _match_headings(line, COEFFICIENT_COLUMNS)
        templates = [COEFFICIENT_COLUMNS[column] for column in columns]
        if "{}" not in templates:
            continue
        rows = list(_iter_coefficient_rows(lines[index + 1 :]))
        if len(set(templates)) == len(COEFFICIENT_COLUMNS):
            _validate_next_row(lines[index + 1 + len(rows) :], len(columns))
        has_intercept = any(re.fullmatch(INTERCEPT_LABEL, label, re.IGNORECASE) for label, _ in rows)
        # A data file may have a column headed Estimate, too.
        if not rows or not (has_intercept or len(set(templates)) == len(COEFFICIENT_COLUMNS)):
            continue
        cells_by_name: dict[str, str] = {}
        predictor_names: list[str] = []
        for label, cells in rows:
            _validate_cell_count(label, cells, len(columns))
            is_surplus = len(cells) > len(columns) and not trailing_headings and "*" not in cells[-1]
            if is_surplus and cells[0].isdecimal():  # a label such as Test 1
                label, cells = f"{label} {cells[0]}", cells[1:]
            coefficient = "b0"
            if not re.fullmatch(INTERCEPT_LABEL, label, re.IGNORECASE):
                predictor_names.append(label)
                coefficient = f"b{len(predictor_names)}"
            elif "b0" in cells_by_name:
                raise InputError("The printout has two intercept rows: keep the output of one model.")
            names = (template.format(coefficient) for template in templates)
            cells_by_name |= zip(names, cells, strict=False)
        if not predictor_names:
            raise InputError("The printout has no row for a predictor: include the whole coefficient table.")
        if _read_coefficient_table(lines[index + 1 + len(rows) :]):
            raise InputError("The printout has two coefficient tables: keep the output of one model.")
        return cells_by_name, predictor_names
    return None


def _iter_coefficient_rows(lines: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    for line in lines:
        label, cells = _split_row(line)
        if not cells or re.search("=|: |:$", label) or (len(cells) == 1 and _SUMMARY.match(line)):
            return
        yield label, cells


def _read_summary(lines: Sequence[str]) -> dict[str, str]:
    """Return s, r², n and the like, whether each follows its label or is below it."""
    cells: dict[str, str] = {}
    for line, next_line in zip(lines, [*lines[1:], ""], strict=True):
        if re.fullmatch(r"(?i)s(?:\s+(?:r-sq\S*|press|aicc|bic))+", line):
            line = "  ".join(map(" = ".join, zip(line.split(), next_line.split(), strict=False)))
        if not re.search("[=:]", line) and not _SUMMARY.fullmatch(line):
            continue
        for match in _SUMMARY.finditer(line):
            cells.setdefault(next(name for name in SUMMARY_LABELS if match[name]), match["value"])
        if match_df := re.search(r"(?:on|with|=) (\d+) degrees of freedom", line):
            cells["df"] = match_df[1]
        if match_f := re.match(rf"F-statistic: +({_NUMBER}|{_BLANK}) on \d+ and (\d+) DF", line):
            cells["f"], cells["df"] = match_f.groups()
    return cells


def _read_anova_table(lines: Sequence[str], has_intercept: bool) -> dict[str, str]:
    cells_by_name: dict[str, str] = {}
    columns: list[str] = []
    for line in lines:
        headings, _ = _match_headings(line, (DF, SS, MS, F, P))
        if SS in headings and DF in headings:
            columns = headings
        label, cells = _split_row(line)
        for pattern, names in ANOVA_ROWS.items():
            if not (columns and cells and re.fullmatch(pattern, label, re.IGNORECASE)):
                continue
            _validate_cell_count(label, cells, sum(column in (DF, *names) for column in columns))
            row = dict(zip(columns, cells, strict=False))
            cells_by_name |= {name: row[column] for column, name in names.items() if column in row}
            if DF not in names and row.get(DF, "").isdecimal():
                cells_by_name["n"] = str(int(row[DF]) + has_intercept)
    return cells_by_name


def _limit_figures(cell: str) -> str:
    if not re.fullmatch(r"-?\d+\.\d+(?:[eE][-+]?\d{1,3})?", cell):
        return cell
    if len(Decimal(cell).as_tuple().digits) <= MAX_FIGURES:
        return cell
    return str(Context(prec=MAX_FIGURES).create_decimal(cell))
