"""The keys of a paper file, beside the options of a problem."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from handcalc.options.common import OneOrMoreStrings
from handcalc.options.declaration import Option

_SPACE = Option("Lines of answer space; 0 for none.  [default: by the working]", "N", bounds=(0, 30))


class PartKeys(TypedDict, total=False):
    text: Annotated[str, Option("What the part asks.  [default: the built-in wording]", "TEXT")]
    marks: Annotated[int, Option("What it is worth.  [default: by its working]", "N", bounds=(0, 100))]
    written: Annotated[int, Option("How many of its marks you give for words.", "N", bounds=(0, 100))]
    explain: Annotated[
        OneOrMoreStrings,
        Option("A quantity to interpret; the built-in sentence is the answer.", "NAME", is_repeatable=True),
    ]
    answer: Annotated[str, Option("Your model answer. {name} is replaced by that value.", "TEXT")]
    plot: Annotated[bool | str, Option("A plot to draw: its name, or true for the usual one.", "NAME")]
    space: Annotated[int, _SPACE]


class QuestionKeys(TypedDict, total=False):
    title: Annotated[str, Option("A short heading.", "TEXT")]
    story: Annotated[str, Option("The text that opens the question.", "TEXT")]
    fixed: Annotated[
        bool | Sequence[str], Option("Keep the numbers, or the named ones, in every version.", "NAME")
    ]
    space: Annotated[int, _SPACE]


class PaperKeys(QuestionKeys, total=False):
    instructions: Annotated[str, Option("Text under the heading, such as the time allowed.", "TEXT")]
