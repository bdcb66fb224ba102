"""Work as it is posted under "where did I go wrong?". The numbers were worked with a pocket calculator."""

import csv

import pytest

import handcalc

# Sxx = 1240.83, Sxy = 478, and the slope is 2868/7445 = 0.3852.
AGES = {"x": [43, 21, 25, 42, 57, 59], "y": [99, 65, 79, 75, 87, 81]}
SMALL = {"x": [1, 2, 3, 4, 5], "y": [2, 4, 5, 4, 5]}
CURVE = {"x": [1, 2, 3, 4, 5, 6], "y": [3.1, 4.4, 6.9, 10.2, 14.6, 22.8]}
SUMS = {"given": "n=10, sum_x=640, sum_y=520, sum_xx=42100, sum_yy=28700, sum_xy=34200"}
SPREADS = {"given": "mean_x=68, sd_x=2.7, mean_y=155, sd_y=21.3, r=0.47"}


@pytest.mark.parametrize(
    ("problem", "work", "expected"),
    [
        (AGES, "Sxx=7445\nSxy=478\nslope=0.0642", {"sxx": "wrong n-times-centred", "b1": "carried"}),
        (AGES, "Sxx=7445\nSxy=2868\nslope=0.3852", {"sxx": "correct", "b1": "correct"}),
        (AGES, "slope = 2868/7545 = 0.380", {"first": True}),
        (AGES, "slope = 2886/7445 = 0.3876", {"first": True}),
        (AGES, "r = 2868/5431 = 0.528", {"first": True}),
        (AGES, "Sxx=1240.83\nSxy=478\nslope=0.3848", {"b1": "rounding"}),  # 0.53 × 11.4/15.7
        (AGES, "Sxx=1240.83\nSxy=478\nslope=0.3582", {"b1": "wrong digits-swapped"}),
        (AGES, "df=5\nt_crit=2.571\nb1_low=-0.4075\nb1_high=1.1780", {"b1_low": "carried"}),
        (
            AGES | {"predict": 50},
            "PI = (69.96, 98.85)",
            {"pi_low": "wrong one-plus-left-out", "pi_high": "carried"},
        ),
        (AGES, "0.2 < p < 0.3", {"p_b1": "correct", "p_b1 (2)": "correct"}),
        (AGES, "-0.471 < β1 < 1.241", {"b1_low": "correct", "b1_high": "correct"}),
        (
            AGES,
            "F(1,4) = 1.56\nt(0.025,4) = 2.776\nt(4) = 1.25",
            dict.fromkeys(["f", "t_crit", "t_b1"], "correct"),
        ),
        (AGES | {"predict": 50}, "predicted y = 84.4", {"pred": "correct"}),
        (
            {"x": [20, 19, 38, 32, 55, 33], "y": [54, 42, 77, 46, 74, 51]},
            "r=0.756\nr2=0.76",
            {"r2": "wrong r-for-r2"},
        ),
        (SMALL, "residual=0.8 -0.6 -1 0.6 0.2", {"residual[3]": "wrong residual-reversed"}),
        (SUMS, "sxx=114\nsxy=92", {"sxx": "wrong", "sxy": "wrong"}),
        (SPREADS, "b1=7.8889", {"b1": "wrong r-left-out"}),
        ({"line": "y = 22 - 1.1x", "predict": 7}, "pred=29.7", {"pred": "wrong slope-sign-lost"}),
        (CURVE | {"model": "power"}, "y = 2.509x^1.087", {"curve_a": "correct", "curve_b": "correct"}),
        (CURVE | {"model": "exponential", "predict": 8}, "pred = e^3.908 = 49.8", {"pred": "correct"}),
        (
            CURVE | {"model": "exponential", "predict": 8},
            "pred=3.908",
            {"pred": "wrong not-transformed-back"},
        ),
    ],
)
def test_verdicts(problem, work, expected):
    report = handcalc.check(**problem, work=work)
    if "first" in expected:
        assert report.first_wrong
        return
    for name, expected_text in expected.items():
        verdict, *error_ids = expected_text.split()
        assert report.marks[name].verdict == verdict
        assert set(error_ids) <= set(report.marks[name].mistakes)


def test_a_class_gets_credit_for_a_percentage_and_none_for_a_guess():
    problem = 'x = "1 2 3 4 5"\ny = "2 4 5 4 5"\n'  # the slope and r² are both 0.6
    pack = "".join(f'[[problem]]\nstudent = "{name}"\n{problem}' for name in ("José Ruiz", "Bo Chan"))
    answers = "Name,Slope,r² (%)\nJosé,0.6,60\nBo Chan,1,90\n"
    gradebook = handcalc.check_class(
        handcalc.Upload(pack.encode(), "pack.toml"), work=handcalc.Upload(answers.encode())
    )
    scores = {row["student"]: row["score"] for row in csv.DictReader(gradebook.render("csv").splitlines())}
    assert scores == {"José Ruiz": "2", "Bo Chan": "0"}
