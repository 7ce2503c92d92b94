"""A table that asks only for the cells on screen, so its size costs nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRect,
    QSize,
    Qt,
)
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from bdr_workbench.model.loss_text import spreadsheet_text
from bdr_workbench.scenes.style import LIGHT, Colour, Look, Theme, blend
from bdr_workbench.ui.symbols import colour, draw_look
from bdr_workbench.ui.theme import chrome
from bdr_workbench.ui.widgets import scaled_font, tip

Index = QModelIndex | QPersistentModelIndex
Heading = str | Look

MATRIX = {"most_rows": 12, "narrowest": 21}  # a class by class table, whole up to a dozen classes

_ROOT = QModelIndex()
_CENTRE = Qt.AlignmentFlag.AlignCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_ELIDE = Qt.TextElideMode.ElideRight
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_ROLE = Qt.ItemDataRole
_SELECTED, _FOCUSED = QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_HasFocus
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_MOST_COPIED = 1_000_000
_OUTLINE = attrgetter("rows", "columns", "theme", "digits")
_ROOMY_ROWS = 6
_MARKER = 13


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    exact: str = ""  # every digit, for editing, copying and the tooltip
    fill: Colour | None = None
    ink: Colour | None = None
    bold: bool = False
    frame: Colour | None = None


@dataclass(frozen=True)
class Grid:
    rows: Sequence[Heading] | int  # a number, for rows with no headings
    columns: Sequence[Heading]
    cell: Callable[[int, int], Cell]
    theme: Theme = LIGHT
    digits: int = 0  # characters that every column has room for

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows if isinstance(self.rows, int) else len(self.rows), len(self.columns)

    def heading(self, section: int, orientation: Qt.Orientation) -> Heading:
        headings = self.columns if orientation == _ACROSS else self.rows
        return "" if isinstance(headings, int) or section >= len(headings) else headings[section]


def name_of(heading: Heading) -> str:
    return heading if isinstance(heading, str) else heading.name


class GridModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.grid = Grid(0, (), lambda row, column: Cell(""))
        self.edited: Callable[[int, int, str], bool] | None = None
        self._shape = (0, 0)

    def show_grid(self, grid: Grid) -> bool:
        """Returns whether the headings changed."""
        old = self.grid
        if grid.shape != self._shape:
            self.beginResetModel()
            self.grid, self._shape = grid, grid.shape
            self.endResetModel()
            return True
        self.grid = grid
        return _OUTLINE(old) != _OUTLINE(grid)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._shape[0]

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._shape[1]

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if self.edited else _READ_ONLY

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if (
            role not in (_ROLE.DisplayRole, _ROLE.EditRole, _ROLE.ToolTipRole)
            or not index.isValid()
        ):
            return None
        cell = self.grid.cell(index.row(), index.column())
        if role == _ROLE.DisplayRole:
            return cell.text
        return cell.exact or cell.text if role == _ROLE.EditRole else tip(cell.exact or cell.text)

    def setData(self, index: Index, value: Any, role: int = _ROLE.EditRole) -> bool:
        if self.edited is None or role != _ROLE.EditRole or not index.isValid():
            return False
        return self.edited(index.row(), index.column(), str(value))

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole
    ) -> Any:
        if role not in (_ROLE.DisplayRole, _ROLE.ToolTipRole):
            return None
        name = name_of(self.grid.heading(section, orientation))
        return name if role == _ROLE.DisplayRole else tip(name)


_EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable


class _CellPainter(QStyledItemDelegate):
    """Paints a cell from one call to the grid, where Qt's own delegate would make seven."""

    def __init__(self, view: "GridView") -> None:
        super().__init__(view)
        self._view, self._plain = view, view.font()
        self._bold = scaled_font(view.font(), 1.0, bold=True)
        self._small = scaled_font(view.font(), 0.8)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, area, state = self._view.grid, option.rect, option.state
        cell, theme = grid.cell(index.row(), index.column()), grid.theme
        fill, frame = cell.fill, cell.frame
        if _SELECTED in state and self._view.shows_selection():
            fill = blend(fill or theme.paper, chrome(theme).accent, 0.16)
            frame = frame or (chrome(theme).accent if _FOCUSED in state else None)
        painter.fillRect(area, colour(fill or theme.paper))
        painter.setFont(self._bold if cell.bold else self._plain)
        painter.setPen(colour(cell.ink or theme.ink))
        text = cell.text
        if len(text) > 3 and painter.fontMetrics().horizontalAdvance(text) > area.width() - 2:
            if text.lstrip("−")[:1].isdigit():  # a number cut short reads as another
                painter.setFont(self._small)
            text = painter.fontMetrics().elidedText(text, _ELIDE, area.width() - 2)
        painter.drawText(area, _CENTRE, text)
        if frame:
            painter.setPen(QPen(colour(frame), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(area.adjusted(1, 1, -1, -1))

    def setEditorData(self, editor: Any, index: Index) -> None:
        editor.setAlignment(_CENTRE)
        super().setEditorData(editor, index)


class _Header(QHeaderView):
    """Plain headings, with a class's marker before its name."""

    def __init__(self, orientation: Qt.Orientation, view: "GridView") -> None:
        super().__init__(orientation, view)
        self._view = view
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(8)
        self.setSectionsClickable(True)

    def sectionSizeFromContents(self, section: int) -> QSize:
        return QSize(self._view.heading_width, self._view.row_height)

    def paintSection(self, painter: QPainter, area: QRect, section: int) -> None:
        grid = self._view.grid
        heading, across = grid.heading(section, self.orientation()), self.orientation() == _ACROSS
        painter.save()
        painter.fillRect(area, colour(chrome(grid.theme).panel))
        painter.setFont(self._view.font())
        metrics, marker = painter.fontMetrics(), 0 if isinstance(heading, str) else _MARKER
        text = name_of(heading)
        if across and not marker and metrics.horizontalAdvance(text) > area.width():
            text = text.rpartition(": ")[2]  # of "feature: value", the part that differs
        if metrics.horizontalAdvance(text) > area.width() - marker:
            # Long names often differ only at their ends.
            cut = Qt.TextElideMode.ElideMiddle if len(text) > 16 else _ELIDE
            cut = Qt.TextElideMode.ElideLeft if ": " in text and not marker else cut
            text = metrics.elidedText(text, cut, area.width() - marker - 4)
            text = "" if marker and len(text) < 4 else text  # the marker says more than a letter
        spare = area.width() - marker - metrics.horizontalAdvance(text)
        left = area.left() + (spare // 2 if across else 1)
        painter.setPen(colour(grid.theme.ink if marker else grid.theme.faint_ink))
        painter.drawText(area.adjusted(left - area.left() + marker, 0, 0, 0), _LEFT, text)
        if isinstance(heading, Look):
            draw_look(painter, QPointF(left + 5, area.center().y() + 1), heading)
        painter.restore()


class GridView(QTableView):
    def __init__(self, most_rows: int | None = None, narrowest: int = 46) -> None:
        """With `most_rows` the view is as tall as its rows, up to that many."""
        super().__init__()
        self._most_rows, self._narrowest = most_rows, narrowest
        self.row_height = self.fontMetrics().height() + 8
        self.heading_width = 0
        self.stretches = True  # whether the columns share the width, or keep their own
        self.grid_model = GridModel(self)
        self.setHorizontalHeader(_Header(_ACROSS, self))
        self.setVerticalHeader(_Header(_DOWN, self))
        self.verticalHeader().setDefaultSectionSize(self.row_height)
        self.setModel(self.grid_model)
        self.setItemDelegate(_CellPainter(self))
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setCornerButtonEnabled(False)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)

    @property
    def grid(self) -> Grid:
        return self.grid_model.grid

    def shows_selection(self) -> bool:
        return self.hasFocus()

    def show_grid(self, grid: Grid) -> None:
        if self.grid_model.show_grid(grid):
            self.verticalHeader().setVisible(not isinstance(grid.rows, int))
            self._fit_sections()
            self.horizontalHeader().viewport().update()
            self.verticalHeader().viewport().update()
        self.viewport().update()

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), self.minimumHeight() or 8 * self.row_height)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.viewport().update()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_sections()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        """The selected block with all its digits, as a spreadsheet takes it."""
        ranges = list(self.selectionModel().selection())  # type: ignore[call-overload]
        rows = sorted({row for part in ranges for row in range(part.top(), part.bottom() + 1)})
        columns = sorted({c for part in ranges for c in range(part.left(), part.right() + 1)})
        if len(rows) * len(columns) > _MOST_COPIED:
            self.window().statusBar().showMessage(  # type: ignore[attr-defined]
                f"Nothing was copied: select at most {_MOST_COPIED:,} cells.", 8000
            )
            return
        cells = ([self.grid.cell(row, column) for column in columns] for row in rows)
        lines = ("\t".join(spreadsheet_text(c.exact or c.text) for c in line) for line in cells)
        QGuiApplication.clipboard().setText("\n".join(lines))

    def _fit_sections(self) -> None:
        grid, metrics = self.grid, self.fontMetrics()
        rows, columns = grid.shape
        narrowest = max(self._narrowest, metrics.horizontalAdvance("0" * grid.digits) + 4)
        names = [each.name for each in grid.columns if isinstance(each, Look)]
        if names and max(map(len, names)) <= 2:  # a letter is worth its room; a cut word is not
            narrowest = max(narrowest, _MARKER + 3 + max(map(metrics.horizontalAdvance, names)))
        if not isinstance(grid.rows, int):
            widths = [
                metrics.horizontalAdvance(name_of(each)) + (8 if isinstance(each, str) else 22)
                for each in grid.rows[:1000]
            ]
            share = 0.3 if columns > 2 else 0.55
            most, beside = int(share * self.width()), self.width() - columns * narrowest
            # The names give way a little, if that spares scrolling sideways.
            most = beside if 0.6 * most <= beside < most else most
            self.heading_width = min(max(widths, default=0), most)
            if self.verticalHeader().maximumWidth() != self.heading_width:
                self.verticalHeader().setFixedWidth(self.heading_width)
                self.updateGeometries()  # Qt keeps the old headings' margin otherwise
        bar = self.style().pixelMetric(QStyle.PixelMetric.PM_ScrollBarExtent)
        shown = min(rows, self._most_rows or self.height() // self.row_height - 1)
        room = self.width() - self.heading_width - bar * (shown < rows)
        if self.stretches and columns:
            self.horizontalHeader().setDefaultSectionSize(max(room // columns, narrowest))
        if self._most_rows:
            scrolls = columns * narrowest > room
            self.row_height = metrics.height() + (3 if rows > _ROOMY_ROWS else 8)
            self.verticalHeader().setDefaultSectionSize(self.row_height)
            self.horizontalHeader().setFixedHeight(self.row_height)
            self.setFixedHeight((shown + 1) * self.row_height + bar * scrolls)
