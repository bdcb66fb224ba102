from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from handcalc.api.problems import load_pack, load_problem
from handcalc.errors import InputError
from handcalc.inputs.model import Pack, PackEntry, ParsedNumber, Upload
from handcalc.inputs.serialization import serialize_pack, serialize_problem
from handcalc.options.common import ProblemOptions
from handcalc.options.declaration import get_declared_options

# Files like these two are in users' hands. Never edit them: every later release must open them.
FORMAT_1_PROBLEM = """\
format = 1
story = "Three students say how long they studied."
y = "Test score"
predict = [4.5, 12]
round-steps = true
decimals = 2

[data]
"Test score" = [95, 90, 60]
"Hours (h)" = [6, 4, 0.50]

[given]
r = 0.10
n = 3
"""
FORMAT_1_PACK = """\
format = 1
seed = 7

[[problem]]
student = "Ann Lee"
x_name = "Hours"
x_unit = "h"
left_out = [["row 5 (Total)", "it is a total"]]
x = "6 4 0.5"
y = "95 90 60"

[problem.work]
b1 = "6.40"
"residual[2]" = "-8.6"

[[problem]]
method = "sums"
line = ["y = 1 + 3x"]
predict = ["2"]

[problem.given]
sum_x = "640.0"
"""


def load_options(text, **options):
    return load_problem(Upload(text.encode()), options)


def get_comparable_fields(problem):
    """All but the spelling of the options that were read into other fields."""
    read_data = {
        "x",
        "y",
        "given",
        "line",
        "code",
        "predict",
        "predict_x",
        "drop",
        "confidence",
        "alpha",
        "null_slope",
    }
    labels = {"x_name", "y_name", "x_unit", "y_unit"} if problem.data else set()
    options = {name: value for name, value in problem.options.items() if name not in read_data | labels}
    return replace(problem, options=options, explicit_options=problem.explicit_options - labels - {"x", "y"})


def test_format_1_problem_opens(read_data):
    problem, data = load_options(FORMAT_1_PROBLEM), read_data(FORMAT_1_PROBLEM)
    assert (data.x, data.y, data.names, data.units) == (
        [6, 4, Fraction(1, 2)],
        [95, 90, 60],
        ["Hours", "Test score"],
        ["h", ""],
    )
    assert problem.givens == {"r": ParsedNumber(Fraction(1, 10), -2), "n": ParsedNumber(Fraction(3), 0)}
    assert problem.parsed_options["predict"] == ((Fraction(9, 2),), (12,))
    assert (problem.options["round_steps"], problem.options["decimals"]) == (True, 2)
    assert problem.options["story"] == "Three students say how long they studied."


def test_format_1_pack_opens(read_data):
    pack = load_pack(Upload(FORMAT_1_PACK.encode()), {"paper": "letter"})
    first, second = pack.entries
    assert (pack.seed, first.student, first.work) == (7, "Ann Lee", {"b1": "6.40", "residual[2]": "-8.6"})
    assert (second.problem.data, second.problem.givens) == (None, {"sum_x": ParsedNumber(Fraction(640), -1)})
    assert (second.problem.options["method"], second.problem.options["paper"]) == ("sums", "letter")
    data = read_data(FORMAT_1_PACK, pick=1)
    assert (data.x, data.names, data.excluded_rows) == (
        [6, 4, Fraction(1, 2)],
        ["Hours", ""],
        [("row 5 (Total)", "it is a total")],
    )
    assert load_pack(Upload(FORMAT_1_PROBLEM.encode()), {}) is None
    assert load_pack(Upload(b"x,y\n1,2\n"), {}) is None


def test_flags_override_the_file():
    problem = load_options(
        FORMAT_1_PROBLEM, figures=3, predict="1", given=("r=0.5", "b1=2"), round_steps=False, y="Hours"
    )
    assert (problem.options["figures"], "decimals" in problem.options) == (3, False)
    assert (
        problem.parsed_options["predict"],
        problem.options["round_steps"],
        problem.data.inputs["y"][0].name,
    ) == (
        ((1,),),
        False,
        "Hours",
    )
    givens = {name: item.value for name, item in problem.givens.items()}
    assert givens == {
        "n": 3,
        "r": Fraction(1, 2),
        "b1": 2,
    }


