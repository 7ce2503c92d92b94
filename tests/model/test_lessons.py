"""Each lesson's steps are followed here, and what it says to notice is checked."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from bdr_workbench.model.explanation import explain
from bdr_workbench.model.lessons import lessons
from bdr_workbench.model.live_text import filled_in
from bdr_workbench.scenes.trace import trace_of
from bdr_workbench.theory.closed_forms import hyperplane


@pytest.fixture
def figure(controller):
    def shown(name):
        text = filled_in("{{" + name + "}}", controller.results_as_seen).split("\n")[0]
        return float(text.replace(",", "").replace("−", "-").removesuffix("%"))

    return shown


def thresholds(controller):
    return trace_of(controller.analysis).intervals(controller.analysis)[0][1:-1].tolist()


@pytest.mark.parametrize("name", lessons())
def test_every_figure_of_a_lesson_is_filled_in(controller, name):
    controller.open.lesson(name)
    text = filled_in(controller.project.notes, controller.results_as_seen)
    assert "{{" in controller.project.notes
    assert not re.search("[{}–]", text)
    assert "**Try**" in text and "**Notice**" in text


def test_other_braces_stay_as_typed_and_an_absent_figure_is_a_dash(controller):
    text = "{{x}} {{_scores}} {{risk | a}} {{prior | dog}} {{correct}} {{risk}}"
    figures, footnote = filled_in(text, controller.results).split("\n\n")
    assert figures == "{{x}} {{_scores}} {{risk | a}} – – 0.02"
    assert "count the training rows" in footnote
    controller.validation.set("validation", method="training")
    assert filled_in(text, controller.results_as_seen) == figures


def test_nearest_neighbour(controller, figure):
    controller.open.lesson("nearest-neighbour")
    data = controller.analysis.dataset
    for metric, scale in (("euclidean", 1), ("standardized", data.training.values.std(axis=0))):
        controller.classes.set_option("metric", metric)
        nearest = cdist(data.test.values / scale, data.training.values / scale).argmin(axis=1)
        assert figure("errors") == (data.training.labels[nearest] != data.test.labels).sum()
    before = controller.results.whole.decisions
    controller.loss.type_cell(1, 2, "10")
    assert np.array_equal(controller.results.whole.decisions, before)


def test_face_detector(controller, figure):
    controller.open.lesson("face-detector")
    assert thresholds(controller) == pytest.approx([1.25 + np.log(4) / 2.5])
    alarms, misses = figure("count|background|face"), figure("count|face|background")
    controller.loss.type_cell(1, 0, "20")
    assert figure("count|background|face") > alarms and figure("count|face|background") < misses


def test_snakes(controller):
    def risks_and_decision():
        why = explain(controller.analysis)
        return pytest.approx(why.risks.tolist()), controller.analysis.classes[why.decision]

    controller.open.lesson("snakes")
    assert risks_and_decision() == ([9, np.inf], "dart")
    controller.classes.type_prior("dart", "0")
    assert risks_and_decision() == ([10, 0], "regular")
    controller.classes.type_prior("dart", "0.1")
    controller.loss.type_cell(0, 1, "10")
    assert risks_and_decision() == ([9, 1], "regular")


def test_people_cars_and_cats(controller, figure):
    controller.open.lesson("people-cars-cats")
    assert (figure("likelihood|person"), figure("posterior|person")) == (1, 1)
    controller.classes.use("cat", True)
    assert (figure("likelihood|person"), figure("posterior|person")) == (1, 0.5)


def test_petrol_station(controller, figure):
    controller.open.lesson("petrol-station")
    assert thresholds(controller) == pytest.approx([0.69314718])
    assert figure("error rate") == pytest.approx(37.5, abs=2.5)
    controller.data.set_observations(10)
    assert thresholds(controller) == pytest.approx([0.69314718])
    assert figure("error rate") == pytest.approx(13.9, abs=5)
    controller.classes.type_prior("worked", "0.2")
    assert thresholds(controller) == pytest.approx([0.55451774])
    controller.probe.type_observations("0.3 0.9, 0,2; 0.6")
    odds = 0.2 * 2**4 * np.exp(-2 * 2.0) / (0.8 * np.exp(-2.0))
    assert figure("posterior|worked") == pytest.approx(odds / (1 + odds), abs=5e-4)


def test_hyperplane(controller):
    controller.open.lesson("hyperplane")
    analysis = controller.analysis
    (first, covariance), (second, _) = map(analysis.fitted.density.ellipsoid, (0, 1))
    w, x0 = hyperplane(np.array([first, second]), covariance, analysis.priors, analysis.loss.values)
    assert [*w, *x0] == pytest.approx([-1.42857143, -0.28571429, 2.10875818, 0.42175164])


def test_templates(controller, figure):
    controller.open.lesson("templates")
    by_templates = figure("errors")
    controller.classes.set_model("gaussian-full")
    by_covariances = figure("errors")
    controller.classes.set_model("nearest-neighbor")
    assert figure("errors") < by_covariances < by_templates


def test_sigmoid(controller, figure):
    controller.open.lesson("sigmoid")
    assert figure("posterior|A") == 0.731
    controller.classes.type_parameter("B", 1, 0, 0, "9")
    assert len(thresholds(controller)) == 2


def test_markov_chain(controller, figure):
    controller.open.lesson("markov-chain")
    first_order = figure("correct")
    assert figure("correct at random") < first_order - 0.1
    controller.data.set_order(3)
    assert figure("correct") == pytest.approx(first_order, abs=0.01)


def test_spam(controller, figure):
    controller.open.lesson("spam")
    assert figure("posterior|spam") == pytest.approx(989 / (989 + 252), abs=5e-4)
    controller.classes.type_prior("spam", "0.1")
    assert figure("decided|spam") == 0


def test_reject(controller, figure):
    controller.open.lesson("reject")
    referred, errors = figure("decided|refer"), figure("errors")
    controller.loss.paste(0, 2, "0.05\n0.05")
    assert figure("decided|refer") > referred and figure("errors") < errors
    controller.loss.paste(0, 2, "0.6\n0.6")
    assert controller.analysis.unused_actions == ("refer",)
    controller.loss.type_cell(1, 0, "10")
    assert figure("decided|refer") > 0


def test_with_no_rows_the_risk_in_notes_is_the_bayes_risk(controller, figure):
    controller.open.lesson("hyperplane")
    assert figure("risk") == 0.125
