from io import BytesIO

import pytest
from web.helpers import HtmlPage, build_table_fields, matches_fitted_line
from werkzeug.test import encode_multipart

from handcalc.web.limits import MAX_FIELDS, MAX_PRINTED_ROWS, MAX_REQUEST_BYTES, MAX_SHEETS
from handcalc.web.views import DOWNLOADS, VIEWS

SMALL_PROBLEM = build_table_fields([1, 2, 3], [2, 4, 7])
PATHS = [view.path for view in VIEWS.values()]
MARKUP = """</textarea>"'><script>alert(1)</script><img src=x onerror=alert(1)>{{ 7 * 191 }}"""


@pytest.fixture
def secret(tmp_path):
    """A file on the server that would solve, and be seen, if it were read."""
    path = tmp_path / "private.csv"
    path.write_text("x,y\n1,90210\n2,90211\n3,90213\n")
    return path.as_posix()


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("/", {"source": "table", "data": "FILE"}),
        ("/", {"source": "table", "data": 'format = 1\ndata = "FILE"'}),
        ("/", {"source": "lists", "x_values": "FILE", "y_values": "FILE"}),
        ("/", {"source": "summary", "given": "FILE"}),
        ("/", {"example": "FILE"}),
        ("/", {"example": "../worked_examples/test_scores"}),
        ("/download/problem", {"source": "table", "data": 'format = 1\ndata = "FILE"'}),
        ("/marking", {"pack": "FILE", "answers": "FILE"}),
        ("/marking", {"pack": '[[problem]]\ndata = "FILE"', "answers": "Sheet,slope\n1,2"}),
    ],
)
def test_a_path_is_rejected_and_not_read(client, secret, path, fields):
    response = client.post(path, data={name: text.replace("FILE", secret) for name, text in fields.items()})
    assert response.status_code == 422
    assert "9021" not in response.text.replace(secret, "")


def test_an_uploaded_problem_file_cannot_name_a_file(client, secret):
    file = BytesIO(f'format = 1\ndata = "{secret}"'.encode()), "problem.toml"
    page = HtmlPage(client.post("/", data=SMALL_PROBLEM | {"file": file}).text)
    assert page["error-file"]
    assert "9021" not in page["form"].replace(secret, "")


def test_a_path_as_work_or_roster_is_only_text(client, tmp_path):
    path = tmp_path / "private.txt"
    path.write_text("b1 = 2.5\n")
    checked = HtmlPage(client.post("/check", data=SMALL_PROBLEM | {"work.b1": str(path)}).text)
    assert "unreadable" in checked["mark-work.b1"]
    assert "b1 = 2.5" not in client.post("/worksheets", data={"roster": str(path)}).text


def test_no_request_chooses_templates(client, tmp_path):
    (tmp_path / "html").mkdir()
    (tmp_path / "html/title.jinja").write_text("REPLACED")
    for path in PATHS:
        response = client.post(path, data=SMALL_PROBLEM | {"templates": str(tmp_path)})
        assert response.status_code == 200
        assert "REPLACED" not in response.text
    pasted = f'format = 1\ntemplates = "{tmp_path.as_posix()}"\nx = "1 2 3"\ny = "2 4 7"'
    assert (
        "templates" in HtmlPage(client.post("/", data={"source": "table", "data": pasted}).text)["error-data"]
    )


@pytest.mark.parametrize("name", ["base.jinja", "fields.toml", "..%2Fhtml%2Fsheet.css", "..%5C__init__.py"])
def test_only_the_assets_are_served(client, name):
    assert client.get(f"/assets/{name}").status_code == 404


def list_field_names(client, path):
    elements = HtmlPage(client.get(path).text).elements
    return {attributes["name"] for tag, attributes in elements if tag != "meta" and "name" in attributes}


@pytest.mark.parametrize("path", PATHS)
def test_text_in_any_field_stays_text(client, path):
    names = list_field_names(client, path)
    if path == "/check":  # the other fields are in a template that Solve shares
        names -= list_field_names(client, "/")
    names = {name for name in names if not name.startswith(("work.", "given."))} | {
        "work.b1",
        "given.r",
        "saved.mean.title",
    }
    for name in sorted(names):
        start = {"source": "summary"} if name.startswith(("given", "line")) else SMALL_PROBLEM
        response = client.post(path, data=start | {name: MARKUP})
        assert response.status_code in (200, 422), name
        assert_no_injected_markup(response.text)


