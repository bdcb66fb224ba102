"""Every topic on every view, from its declarations alone."""

import csv
import tomllib

import pytest
from web.forms import build_workbook, get_page
from web.helpers import HtmlPage, extract_pdf_text

import handcalc
from handcalc.api.problems import get_topic, list_topics, load_problem
from handcalc.inputs.loader import list_accepted_options
from handcalc.options.common import ProblemOptions
from handcalc.options.declaration import get_declared_options
from handcalc.render.formats import render_html_fragment
from handcalc.topics import registry
from handcalc.topics.declarative.topic import DeclaredTopic
from handcalc.web.form_builder import build_form

for_every_topic = pytest.mark.parametrize("topic", list_topics(), ids=lambda topic: topic.name)
WIDE_TABLE = "A,B,C\n1,4,7\n2,5,8\n3,6,9\n"  # SSB = 54 and SSW = 6, so F = (54/2)/(6/6) = 27
LONG_TABLE = "Diet,Gain\nA,1\nB,4\nC,7\nA,2\nB,5\nC,8\nA,3\nB,6\nC,9\n"

TOPIC_FILE = """
format = 1
title = "Simple interest"
find = ["interest"]
options = ["inference"]
example = { given = { principal = 800, rate = 4, years = 3 } }
quantity.principal = { symbol = "P", description = "the sum invested" }
quantity.rate = { symbol = "R" }
quantity.years = { symbol = "T" }
quantity.interest = { symbol = "I", formula = "principal*rate*years/100" }
"""


def open_topic(client, topic_name, path="/"):
    return get_page(client, path).submit({"topic": topic_name}, path)


def get_sheet_text(document):
    return HtmlPage(f'<div id="output">{render_html_fragment(document)}</div>')["output"]


def solve_problem_file(text, **options):
    return handcalc.solve(handcalc.Upload(text.encode(), "problem.toml"), **options)


def download_problem_file(client, page):
    return client.post("/download/problem", data=page.fields).text


def list_box_answers(page, solution):
    """Return the correct text for each box of a scalar quantity."""
    return {f"work.{name}": solution[name].shown for name in solution if f"work.{name}" in page.fields}


@for_every_topic
def test_form_has_a_field_for_each_option_of_the_topic_and_no_other(client, topic):
    page = open_topic(client, topic.name).submit({"source": "table", "data": "x,y\n1,2\n2,4\n4,7"})
    names = {attributes.get("name") for _, attributes in page.elements}
    # One menu sets the rounding, and a workbook brings its own menu of sheets.
    expected = list_accepted_options(topic) - {"decimals", "figures", "sheet"}
    assert names & get_declared_options(ProblemOptions).keys() == expected
    assert topic.title in page["topic"]


@for_every_topic
def test_link_problem_file_and_pdf_keep_the_topic(client, topic):
    page = open_topic(client, topic.name).submit({"rounding": "3 decimals"})
    assert page["alert"] == ""
    problem_text = download_problem_file(client, page)
    solution = solve_problem_file(problem_text)
    assert get_topic(tomllib.loads(problem_text).get("topic")) is topic
    assert page["output"] == get_sheet_text(solution._documents[0])

    linked_page = get_page(client, "/?" + page.get_attributes("form")["data-query"])
    other_topic = next(other for other in list_topics() if other is not topic)
    reopened_page = open_topic(client, other_topic.name).open_file("problem.toml", problem_text)
    for copy in linked_page, reopened_page:
        assert (copy.fields["topic"], copy["output"]) == (topic.name, page["output"])
    pdf_text = extract_pdf_text(client.post("/download/solution", data=page.fields).data)
    assert solution._documents[0].title in pdf_text


@for_every_topic
def test_check_grades_the_example_and_generates_another_problem(client, topic):
    page = open_topic(client, topic.name, "/check")
    answers = list_box_answers(page, solve_problem_file(download_problem_file(client, page)))
    assert len(answers) > 2
    graded_page = page.submit(answers, "/check")
    assert [box for box in answers if not graded_page[f"mark-{box}"].endswith("correct")] == []
    last_box = list(answers)[-1]
    assert graded_page.submit({last_box: "-9876"}, "/check")[f"mark-{last_box}"].endswith("wrong")

    for kind in "", *{"summary"}.intersection(topic.generation_hooks.exercise_kinds):
        new_page = graded_page.submit({"command": "another", "kind": kind}, "/check")
        assert (new_page.fields["topic"], new_page.summary) == (
            topic.name,
            "Fill in any box to have it checked.",
        )
        assert new_page["output"] != page["output"]


@for_every_topic
def test_pack_is_generated_and_graded(client, topic):
    page = get_page(client, "/worksheets").submit({"roster": "Ada\nZoë", "seed": "7"}, "/worksheets")
    page = page.submit({"topic": topic.name}, "/worksheets")
    assert (page["alert"], page.summary) == ("", "Sheet 1 of 2.")
    pack_text = client.post("/download/pack", data=page.fields).text
    solution = solve_problem_file(pack_text, pick=1)
    assert get_topic(tomllib.loads(pack_text)["problem"][0].get("topic")) is topic
    assert solution._documents[0].title in page["output"]

    name = list(solution)[-1]
    fields = {"pack": pack_text, "answers": f"Name,{name}\nAda,{solution[name].shown}\nZoë,-9876"}
    assert HtmlPage(client.post("/marking", data=fields).text).summary == "Marked 2 students."
    gradebook = client.post("/download/gradebook", data=fields).data.decode("utf-8-sig")
    assert [row["score"] for row in csv.DictReader(gradebook.splitlines())] == ["1", "0"]


