"""The test-score table, saved in many ways, must always be the same data."""

import re
from fractions import Fraction

import pytest

from handcalc.errors import ColumnChoiceError
from handcalc.inputs.loader import preview_table
from handcalc.inputs.model import Upload
from handcalc.inputs.tables.table_loader import read_grid

HOURS = ["6", "4", "5", "5", "4", "3", "0.5", "6"]
SCORES = ["95", "90", "89", "82", "80", "70", "60", "95"]
NAMES = ["Ann Lee", "Bo", "O'Neil", "Di", "Ed", "Flo Li Wu", "Gus", "Max"]
X, Y = list(map(Fraction, HOURS)), list(map(Fraction, SCORES))


def format_rows(row, comma=False):
    rows = zip(HOURS, SCORES, NAMES, strict=True)
    return "".join(
        row.format(x=x.replace(".", ",") if comma else x, y=y, name=name, first=name.split()[0], i=i) + "\n"
        for i, (x, y, name) in enumerate(rows, 1)
    )


def format_as_rows(label, values, separator):
    return separator.join([label, *values]) + "\n"


CSV = "Test score,Hours\n" + format_rows("{y},{x}")
NAMED = {
    "csv": CSV,
    "windows": CSV.replace("\n", "\r\n"),
    "old mac": CSV.replace("\n", "\r"),
    "doubled line ends": CSV.replace("\n", "\r\r\n"),
    "byte order mark": CSV.encode("utf-8-sig"),
    "utf-16": CSV.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": CSV.encode("utf-16-le"),
    "windows-1252": ("Élèves – été\n" + CSV).encode("cp1252"),
    "semicolons and decimal commas": "Test score;Hours\n" + format_rows("{y};{x}", comma=True),
    "tabs and decimal commas": "Test score\tHours\n" + format_rows("{y}\t{x}", comma=True),
    "quoted decimal commas": "Test score,Hours\n" + format_rows('{y},"{x}"', comma=True),
    "commas in a semicolon header": "Test score, %;Hours, h\n" + format_rows("{y},0;{x}", comma=True),
    "pipes": "Test score | Hours\n" + format_rows("{y} | {x}"),
    "all quoted": '"Test score", "Hours"\n' + format_rows('"{y}", "{x}"'),
    "single quotes": "'Test score','Hours'\n" + format_rows("'{y}','{x}'"),
    "padded commas": "Test score ,  Hours\n" + format_rows("{y:>10} , {x:>6}"),
    "separator line": "sep=;\n" + CSV.replace(",", ";"),
    "code fence": f"```csv\n{CSV}```\n",
    "titles": "Class 7, spring 2024\nTable 1: results\n\n" + CSV,
    "long title": "A study of how long the students of one class worked, and what they scored\n" + CSV,
    "export details": "Exported,2024-01-02\nRows,8\n\n" + CSV,
    "comments": "# made by hand\n" + CSV.replace("89,5\n", "89,5\n# retake\n"),
    "notes": CSV + "\nSource: class survey, 2024\nAll rounded\n",
    "note without a gap": CSV + "Scores are out of 100\n",
    "empty rows and columns": ",,,\n,Test score,,Hours\n,,,\n" + format_rows(",{y},,{x}") + ",,,\n,,,\n",
    "trailing separator": "Test score,Hours\n" + format_rows("{y},{x},"),
    "units row": "Test score,Hours\npoints,h\n" + format_rows("{y},{x}"),
    "unusual units row": "Test score,Hours\nout of 100,a week\n" + format_rows("{y},{x}"),
    "no units": "Hours,Test score\n-,-\n" + format_rows("{x},{y}"),
    "null character": "Name,Hours,Test score\n" + format_rows("{name},{x},{y}").replace("Lee", "L\0ee"),
    "one unit": "Hours,Test score\n(h),\n" + format_rows("{x},{y}"),
    "group names": "Result,Effort\n" + CSV,
    "letters under the names": "Test score,Hours\ny,x\n" + format_rows("{y},{x}"),
    "index column": ",Test score,Hours\n" + format_rows("{i},{y},{x}"),
    "pandas index column": "Unnamed: 0,Test score,Hours\n" + format_rows("{i},{y},{x}"),
    "r row names": '"Test score"\t"Hours"\n' + format_rows('"{i}"\t{y}\t{x}'),
    "r row names with spaces": '"Test score" "Hours"\n' + format_rows('"{i}" {y} {x}'),
    "text columns": "Name,Test score,Hours,Remark\n" + format_rows("{name},{y},{x},fine"),
    "calculation at the side": "Test score,Hours,,Mean\n"
    + format_rows("{y},{x},,").replace("4,,", "4,,Total", 1),
    "markdown": "Results:\n\n| **Test score** | Hours |\n|:--|--:|\n"
    + format_rows("| {y} | {x} |")
    + "\nThat is all.\n",
    "markdown without edges": "Test score | Hours\n--- | ---\n" + format_rows("{y} | {x}"),
    "boxed": "+---+---+\n| Test score | Hours |\n+---+---+\n" + format_rows("| {y} | {x} |") + "+---+---+\n",
    "aligned": "Test score  Hours\n" + format_rows("{y:>10}  {x:>5}"),
    "aligned on a web page": ("Test score  Hours\n\f\n" + format_rows("{y:>10}  {x:>5}")).replace(
        " ", "\xa0"
    ),
    "aligned left": "Test score   Hours\n----------   -----\n" + format_rows("{y:<13}{x}"),
    "aligned with decimal commas": "Test score  Hours\n" + format_rows("{y:>10}  {x:>5}", comma=True),
    "aligned with names": "Name        Test score  Hours\n" + format_rows("{name:<12}{y:>10}  {x:>5}"),
    "aligned with numbered names": "Who        Test score  Hours\n"
    + format_rows("Student {i}  {y:>10}  {x:>5}"),
    "printed by pandas": "   Test score  Hours\n" + format_rows("{i}  {y:>10}  {x:>5}"),
    "printed by r": "  Test score Hours\n" + format_rows("{i} {y:>10} {x:>5}"),
    "single spaces": "Test score Hours\n" + format_rows("{y} {x}"),
    "single spaces with names": "Name Test score Hours\n" + format_rows("{name} {y} {x}"),
    "tabs to align": "Test score\tHours\n" + format_rows("{y}\t\t{x}"),
    "in rows, aligned": "Test score  95  90  89  82  80  70  60   95\n"
    "Hours        6   4   5   5   4   3  0.5   6\n",
    "in rows, single spaces": format_as_rows("Test score", SCORES, " ") + format_as_rows("Hours", HOURS, " "),
    "in rows, commas": "Results\n"
    + format_as_rows("Test score", SCORES, ",")
    + format_as_rows("Hours", HOURS, ","),
    "in rows, under names": format_as_rows("Name", NAMES, "\t")
    + format_as_rows("Hours", HOURS, "\t")
    + format_as_rows("Test score", SCORES, "\t"),
    "in rows, markdown": f"|Hours|{'|'.join(HOURS)}|\n{'|---' * 9}|\n|Test score|{'|'.join(SCORES)}|\n",
    "lists": f"Hours: {', '.join(HOURS)}\nTest score: {', '.join(SCORES)}\n",
    "lists without colons": f"Hours {', '.join(HOURS)}\nTest score {', '.join(SCORES)}\n",
    "pairs under names": "(Test score, Hours)\n" + format_rows("({y}, {x})"),
}
UNNAMED = {
    "no header": format_rows("{x},{y}"),
    "no header, spaces": format_rows("{x} {y}"),
    "no header, tabs": format_rows("{x}\t{y}"),
    "no header, semicolons": format_rows("{x};{y}", comma=True),
    "no header, names": format_rows("{name},{x},{y}"),
    "title, no header": "Results of the test\n\n" + format_rows("{x},{y}"),
    "y first": "Y,X\n" + format_rows("{y},{x}"),
    "numpy header": "# y x\n" + format_rows("{y} {x}"),
    "spaces and decimal commas": "x y\n" + format_rows("{x} {y}", comma=True),
    "letters in brackets": "Score (y),Hours (x)\n" + format_rows("{y},{x}"),
    "letters after commas": '"Score, y","Hours, x (h)"\n' + format_rows("{y},{x}"),
    "working beside": "x,y,x2,xy\n" + format_rows("{x},{y},1,2"),
    "pairs": format_rows("({x}, {y}),").replace("\n", " "),
    "tight pairs": "{" + format_rows("({x},{y})").strip().replace("\n", ",") + "}",
    "pairs with decimal commas": format_rows("({x}; {y})", comma=True),
    "rows": format_as_rows("y", SCORES, "\t") + format_as_rows("x", HOURS, "\t"),
    "bare rows": " ".join(HOURS) + "\n" + " ".join(SCORES),
    "assignments": f"x = {', '.join(HOURS)}\ny = {', '.join(SCORES)}\n",
    "python lists": f"x = [{', '.join(HOURS)}]\ny = [{', '.join(SCORES)}]\n",
    "r vectors": f"x <- c({', '.join(HOURS)})\ny <- c({', '.join(SCORES)})\n",
}
LISTED_ROWS = {
    "export details": ["row 2"],
    "comments": ["row 6"],
    "notes": ["row 11", "row 12"],
    "note without a gap": ["row 10"],
    "markdown": ["row 14"],
}


