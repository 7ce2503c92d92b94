"""What the pointer does in the main plot, and to which class."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from bdr_workbench.controller.state import State

Tool = Literal["probe", "move", "paint"]
Brush = Literal["brush", "point", "move", "erase", "relabel"]


@dataclass(frozen=True)
class Held:
    tool: Tool = "probe"
    brush: Brush = "brush"
    radius: int = 30  # pixels
    class_name: str = ""


class Tools:
    def __init__(self, state: State) -> None:
        self.held = Held()
        self._state = state

    @property
    def chosen(self) -> str:
        """The class whose parameters are on show, and that is painted."""
        classes = self._state.analysis.data.listed_classes
        return self.held.class_name if self.held.class_name in classes else classes[0]

    def put_down(self) -> None:
        """A brush left in the hand would paint on data that has just been opened."""
        if self.held.tool == "paint":
            self.take(tool="probe", brush="brush")

    def take(self, **changes: Any) -> None:
        if (held := replace(self.held, **changes)) != self.held:
            self.held = held
            self._state.announce()
