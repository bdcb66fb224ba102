"""Opening a file or pasting a table: what is kept, what is reset, and what is reported."""

import pytest
from web.forms import build_workbook, get_page
from web.helpers import matches_fitted_line

import handcalc

XS, YS = [1, 2, 4], [2, 4, 7]
ROWS = [["x", "y"], *zip(XS, YS, strict=True)]
CSV = "x,y\n1,2\n2,4\n4,7\n"
PROBLEM_FILE = """title = "Cooling tea"
story = "A cup cools."
model = "exponential"
predict = 9
x = "1 2 3 5"
y = "80 61 45 26"
left_out = [["row 5", "y is empty"]]
"""


@pytest.fixture
def problem_page(client):
    return get_page(client).open_file("tea.toml", PROBLEM_FILE)


def test_problem_file_keeps_its_left_out_rows(client, problem_page):
    link = "/?" + problem_page.get_attributes("form")["data-query"]
    for page in problem_page, problem_page.submit({"predict": "4"}), get_page(client, link):
        assert "Left out (y is empty): row 5" in page["output"]
    assert '"row 5"' in client.post("/download/problem", data=problem_page.fields).text


@pytest.mark.parametrize("method", ["file", "paste", "lists"])
def test_options_of_a_problem_file_are_reset_with_its_data(problem_page, method):
    page = problem_page.submit({"paper": "letter", "predict": "3"})
    if method == "file":
        page = page.open_file("next.csv", CSV)
    elif method == "paste":
        page = page.submit({"data": ""}).submit({"data": CSV})
    else:
        page = page.submit({"source": "lists", "x_values": "1 2 4", "y_values": "2 4 7"})
    assert [text for text in ("Cooling", "cup", "Left out") if text in page["output"]] == []
    assert matches_fitted_line(page.summary, XS, YS)
    assert [page.fields[name] for name in ("model", "paper", "predict")] == ["", "letter", "3"]


def test_options_of_a_link_are_reset_with_its_data(client, problem_page):
    page = get_page(client, "/?" + problem_page.get_attributes("form")["data-query"])
    assert "Cooling tea" in page.submit()["output"]
    assert "Cooling tea" not in page.open_file("next.csv", CSV)["output"]


def test_options_of_a_problem_file_survive_edits(problem_page):
    page = problem_page.submit({"source": "lists"}).submit({"source": "table"})
    for old, new in ("80", "81"), ("61", "62"), ("45", "46"), ("26", "27"):
        page = page.submit({"data": page.fields["data"].replace(old, new)})
    assert "Cooling tea" in page["output"]
    assert page.fields["model"] == "exponential"


def test_columns_of_the_start_example_are_not_chosen_in_a_pasted_table(client):
    page = get_page(client)
    heading = ",".join(["Age", page.fields["x"], page.fields["y"]])
    page = page.submit({"data": f"{heading}\n9,1,2\n12,2,4\n11,4,7"})
    assert "Which column" in page["error-columns"]
    assert page.fields["predict"] == ""


def test_unit_is_kept_when_its_letters_occur_in_the_heading(client):
    workbook = build_workbook(Data=[["Time", "Mass"], ["m", "s"], *ROWS[1:]])
    page = get_page(client).open_file("units.xlsx", workbook).submit({"y": "Mass"})
    assert "Time (m)" in page["output"]
    assert "Mass (s)" in page["output"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("truncated.xlsx", build_workbook(Data=ROWS)[:900]),
        ("header.xls", b"\xd0\xcf\x11\xe0" + bytes(100)),
        ("text.xlsx", "<html>Error 404: not found</html>"),
        ("prose.csv", "Dear class,\nthe data follow.\n"),
        ("invalid.toml", 'model = "spline"\nx = "1 2"\ny = "3 5"'),
    ],
)
def test_damaged_file_is_not_reported_as_opened(problem_page, name, content):
    page = problem_page.open_file(name, content)
    assert page["error-file"]
    assert page["file-status"] == ""
    assert page["output"] == problem_page["output"]


def test_sheet_chosen_for_another_workbook_is_ignored(client):
    page = get_page(client).open_file("one.xlsx", build_workbook(Data=ROWS), sheet="Later")
    assert matches_fitted_line(page.summary, XS, YS)


def test_pack_lists_its_problems(client):
    pack_text = handcalc.practice(seed=7, roster=["Ada", "Carl"]).pack_text
    page = get_page(client).open_file("pack.toml", pack_text)
    assert page["pick"].split() == ["Choose…", "1.", "Ada", "2.", "Carl"]
    solution = handcalc.solve(handcalc.Upload(pack_text.encode(), "pack.toml"), pick=2)
    assert solution["b1"].shown.lstrip("-−") in page.open_file("pack.toml", pack_text, pick="2").summary


def test_choosing_y_selects_one_of_several_stacked_tables(client):
    page = get_page(client).open_file("two.csv", "Age,Height\n1,2\n2,4\n4,7\n\nDose,Effect\n1,9\n2,4\n4,1\n")
    assert "Effect" in page["y"]
    page = page.submit({"y": "Effect"})
    assert matches_fitted_line(page.submit().summary, XS, [9, 4, 1])
    assert matches_fitted_line(page.submit({"y": "Height"}).summary, XS, YS)


def test_date_column_is_offered_as_x(client):
    text = "Day,Rain,Flow\n2024-01-02,1,2\n2024-01-03,5,4\n2024-01-05,3,7\n"
    page = get_page(client).open_file("river.csv", text).submit({"y": "Flow"})
    assert [attributes["value"] for _, attributes in page.elements if attributes.get("name") == "x"] == [
        "Day",
        "Rain",
    ]
