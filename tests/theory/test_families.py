"""What holds for every family in the registry."""

import gc
import subprocess
import sys
import weakref
from dataclasses import replace

import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_allclose

from bdr_workbench.theory.density import Sample
from bdr_workbench.theory.families import FAMILIES, family_for
from bdr_workbench.theory.grid import DensityGrid
from bdr_workbench.theory.mixed import fit_density
from bdr_workbench.theory.rule import decide_many, floored
from bdr_workbench.theory.settings import OPTIONS, Settings
from tests.theory.samples import beliefs, fit, pixels, sample_of

DISCRETE = {name for name, family in FAMILIES.items() if family.discrete}
WITH_UNITS = DISCRETE | {"gaussian-spherical", "gaussian-identity"}
WITH_DENSITY = [name for name in FAMILIES if name != "nearest-neighbor"]
LABELS = np.repeat([0, 1, 2], [90, 60, 50])

every_family = pytest.mark.parametrize("model", FAMILIES)
with_density = pytest.mark.parametrize("model", WITH_DENSITY)


def rows_for(model, features=2):
    random = np.random.default_rng(0)
    centres = 1 + (LABELS[:, None] + np.arange(features)) % 3
    if model in DISCRETE:
        return random.binomial(5, centres / 4.5).astype(float)
    clusters = 2 * random.integers(0, 2, (len(LABELS), 1))
    return np.abs(centres + clusters + random.normal(0, 0.4, centres.shape))


def quadrature(density, axis):
    """Points that cover a feature, and the width that each stands for."""
    if (levels := density.levels(axis)) is not None:
        return levels, 1.0
    edges = np.concatenate([np.linspace(-6, 12, 901), np.linspace(12.2, 60, 240)])
    return (edges[1:] + edges[:-1]) / 2, np.diff(edges)


@with_density
def test_densities_sum_to_one_and_to_their_marginals(model):
    density = fit(model, rows_for(model), LABELS)
    (xs, across), (ys, up) = quadrature(density, 0), quadrature(density, 1)
    summed = (np.exp(density.log_density_on_grid(xs, ys)).swapaxes(1, 2) * up).sum(axis=2)
    tolerance = 0.02 if model == "histogram" else 1e-3  # bin edges fall between the points
    assert density.normalised
    assert_allclose((summed * across).sum(axis=1), 1, atol=tolerance)
    assert_allclose(summed, np.exp(density.marginal([0]).log_density(xs[:, None])), atol=tolerance)


@every_family
def test_a_missing_feature_is_marginalised_out(model):
    rows = rows_for(model, 3)
    density, probes = fit(model, rows, LABELS), rows.copy()
    probes[::2, 1], probes[1] = nan, nan
    logs = density.log_density(probes)
    assert_allclose(logs[:, ::2], density.marginal([2, 0]).log_density(rows[::2, [2, 0]]))
    assert_allclose(logs[:, 3::2], density.log_density(rows[3::2]))
    assert_allclose(logs[:, 1], 0, atol=1e-13)
    assert density.log_density(rows[:0]).shape == (3, 0)


@every_family
def test_incomplete_rows_are_used_or_counted(model):
    rows = rows_for(model)
    rows[:7, 1] = nan
    density, without = fit(model, rows, LABELS), fit(model, rows[7:], LABELS[7:])
    used = not np.allclose(density.log_density(rows), without.log_density(rows))
    assert used or any("7 rows" in note for note in density.notes)


@pytest.mark.parametrize("model", [m for m in WITH_DENSITY if m != "histogram"])
def test_samples_refit_to_the_same_density(model):
    settings = {"bandwidth": 0.15, "components": 2}
    density, random = fit(model, rows_for(model), LABELS, **settings), np.random.default_rng(1)
    draws = np.vstack([density.sample(index, 3000, random) for index in range(3)])
    labels = np.repeat([0, 1, 2], 3000)
    again = fit(model, draws, labels, **settings)
    own = (labels[::5], np.arange(1800))
    divergence = (density.log_density(draws[::5]) - again.log_density(draws[::5]))[own].mean()
    assert abs(divergence) < (0.1 if model == "kernel" else 0.01)  # a kernel smooths again
    for index in range(3):
        mean = rows_for(model)[index == LABELS].mean(axis=0)
        assert_allclose(draws[labels == index].mean(axis=0), mean, atol=0.2)


