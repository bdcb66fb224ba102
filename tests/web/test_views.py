import csv
import tomllib
from io import BytesIO
from urllib.parse import parse_qs

import openpyxl
import pytest
from support import HOURS, SCORES, compute_textbook_line
from web.helpers import HtmlPage, build_table_fields, format_rounded, matches_fitted_line

import handcalc
from handcalc.api.examples import get_example_path, list_examples
from handcalc.api.problems import get_topic
from handcalc.render.formats import render_html_fragment

SMALL_PROBLEM = build_table_fields([1, 2, 3], [2, 4, 7])
SCORES_PROBLEM = build_table_fields(HOURS, SCORES)


@pytest.fixture
def post_form(client):
    return lambda path, fields: HtmlPage(client.post(path, data=fields).text)


@pytest.mark.parametrize("name", list_examples(get_topic("regression")))
def test_an_example_is_solved_as_by_the_library_and_has_a_worksheet(client, name):
    (document,) = handcalc.solve(get_example_path(name))._documents
    text = client.get(f"/?example={name}").text
    # The boxes of summary figures have an order of their own.
    assert [line for line in render_html_fragment(document).splitlines() if line not in text] == []
    assert HtmlPage(text).get_attributes("form")["data-query"] == f"example={name}"
    assert (
        HtmlPage(client.get(f"/check?example={name}").text).summary == "Fill in any box to have it checked."
    )


@pytest.mark.parametrize(
    ("fields", "error_field", "expected"),
    [
        ({"source": "table", "data": "x,y\n1,2\n2,4o\n3,7"}, "data", "'4o'"),
        ({"source": "table", "data": "Age,Height\n1,2\n2,4\n3,7"}, "columns", "Which column"),
        ({"source": "lists", "x_values": "1 2 3", "y_values": "1 2"}, "y_values", "3 values"),
        ({"source": "summary", "given.r": "high"}, "figures", "'high'"),
        ({"source": "summary", "given.n": "5"}, "figures", "Too few figures"),
        ({"source": "summary", "line": "y = = 2"}, "line", "="),
        (SMALL_PROBLEM | {"predict": "soon"}, "predict", "'soon' in Predict y at x"),
        (SMALL_PROBLEM | {"degree": "99"}, "degree", "Polynomial degree takes"),
    ],
)
def test_error_is_shown_beside_its_field_and_the_input_is_kept(client, fields, error_field, expected):
    response = client.post("/", data=fields)
    page = HtmlPage(response.text)
    assert response.status_code == 422
    assert expected in page[f"error-{error_field}"]
    for name in fields.keys() - {"source"}:
        assert (page.get_attributes(name).get("value") or page[name]) == fields[name]


def test_the_box_of_an_unreadable_figure_is_marked(post_form):
    page = post_form("/", {"source": "summary", "given.r": "high", "given.n": "5"})
    assert [attributes["id"] for _, attributes in page.elements if "aria-invalid" in attributes] == [
        "given.r"
    ]


def test_query_string_holds_a_small_problem_but_no_answers_or_large_table(client, post_form):
    address = post_form("/check", SCORES_PROBLEM | {"method": "sums", "work.b1": "6"}).get_attributes("form")[
        "data-query"
    ]
    assert parse_qs(address) == {"source": ["table"], "data": [SCORES_PROBLEM["data"]], "method": ["sums"]}
    assert matches_fitted_line(HtmlPage(client.get(f"/?{address}").text).summary, HOURS, SCORES)
    assert "data-query" not in post_form("/", build_table_fields(range(500), range(500))).get_attributes(
        "form"
    )


def test_the_story_of_an_example_is_removed_with_its_data(client):
    assert (
        "Eight students" in client.get("/?example=test_scores&method=sums").text.partition('id="output"')[2]
    )
    changed = HtmlPage(client.get("/?example=test_scores&data=x,y%0A1,2%0A2,4%0A3,7").text)
    assert matches_fitted_line(changed.summary, [1, 2, 3], [2, 4, 7])
    assert "Eight students" not in changed["output"]


@pytest.mark.parametrize("content", [b"", b"\r\n", b"%PDF-1.7\0\1\2" * 20, b"format = 1\nx = ["])
def test_a_file_that_cannot_be_opened_leaves_the_problem_as_it_was(post_form, content):
    page = post_form("/", SCORES_PROBLEM | {"file": (BytesIO(content), "upload")})
    assert page["error-file"]
    assert page["data"] == SCORES_PROBLEM["data"]
    assert matches_fitted_line(page.summary, HOURS, SCORES)


