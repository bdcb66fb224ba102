"""The bundled worked examples."""

import tomllib
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path

from handcalc.api.problems import get_topic
from handcalc.core.topic import Topic
from handcalc.errors import InputError, format_list

EXAMPLE_DIRECTORY = Path(str(files("handcalc.worked_examples")))
FORMULA_SHEET_DIRECTORY = EXAMPLE_DIRECTORY / "formula_sheets"
DEFAULT_EXAMPLE = "test_scores"


def list_examples(topic: Topic | None = None) -> dict[str, str]:
    """Return the title of each example by name; with `topic`, of that topic's examples only."""
    paths = sorted(
        EXAMPLE_DIRECTORY.glob("*.toml"), key=lambda path: (path.stem != DEFAULT_EXAMPLE, path.stem)
    )
    examples = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in paths}
    return {
        name: example["title"]
        for name, example in examples.items()
        if topic is None or get_topic(example.get("topic")) is topic
    }


def _list_titles(directory: Path) -> dict[str, str]:
    paths = sorted(directory.glob("*.toml"))
    return {path.stem: tomllib.loads(path.read_text("utf-8"))["title"] for path in paths}


def list_formula_sheet_examples() -> dict[str, str]:
    return _list_titles(FORMULA_SHEET_DIRECTORY)


def list_paper_examples() -> dict[str, str]:
    return _list_titles(EXAMPLE_DIRECTORY / "papers")


def get_example_path(name: str) -> Path:
    names = {path.stem: path for path in EXAMPLE_DIRECTORY.rglob("*.toml")}
    stem = name.lower().removesuffix(".toml").replace("-", "_")
    if stem not in names:
        near = get_close_matches(stem, names)
        advice = f"Did you mean {format_list(near, 'or')}?" if near else "`handcalc example` lists them."
        raise InputError(f"There is no example '{name}'. {advice}")
    return names[stem]
