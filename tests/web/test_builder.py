"""The paper builder, driven as a browser without JavaScript drives it."""

import csv
import tomllib
import zipfile
from decimal import Decimal
from fractions import Fraction
from io import BytesIO
from math import comb
from pathlib import Path

import pytest
from pypdf import PdfReader
from support import compute_textbook_line
from web.forms import FormPage, get_page
from web.helpers import format_rounded

import handcalc
from handcalc.api.problems import list_topics
from handcalc.inputs.model import Upload
from handcalc.web.app import create_app
from handcalc.web.views import DOWNLOADS

EXAMPLE_PATH = Path(__file__).parents[2] / "worked_examples" / "papers" / "end_of_term_test.toml"
PRICES, SALES = [2, 3, 4, 5, 6], [41, 36, 33, 25, 20]
TABLE = "\n".join(["x,y", *map("{},{}".format, PRICES, SALES)])
PAPER = """
title = "Quiz 1"
alpha = 0.10
all_rows = true

[[question]]
topic = "mean"
given = { n = 36, mean_x = 496.80, sd_x = 7.8 }
null = 500
fixed = ["n"]

[[question.part]]
find = "test"
tables = true
marks = 5

[[question]]
x = "2 3 4 5 6"
y = "41 36 33 25 20"
find = "slope"
marks = 2
"""
FORMULA_SHEET = """
format = 1
title = "Rectangles"
find = ["area"]
[quantity.width]
symbol = "w"
practice = { range = [2, 9] }
[quantity.height]
symbol = "h"
practice = { range = [2, 9] }
[quantity.area]
symbol = "A"
formula = "width*height"
"""


def submit(page, changes=None, **named_changes):
    return page.submit((changes or {}) | named_changes, "/paper")


def upload(page, text, field="paper_file", path="/paper", name="quiz.toml"):
    return page.submit({field: (BytesIO(text.encode()), name)}, path)


def tick(page, *values):
    return submit(page, ask=[*page.fields.getlist("ask"), *values])


def download(page, name, format="pdf"):
    response = page.client.post(f"/download/{name}?format={format}", data=page.fields)
    assert response.status_code == 200, FormPage(page.client, response.text)["alert"]
    return response


def read_paper_file(page):
    return tomllib.loads(download(page, "paper-file").text, parse_float=Decimal)


def solve_text(text):
    return handcalc.solve(Upload(text.encode(), "paper.toml"))


def list_offered_asks(page):
    return [attributes["value"] for _, attributes in page.elements if attributes.get("name") == "ask"]


@pytest.fixture
def empty_page(client):
    return get_page(client, "/paper")


@pytest.fixture
def data_page(empty_page):
    return submit(empty_page, data=TABLE)


def test_a_ticked_part_is_solved_from_the_pasted_table(data_page):
    page = submit(tick(data_page, "find:line", "explain:b1"), {"part.0.marks": "3", "side": "scheme"})
    assert page.summary == "1 question, 4 marks."
    assert "−5.3" in page["output"] and compute_textbook_line(PRICES, SALES)[1] == Fraction("-5.3")
    assert read_paper_file(page)["question"][0]["part"] == [{"find": "line", "marks": 3}, {"explain": "b1"}]


def test_a_table_with_other_headings_asks_for_its_columns(empty_page):
    page = submit(empty_page, data=TABLE.replace("x,y", "Price,Sales"))
    assert page["error-columns"] == "Which column do you want to predict?"
    assert "Sales on Price" in submit(page, y="Sales")["output"]


def test_an_event_is_a_part_with_its_own_box(empty_page):
    page = submit(submit(empty_page, topic="binomial"), {"given.n": "12", "given.p": "0.25"})
    page = submit(page, command="add-part:event")
    assert "Fill in" in page["error-part.0.event"]
    page = submit(page, {"part.0.event": "X = 2", "side": "solutions"})
    assert format_rounded(comb(12, 2) * Fraction(1, 4) ** 2 * Fraction(3, 4) ** 10) in page["output"]


@pytest.mark.parametrize("topic", [topic.name for topic in list_topics()])
def test_an_invented_question_takes_every_main_offer(empty_page, topic):
    page = submit(submit(empty_page, topic=topic), command="invent")
    assert page["alert"] == "" and page.fields["question.story"]
    other_offers = page.markup.partition('id="other-values"')[2]
    asks = [ask for ask in list_offered_asks(page) if f'value="{ask}"' not in other_offers]
    # Each of these intervals needs a value to predict at.
    page = tick(page, *[ask for ask in asks if not ask.endswith("-interval")][:24])
    assert page["alert"] == "" and page.summary.startswith("1 question")


