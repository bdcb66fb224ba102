"""Statistics worked by hand: solutions, checking and worksheets."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from handcalc.errors import InputError as InputError

if TYPE_CHECKING:
    from handcalc.api.check import check as check
    from handcalc.api.check_class import ClassReport as ClassReport
    from handcalc.api.check_class import check_class as check_class
    from handcalc.api.check_paper import PaperReport as PaperReport
    from handcalc.api.paper_versions import PaperVersions as PaperVersions
    from handcalc.api.papers import MarkScheme as MarkScheme
    from handcalc.api.papers import Paper as Paper
    from handcalc.api.papers import PaperSolution as PaperSolution
    from handcalc.api.practice import Practice as Practice
    from handcalc.api.practice import practice as practice
    from handcalc.api.report import Report as Report
    from handcalc.api.solution import Quantity as Quantity
    from handcalc.api.solution import Solution as Solution
    from handcalc.api.solve import solve as solve
    from handcalc.api.topic_sheet import TopicSheet as TopicSheet
    from handcalc.api.topic_sheet import describe_topic as describe_topic
    from handcalc.api.topic_sheet import list_topics as list_topics
    from handcalc.api.worksheet import Worksheet as Worksheet
    from handcalc.api.worksheet import worksheet as worksheet
    from handcalc.inputs.model import Upload as Upload

__version__ = "0.1.0"

# A wheel holds templates/ and worked_examples/ inside the package; a clone has them beside it.
if not Path(__file__).with_name("templates").is_dir():
    __path__.append(str(Path(__file__).parents[1]))

# Loaded on first use, so that `handcalc --help` does not wait for SymPy.
_MODULE_BY_EXPORT = {
    **dict.fromkeys(("Quantity", "Solution"), "api.solution"),
    "solve": "api.solve",
    "Report": "api.report",
    "check": "api.check",
    **dict.fromkeys(("ClassReport", "check_class"), "api.check_class"),
    **dict.fromkeys(("Worksheet", "worksheet"), "api.worksheet"),
    **dict.fromkeys(("Practice", "practice"), "api.practice"),
    **dict.fromkeys(("PaperSolution", "Paper", "MarkScheme"), "api.papers"),
    "PaperReport": "api.check_paper",
    "PaperVersions": "api.paper_versions",
    **dict.fromkeys(("TopicSheet", "describe_topic", "list_topics"), "api.topic_sheet"),
    "Upload": "inputs.model",
}
__all__ = ["InputError", *_MODULE_BY_EXPORT]


def __getattr__(name: str) -> object:
    if name not in _MODULE_BY_EXPORT:
        raise AttributeError(f"module 'handcalc' has no attribute '{name}'")
    return getattr(import_module(f"handcalc.{_MODULE_BY_EXPORT[name]}"), name)


def __dir__() -> list[str]:
    return __all__
