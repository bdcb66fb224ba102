"""Links each column of a class's answers to what the printed sheet asks."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from handcalc.checking.decisions import DECISION
from handcalc.checking.parsing.answer_table import is_blank_answer
from handcalc.checking.parsing.column_mapping import (
    extract_quantity_label,
    is_known_name,
    list_quantity_names,
)
from handcalc.checking.parsing.decision_parser import DECISION_LABEL
from handcalc.checking.parsing.entry_parser import WorkLine, parse_work_line
from handcalc.checking.parsing.label_normalization import (
    MAX_LABEL_LENGTH,
    iter_label_forms,
    strip_question_wording,
)
from handcalc.checking.parsing.name_matching import resolve_label
from handcalc.checking.parsing.submissions import Submission
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.errors import InputError
from handcalc.inputs.numbers import list_interpretations

FAULTY_STEP = "faulty step"  # stands in for a quantity's name in "Which step has the mistake?"
EQUATION_BOX = "equation"  # likewise, for a box that takes an equation
MAX_SAMPLE_SIZE = 50
_CONCLUSION_LABELS = ("conclusion", "yourconclusion", "testconclusion")
_FAULTY_STEP_HEADING = re.compile(
    r"^(?:steps?(?: number)?|(?:the )?(?:mistake|slip))$|^(?:wrong|faulty|incorrect) step"
    r"|\bstep\b.*\b(?:mistake|wrong|error|slip)|\bwhere\b.*\b(?:mistake|error|slip)|^mistake\b.*\bstep",
    re.IGNORECASE,
)
_NUMBERED_HEADING = re.compile(
    r"(?:response|answer|antwort|question|q|part)? ?(?:\d+|\(?[a-z][.)]|[abc])", re.IGNORECASE
)


@dataclass(frozen=True)
class SheetQuestions:
    """What a printed sheet asks. The document layer builds it, since the wording is there."""

    names_by_label: Mapping[str, tuple[str, ...]]  # the keys come from `normalize_label`
    box_names: Sequence[str]
    step_names: Collection[str]  # of every value in the solution, whether or not it has a box
    faulty_step: int | None = None  # of "find the mistake"
    steps_by_name: Mapping[str, int] = field(default_factory=dict)  # by quantity name or normalized title


def normalize_label(text: str) -> str:
    """Reduce a label or question to its letters and digits, without its numbering and opening verb."""
    characters = unicodedata.normalize("NFKD", strip_question_wording(text).casefold())
    return "".join(character for character in characters if unicodedata.category(character)[0] in "LMN")


def apply_heading_unit(heading: str, text: str) -> str:
    """Under `r² (%)`, 56.5 is 56.5%."""
    is_percent = re.search(r"(?<!\d)(?<!\d )%|per ?cent", heading, re.IGNORECASE)
    if is_percent and any(number.value > 1 and not number.unit for number in list_interpretations(text)):
        return f"{text}%"
    return text


def _get_label_names(heading: str, questions: SheetQuestions) -> tuple[str, ...]:
    if questions.faulty_step and _FAULTY_STEP_HEADING.search(strip_question_wording(heading)):
        return (FAULTY_STEP,)
    return questions.names_by_label.get(normalize_label(heading), ())


def find_conclusion_index(headings: Sequence[str]) -> int | None:
    """Return the index of the column headed `Conclusion`, unless another column holds the decision."""
    if any(map(_is_decision_heading, headings)):
        return None
    labels = [normalize_label(heading) for heading in headings]
    return next((index for index, label in enumerate(labels) if label in _CONCLUSION_LABELS), None)


def _is_decision_heading(heading: str) -> bool:
    return bool(DECISION_LABEL.fullmatch(strip_question_wording(heading).partition("(")[0]))


def resolve_heading(
    heading: str, references: Mapping[int, ReferenceSolution], get_questions: Callable[[int], SheetQuestions]
) -> dict[int, tuple[str, ...]]:
    """Return the names that `heading` asks for on each sheet of `references`; empty if no sheet asks it."""
    if _is_decision_heading(heading):
        return dict.fromkeys(references, (DECISION,))
    names_by_sheet: dict[int, tuple[str, ...]] = {}
    for sheet, reference in references.items():
        if phrase := next(
            (form for form in iter_label_forms(heading) if is_known_name(form, reference)), None
        ):
            names_by_sheet[sheet] = (phrase,)
        elif names := _get_label_names(heading, get_questions(sheet)):
            names_by_sheet[sheet] = names
        elif name := extract_quantity_label(heading, reference):
            names_by_sheet[sheet] = (name,)
    if not names_by_sheet or len(names_by_sheet) == len(references):
        return names_by_sheet
    # A form copies the wording of one sheet, whose story and x value the other sheets do not share.
    shared_names = (_get_label_names(heading, get_questions(sheet)) for sheet in names_by_sheet)
    return dict.fromkeys(references, next(filter(None, shared_names), (heading,))) | names_by_sheet


def find_asking_sheets(
    labels_by_sheet: Mapping[int, Sequence[str]],
    references: Mapping[int, ReferenceSolution],
    get_questions: Callable[[int], SheetQuestions],
) -> set[int]:
    """Return the sheets whose solution has a value that the column's labels name.

    An exact name outranks an alias: beside sheets with a test, `t` does not ask for an interval's t*.
    """
    exact_sheets, alias_sheets = set(), set()
    for sheet, labels in labels_by_sheet.items():
        step_names = get_questions(sheet).step_names
        for label in labels:
            if label in step_names:
                exact_sheets.add(sheet)
            elif any(name in step_names for name in list_quantity_names(label, references[sheet])):
                alias_sheets.add(sheet)
    return exact_sheets or alias_sheets


def infer_box_name(
    heading: str,
    column_index: int,
    submissions: Sequence[Submission],
    references: Mapping[int, ReferenceSolution],
    get_questions: Callable[[int], SheetQuestions],
) -> str | None:
    """For a heading such as `Response 1`, return the box for which a third of the answers are correct."""
    if not _NUMBERED_HEADING.fullmatch(heading[:MAX_LABEL_LENGTH]):
        return None
    sample = [
        (submission.sheet, submission.answers[column_index])
        for submission in submissions
        if submission.sheet and not is_blank_answer(submission.answers[column_index])
    ][:MAX_SAMPLE_SIZE]
    counts: Counter[str] = Counter()
    for sheet, text in sample:
        questions = get_questions(sheet)
        names = [name for name in questions.box_names if _is_correct_answer(name, text, references[sheet])]
        counts.update(names)
        if (
            questions.faulty_step
            and parse_step_number(text, questions, references[sheet]) == questions.faulty_step
        ):
            counts[FAULTY_STEP] += 0 if names else 1
    best_count = max(counts.values(), default=0)
    best_names = [name for name, count in counts.items() if count == best_count]
    return best_names[0] if len(best_names) == 1 and 3 * best_count >= max(len(sample), 1) else None


def _is_correct_answer(name: str, text: str, reference: ReferenceSolution) -> bool:
    if name == EQUATION_BOX and not re.search(r"[^\W\d_]", text):
        return False
    try:
        submitted_values = parse_work_line(WorkLine(name, text), reference)
        return (
            bool(submitted_values)
            and all(submitted.name == name or name == EQUATION_BOX for submitted in submitted_values)
            and all(
                submitted.matches_rounded(reference.get_expected(submitted)) for submitted in submitted_values
            )
        )
    except InputError:
        return False


def parse_step_number(text: str, questions: SheetQuestions, reference: ReferenceSolution) -> int | None:
    """Parse `4`, `Step 4: divided by Syy`, `the slope` or `b1`. Return None unless one step is named."""
    text = text[:MAX_LABEL_LENGTH]
    if re.match(r"\D*\d+ ?(?:[,&/]|and|or) ?(?:step )?\d+\W*$", text, re.IGNORECASE):
        return None
    number = re.match(r"\W*(\d{1,2})(?:st|nd|rd|th|\.0+)?(?![.,]?\w)", text)
    if number := number or re.search(r"\bstep\W*(\d{1,2})\b", text, re.IGNORECASE):
        return int(number[1])
    phrase = re.split(r"[:;,.(]| [-–—] ", text)[0]
    if step := questions.steps_by_name.get(normalize_label(phrase)):
        return step
    steps = (
        questions.steps_by_name.get(name)
        for form in iter_label_forms(phrase)
        for name, _ in resolve_label(form, reference)
    )
    return next(filter(None, steps), None)