def test_an_invented_story_states_its_numbers_as_placeholders(empty_page):
    page = submit(submit(empty_page, topic="poisson"), command="invent")
    assert "{mu}" in page.fields["question.story"]
    assert page.fields["given.mu"] in page["output"]


def test_a_part_keeps_its_probability_when_it_asks_for_more(empty_page):
    page = submit(submit(empty_page, topic="normal"), command="invent")
    assert "{mu}" in page.fields["question.story"]
    page = submit(submit(page, command="question:add"), {"given.mu": "62", "given.sigma": "4"})
    page = submit(submit(page, command="add-part:event"), {"part.0.event": "X > 68"})
    for ask in ("find:z", "plot:sketch"):
        assert f'<option value="{ask}"' in page.markup
        page = submit(page, {"part.0.add": ask}, command="add-ask:0")
    expected = [{"event": "X > 68", "find": ["prob", "z"], "plot": "sketch"}]
    assert page["alert"] == "" and read_paper_file(page)["question"][1]["part"] == expected


def test_parts_are_ordered_combined_and_removed(data_page):
    page = submit(tick(data_page, "find:line", "find:r", "plot:scatter"), command="part:2:up")
    page = submit(page, {"part.2.add": "find:r2"}, command="add-ask:2")
    expected = [{"find": "line"}, {"plot": "scatter"}, {"find": ["r", "r2"]}]
    assert read_paper_file(page)["question"][0]["part"] == expected
    page = submit(submit(page, ask=["find:r2", "plot:scatter"]), command="part:0:remove")
    assert read_paper_file(page)["question"][0]["find"] == "r2"


def test_questions_are_ordered_copied_and_removed(data_page):
    page = submit(data_page, {"question.title": "First", "question.fixed": "on"}, command="question:add")
    page = submit(page, {"question.story": "What is a census?"}, command="question:up")
    page = submit(submit(page, command="select:1"), command="question:copy")
    page = submit(submit(page, {"question.title": "Copy"}, command="select:1"), command="question:remove")
    words, copy = read_paper_file(page)["question"]
    assert words == {"story": "What is a census?"}
    assert (copy["title"], copy["fixed"], copy["y"]) == ("Copy", True, "41 36 33 25 20")


def test_the_parts_of_a_topic_return_with_it(data_page):
    page = submit(tick(data_page, "find:r"), {"part.0.text": "Find r."}, topic="normal")
    assert "part.0.text" not in page.fields
    page = submit(page, topic="regression")
    assert (page.fields["part.0.text"], page.fields["data"]) == ("Find r.", TABLE)


@pytest.mark.parametrize(
    ("field", "text", "reason"),
    [
        ("part.1.marks", "lots", "whole number"),
        ("part.1.text", "Use {nonsense}.", "has no value here"),
        ("part.0.alpha", "high", "high"),
        ("question.story", "It is {nonsense}.", "has no value here"),
        ("paper.space", "99", "from 0 to 30"),
        ("count", "101", "at most 100"),
    ],
)
def test_a_refused_entry_stays_with_its_message(data_page, field, text, reason):
    page = submit(tick(data_page, "find:test", "find:r"), {field: text})
    assert page.fields[field] == text and reason in page[f"error-{field}"]
    assert submit(page, {field: ""})["alert"] == ""


def test_invalid_data_survive_a_visit_to_another_question(data_page):
    page = submit(data_page, source="lists", x_values="1 2 3", y_values="4 5", command="question:add")
    assert (
        page["alert"].startswith("Question 1:") and page.get_attributes("go-to-error")["value"] == "select:0"
    )
    assert page.client.post("/download/paper-file", data=page.fields).status_code == 422
    page = submit(page, command="select:0")
    assert (page.fields["y_values"], page.fields["data"]) == ("4 5", TABLE)
    assert page["error-y_values"] or page["error-x_values"]


def test_a_failed_job_returns_every_entry(data_page):
    class FailingWorkers:
        def run_job(self, *arguments):
            raise RuntimeError("simulated failure")

    page = tick(data_page, "find:r")
    client, page.client = page.client, create_app(FailingWorkers()).test_client()
    page = submit(page, {"part.0.text": "Find r."})
    assert "internal error" in page["alert"]
    page.client = client
    assert "Find r." in submit(page)["output"]


