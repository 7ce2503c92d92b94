"""The cards show the values that were worked out by hand."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import mahalanobis

from bdr_workbench.formulas.copying import copied
from bdr_workbench.model.problem import Problem


def eight_places(expected):
    return pytest.approx(expected, abs=5e-9)


def test_hyperplane(controller, cards):
    controller.open.lesson("hyperplane")
    plane = cards()["hyperplane"]
    assert plane.numbers("w") == eight_places([-1.42857143, -0.28571429])
    assert plane.numbers("x₀") == eight_places([2.10875818, 0.42175164])
    assert r"0 & -1.429 & 2.109 \\" in copied(plane.card, "LaTeX")
    assert cards()["ratio"].formulas[1].endswith("= 2.333")


def test_sigmoid(controller, cards):
    controller.open.lesson("sigmoid")
    sigmoid = cards()["sigmoid"]
    assert sigmoid.formulas[-1].endswith(" 0.7311")
    assert sigmoid.run()["posterior_0"] == eight_places(0.73105858)
    assert "z is linear" in sigmoid.words
    controller.classes.type_parameter("B", 1, 0, 0, "4")
    assert "z is quadratic" in cards()["sigmoid"].words
    assert "hyperplane" not in cards()


def test_distances_and_alphas(controller, cards, iris):
    points, labels = iris
    controller.probe.select(np.array([70]))
    table = cards(all_features=True)["distance"]
    for j in range(3):
        mean, covariance = points[labels == j].mean(0), np.cov(points[labels == j].T, bias=True)
        distance = mahalanobis(points[70], mean, np.linalg.inv(covariance))
        alpha = np.log((2 * np.pi) ** 4 * np.linalg.det(covariance)) + 2 * np.log(3)
        assert table.numbers("distance d²")[j] == pytest.approx(distance**2)
        assert table.numbers("α")[j] == pytest.approx(alpha)


@pytest.mark.parametrize(
    ("n", "prior", "expected"), [(1, 0.5, 0.69314718), (10, 0.5, 0.69314718), (10, 0.2, 0.55451774)]
)
def test_petrol_station(controller, cards, n, prior, expected):
    controller.open.lesson("petrol-station")
    controller.data.set_observations(n)
    controller.classes.set_prior("worked", prior)
    gap = cards()["gap"]
    assert gap.formulas[-1].endswith(f"= {expected:.4f}")
    assert gap.run()["T"] == eight_places(expected)
    assert "“failed”) when the mean gap is at least T" in gap.words
    controller.classes.type_parameter("failed", 0, 0, 0, "3")
    assert "“failed”) when the mean gap is at most T" in cards()["gap"].words


def test_spam(controller, cards, write):
    rows = ["yes,spam"] * 6 + ["no,spam"] * 4 + ["yes,ham"] * 3 + ["no,ham"] * 27
    controller.open.files([write("\n".join(["free,class", *rows]))], ask=False)
    controller.classes.set_prior_mode("equal")
    correct = cards()["correct"]
    assert correct.texts("decide") == ["ham", "spam"]
    assert correct.numbers("its posterior") == pytest.approx([9 / 13, 6 / 7])
    assert correct.formulas[0].endswith("= 0.75")
    controller.classes.set_prior("spam", 0.1)
    assert cards()["correct"].texts("decide") == ["ham", "ham"]
    assert cards()["correct"].numbers("its posterior")[1] == pytest.approx(0.6)


def test_markov_chain(controller, cards):
    transitions = ((0.9, 0.1), (0.3, 0.7))
    controller.open.problem(replace(Problem.of_chain(["dry", "wet"]), transitions=transitions))
    chain = cards()["chain"]
    assert chain.numbers("to wet") == pytest.approx([0.1, 0.7])
    assert [formula.split("= ")[-1] for formula in chain.formulas] == ["0.85", "0.76"]
    assert chain.run()["correct_at_random"] == pytest.approx(0.76)


@pytest.mark.parametrize(
    ("poison", "dart", "risks", "decision"),
    [
        ("inf", 0, [10, 0], "regular"),
        ("inf", 0.1, [9, np.inf], "dart"),
        ("10", 0, [10, 0], "regular"),
        ("10", 0.1, [9, 1], "regular"),
    ],
)
def test_snakes(controller, cards, poison, dart, risks, decision):
    controller.open.lesson("snakes")
    controller.loss.type_cell(0, 1, poison)
    controller.classes.set_prior("dart", dart)
    (rule,) = cards().values()
    assert rule.numbers("risk") == pytest.approx(risks)
    assert f"“{decision}”" in rule.words


def test_the_likelihood_shortcut_needs_equal_priors(controller, cards):
    assert cards()["map"].table.columns[-1][0] == "likelihood"
    controller.classes.set_prior("setosa", 0.5)
    assert len(cards()["map"].table.columns) == 3


def test_a_tie_is_called_one(controller, cards):
    controller.open.lesson("sigmoid")
    keys = ("distance", "map", "rule")
    assert not any("tie" in cards()[key].words.split() for key in keys)
    controller.probe.place((1, 0))
    for key in keys:
        assert cards()[key].table.winner == 0
        assert "tie" in cards()[key].words.split()
