"""Pinning a boundary, and drawing it dashed over whatever comes next."""

import zlib

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.marks import Ghost, as_matrix, expected_loss
from bdr_workbench.model.numbers import short_number
from bdr_workbench.model.painting import MOST_PAINTED
from bdr_workbench.model.plane import pixel_grid
from bdr_workbench.model.view import Range
from bdr_workbench.scenes.parts import upright
from bdr_workbench.scenes.region_map import RegionMap
from bdr_workbench.scenes.scene import Key, Line, Overlay, Steady
from bdr_workbench.scenes.style import Theme
from bdr_workbench.scenes.trace import trace
from bdr_workbench.theory.loss import LossMatrix
from bdr_workbench.theory.model_risk import RiskModel

_WIDER = 3  # times the window, so that the ghost is still there after a pan
_SIZE, _SLOW_SIZE = (1500, 1500), (600, 450)


def ghost_of(analysis: Analysis, most_probable: bool) -> Ghost:
    """The plotted rule or the MAP rule on its plane, with its risk under the present loss."""
    rule = analysis
    if most_probable:
        rule = analysis.following(analysis.with_loss(LossMatrix.zero_one(analysis.classes)))
    name, lines = (
        "MAP rule" if most_probable else "pinned rule",
        tuple(map(as_matrix, _lines(rule))),
    )
    rates, basis = _rates(rule)
    if rates is None:
        return Ghost(name, analysis.plane.axes, lines)
    risk = expected_loss(rates, analysis.priors, analysis.loss.values[:, : rates.shape[1]])
    title, actions = f"{name}, risk {short_number(risk)}", rule.loss.actions
    axes, mark = analysis.plane.axes, _rows_mark(analysis) if len(rule.rows) else 0
    return Ghost(title, axes, lines, rule.classes, actions, as_matrix(rates), basis, mark)


def _rows_mark(analysis: Analysis) -> int:
    chart = analysis.plane.chart

    def mark() -> int:
        some = slice(None, None, len(chart.rows) // MOST_PAINTED + 1)
        # The table's own codes, which no order of the classes changes.
        labels = analysis.data.table.column(analysis.dataset.label).values
        rows = np.column_stack([chart.coordinates[some], labels[chart.rows.table_rows[some]]])
        return zlib.crc32(rows.tobytes(), len(chart.rows))

    return chart.memo.get("mark", None, mark)


def _lines(rule: Analysis) -> list[Floats]:
    plane, window, slow = rule.plane, rule.window, rule.plane.density.slow
    if not slow:
        window = window.zoomed((sum(window.x) / 2, sum(window.y) / 2), _WIDER)
    if len(plane.axes) == 1:
        edges = trace(plane.density, (0.0,), (1.0,), window.x, 3000).intervals(rule)[0]
        return list(edges[1:-1, None, None])
    grid = pixel_grid(
        plane.density, len(rule.classes), plane.is_discrete, window, _SLOW_SIZE if slow else _SIZE
    )
    lines = RegionMap(grid, rule.priors, rule.loss.values, (), "").boundaries()
    step = 1 if plane.density.stepped else 4
    return [np.vstack([line[:-1:step], line[-1:]]).T for line in lines]


def _rates(rule: Analysis) -> tuple[Floats | None, str]:
    """P(action | class), on the rows where there are some."""
    plane, count = rule.plane, len(rule.classes)
    if len(rule.rows):
        confusion = rule.scored(rule.decide(plane.log_density), 0).scores.confusion[:count]
        rates = confusion / np.maximum(confusion.sum(axis=1, keepdims=True), 1)
        return rates, f"on the {rule.case_noun}s"
    model = RiskModel(plane.rule, len(plane.columns), count, rule.cases.size)
    found = model.risk(rule.priors, rule.loss.values)
    return None if found is None else found.confusion, "by the model as it was"


def ghost_overlay(analysis: Analysis, heights: Range, theme: Theme) -> Overlay:
    ghost = analysis.view.ghost
    if ghost is None or ghost.axes != analysis.plane.axes:
        return Overlay()

    def lines() -> Steady:
        if len(ghost.axes) == 1:
            return Steady(
                tuple(upright(x, heights, theme.ink, 1.6, True) for ((x,),) in ghost.lines)
            )
        return Steady(tuple(Line(np.array(line).T, theme.ink, 1.6, True) for line in ghost.lines))

    caption = f"The dashed rule's risk is {ghost.basis}" if ghost.basis else ""
    risk = ghost.risk(analysis.priors, analysis.loss)
    if ghost.rows_mark and ghost.rows_mark != _rows_mark(analysis):
        caption += " when it was pinned; the rows have changed since"
    elif risk is not None and not ghost.title.endswith(f" {short_number(risk)}"):
        caption += f"; at the present loss and priors it is {short_number(risk)}"
    layers = [analysis.data.memo.get("ghost", (ghost, heights, theme), lines)]
    return Overlay(
        layers, [Key(ghost.title, line=theme.ink, dashed=True)], caption and caption + "."
    )
