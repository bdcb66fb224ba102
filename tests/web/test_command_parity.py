"""A file opened on the page gives the sheet that `handcalc solve` prints for it."""

import datetime
from itertools import cycle

import pytest
from inputs.test_text_files import NAMED, UNNAMED
from inputs.test_workbooks import build_ods, save_xlsx
from web.forms import build_workbook, get_page
from web.helpers import HtmlPage

import handcalc
from handcalc.api.examples import get_example_path
from handcalc.errors import ColumnChoiceError, InputError
from handcalc.render.formats import render_html_fragment
from handcalc.web.fields import format_field_values
from handcalc.web.problem_layout import get_problem_layout

# test_views.py compares every example with the library; these have each kind of source.
EXAMPLES = ["three_predictors", "summary_figures", "two_lines", "line_against_data", "coded_line"]
ROWS = [[1.125, 2.25], [2.375, 4.125], [3.5, 7.001], [4.625, 8.875], [6.751, 13.5]]
LABELLED_ROWS = [[name, *row] for name, row in zip(["Al", "Bo", "Cy", "Di", "Ed"], ROWS, strict=True)]
SHEETS = {
    "three decimals": [["x", "y"], *ROWS],
    "only three decimals": [["x", "y"], [1.125, 2], [2.375, 5], [3.625, 6]],
    "no header": ROWS,
    "units row": [["Time", "Mass"], ["m", "s"], *ROWS],
    "offset with title": [
        [],
        [None, "Results, by day; final"],
        [],
        *([None, *row] for row in [["x", "y"], *ROWS]),
    ],
    "gaps and total": [["Name", "x", "y"], ["Zo", None, 3], *LABELLED_ROWS, [], ["Total", 18.376, 38.751]],
    "rounded mean": [["Name", "x", "y"], *LABELLED_ROWS, ["Mean", 3.675, 7.15], ["Source: a survey"]],
    "in rows": [["x", *(x for x, _ in ROWS)], ["y", *(y for _, y in ROWS)]],
    "text with a decimal comma": [["x", "y"], *ROWS, ["2,5", " 7 "]],
    "text with two readings": [["x", "y"], *ROWS, ["1,234", "7.125"]],
    "text that is no number": [["x", "y"], *ROWS, ["4o", 7]],
    "separators in cells": [["Name; full", 'Size, "x"', "y\n(kg)"], *LABELLED_ROWS],
    "extreme values": [["x", "y"], [1e-7, -1.125e22], [2.125e-7, 3e22], [4e-7, 4.5e22]],
    "numeric headings": [["Land", 2019, 2020], *LABELLED_ROWS],
    "row numbers": [[None, "x", "y"], *([index, *row] for index, row in enumerate(ROWS))],
    "side calculation": [["x", "y", None, "slope", 1.999], *ROWS],
    "dates": [["x", "y"], *([datetime.date(2024, 1, day), day**2 / 8] for day in (2, 5, 11, 23))],
    "durations": [["x", "y"], *([size, datetime.timedelta(minutes=size**2)] for size in (2, 5, 11, 23))],
}


def format_cells(sheet):
    sheet.merge_cells("A2:A3")
    for cell in sheet["B"][1:]:
        cell.number_format = "0.0%"