def test_a_workbook_asks_for_its_sheet(post_form):
    book, file = openpyxl.Workbook(), BytesIO()
    for sheet, ys in ((book.active, [1, 1, 2]), (book.create_sheet("Later"), [2, 4, 7])):
        for row in (("x", "y"), *zip([1, 2, 3], ys, strict=True)):
            sheet.append(row)
    book.save(file)
    asked = post_form("/", SCORES_PROBLEM | {"file": (BytesIO(file.getvalue()), "book.xlsx")})
    assert "'Later'" in asked["error-sheet"]
    assert asked["data"] == SCORES_PROBLEM["data"]
    opened = post_form(
        "/", SCORES_PROBLEM | {"file": (BytesIO(file.getvalue()), "book.xlsx"), "sheet": "Later"}
    )
    assert matches_fitted_line(opened.summary, [1, 2, 3], [2, 4, 7])


def test_the_problem_file_opens_as_the_same_problem(client, post_form):
    fields = build_table_fields(HOURS, SCORES, "Hours (h),Score") | {
        "y": "Score",
        "method": "sums",
        "predict": "2; 4.5",
    }
    saved = client.post("/download/problem", data=fields).data
    assert (
        post_form("/", {"source": "lists", "file": (BytesIO(saved), "p.toml")})["output"]
        == post_form("/", fields)["output"]
    )


def test_one_unreadable_box_does_not_stop_the_others(post_form):
    page = post_form("/check", SCORES_PROBLEM | {"work.mean_x": "33.5/8", "work.mean_y": "eighty"})
    assert page["mark-work.mean_x"].endswith("correct")
    assert page["mark-work.mean_y"].endswith("unreadable")
    assert "'eighty'" in page["note-work.mean_y"]


def test_the_equation_shows_the_worse_of_its_two_verdicts(post_form):
    for written, verdict in {
        "55.81 + 6.40x": "correct",
        "55.81 - 6.40x": "wrong",
        "45.81 + 6.40x": "wrong",
    }.items():
        assert post_form("/check", SCORES_PROBLEM | {"work.equation": written})[
            "mark-work.equation"
        ].endswith(verdict)


def test_no_box_is_inside_a_formula(client):
    text = client.get("/check?example=inference").text
    formulas = [part.partition("</math>")[0] for part in text.split("<math")[1:]]
    assert 'id="work.t_b1"' in text
    assert not any("<input" in formula for formula in formulas)


@pytest.mark.parametrize("kind", ["line", "summary", "two-predictors", "inference"])
def test_another_problem_clears_answers_and_keeps_the_same_notation(post_form, kind):
    page = post_form(
        "/check", SCORES_PROBLEM | {"command": "another", "kind": kind, "notation": "mx-c", "work.b1": "6"}
    )
    assert page.summary == "Fill in any box to have it checked."
    assert "notation=mx-c" in page.get_attributes("form")["data-query"]
    assert page["data"] != SCORES_PROBLEM["data"]


def test_the_preview_is_that_sheet_of_the_pack(client):
    pack = handcalc.practice(seed=7, roster=["Ada", "Carl", "Emmy"])
    fields = {"generated_seed": "7", "roster": "Ada\nCarl\nEmmy", "number": "2"}
    for side, document in {"sheet": pack._documents[1], "key": pack.key._documents[2]}.items():
        expected = render_html_fragment(document).replace(f", pack {pack.code}", "")
        assert expected in client.post("/worksheets", data=fields | {"side": side}).text
    assert client.post("/download/pack", data=fields).text == pack.pack_text


def test_the_gradebook_scores_each_student_on_their_own_sheet(client):
    pack = client.post("/download/pack", data={"seed": "7", "roster": "Ada\nZoë"}).text
    first, second = (
        compute_textbook_line(problem["x"].split(), problem["y"].split())
        for problem in tomllib.loads(pack)["problem"]
    )
    answers = f"Name,slope\nZoë,{format_rounded(second[1])}\nAda,{format_rounded(-first[1])}"
    response = client.post("/download/gradebook", data={"pack": pack, "answers": answers})
    rows = csv.DictReader(response.data.decode("utf-8-sig").splitlines())
    assert {row["student"]: row["score"] for row in rows} == {"Ada": "0", "Zoë": "1"}


def test_internal_error_keeps_the_input_and_shows_no_detail(client, monkeypatch):
    monkeypatch.setattr("handcalc.web.solve_view.Solution", lambda problem: 1 / 0)
    response = client.post("/", data=SMALL_PROBLEM)
    assert response.status_code == 500
    assert HtmlPage(response.text)["data"] == SMALL_PROBLEM["data"]
    assert "division" not in response.text
