"""Large files are not parsed, or scanned, more often than needed."""

from unittest.mock import patch

import handcalc
from handcalc.inputs import loader
from handcalc.inputs.tables import sample_layouts


def test_one_column_is_parsed_once_for_each_candidate_topic():
    with patch.object(loader, "load_table", wraps=loader.load_table) as load_table:
        solution = handcalc.solve(handcalc.Upload(b"mass\n4\n8\n6\n2\n", "masses.csv"))
    assert float(solution["mean"]) == 5
    assert load_table.call_count == 2


def test_decimal_comma_detection_scans_only_the_top_rows():
    text = "x,y\n" + "1.5,2.5\n" * 5000
    with patch.object(sample_layouts, "is_number", wraps=sample_layouts.is_number) as is_number:
        assert sample_layouts.parse_decimal_comma_column(text, (), None) is None
    assert is_number.call_count < 200