@pytest.mark.parametrize("kind", NAMED)
def test_named_table(read_data, kind):
    data = read_data(NAMED[kind], y="test score")
    assert (data.x, data.y) == (X, Y)
    assert [location for location, _ in data.excluded_rows] == LISTED_ROWS.get(kind, [])
    assert data.names == ["Hours", "Test score"]


@pytest.mark.parametrize("kind", sorted(NAMED.keys() - {"letters under the names"}))
def test_named_table_never_guesses_y(read_data, kind):
    with pytest.raises(ColumnChoiceError) as error_info:
        read_data(NAMED[kind])
    assert error_info.value.option == "y"
    data = read_data(NAMED[kind], y=error_info.value.columns[0])
    assert sorted([data.x, data.y]) == [X, Y]


@pytest.mark.parametrize("kind", UNNAMED)
def test_table_that_needs_no_flags(read_data, kind):
    data = read_data(UNNAMED[kind])
    assert (data.x, data.y, data.excluded_rows) == (X, Y, [])


@pytest.mark.parametrize(
    ("text", "names", "units"),
    [
        ("x,y\n1,2\n", ["", ""], ["", ""]),
        ("x1,x2,y\n1,2,3\n", ["x1", "x2", ""], ["", "", ""]),
        ("Time (s),y [cm]\n1,2\n", ["Time", ""], ["s", "cm"]),
        ("Time / s,Height (y)\n1,2\n", ["Time", "Height"], ["s", ""]),
        ("x,y\nkg,km/h\n1,2\n", ["", ""], ["kg", "km/h"]),
        ("x,y\n$1.50,2%\n2,3 %\n", ["", ""], ["$", "%"]),
        ("ln(dose),y\n1,2\n", ["ln(dose)", ""], ["", ""]),
        ("Sales (2019),y (in thousands)\n1,2\n", ["Sales (2019)", ""], ["", "thousands"]),
    ],
)
def test_names_and_units(read_data, text, names, units):
    data = read_data(text)
    assert (data.names, data.units) == (names, units)


