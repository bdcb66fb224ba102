import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from support import HOURS, SCORES

import handcalc
from handcalc.core.blocks import Plot, Series
from handcalc.render.axes import build_axis, prepare_series
from handcalc.render.encoding_fallback import transliterate_text
from handcalc.render.files import write_outputs

MARKUP = "<script>go()</script> {{ 7*7 }} $x$ **b** | [a](b) \x1b[31m"
JSON_ONLY_NAMES = ("adj_r2", "r_crit", "f_crit", "pred_diff")  # with one predictor, unless requested
EXAMPLES = sorted(Path(__file__).parents[2].glob("worked_examples/*.toml"))


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def solution_with_markup():
    names = dict.fromkeys(("title", "x_name", "y_name", "x_unit", "y_unit"), MARKUP)
    return handcalc.solve(x=HOURS, y=SCORES, predict=2, **names)


def test_html_is_self_contained_and_escapes_names(solution_with_markup):
    markup = solution_with_markup.render("html")
    page = Page(markup)
    assert {"math", "svg", "table"} <= page.tags
    assert not page.tags & {"script", "link", "img", "a"}
    assert not page.attributes & {"src", "href"}
    assert set(re.findall(r'url\("(\w+)', markup)) == {"data"}
    assert "<script>go()</script> {{ 7*7 }} $x$ **b**" in page.text


def test_markdown_escapes_names(solution_with_markup):
    title = solution_with_markup.render("markdown").splitlines()[0]
    assert title == r"# &lt;script&gt;go()&lt;/script&gt; {{ 7\*7 }} \$x\$ \*\*b\*\* \| \[a\](b) \[31m"


def test_text_strips_control_characters(solution_with_markup):
    assert "\x1b" not in str(solution_with_markup)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_every_printed_value_is_in_every_format(path):
    solution = handcalc.solve(path)
    steps = [step for step in solution.steps if step.name not in JSON_ONLY_NAMES]
    shown = {step.shown.lstrip("-") for step in steps if "e" not in step.shown}
    for printed in Page(solution.render("html")).text, solution.render("text", "ascii"):
        assert not [value for value in shown if value not in printed.replace(",", ".")]
    assert solution.render("text", "ascii").isascii()


def test_text_tables_align_on_the_decimal_point():
    lines = str(handcalc.solve(x=HOURS, y=SCORES, find="sxy")).splitlines()
    rows = [line for line in lines if re.match(r" +(\d|Total) +\d", line)]
    assert len(rows) == 9
    assert len({row.rindex(".") for row in rows}) == 1


@pytest.mark.parametrize(
    ("row_count", "options", "expected_row_count"),
    [(100, {}, 100), (101, {}, 20), (101, {"all_rows": True}, 101)],
)
def test_long_table_is_truncated_but_totals_cover_all_rows(row_count, options, expected_row_count):
    text = str(handcalc.solve(x=range(row_count), y=range(row_count), find="sxx", **options))
    assert len(re.findall(r"^ +\d+ +\d", text, re.MULTILINE)) == expected_row_count
    assert re.search(rf"Total +{row_count * (row_count - 1) // 2} ", text)


@pytest.mark.parametrize(
    ("text", "encoding", "expected"),
    [("ŷ ≈ √2 × x²", "ascii", "y-hat ~= sqrt(2) * x^2"), ("Σx² − é", "cp1252", "sum x² - é")],
)
def test_symbols_are_transliterated(text, encoding, expected):
    assert transliterate_text(text, encoding) == expected


@pytest.mark.parametrize(
    ("minimum", "maximum", "expected"),
    [
        (0.5, 6, "0 1 2 3 4 5 6"),
        (-0.18, 0.16, "−0.2 −0.1 0 0.1 0.2"),
        (2015, 2023, "2014 2016 2018 2020 2022 2024"),
    ],
)
def test_axis_ticks_are_round_numbers(minimum, maximum, expected):
    assert build_axis(minimum, maximum, 7).format_labels(False) == expected.split()


def test_downsampling_keeps_isolated_points():
    xs = [(row % 100) / 100 for row in range(5000)] + [50, 100]
    (points,), x_range, _ = prepare_series(Plot((), (), (), (Series("points", xs, xs),)))
    assert len(points.xs) < 10
    assert 50 in points.xs
    assert x_range == (0, 103)  # with padding


def test_write_failure_restores_every_file(tmp_path, monkeypatch):
    first, second = tmp_path / "first.txt", tmp_path / "second.txt"
    first.write_text("old")
    replace = Path.replace

    def fail_on_second_file(self, target):
        if target.name == second.name:
            raise PermissionError(13, "in use")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", fail_on_second_file)
    with pytest.raises(handcalc.InputError, match="close it"):
        write_outputs({first: "new", second: "new"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"first.txt": "old"}


def test_template_error_names_file_and_line(tmp_path):
    (tmp_path / "html").mkdir()
    (tmp_path / "html/header.jinja").write_text("<p>Hill School</p>\n{{ missing }}")
    with pytest.raises(handcalc.InputError, match=r"header\.jinja, line 2"):
        handcalc.solve(line="y = 1 + 3x", templates=tmp_path).render("html")
