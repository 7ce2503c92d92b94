"""The manual: the pages under docs/."""

from importlib import resources
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QTextCursor, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from bdr_workbench.ui.widgets import column, described, row

# Any other page follows these.
_ORDER = (
    "tour", "window", "keys", "data-files", "models", "lessons", "mathematics", "evaluation",
    "export", "command-line",
)  # fmt: skip
KEYS = "Mouse and keys"


def _pages() -> dict[str, Path]:
    """By title."""
    found = Path(str(resources.files("bdr_workbench.docs"))).glob("*.md")
    ordered = sorted(found, key=lambda p: ((*_ORDER, p.stem).index(p.stem), p.stem))
    return {p.read_text("utf-8").partition("\n")[0].lstrip("# "): p for p in ordered}


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("manual")
        self.setWindowTitle("BDR Workbench manual")
        self._pages = _pages()
        self._contents = described(QListWidget(), "Pages", "The manual's pages", "manualPages")
        self._contents.addItems(list(self._pages))
        self._contents.setStyleSheet("QListView::item { padding: 5px; }")
        self._contents.setWordWrap(True)
        self._search = described(
            QLineEdit(placeholderText="Find", clearButtonEnabled=True),
            "Find",
            "Type a word; Enter finds its next place in the manual",
            "manualSearch",
        )
        self._search.returnPressed.connect(self._find)
        self._text = described(
            QTextBrowser(openExternalLinks=True), "Page", "The chosen page", "manualPage"
        )
        self._text.document().setDocumentMargin(20)
        self._text.sourceChanged.connect(self._shown)
        self._contents.currentTextChanged.connect(self.turn_to)
        for each in (self._contents, self._search):
            each.setFixedWidth(210)
        layout = row(column(self._search, self._contents), self._text, spacing=10)
        layout.setContentsMargins(10, 10, 10, 10)
        self.setLayout(layout)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.resize(1040, min(760, self.screen().availableSize().height() - 60))
        self._contents.setCurrentRow(0)

    def turn_to(self, title: str) -> None:
        if Path(self._text.source().toLocalFile()) != self._pages[title]:
            self._text.setSource(QUrl.fromLocalFile(str(self._pages[title])))

    def _shown(self, source: QUrl) -> None:
        """Mark the page that a link led to, and give its text and tables some air."""
        paths, path = list(self._pages.values()), Path(source.toLocalFile())
        if path in paths:
            with QSignalBlocker(self._contents):
                self._contents.setCurrentRow(paths.index(path))
        document = self._text.document()
        cursor = QTextCursor(document)
        cursor.beginEditBlock()
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                form = table.format()
                form.setCellPadding(5)
                form.setTopMargin(8)
                form.setBottomMargin(8)
                form.setBorderCollapse(True)
                form.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                form.setBorderBrush(self.palette().mid())
                table.setFormat(form)
        for block in map(document.findBlockByNumber, range(1, document.blockCount())):
            if (spacing := block.blockFormat()).headingLevel():
                spacing.setTopMargin(20)
                spacing.setBottomMargin(6)
                QTextCursor(block).setBlockFormat(spacing)
        cursor.endEditBlock()

    def _find(self) -> None:
        """The next place, on this page or on those that follow."""
        titles, start = list(self._pages), self._contents.currentRow()
        for step in range(1, len(titles) + 2):
            if self._text.find(self._search.text()):
                return
            self.turn_to(titles[(start + min(step, len(titles))) % len(titles)])
            self._text.moveCursor(QTextCursor.MoveOperation.Start)
