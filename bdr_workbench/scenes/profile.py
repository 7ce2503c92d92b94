"""The posteriors along the section line, over a strip that shows the decision."""

import numpy as np

from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import digits_to_tell_apart, short_number
from bdr_workbench.scenes import parts
from bdr_workbench.scenes.densities import THRESHOLD_ROUNDS
from bdr_workbench.scenes.scene import Axis, Canvas, Key, Layer, Line, Scene, bands
from bdr_workbench.scenes.sweep import curve, sweep_of
from bdr_workbench.theory.rule import posterior

STRIP = (-0.2, -0.09)


def profile_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    plane, theme, sweep = analysis.plane, canvas.theme, sweep_of(analysis)
    single = len(plane.axes) == 1
    actions = parts.looks(analysis, analysis.loss.actions, theme)
    edges, decisions = sweep.intervals(analysis, THRESHOLD_ROUNDS if single else 0)
    probabilities = posterior(sweep.log_density, analysis.priors).probabilities
    layers: list[Layer] = [
        bands(edges, [actions[a].colour for a in decisions], STRIP),
        *(
            Line(np.array([[x, STRIP[1]], [x, 1.05]]), theme.faint_ink, 1.0, dashed=True)
            for x in edges[1:-1][:64]
        ),
        *(
            Line(curve(sweep.positions, values, 1.0), look.colour, 2.0)
            for values, look in zip(probabilities, actions, strict=False)
        ),
    ]
    ticks = ((sum(STRIP) / 2, "decide"), (0.0, "0"), (0.5, "0.5"), (1.0, "1"))
    legend = [
        Key(parts.shortened(look.name, 32), line=look.colour)
        if look.symbol
        else Key(parts.shortened(look.name, 32), patch=look.colour)
        for look in actions
    ]
    return Scene(
        parts.feature_axis(plane.features[0], analysis.window.x)
        if single
        else _section_axis(analysis),
        Axis("posterior", (STRIP[0], 1.05), ticks),
        tuple(layers),
        tuple(legend),
        f"{parts.rule_caption(analysis)} The strip shows its decision.",
        theme,
    )


def _section_axis(analysis: Analysis) -> Axis:
    start, end = np.array(analysis.section)
    home = analysis.plane.home

    def place(fraction: float) -> str:
        texts = []
        point = (start + fraction * (end - start)).tolist()
        for feature, value, limits in zip(
            analysis.plane.features, point, (home.x, home.y), strict=True
        ):
            if feature.categories:
                index = int(np.clip(round(value), 0, len(feature.categories) - 1))
                texts.append(parts.shortened(feature.categories[index], 10))
            else:
                step = (limits[1] - limits[0]) / 10
                texts.append(short_number(value, digits_to_tell_apart(value, step)))
        return f"({', '.join(texts)})"

    names = ", ".join(parts.shortened(name, 30) for name in analysis.plane.axes)
    ticks = ((0.0, "A"), *((at, place(at)) for at in (0.25, 0.5, 0.75)), (1.0, "B"))
    return Axis(f"({names}) along the section line", (-0.012, 1.012), ticks)
