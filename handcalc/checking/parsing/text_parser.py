"""Parses work as text: `label = value` statements, with optional tables among them."""

import re
from collections.abc import Iterator

from handcalc.checking.decisions import DECISION
from handcalc.checking.parsing.answer_parser import EQUALS_SIGN, SPREADSHEET_ERROR
from handcalc.checking.parsing.column_mapping import extract_quantity_label
from handcalc.checking.parsing.decision_parser import split_decision
from handcalc.checking.parsing.entry_parser import WorkLine, validate_value_count
from handcalc.checking.parsing.hooks import get_parsing_hooks
from handcalc.checking.parsing.label_normalization import apply_rewrites, strip_question_wording
from handcalc.checking.parsing.name_matching import has_non_numeric_value, resolve_label
from handcalc.checking.parsing.reported_degrees import REPORTED_STATISTIC, iter_reported_degrees
from handcalc.checking.parsing.spellings import list_group_columns
from handcalc.checking.parsing.table_body import TOTAL_LABEL
from handcalc.checking.parsing.table_parser import parse_work_table
from handcalc.checking.parsing.unchecked import NO_VALUE_REASON, UncheckedItem, WorkLimitError
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_LINE_LENGTH
from handcalc.inputs.numbers import resembles_number
from handcalc.inputs.sources import TextFile
from handcalc.inputs.tables.text_tables import validate_text_size

_STATEMENT = re.compile(
    r"""\s*(?:(?:\(?[a-z0-9]{1,2}\)|\d{1,2}\.|[-*•]|step\ \d+[.:]?)\s+)?   # (b), 2. or a bullet
    (?P<name>[^=≈≃≅:<>≤≥;|\t]{1,200}?)\s*(?:[=≈≃≅:]+|(?=[<>≤≥]))(?P<value>.*\d.*)""",
    re.VERBOSE | re.IGNORECASE,
)
_STATEMENT_SEPARATOR = re.compile(
    r"(?<=[\d%)x])(?:(?:[,;][,; ]*| +and +)(?=(?:[^\W\d]|∑)[^=≈,;]{0,40}[=≈])"
    r"| +(?=(?:[^\W\dxX]|∑|x[^\s=])[^\s=≈]{0,20} ?[=≈]))"
)
CONDITION_PATTERN = r"(?:when|at|for|if) \w{1,30}(?: ?= ?| is )([-−]?\d+(?:[.,]\d+)*)"
_CONDITION = re.compile(rf"(?i) *{CONDITION_PATTERN}[,: ]*")
_HYPOTHESIS = re.compile(
    r"[^=≈\t|]*\b(?:H_?[01aA₀₁ₐo]|[Nn]ull|[Aa]lternative|[Hh]ypothes[ei]s)\b[^=≈\t|]*[=≠<>≤≥]"
)
_ARGUMENT = re.compile(  # Since p < 0.05, … and r = 1 means …
    r"\s*(?:since|because|as) [^\t|]*[=<>≤≥]|[^=]*= ?[-−+±]?[01],? (?:means|would|implies|indicates)\b",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"(?<=[\d%])(?:, (?=[^\W\d]+ )| (?=(?:so|which|because|therefore) ))(?=[^=≈]{1,500}$)")
_SENTENCE = re.compile(
    r"(.{1,200}?)(?:,| is| was| equals)? ((?:about )?[-−+]?[$£€]?\.?\d[\d.,/]*%?(?: \D*)?)"
)
_STATEMENT_REWRITES = (
    (r"(?i)(?<=[a-z])\((?:\$?[a-z]{1,3}\$?\d+:\$?[a-z]{1,3}\$?\d+[,; ]*)+\)(?= ?[=≈])", ""),  # cell ranges
    (r"(?<![\w|])\|([^|=≈\t]{1,60})\|(?= ?[=≈:][^|]*(?:\|[^|]+\|[^|]*)*$)", r"abs(\1)"),  # not table borders
    (r"([=≈] ?[-−]?[\d.]+) ?[<>≤≥] ?(?=[^\W\d][^=≈<>]{0,20}[=≈])", "\\1\n"),  # t = 10.1 > t* = 2.571
    (r"^ *([\d.,]{1,20} ?[<≤>≥] ?[pP](?:-value)? ?[<≤>≥])", r"p = \1"),
    (r"\b([tzF]) ?\(0?\.\d{1,9}(?:[,;] ?\d{1,9}){1,2}\)(?= ?[=≈])", r"\1_crit"),
    (r"(?<=\d)[,;] *(?=p(?:-value)? ?[<>≤≥])", "\n"),
    (REPORTED_STATISTIC, r"\1"),
)
_NON_NUMERIC_STATEMENT = re.compile(r"([^=,;\t|]+)=(\D*)")  # mean = six
_IGNORED_LINE = re.compile(
    r"\s*(?:#(?![,;\t])(?! +[xi]\b)|//|```|(?:name|date|class|student|id|sheet) *:"
    r"|(?:homework|exercise|question|problem|assignment|part|step) [\d.]+[a-z]?[.:)]?\s*$)",
    re.IGNORECASE,
)


