"""Make worksheets: one sheet to preview, and the pack's downloads."""

from typing import Any

from handcalc.api.practice import Practice, practice
from handcalc.api.renderable import list_documents
from handcalc.api.worksheet import select_last_sheet
from handcalc.errors import InputError
from handcalc.inputs.sources import decode_text
from handcalc.render.formats import render_html_fragment
from handcalc.web.fields import read_explicit_options
from handcalc.web.form_layout import get_pack_layout
from handcalc.web.generation_fields import load_roster, read_pack_size, update_seed
from handcalc.web.page import Download, Page, build_download
from handcalc.web.paper_uploads import reject_paper
from handcalc.web.topic_selection import (
    get_topic_option,
    is_switching_topic,
    open_formula_sheet,
    switch_topic,
)

# These describe the class and the printing, and so stay through a change of topic.
SHARED_FIELDS = ("count", "guidance", "seed", "generated_seed", "number", "side", "paper", "duplex")


def build_page(page: Page) -> Page:
    _apply_topic_switch(page)
    with page.capture_errors():
        _load_formula_sheet(page)
    form = page.form
    update_seed(page)
    with page.capture_errors():
        load_roster(page)
    with page.capture_errors():
        options, names = _read_pack_options(page)
        count = options["count"]
        numbers = list(map(str, range(1, count + 1)))
        number = int(form["number"]) if form.get("number") in numbers else 1
        page.template_values |= {"students": names + [""] * (count - len(names)), "number": number}
        # A sheet depends only on those before it. The library rejects a count below len(names).
        if count >= len(names):
            options, names = options | {"count": number}, names[:number]
        pack = select_last_sheet(practice(roster=names or None, **options))
        document = list_documents(pack.key if form.get("side") == "key" else pack)[-1]
        page.template_values["sheet"] = render_html_fragment(document)
        page.summary = f"Sheet {number} of {count}."
    return page


def _apply_topic_switch(page: Page) -> None:
    if is_switching_topic(page.form):
        page.form = switch_topic(page.form, page.form["topic"], _is_shared)
        page.is_loaded = True


def _load_formula_sheet(page: Page) -> None:
    if file := page.files.get("topic_file"):
        reject_paper(page, file, "topic")
        try:
            page.form, page.is_loaded = open_formula_sheet(page.form, decode_text(file), _is_shared), True
        except InputError as error:
            raise InputError(str(error), "topic") from None


def _is_shared(name: str) -> bool:
    return name in SHARED_FIELDS or name.startswith("roster")


def _read_pack_options(page: Page) -> tuple[dict[str, Any], list[str]]:
    form, layout = page.form, get_pack_layout(page.form)
    options: dict[str, Any] = {"seed": form.get("generated_seed") or None, "topic": get_topic_option(form)}
    options |= read_explicit_options(form, layout.get_fields(layout.option_field_names))
    count, names = read_pack_size(page, options)
    return options | {"count": count}, names


def _generate_pack(page: Page) -> Practice:
    _apply_topic_switch(page)
    load_roster(page)
    options, names = _read_pack_options(page)
    return practice(None, roster=names or None, **options)


def export_worksheets(page: Page) -> Download:
    pack = _generate_pack(page)
    return build_download(f"worksheets-{pack.code}", pack, page.download_format)


def export_keys(page: Page) -> Download:
    pack = _generate_pack(page)
    return build_download(f"keys-{pack.code}", pack.key, page.download_format)


def export_pack_file(page: Page) -> Download:
    pack = _generate_pack(page)
    return Download(f"pack-{pack.code}.toml", pack.pack_text.encode())
