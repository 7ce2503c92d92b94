"""Closed-form leave-one-out equals one true refit per row."""

from dataclasses import replace

import numpy as np
import pytest

from bdr_workbench.theory import leave_one_out
from bdr_workbench.theory.families.gaussian import SHAPES
from bdr_workbench.theory.leave_one_out import held_out_log_density
from bdr_workbench.theory.mixed import fit_density
from bdr_workbench.theory.rule import floored
from bdr_workbench.theory.settings import Settings
from tests.theory.samples import IRIS, SPECIES, sample_of

POINTS, LABELS = IRIS[::4], SPECIES[::4]


def assert_equals_refits(sample, model, **settings):
    settings, rows = Settings(model, **settings), np.arange(len(sample.labels))
    refits = [
        fit_density(sample.rows(rows[rows != row]), settings).log_density(sample.points[[row]])
        for row in rows
    ]
    found = held_out_log_density(sample, settings)
    np.testing.assert_allclose(floored(found), floored(np.hstack(refits)), rtol=1e-8, atol=1e-8)


@pytest.mark.parametrize("unbiased", [False, True])
@pytest.mark.parametrize("model", SHAPES)
def test_gaussians_need_no_refit(model, unbiased, monkeypatch):
    monkeypatch.setattr(leave_one_out, "fit_density", None)
    points = np.column_stack([POINTS * [1, 1e3, 1, 1e-3], np.ones(len(POINTS))])
    assert_equals_refits(sample_of(points, LABELS), model, unbiased=unbiased)


@pytest.mark.parametrize("unbiased", [False, True])
@pytest.mark.parametrize("model", SHAPES)
def test_rows_that_an_estimate_hangs_on(model, unbiased):
    points = np.random.default_rng(0).normal(size=(17, 2))
    labels = np.repeat([0, 1, 2], [3, 6, 8])
    points[3:8, 0] = 1.0  # one row keeps a class off a line
    points[-1, 1] = 1e5  # and one is nearly all of its class's scatter
    assert_equals_refits(sample_of(points, labels), model, unbiased=unbiased)


@pytest.mark.parametrize(
    "model", ["gaussian-shared", "gaussian-spherical", "gaussian-identity", "poisson"]
)
def test_the_last_row_of_a_class_and_the_only_row_that_varies(model):
    points = np.column_stack([np.rint(POINTS * 10), np.arange(len(POINTS)) == 7])
    assert_equals_refits(sample_of(points, [*LABELS[:-1], 4]), model)


@pytest.mark.parametrize("smoothing", [None, 0, 0.5])
@pytest.mark.parametrize("model", ["categorical", "joint-table", "poisson"])
@pytest.mark.parametrize("seed", range(3))
def test_counts_and_tables(model, smoothing, seed):
    points = np.random.default_rng(seed).poisson([0.1, 1, 0.7, 2], (30, 4)).astype(float)
    points[:, 0] = np.arange(30) == seed
    points[:, 2] = points[:, 2] > 0
    if model == "categorical":
        points[[3, 11], 1] = points[3::3, 2] = np.nan
    sample = sample_of(points, np.arange(30) % 3, [None, list("abcdefgh"), None, None])
    assert_equals_refits(sample, model, smoothing=smoothing)


@pytest.mark.parametrize("model", ["gaussian-full", "exponential"])
def test_categories_multiply_in(model):
    points = np.column_stack([POINTS, np.arange(len(POINTS)) % 5 // 2])
    points[0, 0] = 1e9
    assert_equals_refits(sample_of(points, LABELS, [None] * 4 + [list("abc")]), model)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
@pytest.mark.parametrize("k", [1, 4, 100])
def test_neighbours_with_repeated_rows(metric, k):
    assert_equals_refits(sample_of(np.rint(POINTS), LABELS), "nearest-neighbor", k=k, metric=metric)


def test_there_is_no_closed_form_with_shrinkage_gaps_or_automatic_choices():
    sample = sample_of(POINTS, LABELS)
    gappy = replace(sample, points=np.where(POINTS == 3, np.nan, POINTS))
    singular = sample_of(POINTS[:, [0, 0, 1]], LABELS)
    assert held_out_log_density(gappy, Settings()) is None
    assert held_out_log_density(singular, Settings()) is None
    for settings in Settings(shrinkage=0.2), Settings("nearest-neighbor"), Settings("mixture"):
        assert held_out_log_density(sample, settings) is None
