from fractions import Fraction

import numpy as np
import pytest
from numpy import inf
from numpy.testing import assert_allclose

from bdr_workbench.errors import InputError
from bdr_workbench.theory.dominance import never_chosen
from bdr_workbench.theory.loss import LossMatrix, class_balanced, ordinal_distance
from bdr_workbench.theory.priors import normalised, with_prior
from bdr_workbench.theory.rule import (
    LOG_ZERO,
    conditional_risk,
    decide,
    decide_many,
    is_zero,
    log_of,
    posterior,
)
from bdr_workbench.theory.scores import score
from bdr_workbench.theory.settings import Settings
from bdr_workbench.theory.thresholds import decision_intervals

ORDINARY, PREDATOR = np.array([[0, inf], [10, 0]]), np.array([[0, 10.0], [10, 0]])
ZERO_ONE, EVEN = 1 - np.eye(2), np.array([0.5, 0.5])


def belief(logs, priors=None):
    priors = np.full(len(logs), 1 / len(logs)) if priors is None else np.array(priors, float)
    return posterior(np.array(logs, dtype=float)[:, None], priors)


@pytest.mark.parametrize(
    ("loss", "dart", "risks", "action"),
    [
        (ORDINARY, 0, [10, 0], 1),
        (ORDINARY, 0.1, [9, inf], 0),
        (PREDATOR, 0, [10, 0], 1),
        (PREDATOR, 0.1, [9, 1], 1),
    ],
)
def test_snakes_weigh_frogs_whether_the_prior_or_the_likelihood_speaks(loss, dart, risks, action):
    shares = np.array([dart, 1 - dart], dtype=float)
    for frog in belief([0, 0], shares), belief(log_of(shares)):
        assert_allclose(conditional_risk(frog, loss)[:, 0], risks)
        assert decide(frog, loss) == action


def test_two_eyes_prove_a_person_among_cars_but_not_among_cats():
    assert belief([0, -inf]).probabilities[0] == 1
    assert belief([0, 0]).probabilities[0] == 0.5


@pytest.mark.parametrize("log", [-5000, LOG_ZERO, 40 * LOG_ZERO])
def test_an_underflow_or_an_empty_count_still_makes_the_risk_infinite(log):
    frog = belief([log, 0])
    assert frog.probabilities[0] == 0
    assert frog.log[0] == (-5000 if log == -5000 else -inf)
    assert conditional_risk(frog, ORDINARY)[1] == inf
    assert decide(frog, ORDINARY) == 0


def test_a_class_is_ruled_out_point_by_point():
    frogs = posterior(np.array([[-inf, LOG_ZERO, -3], [0, 0, 0]]), EVEN)
    assert decide(frogs, ORDINARY).tolist() == [1, 0, 0]


def test_both_zeros_survive_single_precision():
    logs = np.array([LOG_ZERO, -inf, -1e30], dtype=np.float32)
    assert is_zero(logs).tolist() == [True, True, False]
    assert np.isfinite(logs[0])


@pytest.mark.parametrize("logs", [[-inf, -inf], [LOG_ZERO, LOG_ZERO], [LOG_ZERO, 3 * LOG_ZERO]])
def test_impossible_evidence_falls_back_on_the_priors(logs):
    result = belief(logs, [0.3, 0.7])
    assert_allclose(result.probabilities[:, 0], [0.3, 0.7])
    assert result.unexplained == 1


def test_the_fallback_does_not_revive_a_class_that_is_ruled_out():
    result = belief([LOG_ZERO, -inf, LOG_ZERO], [0.1, 0.6, 0.3])
    assert_allclose(result.probabilities[:, 0], [0.25, 0, 0.75])


def test_when_all_risks_are_infinite_the_least_exposure_wins_and_then_the_finite_part():
    assert decide(belief([-6000, -5000, 0]), np.array([[0, inf], [inf, 0], [0, 9]])) == 1
    assert decide(belief([0, 0]), np.array([[inf, inf], [2, 1]])) == 1


def test_rounding_never_decides_a_tie():
    assert decide(belief([0, 1e-14]), ZERO_ONE) == 0
    assert decide(belief([0, 1e-10]), ZERO_ONE) == 1
    assert decide(belief(np.log([0.7, 0.3]), [0.3, 0.7]), ZERO_ONE) == 0


def test_actions_free_for_the_likely_class_are_told_apart_by_an_unlikely_one():
    assert decide(belief([0, -5000]), np.array([[0, 0], [1.0, 0]])) == 1


def test_zero_one_loss_picks_the_largest_joint_probability():
    logs, priors = np.random.default_rng(0).normal(0, 300, (4, 50_000)), np.arange(1, 5) / 10
    decisions, _ = decide_many(logs, priors, 1 - np.eye(4))
    assert (decisions == (logs + np.log(priors)[:, None]).argmax(axis=0)).all()


