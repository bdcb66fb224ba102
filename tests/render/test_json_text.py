import json

from hypothesis import given
from hypothesis import strategies as st

from handcalc.render.json_text import format_json

JSON_VALUES = st.recursive(
    st.none() | st.integers() | st.text() | st.lists(st.text()),
    lambda values: st.lists(values) | st.dictionaries(st.text() | st.integers(), values),
    max_leaves=10,
)


@given(JSON_VALUES)
def test_text_equals_that_of_the_standard_library(value):
    assert format_json(value) == json.dumps(value, indent=1)
