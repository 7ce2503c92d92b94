"""Along the section line: posteriors, densities or risks, over a strip that shows the decision."""

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import digits_to_tell_apart
from bdr_workbench.model.probe import value_text
from bdr_workbench.model.view import Profile, Range
from bdr_workbench.phrases import shortened
from bdr_workbench.scenes import parts
from bdr_workbench.scenes.belief import is_bare, posterior_bars
from bdr_workbench.scenes.captions import rule_caption
from bdr_workbench.scenes.closed_forms import sigmoid_overlay
from bdr_workbench.scenes.scene import Axis, Canvas, Key, Layer, Scene, Steady, bands
from bdr_workbench.scenes.trace import Trace, trace_of, weighted_densities
from bdr_workbench.theory.rule import conditional_risk, is_zero, log_of, posterior

PROFILES: dict[Profile, str] = {
    "posteriors": "Posteriors",
    "densities": "Prior × density",
    "log-joints": "Log joints",
    "risks": "Conditional risks",
}
_STRIP = (-0.2, -0.09)  # in heights of the curves, from their foot


def profile_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    if is_bare(analysis):
        return posterior_bars(analysis, canvas)
    plane, theme, along = analysis.plane, canvas.theme, trace_of(analysis)
    actions = parts.looks(analysis, analysis.loss.actions, theme)
    edges, decisions = along.intervals(analysis)
    profile = analysis.view.profile

    def draw_curves() -> tuple[Steady, int, str, Range]:
        values, name, limits = _quantity(analysis, along)
        return Steady(tuple(along.layers(values, actions, limits))), len(values), name, limits

    inputs = (
        along,
        analysis.priors.tobytes(),
        profile,
        actions,
        profile == "risks" and analysis.loss,
    )
    curves, count, name, (low, high) = plane.memo.get("curves", inputs, draw_curves)
    foot, head, top = (low + share * (high - low) for share in (*_STRIP, 1.05))
    layers: list[Layer] = [
        *(parts.upright(x, (head, top), theme.faint_ink, 1.0, True) for x in edges[1:-1][:64]),
        curves,
        bands(edges[[0, -1]], [theme.paper], (foot, low - 0.04 * (high - low))),
        bands(edges, [actions[action].colour for action in decisions], (foot, head)),
    ]
    legend = [
        Key(shortened(look.name, 32), line=look.colour)
        if index < count
        else Key(shortened(look.name, 32), patch=look.colour)
        for index, look in enumerate(actions)
    ]
    if profile == "posteriors":
        sigmoid = sigmoid_overlay(analysis, along, theme)
        layers += sigmoid.layers
        legend += sigmoid.keys
    return Scene(
        parts.feature_axis(plane.features[0], analysis.window.x, along.cells and along.cells[0])
        if len(plane.axes) == 1
        else _section_axis(analysis),
        Axis(name, (foot, top), (((foot + head) / 2, "decide"), *parts.round_ticks(low, high, 3))),
        tuple(layers),
        tuple(legend),
        f"{rule_caption(analysis)} The strip shows its decision.",
        theme,
    )


def _quantity(analysis: Analysis, along: Trace) -> tuple[Floats, str, Range]:
    """A line of values per class or action, their name, and the range to show."""
    profile, logs = analysis.view.profile, along.drawn_log_density
    if profile == "densities":
        values, name = weighted_densities(analysis, along)
        return values, name, (0.0, float(values.max()) or 1.0)
    if profile == "log-joints":
        values = np.where(is_zero(logs), -np.inf, logs) + log_of(analysis.priors)[:, None]
        best = values.max(axis=0)
        best = best[best > -np.inf] if best.max() > -np.inf else np.zeros(1)
        # Losers plunge without end, so the range follows the winner.
        return (
            values,
            "log joint",
            (best.min() - max(np.ptp(best) / 2, 4, -1e-9 * best.min()), best.max()),
        )
    belief = posterior(logs, analysis.priors)
    if profile == "posteriors":
        return belief.probabilities, "posterior", (0.0, 1.0)
    risks = conditional_risk(belief, analysis.loss.values)
    finite = risks[np.isfinite(risks)]
    low, high = float(finite.min(initial=0)), float(finite.max(initial=0))
    return risks, "risk", (low, high if high - low > 1e-200 else low + 1)


def _section_axis(analysis: Analysis) -> Axis:
    (start, end), window = np.array(analysis.section), analysis.window

    def place(fraction: float) -> str:
        point = analysis.plane.density.snapped((start + fraction * (end - start))[None])[0]
        texts = [
            value_text(value, feature, digits_to_tell_apart(value, (high - low) / 10))
            for feature, value, (low, high) in zip(
                analysis.plane.features, point.tolist(), (window.x, window.y), strict=True
            )
        ]
        return f"({', '.join(shortened(text, 12) for text in texts)})"

    names = ", ".join(shortened(name, 20) for name in analysis.plane.axes)
    ticks = ((0.0, "U"), *((at, place(at)) for at in (0.25, 0.5, 0.75)), (1.0, "V"))
    return Axis(f"({names}) along the section line", (-0.012, 1.012), ticks)
