"""Pictures that are slow to compute: a coarse one comes first, and the exact one after it."""

from collections.abc import Callable
from dataclasses import replace

from bdr_workbench.controller.state import State
from bdr_workbench.controller.worker import Worker
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.templates import has_match, match_of
from bdr_workbench.scenes.pairs import Matrix, matrix_inputs, matrix_of
from bdr_workbench.scenes.scene import Canvas
from bdr_workbench.scenes.trace import has_trace, trace_of
from bdr_workbench.scenes.views import main_view, shows_plane

_DRAFT_PIXELS = 110  # along the longer side
_QUICK_MATCH = 1_000_000  # rows × pixels


class Drafts:
    def __init__(self, state: State) -> None:
        self.worker = Worker(state.post, state.announce)
        self._state = state
        self._asked: object = None
        self._canvas: Canvas | None = None
        state.on_fitted.append(self._sketch)

    def canvas_for(self, canvas: Canvas) -> Canvas | None:
        """What the Regions tab can be drawn on without a wait. Anything better is announced."""
        analysis = self._state.analysis
        plane, window = analysis.plane, analysis.window
        if self._state.post is None:
            return canvas
        self._canvas = canvas
        heavy = analysis.data.sample.points.size > _QUICK_MATCH
        if heavy and main_view(analysis) == "templates" and not has_match(analysis):
            self._ask(
                (analysis.data, analysis.split, analysis.view.gaze.probed_row),
                lambda: match_of(analysis),
            )
            return None
        if not plane.density.slow:
            return canvas
        if not has_trace(analysis):
            self._ask((plane.density_memo, window, analysis.section), lambda: trace_of(analysis))
            return None
        if len(plane.axes) == 1 or not shows_plane(analysis):
            return canvas
        draft = _draft_of(canvas)
        if plane.has_grid(window, *canvas.grid_size):
            return canvas
        has_draft = plane.has_grid(window, *draft.grid_size)
        if has_draft and self._state.fit_pending:
            return draft  # sharpening a picture that is about to go would only slow the hand
        size = (canvas if has_draft else draft).grid_size
        self._ask((plane.density_memo, window, size), lambda: plane.grid(window, *size))
        return draft if has_draft else None

    def pairs_for(self, canvas: Canvas) -> Matrix | None:
        analysis = self._state.analysis
        inputs = matrix_inputs(analysis, canvas)
        if self._state.post is None or analysis.fitted.memo.has("pairs", inputs):
            return matrix_of(analysis, canvas)
        self._ask((analysis.fitted, inputs), lambda: matrix_of(analysis, canvas))
        return None

    def _sketch(self, analysis: Analysis) -> None:
        """Let a slow estimate arrive with its draft, so that a stroke never waits for a picture."""
        plane, canvas = analysis.plane, self._canvas
        if canvas and plane.density.slow and analysis.view.gaze.tab == "Regions":
            trace_of(analysis)
            if len(plane.axes) == 2 and shows_plane(analysis):
                plane.grid(analysis.window, *_draft_of(canvas).grid_size)

    def _ask(self, wanted: object, work: Callable[[], object]) -> None:
        if wanted != self._asked:
            self._asked = wanted
            self.worker.submit("Drawing", lambda _: work(), self._done, self._state.report)

    def _done(self, _: object) -> None:
        self._asked = None
        self._state.announce()


def _draft_of(canvas: Canvas) -> Canvas:
    coarseness = max(max(canvas.width, canvas.height) // _DRAFT_PIXELS, 1)
    return replace(canvas, coarseness=min(coarseness, canvas.width, canvas.height))
