import json

import numpy as np
import pytest

from bdr_workbench.cli.reports import evaluation
from bdr_workbench.model.lessons import lessons
from bdr_workbench.model.performance import nothing_to_judge, performance_of
from bdr_workbench.scenes.performance_views import PERFORMANCE_VIEWS
from bdr_workbench.scenes.scene import Canvas
from bdr_workbench.scenes.style import LIGHT

LOSSES = {
    "one infinite": "0,1,1;1,0,1;inf,inf,0",
    "all infinite": "0,inf,inf;inf,0,inf;inf,inf,0",
    "infinite when right": "inf,1,1;1,0,1;1,1,inf",
    "nothing at stake": "0,0,0;0,0,0;0,0,0",
    "gains": "-1,0,0;0,-1,0;0,0,-5",
    "huge": "0,1e300,1;1,0,1e-300;1e300,1,0",
}


def drawn_views(analysis):
    """Each view that applies, checked for numbers that cannot be drawn or printed."""
    performance = None if nothing_to_judge(analysis) else performance_of(analysis)
    assert "nan" not in json.dumps(evaluation(analysis, performance, ()), allow_nan=False).split(
        '"'
    )
    scenes = {
        name: kind.draw(analysis, Canvas(400, 400, LIGHT))
        for name, kind in PERFORMANCE_VIEWS.items()
        if not kind.objection(analysis)
    }
    for name, scene in scenes.items():
        assert 0 < np.diff([scene.x.limits, scene.y.limits]).min() < np.inf, name
        for layer in scene.layers:
            assert np.isfinite(getattr(layer, "points", getattr(layer, "sides", 0))).all(), name
    return scenes


@pytest.mark.parametrize("loss", LOSSES.values(), ids=LOSSES)
def test_awkward_losses_are_drawn_or_explained(controller, loss):
    controller.loss.paste(0, 0, loss)
    assert set(drawn_views(controller.analysis)) >= set(PERFORMANCE_VIEWS) - {"threshold"}


@pytest.mark.parametrize("name", lessons())
def test_every_lesson_has_its_views(controller, name):
    controller.open.lesson(name)
    assert drawn_views(controller.analysis)


@pytest.mark.parametrize("prior", ["0", "1"])
def test_extreme_priors_with_a_reject_that_always_wins(controller, prior):
    controller.classes.type_prior("virginica", prior)
    controller.loss.add_action("reject", -1)
    assert "roc" in drawn_views(controller.analysis)
    assert performance_of(controller.analysis).reject_rate == 1


def test_test_rows_that_lack_one_class_and_add_another(controller, write):
    training = write("x,class\n0.1,a\n0.4,a\n0.2,a\n5.1,b\n5.5,b\n5.2,b", "train.csv")
    controller.open.files([training, write("x,class\n0.3,a\n5.3,c", "test.csv")])
    assert "roc" not in drawn_views(controller.analysis)
    assert "both “b” and another" in PERFORMANCE_VIEWS["roc"].objection(controller.analysis)
    assert performance_of(controller.analysis).class_errors == {"a": 0, "b": None, "c": 1}


def test_missing_values_categories_and_constant_features(controller, write):
    lines = [f"{n % 7 / 3 if n % 5 else ''},{'uvw'[n % 3]},1.5,{'ab'[n % 2]}" for n in range(40)]
    controller.open.files([write("\n".join(["x,word,same,class", *lines]))])
    for feature in controller.analysis.dataset.feature_names:
        controller.validation.set("feature", feature=feature)
        assert drawn_views(controller.analysis).keys() == PERFORMANCE_VIEWS.keys()


def test_the_threshold_plot_marks_the_bayes_threshold_at_the_rules_own_risk(controller, blobs_file):
    controller.open.files([blobs_file("ab", rows_each=200)])
    controller.loss.paste(0, 0, "-1,2;8,1")
    controller.classes.type_prior("a", "0.7")
    *_, bayes, best = drawn_views(controller.analysis)["threshold"].layers
    assert bayes.points[0] == pytest.approx([0.3, performance_of(controller.analysis).risk])
    assert best.points[0, 1] <= bayes.points[0, 1]
