import csv
import json

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog

from bdr_workbench.export import figures
from bdr_workbench.model.view import Window
from bdr_workbench.ui.pages import PAGES
from bdr_workbench.ui.scene_view import SceneView


def enter(user, name, text):
    user[name].selectAll()
    user.qtbot.keyClicks(user[name], text)
    user.press(name, Qt.Key.Key_Return)


def preview(user, old=None):
    user.qtbot.waitUntil(
        lambda: not user["figurePreview"].image.isNull() and user["figurePreview"].image != old,
        timeout=60_000,
    )
    return user["figurePreview"].image


def right_click(user, widget):
    at, reason = QPoint(70, 30), QContextMenuEvent.Reason.Mouse
    event = QContextMenuEvent(reason, at, widget.viewport().mapToGlobal(at))
    QApplication.sendEvent(widget.viewport(), event)
    return user["contextMenu"]


def test_the_preview_follows_the_settings_and_the_file_has_them(user, tmp_path):
    user.trigger("exportFigure")
    light = preview(user)
    user.choose("figureLook", "dark")
    assert preview(user, light).pixelColor(1, 1).name() == "#171a21"
    user.choose("figurePreset", "slide")
    enter(user, "figureHeight", "12,7")
    enter(user, "figureResolution", "100")
    assert user["figurePreset"].currentText() == "Custom"
    user.choose("figureFormat", "png")
    user.click("figureSave")
    user.answer_dialog(tmp_path / "slide")
    assert Image.open(tmp_path / "slide.png").size == (1000, 500)
    assert "slide.png" in user.window.statusBar().currentMessage()
    assert not any(dialog.isVisible() for dialog in user.window.findChildren(QDialog))
    assert user.controller.project.figure_style.look == "dark"


def test_a_figure_shows_the_range_on_screen_under_its_own_title(user, tmp_path):
    user.controller.view.set_window(Window((100, 104), (0, 2)))
    user.pick(right_click(user, user["regionsPlot"]), "Export")
    user.qtbot.keyClicks(user["figureTitle"], "Far out")
    user.choose("figurePlot", "profile")
    assert user["figureTitle"].text() == ""
    user.choose("figurePlot", "regions")
    user.choose("figureFormat", "svg")
    user.click("figureSave")
    user.answer_dialog(tmp_path / "figure.svg")
    text = (tmp_path / "figure.svg").read_text("utf-8")
    assert ">Far out<" in text and ">102.0<" in text


@pytest.mark.parametrize("tab", PAGES)
def test_every_plot_on_screen_copies_to_the_clipboard(user, tab):
    user.controller.export.set_style("", dpi=50)
    user.controller.view.set_tab(tab)
    user.settle()
    for view in user.window.findChildren(SceneView):
        if view.isVisible():
            QGuiApplication.clipboard().clear()
            user.pick(right_click(user, view), "Copy")
            assert QGuiApplication.clipboard().image().width() == 324


def test_a_sweep_is_saved_as_a_gif_once_its_range_makes_sense(user, tmp_path, monkeypatch):
    monkeypatch.setattr(figures, "FRAMES", 5)
    user.trigger("exportSweep")
    user["figureSweep"].setCurrentText("prior of virginica")
    enter(user, "figureTo", "2")
    user.click("figureSave")
    assert "between 0 and 1" in user["figureProblem"].text()
    enter(user, "figureTo", "0,9")
    user.click("figureSave")
    user.answer_dialog(tmp_path / "sweep")
    assert Image.open(tmp_path / "sweep.gif").n_frames == 5


def read_csv(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def test_a_table_is_exported_as_it_is_on_screen(user, tmp_path):
    user.pick(right_click(user, user["confusionTable"]), "Export")
    user.answer_dialog(tmp_path / "confusion")
    assert read_csv(tmp_path / "confusion.csv")[2] == [
        "versicolor",
        *user.cells("confusionTable")[1],
    ]
    user.controller.view.set_tab("Table")
    user.choose("rowFilter", "errors")
    user.pick("tablesMenu", "Rows")
    user.answer_dialog(tmp_path / "errors")
    assert [line[0] for line in read_csv(tmp_path / "errors.csv")] == ["row", "71", "84", "134"]


def test_the_scores_and_the_classes_are_tables_too(user, tmp_path):
    user.controller.view.set_tab("Performance")
    user.settle()
    for name, line in (
        ("Scores", ["Best constant action", "0.6667"]),
        ("Classes", ["setosa", "50", "0.333"]),
    ):
        user.pick("tablesMenu", name)
        user.answer_dialog(tmp_path / name)
        assert line in read_csv(tmp_path / f"{name}.csv")


def test_new_rows_are_decided_from_the_menu(user, write, tmp_path):
    user.trigger("exportPredictions")
    user.answer_dialog(
        write("petal width,petal length,sepal width,sepal length\n2.3,6,3,\n0.2,1.4,3,5")
    )
    user.answer_dialog(tmp_path / "decided")
    header, *lines = read_csv(tmp_path / "decided.csv")
    assert [line[header.index("decision")] for line in lines] == ["virginica", "setosa"]


def test_data_parameters_report_and_script_are_in_the_menu(user, tmp_path):
    for entry in ("Data", "Parameters", "Report", "Script"):
        user.trigger(f"export{entry}")
        user.answer_dialog(tmp_path / "iris")
    assert len(read_csv(tmp_path / "iris.csv")) == 151
    assert json.loads((tmp_path / "iris.json").read_bytes())["model"] == "gaussian-full"
    assert "<h1>Iris</h1>" in (tmp_path / "iris.html").read_text("utf-8")
    assert (tmp_path / "iris.py").exists() and "iris.bdr" in user["remark"].text()
