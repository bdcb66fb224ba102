"""Printed data frames, summary rows, notes, missing values and stacked tables."""

import re
from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handcalc.errors import InputError


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        ("    x  y\n1 150 52\n2 175 71\n3 162 60\n", [150, 175, 162], [52, 71, 60]),
        ("    x   y\n1 150 152\n2 175 171\n3 162 160\n", [150, 175, 162], [152, 171, 160]),
        ("    x   y\n1 150 152\n2 175 171\n", [150, 175], [152, 171]),
        ("    x    y\n1 150   52\n2  75  171\n3 162   NA\n4 120 1000\n", [150, 75, 120], [52, 171, 1000]),
        ("     x     y\n7  150    52\n12 175    71\n3  162    60\n", [150, 175, 162], [52, 71, 60]),
        ("      x     y\n1 150.5    52\n2 175.0    71\n3 162.0    60\n", [150.5, 175, 162], [52, 71, 60]),
        ("> head(d)\n    x    y\n1 150   52\n2 175   71\n3 162   60\n>\n", [150, 175, 162], [52, 71, 60]),
        ("##     x    y\n## 1 150   52\n## 2 175   71\n## 3 162   60\n", [150, 175, 162], [52, 71, 60]),
        (
            "           x   y\nFiat 128  32 108\nMerc 230 122 140\nLotus     30  95\n",
            [32, 122, 30],
            [108, 140, 95],
        ),
        ("       x   y\n[1,] 150 152\n[2,] 175 171\n[3,] 162 160\n", [150, 175, 162], [152, 171, 160]),
        ("     x   y\n1: 150 152\n2: 175 171\n3: 162 160\n", [150, 175, 162], [152, 171, 160]),
        (
            "# A tibble: 3 × 2\n      x     y\n  <dbl> <dbl>\n1   150    52\n2   175    71\n3   162    60\n",
            [150, 175, 162],
            [52, 71, 60],
        ),
        (
            "    x     town   y\n1 150 New York 152\n2 175    Paris 171\n3 162     Rome 160\n",
            [150, 175, 162],
            [152, 171, 160],
        ),
        ("    x    y\n1 000   52\n2 000   71\n3 500   60\n", [1000, 2000, 3500], [52, 71, 60]),
        ("    x    y\n1 150   52\n1 175   71\n2 162   60\n", [1150, 1175, 2162], [52, 71, 60]),
    ],
)
def test_printed_data_frame(read_data, text, x, y):
    data = read_data(text)
    assert (data.x, data.y, data.units) == (x, y, ["", ""])


@settings(max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.integers(-200, 1200), st.integers(0, 1200)), min_size=3, max_size=12))
def test_any_frame_printed_by_r_or_pandas(read_data, points):
    points = [*points, (7, 9999)]  # the last row is no total
    columns = [
        ["", *range(1, len(points) + 1)],
        ["x", *(x for x, _ in points)],
        ["y", *(y for _, y in points)],
    ]
    widths = [max(len(str(value)) for value in column) for column in columns]
    printed = "\n".join(
        f"{name:<{widths[0]}} {x:>{widths[1]}} {y:>{widths[2]}}" for name, x, y in zip(*columns, strict=True)
    )
    for text in (printed, pd.DataFrame(points, columns=["x", "y"]).to_string()):
        data = read_data(text)
        assert list(zip(data.x, data.y, strict=True)) == points


HEADER, ROWS = "Name,x,y\n", "A,10,21\nB,20,52\nC,30,73\nD,60,94\n"


@pytest.mark.parametrize("label", ["SD", "SE", "Range", "Count", "Median", "Total", "Average", "Max", "N"])
@pytest.mark.parametrize("template", ["{rows}{row}", "{row}{rows}", "{rows}{row}E,5,6\n"])
def test_row_with_a_summary_label_and_other_values_is_data(read_data, label, template):
    data = read_data(HEADER + template.format(rows=ROWS, row=f"{label},55,25\n"))
    assert (55, 25) in zip(data.x, data.y, strict=True)
    assert data.excluded_rows == []


