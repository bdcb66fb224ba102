"""One sample, and groups of unequal length."""

from dataclasses import replace
from fractions import Fraction
from io import BytesIO

import openpyxl
import pandas as pd
import pytest

from handcalc.api.problems import get_topic, load_pack, load_problem
from handcalc.errors import InputError
from handcalc.inputs import loader
from handcalc.inputs.model import InputSpec, Pack, PackEntry, Upload
from handcalc.inputs.pack_code import compute_pack_code
from handcalc.inputs.serialization import serialize_pack, serialize_problem

SAMPLE = [12, 15, 11, 18]
GROUPS = {"A": [5, 7], "B": [8, 6, 9, 4, 8], "C": [3, 9, 2]}
RAGGED_CSV = "A,B,C\n5,8,3\n7,6,9\n,9,2\n,4,\n,8,\n"
LONG_ROWS = [(name, value) for name, values in GROUPS.items() for value in values]
LONG_CSV = "Group,Score\n" + "".join(f"{name},{value}\n" for name, value in LONG_ROWS)


def load_source(source, topic, **options):
    return load_problem(
        Upload(source.encode()) if isinstance(source, str) else source, {"topic": topic, **options}
    )


def list_values(variable):
    return [Fraction(numerator, variable.denominator) for numerator in variable.numerators]


def read_groups(source, **options):
    return {
        variable.group: list_values(variable)
        for variable in load_source(source, "anova", **options).data.variables
    }


def build_workbook(rows):
    workbook, stream = openpyxl.Workbook(), BytesIO()
    for row in rows:
        workbook.active.append(row)
    workbook.save(stream)
    return Upload(stream.getvalue())


@pytest.mark.parametrize(
    "source",
    [
        "12\n15\n11\n18",
        "Mass\n12\n15\n11\n18",
        "Table 1\n\nMass (g)\n12\n15\n11\n18",
        "12 15 11 18",
        "12,15,11,18",
        "12; 15; 11; 18",
        "[12, 15, 11, 18]",
        "Mass: 12, 15, 11, 18",
        "Mass 12 15 11 18",
        "Mass\n12, 15, 11, 18",
        "Mass,12,15,11,18",
        "Mass\n12,0\n15,0\n11\n18,0",
        "Name,Al,Bo,Cy,Di\nMass,12,15,11,18",
        "Al,12\nBo,15\nCy,11\nDi,18",
        "ID,Mass\n1,12\n2,15\n3,11\n4,18",
        "Name,Mass\nAl,12\nBo,15\nCy,11\nDi,18\nTotal,56\nMean,14",
        SAMPLE,
        pd.Series(SAMPLE),
        {"Mass": SAMPLE},
    ],
)
def test_sample_layout(source):
    assert list(map(list_values, load_source(source, "mean").data.variables)) == [SAMPLE]


@pytest.mark.parametrize(
    "source",
    [
        RAGGED_CSV,
        RAGGED_CSV.replace(",", ";"),
        RAGGED_CSV.replace(",", "\t"),
        RAGGED_CSV + "\nSource: a survey",
        "A   B   C\n5   8   3\n7   6   9\n    9   2\n    4\n    8",
        "Plot,A,B,C\n1,5,8,3\n2,7,6,9\n3,,9,2\n4,,4,\n5,,8,\nTotal,12,35,14",
        "A,B,C,Remarks\n5,8,3,ok\n7,6,9,ok\n,9,2,ok\n,4,,ok\n,8,,ok",
        "A,5,7\nB,8,6,9,4,8\nC,3,9,2",
        "A 5 7\nB 8 6 9 4 8\nC 3 9 2",
        "A: 5, 7\nB: 8, 6, 9, 4, 8\nC: 3, 9, 2",
        "Group,1,2,3,4,5\nA,5,7,,,\nB,8,6,9,4,8\nC,3,9,2,,",
        GROUPS,
        pd.DataFrame({name: pd.Series(values) for name, values in GROUPS.items()}),
        build_workbook([name, *values] for name, values in GROUPS.items()),
        build_workbook([["A", "B", "C"], [5, 8, 3], [7, 6, 9], [None, 9, 2], [None, 4], [None, 8]]),
    ],
    ids=lambda source: source if isinstance(source, str) else type(source).__name__,
)
def test_group_layout(source):
    assert read_groups(source) == GROUPS


def test_typed_groups_take_group_names():
    assert read_groups(None, x=["5 7", "8 6 9 4 8", "3 9 2"], group_name=list("ABC")) == GROUPS
    assert read_groups(list(GROUPS.values()), group_name=list("ABC")) == GROUPS


