"""Seeded clicks, drags and keys all over the window, with background jobs left to race.

pytest-qt fails a test on any exception in a slot. BDR_TEST_LENGTH=50 runs fifty times as many.
"""

import os
import random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QScrollBar,
    QTabBar,
    QToolBar,
    QWidget,
)
from shiboken6 import isValid

from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.lessons import lessons

LEFT, KEY, MODIFIER = Qt.MouseButton.LeftButton, Qt.Key, Qt.KeyboardModifier
KEYS = (
    KEY.Key_Left,
    KEY.Key_Up,
    KEY.Key_Down,
    KEY.Key_Space,
    KEY.Key_Escape,
    KEY.Key_Plus,
    KEY.Key_PageDown,
)
CONTROLS = (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QTabBar,
)
STARTS = ["iris", "penguins", *(name for name in lessons() if name != "templates")]


def anywhere(widget, chance):
    return QPoint(
        chance.randrange(max(widget.width(), 1)), chance.randrange(max(widget.height(), 1))
    )


def work(user, widget, chance):
    qtbot = user.qtbot
    if isinstance(widget, QComboBox):
        widget.setFocus()
        for _ in range(chance.randint(1, 4)):
            qtbot.keyClick(widget, chance.choice((KEY.Key_Up, KEY.Key_Down, KEY.Key_Down)))
    elif isinstance(widget, QAbstractButton) and getattr(widget, "menu", lambda: None)():
        widget.menu().popup(QPoint(50, 50))
        action = chance.choice(widget.menu().actions())
        qtbot.mouseClick(widget.menu(), LEFT, pos=widget.menu().actionGeometry(action).center())
    else:
        target = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        start = anywhere(target, chance)
        end = chance.choice((start, start, anywhere(target, chance)))
        qtbot.mousePress(target, LEFT, pos=start)
        qtbot.mouseMove(target, end)
        QApplication.processEvents()
        qtbot.mouseRelease(target, LEFT, pos=end)
        if chance.random() < 0.5 and (focused := QApplication.focusWidget()):
            modifier = chance.choice(
                (MODIFIER.NoModifier, MODIFIER.ShiftModifier, MODIFIER.ControlModifier)
            )
            qtbot.keyClick(focused, chance.choice(KEYS), modifier)
        elif not isinstance(widget, QAbstractButton):
            for letter in chance.choice(("0\r", "3\r", "0,4\r", "inf\r", "?\r", "")):
                qtbot.keyClicks(QApplication.focusWidget() or widget, letter)


@pytest.mark.parametrize("seed", range(3 * int(os.environ.get("BDR_TEST_LENGTH", 1))))
def test_random_use_leaves_the_results_true(user, seed):
    chance, controller, window = random.Random(seed), user.controller, user.window
    start = STARTS[seed % len(STARTS)]
    (controller.open.lesson if start in lessons() else controller.open.example)(start)
    for _ in range(90):
        controls = [
            each
            for each in window.centralWidget().findChildren(QWidget)
            if isinstance(each, CONTROLS)
            and each.isVisible()
            and each.isEnabled()
            and not isinstance(each, QScrollBar)
            and not isinstance(each.parent(), QToolBar)
        ]
        plots = [each for each in controls if hasattr(each, "plot_area")]
        if chance.random() < 0.07:
            window.attempt(chance.choice((controller.undo, controller.redo, controller.cancel)))
        else:
            work(user, chance.choice(controls + 3 * plots + 2 * [window.tabs.tabBar()]), chance)
        QApplication.processEvents()
        for each in QApplication.topLevelWidgets():
            if isinstance(each, QDialog | QMenu) and isValid(each):
                each.close()
        window.activateWindow()
    controller.view.set_tab("Table")
    user.settle()
    fresh, shown = Analysis(controller.project), controller.results
    assert not controller.results_pending
    assert controller.analysis.project == controller.project
    if shown.whole:
        assert np.array_equal(shown.whole.decisions, fresh.verdicts().decisions)
