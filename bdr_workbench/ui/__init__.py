"""The window. This is the only package that imports Qt."""

import os

# pyqtgraph and qtawesome would otherwise take whichever Qt binding they find first.
os.environ.setdefault("PYQTGRAPH_QT_LIB", "PySide6")
os.environ.setdefault("QT_API", "pyside6")

from bdr_workbench.ui.application import open_window

__all__ = ["open_window"]
