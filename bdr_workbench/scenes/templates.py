"""Image data: the class means as pictures, over a row beside what it is nearest to."""

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import short_number
from bdr_workbench.model.templates import match_of
from bdr_workbench.model.view import Window
from bdr_workbench.phrases import shortened
from bdr_workbench.scenes import parts
from bdr_workbench.scenes.captions import model_title
from bdr_workbench.scenes.scene import (
    CHARACTER_WIDTH,
    Canvas,
    Layer,
    Line,
    Picture,
    Scene,
    Text,
    diagram,
)
from bdr_workbench.scenes.style import Look

_LINE = 18  # pixels
_MOST_MEANS, _MOST_ACROSS = 40, 14


def templates_objection(analysis: Analysis) -> str | None:
    if not analysis.has_images:
        return "It is for rows that are images, with all their pixels as features."
    return None


def templates_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    match, theme, dataset = match_of(analysis), canvas.theme, analysis.dataset
    assert dataset.image_shape is not None
    shape, sample = dataset.image_shape, analysis.data.sample
    width, height = canvas.width / canvas.pixel_ratio, max(canvas.height / canvas.pixel_ratio, 200)
    low, high = float(sample.lowest.min()), float(sample.highest.max())
    looks = parts.looks(analysis, analysis.true_classes, theme)

    def card(
        pixels: Floats, cell: Window, look: Look, texts: list[str], weight: float
    ) -> list[Layer]:
        """A framed picture over its lines of text."""
        (left, right), (bottom, top) = cell.x, cell.y
        scale = min(
            0.86 * (right - left) / shape[1],
            max(top - bottom - _LINE * len(texts) - 8, 4) / shape[0],
        )
        middle, across, foot = (left + right) / 2, scale * shape[1] / 2, top - 4 - scale * shape[0]
        place = Window((middle - across, middle + across), (foot, top - 4))
        frame = np.column_stack(
            [np.take(place.x, [0, 1, 1, 0, 0, 1]), np.take(place.y, [0, 0, 1, 1, 0, 0])]
        )
        shades = np.nan_to_num((pixels - low) / (high - low or 1)).clip(0, 1).reshape(shape)
        room = max(int((right - left) / CHARACTER_WIDTH), 2)
        return [
            Picture(shades, place),
            Line(frame, look.colour, weight),
            *(
                Text(
                    (middle, foot - _LINE * (n + 0.8)),
                    shortened(text, room),
                    theme.faint_ink if n else theme.ink,
                )
                for n, text in enumerate(texts)
            ),
        ]

    nearest, order = int(match.distances.argmin()), np.argsort(match.distances)
    shown = np.sort(order[:_MOST_MEANS]).tolist()
    lines = -(-len(shown) // _MOST_ACROSS)
    across = -(-len(shown) // lines)
    step = width / max(across, 6)
    rise = min(0.86 * step * shape[0] / shape[1] + 2 * _LINE + 14, 0.52 * height / lines)
    layers: list[Layer] = []
    for place, index in enumerate(shown):
        line, column = divmod(place, across)
        left, top = (width - across * step) / 2 + column * step, height - line * rise
        texts = [looks[index].name, short_number(match.distances[index])][: 2 if lines < 3 else 1]
        cell = Window((left, left + step), (top - rise, top))
        layers += card(
            match.means[index], cell, looks[index], texts, 3.5 if index == nearest else 1.2
        )

    rows, training = analysis.rows, dataset.training
    truth, voter = looks[rows.labels[match.row]], looks[training.labels[match.neighbour]]
    logs = analysis.fitted.log_density(analysis.split)[:, [match.row]]
    decided = analysis.loss.actions[analysis.decide(logs)[0]]
    cards = [
        (
            rows.values[match.row],
            truth,
            f"row {rows.table_rows[match.row] + 1:,}: {truth.name}",
            f"decided {decided}",
        ),
        (
            match.means[nearest],
            looks[nearest],
            f"nearest template: {looks[nearest].name}",
            f"distance {short_number(match.distances[nearest])}",
        ),
        (
            training.values[match.neighbour],
            voter,
            f"nearest neighbour: {voter.name}",
            f"distance {short_number(match.neighbour_distance)}",
        ),
    ]
    for place, (pixels, look, *texts) in enumerate(cards):
        cell = Window((place * width / 3, (place + 1) * width / 3), (0, height - lines * rise - 8))
        layers += card(pixels, cell, look, texts, 2.0)
    some = f"the nearest {len(shown)} class means" if len(shown) < len(order) else "the class means"
    caption = (
        f"Above: {some}, with their Euclidean distances from the row below. Finding its template "
        f"takes {len(order):,} distances, and its neighbour {len(training):,}. "
        f"Decided by: {model_title(analysis)}."
    )
    return diagram(Window((0, width), (0, height)), layers, (), caption, canvas)
