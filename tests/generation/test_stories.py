"""Stories and `practice` keys in a topic file that is not built in."""

from fractions import Fraction

import pytest

from handcalc import InputError
from handcalc.generation.generator import generate_problems
from handcalc.generation.hooks import PackRequest
from handcalc.topics.declarative.topic import DeclaredTopic

SHEET = """
format = 1
title = "Speed"
find = ["speed"]

[quantity.distance]
symbol = "d"
practice = { range = [100, 900], step = 10 }

[quantity.time]
symbol = "t"
practice = { range = [1, 12], step = 0.5 }

[quantity.speed]
symbol = "v"
formula = "distance/time"
mistakes.multiplied = "distance*time"
"""
STORY = """
[story.train]
text = "A {vehicle} takes {time} hours."
let.vehicle = { choice = ["train", "coach"] }
let.pace = { range = [60, 120], step = 10 }
given.time = { range = [1.5, 4.5], step = 1.5 }
given.distance = { formula = "pace*time" }
"""


def generate_pack(text, count=1, solve_options=None, **options):
    request = PackRequest(DeclaredTopic("speed", text), options, solve_options or {})
    return [problem.result.model.problem for problem in generate_problems(request, count, seed=1)]


def get_givens(problem):
    return problem.givens["distance"].value, problem.givens["time"].value


@pytest.mark.parametrize(("tidy", "multiplier"), [("whole", 1), ("short", 100)])
def test_practice_keys_give_distinct_tidy_problems_without_a_story(tidy, multiplier):
    givens = list(map(get_givens, generate_pack(SHEET, 30, tidy=tidy)))
    assert len({distance / time for distance, time in givens}) == 30
    for distance, time in givens:
        assert distance in range(100, 901, 10)
        assert 2 * time in range(3, 25)  # with a time of 1, the mistake gives the correct speed
        assert (multiplier * distance / time).denominator == 1


def test_a_result_that_cannot_be_short_still_gives_problems():
    text = SHEET.replace('"distance/time"', '"distance*exp(time)"')
    assert len(generate_pack(text, 2)) == 2
    with pytest.raises(InputError, match="No problem could be made with --tidy whole"):
        generate_pack(text, tidy="whole")


def test_formulas_and_placeholders_use_earlier_values():
    for problem in generate_pack(SHEET + STORY, 7, {"decimal_comma": True}):
        distance, time = get_givens(problem)
        assert distance / time in range(60, 121, 10)
        hours = {Fraction(3, 2): "1,5", 3: "3", Fraction(9, 2): "4,5"}[time]
        assert problem.options["story"] in (f"A train takes {hours} hours.", f"A coach takes {hours} hours.")


def test_a_story_that_runs_out_of_answers_says_how_many_it_has():
    with pytest.raises(InputError, match="Only 7 different problems"):
        generate_pack(SHEET + STORY, 8)


def test_a_note_rejects_a_problem_unless_the_story_allows_it():
    note = '[[note]]\nif = "speed > 80"\nkind = "speeding"\ntext = "That is fast."\n'
    speeds = {distance / time for distance, time in map(get_givens, generate_pack(SHEET + note + STORY, 3))}
    assert speeds == {60, 70, 80}
    assert len(generate_pack(SHEET + note + STORY + 'allow = ["speeding"]', 7)) == 7


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("pace*time", "pace*hours", "story.train.given.distance uses 'hours', which no earlier key"),
        ("pace*time", "pace*vehicle", "uses 'vehicle', which is not a number"),
        ("pace*time", "pace*", "story.train.given.distance is invalid"),
        ("pace*time", "pace/0", "gives no valid problem: story.train.given.distance has no value"),
        ("{time}", "{hours}", "story.train.text uses 'hours'"),
        ("step = 10", "step = 0", "story.train.let.pace.step must be positive, not 0"),
        ("step = 10", "stepp = 10", "story.train.let.pace has no key 'stepp'"),
        ("[60, 120]", "[60]", "story.train.let.pace.range must be two numbers"),
        ("[60, 120]", "[60, inf]", "story.train.let.pace.range must be a number"),
        ("[60, 120]", "[120, 60]", "story.train.let.pace.range holds no multiple"),
        ('["train", "coach"]', "[]", "story.train.let.vehicle.choice must not be empty"),
        ("{ choice", "{ choose", "story.train.let.vehicle needs choice, range"),
        ("[1.5, 4.5], step = 1.5", "[1, 1]", "the mistake 'multiplied' gives the correct speed"),
        ("given.time", "given.tim", "story.train.given.distance uses 'time'"),
        ("text =", "txet = 1\ntext =", "There is no option 'txet'"),
    ],
)
def test_an_invalid_story_is_rejected_with_its_cause(old, new, message):
    with pytest.raises(InputError, match=message):
        generate_pack(SHEET + STORY.replace(old, new))


def test_a_topic_without_stories_or_ranges_says_what_to_add():
    text = "\n".join(line for line in SHEET.splitlines() if not line.startswith("practice"))
    with pytest.raises(InputError, match="--topic speed has no practice problems"):
        generate_pack(text)
