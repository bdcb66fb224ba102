"""A solution without algebra or matrices does not import the slowest modules."""

import subprocess
import sys

SCRIPT = """
import sys
from handcalc import solve
from handcalc.api.problems import get_topic
from handcalc.topics.registry import TOPIC_NAMES

solve(x=[1, 2, 3, 4], y=[2, 4, 5, 8], inference=True).render("text")
for name in TOPIC_NAMES[1:]:
    solve(topic=name, **get_topic(name).example).render("html")
print(sorted({"sympy", "weasyprint", "flask", "handcalc.checking.grader"} & sys.modules.keys()))
"""


def test_topic_examples_import_no_slow_module():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).strip() == "[]"
