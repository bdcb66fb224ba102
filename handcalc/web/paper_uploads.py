"""A paper that was uploaded to a view which takes one problem: the page offers the views that take it."""

from contextlib import suppress
from dataclasses import dataclass

from handcalc.errors import InputError
from handcalc.inputs.model import Upload
from handcalc.inputs.problem_files import PaperSourceError, open_source
from handcalc.inputs.sources import decode_text, describe_file
from handcalc.web.page import Page, to_upload

INCOMING_FILE_FIELD = "incoming_file"  # the text of a file that one view sends to another


@dataclass(frozen=True)
class PaperUpload:
    text: str
    has_versions: bool


def to_paper_upload(text: str) -> Upload:
    return to_upload(text, "paper.toml")


def detect_paper(file: Upload) -> PaperUpload | None:
    """Return None if `file` is not a paper or a pack of its versions."""
    with suppress(InputError):  # the caller reports an unreadable file in its own terms
        try:
            open_source(file)
        except PaperSourceError as source:
            return PaperUpload(decode_text(file), "version" in source.document)
    return None


def reject_paper(page: Page, file: Upload, option: str) -> None:
    """If `file` is a paper, raise InputError for `option`, and put the paper in `page` for its buttons."""
    if paper := detect_paper(file):
        page.template_values["paper_upload"] = paper
        kind = "a pack of versions of a paper" if paper.has_versions else "a paper of questions"
        raise InputError(f"{describe_file(file)} is {kind}.", option)
