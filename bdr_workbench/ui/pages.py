"""The tabs in the middle of the window, by title."""

from collections.abc import Callable

from bdr_workbench.controller import Controller
from bdr_workbench.ui.compare_tab import CompareTab
from bdr_workbench.ui.math_tab import MathTab
from bdr_workbench.ui.pairs_tab import PairsTab
from bdr_workbench.ui.performance_tab import PerformanceTab
from bdr_workbench.ui.plot_panel import PlotPanel
from bdr_workbench.ui.table_tab import TableTab
from bdr_workbench.ui.widgets import Panel

PAGES: dict[str, Callable[[Controller], Panel]] = {
    "Regions": PlotPanel,
    "Pairs": PairsTab,
    "Mathematics": MathTab,
    "Performance": PerformanceTab,
    "Compare": CompareTab,
    "Table": TableTab,
}
