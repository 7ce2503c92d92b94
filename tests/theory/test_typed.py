from dataclasses import replace

import numpy as np
import pytest
from numpy import inf
from numpy.testing import assert_allclose
from scipy import stats

from bdr_workbench.errors import InputError
from bdr_workbench.theory import closed_forms as forms
from bdr_workbench.theory.families import FAMILIES
from bdr_workbench.theory.rule import decide_many
from tests.theory.samples import IRIS, SPECIES, beliefs, described, fit

TYPED = [name for name, family in FAMILIES.items() if family.build]
EVEN, ZERO_ONE, WORD = np.array([0.5, 0.5]), 1 - np.eye(2), [("no", "yes")]
MEANS, SPREAD = np.array([[0.0, 0], [3, 1]]), np.array([[2, 0.5], [0.5, 1]])


def typed(model, categories, *classes):
    family, description = FAMILIES[model], described(len(classes), categories)
    tables = [
        [replace(t, values=np.reshape(v, t.values.shape)) for t, v in zip(blank, own, strict=True)]
        for blank, own in zip(family.template(description), classes, strict=True)
    ]
    return family.build(description, tables)


@pytest.mark.parametrize("model", TYPED)
@pytest.mark.parametrize("categories", [[None], [None] * 3, [("a", "b", "c"), None], WORD])
@pytest.mark.parametrize("count", [2, 11])
def test_a_template_builds_classes_that_differ(model, categories, count):
    family, description = FAMILIES[model], described(count, categories)
    assert family.objection(description) is None
    density = family.build(description, family.template(description))
    logs = density.log_density(density.sample(0, 20, np.random.default_rng(0)))
    assert np.isfinite(logs).all() and len(np.unique(logs, axis=0)) == count


@pytest.mark.parametrize(
    ("model", "covariance", "cause"),
    [
        ("gaussian-full", [[1, 0.5], [0, 1]], "not symmetric"),
        ("gaussian-full", [[1, 2], [2, 1]], "not positive definite"),
        ("gaussian-full", [[-1, 0], [0, 1]], "not positive definite"),
        ("gaussian-full", [[inf, 0], [0, 1]], "must hold numbers"),
        ("gaussian-shared", [[2, 0], [0, 1]], "shared by all"),
        ("gaussian-diagonal", [[1, 0.5], [0.5, 1]], "must be diagonal"),
    ],
)
def test_a_bad_covariance_names_its_class_and_fault(model, covariance, cause):
    with pytest.raises(InputError, match=f"“c1”.*{cause}"):
        typed(model, [None] * 2, ([0, 0], np.eye(2)), ([1, 1], covariance))


@pytest.mark.parametrize(
    ("model", "good", "bad", "cause"),
    [
        ("exponential", 1, 0, "above 0"),
        ("poisson", 1, -2, "above 0"),
        ("categorical", EVEN, [0.5, 0.6], "sums to 1.1"),
        ("joint-table", EVEN, [-0.5, 1.5], "negative"),
    ],
)
def test_bad_rates_and_probabilities_name_their_class(model, good, bad, cause):
    with pytest.raises(InputError, match=f"“c1”.*{cause}"):
        typed(model, [None], [good], [bad])


def test_tables_of_another_problem_are_refused():
    family = FAMILIES["gaussian-full"]
    with pytest.raises(InputError, match="3 × 1"):
        family.build(described(2, [None] * 3), family.template(described(2, [None])))


@pytest.mark.parametrize("model", ["categorical", "joint-table"])
def test_a_typed_zero_lets_the_snake_eat(model):
    frogs = typed(model, WORD, [[0, 1]], [[0.5, 0.5]]).marginal([0])
    cells = forms.enumerate_cells(frogs, 1, EVEN, np.array([[0, inf], [10, 0]]))
    assert cells.decisions.tolist() == [1, 0] and cells.risk == pytest.approx(2.5)


def test_the_word_free_gives_the_worked_values():
    density = typed("categorical", WORD, [[0.9, 0.1]], [[0.4, 0.6]])
    cells = forms.enumerate_cells(density, 1, EVEN, ZERO_ONE)
    assert_allclose(cells.belief.probabilities[1], [4 / 13, 6 / 7])
    assert cells.correct == pytest.approx(0.75)
    rare = forms.enumerate_cells(density, 1, np.array([0.9, 0.1]), ZERO_ONE)
    assert rare.belief.probabilities[1, 1] == pytest.approx(0.4) and not rare.decisions.any()


