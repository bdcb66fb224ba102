"""Error messages name the fields of the page."""

import re

import pytest
from web.helpers import HtmlPage, build_table_fields

import handcalc
from handcalc.api.problems import get_topic
from handcalc.web.form_layout import get_pack_layout
from handcalc.web.messages import format_message, get_quantity_label

SMALL_TABLE = build_table_fields([1, 2, 3], [2, 4, 7])


@pytest.mark.parametrize(
    ("path", "fields", "expected"),
    [
        ("/", {"source": "summary", "given.n": "5", "given.sxx": "4"}, "slope needs Sxy"),
        ("/check", {"source": "summary", "given.n": "5"}, "Fill in the other figures that you have."),
        (
            "/",
            {"source": "summary", "given.n": "5", "given.sum_y": "10", "given.mean_y": "7"},
            "ȳ is given as 7, but from n and Σy it is 2",
        ),
        ("/", {"source": "table", "data": "x\ty\n1,234\t2\n5\t3"}, "set Decimal mark typed to “Point” for"),
        ("/", SMALL_TABLE | {"log_base": "10"}, "Logarithm applies only with Model “Exponential: a·bˣ”"),
        ("/", SMALL_TABLE | {"rival": "y = 2x", "drop": "1"}, "A line to compare cannot be combined with"),
        ("/", SMALL_TABLE | {"find": "pred"}, "fill in Predict y at x."),
        (
            "/",
            build_table_fields([1, 2, 3], ["1,2", "5,4", "2,7"], "x1,x2,y") | {"predict": "2"},
            "with spaces",
        ),
        ("/", {"source": "lists", "x_values": "Hours", "y_values": "1 2"}, "x values 'Hours'"),
        ("/worksheets", {"kind": "summary", "outlier": "on"}, "Kind of exercise “A line from summary"),
    ],
)
def test_error_names_page_fields(client, path, fields, expected):
    message = HtmlPage(client.post(path, data=fields).text)["alert"]
    assert expected in message
    assert not re.search(r"--|_|\b(b[01]|s[xy]{2})\b", message)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("There is no column Name. To check one student's work, add --pick.", "There is no column Name."),
        ("The workbook has several sheets: give --sheet 'A. B' or 'C'.", "The workbook has several sheets."),
        ("'sum_y --seed <i>' is not a number.", "&#39;sum_y --seed &lt;i&gt;&#39; is not a number."),
        ("'O'Neil b1' is unknown.", "&#39;O&#39;Neil b1&#39; is unknown."),
        ("Add --outlier.", "Tick <b>Include an outlier</b>."),
        ("Use --kind line.", "Use <b>Kind of exercise</b> “Fit a line to data”."),
    ],
)
def test_format_message_on_pack_form(message, expected):
    layout = get_pack_layout({})
    assert format_message(message, layout, layout.fields) == expected


def test_quantity_labels_override_defaults():
    assert (
        format_message("b1 and dx[2]", get_pack_layout({}), {}, {"b1": "m", "dx[2]": "x − x̄"})
        == "<b>m</b> and <b>x − x̄</b>"
    )


@pytest.mark.parametrize("x", ["1 2 4 7 8", ["1 2 4 7 8", "3 1 4 1 5"]])
def test_quantity_labels_are_accepted_as_input(x):
    options = {"x": x, "y": "2 3 7 8 13", "inference": True}
    solution = handcalc.solve(**options)
    labels = {
        name: label.striptags()
        for name in solution
        if (label := get_quantity_label(get_topic("regression"), name))
    }
    assert len(labels) > 20
    for name, label in labels.items():
        assert solution[label].name == name


def test_note_on_missing_figures_uses_symbols(client):
    page = HtmlPage(client.post("/", data={"source": "summary", "given.sxy": "4", "given.sxx": "2"}).text)
    assert "too few for the intercept" in page["output"]
    assert "mean_" not in page["output"]
