"""What a column of a roster or of a form's export holds, by its heading."""

import re
from typing import Literal, TypeAlias

from handcalc.checking.parsing.label_normalization import MAX_LABEL_LENGTH, strip_question_wording

ColumnRole: TypeAlias = Literal[
    "name", "first-name", "last-name", "email", "sheet", "pack", "timestamp", "ignored", "question"
]
NAME_ROLES: tuple[ColumnRole, ...] = ("name", "first-name", "last-name")

_PERSON = r"(?:student|pupil|learner|candidate|participant|user|respondent)"
_OWNER = rf"(?:{_PERSON}(?:'?s)? ?)?"
_FIRST_NAME = r"(?:first|given|fore) ?names?|vorname|prénom|voornaam|nombre|nome"
_LAST_NAME = (
    r"(?:last|family|sur) ?name|(?:nach|familien)name|nom de famille|achternaam|apellidos?|cognome|sobrenome"
)
_NAME_PART = rf"(?:{_FIRST_NAME}|{_LAST_NAME}|first|last|name)"
_ROLE_PATTERNS: dict[ColumnRole, str] = {
    "first-name": rf"{_OWNER}(?:{_FIRST_NAME})",
    "last-name": rf"{_OWNER}(?:{_LAST_NAME})",
    "name": rf"{_OWNER}(?:full ?|display |sortable )?names?\d?|{_PERSON}s?|name of (?:the )?{_PERSON}"
    rf"|{_OWNER}{_NAME_PART} ?(?:and|&|\+|/|,|und) ?{_NAME_PART}"
    r"|vollständiger name|nom(?: complet)?|naam|nom(?:br)?e completo",
    "email": r"(?:school |student )?e ?mail(?: ?(?:address|adress?e))?|user ?name|sis login id"
    r"|adresse (?:de courriel|e ?mail)|(?:dirección de )?correo(?: electrónico)?",
    "sheet": r"(?:(?:work)?sheet|problem|version|variant|pick)(?: ?(?:number|no|nr|#|id))?"
    r"(?: did you (?:get|have))?|number (?:of|on) (?:your|the) (?:work)?sheet",
    "pack": r"pack(?: ?(?:code|id))?",
    "timestamp": r"time ?stamp|(?:completion|submission) (?:time|date)|date(?: submitted)?"
    r"|(?:submitted|completed)(?: at| on)?|zeitstempel|beendet|horodateur|marca temporal",
    "ignored": r"(?:start|last modified|grade posted|elapsed) ?time|started(?: on)?|time taken|duration"
    r"|(?:(?:student|user|section|sis|integration|item) ?)*ids?(?: number)?|student number|root account"
    r"|class|groups?|section(?: ?names?)?|(?:section ?)?(?:sis ?)?ids|period|institution|department"
    r"|state|status|attempt|item ?type|(?:n|number ?of) ?(?:in)?correct|no ?response|language"
    r"|(?:(?:unposted|current|final|total|overall|earned) ?)*(?:score|points|grade)"
    r"(?: ?possible| ?/ ?[\d.,]+)?"
    r"|quiz feedback|comments?|right answer \d+|(?:points|feedback) - .*|.*\[(?:score|feedback)\]",
}
# Canvas, Moodle and spreadsheets put these rows among the students.
_BOOKKEEPING_ROW = re.compile(
    r"points possible|student,? test|test student|(?:(?:overall|group|class) )?average|totals?", re.IGNORECASE
)


def get_column_role(heading: str) -> ColumnRole:
    heading = heading[:MAX_LABEL_LENGTH]
    phrase = re.sub(r"[_-]", " ", strip_question_wording(heading)).replace("’", "'")
    spellings = (phrase, heading, re.sub(r" *\(.*", "", phrase))
    for role, pattern in _ROLE_PATTERNS.items():
        if any(re.fullmatch(pattern, spelling, re.IGNORECASE) for spelling in spellings):
            return role
    return "question"


def is_bookkeeping_name(name: str) -> bool:
    """Return whether `name` labels a row of a school system's export that is not a student."""
    return bool(_BOOKKEEPING_ROW.fullmatch(name.strip()))
