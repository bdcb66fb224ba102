"""The probability topics against SciPy, on seeded random inputs."""

from fractions import Fraction
from random import Random

import mpmath
import pytest
from scipy import stats
from support import list_irreproducible_steps

import handcalc


def solve_values(topic, **options):
    solution = handcalc.solve(topic=topic, **options)
    assert list_irreproducible_steps(solution) == []
    assert solution.render("text")
    return {step["name"]: float(step["value"]) for step in solution.to_dict()["steps"]}


def approx(expected):
    return pytest.approx(expected, rel=1e-12, abs=0)


def assert_count_events(topic, given, distribution, low, high):
    cases = {
        f"X = {low}": distribution.pmf(low),
        f"X < {high}": distribution.cdf(high - 1),
        f"at least {high}": distribution.sf(high - 1),
        f"{low} < X <= {high}": sum(distribution.pmf(range(low + 1, high + 1))),
        f"X <= {low} or X > {high}": distribution.cdf(low) + distribution.sf(high),
    }
    values = solve_values(topic, given=given, event=list(cases))
    names = ["prob", *(f"prob[{number}]" for number in range(2, len(cases) + 1))]
    assert [values[name] for name in names] == approx(list(cases.values()))
    assert values["sigma"] == approx(distribution.std())


@pytest.mark.parametrize("seed", range(12))
def test_binomial_matches_scipy(seed):
    rng = Random(seed)
    n, p = rng.choice([5, 12, 40, 200]), rng.randint(5, 95) / 100
    low, high = sorted(rng.sample(range(n + 1), 2))
    assert_count_events("binomial", {"n": n, "p": p}, stats.binom(n, p), low, high)


@pytest.mark.parametrize("seed", range(12))
def test_poisson_matches_scipy(seed):
    rng = Random(seed)
    mean = rng.randint(1, rng.choice([30, 400])) / 10
    low, high = sorted(rng.sample(range(int(3 * mean) + 12), 2))
    assert_count_events("poisson", {"mu": mean}, stats.poisson(mean), low, high)


def test_binomial_tail_beyond_the_range_of_a_float():
    solution = handcalc.solve(topic="binomial", given="n=10000, p=0.5", event="X >= 9000")
    term = total = 1
    for failure_count in range(1000):
        term = term * (10000 - failure_count) // (failure_count + 1)
        total += term
    value = mpmath.mpf(solution.to_dict()["steps"][-1]["value"])
    assert float(value * 2**10000 / total) == approx(1)


def test_count_events_from_cumulative_tables():
    values = solve_values("binomial", given="n=20, p=0.35", event=["X = 6", "X > 9"], tables=True)
    cumulative = [round(stats.binom.cdf(count, 20, 0.35), 4) for count in range(21)]
    assert values["prob"] == pytest.approx(cumulative[6] - cumulative[5])
    assert values["prob[2]"] == pytest.approx(1 - cumulative[9])


@pytest.mark.parametrize(
    ("given", "event", "expected"),
    [
        ("n=5, p=0.3", "X > 5", 0),
        ("n=5, p=0.3", "X = 2.5", 0),
        ("n=5, p=0.3", "X <= 7", 1),
        ("n=5, p=0", "X = 0", 1),
        ("n=50, p=1", "X < 30", 0),
        ("n=5, p=50%", "X != 2", 22 / 32),
    ],
)
def test_binomial_edge_cases(given, event, expected):
    assert solve_values("binomial", given=given, event=event)["prob"] == expected