@pytest.mark.parametrize("text", [PAPER, EXAMPLE_PATH.read_text()], ids=len)
def test_a_file_is_unchanged_by_viewing_each_question(empty_page, text):
    page, expected = upload(empty_page, text), {"format": 1} | tomllib.loads(text, parse_float=Decimal)
    for index in range(len(expected["question"])):
        page = submit(submit(page, command=f"select:{index}"))
        assert page["alert"] == ""
    assert read_paper_file(page) == expected


def test_editing_each_problem_keeps_its_solution(empty_page):
    page = upload(empty_page, EXAMPLE_PATH.read_text())
    for index in range(len(tomllib.loads(EXAMPLE_PATH.read_text())["question"])):
        page = submit(submit(submit(page, command=f"select:{index}"), rounding="2 decimals"), rounding="")
    assert str(solve_text(download(page, "paper-file").text)) == str(handcalc.solve(EXAMPLE_PATH))


def test_keys_without_a_field_survive_an_edit(empty_page):
    page = upload(empty_page, PAPER)
    assert page.fields["given.mean_x"] == "496.80"
    paper = read_paper_file(submit(page, {"given.n": "40", "part.0.text": "Test it."}))
    question = paper["question"][0]
    assert (paper["all_rows"], question["fixed"], question["given"]["n"]) == (True, ["n"], "40")
    assert Decimal(question["alpha"]) == paper["question"][1]["alpha"] == Decimal("0.1")
    assert question["part"] == [{"find": "test", "tables": True, "marks": 5, "text": "Test it."}]


def test_a_new_question_does_not_inherit_the_shared_data(empty_page):
    text = (
        'x = "Price"\ny = "Sales"\n[data]\nPrice = [2, 3, 4]\nSales = [9, 7, 2]\n[[question]]\nfind = "b1"\n'
    )
    page = submit(upload(empty_page, text), command="question:add")
    solution = solve_text(download(tick(submit(page, data=TABLE), "find:b1"), "paper-file").text)
    assert [solution[label]["b1"].shown for label in "12"] == ["-3.5", "-5.3"]


def test_a_shared_key_reaches_a_part_of_another_topic(empty_page):
    text = """alpha = 0.01
[[question]]
topic = "describe"
x = "4 7 2 9 5"
[[question.part]]
topic = "mean"
null = 3
"""
    page = submit(upload(empty_page, text), command="question:add")
    assert str(solve_text(download(page, "paper-file").text)) == str(solve_text(text))


def test_an_alias_in_a_file_counts_as_ticked(empty_page):
    page = submit(upload(empty_page, PAPER), command="select:1")
    assert page.fields.getlist("ask") == ["find:b1"]
    assert "find" not in read_paper_file(submit(page, ask=[]))["question"][1]


def test_an_unknown_key_is_shown_and_can_be_removed(empty_page):
    page = upload(empty_page, PAPER.replace("null = 500", 'null = 500\ncolour = "red"'))
    assert "key colour" in page["alert"] and page["error-question-keys"]
    assert read_paper_file(page)["question"][0]["colour"] == "red"
    assert submit(page, command="question:remove-key:colour")["alert"] == ""


@pytest.mark.parametrize("text", ["[[question]\n", "a,b\n1,2\n", "question = 3\n", ""])
def test_a_refused_file_leaves_the_paper(data_page, text):
    page = upload(data_page, text)
    assert page["error-paper_file"] and page.fields["data"] == TABLE


@pytest.mark.parametrize("key", ["data", "topic"])
def test_an_uploaded_paper_opens_no_file(empty_page, tmp_path, key):
    path = tmp_path / ("sales.csv" if key == "data" else "sheet.toml")
    path.write_text(TABLE if key == "data" else FORMULA_SHEET)
    page = upload(empty_page, f"[[question]]\n{key} = '{path}'\nmarks = 2\n")
    for response in (page, submit(page, command="question:copy")):
        assert "cannot open" in response["alert"]
        assert "6,20" not in response.markup and "Rectangles" not in response.markup


def test_a_formula_sheet_is_a_topic(empty_page):
    page = upload(empty_page, FORMULA_SHEET, "file")
    page = submit(page, {"given.width": "3", "given.height": "7"})
    assert page.fields.getlist("ask") == ["find:area"]
    reopened_page = submit(upload(empty_page, download(page, "paper-file").text), side="solutions")
    assert "21" in reopened_page["output"] and reopened_page.fields["given.height"] == "7"


