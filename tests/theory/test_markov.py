from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.marks import as_matrix
from bdr_workbench.model.problem import Problem
from bdr_workbench.model.project import Project
from bdr_workbench.theory import markov
from bdr_workbench.theory.loss import LossMatrix

WEATHER = np.array([[0.9, 0.1], [0.3, 0.7]])


def forecast(transitions, loss=((0, 1), (1, 0))):
    problem = Problem(
        ("dry", "wet"), model="joint-table", kind="chain", transitions=as_matrix(transitions)
    )
    return Analysis(
        replace(Project.typed(problem), loss=LossMatrix.of(loss, problem.classes))
    ).cells


def test_the_rule_beats_drawing_the_prediction_at_random():
    cells = forecast(WEATHER)
    assert cells.decisions.tolist() == [0, 1]
    assert_allclose(cells.evidence, [0.75, 0.25])
    assert_allclose([cells.correct, cells.correct_at_random, cells.risk], [0.85, 0.76, 0.15])


def test_a_costly_miss_changes_the_prediction():
    cells = forecast(WEATHER, [[0, 1], [10, 0]])
    assert cells.decisions.tolist() == [1, 1] and cells.correct == pytest.approx(0.25)


def test_a_typed_zero_escapes_an_infinite_loss():
    chain, loss = np.array([[1, 0], [0.5, 0.5]]), [[0, 1], [np.inf, 0]]
    assert forecast(chain, loss).decisions.tolist() == [0, 1]


@pytest.mark.parametrize("gap", [-1, np.nan])
def test_a_gap_breaks_the_chain(gap):
    rows = markov.lagged([0, 1, 2, gap, 1, 0, 0, 2], 2)
    assert rows.histories.tolist() == [[0, 1], [1, 0], [0, 0]]
    assert (rows.following.tolist(), rows.positions.tolist()) == ([2, 0, 2], [2, 6, 7])


@pytest.mark.parametrize("chain", [WEATHER, np.array([[0.2, 0.8], [0.7, 0.3], [0.5, 0.5], [1, 0]])])
def test_a_simulated_chain_gives_back_its_matrix_and_its_long_run(chain):
    states = markov.simulate(chain, 50_000, seed=3)
    rows = markov.lagged(states, len(chain) // 2)
    counts = np.zeros_like(chain)
    np.add.at(
        counts.reshape(2, *[2] * rows.histories.shape[1]), (*rows.histories.T, rows.following), 1
    )
    assert_allclose(counts / counts.sum(axis=1, keepdims=True), chain, atol=0.015)
    assert_allclose(counts.sum(axis=1) / counts.sum(), markov.stationary(chain), atol=0.015)
    assert (states == markov.simulate(chain, 50_000, seed=3)).all()


@pytest.mark.parametrize(
    ("chain", "shares"),
    [
        ([[0, 1, 0], [0.5, 0, 0.5], [0, 1, 0]], [0.25, 0.5, 0.25]),
        ([[1, 0], [0.5, 0.5]], [1, 0]),
        ([[1 - 1e-12, 1e-12], [3e-12, 1 - 3e-12]], [0.75, 0.25]),
    ],
)
def test_cycles_traps_and_sticky_chains_have_a_long_run(chain, shares):
    assert_allclose(markov.stationary(np.array(chain)), shares, atol=1e-9)


def test_a_longer_memory_than_the_chain_has_changes_nothing():
    assert forecast(WEATHER[markov.all_histories(2, 11)[:, -1]]).correct == pytest.approx(0.85)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: markov.lagged([0, -1, 1], 1), "without a gap"),
        (lambda: markov.lagged([0, 1], 0), "1 or more"),
        (lambda: markov.all_histories(10, 9), "too large"),
        (lambda: markov.checked_transitions([[1, 0], [0.5, 0.6]]), "Row 2"),
        (lambda: markov.checked_transitions([[1, 0]] * 3), "a row for each"),
    ],
)
def test_bad_chains_name_the_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
