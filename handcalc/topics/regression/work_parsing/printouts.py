"""The row labels and headings of a program's ANOVA and coefficient tables."""

import re

from handcalc.checking.parsing.name_matching import resolve_label
from handcalc.checking.parsing.spellings import replace_variable_labels
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.topics.regression.printout_labels import ANOVA_ROWS, COEFFICIENT_COLUMNS, SS
from handcalc.topics.regression.work_parsing.name_matching import get_model

PRINTOUT_HEADING = re.compile(f"{SS}|coef.*|estimate", re.IGNORECASE)


def get_names_by_heading(label: str, reference: ReferenceSolution) -> dict[str, str]:
    """Map the pattern of each heading to its quantity in the row labelled `label`."""
    for pattern, names_by_pattern in ANOVA_ROWS.items():
        if re.fullmatch(pattern, label, re.IGNORECASE):
            return names_by_pattern
    if predictor := re.fullmatch(
        r"x(?: variable)? ?(\d{0,2})", replace_variable_labels(label, reference), re.IGNORECASE
    ):
        coefficient = f"b{predictor[1] or 1}"
    else:
        coefficient = next((name for name, _ in resolve_label(label, reference)), "")
    if coefficient not in get_model(reference).variant.coefficient_names:
        return {}
    level = rf"{float(100 * reference.model.problem.confidence):g}(?:[.,]0+)? ?%"
    patterns = {**COEFFICIENT_COLUMNS, f"lower {level}": "{}_low", f"upper {level}": "{}_high"}
    return {pattern: template.format(coefficient) for pattern, template in patterns.items()}