def parse_work_text(file: TextFile, reference: ReferenceSolution) -> Iterator[WorkLine | UncheckedItem]:
    """Yield the statements of `file`, then parse the remaining lines as a table."""
    validate_text_size(file.text)
    lines = _join_continuation_lines(file.text)
    table_lines = []
    group_column = None  # set by a heading such as `Group 1:`
    for text, next_text in zip(lines, [*lines[1:], ""], strict=True):
        heading_column, statement_text = _split_group_heading(text, reference)
        if heading_column and not statement_text:
            group_column = heading_column
            table_lines.append("")
            continue
        items = list(_parse_line(statement_text, reference))
        if column_name := heading_column or group_column:
            group_items = [_qualify_with_group(item, column_name, reference) for item in items]
            if heading_column or not text.strip() or (items and group_items == items):
                group_column = None
            items = group_items
        if not items and _is_prose(text, next_text):
            items = [_parse_sentence(text, reference)]
        yield from items
        table_lines.append("" if items else text)
    reason: str | InputError = NO_VALUE_REASON
    if re.search(r"(?<![^\W\d])\d|#", table_text := "\n".join(table_lines)):
        try:
            yield from parse_work_table(TextFile(table_text, file.description, file.name), reference)
            return
        except WorkLimitError:
            raise
        except InputError as error:  # the text cannot be split into cells
            reason = error
    yield from (UncheckedItem.from_text(text, reason) for text in table_lines if any(map(str.isalnum, text)))


def _split_group_heading(text: str, reference: ReferenceSolution) -> tuple[str | None, str]:
    """Split `Group 1: mean = 13` into the group's column name and the statement; else return (None, text)."""
    heading, _, statement_text = text.partition(":")
    group_columns = list_group_columns(reference)
    if group_columns and (not statement_text.strip() or EQUALS_SIGN.search(statement_text)):
        for name, row in resolve_label(re.sub(r"(?i)^\s*for ", "", heading), reference):
            if name in group_columns and row is None:
                return name, statement_text.strip()
    return None, text


def _qualify_with_group(
    item: WorkLine | UncheckedItem, column_name: str, reference: ReferenceSolution
) -> WorkLine | UncheckedItem:
    """Return `item` with the label of that quantity in the group `column_name`, if there is one."""
    if isinstance(item, WorkLine) and resolve_label(label := f"{item.name} {column_name}", reference):
        return WorkLine(label, item.content, item.get_text())
    return item


def _parse_line(text: str, reference: ReferenceSolution) -> Iterator[WorkLine | UncheckedItem]:
    """Yield the statements in one line of text; nothing if it may belong to a table."""
    hooks = get_parsing_hooks(reference)
    if decision := split_decision(text):
        yield from _list_decision_items(*decision)
        return
    if _HYPOTHESIS.match(text[:MAX_LINE_LENGTH]) or hooks.is_hypothesis(text[:MAX_LINE_LENGTH]):
        yield UncheckedItem.from_text(text, "It states a hypothesis, not a result.")
        return
    if _CONDITION.fullmatch(text) or _ARGUMENT.match(text):
        yield UncheckedItem.from_text(text)
        return
    parts = hooks.rewrite_line(apply_rewrites(text, _STATEMENT_REWRITES)).split("\n")
    items = [item for part in parts for item in _parse_statements(part, reference)]
    if len(items) == 1 and isinstance(items[0], WorkLine):
        items = [items[0]._replace(source=text)]
    if items:
        yield from iter_reported_degrees(text, reference)
    yield from items


def _list_decision_items(sentence: str, remainder: str) -> Iterator[WorkLine | UncheckedItem]:
    yield WorkLine(DECISION, sentence, sentence)
    if remainder:
        yield UncheckedItem.from_text(remainder)