def test_new_topic_without_inputs_gets_a_form_from_its_file(client, monkeypatch):
    topic, get_built_in_topic = DeclaredTopic("interest", TOPIC_FILE), registry.get_topic
    monkeypatch.setattr(registry, "TOPIC_NAMES", (*registry.TOPIC_NAMES, topic.name))
    monkeypatch.setattr(
        registry, "get_topic", lambda name: topic if name == topic.name else get_built_in_topic(name)
    )
    page = open_topic(client, topic.name)
    assert (page.fields["source"], page.summary) == ("summary", "I = 96")
    assert "data" not in page.fields
    assert "Sum invested" in page["controls"]
    assert page["hint-inference"] == get_declared_options(ProblemOptions)["inference"].help
    assert page.submit({"given.rate": "", "given.interest": "108", "find": "rate"}).summary == "R = 4.5"
    assert "only summary figures" in page.open_file("wide.csv", WIDE_TABLE)["error-file"]


def test_fields_of_each_topic_survive_visits_to_the_others(client):
    page, saved_fields = get_page(client, "/check"), {}
    for topic in list_topics():
        page = page.submit({"topic": topic.name}, "/check")
        page = page.submit({"title": topic.name, "work.n": "5"}, "/check")
        saved_fields[topic.name] = {
            name: values for name, values in page.fields.lists() if "saved" not in name
        }
    for name, expected in saved_fields.items():
        page = page.submit({"topic": name}, "/check")
        assert {field: page.fields.getlist(field) for field in expected} == expected


def test_file_of_another_topic_saves_the_typed_problem(client):
    page = get_page(client).submit({"data": "x,y\n1,2\n2,4\n4,7"})
    opened_page = page.open_file("p.toml", 'topic = "mean"\nx = "1 2 6"\nconfidence = 90')
    assert opened_page.fields["x_values"] == "1 2 6"
    assert opened_page.submit({"topic": "regression"})["output"] == page["output"]


@pytest.mark.parametrize(
    "fields",
    [
        {"source": "table", "data": WIDE_TABLE},
        {"source": "table", "data": LONG_TABLE, "by": "Diet"},
        {"source": "lists", "x_values": "1 2 3\n\n4, 5, 6\n7 8 9\n", "group_name": "A; B; C"},
        {"source": "summary", "given": "mean3 = 8", "given.mean1": "2", "given.mean2": "5"}
        | {f"given.{name}{number}": value for name, value in (("n", "3"), ("sd", "1")) for number in "123"},
    ],
)
def test_groups_from_each_source(client, fields):
    page = open_topic(client, "anova").submit(fields)
    assert page["alert"] == ""
    assert solve_problem_file(download_problem_file(client, page))["f"].exact == 27


def test_workbook_of_unequal_groups(client):
    workbook = build_workbook(Data=[["A", "B"], [1, 4], [3, 6], [None, 8]])  # F = 19.2/(10/3)
    assert open_topic(client, "anova").open_file("groups.xlsx", workbook).summary == "F = 5.76"


def test_one_column_of_values_prompts_for_the_group_column(client):
    page = open_topic(client, "anova").open_file("gain.csv", LONG_TABLE)
    assert page["error-columns"] == "Which column says which group each row is in?"


def test_added_column_is_another_group_and_an_unticked_one_is_not(client):
    page = open_topic(client, "anova").open_file("wide.csv", WIDE_TABLE).submit({"x": ["A", "B"]})
    assert page.fields.getlist("x") == ["A", "B"]
    page = page.submit({"data": "A,B,C,D\n1,4,7,2\n2,5,8,4\n3,6,9,9\n"})
    assert page.fields.getlist("x") == ["A", "B", "D"]


def test_given_that_the_data_do_not_determine_applies_with_data(client):
    page = open_topic(client, "mean").open_file("two.csv", "Age,Mass\n1,10\n2,14\n3,12\n4,16\n")
    assert page["error-columns"] == "Which column holds the values?"
    page = page.submit({"x": "Mass", "given.sigma": "4", "null": "10"})
    problem_text = download_problem_file(client, page)
    assert float(solve_problem_file(problem_text)["z"]) == 1.5  # (13 − 10)/(4/√4)
    assert get_page(client).open_file("p.toml", problem_text).fields["given.sigma"] == "4"


@pytest.mark.parametrize(
    ("topic_name", "fields", "error_field"),
    [
        ("mean", {"x_values": "1 2 3o"}, "x_values"),
        ("mean", {"null": "high"}, "null"),
        ("mean", {"source": "summary", "given.n": "5"}, "figures"),
        ("anova", {"x_values": "1 2 3", "group_name": ""}, "x_values"),
    ],
)
def test_error_is_shown_at_its_field_without_flags_or_identifiers(client, topic_name, fields, error_field):
    message = open_topic(client, topic_name).submit(fields)[f"error-{error_field}"]
    assert message
    assert "--" not in message
    assert "_" not in message


@pytest.mark.parametrize("path", ["/", "/check", "/worksheets"])
def test_unknown_topic_is_reported_at_the_menu(client, path):
    assert "no topic 'interest.toml'" in get_page(client, f"{path}?topic=interest.toml")["error-topic"]


def test_unknown_probability_survives_the_problem_file(client):
    fields = {"source": "lists", "x_values": "1 2 3", "probability_values": "k 3k 0.2", "unknown": "k"}
    page = open_topic(client, "random-variable").submit(fields)
    problem_text = download_problem_file(client, page)
    assert solve_problem_file(problem_text)["unknown"].shown == "0.2"
    form = build_form(load_problem(handcalc.Upload(problem_text.encode(), "problem.toml"), {}))
    assert {name: form[name] for name in fields} == fields