@pytest.mark.parametrize(
    "text",
    [
        "x = [1, 1.234]\ny = [3, 4]",
        "```toml\nx = [1, 1.234]\ny =\u00a0[3, 4]\n```\n",
        'x = "1 1.234"\ny = ["3", "8/2"]',
        "[data]\nx = [1, nan, 1.234]\ny = [3, 0, 4]",
        'data = """\nx,y\n1,3\n1.234,4\n"""',
        'decimal-mark = "comma"\nx = [1, 1.234]\ny = [3, 4]',
    ],
)
def test_data_representations(read_data, text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        data = read_data(text.replace("\n", "\r\n").encode(encoding))
        assert (data.x, data.y) == ([1, Fraction("1.234")], [3, 4])


def test_data_file_is_relative_to_the_problem_and_closed_to_uploads(tmp_path, get_error_message):
    data, problem = tmp_path / "scores.csv", tmp_path / "problem.toml"
    data.write_text("x,y\n1,2\n")
    problem.write_text('data = "scores.csv"')
    assert load_problem(problem, {}).source_paths == (problem, data)
    assert "cannot open" in get_error_message(f"data = '{data}'")
    assert "cannot open" in get_error_message(f"[[problem]]\ndata = '{data}'", pick=1)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("format = 2\nnovelty = 1", {}, "upgrade"),
        ("format = 1\nx = [1, 2", {}, "not a valid problem file"),
        ("format = 1\nx = " + "[" * 5000, {}, "not a valid problem file"),
        ("format = 1\n" + "a." * 5000 + "b = 1", {}, "20 parts"),
        ("format = 1\nmethd = 'sums'", {}, "method"),
        ("format = 1\ntemplates = 'here'", {}, "templates"),
        ("format = 1\ninference = 'yes'", {}, "true or false"),
        ("[data]\nx = [1]\ny = [2]\nmethod = 'sums'", {}, "move it above"),
        ("[data]\nx = [1]\ny = [2]\npredict = [4, 5]", {}, "move it above"),
        ("[given]\nn = 5\npredict = 4", {}, "move it above"),
        ("[data]\nx = [1, 2]\ny = [2]", {}, "2 values"),
        ("x = [1e999]\ny = [2]", {}, "1e999"),
        (FORMAT_1_PROBLEM, {"pick": 1}, "one problem"),
        (FORMAT_1_PACK, {}, "--pick, from 1 to 2"),
        (FORMAT_1_PACK, {"pick": 3}, "--pick, from 1 to 2"),
        ("title = 'All'\n[[problem]]\n", {"pick": 1}, "outside the problems"),
        ("[[problem]]\n" * 1001, {"pick": 1}, "1,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_error_messages(get_error_message, text, options, cause):
    assert cause in get_error_message(text, **options)


def test_pack_error_names_its_problem():
    with pytest.raises(InputError, match="Problem 2 of the pack"):
        load_pack(Upload(FORMAT_1_PACK.replace("640.0", "lots").encode()), {})


figures = (
    st.fractions(-(10**6), 10**6, max_denominator=1000)
    | st.decimals(-(10**6), 10**6, places=3)
    | st.floats(1e-80, 1e80)
    | st.integers(-9999, 9999)
)
words = st.text(min_size=1, max_size=12).filter(str.strip)


@st.composite
def generate_problems(draw):
    column = st.lists(figures, min_size=(count := draw(st.integers(1, 3))), max_size=count)
    predictors = draw(st.lists(column, min_size=1, max_size=3))
    options = st.fixed_dictionaries(
        {},
        optional={
            "story": words,
            "y_name": words,
            "x_unit": st.lists(words, min_size=len(predictors), max_size=len(predictors)),
            "given": st.dictionaries(
                st.sampled_from(["r²", "Σx", "alpha"]), figures | st.just("87.0%"), min_size=1
            ),
            "predict": st.lists(
                st.lists(figures, min_size=len(predictors), max_size=len(predictors)), min_size=1
            ),
            "null_slope": figures,
            "confidence": st.sampled_from([0.9, "99.5"]),
            "decimal_mark": st.sampled_from(["point", "comma"]),
            "line": st.just("ŷ = 1,5 + x/3"),
            "figures": st.integers(1, 20),
            "inference": st.booleans(),
        },
    )
    return load_problem(None, {"x": predictors, "y": draw(column)} | draw(options))


@seed(9)
@given(generate_problems())
def test_problem_round_trip(problem):
    assert get_comparable_fields(load_options(serialize_problem(problem))) == get_comparable_fields(problem)


def test_pack_round_trip():
    generate_problems = [
        load_options(FORMAT_1_PROBLEM, drop=2, find=["b1"]),
        load_options("Name,x,y\nAl,1,$2\nBo,,3\nTotal,1,5\n"),
        load_problem(None, {"given": "n=5"}),
        load_problem(None, {"x": [Fraction(3, 2021)], "y": [Fraction(2018, 7)]}),
    ]
    entries = [PackEntry(item, '=A1 "[problem]"\n', {"dx[1]": "0.50"}) for item in generate_problems]
    entries += [PackEntry(item) for item in generate_problems]
    pack = load_pack(Upload(serialize_pack(Pack(tuple(entries), seed=0)).encode()), {})
    assert pack.seed == 0
    assert [replace(item, problem=get_comparable_fields(item.problem)) for item in pack.entries] == [
        replace(item, problem=get_comparable_fields(item.problem)) for item in entries
    ]


keys = st.sampled_from(
    [*get_declared_options(ProblemOptions), *["x", "y", "data"] * 5, "format", "problem", "left_out"]
)
values = st.recursive(
    st.sampled_from(["1", "0.5", "inf", "true", "2024-01-02", '""', '"x"', '"1 2"', '"n=1"', '"y=x"']),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.builds("{{ {} = {} }}".format, keys, inner)
    ),
    max_leaves=5,
)


@seed(10)
@given(st.dictionaries(keys, values, max_size=4), st.sampled_from([{}, {"pick": 1}, {"given": "n=2"}]))
def test_any_problem_file_gives_a_problem_or_input_error(table, options):
    text = "\n".join(f"{name} = {value}" for name, value in table.items())
    try:
        problem = load_problem(Upload(text.encode(), "problem.toml"), options)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert load_options(serialize_problem(problem)).data == problem.data