def _parse_statements(text: str, reference: ReferenceSolution) -> Iterator[WorkLine | UncheckedItem]:
    stripped = text.strip().rstrip(",;\t ")
    statement = _STATEMENT.fullmatch(stripped[1:-1] if re.fullmatch('"[^"]*"', stripped) else stripped)
    if not statement or _is_table_row(statement, reference):
        if words := _NON_NUMERIC_STATEMENT.fullmatch(stripped):
            has_word_for_value = has_non_numeric_value(words[1], words[2].strip(), reference)
            if has_word_for_value or SPREADSHEET_ERROR.search(words[2]):
                yield WorkLine(words[1], words[2].strip())
            elif not re.search(r"[,;\t|]|  ", words[2]):
                yield UncheckedItem.from_text(stripped)
        return
    value_text, *comments = _COMMENT.split(statement["value"].partition(" #")[0] or statement["value"], 1)
    for comment in comments:
        decision = split_decision(comment)
        yield from _list_decision_items(*decision) if decision else [UncheckedItem.from_text(comment)]
    first, *others = _STATEMENT_SEPARATOR.split(value_text)
    yield _strip_leading_label(statement["name"], first.strip().strip('"'), reference)
    for other in others:
        name, value = EQUALS_SIGN.split(other, 1)
        yield WorkLine(name, value.strip())


def _is_prose(text: str, next_text: str) -> bool:
    """Return whether `text` is a sentence or a title, as opposed to a row or the headings of a table."""
    text = text.strip()
    if re.search(r"[\t|]|  |[,;](?![ \d])|\D[,;]\d|[,;][-\d.]+[,;]-?\d", text) or not re.search(
        r"[^\W\d_]{2}", text
    ):
        return False
    if not re.search(r"(?<![\w^])\d", text):
        return text.endswith((".", "!", "?", ":")) or not re.search(r"(?<![\w^])\d|---", next_text)
    cells = re.split(r"[,;]? ", text)
    is_row = len(cells) > 1 and all(resembles_number(cell) for cell in cells[-2:])
    return not is_row and bool(re.search(r"[^\W\d_],? [^\W\d_]", text))


def _parse_sentence(text: str, reference: ReferenceSolution) -> WorkLine | UncheckedItem:
    """Parse `The mean is 6.4.`; any other sentence is not checked."""
    match = _SENTENCE.fullmatch(text.strip())
    if match and extract_quantity_label(match[1], reference):
        return WorkLine(match[1], match[2], text)
    return UncheckedItem.from_text(text)


def _join_continuation_lines(text: str) -> list[str]:
    """Join each line that starts with = to the previous one. An empty line preserves the line numbers."""
    lines = text.split("\n")
    validate_value_count(sum(map(bool, lines)))
    previous_index = 0
    for index, line in enumerate(lines):
        if _IGNORED_LINE.match(line) and not SPREADSHEET_ERROR.match(line.lstrip()):
            lines[index] = ""
        elif index and EQUALS_SIGN.match(line.lstrip()) and EQUALS_SIGN.search(lines[previous_index]):
            lines[previous_index], lines[index] = f"{lines[previous_index].rstrip()} {line.strip()}", ""
        elif index and _CONDITION.fullmatch(lines[previous_index]) and EQUALS_SIGN.search(line):
            lines[previous_index], lines[index] = f"{lines[previous_index].rstrip(',: ')}, {line.strip()}", ""
        else:
            previous_index = index
    return lines


def _is_table_row(statement: re.Match[str], reference: ReferenceSolution) -> bool:
    """Return whether `statement` is a table row with an equals sign, such as the heading `d = x − x̄`."""
    name, value = statement["name"], statement["value"]
    is_heading = not re.search(r"(?<![\w^])\d", value)
    is_total = bool(TOTAL_LABEL.fullmatch(name))
    return (
        is_heading
        or is_total
        or "\t" in value.strip()
        or ("," in name and not resolve_label(name, reference))
    )


def _strip_leading_label(name: str, value: str, reference: ReferenceSolution) -> WorkLine:
    """Reduce `Average of the scores: x̄ = 82.6` to `x̄ = 82.6` if `name` is no quantity."""
    if (
        not resolve_label(name, reference)
        and not get_parsing_hooks(reference).equation_label.fullmatch(strip_question_wording(name))
        and EQUALS_SIGN.search(value)
    ):
        inner, rest = EQUALS_SIGN.split(value, 1)
        if resolve_label(inner, reference):
            return WorkLine(inner, rest.strip())
    return WorkLine(name, value)
