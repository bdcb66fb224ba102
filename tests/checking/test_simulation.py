"""Small seeded runs of the simulated students. docs/measurements.md has the figures of large runs."""

import pytest
from checking.simulation import run_simulation


@pytest.mark.parametrize("population", ["usual", "small", "practice"])
def test_simulated_students_get_expected_verdicts(population):
    simulation = run_simulation(8, seed=3, population=population)
    for measure in "honest-all", "honest-half", "honest-lone", "off-lone", "off-all", "located":
        assert simulation.trial_counts[measure] >= 5
        assert simulation.get_pass_rate(measure) == 1, measure
    # With half of the steps, a 2-figure value can follow from the written ones by chance.
    assert simulation.trial_counts["off-half"] - simulation.pass_counts["off-half"] <= 1
    assert simulation.get_pass_rate("wrong-method") >= 0.9
    assert simulation.get_pass_rate("formula-named") >= 0.85
    assert simulation.get_pass_rate("random-no-cause") >= 0.9


def test_honest_only_mode_grades_one_solution_per_problem():
    simulation = run_simulation(5, seed=3, honest_only=True)
    assert simulation.trial_counts == simulation.pass_counts == {"honest-all": 5}