@pytest.mark.parametrize(
    "labels", [("A", "B", "C"), ("1", "2", "3"), ("None", "Average", "Max"), ("N", "P", "K")]
)
def test_label_column(labels):
    names = dict(zip(GROUPS, labels, strict=True))
    text = "Group,Score\n" + "".join(f"{names[name]},{value}\n" for name, value in LONG_ROWS)
    assert read_groups(text, by="Group") == {names[name]: values for name, values in GROUPS.items()}


def test_label_written_once_applies_to_rows_below():
    assert read_groups("Diet,Gain\nA,5\n,7\nB,8\n,6", by="Diet") == {"A": [5, 7], "B": [8, 6]}


def test_rows_without_value_or_label_are_listed():
    data = load_source(LONG_CSV + "C,NA\n,4\nA,1", "anova", by="Group").data
    assert sorted(row.reason for row in data.excluded_rows) == ["Score is NA", "it has no group"]


def test_brackets_that_differ_belong_to_group_names():
    assert list(read_groups("Diet (A),Diet (B)\n1,2\n3,5")) == ["Diet (A)", "Diet (B)"]


@pytest.mark.parametrize(
    ("topic", "text", "expected_message"),
    [
        ("mean", "Mass\n12\n15\n11\n18\n56", "are the totals"),
        ("mean", "2O\n15\n11", "'2O' above the values"),
        ("mean", "Mass\nabout 12\n15\n11", "'about 12'"),
        ("mean", "12 kg\n15\n11", "'12 kg'"),
        ("mean", "Mass 12, 15, 11", "put a colon"),
        ("mean", "Age,Mass\n7,12\n9,15", "holds the values of --x"),
        ("anova", LONG_CSV, '--by "Group"'),
        ("anova", "Dose,Score\n1,5\n1,7\n2,8\n2,6", '--by "Dose"'),
        ("anova", "A,B,C\n1,2,5 kg\n3,4,6 kg", "'5 kg'"),
        ("anova", "A (kg),B (g)\n1,2\n3,4", "different units"),
        ("anova", "Name,n,mean,sd\nA,5,2.5,1\nB,6,3.5,2", "summary figures"),
        ("anova", "A,1,2,3\n,4,5,6\nB,7,8,9", "Row 2 has no label"),
    ],
)
def test_ambiguous_table_is_rejected(topic, text, expected_message):
    with pytest.raises(InputError, match=expected_message):
        load_source(text, topic)


def test_problem_file_has_ragged_data_table():
    assert read_groups("[data]\nA = [5, 7]\nB = [8, 6, 9, 4, 8]\nC = [3, 9, 2]") == GROUPS


@pytest.mark.parametrize(
    ("topic", "text", "options"),
    [
        ("mean", "Mass (g)\n1.5\nNA\n2.25\n4", {"null": "2.5", "tail": "less"}),
        ("anova", "X (cm),Y (cm)\n1.5,2\n3,4\n,7", {"x_name": "Height"}),
        ("anova", LONG_CSV.replace("Score", "Score (%)"), {"by": "Group"}),
    ],
)
def test_problem_and_pack_round_trip(topic, text, options):
    problem = load_source(text, topic, **options)
    pack = load_pack(Upload(serialize_pack(Pack((PackEntry(problem),))).encode()), {})
    for copy in (load_problem(Upload(serialize_problem(problem).encode()), {}), pack.entries[0].problem):
        assert (copy.topic, copy.data, copy.parsed_options) == (
            problem.topic,
            problem.data,
            problem.parsed_options,
        )
    assert compute_pack_code(pack.entries) == compute_pack_code([PackEntry(problem)])


def test_pack_code_depends_on_topic_and_hypotheses():
    variants = [
        {},
        {"null": 0},
        {"null": 2},
        {"null": 2, "tail": "less"},
        {"alpha": 0.01},
        {"confidence": 90},
    ]
    problems = [load_source(None, "mean", x="1 2 4", **options) for options in variants]
    problems.append(replace(problems[0], topic=get_topic("anova")))
    assert len({compute_pack_code([PackEntry(problem)]) for problem in problems}) == len(problems)


def test_inputs_follow_topic_declaration():
    class StubTopic:
        name, option_names = "stub", frozenset()
        inputs = (InputSpec("x", "column"), InputSpec("y", "column", is_optional=True))

    def load_inputs(source, **options):
        data = loader.load_problem(source, {"topic": "stub", **options}, lambda _: StubTopic).data
        return {name: list_values(variables[0]) for name, variables in data.inputs.items()}

    assert load_inputs(None, x="1 2") == load_inputs({"Size": [1, 2]}) == {"x": [1, 2]}
    assert load_inputs({"Size": [1, 2], "Count": [5, 6]}, y="Count") == {"x": [1, 2], "y": [5, 6]}
    StubTopic.inputs = ()
    with pytest.raises(InputError, match="--topic stub takes no data"):
        load_inputs({"Size": [1, 2]})