@pytest.mark.parametrize(
    ("footer", "expected_locations"),
    [
        ("Total,33.5,661\n", ["row 10 (Total)"]),
        ("\nΣ,33.5,661\nAverage,4.19,82.6\nSD,1.8,12.4\n", ["row 11 (Σ)", "row 12 (Average)", "row 13 (SD)"]),
        ("Class average,4.19,82.6\nSource: a survey\n", ["row 10 (Class average)", "row 11"]),
        (",Σx = 33.5,Σy = 661\n", ["row 10 (Σx = 33.5)"]),
        (",33.5,661,Sum\n", ["row 10 (Sum)"]),
        ("Min,0.5,60\nMax,6,95\n", ["row 10 (Min)", "row 11 (Max)"]),
        ("Total,33.5,661\nSquares,163,55695\n", ["row 10 (Total)", "row 11 (Squares)"]),
        ("N = 8,Σx = 33.5,Σy = 661\n", ["row 10 (Σx = 33.5)"]),
        ("Zoe,,\n", ["row 10 (Zoe)"]),
    ],
)
def test_summaries_are_excluded_and_listed(read_data, footer, expected_locations):
    data = read_data("Name,x,y\n" + format_rows("{name},{x},{y}") + footer)  # the last student is called Max
    assert (data.x, data.y) == (X, Y)
    assert [location for location, _ in data.excluded_rows] == expected_locations


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n" + format_rows("{x},{y}") + "Total,661\n",
        "x    y\n" + format_rows("{x:<5}{y}") + "Total  33.5  661\n",
        "Name,x,y\nTotal,33.5,661\n" + format_rows("{name},{x},{y}"),
        format_as_rows("", [*NAMES, "Total"], ",")
        + format_as_rows("x", [*HOURS, "33.5"], ",")
        + format_as_rows("y", [*SCORES, "661"], ","),
    ],
)
def test_totals_in_other_positions(read_data, text):
    data = read_data(text)
    assert (data.x, data.y) == (X, Y)
    assert [reason for _, reason in data.excluded_rows] == ["it is a total"]


