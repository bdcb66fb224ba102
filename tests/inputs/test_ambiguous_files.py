"""Summary rows under any label, ambiguous times, console printouts and short Windows-1252 files."""

import pandas as pd
import pytest

from handcalc.inputs.model import Upload
from handcalc.inputs.sources import decode_text

X, Y = [1, 2, 4, 5, 7, 9], [12, 15, 21, 22, 30, 37]
NAMES = ["Ann", "Bo Li", "Cy", "Di", "Ed", "Flo"]
NAMED_ROWS = "".join(f"{name},{x},{y}\n" for name, x, y in zip(NAMES, X, Y, strict=True))
NUMBERED_ROWS = "".join(f"{n},{x},{y}\n" for n, x, y in zip(range(1, 7), X, Y, strict=True))
PLAIN_ROWS = "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))


@pytest.mark.parametrize("rows", [NAMED_ROWS, NUMBERED_ROWS], ids=["named", "numbered"])
@pytest.mark.parametrize(
    "footer",
    [
        "Q1,2.5,16.5\nMedian,4.5,21.5\nQ3,6.5,28",
        "Lower quartile,2,15\nUpper quartile,7,30",
        "All students,4.7,22.8",
        "Overall,5,23",
        "Итого,28,137",
        "合計,28,137\n平均,4.67,22.83",
        "Мин,1,12\nМакс,9,37\nСреднее,4.67,22.83",
        "\nTarget,10,50",
        "Uncertainty,0.1,0.5",
    ],
)
def test_footer_is_excluded(read_data, rows, footer):
    data = read_data(f"Case,x,y\n{rows}{footer}\n")
    assert (data.x, data.y, len(data.excluded_rows)) == (X, Y, len(footer.strip().splitlines()))


@pytest.mark.parametrize("rows", [NAMED_ROWS, NUMBERED_ROWS], ids=["named", "numbered"])
@pytest.mark.parametrize("first_row", ["Uncertainty,0.1,0.5", "Razem,28,137"])
def test_first_row_is_excluded(read_data, rows, first_row):
    data = read_data(f"Case,x,y\n{first_row}\n{rows}")
    assert (data.x, len(data.excluded_rows)) == (X, 1)


@pytest.mark.parametrize("row", ["Gus,5,23", "Gus,9,37", "Target,10,50", "Q1,3,30", "Gus,4.7,30"])
def test_last_data_row_is_kept(read_data, row):
    assert len(read_data(f"Name,x,y\n{NAMED_ROWS}{row}\n").x) == 7


def test_single_half_does_not_identify_a_summary(read_data):
    assert len(read_data("Name,x,y\nA,1,12\nB,4,20\nC,5,22\nD,9,37\nE,4.5,21\n").x) == 5
    assert len(read_data("x,y\n5,19\n1,5\n5,19\n2,11\n3.5,13\n").x) == 5


def test_state_code_is_data_unless_it_has_extra_decimals(read_data):
    text = "State,x,y\nND,1,12\nNE,5,22\nIA,9,37\nMN,7,30\n"
    assert read_data(text + "SD,3,11\n").x == [1, 5, 9, 7, 3]
    assert read_data(text + "SD,3.42,10.75\n").x == [1, 5, 9, 7]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        (f"x,y\n{PLAIN_ROWS}4.67,22.83\n", "averages"),
        (f"x,y\n{PLAIN_ROWS}{28 / 6},{137 / 6}\n", "averages"),
        (f"Trial,x,y\nFehler,0.1,0.5\n{NUMBERED_ROWS}", "'Fehler' in row 2"),
        ("Company,x,y\nBP,10,120\nShell,14,150\nENI,6,80\nExxon,20,260\nTotal,12,140\n", "not the sum"),
    ],
)
def test_ambiguous_row_is_rejected(get_error_message, text, expected_message):
    assert expected_message in get_error_message(text)


@pytest.mark.parametrize("appendix", ["Mean x,Mean y\n4.67,22.83", "\nCalibration check\n10,10.2\n20,19.9"])
def test_appendix_is_excluded(read_data, appendix):
    data = read_data(f"x,y\n{PLAIN_ROWS}{appendix}\n")
    assert (data.x, len(data.excluded_rows)) == (X, len(appendix.strip().splitlines()))


@pytest.mark.parametrize(
    ("cells", "expected_message"),
    [
        ("10:00 pm,11:00 pm,12:00 am,1:00 am", "midnight"),
        ("11:30 pm,1:00 am,10:00 pm,12:15 am", "midnight"),
        ("22:00,23:00,00:00,01:00", "midnight"),
        ("01:00,00:00,23:00,22:00", "midnight"),
        ("8:00 am,2:00 pm,8:00 pm,2:00 am,8:00 am", "midnight"),
        ("Mar-01,Mar-08,Mar-15", "a day or a year"),
        ("Mar-25,Apr-01,Apr-08", "a day or a year"),
    ],
)
def test_ambiguous_times_are_rejected(get_error_message, cells, expected_message):
    assert expected_message in get_error_message(
        "x,y\n" + "".join(f"{cell},5\n" for cell in cells.split(","))
    )


def test_unambiguous_times_are_parsed(read_data):
    assert read_data("x,y\n6:00 am,1\n7:00 pm,2\n1:00 pm,4\n7:00 am,3\n").x[1] == 1140
    assert read_data("x,y\nMar-98,1\nMar-99,2\n").x == [0, 12]


@pytest.mark.parametrize("index", [NAMES, range(6), range(2001, 2007)])
@pytest.mark.parametrize("index_name", ["id", "Home city"])
def test_pandas_printout_with_named_index(read_data, index, index_name):
    data = read_data(pd.DataFrame({"x": X, "y": Y}, pd.Index(index, name=index_name)).to_string())
    assert (data.x, data.y) == (X, Y)


def test_tibble_with_text_column(read_data):
    rows = "".join(f"{i + 1} {NAMES[i]:<5} {X[i]:>5} {Y[i]:>5}\n" for i in range(6))
    data = read_data(f"# A tibble: 6 × 3\n  name      x     y\n  <chr> <dbl> <dbl>\n{rows}")
    assert (data.x, data.y) == (X, Y)


def test_stata_list(read_data):
    rows = [f"  {i + 1}. | {X[i]:>2}   {Y[i]} |" for i in range(6)]
    border, rule = "     +---------+", "     |---------|"
    data = read_data("\n".join([border, "     |  x    y |", rule, *rows[:5], rule, rows[5], border]))
    assert (data.x, data.y) == (X, Y)


@pytest.mark.parametrize(
    "text", ["Size,Rent\n50,£1200\n60,£1500", "Area (m²),Price\n1,2", "Name,x\nZoë,1\nMüller,2", "x,y\n1½,2"]
)
def test_short_cp1252_file(text):
    assert decode_text(Upload(text.encode("cp1252"))) == text