FILES = {f"{name}.txt": content for name, content in (NAMED | UNNAMED).items()}
FILES |= {f"{name}.xlsx": build_workbook(Data=rows) for name, rows in SHEETS.items()}
FILES |= {f"{name}.toml": get_example_path(name).read_bytes() for name in EXAMPLES}
FILES |= {
    "second sheet.xlsx": build_workbook(Notes=[["Read me"]], Data=[["x", "y"], *ROWS], End=[["Bye"]]),
    "merged and percent.xlsx": save_xlsx(
        Data=[["x", "y"], [1, 0.01125], [None, 0.5], [3, 0.87]], far=format_cells
    ),
    "dates.toml": 'data = "x,y\\n2024-01-02,1\\n2024-01-05,4\\n2024-02-01,6\\n"',
    "plain.ods": build_ods(*((row, 1) for row in ROWS)),
    "floats.toml": "x = [1.125, 2.375, 3.625]\ny = [2, 5, 6]\n",
    "left out.toml": 'x = "1 2 4"\ny = "2 5 6"\nleft_out = [["row 3 (A & B)", "y is empty"]]\n',
    "corrected sums.toml": 'given = "n=9, Σt=45, Σp=36, Σt²=260, Σp²=190, Σpt=200"\nx_letter = "t"\n'
    'y_letter = "p"\nremove_point = ["6 4", "8 6"]\nadd_point = "8 2"\n',
    "year names.toml": 'x = "1 2 4"\ny = "2 5 6"\nx_name = "2019"\nleft_out = [["row 3", "y is NA"]]\n',
    "gaps.csv": "\nName,x,y\nAl,1,2\nBo,NA,3\nCy,2,5\nDi,4,6\n",
    "frequencies.csv": "x,y,f\n1,2,3\n2,5,0\n3,4,2\n4,6,5\n",
    "two-way.csv": "y\\x,16-19,20-23\n10-20,4,2\n20-30,1,4\n",
    "frequencies.toml": 'x = "1-3 4-6 7-9"\ny = "2 5 6"\nfreq = "3 1 2"\nexact = true\n',
    "thousands.txt": "x\ty\n1,200\t2\n2,300\t5\n4,100\t6\n",
}
# A text file reaches the library unchanged, so the decimal mark matters most where a workbook becomes text.
DECIMAL_MARK_FILES = [
    *(f"{name}.xlsx" for name in SHEETS if "decimal" in name or "text" in name),
    *("extreme values.xlsx", "merged and percent.xlsx", "plain.ods", "thousands.txt", "csv.txt"),
]
OPTION_FILES = ["csv.txt", "gaps and total.xlsx", "left out.toml"]
OPTION_SETS = [
    {"method": "sums", "notation": "a-bx", "decimals": 2, "round_steps": True},
    {"method": "correlation", "divisor": "n", "figures": 3, "decimal_comma": True},
    {"predict": ["2.5", "10"], "predict_x": "5", "title": "Trial", "story": "Five runs.", "paper": "letter"},
    {"inference": True, "confidence": "90", "alpha": "0.01", "tail": "greater", "null_slope": "1"},
    {"model": "power", "log_base": "10"},
    {"degree": 2, "all_rows": True},
    {"no_intercept": True},
    {"find": ["r", "slope"]},
    {"drop": "2", "exact": True, "inference": True, "tables": True},
    {"code": "u = (x - 3)/2"},
    {
        "x_letter": "t",
        "y_letter": "p",
        "notation": "mx-c",
        "point": ["2 3", "4 1"],
        "confidence": ["90", "99"],
    },
]


@pytest.fixture(scope="module")
def start_page(client):
    return get_page(client)


def assert_same_result(start_page, name, options, are_options_set_first):
    content = FILES[name].encode() if isinstance(FILES[name], str) else FILES[name]
    fields = format_field_values(options, get_problem_layout({}).list_active_fields("table"))
    page = start_page.open_file(name, content, **(fields if are_options_set_first else {}))
    opening_error, columns = page["error-file"], {}
    try:
        try:
            solution = handcalc.solve(handcalc.Upload(content, name), **options)
        except ColumnChoiceError as error:
            columns = {"y": error.columns[-1], "x": error.columns[0]}
            solution = handcalc.solve(handcalc.Upload(content, name), **options, **columns)
    except InputError:
        assert opening_error or page.submit(fields | columns)["alert"]
        return
    page = page.submit(fields | columns)
    assert (opening_error, page["alert"]) == ("", "")
    expected = HtmlPage(f'<div id="output">{render_html_fragment(solution._documents[0])}</div>')["output"]
    # The boxes of summary figures have an order of their own.
    assert sorted(page["output"].splitlines()) == sorted(expected.splitlines())


@pytest.mark.parametrize("name", [name for name in FILES if not name.endswith(".toml")])
def test_data_file_matches_command(start_page, name):
    assert_same_result(start_page, name, {}, are_options_set_first=True)


@pytest.mark.parametrize("decimal_mark", ["point", "comma"])
@pytest.mark.parametrize("name", DECIMAL_MARK_FILES)
def test_data_file_with_decimal_mark_matches_command(start_page, name, decimal_mark):
    assert_same_result(start_page, name, {"decimal_mark": decimal_mark}, are_options_set_first=True)


@pytest.mark.parametrize("name", [name for name in FILES if name.endswith(".toml")])
def test_problem_file_matches_command(start_page, name):
    assert_same_result(start_page, name, {}, are_options_set_first=False)


@pytest.mark.parametrize("name", ["only three decimals.xlsx", "floats.toml"])
def test_decimal_mark_set_after_opening_matches_command(start_page, name):
    assert_same_result(start_page, name, {"decimal_mark": "comma"}, are_options_set_first=False)


@pytest.mark.parametrize(("options", "name"), list(zip(OPTION_SETS, cycle(OPTION_FILES))))
def test_options_match_command(start_page, name, options):
    assert_same_result(start_page, name, options, are_options_set_first=True)


def test_option_sets_cover_the_options_of_a_file():
    other_options = get_problem_layout({}).options.keys() - {
        name for options in OPTION_SETS for name in options
    }
    assert other_options == {
        *("x", "y", "decimal_mark", "sheet", "pick", "topic"),  # set by the tests above, or when opening
        *("add_point", "remove_point"),  # set by a problem file
        *("freq", "unknown"),  # they change how the data are read
        *("given", "line", "x_name", "x_unit", "y_name", "y_unit"),  # set by the problem files
    }
