import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.naive_bayes import BernoulliNB, CategoricalNB

from bdr_workbench.theory.groups import sum_by_group
from bdr_workbench.theory.rule import LOG_ZERO, is_zero
from tests.theory.samples import beliefs, fit

PAIRS = [0, 0, 1, 1]


def logs_at(density, *points):
    return density.log_density(np.array(points, dtype=float).reshape(len(points), -1))


@pytest.mark.parametrize("n", [1, 10])
def test_the_mean_of_exponential_gaps_is_gamma(n):
    density, means = fit("exponential", [0.5, 1.5, 0.25, 0.75], PAIRS).of_mean(n), [-1, 0.3, 4]
    expected = [stats.gamma(n, scale=1 / (n * rate)).logpdf(means) for rate in (1, 2)]
    assert_allclose(logs_at(density, *means), expected)
    assert_allclose(beliefs(density, [[0]]).probabilities[1], 2**n / (1 + 2**n))


@pytest.mark.parametrize("n", [1, 49])
def test_poisson_matches_scipy_on_and_off_the_counts(n):
    density, totals = fit("poisson", [1, 3, 4, 7], PAIRS).of_mean(n), np.array([-1, 0, 1, 2.5, 900])
    expected = [stats.poisson(n * rate).logpmf(totals) for rate in (2, 5.5)]
    assert_allclose(logs_at(density, *totals / n), expected)
    assert_allclose(np.exp(logs_at(density, *density.levels(0))).sum(axis=1), 1, atol=1e-6)


def test_a_rate_counted_as_zero_rules_nothing_out():
    assert logs_at(fit("poisson", [0, 0, 4, 7], PAIRS), 0, 3)[0].tolist() == [0, LOG_ZERO]
    assert fit("poisson", [0, 0, 4, 7], PAIRS, smoothing=1).rates[:, 0].tolist() == [0.5, 6]


@pytest.mark.parametrize(("reference", "values"), [(BernoulliNB, 2), (CategoricalNB, 5)])
def test_independent_tables_match_naive_bayes(reference, values):
    random = np.random.default_rng(0)
    rows, labels = random.integers(0, values, (300, 8)), random.integers(0, 3, 300)
    probes = rows.copy()
    if values == 2:
        rows[:, 0] = 0  # a word that training never shows
    expected = reference(alpha=1, fit_prior=False).fit(rows, labels).predict_proba(probes)
    assert_allclose(
        beliefs(fit("categorical", rows, labels, smoothing=1), probes).probabilities.T, expected
    )


@pytest.mark.parametrize("model", ["categorical", "joint-table"])
@pytest.mark.parametrize("scale", [1, 0.1, -3, 1e4, 1e17])
def test_an_unknown_value_says_nothing_but_a_picture_shows_the_nearest(model, scale):
    density = fit(model, scale * np.array([2, 2, 5, 2, 5, 5]), [0, 0, 0, 1, 1, 1])
    probes = scale * np.array([[2], [2.4], [3], [9], [-9], [nan]])
    assert_allclose(np.exp(density.log_density(probes)[0]), [2 / 3, 1, 1, 1, 1, 1])
    assert_allclose(density.snapped(probes)[:, 0], scale * np.array([2, 2, 2, 5, 2, nan]))


def test_only_independent_tables_smooth_an_empty_cell_unasked():
    rows = [0, 0, 0, 1]
    assert_allclose(np.exp(logs_at(fit("categorical", rows, PAIRS), 1))[:, 0], [1 / 4, 1 / 2])
    assert logs_at(fit("categorical", rows, PAIRS, smoothing=0), 1)[0] == LOG_ZERO
    assert logs_at(fit("joint-table", rows, PAIRS), 1)[0] == LOG_ZERO


def test_a_joint_table_learns_exclusive_or():
    rows = [(0, 0), (1, 1), (0, 1), (1, 0)]
    assert beliefs(fit("joint-table", rows, PAIRS), rows).probabilities[1].tolist() == PAIRS
    assert_allclose(beliefs(fit("categorical", rows, PAIRS), rows).probabilities, 0.5)


def test_groups_add_log_densities_and_keep_both_zeros():
    logs = np.array([[-1, -2, -4, -8, -16], [LOG_ZERO, LOG_ZERO, -inf, -1, -inf]])
    sums = sum_by_group(logs, np.array([0, 0, 2, 2, -1]), 3)
    assert sums.tolist() == [[-3, 0, -12], [LOG_ZERO, 0, -inf]]
    assert is_zero(sums[1]).tolist() == [True, False, True]