@pytest.mark.parametrize(
    ("rows", "expected_locations"),
    [
        ("Points Possible,10,20 A,1,2 B,2,4 C,3,7 D,5,9 E,6,10 F,8,13", ["row 2 (Points Possible)"]),
        ("Mean,4.2,7.5 SD,2.6,4.0 A,1,2 B,2,4 C,3,7 D,5,9 E,6,10 F,8,13", ["row 2 (Mean)", "row 3 (SD)"]),
        ("Class mean,4.2,7.5 A,1,2 B,2,4 C,3,7 D,5,9 E,6,10 F,8,13", ["row 2 (Class mean)"]),
        (
            "A,1,2 B,2,4 C,3,7 Average,2,4.33 D,5,9 E,6,10 F,8,13 Average,6.33,10.67",
            ["row 5 (Average)", "row 9 (Average)"],
        ),
    ],
)
def test_summaries_at_the_top_and_of_groups(read_data, rows, expected_locations):
    data = read_data("Name,x,y\n" + re.sub(r"(?<=\d) ", "\n", rows))
    assert data.x == [1, 2, 3, 5, 6, 8]
    assert [location for location, _ in data.excluded_rows] == expected_locations


def test_rows_under_years_with_an_empty_corner(read_data):
    data = read_data(",2018,2019,2020,2021\nAds,1,2,3,5\nSales,5,7,8,12\n", x="Ads", y="Sales")
    assert (data.x, data.y) == ([1, 2, 3, 5], [5, 7, 8, 12])


def test_category_is_not_a_summary(read_data):
    assert read_data("Rating,x,y\nAverage,2,5\nFair,1,2\nGood,3,7\nPoor,0,1\n").x == [2, 1, 3, 0]
    assert read_data("Rating,x,y\nAverage,1,2\nGood,2,5\nAverage,3,4\n").x == [1, 2, 3]
    assert read_data("Sex,x,y\nTotal,1,2\nTotal,2,5\nTotal,3,4\n").x == [1, 2, 3]
    assert read_data("Film,x,y\nTotal Recall,1,2\nUp,2,5\nJaws,3,4\n").x == [1, 2, 3]
    assert read_data("x,y,Rating\n1,2,Good\n2,5,Poor\n3,4,Average\n").x == [1, 2, 3]


def test_unlabelled_total_is_rejected_unless_it_could_be_chance(read_data, get_error_message):
    assert "row 10" in get_error_message("x,y\n" + format_rows("{x},{y}") + "33.5,661\n")
    assert "row 11" in get_error_message("Name,x,y\n" + format_rows("{name},{x},{y}") + "\n,33.5,661\n")
    assert read_data("x,y\n1,2\n2,4\n3,6\n4,8\n10,20\n").x == [1, 2, 3, 4, 10]


