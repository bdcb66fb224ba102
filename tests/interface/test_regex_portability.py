import re
from pathlib import Path

import handcalc

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")


def test_no_group_has_a_possessive_quantifier():
    """Python 3.11.2, which Debian 12 ships, matches `(?:ab)*+` wrongly. `(?>(?:ab)*)` is equivalent."""
    paths = Path(handcalc.__file__).parent.rglob("*.py")
    assert [path.name for path in paths if POSSESSIVE_GROUP.search(path.read_text("utf-8"))] == []
