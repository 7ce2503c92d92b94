"""A Markov chain as a diagram: a circle for each history, and an arrow for each transition."""

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import short_number
from bdr_workbench.model.view import Window
from bdr_workbench.phrases import shortened
from bdr_workbench.scenes import parts
from bdr_workbench.scenes.scene import (
    CHARACTER_WIDTH,
    Area,
    Canvas,
    Key,
    Layer,
    Line,
    Scene,
    Text,
    diagram,
)

_MOST_NODES = 64
_MOST_ARROWS, _MOST_NUMBERED = 160, 20
_LABEL_ROOM = 56  # pixels beside a loop, for its number


def chain_objection(analysis: Analysis) -> str | None:
    if not analysis.data.order:
        return "It is for a sequence."
    if not 0 < analysis.cell_count <= _MOST_NODES:
        return f"It shows up to {_MOST_NODES} histories. The Mathematics tab has the table."
    return None


def chain_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    cells, theme, features = analysis.cells, canvas.theme, analysis.dataset.features
    assert cells is not None
    histories = [
        tuple(
            (each.categories or ())[int(code)] for each, code in zip(features, point, strict=True)
        )
        for point in cells.points
    ]
    nodes = {history: node for node, history in enumerate(histories)}
    centres = np.exp(1j * np.pi * (1 - 2 * np.argsort(_tour(histories)) / len(nodes)))
    radius = min(0.36, 0.6 * np.sin(np.pi / max(len(nodes), 2)))
    loops = 1.12 + 2.3 * radius
    height = max(abs(centres.imag).max() + (loops - 1) * (len(nodes) > 2), 0.8)
    margin = min(2 * _LABEL_ROOM * canvas.pixel_ratio / canvas.width, 0.5)
    reach = max(loops, (1 + 2.05 * radius) / (1 - margin))
    pixel = canvas.pixel_ratio * 2 * max(reach / canvas.width, height / canvas.height)

    chances = cells.belief.probabilities.T
    arrows = sorted(
        (chances[node, state], node, nodes[following], state)
        for history, node in nodes.items()
        for state, name in enumerate(analysis.classes)
        if chances[node, state] > 0 and (following := (*history[1:], name)) in nodes
    )
    layers: list[Layer] = []
    linked = {(start, end) for _, start, end, _ in arrows}
    actions, tints = (
        parts.looks(analysis, analysis.loss.actions, theme),
        parts.tints(analysis, theme),
    )
    for chance, start, end, state in arrows[-_MOST_ARROWS:]:
        bend = 0.45 if (end, start) in linked else 0.15
        path, label = _path(centres[start], centres[end], bend, radius, 16 * pixel)
        layers.append(Line(_plane(path), actions[state].colour, 1 + 3.5 * chance, arrow=True))
        if len(arrows) <= _MOST_NUMBERED:
            layers.append(Text((label.real, label.imag), short_number(chance), theme.ink))
    room = max(int(1.9 * radius / pixel / CHARACTER_WIDTH), 3)
    for history, centre, action in zip(histories, centres, cells.decisions.tolist(), strict=True):
        outline = parts.circle(radius) + np.array([centre.real, centre.imag])
        layers += [Area(outline, tints[action]), Line(outline, actions[action].colour, 1.5)]
        share = max((room + 1) // len(history) - 1, 2)
        lines = [(" ".join(shortened(name, share) for name in history), theme.ink)]
        if share < max(map(len, history)) and 1 < len(history) <= 1.8 * radius / pixel / 17:
            lines = [(shortened(name, room - 2), theme.ink) for name in history]
        elif room >= 10:
            lines.append((shortened(f"say {actions[action].name}", room), theme.faint_ink))
        for number, (text, ink) in enumerate(lines):
            rise = 17 * pixel * ((len(lines) - 1) / 2 - number)
            layers.append(Text((centre.real, centre.imag + rise), text, ink))
    past = "state" if analysis.data.order == 1 else f"{analysis.data.order} states, oldest first"
    drawn = f" Only the {_MOST_ARROWS} likeliest are drawn." * (len(arrows) > _MOST_ARROWS)
    return diagram(
        Window((-reach, reach), (-height, height)),
        layers,
        [
            Key(f"predict {shortened(a.name, 30)}", tint)
            for a, tint in zip(actions, tints, strict=True)
        ],
        f"A circle is the last {past}, coloured by the prediction made there. An arrow is a "
        f"transition, as thick as it is likely.{drawn} "
        f"By the model, P(correct) = {short_number(cells.correct, 4)}.",
        canvas,
    )


def _tour(histories: list[tuple[str, ...]]) -> list[int]:
    """An order round the ring in which, as far as can be, each history leads to the next."""
    left, order = list(range(1, len(histories))), [0]
    while left:
        successors = [node for node in left if histories[node][:-1] == histories[order[-1]][1:]]
        order.append(successors[-1] if successors and len(histories[0]) > 1 else left[0])
        left.remove(order[-1])
    return order


def _path(
    start: complex, end: complex, bend: float, radius: float, gap: float
) -> tuple[np.ndarray, complex]:
    """An arrow between two circles, and the place for its number."""
    if start == end:
        path = start * (1 + radius * (1.35 + 0.7 * np.exp(1j * np.linspace(-np.pi, np.pi, 160))))
        label = start * (1 + 2.05 * radius + 1.6 * gap)
    else:
        # Each bends to its own left, which keeps the way there apart from the way back.
        steps, along = np.linspace(0, 1, 160), end - start
        path = start + along * (steps + 1j * bend * steps * (1 - steps))
        label = path[80 if bend < 0.3 else 64] + 1j * gap * (
            1 + 0.5 * abs(along.imag / along)
        ) * along / abs(along)
    return path[np.minimum(abs(path - start), abs(path - end)) > radius + gap / 8], complex(label)


def _plane(points: np.ndarray) -> Floats:
    return np.column_stack([points.real, points.imag])
