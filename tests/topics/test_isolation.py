"""No module outside handcalc/topics/ holds the name of a regression quantity."""

import ast
from pathlib import Path

import handcalc
from handcalc.api.problems import load_problem

PACKAGE_DIRECTORY = Path(handcalc.__file__).parent


def list_regression_names():
    problem = load_problem(None, {"x": "1 2 3 4 6", "y": "2 3 7 8 9", "predict": 5, "inference": True})
    return set(problem.topic.build_model(problem).sheet.rules)


def test_only_topics_name_regression_quantities():
    # A name of letters alone may also be an ordinary word, an option or a symbol.
    names = {name for name in list_regression_names() if not name.isalpha() or name[:2] in ("sx", "sy", "ss")}
    assert {"b1", "sxy", "mean_x", "sse"} <= names
    occurrences = {
        (str(path.relative_to(PACKAGE_DIRECTORY)), node.value)
        for path in PACKAGE_DIRECTORY.rglob("*.py")
        if "topics" not in path.relative_to(PACKAGE_DIRECTORY).parts[:1]
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value in names
    }
    assert not occurrences
