import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import handcalc


def generate_sample(seed, predictor_count=1):
    rng = np.random.default_rng(seed)
    count = rng.integers(predictor_count + 6, 25)
    xs = rng.integers(10, 200, (count, predictor_count)) / 10
    return xs, np.round(150 + xs @ rng.normal(0, 1, predictor_count) + rng.normal(0, 6, count), 1)


def approx_values(solution, *names):
    return pytest.approx([float(solution[name]) for name in names], rel=1e-7)


def assert_same_fit(solution, design, ys, point, first_index, inverse_transform=lambda values: values):
    fit = sm.OLS(ys, design).fit()
    coefficient_names = [f"b{j}" for j in range(first_index, first_index + design.shape[1])]
    low, high = fit.conf_int(0.1).T
    for pattern, expected in {
        "{}": fit.params,
        "se_{}": fit.bse,
        "t_{}": fit.tvalues,
        "p_{}": fit.pvalues,
        "{}_low": low,
        "{}_high": high,
    }.items():
        assert list(expected) == approx_values(solution, *map(pattern.format, coefficient_names))
    fit_statistics = [fit.rsquared, fit.rsquared_adj, fit.ssr, fit.ess, fit.fvalue, fit.f_pvalue]
    assert fit_statistics == approx_values(solution, "r2", "adj_r2", "sse", "ssr", "f", "p_f")
    prediction = fit.get_prediction([point]).summary_frame(0.1).iloc[0]
    bounds = inverse_transform(
        prediction[["mean", "mean_ci_lower", "mean_ci_upper", "obs_ci_lower", "obs_ci_upper"]]
    )
    assert list(bounds) == approx_values(solution, "pred", "ci_low", "ci_high", "pi_low", "pi_high")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("predictor_count", [1, 2, 3, 5])
@pytest.mark.parametrize("method", [None, "matrix", "normal-equations"])
def test_linear_models(method, predictor_count, intercept, seed):
    xs, ys = generate_sample(seed, predictor_count)
    point = [7.5 + j for j in range(predictor_count)]
    solution = handcalc.solve(
        x=xs.T.tolist(), y=ys, no_intercept=not intercept, method=method, confidence=90, predict=[point]
    )
    design = sm.add_constant(xs) if intercept else xs
    assert_same_fit(solution, design, ys, [1, *point] if intercept else point, first_index=int(not intercept))


@pytest.mark.parametrize("degree", [2, 3, 4])
def test_polynomials(degree):
    xs, ys = generate_sample(degree)
    solution = handcalc.solve(x=xs[:, 0], y=ys, degree=degree, confidence=90, predict=3)
    design = np.vander(xs[:, 0], degree + 1, increasing=True)
    assert_same_fit(solution, design, ys, [3**power for power in range(degree + 1)], first_index=0)


@pytest.mark.parametrize("model", ["exponential", "power", "logarithmic"])
@pytest.mark.parametrize(
    ("base", "log", "antilog"), [("e", np.log, np.exp), ("10", np.log10, lambda v: 10**v)]
)
def test_transformed_models(model, base, log, antilog):
    xs, ys = generate_sample(5)
    solution = handcalc.solve(x=xs[:, 0], y=ys, model=model, log_base=base, confidence=90, predict=3)
    transform_x = np.asarray if model == "exponential" else log
    transform_y, inverse_transform = (np.asarray, np.asarray) if model == "logarithmic" else (log, antilog)
    assert_same_fit(
        solution,
        sm.add_constant(transform_x(xs)),
        transform_y(ys),
        [1, float(transform_x(3))],
        0,
        inverse_transform,
    )
    inverse_solution = handcalc.solve(x=xs[:, 0], y=ys, model=model, predict_x=float(solution["pred"]))
    assert float(inverse_solution["pred_x"]) == pytest.approx(3)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("tail", "alternative"), [("two", "two-sided"), ("greater", "greater"), ("less", "less")]
)
def test_tails_and_null_slopes(tail, alternative, seed):
    xs, ys = generate_sample(seed)
    x, df = xs[:, 0], len(ys) - 2
    solution = handcalc.solve(x=x, y=ys, tail=tail, null_slope="0.5", alpha="0.01")
    shifted = stats.linregress(x, ys - 0.5 * x, alternative=alternative)
    pearson = stats.pearsonr(x, ys, alternative=alternative)
    critical = stats.t.isf(0.005 if tail == "two" else 0.01, df)
    expected = [shifted.pvalue, pearson.statistic, pearson.pvalue, critical, stats.f.isf(0.01, 1, df)]
    assert expected == approx_values(solution, "p_b1", "r", "p_r", "t_crit", "f_crit")
    assert [stats.beta.isf(0.005 if tail == "two" else 0.01, df / 2, df / 2) * 2 - 1] == approx_values(
        solution, "r_crit"
    )


@pytest.mark.parametrize("ties", [True, False])
def test_spearman(ties):
    rng = np.random.default_rng(1)
    x, y = (rng.integers(0, 6, 12) if ties else rng.permutation(12) for _ in range(2))
    solution = handcalc.solve(x=x, y=y, find="spearman")
    assert [stats.spearmanr(x, y).statistic] == approx_values(solution, "spearman")
    assert ("shortcut differs" in str(solution)) == ties


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("predictor_count", [1, 3])
def test_outliers_and_curvature(predictor_count, seed):
    xs, ys = generate_sample(seed, predictor_count)
    ys[seed % 5] += 4 * seed
    ys = np.round(ys, 1)
    diagnostics = handcalc.solve(x=xs.T.tolist(), y=ys)._context.result.diagnostics
    fit = sm.OLS(ys, sm.add_constant(xs)).fit()
    p_values = fit.outlier_test()[:, 2]
    expected = {row: p for row, p in enumerate(p_values, 1) if p < 0.05}
    assert {row: float(p) for row, p in diagnostics.outliers.items()} == pytest.approx(expected)
    quadratic_fit = sm.OLS(
        ys, np.column_stack([sm.add_constant(xs), (fit.fittedvalues - ys.mean()) ** 2])
    ).fit()
    assert float(diagnostics.curvature_p) == pytest.approx(quadratic_fit.pvalues[-1], rel=1e-5)
    assert diagnostics.rows_beyond_2s == list(np.flatnonzero(abs(fit.resid) > 2 * fit.mse_resid**0.5) + 1)


@pytest.mark.parametrize("far_x", [50, 10**7])
def test_flagged_rows_in_a_large_sample(far_x):
    rng = np.random.default_rng(3)
    x = np.append(rng.uniform(0, 100, 2000).round(1), far_x)
    y = (2 * x + rng.normal(0, 1, 2001)).round(2)
    y[700] += 6
    fit = sm.OLS(y, sm.add_constant(x)).fit()
    influence = fit.get_influence()
    e, h = fit.resid, influence.hat_matrix_diag
    deleted = e / np.sqrt((fit.ssr - e**2 / (1 - h)) / (fit.df_resid - 1) * (1 - h))
    is_flagged = (2001 * 2 * stats.t.sf(abs(deleted), fit.df_resid - 1) < 0.05) | (h > 0.99)
    assert is_flagged[700]
    assert handcalc.solve(x=x, y=y).to_dict()["without"]["rows"] == list(np.flatnonzero(is_flagged) + 1)