def test_a_histograms_samples_fill_its_own_bins():
    # A refit would choose other bins, because they follow the range.
    rows = rows_for("histogram")
    density = fit("histogram", rows, LABELS, bins=5)
    draws = density.sample(1, 100_000, np.random.default_rng(1)).clip(rows.min(0), rows.max(0))
    counts = np.histogram2d(*draws.T, 5, np.column_stack([rows.min(0), rows.max(0)]))[0]
    assert_allclose(counts / 100_000, density.parameters(1)[0].values, atol=0.005)


@every_family
@pytest.mark.parametrize("reach", [0.5, 6, 400, 1e6])
def test_the_grid_equals_its_points(model, reach):
    density = fit(model, rows_for(model), LABELS)
    xs, ys = 2.9 + reach * np.linspace(-1, 1, 88), 3.1 + reach * np.linspace(-1, 1, 64)
    logs = density.log_density(density.snapped(pixels(xs, ys)))
    on_grid = density.log_density_on_grid(xs, ys).reshape(3, -1)
    assert_allclose(floored(on_grid), floored(logs), rtol=1e-9, atol=1e-9)
    grid, priors = DensityGrid(density, xs, ys, 3), np.array([0.45, 0.3, 0.25])
    for loss in 1 - np.eye(3), np.array([[0, inf, 1, 0.2], [3, 0, 1, inf], [1, 1, 0, 0.2]]):
        assert (grid.decisions(priors, loss).ravel() == decide_many(logs, priors, loss)[0]).all()


@pytest.mark.parametrize("model", [name for name in FAMILIES if name not in WITH_UNITS])
def test_units_change_no_posterior(model):
    rows = rows_for(model)
    moved = rows * [1e6, 1e-3] + ([0, 0] if model == "exponential" else [1e9, 5])
    plain, other = (fit(model, each, LABELS, metric="standardized") for each in (rows, moved))
    assert_allclose(
        beliefs(other, moved).probabilities, beliefs(plain, rows).probabilities, atol=1e-7
    )
    assert plain.notes == other.notes


@every_family
def test_a_categorical_column_multiplies_in(model):
    rows, colours = rows_for(model), (np.arange(200) % (LABELS + 2) == 0).astype(float)
    mixed = np.column_stack([rows[:, 0], colours, rows[:, 1]])
    density = fit(model, mixed, LABELS, [None, ("red", "blue"), None])
    shares = [colours[index == LABELS].mean() for index in range(3)]
    assert_allclose(np.exp(density.log_density(np.array([[nan, 1, nan]])))[:, 0], shares)
    assert_allclose(
        density.marginal([0, 2]).log_density(rows), fit(model, rows, LABELS).log_density(rows)
    )
    assert density.levels(1).tolist() == [0, 1]
    assert set(density.sample(0, 50, np.random.default_rng(0))[:, 1]) == {0, 1}
    plane, xs, ys = density.marginal([1, 2]), np.linspace(-1, 2, 5), np.linspace(0, 5, 7)
    expected = plane.log_density(plane.snapped(pixels(xs, ys)))
    assert_allclose(floored(plane.log_density_on_grid(xs, ys).reshape(3, -1)), floored(expected))