def test_missing_values_are_excluded_and_listed(read_data):
    data = read_data("Name,x,y,z\nAl,,1,1\nBo,1,2,\nCy,NA,n/a,1\n\nDi,2,4,oops\nEd,3\n")
    assert (data.x, data.y) == ([1, 2], [2, 4])
    assert data.excluded_rows == [
        ("row 2 (Al)", "x is empty"),
        ("row 4 (Cy)", "x is NA and y is n/a"),
        ("row 7 (Ed)", "y is empty"),
    ]


def test_gap_in_aligned_text_is_found_by_position(read_data):
    data = read_data(" x    z    y\n 1   10    5\n 2         6\n     30    7\n 4   40\n 5   50    9\n")
    assert (data.x, data.y) == ([1, 2, 5], [5, 6, 9])


@pytest.mark.parametrize(
    ("text", "options", "x", "y"),
    [
        ("Land,2019,2020\nA,1,2\nB,3,5\nC,4,4\n", {"x": "2019", "y": "2020"}, [1, 3, 4], [2, 5, 4]),
        ("Land,2019,2020\nA,1,2\nB,3,5\nC,4,4\n", {"x": 2, "y": 3}, [1, 3, 4], [2, 5, 4]),
        ("Land,2018,2019,2020\nA,0,1,2\nB,0,3,5\n", {"x": 2019, "y": 2020}, [1, 3], [2, 5]),
        (",GDP,GDP\nLand,2019,2020\nA,1,2\nB,3,5\n", {"y": "2020"}, [1, 3], [2, 5]),
        ("Dose,10,20\n1,1,2\n2,3,5\n", {"x": "Dose", "y": 3}, [1, 2], [2, 5]),
        ("Year,2011,2012,2013\nSales,3,4,6\n", {"y": "Sales"}, [2011, 2012, 2013], [3, 4, 6]),
        ("2011,3\n2012,4\n", {}, [2011, 2012], [3, 4]),
        ("x,y\n2000,1950\n1500,1400\n", {}, [2000, 1500], [1950, 1400]),
        ("Exam 1  6  4  5\nExam 2  9  8  7\n", {"y": "exam 2"}, [6, 4, 5], [9, 8, 7]),
        ("Exam 1  Exam 2\n6  9\n4  8\n", {"y": "exam 2"}, [6, 4], [9, 8]),
        ("name sex x y\nAnn F 1 2\nBo M 3 5\n", {}, [1, 3], [2, 5]),
        ("1,5 2,5\n3,5 4,5\n", {}, [1.5, 3.5], [2.5, 4.5]),
        (",Sales\n2011,3\n2012,4\n", {"y": "Sales"}, [2011, 2012], [3, 4]),
        ("Name,x,y\nΝίκος,1,2\nΣοφία,3,5\n", {}, [1, 3], [2, 5]),
        ("Chapter 12 exercise 4\n\nx  y\n1  2\n3  5\nData from page 12 of 300\n", {}, [1, 3], [2, 5]),
        ("x,y\n1,2\n3,5\n\nExported,2024-01-02\n", {}, [1, 3], [2, 5]),
        ("Hours, x 1 3 4\nScore, y 2 5 6\n", {}, [1, 3, 4], [2, 5, 6]),
        ("y = (2, 5)\nx = (1, 3)\n", {}, [1, 3], [2, 5]),
        ("1,2,none yet\n3,5,7\n4,6,8\n", {"x": 1, "y": 2}, [1, 3, 4], [2, 5, 6]),
        ("x 6\ny 95\n", {}, [6], [95]),
        ("a,b,c\n1,2,3\n4,5,6\n", {"x": "3", "y": "A"}, [3, 6], [1, 4]),
        ("t,T\n1,2\n3,5\n", {"x": "t"}, [1, 3], [2, 5]),
    ],
)
def test_headers_and_choices(read_data, text, options, x, y):
    data = read_data(text, **options)
    assert (data.x, data.y) == (x, y)


