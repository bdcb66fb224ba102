"""The fields from which problems and versions are generated: seed, class list, count and kind."""

import secrets
from typing import Any

from handcalc.api.practice import RANDOM_SEED_RANGE, practice
from handcalc.api.worksheet import list_problems
from handcalc.errors import InputError
from handcalc.generation.roster import ParsedRoster, rank_roster_grid, read_roster
from handcalc.inputs.model import Problem
from handcalc.options.declaration import validate_options
from handcalc.options.practice import PracticeOptions
from handcalc.web.fields import read_explicit_options
from handcalc.web.form_layout import get_pack_layout
from handcalc.web.limits import MAX_SHEETS
from handcalc.web.page import Form, Page, to_upload
from handcalc.web.problem_layout import get_problem_layout
from handcalc.web.table_fields import load_table_field
from handcalc.web.topic_selection import (
    get_topic_option,
)


def update_seed(page: Page) -> None:
    """The seed is part of the form, so that the preview, sheets, keys and pack file all agree."""
    is_shuffled = page.form.get("command") == "shuffle"
    if is_shuffled or not page.form.get("generated_seed"):
        page.form["generated_seed"] = str(secrets.choice(RANDOM_SEED_RANGE))
    if is_shuffled:
        page.form["seed"], page.is_loaded = "", True


def load_roster(page: Page) -> None:
    try:
        load_table_field(page, "roster", rank_roster_grid, lambda text: read_roster(to_upload(text)))
    except InputError as error:
        raise InputError(str(error), "roster") from None


def invent_problem(form: Form) -> Problem:
    """Return a generated problem that has the topic, kind and conventions of `form`."""
    names = get_problem_layout(form).form_config["preserved"]
    options = read_explicit_options(form, get_pack_layout(form).get_fields(names))
    options["topic"] = get_topic_option(form)
    (problem,) = list_problems(practice(1, **options))
    return problem


def read_pack_size(page: Page, options: dict[str, Any]) -> tuple[int, list[str]]:
    """Return the number of sheets, and the names in the form's class list."""
    form = page.form
    roster = read_roster(to_upload(form["roster"])) if form.get("roster", "").strip() else ParsedRoster([])
    names, page.template_values["roster_warnings"] = roster.names, roster.warnings
    count = validate_options(PracticeOptions, options).get("count", len(names) or 1)
    if max(count, len(names)) > MAX_SHEETS:
        raise InputError(
            f"The page makes at most {MAX_SHEETS} sheets at a time: make several packs, "
            "or run the handcalc command.",
            "roster" if len(names) > MAX_SHEETS else "count",
        )
    return count, names
