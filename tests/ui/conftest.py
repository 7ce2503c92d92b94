import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QSettings, Qt
from PySide6.QtGui import QAction, QImage, QWheelEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QWidget

from bdr_workbench.ui import open_window

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    """Works the window with real mouse and key events, and looks at what is drawn."""

    def __init__(self, qtbot, paths):
        self.qtbot, self.window = qtbot, open_window(paths)
        self.controller = self.window.controller
        self.discards = True  # whether they give up unsaved work when the window asks
        qtbot.addWidget(self.window)
        self.window.resize(1366, 768)
        qtbot.waitExposed(self.window)
        self.window.activateWindow()
        self.settle()

    def __getitem__(self, name):
        widgets = self.window.findChildren(QWidget, name)
        assert widgets, name
        return widgets[-1]

    @property
    def analysis(self):
        return self.controller.analysis

    def settle(self):
        for _ in range(3):
            QApplication.processEvents()
            self.qtbot.waitUntil(lambda: not self.controller.activity, timeout=60_000)
            if self.discards and self.question("unsavedQuestion"):
                self.answer("unsavedQuestion", "Discard")

    def question(self, name):
        return next((b for b in self.window.findChildren(QMessageBox, name) if b.isVisible()), None)

    def answer(self, name, text):
        buttons = self.question(name).buttons()
        self.qtbot.mouseClick(next(each for each in buttons if text in each.text()), LEFT)
        self.window.activateWindow()
        self.settle()

    def centre(self, name, row, column):
        return self[name].visualRect(self[name].model().index(row, column)).center()

    def cells(self, name):
        model = self[name].model()
        rows, columns = range(model.rowCount()), range(model.columnCount())
        return [[model.index(row, column).data() for column in columns] for row in rows]

    def click(self, name, at=None):
        widget = self[name]
        target = widget.viewport() if hasattr(widget, "viewport") else widget
        self.qtbot.mouseClick(target, LEFT, PLAIN, at or target.rect().center())
        self.settle()

    def drag(self, widget, start, end, modifier=PLAIN, release=True):
        self.qtbot.mousePress(widget, LEFT, modifier, start)
        for position in ((start + end) / 2, end):
            self.qtbot.mouseMove(widget, position)
        if release:
            self.qtbot.mouseRelease(widget, LEFT, modifier, end)
        self.settle()

    def wheel(self, widget, at, notches):
        turn, buttons = QPoint(0, 120 * notches), Qt.MouseButton.NoButton
        place = QPointF(at), QPointF(widget.mapToGlobal(at))
        event = QWheelEvent(
            *place, QPoint(), turn, buttons, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(widget, event)
        self.settle()

    def press(self, name, key, modifier=PLAIN):
        self.qtbot.keyClick(self[name], key, modifier)
        self.settle()

    def type_in(self, name, row, column, text):
        self[name].scrollTo(self[name].model().index(row, column))
        self.click(name, self.centre(name, row, column))
        self.qtbot.keyClicks(QApplication.focusWidget(), text[0])
        editor = QApplication.focusWidget()
        self.qtbot.keyClicks(editor, text[1:])
        self.qtbot.keyClick(editor, Qt.Key.Key_Return)
        self.settle()

    def choose(self, name, value):
        box = self[name]
        box.showPopup()
        index = box.model().index(box.findData(value), 0)
        assert index.isValid(), value
        box.view().setCurrentIndex(index)
        self.qtbot.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()

    def pick(self, menu, text):
        """Click the entry of a menu, or of a button's menu, that holds this text."""
        menu = self[menu] if isinstance(menu, str) else menu
        menu = menu.menu() if hasattr(menu, "menu") else menu
        menu.popup(QPoint(50, 50))
        action = next(action for action in menu.actions() if text in action.text())
        self.qtbot.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        self.settle()

    def trigger(self, name):
        self.window.findChild(QAction, f"{name}Action").trigger()
        self.settle()

    def answer_dialog(self, path):
        dialog = next(each for each in self.window.findChildren(QFileDialog) if each.isVisible())
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        self.qtbot.keyClick(field, Qt.Key.Key_Return)
        self.settle()
        self.window.activateWindow()

    def at(self, point):
        return self["regionsPlot"].to_widget(point).toPoint()

    def pixels(self, name):
        """What a widget draws, as y × x of 0xRRGGBB."""
        image = self[name].grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
        values = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
        return values & 0xFFFFFF


@pytest.fixture(autouse=True)
def private_preferences(tmp_path):
    QSettings.setPath(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "config")
    )
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)


@pytest.fixture
def start(qtbot):
    return lambda *paths: User(qtbot, paths)


@pytest.fixture
def user(start):
    return start()
