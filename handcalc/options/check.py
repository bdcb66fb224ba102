"""The options of `handcalc check`."""

from typing import Annotated

from handcalc.options.common import SolveOptions
from handcalc.options.declaration import Option


class CheckOptions(SolveOptions, total=False):
    work: Annotated[
        object,
        Option(
            "A value of yours, such as slope=6.4, or a file of work; with a pack, the class's answers.",
            "WORK",
            is_repeatable=True,
        ),
    ]
    hints: Annotated[bool, Option("Say where and what kind of slip, but give no answer away.")]
