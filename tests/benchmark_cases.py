"""What the benchmark measures.

To add a case, add an entry to CASES. Its value is called, in a temporary directory, if the case is selected.
To give the case a target, add a row to TARGETS.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import benchmark_inputs as inputs

import handcalc
from handcalc.api.examples import get_example_path
from handcalc.api.problems import load_problem
from handcalc.options.output import DOCUMENT_FORMATS, FORMATS
from handcalc.topics.registry import TOPIC_NAMES
from handcalc.web.form_builder import build_form

STATSMODELS_SCRIPT = """
import sys, pandas, statsmodels.api as sm
data = pandas.read_csv(sys.argv[1])
print(sm.OLS(data["y"], sm.add_constant(data["x"])).fit().summary())
"""
# The bare result of a problem of each topic. Nearly all of its time is the import of scipy.stats.
SCIPY_CALLS = {
    "describe": "describe([4, 8, 6, 2, 9])",
    "random-variable": "rv_discrete(values=([0, 1, 2], [0.25, 0.5, 0.25])).stats()",
    "binomial": "binom.cdf(3, 10, 0.3)",
    "poisson": "poisson.cdf(3, 2.5)",
    "normal": "norm.cdf(110, 100, 15)",
    "mean": "ttest_1samp([498, 503, 495, 492], 500)",
    "paired": "ttest_rel([4, 8, 6, 2], [5, 9, 9, 3])",
    "two-means": "ttest_ind([4, 8, 6, 2], [5, 9, 9, 3], equal_var=False)",
    "proportion": "binomtest(56, 100, 0.5)",
    "two-proportions": "chi2_contingency([[56, 44], [41, 59]], correction=False)",
    "goodness-of-fit": "chisquare([18, 22, 25, 15])",
    "independence": "chi2_contingency([[12, 18, 9], [20, 11, 14]])",
    "anova": "f_oneway([4, 8, 6], [5, 9, 9], [1, 3, 2])",
}


@dataclass(frozen=True)
class Case:
    python_arguments: Sequence[str]  # of a new process
    call: Callable[[], object] | None = None  # the same work through the API
    requests: Sequence[tuple[str, object]] = ()  # the same work on the page: each path, with its form fields


def build_command(*arguments, **options):
    flags = (f"--{name}" if value is True else f"--{name}={value}" for name, value in options.items())
    return ["-m", "handcalc", *arguments, *flags]


def keep_command_only(case):
    return replace(case, call=None, requests=())


def build_form_fields(path, **options):
    if path.endswith(".toml"):
        return list(build_form(load_problem(path, options)).items(multi=True))
    fields = {name: "on" if value is True else value for name, value in options.items()}
    return [("source", "table"), ("data", Path(path).read_text()), *fields.items()]


def build_solve_case(path, format="html", form_options=None, **options):
    """`form_options` are for the page only, such as a topic that the command infers."""
    output = f"out{FORMATS[format].suffix}"
    url = "/" if format == "html" else f"/download/solution?format={format}"
    return Case(
        build_command("solve", path, output=output, **options),
        lambda: handcalc.solve(path, **options).save(output),
        [] if path.endswith(".xlsx") else [(url, build_form_fields(path, **options, **form_options or {}))],
    )


def build_check_case(path, work, **options):
    work = {name: f"{value:.4f}" for name, value in work.items()}
    flags = (f"--work={name}={value}" for name, value in work.items())
    boxes = [(f"work.{name}", value) for name, value in work.items()]
    return Case(
        build_command("check", path, *flags, output="out.html", **options),
        lambda: handcalc.check(path, work=work, **options).save("out.html"),
        [("/check", build_form_fields(path, **options) + boxes)],
    )


def build_slope_check_case(row_count, distort_slope):
    """Check five values. The intercept follows from the slope that `distort_slope` returns."""
    path = inputs.write_points(row_count)
    solution = handcalc.solve(path)
    work = {name: float(solution[name]) for name in ("mean_x", "mean_y", "b1", "r")}
    work["b1"] = distort_slope(work["b1"])
    work["b0"] = work["mean_y"] - work["b1"] * work["mean_x"]
    return build_check_case(path, work)


def build_wrong_value_case(path, name=None, **options):
    """Check one value that is 7% too large: `name`, or else the last of the solution."""
    solution = handcalc.solve(path, **options)
    name = name or list(solution)[-1]
    return build_check_case(path, {name: 1.07 * float(solution[name])}, **options)


def build_worksheet_case(path):
    return Case(
        build_command("worksheet", path, output="out.pdf"),
        lambda: handcalc.worksheet(path).save("out.pdf"),
        [("/download/worksheet", build_form_fields(path))],
    )


def build_paper_case(suffix=".pdf", has_key=True):
    path = str(get_example_path("end_of_term_test"))
    if not has_key:
        command = build_command("solve", path, output=f"out{suffix}")
        return Case(command, lambda: handcalc.solve(path).save(f"out{suffix}"))

    def save_paper():
        paper = handcalc.worksheet(path)
        paper.save(f"out{suffix}")
        paper.key.save(f"key{suffix}")

    return Case(build_command("worksheet", path, output=f"out{suffix}", key=f"key{suffix}"), save_paper)


def build_quiz_case(suffix, is_paper=False):
    sources = [inputs.write_paper()] if is_paper else []
    options, path = {"count": 30, "seed": random.randrange(10**6)}, f"out{suffix}"
    return Case(
        build_command("practice", *sources, output=path, **options),
        lambda: handcalc.practice(*sources, **options).save(path),
    )


def build_practice_case(has_keys=False, **options):
    options["seed"] = random.randrange(10**6)

    def save_sheets():
        pack = handcalc.practice(**options)
        pack.save("out.pdf")
        if has_keys:
            pack.key.save("key.pdf")

    command = build_command("practice", output="out.pdf", **options)
    requests = [("/download/sheets", options)]
    if has_keys:
        command.append("--key=key.pdf")
        requests.append(("/download/keys", options))
    return Case(command, save_sheets, requests)


def build_marking_case(student_count, wrong_count, format="csv"):
    pack, answers = inputs.write_pack(student_count), inputs.write_class_answers(student_count, wrong_count)
    fields = {"pack": Path(pack).read_text(), "answers": Path(answers).read_text()}
    return Case(
        build_command("check", pack, work=answers, output=f"out.{format}"),
        lambda: handcalc.check_class(pack, work=answers).save(f"out.{format}"),
        [("/download/gradebook" if format == "csv" else "/download/feedback", fields)],
    )


def build_rows_case(write_file, row_count, format="html", **options):
    return build_solve_case(write_file(row_count), format, **options)


def build_topic_case(build_case, topic, *arguments):
    return build_case(inputs.write_problem(topic), *arguments)


SYMPY_IMPORT, PDF_IMPORTS = "Import SymPy", "Import SymPy, Jinja and WeasyPrint"
ONE_PDF = "Solve 8 rows, PDF"
# Each is measured at 10,000 and at 100,000 rows.
LARGE_INPUTS = {
    "HTML": (inputs.write_points, {}),
    "JSON": (inputs.write_points, {"format": "json"}),
    "power law": (inputs.write_points, {"model": "power"}),
    "paired": (inputs.write_points, {"topic": "paired"}),
    "one column": (inputs.write_sample, {"form_options": {"topic": "describe"}}),
    "dates": (inputs.write_dates, {}),
    "xlsx": (partial(inputs.write_workbook, number_format="General"), {}),
    "xlsx with percents": (partial(inputs.write_workbook, number_format="0.00%"), {}),
}
CASES = {
    SYMPY_IMPORT: lambda: Case(["-c", "import sympy"]),
    PDF_IMPORTS: lambda: Case(["-c", "import sympy, jinja2, weasyprint"]),
    "statsmodels, 8 rows": lambda: Case(["-c", STATSMODELS_SCRIPT, inputs.write_points(8)]),
    "statsmodels, 100,000 rows": lambda: Case(["-c", STATSMODELS_SCRIPT, inputs.write_points(100_000)]),
    **{
        f"SciPy, {topic}": partial(Case, ["-c", f"from scipy import stats; print(stats.{call})"])
        for topic, call in SCIPY_CALLS.items()
    },
    "--help": lambda: Case(build_command("--help")),
    **{
        f"Solve 8 rows, {FORMATS[format].label}": partial(build_rows_case, inputs.write_points, 8, format)
        for format in DOCUMENT_FORMATS
    },
    "Solve 8 rows with inference, HTML": partial(
        build_rows_case, inputs.write_points, 8, inference=True, predict=50
    ),
    "Solve 82 rows, degree 10 with inference": lambda: build_solve_case(
        inputs.write_long_digits(), degree=10, inference=True
    ),
    **{
        f"Solve {topic}, HTML": partial(build_topic_case, build_solve_case, topic)
        for topic in TOPIC_NAMES[1:]
    },
    "Solve two-means, Text": partial(build_topic_case, build_solve_case, "two-means", "text"),
    "Solve two-means, PDF": partial(build_topic_case, build_solve_case, "two-means", "pdf"),
    "Solve binomial, n = 10,000": lambda: build_solve_case(
        inputs.write_problem("binomial", given={"n": 10_000, "p": 0.37}, event="X >= 4200")
    ),
    "Solve 40 rows, 20 predictors": lambda: build_solve_case(inputs.write_predictors(40, 20)),
    "Solve 10,000 rows, 5 predictors": lambda: build_solve_case(inputs.write_predictors(10_000, 5)),
    **{
        f"Solve {row_count:,} rows, {label}": partial(build_rows_case, write_file, row_count, **options)
        for label, (write_file, options) in LARGE_INPUTS.items()
        for row_count in (10_000, 100_000)
    },
    "Check 8 rows, all right": partial(build_slope_check_case, 8, lambda slope: slope),
    "Check 8 rows, slope inverted": partial(build_slope_check_case, 8, lambda slope: 1 / slope),
    "Check 8 rows, slope 7% off": partial(build_slope_check_case, 8, lambda slope: slope * 1.07),
    "Check 10,000 rows, slope inverted": partial(build_slope_check_case, 10_000, lambda slope: 1 / slope),
    # Its worksheet has more boxes than the page allows.
    "Check 40 rows, 20 predictors, one wrong value": lambda: replace(
        build_wrong_value_case(inputs.write_predictors(40, 20), "b1"), requests=()
    ),
    **{
        f"Check {topic}, one wrong value": partial(build_topic_case, build_wrong_value_case, topic)
        for topic in TOPIC_NAMES[1:]
    },
    "One worksheet, PDF": lambda: build_worksheet_case(inputs.write_points(8)),
    "30 guided sheets and keys, PDF": partial(build_practice_case, has_keys=True, count=30),
    "Six questions with their scheme, PDF": build_paper_case,
    "Six questions with their scheme, Word": partial(build_paper_case, ".docx"),
    "Solve six questions, HTML": partial(build_paper_case, ".html", has_key=False),
    "30 problems, Moodle": partial(build_quiz_case, ".xml"),
    "30 versions of a paper, Moodle": partial(build_quiz_case, ".xml", is_paper=True),
    "30 versions of a paper, Canvas": partial(build_quiz_case, ".zip", is_paper=True),
    "30 question sheets, PDF": partial(build_practice_case, count=30, guidance="questions"),
    "300 question sheets, PDF": lambda: keep_command_only(
        build_practice_case(count=300, guidance="questions")
    ),
    "Mark 30 students, 1 wrong answer each, feedback PDF": partial(build_marking_case, 30, 1, "pdf"),
    "Mark 30 students, 5 wrong answers each": partial(build_marking_case, 30, 5),
    "Mark 300 students, 5 wrong answers each": lambda: keep_command_only(build_marking_case(300, 5)),
}

MAX_TENFOLD_RATIO = 10  # of the time for a job ten times as large
# A case, the case that it is compared with, and the largest acceptable ratio of their times.
TARGETS = [
    ("Solve 8 rows, HTML", "statsmodels, 8 rows", 0.35),
    *((f"Solve {topic}, HTML", f"SciPy, {topic}", 0.35) for topic in TOPIC_NAMES[1:]),
    ("Solve 8 rows, Text", SYMPY_IMPORT, 1.2),
    ("Solve two-means, Text", SYMPY_IMPORT, 1.2),
    (ONE_PDF, PDF_IMPORTS, 1.0),
    ("Solve two-means, PDF", PDF_IMPORTS, 1.0),
    ("Solve 100,000 rows, HTML", "statsmodels, 100,000 rows", 0.7),
    ("Solve 100,000 rows, power law", "statsmodels, 100,000 rows", 1.0),
    ("Solve 100,000 rows, JSON", "statsmodels, 100,000 rows", 1.0),
    ("30 guided sheets and keys, PDF", ONE_PDF, 6),
    ("Six questions with their scheme, PDF", ONE_PDF, 2),
    ("30 problems, Moodle", ONE_PDF, 0.85),
    ("30 versions of a paper, Moodle", ONE_PDF, 0.85),
    ("Mark 300 students, 5 wrong answers each", ONE_PDF, 4),
    ("Check 40 rows, 20 predictors, one wrong value", "Solve 40 rows, 20 predictors", 3),
    ("--help", SYMPY_IMPORT, 0.5),
    *(
        (f"Solve 100,000 rows, {label}", f"Solve 10,000 rows, {label}", MAX_TENFOLD_RATIO)
        for label in LARGE_INPUTS
    ),
    ("300 question sheets, PDF", "30 question sheets, PDF", MAX_TENFOLD_RATIO),
    ("Mark 300 students, 5 wrong answers each", "Mark 30 students, 5 wrong answers each", MAX_TENFOLD_RATIO),
]
