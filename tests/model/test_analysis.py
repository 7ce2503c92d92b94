from dataclasses import replace

import numpy as np
import pytest

from bdr_workbench.datasets import import_files, load_example
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.explanation import explain
from bdr_workbench.model.project import Project


def test_iris_opens_on_the_petals(controller):
    assert controller.analysis.view.axes == ("petal length", "petal width")


def test_the_plotted_rule_is_the_one_fitted_to_its_two_features(
    controller, iris, reference_posteriors
):
    controller.view.set_axis(0, "sepal length")
    controller.view.set_axis(1, "sepal width")
    points, labels = iris
    for verdicts, columns in (
        (controller.results.plane, [0, 1]),
        (controller.results.whole, range(4)),
    ):
        expected = reference_posteriors(points[:, columns], labels, points[:, columns]).argmax(
            axis=1
        )
        assert np.array_equal(verdicts.decisions, expected)


def test_the_headline_risk_weighs_each_class_by_its_prior(controller):
    controller.classes.set_prior("versicolor", 0.8)
    scores = controller.results.whole.scores
    error_rates = 1 - np.diag(scores.confusion) / 50
    assert controller.analysis.headline_risk(scores) == pytest.approx(error_rates @ [0.1, 0.8, 0.1])
    assert scores.risk == pytest.approx(error_rates.mean())


def test_a_probed_row_is_explained_by_either_rule(controller, iris, reference_posteriors):
    controller.loss.type_cell(2, 1, "5")
    controller.probe.select(np.array([70]))
    points, labels = iris
    for all_features, columns in ((False, [2, 3]), (True, range(4))):
        controller.probe.use_all_features(all_features)
        why = explain(controller.analysis)
        expected = reference_posteriors(points[:, columns], labels, points[69:71, columns])[1]
        assert np.exp(why.log_posteriors) == pytest.approx(expected, rel=1e-9)
        assert why.risks == pytest.approx(expected @ [[0, 1, 1], [1, 0, 1], [1, 5, 0]], rel=1e-9)
        assert why.subject.startswith("Row 71, truly versicolor")


def test_penguins_work_as_they_come():
    results = Analysis(Project.of(load_example("penguins"))).results()
    assert results.whole.scores.rows == 344
    assert results.whole.scores.errors <= 3
    assert len(results.analysis.plane.drawn) == 342


def test_test_rows_of_an_unknown_class_are_errors_and_the_confusion_keeps_its_shape(write):
    training = write("x,y,class\n0.1,1.5,a\n0.4,1.1,a\n0.2,0.3,a\n5.1,5.5,b\n5.5,5.2,b\n5.2,6.1,b")
    test = write("class,y,x\na,1.0,0.2\nc,5.5,5.3", "other.csv")
    project = Project.of(import_files(training, test_paths=[test]))
    verdicts = Analysis(project).verdicts()
    assert verdicts.scores.confusion.tolist() == [[1, 0], [0, 0], [0, 1]]
    assert (verdicts.scores.errors, verdicts.scores.risk) == (1, 0.5)
    assert "“c”" in verdicts.notes[0]
    assert Analysis(replace(project, judged="training")).verdicts().scores.rows == 6


def test_a_drawn_sample_keeps_a_rare_class_while_scores_use_every_row(write):
    values = np.random.default_rng(0).normal(size=(20_003, 2)).round(4).tolist()
    lines = [f"{x},{y},{'rare' if row < 3 else 'common'}" for row, (x, y) in enumerate(values)]
    analysis = Analysis(Project.of(import_files(write("\n".join(["x,y,class", *lines])))))
    assert len(analysis.plane.drawn) < 5100
    assert {0, 1, 2} <= set(analysis.plane.drawn.tolist())
    assert analysis.verdicts().scores.rows == 20_003
