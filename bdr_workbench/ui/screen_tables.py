"""Any table on screen as lines of text."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

from bdr_workbench.ui.grid_view import Grid, GridView, name_of
from bdr_workbench.ui.score_list import ScoreList

ScreenTable = QTableView | ScoreList


def lines_of(table: ScreenTable) -> tuple[Iterator[list[str]], int]:
    """The lines and their number, as they are now, even if another thread reads them later."""
    if isinstance(table, GridView):
        return _grid_lines(table.grid), 1 + table.grid.shape[0]
    if isinstance(table, ScoreList):
        lines = [["figure", "value"], *map(list, table.figures.items())]
    else:
        model = table.model()
        titles = [
            model.headerData(n, Qt.Orientation.Horizontal) for n in range(model.columnCount())
        ]
        columns = [place for place, title in enumerate(titles) if title]
        lines = [[titles[column] for column in columns]] + [
            [model.index(row, column).data() or "" for column in columns]
            for row in range(model.rowCount())
        ]
    return iter(lines), len(lines)


def _grid_lines(grid: Grid) -> Iterator[list[str]]:
    names = None if isinstance(grid.rows, int) else grid.rows
    rows, columns = grid.shape
    yield [""] * bool(names) + [name_of(each).rstrip(" ▲▼") for each in grid.columns]
    for row in range(rows):
        cells = (grid.cell(row, column) for column in range(columns))
        yield ([name_of(names[row])] if names else []) + [c.exact or c.text for c in cells]
