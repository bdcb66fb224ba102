import pytest
from scipy import stats

import handcalc
from handcalc.errors import InputError

Z_TEST = {"topic": "mean", "given": "n=20, mean_x=51.3, sigma=4.7", "null": 50}


def get_displayed_values(**options):
    return {step["name"]: step["shown"] for step in handcalc.solve(**options).to_dict()["steps"]}


def test_two_sided_p_value_is_twice_the_table_area():
    values = get_displayed_values(**Z_TEST, tables=True)
    assert values["z"] == "1.24"
    assert values["p"] == f"{2 * round(stats.norm.sf(1.24), 4):.4f}"


@pytest.mark.parametrize(
    ("confidence", "expected"), [(80, "1.28"), (90, "1.645"), (95, "1.96"), (98, "2.33"), (99, "2.576")]
)
def test_z_critical_value_is_as_books_print_it(confidence, expected):
    values = get_displayed_values(topic="mean", given=Z_TEST["given"], confidence=confidence, tables=True)
    assert values["z_crit"] == expected
    assert values["margin"] == f"{float(expected) * 4.7 / 20**0.5:.4f}"


def test_regression_carries_the_table_t_forward():
    values = get_displayed_values(x="1 2 3 4 5", y="2 4 5 4 7", inference=True, tables=True)
    standard_error = stats.linregress([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]).stderr
    assert values["t_crit"] == "3.182"
    assert values["b1_high"] == f"{1 + 3.182 * standard_error:.4f}"


def test_tables_are_refused_without_a_lookup():
    with pytest.raises(InputError, match="--tables has no effect"):
        handcalc.solve(x="1 2 3 4 5", y="2 4 5 4 7", tables=True)


@pytest.mark.parametrize(("tables", "p_value"), [(False, "0.2150"), (True, "0.2161")])
def test_work_with_or_without_tables_is_correct(tables, p_value):
    (mark,) = handcalc.check(**Z_TEST, tables=tables, work={"p": p_value}).to_dict()["marks"]
    assert mark["verdict"] == "correct"
    assert mark["convention"] == ("no-tables" if tables else "tables")


def test_practice_pack_keeps_the_option():
    sheets = handcalc.practice(topic="normal", story="ferry", count=1, seed=1, tables=True)
    assert "Use printed tables" in " ".join(sheets.render("text").split())