def test_a_formula_sheet_replaces_its_path_in_an_opened_paper(empty_page):
    page = upload(empty_page, '[[question]]\ntopic = "mine.toml"\ngiven = { width = 3, height = 7 }\n')
    page = submit(upload(page, FORMULA_SHEET, "file"), side="solutions")
    assert page["alert"] == "" and "21" in page["output"]


@pytest.mark.parametrize("draft", ["{", "[]", '{"table":{},"questions":[{"parts":[3]}],"selected_index":0}'])
def test_a_damaged_draft_gets_a_message(empty_page, draft):
    assert "could not be read" in submit(empty_page, draft=draft)["alert"]


def test_the_teachers_text_is_escaped(data_page):
    page = submit(data_page, {"paper.title": "<b>Hi</b>", "question.story": "</textarea><i>x"})
    assert "<b>Hi" not in page.markup and "</textarea><i>" not in page.markup
    assert "<b>Hi</b>" in page["output"]


@pytest.mark.parametrize("name", [name for name, route in DOWNLOADS.items() if route.view_name == "builder"])
def test_each_download_comes_in_each_format(data_page, name):
    page = submit(tick(data_page, "find:b1"), {"paper.title": "Quiz 7", "count": "2"})
    for format in [format for format in DOWNLOADS[name].formats if format != "pdf"] or ["pdf"]:
        response = download(page, name, format)
        content = response.data
        if zipfile.is_zipfile(BytesIO(content)):
            archive = zipfile.ZipFile(BytesIO(content))
            content = b"".join(map(archive.read, archive.namelist()))
        assert "quiz-7" in response.headers["Content-Disposition"]
        assert format == "json" or b"Quiz 7" in content, format


def test_the_pack_marks_the_versions_that_were_downloaded(client, data_page):
    page = submit(tick(data_page, "find:b1"), {"roster": "Ada\nBo", "part.0.marks": "3"})
    pack_text = download(page, "versions-pack").text
    versions = [{"x": "2 3 4 5 6"} | version["1"] for version in tomllib.loads(pack_text)["version"]]
    columns = [[list(map(Fraction, version[name].split())) for name in "xy"] for version in versions]
    printed_numbers = download(page, "versions", "text").text.split()
    assert all(value in printed_numbers for version in versions for value in version["y"].split())
    answers = f"Name,1\nAda,{format_rounded(compute_textbook_line(*columns[0])[1])}\nBo,999\n"
    marking_page = upload(get_page(client, "/marking"), pack_text, "pack_file", "/marking")
    marking_page = marking_page.submit({"answers": answers}, "/marking")
    rows = csv.DictReader(download(marking_page, "gradebook").text.splitlines())
    assert [(row["Name"], row["Total"]) for row in rows] == [("Ada", "3"), ("Bo", "0")]
    assert "Ada" in marking_page["gradebook"] and "Bo" in download(marking_page, "feedback", "text").text
    assert download(upload(data_page, pack_text), "versions-pack").text == pack_text


def test_versions_need_a_count_or_names(data_page):
    response = data_page.client.post("/download/versions", data=data_page.fields)
    assert "number of versions" in FormPage(data_page.client, response.text)["error-count"]


@pytest.mark.parametrize(
    ("path", "field"), [("/", "file"), ("/check", "file"), ("/worksheets", "topic_file")]
)
def test_another_view_offers_to_send_a_paper_on(client, path, field):
    page = upload(get_page(client, path), PAPER, field, path)
    assert "is a paper" in page["alert"]
    button = page.get_attributes("send-to-builder")
    assert "Quiz 1" in page.submit({button["name"]: button["value"]}, button["formaction"])["output"]


def test_solve_gives_a_sheet_with_its_key(client):
    page = get_page(client, "/?source=table").submit({"data": TABLE})
    pages = PdfReader(BytesIO(download(page, "sheet-with-key").data)).pages
    sheet_text, key_text = pages[0].extract_text(), "".join(page.extract_text() for page in pages[1:])
    assert "41" in sheet_text and "5.3" not in sheet_text and "5.3" in key_text


def test_solve_sends_its_problem_to_the_builder(client):
    page = get_page(client, "/?source=table").submit({"data": TABLE, "predict": "3.5; 4.5"})
    parts = read_paper_file(submit(page, incoming_problem=""))["question"][0]["part"]
    assert parts == [{"find": "line"}, {"predict": "3.5"}, {"predict": "4.5"}]
