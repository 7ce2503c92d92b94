import numpy as np
import pytest
from scipy import optimize, spatial, stats
from sklearn import calibration, metrics

from bdr_workbench.theory import curves
from bdr_workbench.theory.rule import decide, posterior
from bdr_workbench.theory.scores import (
    Outcomes,
    best_constant,
    probability_scores,
    risk_interval,
    score,
)

ZERO_ONE, EQUAL, BOTH = 1 - np.eye(2), np.array([0.5, 0.5]), np.ones(2, dtype=bool)


def scored(confusion, loss=ZERO_ONE, priors=EQUAL):
    labels, decisions = (
        np.indices(np.shape(confusion)).reshape(2, -1).repeat(np.ravel(confusion), 1)
    )
    return score(labels, decisions, np.array(loss, dtype=float), np.array(priors))


def wilson(count, rows):
    return np.array(stats.binomtest(count, rows).proportion_ci(method="wilson"))


@pytest.fixture(params=[2, 4])
def judged(request):
    """Labels and posteriors with many ties."""
    generator = np.random.default_rng(request.param)
    labels = generator.integers(request.param, size=600)
    logs = generator.normal(size=(request.param, 600)) + np.eye(request.param)[:, labels]
    return labels, posterior(logs.round(1), np.full(request.param, 1 / request.param))


@pytest.mark.parametrize(("wrong", "right"), [(0, 20), (3, 147), (40, 1), (9, 0), (1, 99_999)])
def test_the_interval_of_a_zero_one_loss_is_wilsons(wrong, right):
    interval = risk_interval(scored([[right, wrong], [0, 0]]), False, BOTH)
    assert interval == pytest.approx(wilson(wrong, wrong + right), rel=1e-6, abs=1e-12)


@pytest.mark.filterwarnings("ignore:Values in x were outside bounds")  # the reference's optimiser
def test_the_interval_holds_every_risk_that_pearsons_test_accepts():
    counts, loss = np.array([50, 4, 2, 30]), np.array([-1, 1, 7, 0.5])
    accepted = optimize.NonlinearConstraint(
        lambda p: stats.chi2.ppf(0.95, 1) - ((counts - 86 * p) ** 2 / (86 * p)).sum(), 0, np.inf
    )
    rules = [accepted, optimize.LinearConstraint(np.ones(4), 1, 1)]
    ends = [
        sign
        * optimize.minimize(
            loss.__mul__(sign).dot,
            counts / 86,
            bounds=[(1e-6, 1)] * 4,
            constraints=rules,
            tol=1e-13,
        ).fun
        for sign in (1, -1)
    ]
    interval = risk_interval(scored(counts.reshape(2, 2), loss.reshape(2, 2)), False, BOTH)
    assert interval == pytest.approx(ends, rel=1e-4)


def test_the_interval_allows_for_a_costly_mistake_that_was_not_seen():
    scores = scored([[50, 0], [0, 50]], [[0, 1], [100, 0]])
    assert risk_interval(scores, False, BOTH) == pytest.approx(100 * wilson(0, 100))


def test_at_fixed_priors_the_interval_is_newcombes():
    scores = scored([[90, 10], [6, 14]], priors=[0.3, 0.7])
    gaps = np.hypot(0.3 * (wilson(10, 100) - 0.1), 0.7 * (wilson(6, 20) - 0.3))
    assert risk_interval(scores, True, BOTH) == pytest.approx(0.24 + gaps * [-1, 1])


def test_an_infinite_loss_gives_an_infinite_risk_only_where_it_happened():
    loss = [[0, np.inf], [1, 0]]
    assert risk_interval(scored([[9, 1], [0, 10]], loss), False, BOTH) is None
    assert risk_interval(scored([[10, 0], [10, 0]], loss), False, BOTH) == pytest.approx(
        wilson(10, 20)
    )
    assert best_constant(scored([[10, 0], [30, 0]], loss), False) == (0, 0.75)
    assert best_constant(scored([[0, 0], [30, 0]], loss), True) == (1, 0)