@pytest.mark.parametrize(
    ("text", "y"),
    [
        ('x,y\n1,"1,234"\n2,"2,500"\n', ["1234", "2500"]),
        ("x;y\n1;1,234\n2;2,500\n", ["1.234", "2.5"]),
        ("x\ty\n1\t1,234\n2\t2,5\n", ["1.234", "2.5"]),
        ("x\ty\n1\t1,234\n2\t2.5\n", ["1234", "2.5"]),
        ("x\ty\n0.5\t1,234\n2\t2,500\n", ["1234", "2500"]),
        ("x\ty\n0,5\t1.234\n2\t2.500\n", ["1234", "2500"]),
        ("x\ty\n1\t$1,234\n2\t$2,500\n", ["1234", "2500"]),
        ("x\ty\n1\t1.234\n2\t2.500\n", ["1.234", "2.5"]),
        ("x;y\n1;1.234\n2;1.234,5\n", ["1234", "1234.5"]),
        ("x;y\n1000;1.234\n2;2.500\n", ["1.234", "2.5"]),
        ("x;y\n1;1\u00a0234,5 €\n2;−2 €\n", ["1234.5", "-2"]),
        ("x  y\n1  1 234\n2  12 000\n", ["1234", "12000"]),
        ("x,y\n1,(12.5)\n2,1/3\n3,1 1/2\n4,2.5E-3\n", ["-12.5", "1/3", "3/2", "0.0025"]),
    ],
)
def test_file_decides_the_decimal_mark(read_data, text, y):
    assert read_data(text).y == list(map(Fraction, y))


@pytest.mark.parametrize("text", ["x\ty\n1\t1,234\n2\t2,500\n", "x;y\n1;1.234\n2;2.500\n"])
def test_ambiguous_decimal_mark_is_rejected(read_data, get_error_message, text):
    assert "--decimal-mark" in get_error_message(text)
    assert {read_data(text, decimal_mark=mark).y[0] for mark in ("point", "comma")} == {
        1234,
        Fraction("1.234"),
    }


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        *[
            (f"x,y\n1,10\n2,{cell}\n3,31\n", {}, [cell, "row 3", "'y'"])
            for cell in (
                "2O",
                "~5",
                "#DIV/0!",
                "2024-01-02",
                "1/2/2024",
                "2019/20",
                "inf",
                "$ -",
                "5 kg",
                "1e101",
            )
        ],
        ("x,y\n1O,2O\n2,3\n3,4\n", {}, ["1O", "row 2"]),
        ("x,y\nabsent,absent\n2,3\n3,4\n", {}, ["absent", "row 2"]),
        ("x,y\nabout 1,2\n2,3\n3,4\n", {}, ["about 1", "row 2"]),
        ("x,y\n1,2\n2,3\nthree,four\n", {}, ["three", "row 4"]),
        ("x,y\n1,2\n2,3\n3O,4O\n", {}, ["3O", "row 4"]),
        ("x,y\n1 kg,2 kg\n2,3\n3,4\n", {}, ["1 kg", "row 2"]),
        ("x,y\n1,2\n2,3\n3 kg,4 kg\n", {}, ["3 kg", "row 4"]),
        ("Hours\n1,5\n2,5\n", {}, ["--y"]),
        ("Name,x,y\nAl,away,sick\nBo,2,3\nCy,3,4\n", {}, ["away", "row 2"]),
        ('{"x":[1,2],"y":[3,5]}', {}, ["numbers"]),
        ("x 1 2 3\ny 4 5O 7\n", {}, ["'5O' in column 3 of row 'y'"]),
        ("1O,2\n2,3\n3,4\n", {}, ["1O", "row 1"]),
        ("x,y\n1,2\n2,3\n\nx,y\n5,6\n7,9\n", {}, ["row 5"]),
        ("x,y\n1,1,200\n2,1,300\n3,2,500\n", {}, ["row 2", "quotes"]),
        ("x,y,note\n1,5,a\n2,1,300,b\n3,6,c\n", {}, ["row 3", "quotes"]),
        ("1,5\n2,1,300\n3,6\n", {}, ["row 2"]),
        ("x z y\n1 2 3\n4 5\n6 7 8\n", {}, ["row 3", "NA"]),
        ("x y\n1 2\n4 5 6\n6 7\n", {}, ["row 3"]),
        ("x 1 2 3 4\ny 5 6 7\n", {}, ["4 values", "3 values"]),
        ("(1, 2), (3, 4, 5), (6, 7)", {}, ["pair 2"]),
        ("(1, 2)\n(3, 4)\n(6, 7\n", {}, ["(6"]),
        ("test score hours\n95 6\n90 4\n", {}, ["--y"]),
        ("score;hours\n95,6\n90,4\n89,5\n", {}, ["--y"]),
        ('Name,x,y\nAl,1,2\n"Bo,2,3\nCy,3,5\n', {}, ["quotation mark", "row 3"]),
        ("x;y\n1;2.5\n2;3,5\n", {}, ["2.5", "3,5"]),
        ("x\ty\n1\t2.5\n2\t3,500\n", {"decimal_mark": "comma"}, ["2.5", "--decimal-mark"]),
        ("x,y\n1,50%\n2,0.6\n", {}, ["50%", "0.6"]),
        ("x,y\n1,$5\n2,€6\n", {}, ["$5", "€6"]),
        ("", {}, ["empty"]),
        ("x,y\n", {}, ["no rows"]),
        ("x,y\n1,\n,2\n", {}, ["gap"]),
        ("Hours\n1\n2\n", {"topic": "regression"}, ["each need a column", "Hours"]),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {}, ["neither text nor a workbook"]),
        (CSV, {"x": "Huors", "y": "Test score"}, ["Huors", "Hours"]),
        (CSV, {"x": "Hours", "y": "2"}, ["twice"]),
        (CSV, {"y": "Hours", "sheet": "1"}, ["--sheet"]),
        (CSV, {"y": "Hours", "pick": 1}, ["--pick"]),
        ("a,a,b\n1,2,3\n", {"x": "a", "y": "b"}, ["1 or 2"]),
        ("a,b,c\n1,2,3\n", {"y": "b"}, ["--x", "'a'", "'c'"]),
    ],
)
def test_error_messages_name_the_cause(get_error_message, text, options, words):
    message = get_error_message(text, **options)
    assert [word for word in words if word not in message] == []


