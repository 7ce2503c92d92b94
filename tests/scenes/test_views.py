import numpy as np
import pytest
from matplotlib.path import Path
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal

from bdr_workbench.model.explanation import explain
from bdr_workbench.model.lessons import lessons
from bdr_workbench.model.probe import probe_values
from bdr_workbench.model.tallies import tallies
from bdr_workbench.model.templates import match_of
from bdr_workbench.scenes.belief import CORNERS
from bdr_workbench.scenes.parts import tints
from bdr_workbench.scenes.scene import (
    CHARACTER_WIDTH,
    Area,
    Boxes,
    Canvas,
    Line,
    Markers,
    Picture,
    Steady,
    Text,
)
from bdr_workbench.scenes.style import LIGHT
from bdr_workbench.scenes.views import figure_of, main_views

CANVAS = Canvas(640, 420, LIGHT)


@pytest.fixture
def draw(controller):
    def layers(view, kind):
        scene = figure_of(controller.analysis, view).draw(CANVAS)
        return [layer for layer in scene.layers if isinstance(layer, kind)]

    return layers


def texts(draw, view):
    return [layer.text for layer in draw(view, Text)]


@pytest.mark.parametrize("name", lessons())
def test_every_view_of_a_lesson_has_finite_limits_and_a_caption(controller, name):
    controller.open.lesson(name)
    for profile in ("posteriors", "densities", "log-joints", "risks"):
        controller.view.set_profile(profile)
        for view in ("profile", *(main_views(controller.analysis) if profile == "risks" else ())):
            scene = figure_of(controller.analysis, view).draw(CANVAS)
            assert (np.diff([scene.x.limits, scene.y.limits]) > 0).all()
            assert "nan" not in scene.caption.split() and scene.caption.endswith(".")


def test_the_lower_plot_shows_log_joints_and_risks(controller, draw, iris):
    controller.view.set_section((4.0, 1.0), (6.0, 2.5))
    controller.loss.type_cell(2, 1, "5")
    rows = [iris[0][iris[1] == label, 2:] for label in range(3)]
    logs = [
        multivariate_normal(r.mean(axis=0), np.cov(r.T, bias=True)).logpdf([6, 2.5]) for r in rows
    ]
    joints = np.array(logs) - np.log(3)
    risks = np.exp(joints) @ controller.analysis.loss.values / np.exp(joints).sum()
    for profile, expected in (
        ("log-joints", joints),
        ("densities", np.exp(joints)),
        ("risks", risks),
    ):
        controller.view.set_profile(profile)
        assert draw("profile", Steady)[0].layers[2].points[-1, 1] == pytest.approx(expected[2])


def test_two_classes_change_action_where_their_lines_cross(controller, draw):
    controller.open.lesson("reject")
    assert draw("belief", Boxes)[0].sides[1:, 0] == pytest.approx([0.2, 0.8])


def test_the_triangle_is_divided_by_the_loss(controller, draw):
    controller.loss.paste(0, 0, "0\t1\t4\n2\t0\t1\n1\t5\t0")
    controller.loss.add_action("reject", 0.6)
    beliefs = np.random.default_rng(0).dirichlet(np.ones(3), 500)
    decisions = (beliefs @ controller.analysis.loss.values).argmin(axis=1)
    colours, areas = tints(controller.analysis, LIGHT), draw("belief", Area)
    assert len(areas) == 4
    for area in areas:
        inside = Path(area.points).contains_points(beliefs @ CORNERS)
        assert np.array_equal(inside, decisions == colours.index(area.colour))


def test_the_threshold_curve_passes_through_the_worked_value(controller, draw):
    controller.open.lesson("petrol-station")
    controller.data.set_observations(10)
    controller.classes.type_prior("worked", "0.2")
    assert draw("gap-threshold", Markers)[0].points[0] == pytest.approx([2, 0.55451774])
    assert np.interp(2, *draw("gap-threshold", Line)[1].points.T) == pytest.approx(
        0.55451774, abs=1e-4
    )


def test_w_and_x0_are_drawn_at_one_scale(controller, draw):
    controller.open.lesson("hyperplane")
    (arrow,) = (line for line in draw("regions", Line) if line.arrow)
    assert arrow.points[0] == pytest.approx([2.10875818, 0.42175164])
    dx, dy = np.diff(arrow.points, axis=0)[0]
    assert dx < 0 and dx / dy == pytest.approx(1.42857143 / 0.28571429)
    scene = figure_of(controller.analysis, "regions").draw(CANVAS)
    assert np.ptp(scene.x.limits) / np.ptp(scene.y.limits) == pytest.approx(640 / 420)