@pytest.mark.parametrize(
    "row",
    [
        "Total,120,240",
        "Mean,30,60",
        "Average,30.0,60.0",
        "SD,21.6,31.1",
        "Std. dev.,18.71,26.97",
        "Variance,466.67,970",
        "Median,25,62.5",
        "Range,50,73",
        "Count,4,4",
        "Maximum,60,94",
        "National average,33,58",
        "Grand total,500,900",
        "Total,120,61.5",
    ],
)
@pytest.mark.parametrize("below", ["", "\nFit,95,\n", "Fit,95,\n", "\nChecked by Al on 3 May\n"])
def test_row_whose_values_are_the_summary_is_excluded(read_data, row, below):
    data = read_data(f"{HEADER}{ROWS}{row}\n{below}")
    assert data.x == [10, 20, 30, 60]
    assert f"row 6 ({row.split(',')[0]})" in dict(data.excluded_rows)


def test_summary_row_may_hold_a_total_in_another_column(read_data):
    text = ",x,y,e2,f2\n,1,4,1,3\n,3,5,2,3\n,8,12,4,5\nMean,4,7,7,11\n\nR squared,97,,,\n"
    assert read_data(text).x == [1, 3, 8]


def test_data_row_with_a_summary_label_counts_towards_the_total(read_data):
    data = read_data(f"{HEADER}{ROWS}SD,55,25\nTotal,175,265\n")
    assert (data.x, data.excluded_rows) == ([10, 20, 30, 60, 55], [("row 7 (Total)", "it is a total")])


def test_subtotals_and_their_grand_total(read_data):
    text = "A,1,2\nB,2,5\nNorth total,3,7\nC,4,9\nD,6,10\nSouth total,10,19\nTotal,13,26\n"
    assert read_data(HEADER + text).x == [1, 2, 4, 6]


@pytest.mark.parametrize("row", ["4 9", "4\t9", "4;9", "4|9", "4.5   -9"])
def test_last_row_with_another_separator_is_rejected(get_error_message, row):
    assert "row 5" in get_error_message(f"x,y\n1,2\n2,5\n3,7\n{row}\n")
    assert "row 6" in get_error_message(f"x,y\n1,2\n2,5\n3,7\n\n{row}\n")
    assert "row 1" in get_error_message(f"{row}\n1,2\n2,5\n3,7\n")


@pytest.mark.parametrize(
    "note",
    ["2nd degree fit,0.1x^2+3,", "95% interval,1.2,", "1),provisional,", ",slope,1.5", "2020,see text,"],
)
def test_note_below_the_table_is_listed(read_data, note):
    data = read_data(f"{HEADER}{ROWS},,\n{note}\n")
    assert (data.x, [location[:5] for location, _ in data.excluded_rows]) == ([10, 20, 30, 60], ["row 7"])


@pytest.mark.parametrize("mark", ["***", "*", "-", "--", "—", ".", "..", "...", "…", "?", ":", "n.d."])
@pytest.mark.parametrize("separator", [",", "\t", "  "])
def test_missing_value_marks(read_data, mark, separator):
    data = read_data(f"x|y\n1|{mark}\n2|5\n3|{mark}\n4|8\n5|9\n6|{mark}\n".replace("|", separator))
    assert data.x == [2, 4, 5]
    assert data.excluded_rows == [(f"row {number}", f"y is {mark}") for number in (2, 4, 7)]


FIRST = "No,Age,Price\n1,2,31\n2,5,24\n3,6,13\nSum,13,68\n"
SECOND = "No,Depth,Heat\n1,200,18\n2,650,26\n3,900,33\n4,950,35\n"


@pytest.mark.parametrize("between", ["", "\n", "Part 2\n", ",,\nPart 2,,\n,,\n", "A note\n\n\n"])
@pytest.mark.parametrize("separator", [",", "\t"])
def test_headings_choose_among_stacked_tables(read_data, between, separator):
    text = f"Part 1\n\n{FIRST}{between}{SECOND}".replace(",", separator)
    first, second = read_data(text, x="Age", y="Price"), read_data(text, x="Depth", y="Heat")
    assert (first.y, second.y) == ([31, 24, 13], [18, 26, 33, 35])
    assert all("it is another table" in dict(data.excluded_rows).values() for data in (first, second))


