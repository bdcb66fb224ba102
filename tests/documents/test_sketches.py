"""The shared pictures: their curves, their shaded areas and their labels."""

import math
import re

import pytest
from scipy import stats

import handcalc
from handcalc.api.renderable import list_documents
from handcalc.core.blocks import Part, Plots
from handcalc.documents import sketches
from handcalc.render.axes import select_label_indexes
from handcalc.render.plots import draw_plot

SAMPLE = [498, 503, 495, 492, 501, 496, 494, 499]


def list_plots(solution):
    parts = [block for block in list_documents(solution)[0].blocks if isinstance(block, Part)]
    return [
        plot for part in parts for block in part.blocks if isinstance(block, Plots) for plot in block.plots
    ]


@pytest.mark.parametrize(
    "density, reference",
    [
        (sketches.create_normal_density(10, 3), stats.norm(10, 3)),
        (sketches.create_t_density(4), stats.t(4)),
        (sketches.create_chi2_density(1), stats.chi2(1)),
        (sketches.create_chi2_density(900), stats.chi2(900)),
        (sketches.create_f_density(3, 12), stats.f(3, 12)),
        (sketches.create_f_density(150, 90000), stats.f(150, 90000)),
    ],
)
def test_density_is_proportional_to_scipy(density, reference):
    ratios = [density.function(x) / reference.pdf(x) for x in reference.ppf([0.1, 0.5, 0.97])]
    assert ratios == pytest.approx([ratios[0]] * 3)
    assert density.low < reference.ppf(0.05) < reference.ppf(0.95) < density.high


@pytest.mark.parametrize("tail", ["two", "less", "greater"])
def test_shaded_area_is_the_p_value(tail):
    solution = handcalc.solve(topic="mean", given={"n": 16, "mean_x": 51, "sigma": 3}, null=50, tail=tail)
    area = sum(
        (x1 - x0) * (y0 + y1) / 2
        for series in list_plots(solution)[0].series
        if series.kind == "shaded"
        for x0, x1, y0, y1 in zip(series.xs, series.xs[1:], series.ys, series.ys[1:], strict=False)
    )
    expected = {
        "two": 2 * stats.norm.sf(4 / 3),
        "less": stats.norm.cdf(4 / 3),
        "greater": stats.norm.sf(4 / 3),
    }
    assert area / math.sqrt(2 * math.pi) == pytest.approx(expected[tail], abs=0.001)


def test_distant_statistic_is_named_in_the_caption():
    text = " ".join(str(handcalc.solve(topic="mean", x=SAMPLE, null=400)).split())
    assert re.search(r"The statistic, t ≈ 74\.\d+, lies far beyond", text)


def test_interval_is_labelled_with_its_limits():
    (plot,) = list_plots(handcalc.solve(topic="mean", x=SAMPLE, confidence=95))
    low, high = stats.t.interval(0.95, 7, 497.25, stats.sem(SAMPLE))
    labels = [text for _, _, text in draw_plot(plot, False, False).labels]
    assert labels == [f"{low:.4f}", "497.25", f"{high:.4f}"]


def test_overlapping_labels_are_thinned_evenly():
    assert list(select_label_indexes([0, 10, 20, 30, 40], [12] * 5, 3)) == [0, 2, 4]