def test_rates_and_probability_scores_agree_with_scikit_learn(judged):
    labels, belief = judged
    chances, count = belief.probabilities.T, len(belief.probabilities)
    decisions = decide(belief, 1 - np.eye(count))
    found = Outcomes.of(metrics.confusion_matrix(labels, decisions), 1)
    assert found.sensitivity == metrics.recall_score(labels == 1, decisions == 1)
    assert found.specificity == metrics.recall_score(labels != 1, decisions != 1)
    assert found.precision == metrics.precision_score(labels == 1, decisions == 1)
    brier = np.square(chances - np.eye(count)[labels]).sum(axis=1).mean()
    expected = metrics.log_loss(labels, chances), brier
    assert probability_scores(belief, labels, np.full(600, 1 / 600)) == pytest.approx(expected)
    seen, said = calibration.calibration_curve(labels == 1, chances[:, 1], n_bins=10)
    bins = curves.reliability(chances[:, 1], labels == 1, np.ones(600))
    assert bins[:, :2] == pytest.approx(np.column_stack([said, seen]))


def test_a_rate_with_no_rows_is_none():
    found = Outcomes.of(np.array([[5, 0], [0, 0]]), 1)
    assert (found.sensitivity, found.specificity, found.precision) == (None, 1, None)


def test_the_roc_its_hull_and_the_cost_curve_agree_with_other_libraries(judged):
    labels, belief = judged
    roc, chances = (
        curves.Roc.of(curves.log_odds(belief, 1), labels == 1),
        belief.probabilities[1].round(12),
    )
    across, up, _ = metrics.roc_curve(labels == 1, chances, drop_intermediate=False)
    assert roc.points == pytest.approx(np.column_stack([across, up]))
    assert roc.area == pytest.approx(metrics.roc_auc_score(labels == 1, chances))
    corners = spatial.ConvexHull(np.vstack([roc.points, [1, 0]])).vertices
    assert roc.hull.tolist() == sorted(corners)[:-1]
    mixes = np.linspace(0, 1, 41)
    least = (np.outer(mixes, 1 - up) + np.outer(1 - mixes, across)).min(axis=1)
    assert np.interp(mixes, *roc.cost_curve.T) == pytest.approx(least)


def test_rows_are_ranked_where_their_posteriors_round_to_one():
    belief = posterior(np.array([[0.0, 0, 0, 0], [900, 1000, 2000, -np.inf]]), EQUAL)
    roc = curves.Roc.of(curves.log_odds(belief, 1), np.array([False, True, True, False]))
    assert roc.area == 1


def test_every_point_of_the_roc_is_the_bayes_rule_for_its_cost():
    generator = np.random.default_rng(0)
    labels = generator.integers(2, size=200)
    belief = posterior(np.array([np.zeros(200), 8 * generator.normal(labels - 0.5)]), EQUAL)
    roc = curves.Roc.of(curves.log_odds(belief, 1), labels == 1)
    assert len(roc.reachable) == 201
    for point in roc.reachable:
        loss = np.array([[0, 3], [3 * roc.miss_cost_for(point), 0]])
        scores = score(labels, decide(belief, loss), loss, EQUAL)
        assert scores.confusion[:, 1] / scores.counts == pytest.approx(roc.points[point])
        stakes = curves.Stakes.of(loss, scores.weights(False), 1)
        assert roc.point_at(stakes.threshold) == point
        assert stakes.risks(roc.points)[point] == pytest.approx(scores.risk)


def test_the_most_doubtful_rows_are_rejected_first_and_ties_together():
    curve = curves.reject_curve(
        np.array([0.4, 0, np.inf, 0.4, np.inf]), np.array([1, 0, 1, 0, 1]) > 0
    )
    assert curve == pytest.approx(np.array([[0, 0.6], [0.4, 1 / 3], [0.8, 0]]))
