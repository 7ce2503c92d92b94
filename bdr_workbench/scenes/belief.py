"""The rule with the observation left out: each posterior, and the action that the loss gives it."""

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.explanation import explain
from bdr_workbench.model.numbers import short_number
from bdr_workbench.model.probe import is_placed
from bdr_workbench.model.view import Range, Window
from bdr_workbench.phrases import counted, listed, shortened
from bdr_workbench.scenes import parts
from bdr_workbench.scenes.captions import sentences
from bdr_workbench.scenes.densities import thresholds
from bdr_workbench.scenes.guides import probe_diamond
from bdr_workbench.scenes.scene import (
    Area,
    Axis,
    Boxes,
    Canvas,
    Key,
    Layer,
    Line,
    Overlay,
    Scene,
    Steady,
    Text,
    bands,
    diagram,
)
from bdr_workbench.scenes.style import Theme, blend
from bdr_workbench.theory.rule import (
    conditional_risk,
    decide_many,
    deciding_loss,
    log_of,
    posterior,
)
from bdr_workbench.theory.scores import is_error
from bdr_workbench.theory.separation import balanced_rows
from bdr_workbench.theory.thresholds import decision_intervals

CORNERS = np.array([[0.0, 0.0], [1.0, 0.0], [0.5, 0.75**0.5]])  # where each class is certain
_MOST_ROWS = 2000


def is_bare(analysis: Analysis) -> bool:
    """Whether the project is only a posterior and a loss."""
    problem = analysis.project.problem
    return problem is not None and problem.kind == "posterior"


def belief_objection(analysis: Analysis) -> str | None:
    return "It is for two or three classes." if len(analysis.classes) > 3 else None


def belief_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    return (_two_classes if len(analysis.classes) == 2 else _three_classes)(analysis, canvas)


def _two_classes(analysis: Analysis, canvas: Canvas) -> Scene:
    theme, loss, even = canvas.theme, analysis.loss.values, np.full(2, 0.5)

    def decide_at(beliefs: Floats) -> Integers:
        return decide_many(log_of(np.array([1 - beliefs, beliefs])), even, loss)[0]

    beliefs = np.linspace(1e-12, 1 - 1e-12, 500)
    edges, decisions = decision_intervals(decide_at, beliefs, decide_at(beliefs), 4)
    least = conditional_risk(posterior(log_of(np.array([1 - edges, edges])), even), loss).min(
        axis=0
    )
    low, high = _range_of(loss)
    heights = (
        low - (0.16 if len(analysis.rows) else 0.04) * (high - low),
        high + 0.06 * (high - low),
    )
    tints, actions = (
        parts.tints(analysis, theme),
        parts.looks(analysis, analysis.loss.actions, theme),
    )
    glow = blend(theme.paper, theme.ink, 0.25)
    layers: list[Layer] = [bands(edges, [tints[action] for action in decisions], heights)]
    if np.isfinite(least).all():
        layers.append(Line(np.column_stack([edges, least]), glow, 8.0))
    finite = [np.isfinite(costs).all() for costs in loss.T]
    layers += [
        Line(np.column_stack([[0, 1], costs]), look.colour, 2.0)
        for costs, look, drawn in zip(loss.T, actions, finite, strict=True)
        if drawn
    ]
    layers += thresholds(edges, heights, theme)
    lanes = low - np.linspace(0.05, 0.12, len(analysis.true_classes)) * (high - low)
    rows = _rows(analysis, theme, np.array([[0.0, 0.0], [1.0, 0.0]]), lanes)
    keys = [*parts.class_keys(analysis, theme), Key("least risk", line=glow), *rows.keys]
    if (belief := _probed_belief(analysis)) is not None:
        layers.append(parts.upright(belief[1], heights, theme.probe))
        keys.append(Key("the posterior" if is_bare(analysis) else "probe", line=theme.probe))
    endless = listed(look.name for look, drawn in zip(actions, finite, strict=True) if not drawn)
    return Scene(
        Axis(f"posterior of {shortened(analysis.classes[1], 40)}", (-0.015, 1.015)),
        Axis("conditional risk", heights, parts.round_ticks(low, high)),
        (*layers, *rows.layers),
        tuple(keys),
        sentences(
            "Each action's risk is a straight line in the posterior, and the lowest line decides.",
            endless and f"The risk of {endless} is infinite at every posterior between 0 and 1.",
            rows.caption,
        ),
        theme,
    )


def _three_classes(analysis: Analysis, canvas: Canvas) -> Scene:
    theme, tints = canvas.theme, parts.tints(analysis, canvas.theme)
    ranking, running = deciding_loss(analysis.loss.values, np.ones(3))
    regions = []
    # The first action goes on top, since it wins a tie.
    for costs, action in reversed(list(zip(ranking.T, running.tolist(), strict=True))):
        corners: Floats = np.eye(3)
        for rival in ranking.T:
            corners = _clipped(corners, costs - rival)
        if len(corners) > 2:
            regions.append((np.vstack([corners, corners[:1]]) @ CORNERS, tints[action]))
    layers: list[Layer] = [Area(outline, tint) for outline, tint in regions]
    for share in (0.25, 0.5, 0.75):
        for turn in range(3):
            ends = np.roll([[share, 1 - share, 0], [share, 0, 1 - share]], turn, axis=1)
            layers.append(Line(ends @ CORNERS, blend(theme.paper, theme.ink, 0.04), 0.8))
    layers += [Line(outline, blend(theme.ink, theme.paper, 0.2), 1.3) for outline, _ in regions]
    for (x, y), name in zip(CORNERS.tolist(), analysis.classes, strict=True):
        at = (x, y + (0.05 if y else -0.05))
        layers.append(Text(at, f"P({shortened(name, 22)}) = 1", theme.ink))
    rows, belief = _rows(analysis, theme, CORNERS), _probed_belief(analysis)
    probe = Overlay() if belief is None else probe_diamond(belief @ CORNERS, theme)
    return diagram(
        Window((-0.2, 1.2), (-0.1, 0.96)),
        (*layers, *rows.layers, *probe.layers),
        (*parts.class_keys(analysis, theme), *rows.keys, *probe.keys),
        sentences(
            "Every posterior over the three classes, divided by the loss alone. "
            "Grid lines are a quarter apart.",
            rows.caption,
        ),
        canvas,
    )


