"""New problem: the classes, and what is observed. The numbers are typed in the window after."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from bdr_workbench.controller import Controller
from bdr_workbench.errors import InputError
from bdr_workbench.model.problem_outline import OUTLINES, outlined_problem
from bdr_workbench.model.sequences import MOST_ORDER
from bdr_workbench.ui.widgets import Choice, Label, Notice, button_box, column, described, spin_box

_BUTTON = QDialogButtonBox.StandardButton


class ProblemDialog(QDialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent)
        self._controller = controller
        self.setObjectName("problemDialog")
        self.setWindowTitle("New problem")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._kind = described(
            Choice(self._suggest), "Given", "What the problem gives", "problemKind"
        )
        self._kind.offer(
            [(key, each.title) for key, each in OUTLINES.items()], next(iter(OUTLINES))
        )
        self._title = described(
            QLineEdit("New problem"), "Title", "The problem's name", "problemTitle"
        )
        self._classes = described(QLineEdit(), "Classes", "Names between commas", "problemClasses")
        self._features = described(
            QLineEdit(),
            "Features",
            "Names between commas. Put a category's values in brackets: colour (red, blue)",
            "problemFeatures",
        )
        self._order = described(
            spin_box(1, MOST_ORDER), "Order", "Past states that matter", "problemOrder"
        )
        self._hint, self._problem = Label(tone="faint", wrap=True), Notice("danger")
        self._form = QFormLayout()
        for field in (self._title, self._kind, self._classes, self._features, self._order):
            self._form.addRow(Label(field.accessibleName()), field)
        buttons = button_box(_BUTTON.Ok | _BUTTON.Cancel)
        buttons.accepted.connect(self._create)
        buttons.rejected.connect(self.reject)
        layout = column(self._form, self._hint, self._problem, None, buttons, spacing=10)
        layout.setContentsMargins(16, 16, 16, 12)
        self.setLayout(layout)
        self._title.selectAll()
        self.resize(500, 270)
        self._suggest(self._kind.currentData())

    def _suggest(self, key: str) -> None:
        outline = OUTLINES[key]
        for field, text in ((self._classes, outline.classes), (self._features, outline.features)):
            if not field.isModified():
                field.setText(text)
        self._form.setRowVisible(self._features, bool(outline.features))
        self._form.setRowVisible(self._order, key == "chain")
        self._hint.setText(outline.hint)

    def _create(self) -> None:
        try:
            problem = outlined_problem(
                self._kind.currentData(),
                self._classes.text(),
                self._features.text(),
                self._order.value(),
            )
            self._controller.open.problem(problem, self._title.text().strip() or "New problem")
        except InputError as error:
            self._problem.say(str(error))
        else:
            self.accept()
