"""What the plots are drawn on."""

from bdr_workbench.controller.state import State
from bdr_workbench.controller.worker import Worker
from bdr_workbench.scenes.scene import Canvas


class Drafts:
    def __init__(self, state: State) -> None:
        self.worker = Worker(state.post, state.announce)
        self._state = state

    def canvas_for(self, canvas: Canvas) -> Canvas:
        return canvas