def test_limits(read_data, get_error_message):
    assert len(read_data("x,y\n" + "1,2\n" * 200_000).x) == 200_000
    assert "200,000 rows" in get_error_message("x,y\n" + "1,2\n" * 200_001)
    assert "50 MB" in get_error_message(b"1" * (50 * 2**20 + 1))
    assert "20" in get_error_message(",".join(f"x{at}" for at in range(1, 22)) + ",y\n" + ",".join("1" * 22))
    assert "fractions" in get_error_message("x,y\n" + "".join(f"{at},1/{at}\n" for at in range(1, 1500)))


def test_table_before_x_and_y_are_chosen():
    table = preview_table(Upload(b"Title\n,Name,Hours (h),Score\n0,Al,6,95\n1,Bo,4,NA\n,Total,10,95\n"), {})
    assert table.labels == ["1", "Name", "Hours (h)", "Score"]
    assert [column.is_numeric for column in table.columns] == [False, False, True, True]
    assert table.rows == [("0", "Al", "6", "95"), ("1", "Bo", "4", "NA")]
    assert list(table.row_numbers) == [3, 4]


@pytest.mark.parametrize(
    ("text", "rows", "mark"),
    [
        ("Ann Lee\nBo Chan\nCy Wu\n", [["Ann Lee"], ["Bo Chan"], ["Cy Wu"]], None),
        ("Name;slope\nAl;6,4\n", [["Name", "slope"], ["Al", "6,4"]], "comma"),
        ('Name,line\n"Lee, Al",y = 1 + 3x\n', [["Name", "line"], ["Lee, Al", "y = 1 + 3x"]], "point"),
    ],
)
def test_rows_of_text_for_other_readers(text, rows, mark):
    grid = read_grid(Upload(text.encode()))
    assert (grid.rows, grid.decimal_separator) == (rows, mark)
