"""Durations and dates as data."""

from datetime import date
from fractions import Fraction

import pytest

from handcalc.api.problems import load_problem
from handcalc.errors import InputError
from handcalc.inputs.model import Upload

DATES = [date(2019, 12, 30), date(2020, 3, 1), date(2018, 7, 14)]
ELAPSED_DAYS = [(day - DATES[2]).days for day in DATES]


def build_table(heading, cells, separator="\t"):
    return f"{heading}{separator}y\n" + "".join(f"{cell}{separator}{y}\n" for y, cell in enumerate(cells, 5))


@pytest.mark.parametrize(
    "pattern",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m/%d/%y", "%d-%b-%y", "%d %B %Y"),
        *("%b %d, %Y", "%A, %B %d, %Y", "%Y-%m-%d 00:00:00", "%Y-%m-%dT00:00:00Z"),
    ],
)
@pytest.mark.parametrize("separator", ["\t", ";", ",", "   "])
def test_dates_are_days_since_the_earliest(read_data, pattern, separator):
    cells = [day.strftime(f'"{pattern}"' if separator in pattern else pattern) for day in DATES]
    data = read_data(build_table("Day", cells, separator))
    assert (data.x, data.y) == (ELAPSED_DAYS, [5, 6, 7])
    assert (data.names[0], data.units[0]) == ("Day since 14 July 2018", "days")


@pytest.mark.parametrize(
    ("heading", "cells", "values", "name", "unit"),
    [
        ("Time", ["2:06:51", "59:30", "26:00:01"], [7611, 3570, 93601], "Time", "seconds"),
        ("Time", ["1:02.5", "0:59.25"], [62.5, 59.25], "Time", "seconds"),
        ("Time", ["3:45", "4:01"], [225, 241], "Time read as min:s", "seconds"),
        ("Time (h:mm)", ["3:45", "4:01"], [225, 241], "Time", "minutes"),
        ("Time (h)", ["3:45", "4:30"], [3.75, 4.5], "Time", "hours"),
        ("Time (min)", ["3:45", "4:30"], [3.75, 4.5], "Time", "minutes"),
        ("Time", ["12:30 AM", "1:05 pm"], [30, 785], "Time since midnight", "minutes"),
        ("Month", ["2020-11", "2021-02", "NA"], [0, 3], "Month since November 2020", "months"),
        ("Month", ["Nov-20", "Feb-21"], [0, 3], "Month since November 2020", "months"),
        ("x", ["Nov 2020", "February 2021"], [0, 3], "time since November 2020", "months"),
        ("At", ["2020-01-01 22:30", "2020-01-02 01:30"], [0, 3], "At since 1 January 2020 22:30", "hours"),
        ("Day (dd/mm/yyyy)", ["01/02/2020", "01/03/2020"], [0, 29], "Day since 1 February 2020", "days"),
        ("Day (mm/dd/yyyy)", ["01/02/2020", "01/03/2020"], [0, 1], "Day since 2 January 2020", "days"),
    ],
)
def test_unit_and_origin(read_data, heading, cells, values, name, unit):
    data = read_data(build_table(heading, cells))
    assert (data.x, data.names[0], data.units[0]) == (values, name, unit)


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["01/02/2020", "03/04/2020"], ["ambiguous", "row 2", "1 February 2020", "2 January 2020"]),
        (["13/02/2020", "02/13/2020"], ["02/13/2020", "row 3"]),
        (["2021-02-01", "2021-02-30"], ["2021-02-30", "row 3"]),
        (["2021-02-01", "2021-02-03", "soon"], ["soon", "row 4"]),
        (["1:02:03", "1:02:04", "55"], ["'55'", "row 4"]),
        (["12/31/29", "12/31/30"], ["century"]),
        (["2009-10", "2010-11"], ["two years"]),
        (["2009-10", "2010-03", "2011-04-05"], ["2011-04-05", "row 4"]),
    ],
)
def test_error_messages(get_error_message, cells, words):
    message = get_error_message(build_table("x", cells))
    assert [word for word in words if word not in message] == []


def test_unit_option_converts_and_name_option_keeps_the_origin(read_data, get_error_message):
    table = build_table("Day", DATES)
    data = read_data(table, x_unit="weeks", x_name="Time")
    assert data.x == [Fraction(days, 7) for days in ELAPSED_DAYS]
    assert (data.names[0], data.units[0]) == ("Time since 14 July 2018", "weeks")
    assert "'kg'" in get_error_message(table, x_unit="kg")


def test_dates_beside_two_columns_of_numbers_are_used_only_if_named(read_data):
    table = "Day,Hours,y\n2020-01-01,3,5\n2020-01-05,4,6\n"
    assert (read_data(table).x, read_data(table, x="Day").x) == ([3, 4], [0, 4])


def test_dates_and_durations_alone_in_columns_or_rows(read_data):
    assert read_data("Title\nx,y\n2020-01-01,0:01:01\n2020-01-05,0:01:02\n").y == [61, 62]
    assert read_data("x,2020-01-01,2020-01-05,2020-01-06\ny,3,4,5\n").x == [0, 4, 5]
    assert read_data(x="2020-01-01 2020-01-05", y="1:00:01 1:00:02").y == [3601, 3602]


def test_predictions_take_dates_and_durations():
    table = Upload(b"x,y\n2020-01-01,0:01:01\n2020-01-05,0:01:02\n")
    problem = load_problem(table, {"predict": ["2020-02-01", "3 January 2020", "7"], "predict_x": "0:02:00"})
    assert (problem.parsed_options["predict"], problem.parsed_options["predict_x"]) == (
        ((31,), (2,), (7,)),
        (120,),
    )
    with pytest.raises(InputError, match="ambiguous"):
        load_problem(table, {"predict": "01/02/2020"})
