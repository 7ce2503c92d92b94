"""Histograms, kernels, mixtures and nearest neighbours against independent computations."""

import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from sklearn.datasets import load_digits
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from bdr_workbench.theory.neighbours import Search
from bdr_workbench.theory.settings import OPTIONS
from tests.theory.samples import IRIS, SPECIES, beliefs, fit, likeliest, pixels

METRICS = list(dict(OPTIONS["metric"].choices))
RANDOM = np.random.default_rng(0)
LABELS = RANDOM.integers(0, 3, 600)
CLOUD = RANDOM.normal(size=(600, 20)) * np.linspace(1, 3, 20) + LABELS[:, None]


def test_a_joint_histogram_matches_numpy_inside_its_outer_bins():
    rows = CLOUD[:, :2]
    density = fit("histogram", rows, LABELS, bins=7, smoothing=0)
    limits = np.column_stack([rows.min(axis=0), rows.max(axis=0)])
    expected, *edges = np.histogram2d(*rows[LABELS == 1].T, 7, limits, density=True)
    xs, ys = ((each[1:-2] + each[2:-1]) / 2 for each in edges)
    assert_allclose(np.exp(density.log_density_on_grid(xs, ys)[1]), expected[1:-1, 1:-1].T)


@pytest.mark.parametrize("bins", [1, 4])
def test_a_histogram_with_its_tails_integrates_to_one(bins):
    xs = np.linspace(-6, 14, 400_001)
    logs = fit("histogram", [0, 1, 3, 8], [0] * 4, bins=bins).log_density(xs[:, None])
    assert np.trapezoid(np.exp(logs[0]), xs) == pytest.approx(1, abs=1e-4)


def test_a_value_past_a_histogram_does_not_silence_the_other_features():
    assert likeliest(fit("histogram", IRIS, SPECIES), [[6.5, 4.6, 5.8, 2.2]]) == 2


def test_a_tie_in_an_outer_bin_holds_however_far_out():
    density = fit("histogram", [0, 1, 0, 0, 1], [0, 0, 1, 1, 1], bins=2, smoothing=0)
    belief = beliefs(density, np.geomspace(2, 1e12, 200)[:, None], [0.4, 0.6])
    assert_allclose(belief.probabilities, 0.5, rtol=1e-13)


def test_a_value_on_a_bin_edge_stays_in_its_bin_in_other_units():
    plain, moved = (beliefs(fit("histogram", x, SPECIES, bins=12), x) for x in (IRIS, IRIS / 100))
    assert_allclose(moved.probabilities, plain.probabilities)


def test_a_kernel_on_one_feature_is_scipys():
    xs = np.linspace(-60, 60, 50)
    logs = fit("kernel", CLOUD[:, 0], LABELS).log_density(xs[:, None])
    assert_allclose(logs, [stats.gaussian_kde(CLOUD[j == LABELS, 0]).logpdf(xs) for j in range(3)])


@pytest.mark.parametrize(("bandwidth", "reach"), [(0.4, 5), (0.01, 5), (0.4, 3000)])
def test_a_kernel_grid_is_exact_far_into_the_tails(bandwidth, reach):
    rows, axis = CLOUD[LABELS == 0, :2], np.linspace(-reach, reach, 70)
    widths = bandwidth * rows.std(axis=0, ddof=1)
    terms = stats.norm(rows, widths).logpdf(pixels(axis, axis)[:, None]).sum(axis=2)
    grid = fit("kernel", CLOUD[:, :2], LABELS, bandwidth=bandwidth).log_density_on_grid(axis, axis)
    assert_allclose(
        grid[0].ravel(), logsumexp(terms, axis=1, b=1 / len(rows)), rtol=1e-9, atol=1e-8
    )


def test_a_very_large_class_is_thinned_with_a_note():
    rows = np.random.default_rng(0).normal(size=30_002)
    density = fit("kernel", rows, [0] * 30_000 + [1, 1])
    assert "“c0” rests on a random 20,000" in density.notes[0]
    assert density.log_density(np.zeros((1, 1)))[0] == pytest.approx(stats.norm.logpdf(0), abs=0.05)


def test_bic_finds_each_class_its_own_number_of_clusters():
    rows = np.random.default_rng(0).normal(size=(900, 2))
    rows[:100] += [12, 0]
    rows[100:300] += [0, 12]
    density = fit("mixture", rows, [0] * 600 + [1] * 300)
    assert_allclose(density.weights[0], [1 / 2, 1 / 3, 1 / 6], atol=1e-3)
    assert "3 for “c0”, 1 for “c1”" in density.notes[0]


def test_one_component_is_the_gaussian_model():
    logs = fit("mixture", IRIS, SPECIES, components=1).log_density(IRIS)
    assert_allclose(logs, fit("gaussian-full", IRIS, SPECIES).log_density(IRIS))


