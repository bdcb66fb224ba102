"""Tables of counts that are pasted into the page."""

import pytest
from scipy import stats
from web.forms import get_page

LABELS = "Sex,Drink\n" + "M,Tea\n" * 18 + "M,Coffee\n" * 7 + "F,Tea\n" * 11 + "F,Coffee\n" * 14


def paste_table(client, topic_name, text, **fields):
    page = get_page(client, "/").submit({"topic": topic_name})
    return page.submit({"source": "table", "data": text, **fields})


@pytest.mark.parametrize(
    "text", [",Tea,Coffee,Total\nM,18,7,25\nF,11,14,25\nTotal,29,21,50", LABELS], ids=range(2)
)
def test_two_way_table_keeps_its_result_when_submitted_again(client, text):
    chi2 = stats.chi2_contingency([[18, 7], [11, 14]], correction=False).statistic
    page = paste_table(client, "independence", text)
    for output in page["output"], page.submit({})["output"]:
        assert f"{chi2:.4f}" in output and "Coffee" in output


def test_expected_column_of_a_pasted_table_is_used(client):
    page = paste_table(
        client, "goodness-of-fit", "Colour,Observed,Expected\nRed,26,20\nPink,39,40\nWhite,15,20"
    )
    assert f"{stats.chisquare([26, 39, 15], [20, 40, 20]).statistic:.3f}" in page["output"]
