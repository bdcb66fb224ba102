"""Ties the answers in the form to the problem that they were typed for."""

from urllib.parse import parse_qsl, urlencode

from handcalc.inputs.model import Problem
from handcalc.options.declaration import to_list
from handcalc.web.page import Form, hash_text
from handcalc.web.problem_layout import build_problem_layout

WORK_FIELD_PREFIX = "work."  # prefix of a box's field name; the Solve view passes such fields on
CHECKSUM_FIELD = f"{WORK_FIELD_PREFIX}_checksum"  # of the problem that the boxes belong to
SAVED_FIELD = f"{WORK_FIELD_PREFIX}_saved"  # the fields of the previous problem, URL-encoded


def compute_checksum(problem: Problem) -> str:
    """Cover the numbers and the model. A change of method, rounding, names or questions keeps the answers."""
    variables = problem.data.variables if problem.data else ()
    options = dict(problem.options)
    model_options = build_problem_layout(problem.topic).form_config["model_options"]
    parts = (
        problem.topic.name,
        [(list(variable.numerators), variable.denominator) for variable in variables],
        sorted((name, parsed_number.value) for name, parsed_number in problem.givens.items()),
        [str(to_list(options.get(name))).replace(" ", "") for name in model_options],
    )
    return hash_text(repr(parts))


def switch_answers(form: Form, problem: Problem) -> bool:
    """Make the answers in `form` those of `problem`, and return whether they were for another problem.

    The replaced answers are saved, and restored when their problem returns: a typo in the data loses none.
    """
    checksum = compute_checksum(problem)
    if form.setdefault(CHECKSUM_FIELD, checksum) == checksum:
        return False
    saved = dict(parse_qsl(form.get(SAVED_FIELD, "")))
    names = [name for name in form if name.startswith(WORK_FIELD_PREFIX) and name != SAVED_FIELD]
    replaced = {name: value for name in names if (value := form.pop(name).strip())}
    if saved.get(CHECKSUM_FIELD) == checksum:
        del form[SAVED_FIELD]
        form.update({name: value for name, value in saved.items() if name.startswith(WORK_FIELD_PREFIX)})
    if replaced.keys() - {CHECKSUM_FIELD}:
        form[SAVED_FIELD] = urlencode(replaced)
    form[CHECKSUM_FIELD] = checksum
    return True