def test_components_never_outnumber_the_different_rows():
    density = fit("mixture", [1, 1, 2, 2, 7], [0, 0, 0, 0, 1], components=4)
    assert "2 for “c0”, 1 for “c1”" in density.notes[-1]


@pytest.mark.parametrize("model", ["kernel", "mixture", "nearest-neighbor"])
def test_automatic_settings_read_digits_well(model):
    images, digits = load_digits(return_X_y=True)
    decisions = likeliest(fit(model, images[::2], digits[::2]), images[1::2])
    assert (decisions != digits[1::2]).mean() < 0.05


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("features", [3, 20])
def test_neighbours_and_their_votes_match_all_pairwise_distances(metric, features):
    rows, labels, probes = CLOUD[:500, :features], LABELS[:500], CLOUD[500:, :features]
    pooled = sum(np.cov(rows[labels == j].T, ddof=0) * (labels == j).mean() for j in range(3))
    name, options = {
        "standardized": ("seuclidean", {"V": rows.var(axis=0)}),
        "manhattan": ("cityblock", {}),
        "mahalanobis": ("mahalanobis", {"VI": np.linalg.inv(pooled)}),
    }.get(metric, (metric, {}))
    nearest = cdist(probes, rows, name, **options).argsort(axis=1)[:, :7]
    density = fit("nearest-neighbor", rows, labels, k=7, metric=metric)
    assert density.neighbours(probes[0]).tolist() == nearest[0].tolist()
    shares = beliefs(density, probes, np.bincount(labels) / 500).probabilities
    assert_allclose(shares, [(labels[nearest] == j).mean(axis=1) for j in range(3)])
    assert not density.normalised


@pytest.mark.parametrize("features", [1, 2, 14])
@pytest.mark.parametrize("scale", [1, 0.1])
def test_the_lowest_index_wins_a_tie_in_any_units(features, scale):
    rows = np.random.default_rng(0).integers(0, 3, (600, features))
    expected = cdist(rows[:80], rows, "sqeuclidean").argsort(axis=1, kind="stable")[:, :4]
    density = fit("nearest-neighbor", rows * scale, LABELS, k=4)
    assert (density.nearest(rows[:80] * scale, 4) == expected).all()


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    ("k", "decimals", "zoom"),
    [
        (1, 0, 1),
        (1, 9, 1),
        (6, 1, 1),
        (600, 9, 1),
        (1, 0, 40),
        (6, 1, 40),
        (3, 9, 5e3),
        (6, 1, 1e8),
    ],
)
def test_neighbours_on_a_grid_vote_as_at_points(metric, k, decimals, zoom):
    density = fit("nearest-neighbor", CLOUD[:, :2].round(decimals), LABELS, k=k, metric=metric)
    xs, ys = zoom * np.linspace(-1, 3, 61), zoom * np.linspace(-0.5, 1, 35)
    assert (
        density.log_density_on_grid(xs, ys).reshape(3, -1) == density.log_density(pixels(xs, ys))
    ).all()


@pytest.mark.parametrize("count", [1, 7])
@pytest.mark.parametrize("trouble", ["none", "ties", "close", "clusters", "far", "tiny"])
def test_neighbours_in_many_dimensions_are_those_of_direct_distances(trouble, count):
    generator = np.random.default_rng(0)
    rows = generator.normal(size=(3001, 40))
    if trouble == "ties":
        rows = 1.0 * (rows > 1)
    if trouble == "close":  # single precision cannot tell these apart
        rows = rows[np.arange(3001) % 300] + 1e-8 * rows
    rows[::2] += 1e3 * (trouble == "clusters")
    rows *= 1e-60 if trouble == "tiny" else 1
    points = rows[:50] * (1e3 if trouble == "far" else 1)
    expected = cdist(points, rows).argsort(axis=1, kind="stable")[:, :count]
    assert (Search(rows, 2).nearest(points, count) == expected).all()


def test_k_is_the_best_by_leave_one_out():
    rows, labels = CLOUD[:40, :2], LABELS[:40] % 2
    accuracy = {
        k: cross_val_score(KNeighborsClassifier(k), rows, labels, cv=LeaveOneOut()).sum()
        for k in (15, 11, 9, 7, 5, 3, 1)
    }
    best = max(accuracy, key=accuracy.get)
    assert f"k = {best}." in fit("nearest-neighbor", rows, labels).notes[0]


def test_neighbours_are_numbered_among_all_training_rows():
    density = fit("nearest-neighbor", [(0, nan), (1, 1), (5, 5)], [0, 0, 1], k=1)
    assert density.neighbours(np.array([4.0, nan])).tolist() == [2]
    assert "1 row" in density.notes[0] and "k = 1" in density.notes[1]
