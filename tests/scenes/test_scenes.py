import numpy as np
import pytest
from scipy.optimize import brentq

from bdr_workbench.model.view import Window
from bdr_workbench.scenes.profile import profile_scene
from bdr_workbench.scenes.regions import regions_scene
from bdr_workbench.scenes.scene import Boxes, Canvas, Markers, Steady
from bdr_workbench.scenes.style import DARK, LIGHT, looks_of, to_rgb

CANVAS = Canvas(240, 160, LIGHT)
ASYMMETRIC = np.array([[0, 1, 1, 0.2], [1, 0, 1, 0.2], [1, 5, 0, 0.2]])


def layers_of(scene, kind):
    return [layer for layer in scene.layers if isinstance(layer, kind)]


@pytest.fixture
def costly(controller):
    controller.loss.add_action("reject", 0.2)
    controller.loss.type_cell(2, 1, "5")
    return controller


@pytest.mark.parametrize(
    "window", [None, Window((4.6, 5.0), (1.4, 1.8)), Window((-9, 20), (-5, 8))]
)
def test_every_pixel_holds_the_decision_of_the_rule(costly, iris, reference_posteriors, window):
    costly.view.set_window(window)
    regions = regions_scene(costly.analysis, CANVAS).layers[0]
    points = np.stack(np.meshgrid(regions.grid.xs, regions.grid.ys), axis=-1).reshape(-1, 2)
    risks = reference_posteriors(iris[0][:, 2:], iris[1], points) @ ASYMMETRIC
    assert np.array_equal(regions.decisions.ravel(), risks.argmin(axis=1))


def test_a_boundary_is_placed_to_a_fraction_of_a_pixel(controller, iris, reference_posteriors):
    regions = regions_scene(controller.analysis, CANVAS).layers[0]
    border = np.vstack(next(regions.outlines()).borders)
    posteriors = np.sort(reference_posteriors(iris[0][:, 2:], iris[1], border))
    # A pixel's step changes this log ratio by about 1.
    assert np.median(np.abs(np.log(posteriors[:, 2] / posteriors[:, 1]))) < 0.01


def test_rings_are_the_errors_of_the_plotted_rule(costly, iris, reference_posteriors):
    costly.loss.type_cell(1, 3, "9")
    points, labels = iris[0][:, 2:], iris[1]
    decisions = (reference_posteriors(points, labels, points) @ costly.analysis.loss.values).argmin(
        1
    )
    rings = layers_of(regions_scene(costly.analysis, CANVAS), Markers)[-1]
    assert len(rings.points)
    assert np.array_equal(rings.points, points[(decisions != labels) & (decisions < 3)])


def test_the_caption_says_which_rule_is_shown(controller):
    caption = regions_scene(controller.analysis, CANVAS).caption
    assert "petal length and petal width alone, not the one for all 4 features" in caption
    controller.data.set_features(["petal length", "petal width"])
    assert "alone" not in regions_scene(controller.analysis, CANVAS).caption


def test_with_one_feature_the_thresholds_are_where_risks_cross(
    controller, iris, reference_posteriors
):
    controller.data.set_features(["petal length"])
    controller.loss.type_cell(2, 1, "5")

    def lead(x):
        belief = reference_posteriors(iris[0][:, 2:3], iris[1], np.array([x, x]))[0]
        return belief[1] - 5 * belief[2]

    (bands,) = layers_of(regions_scene(controller.analysis, CANVAS), Boxes)
    assert bands.sides[2, 0] == pytest.approx(brentq(lead, 4, 5.5), abs=1e-8)


def test_the_profile_is_the_posterior_along_the_section(controller, iris, reference_posteriors):
    controller.view.set_section((4.0, 1.0), (6.0, 2.5))
    scene = profile_scene(controller.analysis, CANVAS)
    along = np.linspace(0, 1, 300)
    expected = reference_posteriors(
        iris[0][:, 2:], iris[1], np.outer(along, [2, 1.5]) + np.array([4, 1])
    )
    for line, truth in zip(layers_of(scene, Steady)[0].layers[-3:], expected.T, strict=True):
        assert np.interp(along, *line.points.T) == pytest.approx(truth, abs=2e-3)


def test_the_risk_map_runs_up_to_the_greatest_risk_in_view(costly):
    costly.view.set_show("risk")
    scale = regions_scene(costly.analysis, CANVAS).scale
    assert (scale.low, scale.high) == ("0", "0.2")  # no decision risks more than the reject


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_classes_have_distinct_colours_and_keep_them(theme):
    names = tuple(map(str, range(256)))
    looks = looks_of(names, names, theme)
    colours = np.array([to_rgb(look.colour) for look in looks[:20]])
    distances = np.linalg.norm(colours[:, None] - colours, axis=2) + 999 * np.eye(20)
    assert distances.min() > 30
    assert len({(look.colour, look.symbol) for look in looks}) == 256
    assert looks_of(("7", "2"), names, theme) == (looks[7], looks[2])
