import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

TINTS = np.array([0xCCE3F0, 0xFAECCC, 0xCCECE3])  # the first three classes' colours, at a fifth


def check_drawn_regions(user, iris, reference_posteriors):
    """Every pixel that is a plain tint must be the tint of the decision at its centre."""
    plot, pixels = user["regionsPlot"], user.pixels("regionsPlot")
    ys, xs = np.nonzero(np.isin(pixels, TINTS))
    assert len(xs) > 0.8 * plot.plot_area().width() * plot.plot_area().height()
    ys, xs = ys[::37], xs[::37]
    points = np.array(
        [plot.to_data(QPointF(x + 0.5, y + 0.5)) for x, y in zip(xs, ys, strict=True)]
    )
    risks = reference_posteriors(iris[0][:, 2:], iris[1], points) @ user.analysis.loss.values
    assert np.array_equal(pixels[ys, xs], TINTS[risks.argmin(axis=1)])


def test_the_colour_at_a_point_is_the_decision_there_also_after_zoom_and_pan(
    user, iris, reference_posteriors
):
    user.type_in("lossTable", 2, 1, "20")
    check_drawn_regions(user, iris, reference_posteriors)
    viewport, home = user["regionsPlot"].viewport(), user.analysis.window
    user.wheel(viewport, user.at((4.5, 1.5)), 8)
    assert np.diff(user.analysis.window.x) == pytest.approx(np.diff(home.x) * 0.85**8)
    grabbed = user["regionsPlot"].to_data(QPointF(200, 40))
    user.drag(viewport, QPoint(200, 40), QPoint(260, 90))
    assert user["regionsPlot"].to_data(QPointF(260, 90)) == pytest.approx(grabbed)
    check_drawn_regions(user, iris, reference_posteriors)
    user.click("fit")
    assert user.analysis.window == home


def test_a_row_is_drawn_in_its_class_colour_at_its_place(user):
    place = user.at((3.0, 1.1))  # a versicolor that stands alone
    assert user.pixels("regionsPlot")[place.y(), place.x()] == 0xE69F00


def test_the_maps_replace_the_flat_colours(user):
    for mode in ("posterior", "risk"):
        user.choose("showChoice", mode)
        assert np.isin(user.pixels("regionsPlot"), TINTS).mean() < 0.01
    calm, tense = user.at((6.5, 0.3)), user.at((4.9, 1.2))
    pixels = user.pixels("regionsPlot")
    assert pixels[calm.y(), calm.x()] & 255 > pixels[tense.y(), tense.x()] & 255


def test_a_click_explains_the_decision_there(user, iris, reference_posteriors):
    place = user.at((5.2, 1.2))
    user.click("regionsPlot", place)
    point = user["regionsPlot"].to_data(QPointF(place))
    expected = reference_posteriors(iris[0][:, 2:], iris[1], np.array([point, point]))[0]
    shown = np.array(
        [[cell.replace("−", "-") for cell in row] for row in user.cells("whyTable")], float
    )
    assert shown[:, 2] == pytest.approx(expected, rel=6e-3)
    assert shown[:, 3] == pytest.approx(1 - expected, rel=6e-3)
    assert user.analysis.classes[expected.argmax()] in user["whyDecision"].text()


def test_a_click_on_a_row_names_it(user):
    user.click("regionsPlot", user.at((3.0, 1.1)))
    assert user["whySubject"].text().startswith("Row 99, truly versicolor: petal length = 3,")
    user.click("whyAllFeatures", QPoint(6, 9))
    assert "all 4 features" in user["whySubject"].text()


def test_the_section_line_is_dragged_by_an_end_or_moved_by_keys(user):
    start, end = user.analysis.section
    before = user.pixels("posteriorPlot")
    user.drag(user["regionsPlot"].viewport(), user.at(start), user.at((4.0, 0.5)))
    assert user.analysis.section[0] == pytest.approx((4.0, 0.5), abs=0.03)
    assert user.analysis.section[1] == end
    assert (user.pixels("posteriorPlot") != before).any()
    assert len(user.controller.history.past) == 1
    user.press("regionsPlot", Qt.Key.Key_Left, Qt.KeyboardModifier.AltModifier)
    assert user.analysis.section[1][0] < end[0]


def test_one_feature_shows_densities_and_thresholds(user):
    user.choose("yChoice", None)
    scene = user["regionsPlot"].shown
    assert scene.y.label == "prior × density"
    assert user["posteriorPlot"].shown.x == scene.x
    places = [user.at((x, 0.85 * scene.y.limits[1])) for x in (1.0, 3.5, 6.5)]
    pixels = user.pixels("regionsPlot")
    assert [pixels[place.y(), place.x()] for place in places] == TINTS.tolist()
    assert "Plotted rule (1 feature)" in user["planeLabel"].text()


def test_eleven_classes_agree_in_legend_tables_and_regions(start, blobs_file):
    names = [str(number) for number in range(1, 12)]
    user = start(blobs_file(names))
    keys = user["page"].legend.keys[:11]
    assert [key.text for key in keys] == [row[0] for row in user.cells("classTable")] == names
    assert {int(key.patch[1:], 16) for key in keys} <= set(np.unique(user.pixels("regionsPlot")))
    assert len({key.fill for key in keys}) == 11
