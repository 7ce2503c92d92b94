import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QScrollArea,
    QTableView,
)

from bdr_workbench.datasets import EXAMPLES

AWKWARD = ["$5-$10", "<=50K", "<b>x</b>", "=1+1", "_other"]


def test_the_first_screen_shows_iris_classified(user):
    assert "BDR Workbench" in user.window.windowTitle()
    assert user["basisLabel"].text() == "held out, 5 folds"
    assert user["trainingLabel"].text() == "0.02 on training rows"
    user.choose("confusionRule", "training")
    assert user.cells("confusionTable") == [["50", "0", "0"], ["0", "48", "2"], ["0", "1", "49"]]
    assert isinstance(user["lossTable"], QTableView)
    assert user["modelChoice"].currentData() == "gaussian-full"
    for name in ("regionsPlot", "posteriorPlot", "parameterPanel"):
        assert user[name].isVisible()


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.key)
def test_every_example_opens_and_fits_a_small_screen(user, example):
    user.trigger(f"example_{example.key}")
    assert example.title in user.window.windowTitle()
    assert user.controller.results.whole.scores.error_rate < 0.03
    assert (user.window.width(), user.window.height()) == (1366, 768)
    for side in user.window.findChildren(QScrollArea):
        assert side.widget().width() <= side.viewport().width()


def test_a_file_opens_by_dialog_and_then_from_the_recent_files(user, blobs_file):
    user.trigger("open")
    user.answer_dialog(blobs_file("ab"))
    assert "blobs.csv" in user.window.windowTitle()
    user.trigger("example_wine")
    user.pick("recentMenu", "blobs.csv")
    assert user["datasetSummary"].text() == "60 rows · 2 classes"


def test_a_dropped_file_opens(user, blobs_file):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(blobs_file("ab")))])
    where = QPointF(600, 300), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(user.window, kind(*where, Qt.KeyboardModifier.NoModifier))
    user.settle()
    assert "blobs.csv" in user.window.windowTitle()


def test_no_part_of_the_window_swallows_a_drop(user):
    for name in ("regionsPlot", "posteriorPlot", "lossTable"):
        assert not user[name].acceptDrops()
        assert not user[name].viewport().acceptDrops()


@pytest.mark.parametrize(
    ("text", "cause"), [(None, "absent.csv"), ("x,class\n1.5,a\n2.5,a", "one class")]
)
def test_a_bad_file_is_explained_with_no_dialog_and_iris_stays(start, write, tmp_path, text, cause):
    user = start(write(text) if text else tmp_path / "absent.csv")
    assert cause in user["problem"].text()
    assert user["problem"].isVisible()
    assert QApplication.activeModalWidget() is None
    assert user["trainingLabel"].text() == "0.02 on training rows"


def test_names_are_shown_as_typed(start, blobs_file):
    user = start(blobs_file(AWKWARD))
    model = user["lossTable"].model()
    assert [model.headerData(n, Qt.Orientation.Vertical) for n in range(5)] == AWKWARD
    assert "&lt;b&gt;" in model.headerData(2, Qt.Orientation.Vertical, Qt.ItemDataRole.ToolTipRole)
    assert [key.text for key in user["page"].legend.keys[:5]] == AWKWARD
    assert all(
        label.textFormat() == Qt.TextFormat.PlainText for label in user.window.findChildren(QLabel)
    )


def test_every_control_has_a_tooltip_and_an_accessible_name(user):
    for control in user.window.centralWidget().findChildren(QComboBox):
        assert control.toolTip() and control.accessibleName()
    for control in user.window.centralWidget().findChildren(QAbstractButton):
        assert control.toolTip() or not control.text()


def test_the_dark_theme_reaches_the_plots_and_is_remembered(user, start):
    user.trigger("darkTheme")
    assert user.pixels("posteriorPlot")[1, 1] == 0x171A21
    assert start().pixels("regionsPlot")[1, 1] == 0x171A21


def test_a_fault_in_a_page_that_is_being_shown_is_reported_and_survived(user, monkeypatch):
    monkeypatch.setattr(user["tableTab"], "refresh", lambda: user["tableTab"].isVisible() and [][0])
    with user.qtbot.captureExceptions() as faults:
        user["tableTab"].parentWidget().setCurrentWidget(user["tableTab"])
        monkeypatch.undo()
    assert faults[0][0] is IndexError
