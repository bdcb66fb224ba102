"""The options of a sheet to fill in."""

from typing import Annotated, Literal, TypeAlias, TypedDict

from handcalc.options.common import SolveOptions
from handcalc.options.declaration import Option

Guidance: TypeAlias = Literal["guided", "table", "questions"]


class HandoutOptions(TypedDict, total=False):
    guidance: Annotated[
        Guidance,
        Option(
            "How much help: formulas and a first row, empty tables, or questions alone.", default="guided"
        ),
    ]
    duplex: Annotated[bool, Option("Start every sheet on a new leaf, for two-sided printing.")]


class WorksheetOptions(HandoutOptions, SolveOptions, total=False):
    pass
