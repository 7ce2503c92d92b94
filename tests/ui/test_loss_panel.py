from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QInputDialog, QLineEdit

CONTROL = Qt.KeyboardModifier.ControlModifier


def test_a_typed_loss_moves_regions_confusion_and_risk_together(user):
    user.controller.validation.set("validation", method="training")
    before = user.pixels("regionsPlot"), user.pixels("posteriorPlot")
    user.type_in("lossTable", 2, 1, "20")
    assert user.cells("confusionTable")[1] == ["0", "44", "6"]
    assert user["riskLabel"].text() == "Risk 0.04"
    assert (user.pixels("regionsPlot") != before[0]).any()
    assert (user.pixels("posteriorPlot") != before[1]).any()
    user.press("lossTable", Qt.Key.Key_Z, CONTROL)
    assert (user.pixels("regionsPlot") == before[0]).all()
    user.press("lossTable", Qt.Key.Key_Y, CONTROL)
    assert user["riskLabel"].text() == "Risk 0.04"


def test_text_in_a_cell_is_marked_in_place_and_the_loss_stays(user):
    user.type_in("lossTable", 0, 1, "high")
    assert "“high” is not a number" in user["lossProblem"].text()
    assert user.cells("lossTable")[0][1] == "1"
    assert (user.pixels("lossTable") == 0xB3261E).any()
    user.type_in("lossTable", 0, 1, "2")
    assert not user["lossProblem"].isVisible()


def test_an_infinite_loss_rules_its_action_out_and_says_so(user):
    user.type_in("lossTable", 2, 1, "inf")
    assert user.cells("lossTable")[2][1] == "∞"
    assert "“versicolor” is never chosen" in user["unusedActions"].text()
    assert [row[1] for row in user.cells("confusionTable")] == ["0", "0", "0"]


def test_a_costlier_cell_is_shaded_darker(user):
    user.type_in("lossTable", 2, 1, "9")
    table, pixels = user["lossTable"], user.pixels("lossTable")
    places = [
        user.centre("lossTable", 0, 0),
        user.centre("lossTable", 0, 1),
        user.centre("lossTable", 2, 1),
    ]
    places = [table.viewport().mapTo(table, place) for place in places]
    greens = [pixels[place.y(), place.x() + 20] >> 8 & 255 for place in places]
    assert greens[0] > greens[1] > greens[2]


def test_a_drag_scrubs_a_cell_as_one_step_and_escape_cancels_it(user):
    viewport, cell = user["lossTable"].viewport(), user.centre("lossTable", 1, 0)
    user.drag(viewport, cell, cell + QPoint(50, 0))
    assert (user.cells("lossTable")[1][0], len(user.controller.history.past)) == ("2", 1)
    user.drag(viewport, cell, cell + QPoint(-30, 0), release=False)
    assert user.cells("lossTable")[1][0] == "1.4"
    user.press("lossTable", Qt.Key.Key_Escape)
    user.qtbot.mouseRelease(viewport, Qt.MouseButton.LeftButton)
    assert user.cells("lossTable")[1][0] == "2"


def test_the_wheel_and_the_keys_scrub_too(user):
    cell = user.centre("lossTable", 1, 2)
    user.wheel(user["lossTable"].viewport(), cell, 3)
    user.click("lossTable", cell)
    user.press("lossTable", Qt.Key.Key_Down, CONTROL)
    assert user.cells("lossTable")[1][2] == "1.2"


def test_a_block_is_pasted_transposed_and_copied(user):
    QApplication.clipboard().setText("0\t2,5\r\n7\t0\r\n")
    user.click("lossTable", user.centre("lossTable", 1, 1))
    user.press("lossTable", Qt.Key.Key_V, CONTROL)
    user.pick("lossMore", "Transpose")
    user.pick("lossMore", "Copy")
    assert QApplication.clipboard().text() == "0\t1\t1\n1\t0\t7\n1\t2.5\t0"


def test_a_preset_is_saved_and_loaded(user, tmp_path):
    user.pick("lossPresets", "Ordinal")
    user.pick("lossMore", "Save")
    user.answer_dialog(tmp_path / "costs")
    user.pick("lossPresets", "0/1")
    user.pick("lossMore", "Load")
    user.answer_dialog(tmp_path / "costs.csv")
    assert user.cells("lossTable") == [["0", "1", "2"], ["1", "0", "1"], ["2", "1", "0"]]


def test_an_action_is_added_renamed_and_removed(user):
    user.pick("lossActions", "Add")
    assert "not classified" in user["errorLabel"].text()
    user.pick("lossActions", "Rename")
    field = user.window.findChild(QInputDialog).findChild(QLineEdit)
    user.qtbot.keyClicks(field, "refer")
    user.qtbot.keyClick(field, Qt.Key.Key_Return)
    assert user["confusionTable"].model().headerData(3, Qt.Orientation.Horizontal) == "refer"
    user.pick("lossActions", "Remove")
    assert len(user.cells("lossTable")[0]) == 3