@pytest.mark.parametrize("seed", range(12))
def test_normal_matches_scipy(seed):
    rng = Random(seed)
    mean, sd, n = rng.randint(-50, 500), rng.randint(1, 90) / 4, rng.choice([1, 7, 36])
    distribution = stats.norm(mean, sd / n**0.5)
    reach, level = rng.choice([2, 20]) * distribution.std(), rng.randint(2, 198) / 2
    low, high = sorted(round(mean + rng.uniform(-reach, reach), 3) for _ in range(2))
    values = solve_values(
        "normal",
        given={"mu": mean, "sigma": sd} | ({"n": n} if n > 1 else {}),
        event=[f"X < {low}", f"X > {high}", f"between {low} and {high}"],
        percentile=level,
    )
    area = distribution.sf if low > mean else distribution.cdf
    expected = [distribution.cdf(low), distribution.sf(high), abs(area(high) - area(low))]
    # SciPy's z is a float, whose rounding error grows by z² in the tail.
    assert [values["prob"], values["prob[2]"], values["prob[3]"]] == pytest.approx(expected, rel=5e-12, abs=0)
    assert values["percentile"] == approx(distribution.ppf(level / 100))


@pytest.mark.parametrize(
    ("topic", "options", "expected"),
    [
        ("normal", {"given": "sigma=4, prob=0.2", "event": "X > 50"}, {"mu": 50 - 4 * stats.norm.isf(0.2)}),
        ("normal", {"given": "mu=70, prob=5%", "event": "X < 61"}, {"sigma": -9 / stats.norm.ppf(0.05)}),
        ("normal", {"given": "mu=70, sigma=4, z=-1.5"}, {"x": 64}),
        ("normal", {"given": "mu=70, sigma=4, x=75"}, {"z": 1.25}),
        ("normal", {"event": "Z < -1.2"}, {"prob": stats.norm.cdf(-1.2)}),
        (
            "normal",
            {"given": {"prob": 0.1, "prob[2]": 0.1}, "event": ["X < 20", "X > 50"]},
            {"mu": 35, "sigma": 15 / stats.norm.isf(0.1)},
        ),
        ("binomial", {"given": "mu=6, variance=4.2"}, {"n": 20, "p": 0.3}),
        ("binomial", {"given": "n=3, prob=0.784", "event": "at least one"}, {"p": 0.4}),
        ("binomial", {"given": "n=10, q=0.7"}, {"mu": 3}),
        ("random-variable", {"given": "mu=2, mean_square=13"}, {"sigma": 3}),
        ("normal", {"given": "mu=70, sigma=4, n=25"}, {"se": 0.8}),
        ("poisson", {"given": "prob=0.2", "event": "none"}, {"mu": float(mpmath.log(5))}),
        (
            "random-variable",
            {"x": "1 2 3", "probability": "a 30% 0.7-a", "unknown": "a", "given": "mu=2.2"},
            {"unknown": 0.25, "variance": 0.66},
        ),
        (
            "random-variable",
            {"x": "0 1 2", "probability": "2k 7k 10k^2", "unknown": "k", "event": "X > 0"},
            {"unknown": 0.1, "prob": 0.8},
        ),
    ],
)
def test_backwards_problems(topic, options, expected):
    values = solve_values(topic, **options)
    assert {name: values[name] for name in expected} == approx(expected)


@pytest.mark.parametrize("seed", range(8))
def test_random_variable_matches_scipy(seed):
    rng = Random(seed)
    outcomes = sorted(rng.sample(range(-20, 60), rng.randint(2, 12)))
    weights = [rng.randint(1, 30) for _ in outcomes]
    probabilities = [Fraction(weight, sum(weights)) for weight in weights]
    distribution = stats.rv_discrete(values=(outcomes, list(map(float, probabilities))))
    limit = rng.choice(outcomes)
    values = solve_values("random-variable", x=outcomes, probability=probabilities, event=f"X <= {limit}")
    expected = [distribution.mean(), distribution.var(), distribution.cdf(limit)]
    assert [values["mu"], values["variance"], values["prob"]] == approx(expected)


@pytest.mark.parametrize(
    "text",
    [
        "x,P(x)\n1,0.2\n2,0.5\n4,0.3\n",
        "Prize,Probability\n1,20%\n2,50%\n4,30%\n",
        "x,1,2,4\nP(X=x),0.2,0.5,0.3\n",
    ],
)
def test_random_variable_from_a_file(text, tmp_path):
    (tmp_path / "table.csv").write_text(text)
    assert solve_values("random-variable", data=tmp_path / "table.csv")["mu"] == 2.4
