"""Options that were loaded from an example or a file apply to its data only, and are removed with them."""

from collections.abc import Collection
from urllib.parse import parse_qsl, urlencode

from handcalc.web.page import Form, hash_text
from handcalc.web.problem_form import get_input_source, is_form_empty, list_active_fields, list_data_fields

SAMPLE_SIZE = 40  # lines that identify the data


def record_loaded_options(form: Form, user_options: Collection[str] = ()) -> None:
    """Record that the options of `form`, except `user_options`, belong to its data."""
    excluded = {"source", *list_data_fields(form), *user_options}
    names = [name for name in list_active_fields(form) if name not in excluded]
    form["loaded_options"] = urlencode([(name, _hash_field(form, name)) for name in names if form.get(name)])
    form["loaded_lines"] = " ".join(_hash_lines(form)[:SAMPLE_SIZE])


def reset_loaded_options(form: Form) -> list[str]:
    """If the loaded data were replaced, remove the options that came with them and return their names.

    Data are replaced when most lines of the previous request are gone. An option that the user changed stays.
    """
    if not form.get("loaded_options") or is_form_empty(form):
        return []
    line_hashes, previous_hashes = _hash_lines(form), form.get("loaded_lines", "").split()
    if 2 * len(set(previous_hashes).intersection(line_hashes)) >= len(set(previous_hashes)):
        form["loaded_lines"] = " ".join(line_hashes[:SAMPLE_SIZE])
        return []
    return remove_loaded_options(form)


def remove_loaded_options(form: Form) -> list[str]:
    """Remove the options that still have their loaded values, and return their names."""
    form.pop("loaded_lines", None)
    loaded_options = parse_qsl(form.pop("loaded_options", ""))
    names = [name for name, value_hash in loaded_options if _hash_field(form, name) == value_hash]
    for name in names:
        form.pop(name, None)
    return names


def _hash_lines(form: Form) -> list[str]:
    """Summary figures are edited one box at a time, so each counts as present while its box is filled."""
    if get_input_source(form) == "summary":
        return [hash_text(name) for name in list_data_fields(form) if form.get(name, "").strip()]
    text = "\n".join(form.get(name, "") for name in list_data_fields(form))
    # A typed list is one line, so each of its values counts instead.
    parts = text.replace(",", " ").split() if get_input_source(form) == "lists" else text.splitlines()
    return [hash_text(part.strip()) for part in parts if part.strip()]


def _hash_field(form: Form, name: str) -> str:
    return hash_text("\0".join(sorted(value.strip() for value in form.getlist(name))))
