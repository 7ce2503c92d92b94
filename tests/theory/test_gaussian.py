import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_allclose
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_digits

from bdr_workbench.errors import InputError
from bdr_workbench.theory.rule import LOG_ZERO
from bdr_workbench.theory.separation import balanced_rows, best_pair
from tests.theory.samples import IRIS, SPECIES, beliefs, fit, likeliest, sample_of

MODELS = [f"gaussian-{name}" for name in ("full", "shared", "diagonal", "spherical", "identity")]
POINTS, LABELS = IRIS[20:140], SPECIES[20:140]  # classes of 30, 50 and 40


def textbook(model, unbiased):
    classes = [POINTS[index == LABELS] for index in range(3)]
    own = [np.cov(rows.T, ddof=unbiased) for rows in classes]
    pooled = sum(np.cov(rows.T, ddof=0) * len(rows) for rows in classes) / (120 - 3 * unbiased)
    covariances = {
        "gaussian-full": own,
        "gaussian-shared": [pooled] * 3,
        "gaussian-diagonal": [np.diag(np.diag(each)) for each in own],
        "gaussian-spherical": [np.eye(4) * np.trace(pooled) / 4] * 3,
        "gaussian-identity": [np.eye(4)] * 3,
    }[model]
    return [(rows.mean(axis=0), each) for rows, each in zip(classes, covariances, strict=True)]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("unbiased", [False, True])
@pytest.mark.parametrize("seen", [[0, 1, 2, 3], [0, 2, 3], [1]])
def test_densities_and_posteriors_match_scipy(model, unbiased, seen):
    priors, points = np.array([0.2, 0.3, 0.5]), np.full_like(IRIS, nan)
    points[:, seen] = IRIS[:, seen]
    expected = np.array(
        [
            multivariate_normal(mean[seen], covariance[np.ix_(seen, seen)]).logpdf(IRIS[:, seen])
            for mean, covariance in textbook(model, unbiased)
        ]
    )
    density = fit(model, POINTS, LABELS, unbiased=unbiased)
    assert_allclose(density.log_density(points), expected, rtol=0, atol=1e-9)
    assert_allclose(
        beliefs(density, points, priors).probabilities,
        softmax(expected + np.log(priors)[:, None], axis=0),
        rtol=1e-9,
    )


@pytest.mark.parametrize(("unbiased", "variance"), [(False, 2 / 9), (True, 1 / 3)])
def test_three_points_have_the_worked_variances(unbiased, variance):
    density = fit(MODELS[0], [(1, 1), (2, 1), (2, 2)], [0, 0, 0], unbiased=unbiased)
    assert_allclose(np.diag(density.ellipsoid(0)[1]), variance)


def test_em_uses_the_incomplete_row():
    mean, covariance = fit(MODELS[0], [(1, 1), (2, 3), (3, 2), (4, nan)], [0] * 4).ellipsoid(0)
    assert_allclose(mean, [2.5, 2.25], rtol=1e-9)
    assert_allclose(covariance, [[1.25, 0.625], [0.625, 0.8125]], rtol=1e-9)


@pytest.mark.parametrize("model", MODELS[:2])
@pytest.mark.parametrize("gap", [False, True])
def test_many_rows_give_the_same_estimate_however_they_lie_in_memory(model, gap):
    points = np.random.default_rng(0).normal(size=(40_000, 4)).cumsum(axis=0) + 1e9
    points[:, 1], labels = 0.1, np.arange(40_000) % 2
    if gap:
        points[-1, 0] = nan
    by_rows, by_columns = (fit(model, np.array(points, order=order), labels) for order in "CF")
    assert by_rows.informative.tolist() == [True, False, True, True]
    assert_allclose(by_rows.means, by_columns.means, rtol=1e-15)
    assert_allclose(by_rows.ellipsoid(1)[1], by_columns.ellipsoid(1)[1], rtol=1e-10)


def test_a_determinant_near_1e_minus_244_is_no_trouble():
    points = np.random.default_rng(0).normal(size=(1000, 200)) * 0.28
    expected = multivariate_normal(points.mean(axis=0), np.cov(points.T, ddof=0)).logpdf(points)
    assert_allclose(fit(MODELS[0], points, [0] * 1000).log_density(points)[0], expected, atol=1e-8)


