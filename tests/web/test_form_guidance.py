"""The order of the fields, and what the page tells a beginner about the next step."""

import csv
from io import StringIO

import pytest
from web.forms import get_page
from web.test_builder import download, solve_text, submit, tick, upload

import handcalc
from handcalc.api.problems import list_topics
from handcalc.inputs.model import Upload


def list_field_ids(page):
    return [attributes["id"] for _, attributes in page.elements if "id" in attributes]


@pytest.mark.parametrize(
    ("path", "expected_ids"),
    [
        ("/", ["y", "x-label", "freq"]),
        ("/?topic=mean", ["null", "confidence", "given.sigma", "more", "tables"]),
        ("/?topic=two-means", ["null", "pooled", "given.sigma1", "more"]),
        ("/?topic=proportion", ["null", "more", "plus_four"]),
        ("/?topic=describe", ["percentile", "more", "unknown", "quartiles"]),
        ("/paper", ["question.story", "offers", "question.title", "add-next-question"]),
    ],
)
def test_common_fields_precede_rare_fields(client, path, expected_ids):
    assert [name for name in list_field_ids(get_page(client, path)) if name in expected_ids] == expected_ids


def test_quartiles_are_given_only_as_summary_figures(client):
    page = get_page(client, "/?topic=describe")
    assert page.submit({"given.q1": "2"})["alert"] == ""
    page = page.submit({"source": "summary", "given.q1": "2", "given.q3": "9", "find": "iqr"})
    assert "IQR = 7" in page.summary


def test_an_unknown_value_is_found_from_a_figure_beside_the_data(client):
    fields = {"x_values": "3 5 m 10 12", "unknown": "m", "unknown_given": "mean = 9"}
    page = get_page(client, "/?topic=describe").submit(fields)
    problem_text = download(page, "problem").text
    assert solve_text(problem_text)["unknown"].shown == str(5 * 9 - (3 + 5 + 10 + 12))
    reopened_page = get_page(client).open_file("problem.toml", problem_text)
    assert reopened_page.fields["x_values"] == fields["x_values"]
    assert reopened_page.fields["unknown_given"].endswith("= 9")
    assert reopened_page["output"] == page["output"]


def test_reset_options_are_named(client):
    page = get_page(client, "/?topic=mean")
    assert page["reset-notice"] == ""
    assert "Null value" in page.submit({"x_values": "7.1 6.4 8.0"})["reset-notice"]


@pytest.mark.parametrize("topic", [topic.name for topic in list_topics()])
def test_every_suggested_heading_is_marked(client, topic):
    pack_fields = get_page(client, f"/worksheets?topic={topic}").submit({"seed": "1"}, "/worksheets")
    pack_text = download(pack_fields, "pack").text
    page = upload(get_page(client, "/marking"), pack_text, "pack_file", "/marking")
    headings = page["answers-hint"].partition("Sheet 1 asks for ")[2].removesuffix(".").split(", ")
    answers = StringIO()
    csv.writer(answers).writerows([["Sheet", *headings], ["1", *("0.5" for _ in headings)]])
    report = handcalc.check_class(
        Upload(pack_text.encode(), "pack.toml"), work=Upload(answers.getvalue().encode(), "answers.csv")
    )
    assert list(report.questions) == headings


@pytest.fixture
def single_part_page(client):
    page = submit(submit(get_page(client, "/paper"), topic="binomial"), {"given.n": "4", "given.p": "0.5"})
    return submit(submit(page, command="add-part:event"), {"part.0.event": "X = 2"})


def test_the_form_and_the_preview_give_a_part_the_same_letter(single_part_page):
    assert "(a)" in single_part_page["output"]
    assert "(a)" in single_part_page["part-0-heading"]


@pytest.mark.parametrize("heading", ["1", "1a"])
def test_the_builder_sends_its_paper_to_marking(client, single_part_page, heading):
    paper_text = single_part_page.get_attributes("to-marking")["value"]
    page = get_page(client, "/marking").submit({"incoming_file": paper_text}, "/marking")
    page = page.submit({"answers": f"Name,{heading}\nAna,6/16\nBo,0.9"}, "/marking")
    rows = list(csv.DictReader(StringIO(download(page, "gradebook").text.lstrip("\ufeff"))))
    assert [row["1a"] for row in rows] == ["2", "0"]


def test_a_paper_with_versions_is_not_sent_to_marking(single_part_page):
    assert "value" not in submit(single_part_page, roster="Ana\nBo").get_attributes("to-marking")


@pytest.mark.parametrize(
    ("topic", "fields"),
    [
        ("mean", {"given.n": "25", "given.mean_x": "7", "given.sd_x": "2"}),
        ("proportion", {"given.n": "80", "given.successes": "28"}),
    ],
)
def test_an_interval_can_be_interpreted(client, topic, fields):
    page = submit(submit(get_page(client, "/paper"), topic=topic), fields, source="summary")
    assert "Interpret the confidence interval" in page["offers"]
    assert "confident" in submit(tick(page, "explain:interval"), side="solutions")["output"]


def test_reset_column_choices_are_not_named(client):
    assert get_page(client).submit({"data": "x,y\n1,52\n2,61\n3,64"})["reset-notice"] == ""
