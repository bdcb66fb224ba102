"""The options of generated problems."""

from typing import Annotated, Literal, TypeAlias, TypedDict

from handcalc.options.common import LocalOptions, Method, OneOrMoreStrings, ProblemOptions, StyleOptions
from handcalc.options.declaration import NumberInput, Option, get_declared_options
from handcalc.options.worksheet import HandoutOptions

ExerciseKind: TypeAlias = Literal["line", "summary", "two-predictors", "inference", "mistake"]
Tidiness: TypeAlias = Literal["whole", "short", "none"]


class SizeOptions(TypedDict, total=False):
    count: Annotated[
        int, Option("How many sheets.  [default: one for each name, or 1]", "N", bounds=(1, 1000))
    ]
    seed: Annotated[int, Option("The same seed gives the same pack.", "N", bounds=(0, 10**18))]


class DataOptions(TypedDict, total=False):
    kind: Annotated[
        ExerciseKind,
        Option("The kind of exercise. Topics other than regression take summary or mistake.", default="line"),
    ]
    points: Annotated[
        int, Option("Observations in each problem.  [default: by kind and story]", "N", bounds=(4, 30))
    ]
    direction: Annotated[
        Literal["positive", "negative", "mixed"], Option("The sign of a regression slope.", default="mixed")
    ]
    strength: Annotated[
        Literal["strong", "moderate", "weak", "mixed"],
        Option("How close the correlation is.", default="strong"),
    ]
    tidy: Annotated[
        Tidiness,
        Option("Means and coefficients: whole, short decimals, or unconstrained.", default="short"),
    ]
    outlier: Annotated[bool, Option("Put one outlier in each set of data.")]
    story: Annotated[
        OneOrMoreStrings, Option("Use only this story, such as taxi.", "NAME", is_repeatable=True)
    ]


class VersionOptions(TypedDict, total=False):
    conclusion: Annotated[
        Literal["same", "mixed"],
        Option("Whether each version of a paper has the conclusions of your tests.", default="same"),
    ]


class PackOptions(SizeOptions, DataOptions, total=False):
    pass


class SharedSolveOptions(StyleOptions, total=False):
    """The options of `solve` that every problem of the pack takes."""

    topic: Annotated[str, get_declared_options(ProblemOptions)["topic"]]
    method: Annotated[Method, get_declared_options(ProblemOptions)["method"]]
    divisor: Annotated[Literal["n-1", "n"], get_declared_options(ProblemOptions)["divisor"]]
    confidence: Annotated[NumberInput, Option("The confidence level of intervals.", "PERCENT", default="95")]
    alpha: Annotated[NumberInput, get_declared_options(ProblemOptions)["alpha"]]
    tables: Annotated[bool, get_declared_options(ProblemOptions)["tables"]]


class ExerciseOptions(
    DataOptions, VersionOptions, HandoutOptions, SharedSolveOptions, LocalOptions, total=False
):
    """The keywords of `handcalc.practice`."""


class PracticeOptions(SizeOptions, ExerciseOptions, total=False):
    pass