@pytest.mark.parametrize(
    "text",
    [
        "a,b,c,d\n1,2,3,4\n5,6,7,8\n\nx,y\n1,3\n2,5\n4,8\n",
        "a,b\n1,2\n5,6\n\n,,,x,y\n,,,1,3\n,,,2,5\n,,,4,8\n",
        "a,b\n1,2\n5,6\n\nx,y\ncm,kg\n1,3\n2,5\n4,8\n",
        "a  b\n1  2\n5  6\n\nx  y\n1  3\n2  5\n4  8\n",
        "a  b  c\n1  2  3\n5  6  7\n8  9  1\n2  2  2\n\nx  y\n1  3\n2  5\n4  8\n",
        "a,1,5,7,9\nb,2,6,8,9\n\nx,1,2,4\ny,3,5,8\n",
        "x,y\n1,3\n2,5\n4,8\n\nSUMMARY OUTPUT\n\nMultiple R,0.99\nObservations,3\n\n"
        "ANOVA\n,df,SS,MS\nRegression,1,12.6,12.6\nTotal,2,12.7\n",
        "x,y\n1,3\n2,5\n4,8\n\nx,y,xy\n1,3,3\n2,5,10\n4,8,32\n",
    ],
)
def test_stacked_tables_of_different_shapes(read_data, text):
    data = read_data(text)
    assert (data.x, data.y) == ([1, 2, 4], [3, 5, 8])


def test_stacked_tables_with_the_same_headings_are_rejected(get_error_message):
    message = get_error_message(f"{FIRST}\n{FIRST.replace('31', '32')}", x="Age", y="Price")
    assert "row 1 and row 7" in message


def test_bad_row_does_not_start_a_table(get_error_message):
    assert "away" in get_error_message(f"{HEADER}A,1,2\nB,away,sick\nC,2,5\nD,3,7\n")


SEPARATORS = [",", ";", "\t", " ", "|"]
OTHER_LINES = ["", "# comment", "Source: survey", "2nd try", "Total", "see page 4", "*** provisional"]


@settings(max_examples=400, deadline=None)
@given(
    separator=st.sampled_from(SEPARATORS),
    labels=st.none()
    | st.lists(st.sampled_from(["Al", "SD", "Total", "Mean", "Max"]), min_size=12, max_size=12),
    changes=st.dictionaries(
        st.integers(0, 11), st.sampled_from([*SEPARATORS, *OTHER_LINES, "short"]), max_size=4
    ),
    row_count=st.integers(5, 12),
)
def test_every_line_is_data_or_a_heading_or_listed(read_data, separator, labels, changes, row_count):
    lines, points = [separator.join(["Name", "x", "y"] if labels else ["x", "y"])], {}
    for index in range(row_count):
        point = (Fraction(11 + index), Fraction(50 + index**2))
        cells, change = [*(labels[index : index + 1] if labels else []), *map(str, point)], changes.get(index)
        if change in OTHER_LINES:
            lines.append(change)
        elif change == "short":
            lines.append(separator.join(cells[:-1]))
        else:
            lines.append((change or separator).join(cells))
            points[len(lines)] = point
    try:
        data = read_data("\n".join(lines))
    except InputError:
        assert changes
        return
    listed = set()
    for location, _ in data.excluded_rows:
        first, last = re.match(r"rows? (\d+)(?: to (\d+))?", location).groups()
        listed |= set(range(int(first), int(last or first) + 1))
    if lines[1] == "Source: survey" and separator == " " and not labels:
        listed.add(2)  # one word under each heading is a second row of headings
    used = [number for number, line in enumerate(lines, 1) if line and number > 1 and number not in listed]
    assert [points.get(number) for number in used] == list(zip(data.x, data.y, strict=True))


def test_printed_frame_whose_header_lost_its_indent(read_data, get_error_message):
    assert read_data("cm mass\n1 150   52\n2 175   71\n3 162   60\n", y="mass").x == [150, 175, 162]
    assert "row number" in get_error_message("x      y\n1 150  52\n2 175  71\n3 162  60\n")


@pytest.mark.parametrize(
    "text",
    ["x;y\n1;2\n2;5\n3;7\n4,9\n", "x,y\n1,2\n2,5\n3,7\n4 900\n", "x,y,z\n1,2,a\n2,5,b\n3,7,c\n4 9 d\n"],
)
def test_other_separator_that_passes_for_a_number_or_note(get_error_message, text):
    assert "row 5" in get_error_message(text)


def test_remarks_with_two_numbers(read_data):
    assert read_data(f"{HEADER}{ROWS}Mean,30,60\nCoefficients,18,1.4\n").x == [10, 20, 30, 60]
    assert read_data(",x,y\n,1,2\n,2,5\n,3,7\n\nCoefficients,-0.3,2.5\n").x == [1, 2, 3]