def test_text_that_reaches_the_sheet_stays_text(client):
    heading = '"<img src=x onerror=alert(1)>",y'
    named = build_table_fields([1, 2, 3], [2, 4, 7], heading) | {
        "y": "y",
        "title": MARKUP,
        "story": MARKUP,
        "work.b1": "9",
    }
    pack = client.post("/download/pack", data={"roster": "<img src=x>"}).text
    marking = {"pack": pack, "answers": "Sheet,slope,<img src=x>\n1,<img src=x>,2"}
    requests = {"/": named, "/check": named, "/worksheets": {"roster": "<img src=x>"}, "/marking": marking}
    for path, fields in requests.items():
        text = client.post(path, data=fields).text
        assert "<img src=x" in HtmlPage(text)["output"], path
        assert_no_injected_markup(text)


def assert_no_injected_markup(text):
    page = HtmlPage(text)
    assert [attributes.get("src") for tag, attributes in page.elements if tag in ("script", "img")] == [
        "/assets/page.js"
    ]
    assert not [
        name
        for _, attributes in page.elements
        for name in attributes
        if name.startswith("on") or name == "style"
    ]
    assert ">1337" not in text.replace("&gt;", ">")


def test_a_name_is_no_formula_in_the_gradebook(client):
    pack = client.post("/download/pack", data={"seed": "1"}).text
    book = client.post("/download/gradebook", data={"pack": pack, "answers": "Name,Sheet,slope\n=1+1,1,2"})
    assert book.text.splitlines()[1].startswith("'=1+1,")


@pytest.mark.parametrize("path", [*PATHS, "/assets/page.js", "/missing"])
def test_every_response_has_a_strict_policy(client, path):
    headers = client.get(path).headers
    policy = dict(rule.split(None, 1) for rule in headers["Content-Security-Policy"].split(";"))
    assert policy["default-src"] == policy["frame-ancestors"] == policy["base-uri"] == "'none'"
    assert {sources for name, sources in policy.items() if name != "font-src"} == {"'none'", "'self'"}
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert "Set-Cookie" not in headers


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("127.0.0.1:8000", 200),
        ("[::1]:8000", 200),
        ("school.example", 421),
        ("localhost.example:8000", 421),
        ("127.0.0.1.example", 421),
    ],
)
def test_only_loopback_names_are_answered_on_loopback(client, public_client, host, status):
    assert client.get("/marking", headers={"Host": host}).status_code == status
    assert public_client.get("/marking", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("headers", [{"Sec-Fetch-Site": "cross-site"}, {"Origin": "http://other.example"}])
def test_another_site_may_link_but_not_post(client, headers):
    headers = headers | {"Sec-Fetch-Mode": "navigate"}
    assert client.post("/", data=SMALL_PROBLEM, headers=headers).status_code == 403
    assert client.get("/", headers=headers).status_code == 200


def test_too_much_input_is_refused(client):
    response = client.post("/", data={"source": "table", "data": "1" * 2 * MAX_REQUEST_BYTES})
    assert response.status_code == 413
    assert "larger than 5 MB" in HtmlPage(response.text)["http-error"]


def test_too_many_fields_are_refused(client):
    fields = {f"work.{number}": "1" for number in range(MAX_FIELDS + 1)}
    boundary, body = encode_multipart(fields)
    response = client.post("/check", data=body, content_type=f"multipart/form-data; boundary={boundary}")
    assert response.status_code == 413


@pytest.mark.parametrize(
    "path", ["/worksheets", *(f"/download/{name}" for name in ("sheets", "keys", "pack"))]
)
def test_too_many_sheets_are_refused(client, path):
    roster = "\n".join(f"Student {number}" for number in range(MAX_SHEETS + 1))
    for name, text in {"count": str(MAX_SHEETS + 1), "roster": roster}.items():
        response = client.post(path, data={name: text})
        assert response.status_code == 422
        assert "at most 100 sheets" in HtmlPage(response.text)[f"error-{name}"]


def test_a_long_table_is_solved_but_not_printed_whole(client):
    xs = range(MAX_PRINTED_ROWS + 1)
    ys = [3 * x + x * x % 17 for x in xs]
    assert matches_fitted_line(
        HtmlPage(client.post("/", data=build_table_fields(xs, ys) | {"rounding": "4 decimals"}).text).summary,
        xs,
        ys,
    )
    refused = HtmlPage(
        client.post("/download/solution", data=build_table_fields(xs, ys) | {"all_rows": "on"}).text
    )
    assert "at most 1,000 rows" in refused["error-all_rows"]


def test_too_many_boxes_are_refused(client):
    xs = range(400)
    page = HtmlPage(
        client.post("/check", data=build_table_fields(xs, [x * x % 17 for x in xs]) | {"all_rows": "on"}).text
    )
    assert "more than 2,000 boxes" in page["error-guidance"]


@pytest.mark.parametrize("name", DOWNLOADS)
def test_a_download_of_nothing_says_what_is_missing(client, name):
    response = client.post(f"/download/{name}", data={"source": "table", "count": "0"})
    assert response.status_code == 422
    assert HtmlPage(response.text)["alert"]