def test_decisions_match_exact_fractions_under_any_loss():
    random = np.random.default_rng(1)
    for _ in range(400):
        loss = random.choice([-2, 0, 0, 1, 3, inf], (3, 4))
        weights = random.integers(0, 4, 3) + np.array([1, 0, 0])
        costs = [[10**9 if cell == inf else Fraction(cell) for cell in each] for each in loss.T]
        risks = [sum(c * int(w) for c, w in zip(each, weights, strict=True)) for each in costs]
        assert decide(belief(log_of(weights / 7)), loss) == risks.index(min(risks))


def test_awkward_priors_are_accepted():
    priors = normalised([0, 1e-12, 1.0000000000000002], 3)
    assert_allclose(belief([50, 0, 0], priors).probabilities[:, 0], [0, 1e-12, 1])


@pytest.mark.parametrize(
    ("weights", "cause"),
    [([0, 0], "all zero"), ([1, -1], "negative"), ([1], "2 classes"), (["a", 1], "number")],
)
def test_bad_priors_name_the_cause(weights, cause):
    with pytest.raises(InputError, match=cause):
        normalised(weights, 2)


def test_setting_a_prior_moves_the_free_ones_in_proportion():
    priors = np.array([0.2, 0.2, 0.6])
    assert_allclose(with_prior(priors, 0, 0.6, np.zeros(3, bool)), [0.6, 0.1, 0.3])
    assert_allclose(with_prior(priors, 0, 0.6, np.array([False, True, True])), priors)


@pytest.mark.parametrize(
    "cells", [[[0, "x"], [1, 0]], [[0, 1]], [[0, np.nan], [1, 0]], [[0, -inf], [1, 0]]]
)
def test_a_bad_loss_is_refused(cells):
    with pytest.raises(InputError, match="loss"):
        LossMatrix.of(cells, "ab")


def test_a_loss_follows_its_classes_by_name():
    loss = LossMatrix.of([[0, 1, 2], [3, 0, 4], [5, 6, 0]], "abc").with_action("reject", 9)
    assert loss.for_classes("ca").values.tolist() == [[0, 5, 9], [2, 0, 9]]


def test_presets_weigh_by_rarity_and_by_steps():
    assert_allclose(class_balanced(np.array([0.2, 0.8])), [[0, 2.5], [0.625, 0]])
    assert ordinal_distance(np.ones(3) / 3)[0].tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    "settings", [{"shrinkage": 2}, {"shrinkage": np.nan}, {"smoothing": "x"}, {"unbiased": [1]}]
)
def test_a_bad_setting_says_what_is_allowed(settings):
    with pytest.raises(InputError, match="must be"):
        Settings(**settings)


@pytest.mark.parametrize(
    ("loss", "priors", "idle"),
    [
        ([[0, 1, 0.49], [1, 0, 0.49]], EVEN, []),
        ([[0, 1, 0.5], [1, 0, 0.5]], EVEN, [2]),
        ([[0, 1, 0], [1, 0, 1]], EVEN, [2]),
        (ORDINARY, EVEN, [1]),
        (ORDINARY, [0, 1], [0]),
        ([[0, inf], [inf, 0]], EVEN, []),
    ],
)
def test_actions_that_can_never_be_chosen_are_found(loss, priors, idle):
    assert never_chosen(np.array(loss, float), np.array(priors, float)) == idle


def test_an_infinite_loss_bars_no_action_if_its_class_can_be_ruled_out():
    assert never_chosen(ORDINARY, EVEN, np.array([[True, False], [True, True]])) == []


def test_scores_put_the_truth_in_rows_and_weigh_classes_by_their_priors():
    loss = np.array([[0, 1, inf, 0.5], [5, 0, 1, 0.5], [1, 1, 0, 0.5]])
    labels, decisions = np.array([0, 0, 0, 1]), np.array([0, 1, 3, 0])
    scores = score(labels, decisions, loss, np.array([0.25, 0.25, 0.5]))
    assert scores.confusion.tolist() == [[1, 1, 0, 1], [1, 0, 0, 0], [0, 0, 0, 0]]
    assert (scores.errors, scores.risk, scores.risk_at_priors) == (2, 6.5 / 4, (0.5 + 5) / 2)


def test_a_class_that_training_lacks_is_an_error_at_the_largest_finite_loss():
    scores = score(np.array([2]), np.array([0]), np.array([[-3, 0], [inf, -1]]), EVEN, 1)
    assert (scores.errors, scores.risk) == (1, -3)


def test_thresholds_are_refined_and_a_thin_run_between_them_is_found():
    def decide_at(x):
        return np.searchsorted([0.333, 0.3331], x)

    positions = np.linspace(0, 1, 11)
    edges, decisions = decision_intervals(decide_at, positions, decide_at(positions), 5)
    assert_allclose(edges, [0, 0.333, 0.3331, 1], atol=1e-9)
    assert decisions.tolist() == [0, 1, 2]
