"""The Pairs tab."""

from bdr_workbench.ui.widgets import Panel


class PairsTab(Panel):
    def refresh(self) -> None:
        pass
