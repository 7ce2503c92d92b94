"""Each gesture on the model and on painted data, with real mouse and key events."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog
from scipy.stats import norm

from bdr_workbench.model.explanation import explain

KEY, LEFT = Qt.Key, Qt.MouseButton.LeftButton


def drag(user, start, end, release=True):
    user.drag(user["regionsPlot"].viewport(), user.at(start), user.at(end), release=release)


def gaussian(user, index):
    return user.analysis.fitted.density.ellipsoid(index)


def handles(user, name):
    return user.controller.grips.handles(user["regionsPlot"].pixel)[name]


def steps(user):
    return len(user.controller.history.past)


def test_a_dragged_mean_is_marked_survives_a_loss_edit_and_goes_back(user, iris):
    estimate = iris[0][iris[1] == 1].mean(axis=0)
    drag(user, estimate[2:], (3.0, 2.0))
    assert gaussian(user, 1)[0] == pytest.approx([*estimate[:2], 3, 2], abs=0.02)
    assert steps(user) == 1
    assert user["parameterTabs"].tabText(0) == "Mean μ · by hand"
    assert "set by hand" in user["caption"].text()
    user.type_in("lossTable", 2, 1, "5")
    assert gaussian(user, 1)[0][2:] == pytest.approx([3, 2], abs=0.02)
    user.click("restoreEstimate")
    assert gaussian(user, 1)[0] == pytest.approx(estimate)
    assert user.analysis.fitted.is_estimated


def test_escape_cancels_a_drag(user):
    before = user.controller.project
    drag(user, gaussian(user, 0)[0][2:], (3.0, 2.0), release=False)
    assert user.controller.project.by_hand
    user.press("regionsPlot", KEY.Key_Escape)
    user.qtbot.mouseMove(user["regionsPlot"].viewport(), user.at((4.0, 1.0)))
    user.qtbot.mouseRelease(user["regionsPlot"].viewport(), LEFT)
    assert (user.controller.project.by_hand, steps(user)) == (before.by_hand, 0)


@pytest.mark.parametrize("model", ["gaussian-full", "gaussian-shared"])
def test_a_handle_stretches_and_turns_the_ellipse_through_the_pointer(user, model):
    user.choose("modelChoice", model)
    user.click("moveTool")
    (mean, before), other = gaussian(user, 2), gaussian(user, 0)[1]
    drag(user, handles(user, "virginica")[1], (4.6, 2.4))
    after = gaussian(user, 2)[1]
    offset = np.array([4.6, 2.4]) - mean[2:]
    assert offset @ np.linalg.solve(after[2:, 2:], offset) == pytest.approx(4, rel=0.06)
    assert after[2, 3] < 0 < before[2, 3]
    assert after[:2, :2] == pytest.approx(before[:2, :2])
    assert np.linalg.eigvalsh(after).min() > 0
    assert gaussian(user, 0)[1] == pytest.approx(after if "shared" in model else other)


@pytest.mark.parametrize("model", ["gaussian-diagonal", "gaussian-spherical"])
def test_a_handle_keeps_the_form_of_its_model(user, model):
    user.choose("modelChoice", model)
    user.click("moveTool")
    mean, before = gaussian(user, 2)
    handle = handles(user, "virginica")[3]
    drag(user, handle, mean[2:] + 0.5 * (handle - mean[2:]))
    after = gaussian(user, 2)[1]
    assert np.count_nonzero(after) == 4
    ratios = sorted(np.diagonal(after) / np.diagonal(before))
    assert ratios == pytest.approx([0.25] * 4 if "sph" in model else [0.25, 1, 1, 1], abs=0.03)


def test_keys_move_a_mean_and_a_handle(user):
    user.click("moveTool")
    mean, covariance = gaussian(user, 0)
    user.press("regionsPlot", KEY.Key_Right)
    assert gaussian(user, 0)[0] - mean == pytest.approx(
        [0, 0, 12 * user["regionsPlot"].pixel[0], 0]
    )
    user.press("regionsPlot", KEY.Key_Up, Qt.KeyboardModifier.AltModifier)
    assert gaussian(user, 0)[1][3, 3] > covariance[3, 3]


def test_a_typed_covariance_stays_symmetric_and_an_invalid_one_is_refused(user):
    user.click("parameterTabs", user["parameterTabs"].tabRect(1).center())
    user.type_in("parameterTable", 0, 1, "0.05")
    assert gaussian(user, 0)[1][[0, 1], [1, 0]].tolist() == [0.05, 0.05]
    user.type_in("parameterTable", 0, 1, "7")
    panel = user["parameterPanel"]
    assert "not positive definite" in panel.problem.text()
    assert (panel.refused, gaussian(user, 0)[1][0, 1], steps(user)) == ((0, 1), 0.05, 1)


def test_a_threshold_of_your_own_shows_the_risk_that_it_adds(user):
    user.controller.open.lesson("sigmoid")
    user.settle()
    height = 0.9 * user["regionsPlot"].shown.y.limits[1]
    drag(user, (1.0, height), (2.0, height))
    assert user.analysis.view.own_rule.thresholds == pytest.approx([2], abs=0.03)
    user["ownThresholds"].selectAll()
    user.qtbot.keyClicks(user["ownThresholds"], "1.5\r")
    mine, bayes = (norm.sf(1.5) + norm.cdf(-0.5)) / 2, norm.cdf(-1)
    expected = f"risk is {mine:.4g}: {mine - bayes:.3g} above the Bayes rule's {bayes:.4g}"
    assert expected in user["caption"].text()


def test_the_first_stroke_paints_on_a_copy_and_is_one_step(start, iris_file):
    user, content = start(iris_file), iris_file.read_bytes()
    before = user.controller.project
    user.click("paintTool")
    user.choose("paintClass", "virginica")
    drag(user, (2.0, 2.0), (3.0, 2.0))
    rows = user.analysis.dataset.training
    assert len(rows) > 160 and set(rows.labels[150:]) == {2}
    assert rows.values[150:].mean(axis=0) == pytest.approx([2.5, 2], abs=0.15)
    assert gaussian(user, 2)[0] == pytest.approx(rows.values[rows.labels == 2].mean(axis=0))
    user.trigger("undo")
    assert user.controller.project.source is before.source
    assert iris_file.read_bytes() == content


@pytest.mark.parametrize("model", ["gaussian-full", "nearest-neighbor", "kernel"])
def test_each_brush_on_an_empty_canvas(user, model):
    def rows():
        training = user.analysis.dataset.training
        return pytest.approx(np.column_stack([training.values, training.labels]), abs=0.06)

    user.click("paintTool")
    user.pick("freshCanvas", "Empty canvas")
    user.choose("modelChoice", model)
    user.click("pointBrush")
    for name, place in (("A", (-3, 0)), ("A", (-2, 3)), ("B", (3, 0)), ("B", (2, -3))):
        user.choose("paintClass", name)
        user.click("regionsPlot", user.at(place))
    assert rows() == np.array([[-3, 0, 0], [-2, 3, 0], [3, 0, 1], [2, -3, 1]])
    user.click("moveBrush")
    drag(user, (3, 0), (4, 2))
    user.click("eraseBrush")
    user.click("regionsPlot", user.at((2, -3)))
    user.click("addClass")
    user.click("relabelBrush")
    user.click("regionsPlot", user.at((-2, 3)))
    assert rows() == np.array([[-3, 0, 0], [-2, 3, 2], [4, 2, 1]])
    assert not user.controller.fit_pending
    assert user.controller.results.whole.decisions.tolist() == [0, 2, 1]


def test_painting_by_keys_and_a_seeded_generator(user):
    user.click("paintTool")
    user.pick("freshCanvas", "Moons")
    first = user.analysis.dataset.training.values
    user.click("pointBrush")
    user.press("regionsPlot", KEY.Key_Space)
    assert len(user.analysis.rows) == 301
    user.pick("freshCanvas", "Moons")
    assert np.array_equal(user.analysis.dataset.training.values, first)


def test_a_slice_follows_its_sliders_and_goes_through_a_row(user, iris, reference_posteriors):
    user.choose("planeChoice", "slice")
    assert (
        "slice through the rule for all 4 features, at sepal length 5.84" in user["caption"].text()
    )
    assert "wrong by the rule on all features" in [
        key.text for key in user["regionsPlot"].shown.legend
    ]
    user.press("sliceSlider0", KEY.Key_End)
    assert user.analysis.plane.anchor[0] == iris[0][:, 0].max()
    user.click("regionsPlot", user.at((3.0, 1.1)))
    user.click("throughRow")
    user.click("regionsPlot", user.at((4.4, 1.9)))
    point = [*iris[0][98, :2], *user.analysis.view.gaze.probe]
    expected = reference_posteriors(*iris, np.array([point, point]))[0]
    assert np.exp(explain(user.analysis).log_posteriors) == pytest.approx(expected)


def test_hovering_reads_out_the_decision_and_changes_nothing(user, iris, reference_posteriors):
    plot, place, before = user["regionsPlot"], user.at((5.0, 1.65)), user.controller.project
    for step in (QPoint(3, 3), QPoint()):
        user.qtbot.mouseMove(plot.viewport(), place + step)
        user.qtbot.wait(20)
    point = plot.to_data(QPointF(place))
    expected = reference_posteriors(iris[0][:, 2:], iris[1], np.array([point, point]))[0]
    look, chance, risk = plot.readout.lines[0]
    assert plot.readout.isVisible() and user.controller.project is before
    assert look.name == user.analysis.classes[expected.argmax()]
    assert [float(chance), float(risk)] == pytest.approx(
        [expected.max(), 1 - expected.max()], abs=1e-3
    )


def test_the_probe_is_typed_in_all_features_and_dragged(user, iris, reference_posteriors):
    user.click("typeProbe")
    for row, text in enumerate(("6", "2.7", "5.1", "0.5")):
        user.type_in("probeTable", row, 0, text)
    drag(user, (5.1, 0.5), (5.0, 1.6))
    values = [float(row[0]) for row in user.cells("probeTable")]
    assert values == pytest.approx([6, 2.7, 5, 1.6], abs=0.02)
    expected = reference_posteriors(*iris, np.array([values, values]))[0]
    assert float(user.cells("whyTable")[2][2]) == pytest.approx(expected[2], rel=5e-3)


def test_a_click_on_the_pairs_opens_that_pair_and_the_best_are_kept(user):
    assert user["pairsPlot"].shown is None
    user.controller.view.set_tab("Pairs")
    user.settle()
    assert [row[0] for row in user.cells("rankingTable")][2:] == ["sepal length", "sepal width"]
    plot = user["pairsPlot"]
    place = plot.matrix.places[1][0]
    user.click("pairsPlot", plot.to_widget((sum(place.x) / 2, sum(place.y) / 2)).toPoint())
    assert user.analysis.view.axes == ("sepal length", "sepal width")
    assert user["regionsPlot"].isVisible()
    user.controller.view.set_tab("Pairs")
    user.settle()
    user.click("keepBest")
    assert user.analysis.dataset.feature_names == ["petal length", "petal width"]


def test_the_map_ghost_lies_where_two_posteriors_are_equal(user, iris, reference_posteriors):
    user.type_in("lossTable", 2, 1, "20")
    user.pick("ghosts", "MAP")
    ghost = user.analysis.view.ghost
    points = np.hstack([np.array(line) for line in ghost.lines]).T
    points = points[(np.abs(points - [5, 1.5]) < [1.5, 0.7]).all(axis=1)]
    beliefs = np.sort(reference_posteriors(iris[0][:, 2:], iris[1], points), axis=1)
    assert len(points) > 20 and np.abs(beliefs[:, 2] - beliefs[:, 1]).max() < 0.01
    decisions = reference_posteriors(iris[0][:, 2:], iris[1], iris[0][:, 2:]).argmax(axis=1)
    risk = user.analysis.loss.values[iris[1], decisions].mean()
    assert f"MAP rule, risk {risk:.3g}" in [key.text for key in user["regionsPlot"].shown.legend]
    user.choose("modelChoice", "gaussian-shared")
    assert user.analysis.view.ghost is ghost


def test_a_sweep_is_one_step_and_escape_takes_it_back(user):
    user.click("sweep")
    user.qtbot.mouseClick(user["sweepPlay"], LEFT)
    user.qtbot.waitUntil(lambda: user.analysis.loss.cells[0][1] > 0.01)
    assert steps(user) == 1
    user.press("sweepPlay", KEY.Key_Escape)
    assert (user.analysis.loss.cells[0][1], steps(user), user["sweepPlay"].text()) == (1, 0, "Play")
    user.press("sweepSlider", KEY.Key_End)
    assert user.analysis.loss.cells[0][1] == 100


def test_a_sweep_keeps_its_range_and_its_slider_stands_at_the_loss(user):
    user.click("sweep")
    assert user["sweepSlider"].value() == user["sweepSlider"].maximum() / 2
    user.press("sweepSlider", KEY.Key_End)
    assert (user["sweepStart"].text(), user["sweepEnd"].text()) == ("0.01", "100")
    user.type_in("lossTable", 0, 1, "10")
    assert user["sweepSlider"].value() == 0.75 * user["sweepSlider"].maximum()


def test_a_ghost_has_a_present_risk_only_on_the_rows_that_it_was_pinned_on(user):
    user.pick("ghosts", "Pin")
    user.controller.loss.type_cell(2, 1, "20")
    caption = user["caption"].text()
    assert "at the present loss and priors it is 0.273" in caption  # (1 + 2 × 20) / 150
    user.controller.classes.move("virginica", 0)
    user.settle()
    assert user["caption"].text() == caption
    user.controller.paint.stroke((3.0, 2.0), np.full(2, 0.01)).move(np.zeros(2))
    user.settle()
    assert "the rows have changed" in user["caption"].text()
    assert "at the present loss" not in user["caption"].text()


def test_layers_names_and_colours(user):
    user.type_in("lossTable", 1, 2, "4")
    user.type_in("classTable", 1, 0, "<b>blue flag")
    assert user.analysis.classes[1] == "<b>blue flag"
    assert user.analysis.loss.cells[1] == (1, 0, 4)
    user.pick("classMenu", "Colour")
    dialog = user.window.findChild(QColorDialog)
    dialog.setCurrentColor(QColor("#123456"))
    dialog.accept()
    user.settle()
    place = user.at((3.0, 1.1))
    assert user.pixels("regionsPlot")[place.y(), place.x()] == 0x123456
    assert user["lossTable"].grid.columns[1].colour == "#123456"
    user.pick("layers", "Points")
    place = user.at((3.0, 1.1))
    assert user.pixels("regionsPlot")[place.y(), place.x()] != 0x123456
