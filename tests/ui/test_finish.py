"""What a first-time user sees: room for everything, names on everything, a sane tab order."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QGraphicsView,
    QLabel,
    QPlainTextEdit,
    QScrollArea,
    QSlider,
    QTableView,
    QTextEdit,
)
from scipy.io import savemat

from bdr_workbench.ui.pages import PAGES


def tab_stops(window):
    stops, widget = [], window.nextInFocusChain()
    while widget is not window:
        takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        if takes_tab and widget.isVisible() and widget.window() is window:
            stops.append(widget)
        widget = widget.nextInFocusChain()
    return stops


def unexplained(window):
    def is_explained(widget):
        if isinstance(widget.parent(), QDialogButtonBox):
            return bool(widget.text())
        is_read = isinstance(widget, QGraphicsView | QTextEdit | QPlainTextEdit)
        explanation = widget.accessibleDescription() if is_read else widget.toolTip()
        return widget.accessibleName() and explanation

    stops = tab_stops(window)
    assert stops
    return [(type(w).__name__, w.objectName()) for w in stops if not is_explained(w)]


def column_of(widget):
    while not isinstance(widget, QScrollArea):
        widget = widget.parentWidget()
    return widget


def many_classes(folder, count, name="{}"):
    rng = np.random.default_rng(0)
    rows = [
        f"{k + rng.normal():.3f},{rng.normal():.3f},1,{name.format(k)}"
        for k in range(count)
        for _ in range(8)
    ]
    path = folder / "many.csv"
    path.write_text("\n".join(["a,b,constant,class", *rows]), "utf-8")
    return path


def test_the_first_screen_fits_under_a_title_bar_and_the_plot_has_the_keys(user):
    user.window.resize(1366, 738)
    user.settle()
    assert user.window.size().toTuple() == (1366, 738)
    assert user.window.focusWidget() is user["regionsPlot"]
    areas = user.window.findChildren(QAbstractScrollArea)
    bars = [bar for a in areas for bar in (a.verticalScrollBar(), a.horizontalScrollBar())]
    assert not [bar.parent().parent() for bar in bars if bar.isVisible()]


def test_the_smallest_window_fits_1280_by_720_and_keeps_its_tools(user):
    user.window.resize(1, 1)
    user.settle()
    assert user.window.width() <= 1280
    assert user.window.height() <= 660
    assert user["paintTool"].isVisible()


def test_every_control_has_a_name_and_an_explanation(user):
    for place in range(len(PAGES)):
        user["tabs"].setCurrentIndex(place)
        user.settle()
        assert not unexplained(user.window)
    user["tabs"].setCurrentIndex(0)
    user.choose("planeChoice", "slice")
    for name in ("modelSettings", "sweep", "typeProbe", "paintTool"):
        user.click(name)
        assert not unexplained(user.window)
    user.pick("lessonsMenu", "petrol")
    assert not unexplained(user.window)
    user["sourceTabs"].setCurrentIndex(0)
    assert not unexplained(user.window)


@pytest.mark.parametrize("action", ["newProblem", "exportSweep", "manual", "review"])
def test_every_control_of_a_dialog_has_a_name_and_an_explanation(start, tmp_path, action):
    user = start(many_classes(tmp_path, 2))
    user.trigger(action)
    dialog = next(each for each in user.window.findChildren(QDialog) if each.isVisible())
    assert not unexplained(dialog)
    assert not isinstance(tab_stops(dialog)[0].parent(), QDialogButtonBox)
    dialog.reject()


def test_tab_goes_through_the_columns_from_left_to_right(user):
    stops = [w for w in tab_stops(user.window) if user.window.centralWidget().isAncestorOf(w)]
    parts = column_of(user["classTable"]), user["tabs"], column_of(user["lossTable"])
    places = [[part.isAncestorOf(w) for part in parts].index(True) for w in stops]
    assert places == sorted(places)
    after = stops.index(user["classTable"]) + 1
    assert stops[after : after + 3] == user["classTable"].findChildren(QSlider)


@pytest.mark.parametrize("count", [2, 11, 26])
def test_nothing_in_a_side_column_lies_over_anything_else(start, tmp_path, count):
    user = start(many_classes(tmp_path, count, "Очень длинное имя класса 分类 {}"))
    user.choose("modelChoice", "nearest-neighbor")
    user.click("modelSettings")
    user.window.resize(1366, 640)
    user.settle()
    for name in ("classTable", "lossTable"):
        content = column_of(user[name]).widget()
        assert content.width() <= content.parentWidget().width()
        parts = [w for kind in (QLabel, QComboBox, QTableView) for w in content.findChildren(kind)]
        areas = [QRect(w.mapTo(content, QPoint()), w.size()) for w in parts if w.isVisible()]
        assert not [pair for pair in combinations(areas, 2) if pair[0].intersects(pair[1])]


def test_a_lesson_gets_the_spare_room(user):
    user.pick("lessonsMenu", "snakes")
    assert user["notesPage"].height() > 1.5 * user["parameterPanel"].height()


def test_ten_classes_show_their_whole_matrices(start, tmp_path):
    user = start(many_classes(tmp_path, 10))
    for name in ("lossTable", "confusionTable"):
        assert user[name].horizontalScrollBar().maximum() == 0
        assert user[name].verticalScrollBar().maximum() == 0


def test_scrolling_the_column_past_the_loss_table_changes_no_loss(start, tmp_path):
    user = start(many_classes(tmp_path, 10))
    before, cell = user.cells("lossTable"), user.centre("lossTable", 0, 1)
    user.wheel(user["lossTable"].viewport(), cell, 1)
    assert user.cells("lossTable") == before
    user.click("lossTable", cell)
    user.wheel(user["lossTable"].viewport(), cell, 1)
    assert float(user.cells("lossTable")[0][1]) > 1


def test_an_image_is_explained_by_all_its_pixels(user):
    user.pick("lessonsMenu", "Templates")
    user.click("nextError")
    row = user.analysis.view.gaze.probed_row
    place = user.analysis.rows.table_rows.tolist().index(row)
    decided = user.analysis.classes[user.controller.results.whole.decisions[place]]
    assert user["whyAllFeatures"].isChecked()
    assert user["whyDecision"].text().startswith(f"Decide {decided}:")


def test_a_tie_is_called_a_tie(user):
    user.pick("lessonsMenu", "cats")
    assert user["whyDecision"].text() == "Decide person: the least risk."
    user.controller.classes.use("cat", True)
    user.settle()
    assert user["whyDecision"].text() == "Decide person: it ties for the least risk."


def test_the_sigmoid_is_named_in_the_legend(user):
    user.pick("lessonsMenu", "sigmoid")
    assert "sigmoid" in user["page"].legend.keys[-1].text


def test_a_drag_can_start_anywhere_on_a_slider_and_is_one_step_of_undo(user):
    slider = user["classTable"].findChild(QSlider)
    middle = slider.rect().center()
    user.drag(slider, middle + QPoint(20, 0), middle)
    assert user.analysis.priors[0] == pytest.approx(0.5, abs=0.04)
    user.trigger("undo")
    assert user.analysis.project.priors.mode == "sample"


def test_a_covariance_set_by_hand_can_be_let_go_from_the_table_of_means(user):
    estimated = user.cells("parameterTable")
    user.controller.classes.type_parameter("setosa", 1, 0, 0, "2")
    user.settle()
    assert user.cells("parameterTable") != estimated
    assert user["restoreEstimate"].isVisible()
    user.click("restoreEstimate")
    assert user.cells("parameterTable") == estimated


def test_a_long_class_name_takes_no_room_from_the_other_scores(start, tmp_path):
    user = start(many_classes(tmp_path, 3, "a class with a very long name {}"))
    user["tabs"].setCurrentIndex(list(PAGES).index("Performance"))
    user.settle()
    labels = user["scoreList"].findChildren(QLabel)
    name = next(each for each in labels if each.text() == "Best constant action")
    assert name.width() >= name.fontMetrics().horizontalAdvance(name.text())


def test_the_models_compared_have_room_for_their_pictures(user):
    user["tabs"].setCurrentIndex(list(PAGES).index("Compare"))
    user.settle()
    user.click("compare")
    assert user["compareTable"].rowHeight(0) > 1.5 * user["lossTable"].rowHeight(0)


def test_a_forgotten_file_of_labels_can_be_added_in_the_import_view(start, tmp_path):
    values = np.random.default_rng(0).normal(size=(30, 3))
    savemat(tmp_path / "data.mat", {"X": values})
    savemat(tmp_path / "label.mat", {"y": np.arange(30) % 3})
    user = start()
    user.window.open_files([tmp_path / "data.mat"])
    user.settle()
    user.click("importMore", QPoint(9, 9))
    user.answer_dialog(tmp_path / "label.mat")
    dialog = user["importDialog"]
    user.qtbot.waitUntil(lambda: dialog.review.can_open, timeout=60_000)
    dialog.accept()
    user.settle()
    assert user.analysis.classes == ("0", "1", "2")
    assert len(user.analysis.dataset.features) == 3