def test_cells_are_enumerated_for_counts_but_not_when_continuous_or_too_many():
    cells = forms.enumerate_cells(typed("poisson", [None], [2], [5]), 1, EVEN, ZERO_ONE)
    expected = (stats.poisson(2).cdf(3) + stats.poisson(5).sf(3)) / 2
    assert cells.correct == pytest.approx(expected, abs=1e-6)
    for model, size, rate in ("exponential", 1, 2), ("poisson", 6, 2), ("poisson", 1, 1e7):
        density = typed(model, [None] * size, [[1] * size], [[rate] * size])
        assert forms.enumerate_cells(density, size, EVEN, ZERO_ONE) is None


def test_distances_and_alphas_add_up_to_the_log_joint():
    density, priors = fit("gaussian-full", IRIS, SPECIES), np.array([0.2, 0.3, 0.5])
    means, covariances = map(np.array, zip(*map(density.ellipsoid, range(3)), strict=True))
    scores = forms.squared_distances(IRIS, means, covariances).T + forms.alphas(covariances, priors)
    logs = [
        stats.multivariate_normal(*each).logpdf(IRIS)
        for each in zip(means, covariances, strict=True)
    ]
    assert_allclose(scores, -2 * (np.transpose(logs) + np.log(priors)))


def test_the_sigmoid_keeps_its_half():
    ones = np.ones((2, 1, 1))
    distances = forms.squared_distances(np.array([[0.5], [1e6]]), np.array([[0], [2]]), ones)
    assert_allclose(forms.sigmoid(distances, forms.alphas(ones, EVEN)), [0.73105858, 0])


def test_the_hyperplane_has_the_worked_values_and_equal_risks_on_it():
    priors = np.array([0.7, 0.3])
    w, x0 = forms.hyperplane(MEANS, SPREAD, priors, ZERO_ONE)
    assert_allclose([w, x0], [[-1.42857143, -0.28571429], [2.10875818, 0.42175164]])
    loss = np.array([[-1, 2], [9.0, 1]])
    density = typed("gaussian-shared", [None] * 2, (MEANS[0], SPREAD), (MEANS[1], SPREAD))
    risks = (
        beliefs(density, [forms.hyperplane(MEANS, SPREAD, priors, loss)[1]], priors).probabilities.T
        @ loss
    )
    assert risks[0, 0] == pytest.approx(risks[0, 1])
    assert forms.hyperplane(MEANS * 0, SPREAD, priors, loss) is None


@pytest.mark.parametrize(
    ("loss", "threshold"),
    [
        ([[1, 3], [5, 0]], 1.6),
        ([[0, inf], [1, 0]], inf),
        ([[0, inf], [inf, 0]], 4),
        ([[1, 1], [1, 0]], None),
    ],
)
def test_the_ratio_threshold_weighs_regrets_by_priors(loss, threshold):
    log = forms.log_ratio_threshold(np.array([0.8, 0.2]), np.array(loss))
    assert (None if log is None else np.exp(log)) == pytest.approx(threshold)


@pytest.mark.parametrize(
    ("n", "prior", "mean"), [(1, 0.5, 0.69314718), (10, 0.5, 0.69314718), (10, 0.2, 0.55451774)]
)
def test_the_petrol_station_has_the_worked_thresholds(n, prior, mean):
    found = forms.exponential_threshold(1, 2, n, np.array([1 - prior, prior]), ZERO_ONE)
    assert found.mean == pytest.approx(mean) and found.zero_above and found.always == -1


@pytest.mark.parametrize("prior", [0, 0.01, 0.5, 0.99, 1])
@pytest.mark.parametrize(
    "loss", [ZERO_ONE, np.array([[0, 1], [7, 2]]), np.array([[0, inf], [1, 0]])]
)
def test_the_gap_threshold_is_the_rule_whichever_rate_is_larger(prior, loss):
    rates, priors, means = (
        [0.3, 0.9, 1, 1.1, 4],
        np.array([1 - prior, prior]),
        np.geomspace(1e-4, 99, 200),
    )
    found = forms.exponential_threshold(1, rates, 3, priors, loss)
    for rate, mean, above, always in zip(
        rates, found.mean, found.zero_above, found.always, strict=True
    ):
        logs = typed("exponential", [None], [1], [rate]).of_mean(3).log_density(means[:, None])
        expected = always if always >= 0 else means < mean if above else means > mean
        assert (decide_many(logs, priors, loss)[0] == expected).all()
