"""What a column's heading says: its name, its unit, and whether it is x or y."""

import re
from collections.abc import Sequence

from handcalc.inputs.numbers import CURRENCY, normalize_typography
from handcalc.inputs.tables.table import TableColumn

VARIABLE_ROLE = re.compile(r"y|x[0-9]{0,2}")
GROUP_HEADING = re.compile(
    r"(?:group|treatment|condition|category|class|level|type)s?(?:[ _]?(?:id|no\.?))?", re.IGNORECASE
)
ROW_NUMBER_HEADING = re.compile(
    r"#|(?:id|i|no|nr|number|row|index|obs|observation|case|subject|participant|student|patient|trial|run|rep"
    r"|replicate|plot|block|day|week)(?:[ _]?(?:id|no|number|#))?\.?",
    re.IGNORECASE,
)
_UNIT = re.compile(
    rf"""(?:in\ )?(?:[-–—%°]|<\w+>|{CURRENCY}|°\ ?[CF]|deg(?:rees)?(?:\ ?[CF])?
    |[kcmµμnMGd]?(?:m|g|s|[lL]|W|Wh|V|A|N|J|Pa|Hz|mol)
    |K|h|hrs?|min|mins|sec|secs|yrs?|ft|in|mi|lbs?|oz|mph|mpg|rpm|bpm|ppm|pts|kcal|cal|ha|USD|EUR|GBP|mmHg
    |(?:hour|minute|second|day|week|month|year|point|mark|dollar|euro|pound|unit|metre|meter|mile|gram
      |litre|liter|tonne|thousand|million|percent)s?|feet|inches|count)[²³23]?""",
    re.VERBOSE,
)
_BRACKETED = re.compile(r"(.*?)\s*(?:\(([^()]+)\)|\[([^\[\]]+)\])")
_FUNCTION = re.compile(r"(?:ln|log\w{0,2}|sqrt|exp|[fgP])\(.*")


def normalize_heading(text: str) -> str:
    """A name without regard to case, spacing or subscripts."""
    normalized_text = (
        normalize_typography(text).casefold().translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789"))
    )
    return re.sub(r"^x[_ ](?=\d)", "x", " ".join(normalized_text.split()))


def counts_from_one(cells: Sequence[str]) -> bool:
    """Return whether `cells` are consecutive integers from 1, or from 0."""
    return any(all(text == str(number) for number, text in enumerate(cells, start)) for start in (0, 1))


def get_lookup_keys(column: TableColumn) -> set[str]:
    """Return every name that chooses the column."""
    return {normalize_heading(name) for name in (column.heading, *column.aliases)}


def is_unit(text: str) -> bool:
    """Return whether a cell under a heading is a unit: `kg`, `km/h`, or anything in brackets."""
    bracketed = _BRACKETED.fullmatch(text[:200])
    return bool(bracketed and not bracketed[1]) or all(map(_UNIT.fullmatch, re.split("/| per ", text)))


def build_column(
    heading: str, cells: Sequence[str], unit: str = "", aliases: Sequence[str] = ()
) -> TableColumn:
    """The column under `Hours (h)`, `Time / s`, `Score (y)` or `Hours, x`. `unit` is from a units row."""
    heading = " ".join(heading.split())
    if re.fullmatch(r"Unnamed: \d+", heading):
        heading = ""
    name, names = re.sub(r"^# ?(?=[xXyY]\d*$)|:$", "", heading), [*aliases, heading.lstrip("# ")]
    for _ in range(2):  # Hours, x (h)
        rest, tail = _split_heading_suffix(name)
        if VARIABLE_ROLE.fullmatch(normalize_heading(tail)):
            name, names = rest, [*names, tail]
        elif tail and not unit:
            name, unit = rest, tail
            names.append(rest)
    if (role_match := re.fullmatch(r"([xXyY]\d?) ?[:=] ?(.+)", name)) is not None:
        name, names = role_match[2], [*names, role_match[1]]
    unit = re.sub(r"^in (?=\S)", "", unit[1:-1].strip() if re.fullmatch(r"[(\[].*[)\]]", unit) else unit)
    unit = "" if re.fullmatch(r"[-–—]+|<\w+>", unit) else unit  # a dash, or the type in an R tibble
    return TableColumn(
        heading, cells, "" if normalize_heading(name) in ("x", "y") else name, unit, (*names, name)
    )


def _split_heading_suffix(heading: str) -> tuple[str, str]:
    if len(heading) > 200 or _FUNCTION.fullmatch(heading):
        return heading, ""
    if (match := _BRACKETED.fullmatch(heading)) and match[1]:
        tail = (match[2] or match[3]).strip()
        return (heading, "") if re.fullmatch(r"(?:19|20)\d\d", tail) else (match[1], tail)
    match = re.fullmatch(r"(.+?)(?:, | / )(.+)", heading)
    if match and (is_unit(match[2]) or VARIABLE_ROLE.fullmatch(normalize_heading(match[2]))):
        return match[1], match[2]
    return heading, ""