def _clipped(corners: Floats, excess: Floats) -> Floats:
    """The part of a convex polygon of posteriors where the expected excess is not positive."""
    kept, values = [], corners @ excess
    for index, (corner, value) in enumerate(zip(corners, values, strict=True)):
        before, earlier = corners[index - 1], values[index - 1]
        if min(earlier, value) < 0 < max(earlier, value):
            kept.append(before + earlier / (earlier - value) * (corner - before))
        if value <= 0:
            kept.append(corner)
    return np.reshape(kept, (-1, 3))


def _rows(
    analysis: Analysis, theme: Theme, corners: Floats, lanes: Floats | None = None
) -> Overlay:
    """The judged rows at their posteriors under the rule on all features."""
    rows, split = analysis.rows, analysis.split
    if not len(rows) or "points" in analysis.view.hidden:
        return Overlay()
    chosen = analysis.data.memo.get(
        "beliefs", split, lambda: balanced_rows(rows.labels, _MOST_ROWS)
    )
    logs, labels = analysis.fitted.log_density(split)[:, chosen], rows.labels[chosen]
    places = posterior(logs, analysis.priors).probabilities.T @ corners
    if lanes is not None:
        places[:, 1] = lanes[labels]
    size, looks = (
        parts.marker_size(len(chosen)),
        parts.looks(analysis, analysis.true_classes, theme),
    )
    wrong = is_error(labels, analysis.decide(logs), len(analysis.classes))
    points = Steady(tuple(parts.class_points(places, labels, looks, theme, size)))
    shown = counted(len(rows), analysis.case_noun)
    shown = shown if len(chosen) == len(rows) else f"a sample of {len(chosen):,} of {shown}"
    return Overlay(
        (points, parts.rings(places[wrong], size, theme)),
        [Key("wrong by the rule on all features", symbol="circle", edge=theme.ink)],
        f"Points: the posteriors of {shown}, from all features.",
    )


def _probed_belief(analysis: Analysis) -> Floats | None:
    shown = is_bare(analysis) or (is_placed(analysis) and "probe" not in analysis.view.hidden)
    return np.exp(explain(analysis).log_posteriors) if shown else None


def _range_of(values: Floats) -> Range:
    finite = values[np.isfinite(values)]
    low, high = float(finite.min(initial=0)), float(finite.max(initial=0))
    return low, high if high > low else 1.0


def risk_bars(analysis: Analysis, canvas: Canvas) -> Scene:
    why = explain(analysis)
    name = shortened(analysis.loss.actions[why.decision], 40)
    caption = f"Each action's risk at the typed posterior. The least decides: {name}."
    return _bars(analysis, why.risks, ("action", "conditional risk"), caption, canvas, why.decision)


def posterior_bars(analysis: Analysis, canvas: Canvas) -> Scene:
    return _bars(analysis, analysis.priors, ("class", "posterior"), "The typed posterior.", canvas)


def _bars(
    analysis: Analysis,
    values: Floats,
    titles: tuple[str, str],
    caption: str,
    canvas: Canvas,
    chosen: int | None = None,
) -> Scene:
    theme, (low, high) = canvas.theme, _range_of(values)
    looks = parts.looks(analysis, analysis.loss.actions[: len(values)], theme)
    room = 22 * canvas.pixel_ratio / max(canvas.height, 60) * (high - low)
    top, places = high + 0.15 * (high - low) + 1.5 * room, np.arange(len(values))
    heights = values.clip(low, top - room)
    sides = np.column_stack([places - 0.3, places + 0.3, heights.clip(max=0), heights.clip(0)])
    layers: list[Layer] = [Boxes(sides, tuple(look.colour for look in looks))]
    if chosen is not None:
        tint = parts.tints(analysis, theme)[chosen]
        layers.insert(0, bands(np.array([chosen - 0.5, chosen + 0.5]), [tint], (low, top)))
    for place, (value, height) in enumerate(zip(values.tolist(), heights.tolist(), strict=True)):
        text = short_number(value) + " · decide" * (place == chosen)
        layers.append(Text((place, max(height, 0) + room / 2), text, theme.ink))
    ticks = tuple((float(place), shortened(look.name, 16)) for place, look in enumerate(looks))
    return Scene(
        Axis(titles[0], (-0.5, len(values) - 0.5), ticks),
        Axis(titles[1], (low, top), parts.round_ticks(low, high, 3 if chosen is None else 6)),
        tuple(layers),
        tuple(Key(shortened(look.name, 32), look.colour) for look in looks),
        caption,
        theme,
    )
