"""Light and dark appearance."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from bdr_workbench.scenes.style import DARK, LIGHT, Colour, Theme, blend


@dataclass(frozen=True)
class Chrome:
    """The colours around the plots."""

    panel: Colour
    button: Colour
    accent: Colour
    danger: Colour
    caution: Colour
    cost: Colour
    gain: Colour


_CHROME = {
    LIGHT: Chrome("#f4f5f8", "#fcfcfd", "#2563c9", "#b3261e", "#8a5a00", "#ec7a55", "#3fae8c"),
    DARK: Chrome("#20242d", "#2d323d", "#6ea3f5", "#ff8f87", "#e6b95c", "#c2563a", "#2a8a6c"),
}


def chrome(theme: Theme) -> Chrome:
    return _CHROME[theme]


def theme_named(name: str) -> Theme:
    """“light”, “dark”, or anything else for the system's."""
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return {"light": LIGHT, "dark": DARK}.get(name, DARK if system_is_dark else LIGHT)


def apply_theme(window: QWidget, theme: Theme) -> None:
    colours, role = chrome(theme), QPalette.ColorRole
    selected = blend(theme.paper, colours.accent, 0.22)
    outline = blend(theme.paper, theme.ink, 0.4)  # Fusion's own is lost on a dark ground
    palette = QPalette(QColor(colours.button), QColor(colours.panel))
    for roles, colour in (
        ((role.Base, role.ToolTipBase), theme.paper),
        ((role.AlternateBase,), colours.panel),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.ink),
        ((role.HighlightedText,), theme.paper),
        ((role.Highlight, role.Link, role.Accent), colours.accent),
        ((role.PlaceholderText,), theme.faint_ink),
        ((role.Mid,), theme.rule),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    dimmed = QColor(blend(colours.panel, theme.ink, 0.4))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, dimmed)
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    QApplication.setPalette(palette)
    window.setStyleSheet(f"""
        QToolBar {{ background: {colours.panel}; border: none; padding: 1px 6px; spacing: 0px;
                    border-bottom: 1px solid {theme.rule}; }}
        QToolBar::separator {{ background: {theme.rule}; width: 1px; margin: 5px 6px; }}
        QToolButton {{ border: 1px solid transparent; border-radius: 4px; padding: 3px 5px; }}
        QToolButton[framed="true"] {{ background: {colours.button}; border-color: {theme.rule}; }}
        QToolButton:hover {{ background: {blend(colours.panel, theme.ink, 0.08)}; }}
        QToolButton:checked, QToolButton:pressed {{ background: {selected}; }}
        QToolButton:focus {{ border-color: {colours.accent}; }}
        QStatusBar QToolButton {{ padding: 0 5px; color: {colours.accent}; }}
        QToolButton::menu-indicator {{ image: none; }}
        QStatusBar {{ border-top: 1px solid {theme.rule}; color: {theme.faint_ink}; }}
        QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
        QStatusBar::item {{ border: none; }}
        QSplitter::handle {{ background: {theme.rule}; }}
        QTabWidget::pane {{ border: none; }}
        QTabBar::tab {{ background: transparent; color: {theme.faint_ink}; padding: 5px 10px;
                        border: none; border-bottom: 2px solid transparent; }}
        QTabBar::tab:selected {{ color: {theme.ink}; border-bottom-color: {colours.accent}; }}
        QTabBar::tab:focus {{ background: {selected}; }}
        QListView, QTableView {{ selection-background-color: {selected};
                                 selection-color: {theme.ink}; }}
        QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked {{
            width: 12px; height: 12px; background: {theme.paper}; border: 1px solid {outline}; }}
        QTableCornerButton::section {{ border: none; background: {colours.panel}; }}
        #parameterTable {{ background: {colours.panel}; }}
        #page {{ background: {theme.paper}; }}
        QFrame[banner="danger"] {{ background: {blend(theme.paper, colours.danger, 0.13)}; }}
        QFrame[banner="plain"] {{ background: {blend(theme.paper, colours.accent, 0.13)}; }}
        QLabel[tone="faint"] {{ color: {theme.faint_ink}; }}
        QLabel[tone="danger"] {{ color: {colours.danger}; }}
        QLabel[tone="caution"] {{ color: {colours.caution}; }}
    """)
