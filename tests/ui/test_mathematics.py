import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel

from bdr_workbench.formulas import program
from bdr_workbench.formulas.copying import latex_of
from bdr_workbench.model.lessons import lessons
from bdr_workbench.ui.grid_view import GridView
from bdr_workbench.ui.math_card import CardView
from bdr_workbench.ui.math_formula import FormulaView


def open_tab(user, lesson=None):
    if lesson:
        user.controller.open.lesson(lesson)
        user.settle()
    bar = user["tabs"].tabBar()
    place = [bar.tabText(index) for index in range(bar.count())].index("Mathematics")
    user.qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(place).center())
    user.settle()


def formulas(user, name="mathTab"):
    """The views, once all are typeset and have their room."""
    views = user[name].findChildren(FormulaView)

    def whole():
        for view in views:
            assert latex_of(view.formula) == view.accessibleDescription()
            assert view.height() >= view.heightForWidth(view.width())

    user.qtbot.waitUntil(whole, timeout=30_000)
    user.settle()
    return views


def test_the_hidden_tab_makes_no_cards(user):
    assert not user["mathTab"].findChildren(CardView)
    open_tab(user)
    assert len(user["mathTab"].findChildren(CardView)) == 3


def test_every_lesson_is_typeset_and_its_tables_fill_their_cards(user):
    for lesson in lessons():
        open_tab(user, lesson)
        formulas(user)
        assert len(np.unique(user.pixels("ruleCard")[70:110])) > 50, lesson
        for table in user["mathTab"].findChildren(GridView):
            assert 0 <= table.viewport().width() - table.horizontalHeader().length() < 8, lesson


def test_the_buttons_copy(user):
    open_tab(user, "hyperplane")
    user.click("hyperplaneNumPy")
    names = {}
    exec(QGuiApplication.clipboard().text(), names)
    assert names["x0"] == pytest.approx([2.10875818, 0.42175164])
    user.click("hyperplaneLaTeX")
    assert r"0 & -1.429 & 2.109 \\" in QGuiApplication.clipboard().text()
    user.click("hyperplaneMATLAB")
    assert "prior = [0.7, 0.3];" in QGuiApplication.clipboard().text()
    assert "as MATLAB" in user.window.statusBar().currentMessage()


def test_a_refused_copy_says_why_and_leaves_the_clipboard(user, monkeypatch):
    monkeypatch.setattr(program, "MOST_NUMBERS", 10)
    QGuiApplication.clipboard().setText("kept")
    open_tab(user)
    user.click("distanceNumPy")
    assert QGuiApplication.clipboard().text() == "kept"
    labels = user["distanceCard"].findChildren(QLabel)
    assert any("too many to copy" in label.text() and label.isVisible() for label in labels)


def test_the_numbers_follow_the_loss(user):
    open_tab(user, "hyperplane")
    user.type_in("lossTable", 0, 1, "3")
    assert any(latex_of(view.formula).endswith("= 7") for view in formulas(user, "ratioCard"))
    assert user.cells("hyperplaneTable")[0] == ["−1.429", "2.848"]
    user.controller.loss.add_action("reject", 0.1)
    user.settle()
    assert user.cells("ruleTable")[2] == ["", "", "", "0.1"]
    assert user["ratioLaTeX"].isEnabled() and not user["ratioNumPy"].isEnabled()


def test_all_features_of_a_picked_row(user, iris, reference_posteriors):
    points, labels = iris
    open_tab(user)
    user.controller.probe.select(np.array([70]))
    user.press("mathAllFeatures", Qt.Key.Key_Space)
    shown = [float(row[2].replace("−", "-")) for row in user.cells("ruleTable")]
    assert shown == pytest.approx(reference_posteriors(points, labels, points[70:72])[0], rel=1e-3)
