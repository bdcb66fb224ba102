"""Opens a paper file in the builder, or adds a problem that another view sent."""

from handcalc.errors import InputError
from handcalc.inputs.model import Upload
from handcalc.inputs.problem_files import PaperSourceError, ProblemFile, open_source
from handcalc.inputs.sources import describe_file
from handcalc.web.builder.commands import insert_question
from handcalc.web.builder.draft import Draft, DraftQuestion
from handcalc.web.builder.paper_file import build_draft, is_question_empty
from handcalc.web.builder.problem_import import import_problem
from handcalc.web.builder.question_problem import parse_form_query, store_problem_form
from handcalc.web.form_loader import load_form
from handcalc.web.page import Form, Page
from handcalc.web.paper_uploads import INCOMING_FILE_FIELD, to_paper_upload
from handcalc.web.problem_form import list_active_fields
from handcalc.web.topic_selection import SHEET_FIELD, get_form_topic

PAPER_FILE_FIELD, INCOMING_PROBLEM_FIELD = "paper_file", "incoming_problem"


def apply_imports(page: Page, draft: Draft) -> Draft:
    """Return the draft to show. A file that is refused leaves `draft` as it is."""
    form, file = page.form, page.files.get(PAPER_FILE_FIELD)
    if form.get(INCOMING_FILE_FIELD):
        file = to_paper_upload(form[INCOMING_FILE_FIELD])
    if file:
        try:
            return _open_file(page, file, draft)
        except InputError as error:
            raise InputError(str(error), PAPER_FILE_FIELD) from None
    if INCOMING_PROBLEM_FIELD in form:
        # Without JavaScript, the other view's form is submitted as it is.
        _append_problem(draft, parse_form_query(form[INCOMING_PROBLEM_FIELD]) or form)
        page.is_loaded = True
    return draft


def _open_file(page: Page, file: Upload, draft: Draft) -> Draft:
    try:
        source = open_source(file)
    except PaperSourceError as paper_source:
        document = dict(paper_source.document)
        versions = document.pop("version", None)
        seed = document.pop("seed", "") if versions else ""
        draft = build_draft(document)
        page.is_loaded, page.template_values["paper_notice"] = True, "Opened the paper."
        if isinstance(versions, list):
            _load_version_settings(page, versions, seed)
        return draft
    if not isinstance(source, ProblemFile):
        raise InputError(f"{describe_file(file)} is not a paper: open data under a question’s Numbers.")
    if source.is_pack:
        raise InputError(f"{describe_file(file)} is a pack of worksheets: open it under Mark the class.")
    problem_page = Page(parse_form_query("source=table"), {"file": file})
    load_form(problem_page)
    _append_problem(draft, problem_page.form)
    page.is_loaded, page.template_values["paper_notice"] = True, "Added the problem as a question."
    return draft


def _load_version_settings(page: Page, versions: list[object], seed: object) -> None:
    students = [str(item["student"]) for item in versions if isinstance(item, dict) and item.get("student")]
    page.form["roster"], page.form["seed"] = "\n".join(students), str(seed)
    page.form["count"] = "" if len(students) == len(versions) else str(len(versions))
    page.template_values["paper_notice"] = (
        "Opened the pack’s paper, with its class list and seed. To mark the versions that you handed out, "
        "open the same pack under Mark the class."
    )


def _append_problem(draft: Draft, source_form: Form) -> None:
    names = {"topic", SHEET_FIELD, *list_active_fields(source_form)}
    form = parse_form_query("")
    for name, values in source_form.lists():
        if name in names or name.startswith("caption_"):
            form.setlist(name, [value.replace("\r\n", "\n") for value in values])
    if is_question_empty(draft.questions[-1]):
        draft.questions.pop()
    insert_question(draft, DraftQuestion(), len(draft.questions))
    import_problem(draft, form)
    store_problem_form(draft, form, get_form_topic(form))