@every_family
@pytest.mark.parametrize(
    "rows",
    [
        [[1, 4], [2, 4], [3, 4], [9, 4]],
        [[0, 0], [0, 0], [0, 0], [5, 2]],
        [[1, 1], [2, 2], [3, 3], [7, 7]],
        [[2, 2]] * 4,
        [[1, nan], [2, nan], [3, nan], [9, nan]],
        [[1, 2], [2, 5], [3, 1], [9, nan]],
    ],
)
def test_degenerate_rows_give_a_sound_rule_or_an_objection(model, rows):
    labels = [0, 0, 0, 1]
    if objection := FAMILIES[model].objection(sample_of(rows, labels)):
        assert "missing" in objection
        return
    density = fit(model, rows, labels)
    belief = beliefs(density, [*rows, [1e300, -1e300], [1e300, 1e300]])
    assert_allclose(belief.probabilities.sum(axis=0), 1)
    assert belief.probabilities[1, 3] > 0.5 or rows[3] == rows[0]
    assert density.sample(1, 3, np.random.default_rng(0)).shape == (3, 2)
    axis = np.linspace(-3, 12, 16)
    assert (
        DensityGrid(density, axis, axis, 2).decisions(np.array([1.0, 0]), 1 - np.eye(2)).max() == 0
    )


@every_family
def test_fits_repeat_and_describe_themselves(model):
    rows, family = rows_for(model, 3), FAMILIES[model]
    density = fit(model, rows, LABELS)
    assert (density.log_density(rows) == fit(model, rows, LABELS).log_density(rows)).all()
    assert set(family.settings) <= set(OPTIONS) and density.slow == family.slow
    assert density.parameters(2)
    for table in density.parameters(2):
        assert table.values.shape == (len(table.rows), len(table.columns))


@every_family
def test_the_mean_of_several_draws_gives_their_posteriors_or_is_not_offered(model):
    rows = rows_for(model)
    density = fit(model, rows, LABELS)
    sufficient = {"exponential", "poisson"} | {
        f"gaussian-{s}" for s in ("shared", "spherical", "identity")
    }
    assert (density.of_mean(7) is not None) == (model in sufficient)
    if model in sufficient:
        draws = rows[86:93]
        total = density.log_density(draws).sum(axis=1)
        of_mean = density.of_mean(7).log_density(draws.mean(axis=0)[None])[:, 0]
        assert_allclose(of_mean - of_mean[0], total - total[0], atol=1e-9)


def test_the_default_puts_no_gaussian_on_categories():
    sample = sample_of([[0, 1], [1, 0]], [0, 1], [("a", "b"), ("c", "d")])
    assert family_for(None, sample).name == "categorical"
    assert "a table instead" in fit("kernel", sample.points, [0, 1], sample.categories).notes[0]
    assert family_for(None, replace(sample, categories=[("a", "b"), None])).name == "gaussian-full"


@pytest.mark.parametrize(
    ("model", "column", "reason"),
    [
        ("exponential", [-1, 2], "negative values in “x0”"),
        ("poisson", [-1, 2], "negative values in “x0”"),
        ("poisson", [1] * 99_999 + [1.5], "fractions in “x0”"),
        ("categorical", [0] * 500 + list(range(21)), "more than 20"),
        ("joint-table", np.tile(np.arange(10), (6, 1)).T, "1,000,000 cells"),
        ("joint-table", np.eye(70), "too many cells"),
    ],
)
def test_a_family_says_why_it_cannot_describe_the_data(model, column, reason):
    assert reason in FAMILIES[model].objection(sample_of(column, np.arange(len(column)) % 2))


def test_gaussians_and_objections_need_neither_scipy_nor_scikit_learn():
    script = """
import sys, numpy as np
from bdr_workbench.theory import closed_forms, density, families, grid, markov, mixed, settings
sample = density.Sample(np.random.rand(9, 2), np.arange(9) % 2, "ab", "xy", [None] * 2)
[family.objection(sample) for family in families.FAMILIES.values()]
grid.DensityGrid(mixed.fit_density(sample, settings.Settings()), np.arange(8.), np.arange(8.), 2)
print({"scipy", "sklearn"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize("name", FAMILIES)
def test_a_fit_leaves_no_rows_to_the_garbage_collector(name):
    counts = np.random.default_rng(0).poisson(3, (60, 2)).astype(float)
    sample = Sample(counts, np.arange(60) % 2, "ab", "xy", [None, None])
    gone = weakref.ref(sample)
    gc.disable()
    try:
        fit_density(sample, Settings(name, components=1)).log_density(counts)
        del sample
        assert gone() is None
    finally:
        gc.enable()
