"""The classes, each with a tick, its size, and its prior as a slider and a number."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QKeySequence, QPalette
from PySide6.QtWidgets import (
    QColorDialog,
    QHeaderView,
    QMenu,
    QTableWidget,
    QTableWidgetItem,
)

from bdr_workbench.controller import Controller
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import short_number
from bdr_workbench.scenes.parts import looks
from bdr_workbench.scenes.style import Theme
from bdr_workbench.ui.symbols import look_icon
from bdr_workbench.ui.widgets import Slider, described, tip

NAME, SIZE, SLIDER, PRIOR = range(4)
_MOST_ROWS = 6
_TALL_WINDOW = 940  # pixels, from which twice as many rows fit
_SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


class ClassTable(QTableWidget):
    def __init__(self, controller: Controller, attempt: Callable[..., bool]) -> None:
        super().__init__(0, 4)
        self._controller, self._attempt = controller, attempt
        self.names: tuple[str, ...] = ()
        self._rows: list[tuple[Slider, QTableWidgetItem]] = []
        self.horizontalHeader().setStyleSheet(
            "::section { border: none; background: palette(window); padding: 2px 4px;"
            " color: palette(placeholder-text) }"
        )
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(20)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.setColumnWidth(SLIDER, 60)
        self.setIconSize(QSize(14, 14))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setTabKeyNavigation(False)
        self.setFrameShape(QTableWidget.Shape.NoFrame)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.itemClicked.connect(self._clicked)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemChanged.connect(self._edited)
        self.currentCellChanged.connect(
            lambda row, *_: controller.tools.take(class_name=self.names[row])
        )

    def show_chosen(self, name: str) -> None:
        with QSignalBlocker(self):
            self.setCurrentCell(self.names.index(name), max(self.currentColumn(), NAME))

    def show_classes(self, analysis: Analysis, theme: Theme) -> None:
        self.names = analysis.data.listed_classes
        with QSignalBlocker(self):
            self._set_row_count(len(self.names))
            problem = analysis.project.problem
            belief = "posterior" if problem and problem.kind == "posterior" else "prior"
            self.setHorizontalHeaderLabels(["class", "n", "", belief])
            self.setColumnWidth(
                PRIOR, self.fontMetrics().horizontalAdvance(max("0.00000", belief, key=len)) + 12
            )
            for row, look in enumerate(looks(analysis, self.names, theme)):
                used, name = look.name in analysis.classes, self._item(row, NAME)
                name.setText(look.name)
                name.setIcon(look_icon(look))
                name.setToolTip(
                    tip(f"{look.name}\nUntick to leave it out. Double-click to rename it.")
                )
                name.setCheckState(Qt.CheckState.Checked if used else Qt.CheckState.Unchecked)
                slider, prior = self._rows[row]
                prior.setFlags(_SELECTABLE | Qt.ItemFlag.ItemIsEditable if used else _SELECTABLE)
                described(slider, f"Prior of {look.name}", f"Drag to set the prior of {look.name}")
                slider.setEnabled(used)
                palette = QPalette()
                palette.setColor(QPalette.ColorRole.Highlight, QColor(look.colour))
                palette.setColor(QPalette.ColorRole.Accent, QColor(look.colour))
                slider.setPalette(palette)
        self.fit_rows()

    def fit_rows(self) -> None:
        most = _MOST_ROWS * (2 if self.window().height() >= _TALL_WINDOW else 1)
        rows = min(len(self.names), most) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(rows + self.horizontalHeader().sizeHint().height())

    def show_sizes(self, sizes: Mapping[str, int]) -> None:
        with QSignalBlocker(self):
            for row, name in enumerate(self.names):
                self._item(row, SIZE).setText(f"{sizes[name]:,}")
        self.setColumnHidden(SIZE, not any(sizes.values()))
        widest = self.fontMetrics().horizontalAdvance(f"{max(sizes.values()):,}")
        self.setColumnWidth(SIZE, widest + 14)

    def show_priors(self, analysis: Analysis) -> None:
        priors = dict(zip(analysis.classes, analysis.priors.tolist(), strict=True))
        with QSignalBlocker(self):
            for name, (slider, item) in zip(self.names, self._rows, strict=True):
                slider.show_share(priors.get(name, 0))
                item.setText(short_number(priors[name]) if name in priors else "off")

    def _set_row_count(self, count: int) -> None:
        """Rows are reused, because this can run inside a signal from one of them."""
        self.setRowCount(count)
        del self._rows[count:]
        for row in range(len(self._rows), count):
            for place in (NAME, SIZE, SLIDER, PRIOR):
                item = QTableWidgetItem()
                item.setFlags(_SELECTABLE)
                if place != NAME:
                    item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.setItem(row, place, item)
            self._item(row, NAME).setFlags(
                _SELECTABLE | Qt.ItemFlag.ItemIsUserCheckable | Qt.ItemFlag.ItemIsEditable
            )
            self._item(row, PRIOR).setToolTip(tip("Type a prior, such as 0.25 or 1/3"))
            slider = Slider(partial(self._slid, row), self._controller.abandon)
            self.setCellWidget(row, SLIDER, slider)
            self.setTabOrder(self._rows[-1][0] if self._rows else self, slider)
            self._rows.append((slider, self._item(row, PRIOR)))

    def _item(self, row: int, place: int) -> QTableWidgetItem:
        item = self.item(row, place)
        assert item is not None
        return item

    def _clicked(self, item: QTableWidgetItem) -> None:
        is_prior = item.column() == PRIOR and item.flags() & Qt.ItemFlag.ItemIsEditable
        if is_prior and self.state() != self.State.EditingState:
            self.editItem(item)

    def _slid(self, row: int, share: float, gesture: object) -> None:
        self._attempt(self._controller.classes.set_prior, self.names[row], share, gesture)

    def _edited(self, item: QTableWidgetItem) -> None:
        classes, name = self._controller.classes, self.names[item.row()]
        if item.column() == NAME and item.text() != name:
            if self._attempt(classes.rename, name, item.text()):
                self._controller.tools.take(class_name=item.text().strip())
        elif item.column() == NAME:
            self._attempt(classes.use, name, item.checkState() == Qt.CheckState.Checked)
        elif self._attempt(classes.type_prior, name, item.text()):
            self.show_priors(self._controller.analysis)

    def fill_menu(self, menu: QMenu) -> None:
        """What can be done to the chosen class."""
        classes, tools = self._controller.classes, self._controller.tools
        menu.addAction("Rename", lambda: self.editItem(self._item(self.currentRow(), NAME)))
        menu.addAction("Colour…", self._ask_colour)
        menu.addAction("Usual colour", lambda: classes.set_colour(tools.chosen, None))
        for text, steps, keys in (("Move up", -1, "Up"), ("Move down", 1, "Down")):
            action = menu.addAction(text, partial(self._move, steps))
            action.setShortcut(QKeySequence(f"Ctrl+Shift+{keys}"))
        self.addActions(menu.actions())
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def _move(self, steps: int) -> None:
        controller = self._controller
        controller.tools.take(class_name=controller.tools.chosen)
        self._attempt(controller.classes.move, controller.tools.chosen, self.currentRow() + steps)

    def _ask_colour(self) -> None:
        name, slider = self._controller.tools.chosen, self._rows[self.currentRow()][0]
        dialog = QColorDialog(slider.palette().accent().color(), self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(
            lambda colour: self._controller.classes.set_colour(name, colour.name())
        )
        dialog.open()
