import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QSlider


def tick(user, name, row):
    view = user[name]
    area = view.visualRect(view.model().index(row, 0))
    user.click(name, QPoint(area.left() + 10, area.center().y()))


def test_the_model_is_chosen_from_the_list(user):
    user.choose("methodChoice", "training")
    user.choose("modelChoice", "gaussian-identity")
    assert user["errorLabel"].text().startswith("11 of 150 wrong")


def test_the_chosen_class_shows_its_mean_and_covariance(user, iris):
    virginica = iris[0][iris[1] == 2]
    user.click("classTable", user.centre("classTable", 2, 1))
    means = [float(row[0]) for row in user.cells("parameterTable")]
    assert means == pytest.approx(virginica.mean(axis=0))
    user.click("parameterTabs", user["parameterTabs"].tabRect(1).center())
    user.click("modelSettings")
    user.choose("unbiasedSetting", True)
    shown = np.array(user.cells("parameterTable"), dtype=float)
    assert shown == pytest.approx(np.cov(virginica.T), rel=5e-3)


def test_shrinkage_is_typed_and_a_bad_one_is_refused(user):
    user.click("modelSettings")
    for text in ("0.5", "7"):
        user["shrinkageSetting"].selectAll()
        user.qtbot.keyClicks(user["shrinkageSetting"], text)
        user.press("shrinkageSetting", Qt.Key.Key_Return)
    assert user.controller.project.settings.shrinkage == 0.5
    assert user["shrinkageSetting"].text() == "0.5"
    assert "from 0 to 1" in user["parameterPanel"].problem.text()


def test_a_prior_is_typed_and_dragged(user):
    user.type_in("classTable", 0, 3, "1/2")
    assert [row[3] for row in user.cells("classTable")] == ["0.5", "0.25", "0.25"]
    assert user["priorChoice"].currentData() == "custom"
    slider = user["classTable"].findChildren(QSlider)[0]
    user.drag(slider, slider.rect().center(), slider.rect().center() + QPoint(15, 0))
    first, second, third = user.analysis.priors
    assert first > 0.6 and second == pytest.approx(third)
    assert len(user.controller.history.past) == 2
    user.choose("priorChoice", "equal")
    assert [row[3] for row in user.cells("classTable")] == ["0.333"] * 3


def test_classes_are_switched_off_and_reordered(user):
    user.choose("methodChoice", "training")
    tick(user, "classTable", 0)
    tick(user, "classTable", 1)
    assert "at least two classes" in user["parameterPanel"].problem.text()
    assert user["classTable"].item(1, 0).checkState() == Qt.CheckState.Checked
    user.click("classTable", user.centre("classTable", 1, 1))
    user.pick("classMenu", "Move down")
    assert user.cells("confusionTable") == [["49", "1"], ["2", "48"]]


def test_features_are_ticked_and_the_label_is_changed(user):
    tick(user, "featureList", 3)
    assert user.analysis.dataset.feature_names == ["sepal length", "sepal width", "petal length"]
    user.pick("featureMenu", "Use all")
    assert len(user.analysis.dataset.features) == 4
    user.trigger("example_penguins")
    user.choose("labelChoice", "sex")
    assert [row[:2] for row in user.cells("classTable")] == [["female", "165"], ["male", "168"]]


def test_a_covariance_of_784_features_can_be_read_to_its_corner(start, blobs_file):
    user = start(blobs_file("ab", rows_each=20, features=784))
    user.click("parameterTabs", user["parameterTabs"].tabRect(1).center())
    user.click("parameterTable", user.centre("parameterTable", 0, 0))
    user.press("parameterTable", Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    table = user["parameterTable"]
    assert (table.currentIndex().row(), table.currentIndex().column()) == (783, 783)
    assert table.viewport().rect().contains(user.centre("parameterTable", 783, 783))
    assert "singular" in user["modelNotes"].text()