def test_the_sigmoid_is_drawn_over_the_posterior(controller, draw):
    controller.open.lesson("sigmoid")
    xs, ys = draw("profile", Line)[-1].points.T
    assert ys == pytest.approx(1 / (1 + np.exp(2 * xs - 2)))


def test_cells_carry_their_decision_and_posterior(controller, draw):
    controller.open.lesson("spam")
    assert f"spam: P = {989 / (989 + 252):.3g}" in texts(draw, "regions")
    assert "P(correct) = " in figure_of(controller.analysis, "regions").draw(CANVAS).caption
    controller.data.use_features(["remove"], True)
    assert len(texts(draw, "regions")) == 4


def test_the_numbers_of_a_chain_stay_inside_the_picture(controller):
    controller.open.lesson("markov-chain")
    scene = figure_of(controller.analysis, "chain").draw(CANVAS)
    pixel = np.ptp(scene.x.limits) / CANVAS.width
    for label in (layer for layer in scene.layers if isinstance(layer, Text)):
        half = len(label.text) * CHARACTER_WIDTH * pixel / 2
        assert abs(label.at[0]) + half < scene.x.limits[1]


def test_a_long_history_is_spelled_out_down_its_circle(controller, draw):
    controller.open.lesson("markov-chain")
    controller.data.set_order(3)
    assert texts(draw, "chain").count("dry") == texts(draw, "chain").count("wet") == 12


def test_the_chain_shows_the_counted_transitions(controller, draw):
    controller.open.lesson("markov-chain")
    states = controller.project.source.table.column("weather").values.astype(int)
    counts = np.bincount(2 * states[:-1] + states[1:]).reshape(2, 2)
    shares = counts / counts.sum(axis=1, keepdims=True)
    assert {f"{share:.3g}" for share in shares.ravel()} <= set(texts(draw, "chain"))


def test_a_row_stands_beside_its_template_and_its_neighbour(controller, draw):
    controller.open.lesson("templates")
    controller.probe.step(1, errors_only=True)
    data, row = controller.analysis.dataset, match_of(controller.analysis).row
    image, training = data.test.values[[row]], data.training
    means = np.array([training.values[training.labels == j].mean(axis=0) for j in range(10)])
    assert cdist(image, means).argmin() != data.test.labels[row]
    expected = [
        *means,
        image,
        means[cdist(image, means).argmin()],
        training.values[cdist(image, training.values).argmin()],
    ]
    for picture, pixels in zip(draw("templates", Picture), expected, strict=True):
        assert picture.shades == pytest.approx(pixels.reshape(8, 8) / 16)


def test_a_probe_shows_its_neighbours(controller, draw):
    controller.open.lesson("nearest-neighbour")
    controller.classes.set_option("k", 3)
    controller.probe.place((2.0, 800.0))
    rows = controller.analysis.dataset.training.values
    expected = rows[np.argsort(cdist([[2, 800]], rows)[0])[:3]]
    assert np.array([line.points[1] for line in draw("regions", Line)]) == pytest.approx(expected)


def test_the_probe_explains_the_row_that_the_templates_show(controller):
    controller.open.lesson("templates")
    why = explain(controller.analysis)
    assert why.decision == controller.results.whole.decisions[match_of(controller.analysis).row]
    assert why.subject.endswith("all 64 features")


def test_the_templates_step_through_the_rows_of_a_confusion_cell(controller):
    controller.open.lesson("templates")
    tally = tallies(controller.results, None)["headline"]
    wrong = tally.scores.confusion * (1 - np.eye(10))
    cell = np.unravel_index(wrong.argmax(), wrong.shape)
    controller.validation.select_cell(tally, *cell)
    shown = []
    for _ in tally.table_rows(*cell):
        shown.append(controller.analysis.rows.table_rows[match_of(controller.analysis).row])
        controller.probe.step(1, errors_only=True)
    assert shown == list(tally.table_rows(*cell)) and len(shown) > 1


def test_the_templates_leave_typed_values_and_other_views_alone(controller):
    controller.open.lesson("templates")
    controller.probe.step(1, errors_only=False)
    controller.probe.type_value(20, "3")
    assert probe_values(controller.analysis)[20] == 3
    controller.probe.use_all_features(False)
    controller.data.use_features(controller.analysis.dataset.feature_names[:1], False)
    assert not controller.analysis.explains_all_features