@pytest.mark.parametrize("model", MODELS[:3])
@pytest.mark.parametrize(
    ("scale", "shift"), [(0.01, 0), ([1e6, 1, 1, 1], 0), (1, [0, 0, 1e9, 0]), (1e-120, 0)]
)
def test_units_change_no_decision(model, scale, shift):
    moved = IRIS * scale + shift
    density = fit(model, moved, SPECIES)
    assert (likeliest(density, moved) == likeliest(fit(model, IRIS, SPECIES), IRIS)).all()
    assert not density.notes


@pytest.mark.parametrize(
    "odd", [[(9, 9), (10, 10), (11, 11)], [(9, 9)], [(9, 9), (9, 10), (9, 12)], [(9, nan)] * 2]
)
def test_a_singular_class_is_named_and_the_others_are_left_alone(odd):
    regular = [(1, 1), (2, 1), (2, 2)]
    labels = [0] * 3 + [1] * len(odd)
    density = fit(MODELS[0], regular + odd, labels)
    assert likeliest(density, regular + odd).tolist() == labels
    assert "“c1”" in density.notes[-1] and "0.1" in density.notes[-1]
    assert_allclose(density.ellipsoid(0)[1], np.cov(np.transpose(regular), ddof=0))


@pytest.mark.parametrize("model", MODELS)
def test_a_constant_feature_is_left_out(model):
    density = fit(model, np.column_stack([IRIS, np.full(150, 0.1)]), SPECIES)
    probes = np.column_stack([IRIS, np.full(150, 7.0)])
    assert_allclose(density.log_density(probes), fit(model, IRIS, SPECIES).log_density(IRIS))
    assert "“x4”" in density.notes[0]


@pytest.mark.parametrize("gaps", [False, True])
def test_a_repeated_column_is_survived(gaps):
    points = IRIS[:, [0, 1, 2, 3, 3]]
    if gaps:
        points[::7, 4] = nan
    density = fit(MODELS[0], points, SPECIES)
    assert (likeliest(density, points) == SPECIES).mean() > 0.95
    assert "singular" in density.notes[0]


def test_digits_err_on_three_and_a_half_per_cent():
    images, digits = load_digits(return_X_y=True)
    decisions = likeliest(fit(MODELS[0], images[::2], digits[::2]), images[1::2])
    assert (decisions != digits[1::2]).mean() == pytest.approx(0.035, abs=0.002)


@pytest.mark.parametrize("model", MODELS)
def test_a_far_point_has_finite_log_posteriors(model):
    belief = beliefs(fit(model, IRIS, SPECIES), [[1e4, -1e4, 1e4, nan], [1e4] * 4])
    assert_allclose(belief.probabilities.sum(axis=0), 1)
    assert np.isfinite(belief.log).all()


def test_an_overflowed_distance_rules_nothing_out():
    density = fit(MODELS[0], IRIS[:, :2], SPECIES)
    assert (density.log_density(np.array([[1e200, -1e200], [1e200, nan]])) == LOG_ZERO).all()
    assert (density.log_density_on_grid(np.array([1e200]), np.array([1e200])) == LOG_ZERO).all()


def test_a_row_with_nothing_observed_gets_the_priors():
    belief = beliefs(fit(MODELS[0], IRIS, SPECIES), [[nan] * 4], [0.2, 0.3, 0.5])
    assert_allclose(belief.probabilities[:, 0], [0.2, 0.3, 0.5])


@pytest.mark.parametrize(("scale", "cause"), [(1e200, "too large"), (1e-200, "too small")])
def test_values_that_cannot_be_squared_are_refused(scale, cause):
    with pytest.raises(InputError, match=cause):
        fit(MODELS[0], IRIS * scale, SPECIES)


def test_covariances_too_large_for_memory_are_refused():
    with pytest.raises(InputError, match="memory"):
        fit(MODELS[0], np.zeros((2, 10_000)), [0, 1])


def test_petals_separate_iris_best():
    assert best_pair(sample_of(IRIS, SPECIES)) == (2, 3)


def test_a_rare_class_keeps_rows_in_a_subsample():
    labels = np.repeat([0, 1], [100_000, 3])
    assert np.bincount(labels[balanced_rows(labels, 500)]).tolist() == [499, 3]
