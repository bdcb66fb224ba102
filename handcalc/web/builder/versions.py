"""The versions of the paper that the form's class list, count and seed describe."""

from dataclasses import replace
from typing import Any

from handcalc.api.paper_versions import PaperVersions
from handcalc.api.papers import Paper, list_papers
from handcalc.api.practice import practice
from handcalc.errors import InputError
from handcalc.inputs.model import Upload
from handcalc.options.declaration import apply_defaults
from handcalc.options.worksheet import HandoutOptions
from handcalc.web.builder.layout import get_version_fields
from handcalc.web.fields import read_explicit_options
from handcalc.web.generation_fields import read_pack_size
from handcalc.web.page import Page


def read_version_options(page: Page) -> dict[str, Any]:
    """Return the keywords for `practice`. `count` is None if the form has neither a count nor names."""
    options = {"seed": page.form.get("generated_seed") or None}
    options |= read_explicit_options(page.form, get_version_fields().values())
    count, names = read_pack_size(page, options)
    return options | {"count": count if names or "count" in options else None, "roster": names or None}


def generate_sample_version(page: Page, paper: Upload) -> Paper:
    """Return a version without its label, since the pack code depends on the versions that are omitted."""
    options = read_version_options(page)
    options.update(count=1, roster=None)
    papers = [replace(item, label="") for item in list_papers(practice(paper, **options))]
    return Paper(papers, apply_defaults(HandoutOptions, {}))


def generate_versions(page: Page, paper: Upload) -> PaperVersions:
    options = read_version_options(page)
    if options["count"] is None:
        raise InputError("Enter the students’ names, or the number of versions.", "count")
    return practice(paper, **options)
