"""The options that state a problem and say how to print it."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal, TypeAlias, TypedDict

from handcalc.options.declaration import NumberInput, Option

DEFAULT_TOPIC = "regression"
SINGLE_VARIABLE_TOPIC = "describe"  # the default for one column of numbers

Method: TypeAlias = Literal[
    "deviations",
    "sums",
    "corrected-sums",
    "correlation",
    "z-scores",
    "covariance",
    "normal-equations",
    "matrix",
]
ModelType: TypeAlias = Literal["linear", "exponential", "power", "logarithmic"]
NotationPreset: TypeAlias = Literal["b0-b1", "a-bx", "ax-b", "mx-b", "mx-c", "alpha-beta", "beta-hat"]
ColumnInput: TypeAlias = str | int | Iterable[NumberInput | None]
PointsInput: TypeAlias = str | Sequence[NumberInput | Sequence[NumberInput]]
OneOrMoreStrings: TypeAlias = str | Sequence[str]


class StyleOptions(TypedDict, total=False):
    """How any sheet is printed."""

    title: Annotated[str, Option("The heading.", "TEXT")]
    notation: Annotated[
        NotationPreset, Option("The letters that your book uses for the line (regression).", default="b0-b1")
    ]
    decimals: Annotated[int, Option("Decimal places to print.  [default: up to 4]", "N", bounds=(0, 20))]
    figures: Annotated[int, Option("Significant figures to print.", "N", bounds=(1, 20))]
    exact: Annotated[bool, Option("Print fractions and surds beside the decimals.")]
    round_steps: Annotated[bool, Option("Round every cell and step, and carry that forward.")]
    decimal_comma: Annotated[bool, Option("Print 6,4 for 6.4.")]
    paper: Annotated[Literal["a4", "letter"], Option("The paper size.", default="a4")]
    all_rows: Annotated[bool, Option("Print every row of a table that has over 100.")]


class ProblemOptions(StyleOptions, total=False):
    topic: Annotated[
        str,
        Option(
            f"A name from `handcalc topics`, or a formula sheet (.toml).  [default: {DEFAULT_TOPIC}]", "NAME"
        ),
    ]
    x: Annotated[
        ColumnInput | Sequence[ColumnInput],
        Option(
            "The sample, a group or a predictor: a column's name or position, or typed values.",
            "COLUMN",
            is_repeatable=True,
        ),
    ]
    y: Annotated[
        ColumnInput, Option("The values paired with --x, such as a regression's response.", "COLUMN")
    ]
    probability: Annotated[ColumnInput, Option("The probability of each value of --x.", "COLUMN")]
    unknown: Annotated[str, Option("A letter that stands for a number in typed values.", "LETTER")]
    by: Annotated[str, Option("The column that says which group each row is in.", "COLUMN")]
    freq: Annotated[ColumnInput, Option("How often each row occurs: its frequency or weight.", "COLUMN")]
    sheet: Annotated[str, Option("The sheet of a workbook, by name or position.", "NAME")]
    decimal_mark: Annotated[
        Literal["point", "comma"], Option("The decimal mark of the input, where 1,234 could be either.")
    ]
    pick: Annotated[int, Option("Which problem of a pack.", "N", bounds=(1, 1000))]
    given: Annotated[
        OneOrMoreStrings | Mapping[str, NumberInput],
        Option("A summary figure, such as n=10.", "NAME=VALUE", is_repeatable=True),
    ]
    line: Annotated[
        OneOrMoreStrings,
        Option(
            'A given line, such as "y = 1 + 3x" (regression).',
            "EQUATION",
            is_repeatable=True,
            value_kind="equations",
        ),
    ]
    code: Annotated[
        OneOrMoreStrings,
        Option(
            'The coding used, such as "x=(g-60)/4" (regression).',
            "EQUATION",
            is_repeatable=True,
            value_kind="equations",
        ),
    ]

    method: Annotated[Method, Option("The route to the line (regression).", default="deviations")]
    model: Annotated[ModelType, Option("The shape to fit (regression).", default="linear")]
    degree: Annotated[
        int, Option("Fit a polynomial of this degree (regression).", "N", default=1, bounds=(1, 10))
    ]
    no_intercept: Annotated[bool, Option("Fit through the origin (regression).")]
    log_base: Annotated[
        Literal["e", "10"], Option("The logarithm that straightens a curve (regression).", default="e")
    ]
    divisor: Annotated[
        Literal["n-1", "n"], Option("The divisor of variances (regression, describe).", default="n-1")
    ]

    find: Annotated[
        OneOrMoreStrings,
        Option("Only this quantity and the steps that it needs.", "NAME", is_repeatable=True),
    ]
    predict: Annotated[
        NumberInput | Sequence[NumberInput | Sequence[NumberInput]],
        Option(
            'Predict y at this x; "2 3" for two predictors (regression).',
            "VALUE",
            is_repeatable=True,
            value_kind="points",
            input_name="x",
        ),
    ]
    predict_x: Annotated[
        NumberInput | Sequence[NumberInput],
        Option(
            "Find x from this y (regression).",
            "VALUE",
            is_repeatable=True,
            value_kind="numbers",
            input_name="y",
        ),
    ]
    point: Annotated[
        PointsInput,
        Option(
            'Find the residual of this observed point, such as "103 168" (regression).',
            "POINT",
            is_repeatable=True,
            value_kind="observations",
        ),
    ]
    remove_point: Annotated[
        PointsInput,
        Option(
            'Take this pair, such as "6 14", out of the given sums (regression).',
            "POINT",
            is_repeatable=True,
            value_kind="observations",
        ),
    ]
    add_point: Annotated[
        PointsInput,
        Option(
            "Put this pair into the given sums (regression).",
            "POINT",
            is_repeatable=True,
            value_kind="observations",
        ),
    ]
    drop: Annotated[
        int | Sequence[int],
        Option(
            "Compare the fit with and without this row (regression).",
            "ROW",
            is_repeatable=True,
            value_kind="rows",
        ),
    ]
    inference: Annotated[
        bool, Option("Add standard errors, tests, the ANOVA table and intervals (regression).")
    ]
    confidence: Annotated[
        NumberInput | Sequence[NumberInput],
        Option(
            "The confidence level of intervals; regression takes several.",
            "PERCENT",
            default="95",
            is_repeatable=True,
            value_kind="levels",
        ),
    ]
    alpha: Annotated[NumberInput, Option("The significance level of tests.", "LEVEL", default="0.05")]
    tail: Annotated[Literal["two", "greater", "less"], Option("The alternative hypothesis.", default="two")]
    null: Annotated[
        NumberInput,
        Option("Test against this value of the null hypothesis.", "VALUE", value_kind="number"),
    ]
    null_slope: Annotated[
        NumberInput,
        Option(
            "The slope under the null hypothesis (regression).", "VALUE", default="0", value_kind="number"
        ),
    ]

    event: Annotated[
        OneOrMoreStrings,
        Option('Find the probability of this, such as "X >= 3".', "TEXT", is_repeatable=True),
    ]
    quartiles: Annotated[
        Literal["halves", "hinges", "n+1", "excel"],
        Option("Your book's rule for quartiles (describe).", default="halves"),
    ]
    percentile: Annotated[
        NumberInput | Sequence[NumberInput], Option("Find this percentile.", "PERCENT", is_repeatable=True)
    ]
    tables: Annotated[bool, Option("Work as with printed tables: z to 2 decimals, areas to 4, t to 3.")]
    pooled: Annotated[bool, Option("Assume that two populations have the same variance (two-means).")]
    plus_four: Annotated[bool, Option("Add two successes and two failures to an interval's counts.")]
    expected: Annotated[
        ColumnInput,
        Option("The expected counts, proportions or ratio, or their column.  [default: equal]", "VALUES"),
    ]
    yates: Annotated[bool, Option("Apply Yates's continuity correction to a 2 x 2 table.")]

    story: Annotated[str, Option("The text of the exercise, printed under the heading.", "TEXT")]
    x_name: Annotated[
        OneOrMoreStrings,
        Option("What the values of --x measure, for sentences and plots.", "TEXT", is_repeatable=True),
    ]
    y_name: Annotated[str, Option("What the values of --y measure.", "TEXT")]
    x_unit: Annotated[OneOrMoreStrings, Option("The unit of x.", "TEXT", is_repeatable=True)]
    y_unit: Annotated[str, Option("The unit of y.", "TEXT")]
    x_letter: Annotated[str, Option("The letter for x, as in Stt and Σt² (regression).", "LETTER")]
    y_letter: Annotated[str, Option("The letter for y (regression).", "LETTER")]
    category: Annotated[
        OneOrMoreStrings,
        Option("What each category or column of counts is called, in order.", "TEXT", is_repeatable=True),
    ]
    by_name: Annotated[str, Option("What the rows of a table of counts are classified by.", "TEXT")]
    group_name: Annotated[
        OneOrMoreStrings,
        Option("What each group or row of counts is called, in order.", "TEXT", is_repeatable=True),
    ]


class LocalOptions(TypedDict, total=False):
    """Options that name files, which a problem file or a web request may therefore not set."""

    templates: Annotated[
        str | Path, Option("A directory of templates that replace the built-in ones.", "DIR")
    ]


class SolveOptions(ProblemOptions, LocalOptions, total=False):
    pass
