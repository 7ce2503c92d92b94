"""The compared models as a table, each with its regions and its interval drawn."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from bdr_workbench.controller.comparing import Comparing, Table
from bdr_workbench.model.comparison import Standing, best_of, ranked
from bdr_workbench.model.numbers import short_number
from bdr_workbench.model.scoreboard import NONE, interval_text, percent
from bdr_workbench.scenes.style import Theme, blend
from bdr_workbench.theory.settings import Settings
from bdr_workbench.ui.grid_view import Cell, Grid, GridView, Index
from bdr_workbench.ui.symbols import colour
from bdr_workbench.ui.theme import chrome

# Each column's title, what it sorts by, and its width; the first takes the rest.
_COLUMNS = (
    ("model, with its regions on the plotted features", "model", 0),
    ("risk", "risk", 72),
    ("95% interval", "interval", 150),
    ("error", "error", 68),
    ("time", "time", 68),
)
_MODEL, _INTERVAL = 0, 2
_ROW_HEIGHT, _PICTURE = 44, (60, 36)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class _Illustrator(QStyledItemDelegate):
    def __init__(self, view: "StandingsTable") -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self._view
        cell, theme = view.grid.cell(index.row(), index.column()), view.grid.theme
        focused = view.hasFocus() and view.currentIndex().row() == index.row()
        fill = blend(cell.fill or theme.paper, chrome(theme).accent, 0.08 * focused)
        painter.save()
        painter.fillRect(option.rect, colour(fill))
        painter.setPen(colour(blend(theme.rule, theme.paper, 0.5)))
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
        font = view.font()
        font.setBold(cell.bold)
        painter.setFont(font)
        painter.setPen(colour(theme.ink))
        if index.column() == _MODEL:
            self._model(painter, option.rect, view.rows[index.row()], theme)
        elif index.column() == _INTERVAL:
            self._interval(painter, option.rect, view.rows[index.row()], cell.text, theme)
        else:
            painter.drawText(option.rect, Qt.AlignmentFlag.AlignCenter, cell.text)
        painter.restore()

    def _model(self, painter: QPainter, area: QRect, standing: Standing, theme: Theme) -> None:
        place = QRect(area.left() + 14, area.top() + 4, *_PICTURE)
        if (pixels := self._view.table[standing]) is not None:
            upright = pixels[::-1].copy()
            image = QImage(upright.data, pixels.shape[1], len(pixels), QImage.Format.Format_RGB32)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(place, image)
        remark = standing.candidate.problem or standing.choices
        words = area.adjusted(place.right() - area.left() + 10, 4, -4, -4)
        words.setHeight(words.height() // (2 if remark else 1))
        for text in (standing.title, remark):
            shown = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, words.width()
            )
            painter.drawText(words, _LEFT, shown)
            words.translate(0, words.height())
            painter.setPen(colour(theme.faint_ink))

    def _interval(
        self, painter: QPainter, area: QRect, standing: Standing, text: str, theme: Theme
    ) -> None:
        painter.setPen(colour(theme.faint_ink))
        painter.drawText(area.adjusted(0, 16, 0, 0), Qt.AlignmentFlag.AlignCenter, text)
        if (judged := standing.performance) and judged.interval:
            (least, most), track = self._view.span, QRectF(area.adjusted(10, 13, -10, 0))
            low, risk, high = (
                QPointF(
                    track.left() + track.width() * (value - least) / (most - least or 1),
                    track.top(),
                )
                for value in (judged.interval[0], judged.risk, judged.interval[1])
            )
            accent = colour(chrome(theme).accent)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(accent, 1.5))
            painter.setBrush(accent)
            painter.drawLine(low, high)
            painter.drawEllipse(risk, 2.5, 2.5)


class StandingsTable(GridView):
    def __init__(self, comparing: Comparing, adopt: Callable[[Settings], object]) -> None:
        super().__init__()
        self.table: Table = {}
        self.rows: list[Standing] = []
        self.span = (0.0, 1.0)  # of all the intervals
        self._comparing, self._adopt, self.stretches = comparing, adopt, False
        self.setItemDelegate(_Illustrator(self))
        self.setShowGrid(False)
        self.setSelectionBehavior(GridView.SelectionBehavior.SelectRows)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        header = self.horizontalHeader()
        header.sectionPressed.disconnect()  # which would select a whole column
        header.sectionEntered.disconnect()
        header.sectionClicked.connect(lambda place: comparing.sort_by(_COLUMNS[place][1]))
        self.clicked.connect(self._chosen)

    def show_table(self, table: Table, in_use: Settings, theme: Theme) -> None:
        key, descending = self._comparing.sorted_by, self._comparing.descending
        rows, best = ranked(list(table), key, descending), best_of(list(table))
        ends = [end for each in rows if each.performance for end in each.performance.interval or ()]
        self.table, self.rows, self.span = table, rows, (min(ends, default=0), max(ends, default=1))

        def cell(row: int, column: int) -> Cell:
            standing, judged = rows[row], rows[row].performance
            candidate, texts = standing.candidate, [standing.title, *[NONE] * 4]
            if judged:
                seconds = judged.trial.seconds
                texts[1:] = (
                    short_number(judged.risk),
                    interval_text(judged.interval),
                    percent(judged.scores.error_rate),
                    f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:,.1f} s",
                )
            used = candidate.settings == in_use
            fill = blend(theme.paper, chrome(theme).accent, 0.13) if used else None
            leads = judged and best and best.performance and judged.risk <= best.performance.risk
            return Cell(texts[column], candidate.problem, fill, bold=bool(leads) and column == 1)

        arrow = " ▼" if descending else " ▲"
        titles = [title + arrow * (sorts == key) for title, sorts, _ in _COLUMNS]
        self.show_grid(Grid(len(rows), titles, cell, theme))
        self.horizontalHeader().setSectionResizeMode(_MODEL, QHeaderView.ResizeMode.Stretch)
        for place, (_, _, width) in enumerate(_COLUMNS[1:], 1):
            self.setColumnWidth(place, width)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._chosen(self.currentIndex())
        elif event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._comparing.sort_by(_COLUMNS[self.currentIndex().column()][1])
        else:
            super().keyPressEvent(event)

    def _chosen(self, index: Index) -> None:
        if index.isValid() and self.rows[index.row()].performance:
            self._adopt(self.rows[index.row()].candidate.settings)
